//! Tells a sentence in a language for which we have no words. It may admit anything.

use crate::record::claims::reader::classes::*;
use crate::record::claims::reader::layout::{Passage, Style};
use crate::record::claims::reader::lexicon::is_known_letter;
use crate::record::claims::reader::sentence::{Sentence, Word};

/// One such word may be a person's name.
const MIN_WORDS_WITH_UNKNOWN_LETTERS: usize = 2;
/// Prose in a language that we read has a known word in every few.
const MIN_UNKNOWN_WORDS: usize = 5;

pub fn is_in_unread_language(sentence: &Sentence, passage: &Passage) -> bool {
    if matches!(passage.style, Style::Fenced(_)) {
        return false;
    }
    let words = || sentence.words().filter(|word| word.is(WORD) && !word.is(UNSPACED));
    let with_unknown_letters = words().filter(|word| has_unknown_letter(*word)).count();
    let is_mostly_unknown_letters = with_unknown_letters >= MIN_WORDS_WITH_UNKNOWN_LETTERS.min(words().count()).max(1);
    let has_known_word = sentence.words().any(|word| !word.is(WORD | CODE | NUMBER | MARK | SUBJECT) || word.is(MADE));
    sentence.has(FOREIGN)
        || is_mostly_unknown_letters
        || (!has_known_word && words().filter(|word| is_prose(*word)).count() >= MIN_UNKNOWN_WORDS)
}

/// It is no name, and no part of a path.
fn is_prose(word: Word) -> bool {
    word.gap_before() == " " && word.text().chars().all(char::is_lowercase)
}

fn has_unknown_letter(word: Word) -> bool {
    word.text().chars().flat_map(char::to_lowercase).any(|letter| letter.is_alphabetic() && !is_known_letter(letter))
}
