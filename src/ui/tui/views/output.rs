//! Commands with all that they printed.

use super::{command_row, entry, main_run, output_row, runs_at};
use crate::base::text::{line_index, one_line, safe};
use crate::judge::finding::Exhibit;
use crate::record::ledger::Pos;
use crate::record::timeline::EventKind;
use crate::ui::tui::open::Open;
use crate::ui::tui::pager::Pager;
use crate::ui::tui::row::Row;
use crate::ui::tui::theme::{AMBER, FAINT, PLAIN, span};

/// The events among the selected item's exhibits that have output.
pub fn own_events(open: &Open) -> Vec<usize> {
    let ledger = &open.audit.ledger;
    let shown = open.exhibits().iter().filter(|exhibit| matches!(exhibit, Exhibit::Run(_) | Exhibit::Event(_)));
    let mut events: Vec<_> = shown.map(|exhibit| ledger.pos_of(*exhibit).event).collect();
    events.retain(|&event| matches!(ledger.session.events[event].kind, EventKind::Command(_) | EventKind::Opaque(_)));
    events.dedup();
    events
}

/// It opens at the deciding line of the item's first run.
pub fn pager(open: &Open, whole_session: bool) -> Pager {
    let ledger = &open.audit.ledger;
    let own = own_events(open);
    let first_run = open.exhibits().iter().find_map(|exhibit| match exhibit {
        Exhibit::Run(run) => Some(&ledger.runs[*run]),
        _ => None,
    });
    let (mut rows, mut focus) = (Vec::new(), None);
    for event in if whole_session { (0..ledger.session.events.len()).collect() } else { own.clone() } {
        let pos = Pos::of(event);
        let own_run = first_run.filter(|ran| ran.pos.event == event);
        let ran = own_run.or_else(|| main_run(ledger, event));
        let text = match &ledger.event(pos).kind {
            EventKind::Command(command) => {
                rows.push(command_row(ledger, pos, command, ran).section());
                rows.extend(command.cut.any().then(|| Row::text("The client kept only part of this output.", AMBER)));
                ran.map_or(command.output.as_str(), |ran| ledger.output(ran))
            }
            EventKind::Opaque(opaque) => {
                rows.push(entry(ledger, pos, "?", vec![span(one_line(&opaque.what, 400), AMBER)]).section());
                &opaque.output
            }
            _ => continue,
        };
        let line_of = |ran: &crate::record::ledger::RunAt| {
            let offset = ran.run.deciding_offset.filter(|_| std::ptr::eq(ledger.output(ran), text))?;
            Some((line_index(text, offset), ran.run.outcome))
        };
        let deciding: Vec<_> = runs_at(ledger, event).filter_map(line_of).collect();
        let start = rows.len();
        rows.extend(safe(text).trim_end().lines().enumerate().map(|(index, line)| {
            let outcome = deciding.iter().find(|(line, _)| *line == index).map(|(_, outcome)| *outcome);
            output_row(line, outcome).after(format!("{:>5} ", index + 1), FAINT)
        }));
        rows.extend((rows.len() == start).then(|| Row::text("(no output)", FAINT).after("        ", PLAIN)));
        if own_run.is_some() || (first_run.is_none() && own.last() == Some(&event)) {
            focus = Some(ran.and_then(line_of).map_or(usize::MAX, |(line, _)| start + line).min(rows.len() - 1));
        }
        rows.push(Row::blank());
    }
    if rows.pop().is_none() {
        rows.push(Row::text("No command ran in this session.", FAINT));
    }
    Pager::new(rows).opened_at(focus)
}
