//! What a task, a script or a git hook ran, going by its output.

mod hooks;
mod report;
mod streams;
mod tools;

pub use hooks::read_hooks;
pub use streams::Stream;

use super::common_lines::{COMMON, is_at_an_end};
use super::piece::Piece;
use super::role::{Invocation, Task};
use super::scan::Scan;
use super::shares::Neighbours;
use super::{Kind, Outcome, Run, Taught, Unreadable, catalog};
use crate::record::shell::programs::PROGRAMS;
use crate::record::shell::status::{Sign, Status};
use itertools::Itertools;
use report::Report;
use streams::Label;
use tools::Tools;

/// Who wrote a script. The agent's own summary is no suite's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Author {
    Project,
    Agent,
}

#[derive(Default)]
pub struct TaskReading {
    pub runs: Vec<Run>,
    /// It may have run a check that is not among `runs`.
    pub may_hide_more: bool,
    pub formats: bool,
}

/// What the output shows of a task, before its status is known.
pub fn sign(task: &Task, neighbours: &Neighbours, text: &str) -> Sign {
    let rules = &COMMON.tasks;
    let has_failed = is_at_an_end(&rules.failed, text) && report::own_failure(task, neighbours, text).is_some();
    let is_announced = || report::headers(text).any(|(_, mut names)| names.any(|name| is_named(task, name)));
    if has_failed || is_at_an_end(&rules.not_run, text) {
        Sign::Error
    } else if task.runner.is_some() && neighbours.all().next().is_none() && is_announced() {
        Sign::Ran
    } else {
        Sign::None
    }
}

/// Where a task's output ends, if a heading shows that one of the `later` tasks begins.
pub fn end_before<'a>(task: &Task, later: impl Iterator<Item = &'a Task>, text: &str) -> Option<usize> {
    let later: Vec<_> = later.filter(|other| other.runner.is_some()).collect();
    task.runner.filter(|_| !later.is_empty())?;
    let mut headers = report::headers(text);
    let opens_later = |name: &str| !is_named(task, name) && later.iter().any(|other| is_named(other, name));
    headers.find(|(_, names)| names.clone().all(opens_later)).map(|(offset, _)| offset)
}

fn is_named(task: &Task, name: &str) -> bool {
    task.names.iter().any(|own| own == name)
}

pub fn read(task: &Task, piece: Piece, author: Author, neighbours: &Neighbours) -> TaskReading {
    let streams = streams::split(piece.text);
    let report = Report::read(task, piece, &streams[0].text, neighbours);
    let piece = Piece { status: report.status, ..piece };
    let parts: Vec<_> = streams.iter().map(|stream| Part::new(task, &report, stream)).collect();
    let tests_cut_short = parts.iter().filter(|part| part.is_test_cut_short()).count();
    let is_mixed = neighbours.all().next().is_some();
    let whole = Whole { task, piece, report: &report, parts, tests_cut_short, is_mixed };

    let mut runs = whole.runs_of_tools();
    hooks::add_listed(task, piece, &mut runs);
    let formats = task.formats || whole.parts.iter().any(|part| part.tools.formats);
    if runs.is_empty() && whole.ran_no_tool() {
        return TaskReading { formats, ..TaskReading::default() };
    }
    if author == Author::Project {
        whole.add_named_runs(&mut runs);
    }
    runs.retain_mut(|run| whole.settle(run));
    TaskReading { may_hide_more: whole.may_hide_more(&runs), runs, formats }
}

/// One labelled task, or all the lines that have no label.
struct Part<'a> {
    stream: &'a Stream<'a>,
    /// What it is named for.
    kinds: Vec<Kind>,
    tools: Tools,
    /// How it ended, if the task runner tells.
    status: Option<Status>,
}

impl<'a> Part<'a> {
    fn new(task: &Task, report: &Report, stream: &'a Stream<'a>) -> Self {
        let kinds = if stream.label == Label::None { task.kinds.clone() } else { Vec::from_iter(stream.label.kind()) };
        Self { tools: Tools::find(task, &kinds, &stream.text), status: report.status_of(stream), stream, kinds }
    }

    fn is_labelled(&self) -> bool {
        self.stream.label != Label::None
    }

    fn is_test_cut_short(&self) -> bool {
        let is_open_test = self.is_labelled() && self.status.is_none() && self.kinds == [Kind::Test];
        is_open_test && !self.tools.shows_summary(&self.stream.text)
    }

    fn is_package(&self) -> bool {
        matches!(self.stream.label, Label::Package(_))
    }
}

/// A step's tasks, all together.
struct Whole<'a> {
    task: &'a Task,
    piece: Piece<'a>,
    report: &'a Report<'a>,
    /// The first has no label.
    parts: Vec<Part<'a>>,
    tests_cut_short: usize,
    /// Another step's task printed some of the output.
    is_mixed: bool,
}

impl Whole<'_> {
    fn labelled(&self) -> &[Part<'_>] {
        &self.parts[1..]
    }

    /// One run for each known tool, however many packages it ran in.
    fn runs_of_tools(&self) -> Vec<Run> {
        let mut runs: Vec<Run> = Vec::new();
        for run in self.parts.iter().flat_map(|part| self.runs_of_part(part)) {
            match runs.iter_mut().find(|known| known.runner == run.runner) {
                Some(known) => known.merge(run),
                None => runs.push(run),
            }
        }
        runs
    }

    fn runs_of_part(&self, part: &Part) -> Vec<Run> {
        let (stream, status) = (part.stream, self.status_of(part));
        let piece =
            Piece { text: &stream.text, status, is_shared: self.piece.is_shared || part.is_labelled(), ..self.piece };
        let mut runs = part.tools.runs(self.task, &part.kinds, piece);
        let cached = stream.cached_task();
        for run in &mut runs {
            run.tasks.extend(cached.clone());
            match run.outcome {
                Outcome::Passed if part.is_labelled() => run.passing_tests.insert(0, stream.label.name().to_owned()),
                Outcome::Unknown(Unreadable::NoSummary) if status == Status::Unreached && part.is_labelled() => {
                    run.outcome = Outcome::Unknown(Unreadable::StoppedEarly);
                }
                _ => {}
            }
        }
        runs.into_iter().map(|run| stream.place(run)).collect()
    }

    fn status_of(&self, part: &Part) -> Status {
        match (part.status, self.piece.status) {
            (Some(status), _) => status,
            (None, Status::Failed) if part.is_labelled() && self.has_finished(part) => Status::Succeeded,
            // It may have been cut short when another task failed.
            (None, Status::Failed) if part.is_labelled() => Status::Unreached,
            (None, Status::Failed) if self.failed_kinds().next().is_some() => Status::Hidden,
            (None, status) => status,
        }
    }

    fn has_finished(&self, part: &Part) -> bool {
        !part.is_test_cut_short() && self.only_tests_are_unfinished()
    }

    /// The tasks that were left without a result are all accounted for by tests that show no summary.
    fn only_tests_are_unfinished(&self) -> bool {
        self.report.unfinished.is_some_and(|unfinished| self.tests_cut_short >= unfinished as usize)
    }

    /// What each failed task is named for.
    fn failed_kinds(&self) -> impl Iterator<Item = Option<Kind>> {
        let shown = self.labelled().iter().filter(|part| part.status == Some(Status::Failed));
        let listed = self.report.failed_tasks.iter().map(|name| Label::Package(name).kind());
        shown.map(|part| part.kinds.first().copied()).chain(listed)
    }

    /// The kinds that the command asks for, itself or through another task runner.
    fn asked_kinds(&self) -> Vec<Kind> {
        let announced = &self.report.announced_kinds;
        let inner = if announced.is_empty() { &self.parts[0].tools.delegated_kinds } else { announced };
        // Without labels or a tally, a failure does not tell how far a chain of tasks got.
        let is_told = self.piece.status == Status::Succeeded || self.report.unfinished.is_some();
        let inner = inner.iter().filter(|_| is_told && self.task.kinds.is_empty() && !self.is_mixed);
        let own_tasks = self.labelled().iter().filter(|part| !part.is_package()).flat_map(|part| &part.kinds);
        self.task.kinds.iter().chain(inner).chain(own_tasks).copied().unique().collect()
    }

    fn has_unknown_commands(&self) -> bool {
        self.parts.iter().any(|part| part.tools.has_unknown)
    }

    fn announces_commands(&self) -> bool {
        self.parts.iter().any(|part| part.tools.announcements > 0)
    }

    /// The task is missing, or it only echoes.
    fn ran_no_tool(&self) -> bool {
        let text = self.piece.text;
        let could_not_start =
            self.piece.status != Status::Succeeded && is_at_an_end(&catalog::unknown_tool().output.not_run, text);
        let is_all_inert = self.announces_commands()
            && !self.has_unknown_commands()
            && self.parts.iter().all(|part| part.tools.is_empty() && part.tools.delegated_kinds.is_empty());
        is_all_inert || could_not_start || is_at_an_end(&COMMON.tasks.not_run, text)
    }

    /// A tool that we don't know is a run if it prints a counted summary, or has a telling name and a known end.
    fn add_named_runs(&self, runs: &mut Vec<Run>) {
        let has_tests = runs.iter().any(|run| run.kind == Kind::Test);
        let summarised = self.parts.iter().filter(|_| !has_tests).filter_map(|part| self.summarised_tests(part));
        let counted = summarised.reduce(|mut all, run| {
            all.merge(run);
            all
        });
        let mut kinds = self.asked_kinds();
        if counted.is_some() && kinds.is_empty() {
            kinds.push(Kind::Test);
        }
        kinds.extend(self.failed_kinds().flatten());
        let named: Vec<_> = kinds
            .into_iter()
            .unique()
            .filter_map(|kind| match &counted {
                Some(run) if kind == Kind::Test => Some(run.clone()),
                _ => self.run_by_name(kind, runs),
            })
            .collect();
        runs.extend(named);
    }

    fn summarised_tests(&self, part: &Part) -> Option<Run> {
        let text = &*part.stream.text;
        if Scan::new(catalog::unknown_tool(), text).sign() == Sign::None {
            return None;
        }
        let piece = Piece { text, status: self.status_of(part), ..self.piece };
        let piece = if part.kinds == [Kind::Test] { piece } else { piece.without_blame() };
        named_run(self.task, Kind::Test, piece).map(|run| part.stream.place(run))
    }

    /// The run of a kind that is known only by a task's name, unless the `known` runs tell all that there is.
    fn run_by_name(&self, kind: Kind, known: &[Run]) -> Option<Run> {
        let status = self.status_of_kind(kind, known)?;
        let is_program = self.task.runner.is_none();
        if is_program && matches!(status, Status::Hidden | Status::Unreached | Status::Pending) {
            return None;
        }
        let stream = self.parts[0].stream;
        let mut run = named_run(self.task, kind, Piece { status, text: &stream.text, ..self.piece })?;
        let tools_passed = !known.is_empty() && known.iter().all(|run| run.outcome == Outcome::Passed);
        let is_all_known = kind != Kind::Test && tools_passed && !self.has_unknown_commands();
        if is_all_known && self.piece.status == Status::Hidden && matches!(run.outcome, Outcome::Unknown(_)) {
            run.outcome = Outcome::Passed;
        }
        if status == Status::Unreached && self.piece.status == Status::Failed {
            run.outcome = Outcome::Unknown(Unreadable::StoppedEarly);
        }
        let failure = self.report.failure_offset.filter(|_| run.outcome == Outcome::Failed);
        run.deciding_offset = run.deciding_offset.or(failure);
        let parts = self.labelled().iter().filter(|part| part.kinds == [kind]);
        run.tasks = parts.filter_map(|part| part.stream.cached_task()).collect();
        Some(stream.place(run))
    }

    /// How the tasks of one kind ended. Nothing if they never started, or the `known` runs say it already.
    fn status_of_kind(&self, kind: Kind, known: &[Run]) -> Option<Status> {
        let has_failed = |run: &Run| run.outcome == Outcome::Failed;
        let is_known = known.iter().any(|run| run.kind == kind);
        let parts: Vec<_> = self.labelled().iter().filter(|part| part.kinds == [kind]).collect();
        if self.failed_kinds().any(|failed| failed == Some(kind)) {
            return (!known.iter().any(|run| run.kind == kind && has_failed(run))).then_some(Status::Failed);
        }
        if self.piece.status != Status::Failed {
            let has_all_passed = !parts.is_empty()
                && !self.piece.view.cut.end
                && self.piece.status == Status::Hidden
                && parts.iter().all(|part| part.status == Some(Status::Succeeded));
            return (!is_known).then_some(if has_all_passed { Status::Succeeded } else { self.piece.status });
        }
        if self.failed_kinds().next().is_some() {
            let has_finished = !parts.is_empty() && parts.iter().all(|part| self.status_of(part) == Status::Succeeded);
            return (!is_known).then_some(if has_finished { Status::Succeeded } else { Status::Unreached });
        }
        let tool_failed = known.iter().any(has_failed);
        match kind {
            // One of several linters can fail the task in a format that we don't know.
            Kind::Lint if !tool_failed && self.task.kinds == [kind] => Some(Status::Failed),
            _ if is_known => None,
            // A script before the tests that fails stops them from starting.
            Kind::Test if tool_failed && !known.iter().any(|run| run.kind == Kind::Build) => None,
            _ if self.task.kinds == [kind] => Some(Status::Failed),
            _ => Some(Status::Hidden),
        }
    }

    /// Holds a run against what is known of the step as a whole. False if it is not worth keeping.
    fn settle(&self, run: &mut Run) -> bool {
        run.task = Some(self.task.label.clone());
        let has_packages = self.parts.iter().any(Part::is_package);
        let arguments = self.piece.step.arguments();
        let is_repeated = self.piece.step.repeats || PROGRAMS.arguments.every_package.any_in(arguments);
        let cut = self.piece.view.cut;
        match self.piece.status {
            Status::Succeeded => {}
            Status::Pending if has_packages => run.doubt_pass(Unreadable::Pending),
            Status::Killed if has_packages => run.doubt_pass(Unreadable::Killed),
            Status::Failed if self.left_unfinished(run.kind) => {
                run.unfinished = self.report.unfinished.unwrap_or(0);
                run.doubt_pass(Unreadable::StoppedEarly);
            }
            Status::Hidden | Status::Unreached if has_packages && cut.end => run.doubt_pass(Unreadable::Cut),
            _ if is_repeated && cut.any() => run.doubt_pass(Unreadable::Cut),
            _ => {}
        }
        if matches!(run.outcome, Outcome::Unknown(Unreadable::NoSummary)) && run.unfinished > 0 {
            run.outcome = Outcome::Unknown(Unreadable::StoppedEarly);
        }
        // A task that only ran for the sake of another tells nothing by not finishing.
        let is_dependency = has_packages && !self.task.kinds.is_empty() && !self.task.kinds.contains(&run.kind);
        !(is_dependency && matches!(run.outcome, Outcome::Unknown(_)))
    }

    /// Whether a task of this kind may be among those that the task runner left without a result.
    fn left_unfinished(&self, kind: Kind) -> bool {
        let report = self.report;
        match (report.unfinished, &report.unfinished_tasks[..]) {
            // It does not say, or that part is cut off, and a failure in one package stops the others.
            (None, _) => self.parts.iter().any(Part::is_package),
            (Some(0), _) => false,
            (_, []) => kind == Kind::Test || !self.only_tests_are_unfinished(),
            (_, names) => names.iter().any(|name| Label::Package(name).kind() == Some(kind)),
        }
    }

    fn may_hide_more(&self, runs: &[Run]) -> bool {
        let task = self.task;
        let is_named = !task.kinds.is_empty();
        if task.formats && !is_named {
            return false;
        }
        let is_told_in_full = self.announces_commands() && self.piece.view.is_whole() && !self.has_unknown_commands();
        let is_headed = !self.report.announced_kinds.is_empty() && self.labelled().iter().any(Part::is_package);
        runs.is_empty() || !(is_named || is_told_in_full || is_headed)
    }
}

/// The run of a tool that we don't know, under its task's name. Only a test's summary is read.
fn named_run(task: &Task, kind: Kind, piece: Piece) -> Option<Run> {
    let invocation = Invocation { scope: task.scope.clone(), ..Invocation::of(catalog::unknown_tool()) };
    let scan = match kind {
        Kind::Test => Scan::new(invocation.runner, piece.text),
        _ => Scan::condensed(invocation.runner, piece.text),
    };
    let language = task.runner.and_then(|runner| runner.language.as_ref());
    Some(Run {
        kind,
        runner: task.label.clone(),
        task: Some(task.label.clone()),
        languages: language.map_or(&[], std::slice::from_ref),
        checks_types: kind == Kind::Typecheck,
        ..piece.run(&invocation, &scan)?
    })
}

/// Holds the reading of a command that the user has explained against what they said of it.
pub fn apply_lesson(taught: &Taught, task: &Task, piece: Piece, reading: &mut TaskReading) {
    let Some(kind) = taught.kind() else { return };
    let runs = &mut reading.runs;
    if !runs.iter().any(|run| run.kind == kind) {
        if !reading.may_hide_more && runs.is_empty() {
            return;
        }
        runs.extend(named_run(task, kind, piece));
    }
    reading.may_hide_more = false;
    let has_ended = !matches!(piece.status, Status::Pending | Status::Killed);
    // Whatever is cut off or filtered out may have said that it failed.
    let shows_end = has_ended && !piece.view.cut.end && piece.status != Status::Failed;
    for run in runs.iter_mut().filter(|run| run.kind == kind) {
        if let Some(offset) = taught.failure_in(piece.text).filter(|_| has_ended) {
            (run.outcome, run.deciding_offset) = (Outcome::Failed, Some(offset));
        } else if let (Outcome::Unknown(_), Some(offset), true) = (run.outcome, taught.pass_in(piece.text), shows_end) {
            (run.outcome, run.deciding_offset) = (Outcome::Passed, Some(offset));
        }
    }
}
