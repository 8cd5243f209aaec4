//! What a command ran and how each run ended. A run is known by its command, or by its output.
//!
//! The line is split into steps, `shares` gives each its part of the output, the shell's grammar gives each a status,
//! and then each step is read by its role: a runner by `verdict`, a task or a hook by `task`, CI by `ci`.

pub mod catalog;
mod ci;
mod common_lines;
mod complaints;
pub mod git;
mod logs;
mod passing;
mod piece;
pub mod role;
mod run;
mod scan;
mod scope;
mod segments;
mod shares;
mod steps;
mod tally;
mod task;
mod taught;
mod verdict;

pub use common_lines::{last_error, looks_like_result};
pub use git::{git_sign, git_verb};
pub use logs::shows_file;
pub use run::{CachedTask, Kind, Outcome, Run, Selection, Site, Unreadable};
pub use tally::Counts;
pub use taught::{Taught, brief_name};

use crate::record::shell::status::{self, StepStatus};
use crate::record::shell::{self, Step, Words};
use crate::record::timeline::Command;
use role::Role;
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
    pub status: StepStatus,
    /// Its part of the cleaned output.
    pub part: Range<usize>,
    pub checks: MayCheck,
    /// Files that its output says it rewrote, as paths from the step's folder. `*.py` stands for unnamed ones.
    pub rewrites: Vec<String>,
    /// A log that it printed, which looks like a result and may be of any age.
    pub shown_log: Option<String>,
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
    let steps = shell::steps(&command.text, &command.cwd, command.powershell).unwrap_or_else(|| unparsed(command));
    let shares = shares::of(&steps, command, taught);
    let signs: Vec<_> = shares.iter().map(|share| share.sign).collect();
    let statuses = status::infer(&steps, &signs, command.exit);

    let mut line = steps::Line::new(&shares, &command.output, is_own_script);
    let effects: Vec<_> = statuses.iter().enumerate().map(|(at, &status)| line.read_step(at, status)).collect();
    let runs = line.into_runs();

    let placed: Vec<_> = shares.into_iter().map(|share| (share.role, share.part)).collect();
    let steps = itertools::izip!(steps, placed, statuses, effects).map(|(step, (role, part), status, effects)| {
        let steps::Effects { checks, formats, rewrites, shown_log } = effects;
        StepReading { step, role, status, part, checks, rewrites, shown_log, formats }
    });
    CommandReading { steps: steps.collect(), runs }
}

/// A line that is not understood is one unknown program, whose exit code may be any part's.
fn unparsed(command: &Command) -> Vec<Step> {
    vec![Step { words: Words::one("(unparsed)"), dir: command.cwd.clone(), exit_hidden: true, ..Step::default() }]
}

#[cfg(test)]
mod tests;
