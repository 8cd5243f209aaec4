//! Keys and the mouse, as actions.

use super::app::App;
use super::effects::Effect;
use super::pager::Motion;
use super::panes::Pane;
use super::status::Typing;
use crate::base::text::one_line;
use crate::host::index::search::MAX_QUERY_CHARS;
use crate::host::keys::Action;
use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;

const WHEEL_LINES: isize = 3;

impl App {
    pub fn on_input(&mut self, event: Event) {
        match event {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.on_key(key),
            Event::Mouse(mouse) => self.on_mouse(mouse),
            // Pasted text is never taken for keys.
            Event::Paste(text) => self.type_in(|typed| *typed += &one_line(&text, MAX_QUERY_CHARS)),
            _ => {}
        }
    }

    fn on_key(&mut self, key: KeyEvent) {
        self.status.notice = None;
        let action = self.settings.keys.action(key);
        match (key.code, key.modifiers) {
            (KeyCode::Char('c'), KeyModifiers::CONTROL) => self.effects.push(Effect::Quit),
            (KeyCode::Char('z'), KeyModifiers::CONTROL) if action.is_none() => self.effects.push(Effect::Suspend),
            _ if self.takes_as_answer(key) => {}
            _ if self.status.typing.is_some() => self.on_typed(key),
            _ => action.into_iter().for_each(|action| self.request(action)),
        }
    }

    fn on_typed(&mut self, key: KeyEvent) {
        let is_control = key.modifiers == KeyModifiers::CONTROL;
        match key.code {
            KeyCode::Char('u') if is_control => self.type_in(String::clear),
            KeyCode::Char(letter) if !is_control => self.type_in(|typed| typed.push(letter)),
            KeyCode::Backspace => self.type_in(|typed| _ = typed.pop()),
            KeyCode::Down => self.request(Action::Down),
            KeyCode::Up => self.request(Action::Up),
            KeyCode::PageDown => self.request(Action::PageDown),
            KeyCode::PageUp => self.request(Action::PageUp),
            KeyCode::Enter if self.status.is_finding() => self.choose_match(),
            KeyCode::Enter | KeyCode::Tab => self.status.typing = None,
            KeyCode::Esc => {
                self.type_in(String::clear);
                self.status.typing = None;
            }
            _ => {}
        }
    }

    fn type_in(&mut self, change: impl FnOnce(&mut String)) {
        match &mut self.status.typing {
            Some(Typing::AllSessions) => {
                change(&mut self.matches.typed);
                self.find_typed();
            }
            Some(Typing::ThisView(typed)) => {
                change(typed);
                let typed = typed.clone();
                self.search_view(&typed);
            }
            None => {}
        }
    }

    fn on_mouse(&mut self, mouse: MouseEvent) {
        let at = Position::new(mouse.column, mouse.row);
        match mouse.kind {
            MouseEventKind::ScrollDown => self.on_wheel(at, 1),
            MouseEventKind::ScrollUp => self.on_wheel(at, -1),
            MouseEventKind::Down(MouseButton::Left) if !self.pages.is_open() => self.on_click(at),
            _ => return,
        }
        self.status.notice = None;
    }

    fn on_wheel(&mut self, at: Position, step: isize) {
        self.note_glance();
        match self.layout.pane_at(at).filter(|_| !self.pages.is_open()) {
            Some((pane @ (Pane::Sessions | Pane::Said | Pane::Matches), _)) => self.move_in(pane, Motion::Lines(step)),
            _ => self.sheet().scroll(Motion::Lines(step * WHEEL_LINES)),
        }
    }

    fn on_click(&mut self, at: Position) {
        self.note_glance();
        if let Some(view) = self.happened.tab_at(at) {
            return self.show(view);
        }
        let Some((pane, line)) = self.layout.pane_at(at) else { return };
        match pane {
            Pane::Matches => return self.click_match(line),
            Pane::Sessions => self.list.row_on(line).into_iter().for_each(|row| self.select_session(row)),
            Pane::Said => self.said.item_on(line).into_iter().for_each(|item| self.select_item(item)),
            Pane::Happened => {}
        }
        (self.layout.focus, self.status.typing) = (pane, None);
    }
}
