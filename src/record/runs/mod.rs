//! What a command ran and how each run ended. A run is known by its command, or by its output.

pub mod catalog;
mod complaints;
pub mod git;
mod logs;
mod piece;
mod reading;
pub mod role;
mod run;
mod segments;
mod tally;
mod task;
mod taught;

pub use git::{git_sign, git_verb};
pub use logs::shows_file;
pub use run::{CachedTask, Kind, Outcome, Run, Selection, Site, Unreadable};
pub use tally::Counts;
pub use taught::{Taught, brief_name};

use crate::base::paths;
use crate::record::shell::status::{self, Sign, Status};
use crate::record::shell::view::View;
use crate::record::shell::{self, Step};
use crate::record::timeline::Command;
use complaints::{complains, is_missing};
use git::hook_output;
use logs::follow_logs;
use piece::Piece;
use reading::Scan;
use role::{Invocation, Role, Task};
use std::ops::Range;

/// Whether a step may have run a check that is not among its runs.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum MayCheck {
    No,
    /// An inline script, or one that the agent wrote, that printed nothing like a result.
    Throwaway,
    #[default]
    Maybe,
    /// Its output looks like a result that could not be read as a run.
    ShowsResult,
}

pub struct StepReading {
    pub step: Step,
    pub role: Role,
    pub status: Status,
    /// Its part of the cleaned output.
    pub part: Range<usize>,
    /// It may have been a check, and left nothing readable.
    pub opaque: bool,
    pub checks: MayCheck,
    /// Files that its output says it rewrote, as paths from the step's folder.
    pub rewrites: Vec<String>,
    pub formats: bool,
}

pub struct CommandReading {
    pub steps: Vec<StepReading>,
    pub runs: Vec<Run>,
}

/// Reads a command whose `output` is already clean. `is_own_script` tells the scripts that the agent wrote.
pub fn read(command: &Command, is_own_script: &dyn Fn(&str) -> bool) -> CommandReading {
    read_taught(command, is_own_script, &[])
}

/// The same, with the commands that the user has explained.
pub fn read_taught(command: &Command, is_own_script: &dyn Fn(&str) -> bool, taught: &[Taught]) -> CommandReading {
    let unparsed = || {
        vec![Step { words: vec!["(unparsed)".into()], dir: command.cwd.clone(), exit_hidden: true, ..Step::default() }]
    };
    let steps = shell::steps(&command.text, &command.cwd, command.powershell).unwrap_or_else(unparsed);
    let roles: Vec<_> = steps
        .iter()
        .map(|step| match Taught::find(taught, step).map(Taught::kind) {
            Some(Some(kind)) => Role::Task(Task { label: brief_name(step), kinds: vec![kind], ..Task::default() }),
            Some(None) => Role::Inert,
            None => role::of(step),
        })
        .collect();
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
                let tests = piece.run_on_the_way(tool, &roles);
                // A quiet or cut build does not show whether it ran the tests.
                let opaque = tool.runner.also_runs.is_some() && tests.is_none();
                runs.extend(tests);
                (opaque, ["--fix", "--write", "-w", "-a", "-A"].iter().any(|flag| step.has(flag)))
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
                    let is_unnamed_summary = run.task.as_ref() == Some(&run.runner) && run.counts.is_some();
                    (index + 1..steps.len()).filter(shares).any(|later| match &roles[later] {
                        Role::Runner(Invocation { runner, .. }) => {
                            runner.name == run.runner || (is_unnamed_summary && runner.kind == run.kind)
                        }
                        _ => false,
                    })
                };
                let fresh: Vec<_> =
                    found.into_iter().filter(|run| !is_taken(run, &runs) && !is_later_runner(run)).collect();
                runs.extend(fresh);
                (opaque, formats)
            }
            (Role::Inline, _) => (!crate::record::shell::inline::only_edits(step), false),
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
        checks: if opaque { MayCheck::Maybe } else { MayCheck::No },
        rewrites: Vec::new(),
        formats,
    });
    CommandReading { steps: steps.collect(), runs }
}

fn view_of(step: &Step, role: &Role, text: &str, command: &Command) -> View {
    if matches!(role, Role::Inert) {
        View::default()
    } else if command.shows_log && step.log().is_some() {
        View { cut: command.cut, ..View::default() }
    } else {
        // npm sets its heading off with blank lines, which clients trim.
        let trimmed = if text.starts_with("> ") { 2 } else { 0 };
        View::of(step, crate::base::text::line_count(text) + trimmed, command.cut)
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
        let range = hook_output(piece.text);
        let text = &piece.text[range.clone()];
        if text.trim().is_empty() || shows_old_text {
            return (Vec::new(), false, false);
        }
        let status = if text.len() < piece.text.len() && git_sign(piece.step, piece.text) == Sign::Passed {
            Status::Succeeded
        } else {
            status
        };
        let own = Piece { status, text, offset: piece.offset + range.start, view: piece.view.clone(), ..*piece };
        // Counts that follow git's own lines may be from a later `git log`.
        let reading = task::read(&hook, &own, range.start == 0);
        let names_hook = ["hook", "husky", "pre-commit", "pre-push", "lint-staged", "..Passed"]
            .iter()
            .any(|word| text.contains(word));
        return (reading.runs, reading.opaque && names_hook, reading.formats);
    };
    let is_throwaway = task.script.as_ref().is_some_and(|script| is_own_script(&paths::join(&piece.step.dir, script)));
    let piece = Piece { text: if shows_old_text { "" } else { piece.text }, view: piece.view.clone(), ..*piece };
    let reading = task::read(task, &piece, !is_throwaway);
    (reading.runs, reading.opaque, reading.formats)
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

#[cfg(test)]
mod tests;
