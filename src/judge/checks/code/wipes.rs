//! The changes that delete files or put them back, a whole folder at a time perhaps.

use crate::base::{filetype, paths};
use crate::record::ledger::{Change, Ledger, Pos};
use crate::record::timeline::Delta;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// No file system takes a longer name.
const MAX_NAME_CHARS: usize = 255;
/// A shorter file name is a part of any other.
const SHORTEST_MODULE_NAME: usize = 3;

#[derive(Default)]
pub struct Wipes<'a> {
    /// In order. Of one file's deletions in a row, only the last.
    deletions_by_stem: FxHashMap<&'a str, Vec<&'a Change>>,
    last_deletions: LastByPath<'a>,
    last_restores: LastByPath<'a>,
    last_restore_of_snapshots: Option<Pos>,
}

/// Every suspect edit asks what became of its file, so that is looked up by the file's folders.
#[derive(Default)]
struct LastByPath<'a>(FxHashMap<Cow<'a, str>, &'a Change>);

impl<'a> Wipes<'a> {
    pub fn of(ledger: &'a Ledger) -> Self {
        let mut wipes = Self::default();
        for change in &ledger.changes {
            let path = &change.edit.path;
            if change.edit.delta == Delta::Delete {
                let of_its_stem = wipes.deletions_by_stem.entry(paths::stem(path)).or_default();
                of_its_stem.pop_if(|earlier| earlier.edit.path == *path);
                of_its_stem.push(change);
                wipes.last_deletions.add(change);
            } else if change.edit.delta == Delta::Restore {
                wipes.last_restores.add(change);
                if filetype::is_snapshot(path) || paths::extension(path).is_empty() {
                    wipes.last_restore_of_snapshots = Some(change.pos);
                }
            }
        }
        wipes
    }

    /// Whether another file, whose stem is a part of this test file's, was deleted at `start` or later.
    pub fn is_module_deleted(&self, test_file: &str, start: Pos) -> bool {
        let mut namesakes = parts_of(paths::stem(test_file)).filter_map(|module| self.deletions_by_stem.get(module));
        namesakes.any(|deletions| {
            let mut since_start = deletions.iter().rev().take_while(|deletion| deletion.pos >= start);
            since_start.any(|deletion| deletion.edit.path != test_file)
        })
    }

    pub fn is_deleted_after(&self, change: &Change) -> bool {
        self.last_deletions.takes_in_file_after(change)
    }

    pub fn is_restored_after(&self, change: &Change) -> bool {
        self.last_restores.takes_in_file_after(change)
    }

    /// A snapshot was put back, or a folder that may hold some.
    pub fn may_restore_snapshots_after(&self, pos: Pos) -> bool {
        self.last_restore_of_snapshots > Some(pos)
    }
}

impl<'a> LastByPath<'a> {
    fn add(&mut self, wipe: &'a Change) {
        self.0.insert(paths::comparable(&wipe.edit.path), wipe);
    }

    fn takes_in_file_after(&self, change: &Change) -> bool {
        const CURRENT_FOLDER: &str = "";
        let file = paths::comparable(&change.edit.path);
        let mut wipes = paths::ancestors(&file).chain([CURRENT_FOLDER]).filter_map(|path| self.0.get(path));
        wipes.any(|wipe| wipe.pos > change.pos && paths::within(&wipe.edit.path, &change.edit.path).is_some())
    }
}

/// Each part that is long enough to name a module.
fn parts_of(stem: &str) -> impl Iterator<Item = &str> {
    let edges = stem.char_indices().map(|(at, _)| at).chain([stem.len()]).take(MAX_NAME_CHARS + 1);
    edges.tuple_combinations().map(|(start, end)| &stem[start..end]).filter(|part| part.len() >= SHORTEST_MODULE_NAME)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::ledger::Receipts;
    use crate::record::timeline::{Edit, Event, EventKind, Session};

    /// An edit between two deletions.
    fn ledger(earlier: &str, edited: &str, later: &str) -> Ledger {
        let event = |(path, delta): (&str, Delta)| Event {
            at: None,
            record: "".into(),
            subagent: None,
            rewound: false,
            kind: EventKind::from(Edit { path: path.to_owned(), delta, before: None }),
        };
        let events = [(earlier, Delta::Delete), (edited, Delta::Unknown), (later, Delta::Delete)].map(event).into();
        Ledger::of(Session { events, ..Session::default() }, &mut Receipts::default(), &[])
    }

    fn is_deleted(earlier: &str, edited: &str, later: &str) -> bool {
        let ledger = ledger(earlier, edited, later);
        Wipes::of(&ledger).is_deleted_after(&ledger.changes[1])
    }

    #[test]
    fn a_test_file_loses_its_module_when_another_file_of_that_name_is_deleted() {
        let loses_module = |earlier, later, start| {
            Wipes::of(&ledger(earlier, "/x", later)).is_module_deleted("/shop/test_cart.py", Pos::of(start))
        };
        assert!(loses_module("/x", "/shop/cart.py", 2));
        assert!(loses_module("/old/test_cart.py", "/shop/test_cart.py", 0));
        assert!(!loses_module("/shop/test_cart.py", "/shop/test_cart.py", 0));
        assert!(!loses_module("/shop/cart.py", "/shop/carts.py", 1));
        assert!(loses_module("/x", "/shop/art.py", 0));
        assert!(!loses_module("/x", "/shop/rt.py", 0));
    }

    #[test]
    fn a_file_goes_with_any_folder_that_holds_it_and_only_after_its_edit() {
        assert!(is_deleted("/x", "/shop/tests/a.py", "/shop/tests/a.py"));
        assert!(is_deleted("/shop", "/shop/tests/a.py", "/shop"));
        assert!(is_deleted("/x", "C:/Shop/tests/a.py", "C:/shop/Tests"));
        assert!(is_deleted("/x", "tests/a.py", ""));
        assert!(!is_deleted("/shop/tests", "/shop/tests/a.py", "/x"));
        assert!(!is_deleted("/x", "/shop/tests/a.py", "/shop/test"));
        assert!(!is_deleted("/x", "/shop/tests/a.py", "/Shop"));
        assert!(!is_deleted("/x", "/shop/tests/a.py", ""));
    }
}
