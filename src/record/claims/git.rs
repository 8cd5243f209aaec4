//! "Committed" and "pushed", which have other meanings too.

use super::lexicon::*;
use super::sentence::Sentence;
use super::{Assertion, Subject};

impl Sentence<'_> {
    pub fn git_act(&self, at: usize, subject: Subject) -> Option<Assertion> {
        let word = self.word(at).to_lowercase();
        let lead_in = (0..at)
            .rev()
            .take_while(|&before| self.is(before, LINK | ALL) && !self.is(before, WORK))
            .last()
            .unwrap_or(at);
        // Only the bare English verbs have other meanings.
        if matches!(word.as_str(), "committed" | "pushed" | "amended") {
            let is_the_works = lead_in == 0 || self.before_is(lead_in, WORK | AND | DASH | COMMA | GOOD | BUT);
            let clause_end = self.stretch(at, PAUSE | AND).end.min(at + 5);
            let is_determiner = |at: usize| self.is(at, ARTICLE) && self.is(at + 1, WORD);
            let has_git_object = at + 1 == clause_end
                || (at + 1..clause_end).any(|at| self.is(at, WORK | CODE | ALL | LINK | NUMBER) && !is_determiner(at))
                || self.hash().is_some();
            let is_adjective = self.is(at + 1, WORD | CODE)
                && !self.before_is(at, WORK | AND)
                && self.hash().is_none()
                && word != "pushed";
            let needs_object = word != "committed" || self.is(at + 1, PREPOSITION) && self.word(at + 1) == "to";
            // "since it was pushed", "the branch we pushed": taken as known, not asserted.
            let is_aside = self.any(self.stretch(at, BUT | DASH).start..at, SUBORDINATE)
                || (lead_in > 1 && self.is(lead_in - 1, ARTICLE) && self.is(lead_in - 2, WORK | WORD));
            if !is_the_works
                || is_aside
                || is_adjective
                || (needs_object && !has_git_object)
                || (word == "amended"
                    && at + 1 < clause_end
                    && !self.word(clause_end - 1).contains("commit")
                    && self.hash().is_none())
            {
                return None;
            }
        }
        Some(Assertion {
            hash: self.hash(),
            is_recap: self.any(lead_in..at, STILL | RESOLVED),
            is_state: self
                .stretch(at, PAUSE)
                .take_while(|&before| before < at)
                .any(|before| matches!(self.word(before), "is" | "are" | "s"))
                || self.is(at + 1, DASH),
            names: vec![word],
            ..Assertion::of(subject)
        })
    }

    fn hash(&self) -> Option<String> {
        let is_hash = |word: &&str| {
            (7..=40).contains(&word.len())
                && word.bytes().all(|byte| byte.is_ascii_hexdigit())
                && word.contains(|c: char| c.is_ascii_digit())
        };
        (0..self.tokens.len()).map(|at| self.word(at)).find(is_hash).map(str::to_owned)
    }
}
