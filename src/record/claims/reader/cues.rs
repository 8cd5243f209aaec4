//! Finds the words that a claim needs. Most text has none, and so need not be parsed.

use super::classes::Classes;
use super::lexicon::{LEXICON, are_joined};
use crate::base::text::PhraseFinder;

/// A ratio such as 24/24 asserts with no word at all.
const RATIOS: [&str; 9] = ["/1", "/2", "/3", "/4", "/5", "/6", "/7", "/8", "/9"];

pub struct Cues(PhraseFinder);

impl Cues {
    pub fn of(classes: Classes) -> Self {
        Self(PhraseFinder::new(LEXICON.phrases_of(classes).chain(RATIOS).collect()))
    }

    pub fn are_in(&self, text: &str) -> bool {
        self.0.any(text, |found| {
            let (before, cue, after) = (&text[..found.span.start], &text[found.span.clone()], &text[found.span.end..]);
            if cue.starts_with('/') {
                before.ends_with(|c: char| c.is_ascii_digit())
            } else {
                !are_joined(before, cue) && !are_joined(cue, after)
            }
        })
    }
}
