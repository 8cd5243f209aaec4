//! Lists the transcripts in each agent's folders and in those that the user added.

use crate::host::files::file_name;
use crate::host::source::{self, ADAPTERS, Source};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

const ADDED_FOLDER_DEPTH: usize = 10;
const NEVER_ENTERED: [&str; 6] = [".git", "node_modules", "subagents", "tool-results", "tool-outputs", "snapshot"];

#[derive(Debug, Clone)]
pub struct Root {
    pub folder: PathBuf,
    /// Nothing for a folder that the user added, whose transcripts are known by their content.
    pub agent: Option<&'static str>,
    depth: usize,
    wants: fn(&Path) -> bool,
}

/// Every agent's folders, or one agent's, and then the added ones.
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
    own.chain(added.iter().map(Root::added)).collect()
}

impl Root {
    pub fn added(folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), agent: None, depth: ADDED_FOLDER_DEPTH, wants: source::may_be_transcript }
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
            Ok(folder) if folder.is_dir() => walk.folder(folder, root, root.depth, &mut HashSet::new()),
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
        .sort_by(|one, other| (other.modified, &one.path, &one.row).cmp(&(one.modified, &other.path, &other.row)));
    found.warnings.sort();
    found
}

#[derive(Default)]
struct Walk {
    found: Discovery,
    files: HashSet<PathBuf>,
}

impl Walk {
    fn warn(&mut self, path: &Path, cause: &dyn std::fmt::Display) {
        self.found.warnings.push(crate::base::text::safe(&format!("{}: {cause}", path.display())));
    }

    /// Paths are kept free of links, so that a file reached twice is one file and a loop ends.
    fn folder(&mut self, folder: PathBuf, root: &Root, depth: usize, entered: &mut HashSet<PathBuf>) {
        if !entered.insert(folder.clone()) {
            return;
        }
        let entries = match folder.read_dir() {
            Ok(entries) => entries,
            Err(error) => return self.warn(&folder, &error),
        };
        let is_client_home = root.agent.is_none() && source::is_client_home(&folder);
        let narrowed = is_client_home.then(|| Root { wants: source::is_named_as_transcript, ..root.clone() });
        let root = narrowed.as_ref().unwrap_or(root);
        self.found.folders.push(folder);
        for entry in entries.flatten() {
            let (path, Ok(kind)) = (entry.path(), entry.file_type()) else { continue };
            let is_wanted = !kind.is_dir() && (root.wants)(&path);
            let may_enter = depth > 1 && !NEVER_ENTERED.contains(&file_name(&path));
            match if kind.is_symlink() { path.canonicalize() } else { Ok(path.clone()) } {
                Ok(target) if kind.is_dir() || (kind.is_symlink() && target.is_dir()) => {
                    may_enter.then(|| self.folder(target, root, depth - 1, entered));
                }
                Ok(target) if is_wanted => self.file(target),
                Err(error) if is_wanted => self.warn(&path, &error),
                _ => {}
            }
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
