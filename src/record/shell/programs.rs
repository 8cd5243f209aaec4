//! `assets/programs.toml`: launchers, task runners, and programs that can't run a check.

pub use super::invoked::{Invoked, program_name};

use super::invoked::sign_of;
use crate::base::assets::{Patterns, asset};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use std::sync::LazyLock;

pub static PROGRAMS: LazyLock<Programs> = LazyLock::new(|| asset!("programs"));

/// The file's comments say what each list means.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Programs {
    pub viewers: Commands,
    pub inert: Commands,
    pub filters: Commands,
    pub lossless_filters: Commands,
    pub remote: Commands,
    pub searches: Commands,
    pub never_fail_quietly: Commands,
    pub mute: Commands,
    pub takes_toolchain: Commands,
    pub time_limits: Vec<String>,
    pub setup_scripts: Vec<String>,
    pub starts_programs: Vec<String>,
    pub formatters: Commands,
    pub interpreters: Commands,
    pub package_managers: Commands,
    pub git: GitVerbs,
    pub arguments: Arguments,
    pub task_words: TaskWords,
    launchers: Vec<Launcher>,
    pub delegates: Vec<Delegate>,
    pub task_runners: Vec<TaskRunner>,
    pub starters: Vec<Starter>,
    pub landmarks: Vec<Landmark>,
}

#[derive(Deserialize)]
pub struct GitVerbs {
    pub hooked: FxHashSet<String>,
    pub inert: FxHashSet<String>,
}

#[derive(Deserialize)]
pub struct Arguments {
    pub asks_only: FxHashSet<String>,
    pub whole: FxHashSet<String>,
    pub picks: Flags,
    pub folders: Flags,
    pub excluding: Flags,
    pub last_failed: Flags,
    pub switches: Flags,
    pub fixes: Flags,
    pub quiets: Flags,
    pub every_package: Flags,
    pub silences: Flags,
    pub picking_variables: Vec<String>,
}

#[derive(Deserialize)]
pub struct TaskWords {
    pub test: FxHashSet<String>,
    pub lint: FxHashSet<String>,
    pub typecheck: FxHashSet<String>,
    pub build: FxHashSet<String>,
    pub format: FxHashSet<String>,
    pub other: FxHashSet<String>,
}

/// Flags or other words of a command. A `*` at either end of one stands for any text.
#[derive(Debug, Default, Deserialize)]
pub struct Flags(Vec<String>);

impl Flags {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether `word` is one of them, alone or with `=value`.
    pub fn includes(&self, word: &str) -> bool {
        self.0.iter().any(|flag| {
            let core = || flag.trim_matches('*');
            match (flag.starts_with('*'), flag.ends_with('*')) {
                (true, true) => word.contains(core()),
                (true, false) => word.ends_with(core()),
                (false, true) => word.starts_with(core()),
                (false, false) => word.strip_prefix(flag).is_some_and(|rest| rest.is_empty() || rest.starts_with('=')),
            }
        })
    }

    pub fn any_in(&self, words: &[String]) -> bool {
        words.iter().any(|word| self.includes(word))
    }
}

/// Openings of commands: by program, the words that must follow it.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "Vec<String>")]
pub struct Commands {
    by_program: FxHashMap<String, Vec<Vec<String>>>,
    /// The `sign_of` each program. A step is held against dozens of lists, and this spares most a lookup.
    signs: u128,
}

impl From<Vec<String>> for Commands {
    fn from(openings: Vec<String>) -> Self {
        let mut commands = Self::default();
        commands.by_program.reserve(openings.len());
        for opening in &openings {
            let mut words = opening.split(' ').map(str::to_owned);
            let program = words.next().unwrap_or_default();
            commands.signs |= sign_of(&program);
            commands.by_program.entry(program).or_default().push(words.collect());
        }
        commands
    }
}

impl Commands {
    /// How many of `words` the first matching opening covers.
    #[inline]
    pub fn opening<'a>(&self, words: impl Into<Invoked<'a>>) -> Option<usize> {
        let invoked = words.into();
        if self.signs & invoked.sign == 0 { None } else { self.look_up(invoked) }
    }

    fn look_up(&self, invoked: Invoked) -> Option<usize> {
        let arguments = invoked.words.get(1..)?;
        self.by_program.get(invoked.program)?.iter().find(|rest| arguments.starts_with(rest)).map(|rest| 1 + rest.len())
    }

    #[inline]
    pub fn matches<'a>(&self, words: impl Into<Invoked<'a>>) -> bool {
        self.opening(words).is_some()
    }

    fn programs(&self) -> impl Iterator<Item = &str> {
        self.by_program.keys().map(String::as_str)
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Launcher {
    commands: Commands,
    #[serde(default)]
    valued: Vec<String>,
    #[serde(default)]
    skip: usize,
    #[serde(default)]
    until: Vec<String>,
    #[serde(default)]
    hides_exit: bool,
}

#[derive(Deserialize)]
pub struct Delegate {
    pub commands: Commands,
    #[serde(default)]
    pub after: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TaskRunner {
    pub commands: Commands,
    pub packages: Flags,
    pub names: Flags,
    pub valued: Vec<String>,
    pub language: Option<String>,
    /// Each operand names a task.
    pub takes_many: bool,
    /// It prints each command as it is, with no mark.
    pub echoes: bool,
    pub tells_failure: bool,
    pub default_task: Option<String>,
}

#[derive(Deserialize)]
pub struct Starter {
    pub commands: Commands,
    pub runner: String,
    #[serde(default)]
    pub unless: Flags,
}

#[derive(Deserialize)]
pub struct Landmark {
    pub commands: Commands,
    pub prints: Patterns,
}

/// A launcher that opens a command.
pub struct Launch {
    /// How many words are its own.
    pub length: usize,
    pub hides_exit: bool,
}

/// The launcher that opens `words`, if a command follows it.
pub fn launch(words: &[String]) -> Option<Launch> {
    static NAMES: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| PROGRAMS.launchers.iter().flat_map(|launcher| launcher.commands.programs()).collect());
    NAMES.get(program_name(words.first()?))?;
    let only_looks_up = words[0] == "command" && words.get(1).is_some_and(|flag| flag.starts_with('-'));
    if only_looks_up {
        return None;
    }
    PROGRAMS.launchers.iter().find_map(|launcher| launcher.launch(words))
}

impl Launcher {
    fn launch(&self, words: &[String]) -> Option<Launch> {
        let mut length = self.commands.opening(words)?;
        if !self.until.is_empty() {
            length = words.iter().position(|word| self.until.contains(word))? + 1;
        }
        while let Some(flag) = words.get(length).filter(|word| word.starts_with('-')) {
            length += if self.valued.contains(flag) { 2 } else { 1 };
        }
        length += self.skip;
        let launched = words.get(length)?;
        // An output filter's subcommand can also take a path of its own.
        let is_operand = self.hides_exit && (launched == "." || launched.ends_with('/'));
        (!is_operand).then_some(Launch { length, hides_exit: self.hides_exit })
    }
}
