//! Finds the changes in a folder without looking at the others.

use super::Change;
use crate::base::paths;
use crate::record::timeline::Delta;
use std::collections::BTreeMap;
use std::ops::Range;

/// It is filled only when a work tree is found, which is seldom.
#[derive(Default)]
pub(super) struct ChangesByPath {
    /// By `paths::comparable` and a slash, so that a change to a folder itself is inside it.
    indexes: BTreeMap<String, Vec<usize>>,
    known_until: usize,
}

impl ChangesByPath {
    pub fn catch_up(&mut self, changes: &[Change], wanted: Range<usize>) {
        for (index, change) in changes.iter().enumerate().take(wanted.end).skip(wanted.start.max(self.known_until)) {
            let moved_to = if let Delta::Move { to } = &change.edit.delta { Some(to) } else { None };
            for path in [&change.edit.path].into_iter().chain(moved_to) {
                self.indexes.entry(format!("{}/", paths::comparable(path))).or_default().push(index);
            }
        }
        self.known_until = wanted.end;
    }

    pub fn inside(&self, folder: &str) -> impl Iterator<Item = usize> + use<'_> {
        self.indexes.range(paths::range_inside(folder)).flat_map(|(_, indexes)| indexes).copied()
    }
}
