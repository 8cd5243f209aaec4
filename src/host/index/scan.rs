//! Judges many sessions at once.

use super::cache::{self, Cache, Entry};
use super::summary::Summary;
use crate::host::engine;
use crate::host::source::Source;
use crate::host::store::Store;
use crate::judge::options::Options;
use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Each worker holds one transcript in memory, so their number is capped.
pub fn worker_count() -> usize {
    std::thread::available_parallelism().map_or(2, usize::from).min(8)
}

/// `work` on each item, on every core, with the results in the items' order.
pub fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let worker = || {
        let turns = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        turns.map_while(|index| Some((index, work(items.get(index)?)))).collect::<Vec<_>>()
    };
    let mut results = std::thread::scope(|scope| {
        let helpers: Vec<_> =
            (1..if items.len() > 1 { worker_count() } else { 1 }).map(|_| scope.spawn(worker)).collect();
        let mut results = worker();
        results.extend(
            helpers
                .into_iter()
                .flat_map(|helper| helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))),
        );
        results
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

pub struct Scanner<'a> {
    pub options: &'a Options,
    pub store: Option<&'a Store>,
    pub cache: Option<Cache>,
}

#[derive(Default)]
pub struct Scan {
    /// Newest first, by the records' times, each session once.
    pub sessions: Vec<(Source, Summary)>,
    pub warnings: Vec<String>,
}

impl Scanner<'_> {
    /// `progress` is told how many sources are done.
    pub fn scan(&self, sources: Vec<Source>, progress: &(dyn Fn(usize) + Sync)) -> Scan {
        let mut stored = self.cache.as_ref().map(Cache::load).unwrap_or_default();
        let receipts_stamp = self.store.and_then(|store| store.receipts_stamp().ok()).unwrap_or_default();
        let done = AtomicUsize::new(0);
        let entries = in_parallel(&sources, |source| {
            let key = source.key();
            let cached =
                self.cache.as_ref().zip(stored.get(&key)).and_then(|(cache, stored)| cache.decode(&key, stored));
            let entry = match cached.filter(|entry| entry.is_current(receipts_stamp)) {
                Some(entry) => (entry, false),
                None => (Entry::of(&engine::judge(source, self.options, self.store), receipts_stamp), true),
            };
            progress(done.fetch_add(1, Ordering::Relaxed) + 1);
            entry
        });
        if let Some(cache) = &self.cache {
            sources.iter().for_each(|source| drop(stored.remove(&source.key())));
            let fresh = sources
                .iter()
                .zip(&entries)
                .filter(|(_, (_, is_fresh))| *is_fresh)
                .map(|(source, (entry, _))| (source.key(), entry));
            cache.save(fresh, &stored.keys().filter(|key| cache::is_gone(key)).collect::<Vec<_>>());
        }

        let mut scan = Scan::default();
        for (source, (entry, _)) in sources.into_iter().zip(entries) {
            match entry.summary {
                Ok(summary) => scan.sessions.extend(summary.map(|summary| (source, summary))),
                Err(cause) => scan.warnings.push(warning(&source, &cause)),
            }
        }
        scan.warnings.sort();
        newest_once(&mut scan.sessions, |(source, summary)| (summary.last_active, summary.identity, source.key()));
        scan
    }
}

pub fn warning(source: &Source, cause: &str) -> String {
    crate::base::text::safe(&format!("{}: {cause}", source.key()))
}

/// Orders sessions newest first and keeps the fullest copy of each. `key` gives the time, the identity and the path.
pub fn newest_once<T>(sessions: &mut Vec<T>, key: impl Fn(&T) -> (Option<i64>, u64, String)) {
    sessions.sort_by_cached_key(|session| {
        let (last_active, _, path) = key(session);
        (std::cmp::Reverse(last_active), path)
    });
    let mut seen = HashSet::new();
    sessions.retain(|session| seen.insert(key(session).1));
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::index::discover::{Root, discover};

    #[test]
    fn a_file_deleted_during_a_scan_is_a_warning() {
        let folder = tempfile::tempdir().unwrap();
        let record = r#"{"type":"user","sessionId":"s","message":{"content":"Fix it"}}"#;
        let [gone, kept] = ["gone.jsonl", "kept.jsonl"].map(|name| folder.path().join(name));
        [&gone, &kept].into_iter().for_each(|path| std::fs::write(path, record).unwrap());
        let sources = discover(&[Root::added(folder.path())]).sources;
        std::fs::remove_file(gone).unwrap();
        let scan = Scanner { options: &Options::default(), store: None, cache: None }.scan(sources, &|_| {});
        assert!(matches!(&scan.sessions[..], [(_, only)] if only.id == "kept"));
        assert!(matches!(&scan.warnings[..], [only] if only.contains("gone.jsonl")));
    }
}
