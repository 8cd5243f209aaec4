//! Today's files and their git history: the second proof. git is optional, since libgit2 can't open every repository.

use crate::host::files::{Files, decode};
use crate::judge::tree::{Presence, Today, Tree};
use git2::{BranchType, Commit, Repository};
use itertools::Itertools;
use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const MAX_FILE_BYTES: u64 = 4 << 20;
const MAX_COMMITS: usize = 300;
const MAX_BRANCHES: usize = 100;
/// Git rewrites one of these whenever HEAD or the index moves.
const OWN_STATE: [&str; 4] = ["HEAD", "logs/HEAD", "index", "reftable/tables.list"];
/// And one of these, or a folder of branches, whenever a branch moves.
const SHARED_STATE: [&str; 2] = ["packed-refs", "reftable/tables.list"];
const BRANCH_FOLDER: &str = "refs/heads";

/// Files are read through `Files`. Git's objects never change, so of git it notes only the files that point at them.
pub struct WorkTree<'a> {
    root: PathBuf,
    files: &'a mut Files,
    exists: Option<bool>,
    history: OnceCell<Option<History>>,
}

struct History {
    repository: Repository,
    /// The tree's folder within the repository.
    inner: PathBuf,
}

impl<'a> WorkTree<'a> {
    pub fn new(root: PathBuf, files: &'a mut Files) -> Self {
        Self { root, files, exists: None, history: OnceCell::new() }
    }

    fn history(&mut self) -> Option<&History> {
        let exists = self.exists();
        self.history.get_or_init(|| exists.then(|| History::open(&self.root, self.files)).flatten()).as_ref()
    }

    /// The name that git's rename detection gives a file that is no longer at `path`.
    fn renamed(&mut self, path: &str) -> Option<String> {
        // Most renames keep the folder, and git may not have been told.
        let _ = self.files.metadata(self.root.join(path).parent()?);
        self.history()?.renamed(path)
    }

    fn is_on_another_branch(&mut self, path: &str, branch: Option<&str>, shows: &dyn Fn(&str) -> bool) -> bool {
        let Some(branches) = self.history().map(|history| history.repository.commondir().join(BRANCH_FOLDER)) else {
            return false;
        };
        // A branch named `fix/vat` is a file in a folder of its own.
        let folders = WalkDir::new(branches).into_iter().flatten().filter(|entry| entry.file_type().is_dir());
        for folder in folders.take(MAX_BRANCHES) {
            let _ = self.files.metadata(folder.path());
        }
        self.history().is_some_and(|history| history.other_tips(branch).any(|tip| history.shows(&tip, path, shows)))
    }
}

impl History {
    fn open(root: &Path, files: &mut Files) -> Option<Self> {
        let Ok(repository) = Repository::discover(root) else {
            // It may yet become one.
            let _ = files.metadata(&root.join(".git"));
            return None;
        };
        let own = OWN_STATE.map(|name| repository.path().join(name));
        let shared = SHARED_STATE.map(|name| repository.commondir().join(name));
        for state in own.iter().chain(&shared) {
            let _ = files.metadata(state);
        }
        let top = repository.workdir()?.canonicalize().ok()?;
        let inner = root.canonicalize().ok()?.strip_prefix(top).ok()?.to_owned();
        Some(Self { repository, inner })
    }

    /// HEAD and its first parents, as far back as we look.
    fn recent_commits(&self) -> impl Iterator<Item = Commit<'_>> {
        let head = self.repository.head().and_then(|head| head.peel_to_commit()).ok();
        std::iter::successors(head, |commit| commit.parent(0).ok()).take(MAX_COMMITS)
    }

    fn renamed(&self, path: &str) -> Option<String> {
        let old = self.inner.join(path);
        let mut trees = self.recent_commits().filter_map(|commit| commit.tree().ok());
        let tree = trees.find(|tree| tree.get_path(&old).is_ok())?;
        let mut options = git2::DiffOptions::new();
        options.include_untracked(true).recurse_untracked_dirs(true);
        let mut diff = self.repository.diff_tree_to_workdir_with_index(Some(&tree), Some(&mut options)).ok()?;
        diff.find_similar(Some(git2::DiffFindOptions::new().renames(true).for_untracked(true))).ok()?;
        let rename = diff
            .deltas()
            .find(|delta| delta.status() == git2::Delta::Renamed && delta.old_file().path() == Some(&old))?;
        Some(rename.new_file().path()?.strip_prefix(&self.inner).ok()?.to_str()?.to_owned())
    }

    /// The tips of the branches that HEAD does not hold, `first` first. One that it holds shows what was undone since.
    fn other_tips(&self, first: Option<&str>) -> impl Iterator<Item = Commit<'_>> {
        let repository = &self.repository;
        let named = first.and_then(|name| repository.find_branch(name, BranchType::Local).ok());
        let others = repository.branches(Some(BranchType::Local)).into_iter().flatten().flatten();
        let branches = named.into_iter().chain(others.map(|(branch, _)| branch)).take(MAX_BRANCHES);
        let head = repository.head().ok().and_then(|head| head.target());
        let is_held = move |tip: &Commit| {
            head.is_some_and(|head| head == tip.id() || repository.graph_descendant_of(head, tip.id()).unwrap_or(false))
        };
        branches.filter_map(|branch| branch.get().peel_to_commit().ok()).filter(move |tip| !is_held(tip))
    }

    fn shows(&self, commit: &Commit, path: &str, shows: &dyn Fn(&str) -> bool) -> bool {
        self.text(commit, path).is_some_and(|text| shows(&text))
    }

    fn text(&self, commit: &Commit, path: &str) -> Option<String> {
        let entry = commit.tree().ok()?.get_path(&self.inner.join(path)).ok()?;
        let blob = self.repository.find_blob(entry.id()).ok().filter(|blob| blob.size() as u64 <= MAX_FILE_BYTES)?;
        Some(decode(blob.content()).replace("\r\n", "\n"))
    }
}

impl Tree for WorkTree<'_> {
    /// An empty folder is a mount point or a leftover, not the tree.
    fn exists(&mut self) -> bool {
        *self.exists.get_or_insert_with(|| self.root.is_absolute() && !self.files.list(&self.root).is_empty())
    }

    fn today(&mut self, path: &str) -> Today {
        if !self.exists() {
            return Today::Unreadable;
        }
        match self.files.text_within(&self.root, &self.root.join(path), MAX_FILE_BYTES) {
            Ok(text) => Today::Content(text.replace("\r\n", "\n")),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Today::Missing,
            Err(_) => Today::Unreadable,
        }
    }

    fn committed_before(&mut self, path: &str, moment: Option<jiff::Timestamp>) -> Option<String> {
        let history = self.history()?;
        let is_earlier = |commit: &Commit| moment.is_none_or(|moment| commit.time().seconds() < moment.as_second());
        history.text(&history.recent_commits().find_or_last(is_earlier)?, path)
    }

    fn presence(&mut self, path: &str, branch: Option<&str>, shows: &dyn Fn(&str) -> bool) -> Presence {
        let today = match self.today(path) {
            Today::Missing => self.renamed(path).map_or(Today::Missing, |name| self.today(&name)),
            found => found,
        };
        match today {
            Today::Unreadable => Presence::Unknown,
            Today::Content(text) if shows(&text) => Presence::Present,
            _ if self.is_on_another_branch(path, branch, shows) => Presence::OnlyInHistory,
            Today::Content(_) => Presence::Undone,
            // With no history to ask, a missing file may have been deleted or moved.
            Today::Missing if self.history().is_none() => Presence::Unknown,
            Today::Missing => Presence::Undone,
        }
    }
}
