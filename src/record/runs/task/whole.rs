//! A step's tasks taken together: how each ended, and what that leaves of each tool's run.

use super::report::Report;
use super::streams::{Label, Stream};
use super::tools::Tools;
use crate::record::runs::common_lines::{COMMON, is_at_an_end};
use crate::record::runs::passing::PassingTests;
use crate::record::runs::piece::Piece;
use crate::record::runs::role::Task;
use crate::record::runs::shares::Neighbours;
use crate::record::runs::{Kind, Outcome, Run, Unreadable, catalog};
use crate::record::shell::programs::PROGRAMS;
use crate::record::shell::status::StepStatus;
use itertools::Itertools;

/// One labelled task, or all the lines that have no label.
pub struct Part<'a> {
    pub stream: &'a Stream<'a>,
    /// What it is named for.
    pub kinds: Vec<Kind>,
    tools: Tools,
    /// How it ended, if the task runner tells.
    pub status: Option<StepStatus>,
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
pub struct Whole<'a> {
    pub task: &'a Task,
    pub piece: Piece<'a>,
    pub report: &'a Report<'a>,
    /// The first has no label.
    pub parts: Vec<Part<'a>>,
    tests_cut_short: usize,
    /// Another step's task printed some of the output.
    is_mixed: bool,
}

impl<'a> Whole<'a> {
    pub fn new(
        task: &'a Task,
        piece: Piece<'a>,
        report: &'a Report<'a>,
        streams: &'a [Stream<'a>],
        neighbours: &Neighbours,
    ) -> Self {
        let parts: Vec<_> = streams.iter().map(|stream| Part::new(task, report, stream)).collect();
        let tests_cut_short = parts.iter().filter(|part| part.is_test_cut_short()).count();
        Self { task, piece, report, parts, tests_cut_short, is_mixed: neighbours.all().next().is_some() }
    }

    pub fn formats(&self) -> bool {
        self.task.formats || self.parts.iter().any(|part| part.tools.formats)
    }

    pub fn labelled(&self) -> &[Part<'_>] {
        &self.parts[1..]
    }

    /// One run for each known tool, however many packages it ran in.
    pub fn runs_of_tools(&self) -> Vec<Run> {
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
                Outcome::Passed if part.is_labelled() => {
                    run.passing_tests.add(PassingTests::named(vec![stream.label.name().to_owned()]))
                }
                Outcome::Unknown(Unreadable::NoSummary) if status == StepStatus::Unreached && part.is_labelled() => {
                    run.outcome = Outcome::Unknown(Unreadable::StoppedEarly);
                }
                _ => {}
            }
        }
        runs.into_iter().map(|run| stream.place(run)).collect()
    }

    pub fn status_of(&self, part: &Part) -> StepStatus {
        match (part.status, self.piece.status) {
            (Some(status), _) => status,
            (None, StepStatus::Failed) if part.is_labelled() && self.has_finished(part) => StepStatus::Succeeded,
            // It may have been cut short when another task failed.
            (None, StepStatus::Failed) if part.is_labelled() => StepStatus::Unreached,
            (None, StepStatus::Failed) if self.failed_kinds().next().is_some() => StepStatus::Hidden,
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
    pub fn failed_kinds(&self) -> impl Iterator<Item = Option<Kind>> {
        let shown = self.labelled().iter().filter(|part| part.status == Some(StepStatus::Failed));
        let listed = self.report.failed_tasks.iter().map(|name| Label::Package(name).kind());
        shown.map(|part| part.kinds.first().copied()).chain(listed)
    }

    /// The kinds that the command asks for, itself or through another task runner.
    pub fn asked_kinds(&self) -> Vec<Kind> {
        let announced = &self.report.announced_kinds;
        let inner = if announced.is_empty() { &self.parts[0].tools.delegated_kinds } else { announced };
        // Without labels or a tally, a failure does not tell how far a chain of tasks got.
        let is_told = self.piece.status == StepStatus::Succeeded || self.report.unfinished.is_some();
        let inner = inner.iter().filter(|_| is_told && self.task.kinds.is_empty() && !self.is_mixed);
        // A package's task may only have run for the sake of the one that was asked for.
        let is_asked = |part: &&Part| {
            !part.is_package() || (self.task.kinds.is_empty() && self.report.has_tally && !self.is_mixed)
        };
        let own_tasks = self.labelled().iter().filter(is_asked).flat_map(|part| &part.kinds);
        self.task.kinds.iter().chain(inner).chain(own_tasks).copied().unique().collect()
    }

    pub fn has_unknown_commands(&self) -> bool {
        self.parts.iter().any(|part| part.tools.has_unknown)
    }

    fn announces_commands(&self) -> bool {
        self.parts.iter().any(|part| part.tools.announcements > 0)
    }

    /// The task is missing, or it only echoes.
    pub fn ran_no_tool(&self) -> bool {
        let text = self.piece.text;
        let could_not_start =
            self.piece.status != StepStatus::Succeeded && is_at_an_end(&catalog::unknown_tool().output.not_run, text);
        let is_all_inert = self.announces_commands()
            && !self.has_unknown_commands()
            && self.parts.iter().all(|part| part.tools.is_empty() && part.tools.delegated_kinds.is_empty());
        is_all_inert || could_not_start || is_at_an_end(&COMMON.tasks.not_run, text)
    }

    /// Holds a run against what is known of the step as a whole. False if it is not worth keeping.
    pub fn settle(&self, run: &mut Run) -> bool {
        run.task = Some(self.task.label.clone());
        let has_packages = self.parts.iter().any(Part::is_package);
        let arguments = self.piece.step.arguments();
        let is_repeated = self.piece.step.repeats || PROGRAMS.arguments.every_package.any_in(arguments);
        let cut = self.piece.view.cut;
        match self.piece.status {
            StepStatus::Succeeded => {}
            StepStatus::Pending if has_packages => run.doubt_pass(Unreadable::Pending),
            StepStatus::Killed if has_packages => run.doubt_pass(Unreadable::Killed),
            StepStatus::Failed if self.left_unfinished(run.kind) => {
                run.unfinished = self.report.unfinished.unwrap_or(0);
                run.doubt_pass(Unreadable::StoppedEarly);
            }
            StepStatus::Hidden | StepStatus::Unreached if has_packages && cut.end => run.doubt_pass(Unreadable::Cut),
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

    pub fn may_hide_more(&self, runs: &[Run]) -> bool {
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
