//! What the panes share: borders, the labels on them, and the selected line.

use crate::ui::tui::row::Spans;
use crate::ui::tui::theme::{ACCENT, BOLD, FAINT, MARKED, PLAIN, span};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::symbols::merge::MergeStrategy;
use ratatui::text::Line;
use ratatui::widgets::{Block, Widget};
use std::ops::Range;

/// A label keeps this far from a corner.
const INSET: u16 = 2;

#[derive(Clone, Copy)]
pub enum Corner {
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
}

/// It joins the borders that it meets.
pub fn border(frame: Rect, screen: &mut Buffer) {
    Block::bordered().border_style(FAINT).merge_borders(MergeStrategy::Exact).render(frame, screen);
}

/// Where a label of this many columns goes, with a space on each side.
pub fn label_area(columns: usize, frame: Rect, corner: Corner) -> Rect {
    let width = u16::try_from(columns + 2).unwrap_or(u16::MAX).min(frame.width.saturating_sub(2 * INSET));
    let (left, right) = (frame.x + INSET, frame.right().saturating_sub(width + INSET));
    let (x, y) = match corner {
        Corner::TopLeft => (left, frame.y),
        Corner::TopRight => (right, frame.y),
        Corner::BottomLeft => (left, frame.bottom().saturating_sub(1)),
        Corner::BottomRight => (right, frame.bottom().saturating_sub(1)),
    };
    Rect::new(x, y, width, 1).intersection(frame)
}

pub fn label_at(spans: Spans, area: Rect, screen: &mut Buffer) {
    screen.set_style(area, Style::reset());
    Line::from([vec![span(" ", PLAIN)], spans, vec![span(" ", PLAIN)]].concat()).render(area, screen);
}

pub fn label(spans: Spans, frame: Rect, corner: Corner, screen: &mut Buffer) -> Rect {
    let area = label_area(crate::ui::tui::row::columns(&spans), frame, corner);
    label_at(spans, area, screen);
    area
}

/// Gives the columns that are left on that border for another label.
pub fn title(text: String, has_focus: bool, frame: Rect, screen: &mut Buffer) -> usize {
    let area = label(vec![span(text, BOLD)], frame, Corner::TopLeft, screen);
    if has_focus {
        screen.set_style(area, ACCENT.patch(MARKED));
    }
    frame.width.saturating_sub(area.width + 4 * INSET).into()
}

/// The selected line: a bar in the focused pane, and bold elsewhere.
pub fn highlight(has_focus: bool, area: Rect, screen: &mut Buffer) {
    screen.set_style(area, if has_focus { Style::reset().reversed().not_dim() } else { BOLD });
}

/// Scrolls a list as little as keeps `selected` in view, with a line to spare where there is room.
pub fn first_in_view(first: usize, selected: Range<usize>, height: usize, length: usize) -> usize {
    let margin = usize::from(height > selected.len() + 2);
    let first = first.max((selected.end + margin).saturating_sub(height)).min(selected.start.saturating_sub(margin));
    first.min(length.saturating_sub(height))
}
