//! What the panes and the pages hold, as rows. Here transcript text is made safe.

pub mod conversation;
pub mod diff;
pub mod evidence;
mod excerpt;
mod exhibits;
pub mod items;
pub mod output;
pub mod pages;
pub mod records;

use super::row::{Row, Spans};
use super::theme::{AMBER, BOLD, FAINT, GREEN, PLAIN, RED, VIOLET, of_outcome, span};
use crate::base::text::{both_ends, one_line, safe};
use crate::host::keys::Action;
use crate::judge::finding::Finding;
use crate::record::ledger::{Ledger, Pos, RunAt, within};
use crate::record::runs::Outcome;
use crate::record::timeline::{Command, Exit, Origin, Session, Unseen};
use crate::ui::messages::{self, t};
use crate::ui::report::clock;
use crate::ui::wording::Fact;
use itertools::Itertools;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use ratatui::text::Span;

/// The width of the time that opens an entry.
const INDENT: &str = "      ";
const SUBAGENT_WIDTH: usize = 16;
/// Room for any path, tool or sentence worth showing whole.
const TEXT_WIDTH: usize = 600;
const COMMAND_WIDTH: usize = 2000;

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum HappenedView {
    #[default]
    Evidence,
    Output,
    Diff,
    Conversation,
}

impl HappenedView {
    pub const ALL: [Self; 4] = [Self::Evidence, Self::Output, Self::Diff, Self::Conversation];

    pub fn action(self) -> Action {
        match self {
            Self::Evidence => Action::Evidence,
            Self::Output => Action::Output,
            Self::Diff => Action::Diff,
            Self::Conversation => Action::Timeline,
        }
    }

    pub fn name(self) -> String {
        t!(match self {
            Self::Evidence => "tui-view-evidence",
            Self::Output => "tui-view-output",
            Self::Diff => "tui-view-diff",
            Self::Conversation => "tui-view-conversation",
        })
    }
}

/// The date and the time on the user's clock.
pub fn moment(at: Timestamp) -> String {
    TimeZone::system().to_datetime(at).strftime("%Y-%m-%d %H:%M").to_string()
}

pub fn date(second: i64) -> String {
    Timestamp::from_second(second).map(|at| TimeZone::system().to_datetime(at).date().to_string()).unwrap_or_default()
}

pub fn models(session: &Session) -> String {
    one_line(&session.models.iter().join(", "), TEXT_WIDTH)
}

/// It stands where a verdict would.
pub fn note_word(note: &Finding) -> &'static str {
    if note.claim.is_some() { "UNCONFIRMED" } else { "NOTE" }
}

fn note_badge(note: &Finding) -> Span<'static> {
    span(format!("~ {}", note_word(note)), VIOLET)
}

fn dismissed_badge() -> Span<'static> {
    span("– DISMISSED", FAINT)
}

/// A row that opens with its event's time, and names the subagent if it is one's.
fn entry(ledger: &Ledger, pos: Pos, verb: &str, spans: Spans) -> Row {
    let event = ledger.event(pos);
    let subagent = event.subagent.as_ref().map(|name| span(format!("↳ {}: ", one_line(name, SUBAGENT_WIDTH)), VIOLET));
    let row = Row::new(subagent.into_iter().chain(spans).collect());
    row.after(format!("{verb} "), FAINT).after(format!("{} ", clock(event.at)), FAINT)
}

/// A step that can't be read.
fn unread_entry(ledger: &Ledger, pos: Pos, what: &str) -> Row {
    entry(ledger, pos, "?", vec![span(one_line(what, TEXT_WIDTH), AMBER)])
}

fn unseen_entry(ledger: &Ledger, pos: Pos, what: &Unseen) -> Row {
    unread_entry(ledger, pos, &Fact::of(what).say(messages::lang()))
}

fn damaged_entry(ledger: &Ledger, pos: Pos, place: &str) -> Row {
    unread_entry(ledger, pos, &t!("tui-record-damaged", place = place))
}

fn event_span(event: usize) -> std::ops::Range<Pos> {
    Pos::of(event)..Pos::of(event + 1)
}

fn runs_at(ledger: &Ledger, event: usize) -> impl DoubleEndedIterator<Item = &RunAt> + Clone {
    within(&ledger.runs, event_span(event)).map(|(_, ran)| ran)
}

/// The run that says most about a command: one that failed, or else the last.
fn main_run(ledger: &Ledger, event: usize) -> Option<&RunAt> {
    let mut runs = runs_at(ledger, event);
    runs.clone().find(|ran| ran.run.outcome == Outcome::Failed).or(runs.next_back())
}

/// The command on one row, with how it ended at the right.
/// One of more than `columns` loses its middle, since the pipe at its end is often what matters.
fn command_row(ledger: &Ledger, pos: Pos, command: &Command, ran: Option<&RunAt>, columns: usize) -> Row {
    let origin = match command.origin {
        Origin::Agent => String::new(),
        Origin::Person => format!("({}) ", t!("tui-you")),
        Origin::Hook => format!("({}) ", t!("tui-hook")),
    };
    // The folder that the session is in anyway would push the command out of view.
    let own_folder = format!("cd {} && ", ledger.session.cwd);
    let lines = safe(command.text.strip_prefix(&own_folder).unwrap_or(&command.text));
    let text = both_ends(&lines.trim().replace('\n', " ↵ "), columns);
    let caveat = ran.and_then(caveat).map(|caveat| span(format!(" · {}", t!(caveat)), FAINT));
    let tail = [result(command, ran)].into_iter().chain(caveat).collect();
    entry(ledger, pos, "$", vec![span(origin, FAINT), span(text, BOLD)]).tail(tail)
}

fn result(command: &Command, ran: Option<&RunAt>) -> Span<'static> {
    match (ran, command.exit) {
        (Some(ran), _) => span(ran.run.outcome.name().to_uppercase(), of_outcome(ran.run.outcome).patch(BOLD)),
        (_, Exit::Code(code)) => span(t!("tui-exit-code", code = code), if code == 0 { FAINT } else { RED }),
        (_, Exit::Error) => span(t!("tui-exit-error"), RED),
        (_, Exit::Unrecorded) => span("", PLAIN),
        (_, Exit::Pending) => span(t!("tui-exit-pending"), AMBER),
        (_, Exit::Killed) => span(t!("tui-exit-killed"), AMBER),
        (_, Exit::NotRun) => span(t!("tui-exit-not-run"), AMBER),
    }
}

fn caveat(ran: &RunAt) -> Option<&'static str> {
    match () {
        () if ran.receipt_output.is_some() => Some("tui-run-receipt"),
        () if !ran.saw_the_work() => Some("tui-run-on-other-code"),
        () => (ran.run.exit_hidden && ran.run.outcome != Outcome::Passed).then_some("tui-run-exit-hidden"),
    }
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
