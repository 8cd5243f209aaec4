//! The user's config file. No file in a project is ever read as config.

use crate::host::dirs::Dirs;
use crate::host::files::Files;
use crate::host::language::Lang;
use crate::judge::checks::Check;
use crate::judge::options::Options;
use crate::record::runs::Taught;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

const MAX_BYTES: u64 = 1 << 20;

#[derive(Debug, Default, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// More folders to search for transcripts.
    pub roots: Vec<PathBuf>,
    pub disable: Vec<Check>,
    /// File endings that never make a run stale.
    pub ignore_for_staleness: Vec<String>,
    /// By the project's folder.
    pub projects: BTreeMap<String, Project>,
    /// Commands that the user has explained.
    pub commands: Vec<Taught>,
    pub lang: Option<Lang>,
    pub theme: Option<Theme>,
    pub keys: crate::host::keys::Bindings,
}

#[derive(Debug, Default, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Project {
    pub ignore_for_staleness: Vec<String>,
}

/// The terminal's background, which decides the tints of a diff.
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    Dark,
    Light,
}

impl Config {
    /// The error names the file and the line.
    pub fn load(dirs: &Dirs) -> Result<Self, String> {
        let file = dirs.config_file.display();
        let text = match Files::default().text(&dirs.config_file, MAX_BYTES) {
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => return Ok(Self::default()),
            read => read.map_err(|error| format!("{file}: {error}"))?,
        };
        let mut config: Self = toml::from_str(&text).map_err(|error: toml::de::Error| {
            let line = crate::base::text::line_index(&text, error.span().map_or(0, |span| span.start)) + 1;
            format!("{file} line {line}: {}", error.message())
        })?;
        for root in &mut config.roots {
            *root = dirs.home.join(root.strip_prefix("~").unwrap_or(root));
        }
        Ok(config)
    }

    pub fn options(&self) -> Options {
        Options {
            disabled: self.disable.clone(),
            ignored_for_staleness: self.ignored_for_staleness(),
            taught: self.commands.clone(),
            ..Options::default()
        }
    }

    pub fn ignored_for_staleness(&self) -> Vec<(String, String)> {
        let by_project = self
            .projects
            .iter()
            .map(|(folder, project)| (crate::base::paths::join("", folder), &project.ignore_for_staleness));
        let lists = by_project.chain([(String::new(), &self.ignore_for_staleness)]);
        lists.flat_map(|(folder, endings)| endings.iter().map(move |ending| (folder.clone(), ending.clone()))).collect()
    }
}
