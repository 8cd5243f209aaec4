//! The pane of sessions.

use super::chrome::{Corner, first_in_view, highlight, label, title};
use super::{Pane, list_row};
use crate::host::keys::Action;
use crate::ui::messages::t;
use crate::ui::tui::Start;
use crate::ui::tui::app::App;
use crate::ui::tui::pager::Motion;
use crate::ui::tui::sessions::{Order, Sessions};
use crate::ui::tui::theme::{FAINT, span};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Line;
use ratatui::widgets::Widget;

pub struct SessionList {
    pub sessions: Sessions,
    /// Until the user does something or all is read, the selection stays on the first row, whichever that is.
    pub follows_top: bool,
    /// The user went to the selected session.
    pub is_picked: bool,
    /// The ids in the queue of findings when a check was last muted.
    pub queue_before_muting: Vec<u64>,
    /// Where `sayso open` wants to be, until that session is listed.
    start: Option<Start>,
    first_in_view: usize,
    rows_in_view: usize,
    lines_per_row: usize,
}

impl SessionList {
    pub fn starting_at(start: Option<Start>) -> Self {
        Self {
            sessions: Sessions::default(),
            follows_top: true,
            is_picked: false,
            queue_before_muting: Vec::new(),
            start,
            first_in_view: 0,
            rows_in_view: 1,
            lines_per_row: 1,
        }
    }

    pub fn select(&mut self, row: usize) {
        (self.follows_top, self.is_picked, self.start) = (false, true, None);
        self.sessions.select(row);
        // The session that was selected may have been listed only for that.
        if self.sessions.filter.is_set() {
            self.sessions.note_new_filter();
        }
    }

    pub fn return_to_top(&mut self) {
        (self.follows_top, self.is_picked) = (!self.sessions.is_all_read(), false);
        self.sessions.select(0);
    }

    /// After the rows have been arranged. Gives the finding to select, if this is the moment to start at one.
    pub fn keep_place(&mut self) -> Option<u64> {
        if let Some(row) = self.start.as_ref().and_then(|start| self.sessions.row_of(&start.source)) {
            let finding = self.start.take()?.finding;
            self.select(row);
            return finding;
        }
        if self.follows_top {
            self.sessions.select(0);
            self.follows_top = !self.sessions.is_all_read();
        }
        None
    }

    pub fn row_after(&self, motion: Motion) -> usize {
        motion.applied(self.sessions.position().unwrap_or(0), self.rows_in_view, self.sessions.shown().len())
    }

    pub fn row_on(&self, line: usize) -> Option<usize> {
        Some(self.first_in_view + line / self.lines_per_row).filter(|row| *row < self.sessions.shown().len())
    }

    pub(super) fn lay_out(&mut self, area: Rect) {
        self.lines_per_row = list_row::height(area.width.into());
        self.rows_in_view = (usize::from(area.height) / self.lines_per_row).max(1);
        let (selected, count) = (self.sessions.position().unwrap_or(0), self.sessions.shown().len());
        self.first_in_view = first_in_view(self.first_in_view, selected..selected + 1, self.rows_in_view, count);
    }
}

pub(super) fn draw(app: &App, frame: Rect, screen: &mut Buffer) {
    let (list, area) = (&app.list, app.layout.inside(Pane::Sessions));
    let has_focus = app.layout.focus == Pane::Sessions && !app.shows_matches();
    title(t!("tui-pane-sessions"), has_focus, frame, screen);
    let Some(selected) = list.sessions.position() else {
        if list.sessions.is_listed && !app.matches.is_running() {
            Line::styled(format!("  {}", t!("tui-list-empty", key = app.key_name(Action::Back))), FAINT)
                .render(area, screen);
        }
        return;
    };
    let order = t!(if list.sessions.order == Order::WorstFirst { "tui-order-worst" } else { "tui-order-newest" });
    let place = format!("{order} · {}/{}", selected + 1, list.sessions.shown().len());
    label(vec![span(place, FAINT)], frame, Corner::TopRight, screen);

    let mut places = area.rows();
    let in_view = list.sessions.shown().enumerate().skip(list.first_in_view).take(list.rows_in_view);
    let columns = list_row::Columns::fitting(app, in_view.clone().map(|(_, listed)| listed), area.width.into());
    for (row, listed) in in_view {
        for (line, place) in list_row::lines(app, listed, row == selected, &columns).into_iter().zip(&mut places) {
            line.render(place, screen);
            if row == selected {
                highlight(has_focus, place, screen);
            }
        }
    }
}
