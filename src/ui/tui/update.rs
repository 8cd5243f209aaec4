//! What each action does to the state: moving, showing and narrowing.

use super::app::{App, Effect, Page, Pane, Sheet, Typing};
use super::filter::{AGES, Filter, STANDINGS, cycle};
use super::pager::Pager;
use super::sessions::Listed;
use super::views::View;
use crate::base::paths;
use crate::host::keys::Action;
use std::collections::BTreeSet;

impl App {
    pub fn is_ready_for(&self, action: Action) -> bool {
        use Action::{Copy, CopyResume, Dismiss, Edit, Ignore, Next, Previous, Verify};
        match action {
            Next | Previous if self.sought.is_none() => self.can_jump(action == Next),
            Dismiss | Ignore | Verify | Edit | Copy | CopyResume => !self.is_loading(),
            _ => true,
        }
    }

    pub fn act(&mut self, action: Action) {
        if action != Action::Reviewed {
            self.note_review(false);
        }
        let page_lines = self.page_lines();
        match action {
            Action::Down => self.move_in(self.focus, 1),
            Action::Up => self.move_in(self.focus, -1),
            Action::PageDown => self.move_in(self.focus, page_lines),
            Action::PageUp => self.move_in(self.focus, -page_lines),
            Action::Top => self.move_in(self.focus, isize::MIN),
            Action::Bottom => self.move_in(self.focus, isize::MAX),
            Action::NextSection | Action::PreviousSection => self.jump_section(action == Action::NextSection),
            Action::Next | Action::Previous if self.sought.is_some() => self.seek(Some(action == Action::Next)),
            Action::Find => self.start_typing(),
            Action::Help => self.toggle_page(Page::Help),
            Action::Stats => self.toggle_page(Page::Stats),
            Action::Log => self.toggle_page(Page::Log),
            Action::Warnings => self.toggle_page(Page::Warnings),
            Action::Back => self.back(),
            Action::Quit if self.page.is_some() => self.close_page(),
            Action::Quit => self.effects.push(Effect::Quit),
            Action::FilterProject | Action::FilterStatus | Action::FilterAgent | Action::FilterAge => {
                self.narrow(action)
            }
            // A page hides the selection, so no key may change or act on it unseen.
            Action::Dismiss | Action::Ignore | Action::Undo | Action::Reviewed if self.page.is_some() => {
                self.close_page()
            }
            _ => {
                self.close_page();
                self.act_on_panes(action);
            }
        }
    }

    fn act_on_panes(&mut self, action: Action) {
        const PANES: [Pane; 3] = [Pane::Sessions, Pane::Said, Pane::Happened];
        let pane = self.focus as usize;
        match action {
            Action::NextPane => self.focus = PANES[(pane + 1) % 3],
            Action::PreviousPane => self.focus = PANES[(pane + 2) % 3],
            Action::Enter => self.focus = PANES[(pane + 1).min(2)],
            Action::Leave => self.focus = PANES[pane.saturating_sub(1)],
            Action::Zoom => self.is_zoomed = !self.is_zoomed,
            Action::Evidence => self.show(View::Evidence),
            Action::Output => self.show(View::Output),
            Action::Diff => self.show(View::Diff),
            Action::Timeline => self.show(View::Timeline),
            _ => self.act_on_item(action),
        }
    }

    /// The long views take the focus, so that the next key scrolls or searches them.
    pub fn show(&mut self, view: View) {
        self.whole_session = view == self.view && !self.whole_session;
        self.view = view;
        self.focus = if view == View::Evidence && !self.is_zoomed { Pane::Said } else { Pane::Happened };
        self.show_anew();
    }

    pub fn pager(&mut self) -> Option<&mut Pager> {
        self.page.as_mut().map_or(&mut self.happened, |(_, sheet)| sheet).pager.as_mut()
    }

    fn page_lines(&mut self) -> isize {
        let lines = match self.focus {
            Pane::Sessions if self.page.is_none() => self.drawn.sessions.height.into(),
            Pane::Said if self.page.is_none() => usize::from(self.drawn.said.height / 2),
            _ => self.pager().map_or(1, |pager| pager.height.saturating_sub(1)),
        };
        lines.max(1) as isize
    }

    pub fn move_in(&mut self, pane: Pane, by: isize) {
        match pane {
            Pane::Sessions if self.page.is_none() => {
                self.select_session(self.sessions.position().unwrap_or(0).saturating_add_signed(by));
            }
            Pane::Said if self.page.is_none() => {
                let items = self.listed_items();
                let at = items.iter().position(|item| self.loaded().is_some_and(|open| open.selected == *item));
                if let Some(&item) = at.and_then(|at| items.get(at.saturating_add_signed(by)).or(items.last())) {
                    self.select_item(item);
                }
            }
            _ => self.pager().into_iter().for_each(|pager| pager.scroll(by)),
        }
    }

    fn jump_section(&mut self, forward: bool) {
        match self.pager().filter(|pager| pager.rows.iter().any(|row| row.starts_section)).is_some() {
            true if self.focus == Pane::Happened || self.page.is_some() => {
                self.pager().into_iter().for_each(|pager| pager.jump_section(forward));
            }
            _ => self.move_in(Pane::Sessions, if forward { 1 } else { -1 }),
        }
    }

    /// A finding that was just dismissed stays listed until the selection leaves it.
    pub fn listed_items(&self) -> Vec<usize> {
        let Some(open) = &self.open else { return Vec::new() };
        let is_hidden = |item: usize| open.is_dismissed(&open.items[item], &self.marks.dismissed);
        (0..open.items.len())
            .filter(|&item| self.shows_dismissed || item == open.selected || !is_hidden(item))
            .collect()
    }

    pub fn select_session(&mut self, position: usize) {
        self.follows_top = false;
        self.with_sessions(|sessions, _| sessions.select(position));
        self.needs_arranging |= self.sessions.filter.is_set();
    }

    pub fn select_item(&mut self, item: usize) {
        if let Some(open) = self.open.as_mut().filter(|open| item < open.items.len()) {
            (open.selected, open.is_picked, self.follows_top) = (item, true, false);
            self.show_anew();
            self.note_review(true);
        }
    }

    pub fn toggle_page(&mut self, page: Page) {
        self.page = (!self.is_on(page)).then(|| (page, Sheet::default()));
        self.effects.extend((page == Page::Log).then_some(Effect::ReadRecords));
        self.sought = None;
    }

    pub fn close_page(&mut self) {
        if self.page.take().is_some() {
            self.sought = None;
        }
    }

    /// Takes off one layer at a time.
    fn back(&mut self) {
        match () {
            () if self.sought.is_some() => self.sought = None,
            () if self.is_on(Page::Verify) && self.is_verifying() => self.effects.push(Effect::CancelVerify),
            () if self.page.is_some() => self.close_page(),
            () if self.is_zoomed => self.is_zoomed = false,
            () if self.view != View::Evidence => self.show(View::Evidence),
            () if self.focus != Pane::Sessions => self.focus = Pane::Sessions,
            () => {
                self.sessions.filter = Filter::default();
                self.sessions.find("");
                self.refilter(false);
            }
        }
    }

    fn start_typing(&mut self) {
        if self.page.is_some() || (self.focus == Pane::Happened && self.view != View::Evidence) {
            self.pager().into_iter().for_each(Pager::end_search);
            (self.typing, self.sought) = (Some((Typing::Text, String::new())), None);
        } else {
            (self.typing, self.focus) = (Some((Typing::Sessions, String::new())), Pane::Sessions);
            self.sessions.find("");
            self.refilter(false);
        }
    }

    pub fn seek(&mut self, step: Option<bool>) {
        let Some(sought) = self.sought.clone() else { return };
        match self.pager().and_then(|pager| pager.seek(&sought, step)) {
            Some((index, count)) => self.tell(format!("matching line {index} of {count}")),
            None => self.complain("no match"),
        }
    }

    fn narrow(&mut self, action: Action) {
        let summaries = self.sessions.all.iter().filter_map(Listed::summary);
        let agents: Vec<_> =
            summaries.clone().map(|summary| summary.agent.clone()).collect::<BTreeSet<_>>().into_iter().collect();
        // Started outside any project, "this project" is the selected session's.
        let is_in_project = summaries.clone().any(|summary| paths::within(&self.here, &summary.cwd) == Some(""));
        let selected = self.sessions.current().and_then(Listed::summary).map(|summary| summary.cwd.clone());
        let project = if is_in_project { Some(self.here.clone()) } else { selected };
        let filter = &mut self.sessions.filter;
        match action {
            Action::FilterProject => filter.project = project.filter(|_| filter.project.is_none()),
            Action::FilterStatus => filter.standing = cycle(&STANDINGS, filter.standing.as_ref()),
            Action::FilterAgent => filter.agent = cycle(&agents, filter.agent.as_ref()),
            _ => filter.age = cycle(&AGES, filter.age.as_ref()),
        }
        self.refilter(false);
    }

    pub fn refilter(&mut self, to_top: bool) {
        let now = self.now;
        self.with_sessions(|sessions, marks| {
            sessions.arrange(marks, now, false);
            if to_top && sessions.filter.is_set() {
                sessions.select(0);
            }
        });
        let sought = self.sessions.current().and_then(Listed::summary);
        if let Some(claim) = sought.and_then(|summary| self.sessions.filter.query.best_claim(summary)) {
            self.aim_at(claim);
        }
        self.needs_arranging = true;
        self.follows_top = false;
    }
}
