//! What every command that judges sessions needs, resolved once.

use crate::host::config::Config;
use crate::host::dirs::Dirs;
use crate::host::index::cache::Cache;
use crate::host::index::discover::{self, Root};
use crate::host::index::entry::{Decisions, Indexer};
use crate::host::index::scan::{Scanned, together};
use crate::host::store::Store;
use crate::judge::audit::Dismissed;
use crate::judge::options::Options;
use clap::Args;
use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

/// Where sessions are looked for.
#[derive(Args, Clone, Default)]
pub struct Places {
    /// Only this agent's sessions
    #[arg(long, value_name = "NAME", value_parser = agent_names())]
    pub agent: Option<String>,
    /// Also search this folder; its transcripts are known by their content (repeatable)
    #[arg(long = "root", value_name = "DIR")]
    pub roots: Vec<PathBuf>,
}

/// Why a command stopped. It is exit status 2, unless the reader has just closed the pipe.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

fn agent_names() -> impl clap::builder::TypedValueParser<Value = String> {
    use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
    let names =
        crate::host::source::ADAPTERS.iter().map(|adapter| PossibleValue::new(adapter.name).aliases(adapter.aliases));
    PossibleValuesParser::new(names).map(|given| {
        let adapter = crate::host::source::ADAPTERS.iter().find(|adapter| adapter.aliases.contains(&given.as_str()));
        adapter.map_or(given, |adapter| adapter.name.to_owned())
    })
}

pub struct Context {
    pub dirs: Dirs,
    pub roots: Vec<Root>,
    pub agent: Option<String>,
    pub options: Options,
    pub store: Option<Store>,
    pub dismissed: Dismissed,
}

impl Context {
    pub fn new(places: &Places) -> Result<Self, Error> {
        let dirs = Dirs::from_env()?;
        let config = Config::load(&dirs)?;
        Self::with(dirs, &config, places)
    }

    pub fn with(dirs: Dirs, config: &Config, places: &Places) -> Result<Self, Error> {
        Self::without_state(dirs, config, places)?.with_state()
    }

    /// With no store and no dismissals. The browser reads those on a thread of its own.
    pub fn without_state(dirs: Dirs, config: &Config, places: &Places) -> Result<Self, Error> {
        super::messages::choose(config.lang);
        for root in &places.roots {
            root.metadata().map_err(|error| format!("{}: {error}", root.display()))?;
        }
        let added = [&config.roots[..], &places.roots[..]].concat();
        Ok(Self {
            roots: discover::roots(&dirs.home, places.agent.as_deref(), &added),
            agent: places.agent.clone(),
            options: config.options(),
            dismissed: Dismissed::new(),
            store: None,
            dirs,
        })
    }

    /// The same places and options.
    pub fn stateless(&self) -> Self {
        Self {
            dirs: self.dirs.clone(),
            roots: self.roots.clone(),
            agent: self.agent.clone(),
            options: self.options.clone(),
            dismissed: Dismissed::new(),
            store: None,
        }
    }

    pub fn with_state(self) -> Result<Self, Error> {
        let store = Store::open_existing(&self.dirs)?;
        Ok(Self { dismissed: store.as_ref().map(Store::dismissed).transpose()?.unwrap_or_default(), store, ..self })
    }

    pub fn wants_agent(&self, agent: &str) -> bool {
        self.agent.as_ref().is_none_or(|wanted| wanted == agent)
    }

    /// A summary of every session found.
    pub fn scan(&self, use_cache: bool) -> Scanned {
        let cache = use_cache.then(|| Cache::new(&self.dirs, &self.options));
        let load = || cache.as_ref().map(Cache::load).unwrap_or_default();
        let (found, stored) = together(|| discover::discover(&self.roots), load);
        let decisions = self.store.as_ref().and_then(Decisions::read).unwrap_or_default();
        let indexer = Indexer {
            options: &self.options,
            store: self.store.as_ref(),
            cache: cache.as_ref(),
            decisions: &decisions,
        };
        let progress = Progress::new(found.sources.len());
        let mut scan = indexer.scan(found.sources, stored, &|done| progress.show(done));
        scan.sessions.retain(|(_, summary)| self.wants_agent(&summary.agent));
        scan.warnings.splice(..0, found.warnings);
        scan
    }
}

const PROGRESS_DELAY: Duration = Duration::from_millis(250);
const PROGRESS_STEP: usize = 8;

/// A count on the terminal, shown once a scan has taken long enough to be noticed.
pub struct Progress {
    total: usize,
    shows_from: Option<Instant>,
}

impl Progress {
    pub fn new(total: usize) -> Self {
        Self { total, shows_from: std::io::stderr().is_terminal().then(|| Instant::now() + PROGRESS_DELAY) }
    }

    fn is_shown(&self) -> bool {
        self.shows_from.is_some_and(|moment| Instant::now() > moment)
    }

    pub fn show(&self, done: usize) {
        if done.is_multiple_of(PROGRESS_STEP) && self.is_shown() {
            let _ = std::io::stderr().write_all(format!("\rjudging sessions: {done}/{}", self.total).as_bytes());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.is_shown() {
            let _ = write!(std::io::stderr(), "\r{:40}\r", "");
        }
    }
}
