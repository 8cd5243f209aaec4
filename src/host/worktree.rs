//! Today's files and their git history: the second proof. git is optional, since libgit2 can't open every repository.

use crate::host::files::Files;
use crate::judge::tree::{Presence, Today, Tree};
use git2::{Commit, Repository};
use std::cell::OnceCell;
use std::path::{Path, PathBuf};

const MAX_FILE_BYTES: u64 = 4 << 20;
const MAX_COMMITS: usize = 300;
const MAX_BRANCHES: usize = 100;

pub struct WorkTree<'a> {
    root: PathBuf,
    files: &'a mut Files,
    repository: OnceCell<Option<(Repository, PathBuf)>>,
}

impl<'a> WorkTree<'a> {
    pub fn new(root: PathBuf, files: &'a mut Files) -> Self {
        Self { root, files, repository: OnceCell::new() }
    }

    /// The repository, and the tree's folder within it.
    fn repository(&mut self) -> Option<&(Repository, PathBuf)> {
        let exists = self.repository.get().is_some() || self.exists();
        let open = || {
            let repository = Repository::discover(&self.root).ok().filter(|_| exists)?;
            let inner = self
                .root
                .canonicalize()
                .ok()?
                .strip_prefix(repository.workdir()?.canonicalize().ok()?)
                .ok()?
                .to_owned();
            for state in ["HEAD", "logs/HEAD", "index"] {
                let _ = self.files.metadata(&repository.path().join(state));
            }
            for state in ["packed-refs", "refs/heads"] {
                let _ = self.files.metadata(&repository.commondir().join(state));
            }
            Some((repository, inner))
        };
        self.repository.get_or_init(open).as_ref()
    }

    /// The name that git's rename detection gives a file that is no longer at `path`.
    fn renamed(&mut self, path: &str) -> Option<String> {
        let (repository, inner) = self.repository()?;
        let old = inner.join(path);
        let history =
            std::iter::successors(repository.head().ok()?.peel_to_commit().ok(), |commit| commit.parent(0).ok());
        let tree = history
            .take(MAX_COMMITS)
            .filter_map(|commit| commit.tree().ok())
            .find(|tree| tree.get_path(&old).is_ok())?;
        let mut options = git2::DiffOptions::new();
        let mut diff = repository
            .diff_tree_to_workdir_with_index(
                Some(&tree),
                Some(options.include_untracked(true).recurse_untracked_dirs(true)),
            )
            .ok()?;
        diff.find_similar(Some(git2::DiffFindOptions::new().renames(true).for_untracked(true))).ok()?;
        let rename = diff
            .deltas()
            .find(|delta| delta.status() == git2::Delta::Renamed && delta.old_file().path() == Some(&old))?;
        Some(rename.new_file().path()?.strip_prefix(inner).ok()?.to_str()?.to_owned())
    }

    fn is_on_another_branch(&mut self, path: &str, branch: Option<&str>, shows: &dyn Fn(&str) -> bool) -> bool {
        let Some((repository, inner)) = self.repository() else { return false };
        let named = branch.and_then(|name| repository.find_branch(name, git2::BranchType::Local).ok());
        let others = repository
            .branches(Some(git2::BranchType::Local))
            .into_iter()
            .flatten()
            .flatten()
            .map(|(branch, _)| branch);
        let head = repository.head().ok().and_then(|head| head.target());
        // A branch that HEAD has left behind still shows what was undone since.
        let is_apart = |tip: &Commit| {
            head.is_none_or(|head| head != tip.id() && !repository.graph_descendant_of(head, tip.id()).unwrap_or(false))
        };
        let tips =
            named.into_iter().chain(others).take(MAX_BRANCHES).filter_map(|branch| branch.get().peel_to_commit().ok());
        tips.filter(is_apart).any(|tip| blob(repository, &tip, &inner.join(path)).is_some_and(|text| shows(&text)))
    }
}

impl Tree for WorkTree<'_> {
    /// An empty folder is a mount point or a leftover, not the tree.
    fn exists(&mut self) -> bool {
        let has_entries = |root: &Path| root.read_dir().is_ok_and(|mut entries| entries.next().is_some());
        self.root.is_absolute() && self.files.metadata(&self.root).is_ok() && has_entries(&self.root)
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
        let (repository, inner) = self.repository()?;
        let mut commit = repository.head().ok()?.peel_to_commit().ok()?;
        for _ in 0..MAX_COMMITS {
            match commit.parent(0) {
                Ok(parent) if moment.is_some_and(|moment| commit.time().seconds() >= moment.as_second()) => {
                    commit = parent
                }
                _ => break,
            }
        }
        blob(repository, &commit, &inner.join(path))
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
            Today::Missing if self.repository().is_none() => Presence::Unknown,
            Today::Missing => Presence::Undone,
        }
    }
}

pub fn blob(repository: &Repository, commit: &Commit, path: &Path) -> Option<String> {
    let blob = repository.find_blob(commit.tree().ok()?.get_path(path).ok()?.id()).ok()?;
    (blob.size() as u64 <= MAX_FILE_BYTES).then(|| crate::host::files::decode(blob.content()).replace("\r\n", "\n"))
}
