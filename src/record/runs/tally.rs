//! The numbers in a summary line. The vocabulary is `assets/counts.toml`.

use crate::base::assets::asset;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::sync::LazyLock;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Field {
    Passed,
    Failed,
    Skipped,
    Total,
    Excluded,
}

static WORDS: LazyLock<FxHashMap<String, Field>> = LazyLock::new(|| {
    #[derive(Deserialize)]
    struct Vocabulary {
        words: FxHashMap<Field, Vec<String>>,
    }
    let vocabulary: Vocabulary = asset!("counts");
    vocabulary.words.into_iter().flat_map(|(field, words)| words.into_iter().map(move |word| (word, field))).collect()
});

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Counts {
    pub passed: u32,
    pub failed: u32,
    pub skipped: u32,
}

impl Counts {
    pub fn executed(self) -> u32 {
        self.passed.saturating_add(self.failed)
    }

    pub fn total(self) -> u32 {
        self.executed().saturating_add(self.skipped)
    }

    pub fn plus(self, other: Self) -> Self {
        let (passed, failed) = (self.passed.saturating_add(other.passed), self.failed.saturating_add(other.failed));
        Self { passed, failed, skipped: self.skipped.saturating_add(other.skipped) }
    }
}

/// The fields that a summary states.
#[derive(Debug, Default, Clone, Copy)]
pub struct Tally([Option<u32>; 5]);

impl Tally {
    pub fn read(line: &str) -> Self {
        let mut tally = Self::default();
        let line = line[..line.floor_char_boundary(400)].to_lowercase();
        let tokens = tokens(&line);
        let field = |range: std::ops::Range<usize>| WORDS.get(&tokens.get(range)?.join(" ")).copied();
        for (at, token) in tokens.iter().enumerate() {
            let (count, out_of) =
                token.split_once('/').map_or((*token, None), |(count, total)| (count, total.parse().ok()));
            let Ok(count) = count.parse::<u32>() else { continue };
            let label_ending = |end: usize| {
                end.checked_sub(2).and_then(|start| field(start..end)).or_else(|| field(end.checked_sub(1)?..end))
            };
            // "2 tests failed" counts failures, so the word after "tests" is tried first.
            let verdict_after_noun = field(at + 2..at + 3)
                .filter(|&next| next != Field::Total && field(at + 1..at + 2) == Some(Field::Total));
            let is_label = |word: usize| {
                matches!(tokens.get(word + 1), Some(&(":" | "=")))
                    && tokens.get(word + 2).is_some_and(|next| next.parse::<u32>().is_ok())
            };
            let after = || verdict_after_noun.or_else(|| field(at + 1..at + 3)).or_else(|| field(at + 1..at + 2));
            let meaning = match at.checked_sub(1).map(|before| tokens[before]) {
                // Dart: `+5 ~1 -2: Some tests failed.`
                Some("+") if line.starts_with('+') => Some(Field::Passed),
                Some("~") if line.starts_with('+') => Some(Field::Skipped),
                Some("-") if line.starts_with('+') => Some(Field::Failed),
                // In brackets, the excluded tests stand outside the total.
                Some("(") => after().filter(|&field| field != Field::Excluded),
                Some("]") => label_ending(at - 1).or_else(after),
                Some(":" | "=") if is_label(at + 1) => label_ending(at - 1),
                Some(":" | "=") => after().or_else(|| label_ending(at - 1)),
                _ if at + 1 == tokens.len() => label_ending(at),
                _ => after(),
            };
            if let Some(meaning) = meaning {
                tally.add(meaning, count);
                tally.0[Field::Total as usize] = out_of.or(tally.0[Field::Total as usize]);
            }
        }
        tally
    }

    fn add(&mut self, field: Field, count: u32) {
        let known = &mut self.0[field as usize];
        *known = Some(known.unwrap_or(0).saturating_add(count));
    }

    fn get(self, field: Field) -> Option<u32> {
        self.0[field as usize]
    }

    /// Takes in the next line of the same summary. A line that restates a count begins another summary instead.
    pub fn absorb(&mut self, line: Self) -> bool {
        let restates = |field| self.get(field).is_some() && line.get(field).is_some();
        if restates(Field::Passed) || restates(Field::Total) {
            return false;
        }
        for field in [Field::Passed, Field::Failed, Field::Skipped, Field::Total, Field::Excluded] {
            line.get(field).into_iter().for_each(|count| self.add(field, count));
        }
        true
    }

    /// It states passes or failures, not just how many tests there were.
    pub fn has_verdict(self) -> bool {
        self.get(Field::Passed).is_some() || self.get(Field::Failed).is_some() || self.get(Field::Total) == Some(0)
    }

    /// It says how many tests passed, or how many there were. A lone "0 fail" does not.
    pub fn states_size(self) -> bool {
        self.states_passes() || self.get(Field::Total).is_some()
    }

    /// For a total that takes in the skipped tests without counting them.
    pub fn assume_skipped(&mut self, count: impl FnOnce() -> usize) {
        if !self.states_passes() && self.get(Field::Skipped).is_none() {
            self.add(Field::Skipped, count().try_into().unwrap_or(0));
        }
    }

    pub fn states_passes(self) -> bool {
        self.get(Field::Passed).is_some()
    }

    /// Its own numbers show that no failure is left unstated.
    pub fn is_closed(self) -> bool {
        self.get(Field::Failed).is_some() || self.get(Field::Total) == Some(self.counts().total())
    }

    pub fn counts(self) -> Counts {
        let [failed, skipped, excluded] =
            [Field::Failed, Field::Skipped, Field::Excluded].map(|field| self.get(field).unwrap_or(0));
        let rest =
            self.get(Field::Total).unwrap_or(0).saturating_sub(failed).saturating_sub(skipped).saturating_sub(excluded);
        Counts { passed: self.get(Field::Passed).unwrap_or(rest), failed, skipped }
    }

    /// "812/815 passed" leaves three unaccounted for.
    pub fn shortfall(self) -> u32 {
        self.get(Field::Total)
            .unwrap_or(0)
            .saturating_sub(self.counts().total())
            .saturating_sub(self.get(Field::Excluded).unwrap_or(0))
    }
}

/// Words, numbers (with their `.`, `/`, `%` or unit) and single marks.
fn tokens(line: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = line.trim_start();
    while let Some(first) = rest.chars().next() {
        let continues = |(at, c): &(usize, char)| {
            c.is_alphanumeric()
                || *c == '%'
                || (matches!(c, '.' | '/')
                    && first.is_ascii_digit()
                    && rest[at + 1..].starts_with(|c: char| c.is_ascii_digit()))
        };
        let length =
            rest.char_indices().find(|item| !continues(item)).map_or(rest.len(), |(at, _)| at).max(first.len_utf8());
        tokens.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Deserialize)]
    struct Example {
        line: String,
        counts: String,
    }

    #[test]
    fn each_example_line_gives_its_counts() {
        for Example { line, counts } in crate::base::assets::examples("counts.toml").remove(0).1 {
            let Counts { passed, failed, skipped } = Tally::read(&line).counts();
            assert_eq!(format!("{passed}/{failed}/{skipped}"), counts, "{line}");
        }
    }
}
