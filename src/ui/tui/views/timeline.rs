//! Prompts, commands, edits and claims in order. The selected item's exhibits are marked.

use super::{command_row, entry, main_run};
use crate::base::text::one_line;
use crate::record::ledger::{Pos, within};
use crate::record::timeline::{Delta, EventKind};
use crate::ui::tui::open::Open;
use crate::ui::tui::pager::Pager;
use crate::ui::tui::row::Row;
use crate::ui::tui::theme::{ACCENT, AMBER, BOLD, FAINT, PLAIN, badge, span, status_of};

/// `repairs` come last, since a finding that was repaired has no place of its own any more.
pub fn pager(open: &Open, repairs: Vec<Row>) -> Pager {
    let (audit, ledger) = (&open.audit, &open.audit.ledger);
    let marked: Vec<_> = open.exhibits().iter().map(|exhibit| ledger.pos_of(*exhibit).event).collect();
    let (mut rows, mut focus) = (Vec::new(), None);
    for (index, event) in ledger.session.events.iter().enumerate() {
        let (pos, span_of_event) = (Pos::of(index), Pos::of(index)..Pos::of(index + 1));
        let claims = within(&ledger.claims, span_of_event.clone());
        let line = |verb, text: &str, style| entry(ledger, pos, verb, vec![span(one_line(text, 400), style)]);
        let mut own: Vec<Row> = match &event.kind {
            EventKind::Prompt(text) => Some(line("you", text, ACCENT.patch(BOLD)).at_most(3).section()),
            EventKind::Said(text) => claims.clone().next().is_none().then(|| line("said", text, FAINT).at_most(1)),
            EventKind::Command(command) => Some(command_row(ledger, pos, command, main_run(ledger, index)).at_most(1)),
            EventKind::Opaque(opaque) => Some(line("?", &opaque.what, AMBER).at_most(1)),
            EventKind::Gap { place } => Some(line("?", &format!("{place} is damaged"), AMBER).at_most(1)),
            EventKind::Followup(_) | EventKind::Edit(_) | EventKind::Read { .. } => None,
            EventKind::Report { .. } | EventKind::Instructions(_) | EventKind::TurnEnd | EventKind::Call { .. } => None,
        }
        .into_iter()
        .collect();
        for (change, shown) in within(&ledger.changes, span_of_event.clone()) {
            let verb = match ledger.changes[change].edit.delta {
                Delta::Create(_) => "new",
                Delta::Delete => "delete",
                Delta::Move { .. } => "move",
                _ => "edit",
            };
            own.push(line(verb, ledger.relative(&shown.edit.path), PLAIN).at_most(1));
        }
        own.extend(claims.map(|(claim, shown)| {
            let row = line("said", &format!("\"{}\"", shown.said.text), PLAIN.italic());
            row.tail(vec![badge(status_of(audit.verdict(claim)))]).at_most(2)
        }));
        let on_edits = audit.findings.iter().filter(|finding| finding.claim.is_none() && finding.pos.event == index);
        own.extend(on_edits.map(|finding| {
            let row = Row::text(crate::ui::wording::sentence(finding), PLAIN).after("      ↑ ", FAINT);
            row.tail(vec![badge(status_of(finding.verdict()))]).at_most(2)
        }));
        let edge = if marked.contains(&index) { "▌" } else { " " };
        rows.extend(own.into_iter().map(|row| row.after(edge, ACCENT)));
        if open.item().is_some_and(|item| item.pos.event == index) {
            focus = Some(rows.len().saturating_sub(1));
        }
    }
    rows.extend(repairs);
    Pager::new(rows).opened_at(focus)
}
