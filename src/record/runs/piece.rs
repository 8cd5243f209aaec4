//! Turns the reading of one step's output into a run.

use super::reading::Scan;
use super::role::{Invocation, Role};
use super::{Kind, Outcome, Run, Selection, catalog};
use crate::record::shell::Step;
use crate::record::shell::status::Status;
use crate::record::shell::view::View;

/// One step with its share of the output.
pub struct Piece<'a> {
    pub index: usize,
    pub step: &'a Step,
    pub text: &'a str,
    pub offset: usize,
    pub status: Status,
    pub view: View,
}

impl Piece<'_> {
    /// `skipped` is how far into the piece the scan began.
    pub fn run(
        &self,
        tool: &Invocation,
        scan: &Scan,
        status: Status,
        view: &View,
        several: bool,
        skipped: usize,
    ) -> Option<Run> {
        let mut reading = scan.read(status, view, !tool.scope.is_empty(), several)?;
        let picks_by_name = tool.scope.iter().any(|word| word.starts_with('-'));
        if reading.outcome == Outcome::Passed && picks_by_name && scan.has_only_stand_ins() {
            (reading.outcome, reading.counts, reading.counted_in_full) = (Outcome::Empty, None, false);
        }
        let failed = reading.outcome == Outcome::Failed;
        Some(Run {
            step: self.index,
            languages: &tool.runner.languages,
            compiles: tool.runner.compiles,
            formats: tool.runner.formats,
            dir: self.step.dir.clone(),
            scope: tool.scope.clone(),
            counts: reading.counts.filter(|_| tool.runner.kind == Kind::Test),
            // A runner that adds up summaries stops at the first one that fails.
            counted_in_full: reading.counted_in_full && !(failed && (tool.stops_early || tool.runner.output.sums)),
            parts: reading.parts,
            failing_tests: if failed { scan.failing_tests() } else { Vec::new() },
            deciding_offset: reading.deciding_offset.map(|offset| self.offset + skipped + offset),
            exit_hidden: self.status == Status::Hidden,
            checks_types: tool.runner.compiles,
            selection: if tool.scope.is_empty() { Selection::Whole } else { Selection::Picked },
            is_known_tool: !std::ptr::eq(tool.runner, catalog::unknown_tool()),
            ..Run::new(tool.runner.kind, tool.runner.name.clone(), reading.outcome)
        })
    }

    /// The tests that a build ran, if its output shows them and no other step can have.
    pub fn run_on_the_way(&self, build: &Invocation, roles: &[Role]) -> Option<Run> {
        let runner = catalog::by_name(build.runner.also_runs.as_ref()?)?;
        let has_own_step =
            roles.iter().any(|role| matches!(role, Role::Runner(tool) if tool.runner.name == runner.name));
        if has_own_step || !runner.output.signature.is_match(self.text) {
            return None;
        }
        let status = if self.status == Status::Failed { Status::Hidden } else { self.status };
        self.run(&Invocation { runner, ..build.clone() }, &Scan::new(runner, self.text), status, &self.view, false, 0)
    }
}
