//! The threads that judge sessions for the live index.

use super::cache::{Cache, Entry, Stored};
use crate::host::engine::{self, Judged};
use crate::host::source::Source;
use crate::host::store::Store;
use crate::judge::options::Options;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

/// What verdicts are made with. It is replaced whole when the options change.
pub struct Judge {
    pub options: Options,
    pub cache: Cache,
    pub store: Option<Arc<Store>>,
}

impl Judge {
    pub fn receipts_stamp(&self) -> i64 {
        self.store.as_ref().and_then(|store| store.receipts_stamp().ok()).unwrap_or_default()
    }

    pub fn judge(&self, source: &Source) -> Judged {
        engine::judge(source, &self.options, self.store.as_deref())
    }
}

pub struct Job {
    pub source: Source,
    pub stored: Option<Stored>,
    pub judge: Arc<Judge>,
    pub receipts_stamp: i64,
}

pub struct Done {
    pub job: Job,
    pub entry: Entry,
    pub is_fresh: bool,
}

impl Job {
    fn run(mut self) -> Done {
        let stored = self.stored.take();
        let work = || {
            let cached = stored.and_then(|stored| self.judge.cache.decode(&self.source.key(), &stored));
            match cached.filter(|entry| entry.is_current(self.receipts_stamp)) {
                Some(entry) => (entry, false),
                None => (Entry::of(&self.judge.judge(&self.source), self.receipts_stamp), true),
            }
        };
        let (entry, is_fresh) = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
            let audit = Err("sayso failed on this transcript, which is a bug in sayso".into());
            (Entry::of(&Judged { audit, consulted: Vec::new(), consulted_receipts: false }, 0), false)
        });
        Done { job: self, entry, is_fresh }
    }
}

#[derive(Clone, Default)]
pub struct Workers(Arc<(Mutex<VecDeque<Job>>, Condvar)>);

impl Workers {
    /// They live as long as the process.
    pub fn start(tell: impl Fn(Done) + Clone + Send + 'static) -> Self {
        let workers = Self::default();
        for _ in 0..super::scan::worker_count() {
            let (workers, tell) = (workers.clone(), tell.clone());
            std::thread::spawn(move || std::iter::from_fn(|| workers.next()).for_each(|job| tell(job.run())));
        }
        workers
    }

    fn next(&self) -> Option<Job> {
        let (jobs, arrived) = &*self.0;
        arrived.wait_while(jobs.lock().ok()?, |jobs| jobs.is_empty()).ok()?.pop_front()
    }

    /// Puts jobs, in their order, ahead of those that wait: what has just changed matters most.
    pub fn push(&self, new: Vec<Job>) {
        let (jobs, arrived) = &*self.0;
        let mut jobs = jobs.lock().unwrap_or_else(PoisonError::into_inner);
        new.into_iter().rev().for_each(|job| jobs.push_front(job));
        arrived.notify_all();
    }
}
