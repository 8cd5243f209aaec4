//! Sessions kept in git as Entire checkpoints. Whoever pushed them wrote them, so they are only ever read as data.

mod store;

pub use store::{Checkpoints, Copy};

use crate::base::order::SortInPlace;
use crate::host::review::git::Git;
use crate::host::source::{self, Source};
use crate::record::timeline::Session;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

/// A checkpoint's `Source` has the repository as its path, and `checkpoint/ID/TREE` as its row.
const ROW_PREFIX: &str = "checkpoint/";

pub fn is_checkpoint(source: &Source) -> bool {
    source.row.as_deref().is_some_and(|row| row.starts_with(ROW_PREFIX)) && source.path.is_dir()
}

/// Whether `folder` is the top of a work tree, or a bare repository.
pub fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists() || (folder.join("HEAD").is_file() && folder.join("objects").is_dir())
}

pub fn load(source: &Source) -> Result<Option<Session>, source::Error> {
    let tree = source.row.as_deref().and_then(|row| row.rsplit('/').next()).unwrap_or_default();
    let bytes = store::transcript(&Git::objects_of(&source.path), tree).map_err(std::io::Error::other)?;
    let session = source::load_bytes(&format!("{}/{}", source.key(), store::TRANSCRIPT), bytes)?;
    // Its client is on another machine, and the words of that command would be a stranger's.
    Ok(session.map(|session| Session { resume: None, ..session }))
}

/// Names the checkpoint and no path, since it may go into a pull request. Nothing for another kind of source.
pub fn warning(source: &Source, cause: &str) -> Option<String> {
    let id = source.row.as_deref()?.strip_prefix(ROW_PREFIX)?.split('/').next()?;
    Some(crate::base::text::safe(&format!("checkpoint {id}: {cause}")))
}

#[derive(Debug, Clone, Default)]
pub struct Listing {
    pub sources: Vec<Source>,
    pub warnings: Vec<String>,
}

/// The longest copy of each session in the repository at `top`.
pub fn list(top: &Path) -> Listing {
    type Refs = Vec<(String, String)>;
    // The browser lists its sources often, and the same refs always hold the same checkpoints.
    static LAST: Mutex<Vec<(PathBuf, Refs, Listing)>> = Mutex::new(Vec::new());

    let git = Git::objects_of(top);
    let Ok(checkpoints) = Checkpoints::of(&git) else { return Listing::default() };
    let mut last = LAST.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
    if let Some((_, _, listing)) = last.iter().find(|(folder, refs, _)| folder == top && *refs == checkpoints.refs) {
        return listing.clone();
    }
    let mut listing = Listing::default();
    let mut copies = Vec::new();
    for (id, found) in checkpoints.all() {
        match found {
            Ok(found) => copies.extend(found),
            Err(problem) => listing.warnings.push(problem.warning(&id)),
        }
    }
    copies.order_by(|one, other| (&one.session, other.bytes).cmp(&(&other.session, one.bytes)));
    copies.dedup_by(|shorter, longest| shorter.session == longest.session);
    listing.sources = copies.iter().map(|copy| copy.source(top)).collect();
    last.retain(|(folder, _, _)| folder != top);
    last.push((top.to_owned(), checkpoints.refs, listing.clone()));
    listing
}

impl Copy {
    pub fn source(&self, top: &Path) -> Source {
        let row = format!("{ROW_PREFIX}{}/{}", self.checkpoint, self.tree);
        Source { path: top.to_owned(), row: Some(row), modified: self.created, named: false }
    }
}
