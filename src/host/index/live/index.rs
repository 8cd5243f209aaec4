//! The thread behind the live index: it lists sources, decides which are due, and passes results on.

use super::{POLL, Signal, Summarised, Tell, Update};
use crate::base::order::{Ordered, SortInPlace};
use crate::host::dirs::Dirs;
use crate::host::index::cache::{Cache, Stored};
use crate::host::index::discover::{Root, discover};
use crate::host::index::entry::{Basis, Decisions};
use crate::host::index::summary::Summary;
use crate::host::index::watch::{Touched, Watch};
use crate::host::index::workers::{Done, Job, Setup, Workers};
use crate::host::source::{self, Source};
use crate::host::store::{Patience, Store};
use crate::judge::options::Options;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender};
use std::time::{Duration, Instant};

/// A burst of writes is read once.
const SETTLE: Duration = Duration::from_millis(120);
/// Watchers miss events, so everything is looked at now and then.
pub const SLOW_RESCAN: Duration = Duration::from_secs(60);
/// The sessions in a database share its file stamps, so a write re-judges only this many of the newest.
const NEWEST_ROWS: usize = 3;
const SAVED_AT_ONCE: usize = 1024;
/// More than a screen holds.
const PREVIEWED: usize = 128;
/// A session that keeps growing rests this many times as long as it took to judge, which holds it to 3% of a core.
const REST_PER_COST: u32 = 32;
/// A small session that was slow was held up by something else, and need not rest for that.
const MAX_REST_PER_MEGABYTE: Duration = Duration::from_millis(400);

struct Known {
    source: Source,
    /// Nothing until it has been judged with the present options.
    basis: Option<Basis>,
    summary: Option<Arc<Summary>>,
    is_busy: bool,
    /// It changed while it was being judged.
    is_due_again: bool,
    rests_until: Option<Instant>,
}

struct Followed {
    key: String,
    is_served: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sweep {
    Touched,
    /// What appeared in a folder before it was watched raised no event.
    Listing,
    Everything,
}

pub struct Index {
    roots: Vec<Root>,
    dirs: Dirs,
    setup: Arc<Setup>,
    watch: Watch,
    workers: Workers,
    tell: Tell,
    known: FxHashMap<String, Known>,
    followed: Option<Followed>,
    /// The session that is being judged only because it was followed.
    loading: Option<String>,
    /// Where a new session may appear.
    folders: FxHashSet<PathBuf>,
    touched: FxHashSet<PathBuf>,
    /// Due, and waiting for their rest to end.
    resting: FxHashMap<String, Instant>,
    unsaved: Vec<Stored>,
    /// Nothing before the first listing.
    warnings: Option<Vec<String>>,
    next_look: Option<(Instant, Sweep)>,
    next_rescan: Instant,
    is_polling: bool,
}

impl Index {
    pub fn new(roots: Vec<Root>, dirs: Dirs, options: Options, watch: Watch, done: Sender<Signal>, tell: Tell) -> Self {
        let cache = Arc::new(Cache::new(&dirs, &options));
        Self {
            setup: Arc::new(Setup { options, cache, store: None, decisions: Decisions::default() }),
            workers: Workers::new(move |results| drop(done.send(Signal::Done(results)))),
            known: FxHashMap::default(),
            followed: None,
            loading: None,
            folders: FxHashSet::default(),
            touched: FxHashSet::default(),
            resting: FxHashMap::default(),
            unsaved: Vec::new(),
            warnings: None,
            next_look: None,
            next_rescan: Instant::now() + SLOW_RESCAN,
            is_polling: false,
            roots,
            dirs,
            watch,
            tell,
        }
    }

    pub fn run(mut self, inbox: &Receiver<Signal>) {
        self.begin();
        loop {
            match inbox.recv_timeout(self.next_task().saturating_duration_since(Instant::now())) {
                Ok(Signal::Stop) => return self.save(),
                Ok(Signal::Done(results)) => self.take(results),
                Ok(Signal::Follow(key)) => {
                    self.workers.follow(&key);
                    self.followed = Some(Followed { key, is_served: false });
                }
                Ok(Signal::Touched(Touched::Paths(paths))) => {
                    self.touched.extend(paths);
                    self.look_soon(Sweep::Touched);
                }
                Ok(Signal::Touched(Touched::Anything)) => self.look_soon(Sweep::Everything),
                Ok(Signal::Rejudge(options)) => self.rejudge(*options),
                Err(_) => {}
            }
            self.serve_followed();
            self.do_what_is_due();
        }
    }

    fn begin(&mut self) {
        self.read_decisions();
        let (setup, roots, tell) = (self.setup.clone(), self.roots.clone(), self.tell.clone());
        let stored = std::thread::spawn(move || {
            tell(Update::Preview(preview(&setup, &roots)));
            setup.cache.load()
        });
        let keys = self.list();
        self.queue(keys, stored.join().unwrap_or_default());
        // The first look lists everything again, so it waits until the newest sessions are on screen.
        self.look_soon(Sweep::Listing);
    }

    fn look_soon(&mut self, look: Sweep) {
        let (_, planned) = self.next_look.get_or_insert((Instant::now() + SETTLE, look));
        *planned = look.max(*planned);
    }

    fn next_task(&self) -> Instant {
        let look = self.next_look.map(|(moment, _)| moment);
        self.resting.values().copied().chain(look).fold(self.next_rescan, Instant::min)
    }

    fn do_what_is_due(&mut self) {
        let now = Instant::now();
        if now >= self.next_rescan {
            self.next_look = None;
            self.look(Sweep::Everything);
            self.next_rescan = Instant::now() + if self.is_polling { POLL } else { SLOW_RESCAN };
        } else if let Some((_, look)) = self.next_look.take_if(|(moment, _)| now >= *moment) {
            self.look(look);
        }
        let rested: Vec<_> = self.resting.extract_if(|_, until| now >= *until).map(|(key, _)| key).collect();
        self.queue(rested, FxHashMap::default());
        if let Some(trouble) = self.watch.trouble().filter(|_| !self.is_polling) {
            (self.is_polling, self.next_rescan) = (true, now + POLL);
            (self.tell)(Update::Polling(trouble));
        }
    }

    /// Tells whether they have changed.
    fn read_decisions(&mut self) -> bool {
        let open = || Store::open_with(&self.dirs, Patience::Short).ok().map(Arc::new);
        let Some(store) = self.setup.store.clone().or_else(open) else { return false };
        let Some(decisions) = Decisions::read(&store) else { return false };
        let has_changed = decisions != self.setup.decisions;
        if has_changed || self.setup.store.is_none() {
            self.setup = Arc::new(Setup { store: Some(store), decisions, ..Setup::clone(&self.setup) });
        }
        has_changed
    }

    fn rejudge(&mut self, options: Options) {
        self.save();
        let cache = Arc::new(Cache::new(&self.dirs, &options));
        self.setup = Arc::new(Setup { options, cache, ..Setup::clone(&self.setup) });
        for known in self.known.values_mut() {
            (known.basis, known.rests_until) = (None, None);
        }
        self.queue(self.known.keys().cloned().collect(), FxHashMap::default());
    }

    /// Finds the sources, and gives the keys of those that are new or have a new time.
    fn list(&mut self) -> Vec<String> {
        let found = discover(&self.roots);
        let (mut before, mut changed) = (std::mem::take(&mut self.known), Vec::new());
        self.known.reserve(found.sources.len());
        for source in &found.sources {
            let (key, source) = (source.key(), source.clone());
            let known = before.remove(&key);
            if known.as_ref().is_none_or(|known| known.source.modified != source.modified) {
                changed.push(key.clone());
            }
            let known = match known {
                Some(known) => Known { source, ..known },
                None => {
                    Known { source, basis: None, summary: None, is_busy: false, is_due_again: false, rests_until: None }
                }
            };
            self.known.insert(key, known);
        }
        if !changed.is_empty() || !before.is_empty() || self.warnings.as_ref() != Some(&found.warnings) {
            self.warnings = Some(found.warnings.clone());
            (self.tell)(Update::Listed(found.sources, found.warnings));
        }
        self.folders = found.folders.into_iter().collect();
        changed
    }

    fn may_be_new_session(&self, path: &Path) -> bool {
        let is_known = self.known.contains_key(&*path.to_string_lossy()) && path.exists();
        self.roots.iter().any(|root| root.folder.starts_with(path))
            || (!is_known && path.parent().is_some_and(|folder| self.folders.contains(folder)))
    }

    /// Re-judges what has changed.
    fn look(&mut self, look: Sweep) {
        self.touched.iter().for_each(|path| self.watch.forget(path));
        let (in_state, touched): (FxHashSet<_>, _) =
            self.touched.drain().partition(|path| path.starts_with(&self.dirs.state));
        let must_list = look > Sweep::Touched || touched.iter().any(|path| self.may_be_new_session(path));
        let mut due = if must_list { self.list() } else { Vec::new() };
        if look > Sweep::Touched || !in_state.is_empty() {
            (self.tell)(Update::StateChanged);
            if self.read_decisions() {
                due.extend(self.overruled());
            }
        }
        if look == Sweep::Everything || !touched.is_empty() {
            due.extend(self.with_changed_files(&touched, look));
        }
        self.queue(due, FxHashMap::default());
        if (must_list || in_state.contains(&self.dirs.state)) && self.watch_folders() {
            self.look_soon(Sweep::Listing);
        }
    }

    /// The sessions on which a new receipt or a mute bears. They need not rest, since the user is waiting.
    fn overruled(&mut self) -> Vec<String> {
        let mut keys = Vec::new();
        for (key, known) in &mut self.known {
            if !known.agrees_with(&self.setup.decisions) {
                known.rests_until = None;
                keys.push(key.clone());
            }
        }
        keys
    }

    fn with_changed_files(&self, touched: &FxHashSet<PathBuf>, look: Sweep) -> Vec<String> {
        let near: FxHashSet<&Path> = touched.iter().flat_map(|path| path.ancestors().take(2)).collect();
        let is_near = |known: &Known| {
            let mut files = known.basis.iter().flat_map(|basis| &basis.files);
            near.contains(known.source.path.as_path()) || files.any(|file| near.contains(file.0.as_path()))
        };
        let is_outdated = |known: &Known| match &known.basis {
            Some(basis) if !known.is_busy => {
                (look == Sweep::Everything || is_near(known)) && !basis.has_current_files()
            }
            _ => is_near(known),
        };
        let outdated = self.known.iter().filter(|(_, known)| is_outdated(known));
        let newest_first = outdated.ordered_by_key(|(_, known)| Reverse(known.source.modified));
        let (rows, files): (Vec<_>, Vec<_>) = newest_first.partition(|(_, known)| known.source.row.is_some());
        let row_limit = if look == Sweep::Everything && !self.is_polling { usize::MAX } else { NEWEST_ROWS };
        files.into_iter().chain(rows.into_iter().take(row_limit)).map(|(key, _)| key.clone()).collect()
    }

    /// Tells whether a folder is newly watched.
    fn watch_folders(&mut self) -> bool {
        let mut is_new = false;
        for root in self.roots.iter().filter(|root| !root.is_checkpoints()) {
            // A root that is a file, or is not there yet, is seen from the nearest folder above it.
            let Some(nearest) = root.folder.ancestors().find(|folder| folder.is_dir()) else { continue };
            let Ok(folder) = nearest.canonicalize() else { continue };
            is_new |= if nearest == root.folder { self.watch.add_root(&folder) } else { self.watch.add(&folder) };
        }
        for folder in self.folders.iter().chain([&self.dirs.state]) {
            is_new |= self.watch.add(folder);
        }
        is_new
    }

    fn queue(&mut self, mut keys: Vec<String>, mut stored: FxHashMap<String, Stored>) {
        keys.sort_unstable();
        keys.dedup();
        let (now, mut jobs) = (Instant::now(), Vec::new());
        for key in keys {
            let Some(known) = self.known.get_mut(&key) else { continue };
            if known.is_busy {
                known.is_due_again = true;
            } else if let Some(until) = known.rests_until.filter(|until| now < *until) {
                self.resting.insert(key, until);
            } else {
                (known.is_busy, known.is_due_again) = (true, false);
                self.resting.remove(&key);
                let (source, setup) = (known.source.clone(), self.setup.clone());
                jobs.push(Job { stored: stored.remove(&key), key, source, setup });
            }
        }
        jobs.order_by_key(|job| Reverse(job.source.modified));
        self.workers.push(jobs);
    }

    /// One at a time, so that holding a key through fifty sessions loads few of them.
    fn serve_followed(&mut self) {
        let Some(Followed { key, is_served: false }) = &self.followed else { return };
        let Some(known) = self.known.get_mut(key).filter(|known| !known.is_busy && self.loading.is_none()) else {
            return;
        };
        known.rests_until = None;
        self.loading = Some(key.clone());
        self.queue(vec![key.clone()], FxHashMap::default());
    }

    fn take(&mut self, results: Vec<Done>) {
        let (mut news, mut audits) = (Vec::new(), Vec::new());
        for mut done in results {
            let key = done.job.key.clone();
            self.loading.take_if(|loading| *loading == key);
            let audit = done.indexed.audit.take();
            let can_be_shown = matches!(done.indexed.entry.summary, Ok(Some(_)));
            news.extend(self.note(done).map(|summary| (key.clone(), summary)));
            if let Some(followed) = self.followed.as_mut().filter(|followed| followed.key == key) {
                followed.is_served |= audit.is_some() || !can_be_shown;
                audits.extend(audit.map(|audit| Update::Audited(key.clone(), Box::new(audit))));
                self.watch_what_it_rests_on(&key);
            }
        }
        if !news.is_empty() {
            (self.tell)(Update::Judged(news));
        }
        audits.into_iter().for_each(&*self.tell);
        self.workers.end_turn();
        if self.workers.is_idle() || self.unsaved.len() >= SAVED_AT_ONCE {
            self.save();
        }
    }

    /// Keeps a result, and gives its summary if that is news.
    fn note(&mut self, Done { job, indexed, cost }: Done) -> Option<Summarised> {
        let known = self.known.get_mut(&job.key)?;
        known.is_busy = false;
        let has_present_options = Arc::ptr_eq(&job.setup.cache, &self.setup.cache);
        let mut news = None;
        if has_present_options && (known.summary.is_none() || known.basis.as_ref() != Some(&indexed.entry.basis)) {
            let summary = indexed.entry.summary.map(|summary| summary.map(Arc::new));
            known.summary = summary.clone().ok().flatten();
            known.basis = Some(indexed.entry.basis);
            self.unsaved.extend(indexed.to_store);
            news = Some(summary);
        }
        let is_overruled = !has_present_options || !known.agrees_with(&self.setup.decisions);
        known.rests_until = rest(&known.source, cost).filter(|_| !is_overruled).map(|rest| Instant::now() + rest);
        if known.is_due_again || is_overruled {
            self.queue(vec![job.key], FxHashMap::default());
        }
        news
    }

    fn watch_what_it_rests_on(&mut self, key: &str) {
        let Some(basis) = self.known.get(key).and_then(|known| known.basis.as_ref()) else { return };
        let folders: Vec<_> = basis.files.iter().flat_map(|file| file.0.ancestors().take(2)).unique().collect();
        // What changed between the reading and the watch raised no event.
        if self.watch.set_passing(&folders) && !basis.has_current_files() {
            self.queue(vec![key.to_owned()], FxHashMap::default());
        }
    }

    fn save(&mut self) {
        self.setup.cache.save(&std::mem::take(&mut self.unsaved), &[]);
    }
}

impl Known {
    fn agrees_with(&self, decisions: &Decisions) -> bool {
        let repository = self.summary.as_ref().map(|summary| &summary.repository);
        self.basis.as_ref().is_none_or(|basis| basis.agrees_with(decisions, repository))
    }
}

/// How long a session is left alone after it was judged at this cost. Nothing if that is too short to matter.
fn rest(source: &Source, cost: Duration) -> Option<Duration> {
    let by_cost = Some(cost * REST_PER_COST).filter(|rest| *rest > SETTLE)?;
    let megabytes = source.path.metadata().ok()?.len() as f64 / 1e6;
    Some(by_cost.min(MAX_REST_PER_MEGABYTE.mul_f64(megabytes)))
}

fn preview(setup: &Setup, roots: &[Root]) -> Vec<(Source, Arc<Summary>)> {
    let searched = roots.iter().filter(|root| !root.is_checkpoints());
    let folders: Vec<_> = searched.filter_map(|root| root.folder.canonicalize().ok()).collect();
    let session = |stored: &Stored| {
        let path = Some(PathBuf::from(&stored.key)).filter(|path| folders.iter().any(|root| path.starts_with(root)))?;
        let summary = setup.indexer().current(stored)?.summary.ok()??;
        Some((source::sessions_in(path, false).ok()?.pop()?, Arc::new(summary)))
    };
    setup.cache.newest(PREVIEWED).iter().filter_map(session).collect()
}
