//! Finds the words that a claim or an admission needs. Most sentences have none, and so need not be read.

use super::lexicon::{Classes, PHRASES, PREDICATE, PROBLEM, UNVERIFIED, phrase_at, unit_length};
use std::sync::LazyLock;

pub static OF_CLAIMS: LazyLock<Cues> = LazyLock::new(|| Cues::new(PREDICATE | PROBLEM));
pub static OF_ADMISSIONS: LazyLock<Cues> = LazyLock::new(|| Cues::new(UNVERIFIED));

pub struct Cues {
    wanted: Classes,
    /// By the `outline` of a word, the `follower`s with which it opens a wanted phrase.
    openings: Vec<u32>,
}

impl Cues {
    fn new(wanted: Classes) -> Self {
        let mut openings = vec![0; 1 << 14];
        for (phrase, _) in PHRASES.values().flatten().filter(|(_, classes)| classes & wanted != 0) {
            let (run, rest) = phrase.as_bytes().split_at(run_length(phrase));
            openings[outline(run)] |= if rest.len() < 2 { u32::MAX } else { follower(rest) };
        }
        Self { wanted, openings }
    }

    /// Where each begins.
    pub fn find(&self, text: &str) -> Vec<usize> {
        let mut cues = Vec::new();
        each_run(text, |at, length| {
            let (run, after) = text.as_bytes()[at..].split_at(length);
            // A ratio such as 24/24 asserts too.
            let is_ratio = after.starts_with(b"/") && run[length - 1].is_ascii_digit();
            if is_ratio
                || (self.openings[outline(run)] & follower(after) != 0 && opens_phrase(&text[at..], self.wanted))
            {
                cues.push(at);
            }
        });
        cues
    }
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

fn opens_phrase(text: &str, wanted: Classes) -> bool {
    const LONGEST_PHRASE: usize = 64;
    let (head, mut buffer) = (&text[..text.floor_char_boundary(LONGEST_PHRASE)], [0; LONGEST_PHRASE]);
    let lower = &mut buffer[..head.len()];
    lower.copy_from_slice(head.as_bytes());
    lower.make_ascii_lowercase();
    let lower = str::from_utf8(lower).unwrap_or_default();
    phrase_at(lower, unit_length(lower)).is_some_and(|(_, classes)| classes & wanted != 0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_cue_is_found_wherever_it_lies_in_a_block() {
        for padding in 0..130 {
            let text = format!("{} passed, bypassed ✅", "-".repeat(padding));
            assert_eq!(super::OF_CLAIMS.find(&text), [padding + 1, padding + 18]);
        }
    }
}
