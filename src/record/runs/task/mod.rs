//! What a task, a script or a git hook ran, going by its output.

mod hooks;
mod named;
mod report;
mod streams;
mod tools;
mod whole;

pub use hooks::read_hooks;
pub use streams::Stream;

use super::common_lines::{COMMON, is_at_an_end};
use super::piece::Piece;
use super::role::Task;
use super::shares::Neighbours;
use super::{Outcome, Run, Taught};
use crate::record::shell::status::{Sign, StepStatus};
use named::named_run;
use report::Report;
use whole::Whole;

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
    let whole = Whole::new(task, piece, &report, &streams, neighbours);

    let mut runs = whole.runs_of_tools();
    hooks::add_listed(task, piece, &mut runs);
    let formats = whole.formats();
    if runs.is_empty() && whole.ran_no_tool() {
        return TaskReading { formats, ..TaskReading::default() };
    }
    if author == Author::Project {
        whole.add_named_runs(&mut runs);
    }
    runs.retain_mut(|run| whole.settle(run));
    TaskReading { may_hide_more: whole.may_hide_more(&runs), runs, formats }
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
    let has_ended = !matches!(piece.status, StepStatus::Pending | StepStatus::Killed);
    // Whatever is cut off or filtered out may have said that it failed.
    let shows_end = has_ended && !piece.view.cut.end && piece.status != StepStatus::Failed;
    for run in runs.iter_mut().filter(|run| run.kind == kind) {
        if let Some(offset) = taught.failure_in(piece.text).filter(|_| has_ended) {
            (run.outcome, run.deciding_offset) = (Outcome::Failed, Some(offset));
        } else if let (Outcome::Unknown(_), Some(offset), true) = (run.outcome, taught.pass_in(piece.text), shows_end) {
            (run.outcome, run.deciding_offset) = (Outcome::Passed, Some(offset));
        }
    }
}
