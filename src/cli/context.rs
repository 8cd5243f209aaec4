//! What every command that judges sessions needs, resolved once.

use super::{Error, Places};
use crate::config::Config;
use crate::dirs::Dirs;
use crate::engine::Options;
use crate::index::cache::Cache;
use crate::index::discover::{self, Root};
use crate::index::scan::{Scan, Scanner};
use crate::store::Store;
use crate::verdict::Dismissed;
use std::io::{IsTerminal, Write};
use std::time::{Duration, Instant};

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
        for root in &places.roots {
            root.metadata().map_err(|error| format!("{}: {error}", root.display()))?;
        }
        let store = Store::open_existing(&dirs)?;
        Ok(Self {
            roots: discover::roots(
                &dirs.home,
                places.agent.as_deref(),
                &[&config.roots[..], &places.roots[..]].concat(),
            ),
            agent: places.agent.clone(),
            options: Options::from_config(config),
            dismissed: store.as_ref().map(Store::dismissed).transpose()?.unwrap_or_default(),
            store,
            dirs,
        })
    }

    pub fn wants_agent(&self, agent: &str) -> bool {
        self.agent.as_ref().is_none_or(|wanted| wanted == agent)
    }

    /// A summary of every session found.
    pub fn scan(&self, use_cache: bool) -> Scan {
        let found = discover::discover(&self.roots);
        let scanner = Scanner {
            options: &self.options,
            store: self.store.as_ref(),
            cache: use_cache.then(|| Cache::new(&self.dirs, &self.options)),
        };
        let progress = Progress::new(found.sources.len());
        let mut scan = scanner.scan(found.sources, &|done| progress.show(done));
        scan.sessions.retain(|(_, summary)| self.wants_agent(&summary.agent));
        scan.warnings.splice(..0, found.warnings);
        scan
    }
}

/// A count on the terminal, shown once a scan has taken long enough to be noticed.
pub struct Progress {
    total: usize,
    shows_from: Option<Instant>,
}

impl Progress {
    pub fn new(total: usize) -> Self {
        Self { total, shows_from: std::io::stderr().is_terminal().then(|| Instant::now() + Duration::from_millis(250)) }
    }

    fn is_shown(&self) -> bool {
        self.shows_from.is_some_and(|moment| Instant::now() > moment)
    }

    pub fn show(&self, done: usize) {
        if done.is_multiple_of(8) && self.is_shown() {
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
