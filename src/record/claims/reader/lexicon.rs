//! The words of `assets/claims/`, for every language at once, since agents mix them.

use super::classes::Classes;
use super::units::{first_unit, is_unspaced, is_word_letter, shelf_of};
use crate::base::assets::asset;
use crate::base::order::Ordered;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use std::cmp::Reverse;
use std::ops::Range;
use std::sync::LazyLock;

type Lists = FxHashMap<&'static str, Vec<&'static str>>;

/// A language's file, but for its `words` and `tags`, which are in the `LEXICON`.
#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Language {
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
pub static LEXICON: Lexicon = include!(concat!(env!("OUT_DIR"), "/lexicon.rs"));

/// By their last byte, longest first.
static ENDINGS: LazyLock<Vec<Vec<(&str, Classes)>>> = LazyLock::new(endings_by_last_byte);

pub struct Phrase {
    pub text: &'static str,
    /// With any of these it is read as one token.
    pub roles: Classes,
    /// These are only added to the tokens that it covers.
    pub tags: Classes,
}

/// The phrases of every language, and the names of the runners. The build script lays it out, with numbers in place of
/// pointers, so that it costs nothing to load.
pub struct Lexicon {
    /// The phrases, one after another.
    text: &'static str,
    /// Shelf by shelf, and on each the longest first.
    entries: &'static [Entry],
    /// Where in `entries` each shelf starts, and then where the last one ends.
    shelves: &'static [u16],
    senses: &'static [Sense],
}

struct Entry {
    /// A place in `Lexicon::text`.
    start: u32,
    length: u8,
    /// That of its first unit.
    unit_length: u8,
    /// A place in `Lexicon::senses`.
    sense: u16,
}

#[derive(Clone, Copy)]
struct Sense {
    roles: Classes,
    tags: Classes,
}

impl Entry {
    fn span(&self) -> Range<usize> {
        self.start as usize..self.start as usize + usize::from(self.length)
    }
}

impl Lexicon {
    fn sense(&self, entry: &Entry) -> Sense {
        self.senses[usize::from(entry.sense)]
    }

    fn phrase(&self, entry: &Entry) -> Phrase {
        let Sense { roles, tags } = self.sense(entry);
        Phrase { text: &self.text[entry.span()], roles, tags }
    }

    #[inline]
    fn opens(&self, entry: &Entry, text: &str) -> bool {
        let phrase = &self.text.as_bytes()[entry.span()];
        // Phrases that begin alike mostly differ in their last byte, which is quicker to compare than all of them.
        text.as_bytes().get(phrase.len() - 1) == phrase.last()
            && text.as_bytes().starts_with(phrase)
            && !are_joined(&text[..phrase.len()], &text[phrase.len()..])
    }

    /// Every phrase that has one of these classes, with all of its own.
    pub fn phrases_of(&self, classes: Classes) -> impl Iterator<Item = (&'static str, Classes)> {
        self.entries.iter().filter_map(move |entry| {
            let Sense { roles, tags } = self.sense(entry);
            (roles | tags).intersects(classes).then(|| (&self.text[entry.span()], roles | tags))
        })
    }

    /// The phrases that open lower-case `text`, longest first.
    pub fn opening(&self, text: &str) -> impl Iterator<Item = Phrase> {
        self.opening_with(first_unit(text), text)
    }

    /// The same, where the text's first unit is known.
    pub fn opening_with(&self, unit: &str, text: &str) -> impl Iterator<Item = Phrase> {
        let shelf = shelf_of(unit);
        let entries = &self.entries[self.shelves[shelf].into()..self.shelves[shelf + 1].into()];
        let alike = entries.iter().filter(|entry| usize::from(entry.unit_length) == unit.len());
        alike.filter(|entry| self.opens(entry, text)).map(|entry| self.phrase(entry))
    }

    /// The longest phrase with a role that opens lower-case `text`.
    pub fn role_opening(&self, text: &str) -> Option<Phrase> {
        self.opening(text).find(|phrase| !phrase.roles.is_empty())
    }

    /// The classes of exactly this lower-case word.
    pub fn classes_of(&self, word: &str) -> Classes {
        self.opening(word)
            .find(|phrase| phrase.text == word)
            .map_or(Classes::empty(), |phrase| phrase.tags | phrase.roles)
    }
}

/// The class of the longest ending that `word` has.
pub fn class_by_ending(word: &str) -> Classes {
    let alike = word.bytes().last().map_or(&[][..], |last| &ENDINGS[usize::from(last)]);
    alike.iter().find(|(ending, _)| word.ends_with(ending)).map_or(Classes::empty(), |(_, class)| *class)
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

/// Whether the end of `left` and the start of `right` are one word.
pub fn are_joined(left: &str, right: &str) -> bool {
    left.ends_with(is_word_letter) && right.starts_with(is_word_letter)
}

/// Whether no letter joins this part of the text to a longer word.
pub fn stands_alone(text: &str, part: Range<usize>) -> bool {
    let (before, own, after) = (&text[..part.start], &text[part.clone()], &text[part.end..]);
    !are_joined(own, after) && !are_joined(before, own)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_word_of_each_language_is_found_with_its_class() {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/claims");
        let mut found = 0;
        for file in std::fs::read_dir(folder).unwrap() {
            let language: toml::Table = std::fs::read_to_string(file.unwrap().path()).unwrap().parse().unwrap();
            let tables = ["words", "tags"].into_iter().filter_map(|name| language.get(name)?.as_table());
            for (name, phrases) in tables.flatten() {
                let class = Classes::from_name(&name.to_uppercase()).unwrap();
                for phrase in phrases.as_array().unwrap() {
                    assert!(LEXICON.classes_of(phrase.as_str().unwrap()).contains(class), "{phrase} as {name}");
                    found += 1;
                }
            }
        }
        assert!(found > 0);
    }

    #[test]
    fn the_longest_phrase_opens_a_text_and_a_part_of_a_word_does_not() {
        let opening = |text| LEXICON.role_opening(text).map(|phrase| phrase.text);
        assert_eq!(opening("test suite passes"), Some("test suite"));
        assert_eq!(opening("test suitcase"), Some("test"));
        assert_eq!(opening("test.py"), None);
        assert_eq!(opening("testament"), None);
    }

    #[test]
    fn a_runner_is_known_by_its_name_its_command_and_its_tool() {
        for name in ["cargo-clippy", "cargo clippy", "clippy"] {
            assert!(LEXICON.classes_of(name).contains(Classes::LINT), "{name}");
        }
        assert!(LEXICON.classes_of("tsc").contains(Classes::TYPECHECK));
        assert!(LEXICON.classes_of("prettier").contains(Classes::LAYOUT));
        assert!(!LEXICON.classes_of("node").contains(Classes::TEST));
    }
}
