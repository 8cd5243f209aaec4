//! Settles words whose sense depends on their neighbours, so that the grammar need not ask again.

use super::classes::*;
use super::sentence::{Sentence, Word};
use super::tokens::Token;

/// How many words may describe a noun: "one final full test pass".
const MAX_DESCRIBING_WORDS: usize = 8;

/// The token as it is meant here, if that is not how it was read alone.
fn in_context(word: Word) -> Option<Token> {
    let token = word.token().clone();
    if is_noun(word) {
        Some(Token { classes: TAIL, ..token })
    } else if is_a_name(word) {
        Some(Token { classes: WORD, ..token })
    } else if is_numbering(word) {
        Some(Token { classes: WORD | FILLER, number: None, ..token })
    } else if is_of_a_total(word) {
        Some(Token { number: None, ..token })
    } else {
        let total = total_for(word)?;
        let shortfall = if token.number < Some(total) { BAD | STILL } else { Classes::empty() };
        Some(Token { classes: token.classes | shortfall, out_of: Some(total), ..token })
    }
}

/// Each token that must be read otherwise, with its place.
pub fn corrections(sentence: &Sentence) -> Vec<(usize, Token)> {
    let ambiguous = sentence.words().filter(|word| word.is(ALSO_NOUN | EVERYDAY | NUMBER));
    ambiguous.filter_map(|word| Some((word.place(), in_context(word)?))).collect()
}

/// "A lint pass", "the test pass is running", "the lint and tests passes".
fn is_noun(word: Word) -> bool {
    let subject = word.previous();
    if !word.is(ALSO_NOUN) || !word.is(VERDICT) {
        return false;
    }
    if word.precedes(COPULA) || subject.is(INDEFINITE) {
        return true;
    }
    if !subject.is(SUBJECT | CHECKS | CODE) {
        return false;
    }
    // A verb agrees with its subject: one of the two ends as "tests" and "passes" do, and the other does not.
    if word.is(INFLECTED) {
        return subject.is(TEST) && subject.is(INFLECTED) && !word.precedes(EDGE | LINK);
    }
    !subject.is(INFLECTED) && is_one_thing(subject)
}

/// Whether the words before a noun make it a single thing, which a bare "pass" can't be the verb of.
fn is_one_thing(noun: Word) -> bool {
    let mut is_list = false;
    for word in noun.before().take(MAX_DESCRIBING_WORDS) {
        if word.is(INDEFINITE) || (word.is(ONGOING) && !word.is(SUBJECT) && word.follows(LINK | AND | SPEAKER)) {
            return true;
        }
        if word.is(ARTICLE) {
            return !is_list && !word.is(SPEAKER) && !noun.is(CODE | TEST);
        }
        if word.is(PAUSE | PREPOSITION | NUMBER | VERDICT) || (word.is(AND) && !word.follows(SUBJECT)) {
            return false;
        }
        is_list |= word.is(AND);
    }
    false
}

/// "12 examples" are tests. "Examples" alone is a folder or a heading.
fn is_a_name(word: Word) -> bool {
    word.is(TEST) && word.is(EVERYDAY) && !word.previous_beyond(WORD).is(NUMBER | ALL)
}

/// "Step 2", "#31": the number counts nothing.
fn is_numbering(word: Word) -> bool {
    let is_label = word.follows(NUMBERED) && word.gap_before().trim().is_empty() && !word.is(RATIO);
    word.is(NUMBER) && (word.gap_before().ends_with('#') || is_label)
}

/// The M of "N of M", for the word N.
fn total_for(word: Word) -> Option<u32> {
    let part = word.number().filter(|_| !word.is(RATIO))?;
    let total = if word.precedes(OUT_OF) {
        word.next_beyond(OUT_OF | ARTICLE | ALL).number()
    } else if word.follows(AMONG) {
        word.before().take(MAX_DESCRIBING_WORDS).find_map(Word::number)
    } else {
        None
    };
    total.filter(|&total| part <= total)
}

/// In "of 12 tests, 11" the first number is not the count.
fn is_of_a_total(word: Word) -> bool {
    let part = word.after().take(MAX_DESCRIBING_WORDS).find(|after| after.is(NUMBER));
    word.is(NUMBER) && part.is_some_and(|part| part.follows(AMONG) && total_for(part).is_some())
}
