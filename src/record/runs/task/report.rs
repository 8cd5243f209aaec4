//! What a task runner says in its own name: which tasks it set out to run, and how they ended.

use super::streams::{Label, Stream};
use crate::base::assets::Patterns;
use crate::base::text::{line_at, line_range};
use crate::record::runs::Kind;
use crate::record::runs::common_lines::{COMMON, ends, is_at_an_end};
use crate::record::runs::piece::Piece;
use crate::record::runs::role::{Task, kind_named};
use crate::record::runs::shares::Neighbours;
use crate::record::shell::Stderr;
use crate::record::shell::programs::PROGRAMS;
use crate::record::shell::status::StepStatus;

const MAX_HEADERS: usize = 64;
const MAX_LISTED_TASKS: usize = 512;
/// A task runner's word of failure takes up to this many of the last lines.
const CLOSING_LINES: usize = 6;

pub struct Report<'a> {
    /// How the step ended, going by its exit code or else by these lines.
    pub status: StepStatus,
    /// Where the task runner says that it failed.
    pub failure_offset: Option<usize>,
    /// The kinds of the tasks that its heading names.
    pub announced_kinds: Vec<Kind>,
    /// It counts the tasks that it ran, so what looks like a task's label is one.
    pub has_tally: bool,
    pub failed_tasks: Vec<&'a str>,
    /// The tasks left without a result, if it tells their names.
    pub unfinished_tasks: Vec<&'a str>,
    /// How many were left without a result, if it accounts for every task.
    pub unfinished: Option<u32>,
}

impl<'a> Report<'a> {
    /// `text` holds the lines that have no label.
    pub fn read(task: &Task, piece: Piece, text: &'a str, neighbours: &Neighbours) -> Self {
        let rules = &COMMON.tasks;
        let may_have_failed = piece.status != StepStatus::Succeeded;
        let labels_in = |lists: &Patterns| -> Vec<&'a str> {
            let lists = lists.groups(text).filter(|_| may_have_failed);
            lists
                .flat_map(|list| text[list].split([',', ' ', '\n']))
                .filter(|word| word.len() > 1)
                .take(MAX_LISTED_TASKS)
                .collect()
        };
        let not_successful = tasks_not_successful(text);
        let mut report = Self {
            has_tally: not_successful.is_some(),
            status: piece.status,
            failure_offset: None,
            announced_kinds: headers(text).flat_map(|(_, names)| names).filter_map(kind_named).collect(),
            failed_tasks: labels_in(&rules.failed_list),
            unfinished_tasks: labels_in(&rules.unfinished_list),
            unfinished: None,
        };
        if !may_have_failed {
            return report;
        }
        report.unfinished = match not_successful {
            Some(count) => Some(count.saturating_sub(report.failed_tasks.len().max(1) as u32)),
            None => (!report.failed_tasks.is_empty()).then_some(report.unfinished_tasks.len() as u32),
        };
        // The label that tells whose failure it is may have been taken off `text`.
        let is_own = neighbours.all().next().is_none() || own_failure(task, neighbours, piece.text).is_some();
        if task.runner.is_some() && is_own {
            report.failure_offset = own_failure(task, neighbours, text).or_else(|| rules.failed.first(text));
        }
        let says_failed = report.failure_offset.is_some() || not_successful.is_some_and(|count| count > 0);
        let says_passed = || {
            let is_said = not_successful == Some(0) || (task.runner.is_some() && ends_with_pass(piece, text));
            (is_said && neighbours.later.is_empty()) || would_have_told_failure(task, piece)
        };
        report.status = match piece.status {
            StepStatus::Hidden | StepStatus::Unreached if says_failed => StepStatus::Failed,
            StepStatus::Hidden if says_passed() => StepStatus::Succeeded,
            status => status,
        };
        report
    }

    /// How a labelled task ended, if that is told.
    pub fn status_of(&self, stream: &Stream) -> Option<StepStatus> {
        let rules = &COMMON.tasks;
        let is_among = |labels: &[&str]| labels.iter().any(|label| is_same_task(label, stream.label));
        if stream.label == Label::None {
            None
        } else if self.status == StepStatus::Succeeded {
            Some(StepStatus::Succeeded)
        } else if is_among(&self.failed_tasks) {
            Some(StepStatus::Failed)
        } else if is_among(&self.unfinished_tasks) {
            Some(StepStatus::NotRun)
        } else if self.failed_tasks.is_empty() && says_failed(&stream.text) {
            // Where the failed tasks are listed, any other that says so was cut short.
            Some(StepStatus::Failed)
        } else {
            let is_listed_in_full = self.unfinished == Some(self.unfinished_tasks.len() as u32);
            let says_passed =
                || rules.task_passed.is_match(last_line(&stream.text)) || rules.replayed.is_match(&stream.text);
            (is_listed_in_full || says_passed()).then_some(StepStatus::Succeeded)
        }
    }
}

fn says_failed(text: &str) -> bool {
    COMMON.tasks.failed.is_match(text) || COMMON.tasks.task_failed.is_match(last_line(text))
}

fn last_line(text: &str) -> &str {
    line_at(text, text.trim_end().len())
}

/// A list writes `web#test` for the label `web:test`.
fn is_same_task(listed: &str, label: Label) -> bool {
    listed.replace('#', ":") == label.name()
}

/// Where each heading is, and the tasks that it names.
pub fn headers(text: &str) -> impl Iterator<Item = (usize, impl Iterator<Item = &str> + Clone)> {
    let groups = COMMON.tasks.header.groups(text).take(MAX_HEADERS);
    groups.map(|names| (line_range(text, names.start).start, text[names].split(", ")))
}

fn tasks_not_successful(text: &str) -> Option<u32> {
    let tally = &text[COMMON.tasks.tally.groups(text).last()?];
    let mut numbers = tally.split(' ').filter_map(|word| word.parse::<u32>().ok());
    let (successful, total) = (numbers.next()?, numbers.next()?);
    (total > 0).then(|| total.saturating_sub(successful))
}

/// Where a task runner says that this task failed, and not another whose output is mixed with it.
pub fn own_failure(task: &Task, neighbours: &Neighbours, text: &str) -> Option<usize> {
    let failures = &COMMON.tasks.failed;
    if neighbours.all().next().is_none() {
        return failures.first(text);
    }
    failures.starts(text).find(|&offset| {
        let name = failures.opening(line_at(text, offset)).map_or("", |(_, name)| name);
        let is_named = |task: &Task| task.names.iter().any(|own| is_or_is_part_of(name, own));
        let closes_output = || text[offset..].trim_end().lines().nth(CLOSING_LINES).is_none();
        let is_exactly = |task: &Task| task.names.iter().any(|own| own == name);
        if neighbours.all().any(is_exactly) && !is_exactly(task) {
            return false;
        }
        is_named(task) || (!neighbours.all().any(is_named) && neighbours.later.is_empty() && closes_output())
    })
}

/// `test:unit:fast` is a part of `test:unit`.
fn is_or_is_part_of(name: &str, whole: &str) -> bool {
    name.strip_prefix(whole).is_some_and(|rest| rest.is_empty() || rest.starts_with(':'))
}

fn ends_with_pass(piece: Piece, text: &str) -> bool {
    // A filter or a labelled line may hold the word of failure that goes with such a line.
    is_at_an_end(&COMMON.tasks.passed, text) && !piece.view.is_selective() && !says_failed_anywhere(piece.text)
}

fn says_failed_anywhere(output: &str) -> bool {
    ends(output).iter().flat_map(|end| end.lines()).any(|line| {
        let unlabelled = line.split_once(' ').map_or(line, |(_, rest)| rest);
        COMMON.tasks.failed.is_match(line) || COMMON.tasks.failed.is_match(unlabelled)
    })
}

/// The end of the output is there, and this task runner never fails without saying so at the end.
/// That is not enough for tests, which can also end well by running nothing.
fn would_have_told_failure(task: &Task, piece: Piece) -> bool {
    let (step, view) = (piece.step, piece.view);
    let is_plain_check = !task.kinds.is_empty() && !task.kinds.contains(&Kind::Test);
    let shows_end = !view.cut.end && !view.is_selective() && step.stderr != Stderr::Lost && !piece.is_shared;
    is_plain_check
        && task.runner.is_some_and(|runner| runner.tells_failure)
        && shows_end
        && !piece.text.trim().is_empty()
        && !step.has_time_limit()
        && !PROGRAMS.arguments.silences.any_in(step.arguments())
        && !says_failed_anywhere(piece.text)
        && !is_at_an_end(&COMMON.lines.crashed, piece.text)
        && !is_at_an_end(&COMMON.tasks.not_run, piece.text)
        && !is_at_an_end(&COMMON.lines.trouble, piece.text)
}
