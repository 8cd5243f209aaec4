//! Where the repository was in a session, which may have run on another machine, in a subfolder or in several trees.

use super::history::Range;
use crate::base::paths;
use crate::record::ledger::{Change, Ledger, RunAt, TreeId};
use crate::record::runs::Site;
use itertools::Itertools;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

/// One of a session's work trees.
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
    /// The tree in which the session began, and each in which it edited or committed.
    /// `work_trees` are the repository's own, on this machine.
    pub fn all(ledger: &Ledger, range: &Range, work_trees: &[String]) -> Vec<Self> {
        let edited = ledger.changes.iter().map(|change| change.edit.path.as_str());
        let committed_in = ledger.git.iter().map(|act| act.dir.as_str());
        let located = edited.chain(committed_in).filter_map(|path| {
            let location = ledger.trees.locate(path)?;
            Some((location.tree, path.strip_suffix(location.relative)?.trim_end_matches('/')))
        });
        let trees = [(TreeId::FIRST, ledger.session.cwd.as_str())].into_iter().chain(located);
        let files = range.commits.iter().flat_map(|commit| &commit.files);
        let changed: HashSet<&str> = files.map(|file| file.path.as_str()).collect();
        let place = |(tree, folder): (TreeId, &str)| {
            let guess = likeliest_top(ledger, tree, &changed).unwrap_or(folder);
            let is_this_tree = |top: &&String| {
                let holds = |inner| paths::within(top, inner).is_some();
                holds(guess) && holds(folder) && ledger.trees.locate(top).is_none_or(|found| found.tree == tree)
            };
            let known = work_trees.iter().filter(is_this_tree).max_by_key(|top| top.len());
            Self::at(ledger, tree, known.map_or(guess, String::as_str), known.is_some())
        };
        trees.unique_by(|(tree, _)| *tree).map(place).collect()
    }

    fn at(ledger: &Ledger, tree: TreeId, top: &str, is_here: bool) -> Self {
        let mut place = Self { top: top.to_owned(), is_here, tree, edits: BTreeMap::new() };
        for (index, change) in ledger.changes.iter().enumerate() {
            if let Some(path) = place.path_of(change) {
                place.edits.entry(path.to_owned()).or_default().push(index);
            }
        }
        place
    }

    /// The changed file's path from the top. Nothing if it is elsewhere.
    pub fn path_of<'a>(&self, change: &'a Change) -> Option<&'a str> {
        paths::within(&self.top, &change.edit.path).filter(|_| change.tree.unwrap_or(TreeId::FIRST) == self.tree)
    }

    /// The run's folder from the top. Nothing if it ran elsewhere.
    pub fn folder_of<'a>(&self, ran: &'a RunAt) -> Option<&'a str> {
        let folder = if ran.run.dir.is_empty() { Some("") } else { paths::within(&self.top, &ran.run.dir) };
        folder.filter(|_| ran.tree == self.tree && ran.run.site == Site::Local)
    }

    /// Whether a step in `folder` was made here. A folder that can't be worked out is taken for the first tree.
    pub fn holds(&self, ledger: &Ledger, folder: &str) -> bool {
        if !paths::is_absolute(folder) || folder.contains(['$', '~']) {
            return self.tree == TreeId::FIRST;
        }
        let tree = ledger.trees.locate(folder).map_or(TreeId::FIRST, |location| location.tree);
        tree == self.tree && paths::within(&self.top, folder).is_some()
    }

    pub fn edits_to(&self, path: &str) -> &[usize] {
        self.edits.get(path).map_or(&[], Vec::as_slice)
    }
}

/// The folder from which most of the session's edits in a tree name a file that the range has `changed`.
fn likeliest_top<'a>(ledger: &'a Ledger, tree: TreeId, changed: &HashSet<&str>) -> Option<&'a str> {
    let vote = |change: &'a Change| {
        let path = change.edit.path.as_str();
        let (end, _) = path.match_indices('/').find(|(slash, _)| changed.contains(&path[slash + 1..]))?;
        Some(&path[..end])
    };
    let in_tree = ledger.changes.iter().filter(|change| change.tree.unwrap_or(TreeId::FIRST) == tree);
    let votes = in_tree.filter_map(vote).counts();
    votes.into_iter().max_by_key(|(top, count)| (*count, Reverse((top.len(), *top)))).map(|(top, _)| top)
}
