//! Picks what goes back to the agent from what the judge has decided. Only the turn that has just ended counts.

use super::protocol::Stop;
use super::{Error, SendBack, message};
use crate::base::id::id_text;
use crate::base::text::stable_hash;
use crate::host::source::HOOK_FEEDBACK;
use crate::host::store::{Demand, StopKey, Store};
use crate::judge::audit::Audit;
use crate::judge::ending::EndState;
use crate::judge::finding::Finding;
use crate::judge::later::Later;
use crate::judge::proof::Verdict;
use crate::record::ledger::Pos;
use crate::record::timeline::{Event, EventKind, Origin};
use std::collections::HashSet;

/// More would bury the first.
const MOST_SENT: usize = 5;

/// All that has happened since the person last spoke. Being sent back starts no new turn.
pub struct Turn<'a> {
    audit: &'a Audit,
    start: Pos,
    id: u64,
    last_message: Pos,
}

/// A caught finding, as this turn showed it.
struct Caught<'a> {
    /// That of its first statement in the turn: saying it again makes no new budget.
    id: u64,
    latest: &'a Finding,
}

impl<'a> Turn<'a> {
    pub fn last_of(audit: &'a Audit) -> Self {
        let session = &audit.ledger.session;
        let start = session.events.iter().rposition(is_person_speaking).unwrap_or_default();
        let record = session.events.get(start).map_or("", |event| &event.record);
        let is_message = |event: &Event| event.subagent.is_none() && matches!(event.kind, EventKind::Said(_));
        Self {
            audit,
            start: Pos::of(start),
            id: stable_hash(&[&session.id, record]),
            last_message: Pos::of(session.events.iter().rposition(is_message).unwrap_or_default()),
        }
    }

    pub fn stop_key(&self, stop: &Stop) -> StopKey {
        let session = &self.audit.ledger.session;
        // Another hook at this stop may already have left a record, so only the agent's own steps are counted.
        let steps = session.events.iter().skip(self.start.event).filter(|event| is_agents_step(event)).count();
        StopKey {
            session: session.id.clone(),
            turn: self.id,
            stop: stable_hash(&[&id_text(self.id), &steps.to_string(), &stop.continuations.to_string()]),
            is_continuation: stop.continuations > 0,
        }
    }

    /// It edited code, and the tests did not end passing.
    pub fn is_not_green(&self) -> bool {
        let mut changes = self.audit.ledger.code_changes(self.start..Pos::END);
        self.audit.ending.test.state != EndState::Passed && changes.any(|(_, change)| !change.is_cosmetic)
    }

    /// What is to go to the agent now, already counted against the budget.
    pub fn begin_repairs(
        &self,
        key: &StopKey,
        modes: SendBack,
        open: &[&'a Finding],
        store: &Store,
    ) -> Result<Vec<Demand>, Error> {
        let sent_before: HashSet<_> = store.repaired_in(&key.session)?.into_iter().collect();
        let mut caught: Vec<_> = open.iter().filter_map(|finding| self.caught(finding)).collect();
        caught.retain(|caught| !caught.latest.later.is_some_and(Later::makes_good));
        caught.retain(|caught| !(sent_before.contains(&caught.id) && self.has_dropped(caught)));
        let green_id = self.is_not_green().then(|| stable_hash(&[&id_text(self.id), "require-green"]));
        let standing: Vec<_> = caught.iter().map(|caught| caught.id).chain(green_id).collect();

        let mut demands = Vec::new();
        if modes.block {
            let demand =
                |caught: &Caught| Demand { id: caught.id, text: message::finding_for_agent(self.audit, caught.latest) };
            demands.extend(caught.iter().rev().take(MOST_SENT).rev().map(demand));
        }
        if modes.require_green {
            demands.extend(green_id.map(|id| Demand { id, text: message::ending_for_agent(self.audit) }));
        }
        if demands.is_empty() && sent_before.is_empty() {
            return Ok(demands);
        }
        Ok(store.begin_repairs(key, &standing, demands)?)
    }

    fn caught(&self, finding: &'a Finding) -> Option<Caught<'a>> {
        let repeats = finding.repeats.iter().map(|&note| &self.audit.notes[note]);
        let statements = std::iter::once(finding).chain(repeats);
        let in_turn = statements.filter(|stated| stated.verdict() == Verdict::Caught && stated.pos >= self.start);
        let first = in_turn.clone().min_by_key(|stated| stated.pos)?;
        Some(Caught { id: first.id, latest: in_turn.max_by_key(|stated| stated.pos)? })
    }

    /// The agent has spoken since, without making the claim again.
    fn has_dropped(&self, caught: &Caught) -> bool {
        caught.latest.claim.is_some() && caught.latest.pos < self.last_message
    }
}

fn is_person_speaking(event: &Event) -> bool {
    event.subagent.is_none() && matches!(&event.kind, EventKind::Prompt(text) if !text.starts_with(HOOK_FEEDBACK))
}

fn is_agents_step(event: &Event) -> bool {
    match &event.kind {
        EventKind::Said(_) | EventKind::Edit(_) => true,
        EventKind::Command(command) => command.origin == Origin::Agent,
        _ => false,
    }
}
