//! What git hooks ran. A hook manager hides the output of a hook that passed, so its name is all there is to go by.

use super::{Author, TaskReading, named_run};
use crate::record::runs::common_lines::COMMON;
use crate::record::runs::git::{git_sign, git_verb, hook_output};
use crate::record::runs::piece::Piece;
use crate::record::runs::role::{Invocation, Task, kind_named};
use crate::record::runs::scan::Scan;
use crate::record::runs::shares::Neighbours;
use crate::record::runs::{Outcome, Run, catalog};
use crate::record::shell::status::{Sign, StepStatus};

const MAX_HOOKS: usize = 64;

/// Reads a git command that can set off hooks.
pub fn read_hooks(piece: Piece) -> TaskReading {
    let range = hook_output(piece.text);
    let text = &piece.text[range.clone()];
    if text.trim().is_empty() {
        return TaskReading::default();
    }
    let was_committed = text.len() < piece.text.len() && git_sign(piece.step, piece.text) == Sign::Passed;
    // git's own exit code may be about anything.
    let mut own = Piece { text, ..piece.without_blame() };
    if was_committed || COMMON.hooks.git_went_on.is_match(text) {
        own.status = StepStatus::Succeeded;
    }
    // Counts that follow git's own lines may be from a later `git log`, and so the agent's words.
    let author = if range.start == 0 { Author::Project } else { Author::Agent };
    let hook = Task { label: format!("git {} hook", git_verb(piece.step).0), ..Task::default() };
    let reading = super::read(&hook, own, author, &Neighbours::default());
    TaskReading {
        runs: reading.runs.into_iter().map(|run| run.shifted(range.start)).collect(),
        may_hide_more: reading.may_hide_more && COMMON.hooks.shown.is_match(text),
        formats: reading.formats,
    }
}

/// Adds a run for each listed hook that is named after a tool or a kind, unless its own output gave one.
pub fn add_listed(task: &Task, piece: Piece, runs: &mut Vec<Run>) {
    for (patterns, status) in
        [(&COMMON.hooks.failed, StepStatus::Failed), (&COMMON.hooks.passed, StepStatus::Succeeded)]
    {
        for name in patterns.groups(piece.text).take(MAX_HOOKS) {
            let hook = Piece { status, text: "", ..piece };
            let Some(run) = run_of_hook(task, &piece.text[name.clone()], hook) else { continue };
            let tells_the_same = |known: &Run| {
                let explains_it = run.outcome != Outcome::Failed || known.outcome == Outcome::Failed;
                known.kind == run.kind && (known.runner == run.runner || (!run.is_known_tool && explains_it))
            };
            if !runs.iter().any(tells_the_same) {
                runs.push(Run { deciding_offset: Some(name.start), ..run });
            }
        }
    }
}

fn run_of_hook(task: &Task, name: &str, piece: Piece) -> Option<Run> {
    let words: Vec<_> = name.to_lowercase().split(' ').map(str::to_owned).collect();
    match catalog::by_command(&words).map(|(runner, _)| runner).or_else(|| catalog::by_name(&words[0])) {
        Some(runner) => piece.run(&Invocation::of(runner), &Scan::new(runner, "")),
        // A longer name is a sentence, such as "check that test files are named well".
        None if words.len() <= 2 => named_run(task, kind_named(name)?, piece),
        None => None,
    }
}
