//! What each action does to the state.

mod deciding;
mod finding;
mod jumping;
mod moving;

use super::app::App;
use super::effects::Effect;
use super::pager::{Direction, Motion};
use super::panes::Pane;
use super::panes::page::Page;
use super::views::HappenedView;
use crate::host::keys::Action;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// How long `n` waits for sessions that are still being read, since one of them may hold a worse finding.
const PATIENCE: Duration = Duration::from_millis(1500);

/// Keys take effect in order, so one that needs a session still being read holds up those after it.
#[derive(Default)]
pub struct Waiting {
    actions: VecDeque<Action>,
    since: Option<Instant>,
}

impl Waiting {
    pub fn is_empty(&self) -> bool {
        self.actions.is_empty()
    }

    pub fn will_edit(&self) -> bool {
        self.actions.contains(&Action::Edit)
    }

    pub fn clear(&mut self) {
        self.actions.clear();
    }

    /// Until patience runs out. Nothing if it has, or no key waits.
    pub fn time_left(&self) -> Option<Duration> {
        PATIENCE.checked_sub(self.since.filter(|_| !self.is_empty())?.elapsed())
    }

    fn push(&mut self, action: Action) {
        if self.is_empty() {
            self.since = Some(Instant::now());
        }
        self.actions.push_back(action);
    }
}

impl App {
    /// Moving, closing and quitting never wait, except that `q` lets a decision typed before it be saved.
    pub fn request(&mut self, action: Action) {
        use Action::{Back, Bottom, Down, Find, Help, PageDown, PageUp, Quit, Top, Up};
        let will_decide =
            self.waiting.actions.iter().any(|own| matches!(own, Action::Dismiss | Action::DismissAll | Action::Mute));
        let is_urgent = match action {
            Quit => !will_decide || self.waiting.time_left().is_none(),
            _ => matches!(action, Down | Up | PageDown | PageUp | Top | Bottom | Back | Help | Find),
        };
        if is_urgent {
            self.waiting.clear();
            self.matches.is_chosen = false;
            self.act(action);
        } else {
            self.waiting.push(action);
        }
    }

    pub fn act_on_waiting(&mut self) {
        while self.effects.is_empty()
            && let Some(action) = self.waiting.actions.front().copied().filter(|action| self.is_ready_for(*action))
        {
            self.waiting.actions.pop_front();
            self.act(action);
            self.list.sessions.arrange(self.now);
            self.follow_selection();
        }
    }

    fn is_ready_for(&self, action: Action) -> bool {
        use Action::{
            Copy, CopyResume, Dismiss, DismissAll, Edit, HandBack, Ignore, Mute, Reviewed, ShowDismissed, Verify,
        };
        match action {
            _ if self.matches.is_chosen => false,
            Action::Next | Action::Previous if !self.is_searching_view() => self.can_jump(),
            Dismiss | DismissAll | Mute | Ignore | Reviewed | ShowDismissed => !self.is_loading(),
            Verify | Edit | Copy | CopyResume | HandBack => !self.is_loading(),
            _ => self.said.aim.is_none(),
        }
    }

    fn act(&mut self, action: Action) {
        if action != Action::Reviewed {
            self.note_glance();
        }
        match action {
            Action::Down => self.go(Motion::Lines(1)),
            Action::Up => self.go(Motion::Lines(-1)),
            Action::PageDown => self.go(Motion::Pages(1)),
            Action::PageUp => self.go(Motion::Pages(-1)),
            Action::Top => self.go(Motion::Top),
            Action::Bottom => self.go(Motion::Bottom),
            Action::NextSection => self.jump_section(Direction::Forward),
            Action::PreviousSection => self.jump_section(Direction::Backward),
            Action::Next if self.is_searching_view() => self.seek(Some(Direction::Forward)),
            Action::Previous if self.is_searching_view() => self.seek(Some(Direction::Backward)),
            Action::Find => self.start_typing(),
            Action::Help => self.toggle_page(Page::Help),
            Action::Stats => self.toggle_page(Page::Stats),
            Action::Log => self.toggle_page(Page::Log),
            Action::Warnings => self.toggle_page(Page::Warnings),
            Action::Branch => self.toggle_page(Page::Branch),
            Action::Enter if self.pages.shows(Page::Branch) => self.follow_link(),
            Action::Verify if self.pages.shows(Page::Branch) => self.verify_branch(),
            Action::Back => self.back(),
            Action::Quit if self.pages.is_open() => self.close_page(),
            Action::Quit => self.effects.push(Effect::Quit),
            Action::Order => self.switch_order(),
            Action::FilterProject | Action::FilterStatus | Action::FilterAgent | Action::FilterAge => {
                self.narrow(action)
            }
            // A page hides the selection, so no key may change it unseen.
            Action::Dismiss | Action::DismissAll | Action::Mute | Action::Ignore | Action::Undo | Action::Reviewed
                if self.pages.is_open() =>
            {
                self.pages.close()
            }
            _ => {
                self.pages.close();
                self.act_on_panes(action);
            }
        }
    }

    fn act_on_panes(&mut self, action: Action) {
        let focus = self.layout.focus;
        match action {
            Action::NextPane => self.layout.focus = focus.right().unwrap_or(Pane::Sessions),
            Action::PreviousPane => self.layout.focus = focus.left().unwrap_or(Pane::Happened),
            Action::Enter if focus == Pane::Said && self.said.is_on_fold() => self.toggle_fold(),
            Action::Enter => self.layout.focus = focus.right().unwrap_or(focus),
            Action::Leave => self.layout.focus = focus.left().unwrap_or(focus),
            Action::Zoom => self.layout.is_zoomed = !self.layout.is_zoomed,
            Action::Evidence => self.show(HappenedView::Evidence),
            Action::Output => self.show(HappenedView::Output),
            Action::Diff => self.show(HappenedView::Diff),
            Action::Timeline => self.show(HappenedView::Conversation),
            Action::Next => self.jump(Direction::Forward),
            Action::Previous => self.jump(Direction::Backward),
            Action::Undo => self.take_back(),
            Action::Verify if self.is_verifying() => self.toggle_page(Page::Verify),
            Action::Reviewed => self.toggle_read(),
            Action::ShowDismissed => self.toggle_fold(),
            _ => self.act_on_item(action),
        }
    }
}
