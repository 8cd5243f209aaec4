//! Moving between sessions, items, views and pages.

use crate::judge::audit::Dismissed;
use crate::ui::messages::t;
use crate::ui::tui::app::{Aim, App};
use crate::ui::tui::effects::Effect;
use crate::ui::tui::pager::{Direction, Motion};
use crate::ui::tui::panes::Pane;
use crate::ui::tui::panes::page::Page;
use crate::ui::tui::panes::sheet::Sheet;
use crate::ui::tui::sessions::Listed;
use crate::ui::tui::views::HappenedView;
use std::path::PathBuf;

impl App {
    /// The open page's, or else the Happened pane's.
    pub fn sheet(&mut self) -> &mut Sheet {
        if self.pages.is_open() { &mut self.pages.sheet } else { &mut self.happened.sheet }
    }

    pub(super) fn go(&mut self, motion: Motion) {
        match () {
            () if self.pages.is_open() => self.pages.go(motion),
            () if self.shows_matches() && !self.matches.found.is_empty() => self.move_in(Pane::Matches, motion),
            () => self.move_in(self.layout.focus, motion),
        }
    }

    pub fn move_in(&mut self, pane: Pane, motion: Motion) {
        match pane {
            Pane::Sessions => self.select_session(self.list.row_after(motion)),
            Pane::Said => {
                let item =
                    self.said.item_after(motion, &self.decided.marks.dismissed).filter(|_| self.loaded().is_some());
                item.into_iter().for_each(|item| self.select_item(item));
            }
            Pane::Happened => self.happened.sheet.scroll(motion),
            Pane::Matches => self.matches.go(motion),
        }
    }

    pub(super) fn jump_section(&mut self, direction: Direction) {
        let is_in_long_view = self.layout.focus == Pane::Happened && self.happened.view != HappenedView::Evidence;
        match self.pages.is_open() || is_in_long_view {
            true => self.sheet().jump_section(direction),
            false => self.move_in(Pane::Sessions, Motion::Lines(if direction == Direction::Forward { 1 } else { -1 })),
        }
    }

    pub fn select_session(&mut self, row: usize) {
        self.list.select(row);
        self.follow_selection();
    }

    pub fn select_item(&mut self, item: usize) {
        if let Some(open) = self.said.open.as_mut().filter(|open| item < open.items.len()) {
            (open.selected, open.is_picked, self.list.follows_top) = (item, true, false);
            self.happened.show_anew();
            self.note_acted();
        }
    }

    /// Unfolding goes to the first item that was folded, so that one key shows a note with its reason.
    pub(super) fn toggle_fold(&mut self) {
        self.said.is_unfolded = !self.said.is_unfolded;
        let dismissed: &Dismissed = &self.decided.marks.dismissed;
        let first = self.said.first_folded(dismissed).filter(|_| self.said.is_unfolded);
        self.status.tell(t!(if self.said.is_unfolded { "tui-unfolded" } else { "tui-folded" }));
        if let Some(item) = first {
            self.layout.focus = Pane::Said;
            self.select_item(item);
        }
    }

    /// The long views take the focus, so that the next key scrolls or searches them.
    pub fn show(&mut self, view: HappenedView) {
        self.happened.switch_to(view);
        self.list.follows_top = false;
        self.layout.focus =
            if view == HappenedView::Evidence && !self.layout.is_zoomed { Pane::Said } else { Pane::Happened };
    }

    pub fn toggle_page(&mut self, page: Page) {
        if self.pages.shows(page) {
            return self.pages.close();
        }
        self.pages.open(page);
        match page {
            Page::Log => self.read_records(),
            Page::Branch => self.review_branch(self.folder_to_review()),
            _ => {}
        }
    }

    /// A re-verification that began on the branch's page leads back there.
    pub(super) fn close_page(&mut self) {
        let from_branch = self.verification.as_ref().filter(|verification| verification.is_of_branch);
        match from_branch.filter(|_| self.pages.shows(Page::Verify)).map(|verification| verification.folder.clone()) {
            Some(folder) => {
                self.pages.open(Page::Branch);
                self.review_branch(folder);
            }
            None => self.pages.close(),
        }
    }

    pub fn review_branch(&mut self, folder: PathBuf) {
        self.pages.forget_branch();
        self.effects.push(Effect::ReviewBranch(folder));
    }

    fn folder_to_review(&self) -> PathBuf {
        let session =
            self.loaded().map(|open| &open.audit.ledger.session).filter(|_| !self.settings.repository.is_on_disk);
        session.map_or_else(
            || self.settings.folder.clone(),
            |session| crate::host::index::repository::work_tree(session).into(),
        )
    }

    /// From the branch's page to a session or one of its findings.
    pub(super) fn follow_link(&mut self) {
        let Some(link) = self.pages.link() else { return };
        let (session, finding) = (link.session.clone(), link.finding);
        self.clear_filter();
        let is_it = |listed: &Listed| listed.summary().is_some_and(|summary| summary.id == session);
        let Some(row) = self.list.sessions.shown().position(is_it) else {
            return self.status.tell(t!("tui-session-not-listed"));
        };
        self.pages.close();
        self.select_session(row);
        self.show(HappenedView::Evidence);
        finding.into_iter().for_each(|id| self.aim_at(Aim::Finding(id)));
    }

    /// Takes off one layer at a time.
    pub(super) fn back(&mut self) {
        match () {
            () if !self.pages.is_open() && self.happened.has_landed() => self.return_to_matches(),
            () if self.is_searching_view() => self.sheet().end_search(),
            () if self.pages.shows(Page::Verify) && self.is_verifying() => self.effects.push(Effect::CancelVerify),
            () if self.pages.is_open() => self.close_page(),
            () if self.layout.is_zoomed => self.layout.is_zoomed = false,
            () if self.happened.view != HappenedView::Evidence => self.show(HappenedView::Evidence),
            () if self.layout.focus != Pane::Sessions => self.layout.focus = Pane::Sessions,
            () => self.clear_filter(),
        }
    }
}
