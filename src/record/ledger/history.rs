//! Each file's content through the session, as far as it can be rebuilt.

use super::{Change, Ledger};
use crate::record::changes::diff::{self, Hunk, Numbering};
use crate::record::changes::replay::{self, Versions};
use crate::record::timeline::{Delta, EventKind};
use std::sync::Arc;

/// Past this, a file's versions are not kept, and its edits are known only as fragments.
const MAX_HISTORY_BYTES: usize = 64 << 20;

impl Ledger {
    /// The versions around each change to `path`, by the change's index.
    /// `first` and `last` are the file before and after the session, if something else knows them.
    pub fn history(&self, path: &str, first: Option<&str>, last: Option<&str>) -> Vec<(usize, Versions)> {
        let mut history: Vec<(usize, Versions)> = Vec::new();
        let mut content: Option<Arc<str>> = first.map(Into::into);
        let (mut read_to, mut kept_bytes) = (0, 0);
        for (index, change) in self.changes.iter().enumerate().filter(|(_, change)| change.edit.path == path) {
            let before = match (&change.edit.delta, &change.edit.before) {
                _ if kept_bytes > MAX_HISTORY_BYTES => None,
                (Delta::Create(_), _) => Some("".into()),
                (_, Some(recorded)) => Some(with_unix_lines(recorded)),
                _ => self.last_seen(path, read_to..change.pos.event).or(content),
            };
            content = replay::apply(&change.edit.delta, before.as_deref()).map(Into::into);
            // A copy that the edit doesn't fit was not the file.
            let fits = content.is_some() || !matches!(change.edit.delta, Delta::Replace(_));
            kept_bytes += content.as_ref().map_or(0, |text| text.len());
            history.push((index, Versions { before: before.filter(|_| fits), after: content.clone() }));
            read_to = change.pos.event;
        }
        let mut later: Option<Arc<str>> = last.map(Into::into);
        for (index, versions) in history.iter_mut().rev() {
            if versions.before.is_none() && kept_bytes < MAX_HISTORY_BYTES {
                let after = versions.after.clone().or(later);
                versions.before = after
                    .as_ref()
                    .and_then(|after| replay::revert(&self.changes[*index].edit.delta, after))
                    .map(Into::into);
                versions.after = if versions.before.is_some() { after } else { versions.after.take() };
                kept_bytes += versions.before.as_ref().map_or(0, |text| text.len());
            }
            later = versions.before.clone();
        }
        history
    }

    /// The whole file, as the agent last read it among these events.
    fn last_seen(&self, path: &str, events: std::ops::Range<usize>) -> Option<Arc<str>> {
        self.session.events.get(events)?.iter().rev().find_map(|event| match &event.kind {
            EventKind::Read { path: read, content, whole: true } if read == path => Some(with_unix_lines(content)),
            _ => None,
        })
    }
}

fn with_unix_lines(text: &str) -> Arc<str> {
    if text.contains("\r\n") { text.replace("\r\n", "\n").into() } else { text.into() }
}

impl Change {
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
