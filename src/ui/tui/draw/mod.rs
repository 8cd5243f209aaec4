//! Draws the state. It makes the rows that are due, and notes where things are for the mouse.

mod bars;
mod happened;
mod list;
mod said;

use super::app::{App, Page, Pane, Sheet};
use super::pager::Pager;
use super::row::Spans;
use super::theme::{ACCENT, BOLD, FAINT, MARKED, PLAIN, span};
use super::views::{pages, records};
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Margin, Rect, Spacing};
use ratatui::symbols::merge::MergeStrategy;
use ratatui::text::Line;
use ratatui::widgets::{Block, Paragraph, Widget};

/// In a narrower terminal the two lower panes stack.
const SIDE_BY_SIDE: u16 = 100;

pub fn draw(app: &mut App, screen: &mut Buffer) {
    let footer = bars::footer(app, screen.area.width.into());
    let heights = [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(footer.len() as u16)];
    let [top, body, bottom] = Layout::vertical(heights).areas(screen.area);
    Paragraph::new(bars::header(app, top.width.into())).render(top, screen);
    if app.page.is_some() {
        page(app, body, screen);
    } else if app.sessions.is_listed && app.sessions.shown().len() == 0 && !app.sessions.filter.is_set() {
        let (area, rows) = (frames(&[body], screen)[0].inner(Margin::new(1, 1)), pages::nothing_found(app));
        Paragraph::new(Pager::new(rows).view(area.width.into(), area.height.into(), None)).render(area, screen);
    } else {
        panes(app, body, screen);
    }
    Paragraph::new(footer).render(bottom, screen);
}

fn panes(app: &mut App, body: Rect, screen: &mut Buffer) {
    let shared = Spacing::Overlap(1);
    let is_stacked = body.width < SIDE_BY_SIDE;
    let room = match (app.typing.is_some() && app.focus == Pane::Sessions, is_stacked) {
        (true, _) => body.height / 3,
        (false, true) => body.height / 6,
        (false, false) => body.height / 4,
    };
    let rows = room.min(app.sessions.all.len().try_into().unwrap_or(u16::MAX)).max(1);
    let [sessions, lower] =
        Layout::vertical([Constraint::Length(rows + 2), Constraint::Fill(1)]).spacing(shared.clone()).areas(body);
    let lower_layout = match is_stacked {
        true => Layout::vertical([Constraint::Length(body.height / 7 + 2), Constraint::Fill(1)]),
        false => Layout::horizontal([Constraint::Length((body.width / 3).clamp(38, 60)), Constraint::Fill(1)]),
    };
    let [said, happened] = lower_layout.spacing(shared).areas(lower);
    let mut areas = [sessions, said, happened];
    if app.is_zoomed {
        areas = [Rect::ZERO; 3];
        areas[app.focus as usize] = body;
    }
    let inner = frames(&areas, screen);
    (app.drawn.sessions, app.drawn.said, app.drawn.happened) = (inner[0], inner[1], inner[2]);
    app.drawn.tabs.clear();
    if !inner[0].is_empty() {
        list::draw(app, areas[0], screen);
    }
    if !inner[1].is_empty() {
        said::draw(app, areas[1], is_stacked && !app.is_zoomed, screen);
    }
    if !inner[2].is_empty() {
        happened::draw(app, areas[2], screen);
    }
    // What is left of the last session must not pass for this one's.
    if app.is_loading() {
        inner[1..].iter().for_each(|area| screen.set_style(*area, ratatui::style::Style::reset().dim()));
        let frame = areas[2];
        label(vec![span("reading…", BOLD)], frame, frame.bottom().saturating_sub(1), true, screen);
    }
}

/// Draws borders that join where they meet, and gives what is inside each.
fn frames(areas: &[Rect], screen: &mut Buffer) -> Vec<Rect> {
    let block = Block::bordered().border_style(FAINT).merge_borders(MergeStrategy::Exact);
    areas.iter().for_each(|area| (&block).render(*area, screen));
    areas.iter().map(|area| block.inner(*area)).collect()
}

/// Writes on a border, clear of its corners, and gives the place.
fn label(spans: Spans, frame: Rect, y: u16, at_right: bool, screen: &mut Buffer) -> Rect {
    let line = Line::from([vec![span(" ", PLAIN)], spans, vec![span(" ", PLAIN)]].concat());
    let width = (line.width() as u16).min(frame.width.saturating_sub(4));
    let x = if at_right { frame.right().saturating_sub(width + 2) } else { frame.x + 2 };
    let area = Rect::new(x, y, width, 1).intersection(screen.area);
    screen.set_style(area, ratatui::style::Style::reset());
    line.render(area, screen);
    area
}

fn title(text: &str, has_focus: bool, frame: Rect, screen: &mut Buffer) {
    let area = label(vec![span(text, BOLD)], frame, frame.y, false, screen);
    if has_focus {
        screen.set_style(area, ACCENT.patch(MARKED));
    }
}

/// The selected line: a bar in the focused pane, and bold elsewhere.
fn highlight(line: Line<'static>, has_focus: bool, area: Rect, screen: &mut Buffer) {
    line.render(area, screen);
    screen.set_style(area, if has_focus { ratatui::style::Style::reset().reversed().not_dim() } else { BOLD });
}

/// Scrolls a list as little as keeps `selected` in view.
fn first_in_view(first: usize, selected: std::ops::Range<usize>, height: usize, length: usize) -> usize {
    let margin = usize::from(height > selected.len() + 2);
    let first = first.max((selected.end + margin).saturating_sub(height)).min(selected.start.saturating_sub(margin));
    first.min(length.saturating_sub(height))
}

impl Sheet {
    fn is_due(&self, size: (usize, usize)) -> bool {
        self.pager.is_none() || self.is_outdated || self.size != size
    }

    /// A view that was at its end follows what is added.
    fn fill(&mut self, new: Pager, size: (usize, usize)) {
        match &mut self.pager {
            Some(pager) => {
                let follows = pager.progress().is_some() && pager.is_at_end();
                pager.refill(new.rows);
                pager.scroll(if follows { isize::MAX } else { 0 });
            }
            None => self.pager = Some(new),
        }
        (self.is_outdated, self.size) = (false, size);
    }

    fn draw(&mut self, frame: Rect, sought: Option<&regex::Regex>, screen: &mut Buffer) {
        let Some(pager) = &mut self.pager else { return };
        Paragraph::new(pager.view(self.size.0, self.size.1, sought)).render(text_area(frame), screen);
        if let Some(progress) = pager.progress() {
            label(vec![span(format!("↕ {progress}"), FAINT)], frame, frame.bottom().saturating_sub(1), true, screen);
        }
    }
}

fn text_area(frame: Rect) -> Rect {
    frame.inner(Margin::new(2, 1))
}

fn text_size(frame: Rect) -> (usize, usize) {
    (text_area(frame).width.into(), text_area(frame).height.into())
}

fn page(app: &mut App, frame: Rect, screen: &mut Buffer) {
    let Some((page, mut sheet)) = app.page.take() else { return };
    let size @ (width, _) = text_size(frame);
    if sheet.is_due(size) {
        let rows = match page {
            Page::Help => pages::help(&app.keys, width),
            Page::Stats => pages::stats(app, width),
            Page::Log => records::log(&app.log),
            Page::Verify => records::verification(app),
            Page::Warnings => pages::warnings(app),
        };
        let follows = page == Page::Verify && sheet.pager.as_ref().is_some_and(Pager::is_at_end);
        sheet.fill(Pager::new(rows), size);
        sheet.pager.iter_mut().filter(|_| follows).for_each(|pager| pager.scroll(isize::MAX));
    }
    let name = match page {
        Page::Help => "Help",
        Page::Stats => "Stats",
        Page::Log => "Log",
        Page::Verify if app.is_verifying() => "Re-verify: running",
        Page::Verify => "Re-verify",
        Page::Warnings => "Warnings",
    };
    frames(&[frame], screen);
    title(name, true, frame, screen);
    sheet.draw(frame, app.sought.as_ref(), screen);
    app.page = Some((page, sheet));
}
