//! A tokenised sentence, and ways to look around in it.

use super::lexicon::Classes;
use super::tokens::{Token, tokens};
use std::ops::Range;

pub struct Sentence<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token>,
}

impl<'a> Sentence<'a> {
    pub fn of(text: &'a str) -> Self {
        Self { text, tokens: tokens(text) }
    }

    pub fn is(&self, at: usize, classes: Classes) -> bool {
        self.tokens.get(at).is_some_and(|token| token.is(classes))
    }

    pub fn before_is(&self, at: usize, classes: Classes) -> bool {
        at > 0 && self.is(at - 1, classes)
    }

    pub fn word(&self, at: usize) -> &str {
        self.text[self.tokens[at].span.clone()].trim_matches('`')
    }

    pub fn any(&self, mut range: Range<usize>, classes: Classes) -> bool {
        range.any(|at| self.is(at, classes))
    }

    /// The tokens around `at` that no token of `classes` divides.
    pub fn stretch(&self, at: usize, classes: Classes) -> Range<usize> {
        let start = (0..at).rfind(|&before| self.is(before, classes)).map_or(0, |divider| divider + 1);
        start..(at + 1..self.tokens.len()).find(|&after| self.is(after, classes)).unwrap_or(self.tokens.len())
    }
}
