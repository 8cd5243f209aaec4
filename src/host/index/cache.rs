//! Summaries from earlier runs. The cache is disposable: whatever is wrong with it, the answer is to judge again.
//!
//! An entry is stored without the names of its fields, so nothing in it may be skipped, flattened or tagged by serde.

use super::entry::CacheEntry;
use crate::host::dirs::{Dirs, create_private};
use crate::judge::options::Options;
use rusqlite::{Connection, ErrorCode, TransactionBehavior};
use rustc_hash::{FxHashMap, FxHasher};
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::Duration;

const BUSY_TIMEOUT: Duration = Duration::from_millis(500);
const PAGES_KEPT: i64 = 16;
const SCHEMA: &str = "PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS summaries (key TEXT PRIMARY KEY, last_active INTEGER, seal INTEGER, body BLOB);
    CREATE INDEX IF NOT EXISTS summaries_by_time ON summaries (last_active)";

/// An entry as stored, not yet decoded.
pub struct Stored {
    /// A `Source::key`.
    pub key: String,
    last_active: Option<i64>,
    seal: i64,
    body: Vec<u8>,
}

pub struct Cache {
    file: PathBuf,
    /// A hash of the build and the options. An entry made with others does not match its seal.
    context: u64,
}

impl Cache {
    pub fn new(dirs: &Dirs, options: &Options) -> Self {
        Self::of_build(env!("SAYSO_BUILD"), dirs, options)
    }

    fn of_build(build: &str, dirs: &Dirs, options: &Options) -> Self {
        Self { file: dirs.cache.join("cache.db"), context: hash((build, options)) }
    }

    fn seal(&self, key: &str, body: &[u8]) -> i64 {
        hash((self.context, key, body)) as i64
    }

    /// By `Source::key`.
    pub fn load(&self) -> FxHashMap<String, Stored> {
        self.select("").into_iter().map(|stored| (stored.key.clone(), stored)).collect()
    }

    /// The sessions that were active last.
    pub fn newest(&self, count: usize) -> Vec<Stored> {
        self.select(&format!("ORDER BY last_active DESC LIMIT {count}"))
    }

    fn select(&self, clause: &str) -> Vec<Stored> {
        let read = |connection: &mut Connection| {
            // Each page is read once, so to keep them would only cost memory.
            connection.pragma_update(None, "cache_size", PAGES_KEPT)?;
            let mut select =
                connection.prepare(&format!("SELECT key, last_active, seal, body FROM summaries {clause}"))?;
            let rows = select.query_map([], |row| {
                Ok(Stored { key: row.get(0)?, last_active: row.get(1)?, seal: row.get(2)?, body: row.get(3)? })
            })?;
            rows.collect()
        };
        self.file.exists().then(|| self.with_connection(read)).flatten().unwrap_or_default()
    }

    pub fn decode(&self, stored: &Stored) -> Option<CacheEntry> {
        let is_sealed = self.seal(&stored.key, &stored.body) == stored.seal;
        is_sealed.then(|| postcard::from_bytes(&stored.body).ok())?
    }

    /// A failure to read may pass, so it is not stored.
    pub fn encode(&self, key: String, entry: &CacheEntry) -> Option<Stored> {
        let last_active = entry.summary.as_ref().ok()?.as_ref().and_then(|summary| summary.last_active);
        let body = postcard::to_allocvec(entry).ok()?;
        Some(Stored { seal: self.seal(&key, &body), key, last_active, body })
    }

    /// Stores `fresh`, and forgets the keys that are `gone`.
    pub fn save(&self, fresh: &[Stored], gone: &[&String]) {
        if (fresh.is_empty() && gone.is_empty()) || create_private(&self.file).is_err() {
            return;
        }
        self.with_connection(|connection| {
            connection.execute_batch(SCHEMA)?;
            let batch = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let mut insert = batch.prepare("INSERT OR REPLACE INTO summaries VALUES (?, ?, ?, ?)")?;
            for stored in fresh {
                insert.execute((&stored.key, stored.last_active, stored.seal, &stored.body))?;
            }
            drop(insert);
            for key in gone {
                batch.execute("DELETE FROM summaries WHERE key = ?", [key])?;
            }
            batch.commit()
        });
    }

    /// A cache that is busy is passed over, and one that is damaged is removed.
    fn with_connection<T>(&self, work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>) -> Option<T> {
        let result = Connection::open(&self.file).and_then(|mut connection| {
            connection.busy_timeout(BUSY_TIMEOUT)?;
            work(&mut connection)
        });
        if result.as_ref().is_err_and(|error| error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy)) {
            let _ = std::fs::remove_file(&self.file);
        }
        result.ok()
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = FxHasher::default();
    value.hash(&mut hasher);
    hasher.finish()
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
        let entry = CacheEntry { summary: Ok(None), basis: Default::default() };
        cache("old").save(&[cache("old").encode("key".to_owned(), &entry).unwrap()], &[]);
        let is_served = |cache: Cache| cache.decode(&cache.load()["key"]).is_some();
        assert!(is_served(cache("old")) && !is_served(cache("new")));
    }
}
