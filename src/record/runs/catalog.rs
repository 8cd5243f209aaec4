//! The runners in `assets/runners/`. `docs/architecture.md` explains each field.

use super::Kind;
use crate::base::assets::{Patterns, asset};
use crate::record::shell::programs::{Commands, program_name};
use aho_corasick::{AhoCorasick, AhoCorasickKind};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::sync::LazyLock;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Runner {
    pub name: String,
    pub kind: Kind,
    /// What it can load, as named in `assets/files.toml`. None means any file.
    #[serde(default)]
    pub languages: Vec<String>,
    /// A pass shows that the code compiles.
    #[serde(default)]
    pub compiles: bool,
    /// It checks layout only.
    #[serde(default)]
    pub formats: bool,
    /// It lists what is wrong and exits 0 all the same.
    #[serde(default)]
    pub lists_faults: bool,
    /// A runner that it starts on the way, as `mvn package` does the tests.
    pub also_runs: Option<String>,
    #[serde(default)]
    pub command: CommandRules,
    #[serde(default)]
    pub output: OutputRules,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CommandRules {
    /// How the command begins. Of several runners that match, the one with `needs`, then the longest opening, wins.
    pub opens: Commands,
    /// It is this runner only with one of these words.
    pub needs: Vec<String>,
    /// It is not this runner with one of these words.
    pub unless: Vec<String>,
    /// With one of these it only lists or explains.
    pub lists: Vec<String>,
    /// Flags whose value is the next word.
    pub valued: Vec<String>,
    /// Flags that pick some of the tests.
    pub filters: Vec<String>,
    /// Operands that pick nothing, beyond the usual `.` and `tests/`.
    pub whole: Vec<String>,
    /// With no operand it runs only the current folder.
    pub bare_is_filtered: bool,
    pub stops_early: Vec<String>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OutputRules {
    /// Literal text that makes `signature` worth trying.
    pub hints: Vec<String>,
    /// A line that only this runner prints, by which it is known behind a script.
    pub signature: Patterns,
    /// Lines with counts.
    pub summary: Patterns,
    /// A summary is never continued on another line.
    pub one_line: bool,
    /// Summary lines of which only the last counts, since it includes those before it.
    pub running_total: Patterns,
    /// One run prints several summaries, to be added up.
    pub sums: bool,
    /// The run as a whole failed, whatever the counts say.
    pub failed: Patterns,
    /// One test failed. The first group is its name or file. A passing summary outranks it, since tests print such lines too.
    pub failing: Patterns,
    /// A compile or load error, or a diagnostic. A passing summary outranks it.
    pub errors: Patterns,
    pub passed: Patterns,
    pub passed_test: Patterns,
    pub skipped_test: Patterns,
    /// A file that is counted as one pass when a name filter matches nothing in it.
    pub stand_in: Patterns,
    pub empty: Patterns,
    pub not_run: Patterns,
    pub interrupted: Patterns,
    /// The exit code is not zero for another reason than a test, such as coverage.
    pub excused: Patterns,
    /// It prints nothing when all is well.
    pub silent: bool,
    /// Exit 0 with no summary means that it found no tests.
    pub always_summarises: bool,
    /// Lines that any failure prints, for telling whether a `grep` would have let one through.
    pub on_failure: Vec<String>,
}

static RUNNERS: LazyLock<Vec<Runner>> = LazyLock::new(|| asset!("runners"));

static BY_PROGRAM: LazyLock<FxHashMap<&'static str, Vec<&'static Runner>>> = LazyLock::new(|| {
    let mut runners: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for runner in RUNNERS.iter() {
        runner.command.opens.programs().for_each(|program| runners.entry(program).or_default().push(runner));
    }
    runners
});

static HINTS: LazyLock<(AhoCorasick, Vec<&'static Runner>)> = LazyLock::new(|| {
    let hints = RUNNERS.iter().flat_map(|runner| runner.output.hints.iter().map(move |hint| (hint, runner)));
    let (hints, runners): (Vec<_>, Vec<_>) = hints.unzip();
    (AhoCorasick::builder().kind(Some(AhoCorasickKind::DFA)).build(hints).expect("short literals"), runners)
});

/// Reads the counted summary of a tool that has no file of its own.
pub fn unknown_tool() -> &'static Runner {
    static UNKNOWN: LazyLock<&Runner> = LazyLock::new(|| by_name("unknown").expect("it is in assets/runners"));
    &UNKNOWN
}

pub fn all() -> &'static [Runner] {
    &RUNNERS
}

pub fn by_name(name: &str) -> Option<&'static Runner> {
    RUNNERS.iter().find(|runner| runner.name == name)
}

/// The runner that `words` start, and how many of them name it.
pub fn by_command(words: &[String]) -> Option<(&'static Runner, usize)> {
    // `gradle build -x test` names a task only to leave it out.
    let asked = || words.windows(2).filter(|pair| !matches!(pair[0].as_str(), "-x" | "--exclude-task"));
    let has_any = |flags: &[String]| flags.iter().any(|flag| asked().any(|pair| is_flag(&pair[1], flag)));
    let candidates = BY_PROGRAM.get(program_name(words.first()?))?.iter().copied();
    let applies = |runner: &&Runner| {
        (runner.command.needs.is_empty() || has_any(&runner.command.needs)) && !has_any(&runner.command.unless)
    };
    let matching = candidates.filter(applies).filter_map(|runner| Some((runner, runner.command.opens.opening(words)?)));
    matching.max_by_key(|(runner, length)| (!runner.command.needs.is_empty(), *length, runner.kind == Kind::Test))
}

/// The runners whose own lines are in `output`, with where each first shows.
pub fn by_output(output: &str) -> Vec<(usize, &'static Runner)> {
    let (hints, owners) = &*HINTS;
    let mut hinted: Vec<&Runner> = Vec::new();
    for hint in hints.find_overlapping_iter(output) {
        let owner = owners[hint.pattern()];
        if !hinted.iter().any(|known| std::ptr::eq(*known, owner)) {
            hinted.push(owner);
        }
    }
    let mut found: Vec<_> =
        hinted.into_iter().filter_map(|runner| Some((runner.output.signature.first(output)?, runner))).collect();
    found.sort_by_key(|(offset, runner)| (*offset, &runner.name));
    found
}

/// Whether `word` is `flag`, alone or with `=value`. A `*` at either end of `flag` stands for any text.
pub fn is_flag(word: &str, flag: &str) -> bool {
    let core = flag.trim_matches('*');
    match (flag.starts_with('*'), flag.ends_with('*')) {
        (true, true) => word.contains(core),
        (true, false) => word.ends_with(core),
        (false, true) => word.starts_with(core),
        (false, false) => word.strip_prefix(flag).is_some_and(|rest| rest.is_empty() || rest.starts_with('=')),
    }
}
