//! The left pane: every claim and finding of the session.

use super::{first_in_view, highlight, label, title};
use crate::base::text::{one_line, plural};
use crate::host::keys::Action;
use crate::ui::report::{clock, location};
use crate::ui::tui::app::{App, Pane};
use crate::ui::tui::open::{About, Item, Open};
use crate::ui::tui::row::Row;
use crate::ui::tui::theme::{AMBER, FAINT, PLAIN, badge, span};
use crate::ui::tui::views::evidence::totals;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Line;
use ratatui::widgets::Widget;

/// With `is_flat`, an item is one line.
pub fn draw(app: &mut App, frame: Rect, is_flat: bool, screen: &mut Buffer) {
    let (area, items) = (app.drawn.said, app.listed_items());
    title("Said", app.focus == Pane::Said, frame, screen);
    app.drawn.said_lines.clear();
    let Some(open) = &app.open else { return };
    let (width, height) = (usize::from(area.width).saturating_sub(1), usize::from(area.height));
    let at = items.iter().position(|item| *item == open.selected).unwrap_or(0);
    let hidden = open.items.len() - items.len();
    let mut notes = Vec::new();
    notes.extend((hidden > 0).then(|| format!("{hidden} dismissed ({} shows)", app.keys.name(Action::ShowDismissed))));
    notes.extend((items.len() > 1).then(|| format!("{}/{}", at + 1, items.len())));
    if !notes.is_empty() {
        label(vec![span(notes.join(" · "), FAINT)], frame, frame.y, true, screen);
    }
    if items.is_empty() {
        return Line::styled(format!(" No claims; {}.", totals(&open.audit)), FAINT).render(area, screen);
    }

    // Only the items that could be in view are laid out, however long the session.
    let first = app.drawn.first_item.clamp(at.saturating_sub(height), at);
    let from = first.saturating_sub(height);
    let near = items.iter().skip(from).take(3 * height + 1);
    let lines_of = |&item: &usize| {
        let rows = rows(app, open, &open.items[item], item == open.selected, is_flat);
        rows.into_iter().flat_map(move |row| row.lines(width, None)).map(move |line| (item, line))
    };
    let lines: Vec<_> = near.flat_map(lines_of).collect();
    let line_of = |wanted: usize| lines.partition_point(|(item, _)| *item < wanted);
    let selected = line_of(open.selected)..line_of(open.selected + 1);
    let mut top = first_in_view(line_of(items[first]), selected.clone(), height, lines.len());
    // The pane starts with a whole item.
    if top > 0 && lines[top - 1].0 == lines[top].0 {
        top = line_of(lines[top].0 + 1).min(selected.start);
    }
    app.drawn.first_item = items.partition_point(|item| *item < lines[top].0);
    for ((index, (item, line)), place) in lines.into_iter().enumerate().skip(top).zip(area.rows()) {
        app.drawn.said_lines.push(item);
        match index == selected.start {
            true => highlight(line, app.focus == Pane::Said, place, screen),
            false => line.render(place, screen),
        }
    }
}

fn rows(app: &App, open: &Open, item: &Item, is_selected: bool, is_flat: bool) -> Vec<Row> {
    let (audit, ledger) = (&open.audit, &open.audit.ledger);
    let quote = |claim: usize| format!("\"{}\"", one_line(&ledger.claims[claim].said.text, 300));
    let mut sign = badge(open.status(item));
    let (name, mut details) = match &item.about {
        &About::Claim(claim) => {
            let caveat = audit.rulings[claim].only_after.map(|_| ("↑ only after a flagged edit".into(), AMBER));
            (ledger.claims[claim].said.subject.name(), [(quote(claim), PLAIN)].into_iter().chain(caveat).collect())
        }
        &About::Finding(finding) => {
            let finding = &audit.findings[finding];
            let what =
                finding.claim.map(quote).or(location(finding)).unwrap_or_else(|| crate::ui::wording::sentence(finding));
            (finding.check().id(), vec![(what, PLAIN)])
        }
        About::Unverified(why) => ("", vec![(one_line(&crate::ui::wording::unverified(why), 300), PLAIN)]),
        About::Warnings => {
            sign = span(format!("! {}", plural(ledger.session.warnings.len(), "warning")), AMBER);
            ("", vec![(one_line(&ledger.session.warnings[0], 200), FAINT)])
        }
    };
    if open.is_dismissed(item, &app.marks.dismissed) {
        sign = span("– DISMISSED", FAINT);
        details.iter_mut().for_each(|(_, style)| *style = FAINT.crossed_out());
    }
    let pointer = if is_selected { "▸" } else { " " };
    let at = ledger.session.events.get(item.pos.event).filter(|_| !matches!(item.about, About::Warnings));
    let time = at.map(|event| span(clock(event.at), FAINT)).into_iter().collect();
    if is_flat {
        let (text, style) = details.swap_remove(0);
        let spans =
            vec![span(format!("{:13}", sign.content), sign.style), span(format!("{name} "), FAINT), span(text, style)];
        return vec![Row::new(spans).after(pointer, PLAIN).tail(time).at_most(1)];
    }
    // The check's name matters more than the time.
    let fits = sign.width() + name.len() + 10 <= usize::from(app.drawn.said.width);
    let head = Row::new(vec![sign, span(format!(" {name}"), PLAIN)]).tail(if fits { time } else { Vec::new() });
    let detail = |(text, style)| Row::text(text, style).after("   ", PLAIN).at_most(2);
    [head.after(pointer, PLAIN).at_most(1)].into_iter().chain(details.into_iter().map(detail)).collect()
}
