//! For formats in which a record names its parent: finds records that are gone, and turns that were rewound.

use super::builder::{Builder, Slot};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

/// The hash of a record's id.
type Id = u64;

#[derive(Default)]
pub struct Lineage {
    /// For each record, the nearest message among itself and its ancestors.
    messages: FxHashMap<Id, Id>,
    /// By the message that the person answered, where that turn began.
    turns: FxHashMap<Id, Slot>,
    /// Records that were cited before they were seen, with the gap that stands for each.
    awaited: FxHashMap<Id, Slot>,
}

/// Published transcripts mask some ids, and then one stands for many records.
fn hashed(id: &str) -> Option<Id> {
    (!id.is_empty() && !id.starts_with("REDACTED")).then(|| FxBuildHasher.hash_one(id))
}

impl Lineage {
    pub fn knows(&self, id: &str) -> bool {
        hashed(id).is_some_and(|id| self.messages.contains_key(&id))
    }

    pub fn is_empty(&self) -> bool {
        self.messages.is_empty()
    }

    /// Leaves a gap here, until a record with this id is added.
    pub fn cite(&mut self, builder: &mut Builder, id: &str) {
        let unseen = hashed(id).filter(|id| !self.messages.contains_key(id) && !self.awaited.contains_key(id));
        if let Some(id) = unseen {
            self.awaited.extend(builder.gap().map(|slot| (id, slot)));
        }
    }

    /// A message is the person's, the agent's or a tool's. The client's own notes are passed over.
    pub fn add(&mut self, builder: &mut Builder, id: &str, parent: &str, is_message: bool) {
        let Some(id) = hashed(id) else { return };
        let inherited = if is_message { None } else { self.message_at(parent) };
        self.messages.insert(id, inherited.unwrap_or(id));
        if let Some(slot) = self.awaited.remove(&id) {
            builder.clear(slot);
        }
    }

    /// Clients write no mark for a rewind. It shows when the person answers the same message a second time.
    pub fn begin_turn(&mut self, builder: &mut Builder, parent: &str) {
        let Some(answered) = self.message_at(parent) else { return };
        if let Some(first_answer) = self.turns.insert(answered, builder.next_slot()) {
            builder.rewind_to(first_answer);
        }
    }

    fn message_at(&self, id: &str) -> Option<Id> {
        self.messages.get(&hashed(id)?).copied()
    }

    /// Warns of the gaps that stand, in the order of the file.
    pub fn finish(&mut self, builder: &mut Builder) {
        let mut slots: Vec<_> = self.awaited.drain().map(|(_, slot)| slot).collect();
        slots.sort_unstable();
        slots.into_iter().for_each(|slot| builder.warn_of_gap(slot));
    }
}
