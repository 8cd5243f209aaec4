//! Keys and the mouse, as actions.

use super::app::{App, Effect, Pane, Typing};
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
            Event::Paste(text) => self.type_in(|typed| *typed += &crate::base::text::one_line(&text, 200)),
            _ => {}
        }
    }

    fn on_key(&mut self, key: KeyEvent) {
        self.notice = None;
        let is_control = key.modifiers == KeyModifiers::CONTROL;
        match key.code {
            KeyCode::Char('c') if is_control => self.effects.push(Effect::Quit),
            _ if self.takes_as_answer(key) => {}
            _ if self.typing.is_none() => self.keys.action(key).into_iter().for_each(|action| self.request(action)),
            KeyCode::Char('u') if is_control => self.type_in(String::clear),
            KeyCode::Char(letter) if !is_control => self.type_in(|typed| typed.push(letter)),
            KeyCode::Backspace => {
                self.type_in(|typed| typed.truncate(typed.floor_char_boundary(typed.len().max(1) - 1)))
            }
            KeyCode::Down => self.request(Action::Down),
            KeyCode::Up => self.request(Action::Up),
            KeyCode::Enter | KeyCode::Tab => self.typing = None,
            KeyCode::Esc => {
                self.type_in(String::clear);
                self.typing = None;
            }
            _ => {}
        }
    }

    /// Keys take effect in order, so one that needs a session still being read holds up those after it.
    /// Moving, closing and quitting never wait.
    fn request(&mut self, action: Action) {
        use Action::{Back, Bottom, Down, Find, Help, PageDown, PageUp, Quit, Top, Up};
        let is_urgent = matches!(action, Down | Up | PageDown | PageUp | Top | Bottom | Back | Quit | Help | Find);
        if is_urgent && (action != Quit || self.sessions.pending > 0 || !self.waiting.contains(&Action::Dismiss)) {
            self.waiting.clear();
            self.act(action);
        } else {
            if self.waiting.is_empty() {
                self.waiting_since = std::time::Instant::now();
            }
            self.waiting.push_back(action);
        }
    }

    fn type_in(&mut self, change: impl FnOnce(&mut String)) {
        let Some((typing, typed)) = &mut self.typing else { return };
        change(typed);
        let typed = typed.clone();
        match typing {
            Typing::Sessions => {
                self.sessions.find(&typed);
                self.refilter(true);
            }
            Typing::Text => {
                let mut pattern = regex::RegexBuilder::new(&regex::escape(&typed));
                pattern.case_insensitive(!typed.contains(char::is_uppercase));
                self.sought = pattern.build().ok().filter(|_| !typed.is_empty());
                self.seek(None);
            }
        }
    }

    fn on_mouse(&mut self, mouse: MouseEvent) {
        let at = Position::new(mouse.column, mouse.row);
        let drawn = &self.drawn;
        let panes = [(drawn.sessions, Pane::Sessions), (drawn.said, Pane::Said), (drawn.happened, Pane::Happened)];
        let pane = panes.into_iter().find(|(area, _)| area.contains(at));
        let step = match mouse.kind {
            MouseEventKind::ScrollDown => 1,
            MouseEventKind::ScrollUp => -1,
            MouseEventKind::Down(MouseButton::Left) if self.page.is_none() => 0,
            _ => return,
        };
        self.notice = None;
        self.note_review(false);
        match (pane.filter(|_| self.page.is_none()), step) {
            (None, 0) => {
                if let Some(&(_, view)) = self.drawn.tabs.iter().find(|(area, _)| area.contains(at)) {
                    self.show(view);
                }
            }
            (None | Some((_, Pane::Happened)), 1 | -1) => self.move_in(Pane::Happened, step * WHEEL_LINES),
            (Some((area, pane)), 0) => {
                let line = usize::from(at.y - area.y);
                let (row, item) = (self.drawn.first_session + line, self.drawn.said_lines.get(line).copied());
                self.focus = pane;
                match (pane, item) {
                    (Pane::Sessions, _) if row < self.sessions.shown().len() => self.select_session(row),
                    (Pane::Said, Some(item)) => self.select_item(item),
                    _ => {}
                }
            }
            (pane, _) => pane.into_iter().for_each(|(_, pane)| self.move_in(pane, step)),
        }
    }
}
