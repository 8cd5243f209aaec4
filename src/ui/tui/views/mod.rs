//! What the right pane and the full-screen pages hold, as rows. Here transcript text is made safe.

pub mod diff;
pub mod evidence;
mod excerpt;
pub mod output;
pub mod pages;
pub mod records;
pub mod timeline;

use super::row::{Row, Spans};
use super::theme::{AMBER, BOLD, FAINT, GREEN, PLAIN, RED, VIOLET, of_outcome, span};
use crate::base::text::{both_ends, one_line};
use crate::record::ledger::{Ledger, Pos, RunAt, within};
use crate::record::runs::Outcome;
use crate::record::timeline::{Command, Exit, Origin};
use crate::ui::report::clock;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum View {
    Evidence,
    Output,
    Diff,
    Timeline,
}

impl View {
    pub const ALL: [(Self, &str); 4] =
        [(Self::Evidence, "evidence"), (Self::Output, "output"), (Self::Diff, "diff"), (Self::Timeline, "timeline")];
}

/// The width of the time that opens an entry.
const INDENT: &str = "      ";

/// A row that opens with its event's time, and names the subagent if it is one's.
fn entry(ledger: &Ledger, pos: Pos, verb: &str, spans: Spans) -> Row {
    let event = ledger.event(pos);
    let subagent = event.subagent.as_ref().map(|name| span(format!("↳ {}: ", one_line(name, 16)), VIOLET));
    let row = Row::new(subagent.into_iter().chain(spans).collect());
    row.after(format!("{verb} "), FAINT).after(format!("{} ", clock(event.at)), FAINT)
}

fn runs_at(ledger: &Ledger, event: usize) -> impl DoubleEndedIterator<Item = &RunAt> + Clone {
    within(&ledger.runs, Pos::of(event)..Pos::of(event + 1)).map(|(_, ran)| ran)
}

/// The run that says most about a command: one that failed, or else the last.
fn main_run(ledger: &Ledger, event: usize) -> Option<&RunAt> {
    let mut runs = runs_at(ledger, event);
    runs.clone().find(|ran| ran.run.outcome == Outcome::Failed).or(runs.next_back())
}

/// The command on one row, with how it ended at the right.
fn command_row(ledger: &Ledger, pos: Pos, command: &Command, ran: Option<&RunAt>) -> Row {
    short_command_row(ledger, pos, command, ran, 2000)
}

/// A command of more than `columns` loses its middle, since the pipe at its end is often what matters.
fn short_command_row(ledger: &Ledger, pos: Pos, command: &Command, ran: Option<&RunAt>, columns: usize) -> Row {
    let origin = match command.origin {
        Origin::Agent => "",
        Origin::Person => "(you) ",
        Origin::Hook => "(hook) ",
    };
    // The folder that the session is in anyway would push the command out of view.
    let own_folder = format!("cd {} && ", ledger.session.cwd);
    let text = both_ends(command.text.strip_prefix(&own_folder).unwrap_or(&command.text), columns);
    let ending = match (ran, command.exit) {
        (Some(ran), _) => span(ran.run.outcome.name().to_uppercase(), of_outcome(ran.run.outcome).patch(BOLD)),
        (_, Exit::Code(0)) => span("exit 0", FAINT),
        (_, Exit::Code(code)) => span(format!("exit {code}"), RED),
        (_, Exit::Error) => span("error", RED),
        (_, Exit::Unrecorded) => span("", PLAIN),
        (_, Exit::Pending) => span("no end seen", AMBER),
        (_, Exit::Killed) => span("stopped", AMBER),
        (_, Exit::NotRun) => span("not run", AMBER),
    };
    let note = ran.and_then(|ran| match () {
        () if ran.receipt_output.is_some() => Some(" · receipt"),
        () if !ran.saw_the_work() => Some(" · on purpose"),
        () => (ran.run.exit_hidden && ran.run.outcome != Outcome::Passed).then_some(" · exit hidden"),
    });
    let tail = [ending].into_iter().chain(note.map(|note| span(note, FAINT))).collect();
    entry(ledger, pos, "$", vec![span(origin, FAINT), span(text, BOLD)]).tail(tail)
}

fn line_counts(added: usize, removed: usize) -> Spans {
    match added + removed {
        0 => Vec::new(),
        _ => vec![span(format!("+{added}"), GREEN), span(format!(" -{removed}"), RED)],
    }
}

/// A line of output, with a pointer if the verdict was read from it.
fn output_row(line: &str, deciding: Option<Outcome>) -> Row {
    match deciding {
        Some(outcome) => Row::text(line, of_outcome(outcome).patch(BOLD)).after("▶ ", of_outcome(outcome)),
        None => Row::output(line).after("  ", PLAIN),
    }
}
