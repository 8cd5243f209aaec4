//! The pane of sessions.

use super::{first_in_view, highlight, label, title};
use crate::base::text::{cut, one_line};
use crate::host::keys::Action;
use crate::judge::audit::Status;
use crate::judge::proof::Verdict;
use crate::ui::tui::app::{App, Pane};
use crate::ui::tui::sessions::{Listed, Reading};
use crate::ui::tui::theme::{ACCENT, AMBER, FAINT, GREEN, PLAIN, of_status, span, status_of};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Line;
use ratatui::widgets::Widget;
use unicode_width::UnicodeWidthStr;

pub fn draw(app: &mut App, frame: Rect, screen: &mut Buffer) {
    let (area, count) = (app.drawn.sessions, app.sessions.shown().len());
    title("Sessions", app.focus == Pane::Sessions, frame, screen);
    let Some(selected) = app.sessions.position() else {
        let hint = format!("  No session matches. {} clears the filters.", app.keys.name(Action::Back));
        return Line::styled(if app.sessions.is_listed { &hint } else { "" }, FAINT).render(area, screen);
    };
    label(vec![span(format!("{}/{count}", selected + 1), FAINT)], frame, frame.y, true, screen);
    app.drawn.first_session = first_in_view(app.drawn.first_session, selected..selected + 1, area.height.into(), count);
    for ((index, listed), place) in app.sessions.shown().enumerate().skip(app.drawn.first_session).zip(area.rows()) {
        let line = row(app, listed, index == selected, area.width.into());
        match index == selected {
            true => highlight(line, app.focus == Pane::Sessions, place, screen),
            false => line.render(place, screen),
        }
    }
}

/// Cuts or pads safe text to a column.
pub fn column(text: &str, width: usize) -> String {
    let text = cut(text, width);
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

fn row(app: &App, listed: &Listed, is_selected: bool, width: usize) -> Line<'static> {
    let pointer = span(if is_selected { "▸" } else { " " }, PLAIN);
    let when = match listed.is_live(app.now) {
        true => span(format!("{:>11} ", "● live"), GREEN),
        false => span(format!("{:>11} ", age(listed.time(), app.now)), FAINT),
    };
    let Some(summary) = listed.summary() else {
        let name = one_line(crate::host::files::file_name(&listed.source.path), 60);
        let (text, style) = match &listed.reading {
            Reading::Failed(cause) => (format!("  ! not read  {name}: {}", one_line(cause, 200)), AMBER),
            _ => (format!("  … reading   {name}"), FAINT),
        };
        return vec![pointer, span(column(&text, width.saturating_sub(13)), style), when].into();
    };
    let (is_wide, status) = (width >= 108, summary.status(&app.marks.dismissed));
    let (sign, style) = of_status(status);
    let mut left = vec![pointer, span(if app.marks.is_reviewed(summary) { "  " } else { "• " }, ACCENT)];
    left.push(span(if is_wide { format!("{:11}", status.word()) } else { format!("{sign} ") }, style));
    let open = summary.findings.iter().filter(|finding| !app.marks.dismissed.contains(&finding.id));
    for verdict in [Verdict::Caught, Verdict::Suspicious, Verdict::Backed] {
        let count = match verdict {
            Verdict::Backed => summary.claims.iter().filter(|claim| claim.verdict == verdict).count(),
            _ => open.clone().filter(|finding| finding.verdict == verdict).count(),
        };
        let (sign, style) = of_status(status_of(verdict));
        let width = if verdict == Verdict::Caught { 3 } else { 4 };
        left.push(span(column(&if count == 0 { String::new() } else { format!("{sign}{count}") }, width), style));
    }
    let project = one_line(crate::base::paths::name(&summary.cwd), 40);
    left.push(span(format!(" {} ", column(&project, (width / 8).clamp(8, 22))), ACCENT));
    let mut right = Vec::new();
    right.extend(is_wide.then(|| span(format!(" {}", column(&summary.agent, 11)), FAINT)));
    let branch = summary.branch.as_deref().unwrap_or_default();
    right.extend([span(format!(" {}", column(branch, (width / 10).min(24))), FAINT), when]);
    let room = width.saturating_sub(crate::ui::tui::row::columns(&left) + crate::ui::tui::row::columns(&right));
    left.push(span(column(&summary.title, room), if status == Status::Quiet { FAINT } else { PLAIN }));
    [left, right].concat().into()
}

pub fn age(then: i64, now: i64) -> String {
    match (now - then) / 60 {
        0 => "just now".into(),
        minutes @ 1..60 => format!("{minutes}m ago"),
        minutes @ 60..1440 => format!("{}h ago", minutes / 60),
        minutes @ 1440..43_200 => format!("{}d ago", minutes / 1440),
        _ => jiff::Timestamp::from_second(then)
            .map(|at| at.to_zoned_datetime(jiff::tz::TimeZone::system()).date().to_string())
            .unwrap_or_default(),
    }
}
