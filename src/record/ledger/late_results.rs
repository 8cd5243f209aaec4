//! Results that turn up after their command: a poll, a notification, a log that is read.

use super::build::Builder;
use super::{Pos, RunAt, within};
use crate::base::text::{clean, line_count};
use crate::record::runs::{self, CommandReading, Outcome, StepReading};
use crate::record::shell::status::StepStatus;
use crate::record::shell::view::View;
use crate::record::timeline::{Command, Cut, EventKind};

/// Once the readings of one command have taken in this much, it is read again ever more seldom, and when it ends.
const REREAD_BUDGET_BYTES: usize = 8 << 20;

/// A command whose result may still turn up.
pub struct Unsettled {
    pub event: usize,
    pub task: Option<String>,
    pub logs: Vec<String>,
    pub rereads: usize,
}

impl Builder<'_, '_> {
    /// A later `tail build.log` is the output of the command that wrote the log.
    pub(super) fn logs_shown(&mut self, event: usize, reading: &CommandReading) {
        if !reading.runs.is_empty() {
            return;
        }
        for viewer in reading.steps.iter().filter(|it| !matches!(it.status, StepStatus::NotRun | StepStatus::Failed)) {
            let shows_its_log = |open: &Unsettled| open.logs.iter().any(|log| runs::shows_file(&viewer.step, log));
            let Some(index) = self.unsettled.iter().rposition(shows_its_log) else { continue };
            let Some(text) = self.text_shown_by(event, viewer) else { continue };
            let view = View::of_file(&viewer.step, line_count(&text));
            let cut = Cut { end: view.cut.end || view.is_selective(), ..view.cut };
            self.log_was_read(index, Pos::of(event), &text, cut);
        }
    }

    fn text_shown_by(&self, event: usize, step: &StepReading) -> Option<String> {
        Some(self.ledger.command(Pos::of(event))?.output.get(step.part.clone())?.to_owned())
    }

    pub(super) fn log_was_read(&mut self, index: usize, pos: Pos, text: &str, cut: Cut) {
        let event = self.unsettled[index].event;
        // A log can take the place of the output, so it must not cost a result that was read from that output.
        if !text.trim().is_empty() && !self.is_settled(event) {
            self.settle(index, pos, |command| take_in_log(command, &clean(text), cut));
        }
    }

    /// The command has runs, and its own output told how each of them ended.
    fn is_settled(&self, event: usize) -> bool {
        let prints_code = self.ledger.command(Pos::of(event)).is_some_and(|command| command.text.contains("$?"));
        let is_told = |ran: &RunAt| {
            let was_read_from_output = ran.run.exit_hidden || prints_code;
            ran.run.counted_in_full || (was_read_from_output && !matches!(ran.run.outcome, Outcome::Unknown(_)))
        };
        let mut runs = within(&self.ledger.runs, Pos::of(event)..Pos::of(event + 1)).peekable();
        runs.peek().is_some() && runs.all(|(_, ran)| is_told(ran))
    }

    pub(super) fn settle(&mut self, index: usize, seen: Pos, complete: impl FnOnce(&mut Command)) {
        let open = &mut self.unsettled[index];
        let event = open.event;
        open.rereads += 1;
        self.ledger.late_outputs.push(seen.event);
        let EventKind::Command(command) = &mut self.ledger.session.events[event].kind else { return };
        let exit_before = command.exit;
        complete(command);
        let is_affordable =
            open.rereads * command.output.len() <= REREAD_BUDGET_BYTES || open.rereads.is_power_of_two();
        if (is_affordable || command.exit != exit_before)
            && let Some((reading, stored_outputs)) = self.read(event)
        {
            self.results(event, &reading, &stored_outputs, seen);
        }
    }
}

fn take_in_log(command: &mut Command, text: &str, cut: Cut) {
    let shows_own_start = command.log.is_some() && command.cut.end && !command.cut.start && !command.shows_log;
    if !(shows_own_start && cut.any()) {
        (command.output, command.cut, command.shows_log) = (text.to_owned(), cut, true);
        return;
    }
    // The client showed the start and kept the rest in a file, of which this is another part.
    let first_line = text.trim_start().lines().next().unwrap_or_default();
    if !command.output.lines().any(|line| line == first_line) {
        command.output = format!("{}\n{text}", command.output);
        command.cut = Cut { start: false, middle: true, end: cut.end };
    }
}
