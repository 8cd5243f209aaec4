//! What a command ran and how each run ended. A run is known by its command, or by its output.

mod catalog;
mod reading;
pub mod role;
mod segments;
mod tally;
mod task;

pub use tally::Counts;

use crate::shell::status::{self, Sign, Status};
use crate::shell::view::View;
use crate::shell::{self, Sink, Step};
use crate::timeline::Command;
use crate::{paths, text};
use reading::Scan;
use role::{Invocation, Role, Task};
use serde::{Deserialize, Serialize};
use std::ops::Range;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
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

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    Passed,
    Failed,
    /// It executed no tests.
    Empty,
    Unknown(Unreadable),
}

impl Outcome {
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
    pub outcome: Outcome,
    pub counts: Option<Counts>,
    /// The counts are the whole run's: not from cut output, nor from a run that stopped early.
    pub counted_in_full: bool,
    /// Passes in each of several summaries.
    pub parts: Vec<u32>,
    pub failing_tests: Vec<String>,
    /// Where the deciding line is in the cleaned output.
    pub deciding_offset: Option<usize>,
    pub exit_hidden: bool,
}

pub struct StepReading {
    pub step: Step,
    pub role: Role,
    pub status: Status,
    /// Its part of the cleaned output.
    pub part: Range<usize>,
    /// It may have been a check, and left nothing readable.
    pub opaque: bool,
    pub formats: bool,
}

pub struct CommandReading {
    pub steps: Vec<StepReading>,
    pub runs: Vec<Run>,
}

/// One step with its share of the output.
struct Piece<'a> {
    index: usize,
    step: &'a Step,
    text: &'a str,
    offset: usize,
    status: Status,
    view: View,
}

impl Piece<'_> {
    /// `skipped` is how far into the piece the scan began.
    fn run(
        &self,
        tool: &Invocation,
        scan: &Scan,
        status: Status,
        view: &View,
        several: bool,
        skipped: usize,
    ) -> Option<Run> {
        let reading = scan.read(status, view, !tool.scope.is_empty(), several)?;
        let failed = reading.outcome == Outcome::Failed;
        Some(Run {
            step: self.index,
            kind: tool.runner.kind,
            runner: tool.runner.name.clone(),
            task: None,
            languages: &tool.runner.languages,
            compiles: tool.runner.compiles,
            formats: tool.runner.formats,
            dir: self.step.dir.clone(),
            scope: tool.scope.clone(),
            outcome: reading.outcome,
            counts: reading.counts.filter(|_| tool.runner.kind == Kind::Test),
            // A runner that adds up summaries stops at the first one that fails.
            counted_in_full: reading.counted_in_full && !(failed && (tool.stops_early || tool.runner.output.sums)),
            parts: reading.parts,
            failing_tests: if failed { scan.failing_tests() } else { Vec::new() },
            deciding_offset: reading.deciding_offset.map(|offset| self.offset + skipped + offset),
            exit_hidden: self.status == Status::Hidden,
        })
    }
}

/// Reads a command whose `output` is already clean. `is_own_script` tells the scripts that the agent wrote.
pub fn read(command: &Command, is_own_script: &dyn Fn(&str) -> bool) -> CommandReading {
    let unparsed = || {
        vec![Step { words: vec!["(unparsed)".into()], dir: command.cwd.clone(), exit_hidden: true, ..Step::default() }]
    };
    let steps = shell::steps(&command.text, &command.cwd, command.powershell).unwrap_or_else(unparsed);
    let roles: Vec<_> = steps.iter().map(role::of).collect();
    let output = command.output.as_str();
    let (mut parts, mut signs) = segments::split(&steps, output, command.cut.any());
    let mut views: Vec<_> = steps
        .iter()
        .zip(&roles)
        .zip(&parts)
        .map(|((step, role), part)| view_of(step, role, &output[part.clone()], command))
        .collect();
    let shows_old_text = follow_logs(&steps, &roles, output, &mut parts, &mut views);

    let mut scans = Vec::new();
    for at in 0..steps.len() {
        let scan = match &roles[at] {
            Role::Runner(tool) => Some(scan_in_turn(tool, at, &roles, output, &mut parts)),
            _ => None,
        };
        let text = &output[parts[at].clone()];
        signs[at] = match (&scan, &roles[at]) {
            _ if signs[at] != Sign::None => signs[at],
            _ if complains(&steps[at], text, command) => Sign::Failed,
            (Some(scan), _) => scan.sign(),
            (None, Role::Task(_)) => task::sign(text),
            (None, Role::Hooked) => git_sign(&steps[at], text),
            _ => Sign::None,
        };
        scans.push(scan);
    }
    let statuses = status::infer(&steps, &signs, command.exit);

    let mut runs: Vec<Run> = Vec::new();
    let mut flags = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        let text = &output[parts[index].clone()];
        let piece = Piece {
            index,
            step,
            text,
            offset: parts[index].start,
            status: statuses[index],
            view: views[index].clone(),
        };
        let (opaque, formats) = match (&roles[index], &scans[index]) {
            _ if piece.status == Status::NotRun || (signs[index] == Sign::Failed && is_missing(step, text)) => {
                (false, false)
            }
            (Role::Runner(tool), Some(scan)) => {
                runs.extend(piece.run(tool, scan, piece.status, &piece.view, step.repeats, 0));
                (false, ["--fix", "--write", "-w", "-a", "-A"].iter().any(|flag| step.has(flag)))
            }
            (Role::Task(_) | Role::Hooked, _) => {
                let (found, opaque, formats) = read_task(&roles[index], &piece, is_own_script, shows_old_text[index]);
                // Steps that share output must not each take credit for the same lines.
                let is_taken = |run: &Run, runs: &[Run]| {
                    run.deciding_offset.is_some()
                        && runs.iter().any(|known| known.deciding_offset == run.deciding_offset)
                };
                let is_later_runner = |run: &Run| {
                    let shares = |later: &usize| parts[*later].end == parts[index].end;
                    (index + 1..steps.len()).filter(shares).any(|later| matches!(&roles[later], Role::Runner(tool) if tool.runner.name == run.runner || (run.runner == *run.task.as_ref().unwrap_or(&String::new()) && tool.runner.kind == run.kind && run.counts.is_some())))
                };
                let fresh: Vec<_> =
                    found.into_iter().filter(|run| !is_taken(run, &runs) && !is_later_runner(run)).collect();
                runs.extend(fresh);
                (opaque, formats)
            }
            (Role::Inline, _) => (!crate::changes::inline::only_edits(step), false),
            (Role::Remote, _) => (true, false),
            (role, _) => (false, matches!(role, Role::Formatter)),
        };
        flags.push((opaque, formats));
    }
    drop(scans);
    let readings = steps.into_iter().zip(roles).zip(statuses).zip(parts).zip(flags);
    let steps = readings.map(|((((step, role), status), part), (opaque, formats))| StepReading {
        step,
        role,
        status,
        part,
        opaque,
        formats,
    });
    CommandReading { steps: steps.collect(), runs }
}

fn view_of(step: &Step, role: &Role, text: &str, command: &Command) -> View {
    if matches!(role, Role::Inert) {
        View::default()
    } else {
        View::of(step, text::line_index(text, text.len()) + 1, command.cut)
    }
}

fn read_task(
    role: &Role,
    piece: &Piece,
    is_own_script: &dyn Fn(&str) -> bool,
    shows_old_text: bool,
) -> (Vec<Run>, bool, bool) {
    let Role::Task(task) = role else {
        // What a hook printed is all that we know of it. git's own exit code may be about anything.
        let hook = Task { label: format!("git {} hook", git_verb(piece.step).0), ..Task::default() };
        let status = if piece.status == Status::Failed { Status::Hidden } else { piece.status };
        let text = before_git_speaks(piece.text);
        if text.trim().is_empty() || shows_old_text {
            return (Vec::new(), false, false);
        }
        let status = if text.len() < piece.text.len() && git_sign(piece.step, piece.text) == Sign::Passed {
            Status::Succeeded
        } else {
            status
        };
        let reading = task::read(&hook, &Piece { status, text, view: piece.view.clone(), ..*piece }, true);
        let names_hook =
            ["hook", "husky", "pre-commit", "pre-push", "lint-staged"].iter().any(|word| text.contains(word));
        return (reading.runs, reading.opaque && names_hook, reading.formats);
    };
    let is_throwaway = task.script.as_ref().is_some_and(|script| is_own_script(&paths::join(&piece.step.dir, script)));
    let piece = Piece { text: if shows_old_text { "" } else { piece.text }, view: piece.view.clone(), ..*piece };
    let reading = task::read(task, &piece, !is_throwaway);
    (reading.runs, reading.opaque, reading.formats)
}

/// Hooks print before git does, and git repeats the commit's subject, which is no result.
fn before_git_speaks(text: &str) -> &str {
    let own_line = text
        .match_indices('[')
        .find(|(at, _)| (*at == 0 || text[..*at].ends_with('\n')) && committed_line(text::line_at(text, *at)));
    &text[..own_line.map_or(text.len(), |(at, _)| at)]
}

/// `[main 1a2b3c4] Subject`
pub fn committed_line(line: &str) -> bool {
    let inside = line.strip_prefix('[').and_then(|rest| rest.split_once("] ")).map(|(inside, _)| inside);
    let hash = inside.and_then(|inside| inside.rsplit_once(' ')).map_or("", |(_, hash)| hash);
    hash.len() >= 7 && hash.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// What the output shows of a `git commit` or a `git push`.
pub fn git_sign(step: &Step, text: &str) -> Sign {
    let has = |marks: &[&str]| marks.iter().any(|mark| text.contains(mark));
    let updates_ref = |line: &str| {
        line.contains(" -> ") && (line.contains("..") || line.contains("[new ") || line.contains("[deleted]"))
    };
    let after_destination = || text.lines().skip_while(|line| !line.starts_with("To ")).any(updates_ref);
    match git_verb(step).0 {
        "commit" if text.lines().any(committed_line) => Sign::Passed,
        "commit"
            if has(&[
                "nothing to commit",
                "no changes added to commit",
                "nothing added to commit",
                "husky - pre-commit",
                "husky - commit-msg",
                "Aborting commit",
                "Please tell me who you are",
            ]) =>
        {
            Sign::Error
        }
        "push"
            if has(&[
                "failed to push some refs",
                "[rejected]",
                "[remote rejected]",
                "has no upstream branch",
                "Could not read from remote",
                "No configured push destination",
                "fatal: unable to access",
            ]) && !after_destination() =>
        {
            Sign::Failed
        }
        "push"
            if has(&["Everything up-to-date", "set up to track"])
                || after_destination()
                || (text.lines().any(updates_ref) && !has(&["From "])) =>
        {
            Sign::Passed
        }
        _ => Sign::None,
    }
}

/// The subcommand of a `git` step, and the words after it.
pub fn git_verb(step: &Step) -> (&str, &[String]) {
    let mut rest = step.arguments();
    while let [first, after @ ..] = rest {
        if !first.starts_with('-') {
            return (first, after);
        }
        rest = after.get(usize::from(matches!(first.as_str(), "-C" | "-c"))..).unwrap_or_default();
    }
    ("", &[])
}

/// Gives a runner its share of the output, and moves the start of the steps that share it past that.
fn scan_in_turn<'a>(
    tool: &Invocation,
    at: usize,
    roles: &[Role],
    output: &'a str,
    parts: &mut [Range<usize>],
) -> Scan<'a> {
    let part = parts[at].clone();
    let scan = Scan::new(tool.runner, &output[part.clone()]);
    let sharers: Vec<_> = (at + 1..roles.len())
        .filter(|&later| parts[later] == part && !matches!(roles[later], Role::Inert | Role::Formatter))
        .collect();
    if sharers.is_empty() {
        return scan.or_any_summary();
    }
    let same_tool = sharers
        .iter()
        .filter(|&&later| matches!(&roles[later], Role::Runner(other) if other.runner.name == tool.runner.name))
        .count();
    let Some(end) = scan.end(same_tool).map(|end| part.start + end) else { return scan };
    // Standard error can be recorded after all of standard output, so only a tool that prints alike is cut off.
    let prints_alike = |later: &usize| match &roles[*later] {
        Role::Runner(other) => {
            other.runner.name == tool.runner.name
                || (tool.runner.compiles && other.runner.languages == tool.runner.languages)
        }
        _ => false,
    };
    let alike: Vec<_> = sharers.into_iter().filter(prints_alike).collect();
    if alike.is_empty() {
        return scan;
    }
    alike.into_iter().for_each(|later| parts[later].start = end);
    parts[at].end = end;
    Scan::new(tool.runner, &output[part.start..end])
}

/// Hands a step the output of a later step that shows its log. Tells which steps share output with an old file's text.
fn follow_logs(
    steps: &[Step],
    roles: &[Role],
    output: &str,
    parts: &mut [Range<usize>],
    views: &mut [View],
) -> Vec<bool> {
    let mut shows_log = vec![false; steps.len()];
    for (at, step) in
        steps.iter().enumerate().filter(|(at, step)| !matches!(roles[*at], Role::Inert) && step.stdout != Sink::Shown)
    {
        let Some(log) = step.log() else { continue };
        let readers: Vec<_> = (at + 1..steps.len()).filter(|&later| shows_file(&steps[later], &log)).collect();
        if let (Some(&first), Some(&last)) = (readers.first(), readers.last()) {
            parts[at] = parts[first].start..parts[last].end.max(parts[first].start);
            views[at] = view_through(&steps[last], &output[parts[at].clone()]);
            readers.into_iter().for_each(|reader| shows_log[reader] = true);
        }
    }
    let is_old_text = |at: usize| {
        let shows_any_file = matches!(steps[at].program(), "cat" | "tail" | "head")
            && steps[at].stdout == Sink::Shown
            && steps[at].operands().any(|word| matches!(paths::extension(word), "log" | "txt" | "out" | "md"));
        shows_any_file && !shows_log[at]
    };
    let old: Vec<_> = (0..steps.len()).filter(|&at| is_old_text(at)).collect();
    (0..steps.len()).map(|at| old.iter().any(|&other| parts[other] == parts[at])).collect()
}

/// Whether a step prints the file at `path`, or some of it.
pub fn shows_file(step: &Step, path: &str) -> bool {
    let names_it =
        |word: &str| paths::join(&step.dir, word) == path || (!paths::is_absolute(path) && word.ends_with(path));
    shell::programs::PROGRAMS.filters.matches(&step.words)
        && step.stdout == Sink::Shown
        && step.operands().any(names_it)
}

/// The view of a file that a step such as `tail -5 x.log | grep ok` gives.
fn view_through(step: &Step, text: &str) -> View {
    let lines = text::line_index(text, text.len()) + 1;
    let mut view = View::default();
    [&step.words].into_iter().chain(&step.filters).for_each(|words| view.pass_through(words, lines));
    view
}

/// The shell, or a plain tool, reports its own failure by name: `cd: x: No such file or directory`.
fn complains(step: &Step, text: &str, command: &Command) -> bool {
    let program = step.program();
    let may_have_failed = command.exit != crate::timeline::Exit::Code(0) || text.len() < 4000;
    let names_itself =
        |line: &str| line.starts_with(&format!("{program}: ")) || (program == "cd" && line.contains("cd:"));
    let is_plain_tool =
        matches!(program, "cd" | "ls" | "cat" | "sed" | "mv" | "cp" | "rm" | "mkdir" | "chmod" | "source");
    let is_git_error = program == "git"
        && git_verb(step).0 == "add"
        && (text.contains("fatal: pathspec") || text.contains("paths are ignored by"));
    may_have_failed
        && (is_git_error || is_missing(step, text) || (is_plain_tool && text.lines().take(200).any(names_itself)))
}

fn is_missing(step: &Step, text: &str) -> bool {
    let Some(program) = step.words.first() else { return false };
    let names_it = |line: &str| {
        step.launchers.first().into_iter().chain([program]).any(|word| {
            line.contains(&format!("{word}: ")) || line.trim_end_matches(['\'', '`']).ends_with(word.as_str())
        })
    };
    let says_missing = |line: &&str| {
        line.contains("not found")
            || line.contains("No module named")
            || (line.contains("No such file or directory") && line.contains("sh: "))
    };
    (text.contains("not found") || text.contains("No "))
        && text.lines().take(50).filter(says_missing).any(names_it)
        && step.program() != "cd"
}

#[cfg(test)]
mod tests;
