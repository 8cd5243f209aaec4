//! Judges many sessions at once, on the one pool of threads.

use super::cache::{self, Cache, Stored};
use super::entry::Indexer;
use super::repository::CHECKPOINT_MARK;
use super::summary::Summary;
use crate::host::source::Source;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Each thread holds one transcript in memory, so their number is capped.
const MAX_THREADS: usize = 8;

pub(super) static POOL: LazyLock<ThreadPool> = LazyLock::new(|| {
    let threads = std::thread::available_parallelism().map_or(2, usize::from).min(MAX_THREADS);
    // Without a handler, a panic in a task that nobody waits for would abort the process.
    ThreadPoolBuilder::new().num_threads(threads).panic_handler(drop).build().expect("threads can be started")
});

/// `work` on each item, on every core, with the results in the items' order. One item starts no thread.
pub fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    match items {
        [] | [_] => items.iter().map(work).collect(),
        // Sessions differ a thousandfold in size, so each is a task of its own.
        _ => POOL.install(|| items.par_iter().with_max_len(1).map(&work).collect()),
    }
}

/// Both at once.
pub fn together<A: Send, B: Send>(one: impl FnOnce() -> A + Send, other: impl FnOnce() -> B + Send) -> (A, B) {
    POOL.join(one, other)
}

#[derive(Default)]
pub struct Scanned {
    /// Newest first, by the records' times, each session once.
    pub sessions: Vec<(Source, Summary)>,
    pub warnings: Vec<String>,
    /// Each source that gave a warning, with its cause.
    pub unreadable: Vec<(Source, String)>,
}

impl Indexer<'_> {
    /// `stored` is what the cache holds. `progress` is told how many sources are done.
    pub fn scan(
        &self,
        sources: Vec<Source>,
        stored: FxHashMap<String, Stored>,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Scanned {
        let done = AtomicUsize::new(0);
        let results = in_parallel(&sources, |source| {
            let indexed = self.index(source, stored.get(&source.key()));
            progress(done.fetch_add(1, Ordering::Relaxed) + 1);
            (indexed.entry.summary, indexed.to_store)
        });
        let (summaries, fresh): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        if let Some(cache) = self.cache {
            update(cache, &sources, stored, fresh.into_iter().flatten().collect());
        }

        let mut scan = Scanned::default();
        for (source, summary) in sources.into_iter().zip(summaries) {
            match summary {
                Ok(summary) => scan.sessions.extend(summary.map(|summary| (source, summary))),
                Err(cause) => {
                    scan.warnings.push(warning(&source, &cause));
                    scan.unreadable.push((source, cause));
                }
            }
        }
        scan.warnings.sort();
        scan.sessions = by_time(scan.sessions);
        scan
    }
}

/// `sessions` come newest first by their files. One whose clock ran ahead stands by its file's time, and behind one
/// that was written since.
fn by_time(sessions: Vec<(Source, Summary)>) -> Vec<(Source, Summary)> {
    let (now, mut newest_so_far) = (jiff::Timestamp::now().as_second(), None);
    let timed = sessions.into_iter().map(|(source, summary)| {
        let written = file_time(&source);
        let time = match summary.has_clock_ahead(written, now) {
            true => Some(newest_so_far.map_or(written, |newest: i64| written.min(newest - 1))),
            false => summary.last_active,
        };
        newest_so_far = newest_so_far.max(time);
        (time, (source, summary))
    });
    let mut timed: Vec<_> = timed.collect();
    newest_once(&mut timed, |(time, (source, summary))| (*time, summary.identity, source.key()));
    timed.into_iter().map(|(_, session)| session).collect()
}

/// In seconds since 1970.
pub fn file_time(source: &Source) -> i64 {
    source.modified.duration_since(std::time::UNIX_EPOCH).map_or(0, |since| since.as_secs() as i64)
}

fn update(cache: &Cache, sources: &[Source], mut stored: FxHashMap<String, Stored>, fresh: Vec<Stored>) {
    for source in sources {
        stored.remove(&source.key());
    }
    let gone: Vec<_> = stored.keys().filter(|key| cache::is_gone(key)).collect();
    cache.save(&fresh, &gone);
}

pub fn warning(source: &Source, cause: &str) -> String {
    crate::base::text::safe(&format!("{}: {cause}", source.key()))
}

/// Orders sessions newest first and keeps the fullest copy of each, which is a transcript rather than its checkpoint.
/// `key` gives the time, the identity and the path.
pub fn newest_once<T>(sessions: &mut Vec<T>, key: impl Fn(&T) -> (Option<i64>, u64, String)) {
    sessions.sort_by_cached_key(|session| {
        let (last_active, _, path) = key(session);
        (std::cmp::Reverse(last_active), path.contains(CHECKPOINT_MARK), path)
    });
    let mut seen = FxHashSet::default();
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
        let indexer =
            Indexer { options: &Default::default(), store: None, cache: None, decisions: &Default::default() };
        let scan = indexer.scan(sources, FxHashMap::default(), &|_| {});
        assert!(matches!(&scan.sessions[..], [(_, only)] if only.id == "kept"));
        assert!(matches!(&scan.warnings[..], [only] if only.contains("gone.jsonl")));
    }
}
