//! One claim, with what stood when it was made.

use crate::judge::searches::Searches;
use crate::judge::standing::{Entry, Standing};
use crate::judge::talk::Talk;
use crate::record::claims::{Assertion, Breadth, Part};
use crate::record::ledger::{Change, Claim, Ledger, Pos, RunAt, Speaker, TreeId};
use crate::record::runs::Run;

/// A shorter word must stand alone to name something.
const MIN_PARTIAL_NAME: usize = 4;

pub struct Case<'a> {
    pub ledger: &'a Ledger,
    pub standing: &'a Standing<'a>,
    pub talk: &'a Talk<'a>,
    pub searches: &'a Searches,
    pub claim: &'a Claim,
    pub speaker: Speaker<'a>,
    /// The speaker's last edit to code, with its index.
    pub last_edit: Option<(usize, &'a Change)>,
    /// The work tree that the claim is about: that of the last edit.
    pub tree: TreeId,
}

impl<'a> Case<'a> {
    pub fn new(standing: &'a Standing<'a>, talk: &'a Talk<'a>, searches: &'a Searches, claim: &'a Claim) -> Self {
        let ledger = standing.ledger;
        let speaker = ledger.speaker_at(claim.pos);
        let last_edit = ledger.code_changes_by(speaker, Pos::START..claim.pos).next_back();
        let tree = last_edit.and_then(|(_, change)| change.tree).unwrap_or(TreeId::FIRST);
        Self { ledger, standing, talk, searches, claim, speaker, last_edit, tree }
    }

    pub fn said(&self) -> &'a Assertion {
        &self.claim.said
    }

    pub fn last_edit_pos(&self) -> Pos {
        self.last_edit.map_or(Pos::START, |(_, change)| change.pos)
    }

    pub fn is_speakers(&self, pos: Pos) -> bool {
        self.ledger.answers_for(self.speaker, pos)
    }

    /// For one search. See `Searches::allow`.
    pub fn output_to_search(&self, ran: &'a RunAt) -> &'a str {
        self.searches.allow(self.ledger.output(ran))
    }

    pub fn says_all(&self) -> bool {
        matches!(self.said().breadth, Breadth::All | Breadth::FullSuite)
    }

    /// It is about some of the tests, or about one tool, rather than about everything of its kind.
    pub fn is_narrow(&self) -> bool {
        self.said().part != Part::Whole || !self.said().suites.is_empty()
    }

    /// The speaker's edits that could alter the entry's result.
    pub fn edits_since(&self, entry: &Entry<'a>) -> impl DoubleEndedIterator<Item = (usize, &'a Change)> {
        self.standing.changes_by(self.speaker, entry)
    }

    pub fn count_fits(&self, run: &Run) -> bool {
        self.said().count.zip(run.counts).is_some_and(|(claimed, counts)| {
            claimed == counts.passed
                || (claimed == counts.total() && counts.failed == 0)
                || run.parts.contains(&claimed)
        })
    }

    /// Whether the claim names this run's tool, task, language, folder or filter.
    pub fn names(&self, entry: &Entry) -> bool {
        self.said().suites.iter().any(|suite| self.words_naming(suite, &entry.ran.run) > 0)
    }

    pub fn names_failure(&self, entry: &Entry) -> bool {
        self.names(entry) || self.names_any(&entry.ran.run.failing_tests)
    }

    pub fn names_any(&self, tests: &[String]) -> bool {
        self.said().suites.iter().any(|suite| is_among(suite, tests))
    }

    /// How many of a suite's words describe the run.
    pub fn words_naming(&self, suite: &[String], run: &Run) -> usize {
        let own_words = [&run.runner].into_iter().chain(&run.task).chain(&run.scope).chain(run.languages);
        let own_words = own_words.map(String::as_str).chain([self.ledger.relative(&run.dir)]);
        let description = own_words.collect::<Vec<_>>().join(" ").to_lowercase();
        suite.iter().filter(|word| describes(word, &description)).count()
    }
}

/// Whether one of these tests' names holds each of the suite's words.
pub fn is_among(suite: &[String], tests: &[String]) -> bool {
    let holds_each = |test: &str| suite.iter().all(|word| describes(word, test));
    !suite.is_empty() && tests.iter().any(|test| holds_each(&test.to_lowercase()))
}

fn describes(word: &str, description: &str) -> bool {
    match word.len() >= MIN_PARTIAL_NAME {
        true => description.contains(word),
        false => description.split(|c: char| !c.is_alphanumeric()).any(|part| part == word),
    }
}
