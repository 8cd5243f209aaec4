//! Tells which paths changed in a set of folders. An event only means "look again".

use notify::event::ModifyKind;
use notify::{Config, ErrorKind, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

/// macOS allows only about twenty watches, but each can take in a whole tree. Linux needs one for each folder anyway,
/// and there we choose the folders.
const WATCHES_TREES: bool = !cfg!(target_os = "linux");
/// How many folders are watched for the selected session: those of its side files and its work tree.
const MAX_PASSING_FOLDERS: usize = 8;

pub enum Touched {
    Paths(Vec<PathBuf>),
    /// Events were lost.
    Anything,
}

/// Why events can't be relied on.
#[derive(Debug, Clone)]
pub enum Unwatched {
    NoWatcher(String),
    OutOfWatches,
}

pub struct Watch {
    watcher: Result<RecommendedWatcher, String>,
    watches_trees: bool,
    trees: HashSet<PathBuf>,
    folders: HashSet<PathBuf>,
    /// Those of `folders` that are watched only while their session is selected.
    passing: Vec<PathBuf>,
    is_exhausted: bool,
}

impl Watch {
    pub fn new(tell: impl Fn(Touched) + Send + 'static) -> Self {
        let handler = move |event: notify::Result<notify::Event>| match event {
            // Reading a database touches its index and, as root, its log's owner. Those would have us read it for ever.
            Ok(event) if matches!(event.kind, EventKind::Modify(ModifyKind::Metadata(_))) => {}
            Ok(event) if event.paths.first().is_some_and(|path| path.to_string_lossy().ends_with("-shm")) => {}
            Ok(event) if !event.need_rescan() => tell(Touched::Paths(event.paths)),
            _ => tell(Touched::Anything),
        };
        let watcher = RecommendedWatcher::new(handler, Config::default().with_event_kinds(EventKindMask::CORE));
        Self {
            watcher: watcher.map_err(|error| error.to_string()),
            watches_trees: WATCHES_TREES,
            trees: HashSet::new(),
            folders: HashSet::new(),
            passing: Vec::new(),
            is_exhausted: false,
        }
    }

    /// Watches a folder that holds sessions, with all below it where that costs one watch. Tells whether that is new.
    pub fn add_root(&mut self, folder: &Path) -> bool {
        if !self.watches_trees {
            return self.add(folder);
        }
        !self.is_in_tree(folder) && self.watch(folder, RecursiveMode::Recursive) && self.trees.insert(folder.to_owned())
    }

    /// Watches a folder's own entries, and tells whether that is new.
    pub fn add(&mut self, folder: &Path) -> bool {
        self.passing.retain(|passing| passing != folder);
        self.add_if_unseen(folder)
    }

    /// Watches these folders in place of those given last time, and tells whether one is new.
    pub fn set_passing(&mut self, wanted: &[&Path]) -> bool {
        let (kept, dropped) = self.passing.drain(..).partition::<Vec<_>, _>(|folder| wanted.contains(&&**folder));
        self.passing = kept;
        for folder in dropped {
            self.folders.remove(&folder);
            if let Ok(watcher) = &mut self.watcher {
                let _ = watcher.unwatch(&folder);
            }
        }
        let count_before = self.passing.len();
        for folder in wanted {
            if self.passing.len() < MAX_PASSING_FOLDERS && self.add_if_unseen(folder) {
                self.passing.push(folder.to_path_buf());
            }
        }
        self.passing.len() > count_before
    }

    fn is_in_tree(&self, folder: &Path) -> bool {
        self.trees.iter().any(|tree| folder.starts_with(tree))
    }

    fn add_if_unseen(&mut self, folder: &Path) -> bool {
        let is_seen = self.folders.contains(folder) || self.is_in_tree(folder);
        !is_seen && self.watch(folder, RecursiveMode::NonRecursive) && self.folders.insert(folder.to_owned())
    }

    fn watch(&mut self, folder: &Path, mode: RecursiveMode) -> bool {
        let Ok(watcher) = &mut self.watcher else { return false };
        if self.is_exhausted || !folder.is_dir() {
            return false;
        }
        let result = watcher.watch(folder, mode);
        self.is_exhausted = result.as_ref().is_err_and(|error| matches!(error.kind, ErrorKind::MaxFilesWatch));
        result.is_ok()
    }

    /// A folder that was removed or replaced has lost its watch, so it must be set again.
    pub fn forget(&mut self, path: &Path) {
        self.folders.remove(path);
        self.trees.remove(path);
        self.passing.retain(|passing| passing != path);
    }

    pub fn trouble(&self) -> Option<Unwatched> {
        match &self.watcher {
            Err(cause) => Some(Unwatched::NoWatcher(cause.clone())),
            Ok(_) => self.is_exhausted.then_some(Unwatched::OutOfWatches),
        }
    }

    #[cfg(test)]
    pub fn exhausted(self) -> Self {
        Self { is_exhausted: true, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folders(root: &Path, count: usize) -> Vec<PathBuf> {
        let folders: Vec<_> = (0..count).map(|number| root.join(number.to_string())).collect();
        folders.iter().for_each(|folder| std::fs::create_dir(folder).unwrap());
        folders
    }

    #[test]
    fn where_a_watch_takes_in_a_tree_the_number_of_watches_is_bounded() {
        let (sessions, work) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let mut watch = Watch { watches_trees: true, ..Watch::new(drop) };
        let projects = folders(sessions.path(), 50);
        assert!(watch.add_root(sessions.path()));
        assert!(projects.iter().all(|project| !watch.add(project)));
        for selected in folders(work.path(), 60).chunks(20) {
            assert!(watch.set_passing(&selected.iter().map(PathBuf::as_path).collect::<Vec<_>>()));
        }
        assert_eq!((watch.trees.len(), watch.folders.len()), (1, MAX_PASSING_FOLDERS));
    }
}
