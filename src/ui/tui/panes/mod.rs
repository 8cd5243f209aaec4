//! The panes. Each has its own state, lays itself out for the room that it gets, and is then drawn unchanged.

mod bars;
mod chrome;
pub mod happened;
pub mod layout;
pub mod list;
mod list_row;
pub mod matches;
pub mod page;
pub mod said;
pub mod sheet;

pub use layout::Pane;

use super::app::App;
use super::theme::{BOLD, span};
use crate::ui::messages::t;
use layout::{Needs, ScreenBody};
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::widgets::{Paragraph, Widget};

impl App {
    /// Works out where each pane goes and what of it is in view.
    pub fn lay_out(&mut self, screen: Rect) {
        let footer = bars::footer(self, screen.width.into());
        let sessions = &self.list.sessions;
        let body = match () {
            () if self.pages.is_open() => ScreenBody::Page,
            () if sessions.is_listed && sessions.shown().len() == 0 && !sessions.filter.is_set() => ScreenBody::Welcome,
            () if self.shows_matches() || self.matches.is_chosen => ScreenBody::Matches,
            () => ScreenBody::Panes,
        };
        let said_items = self.said.listed_items(&self.decided.marks.dismissed);
        let needs =
            Needs { body, sessions: sessions.all.len(), said_items: said_items.len(), view: self.happened.view };
        self.layout.arrange(screen, footer, &needs);
        match body {
            ScreenBody::Page => self.lay_out_page(),
            ScreenBody::Welcome => {}
            ScreenBody::Matches => {
                self.list.lay_out(self.layout.inside(Pane::Sessions));
                self.matches.lay_out(self.layout.inside(Pane::Matches));
            }
            ScreenBody::Panes => {
                self.list.lay_out(self.layout.inside(Pane::Sessions));
                self.lay_out_said(&said_items);
                self.lay_out_happened();
            }
        }
    }

    pub fn draw(&self, screen: &mut Buffer) {
        let layout = &self.layout;
        Paragraph::new(bars::header(self, layout.header.width.into())).render(layout.header, screen);
        Paragraph::new(layout.footer_lines.clone()).render(layout.footer, screen);
        match layout.body {
            ScreenBody::Page => page::draw(self, layout.whole, screen),
            ScreenBody::Welcome => page::draw_welcome(self, layout.whole, screen),
            ScreenBody::Matches | ScreenBody::Panes => self.draw_panes(screen),
        }
    }

    fn draw_panes(&self, screen: &mut Buffer) {
        self.layout.frames().for_each(|(_, frame)| chrome::border(frame, screen));
        for (pane, frame) in self.layout.frames() {
            match pane {
                Pane::Sessions => list::draw(self, frame, screen),
                Pane::Said => said::draw(self, frame, screen),
                Pane::Happened => happened::draw(self, frame, screen),
                Pane::Matches => matches::draw(self, frame, screen),
            }
            // What is left of the last session must not pass for this one's.
            if self.is_loading() && matches!(pane, Pane::Said | Pane::Happened) {
                screen.set_style(self.layout.inside(pane), Style::reset().dim());
            }
            if self.is_loading() && pane == Pane::Happened {
                chrome::label(vec![span(t!("tui-loading"), BOLD)], frame, chrome::Corner::BottomRight, screen);
            }
        }
    }
}
