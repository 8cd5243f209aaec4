//! The word classes of `assets/claims/`, for every language at once, since agents mix them.

use crate::base::assets::asset;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::collections::HashMap;
use std::sync::LazyLock;

/// A set of word classes.
pub type Classes = u64;

macro_rules! classes {
    ($($name:ident)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Bit { $($name),* }
        $(pub const $name: Classes = 1 << Bit::$name as u32;)*

        fn class_named(name: &str) -> Classes {
            let classes = [$((stringify!($name), $name)),*];
            classes.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).unwrap_or_else(|| panic!("no word class `{name}`")).1
        }
    };
}

classes! {
    TEST ONE_TEST LINT LAYOUT TYPECHECK BUILD CHECKS TAIL PASSES GOOD SAYS_BUILD SAYS_TYPECHECK SAYS_TEST SAYS_LINT COMMIT PUSH GIT_REQUEST WORK
    NONE PROBLEM BAD STILL RESOLVED UNVERIFIED NOT HEDGE HEDGE_AFTER DID PLAN_HEADING LINK ALL THEY AND BUT ARTICLE PREPOSITION ROUGHLY
    EXCEPT ELSEWHERE PLAIN SUBORDINATE
    // The rest come from a token's shape.
    WORD NUMBER CODE QUOTE COMMA DASH OPEN CLOSE UNSPACED
}

pub const SUBJECT: Classes = TEST | ONE_TEST | LINT | LAYOUT | TYPECHECK | BUILD;
pub const PREDICATE: Classes = PASSES | GOOD | SAYS_BUILD | SAYS_TYPECHECK | SAYS_TEST | SAYS_LINT | COMMIT | PUSH;
pub const PAUSE: Classes = COMMA | DASH | OPEN | CLOSE | BUT;

#[derive(Deserialize)]
pub struct Language {
    #[serde(borrow)]
    words: HashMap<&'static str, Vec<&'static str>>,
    #[serde(borrow)]
    pub consent: HashMap<&'static str, Vec<&'static str>>,
}

pub static LANGUAGES: LazyLock<Vec<Language>> = LazyLock::new(|| asset!("claims"));

/// Phrases by their first unit, longest first.
pub static PHRASES: LazyLock<FxHashMap<&'static str, Vec<(&'static str, Classes)>>> = LazyLock::new(|| {
    let mut phrases: FxHashMap<_, Vec<(&str, Classes)>> = FxHashMap::default();
    for (class, words) in LANGUAGES.iter().flat_map(|language| &language.words) {
        let class = class_named(class);
        for &phrase in words {
            let alike = phrases.entry(&phrase[..unit_length(phrase)]).or_default();
            match alike.iter_mut().find(|(known, _)| *known == phrase) {
                Some((_, classes)) => *classes |= class,
                None => alike.push((phrase, class)),
            }
        }
    }
    phrases.values_mut().for_each(|alike| alike.sort_by_key(|(phrase, _)| std::cmp::Reverse(phrase.len())));
    phrases
});

/// Japanese and Chinese have no spaces, and Korean joins its particles to the word.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}

pub fn is_word_letter(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || (!c.is_ascii() && c.is_alphabetic() && !is_unspaced(c))
}

/// The length of the word, or else the one character, that opens `text`. `a.py` and `re-ran` are one word.
pub fn unit_length(text: &str) -> usize {
    let plain = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    if plain > 0 && matches!(text.as_bytes().get(plain), None | Some(b' ' | b',')) {
        return plain;
    }
    let joins = |at: usize, c: char| at > 0 && matches!(c, '-' | '.') && text[at + 1..].starts_with(is_word_letter);
    let end = text.char_indices().find(|&(at, c)| !is_word_letter(c) && !joins(at, c));
    match end {
        Some((0, c)) => c.len_utf8(),
        Some((at, _)) => at,
        None => text.len(),
    }
}

/// The longest known phrase that opens lower-case `text`, whose first unit is `unit` bytes long.
pub fn phrase_at(text: &str, unit: usize) -> Option<(usize, Classes)> {
    let fits = |phrase: &str| {
        text.strip_prefix(phrase)
            .is_some_and(|rest| !(phrase.ends_with(is_word_letter) && rest.starts_with(is_word_letter)))
    };
    PHRASES
        .get(&text[..unit])?
        .iter()
        .find(|(phrase, _)| fits(phrase))
        .map(|(phrase, classes)| (phrase.len(), *classes))
}
