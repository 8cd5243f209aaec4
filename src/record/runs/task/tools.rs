//! The known tools in one task's output: those that it announces, and those that their own lines betray.

use crate::base::order::SortInPlace;
use crate::base::text::{line_range, whole_lines};
use crate::record::runs::catalog::{self, Runner};
use crate::record::runs::common_lines::COMMON;
use crate::record::runs::piece::Piece;
use crate::record::runs::role::{self, Invocation, Role, Task};
use crate::record::runs::scan::Scan;
use crate::record::runs::{Kind, Run};
use crate::record::shell::status::{Sign, StepStatus};
use crate::record::shell::{self, programs};
use std::ops::Range;

const MAX_ANNOUNCEMENTS: usize = 64;
/// How far into the output an unmarked command is looked for.
const MAX_LINES_TO_ECHO: usize = 400;
/// This many words tell which runner or launcher a line would start.
const OPENING_WORDS: usize = 4;
/// A heading and a blank line can stand before the command that opens a task's output.
const HEADING_LINES: usize = 2;

/// A tool known to have started.
struct Started {
    invocation: Invocation,
    /// Where its output begins.
    offset: usize,
    /// Where the command that announced it begins. The tools of one command wait for each other.
    announced_at: Option<usize>,
}

#[derive(Default)]
pub struct Tools {
    started: Vec<Started>,
    /// How many commands the output announces.
    pub announcements: usize,
    /// One of those is no tool that we know.
    pub has_unknown: bool,
    pub formats: bool,
    /// The kinds of the tasks that it hands on to another task runner.
    pub delegated_kinds: Vec<Kind>,
}

impl Tools {
    /// `kinds` is what the task is named for.
    pub fn find(task: &Task, kinds: &[Kind], text: &str) -> Self {
        let mut tools = Self::default();
        for line in announced_lines(task, text) {
            tools.add_announced(text, line);
        }
        for (offset, runner) in catalog::by_output(text) {
            tools.add_betrayed(text, offset, runner);
        }
        tools.drop_incidental_compilers(kinds);
        tools
    }

    pub fn is_empty(&self) -> bool {
        self.started.is_empty()
    }

    /// Some tool got as far as its summary.
    pub fn shows_summary(&self, text: &str) -> bool {
        self.started.iter().any(|tool| tool.invocation.runner.output.summary.is_match(text))
    }

    fn add_announced(&mut self, text: &str, line: Range<usize>) {
        let source = &text[line.clone()];
        let (first_word, is_one_word) = (source.split(' ').next().unwrap_or_default(), !source.contains(' '));
        // `> name@1.0.0 test` and `> test:unit` head a script.
        if first_word.contains('@') || (is_one_word && source.contains(':')) {
            return;
        }
        // Further down, such a line can be part of an error: `> 12 | code`.
        let heads_output = heads_output(&text[..line.start]);
        // A task kept in a file can be named after the tool that it wraps.
        if is_one_word && source.contains('/') && !source.contains("bin/") {
            self.has_unknown |= heads_output;
            self.announcements += 1;
            return;
        }
        for step in shell::steps(source, "", false).unwrap_or_default() {
            match role::of(&step) {
                Role::Runner(invocation) => {
                    self.started.push(Started { invocation, offset: line.end, announced_at: Some(line.start) });
                }
                _ if !heads_output => continue,
                Role::Formatter => self.formats = true,
                Role::Inert => {}
                // A task that starts another announces that one's commands too.
                Role::Task(inner) if inner.runner.is_some() => {
                    self.delegated_kinds.extend(inner.kinds);
                    continue;
                }
                _ => self.has_unknown = true,
            }
            self.announcements += 1;
        }
    }

    fn add_betrayed(&mut self, text: &str, offset: usize, runner: &'static Runner) {
        // A command announced on standard error can be recorded after what it printed.
        if let Some(first) = self.started.iter_mut().find(|tool| tool.invocation.runner.is(runner))
            && offset < first.offset
            && !runner.output.signature.is_match(&text[first.offset..])
        {
            first.offset = 0;
        }
        let explains_it = |tool: &Started| {
            let known = tool.invocation.runner;
            let is_like_it = known.kind == runner.kind || runner.kind == Kind::Build;
            known.is(runner) || (known.languages == runner.languages && is_like_it)
        };
        if !self.started.iter().any(explains_it) {
            let place = self.started.partition_point(|tool| tool.offset <= offset);
            self.started.insert(place, Started { invocation: Invocation::of(runner), offset: 0, announced_at: None });
        }
    }

    /// A compiler's lines in the output of tests are part of that run.
    fn drop_incidental_compilers(&mut self, kinds: &[Kind]) {
        let runners = self.started.iter().map(|tool| tool.invocation.runner);
        let tested: Vec<_> = runners.filter(|runner| runner.kind == Kind::Test).map(|it| &it.languages).collect();
        self.started.retain(|tool| {
            let runner = tool.invocation.runner;
            let fits_any_language = runner.languages.is_empty() && !kinds.contains(&Kind::Build);
            let is_tested = tested.contains(&&runner.languages) || (fits_any_language && !tested.is_empty());
            tool.announced_at.is_some() || runner.kind != Kind::Build || !is_tested
        });
    }

    /// A run for each tool. `piece.status` is that of the task as a whole.
    pub fn runs(&self, task: &Task, kinds: &[Kind], piece: Piece) -> Vec<Run> {
        let scans: Vec<_> = (0..self.started.len()).map(|at| self.scan(at, piece.text)).collect();
        let is_shared = piece.is_shared || self.started.len() > 1 || self.announcements > 1;
        let mut runs = Vec::new();
        for (at, (tool, scan)) in self.started.iter().zip(&scans).enumerate() {
            let mut view = piece.view.clone();
            view.cut.start &= tool.announced_at.is_none();
            let status = self.status_of(at, &scans, kinds, piece.status);
            let own = Piece { status, view: &view, repeats: true, is_shared, ..piece };
            let mut invocation = tool.invocation.clone();
            let inner_scope = invocation.scope.words.clone();
            if !task.scope.is_whole() || !names_a_part(task) {
                invocation.scope = task.scope.clone();
            }
            runs.extend(own.run(&invocation, scan).map(|run| Run { inner_scope, ..run.shifted(tool.offset) }));
        }
        runs
    }

    /// A tool's output ends only where a tool that prints like it begins, since standard error may be out of order.
    fn scan<'a>(&self, at: usize, text: &'a str) -> Scan<'a> {
        let tool = &self.started[at];
        let runner = tool.invocation.runner;
        let follows_alike = |other: &&Started| {
            let other_runner = other.invocation.runner;
            let is_alike = runner.is(other_runner) || (runner.kind != Kind::Test && runner.prints_like(other_runner));
            other.announced_at.is_some() && other.offset > tool.offset && is_alike
        };
        let next = self.started[at + 1..].iter().find(follows_alike);
        let end = next.map_or(text.len(), |other| line_range(text, other.offset).start);
        let scan = Scan::new(runner, &text[tool.offset..end.max(tool.offset)]);
        if tool.announced_at.is_some() { scan.or_any_summary() } else { scan }
    }

    /// What the task's status says of one of its tools.
    fn status_of(&self, at: usize, scans: &[Scan], kinds: &[Kind], task_status: StepStatus) -> StepStatus {
        let (tool, sign) = (&self.started[at], scans[at].sign());
        let is_alone = self.started.len() == 1 && !self.has_unknown && kinds.contains(&tool.invocation.runner.kind);
        let culprit = scans.iter().position(|scan| matches!(scan.sign(), Sign::Failed | Sign::Error));
        let waits_for = |earlier: usize| {
            earlier < at && tool.announced_at.is_some() && self.started[earlier].announced_at == tool.announced_at
        };
        match (task_status, sign) {
            (StepStatus::Failed, _) if is_alone || culprit == Some(at) => StepStatus::Failed,
            (StepStatus::Failed, Sign::None) if culprit.is_some_and(waits_for) => StepStatus::NotRun,
            (StepStatus::Failed, Sign::None) if culprit.is_none() => StepStatus::Unreached,
            (StepStatus::Failed, _) => StepStatus::Hidden,
            (StepStatus::Succeeded, Sign::None | Sign::Passed) => StepStatus::Succeeded,
            // A script can carry on past a failure.
            (StepStatus::Succeeded, _) => StepStatus::Hidden,
            (status, _) => status,
        }
    }
}

/// Whatever `test` runs is the project's suite. What `test:unit` or `stable-tests` runs may be a part of it.
fn names_a_part(task: &Task) -> bool {
    matches!(&task.names[..], [name] if name.contains([':', '-', '_']) && task.kinds == [Kind::Test])
}

fn heads_output(before: &str) -> bool {
    let mut lines = before.trim_end_matches(['>', '$', ' ']).lines().rev().take(HEADING_LINES);
    let is_cache_note = |line| COMMON.tasks.executed.is_match(line) || COMMON.tasks.replayed.is_match(line);
    lines.all(|line| line.is_empty() || line.starts_with('>') || is_cache_note(line))
}

fn announced_lines(task: &Task, text: &str) -> Vec<Range<usize>> {
    let mut lines: Vec<_> = COMMON.tasks.announces.groups(text).take(MAX_ANNOUNCEMENTS).collect();
    if task.runner.is_some_and(|runner| runner.echoes) {
        let mut start = 0;
        for line in whole_lines(text).take(MAX_LINES_TO_ECHO) {
            if is_echoed_command(line) {
                lines.push(start..start + line.trim_end().len());
            }
            start += line.len();
        }
        lines.order_by_key(|line| line.start);
    }
    lines
}

fn is_echoed_command(line: &str) -> bool {
    if line.starts_with("echo ") {
        return true;
    }
    // A tool's own lines can open with its name too: its version, or an error.
    if line.starts_with(' ') || line.contains(": ") || line.contains(" v") {
        return false;
    }
    let words: Vec<_> = line.split_whitespace().take(OPENING_WORDS).map(str::to_owned).collect();
    catalog::by_command(&words).is_some() || programs::launch(&words).is_some()
}
