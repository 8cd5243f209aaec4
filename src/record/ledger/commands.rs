//! A command's runs, git acts and blind spots.

use super::build::{Builder, LOOKBACK};
use super::git;
use super::late_results::Unsettled;
use super::{BlindSpot, Placed, Pos, Progress, RunAt, receipts, within};
use crate::base::paths;
use crate::record::runs::role::Role;
use crate::record::runs::{self, CommandReading, Outcome, Run, StepReading, Unreadable};
use crate::record::shell::status::StepStatus;
use crate::record::timeline::{Command, Delta, EventKind, Exit, Origin};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

/// The output that a receipt holds, by step.
type StoredOutputs = FxHashMap<usize, String>;
type Reading = Rc<(CommandReading, StoredOutputs)>;

/// A hook fires at every step, with the same words and mostly the same output. By its words, its last reading.
#[derive(Default)]
pub(super) struct HookReadings(FxHashMap<String, (usize, Reading)>);

impl Builder<'_, '_> {
    pub(super) fn command(&mut self, event: usize) {
        let Some(read) = self.read_once(event) else { return };
        let (reading, stored_outputs) = &*read;
        for (pos, step) in steps_that_ran(event, reading) {
            self.notice_trees(pos, step, reading.runs.iter().any(|run| run.step == pos.step));
        }
        self.results(event, reading, stored_outputs, Pos::of(event));
        let was_rewritten = std::mem::take(&mut self.files_were_rewritten);
        for (pos, step) in steps_that_ran(event, reading) {
            self.effects(pos, step);
        }
        self.changes_seen_by_client(event, reading);
        let Some(command) = self.ledger.command(Pos::of(event)) else { return };
        self.files_were_rewritten |= was_rewritten && (command.origin == Origin::Hook || reading.runs.is_empty());
        let open = unsettled(event, command, reading);
        self.logs_shown(event, reading);
        self.unsettled.extend(open);
        self.unsettled.drain(..self.unsettled.len().saturating_sub(LOOKBACK));
    }

    /// What no step explains is put at the first step that could have done it.
    fn changes_seen_by_client(&mut self, event: usize, reading: &CommandReading) {
        let EventKind::Command(command) = &mut self.ledger.session.events[event].kind else { return };
        let seen = std::mem::take(&mut command.changes);
        if seen.is_empty() || self.files_were_rewritten {
            return;
        }
        let span = Pos::of(event)..Pos::of(event + 1);
        // A step may name the file and not the change, and then the client's hunks say more.
        let (vague, exact): (Vec<_>, Vec<_>) = within(&self.ledger.changes, span.clone())
            .map(|(_, it)| it)
            .partition(|it| it.edit.delta == Delta::Unknown);
        let told: FxHashSet<_> = exact.iter().map(|it| it.edit.path.clone()).collect();
        let blind_spot = within(&self.ledger.blind_spots, span).next().map(|(_, spot)| spot.pos);
        let script = vague.first().map(|it| it.pos).or(blind_spot);
        // A run's own products, such as snapshots and reports, do not make it stale.
        let Some(pos) = script.or(reading.runs.is_empty().then_some(Pos::of(event))) else { return };
        let pos = self.ledger.changes.last().map_or(pos, |last| last.pos.max(pos));
        seen.into_iter().filter(|edit| !told.contains(&edit.path)).for_each(|edit| self.change(pos, edit));
    }

    fn read_once(&mut self, event: usize) -> Option<Reading> {
        let command = self.ledger.command(Pos::of(event))?;
        if command.origin != Origin::Hook {
            return self.read(event).map(Rc::new);
        }
        if let Some((earlier, reading)) = self.hook_readings.0.get(&command.text)
            && let Some(earlier) = self.ledger.command(Pos::of(*earlier))
            && (&earlier.cwd, &earlier.output, earlier.exit) == (&command.cwd, &command.output, command.exit)
        {
            return Some(reading.clone());
        }
        let words = command.text.clone();
        let reading = Rc::new(self.read(event)?);
        self.hook_readings.0.insert(words, (event, reading.clone()));
        Some(reading)
    }

    pub(super) fn read(&mut self, event: usize) -> Option<(CommandReading, StoredOutputs)> {
        let command = self.ledger.command(Pos::of(event))?;
        let is_own = |script: &str| {
            self.created.contains(script) || (paths::is_temporary(script) && self.ledger.in_tree(script).is_none())
        };
        let mut reading = runs::read_taught(command, &is_own, self.taught);
        let at = self.ledger.session.events[event].at;
        let stored_outputs = receipts::apply(self.receipts, (event, at), command, &mut reading);
        Some((reading, stored_outputs))
    }

    /// Records what a command shows, in place of what an earlier reading of it gave.
    pub(super) fn results(&mut self, event: usize, reading: &CommandReading, stored: &StoredOutputs, seen: Pos) {
        let runs = self.placed_runs(event, reading, stored, seen);
        let Some(command) = self.ledger.command(Pos::of(event)) else { return };
        let (acts, views) = git::read(command, reading, event, &mut self.hooks);
        let steps = steps_that_ran(event, reading);
        let spot = |(pos, step): (Pos, &StepReading)| match &step.shown_log {
            Some(log) if self.may_be_new(log, pos) => Some(BlindSpot::of_log(pos, log)),
            _ => BlindSpot::of_step(pos, step, command),
        };
        let blind_spots = steps.filter_map(spot).collect();
        replace(&mut self.ledger.runs, event, runs);
        replace(&mut self.ledger.git, event, acts);
        replace(&mut self.ledger.git_views, event, views);
        replace(&mut self.ledger.blind_spots, event, blind_spots);
    }

    /// A log is old unless the person named it, or an unknown step since the last edit could have written it.
    pub(super) fn may_be_new(&self, log: &str, pos: Pos) -> bool {
        let ledger = &self.ledger;
        let last_edit =
            within(&ledger.changes, Pos::START..pos).next_back().map_or(Pos::START, |(_, change)| change.pos);
        let mut prompts = within(&ledger.prompts, Pos::START..pos).rev().take(LOOKBACK);
        prompts.any(|(_, prompt)| ledger.words(*prompt).contains(paths::name(log)))
            || within(&ledger.blind_spots, last_edit..pos).any(|(_, spot)| spot.kind.is_agents_step())
    }

    fn placed_runs(&mut self, event: usize, reading: &CommandReading, stored: &StoredOutputs, seen: Pos) -> Vec<RunAt> {
        let mut runs: Vec<RunAt> = Vec::new();
        for run in &reading.runs {
            let pos = Pos { event, step: run.step };
            let saw = self.code_seen_by(run, pos, &runs);
            let ledger = &self.ledger;
            let twins = runs.iter().filter(|other| other.pos == pos && other.run.kind == run.kind).count();
            let line = ledger.command(pos).map_or("", |command| &command.text);
            let id = ledger.id_at(pos, &[run.kind.name(), &twins.to_string(), line]);
            let earlier = within(&ledger.runs, pos..pos.next()).map(|(_, ran)| ran).find(|ran| ran.id == id);
            let mut progress = earlier.map(|ran| ran.progress.clone()).unwrap_or_default();
            progress.extend(progress_of(run, seen.max(pos), ledger.command(pos)));
            runs.push(RunAt {
                id,
                pos,
                seen: earlier.filter(|ran| ran.run.outcome == run.outcome).map_or(seen.max(pos), |ran| ran.seen),
                tree: self.tree_of(run),
                saw,
                setting: earlier.map_or_else(|| self.setting_of(pos), |ran| ran.setting),
                progress,
                is_git_hook: reading.steps.get(run.step).is_some_and(|step| matches!(step.role, Role::Hooked)),
                receipt_output: stored.get(&run.step).cloned(),
                run: run.clone(),
            });
        }
        runs
    }
}

/// The summaries of the parts that have ended, if none has a failure.
fn progress_of(run: &Run, seen: Pos, command: Option<&Command>) -> Option<Progress> {
    let counts = run.counts.filter(|counts| counts.passed > 0 && counts.failed == 0)?;
    let is_running = run.outcome == Outcome::Unknown(Unreadable::Pending);
    is_running.then_some(Progress { seen, passed: counts.passed, printed: command?.output.len() })
}

fn steps_that_ran(event: usize, reading: &CommandReading) -> impl Iterator<Item = (Pos, &StepReading)> {
    let steps = reading.steps.iter().enumerate().filter(|(_, step)| step.status != StepStatus::NotRun);
    steps.map(move |(step, reading)| (Pos { event, step }, reading))
}

/// A command that may be a check, and whose result may turn up later in a poll or a log.
fn unsettled(event: usize, command: &Command, reading: &CommandReading) -> Option<Unsettled> {
    let mut checks = reading.steps.iter().filter(|step| !matches!(step.role, Role::Inert)).peekable();
    checks.peek()?;
    let logs: Vec<_> = command.log.iter().cloned().chain(checks.filter_map(|step| step.step.log())).collect();
    let is_running = command.task.is_some() && command.exit == Exit::Pending;
    (is_running || !logs.is_empty()).then(|| Unsettled { event, task: command.task.clone(), logs, rereads: 0 })
}

fn replace<T: Placed>(items: &mut Vec<T>, event: usize, mut with: Vec<T>) {
    // Only a late result is not the last.
    if items.last().is_none_or(|last| last.pos().event < event) {
        return items.append(&mut with);
    }
    items.splice(super::indexes(items, Pos::of(event)..Pos::of(event + 1)), with);
}
