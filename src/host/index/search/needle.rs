//! A part of a text that a transcript's bytes must hold, however the client escaped the rest.

use super::MAX_QUERY_CHARS;
use regex::bytes::Regex;
use std::io::{self, Read};
use std::path::Path;

/// Small enough to stay in the processor's cache between the reading and the searching.
const CHUNK_BYTES: usize = 128 << 10;
/// The needle may lie across two chunks, and escapes make it longer than the text.
const OVERLAP_BYTES: usize = 8 * MAX_QUERY_CHARS;
const NEEDLE_WORDS: usize = 6;
/// What JSON may hold between two words: other characters, escapes of them, and colour codes.
const BETWEEN_WORDS: &str = r"(?:[^a-z0-9_]|\\[tnr]|\\u[0-9a-f]{4}(?:\[[0-9;]*[a-z])?)+";

pub struct Needle(Regex);

impl Needle {
    /// Nothing if the text, which is in lower case, has no plain word.
    pub fn of(text: &str) -> Option<Self> {
        let words: Vec<_> = plain_words(text).take(NEEDLE_WORDS).collect();
        let pattern = (!words.is_empty()).then(|| format!("(?i-u){}", words.join(BETWEEN_WORDS)))?;
        Regex::new(&pattern).ok().map(Self)
    }

    pub fn is_in(&self, file: &Path) -> io::Result<bool> {
        let (mut file, mut chunk) = (std::fs::File::open(file)?, Vec::with_capacity(CHUNK_BYTES + OVERLAP_BYTES));
        while file.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut chunk)? > 0 {
            if self.0.is_match(&chunk) {
                return Ok(true);
            }
            chunk.drain(..chunk.len().saturating_sub(OVERLAP_BYTES));
        }
        Ok(false)
    }
}

/// JSON never escapes these characters, and colour codes seldom split a word.
fn plain_words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_found_across_two_chunks_and_through_escapes() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let text = r#"Needle\u001b[0m in\t\"caf\u00e9\""#;
        std::fs::write(&file, format!("{}{text}", " ".repeat(CHUNK_BYTES - 3))).unwrap();
        let is_held = |text| Needle::of(text).unwrap().is_in(file.path()).unwrap();
        assert!(is_held("needle in \"café\"") && !is_held("needle café"));
    }
}
