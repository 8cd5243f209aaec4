//! The Said pane: how the session ended, its findings, and a line that stands for the rest.

use super::Pane;
use super::chrome::{Corner, first_in_view, highlight, label, title};
use crate::base::text::cut;
use crate::judge::audit::Dismissed;
use crate::ui::messages::t;
use crate::ui::tui::app::{Aim, App};
use crate::ui::tui::open::{About, Folded, OpenSession};
use crate::ui::tui::pager::Motion;
use crate::ui::tui::theme::{FAINT, span};
use crate::ui::tui::views::{self, items};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Line;
use ratatui::widgets::Widget;
use std::sync::Arc;
use std::time::Instant;

#[derive(Default)]
pub struct Said {
    pub open: Option<OpenSession>,
    /// The session that the index has been asked for.
    pub followed: Option<Arc<str>>,
    pub aim: Option<Aim>,
    /// Nothing once the user has set its read mark by hand.
    pub opened_at: Option<Instant>,
    /// Backed claims, notes and dismissed findings are listed.
    pub is_unfolded: bool,
    first_item: usize,
    /// The lines in view, each with its item.
    lines: Vec<(usize, Line<'static>)>,
}

impl Said {
    /// The selected item is always listed, so a finding that was just dismissed stays until the selection leaves it.
    pub fn listed_items(&self, dismissed: &Dismissed) -> Vec<usize> {
        let Some(open) = &self.open else { return Vec::new() };
        let is_folded = |item: usize| item != open.selected && open.folded_as(&open.items[item], dismissed).is_some();
        let has_fold = !self.is_unfolded && (0..open.items.len()).any(is_folded);
        let is_listed = |&item: &usize| match open.items[item].about {
            About::Fold => has_fold || item == open.selected,
            _ => self.is_unfolded || !is_folded(item),
        };
        (0..open.items.len()).filter(is_listed).collect()
    }

    /// A dismissed finding or a note comes before a backed claim.
    pub fn first_folded(&self, dismissed: &Dismissed) -> Option<usize> {
        let open = self.open.as_ref()?;
        let first = |kind| open.items.iter().position(|item| open.folded_as(item, dismissed) == Some(kind));
        [Folded::Note, Folded::Dismissed, Folded::Backed].into_iter().find_map(first)
    }

    pub fn is_on_fold(&self) -> bool {
        self.open.as_ref().is_some_and(|open| open.item().about == About::Fold)
    }

    pub fn item_after(&self, motion: Motion, dismissed: &Dismissed) -> Option<usize> {
        let (items, selected) = (self.listed_items(dismissed), self.open.as_ref()?.selected);
        let in_view = self.lines.chunk_by(|(one, _), (other, _)| one == other).count();
        items.get(motion.applied(items.iter().position(|item| *item == selected)?, in_view, items.len())).copied()
    }

    pub fn item_on(&self, line: usize) -> Option<usize> {
        self.lines.get(line).map(|(item, _)| *item)
    }
}

impl App {
    pub(super) fn lay_out_said(&mut self, listed: &[usize]) {
        self.said.lines = self.said_lines(listed);
        self.said.first_item = self.said.item_on(0).unwrap_or(0);
    }

    /// Only the items that could be in view are made, however long the session.
    fn said_lines(&self, listed: &[usize]) -> Vec<(usize, Line<'static>)> {
        let area = self.layout.inside(Pane::Said);
        let Some(open) = self.said.open.as_ref().filter(|_| !area.is_empty()) else { return Vec::new() };
        let (width, height) = (usize::from(area.width) - 1, usize::from(area.height));
        let is_flat = !self.layout.is_wide() && !self.layout.is_zoomed;
        let place_of = |wanted: usize| listed.partition_point(|item| *item < wanted);
        let selected = place_of(open.selected);
        let first = place_of(self.said.first_item).clamp(selected.saturating_sub(height), selected);

        let mut lines = Vec::new();
        for &item in listed.iter().skip(first.saturating_sub(height)).take(3 * height + 1) {
            let rows = items::rows(self, open, item, is_flat);
            lines.extend(rows.iter().flat_map(|row| row.lines(width, None)).map(|line| (item, line)));
        }
        let line_of = |wanted: usize| lines.partition_point(|(item, _)| *item < wanted);
        let selected_lines = line_of(open.selected)..line_of(open.selected + 1);
        let mut top = first_in_view(line_of(listed[first]), selected_lines.clone(), height, lines.len());
        // The pane starts with a whole item.
        if top > 0 && lines[top - 1].0 == lines[top].0 {
            top = line_of(lines[top].0 + 1).min(selected_lines.start);
        }
        lines.into_iter().skip(top).take(height).collect()
    }
}

pub(super) fn draw(app: &App, frame: Rect, screen: &mut Buffer) {
    let has_focus = app.layout.focus == Pane::Said;
    let room = title(t!("tui-pane-said"), has_focus, frame, screen);
    let Some(open) = &app.said.open else { return };
    let session = &open.audit.ledger.session;
    let workers = if session.models.is_empty() { session.agent.to_owned() } else { views::models(session) };
    label(vec![span(cut(&workers, room), FAINT)], frame, Corner::TopRight, screen);
    let selected_line = app.said.lines.iter().position(|(item, _)| *item == open.selected);
    for ((index, (_, line)), place) in app.said.lines.iter().enumerate().zip(app.layout.inside(Pane::Said).rows()) {
        line.render(place, screen);
        if Some(index) == selected_line {
            highlight(has_focus, place, screen);
        }
    }
}
