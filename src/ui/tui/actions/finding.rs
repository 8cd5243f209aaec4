//! Narrowing the list, and finding text in every session or in one view.

use crate::host::index::search::{MatchKind, Query, pattern_of};
use crate::host::keys::Action;
use crate::ui::messages::t;
use crate::ui::tui::app::{Aim, App};
use crate::ui::tui::effects::Effect;
use crate::ui::tui::pager::{Direction, MAX_COUNTED, MatchCount};
use crate::ui::tui::panes::Pane;
use crate::ui::tui::panes::happened::Landing;
use crate::ui::tui::sessions::filter::{AGES_IN_DAYS, Filter, WANTED, cycle};
use crate::ui::tui::sessions::{Listed, Order};
use crate::ui::tui::status::Typing;
use crate::ui::tui::views::HappenedView;
use itertools::Itertools;

/// So that one long session doesn't fill the pane. `sayso search` gives them all.
const MATCHES_PER_SESSION: usize = 8;
/// One ASCII letter is in every session.
const SHORTEST_SEARCH_BYTES: usize = 2;

impl App {
    pub(super) fn switch_order(&mut self) {
        let sessions = &mut self.list.sessions;
        sessions.order = if sessions.order == Order::WorstFirst { Order::NewestFirst } else { Order::WorstFirst };
        sessions.rank_anew(&self.decided.marks);
        self.refilter_to_top();
    }

    pub(super) fn narrow(&mut self, action: Action) {
        let filter = &self.list.sessions.filter;
        match action {
            Action::FilterProject => {
                self.list.sessions.filter.project = self.this_project().filter(|_| filter.project.is_none())
            }
            Action::FilterStatus => self.list.sessions.filter.wanted = cycle(&WANTED, filter.wanted.as_ref()),
            Action::FilterAgent => self.list.sessions.filter.agent = cycle(&self.agents(), filter.agent.as_ref()),
            _ => {
                let days = cycle(&AGES_IN_DAYS, filter.days.as_ref());
                self.list.sessions.set_days(days);
            }
        }
        // Unless the session that the user picked is still listed, it is the top that they are after.
        let picked = self.list.sessions.selected().filter(|_| self.list.is_picked).cloned();
        self.list.sessions.refilter(self.now);
        if picked.as_ref() != self.list.sessions.selected() {
            self.list.return_to_top();
        }
    }

    fn agents(&self) -> Vec<String> {
        let agents = self.list.sessions.all.iter().filter_map(Listed::summary).map(|summary| &summary.agent);
        agents.unique().sorted().cloned().collect()
    }

    /// Started outside any project, it is the selected session's.
    fn this_project(&self) -> Option<(String, String)> {
        let sessions = &self.list.sessions;
        let here = Some(&self.settings.repository).filter(|here| sessions.projects.id(&here.key).is_some());
        let repository = here.or(sessions.current().and_then(Listed::summary).map(|summary| &summary.repository))?;
        Some((repository.key.clone(), sessions.projects.name(repository).to_owned()))
    }

    fn refilter_to_top(&mut self) {
        self.list.sessions.refilter(self.now);
        self.list.return_to_top();
    }

    pub(super) fn clear_filter(&mut self) {
        self.matches.reset();
        self.effects.push(Effect::EndSearch);
        self.list.sessions.set_days(None);
        self.list.sessions.filter = Filter::default();
        self.list.sessions.refilter(self.now);
    }

    pub(super) fn start_typing(&mut self) {
        if self.pages.is_open() || (self.layout.focus == Pane::Happened && self.happened.view != HappenedView::Evidence)
        {
            self.sheet().end_search();
            self.status.typing = Some(Typing::ThisView(String::new()));
        } else {
            (self.status.typing, self.layout.focus) = (Some(Typing::AllSessions), Pane::Sessions);
            self.matches.reset();
            self.find_typed();
        }
    }

    /// Filters the list by what has been typed, and begins to search every session for it.
    pub fn find_typed(&mut self) {
        let typed = self.matches.typed.trim().to_owned();
        self.list.sessions.filter.set_text(&typed);
        match typed.is_empty() {
            true => self.list.sessions.refilter(self.now),
            false => self.refilter_to_top(),
        }
        let query = Query::new(&typed, MATCHES_PER_SESSION).filter(|_| typed.len() >= SHORTEST_SEARCH_BYTES);
        self.effects.push(self.matches.begin(query, &self.list.sessions));
    }

    pub fn shows_matches(&self) -> bool {
        self.status.is_finding() && self.matches.is_active()
    }

    pub fn settle_matches(&mut self) {
        if self.matches.awaits_listing() && self.list.sessions.is_listed {
            let is_chosen = self.matches.is_chosen;
            self.find_typed();
            self.matches.is_chosen = is_chosen;
        }
        self.list.sessions.note_found_in(self.matches.arrange());
        if self.matches.is_chosen && self.matches.is_selection_final() {
            self.matches.is_chosen = false;
            self.list.sessions.arrange(self.now);
            self.land_on_match();
        }
    }

    /// Enter. While the search goes on, a better match may still come, so it takes effect a little later.
    pub fn choose_match(&mut self) {
        self.status.typing = None;
        self.matches.is_chosen = self.matches.is_active();
    }

    pub fn click_match(&mut self, line: usize) {
        if self.matches.select_on(line) {
            self.choose_match();
        }
    }

    fn land_on_match(&mut self) {
        let Some(found) = self.matches.selected().cloned() else { return };
        let Some(row) = self.list.sessions.row_of(&found.source) else { return };
        self.select_session(row);
        let (Some(event), Some(sought)) = (found.event, pattern_of(&self.matches.typed)) else { return };
        // A step that is known by its commit or its pull request has the line that names it in its output.
        let line = pattern_of(found.text.trim_matches('…')).filter(|_| found.kind != MatchKind::PullRequest);
        self.layout.focus = Pane::Happened;
        self.aim_at(Aim::Match(Landing { event, line, sought }));
    }

    pub(super) fn return_to_matches(&mut self) {
        self.happened.switch_to(HappenedView::Evidence);
        (self.status.typing, self.layout.focus) = (Some(Typing::AllSessions), Pane::Sessions);
    }

    pub fn is_searching_view(&self) -> bool {
        let sheet = if self.pages.is_open() { &self.pages.sheet } else { &self.happened.sheet };
        sheet.sought.is_some()
    }

    /// Any case matches unless the text has a capital.
    pub fn search_view(&mut self, typed: &str) {
        let mut pattern = regex::RegexBuilder::new(&regex::escape(typed));
        pattern.case_insensitive(!typed.contains(char::is_uppercase));
        self.sheet().sought = pattern.build().ok().filter(|_| !typed.is_empty());
        if self.is_searching_view() {
            self.seek(None);
        }
    }

    pub(super) fn seek(&mut self, direction: Option<Direction>) {
        match self.sheet().seek(direction) {
            Some(MatchCount::Of { place, all }) => self.status.tell(t!("tui-match-of", place = place, all = all)),
            Some(MatchCount::TooMany) => self.status.tell(t!("tui-match-too-many", count = MAX_COUNTED)),
            None => self.status.complain(t!("tui-match-none")),
        }
    }
}
