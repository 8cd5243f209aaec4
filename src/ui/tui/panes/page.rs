//! A page that fills the screen in place of the panes.

use super::chrome::{border, title};
use super::sheet::{Sheet, text_area};
use crate::ui::messages::t;
use crate::ui::tui::app::App;
use crate::ui::tui::branch::{Branch, Link};
use crate::ui::tui::pager::{Motion, Pager, RowAt, Scrolled};
use crate::ui::tui::row::Row;
use crate::ui::tui::theme::{ACCENT, AMBER, BOLD, FAINT};
use crate::ui::tui::views::{pages, records};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::widgets::{Paragraph, Widget};
use std::path::PathBuf;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Page {
    Help,
    Stats,
    Log,
    Warnings,
    Verify,
    Branch,
}

#[derive(Default)]
pub struct Pages {
    shown: Option<Page>,
    pub sheet: Sheet,
    /// Nothing while it is being worked out.
    branch: Option<Result<Branch, String>>,
    /// The rows of the branch's page that lead somewhere.
    links: Vec<(usize, Link)>,
    cursor: usize,
}

impl Pages {
    pub fn is_open(&self) -> bool {
        self.shown.is_some()
    }

    pub fn shows(&self, page: Page) -> bool {
        self.shown == Some(page)
    }

    pub fn open(&mut self, page: Page) {
        (self.shown, self.sheet) = (Some(page), Sheet::default());
    }

    pub fn close(&mut self) {
        (self.shown, self.sheet) = (None, Sheet::default());
    }

    pub fn note_news(&mut self, page: Page) {
        if self.shows(page) {
            self.sheet.note_news();
        }
    }

    pub fn forget_branch(&mut self) {
        (self.branch, self.links, self.cursor) = (None, Vec::new(), 0);
        self.note_news(Page::Branch);
    }

    pub fn take_branch(&mut self, branch: Result<Branch, String>) {
        self.branch = Some(branch);
        self.note_news(Page::Branch);
    }

    pub fn branch_folder(&self) -> Option<PathBuf> {
        Some(self.branch.as_ref()?.as_ref().ok()?.folder().to_owned())
    }

    pub fn link(&self) -> Option<&Link> {
        self.links.get(self.cursor).map(|(_, link)| link)
    }

    /// On the branch's page the line keys move among the links, and scroll once past them.
    pub fn go(&mut self, motion: Motion) {
        let cursor = motion.applied(self.cursor, 1, self.links.len());
        if !self.shows(Page::Branch) || matches!(motion, Motion::Pages(_)) || cursor == self.cursor {
            return self.sheet.scroll(motion);
        }
        self.cursor = cursor;
        self.sheet.note_news();
        let row = RowAt { block: 0, row: self.links[cursor].0 };
        self.sheet.pager.iter_mut().for_each(|pager| pager.reveal(row));
    }
}

impl App {
    pub(super) fn lay_out_page(&mut self) {
        let (Some(page), area) = (self.pages.shown, text_area(self.layout.whole)) else { return };
        let was_at_end =
            self.pages.sheet.pager.as_ref().is_some_and(|pager| matches!(pager.progress, None | Some(Scrolled::End)));
        if self.pages.sheet.is_due(area) {
            let rows = self.page_rows(page, area.width.into());
            self.pages.sheet.fill(Pager::new(rows), area);
            // Live output is followed from the moment that it outgrows the page.
            if page == Page::Verify
                && was_at_end
                && !matches!(self.stage(), Some(crate::ui::tui::verify::Stage::Asking { .. }))
            {
                self.pages.sheet.scroll(Motion::Bottom);
            }
        }
        self.pages.sheet.lay_out(area);
    }

    fn page_rows(&mut self, page: Page, width: usize) -> Vec<Row> {
        match page {
            Page::Help => pages::help(&self.settings.keys, width),
            Page::Stats => pages::stats(self, width),
            Page::Log => records::log(&self.records.log),
            Page::Verify => records::verification(self),
            Page::Warnings => pages::warnings(self),
            Page::Branch => self.branch_rows(width),
        }
    }

    fn branch_rows(&mut self, width: usize) -> Vec<Row> {
        const POINTER: &str = "▸ ";
        let pages = &mut self.pages;
        let linked = match &pages.branch {
            None => return vec![Row::text(t!("tui-branch-loading"), FAINT)],
            Some(Err(why)) => return vec![Row::text(crate::base::text::safe(why), AMBER)],
            Some(Ok(branch)) => branch.rows(&self.decided.marks.dismissed, width.saturating_sub(2)),
        };
        let (rows, links): (Vec<_>, Vec<_>) = linked.into_iter().unzip();
        pages.links = links.into_iter().enumerate().filter_map(|(row, link)| Some((row, link?))).collect();
        let pointed = pages.links.get(pages.cursor).map(|(row, _)| *row);
        let with_pointer = |(index, row): (usize, Row)| {
            row.after(if Some(index) == pointed { POINTER } else { "  " }, ACCENT.patch(BOLD))
        };
        rows.into_iter().enumerate().map(with_pointer).collect()
    }
}

pub(super) fn draw(app: &App, frame: Rect, screen: &mut Buffer) {
    let name = match app.pages.shown {
        Some(Page::Help) | None => "tui-page-help",
        Some(Page::Stats) => "tui-page-stats",
        Some(Page::Log) => "tui-page-log",
        Some(Page::Verify) if app.is_verifying() => "tui-page-verifying",
        Some(Page::Verify) => "tui-page-verify",
        Some(Page::Warnings) => "tui-page-warnings",
        Some(Page::Branch) => "tui-page-branch",
    };
    border(frame, screen);
    title(t!(name), true, frame, screen);
    app.pages.sheet.draw(frame, screen);
}

pub(super) fn draw_welcome(app: &App, frame: Rect, screen: &mut Buffer) {
    let area = text_area(frame);
    let lines: Vec<_> = pages::nothing_found(app).iter().flat_map(|row| row.lines(area.width.into(), None)).collect();
    border(frame, screen);
    Paragraph::new(lines).render(area, screen);
}
