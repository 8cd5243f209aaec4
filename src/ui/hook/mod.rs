//! Hooks for Claude Code. They call the engine and decide no verdict.

pub mod keep_results;
pub mod settings;
pub mod stop;

use std::path::{Path, PathBuf};

type Error = Box<dyn std::error::Error + Send + Sync>;

/// Which of sayso's hooks a settings file holds.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Modes {
    pub stop: bool,
    pub block: bool,
    pub keep_results: bool,
}

impl std::fmt::Display for Modes {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let parts = [
            (self.stop, "reports new findings at each stop"),
            (self.block, "sends caught findings back to the agent"),
            (self.keep_results, "keeps test results"),
        ];
        let on: Vec<_> = parts.iter().filter(|(is_on, _)| *is_on).map(|(_, what)| *what).collect();
        if on.is_empty() { out.write_str("not installed") } else { out.write_str(&on.join(", ")) }
    }
}

/// The user's settings file and that of the project around `dir`, each with its hooks, or why it can't be read.
pub fn installed(home: &Path, dir: &Path) -> [(PathBuf, Result<Modes, String>); 2] {
    [settings::user_file(home), settings::project_file(dir)].map(|file| {
        let modes = settings::modes(&file).map_err(|error| error.to_string());
        (file, modes)
    })
}
