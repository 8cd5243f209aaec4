//! The right pane, with its tabs.

use super::{label, text_size, title};
use crate::host::keys::Action;
use crate::ui::tui::app::{App, Pane};
use crate::ui::tui::open::Open;
use crate::ui::tui::pager::Pager;
use crate::ui::tui::row::{Row, columns};
use crate::ui::tui::sessions::Reading;
use crate::ui::tui::theme::{ACCENT, AMBER, BOLD, FAINT, span};
use crate::ui::tui::views::{View, diff, evidence, output, records, timeline};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

pub fn draw(app: &mut App, frame: Rect, screen: &mut Buffer) {
    title("Happened", app.focus == Pane::Happened, frame, screen);
    tabs(app, frame, screen);
    let size = text_size(frame);
    // Only the evidence is fitted to its room; the other views fold as they are drawn.
    if app.view != View::Evidence {
        app.happened.size = size;
    }
    if app.happened.is_due(size) {
        let pager = pager(app, size);
        app.happened.fill(pager, size);
    }
    app.happened.draw(frame, app.sought.as_ref(), screen);
    if let Some(open) = app.open.as_ref().filter(|open| has_own(open, app.view)) {
        let key = app.keys.name(if app.view == View::Diff { Action::Diff } else { Action::Output });
        let hint = match app.whole_session {
            true => format!("the whole session · {key}: this item only"),
            false => format!("this {} only · {key}: the whole session", open.finding().map_or("item", |_| "finding")),
        };
        label(vec![span(hint, FAINT)], frame, frame.bottom().saturating_sub(1), false, screen);
    }
}

/// Whether the selected item has a part of its own in a view that can also show the whole session.
fn has_own(open: &Open, view: View) -> bool {
    match view {
        View::Output => !output::own_events(open).is_empty(),
        View::Diff => diff::own_changes(open).next().is_some(),
        View::Evidence | View::Timeline => false,
    }
}

fn pager(app: &App, (width, height): (usize, usize)) -> Pager {
    let Some(open) = &app.open else {
        let failure = app.sessions.current().and_then(|listed| match &listed.reading {
            Reading::Failed(cause) => Some(crate::host::index::scan::warning(&listed.source, cause)),
            _ => None,
        });
        let rows = |why| vec![Row::text("This file could not be read.", BOLD), Row::text(why, AMBER)];
        return Pager::new(failure.map(rows).unwrap_or_default());
    };
    let whole_session = app.whole_session || !has_own(open, app.view);
    match app.view {
        View::Evidence => Pager::new(evidence::rows(open, records::later(app, open), width, height)),
        View::Output => output::pager(open, whole_session),
        View::Diff if whole_session => diff::of_session(&open.audit),
        View::Diff => diff::of_item(open),
        View::Timeline => timeline::pager(open, records::repairs(app)),
    }
}

fn tabs(app: &mut App, frame: Rect, screen: &mut Buffer) {
    let mut room = frame;
    let actions = [Action::Evidence, Action::Output, Action::Diff, Action::Timeline];
    for ((view, name), action) in View::ALL.into_iter().zip(actions).rev() {
        let style = if view == app.view { ACCENT.patch(BOLD).underlined() } else { FAINT };
        let spans = vec![span(format!("{} ", app.keys.name(action)), FAINT), span(name, style)];
        if usize::from(room.width) >= columns(&spans) + 16 {
            let area = label(spans, room, frame.y, true, screen);
            room.width -= area.width;
            app.drawn.tabs.push((area, view));
        }
    }
}
