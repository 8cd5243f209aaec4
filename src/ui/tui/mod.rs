//! The browser. Input, the index and the loader feed one channel, and the screen blocks on it, so idle costs nothing.

mod app;
mod code;
mod draw;
mod editor;
mod effects;
mod filter;
mod ignore;
mod input;
mod open;
mod pager;
mod row;
mod runner;
mod sessions;
mod settle;
mod terminal;
mod theme;
mod update;
mod verify;
mod views;

use crate::host::keys;

use crate::base::text::one_line;
use crate::host::config::Config;
use crate::host::dirs::Dirs;
use crate::host::index::live::Update;
use crate::judge::audit::Audit;
use crate::ui::context::{Context, Error, Places};
use app::App;
use effects::Services;
use std::io::IsTerminal;
use std::process::ExitCode;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};
use terminal::Terminal;

/// News from the index is gathered for this long before it is drawn. Keys are answered at once.
const FRAME: Duration = Duration::from_millis(30);
/// Most sessions load within this, and are then drawn along with the key that selected them.
const QUICK_LOAD: Duration = Duration::from_millis(12);
/// Ages and live marks go out of date on their own.
const CLOCK_TICK: Duration = Duration::from_secs(30);

enum Message {
    Input(Vec<crossterm::event::Event>),
    Index(Update),
    Loaded(String, Box<Result<Option<Audit>, String>>),
    Trouble(String),
    /// The command that is re-verifying has printed something.
    Printed,
    Verified(Box<Result<crate::host::gate::Report, String>>),
    #[cfg(unix)]
    Interrupted(Instant),
    /// The terminal is gone, or the process was told to end.
    Ended,
}

pub fn run(dirs: Dirs, places: &Places) -> Result<ExitCode, Error> {
    let config = Config::load(&dirs);
    let trouble = config.as_ref().err().map(|error| format!("The config file is not in use. {error}"));
    let config = config.unwrap_or_default();
    browse(Context::with(dirs, &config, places)?, &config, trouble)
}

/// `trouble` is said on screen.
pub fn browse(context: Context, config: &Config, trouble: Option<String>) -> Result<ExitCode, Error> {
    if !std::io::stdout().is_terminal() || !std::io::stdin().is_terminal() {
        let instead = "`sayso audit` (add --all, --json or --md) or `sayso stats`";
        return Err(format!("the browser needs a terminal; without one, use {instead}").into());
    }

    let mut app = App::new(keys::Keys::new(&config.keys));
    let here = std::env::current_dir().map(|dir| crate::host::project::project_root(&dir)).unwrap_or_default();
    app.here = crate::base::paths::join("", here.to_string_lossy().trim_start_matches(r"\\?\"));
    app.only_agent.clone_from(&context.agent);
    let searched = context.roots.iter().map(|root| (root.agent.unwrap_or("added"), root.folder.to_string_lossy()));
    app.searched = searched.map(|(agent, folder)| (agent, one_line(&folder, 400))).collect();
    trouble.into_iter().for_each(|trouble| app.add_trouble(trouble));

    let (messages, inbox) = channel();
    let terminal = Terminal::open(&messages)?;
    let mut browser = Browser { services: Services::start(context, &mut app, &messages), app, terminal };
    let result = browser.run(&inbox);
    drop(browser.terminal);
    browser.services.stop();
    result.map(|()| ExitCode::SUCCESS)
}

struct Browser {
    app: App,
    services: Services,
    terminal: Terminal,
}

impl Browser {
    fn run(&mut self, inbox: &Receiver<Message>) -> Result<(), Error> {
        let mut next = None;
        loop {
            self.app.now = jiff::Timestamp::now().as_second();
            let mut draw_at = Instant::now() + FRAME;
            while let Some(message) = next.take() {
                let is_urgent = match message {
                    // The first session that is read need not wait for others.
                    Message::Index(Update::Judged(..)) => self.app.sessions.pending == self.app.sessions.all.len(),
                    Message::Index(_) | Message::Printed => false,
                    _ => true,
                };
                self.take(message)?;
                if is_urgent {
                    draw_at =
                        draw_at.min(Instant::now() + if self.app.is_loading() { QUICK_LOAD } else { Duration::ZERO });
                }
                let wait = draw_at.checked_duration_since(Instant::now());
                next = wait.and_then(|wait| inbox.recv_timeout(wait).ok());
            }
            self.catch_up();
            if self.services.has_quit {
                return Ok(());
            }
            if !self.app.waiting.contains(&keys::Action::Edit) {
                self.terminal.read_on();
            }
            self.draw()?;
            self.app.note_question_seen();
            next = inbox.recv_timeout(if self.app.waiting.is_empty() { CLOCK_TICK } else { settle::PATIENCE }).ok();
        }
    }

    fn take(&mut self, message: Message) -> Result<(), Error> {
        match message {
            Message::Input(events) => {
                for event in events {
                    // A key may scroll or search rows that the key before it asked for.
                    if self.app.pager().is_none() {
                        self.draw()?;
                    }
                    self.app.on_input(event);
                    self.catch_up();
                }
                self.terminal.is_reader_held = true;
            }
            Message::Index(update) => self.app.on_index(update),
            Message::Loaded(key, audit) => self.app.on_loaded(&key, *audit),
            Message::Printed => self.services.runner.printed().iter().for_each(|text| self.app.on_verify_output(text)),
            Message::Verified(report) => self.app.on_verified(*report),
            Message::Trouble(trouble) => self.app.add_trouble(trouble),
            #[cfg(unix)]
            Message::Interrupted(at) => self.services.has_quit |= at > self.services.editor_closed_at + FRAME,
            Message::Ended => self.services.has_quit = true,
        }
        Ok(())
    }

    /// Performs what the state asks for, until it asks for nothing more.
    fn catch_up(&mut self) {
        loop {
            self.app.settle();
            if self.app.effects.is_empty() && !self.app.needs_arranging {
                return;
            }
            for effect in std::mem::take(&mut self.app.effects) {
                if let Err(error) = self.services.perform(effect, &mut self.app, &mut self.terminal) {
                    self.app.complain(error);
                }
            }
        }
    }

    fn draw(&mut self) -> Result<(), Error> {
        Ok(self.terminal.draw(|screen| draw::draw(&mut self.app, screen))?)
    }
}
