//! The numbers in a summary line. The vocabulary is `assets/counts.toml`.

use crate::base::assets::asset;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use std::sync::LazyLock;

const MAX_SUMMARY_BYTES: usize = 400;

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
        let line = line[..line.floor_char_boundary(MAX_SUMMARY_BYTES)].to_lowercase();
        let words = Words(tokens(&line));
        let mut tally = Self::default();
        for (at, token) in words.0.iter().enumerate() {
            let (count, out_of) = match token.split_once('/') {
                Some((count, total)) => (count, total.parse::<u32>().ok()),
                None => (*token, None),
            };
            let Ok(count) = count.parse::<u32>() else { continue };
            let Some(meaning) = words.meaning_of_number(at) else { continue };
            match (meaning, out_of) {
                // "Total: 48/50 FAILED" gives the passes, and a verdict on the rest.
                (Field::Total, Some(total)) => {
                    tally.add(Field::Passed, count);
                    if words.has_bare_failure_after(at) {
                        tally.add(Field::Failed, total.saturating_sub(count));
                    }
                }
                _ => tally.add(meaning, count),
            }
            tally.0[Field::Total as usize] = out_of.or(tally.get(Field::Total));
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

/// The tokens of a summary line.
struct Words<'a>(Vec<&'a str>);

impl Words<'_> {
    fn meaning_of_number(&self, at: usize) -> Option<Field> {
        let has_signs = self.0.first() == Some(&"+");
        let Some(mark) = at.checked_sub(1) else { return self.label_after(at) };
        match self.0[mark] {
            // `+5 ~1 -2: Some tests failed.`
            "+" if has_signs => Some(Field::Passed),
            "~" if has_signs => Some(Field::Skipped),
            "-" if has_signs => Some(Field::Failed),
            // `PASS (3)`, but not the total in `3 passed (3)`.
            "(" if self.0.get(at + 1) == Some(&")") => self.label_before(mark).filter(|_| !self.is_counted(mark)),
            // In brackets, the excluded tests stand outside the total.
            "(" => self.label_after(at).filter(|&field| field != Field::Excluded),
            "]" => self.label_before(mark).or_else(|| self.label_after(at)),
            ":" | "=" if self.labels_next_number(at + 1) => self.label_before(mark),
            ":" | "=" => self.label_after(at).or_else(|| self.label_before(mark)),
            _ if at + 1 == self.0.len() => self.label_before(at),
            _ => self.label_after(at),
        }
    }

    fn field(&self, words: std::ops::Range<usize>) -> Option<Field> {
        WORDS.get(&self.0.get(words)?.join(" ")).copied()
    }

    /// The label of two words, or else one, that ends before `end`.
    fn label_before(&self, end: usize) -> Option<Field> {
        [2, 1].into_iter().find_map(|length| self.field(end.checked_sub(length)?..end))
    }

    fn label_after(&self, number: usize) -> Option<Field> {
        let (next, second) = (number + 1, number + 2);
        match (self.field(next..second), self.field(second..second + 1)) {
            // "2 tests failed" counts failures.
            (Some(Field::Total), Some(verdict)) if verdict != Field::Total => Some(verdict),
            (one_word, _) => self.field(next..second + 1).or(one_word),
        }
    }

    fn is_number(&self, at: usize) -> bool {
        self.0.get(at).is_some_and(|token| token.parse::<u32>().is_ok())
    }

    /// The word before `end` follows a number of its own.
    fn is_counted(&self, end: usize) -> bool {
        (end.saturating_sub(3)..end).any(|at| self.is_number(at) && self.0.get(at + 1) != Some(&")"))
    }

    fn labels_next_number(&self, word: usize) -> bool {
        matches!(self.0.get(word + 1), Some(&(":" | "="))) && self.is_number(word + 2)
    }

    /// A word of failure follows, with no count of its own.
    fn has_bare_failure_after(&self, number: usize) -> bool {
        let mut rest = number + 1..self.0.len();
        rest.clone().any(|at| self.field(at..at + 1) == Some(Field::Failed)) && !rest.any(|at| self.is_number(at))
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
