//! What a review may ask of git.

use crate::base::filetype::{self, FileType};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The hash of a file's content.
pub type BlobId = String;

/// Files that differ from a commit, each with its content. A deleted file has none.
pub type Overlay = BTreeMap<String, Option<BlobId>>;

#[derive(Debug, Clone, Default)]
pub struct Commit {
    /// The full hash. Uncommitted work is a commit too, and has none.
    pub id: String,
    pub parents: Vec<String>,
    pub subject: String,
    /// The ids in its `Entire-Checkpoint` trailers.
    pub checkpoints: Vec<String>,
    /// Seconds since 1970. An amend or a rebase keeps this time and renews the next.
    pub authored: i64,
    pub committed: i64,
    /// A merge has none of its own.
    pub files: Vec<FileChange>,
}

impl Commit {
    pub fn is_uncommitted(&self) -> bool {
        self.id.is_empty()
    }

    pub fn is_merge(&self) -> bool {
        self.parents.len() > 1
    }

    pub fn short_id(&self) -> &str {
        short(&self.id)
    }

    pub fn touches(&self, path: &str) -> bool {
        self.files.iter().any(|file| file.path == path)
    }

    pub fn code_files(&self) -> impl Iterator<Item = &FileChange> {
        self.files.iter().filter(|file| file.is_code())
    }
}

pub fn short(id: &str) -> &str {
    const SHOWN_DIGITS: usize = 7;
    id.get(..SHOWN_DIGITS).unwrap_or(id)
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileChange {
    /// From the top of the repository.
    pub path: String,
    pub old: Option<BlobId>,
    pub new: Option<BlobId>,
    /// Its ids name commits of another repository.
    pub is_submodule: bool,
}

impl FileChange {
    pub fn is_code(&self) -> bool {
        is_code(&self.path)
    }
}

pub fn is_code(path: &str) -> bool {
    filetype::of(path) != FileType::Inert
}

/// The work under review.
#[derive(Debug, Clone, Default)]
pub struct Range {
    /// As in `main..HEAD`.
    pub name: String,
    /// The commit from which the work parted.
    pub base: String,
    /// The last commit.
    pub tip: String,
    /// Parents first. Uncommitted work comes last, if it is under review and there is any.
    pub commits: Vec<Commit>,
    /// All the work as one diff.
    pub files: Vec<FileChange>,
}

pub trait History {
    /// The commit whose hash starts so, in the range or not.
    fn commit(&self, hash: &str) -> Option<Commit>;

    /// Commits outside the range that this clone made lately, oldest first. An amend, a rebase or a squash leaves
    /// its originals here.
    fn former_commits(&self) -> &[Commit];

    /// How the code under review differs from `commit` with `overlay` on it. Nothing if that can't be read.
    fn changes_since(&self, commit: &str, overlay: &Overlay) -> Option<Vec<FileChange>>;

    /// With Unix line ends. Nothing for a file that is too large or can't be read.
    fn text(&self, blob: &str) -> Option<Arc<str>>;

    /// The file in a commit. Nothing if it is not there.
    fn blob_at(&self, commit: &Commit, path: &str) -> Option<BlobId>;

    /// The text of one side of a change. A file that does not exist is empty.
    fn side(&self, blob: Option<&BlobId>) -> Option<Arc<str>> {
        blob.map_or_else(|| Some("".into()), |blob| self.text(blob))
    }
}
