//! The Happened pane: four views of the selected item, under their tabs.

use super::Pane;
use super::chrome::{Corner, label, label_area, label_at, title};
use super::sheet::{Sheet, text_area};
use crate::host::index::scan::warning;
use crate::ui::messages::t;
use crate::ui::tui::app::App;
use crate::ui::tui::open::OpenSession;
use crate::ui::tui::pager::Pager;
use crate::ui::tui::row::{Row, Spans, columns};
use crate::ui::tui::sessions::ReadState;
use crate::ui::tui::theme::{ACCENT, AMBER, BOLD, FAINT, span};
use crate::ui::tui::views::{HappenedView, conversation, diff, evidence, output, records};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use regex::Regex;
use unicode_width::UnicodeWidthStr;

/// A match that a search of every session led to.
pub struct Landing {
    pub event: usize,
    /// The line that was listed.
    pub line: Option<Regex>,
    pub sought: Regex,
}

#[derive(Default)]
pub struct Happened {
    pub view: HappenedView,
    pub sheet: Sheet,
    /// The output or the diff is the whole session's, though the item has its own.
    is_of_session: bool,
    landing: Option<Landing>,
    tabs: Vec<(Rect, HappenedView)>,
}

impl Happened {
    /// It is about something else now.
    pub fn show_anew(&mut self) {
        (self.sheet, self.landing) = (Sheet::default(), None);
    }

    /// The same view again switches between the item and the whole session.
    pub fn switch_to(&mut self, view: HappenedView) {
        self.is_of_session = view == self.view && !self.is_of_session;
        self.view = view;
        self.show_anew();
    }

    pub fn keep_to_item(&mut self) {
        self.is_of_session = false;
    }

    pub fn land(&mut self, landing: Landing) {
        self.switch_to(HappenedView::Conversation);
        self.sheet.sought = Some(landing.sought.clone());
        self.landing = Some(landing);
    }

    pub fn has_landed(&self) -> bool {
        self.landing.is_some()
    }

    pub fn tab_at(&self, at: Position) -> Option<HappenedView> {
        self.tabs.iter().find(|(area, _)| area.contains(at)).map(|(_, view)| *view)
    }
}

impl App {
    pub(super) fn lay_out_happened(&mut self) {
        let frame = self.layout.frame(Pane::Happened);
        self.happened.tabs = tabs(self, frame);
        let area = text_area(frame);
        if area.is_empty() {
            return;
        }
        if self.happened.sheet.is_due(area) {
            let pager = pager(self, area);
            self.happened.sheet.fill(pager, area);
        }
        self.happened.sheet.lay_out(area);
    }
}

/// Whether the selected item has a part of its own in a view that can also show the whole session.
fn has_own(open: &OpenSession, view: HappenedView) -> bool {
    match view {
        HappenedView::Output => !output::own_events(open).is_empty(),
        HappenedView::Diff => !open.changes().is_empty(),
        HappenedView::Evidence | HappenedView::Conversation => false,
    }
}

fn pager(app: &App, area: Rect) -> Pager {
    let Some(open) = &app.said.open else { return Pager::new(why_unread(app)) };
    let Happened { view, is_of_session, landing, .. } = &app.happened;
    let is_of_session = *is_of_session || !has_own(open, *view);
    match view {
        HappenedView::Evidence => Pager::new(evidence::rows(app, open, area.width.into(), area.height.into())),
        HappenedView::Output => output::pager(open, is_of_session),
        HappenedView::Diff if is_of_session => diff::of_session(&open.audit),
        HappenedView::Diff => diff::of_item(open),
        HappenedView::Conversation => {
            let (dismissed, repairs) = (&app.decided.marks.dismissed, records::repairs(app, open));
            conversation::pager(open, dismissed, repairs, landing.as_ref())
        }
    }
}

fn why_unread(app: &App) -> Vec<Row> {
    match app.list.sessions.current().map(|listed| (&listed.source, &listed.reading)) {
        Some((source, ReadState::Failed(cause))) => {
            vec![Row::text(t!("tui-file-unread"), BOLD), Row::text(warning(source, cause), AMBER)]
        }
        _ => Vec::new(),
    }
}

fn tab(app: &App, view: HappenedView) -> Spans {
    let style = if view == app.happened.view { ACCENT.patch(BOLD).underlined() } else { FAINT };
    vec![span(format!("{} ", app.key_name(view.action())), FAINT), span(view.name(), style)]
}

/// From the right, for as many as fit beside the title.
fn tabs(app: &App, frame: Rect) -> Vec<(Rect, HappenedView)> {
    const CORNERS_AND_GAPS: usize = 8;
    let (mut room, mut tabs, title_width) = (frame, Vec::new(), t!("tui-pane-happened").width());
    for view in HappenedView::ALL.into_iter().rev() {
        let width = columns(&tab(app, view));
        if usize::from(room.width) >= width + title_width + CORNERS_AND_GAPS {
            let area = label_area(width, room, Corner::TopRight);
            room.width -= area.width;
            tabs.push((area, view));
        }
    }
    tabs
}

pub(super) fn draw(app: &App, frame: Rect, screen: &mut Buffer) {
    let happened = &app.happened;
    title(t!("tui-pane-happened"), app.layout.focus == Pane::Happened, frame, screen);
    for &(area, view) in &happened.tabs {
        label_at(tab(app, view), area, screen);
    }
    happened.sheet.draw(frame, screen);
    if app.said.open.as_ref().is_some_and(|open| has_own(open, happened.view)) {
        let message = if happened.is_of_session { "tui-scope-session" } else { "tui-scope-item" };
        label(
            vec![span(t!(message, key = app.key_name(happened.view.action())), FAINT)],
            frame,
            Corner::BottomLeft,
            screen,
        );
    }
}
