//! The runners in `assets/runners/`. `docs/runs.md` explains each field.

use super::Kind;
use crate::base::assets::Patterns;
use crate::base::order::SortInPlace;
use crate::base::text::HintFinder;
use crate::record::shell::programs::{Commands, Flags, Invoked};
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::sync::{LazyLock, OnceLock};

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
    #[serde(default)]
    pub drives_browser: bool,
    /// It never builds what it tests.
    #[serde(default)]
    pub uses_last_build: bool,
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
    pub needs: Flags,
    /// It is not this runner with one of these words.
    pub unless: Flags,
    /// With one of these it only lists or explains.
    pub lists: Flags,
    /// Flags whose value is the next word.
    pub valued: Vec<String>,
    /// Flags that pick some of the tests.
    pub filters: Flags,
    /// Operands that pick nothing, beyond the usual `.` and `tests/`.
    pub whole: Flags,
    /// With no operand it runs only the current folder.
    pub bare_is_filtered: bool,
    /// An operand that is no path picks tests by name, where other runners take it for a folder.
    pub operands_are_names: bool,
    /// The word after one of these is named only to be left out.
    pub negates: Flags,
    pub stops_early: Flags,
    /// With one of these it exits 0 whatever it finds.
    pub hides_exit: Flags,
    /// With one of these it tests whatever was built last.
    pub skips_build: Flags,
    /// With one of these its fixes may change behaviour.
    pub unsafe_fixes: Flags,
    /// Stands for the files that it fixed, when the command names none.
    pub fixes_files: Option<String>,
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
    /// One test, file or package passed. The first group is its name.
    pub passing: Patterns,
    pub passed_test: Patterns,
    pub skipped_test: Patterns,
    /// A file that is counted as one pass when a name filter matches nothing in it.
    pub stand_in: Patterns,
    pub empty: Patterns,
    pub not_run: Patterns,
    pub interrupted: Patterns,
    /// The exit code is not zero for another reason than a test, such as coverage.
    pub excused: Patterns,
    /// The output opens within a summary that states failures first, so they may be cut off.
    pub headless_summary: Patterns,
    /// The first group is a project folder that it ran in or compiled.
    pub dirs: Patterns,
    /// It rewrote files.
    pub fixed: Patterns,
    /// It prints nothing when all is well.
    pub silent: bool,
    /// Exit 0 with no summary means that it found no tests.
    pub always_summarises: bool,
    /// Lines that any failure prints, for telling whether a `grep` would have let one through.
    pub on_failure: Vec<String>,
}

impl Runner {
    pub fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }

    /// Its lines can't be told from those of `other`: it is the same tool, or the same compiler speaks for both.
    pub fn prints_like(&self, other: &Self) -> bool {
        self.is(other) || (self.compiles && self.languages == other.languages)
    }
}

impl CommandRules {
    fn applies_to(&self, words: &[String]) -> bool {
        let is_asked =
            |flags: &Flags| words.windows(2).any(|pair| flags.includes(&pair[1]) && !self.negates.includes(&pair[0]));
        (self.needs.is_empty() || is_asked(&self.needs)) && !is_asked(&self.unless)
    }
}

/// What a runner is looked up by. A session needs few runners, so the rest is decoded when it is first asked for.
struct Listing {
    name: &'static str,
    /// Those that its `command.opens` name.
    programs: &'static [&'static str],
    hints: &'static [&'static str],
    json: &'static str,
}

const LISTINGS: &[Listing] = include!(concat!(env!("OUT_DIR"), "/runners.rs"));

/// A place in `LISTINGS`.
#[derive(Clone, Copy, PartialEq)]
struct Place(usize);

impl Place {
    fn runner(self) -> &'static Runner {
        static DECODED: [OnceLock<Box<Runner>>; LISTINGS.len()] = [const { OnceLock::new() }; LISTINGS.len()];
        let Listing { name, json, .. } = LISTINGS[self.0];
        DECODED[self.0].get_or_init(|| serde_json::from_str(json).expect(name))
    }
}

fn listings() -> impl Iterator<Item = (Place, &'static Listing)> {
    (0..).map(Place).zip(LISTINGS)
}

static BY_PROGRAM: LazyLock<FxHashMap<&'static str, Vec<Place>>> = LazyLock::new(|| {
    let mut places: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for (place, listing) in listings() {
        listing.programs.iter().for_each(|program| places.entry(*program).or_default().push(place));
    }
    places
});

struct Hints {
    finder: HintFinder,
    /// In the order of the finder's hints.
    owners: Vec<Place>,
}

static HINTS: LazyLock<Hints> = LazyLock::new(|| {
    let hints_of = |(place, listing): (Place, &Listing)| listing.hints.iter().map(move |hint| (*hint, place));
    let (hints, owners) = listings().flat_map(hints_of).unzip();
    Hints { finder: HintFinder::new(hints), owners }
});

/// Reads the counted summary of a tool that has no file of its own.
pub fn unknown_tool() -> &'static Runner {
    static UNKNOWN: LazyLock<&Runner> = LazyLock::new(|| by_name("unknown").expect("it is in assets/runners"));
    &UNKNOWN
}

pub fn by_name(name: &str) -> Option<&'static Runner> {
    listings().find(|(_, listing)| listing.name == name).map(|(place, _)| place.runner())
}

/// The runner that `words` start, and how many of them name it.
pub fn by_command<'a>(words: impl Into<Invoked<'a>>) -> Option<(&'static Runner, usize)> {
    let invoked = words.into();
    let candidates = BY_PROGRAM.get(invoked.program)?.iter().map(|place| place.runner());
    let matching = candidates
        .filter_map(|runner| Some((runner, runner.command.opens.opening(invoked)?)))
        .filter(|(runner, _)| runner.command.applies_to(invoked.words));
    matching.max_by_key(|(runner, length)| (!runner.command.needs.is_empty(), *length, runner.kind == Kind::Test))
}

/// The runners whose own lines are in `output`, with where each first shows.
pub fn by_output(output: &str) -> Vec<(usize, &'static Runner)> {
    let mut found: Vec<(usize, &Runner)> = Vec::new();
    let mut hinted: Vec<_> = HINTS.finder.found_in(output);
    // A runner's hints are neighbours in the list.
    hinted.sort_unstable();
    hinted.dedup_by(|one, other| HINTS.owners[*one] == HINTS.owners[*other]);
    for runner in hinted.into_iter().map(|hint| HINTS.owners[hint].runner()) {
        found.extend(runner.output.signature.first(output).map(|offset| (offset, runner)));
    }
    found.order_by_key(|(offset, runner)| (*offset, &runner.name));
    found
}
