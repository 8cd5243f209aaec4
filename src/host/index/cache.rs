//! Summaries from earlier runs. The cache is disposable: whatever is wrong with it, the answer is to judge again.

use super::summary::Summary;
use crate::host::dirs::{Dirs, create_private};
use crate::host::engine::Judged;
use crate::host::files::Consulted;
use crate::judge::options::Options;
use rusqlite::{Connection, ErrorCode};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::Duration;

/// One source's result, with what it rests on.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Entry {
    /// Nothing for a subagent's transcript.
    pub summary: Result<Option<Summary>, String>,
    pub consulted: Vec<Consulted>,
    /// `Store::receipts_stamp`, if the session names a receipt.
    receipts: Option<i64>,
}

impl Entry {
    pub fn of(judged: &Judged, receipts_stamp: i64) -> Self {
        let summary = judged
            .audit
            .as_ref()
            .map(|audit| audit.as_ref().map(Summary::of))
            .map_err(|cause| crate::base::text::safe(cause));
        Self {
            summary,
            consulted: judged.consulted.clone(),
            receipts: judged.consulted_receipts.then_some(receipts_stamp),
        }
    }

    pub fn is_current(&self, receipts_stamp: i64) -> bool {
        self.has_receipts(receipts_stamp) && self.consulted.iter().all(Consulted::is_current)
    }

    pub fn has_receipts(&self, receipts_stamp: i64) -> bool {
        self.receipts.is_none_or(|stamp| stamp == receipts_stamp)
    }
}

/// An entry as stored, not yet decoded.
pub struct Stored {
    body: Vec<u8>,
    seal: i64,
}

pub struct Cache {
    file: PathBuf,
    /// The build and the options. An entry made with others does not match its seal.
    context: DefaultHasher,
}

impl Cache {
    pub fn new(dirs: &Dirs, options: &Options) -> Self {
        Self::of_build(env!("SAYSO_BUILD"), dirs, options)
    }

    fn of_build(build: &str, dirs: &Dirs, options: &Options) -> Self {
        let mut context = DefaultHasher::new();
        (build, options).hash(&mut context);
        Self { file: dirs.cache.join("cache.db"), context }
    }

    fn seal(&self, key: &str, body: &[u8]) -> i64 {
        let mut hasher = self.context.clone();
        (key, body).hash(&mut hasher);
        hasher.finish() as i64
    }

    /// By `Source::key`.
    pub fn load(&self) -> HashMap<String, Stored> {
        let read = |connection: &mut Connection| {
            let mut select = connection.prepare("SELECT key, body, seal FROM entries")?;
            select.query_map([], |row| Ok((row.get(0)?, Stored { body: row.get(1)?, seal: row.get(2)? })))?.collect()
        };
        self.file.exists().then(|| self.with_connection(read)).flatten().unwrap_or_default()
    }

    pub fn decode(&self, key: &str, stored: &Stored) -> Option<Entry> {
        (self.seal(key, &stored.body) == stored.seal).then(|| serde_json::from_slice(&stored.body).ok())?
    }

    /// Stores `entries`, and forgets the keys that are `gone`. A failure to read may pass, so it is not stored.
    pub fn save<'a>(&self, entries: impl Iterator<Item = (String, &'a Entry)>, gone: &[&String]) {
        let encode = |(key, entry): (String, &Entry)| {
            Some((key, serde_json::to_vec(entry).ok().filter(|_| entry.summary.is_ok())?))
        };
        let rows: Vec<_> = entries.filter_map(encode).collect();
        if (rows.is_empty() && gone.is_empty()) || create_private(&self.file).is_err() {
            return;
        }
        self.with_connection(|connection| {
            connection.execute_batch(
                "PRAGMA synchronous = OFF; \
                 CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, body BLOB, seal INTEGER)",
            )?;
            let batch = connection.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
            for (key, body) in &rows {
                batch.execute("INSERT OR REPLACE INTO entries VALUES (?, ?, ?)", (key, body, self.seal(key, body)))?;
            }
            for key in gone {
                batch.execute("DELETE FROM entries WHERE key = ?", [key])?;
            }
            batch.commit()
        });
    }

    /// A cache that is busy is passed over, and one that is damaged is removed.
    fn with_connection<T>(&self, work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>) -> Option<T> {
        let result = Connection::open(&self.file).and_then(|mut connection| {
            connection.busy_timeout(Duration::from_millis(500)).and_then(|()| work(&mut connection))
        });
        if result.as_ref().is_err_and(|error| error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy)) {
            let _ = std::fs::remove_file(&self.file);
        }
        result.ok()
    }
}

/// Whether the transcript that a key names has been deleted.
pub fn is_gone(key: &str) -> bool {
    !Path::new(key).exists() && !key.rsplit_once('#').is_some_and(|(database, _)| Path::new(database).exists())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_serves_only_the_build_that_made_it() {
        let folder = tempfile::tempdir().unwrap();
        let dirs = Dirs::all_in(folder.path(), PathBuf::new());
        let cache = |build| Cache::of_build(build, &dirs, &Options::default());
        let entry = Entry { summary: Ok(None), consulted: Vec::new(), receipts: None };
        cache("old").save([("key".to_owned(), &entry)].into_iter(), &[]);
        let is_served = |cache: Cache| cache.decode("key", &cache.load()["key"]).is_some();
        assert!(is_served(cache("old")) && !is_served(cache("new")));
    }
}
