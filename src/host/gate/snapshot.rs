//! Names the content of a work tree for a receipt, and writes nothing into the repository.

use crate::base::text::{plural, stable_hash};
use crate::host::review::git::{Git, UNHASHED};
use crate::judge::review::history::FileChange;
use crate::record::receipt::Base;
use std::path::Path;

/// With more files changed since the commit, a receipt keeps the content's id alone.
const MOST_CHANGED_FILES: usize = 2_000;

pub struct Snapshot {
    git: Git,
    commit: Option<String>,
    changes: Vec<FileChange>,
    /// The git tree id of the tracked and unignored files. It is the commit's own tree id when nothing has changed.
    pub content: Option<String>,
}

impl Snapshot {
    /// Nothing outside git, or if git can't read the repository.
    pub fn of(top: &Path) -> Option<Self> {
        let git = Git::open(top).ok()?;
        let changes = own_changes(&git)?;
        let content = are_hashed(&changes).then(|| git.content_id().ok()).flatten();
        Some(Self { commit: git.head(), git, changes, content })
    }

    /// For people: `1a2b3c4d5e6f, 2 changed files (mark)`. The mark differs when the content does.
    pub fn summary(&self) -> String {
        let since = format!("{:.12}", self.commit.as_deref().unwrap_or("no commit"));
        let mark = self.content.as_ref().map(|id| format!(" ({:016x})", stable_hash(&[id]))).unwrap_or_default();
        match self.changes.len() {
            0 => format!("{since}, clean"),
            count => format!("{since}, {}{mark}", plural(count, "changed file")),
        }
    }

    /// The content, if the committed files are still as they were. Others don't count, since a run leaves logs.
    pub fn base_if_unchanged(&self) -> Option<Base> {
        let is_committed = |change: &&FileChange| change.old.is_some();
        let hashes =
            |changes: &[FileChange]| changes.iter().filter(is_committed).map(path_and_hash).collect::<Vec<_>>();
        let is_named = self.changes.len() <= MOST_CHANGED_FILES && are_hashed(&self.changes);
        let is_unchanged = self.git.head() == self.commit && hashes(&own_changes(&self.git)?) == hashes(&self.changes);
        (is_named && is_unchanged)
            .then(|| Base { commit: self.commit.clone(), changed: self.changes.iter().map(path_and_hash).collect() })
    }
}

/// Without the repositories and work trees that only lie inside this one.
fn own_changes(git: &Git) -> Option<Vec<FileChange>> {
    let mut changes = git.uncommitted().ok()?;
    changes.retain(|change| !change.is_submodule || change.old.is_some());
    Some(changes)
}

/// A submodule with changes, or a file that can't be read, has content that no id names.
fn are_hashed(changes: &[FileChange]) -> bool {
    changes.iter().all(|change| change.new.as_deref() != Some(UNHASHED))
}

fn path_and_hash(change: &FileChange) -> (String, Option<String>) {
    (change.path.clone(), change.new.clone())
}
