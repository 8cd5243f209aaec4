//! Finds the words that a claim needs. Most text has none, and so need not be parsed.

use super::classes::Classes;
use super::lexicon::{LEXICON, are_joined};
use aho_corasick::{AhoCorasick, AhoCorasickKind};

/// A ratio such as 24/24 asserts with no word at all.
const RATIOS: [&str; 9] = ["/1", "/2", "/3", "/4", "/5", "/6", "/7", "/8", "/9"];

pub struct Cues(AhoCorasick);

impl Cues {
    pub fn of(classes: Classes) -> Self {
        let phrases = LEXICON.phrases_of(classes).chain(RATIOS);
        // Any other kind takes longer to build than one session takes to search.
        let kind = Some(AhoCorasickKind::ContiguousNFA);
        Self(AhoCorasick::builder().kind(kind).ascii_case_insensitive(true).build(phrases).expect("short literals"))
    }

    pub fn are_in(&self, text: &str) -> bool {
        self.0.find_overlapping_iter(text).any(|found| {
            let (before, cue, after) = (&text[..found.start()], &text[found.range()], &text[found.end()..]);
            if cue.starts_with('/') {
                before.ends_with(|c: char| c.is_ascii_digit())
            } else {
                !are_joined(before, cue) && !are_joined(cue, after)
            }
        })
    }
}
