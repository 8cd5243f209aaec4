//! One execution of a test, build, lint or typecheck tool.

use super::Counts;
use super::common_lines::last_error;
use super::passing::PassingTests;
use crate::base::filetype::{self, FileType};
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::EnumString,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Test,
    Build,
    Lint,
    Typecheck,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Test => "test",
            Self::Build => "build",
            Self::Lint => "lint",
            Self::Typecheck => "typecheck",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Passed,
    Failed,
    /// It executed no tests.
    Empty,
    Unknown(Unreadable),
}

impl Outcome {
    /// Of several parts of a run, the gravest decides.
    fn gravity(self) -> u8 {
        match self {
            Self::Empty => 0,
            Self::Passed => 1,
            Self::Unknown(_) => 2,
            Self::Failed => 3,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Empty => "empty",
            Self::Unknown(_) => "unknown",
        }
    }
}

/// Why an outcome is unknown.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Unreadable {
    Killed,
    Pending,
    Cut,
    Filtered,
    /// A filter that would have let an error through showed none.
    NoErrorShown,
    Redirected,
    NoSummary,
    /// A task runner stopped and left tasks without a result.
    StoppedEarly,
    /// It printed a crash, a usage text or an error of its own in place of a result.
    Crashed,
}

/// Where a run took place.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Site {
    #[default]
    Local,
    /// The command only fetched the result.
    Ci,
}

/// What a run's `scope` does. Of several that apply, the last listed here is given.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Selection {
    #[default]
    Whole,
    /// It names folders or packages only.
    Folders,
    /// It leaves things out.
    Excluding,
    /// It names files or tests.
    Picked,
    /// It runs again what failed last time.
    LastFailed,
}

/// A task whose result its runner keeps under a hash of the inputs.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CachedTask {
    pub name: String,
    /// Empty if the runner prints none.
    pub hash: String,
    /// The result came from the cache.
    pub is_replay: bool,
}

#[derive(Debug, Clone)]
pub struct Run {
    /// Which step of the command it was.
    pub step: usize,
    pub kind: Kind,
    pub runner: String,
    /// The task or script that started it.
    pub task: Option<String>,
    /// What it can load. None means any file.
    pub languages: &'static [String],
    pub compiles: bool,
    pub formats: bool,
    pub dir: String,
    /// The words that pick some of the tests. None means the whole suite.
    pub scope: Vec<String>,
    /// The same for the command that a task says it ran, which `scope` leaves out if it is the project's usual task.
    pub inner_scope: Vec<String>,
    pub outcome: Outcome,
    pub counts: Option<Counts>,
    /// The counts are the whole run's: not from cut output, nor from a run that stopped early.
    pub counted_in_full: bool,
    /// Passes in each summary, when there are several or some may be cut off.
    pub parts: Vec<u32>,
    pub failing_tests: Vec<String>,
    /// Where the deciding line is in the cleaned output.
    pub deciding_offset: Option<usize>,
    pub exit_hidden: bool,
    pub site: Site,
    /// A pass shows that there are no type errors.
    pub checks_types: bool,
    /// It builds nothing, so it tests whatever was built last.
    pub uses_last_build: bool,
    pub drives_browser: bool,
    pub tasks: Vec<CachedTask>,
    /// How many tasks a task runner left without a result when it stopped.
    pub unfinished: u32,
    /// Absolute project folders that the tool says it ran in or compiled.
    pub printed_dirs: Vec<String>,
    pub passing_tests: PassingTests,
    /// The total percentages that it printed.
    pub coverage: Vec<f32>,
    pub selection: Selection,
    /// False if it is known only by its task's name or by a generic summary.
    pub is_known_tool: bool,
}

impl Run {
    /// A run of which nothing more is known.
    pub fn new(kind: Kind, runner: String, outcome: Outcome) -> Self {
        Self {
            step: 0,
            kind,
            runner,
            task: None,
            languages: &[],
            compiles: false,
            formats: false,
            dir: String::new(),
            scope: Vec::new(),
            inner_scope: Vec::new(),
            outcome,
            counts: None,
            counted_in_full: false,
            parts: Vec::new(),
            failing_tests: Vec::new(),
            deciding_offset: None,
            exit_hidden: false,
            site: Site::Local,
            checks_types: kind == Kind::Typecheck,
            uses_last_build: false,
            drives_browser: false,
            tasks: Vec::new(),
            unfinished: 0,
            printed_dirs: Vec::new(),
            passing_tests: PassingTests::default(),
            coverage: Vec::new(),
            selection: Selection::Whole,
            is_known_tool: false,
        }
    }

    /// Some runners name the failing files too, which say less than the tests in them.
    pub fn failing_names(&self) -> impl Iterator<Item = &String> {
        let is_file = |name: &String| !name.contains(' ') && matches!(filetype::of(name), FileType::Source(_));
        let are_all_files = self.failing_tests.iter().all(is_file);
        self.failing_tests.iter().filter(move |name| are_all_files || !is_file(name))
    }

    /// Where its `output` says what went wrong.
    pub fn error_in(&self, output: &str) -> Option<Range<usize>> {
        (self.outcome == Outcome::Failed).then(|| last_error(output, self.deciding_offset.unwrap_or(output.len())))?
    }

    /// Takes in another execution of the same tool by the same task, as in each package of a workspace.
    pub(super) fn merge(&mut self, other: Self) {
        if other.outcome.gravity() > self.outcome.gravity() {
            (self.outcome, self.deciding_offset) = (other.outcome, other.deciding_offset);
        }
        if self.parts.is_empty() {
            self.parts.extend(self.counts.map(|counts| counts.passed));
        }
        self.parts.extend(other.parts.into_iter().chain(other.counts.map(|counts| counts.passed)));
        self.counts = self.counts.into_iter().chain(other.counts).reduce(Counts::plus);
        self.counted_in_full &= other.counted_in_full;
        self.inner_scope.extend(other.inner_scope);
        self.failing_tests.extend(other.failing_tests);
        self.passing_tests.add(other.passing_tests);
        self.printed_dirs.extend(other.printed_dirs);
        self.coverage.extend(other.coverage);
        self.tasks.extend(other.tasks);
    }

    /// Takes back a pass, when the run as a whole may hold more than was seen.
    pub(super) fn doubt_pass(&mut self, why: Unreadable) {
        if matches!(self.outcome, Outcome::Passed | Outcome::Empty) {
            self.outcome = Outcome::Unknown(why);
        }
        self.counted_in_full = false;
    }
}
