//! The items of the Said pane.

use super::{TEXT_WIDTH, dismissed_badge, note_badge};
use crate::base::text::one_line;
use crate::host::keys::Action;
use crate::judge::audit::{Audit, Status};
use crate::judge::finding::Finding;
use crate::judge::headline::Headline;
use crate::ui::messages::t;
use crate::ui::report::{clock, location};
use crate::ui::tui::app::App;
use crate::ui::tui::open::{About, Folded, OpenSession};
use crate::ui::tui::row::{Row, padded};
use crate::ui::tui::theme::{AMBER, BOLD, FAINT, PLAIN, badge, of_status, span};
use crate::ui::wording;
use itertools::Itertools;
use ratatui::text::Span;

const BADGE_WIDTH: usize = 13;
const LINES_PER_DETAIL: usize = 2;

/// A badge, what it is about, and details of which the first matters most.
struct Face {
    badge: Span<'static>,
    name: &'static str,
    details: Vec<Span<'static>>,
}

/// With `is_flat`, an item is one line.
pub fn rows(app: &App, open: &OpenSession, index: usize, is_flat: bool) -> Vec<Row> {
    let (audit, item) = (&*open.audit, &open.items[index]);
    let pointer = if index == open.selected { "▸" } else { " " };
    let mut face = match item.about {
        About::Fold => {
            return vec![
                Row::text(fold_line(app, open), FAINT).after(" ", PLAIN).after(pointer, PLAIN).at_most(if is_flat {
                    1
                } else {
                    2
                }),
            ];
        }
        About::Ending => of_ending(audit, is_flat),
        About::Claim(claim) => of_claim(audit, claim),
        About::Finding(finding) => of_finding(audit, &audit.findings[finding]),
        About::Note(note) => of_finding(audit, &audit.notes[note]),
        About::Warnings => of_warnings(&audit.ledger.session.warnings),
    };
    if open.folded_as(item, &app.decided.marks.dismissed) == Some(Folded::Dismissed) {
        face.badge = dismissed_badge();
        face.details.iter_mut().for_each(|detail| detail.style = FAINT.crossed_out());
    }
    let event = audit.ledger.session.events.get(item.pos.event).filter(|_| item.about != About::Warnings);
    let time = event.map(|event| span(clock(event.at), FAINT)).into_iter().collect();
    let Face { badge, name, details } = face;
    if is_flat {
        let width = BADGE_WIDTH.max(badge.width() + 1);
        let name = span(if name.is_empty() { String::new() } else { format!("{name} ") }, FAINT);
        let spans =
            [span(padded(&badge.content, width), badge.style), name].into_iter().chain(details.into_iter().take(1));
        return vec![Row::new(spans.collect()).after(pointer, PLAIN).tail(time).at_most(1)];
    }
    let head = Row::new(vec![badge, span(format!(" {name}"), FAINT)]).after(pointer, PLAIN).spare_tail(time).at_most(1);
    let details =
        details.into_iter().map(|detail| Row::new(vec![detail]).after("   ", PLAIN).at_most(LINES_PER_DETAIL));
    [head].into_iter().chain(details).collect()
}

fn quote(audit: &Audit, claim: usize) -> Span<'static> {
    span(format!("\"{}\"", one_line(&audit.ledger.claims[claim].said.text, TEXT_WIDTH)), PLAIN)
}

fn of_ending(audit: &Audit, is_flat: bool) -> Face {
    let status = audit.status_without_findings();
    let style = if status > Status::Backed { of_status(status).1 } else { PLAIN };
    let lines = if is_flat { vec![wording::headline(&Headline::of(audit))] } else { wording::ending_lines(audit) };
    let details = lines.into_iter().map(|line| span(line, style)).collect();
    Face { badge: span(format!(" {}", t!("tui-ending")), BOLD), name: "", details }
}

fn of_claim(audit: &Audit, claim: usize) -> Face {
    let caveat = audit.rulings[claim].only_after.map(|_| span(t!("tui-only-after-edit"), AMBER));
    Face {
        badge: badge(audit.verdict(claim).into()),
        name: audit.ledger.claims[claim].said.subject.name(),
        details: [quote(audit, claim)].into_iter().chain(caveat).collect(),
    }
}

fn of_finding(audit: &Audit, finding: &Finding) -> Face {
    let subject = finding.claim.map(|claim| quote(audit, claim)).or(location(finding).map(|place| span(place, PLAIN)));
    let why = finding.aside.map_or_else(|| wording::reader().shown(finding), wording::aside);
    let repeats = (!finding.repeats.is_empty()).then(|| span(t!("tui-repeats", count = finding.repeats.len()), FAINT));
    let why = span(why, if subject.is_some() { FAINT } else { PLAIN });
    Face {
        badge: if finding.aside.is_some() { note_badge(finding) } else { badge(finding.verdict().into()) },
        name: finding.check().id(),
        details: subject.into_iter().chain([why]).chain(repeats).collect(),
    }
}

fn of_warnings(warnings: &[String]) -> Face {
    Face {
        badge: span(format!("! {}", t!("tui-warnings", count = warnings.len())), AMBER),
        name: "",
        details: warnings.first().map(|first| span(one_line(first, TEXT_WIDTH), FAINT)).into_iter().collect(),
    }
}

/// "9 backed · 2 notes · 1 dismissed (D shows)".
fn fold_line(app: &App, open: &OpenSession) -> String {
    let counts = open.items.iter().filter_map(|item| open.folded_as(item, &app.decided.marks.dismissed)).counts();
    let kinds = [
        (Folded::Backed, "tui-fold-backed"),
        (Folded::Note, "tui-fold-notes"),
        (Folded::Dismissed, "tui-fold-dismissed"),
    ];
    let counts =
        kinds.into_iter().filter_map(|(kind, message)| Some(t!(message, count = *counts.get(&kind)?))).join(" · ");
    t!("tui-fold", counts = counts, key = app.key_name(Action::ShowDismissed))
}
