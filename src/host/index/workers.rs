//! The live index's queue of sessions to judge. The pool works through it in short turns, so that a search or the
//! selected session never waits behind a whole history.

use super::cache::{Cache, Stored};
use super::entry::{Decisions, Indexed, Indexer};
use super::scan::POOL;
use crate::host::source::Source;
use crate::host::store::Store;
use crate::judge::options::Options;
use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

const TURN: Duration = Duration::from_millis(8);

/// What verdicts are made with. It is replaced whole when a part of it changes.
#[derive(Clone)]
pub struct Setup {
    pub options: Options,
    pub cache: Arc<Cache>,
    pub store: Option<Arc<Store>>,
    pub decisions: Decisions,
}

impl Setup {
    pub fn indexer(&self) -> Indexer<'_> {
        Indexer {
            options: &self.options,
            store: self.store.as_deref(),
            cache: Some(&self.cache),
            decisions: &self.decisions,
        }
    }
}

pub struct Job {
    pub key: String,
    pub source: Source,
    pub stored: Option<Stored>,
    pub setup: Arc<Setup>,
}

pub struct Done {
    pub job: Job,
    /// It keeps the audit only for the session that is followed.
    pub indexed: Indexed,
    pub cost: Duration,
}

#[derive(Default)]
struct Queue {
    jobs: VecDeque<Job>,
    followed: Option<String>,
}

#[derive(Clone, Default)]
struct Shared(Arc<Mutex<Queue>>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn is_followed(&self, job: &Job) -> bool {
        self.lock().followed.as_ref() == Some(&job.key)
    }

    fn take_turn(&self) -> Vec<Done> {
        let (start, mut done) = (Instant::now(), Vec::new());
        while start.elapsed() < TURN {
            let Some(job) = self.lock().jobs.pop_front() else { break };
            done.push(self.run(job));
            if done.last().is_some_and(|last| last.indexed.audit.is_some()) {
                break;
            }
        }
        done
    }

    fn run(&self, mut job: Job) -> Done {
        let start = Instant::now();
        let stored = job.stored.take().filter(|_| !self.is_followed(&job));
        let mut indexed = job.setup.indexer().index(&job.source, stored.as_ref());
        if !self.is_followed(&job) {
            indexed.audit = None;
        }
        Done { job, indexed, cost: start.elapsed() }
    }
}

pub struct Workers {
    shared: Shared,
    tell: Arc<dyn Fn(Vec<Done>) + Send + Sync>,
    turns_under_way: usize,
}

impl Workers {
    /// `tell` gets the results of each turn, and must see to it that `end_turn` is called.
    pub fn new(tell: impl Fn(Vec<Done>) + Send + Sync + 'static) -> Self {
        Self { shared: Shared::default(), tell: Arc::new(tell), turns_under_way: 0 }
    }

    /// Puts jobs, in their order, ahead of those that wait: what has just changed matters most.
    pub fn push(&mut self, jobs: Vec<Job>) {
        let mut queue = self.shared.lock();
        jobs.into_iter().rev().for_each(|job| queue.jobs.push_front(job));
        drop(queue);
        self.start_turns();
    }

    /// This session is judged whole, and ahead of the others if it waits.
    pub fn follow(&mut self, key: &str) {
        let mut queue = self.shared.lock();
        queue.followed = Some(key.to_owned());
        let place = queue.jobs.iter().position(|job| job.key == key);
        if let Some(job) = place.and_then(|place| queue.jobs.remove(place)) {
            queue.jobs.push_front(job);
        }
    }

    pub fn end_turn(&mut self) {
        self.turns_under_way -= 1;
        self.start_turns();
    }

    pub fn is_idle(&self) -> bool {
        self.turns_under_way == 0
    }

    fn start_turns(&mut self) {
        let waiting = self.shared.lock().jobs.len();
        for _ in 0..waiting.min(POOL.current_num_threads() - self.turns_under_way) {
            let (shared, tell) = (self.shared.clone(), self.tell.clone());
            POOL.spawn(move || tell(shared.take_turn()));
            self.turns_under_way += 1;
        }
    }
}
