//! What a task, a script or a git hook ran, going by its output.

use super::catalog::{self, Runner};
use super::reading::Scan;
use super::role::{self, Invocation, Role, Task};
use super::{Kind, Outcome, Piece, Run, Unreadable};
use crate::base::text::line_range;
use crate::record::shell::programs::PROGRAMS;
use crate::record::shell::status::{Sign, Status};
use crate::record::shell::{self, Step};
use std::borrow::Cow;

const MAX_ANNOUNCEMENTS: usize = 64;
const LOG_LEVELS: [&str; 2] = ["[warn]", "[error]"];

pub struct TaskReading {
    pub runs: Vec<Run>,
    /// It may have run a check that is not among `runs`.
    pub opaque: bool,
    pub formats: bool,
}

/// A tool known to have started, and where its output begins.
struct Started {
    invocation: Invocation,
    offset: usize,
    announced: bool,
    /// A later command of the same script has to wait for this one.
    chain: Option<usize>,
}

/// The first and last lines of a long output, which is where a task runner speaks for itself.
fn ends(text: &str) -> [&str; 2] {
    const END_BYTES: usize = 2000;
    let head = line_range(text, END_BYTES).end;
    [&text[..head], &text[line_range(text, text.len().saturating_sub(END_BYTES)).start.max(head)..]]
}

/// Blanks the labels that parallel tasks put before each line. Offsets stay, since the blanks are newlines.
fn without_prefixes(text: &str) -> Cow<'_, str> {
    let mut bytes = None;
    if !ends(text).iter().any(|end| PROGRAMS.task_output.prefix.is_match(end)) {
        return Cow::Borrowed(text);
    }
    // Maven's `[INFO]` and Prettier's `[warn]` are part of their own formats.
    for label in PROGRAMS
        .task_output
        .prefix
        .groups(text)
        .filter(|label| text[label.clone()].contains(|c: char| c.is_ascii_lowercase()))
        .filter(|label| !LOG_LEVELS.contains(&text[label.clone()].trim_end()))
    {
        let bytes = bytes.get_or_insert_with(|| text.as_bytes().to_vec());
        bytes[label].fill(b'\n');
    }
    bytes.and_then(|bytes| String::from_utf8(bytes).ok()).map_or(Cow::Borrowed(text), Cow::Owned)
}

pub fn sign(text: &str) -> Sign {
    let rules = &PROGRAMS.task_output;
    if ends(text).iter().any(|end| rules.failed.is_match(end) || rules.not_run.is_match(end)) {
        return Sign::Error;
    }
    Sign::None
}

/// `trusts_counts` is false for a script that the agent wrote, whose own summary is no suite's.
pub fn read(task: &Task, piece: &Piece, trusts_counts: bool) -> TaskReading {
    let rules = &PROGRAMS.task_output;
    let text = &*without_prefixes(piece.text);
    let mut result = TaskReading { runs: Vec::new(), opaque: false, formats: task.formats };
    let trailer = task.runner.filter(|_| piece.status != Status::Succeeded).and_then(|_| rules.failed.first(text));
    let status = match piece.status {
        Status::NotRun => return result,
        Status::Hidden | Status::Unreached if trailer.is_some() => Status::Failed,
        Status::Hidden if task.runner.is_some() && ends(text).iter().any(|end| rules.passed.is_match(end)) => {
            Status::Succeeded
        }
        status => status,
    };
    let (started, announcements) = started_tools(task, text, &mut result);
    let several = piece.step.repeats || ["--workspaces", "-ws"].iter().any(|flag| piece.step.has(flag));

    let scans: Vec<_> = started.iter().enumerate().map(|(at, tool)| scan_of(tool, &started[at + 1..], text)).collect();
    let shows_failure = scans.iter().position(|scan| matches!(scan.sign(), Sign::Failed | Sign::Error));
    let is_alone = started.len() == 1 && !result.opaque && task.kinds.contains(&started[0].invocation.runner.kind);
    for (at, (tool, scan)) in started.iter().zip(&scans).enumerate() {
        let is_silent = scan.sign() == Sign::None;
        let own_status = match status {
            Status::Failed if shows_failure == Some(at) || is_alone => Status::Failed,
            Status::Failed
                if is_silent
                    && shows_failure.is_some_and(|culprit| {
                        culprit < at && tool.chain.is_some() && started[culprit].chain == tool.chain
                    }) =>
            {
                Status::NotRun
            }
            Status::Failed if is_silent && shows_failure.is_none() => Status::Unreached,
            Status::Failed => Status::Hidden,
            // A script can carry on past a failure.
            Status::Succeeded if !is_silent && scan.sign() != Sign::Passed => Status::Hidden,
            status => status,
        };
        let mut view = piece.view.clone();
        view.cut.start &= !tool.announced;
        let invocation = Invocation { scope: task.scope.clone(), ..tool.invocation.clone() };
        let Some(mut run) = piece.run(&invocation, scan, own_status, &view, true, tool.offset) else { continue };
        if several && piece.view.cut.any() && run.outcome == Outcome::Passed && status != Status::Succeeded {
            run.outcome = Outcome::Unknown(Unreadable::Cut);
        }
        run.task = Some(task.label.clone());
        match result.runs.iter_mut().find(|known| known.runner == run.runner) {
            Some(known) => known.merge(run),
            None => result.runs.push(run),
        }
    }

    add_passed_hooks(task, piece, text, &mut result.runs);

    let nothing_ran = result.runs.is_empty()
        && ends(text).iter().any(|end| {
            rules.not_run.is_match(end)
                || (status != Status::Succeeded && catalog::unknown_tool().output.not_run.is_match(end))
        });
    let only_inert = announcements > 0 && started.is_empty() && !result.opaque && catalog::by_output(text).is_empty();
    if nothing_ran || only_inert {
        return TaskReading { opaque: false, ..result };
    }
    if trusts_counts {
        add_unknown_tools(task, piece, text, status, trailer, &mut result);
    }
    let is_explained =
        !result.runs.is_empty() && (!task.kinds.is_empty() || (announcements > 0 && piece.view.is_whole()));
    result.opaque =
        !(task.formats && task.kinds.is_empty()) && (!is_explained || (result.opaque && task.kinds.is_empty()));
    result
}

/// The tools that the output announces or betrays, and how many commands it announces.
fn started_tools(task: &Task, text: &str, result: &mut TaskReading) -> (Vec<Started>, usize) {
    let mut lines: Vec<_> = PROGRAMS.task_output.announces.groups(text).take(MAX_ANNOUNCEMENTS).collect();
    // make and just print each command as it is, with no mark.
    if task.runner.is_some_and(|runner| runner.takes_many) {
        let mut offset = 0;
        for line in text.split_inclusive('\n').take(400) {
            let words: Vec<_> = line.split_whitespace().take(4).map(str::to_owned).collect();
            let is_command = !line.starts_with(' ')
                && (catalog::by_command(&words).is_some() || shell::programs::launcher_length(&words).is_some());
            if (is_command && !line.contains(": ") && !line.contains(" v")) || line.starts_with("echo ") {
                lines.push(offset..offset + line.trim_end().len());
            }
            offset += line.len();
        }
        lines.sort_by_key(|line| line.start);
    }
    let (mut started, mut announcements) = (Vec::new(), 0);
    for line in lines {
        let source = &text[line.clone()];
        // `> name@1.0.0 test` heads a script, and `> 12 | code` is part of an error.
        let is_header = source.split(' ').next().is_some_and(|first| first.contains('@'))
            || !source.contains(' ') && source.contains(':');
        let steps: Vec<Step> = (!is_header).then(|| shell::steps(source, "", false)).flatten().unwrap_or_default();
        let heads_output = text[..line.start]
            .trim_end_matches(['>', '$', ' '])
            .lines()
            .rev()
            .take(2)
            .all(|before| before.is_empty() || before.starts_with('>'));
        // A task kept in a file can be named after the tool that it wraps: `mise-tasks/lint/gofmt`.
        let is_task_file = !source.contains(' ') && source.contains('/') && !source.contains("bin/");
        for step in &steps {
            match role::of(step) {
                _ if is_task_file => result.opaque |= heads_output,
                Role::Runner(invocation) => {
                    started.push(Started { invocation, offset: line.end, announced: true, chain: Some(line.start) })
                }
                _ if !heads_output => continue,
                Role::Formatter => result.formats = true,
                Role::Inert => {}
                // A task that starts another announces that one's commands too.
                Role::Task(inner) if inner.runner.is_some() => continue,
                _ => result.opaque = true,
            }
            announcements += 1;
        }
    }
    for (offset, runner) in catalog::by_output(text) {
        let is_known = |tool: &Started| {
            let known = tool.invocation.runner;
            known.name == runner.name
                || (known.languages == runner.languages && (known.kind == runner.kind || runner.kind == Kind::Build))
        };
        // A command announced on standard error can be recorded after what it printed.
        if let Some(first) = started.iter_mut().find(|tool| tool.invocation.runner.name == runner.name)
            && offset < first.offset
            && !runner.output.signature.is_match(&text[first.offset..])
        {
            first.offset = 0;
        }
        if runner.name != "unknown" && !started.iter().any(is_known) {
            let invocation = Invocation { runner, scope: Vec::new(), stops_early: false };
            let place = started.partition_point(|tool| tool.offset <= offset);
            started.insert(place, Started { invocation, offset: 0, announced: false, chain: None });
        }
    }
    // A compiler's lines in the output of a test task are part of that run.
    let is_tested = |runner: &Runner| {
        started.iter().any(|tool| {
            tool.invocation.runner.kind == Kind::Test && tool.invocation.runner.languages == runner.languages
        })
    };
    let incidental: Vec<_> = started
        .iter()
        .map(|tool| !tool.announced && tool.invocation.runner.kind == Kind::Build && is_tested(tool.invocation.runner))
        .collect();
    (
        started.into_iter().zip(incidental).filter(|(_, incidental)| !incidental).map(|(tool, _)| tool).collect(),
        announcements,
    )
}

/// Tasks can run side by side, so a tool's output ends only where a tool that prints like it begins.
fn scan_of<'a>(tool: &Started, later: &[Started], text: &'a str) -> Scan<'a> {
    let runner = tool.invocation.runner;
    let prints_alike = |other: &&Started| {
        let alike = other.invocation.runner.name == runner.name
            || (runner.compiles && other.invocation.runner.languages == runner.languages && runner.kind != Kind::Test);
        other.announced && other.offset > tool.offset && alike
    };
    let end = later.iter().find(prints_alike).map_or(text.len(), |other| line_range(text, other.offset).start);
    let scan = Scan::new(runner, &text[tool.offset..end.max(tool.offset)]);
    if tool.announced { scan.or_any_summary() } else { scan }
}

/// pre-commit hides the output of a hook that passed, so the hook's name is all there is to know it by.
fn add_passed_hooks(task: &Task, piece: &Piece, text: &str, runs: &mut Vec<Run>) {
    if !text.contains("..Passed") {
        return;
    }
    for name in PROGRAMS.task_output.hook_passed.groups(text).take(MAX_ANNOUNCEMENTS) {
        let words: Vec<_> = text[name.clone()].to_lowercase().split(' ').map(str::to_owned).collect();
        let named = catalog::by_command(&words).map(|(runner, _)| runner).or_else(|| catalog::by_name(&words[0]));
        let Some(runner) = named.filter(|runner| runs.iter().all(|run| run.runner != runner.name)) else { continue };
        let invocation = Invocation { runner, scope: Vec::new(), stops_early: false };
        let run = piece.run(&invocation, &Scan::new(runner, ""), Status::Succeeded, &piece.view, false, 0);
        let deciding_offset = Some(piece.offset + name.start);
        runs.extend(run.map(|run| Run { task: Some(task.label.clone()), deciding_offset, ..run }));
    }
}

/// The contract's rule for tools that we don't know: a counted summary, or a telling name and its own exit code.
fn add_unknown_tools(
    task: &Task,
    piece: &Piece,
    text: &str,
    status: Status,
    trailer: Option<usize>,
    result: &mut TaskReading,
) {
    let invocation = Invocation { runner: catalog::unknown_tool(), scope: task.scope.clone(), stops_early: false };
    let inner_failed = result.runs.iter().any(|run| run.outcome == Outcome::Failed);
    let has_test_run = result.runs.iter().any(|run| run.kind == Kind::Test);
    let scan = Scan::new(invocation.runner, if has_test_run { "" } else { text });
    let has_summary = scan.sign() != Sign::None;
    let mut kinds = task.kinds.clone();
    if has_summary && kinds.is_empty() {
        kinds.push(Kind::Test);
    }
    // One of several linters can fail the task in a format that we don't know.
    let failure_is_unexplained = status == Status::Failed && !inner_failed && task.kinds == [Kind::Lint];
    kinds.retain(|kind| failure_is_unexplained || !result.runs.iter().any(|run| run.kind == *kind));
    for &kind in &kinds {
        let own_status = match status {
            // A pretest script that fails stops the tests from starting.
            Status::Failed
                if kind == Kind::Test
                    && inner_failed
                    && !has_summary
                    && !result.runs.iter().any(|run| run.kind == Kind::Build) =>
            {
                continue;
            }
            Status::Failed if task.kinds.len() != 1 => Status::Hidden,
            status => status,
        };
        let empty = Scan::new(invocation.runner, "");
        let Some(mut run) =
            piece.run(&invocation, if kind == Kind::Test { &scan } else { &empty }, own_status, &piece.view, false, 0)
        else {
            continue;
        };
        let inner_passed = !result.runs.is_empty() && result.runs.iter().all(|run| run.outcome == Outcome::Passed);
        if kind != Kind::Test
            && inner_passed
            && !result.opaque
            && matches!(run.outcome, Outcome::Unknown(_))
            && status == Status::Hidden
        {
            run.outcome = Outcome::Passed;
        }
        let is_program = (task.runner.is_none() || task.script.is_some()) && !has_summary;
        if is_program && matches!(own_status, Status::Hidden | Status::Unreached | Status::Pending) {
            continue;
        }
        run.deciding_offset = run.deciding_offset.or(trailer.map(|offset| piece.offset + offset));
        (run.kind, run.runner, run.task) = (kind, task.label.clone(), Some(task.label.clone()));
        run.languages = task.runner.and_then(|runner| runner.language.as_ref()).map_or(&[], std::slice::from_ref);
        result.runs.push(run);
    }
}
