//! Turns the reading of one step's output into a run.

use super::passing::PassingTests;
use super::role::Invocation;
use super::scan::Scan;
use super::verdict::{self, Evidence};
use super::{Kind, Outcome, Run, catalog, common_lines};
use crate::record::shell::Step;
use crate::record::shell::status::StepStatus;
use crate::record::shell::view::View;

/// A stretch of one step's output, and what is known of it. A run's offsets are counted from its start.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub step: &'a Step,
    pub text: &'a str,
    pub status: StepStatus,
    pub view: &'a View,
    /// It may hold more than one run of a tool.
    pub repeats: bool,
    /// Another step or tool may have printed some of it.
    pub is_shared: bool,
}

impl Piece<'_> {
    /// The run that `scan` shows, unless the tool did not start.
    pub fn run(&self, tool: &Invocation, scan: &Scan) -> Option<Run> {
        let runner = tool.runner;
        let status =
            if tool.hides_exit && self.status == StepStatus::Succeeded { StepStatus::Hidden } else { self.status };
        let mut verdict = verdict::of(&Evidence {
            scan,
            status,
            view: self.view,
            is_filtered: !tool.scope.is_whole(),
            is_silent: tool.is_silent,
            repeats: self.repeats,
            is_shared: self.is_shared,
        })?;
        let picks_by_name = tool.scope.words.iter().any(|word| word.starts_with('-'));
        if verdict.outcome == Outcome::Passed && picks_by_name && scan.has_only_stand_ins() {
            (verdict.outcome, verdict.counts, verdict.counted_in_full) = (Outcome::Empty, None, false);
        }
        let (is_test, failed) = (runner.kind == Kind::Test, verdict.outcome == Outcome::Failed);
        // A runner that adds up summaries stops at the first one that fails.
        let stopped_early = failed && (tool.stops_early || runner.output.sums);
        let uses_last_build = runner.uses_last_build || tool.skips_build;
        let compiles = runner.compiles && !uses_last_build;
        Some(Run {
            languages: &runner.languages,
            compiles,
            formats: runner.formats,
            dir: self.step.dir.clone(),
            scope: tool.scope.words.clone(),
            selection: tool.scope.selection,
            counts: verdict.counts.filter(|_| is_test),
            counted_in_full: verdict.counted_in_full && !stopped_early,
            parts: verdict.parts,
            failing_tests: if failed { scan.failing_tests() } else { Vec::new() },
            passing_tests: PassingTests::in_output(scan.runner, scan.text),
            deciding_offset: verdict.deciding_offset,
            exit_hidden: status == StepStatus::Hidden,
            checks_types: compiles || runner.kind == Kind::Typecheck,
            uses_last_build,
            drives_browser: runner.drives_browser,
            printed_dirs: scan.dirs(),
            coverage: if is_test { common_lines::coverage(scan.text) } else { Vec::new() },
            is_known_tool: !runner.is(catalog::unknown_tool()),
            ..Run::new(runner.kind, runner.name.clone(), verdict.outcome)
        })
    }

    /// The same piece, for a part of it that a failing exit code need not be about.
    pub fn without_blame(self) -> Self {
        if self.status == StepStatus::Failed { Self { status: StepStatus::Hidden, ..self } } else { self }
    }
}

impl Run {
    /// Counts its offset from further back, when the text that it was read from starts at `start`.
    pub(super) fn shifted(self, start: usize) -> Self {
        Self { deciding_offset: self.deciding_offset.map(|offset| start + offset), ..self }
    }
}
