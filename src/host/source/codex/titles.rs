//! The names of threads, which Codex keeps in one index for all of them.

use crate::host::files::{Consulted, Files};
use crate::host::source::json::Parser;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

const MAX_INDEX_BYTES: u64 = 64 << 20;

struct Index {
    read_from: Vec<Consulted>,
    /// By thread.
    names: HashMap<String, String>,
}

/// An index is read once for all sessions. No verdict rests on it, or each new thread would empty the cache.
pub fn of(thread: &str, home: &Path) -> Option<String> {
    static INDEXES: Mutex<BTreeMap<PathBuf, Index>> = Mutex::new(BTreeMap::new());
    let mut indexes = INDEXES.lock().unwrap_or_else(PoisonError::into_inner);
    if !indexes.get(home).is_some_and(|index| index.read_from.iter().all(Consulted::is_current)) {
        indexes.insert(home.to_owned(), read(home));
    }
    indexes[home].names.get(thread).cloned()
}

/// A thread that is renamed gets another line.
fn read(home: &Path) -> Index {
    let (mut files, mut parser) = (Files::default(), Parser::default());
    let text = files.text(&home.join("session_index.jsonl"), MAX_INDEX_BYTES).unwrap_or_default();
    let name = |line| parser.parse(line).ok().and_then(|entry| entry.owned("id").zip(entry.owned("thread_name")));
    Index { names: text.lines().filter_map(name).collect(), read_from: files.consulted }
}
