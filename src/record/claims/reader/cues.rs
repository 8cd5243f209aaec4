//! Finds the words that a claim needs. Most text has none, and so need not be parsed.

use super::classes::{Classes, RATIO};
use super::lexicon::{LEXICON, stands_alone};
use crate::base::text::{Found, PhraseFinder};

/// A ratio such as 24/24 asserts with no word at all.
const RATIOS: [&str; 9] = ["/1", "/2", "/3", "/4", "/5", "/6", "/7", "/8", "/9"];

pub struct Cues {
    finder: PhraseFinder,
    /// In the order of the finder's phrases.
    classes: Vec<Classes>,
}

impl Cues {
    pub fn of(classes: Classes) -> Self {
        let (phrases, classes) = LEXICON.phrases_of(classes).chain(RATIOS.map(|ratio| (ratio, RATIO))).unzip();
        Self { finder: PhraseFinder::new(phrases), classes }
    }

    pub fn are_in(&self, text: &str) -> bool {
        !self.classes_in(text, Classes::all()).is_empty()
    }

    /// Those of the cues in the text together, as far as the first cue that has one of the classes that are `enough`.
    pub fn classes_in(&self, text: &str, enough: Classes) -> Classes {
        let mut all = Classes::empty();
        for start in self.finder.starts_outside_words(text) {
            self.finder.each_at(text, start, &mut |found| all |= self.classes_of(found, text));
            if all.intersects(enough) {
                break;
            }
        }
        all
    }

    /// None for a part of a longer word.
    fn classes_of(&self, found: Found, text: &str) -> Classes {
        let classes = self.classes[found.phrase];
        let is_cue = if classes == RATIO {
            text[..found.span.start].ends_with(|c: char| c.is_ascii_digit())
        } else {
            stands_alone(text, found.span)
        };
        if is_cue { classes } else { Classes::empty() }
    }
}
