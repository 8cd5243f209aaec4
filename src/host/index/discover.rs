//! Lists the transcripts in each agent's folders, in those that the user added, and in this repository's checkpoints.

use crate::base::order::SortInPlace;
use crate::host::checkpoints;
use crate::host::files::file_name;
use crate::host::source::{self, ADAPTERS, Source};
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const ADDED_FOLDER_DEPTH: usize = 10;
/// Stands in `Root::agent` for a repository that is searched for checkpoints alone.
const CHECKPOINTS: &str = "checkpoints";
const NEVER_ENTERED: [&str; 6] = [".git", "node_modules", "subagents", "tool-results", "tool-outputs", "snapshot"];

#[derive(Debug, Clone)]
pub struct Root {
    pub folder: PathBuf,
    /// Nothing for a folder that the user added, whose transcripts are known by their content.
    pub agent: Option<&'static str>,
    depth: usize,
    wants: fn(&Path) -> bool,
}

/// Every agent's folders, or one agent's, then the added ones, and the repository that sayso was started in.
pub fn roots(home: &Path, agent: Option<&str>, added: &[PathBuf]) -> Vec<Root> {
    let adapters = ADAPTERS.iter().filter(|adapter| agent.is_none_or(|name| name == adapter.name));
    let own = adapters.flat_map(|adapter| {
        (adapter.folders)(home).into_iter().map(|folder| Root {
            folder,
            agent: Some(adapter.name),
            depth: adapter.depth,
            wants: adapter.owns,
        })
    });
    let here = std::env::current_dir().unwrap_or_default();
    let repository = here.ancestors().find(|folder| checkpoints::is_repository(folder));
    own.chain(added.iter().map(Root::added)).chain(repository.map(Root::checkpoints)).collect()
}

impl Root {
    pub fn added(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), agent: None, depth: ADDED_FOLDER_DEPTH, wants: source::may_be_transcript }
    }

    pub fn checkpoints(repository: impl Into<PathBuf>) -> Self {
        Self { folder: repository.into(), agent: Some(CHECKPOINTS), depth: 0, wants: |_| false }
    }

    pub fn is_checkpoints(&self) -> bool {
        self.agent == Some(CHECKPOINTS)
    }
}

#[derive(Debug, Default)]
pub struct Discovery {
    /// Newest first, by file time.
    pub sources: Vec<Source>,
    pub warnings: Vec<String>,
    /// The folders that were listed: a new session appears in one of them.
    pub folders: Vec<PathBuf>,
}

pub fn discover(roots: &[Root]) -> Discovery {
    let mut walk = Walk::default();
    for root in roots {
        match root.folder.canonicalize() {
            Ok(folder) if folder.is_dir() => walk.root(&folder, root),
            Ok(file) => walk.file(file),
            Err(error) if root.agent.is_none() || error.kind() != std::io::ErrorKind::NotFound => {
                walk.warn(&root.folder, &error)
            }
            Err(_) => {}
        }
    }
    let mut found = walk.found;
    found
        .sources
        .order_by(|one, other| (other.modified, &one.path, &one.row).cmp(&(one.modified, &other.path, &other.row)));
    found.warnings.sort();
    found
}

#[derive(Default)]
struct Walk {
    found: Discovery,
    files: FxHashSet<PathBuf>,
    repositories: FxHashSet<PathBuf>,
    /// The folders entered under the present root.
    entered: FxHashSet<PathBuf>,
}

impl Walk {
    fn warn(&mut self, path: &Path, cause: &dyn std::fmt::Display) {
        self.found.warnings.push(crate::base::text::safe(&format!("{}: {cause}", path.display())));
    }

    fn root(&mut self, folder: &Path, root: &Root) {
        let may_hold_checkpoints = root.agent.is_none() || root.is_checkpoints();
        if may_hold_checkpoints && checkpoints::is_repository(folder) && self.repositories.insert(folder.to_owned()) {
            let listing = checkpoints::list(folder);
            self.found.sources.extend(listing.sources);
            self.found.warnings.extend(listing.warnings);
        }
        self.entered.clear();
        if !root.is_checkpoints() {
            self.folder(folder, root);
        }
    }

    /// Paths are kept free of links, so that a file reached twice is one file and a loop ends. So a linked folder is
    /// walked under its own name, and so is a client's home, where fewer files may be opened.
    fn folder(&mut self, top: &Path, root: &Root) {
        let is_client_home = |folder: &Path| root.agent.is_none() && source::is_client_home(folder);
        let wants = if is_client_home(top) { source::is_named_as_transcript } else { root.wants };
        let mut entries = WalkDir::new(top).max_depth(root.depth).into_iter();
        while let Some(entry) = entries.next() {
            let entry = match entry {
                Ok(entry) => entry,
                Err(error) => {
                    self.warn(error.path().unwrap_or(top), error.io_error().map_or(&error as _, |cause| cause as _));
                    continue;
                }
            };
            let (path, is_top) = (entry.path(), entry.depth() == 0);
            let rest = || Root { depth: root.depth - entry.depth(), wants, ..root.clone() };
            let may_enter = is_top || (entry.depth() < root.depth && !NEVER_ENTERED.contains(&file_name(path)));
            if entry.path_is_symlink() {
                self.link(path, may_enter, &rest());
            } else if !entry.file_type().is_dir() {
                if wants(path) {
                    self.file(entry.into_path());
                }
            } else if may_enter && !is_top && is_client_home(path) {
                entries.skip_current_dir();
                self.folder(path, &rest());
            } else if may_enter && self.entered.insert(path.to_owned()) {
                self.found.folders.push(entry.into_path());
            } else {
                entries.skip_current_dir();
            }
        }
    }

    fn link(&mut self, link: &Path, may_enter: bool, root: &Root) {
        match link.canonicalize() {
            Ok(target) if target.is_dir() && may_enter => self.folder(&target, root),
            Ok(target) if !target.is_dir() && (root.wants)(link) => self.file(target),
            Err(error) if (root.wants)(link) => self.warn(link, &error),
            _ => {}
        }
    }

    fn file(&mut self, path: PathBuf) {
        if self.files.insert(path.clone()) {
            match source::sessions_in(path.clone(), false) {
                Ok(sources) => self.found.sources.extend(sources),
                Err(error) => self.warn(&path, &error),
            }
        }
    }
}
