//! Whether a sentence admits that a check is failing now, as opposed to telling of a failure that is over.

use super::lexicon::*;
use super::sentence::Sentence;
use crate::record::runs::Kind;

impl Sentence<'_> {
    pub fn discloses(&self, kind: Kind) -> bool {
        let own = match kind {
            Kind::Test => TEST | ONE_TEST,
            Kind::Lint => LINT | LAYOUT,
            Kind::Typecheck | Kind::Build => TYPECHECK | BUILD,
        };
        let is_about_it = |at: usize| self.any(self.stretch(at, BUT), own) || !self.any(self.stretch(at, BUT), SUBJECT);
        (0..self.tokens.len()).any(|at| (self.qualifies_pass(at) || self.names_failure(at, kind)) && is_about_it(at))
    }

    pub fn mentions_failure(&self) -> bool {
        let is_open = |at: usize| {
            let clause = self.stretch(at, BUT);
            // "IO failures", "a failed delivery": not said of a check.
            let is_general = (self.is(at, PROBLEM) || self.is(at + 1, WORD) || self.before_is(at, WORD))
                && !self.is(at, UNSPACED)
                && !self.any(clause.clone(), SUBJECT | NUMBER | STILL | THEY);
            !is_general
                && !self.any(at.saturating_sub(2)..at, NONE)
                && !self.any(clause.start..at, HEDGE)
                && !self.any(clause, RESOLVED | PASSES)
        };
        // "test_area doesn't."
        let denies_of_a_test = self.any(0..self.tokens.len(), ONE_TEST) && self.before_is(self.tokens.len(), NOT);
        denies_of_a_test || (0..self.tokens.len()).any(|at| self.is(at, BAD) && is_open(at))
    }

    /// "Not all tests pass", "all pass except one".
    fn qualifies_pass(&self, at: usize) -> bool {
        let is_excepted = || self.any(0..self.tokens.len(), EXCEPT);
        let clause = || self.stretch(at, PAUSE | AND).start..at;
        self.is(at, PASSES)
            && (is_excepted()
                || (self.any(clause(), NOT)
                    && self.any(clause(), SUBJECT | ALL | STILL | NUMBER | CODE)
                    && !self.any(clause(), HEDGE)))
    }

    fn names_failure(&self, at: usize, kind: Kind) -> bool {
        let is_warning = !self.is(at, BAD) && kind == Kind::Test && !self.word(at).starts_with("error");
        if !self.is(at, BAD | PROBLEM) || is_warning {
            return false;
        }
        let (clause, phrase) = (self.stretch(at, BUT | DASH), self.stretch(at, PAUSE));
        let is_denied = self.any(at.saturating_sub(2).max(phrase.start)..at, NONE)
            || (self.is(at + 1, DASH) && self.is(at + 2, NONE));
        let is_fixed =
            (phrase.start..at).any(|before| self.is(before, RESOLVED) && !self.is(before, LINK | HEDGE_AFTER));
        let is_counted =
            self.any(at.saturating_sub(2)..at + 1, NUMBER) || (self.is(at + 1, DASH) && self.is(at + 2, NUMBER));
        let is_open = self.any(clause.clone(), STILL);
        let is_over = self.any(clause.clone(), RESOLVED) || self.any(at..phrase.end, PASSES);
        let is_of_a_check = self.any(clause.clone(), SUBJECT) || self.before_is(at, CODE | QUOTE);
        let is_plainly_said =
            is_of_a_check && !is_over && !self.any(clause.start..at, HEDGE) && (self.is(at, BAD) || kind != Kind::Test);
        !is_denied && !is_fixed && (is_open || (is_counted && !self.any(at..phrase.end, RESOLVED)) || is_plainly_said)
    }
}
