//! Runs of tools that we don't know, going by a counted summary or by the name of their task.

use super::whole::{Part, Whole};
use crate::record::runs::piece::Piece;
use crate::record::runs::role::{Invocation, Task};
use crate::record::runs::scan::Scan;
use crate::record::runs::{Kind, Outcome, Run, Unreadable, catalog};
use crate::record::shell::status::{Sign, StepStatus};
use itertools::Itertools;

impl Whole<'_> {
    /// A tool that we don't know is a run if it prints a counted summary, or has a telling name and a known end.
    pub fn add_named_runs(&self, runs: &mut Vec<Run>) {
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
        if is_program && matches!(status, StepStatus::Hidden | StepStatus::Unreached | StepStatus::Pending) {
            return None;
        }
        let stream = self.parts[0].stream;
        let mut run = named_run(self.task, kind, Piece { status, text: &stream.text, ..self.piece })?;
        let tools_passed = !known.is_empty() && known.iter().all(|run| run.outcome == Outcome::Passed);
        let is_all_known = kind != Kind::Test && tools_passed && !self.has_unknown_commands();
        if is_all_known && self.piece.status == StepStatus::Hidden && matches!(run.outcome, Outcome::Unknown(_)) {
            run.outcome = Outcome::Passed;
        }
        if status == StepStatus::Unreached && self.piece.status == StepStatus::Failed {
            run.outcome = Outcome::Unknown(Unreadable::StoppedEarly);
        }
        let failure = self.report.failure_offset.filter(|_| run.outcome == Outcome::Failed);
        run.deciding_offset = run.deciding_offset.or(failure);
        let parts = self.labelled().iter().filter(|part| part.kinds == [kind]);
        run.tasks = parts.filter_map(|part| part.stream.cached_task()).collect();
        Some(stream.place(run))
    }

    /// How the tasks of one kind ended. Nothing if they never started, or the `known` runs say it already.
    fn status_of_kind(&self, kind: Kind, known: &[Run]) -> Option<StepStatus> {
        let has_failed = |run: &Run| run.outcome == Outcome::Failed;
        let is_known = known.iter().any(|run| run.kind == kind);
        let parts: Vec<_> = self.labelled().iter().filter(|part| part.kinds == [kind]).collect();
        if self.failed_kinds().any(|failed| failed == Some(kind)) {
            return (!known.iter().any(|run| run.kind == kind && has_failed(run))).then_some(StepStatus::Failed);
        }
        if self.piece.status != StepStatus::Failed {
            let has_all_passed = !parts.is_empty()
                && !self.piece.view.cut.end
                && self.piece.status == StepStatus::Hidden
                && parts.iter().all(|part| part.status == Some(StepStatus::Succeeded));
            return (!is_known).then_some(if has_all_passed { StepStatus::Succeeded } else { self.piece.status });
        }
        if self.failed_kinds().next().is_some() {
            let has_finished =
                !parts.is_empty() && parts.iter().all(|part| self.status_of(part) == StepStatus::Succeeded);
            return (!is_known).then_some(if has_finished { StepStatus::Succeeded } else { StepStatus::Unreached });
        }
        let tool_failed = known.iter().any(has_failed);
        match kind {
            // One of several linters can fail the task in a format that we don't know.
            Kind::Lint if !tool_failed && self.task.kinds == [kind] => Some(StepStatus::Failed),
            _ if is_known => None,
            // A script before the tests that fails stops them from starting.
            Kind::Test if tool_failed && !known.iter().any(|run| run.kind == Kind::Build) => None,
            _ if self.task.kinds == [kind] => Some(StepStatus::Failed),
            _ => Some(StepStatus::Hidden),
        }
    }
}

/// The run of a tool that we don't know, under its task's name. Only a test's summary is read.
pub fn named_run(task: &Task, kind: Kind, piece: Piece) -> Option<Run> {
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
