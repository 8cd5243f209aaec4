//! Everything that the browser does to the world outside its screen.

use super::app::{App, Change, Effect, Page};
use super::runner::Runner;
use super::sessions::Marks;
use super::terminal::Terminal;
use super::verify::Later;
use super::views::View;
use super::{Message, editor, ignore};
use crate::host::config::Config;
use crate::host::dirs::Dirs;
use crate::host::index::cache::Cache;
use crate::host::index::live::Live;
use crate::host::index::workers::Judge;
use crate::host::source::Source;
use crate::host::store::Store;
use crate::ui::context::{Context, Error};
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::time::Instant;

pub struct Services {
    dirs: Dirs,
    judge: Arc<Judge>,
    live: Live,
    pub runner: Runner,
    loads: Sender<(Source, Arc<Judge>)>,
    /// An interrupt from before this moment was meant for the editor.
    pub editor_closed_at: Instant,
    pub has_quit: bool,
}

impl Services {
    pub fn start(context: Context, app: &mut App, messages: &Sender<Message>) -> Self {
        let Context { dirs, roots, options, store, .. } = context;
        let store = store.map_or_else(|| Store::open(&dirs), Ok).map_err(|error| app.add_trouble(error.to_string()));
        let judge = Arc::new(Judge { cache: Cache::new(&dirs, &options), options, store: store.ok().map(Arc::new) });
        let news = messages.clone();
        let live = Live::start(roots, dirs.state.clone(), judge.clone(), move |update| {
            drop(news.send(Message::Index(update)))
        });
        let ((loads, requests), loaded) = (channel::<(Source, Arc<Judge>)>(), messages.clone());
        std::thread::spawn(move || {
            // Holding a key through fifty sessions loads the last one.
            for (source, judge) in requests.iter().map(|first| requests.try_iter().last().unwrap_or(first)) {
                let _ = loaded.send(Message::Loaded(source.key(), Box::new(judge.judge(&source).audit)));
            }
        });
        Self {
            runner: Runner::new(dirs.clone(), messages.clone()),
            dirs,
            judge,
            live,
            loads,
            editor_closed_at: Instant::now(),
            has_quit: false,
        }
    }

    pub fn stop(self) {
        self.live.stop();
    }

    fn store(&self) -> Result<&Store, Error> {
        self.judge.store.as_deref().ok_or_else(|| "sayso's state could not be opened, so nothing can be saved".into())
    }

    pub fn perform(&mut self, effect: Effect, app: &mut App, terminal: &mut Terminal) -> Result<(), Error> {
        match effect {
            Effect::Load(source) => drop(self.loads.send((source, self.judge.clone()))),
            Effect::ReadMarks => {
                if let Some(store) = &self.judge.store {
                    app.marks = Marks { dismissed: store.dismissed()?, reviews: store.reviews()? };
                    app.needs_arranging = true;
                }
            }
            Effect::Change { change, is_undo } => {
                self.save(&change).map_err(|error| format!("Not saved: {error}"))?;
                app.on_changed(change, is_undo);
            }
            Effect::Review { session, items } => self.store()?.set_reviewed(session, items)?,
            Effect::Edit { root, file, line } => {
                let mut command = editor::command(&root, &file, line)?;
                let ended = terminal.lend(|| command.status())?;
                self.editor_closed_at = Instant::now();
                let editor = command.get_program().display();
                let status = ended.map_err(|error| format!("The editor `{editor}` could not start: {error}"))?;
                status.success().then_some(()).ok_or_else(|| format!("The editor `{editor}` ended with {status}."))?;
            }
            Effect::Copy { text, what } => {
                terminal.copy(&text)?;
                app.tell(format!("Copied {what}."));
            }
            Effect::ReadRecords => self.judge.store.iter().try_for_each(|store| read_records(store, app))?,
            Effect::Verify => self.runner.begin(app)?,
            Effect::Answer { project, spec, answer } => self.runner.answer(&project, spec, answer, app)?,
            Effect::CancelVerify => self.runner.cancel(),
            Effect::Quit => self.has_quit = true,
        }
        Ok(())
    }

    fn save(&mut self, change: &Change) -> Result<(), Error> {
        match change {
            Change::Dismissal { finding, dismissed, .. } => drop(self.store()?.set_dismissed(*finding, *dismissed)?),
            Change::Ignoring { project, ending, ignored } => {
                // A file with a mistake in it is left for the user to mend.
                Config::load(&self.dirs)?;
                ignore::save(&self.dirs.config_file, project, ending, *ignored)?;
                let options = Config::load(&self.dirs)?.options();
                let (cache, store) = (Cache::new(&self.dirs, &options), self.judge.store.clone());
                self.judge = Arc::new(Judge { options, cache, store });
                self.live.rejudge(self.judge.clone());
            }
        }
        Ok(())
    }
}

fn read_records(store: &Store, app: &mut App) -> Result<(), Error> {
    if app.is_on(Page::Log) {
        app.log = store.attempts(None)?;
        app.refresh(Page::Log);
    }
    let Some(open) = &app.open else { return Ok(()) };
    let project = crate::host::gate::project_of(open.audit.ledger.session.cwd.as_ref());
    let repairs = store.repaired_in(&open.audit.ledger.session.id)?.into_iter().map(|id| Ok((id, store.repairs(id)?)));
    let repairs = repairs.collect::<Result<_, Error>>()?;
    app.later = Later { verification: store.latest_verification(&project)?, repairs, project };
    app.happened.is_outdated |= matches!(app.view, View::Evidence | View::Timeline);
    Ok(())
}
