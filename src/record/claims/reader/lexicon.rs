//! The words of `assets/claims/`, for every language at once, since agents mix them.

use super::classes::*;
use super::tools;
use crate::base::assets::asset;
use crate::base::order::{Ordered, SortInPlace};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use std::cmp::Reverse;
use std::sync::LazyLock;

type Lists = FxHashMap<&'static str, Vec<&'static str>>;

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
    /// Phrases that are read as one token, by their roles.
    words: Lists,
    /// Phrases that only add a class to the tokens that they cover.
    tags: Lists,
    endings: Lists,
    numbers: FxHashMap<&'static str, u32>,
    /// A full stop after one of these ends no sentence.
    abbreviations: Vec<&'static str>,
    /// Its letters outside ASCII, if it has an alphabet.
    letters: &'static str,
    /// Signs that change nothing about a claim.
    decorations: String,
    pub consent: Lists,
}

pub static LANGUAGES: LazyLock<Vec<Language>> = LazyLock::new(|| asset!("claims"));
pub static LEXICON: LazyLock<Lexicon> = LazyLock::new(Lexicon::load);

pub struct Phrase {
    pub text: &'static str,
    pub roles: Classes,
    pub tags: Classes,
}

impl Phrase {
    fn opens(&self, text: &str) -> bool {
        // Phrases that begin alike mostly differ in their last byte, which is quicker to compare than all of them.
        text.as_bytes().get(self.text.len() - 1) == self.text.as_bytes().last()
            && text.strip_prefix(self.text).is_some_and(|rest| !are_joined(self.text, rest))
    }
}

pub struct Lexicon {
    /// By their first unit, longest first.
    phrases: FxHashMap<&'static str, Vec<Phrase>>,
    /// By their last byte, longest first.
    endings: Vec<Vec<(&'static str, Classes)>>,
}

impl Lexicon {
    fn load() -> Self {
        let mut lexicon = Self { endings: endings_by_last_byte(), phrases: FxHashMap::default() };
        let lists = LANGUAGES.iter().flat_map(|language| language.words.values());
        lexicon.phrases.reserve(lists.map(Vec::len).sum());
        for language in LANGUAGES.iter() {
            for (text, class) in classified(&language.words) {
                lexicon.entry(text).roles |= class;
            }
            for (text, class) in classified(&language.tags) {
                lexicon.entry(text).tags |= class;
            }
        }
        for (name, class) in tools::names() {
            let phrase = lexicon.entry(name);
            if phrase.roles.is_empty() && !phrase.tags.contains(EVERYDAY) {
                phrase.roles = *class | WORD;
            }
        }
        for alike in lexicon.phrases.values_mut() {
            alike.order_by_key(|phrase| Reverse(phrase.text.len()));
        }
        lexicon
    }

    fn entry(&mut self, text: &'static str) -> &mut Phrase {
        // Most words open one phrase alone.
        let alike = self.phrases.entry(first_unit(text)).or_insert_with(|| Vec::with_capacity(1));
        let index = alike.iter().position(|known| known.text == text).unwrap_or_else(|| {
            alike.push(Phrase { text, roles: Classes::empty(), tags: Classes::empty() });
            alike.len() - 1
        });
        &mut alike[index]
    }

    /// Every phrase that has one of these classes, with all of its own.
    pub fn phrases_of(&self, classes: Classes) -> impl Iterator<Item = (&'static str, Classes)> {
        let all = self.phrases.values().flatten().map(|phrase| (phrase.text, phrase.roles | phrase.tags));
        all.filter(move |(_, own)| own.intersects(classes))
    }

    /// The phrases that open lower-case `text`, longest first.
    pub fn opening(&self, text: &str) -> impl Iterator<Item = &Phrase> {
        self.opening_with(first_unit(text), text)
    }

    /// The same, where the text's first unit is known.
    pub fn opening_with(&self, unit: &str, text: &str) -> impl Iterator<Item = &Phrase> {
        let alike = self.phrases.get(unit).map_or(&[][..], Vec::as_slice);
        alike.iter().filter(move |phrase| phrase.opens(text))
    }

    /// The longest phrase with a role that opens lower-case `text`.
    pub fn role_opening(&self, text: &str) -> Option<&Phrase> {
        self.opening(text).find(|phrase| !phrase.roles.is_empty())
    }

    /// The classes of exactly this lower-case word.
    pub fn classes_of(&self, word: &str) -> Classes {
        self.opening(word)
            .find(|phrase| phrase.text == word)
            .map_or(Classes::empty(), |phrase| phrase.tags | phrase.roles)
    }

    /// The class of the longest ending that `word` has.
    pub fn by_ending(&self, word: &str) -> Classes {
        let alike = word.bytes().last().map_or(&[][..], |last| &self.endings[usize::from(last)]);
        alike.iter().find(|(ending, _)| word.ends_with(ending)).map_or(Classes::empty(), |(_, class)| *class)
    }
}

fn endings_by_last_byte() -> Vec<Vec<(&'static str, Classes)>> {
    let mut by_last_byte = vec![Vec::new(); 1 << u8::BITS];
    let all = LANGUAGES.iter().flat_map(|language| classified(&language.endings));
    for (ending, class) in all.ordered_by_key(|(ending, _)| Reverse(ending.len())) {
        by_last_byte[usize::from(ending.bytes().last().unwrap_or_default())].push((ending, class));
    }
    by_last_byte
}

fn classified(lists: &Lists) -> impl Iterator<Item = (&'static str, Classes)> {
    lists.iter().flat_map(|(name, phrases)| {
        let class = Classes::from_name(&name.to_uppercase()).unwrap_or_else(|| panic!("no word class `{name}`"));
        phrases.iter().map(move |phrase| (*phrase, class))
    })
}

pub fn spelled_number(word: &str) -> Option<u32> {
    LANGUAGES.iter().find_map(|language| language.numbers.get(word).copied())
}

pub fn ends_with_abbreviation(text: &str) -> bool {
    LANGUAGES.iter().flat_map(|language| &language.abbreviations).any(|short| text.ends_with(short))
}

pub fn is_decoration(sign: char) -> bool {
    static ALL: LazyLock<FxHashSet<char>> =
        LazyLock::new(|| LANGUAGES.iter().flat_map(|language| language.decorations.chars()).collect());
    ALL.contains(&sign)
}

/// Whether a lower-case letter belongs to a language that we read.
pub fn is_known_letter(letter: char) -> bool {
    letter.is_ascii() || is_unspaced(letter) || LANGUAGES.iter().any(|language| language.letters.contains(letter))
}

/// Japanese and Chinese have no spaces, and Korean joins its particles to the word.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

#[inline]
pub fn is_word_letter(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || (!c.is_ascii() && !is_unspaced(c) && c.is_alphabetic())
}

/// Whether the end of `left` and the start of `right` are one word.
pub fn are_joined(left: &str, right: &str) -> bool {
    left.ends_with(is_word_letter) && right.starts_with(is_word_letter)
}

/// Whether no letter joins this part of the text to a longer word.
pub fn stands_alone(text: &str, part: std::ops::Range<usize>) -> bool {
    let (before, own, after) = (&text[..part.start], &text[part.clone()], &text[part.end..]);
    !are_joined(own, after) && !are_joined(before, own)
}

/// The word, or else the one character, that opens `text`. `a.py` and `re-ran` are one word.
pub fn first_unit(text: &str) -> &str {
    let letters = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    match text.as_bytes().get(letters) {
        None => return text,
        Some(b'-' | b'.' | b'_') if letters > 0 => {}
        Some(&next) if next.is_ascii() && next != b'_' => return &text[..letters.max(1)],
        Some(_) => {}
    }
    let joins = |at: usize, c: char| at > 0 && matches!(c, '-' | '.') && text[at + 1..].starts_with(is_word_letter);
    match text.char_indices().find(|&(at, c)| !is_word_letter(c) && !joins(at, c)) {
        Some((0, c)) => &text[..c.len_utf8()],
        Some((at, _)) => &text[..at],
        None => text,
    }
}
