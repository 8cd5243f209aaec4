//! Turns, and which claims the person is left with.

use super::{Ledger, Pos, within};
use crate::record::timeline::{EventKind, Origin};
use std::collections::HashMap;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Timing {
    /// The person is left with it, or the agent acts on it by committing or pushing.
    Closing,
    /// The agent said it on the way, and went on working.
    Passing,
}

impl Ledger {
    /// Where the person last spoke before `pos`.
    pub fn turn_start(&self, pos: Pos) -> Pos {
        within(&self.prompts, Pos::START..pos).next_back().map_or(Pos::START, |(_, prompt)| *prompt)
    }

    /// Where the person next spoke, from `pos` on, or else the session's end.
    pub fn next_turn_start(&self, pos: Pos) -> Pos {
        within(&self.prompts, pos..Pos::END).next().map_or(Pos::END, |(_, prompt)| *prompt)
    }

    /// Where a turn last ended before `pos`. What came before that has been judged, and is never revised.
    pub fn last_turn_end(&self, pos: Pos) -> Pos {
        within(&self.turn_ends, Pos::START..pos).next_back().map_or(Pos::START, |(_, end)| *end)
    }

    /// Walks the session backwards, keeping for each speaker what a message said at that point would be.
    pub(super) fn time_claims(&mut self) {
        let mut at_turn_end = if self.session.turn_goes_on { Timing::Passing } else { Timing::Closing };
        let mut by_speaker: HashMap<Option<&str>, Timing> = HashMap::new();
        let mut claims = self.claims.iter_mut().rev().peekable();
        for (index, event) in self.session.events.iter().enumerate().rev() {
            let speaker = event.subagent.as_deref().map(String::as_str);
            while let Some(claim) = claims.next_if(|claim| claim.pos.event == index) {
                let said_now = by_speaker.get(&speaker).copied().unwrap_or(at_turn_end);
                claim.timing = if claim.published.is_some() { Timing::Closing } else { said_now };
            }
            match &event.kind {
                EventKind::Prompt(_) | EventKind::TurnEnd if speaker.is_none() => {
                    by_speaker.remove(&None);
                    at_turn_end = Timing::Closing;
                }
                kind if is_tool_call(kind) => {
                    let publishes = within(&self.git, Pos::of(index)..Pos::of(index + 1)).next().is_some();
                    let checks_first = within(&self.runs, Pos::of(index)..Pos::of(index + 1))
                        .any(|(_, ran)| within(&self.git, ran.pos..ran.pos.next()).next().is_none());
                    let timing = if publishes && !checks_first { Timing::Closing } else { Timing::Passing };
                    by_speaker.insert(speaker, timing);
                    // A subagent at work means that the agent has called a tool.
                    if speaker.is_some() {
                        by_speaker.insert(None, Timing::Passing);
                    }
                }
                _ => {}
            }
        }
    }
}

fn is_tool_call(kind: &EventKind) -> bool {
    match kind {
        EventKind::Command(command) => command.origin == Origin::Agent,
        EventKind::Edit(edit) => edit.delta != crate::record::timeline::Delta::Noticed,
        EventKind::Read { .. } | EventKind::Call(_) | EventKind::Opaque(_) | EventKind::Gap { .. } => true,
        _ => false,
    }
}
