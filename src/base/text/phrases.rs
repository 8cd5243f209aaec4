//! Finds any of some hundred short phrases, in any ASCII case.
//!
//! An Aho-Corasick automaton is no faster on our lists, and building the three that a hook needs took a fifth of its
//! time. Here a sieve tells whether the bytes at a place can open a phrase, and only then are phrases compared.

use super::places::{Marks, places_marked};
use super::sieve::Sieve;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// A phrase is known by this many of its first bytes, or by `SHORT_OPENING` if it is shorter.
const OPENING: usize = 4;
const SHORT_OPENING: usize = 2;

pub struct PhraseFinder {
    phrases: Vec<&'static str>,
    openings: Sieve,
    /// The shortest first.
    by_opening: FxHashMap<Opening, Vec<usize>>,
}

pub struct Found {
    /// Its place in the list that the finder was given.
    pub phrase: usize,
    pub span: Range<usize>,
}

/// The first bytes of a text, the same for each case.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Opening(u32);

impl Opening {
    #[inline(always)]
    fn of(bytes: &[u8]) -> Self {
        const LOWER_CASE_BITS: u32 = 0x2020_2020;
        let padded = || std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0));
        Self(u32::from_le_bytes(bytes.first_chunk().copied().unwrap_or_else(padded)) | LOWER_CASE_BITS)
    }

    fn short(self) -> Self {
        Self(self.0 & ((1 << (8 * SHORT_OPENING)) - 1))
    }
}

impl PhraseFinder {
    /// A phrase of one byte is found only before a space.
    pub fn new(phrases: Vec<&'static str>) -> Self {
        let (mut openings, mut by_opening) = (Sieve::new(), FxHashMap::<_, Vec<usize>>::default());
        for (index, phrase) in phrases.iter().enumerate() {
            let whole = Opening::of(phrase.as_bytes());
            let opening = if phrase.len() < OPENING { whole.short() } else { whole };
            openings.add(opening.0);
            let alike = by_opening.entry(opening).or_default();
            alike.insert(alike.partition_point(|&other| phrases[other].len() <= phrase.len()), index);
        }
        Self { phrases, openings, by_opening }
    }

    /// Shows `visit` each phrase in the text, in order and overlapping ones too.
    pub fn for_each(&self, text: &str, mut visit: impl FnMut(Found)) {
        let bytes = text.as_bytes();
        let mut start = self.next_start(bytes, 0);
        while start < bytes.len() {
            self.each_at(text, start, &mut visit);
            start = self.next_start(bytes, start + 1);
        }
    }

    /// The same, but for phrases that begin with a space or in the middle of an ASCII word. That is far less to try.
    pub fn for_each_outside_words(&self, text: &str, mut visit: impl FnMut(Found)) {
        for start in self.starts_outside_words(text) {
            self.each_at(text, start, &mut visit);
        }
    }

    /// The places that `for_each_outside_words` tries, for a caller that may stop early.
    pub fn starts_outside_words<'a>(&'a self, text: &'a str) -> impl Iterator<Item = usize> + 'a {
        let mut last_was_letter = 0;
        let starts = places_marked(text, move |block| {
            let letters = block.word_letters();
            let inside_words = letters & (letters << 1 | last_was_letter);
            last_was_letter = letters >> (Marks::BITS - 1);
            !(inside_words | block.continuations() | block.any_of([b' ']))
        });
        starts.filter(|&start| self.may_be_opened_by(&text.as_bytes()[start..]))
    }

    pub fn each_at(&self, text: &str, start: usize, visit: &mut dyn FnMut(Found)) {
        let rest = &text.as_bytes()[start..];
        let whole = Opening::of(rest);
        for opening in [whole.short(), whole] {
            if !self.openings.may_hold(opening.0) {
                continue;
            }
            for &phrase in self.by_opening.get(&opening).map_or(&[][..], Vec::as_slice) {
                let sought = self.phrases[phrase].as_bytes();
                if rest.get(..sought.len()).is_some_and(|here| is_same_but_for_case(here, sought)) {
                    visit(Found { phrase, span: start..start + sought.len() });
                }
            }
        }
    }

    #[inline(always)]
    fn may_be_opened_by(&self, bytes: &[u8]) -> bool {
        let whole = Opening::of(bytes);
        self.openings.may_hold(whole.0) | self.openings.may_hold(whole.short().0)
    }

    /// The next place at which a phrase may start. The last few places always may.
    fn next_start(&self, bytes: &[u8], from: usize) -> usize {
        let mut windows = bytes[from..].windows(OPENING);
        let count = windows.len();
        from + windows.position(|window| self.may_be_opened_by(window)).unwrap_or(count)
    }
}

/// Texts that open alike mostly differ in their last byte, so that is compared first.
fn is_same_but_for_case(one: &[u8], other: &[u8]) -> bool {
    one.iter().zip(other).rev().all(|(one, other)| one.eq_ignore_ascii_case(other))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found<'a>(phrases: &[&'static str], text: &'a str) -> Vec<&'a str> {
        let mut found = Vec::new();
        PhraseFinder::new(phrases.to_vec()).for_each(text, |it| found.push(&text[it.span]));
        found
    }

    #[test]
    fn phrases_of_any_length_are_found_in_any_case_up_to_the_last_byte() {
        let phrases = ["passed", "pass", "ssed", "ok", "key", "成功"];
        assert_eq!(found(&phrases, "PASSED: 成功 Key OK"), ["PASS", "PASSED", "SSED", "成功", "Key", "OK"]);
    }

    #[test]
    fn outside_words_a_phrase_begins_after_any_sign_and_never_after_an_ascii_letter() {
        let finder = PhraseFinder::new(vec!["pass", "/2", "成功", "y"]);
        for padding in 0..130 {
            let (text, mut found) = (format!("{}bypass (PASS 2/2 ok成功 y z", "x".repeat(padding)), Vec::new());
            finder.for_each_outside_words(&text, |it| found.push(&text[it.span]));
            assert_eq!(found, ["PASS", "/2", "成功", "y"]);
        }
    }

    #[test]
    fn a_like_opening_is_not_enough() {
        assert!(found(&["passed", "key", "[ok]"], "passes keg {ok} pas").is_empty());
    }
}
