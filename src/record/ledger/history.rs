//! Each file's content through the session, as far as it can be rebuilt.

use super::{Change, Ledger};
use crate::base::order::Ordered;
use crate::record::changes::diff::{self, Hunk, Numbering};
use crate::record::changes::replay::{self, Versions};
use crate::record::timeline::{Delta, EventKind, FileCopy};
use rustc_hash::FxHashMap;
use std::sync::{Arc, PoisonError};

/// Past this, a file's versions are not kept, and its edits are known only as fragments.
const MAX_HISTORY_BYTES: usize = 64 << 20;
/// Past this, the histories that were replayed are let go before the next is kept.
const MAX_REPLAY_BYTES: usize = 16 << 20;

/// What a session shows of one file.
#[derive(Clone, Copy)]
pub struct FileRecord<'a> {
    ledger: &'a Ledger,
    /// Indexes of the ledger's changes, in order.
    pub changes: &'a [usize],
}

/// Where files appear, by path and then in the session's order.
#[derive(Debug, Default)]
pub(super) struct Appearances {
    /// Indexes of the ledger's changes.
    changes: Vec<usize>,
    /// The events that read a file whole.
    reads: Vec<usize>,
}

/// The histories that were replayed lately. A report asks for one change after another of the same files.
#[derive(Debug, Default)]
pub(super) struct Replays {
    by_change: FxHashMap<usize, Versions>,
    bytes: usize,
}

impl Replays {
    fn add(&mut self, history: Vec<(usize, Versions)>) {
        if self.bytes > MAX_REPLAY_BYTES {
            *self = Self::default();
        }
        let texts = history.iter().filter_map(|(_, versions)| versions.after.as_ref());
        self.bytes += texts.map(|text| text.len()).sum::<usize>();
        self.by_change.extend(history);
    }
}

impl Ledger {
    /// The record of each changed file, in the order of their paths.
    pub fn file_records(&self) -> impl Iterator<Item = FileRecord<'_>> {
        let is_same_file = |one: &usize, other: &usize| self.path_changed(*one) == self.path_changed(*other);
        self.appearances().changes.chunk_by(is_same_file).map(|changes| FileRecord { ledger: self, changes })
    }

    /// `FileRecord::history`, for a single file.
    pub fn history(&self, path: &str, first: Option<&str>, last: Option<&str>) -> Vec<(usize, Versions)> {
        let changes = those_of(path, &self.appearances().changes, &|change| Some(self.path_changed(change)));
        if changes.is_empty() { Vec::new() } else { FileRecord { ledger: self, changes }.history(first, last) }
    }

    /// The file round one change, by the transcript alone.
    pub fn replayed(&self, change: usize) -> Option<Versions> {
        let mut replays = self.replays.lock().unwrap_or_else(PoisonError::into_inner);
        if !replays.by_change.contains_key(&change) {
            replays.add(self.history(&self.changes[change].edit.path, None, None));
        }
        replays.by_change.get(&change).cloned()
    }

    fn appearances(&self) -> &Appearances {
        self.appearances.get_or_init(|| {
            let reads = (0..self.session.events.len()).filter(|event| self.read_whole(*event).is_some());
            Appearances {
                changes: (0..self.changes.len()).ordered_by_key(|change| self.path_changed(*change)).collect(),
                reads: reads.ordered_by_key(|event| self.path_read(*event)).collect(),
            }
        })
    }

    fn path_changed(&self, change: usize) -> &str {
        &self.changes[change].edit.path
    }

    fn path_read(&self, event: usize) -> Option<&str> {
        self.read_whole(event).map(|(path, _)| path)
    }

    fn read_whole(&self, event: usize) -> Option<(&str, &FileCopy)> {
        match &self.session.events[event].kind {
            EventKind::Read { path, content, whole: true } => Some((path, content)),
            _ => None,
        }
    }
}

/// The part of a list in `Appearances` that is about one file.
fn those_of<'a, 'p>(path: &str, list: &'a [usize], path_of: &dyn Fn(usize) -> Option<&'p str>) -> &'a [usize] {
    let start = list.partition_point(|index| path_of(*index) < Some(path));
    let end = list.partition_point(|index| path_of(*index) <= Some(path));
    &list[start..end]
}

impl<'a> FileRecord<'a> {
    pub fn path(self) -> &'a str {
        &self.first_change().edit.path
    }

    pub fn first_change(self) -> &'a Change {
        &self.ledger.changes[self.changes[0]]
    }

    fn each_change(self) -> impl DoubleEndedIterator<Item = &'a Change> + ExactSizeIterator {
        self.changes.iter().map(|index| &self.ledger.changes[*index])
    }

    /// The copies that the agent read whole, each with its event.
    fn copies(self) -> impl Iterator<Item = (usize, &'a FileCopy)> {
        let ledger = self.ledger;
        let reads = those_of(self.path(), &ledger.appearances().reads, &|event| ledger.path_read(event));
        reads.iter().filter_map(|&event| ledger.read_whole(event).map(|(_, copy)| (event, copy)))
    }

    /// The versions around each change, by the change's index.
    /// `first` and `last` are the file before and after the session, if something else knows them.
    pub fn history(&self, first: Option<&str>, last: Option<&str>) -> Vec<(usize, Versions)> {
        let mut kept_bytes = 0;
        let mut versions = self.replay_forwards(first, &mut kept_bytes);
        self.fill_backwards(&mut versions, last, kept_bytes);
        self.changes.iter().copied().zip(versions).collect()
    }

    fn replay_forwards(&self, first: Option<&str>, kept_bytes: &mut usize) -> Vec<Versions> {
        let mut history = Vec::with_capacity(self.changes.len());
        let mut content: Option<Arc<str>> = first.map(Into::into);
        let mut copies = self.copies().peekable();
        for change in self.each_change() {
            let last_read = std::iter::from_fn(|| copies.next_if(|(event, _)| *event < change.pos.event)).last();
            let before = match (&change.edit.delta, &change.edit.before) {
                _ if *kept_bytes > MAX_HISTORY_BYTES => None,
                (Delta::Create(_), _) => Some("".into()),
                (_, Some(recorded)) => Some(with_unix_lines(recorded)),
                _ => last_read.map(|(_, copy)| with_unix_lines(copy)).or(content),
            };
            content = replay::apply(&change.edit.delta, before.as_deref()).map(Into::into);
            // A copy that the edit doesn't fit was not the file.
            let fits = content.is_some() || !matches!(change.edit.delta, Delta::Replace(_));
            *kept_bytes += content.as_ref().map_or(0, |text| text.len());
            history.push(Versions { before: before.filter(|_| fits), after: content.clone() });
        }
        history
    }

    /// Reverts edits, from the last, to learn the versions that no earlier copy gave.
    fn fill_backwards(&self, history: &mut [Versions], last: Option<&str>, mut kept_bytes: usize) {
        let mut later: Option<Arc<str>> = last.map(Into::into);
        for (change, versions) in self.each_change().zip(history).rev() {
            if versions.before.is_none()
                && kept_bytes < MAX_HISTORY_BYTES
                && let Some(after) = versions.after.clone().or(later)
                && let Some(before) = replay::revert(&change.edit.delta, &after)
            {
                kept_bytes += before.len();
                *versions = Versions { before: Some(before.into()), after: Some(after) };
            }
            later = versions.before.clone();
        }
    }
}

fn with_unix_lines(text: &str) -> Arc<str> {
    if text.contains("\r\n") { text.replace("\r\n", "\n").into() } else { text.into() }
}

impl Change {
    /// The file before and after, if the client kept it with this very edit. That spares replaying all the others.
    pub fn recorded_versions(&self) -> Option<Versions> {
        let before = match &self.edit.delta {
            Delta::Create(_) => "".into(),
            _ => with_unix_lines(self.edit.before.as_ref()?),
        };
        let after = replay::apply(&self.edit.delta, Some(&before))?;
        Some(Versions { before: Some(before), after: Some(after.into()) })
    }

    /// From whole files where they are known, else from the fragments that the edit quotes.
    /// Nothing if all that is known is that the file changed.
    pub fn hunks(&self, versions: Option<&Versions>, context: usize) -> Option<Vec<Hunk>> {
        if let Some((before, after)) = versions.and_then(Versions::both) {
            return Some(diff::hunks(before, after, Numbering::WholeFile, context));
        }
        let numbering = |line| {
            if matches!(self.edit.delta, Delta::Create(_)) { Numbering::WholeFile } else { Numbering::Fragment(line) }
        };
        let swaps = replay::replacements(&self.edit.delta)?;
        Some(swaps.iter().flat_map(|swap| diff::hunks(&swap.old, &swap.new, numbering(swap.line), context)).collect())
    }
}
