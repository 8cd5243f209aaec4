//! Where the repository was in a session, which may have run on another machine, in a subfolder or in a linked tree.

use super::history::Range;
use crate::base::paths;
use crate::record::ledger::{Change, Ledger, RunAt, TreeId};
use crate::record::runs::Site;
use itertools::Itertools;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

#[derive(Debug)]
pub struct Place {
    /// The top of the repository, as the session names it.
    pub top: String,
    /// It is one of the repository's work trees on this machine.
    pub is_here: bool,
    tree: TreeId,
    /// The session's changes to each file, by its path from the top.
    pub edits: BTreeMap<String, Vec<usize>>,
}

impl Place {
    /// `work_trees` are the repository's own, on this machine.
    pub fn of(ledger: &Ledger, range: &Range, work_trees: &[String]) -> Self {
        let cwd = ledger.session.cwd.as_str();
        let known = work_trees.iter().filter(|top| paths::within(top, cwd).is_some()).max_by_key(|top| top.len());
        let (voted, tree) = likeliest_top(ledger, range).unwrap_or((cwd, TreeId::FIRST));
        let is_part_of_known = |top: &&String| tree == TreeId::FIRST && paths::within(top, voted).is_some();
        let top = known.filter(is_part_of_known).map_or(voted, String::as_str).to_owned();
        let mut place = Self { is_here: work_trees.contains(&top), top, tree, edits: BTreeMap::new() };
        for (index, change) in ledger.changes.iter().enumerate() {
            if let Some(path) = place.path_of(change) {
                place.edits.entry(path.to_owned()).or_default().push(index);
            }
        }
        place
    }

    /// The changed file's path from the top. Nothing if it is elsewhere.
    pub fn path_of<'a>(&self, change: &'a Change) -> Option<&'a str> {
        paths::within(&self.top, &change.edit.path).filter(|_| change.tree.is_none_or(|tree| tree == self.tree))
    }

    /// The run's folder from the top. Nothing if it ran elsewhere.
    pub fn folder_of<'a>(&self, ran: &'a RunAt) -> Option<&'a str> {
        let folder = if ran.run.dir.is_empty() { Some("") } else { paths::within(&self.top, &ran.run.dir) };
        folder.filter(|_| ran.tree == self.tree && ran.run.site == Site::Local)
    }

    pub fn edits_to(&self, path: &str) -> &[usize] {
        self.edits.get(path).map_or(&[], Vec::as_slice)
    }
}

/// The folder from which most of the session's edits name a file that the range changed.
fn likeliest_top<'a>(ledger: &'a Ledger, range: &Range) -> Option<(&'a str, TreeId)> {
    let files = range.commits.iter().flat_map(|commit| &commit.files);
    let changed: HashSet<&str> = files.map(|file| file.path.as_str()).collect();
    let vote = |change: &'a Change| {
        let path = change.edit.path.as_str();
        let (end, _) = path.match_indices('/').find(|(slash, _)| changed.contains(&path[slash + 1..]))?;
        Some((&path[..end], change.tree.unwrap_or(TreeId::FIRST)))
    };
    let votes = ledger.changes.iter().filter_map(vote).counts();
    votes
        .into_iter()
        .max_by_key(|((top, tree), count)| (*count, Reverse((top.len(), *top)), *tree == TreeId::FIRST))
        .map(|(top, _)| top)
}
