//! Results that turn up after their command: a poll, a notification, a log that is read.

use super::build::Builder;
use super::{Pos, RunAt, within};
use crate::base::text::clean;
use crate::record::runs::{self, CommandReading, Outcome, StepReading};
use crate::record::shell::status::Status;
use crate::record::shell::view::View;
use crate::record::timeline::{Command, Cut, EventKind};

/// A command that is polled more often than this is read again only when it ends.
const MAX_REREADS: usize = 24;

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
        for StepReading { step, part, status, .. } in reading.steps.iter().filter(|_| reading.runs.is_empty()) {
            let found = self.unsettled.iter().rposition(|open| open.logs.iter().any(|log| runs::shows_file(step, log)));
            let output = || Some(self.ledger.command(Pos::of(event))?.output.get(part.clone())?.to_owned());
            if let Some(index) = found.filter(|_| !matches!(status, Status::NotRun | Status::Failed))
                && let Some(text) = output()
            {
                let mut view = View::default();
                [&step.words]
                    .into_iter()
                    .chain(&step.filters)
                    .for_each(|words| view.pass_through(words, text.lines().count()));
                self.log_was_read(
                    index,
                    Pos::of(event),
                    &text,
                    Cut { end: view.cut.end || view.is_selective(), ..view.cut },
                );
            }
        }
    }

    pub(super) fn log_was_read(&mut self, index: usize, pos: Pos, text: &str, cut: Cut) {
        let event = Pos::of(self.unsettled[index].event);
        // A log takes the place of the output, so it must not cost a result that was read from that output.
        let is_settled = |ran: &RunAt| {
            ran.run.counted_in_full
                || (ran.run.exit_hidden
                    || self.ledger.command(event).is_some_and(|command| command.text.contains("$?")))
                    && !matches!(ran.run.outcome, Outcome::Unknown(_))
        };
        let settled: Vec<_> =
            within(&self.ledger.runs, event..Pos::of(event.event + 1)).map(|(_, ran)| is_settled(ran)).collect();
        if text.trim().is_empty() || (!settled.is_empty() && !settled.contains(&false)) {
            return;
        }
        self.settle(index, pos, |command| {
            (command.output, command.cut, command.shows_log) = (clean(text).into_owned(), cut, true)
        });
    }

    pub(super) fn settle(&mut self, index: usize, seen: Pos, complete: impl FnOnce(&mut Command)) {
        let open = &mut self.unsettled[index];
        let event = open.event;
        open.rereads += 1;
        let EventKind::Command(command) = &mut self.ledger.session.events[event].kind else { return };
        let exit_before = command.exit;
        complete(command);
        if (open.rereads <= MAX_REREADS || command.exit != exit_before)
            && let Some((reading, stored_outputs)) = self.read(event)
        {
            self.results(event, &reading, &stored_outputs, seen);
        }
    }
}
