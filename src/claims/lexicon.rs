//! The word classes of `assets/claims/`, for every language at once, since agents mix them.

use crate::assets::asset;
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
static PHRASES: LazyLock<FxHashMap<&'static str, Vec<(&'static str, Classes)>>> = LazyLock::new(|| {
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

/// Where `text` has a word that a claim needs. Most sentences have none, and this is far cheaper than reading them.
pub fn cues(text: &str) -> Vec<usize> {
    /// By the `outline` of a word, the `follower`s with which it opens a needed phrase.
    static OPENINGS: LazyLock<Vec<u32>> = LazyLock::new(|| {
        let mut openings = vec![0; 1 << 14];
        for (phrase, _) in PHRASES.values().flatten().filter(|(_, classes)| classes & (PREDICATE | PROBLEM) != 0) {
            let (run, rest) = phrase.as_bytes().split_at(run_length(phrase));
            openings[outline(run)] |= if rest.len() < 2 { u32::MAX } else { follower(rest) };
        }
        openings
    });
    let (openings, mut cues) = (&*OPENINGS, Vec::new());
    each_run(text, |at, length| {
        let (run, after) = text.as_bytes()[at..].split_at(length);
        // A ratio such as 24/24 asserts too.
        let is_ratio = after.starts_with(b"/") && run[length - 1].is_ascii_digit();
        if is_ratio || (openings[outline(run)] & follower(after) != 0 && opens_needed_phrase(&text[at..])) {
            cues.push(at);
        }
    });
    cues
}

/// The start and `run_length` of each word and each character outside ASCII. They are read off bit masks, since a
/// branch at every word's end is mispredicted.
fn each_run(text: &str, mut visit: impl FnMut(usize, usize)) {
    let mut follows_word = 0;
    for (index, block) in text.as_bytes().chunks(64).enumerate() {
        let mask = |test: fn(&u8) -> bool| {
            let mut flags = [0; 64];
            flags.iter_mut().zip(block).for_each(|(flag, byte)| *flag = u8::from(test(byte)));
            // The product gathers the lowest bit of each of eight bytes into the top byte.
            let gathered = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
            flags.as_chunks().0.iter().rfold(0, |mask, eight| mask << 8 | gathered(eight))
        };
        let letters = mask(|byte| ((byte | 32).wrapping_sub(b'a') < 26) | (byte.wrapping_sub(b'0') < 10));
        let mut starts = (letters & !(letters << 1 | follows_word)) | mask(|byte| *byte >= 0xc0);
        follows_word = letters >> 63;
        while starts != 0 {
            let offset = starts.trailing_zeros() as usize;
            let (at, length) = (64 * index + offset, (letters >> offset).trailing_ones() as usize);
            visit(at, if length == 0 || offset + length == 64 { run_length(&text[at..]) } else { length });
            starts &= starts - 1;
        }
    }
}

/// The ASCII letters and digits, or else the one character, that open `text`.
fn run_length(text: &str) -> usize {
    let plain = text.bytes().take_while(u8::is_ascii_alphanumeric).count();
    if plain > 0 { plain } else { text.ceil_char_boundary(1) }
}

fn outline(run: &[u8]) -> usize {
    let letter = |byte: u8| usize::from(byte & 31);
    letter(run[0]) << 9 | letter(run[run.len() - 1]) << 4 | run.len().min(15)
}

/// One bit for the letter that comes after a word and its space.
fn follower(after: &[u8]) -> u32 {
    1 << (after.get(1).unwrap_or(&0) & 31)
}

fn opens_needed_phrase(text: &str) -> bool {
    const LONGEST_PHRASE: usize = 64;
    let (head, mut buffer) = (&text[..text.floor_char_boundary(LONGEST_PHRASE)], [0; LONGEST_PHRASE]);
    let lower = &mut buffer[..head.len()];
    lower.copy_from_slice(head.as_bytes());
    lower.make_ascii_lowercase();
    let lower = str::from_utf8(lower).unwrap_or_default();
    phrase_at(lower, unit_length(lower)).is_some_and(|(_, classes)| classes & (PREDICATE | PROBLEM) != 0)
}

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

#[cfg(test)]
mod tests {
    #[test]
    fn a_cue_is_found_wherever_it_lies_in_a_block() {
        for padding in 0..130 {
            let text = format!("{} passed, bypassed ✅", "-".repeat(padding));
            assert_eq!(super::cues(&text), [padding + 1, padding + 18]);
        }
    }
}
