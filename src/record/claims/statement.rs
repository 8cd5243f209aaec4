//! A claim while it is still words in a sentence.

use super::reader::classes::*;
use super::reader::sentence::{Span, Word};
use super::{Subject, results};

#[derive(Clone, Copy)]
pub struct Statement<'s> {
    pub subject: Subject,
    /// The word that asserts: "pass", "clean", "pushed".
    pub verdict: Word<'s>,
    /// The word for what is checked, if there is one.
    pub noun: Option<Word<'s>>,
    /// The words that count and narrow it.
    pub description: Span<'s>,
    /// Its first word, or that of the list of subjects that it is in.
    pub start: Word<'s>,
    /// "Lint and tests all pass" says "all" of each.
    pub is_all: bool,
    /// The words may be about something else.
    pub is_tentative: bool,
}

impl<'s> Statement<'s> {
    /// One that the verdict makes by itself.
    pub fn of_verdict(subject: Subject, verdict: Word<'s>) -> Self {
        let description = verdict.up_to(verdict);
        Self { subject, verdict, noun: None, description, start: verdict, is_all: false, is_tentative: false }
    }

    /// One for each kind of check that `noun` names.
    pub fn of_noun(noun: Word<'s>, description: Span<'s>, verdict: Word<'s>) -> Vec<Self> {
        let start = if description.first < verdict { description.first } else { verdict };
        let about =
            |kind| Self { noun: Some(noun), description, start, ..Self::of_verdict(Subject::Check(kind), verdict) };
        results::kinds_of(noun).map(about).collect()
    }

    pub fn of_bare_noun(noun: Word<'s>, verdict: Word<'s>) -> Vec<Self> {
        Self::of_noun(noun, noun.up_to(noun), verdict)
    }

    pub fn is_of_git(&self) -> bool {
        matches!(self.subject, Subject::Commit | Subject::Push)
    }

    /// Its last word.
    pub fn last(&self) -> Word<'s> {
        let absent_problem =
            self.verdict.on_to(PAUSE).find(PROBLEM).filter(|_| !self.verdict.is(VERDICT) && self.verdict.is(NONE));
        let last = absent_problem.unwrap_or(self.verdict);
        self.noun.filter(|noun| *noun > last).unwrap_or(last)
    }

    /// The words that are quoted for it: from one contrast to the next, or to where a plan begins.
    /// A claim's id hashes them, so this must not change.
    pub fn clause(&self) -> Span<'s> {
        let rest = self.verdict.on_to(BUT);
        let before_plan = rest.find(HEDGE).and_then(|plan| rest.first.up_to(plan).find_last(COMMA | DASH));
        self.start.stretch(BUT).first.up_to(before_plan.unwrap_or(rest.end))
    }
}
