//! `assets/programs.toml`: launchers, task runners, and programs that can't run a check.

use crate::base::assets::{Patterns, asset};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::LazyLock;

pub static PROGRAMS: LazyLock<Programs> = LazyLock::new(|| asset!("programs"));

#[derive(Deserialize)]
pub struct Programs {
    pub inert: Commands,
    pub filters: Commands,
    pub formatters: Commands,
    pub interpreters: Commands,
    pub package_managers: Commands,
    pub task_words: BTreeMap<String, Vec<String>>,
    launchers: Vec<Launcher>,
    pub task_runners: Vec<TaskRunner>,
    pub task_output: TaskOutput,
}

/// Openings of commands: by program, the words that must follow it.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "Vec<String>")]
pub struct Commands(FxHashMap<String, Vec<Vec<String>>>);

impl From<Vec<String>> for Commands {
    fn from(openings: Vec<String>) -> Self {
        let mut commands = Self::default();
        for opening in &openings {
            let mut words = opening.split(' ').map(str::to_owned);
            commands.0.entry(words.next().unwrap_or_default()).or_default().push(words.collect());
        }
        commands
    }
}

impl Commands {
    /// How many of `words` the first matching opening covers.
    pub fn opening(&self, words: &[String]) -> Option<usize> {
        let (program, arguments) = words.split_first()?;
        self.0.get(program_name(program))?.iter().find(|rest| arguments.starts_with(rest)).map(|rest| 1 + rest.len())
    }

    pub fn matches(&self, words: &[String]) -> bool {
        self.opening(words).is_some()
    }

    /// Each opening, as its program and the words that follow it, in no fixed order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &[String])> {
        self.0.iter().flat_map(|(program, rests)| rests.iter().map(move |rest| (program.as_str(), rest.as_slice())))
    }

    pub fn programs(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }
}

/// `/usr/bin/python3.12` is `python3`, and `jest@29` is `jest`.
pub fn program_name(word: &str) -> &str {
    if !word.bytes().any(|byte| matches!(byte, b'/' | b'\\' | b'@' | b'.')) {
        return word;
    }
    let name = crate::base::paths::name(word);
    let name = &name[..name.bytes().position(|byte| byte == b'@').unwrap_or(name.len())];
    let name = [".exe", ".cmd", ".bat"].iter().find_map(|extension| name.strip_suffix(extension)).unwrap_or(name);
    if name.starts_with("python3.") { "python3" } else { name }
}

#[derive(Deserialize)]
struct Launcher {
    commands: Commands,
    #[serde(default)]
    valued: Vec<String>,
    #[serde(default)]
    skip: usize,
    until: Option<String>,
}

#[derive(Debug, Deserialize)]
pub struct TaskRunner {
    pub commands: Commands,
    #[serde(default)]
    pub valued: Vec<String>,
    pub language: Option<String>,
    #[serde(default)]
    pub takes_many: bool,
    pub default_task: Option<String>,
}

#[derive(Deserialize)]
pub struct TaskOutput {
    pub announces: Patterns,
    pub hook_passed: Patterns,
    pub prefix: Patterns,
    pub failed: Patterns,
    pub passed: Patterns,
    pub not_run: Patterns,
}

/// How many of `words` belong to a launcher that opens them, if a command follows it.
pub fn launcher_length(words: &[String]) -> Option<usize> {
    if words.get(1).is_some_and(|flag| words[0] == "command" && flag.starts_with('-')) {
        return None;
    }
    static NAMES: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| PROGRAMS.launchers.iter().flat_map(|launcher| launcher.commands.programs()).collect());
    NAMES.get(program_name(words.first()?))?;
    let (launcher, mut at) =
        PROGRAMS.launchers.iter().find_map(|launcher| Some((launcher, launcher.commands.opening(words)?)))?;
    if let Some(until) = &launcher.until {
        at = words.iter().position(|word| word == until)? + 1;
    }
    while let Some(flag) = words.get(at).filter(|word| word.starts_with('-')) {
        at += 1 + usize::from(launcher.valued.contains(flag));
    }
    Some(at + launcher.skip).filter(|&length| length < words.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Deserialize)]
    struct Example {
        field: String,
        matches: Vec<String>,
        misses: Vec<String>,
    }

    #[test]
    fn task_output_patterns_match_their_examples_only() {
        let output = &PROGRAMS.task_output;
        for example in crate::base::assets::examples::<Example>("programs.toml").remove(0).1 {
            let patterns = match example.field.as_str() {
                "announces" => &output.announces,
                "hook_passed" => &output.hook_passed,
                "prefix" => &output.prefix,
                "failed" => &output.failed,
                "passed" => &output.passed,
                _ => &output.not_run,
            };
            example.matches.iter().for_each(|line| assert!(patterns.is_match(line), "{line}"));
            example.misses.iter().for_each(|line| assert!(!patterns.is_match(line), "{line}"));
        }
    }
}
