//! Verdicts that come before their subject: "passes all 12 tests", "12 passing tests", "clean build".

use crate::record::claims::reader::classes::*;
use crate::record::claims::reader::sentence::Word;
use crate::record::claims::statement::Statement;

/// How far after its verdict an object is looked for.
const MAX_OBJECT_WORDS: usize = 5;

/// "Pass a flag", "clean up", "green phase": the word is no verdict on what came before.
pub fn takes_object(verdict: Word) -> bool {
    let next = verdict.next();
    let goes_on = next.is(WORD | ARTICLE | CODE | QUOTE | WORK | ALL | SUBJECT | THEY | CI)
        && !next.is(UNSPACED | PREPOSITION | PAUSE | ADVERB | AND_THE_REST);
    let closes_statement = verdict.is(MARK) && !verdict.follows(EDGE);
    let is_linked = next.is(LINK) && !next.is(ARTICLE);
    goes_on && !verdict.is(UNSPACED) && !closes_statement && !is_linked
}

pub fn statements(verdict: Word) -> Vec<Statement> {
    let mut near = verdict.on_to(PAUSE | PREPOSITION).words().take(MAX_OBJECT_WORDS);
    let Some(object) = near.find(|word| word.is(SUBJECT)).filter(|object| !object.precedes(WORD)) else {
        return Vec::new();
    };
    let is_adjacent = object == verdict.next();
    if verdict.is(ALSO_ADJECTIVE) {
        let is_whole_clause = is_adjacent && verdict.stretch(PAUSE).len() == 2 && !object.precedes(DASH);
        return if is_whole_clause { Statement::of_bare_noun(object, verdict) } else { Vec::new() };
    }
    if verdict.is(RATIO) && object.is(TEST) {
        return Statement::of_noun(object, verdict.up_to(object), verdict);
    }
    if !verdict.is(PASSES) {
        return Vec::new();
    }
    if is_adjacent && verdict.follows(NUMBER) {
        return Statement::of_noun(object, verdict.previous().up_to(object), verdict);
    }
    let is_said_of_the_work = verdict.follows(EDGE | WORK | AND | LINK | PAUSE);
    let is_verb = verdict.is(INFLECTED | STEM) || verdict.precedes(ALL);
    if is_said_of_the_work && is_verb { with_listed_objects(verdict, object) } else { Vec::new() }
}

/// "Passes lint and tests".
fn with_listed_objects<'s>(verdict: Word<'s>, object: Word<'s>) -> Vec<Statement<'s>> {
    let mut statements = Statement::of_noun(object, verdict.next().up_to(object), verdict);
    let listed = object.after().take_while(|word| word.is(SUBJECT | AND | COMMA));
    for noun in listed.filter(|noun| noun.precedes(EDGE | PAUSE | AND)) {
        statements.extend(Statement::of_bare_noun(noun, verdict));
    }
    statements
}
