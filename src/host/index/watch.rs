//! Tells which paths changed in a set of folders. An event only means "look again".

use notify::event::ModifyKind;
use notify::{Config, ErrorKind, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};
use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub enum Touched {
    Paths(Vec<PathBuf>),
    /// Events were lost.
    Anything,
}

pub struct Watch {
    watcher: Result<RecommendedWatcher, String>,
    folders: HashSet<PathBuf>,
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
        Self { watcher: watcher.map_err(|error| error.to_string()), folders: HashSet::new(), is_exhausted: false }
    }

    /// Watches a folder's own entries, and tells whether that is new.
    pub fn add(&mut self, folder: &Path) -> bool {
        let Ok(watcher) = &mut self.watcher else { return false };
        if self.is_exhausted || self.folders.contains(folder) || !folder.is_dir() {
            return false;
        }
        match watcher.watch(folder, RecursiveMode::NonRecursive) {
            Ok(()) => self.folders.insert(folder.to_owned()),
            Err(error) => {
                self.is_exhausted = matches!(error.kind, ErrorKind::MaxFilesWatch);
                false
            }
        }
    }

    /// A folder that was removed or replaced has lost its watch, so `add` must set it again.
    pub fn forget(&mut self, path: &Path) {
        self.folders.remove(path);
    }

    #[cfg(test)]
    pub fn exhausted(self) -> Self {
        Self { is_exhausted: true, ..self }
    }

    /// Why events can't be relied on.
    pub fn trouble(&self) -> Option<String> {
        match &self.watcher {
            Err(cause) => Some(format!("Files can't be watched ({cause})")),
            Ok(_) => self.is_exhausted.then(|| "The system has run out of file watches".into()),
        }
    }
}
