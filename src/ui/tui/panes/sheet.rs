//! A scrolling text in a frame. Its rows are made when it is laid out, since that is when their room is known.

use super::chrome::{Corner, label};
use crate::ui::messages::t;
use crate::ui::tui::pager::{Direction, MatchCount, Motion, Pager, Scrolled};
use crate::ui::tui::theme::{FAINT, span};
use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::widgets::{Paragraph, Widget};
use regex::Regex;

#[derive(Default)]
pub struct Sheet {
    pub pager: Option<Pager>,
    /// It is marked wherever it stands.
    pub sought: Option<Regex>,
    /// It shows the same thing, of which there is news. The scroll position stays.
    has_news: bool,
    made_for: Rect,
}

pub fn text_area(frame: Rect) -> Rect {
    frame.inner(Margin::new(2, 1))
}

impl Sheet {
    pub fn note_news(&mut self) {
        self.has_news = true;
    }

    pub fn is_due(&self, area: Rect) -> bool {
        self.pager.is_none() || self.has_news || self.made_for.as_size() != area.as_size()
    }

    pub fn fill(&mut self, newer: Pager, area: Rect) {
        match &mut self.pager {
            Some(pager) => pager.refill(newer),
            None => self.pager = Some(newer),
        }
        (self.has_news, self.made_for) = (false, area);
    }

    pub fn lay_out(&mut self, area: Rect) {
        if let Some(pager) = &mut self.pager {
            pager.lay_out(area.width.into(), area.height.into(), self.sought.as_ref());
        }
    }

    pub fn scroll(&mut self, motion: Motion) {
        self.pager.iter_mut().for_each(|pager| pager.scroll(motion));
    }

    pub fn jump_section(&mut self, direction: Direction) {
        self.pager.iter_mut().for_each(|pager| pager.jump_section(direction));
    }

    pub fn seek(&mut self, direction: Option<Direction>) -> Option<MatchCount> {
        self.pager.as_mut()?.seek(self.sought.as_ref()?, direction)
    }

    pub fn end_search(&mut self) {
        self.sought = None;
        self.pager.iter_mut().for_each(Pager::end_search);
    }

    pub fn draw(&self, frame: Rect, screen: &mut Buffer) {
        let Some(pager) = &self.pager else { return };
        Paragraph::new(pager.lines.clone()).render(text_area(frame), screen);
        let progress = match pager.progress {
            Some(Scrolled::Top) => t!("tui-scrolled-top"),
            Some(Scrolled::Percent(percent)) => format!("{percent}%"),
            Some(Scrolled::End) => t!("tui-scrolled-end"),
            None => return,
        };
        label(vec![span(format!("↕ {progress}"), FAINT)], frame, Corner::BottomRight, screen);
    }
}
