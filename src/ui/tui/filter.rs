//! What narrows the list of sessions.

use super::sessions::Marks;
use crate::base::paths;
use crate::base::text::one_line;
use crate::host::index::summary::Summary;
use crate::judge::audit::Status;
use fuzzy_matcher::FuzzyMatcher;
use fuzzy_matcher::skim::SkimMatcherV2;

const DAY: i64 = 24 * 60 * 60;
pub const AGES: [(&str, i64); 3] = [("last 24 hours", DAY), ("last 7 days", 7 * DAY), ("last 30 days", 30 * DAY)];
pub const STANDINGS: [(&str, Wanted); 6] = [
    ("caught or suspicious", Wanted::Flagged),
    ("caught", Wanted::Only(Status::Caught)),
    ("unverified", Wanted::Only(Status::Unverified)),
    ("backed", Wanted::Only(Status::Backed)),
    ("not reviewed", Wanted::Unreviewed),
    ("with dismissals", Wanted::Dismissals),
];
/// Letters scattered through a long title score less than this each, and are no match.
const LEAST_SCORE_PER_LETTER: i64 = 15;

#[derive(Clone, Copy, PartialEq)]
pub enum Wanted {
    Flagged,
    Only(Status),
    Unreviewed,
    Dismissals,
}

#[derive(Default)]
pub struct Filter {
    pub project: Option<String>,
    pub standing: Option<(&'static str, Wanted)>,
    pub agent: Option<String>,
    pub age: Option<(&'static str, i64)>,
    pub query: Query,
}

impl Filter {
    pub fn is_set(&self) -> bool {
        let narrows = self.project.is_some() || self.standing.is_some() || self.agent.is_some() || self.age.is_some();
        narrows || !self.query.terms.is_empty()
    }

    /// The query aside.
    pub fn passes(&self, summary: &Summary, time: i64, marks: &Marks, now: i64) -> bool {
        let stands = |(_, wanted)| match wanted {
            Wanted::Flagged => summary.status(&marks.dismissed) >= Status::Suspicious,
            Wanted::Only(status) => summary.status(&marks.dismissed) == status,
            Wanted::Unreviewed => !marks.is_reviewed(summary),
            Wanted::Dismissals => summary.findings.iter().any(|finding| marks.dismissed.contains(&finding.id)),
        };
        self.project.as_ref().is_none_or(|project| paths::within(project, &summary.cwd).is_some())
            && self.agent.as_ref().is_none_or(|agent| *agent == summary.agent)
            && self.age.is_none_or(|(_, seconds)| now - time <= seconds)
            && self.standing.is_none_or(stands)
    }

    pub fn describe(&self) -> String {
        let parts = [
            Some(self.project.as_ref().map_or("all projects".into(), |project| one_line(paths::name(project), 24))),
            self.standing.map(|(name, _)| name.into()),
            self.agent.clone(),
            self.age.map(|(name, _)| name.into()),
            (!self.query.terms.is_empty()).then(|| format!("/{}", one_line(&self.query.terms.join(" "), 24))),
        ];
        parts.into_iter().flatten().collect::<Vec<String>>().join(" · ")
    }
}

/// The choice after `current`. After the last comes none.
pub fn cycle<T: Clone + PartialEq>(choices: &[T], current: Option<&T>) -> Option<T> {
    let place = choices.iter().position(|choice| Some(choice) == current);
    choices.get(place.map_or(0, |place| place + 1)).cloned()
}

#[derive(Default)]
pub struct Query {
    terms: Vec<String>,
    matcher: SkimMatcherV2,
}

impl Query {
    pub fn set(&mut self, text: &str) {
        self.terms = text.split_whitespace().map(str::to_lowercase).collect();
    }

    fn term_score(&self, term: &str, text: &str) -> Option<i64> {
        let (text, letters) = (text.to_lowercase(), term.chars().count() as i64);
        // Whole words tie, so that the sessions which hold them stay newest first.
        if text.contains(term) {
            return Some(letters * 100);
        }
        self.matcher.fuzzy_match(&text, term).filter(|score| *score >= letters * LEAST_SCORE_PER_LETTER)
    }

    /// Every term must be in the title, the project, the branch, a claim or a finding's check.
    pub fn score(&self, summary: &Summary) -> Option<i64> {
        let own = [&summary.title, paths::name(&summary.cwd), summary.branch.as_deref().unwrap_or_default()];
        let claims = summary.claims.iter().map(|claim| claim.text.as_str());
        let texts = claims.chain(summary.findings.iter().map(|finding| finding.check.id()));
        let best = |term: &String| {
            let of_session = own.iter().filter_map(|text| self.term_score(term, text)).max().map(|score| score + 1);
            of_session.max(texts.clone().filter_map(|text| self.term_score(term, text)).max())
        };
        self.terms.iter().map(best).sum()
    }

    /// The claim that answers it best, if one answers all of it.
    pub fn best_claim(&self, summary: &Summary) -> Option<u64> {
        let score = |text| self.terms.iter().map(|term| self.term_score(term, text)).sum::<Option<i64>>();
        let scored = summary.claims.iter().filter_map(|claim| Some((score(&claim.text)?, claim.id)));
        scored.filter(|(score, _)| *score > 0).max_by_key(|(score, _)| *score).map(|(_, id)| id)
    }
}
