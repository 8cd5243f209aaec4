//! Puts the collected events in their final order, with those of subagents.

use super::Builder;
use crate::base::order::SortInPlace;
use crate::record::timeline::{Event, EventKind, Opening, Session};
use itertools::Itertools;
use jiff::Timestamp;

/// Whether a conversation can begin with this. Stored marks depend on the answer, so it must not change.
pub(super) fn can_open(kind: &EventKind) -> bool {
    !matches!(kind, EventKind::Call(_) | EventKind::Report { .. } | EventKind::Instructions(_) | EventKind::TurnEnd)
}

impl Builder {
    /// A builder for a subagent's records. `adopt` takes it back.
    pub fn for_subagent(&self, name: &str) -> Self {
        let session = Session { id: name.to_owned(), ..Session::default() };
        Self { session, subagent: Some(name.to_owned().into()), cwd: self.cwd.clone(), ..Self::default() }
    }

    /// A subagent's events. Its warnings and models become this session's.
    pub fn adopt(&mut self, subagent: Self) -> Vec<Event> {
        let child = subagent.finish();
        child.warnings.into_iter().for_each(|warning| self.warn(warning));
        child.models.iter().for_each(|model| self.model(model));
        for (kind, count) in child.unknown_records {
            *self.session.unknown_records.entry(kind).or_default() += count;
        }
        child.events
    }

    pub fn finish(self) -> Session {
        self.finish_with(Vec::new())
    }

    pub fn finish_with(mut self, subagents: Vec<Vec<Event>>) -> Session {
        let own = self.own_events();
        let events = if subagents.is_empty() { own } else { weave(own, subagents) };
        let first = events.iter().find(|event| can_open(&event.kind)).filter(|event| event.subagent.is_some());
        let opening = match (first, self.opening) {
            (Some(first), own) if own.as_ref().is_none_or(|own| first.at < own.at) => {
                Opening { record: first.record.to_string(), at: first.at }
            }
            (_, own) => own.unwrap_or_default(),
        };
        // The client would take such an id for an option.
        let resume = self.session.resume.take().filter(|_| !self.session.id.starts_with('-'));
        Session { events, opening, resume, ..self.session }
    }

    fn own_events(&mut self) -> Vec<Event> {
        for span in &self.rewound {
            self.slots[span.clone()].iter_mut().flatten().for_each(|event| event.rewound = true);
        }
        let mut slots = std::mem::take(&mut self.slots);
        if self.moved_up.is_empty() {
            slots.retain(Option::is_some);
            // Unlike `flatten`, this reuses the allocation.
            return slots.into_iter().map_while(|slot| slot).collect();
        }
        self.moved_up.order_by_key(|(slot, _)| *slot);
        for (slot, event) in &mut self.moved_up {
            event.rewound = slots[*slot].as_ref().is_some_and(|next| next.rewound);
        }
        let placed = slots.into_iter().enumerate().filter_map(|(slot, event)| Some((slot, event?)));
        let merged = self.moved_up.drain(..).merge_by(placed, |(moved, _), (placed, _)| moved <= placed);
        merged.map(|(_, event)| event).collect()
    }
}

/// When an event counts as having happened.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Moment {
    clock: Option<Timestamp>,
    /// On a tie the subagent goes first: the parent speaks after it has the result.
    follows_subagents: bool,
}

/// Each list keeps its own order, since clocks step backwards.
fn weave(own: Vec<Event>, subagents: Vec<Vec<Event>>) -> Vec<Event> {
    let mut events = Vec::with_capacity(own.len() + subagents.iter().map(Vec::len).sum::<usize>());
    let lists = [own]
        .into_iter()
        .chain(subagents)
        .enumerate()
        .map(|(number, list)| moments_of(&list).into_iter().map(move |moment| (moment, number)).zip(list));
    events.extend(lists.kmerge_by(|(one, _), (other, _)| one < other).map(|(_, event)| event));
    let mut is_rewound = false;
    for event in &mut events {
        match event.subagent {
            None => is_rewound = event.rewound,
            Some(_) => event.rewound |= is_rewound,
        }
    }
    events
}

fn moments_of(events: &[Event]) -> Vec<Moment> {
    let mut latest = Moment::default();
    let moment = |event: &Event| {
        let is_speech = matches!(event.kind, EventKind::Said(_) | EventKind::Report { .. });
        let follows_subagents = is_speech && event.subagent.is_none();
        latest = latest.max(Moment { clock: latest.clock.max(event.at), follows_subagents });
        latest
    };
    events.iter().map(moment).collect()
}
