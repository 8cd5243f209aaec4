//! The pane of matches, which stream in from a search of every session.

use super::Pane;
use super::chrome::{Corner, first_in_view, highlight, label, title};
use crate::host::index::search::{self, Haystack, Match, MatchKind, Query, pattern_of};
use crate::ui::messages::t;
use crate::ui::tui::app::App;
use crate::ui::tui::effects::Effect;
use crate::ui::tui::pager::Motion;
use crate::ui::tui::row::{Row, padded};
use crate::ui::tui::sessions::{Listed, Sessions};
use crate::ui::tui::theme::{ACCENT, AMBER, FAINT, PLAIN, RED, span};
use crate::ui::tui::views::moment;
use itertools::Itertools;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Line;
use ratatui::widgets::Widget;
use regex::Regex;
use std::sync::Arc;
use unicode_width::UnicodeWidthStr;

/// The best are kept. Sessions that hold others are still listed.
const MAX_KEPT: usize = 2000;
const LINES_PER_MATCH: usize = 2;
const KIND_WIDTH: usize = 13;
/// In a narrow pane, no more than this is shown before the match.
const LEAD_WIDTH: usize = 24;

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
enum SearchStage {
    /// Too little has been typed.
    #[default]
    Idle,
    /// The sessions have not been listed yet.
    Deferred,
    Running,
    Ended,
}

#[derive(Default)]
pub struct Matches {
    pub typed: String,
    pub found: Vec<Match>,
    /// Enter has been pressed, and has not taken effect yet.
    pub is_chosen: bool,
    progress: SearchStage,
    /// Results of an earlier search are dropped.
    number: usize,
    sought: Option<Regex>,
    /// What is searched, for as long as the user types.
    sessions: Option<Arc<[Haystack]>>,
    arrived: Vec<Match>,
    selected: usize,
    /// The user has moved the selection, so it stays on its match as others come in.
    is_picked: bool,
    first_in_view: usize,
    in_view: usize,
}

impl Matches {
    pub fn reset(&mut self) {
        *self = Self { number: self.number + 1, ..Self::default() };
    }

    /// Forgets what was found, and gives the effect that replaces the search under way.
    pub fn begin(&mut self, query: Option<Query>, sessions: &Sessions) -> Effect {
        let (typed, searched) = (std::mem::take(&mut self.typed), self.sessions.take());
        *self =
            Self { sought: pattern_of(&typed), typed, sessions: searched, number: self.number + 1, ..Self::default() };
        let Some(query) = query else { return Effect::EndSearch };
        if !sessions.is_listed {
            self.progress = SearchStage::Deferred;
            return Effect::EndSearch;
        }
        self.progress = SearchStage::Running;
        let sessions = self.sessions.get_or_insert_with(|| sessions.haystacks().into()).clone();
        Effect::Search { query: Box::new(query), sessions, number: self.number }
    }

    pub fn take(&mut self, number: usize, matches: Vec<Match>) {
        if number == self.number {
            self.arrived.extend(matches);
        }
    }

    pub fn note_end(&mut self, number: usize) {
        if number == self.number {
            self.progress = SearchStage::Ended;
        }
    }

    /// Sorts in what has arrived, and gives the keys of its sessions.
    pub fn arrange(&mut self) -> Vec<Arc<str>> {
        let sources: Vec<_> = self.arrived.iter().map(|found| found.source.clone()).dedup().collect();
        if !sources.is_empty() {
            let picked = self.selected().filter(|_| self.is_picked).cloned();
            self.found.append(&mut self.arrived);
            search::arrange(&mut self.found);
            self.found.truncate(MAX_KEPT);
            self.selected = picked.and_then(|picked| self.found.iter().position(|found| *found == picked)).unwrap_or(0);
        }
        sources
    }

    pub fn is_active(&self) -> bool {
        self.progress != SearchStage::Idle
    }

    pub fn awaits_listing(&self) -> bool {
        self.progress == SearchStage::Deferred
    }

    pub fn is_running(&self) -> bool {
        matches!(self.progress, SearchStage::Deferred | SearchStage::Running)
    }

    pub fn is_selection_final(&self) -> bool {
        self.is_picked || !self.is_running()
    }

    pub fn selected(&self) -> Option<&Match> {
        self.found.get(self.selected)
    }

    pub fn go(&mut self, motion: Motion) {
        self.selected = motion.applied(self.selected, self.in_view, self.found.len());
        self.is_picked = !self.found.is_empty();
    }

    /// Tells whether there is a match on that line.
    pub fn select_on(&mut self, line: usize) -> bool {
        let place = self.first_in_view + line / LINES_PER_MATCH;
        if place < self.found.len() {
            (self.selected, self.is_picked) = (place, true);
        }
        place < self.found.len()
    }

    pub(super) fn lay_out(&mut self, area: Rect) {
        self.in_view = (usize::from(area.height) / LINES_PER_MATCH).max(1);
        self.first_in_view =
            first_in_view(self.first_in_view, self.selected..self.selected + 1, self.in_view, self.found.len());
    }
}

pub(super) fn draw(app: &App, frame: Rect, screen: &mut Buffer) {
    let (matches, area) = (&app.matches, app.layout.inside(Pane::Matches));
    title(t!("tui-pane-matches"), true, frame, screen);
    let more = if matches.found.len() == MAX_KEPT { "+" } else { "" };
    let place = match matches.found.len() {
        _ if matches.is_running() => span(t!("tui-searching", count = matches.found.len()), AMBER),
        0 => return Line::styled(format!("  {}", t!("tui-matches-none")), FAINT).render(area, screen),
        count => span(format!("{}/{count}{more}", matches.selected + 1), FAINT),
    };
    label(vec![place], frame, Corner::TopRight, screen);

    let (mut places, width) = (area.rows(), usize::from(area.width).saturating_sub(1));
    for (index, found) in matches.found.iter().enumerate().skip(matches.first_in_view).take(matches.in_view) {
        let is_selected = index == matches.selected;
        let heading = heading(app, found).after(if is_selected { "▸" } else { " " }, PLAIN).lines(width, None);
        let text = Row::text(excerpt(found, matches.sought.as_ref(), width), PLAIN).after("   ", PLAIN).at_most(1);
        let lines = heading.into_iter().chain(text.lines(width, matches.sought.as_ref()));
        for ((number, line), place) in lines.enumerate().zip(&mut places) {
            line.render(place, screen);
            if is_selected && number == 0 {
                highlight(true, place, screen);
            }
        }
    }
}

fn heading(app: &App, found: &Match) -> Row {
    let kind = t!(&format!("search-kind-{}", <&str>::from(found.kind)));
    let style = match found.kind {
        MatchKind::Failure => RED,
        MatchKind::Session | MatchKind::Commit | MatchKind::PullRequest => AMBER,
        _ => FAINT,
    };
    let mut spans = vec![span(padded(&kind, KIND_WIDTH), style)];
    if let Some(summary) = app.list.sessions.get(&found.source).and_then(Listed::summary) {
        spans.push(span(format!("{}  ", app.list.sessions.project_name(summary)), ACCENT));
        spans.push(span(&summary.title, FAINT));
    }
    Row::new(spans).tail(found.at.map(|at| span(moment(at), FAINT)).into_iter().collect()).at_most(1)
}

/// A match that would be out of view loses what is before it.
fn excerpt(found: &Match, sought: Option<&Regex>, width: usize) -> String {
    let text = &found.text;
    match sought.and_then(|sought| sought.find(text)).filter(|hit| text[..hit.end()].width() + LEAD_WIDTH / 2 > width) {
        Some(hit) if hit.start() > LEAD_WIDTH => {
            format!("…{}", &text[text.floor_char_boundary(hit.start() - LEAD_WIDTH)..])
        }
        _ => text.clone(),
    }
}
