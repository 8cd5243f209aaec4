//! Shares a line's one output among its steps, and finds in each share a sign of how the step ended.

use super::complaints::complains;
use super::role::{self, Invocation, Role, Task};
use super::scan::Scan;
use super::{Kind, Taught, brief_name, catalog, git_sign, logs, segments, task};
use crate::base::text;
use crate::record::shell::programs::PROGRAMS;
use crate::record::shell::status::Sign;
use crate::record::shell::view::View;
use crate::record::shell::{Join, Sink, Step};
use crate::record::timeline::{Command, Exit};
use std::ops::Range;

/// One step, with the part of the output that it can have printed.
pub struct Share<'a> {
    pub step: &'a Step,
    pub role: Role,
    pub taught: Option<&'a Taught>,
    pub part: Range<usize>,
    pub view: View,
    pub sign: Sign,
    /// A runner's lines in its part.
    pub scan: Option<Scan<'a>>,
    /// It prints the log of an earlier step of the line.
    pub shows_own_log: bool,
    /// A log that it prints, which no step of the line wrote.
    pub other_log: Option<String>,
}

impl Share<'_> {
    pub fn overlaps(&self, other: &Self) -> bool {
        !std::ptr::eq(self, other) && self.part.start < other.part.end && other.part.start < self.part.end
    }

    /// Some of its part may be its own. What an `echo` printed is in no part.
    pub fn may_print(&self) -> bool {
        let writes_elsewhere = matches!(self.role, Role::Inert) && self.step.stdout != Sink::Shown;
        !(writes_elsewhere || self.shows_own_log || PROGRAMS.mute.matches(&self.step.words))
    }

    pub fn task(&self) -> Option<&Task> {
        match &self.role {
            Role::Task(task) => Some(task),
            _ => None,
        }
    }

    pub fn tool(&self) -> Option<&Invocation> {
        match &self.role {
            Role::Runner(tool) => Some(tool),
            _ => None,
        }
    }
}

pub fn of<'a>(steps: &'a [Step], command: &'a Command, taught: &'a [Taught]) -> Vec<Share<'a>> {
    let output = command.output.as_str();
    let mut shares = Vec::with_capacity(steps.len());
    for (step, segment) in steps.iter().zip(segments::split(steps, output, command.cut.any())) {
        let taught = Taught::find(taught, step).filter(|_| !role::only_asks(step));
        let role = taught.map_or_else(|| role::of(step), |taught| taught_role(taught, step));
        let view = view_of(step, &role, &output[segment.part.clone()], command);
        let (part, sign) = (segment.part, segment.sign);
        shares.push(Share { step, role, taught, part, view, sign, scan: None, shows_own_log: false, other_log: None });
    }
    logs::follow(&mut shares, output);
    for at in 0..shares.len() {
        take_turn(&mut shares[at..], output);
    }
    for at in 0..shares.len() {
        if shares[at].sign == Sign::None {
            shares[at].sign = sign_of(&shares, at, command);
        }
    }
    shares
}

fn taught_role(taught: &Taught, step: &Step) -> Role {
    let Some(kind) = taught.kind() else { return Role::Inert };
    let scope = super::scope::Scope::of_unseen_tool(taught.arguments_of(step));
    let runner = match role::of(step) {
        Role::Task(task) => task.runner,
        _ => None,
    };
    Role::Task(Task { label: brief_name(step), kinds: vec![kind], scope, runner, ..Task::default() })
}

fn view_of(step: &Step, role: &Role, part: &str, command: &Command) -> View {
    /// A package manager sets its heading off with blank lines, which clients trim.
    const TRIMMED_LINES: usize = 2;
    if matches!(role, Role::Inert) {
        View::default()
    } else if command.shows_log && step.log().is_some() {
        View { cut: command.cut, ..View::default() }
    } else {
        let trimmed = if part.starts_with("> ") { TRIMMED_LINES } else { 0 };
        View::of(step, text::line_count(part) + trimmed, command.cut)
    }
}

/// Gives the first step its own lines, and moves the start of the later steps that share them past those.
fn take_turn<'a>(shares: &mut [Share<'a>], output: &'a str) {
    let Some((share, later)) = shares.split_first_mut() else { return };
    if share.tool().is_none() && share.task().is_none() {
        return;
    }
    let is_sharer =
        |other: &&mut Share| other.part == share.part && !matches!(other.role, Role::Inert | Role::Formatter);
    let mut sharers: Vec<_> = later.iter_mut().filter(is_sharer).collect();
    match &share.role {
        Role::Runner(_) => scan_in_turn(share, &mut sharers, output),
        Role::Task(own) => {
            let next_tasks = sharers.iter().filter_map(|other| other.task());
            if let Some(length) = task::end_before(own, next_tasks, &output[share.part.clone()]) {
                share.part.end = share.part.start + length;
                sharers.iter_mut().for_each(|other| other.part.start = share.part.end);
            }
        }
        _ => {}
    }
}

fn scan_in_turn<'a>(share: &mut Share<'a>, sharers: &mut [&mut Share<'a>], output: &'a str) {
    let Some(runner) = share.tool().map(|tool| tool.runner) else { return };
    let scan = Scan::new(runner, &output[share.part.clone()]);
    if sharers.is_empty() {
        share.scan = Some(scan.or_any_summary());
        return;
    }
    let same_tool = sharers.iter().filter(|other| other.tool().is_some_and(|tool| tool.runner.is(runner))).count();
    let length = scan.end(same_tool);
    // A task's lines may be labelled, so the runner's signature would not match them.
    let is_hinted_in = |rest: &str| runner.output.hints.iter().any(|hint| rest.contains(hint));
    let shows_again = || length.is_some_and(|length| is_hinted_in(&scan.text[length..]));
    let is_rerun_by_task = !runner.output.sums && sharers.iter().any(|other| other.task().is_some()) && shows_again();
    // Standard error can be recorded after all of standard output, so only a tool that prints alike is cut off.
    let prints_alike = |other: &Share| match &other.role {
        Role::Runner(tool) => runner.prints_like(tool.runner),
        Role::Task(task) => is_rerun_by_task && task.kinds.contains(&runner.kind),
        _ => false,
    };
    let length = length.filter(|_| sharers.iter().any(|other| prints_alike(other)));
    share.scan = Some(match length {
        None => scan,
        Some(length) => {
            share.part.end = share.part.start + length;
            for other in sharers.iter_mut().filter(|other| prints_alike(other)) {
                other.part.start = share.part.end;
            }
            Scan::new(runner, &output[share.part.clone()])
        }
    });
}

fn sign_of(shares: &[Share], at: usize, command: &Command) -> Sign {
    let share = &shares[at];
    let part = &command.output[share.part.clone()];
    match &share.role {
        _ if complains(share.step, part, command.exit) => Sign::Failed,
        Role::Runner(_) => share.scan.as_ref().map_or(Sign::None, Scan::sign),
        Role::Task(own) => match task::sign(own, &Neighbours::of(shares, at), part) {
            Sign::None if command.exit != Exit::Code(0) && shows_own_tests(shares, at, part) => Sign::Ran,
            sign => sign,
        },
        Role::Hooked => git_sign(share.step, part),
        Role::Inert if command.exit != Exit::Code(0) && shows_landmark(shares, at, part) => Sign::Ran,
        _ => Sign::None,
    }
}

/// A test task after `&&` shows a test runner's lines, and every step that shares them is known to run no tests.
fn shows_own_tests(shares: &[Share], at: usize, part: &str) -> bool {
    let share = &shares[at];
    let runs_no_tests = |other: &Share| match &other.role {
        Role::Task(task) => {
            !task.kinds.is_empty() && task.kinds.iter().all(|kind| matches!(kind, Kind::Lint | Kind::Typecheck))
        }
        Role::Runner(tool) => tool.runner.kind != Kind::Test && tool.runner.also_runs.is_none(),
        _ => !other.may_print(),
    };
    share.step.join == Join::And
        && share.task().is_some_and(|task| task.kinds == [Kind::Test])
        && shares.iter().filter(|other| other.overlaps(share)).all(runs_no_tests)
        && catalog::by_output(part).iter().any(|(_, runner)| runner.kind == Kind::Test)
}

/// A step after `&&` printed lines that no other step of the line prints, so the steps before it succeeded.
fn shows_landmark(shares: &[Share], at: usize, part: &str) -> bool {
    let step = shares[at].step;
    if step.join != Join::And || step.stdout != Sink::Shown {
        return false;
    }
    let Some(landmark) = PROGRAMS.landmarks.iter().find(|landmark| landmark.commands.matches(&step.words)) else {
        return false;
    };
    let could_print_it = |other: &Share| {
        landmark.commands.matches(&other.step.words) || matches!(other.role, Role::Hooked) || other.other_log.is_some()
    };
    let has_rival = shares.iter().any(|other| other.overlaps(&shares[at]) && could_print_it(other));
    !has_rival && landmark.prints.is_match(part)
}

/// The other tasks whose output is mixed with a step's.
#[derive(Default)]
pub struct Neighbours<'a> {
    pub earlier: Vec<&'a Task>,
    pub later: Vec<&'a Task>,
}

impl<'a> Neighbours<'a> {
    pub fn of(shares: &'a [Share], at: usize) -> Self {
        let tasks_in = |others: &'a [Share]| {
            let mixed = others.iter().filter(|other| other.overlaps(&shares[at]));
            mixed.filter_map(Share::task).filter(|task| task.runner.is_some()).collect()
        };
        Self { earlier: tasks_in(&shares[..at]), later: tasks_in(&shares[at + 1..]) }
    }

    pub fn all(&self) -> impl Iterator<Item = &'a Task> {
        self.earlier.iter().chain(&self.later).copied()
    }
}
