//! Everything that the browser does to the world outside its screen. Only the editor is waited for.

use super::app::App;
use super::keeper::{Chore, Keeper};
use super::runner::{Verifier, VerifyRequest};
use super::terminal::Terminal;
use super::{Message, branch, editor};
use crate::host::index::live::Live;
use crate::host::index::search::{Haystack, Query};
use crate::host::store::Store;
use crate::judge::options::Options;
use crate::ui::context::{Context, Error};
use crate::ui::messages::t;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

/// Letters that come in a burst begin one search.
const SEARCH_DELAY: Duration = Duration::from_millis(10);

pub enum Effect {
    /// Asks for the audit of the session with this `Source::key`.
    Follow(Arc<str>),
    Keep(Chore),
    /// It ends the search before it. Its results carry `number`.
    Search {
        query: Box<Query>,
        sessions: Arc<[Haystack]>,
        number: usize,
    },
    EndSearch,
    ReviewBranch(PathBuf),
    Verify(VerifyRequest),
    CancelVerify,
    Edit {
        root: String,
        file: String,
        line: usize,
    },
    /// The text is safe.
    Copy {
        text: String,
        notice: String,
    },
    Suspend,
    Quit,
}

pub struct Services {
    context: Arc<Context>,
    messages: Sender<Message>,
    live: Live,
    keeper: Keeper,
    pub runner: Verifier,
    cancel_search: Arc<AtomicBool>,
    terminal_taken_back: Option<Instant>,
    pub has_quit: bool,
}

impl Services {
    pub fn start(context: Context, messages: &Sender<Message>) -> Self {
        let news = messages.clone();
        let tell = move |update| drop(news.send(Message::Index(update)));
        Self {
            keeper: Keeper::start(context.dirs.clone(), messages.clone()),
            live: Live::start(context.roots.clone(), context.dirs.clone(), context.options.clone(), tell),
            runner: Verifier::new(context.dirs.clone(), messages.clone()),
            context: Arc::new(context),
            messages: messages.clone(),
            cancel_search: Arc::default(),
            terminal_taken_back: None,
            has_quit: false,
        }
    }

    /// Returns once all is saved that can be.
    pub fn stop(self) {
        self.cancel_search.store(true, Ordering::Relaxed);
        drop(self.runner);
        self.keeper.stop();
        self.live.stop();
    }

    pub fn reconfigure(&mut self, options: Options) {
        self.context = Arc::new(Context { options: options.clone(), ..self.context.stateless() });
        self.live.rejudge(options);
    }

    /// A mute bears on verdicts.
    pub fn note_saved(&self) {
        self.live.note_written(Store::file(&self.context.dirs));
    }

    pub fn perform(&mut self, effect: Effect, app: &mut App, terminal: &mut Terminal) -> Result<(), Error> {
        match effect {
            Effect::Follow(key) => self.live.follow(&key),
            Effect::Keep(chore) => self.keeper.ask(chore),
            Effect::Search { query, sessions, number } => self.search(query, sessions, number),
            Effect::EndSearch => self.cancel_search.store(true, Ordering::Relaxed),
            Effect::ReviewBranch(folder) => self.review(folder),
            Effect::Verify(request) => self.runner.start(request),
            Effect::CancelVerify => self.runner.cancel(),
            Effect::Edit { root, file, line } => self.edit(&root, &file, line, terminal)?,
            Effect::Copy { text, notice } => {
                terminal.copy(&text)?;
                app.status.tell(notice);
            }
            Effect::Suspend => {
                #[cfg(unix)]
                super::terminal::signals::suspend_job()?;
            }
            Effect::Quit => self.has_quit = true,
        }
        Ok(())
    }

    pub fn lend<T>(&mut self, terminal: &mut Terminal, work: impl FnOnce() -> T) -> std::io::Result<T> {
        let result = terminal.lend(work);
        self.terminal_taken_back = Some(Instant::now());
        result
    }

    /// A signal from then was meant for the editor, or has been dealt with. It may be told a little late.
    #[cfg(unix)]
    pub fn was_lent_at(&self, moment: Instant) -> bool {
        self.terminal_taken_back.is_some_and(|taken_back| moment <= taken_back + super::FRAME)
    }

    fn search(&mut self, query: Box<Query>, sessions: Arc<[Haystack]>, number: usize) {
        std::mem::take(&mut self.cancel_search).store(true, Ordering::Relaxed);
        let (context, cancel, messages) = (self.context.clone(), self.cancel_search.clone(), self.messages.clone());
        std::thread::spawn(move || {
            std::thread::sleep(SEARCH_DELAY);
            // What can't be read is on the page of warnings already.
            query.run(&sessions, &context.options.taught, &cancel, &|matches| {
                drop(messages.send(Message::Found(number, matches)))
            });
            let _ = messages.send(Message::Searched(number));
        });
    }

    fn review(&self, folder: PathBuf) {
        let (context, messages) = (self.context.clone(), self.messages.clone());
        std::thread::spawn(move || {
            let context = context.stateless().with_state().map_err(|error| error.to_string());
            let branch = context.and_then(|context| branch::load(&folder, &context));
            let _ = messages.send(Message::Reviewed(Box::new(branch)));
        });
    }

    fn edit(&mut self, root: &str, file: &str, line: usize, terminal: &mut Terminal) -> Result<(), Error> {
        let mut command = editor::command(root, file, line)?;
        let ended = self.lend(terminal, || command.status())?;
        let editor = command.get_program().to_string_lossy();
        match ended {
            Ok(status) if status.success() => Ok(()),
            Ok(status) => Err(t!("tui-editor-failed", editor = editor, cause = status.to_string()).into()),
            Err(error) => Err(t!("tui-editor-failed", editor = editor, cause = error.to_string()).into()),
        }
    }
}
