//! Finds the phrases of one `[consent]` list, in every language at once. Texts are in lower case.

use crate::base::text::PhraseFinder;
use crate::record::claims::reader::lexicon::{LANGUAGES, stands_alone};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

/// A `…` in a phrase stands for this much text at most.
const MAX_GAP_BYTES: usize = 60;

struct List {
    /// It finds each phrase's part before any `…`.
    finder: PhraseFinder,
    /// The parts after, in the same order. Empty for a phrase with no gap.
    completions: Vec<&'static str>,
}

impl List {
    fn named(name: &str) -> Option<&'static Self> {
        static LISTS: LazyLock<FxHashMap<&str, OnceLock<List>>> = LazyLock::new(|| {
            let names = LANGUAGES.iter().flat_map(|language| language.consent.keys());
            names.map(|name| (*name, OnceLock::new())).collect()
        });
        Some(LISTS.get(name)?.get_or_init(|| Self::load(name)))
    }

    fn load(name: &str) -> Self {
        let phrases = LANGUAGES.iter().filter_map(|language| language.consent.get(name)).flatten();
        let (openings, completions) = phrases.map(|phrase| parts_of(phrase)).unzip();
        Self { finder: PhraseFinder::new(openings), completions }
    }
}

fn parts_of(phrase: &str) -> (&str, &str) {
    phrase.split_once('…').map_or((phrase, ""), |(first, last)| (first.trim(), last.trim()))
}

/// Where each phrase of the list stands.
pub fn places(text: &str, list: &str) -> std::vec::IntoIter<Range<usize>> {
    let mut places = Vec::new();
    if let Some(list) = List::named(list) {
        list.finder.for_each_outside_words(text, |found| {
            let (completion, end) = (list.completions[found.phrase], found.span.end);
            let after = &text[end..text.floor_char_boundary(end + MAX_GAP_BYTES)];
            let is_complete = completion.is_empty() || occurrences(after, completion).next().is_some();
            if is_complete && stands_alone(text, found.span.clone()) {
                places.push(found.span);
            }
        });
    }
    places.into_iter()
}

pub fn has(text: &str, list: &str) -> bool {
    places(text, list).next().is_some()
}

pub fn occurrences<'a>(text: &'a str, word: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let found = text.match_indices(word).map(|(at, word)| at..at + word.len());
    found.filter(|span| stands_alone(text, span.clone()))
}
