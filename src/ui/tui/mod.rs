//! The browser. Input, the index and the workers feed one channel, and the screen blocks on it, so idle costs nothing.
//!
//! A key becomes an action (`input`), which changes the state (`app`, `actions`) and may ask for an effect
//! (`effects`). Each frame is first laid out, and then drawn from state that it can't change (`panes`).

mod actions;
mod app;
mod branch;
mod code;
mod editor;
mod effects;
mod handover;
mod ignore;
mod input;
mod keeper;
mod markdown;
mod marks;
mod open;
mod pager;
mod panes;
mod row;
mod runner;
mod sessions;
mod status;
mod terminal;
mod theme;
mod verify;
mod views;

use crate::base::text::one_line;
use crate::host::config::Config;
use crate::host::dirs::Dirs;
use crate::host::index::live::Update;
use crate::host::index::repository::Repository;
use crate::host::index::search::Match;
use crate::host::keys::Keys;
use crate::judge::options::Options;
use crate::ui::context::{Context, Error, Places};
use crate::ui::messages::t;
use app::{App, Sitting};
use effects::Services;
use keeper::Kept;
use std::io::IsTerminal;
use std::process::ExitCode;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};
use terminal::Terminal;
use theme::Palette;

/// News is gathered for this long before it is drawn. Keys are answered at once.
const FRAME: Duration = Duration::from_millis(30);
/// In a long list, news is gathered for this many times as long as the last frame took.
const GATHERING_PER_COST: u32 = 3;
const MAX_GATHERING: Duration = Duration::from_millis(250);
/// Most sessions load within this, and are then drawn along with the key that selected them.
const QUICK_LOAD: Duration = Duration::from_millis(8);
/// Ages and live marks go out of date on their own.
const CLOCK_TICK: Duration = Duration::from_secs(30);
const FOLDER_WIDTH: usize = 400;

/// Where the browser opens.
#[derive(Clone)]
pub struct Start {
    /// A `Source::key`.
    pub source: String,
    pub finding: Option<u64>,
}

enum Message {
    Input(Vec<crossterm::event::Event>),
    Index(Update),
    Kept(Kept),
    Reconfigured(Box<Options>),
    /// With the number of the search.
    Found(usize, Vec<Match>),
    Searched(usize),
    Reviewed(Box<Result<branch::Branch, String>>),
    /// The command that is re-verifying has printed something.
    Printed,
    Verifying(Box<verify::Stage>),
    /// A worker did, at this place in the source.
    Panicked(String),
    #[cfg(unix)]
    Interrupted(Instant),
    #[cfg(unix)]
    Suspend,
    #[cfg(unix)]
    Continued(Instant),
    /// The terminal is gone, or the process was told to end.
    Ended,
}

pub fn run(dirs: Dirs, places: &Places) -> Result<ExitCode, Error> {
    run_at(dirs, places, None)
}

pub fn run_at(dirs: Dirs, places: &Places, start: Option<Start>) -> Result<ExitCode, Error> {
    let config = Config::load(&dirs);
    let mistake = config.as_ref().err().cloned();
    let config = config.unwrap_or_default();
    let context = Context::without_state(dirs, &config, places)?;
    let trouble = mistake.map(|mistake| t!("tui-config-not-in-use", cause = mistake));
    browse_from(start, context, &config, trouble)
}

/// `trouble` is said on screen.
pub fn browse(context: Context, config: &Config, trouble: Option<String>) -> Result<ExitCode, Error> {
    browse_from(None, context, config, trouble)
}

fn browse_from(
    start: Option<Start>,
    context: Context,
    config: &Config,
    trouble: Option<String>,
) -> Result<ExitCode, Error> {
    if !std::io::stdout().is_terminal() || !std::io::stdin().is_terminal() {
        return Err(t!("tui-needs-terminal").into());
    }
    let mut app = App::new(settings(&context, config), start);
    trouble.into_iter().for_each(|trouble| app.status.add_trouble(trouble));

    let (messages, inbox) = channel();
    let terminal = Terminal::open(Palette::from_env(config.theme), &messages)?;
    let mut browser = Browser { services: Services::start(context, &messages), app, terminal };
    let result = browser.run(&inbox);
    drop(browser.terminal);
    browser.services.stop();
    // Freeing a long history piece by piece would only keep the prompt waiting.
    std::mem::forget(browser.app);
    for message in inbox.try_iter() {
        if let Message::Kept(Kept::Saved { decision: Some(_), result: Err(cause) }) = message {
            return Err(t!("tui-not-saved", cause = cause).into());
        }
    }
    Ok(result.map(|()| ExitCode::SUCCESS)?)
}

fn settings(context: &Context, config: &Config) -> Sitting {
    let folder = std::env::current_dir().unwrap_or_default();
    let searched = context
        .roots
        .iter()
        .map(|root| (root.agent.unwrap_or("--root"), one_line(&root.folder.to_string_lossy(), FOLDER_WIDTH)));
    Sitting {
        keys: Keys::new(&config.keys),
        repository: Repository::at(&folder.to_string_lossy()),
        only_agent: context.agent.clone(),
        searched: searched.collect(),
        folder,
    }
}

struct Browser {
    app: App,
    services: Services,
    terminal: Terminal,
}

impl Browser {
    fn run(&mut self, inbox: &Receiver<Message>) -> std::io::Result<()> {
        loop {
            let start = Instant::now();
            self.app.now = jiff::Timestamp::now().as_second();
            self.catch_up();
            if self.services.has_quit {
                return Ok(());
            }
            if !self.app.waiting.will_edit() {
                self.terminal.read_on();
            }
            self.app.lay_out(self.terminal.area()?);
            self.terminal.draw(|screen| self.app.draw(screen))?;
            self.app.note_question_seen();
            self.gather(inbox, (start.elapsed() * GATHERING_PER_COST).clamp(FRAME, MAX_GATHERING))?;
        }
    }

    /// Waits for a message, and takes it with those that follow until a frame is due.
    fn gather(&mut self, inbox: &Receiver<Message>, longest: Duration) -> std::io::Result<()> {
        let mut next = inbox.recv_timeout(self.app.waiting.time_left().unwrap_or(CLOCK_TICK)).ok();
        self.app.now = jiff::Timestamp::now().as_second();
        let mut draw_at = Instant::now() + longest;
        while let Some(message) = next {
            let is_urgent = self.is_urgent(&message);
            self.take(message)?;
            if is_urgent {
                let delay = if self.app.is_loading() { QUICK_LOAD } else { Duration::ZERO };
                draw_at = draw_at.min(Instant::now() + delay);
            }
            next = draw_at.checked_duration_since(Instant::now()).and_then(|wait| inbox.recv_timeout(wait).ok());
        }
        Ok(())
    }

    /// The first session that is read, and the first match that is found, need not wait for others.
    fn is_urgent(&self, message: &Message) -> bool {
        match message {
            Message::Index(Update::Judged(_)) => {
                self.app.list.sessions.tally.pending == self.app.list.sessions.all.len()
            }
            Message::Index(Update::Preview(newest)) => !newest.is_empty(),
            Message::Index(update) => matches!(update, Update::Audited(..)),
            Message::Found(..) => self.app.matches.found.is_empty(),
            Message::Printed => false,
            _ => true,
        }
    }

    fn take(&mut self, message: Message) -> std::io::Result<()> {
        match message {
            Message::Input(events) => {
                for event in events {
                    // A key may scroll or search rows that the key before it asked for.
                    self.app.lay_out(self.terminal.area()?);
                    self.app.on_input(event);
                    self.catch_up();
                }
                self.terminal.note_batch();
            }
            Message::Index(update) => self.app.on_index(update),
            Message::Kept(kept) => {
                if matches!(kept, Kept::Saved { decision: Some(_), .. }) {
                    self.services.note_saved();
                }
                self.app.on_kept(kept);
            }
            Message::Reconfigured(options) => self.services.reconfigure(*options),
            Message::Found(number, matches) => self.app.matches.take(number, matches),
            Message::Searched(number) => self.app.matches.note_end(number),
            Message::Reviewed(branch) => self.app.pages.take_branch(*branch),
            Message::Printed => self.services.runner.printed().iter().for_each(|text| self.app.on_verify_output(text)),
            Message::Verifying(stage) => self.app.on_verify_stage(*stage),
            Message::Panicked(place) => self.app.status.add_trouble(t!("tui-worker-failed", place = place)),
            #[cfg(unix)]
            Message::Interrupted(at) => self.services.has_quit |= !self.services.was_lent_at(at),
            #[cfg(unix)]
            Message::Suspend => self.services.lend(&mut self.terminal, terminal::signals::stop)?,
            // Something else stopped us, and the shell has used the terminal since.
            #[cfg(unix)]
            Message::Continued(at) if !self.services.was_lent_at(at) => {
                self.services.lend(&mut self.terminal, || {})?
            }
            #[cfg(unix)]
            Message::Continued(_) => {}
            Message::Ended => self.services.has_quit = true,
        }
        Ok(())
    }

    /// Performs what the state asks for, until it asks for nothing more.
    fn catch_up(&mut self) {
        loop {
            self.app.settle();
            if self.app.effects.is_empty() {
                return;
            }
            for effect in std::mem::take(&mut self.app.effects) {
                if let Err(error) = self.services.perform(effect, &mut self.app, &mut self.terminal) {
                    self.app.status.complain(error);
                }
            }
        }
    }
}
