//! Each file's content through the session, as far as it can be rebuilt.

use super::{Change, Ledger};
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
pub struct FileRecord<'a> {
    /// Each with its index in the ledger.
    changes: Vec<(usize, &'a Change)>,
    /// The copies that the agent read whole, each with its event.
    copies: Vec<(usize, &'a FileCopy)>,
}

/// Where a file appears: as indexes of the ledger's changes, and of the events that read it whole.
#[derive(Debug, Default)]
pub(super) struct Appearances {
    changes: Vec<usize>,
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
    /// The record of each changed file, by its path.
    pub fn file_records(&self) -> FxHashMap<&str, FileRecord<'_>> {
        self.appearances().iter().map(|(path, found)| (path.as_str(), self.record_of(found))).collect()
    }

    /// `FileRecord::history`, for a single file.
    pub fn history(&self, path: &str, first: Option<&str>, last: Option<&str>) -> Vec<(usize, Versions)> {
        self.appearances().get(path).map(|found| self.record_of(found).history(first, last)).unwrap_or_default()
    }

    /// The file round one change, by the transcript alone.
    pub fn replayed(&self, change: usize) -> Option<Versions> {
        let mut replays = self.replays.lock().unwrap_or_else(PoisonError::into_inner);
        if !replays.by_change.contains_key(&change) {
            replays.add(self.history(&self.changes[change].edit.path, None, None));
        }
        replays.by_change.get(&change).cloned()
    }

    fn appearances(&self) -> &FxHashMap<String, Appearances> {
        self.appearances.get_or_init(|| {
            let mut files: FxHashMap<String, Appearances> = FxHashMap::default();
            for (index, change) in self.changes.iter().enumerate() {
                files.entry(change.edit.path.clone()).or_default().changes.push(index);
            }
            for (index, event) in self.session.events.iter().enumerate() {
                if let EventKind::Read { path, whole: true, .. } = &event.kind
                    && let Some(file) = files.get_mut(&**path)
                {
                    file.reads.push(index);
                }
            }
            files
        })
    }

    fn record_of(&self, found: &Appearances) -> FileRecord<'_> {
        let copy = |event: &usize| match &self.session.events[*event].kind {
            EventKind::Read { content, .. } => Some((*event, content)),
            _ => None,
        };
        FileRecord {
            changes: found.changes.iter().map(|index| (*index, &self.changes[*index])).collect(),
            copies: found.reads.iter().filter_map(copy).collect(),
        }
    }
}

impl<'a> FileRecord<'a> {
    pub fn changes(&self) -> &[(usize, &'a Change)] {
        &self.changes
    }

    /// The versions around each change, by the change's index.
    /// `first` and `last` are the file before and after the session, if something else knows them.
    pub fn history(&self, first: Option<&str>, last: Option<&str>) -> Vec<(usize, Versions)> {
        let mut kept_bytes = 0;
        let mut versions = self.replay_forwards(first, &mut kept_bytes);
        self.fill_backwards(&mut versions, last, kept_bytes);
        self.changes.iter().map(|(index, _)| *index).zip(versions).collect()
    }

    fn replay_forwards(&self, first: Option<&str>, kept_bytes: &mut usize) -> Vec<Versions> {
        let mut history = Vec::new();
        let mut content: Option<Arc<str>> = first.map(Into::into);
        let mut copies = self.copies.iter().peekable();
        for (_, change) in &self.changes {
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
        for ((_, change), versions) in self.changes.iter().zip(history).rev() {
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
