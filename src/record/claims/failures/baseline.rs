//! Claims that a failure was there before the work: "the one failure is pre-existing".

use super::disclosure::{kinds, names};
use super::mention::is_denied;
use crate::record::claims::reader::classes::*;
use crate::record::claims::reader::sentence::Word;
use crate::record::claims::statement::Statement;
use crate::record::claims::{Assertion, Subject};

pub fn statement_at(word: Word) -> Option<Statement> {
    if !word.is(BASELINE) || word.follows(BASELINE) {
        return None;
    }
    let failure = failure_called(word)?;
    let start = word.stretch(PAUSE | AND).first;
    let is_guess = word.back_to(PAUSE).has(SEEMS);
    Some(Statement {
        noun: Some(failure),
        start,
        is_tentative: is_guess,
        ..Statement::of_verdict(Subject::Baseline, word)
    })
}

pub fn describe(statement: &Statement, said: &mut Assertion) {
    let Some(failure) = statement.noun else { return };
    said.failure_kind = kinds(failure).first().copied();
    said.suites = names(failure).into_iter().map(|name| vec![name]).collect();
}

/// The failure that the word is said of: the noun that it describes, or else the nearest in the sentence.
fn failure_called(word: Word) -> Option<Word> {
    let described = word.on_to(PAUSE | AND | PREPOSITION | LINK);
    let is_failure = |word: &Word| {
        let is_error = word.is(PROBLEM) && !word.is(WARNING) && word.stretch(PAUSE).has(SUBJECT);
        (word.is(BAD) || is_error) && !word.is(NUMBER) && !is_denied(*word)
    };
    let is_own_phrase = word.is(BAD) || word.precedes(BASELINE);
    if let Some(failure) = word.through(described.end.previous()).words().find(is_failure) {
        return Some(failure);
    }
    // "Pre-existing warnings", "the pre-existing tests pass".
    let describes_something_else = !is_own_phrase && (described.has(WARNING | VERDICT) || word.precedes(WORD));
    let nearest = word.before().chain(word.after()).find(|word| is_failure(word) || word.is(WARNING));
    nearest.filter(|nearest| !nearest.is(WARNING) && !describes_something_else)
}
