//! The lines above and below the panes.

use crate::base::text::plural;
use crate::host::keys::Action;
use crate::judge::finding::What;
use crate::judge::proof::Verdict;
use crate::ui::tui::app::{App, Page, Pane, Typing};
use crate::ui::tui::row::{Row, Spans, columns};
use crate::ui::tui::theme::{ACCENT, AMBER, BOLD, FAINT, GREEN, MARKED, PLAIN, RED, of_status, span, status_of};
use crate::ui::tui::verify::Stage;
use crate::ui::tui::views::View;
use ratatui::text::Line;

pub fn header(app: &App, width: usize) -> Vec<Line<'static>> {
    let sessions = &app.sessions;
    let scope = span(sessions.filter.describe(), if sessions.filter.is_set() { ACCENT.patch(BOLD) } else { FAINT });
    let left = vec![span(" sayso  ", BOLD), scope];
    let state = match sessions.all.len() {
        all if sessions.pending > 0 || !sessions.is_listed => {
            span(format!("reading {}/{all} ", all - sessions.pending), AMBER)
        }
        _ if app.is_polling => span("● polling ", AMBER),
        _ => span("● watching ", GREEN),
    };
    let right = |in_words: bool| {
        let mut spans = Vec::new();
        for verdict in [Verdict::Caught, Verdict::Suspicious, Verdict::Backed] {
            let count = match verdict {
                Verdict::Backed => sessions.backed,
                _ => sessions.stops.iter().filter(|stop| stop.verdict == verdict).count(),
            };
            let (sign, style) = of_status(status_of(verdict));
            let text = if in_words {
                format!("{count} {}  ", verdict.word().to_lowercase())
            } else {
                format!("{sign}{count}  ")
            };
            spans.push(span(text, if count == 0 { FAINT } else { style }));
        }
        let warnings = format!("{} ({})  ", plural(app.warning_count(), "warning"), app.keys.name(Action::Warnings));
        spans.extend((app.warning_count() > 0).then(|| span(warnings, AMBER)));
        spans.push(state.clone());
        spans
    };
    let in_words = columns(&left) + columns(&right(true)) + 2 <= width;
    Row::new(left).tail(right(in_words)).at_most(1).lines(width, None)
}

pub fn footer(app: &App, width: usize) -> Vec<Line<'static>> {
    let notice = app.notice.as_ref().map(|notice| span(&notice.text, if notice.is_error { RED } else { BOLD }));
    let row = match (&app.typing, notice) {
        (Some((typing, typed)), notice) => {
            let (prompt, hint) = match typing {
                Typing::Sessions => ("find: ", "in titles, projects and claims · enter keeps, esc clears "),
                Typing::Text => ("search: ", "enter keeps, esc clears "),
            };
            let spans = vec![span(prompt, ACCENT.patch(BOLD)), span(typed, PLAIN), span(" ", MARKED)];
            Row::new(spans).tail(vec![notice.unwrap_or(span(hint, FAINT))]).at_most(1)
        }
        (None, Some(notice)) => Row::new(vec![notice]).at_most(3),
        (None, None) if !app.waiting.is_empty() && app.sessions.pending > 0 => {
            Row::text("Reading the sessions on the way to the next finding…", AMBER).at_most(1)
        }
        (None, None) if matches!(app.stage(), Some(Stage::Asking { .. })) => {
            Row::text("Run it? y once, a always, n no", BOLD)
        }
        (None, None) => Row::new(hints(app, width.saturating_sub(1))).at_most(1),
    };
    row.after(" ", PLAIN).lines(width, None)
}

/// The keys that apply now, most useful first, for as many as fit. Help and quit always do.
fn hints(app: &App, width: usize) -> Spans {
    let open = app.open.as_ref().filter(|_| app.page.is_none());
    let finding = open.and_then(|open| open.finding());
    let is_dismissed = finding.is_some_and(|finding| app.marks.dismissed.contains(&finding.id));
    let (on_panes, is_searching) = (app.page.is_none(), app.sought.is_some());
    let in_text = !on_panes || (app.focus == Pane::Happened && app.view != View::Evidence);
    let can_cancel = app.is_on(Page::Verify) && app.is_verifying();
    let stop = finding.and_then(|finding| app.sessions.stops.iter().position(|stop| stop.id == finding.id));
    let next = match stop {
        Some(stop) => format!("next ({}/{})", stop + 1, app.sessions.stops.len()),
        None => "next finding".into(),
    };
    // The key works for any type, but only one that may well be no code is worth suggesting.
    let is_doubtful = finding.is_some_and(|finding| {
        matches!(finding.what, What::Result(crate::judge::checks::claim::Fault::Stale { of_unknown_type: true, .. }))
    });
    let ignore = open
        .filter(|_| is_doubtful)
        .and_then(|open| open.stale_ending())
        .map(|ending| crate::base::text::one_line(&format!("ignore *{ending}"), 20));
    let has_file = open.is_some_and(|open| crate::ui::tui::views::diff::own_changes(open).next().is_some());
    let offers = [
        (is_searching, Action::Next, "next match"),
        (is_searching, Action::Back, "end search"),
        (!on_panes && !is_searching, Action::Back, if can_cancel { "cancel" } else { "close" }),
        (can_cancel, Action::Quit, "let it run behind"),
        (on_panes && !is_searching && !app.sessions.stops.is_empty(), Action::Next, &next),
        (finding.is_some(), Action::Dismiss, if is_dismissed { "restore" } else { "dismiss" }),
        (on_panes && !app.undo.is_empty(), Action::Undo, "undo"),
        (on_panes && app.is_zoomed, Action::Zoom, "all panes"),
        (in_text, Action::Down, "scroll"),
        (true, Action::Find, if in_text { "search" } else { "find" }),
        (on_panes, Action::NextPane, "pane"),
        (ignore.is_some(), Action::Ignore, ignore.as_deref().unwrap_or_default()),
        (on_panes && app.focus == Pane::Sessions, Action::FilterStatus, "status"),
        (on_panes && app.focus == Pane::Sessions, Action::FilterProject, "project"),
        (open.is_some(), Action::Verify, "re-verify"),
        (has_file, Action::Edit, "edit"),
        (open.is_some(), Action::Copy, "copy"),
        (on_panes && !app.is_zoomed, Action::Zoom, "zoom"),
        (on_panes, Action::Stats, "stats"),
    ];
    let hint =
        |action, what: &str| vec![span(app.keys.name(action), ACCENT.patch(BOLD)), span(format!(" {what}  "), PLAIN)];
    let last = if on_panes { [hint(Action::Help, "help"), hint(Action::Quit, "quit")].concat() } else { Vec::new() };
    let mut spans = Vec::new();
    for offer in offers.into_iter().filter(|(applies, ..)| *applies).map(|(_, action, what)| hint(action, what)) {
        if columns(&spans) + columns(&offer) + columns(&last) <= width {
            spans.extend(offer);
        }
    }
    [spans, last].concat()
}
