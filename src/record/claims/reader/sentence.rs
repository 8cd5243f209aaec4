//! A sentence of classified words, and ways to look round a word.

use super::classes::*;
use super::senses;
use super::tokens::{Token, Tokens, tokens};
use std::cmp::Ordering;

pub struct Sentence<'a> {
    pub text: &'a str,
    tokens: Tokens,
}

impl<'a> Sentence<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut sentence = Self { text, tokens: tokens(text) };
        for (place, token) in senses::corrections(&sentence) {
            sentence.tokens.list[place] = token;
        }
        sentence
    }

    pub fn whole(&self) -> Span<'_> {
        Word { sentence: self, place: 1 }.up_to(Word { sentence: self, place: self.tokens.list.len() - 1 })
    }

    pub fn words(&self) -> impl DoubleEndedIterator<Item = Word<'_>> + Clone {
        self.whole().words()
    }

    pub fn has(&self, classes: Classes) -> bool {
        self.whole().has(classes)
    }

    pub fn has_unknown_sign(&self) -> bool {
        self.tokens.has_unknown_sign
    }
}

/// A word, a phrase or a mark, at its place in a sentence. Beyond either end is an `EDGE`.
#[derive(Clone, Copy)]
pub struct Word<'s> {
    sentence: &'s Sentence<'s>,
    place: usize,
}

impl PartialEq for Word<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.place == other.place
    }
}

impl PartialOrd for Word<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.place.partial_cmp(&other.place)
    }
}

impl<'s> Word<'s> {
    pub(super) fn token(self) -> &'s Token {
        &self.sentence.tokens.list[self.place]
    }

    pub(super) fn place(self) -> usize {
        self.place
    }

    pub fn sentence(self) -> &'s Sentence<'s> {
        self.sentence
    }

    /// Whether it has any of these classes.
    pub fn is(self, classes: Classes) -> bool {
        self.token().is(classes)
    }

    pub fn follows(self, classes: Classes) -> bool {
        self.previous().is(classes)
    }

    pub fn precedes(self, classes: Classes) -> bool {
        self.next().is(classes)
    }

    /// As written, without backticks.
    pub fn text(self) -> &'s str {
        self.sentence.text[self.token().span.clone()].trim_matches('`')
    }

    /// The sentence from this word on.
    pub fn text_onwards(self) -> &'s str {
        &self.sentence.text[self.token().span.start..]
    }

    /// The spaces and signs between the previous word and this one.
    pub fn gap_before(self) -> &'s str {
        self.up_to(self).text_between_neighbours()
    }

    pub fn number(self) -> Option<u32> {
        self.token().number
    }

    pub fn out_of(self) -> Option<u32> {
        self.token().out_of
    }

    pub fn previous(self) -> Self {
        Self { place: self.place.saturating_sub(1), ..self }
    }

    pub fn next(self) -> Self {
        Self { place: (self.place + 1).min(self.sentence.whole().end.place), ..self }
    }

    /// The words before it, nearest first.
    pub fn before(self) -> impl Iterator<Item = Self> + Clone {
        self.sentence.whole().first.up_to(self).words().rev()
    }

    pub fn after(self) -> impl Iterator<Item = Self> + Clone {
        self.next().up_to(self.sentence.whole().end).words()
    }

    /// The nearest later word that has none of these classes.
    pub fn next_beyond(self, classes: Classes) -> Self {
        self.after().find(|word| !word.is(classes)).unwrap_or(self.sentence.whole().end)
    }

    /// The nearest earlier word that has none of these classes.
    pub fn previous_beyond(self, classes: Classes) -> Self {
        self.before().find(|word| !word.is(classes)).unwrap_or(Self { place: 0, ..self })
    }

    /// The words round it that no word of these classes divides.
    pub fn stretch(self, dividers: Classes) -> Span<'s> {
        let whole = self.sentence.whole();
        Span {
            first: self.before().find(|word| word.is(dividers)).map_or(whole.first, Self::next),
            end: self.after().find(|word| word.is(dividers)).unwrap_or(whole.end),
        }
    }

    /// The part of its `stretch` that comes before it.
    pub fn back_to(self, dividers: Classes) -> Span<'s> {
        self.stretch(dividers).first.up_to(self)
    }

    /// The part of its `stretch` that comes after it.
    pub fn on_to(self, dividers: Classes) -> Span<'s> {
        self.next().up_to(self.stretch(dividers).end)
    }

    /// From it to just before `end`.
    pub fn up_to(self, end: Self) -> Span<'s> {
        Span { first: self, end }
    }

    pub fn through(self, last: Self) -> Span<'s> {
        self.up_to(last.next())
    }

    /// Whether it is in brackets that close before `limit`.
    pub fn is_aside_before(self, limit: Self) -> bool {
        self.up_to(limit).find(OPEN | CLOSE).is_some_and(|bracket| bracket.is(CLOSE))
    }
}

/// Neighbouring words, from `first` to just before `end`.
#[derive(Clone, Copy)]
pub struct Span<'s> {
    pub first: Word<'s>,
    pub end: Word<'s>,
}

impl<'s> Span<'s> {
    pub fn words(self) -> impl DoubleEndedIterator<Item = Word<'s>> + Clone {
        (self.first.place..self.end.place).map(move |place| Word { place, ..self.first })
    }

    pub fn len(self) -> usize {
        self.end.place.saturating_sub(self.first.place)
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    pub fn has(self, classes: Classes) -> bool {
        self.find(classes).is_some()
    }

    pub fn has_only(self, classes: Classes) -> bool {
        self.words().all(|word| word.is(classes))
    }

    pub fn find(self, classes: Classes) -> Option<Word<'s>> {
        self.words().find(|word| word.is(classes))
    }

    pub fn find_last(self, classes: Classes) -> Option<Word<'s>> {
        self.words().rfind(|word| word.is(classes))
    }

    /// The parts between words of these classes, without the empty ones.
    pub fn split(self, dividers: Classes) -> impl Iterator<Item = Span<'s>> {
        let opens_part = move |word: &Word| !word.is(dividers) && (*word == self.first || word.follows(dividers));
        let part = move |first: Word<'s>| first.up_to(first.up_to(self.end).find(dividers).unwrap_or(self.end));
        self.words().filter(opens_part).map(part)
    }

    /// Its text, with any signs and spaces up to the words on either side.
    pub fn text_between_neighbours(self) -> &'s str {
        &self.first.sentence.text[self.first.previous().token().span.end..self.end.token().span.start]
    }
}
