//! What narrows the list of sessions.

use super::listed::Listed;
use crate::host::index::projects::{ProjectId, Projects};
use crate::judge::audit::Status;
use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;
use rustc_hash::FxHashSet;
use std::sync::Arc;

pub const DAY: i64 = 24 * 60 * 60;
pub const AGES_IN_DAYS: [i64; 3] = [1, 7, 30];
pub const WANTED: [Wanted; 7] = [
    Wanted::Flagged,
    Wanted::Only(Status::Caught),
    Wanted::Only(Status::Failing),
    Wanted::Only(Status::Unverified),
    Wanted::Only(Status::Backed),
    Wanted::Unread,
    Wanted::Dismissals,
];
/// Letters scattered through a long title score less than this each, and are no match.
const LEAST_SCORE_PER_LETTER: i64 = 15;
/// Fuzzy matching is slow, so it is tried on no more sessions than this.
const MAX_FUZZY_TRIES: usize = 2000;

#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    /// Caught, failing or suspicious.
    Flagged,
    Only(Status),
    Unread,
    Dismissals,
}

#[derive(Default)]
pub struct Filter {
    /// The key of one of the project's repositories, and the project's name.
    pub project: Option<(String, String)>,
    pub wanted: Option<Wanted>,
    pub agent: Option<String>,
    /// Counted back from the newest session.
    pub days: Option<i64>,
    /// In lower case.
    pub terms: Vec<String>,
    /// The sessions in whose text the terms were found.
    pub found_in: FxHashSet<Arc<str>>,
}

/// What a filter needs to know of the whole list.
pub struct FilterBounds {
    project: Option<ProjectId>,
    since: i64,
}

impl Filter {
    pub fn narrows(&self) -> bool {
        self.project.is_some() || self.wanted.is_some() || self.agent.is_some() || self.days.is_some()
    }

    pub fn is_set(&self) -> bool {
        self.narrows() || !self.terms.is_empty()
    }

    pub fn set_text(&mut self, text: &str) {
        self.terms = text.split_whitespace().map(str::to_lowercase).collect();
        self.found_in.clear();
    }

    pub fn bounds(&self, projects: &Projects, newest: i64) -> FilterBounds {
        FilterBounds {
            project: self.project.as_ref().and_then(|(key, _)| projects.id(key)),
            since: self.days.map_or(i64::MIN, |days| newest - days * DAY),
        }
    }

    /// The text aside.
    pub fn passes(&self, listed: &Listed, bounds: &FilterBounds) -> bool {
        let Some(summary) = listed.summary() else { return !self.narrows() };
        let is_wanted = |wanted| match wanted {
            Wanted::Flagged => listed.status >= Status::Suspicious,
            Wanted::Only(status) => listed.status == status,
            Wanted::Unread => !listed.is_read,
            Wanted::Dismissals => listed.is_dismissed.contains(&true),
        };
        (self.project.is_none() || listed.project == bounds.project)
            && listed.time >= bounds.since
            && self.wanted.is_none_or(is_wanted)
            && self.agent.as_ref().is_none_or(|agent| *agent == summary.agent)
    }

    pub fn is_in_words_of(&self, listed: &Listed) -> bool {
        self.terms.iter().all(|term| listed.words.contains(term))
    }

    /// Those of `rows` that answer the text: first by their title, project, branch, claims or checks, and then by
    /// anything else in them. Near misses are listed only when nothing is named exactly.
    pub fn answering(&self, rows: Vec<usize>, all: &[Listed], projects: &Projects) -> Vec<usize> {
        let named_projects: Vec<_> = self.terms.iter().map(|term| projects.named(term)).collect();
        let is_named = |row: &usize| {
            let Listed { words, project, .. } = &all[*row];
            let mut terms = self.terms.iter().zip(&named_projects);
            terms.all(|(term, named)| words.contains(term) || project.is_some_and(|id| named.contains(&id)))
        };
        let (mut answering, rest): (Vec<_>, Vec<_>) = rows.into_iter().partition(is_named);
        let (in_text, rest): (Vec<_>, Vec<_>) =
            rest.into_iter().partition(|&row| self.found_in.contains(&all[row].key));
        if answering.is_empty() {
            answering = self.near_misses(rest, all);
        }
        [answering, in_text].concat()
    }

    fn near_misses(&self, rows: Vec<usize>, all: &[Listed]) -> Vec<usize> {
        let matcher = SkimMatcherV2::default();
        let name = |row: usize| all[row].words.lines().next().unwrap_or_default();
        let is_near = |term: &String, row| {
            let least = term.chars().count() as i64 * LEAST_SCORE_PER_LETTER;
            matcher.fuzzy_match(name(row), term).is_some_and(|score| score >= least)
        };
        let has_letters = |&row: &usize| self.terms.iter().all(|term| holds_in_order(name(row), term));
        let tried = rows.into_iter().filter(has_letters).take(MAX_FUZZY_TRIES);
        tried.filter(|&row| self.terms.iter().all(|term| is_near(term, row))).collect()
    }
}

fn holds_in_order(text: &str, letters: &str) -> bool {
    let mut text = text.bytes();
    letters.bytes().all(|letter| text.any(|own| own == letter))
}

/// The choice after `current`. After the last comes none.
pub fn cycle<T: Clone + PartialEq>(choices: &[T], current: Option<&T>) -> Option<T> {
    let place = choices.iter().position(|choice| Some(choice) == current);
    choices.get(place.map_or(0, |place| place + 1)).cloned()
}
