//! Keeps every session's summary current while the browser is open, and the selected one's whole audit.
//! It knows nothing of the screen.

mod index;

pub use super::watch::Unwatched;

use super::discover::Root;
use super::summary::Summary;
use super::watch::{Touched, Watch};
use super::workers::Done;
use crate::host::dirs::Dirs;
use crate::host::source::Source;
use crate::judge::audit::Audit;
use crate::judge::options::Options;
use index::Index;
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

/// How often everything is looked at when files can't be watched.
pub const POLL: Duration = Duration::from_secs(2);

/// Nothing for a subagent's transcript.
pub type Summarised = Result<Option<Arc<Summary>>, String>;

pub enum Update {
    /// The newest sessions in the cache, which come long before a large history has been listed.
    Preview(Vec<(Source, Arc<Summary>)>),
    /// Every source, newest first by file time, and the warnings of the search.
    Listed(Vec<Source>, Vec<String>),
    /// By `Source::key`.
    Judged(Vec<(String, Summarised)>),
    /// The session that is followed, each time that it is judged.
    Audited(String, Box<Audit>),
    /// Why changes are now found by polling.
    Polling(Unwatched),
    /// Dismissals, the log or receipts may have changed.
    StateChanged,
}

type Tell = Arc<dyn Fn(Update) + Send + Sync>;

enum Signal {
    Touched(Touched),
    Done(Vec<Done>),
    Follow(String),
    Rejudge(Box<Options>),
    Stop,
}

pub struct Live {
    signals: Sender<Signal>,
    thread: JoinHandle<()>,
}

impl Live {
    pub fn start(
        roots: Vec<Root>,
        dirs: Dirs,
        options: Options,
        tell: impl Fn(Update) + Send + Sync + 'static,
    ) -> Self {
        Self::start_with(Watch::new, roots, dirs, options, Arc::new(tell))
    }

    fn start_with(
        watch: fn(Box<dyn Fn(Touched) + Send>) -> Watch,
        roots: Vec<Root>,
        dirs: Dirs,
        options: Options,
        tell: Tell,
    ) -> Self {
        let (signals, inbox) = channel();
        let (from_watch, from_workers) = (signals.clone(), signals.clone());
        let thread = std::thread::spawn(move || {
            let watch = watch(Box::new(move |touched| drop(from_watch.send(Signal::Touched(touched)))));
            Index::new(roots, dirs, options, watch, from_workers, tell).run(&inbox);
        });
        Self { signals, thread }
    }

    /// Asks for this session's audit, now and whenever it changes. Of several requests, the last is served.
    pub fn follow(&self, key: &str) {
        let _ = self.signals.send(Signal::Follow(key.to_owned()));
    }

    /// The browser itself has written to this path, so no watch need tell of it.
    pub fn note_written(&self, path: std::path::PathBuf) {
        let _ = self.signals.send(Signal::Touched(Touched::Paths(vec![path])));
    }

    pub fn rejudge(&self, options: Options) {
        let _ = self.signals.send(Signal::Rejudge(Box::new(options)));
    }

    /// Returns once what has been judged is in the cache.
    pub fn stop(self) {
        let _ = self.signals.send(Signal::Stop);
        let _ = self.thread.join();
    }
}

#[cfg(test)]
mod tests;
