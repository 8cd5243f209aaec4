//! Keeps every session's summary current while the browser is open. It knows nothing of the screen.

use super::cache::{Entry, Stored};
use super::discover::{Root, discover};
use super::summary::Summary;
use super::watch::{Touched, Watch};
use super::workers::{Done, Job, Judge, Workers};
use crate::host::source::Source;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// A burst of writes is read once.
const SETTLE: Duration = Duration::from_millis(120);
/// Watchers miss events, so everything is looked at now and then.
const SLOW_RESCAN: Duration = Duration::from_secs(60);
pub const POLL: Duration = Duration::from_secs(2);
/// The sessions in a database share its file stamps, so a write re-judges only this many of the newest.
const NEWEST_ROWS: usize = 3;
const SAVED_AT_ONCE: usize = 256;

pub enum Update {
    /// Every source, newest first by file time, and the warnings of the search.
    Listed(Vec<Source>, Vec<String>),
    /// By `Source::key`. Nothing for a subagent's transcript.
    Judged(String, Result<Option<Box<Summary>>, String>),
    /// Why changes are now found by polling.
    Polling(String),
    /// Dismissals, the log or receipts may have changed.
    StateChanged,
}

enum Signal {
    Touched(Touched),
    Done(Box<Done>),
    Rejudge(Arc<Judge>),
    Stop,
}

pub struct Live {
    signals: Sender<Signal>,
    thread: JoinHandle<()>,
}

impl Live {
    /// `state` is the folder of the store.
    pub fn start(roots: Vec<Root>, state: PathBuf, judge: Arc<Judge>, tell: impl Fn(Update) + Send + 'static) -> Self {
        Self::start_with(Watch::new, roots, state, judge, Box::new(tell))
    }

    fn start_with(
        watch: fn(Box<dyn Fn(Touched) + Send>) -> Watch,
        roots: Vec<Root>,
        state: PathBuf,
        judge: Arc<Judge>,
        tell: Box<dyn Fn(Update) + Send>,
    ) -> Self {
        let (signals, inbox) = channel();
        let (from_watch, from_workers) = (signals.clone(), signals.clone());
        let thread = std::thread::spawn(move || {
            let index = Index {
                watch: watch(Box::new(move |touched| drop(from_watch.send(Signal::Touched(touched))))),
                workers: Workers::start(move |done| drop(from_workers.send(Signal::Done(Box::new(done))))),
                tell,
                known: HashMap::new(),
                folders: HashSet::new(),
                touched: HashSet::new(),
                unsaved: HashSet::new(),
                warnings: None,
                busy: 0,
                is_polling: false,
                roots,
                state,
                judge,
            };
            index.run(&inbox);
        });
        Self { signals, thread }
    }

    pub fn rejudge(&self, judge: Arc<Judge>) {
        let _ = self.signals.send(Signal::Rejudge(judge));
    }

    /// Returns once what has been judged is in the cache.
    pub fn stop(self) {
        let _ = self.signals.send(Signal::Stop);
        let _ = self.thread.join();
    }
}

struct Known {
    source: Source,
    /// Its summary is dropped once saved: the browser has its own.
    entry: Option<Box<Entry>>,
    is_busy: bool,
    /// It changed while it was being judged.
    is_due_again: bool,
}

struct Index {
    roots: Vec<Root>,
    state: PathBuf,
    judge: Arc<Judge>,
    watch: Watch,
    workers: Workers,
    tell: Box<dyn Fn(Update) + Send>,
    known: HashMap<String, Known>,
    /// Where a new session may appear.
    folders: HashSet<PathBuf>,
    touched: HashSet<PathBuf>,
    unsaved: HashSet<String>,
    /// Nothing before the first listing.
    warnings: Option<Vec<String>>,
    busy: usize,
    is_polling: bool,
}

impl Index {
    fn run(mut self, inbox: &Receiver<Signal>) {
        let judge = self.judge.clone();
        let stored = std::thread::spawn(move || judge.cache.load());
        let keys = self.list();
        self.queue(keys, stored.join().unwrap_or_default());
        // The first look lists everything again, so it waits until the newest sessions are on screen.
        let (mut rescan_at, mut look_at) = (Instant::now() + SLOW_RESCAN, Some(Instant::now() + SETTLE));
        let mut must_list = true;
        loop {
            let wait = look_at.unwrap_or(rescan_at).saturating_duration_since(Instant::now());
            match inbox.recv_timeout(wait) {
                Ok(Signal::Stop) => return self.save(),
                Ok(Signal::Done(done)) => self.take(*done),
                Ok(Signal::Touched(Touched::Paths(paths))) => self.touched.extend(paths),
                Ok(Signal::Touched(Touched::Anything)) => rescan_at = rescan_at.min(Instant::now() + SETTLE),
                Ok(Signal::Rejudge(judge)) => {
                    self.save();
                    self.judge = judge;
                    self.queue(self.known.keys().cloned().collect(), HashMap::new());
                }
                Err(_) => {}
            }
            let now = Instant::now();
            if now >= rescan_at || look_at.is_some_and(|moment| now >= moment) {
                must_list = self.look(must_list, now >= rescan_at);
                look_at = None;
                if now >= rescan_at {
                    rescan_at = Instant::now() + SLOW_RESCAN;
                }
            }
            if must_list || !self.touched.is_empty() {
                look_at.get_or_insert(now + SETTLE);
            }
            if !self.is_polling
                && let Some(trouble) = self.watch.trouble()
            {
                self.is_polling = true;
                (self.tell)(Update::Polling(trouble));
            }
            if self.is_polling {
                rescan_at = rescan_at.min(Instant::now() + POLL);
            }
        }
    }

    /// Finds the sources, and gives the keys of those that are new or have a new time.
    fn list(&mut self) -> Vec<String> {
        let found = discover(&self.roots);
        let (mut before, mut changed) = (std::mem::take(&mut self.known), Vec::new());
        self.known.reserve(found.sources.len());
        for source in &found.sources {
            let key = source.key();
            let known = before.remove(&key);
            if known.as_ref().is_none_or(|known| known.source.modified != source.modified) {
                changed.push(key.clone());
            }
            let source = source.clone();
            self.known.insert(
                key,
                match known {
                    Some(known) => Known { source, ..known },
                    None => Known { source, entry: None, is_busy: false, is_due_again: false },
                },
            );
        }
        if !changed.is_empty() || !before.is_empty() || self.warnings.as_ref() != Some(&found.warnings) {
            self.warnings = Some(found.warnings.clone());
            (self.tell)(Update::Listed(found.sources, found.warnings));
        }
        self.folders = found.folders.into_iter().collect();
        changed
    }

    /// Re-judges what has changed. Tells whether a folder is newly watched, and so must be listed once more.
    fn look(&mut self, must_list: bool, at_everything: bool) -> bool {
        let touched = std::mem::take(&mut self.touched);
        touched.iter().for_each(|path| self.watch.forget(path));
        let may_be_new = |path: &PathBuf| {
            let is_known = self.known.contains_key(&*path.to_string_lossy()) && path.exists();
            self.roots.iter().any(|root| root.folder.starts_with(path))
                || (!is_known && path.parent().is_some_and(|folder| self.folders.contains(folder)))
        };
        let mut due = if must_list || at_everything || touched.iter().any(may_be_new) { self.list() } else { vec![] };
        // What was stored before its folder was watched raised no event.
        let state_changed = must_list || at_everything || touched.iter().any(|path| path.starts_with(&self.state));
        if state_changed {
            (self.tell)(Update::StateChanged);
        }

        let near: HashSet<&Path> = touched.iter().flat_map(|path| path.ancestors().take(2)).collect();
        let is_near = |known: &Known| {
            let mut consulted = known.entry.iter().flat_map(|entry| &entry.consulted);
            near.contains(known.source.path.as_path()) || consulted.any(|file| near.contains(file.0.as_path()))
        };
        let stamp = self.judge.receipts_stamp();
        let is_outdated = |known: &Known| match &known.entry {
            _ if known.is_busy => is_near(known),
            Some(entry) if at_everything || is_near(known) => !entry.is_current(stamp),
            Some(entry) => state_changed && !entry.has_receipts(stamp),
            None => true,
        };
        let mut outdated: Vec<_> = self.known.iter().filter(|(_, known)| is_outdated(known)).collect();
        outdated.sort_by_key(|(_, known)| std::cmp::Reverse(known.source.modified));
        let mut rows = 0;
        for (key, known) in outdated {
            rows += usize::from(known.source.row.is_some());
            if known.source.row.is_none() || rows <= NEWEST_ROWS || (at_everything && !self.is_polling) {
                due.push(key.clone());
            }
        }
        self.queue(due, HashMap::new());
        self.watch_folders()
    }

    fn watch_folders(&mut self) -> bool {
        // A root that is a file, or is not there yet, is seen from the nearest folder above it.
        let above = self.roots.iter().filter_map(|root| root.folder.ancestors().find(|folder| folder.is_dir()));
        let above: Vec<_> = above.filter_map(|folder| folder.canonicalize().ok()).collect();
        let folders = self.folders.iter().chain(&above).chain([&self.state]);
        folders.filter(|folder| self.watch.add(folder)).count() > 0
    }

    fn queue(&mut self, mut keys: Vec<String>, mut stored: HashMap<String, Stored>) {
        keys.sort_unstable();
        keys.dedup();
        let (receipts_stamp, mut jobs) = (self.judge.receipts_stamp(), Vec::new());
        for key in keys {
            let Some(known) = self.known.get_mut(&key) else { continue };
            known.is_due_again = std::mem::replace(&mut known.is_busy, true);
            if !known.is_due_again {
                let (source, judge) = (known.source.clone(), self.judge.clone());
                jobs.push(Job { source, stored: stored.remove(&key), judge, receipts_stamp });
            }
        }
        jobs.sort_by_key(|job| std::cmp::Reverse(job.source.modified));
        self.busy += jobs.len();
        self.workers.push(jobs);
    }

    fn take(&mut self, Done { job, mut entry, is_fresh }: Done) {
        self.busy -= 1;
        let key = job.source.key();
        if let Some(known) = self.known.get_mut(&key) {
            known.is_busy = false;
            let mut is_due = known.is_due_again;
            if Arc::ptr_eq(&job.judge, &self.judge) {
                let folders = entry.consulted.iter().flat_map(|file| file.0.ancestors().take(2));
                let folders = folders.filter(|path| *path != known.source.path);
                // What changed between the reading and the watch raised no event.
                is_due |= folders.filter(|folder| self.watch.add(folder)).count() > 0
                    && !entry.is_current(job.receipts_stamp);
                let summary = match is_fresh {
                    true => entry.summary.clone(),
                    false => std::mem::replace(&mut entry.summary, Ok(None)),
                };
                (self.tell)(Update::Judged(key.clone(), summary.map(|summary| summary.map(Box::new))));
                known.entry = Some(Box::new(entry));
                self.unsaved.extend(is_fresh.then(|| key.clone()));
            }
            if is_due {
                self.queue(vec![key], HashMap::new());
            }
        }
        if self.busy == 0 || self.unsaved.len() >= SAVED_AT_ONCE {
            self.save();
        }
    }

    fn save(&mut self) {
        let keys = std::mem::take(&mut self.unsaved);
        let entries = keys.iter().filter_map(|key| Some((key.clone(), self.known.get(key)?.entry.as_deref()?)));
        self.judge.cache.save(entries, &[]);
        for key in &keys {
            if let Some(entry) = self.known.get_mut(key).and_then(|known| known.entry.as_mut()) {
                entry.summary = Ok(None);
            }
        }
    }
}

#[cfg(test)]
mod tests;
