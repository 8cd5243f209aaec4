//! Commands with all that they printed.

use super::{COMMAND_WIDTH, command_row, main_run, output_row, runs_at, unseen_entry};
use crate::base::text::{line_index, safe};
use crate::judge::audit::Audit;
use crate::judge::finding::Exhibit;
use crate::record::ledger::{Ledger, Pos, RunAt};
use crate::record::runs::Outcome;
use crate::record::timeline::EventKind;
use crate::ui::messages::t;
use crate::ui::tui::open::OpenSession;
use crate::ui::tui::pager::{Blocks, Pager, RowAt};
use crate::ui::tui::row::Row;
use crate::ui::tui::theme::{AMBER, FAINT, PLAIN};
use regex::Regex;
use std::sync::Arc;

/// One block for each event.
struct Outputs {
    audit: Arc<Audit>,
    events: Vec<usize>,
    /// The item's own run, which its command is shown as.
    own_run: Option<usize>,
}

fn has_output(ledger: &Ledger, event: usize) -> bool {
    matches!(ledger.session.events[event].kind, EventKind::Command(_) | EventKind::Opaque(_))
}

/// The events among the selected item's exhibits that have output.
pub fn own_events(open: &OpenSession) -> Vec<usize> {
    let ledger = &open.audit.ledger;
    let steps = open.exhibits().into_iter().filter(|exhibit| matches!(exhibit, Exhibit::Run(_) | Exhibit::Event(_)));
    let mut events: Vec<_> =
        steps.map(|step| ledger.pos_of(step).event).filter(|&event| has_output(ledger, event)).collect();
    events.dedup();
    events
}

/// It opens at the deciding line of the item's first run, or else at the end of its last step.
pub fn pager(open: &OpenSession, is_of_session: bool) -> Pager {
    let (ledger, own) = (&open.audit.ledger, own_events(open));
    let all = || (0..ledger.session.events.len()).filter(|&event| has_output(ledger, event)).collect();
    let events = if is_of_session { all() } else { own.clone() };
    if events.is_empty() {
        return Pager::new(vec![Row::text(t!("tui-no-command"), FAINT)]);
    }
    let own_run = open.exhibits().into_iter().find_map(Exhibit::run);
    let ran = own_run.map(|run| &ledger.runs[run]);
    let focus = ran.map(|ran| ran.pos.event).or(own.last().copied()).and_then(|event| {
        let row = ran.and_then(|ran| Some(heading(ledger, event, Some(ran)).len() + deciding_line(ledger, ran)?));
        Some(RowAt { block: events.iter().position(|listed| *listed == event)?, row: row.unwrap_or(usize::MAX) })
    });
    Pager::new(Outputs { audit: open.audit.clone(), events, own_run }).opened_at(focus)
}

impl Blocks for Outputs {
    fn blocks(&self) -> usize {
        self.events.len()
    }

    fn rows(&self, block: usize) -> Vec<Row> {
        let (ledger, event) = (&self.audit.ledger, self.events[block]);
        let own_run = self.own_run.map(|run| &ledger.runs[run]).filter(|ran| ran.pos.event == event);
        let ran = own_run.or_else(|| main_run(ledger, event));
        let mut rows = heading(ledger, event, ran);
        rows.extend(printed(ledger, event, ran));
        rows.extend((block + 1 < self.events.len()).then(Row::blank));
        rows
    }

    fn may_hold(&self, block: usize, sought: &Regex) -> bool {
        let (ledger, event) = (&self.audit.ledger, self.events[block]);
        let heading = heading(ledger, event, None);
        sought.is_match(text_of(ledger, event, main_run(ledger, event)))
            || heading.iter().any(|row| sought.is_match(&row.plain()))
    }
}

fn heading(ledger: &Ledger, event: usize, ran: Option<&RunAt>) -> Vec<Row> {
    let pos = Pos::of(event);
    match &ledger.event(pos).kind {
        EventKind::Command(command) => {
            let cut = command.cut.any().then(|| Row::text(t!("tui-output-cut"), AMBER));
            [command_row(ledger, pos, command, ran, COMMAND_WIDTH).section()].into_iter().chain(cut).collect()
        }
        EventKind::Opaque(opaque) => vec![unseen_entry(ledger, pos, &opaque.what).section()],
        _ => Vec::new(),
    }
}

fn text_of<'a>(ledger: &'a Ledger, event: usize, ran: Option<&'a RunAt>) -> &'a str {
    match &ledger.session.events[event].kind {
        EventKind::Command(command) => ran.map_or(command.output.as_str(), |ran| ledger.output(ran)),
        EventKind::Opaque(opaque) => &opaque.output,
        _ => "",
    }
}

fn deciding_line(ledger: &Ledger, ran: &RunAt) -> Option<usize> {
    Some(line_index(ledger.output(ran), ran.run.deciding_offset?))
}

/// The numbered lines that an event printed.
pub(super) fn printed(ledger: &Ledger, event: usize, ran: Option<&RunAt>) -> Vec<Row> {
    let text = text_of(ledger, event, ran);
    let read_from_it = runs_at(ledger, event).filter(|ran| std::ptr::eq(ledger.output(ran), text));
    let deciding: Vec<(usize, Outcome)> =
        read_from_it.filter_map(|ran| Some((deciding_line(ledger, ran)?, ran.run.outcome))).collect();
    let row = |(index, line): (usize, &str)| {
        let outcome = deciding.iter().find(|(deciding, _)| *deciding == index).map(|(_, outcome)| *outcome);
        output_row(line, outcome).after(format!("{:>5} ", index + 1), FAINT)
    };
    let rows: Vec<_> = safe(text).trim_end().lines().enumerate().map(row).collect();
    if rows.is_empty() { vec![Row::text(t!("tui-no-output"), FAINT).after("        ", PLAIN)] } else { rows }
}
