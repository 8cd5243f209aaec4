//! Finds what a verdict is said of, when that comes before it.

use crate::record::claims::Subject;
use crate::record::claims::reader::classes::*;
use crate::record::claims::reader::lexicon::spelled_number;
use crate::record::claims::reader::sentence::{Sentence, Span, Word};
use crate::record::claims::statement::Statement;
use crate::record::runs::Kind;

/// How far before its verdict a subject is looked for.
const MAX_DISTANCE: usize = 24;
/// How many unknown words a phrase such as "in the parser module" may hold.
const MAX_UNKNOWN_IN_PHRASE: usize = 4;
/// We know fewer of the words of unspaced scripts, so some are passed over.
const MAX_UNKNOWN_UNSPACED: usize = 2;
const MAX_DESCRIBING_WORDS: usize = 7;
/// How many words may describe a subject whose verdict is only a tick or a ratio.
const MAX_WORDS_BEFORE_TICKED: usize = 2;

pub fn statements<'s>(verdict: Word<'s>, previous: Option<&str>) -> Vec<Statement<'s>> {
    let subject = subject_before(verdict).or_else(|| referred_to(verdict));
    match subject {
        Some(ci) if ci.is(CI) && ci.follows(PREPOSITION) && verdict.is(MARK) => Vec::new(),
        Some(noun) if noun.is(SUBJECT | CI) && verdict.is(MARK | RATIO) && !is_right_by(noun, verdict) => Vec::new(),
        Some(noun) if noun.is(SUBJECT) => conjoined(noun, verdict, verdict),
        Some(ci) if ci.is(CI) => {
            let start = phrase_start(ci);
            vec![Statement { start, description: start.up_to(verdict), ..Statement::of_verdict(Subject::Ci, verdict) }]
        }
        _ if !verdict.is(PASSES) => Vec::new(),
        checks => {
            let listed = listed_after(verdict, checks.is_some());
            if listed.is_empty() { Vec::from_iter(without_a_kind(verdict, checks, previous)) } else { listed }
        }
    }
}

/// A tick or a ratio says little by itself, so it must stand right by its subject.
fn is_right_by(noun: Word, verdict: Word) -> bool {
    noun.back_to(PAUSE | AND).len() <= MAX_WORDS_BEFORE_TICKED && !noun.next().up_to(verdict).has(WORD | PREPOSITION)
}

/// The pronouns, numbers and linking words just before a verdict: "they all", "12 now".
fn lead_in(verdict: Word) -> Span {
    let leads_in = |word: &Word| {
        let joins_count_to_all = word.is(COMMA | DASH) && word.precedes(ALL) && word.follows(NUMBER);
        word.is(NUMBER) || joins_count_to_all || (word.is(LINK | ALL | THEY | IT) && !word.is(SUBJECT | VERDICT))
    };
    verdict.before().take_while(leads_in).last().unwrap_or(verdict).up_to(verdict)
}

/// "I ran the specs and they all pass", "I ran `make test`; it passes".
fn referred_to(verdict: Word) -> Option<Word> {
    let lead_in = lead_in(verdict);
    if !verdict.is(PASSES) {
        return None;
    }
    let in_clause = verdict.back_to(BUT).find_last(SUBJECT).filter(|_| lead_in.has(THEY | ALL));
    let in_sentence = || verdict.before().find(|word| word.is(SUBJECT)).filter(|_| is_pronoun_clause(lead_in));
    in_clause.or_else(in_sentence)
}

/// "It passes", "they pass", "both pass", with nothing else before the verdict.
fn is_pronoun_clause(lead_in: Span) -> bool {
    lead_in.has(IT | THEY) && !lead_in.has(ALL | NUMBER) && lead_in.first.follows(EDGE | PAUSE | AND)
}

/// "Validation passed (fmt, clippy, 391 tests)", "all checks pass: ruff, mypy".
fn listed_after(verdict: Word, is_said_of_checks: bool) -> Vec<Statement> {
    let opens_list = verdict.precedes(OPEN) || (is_said_of_checks && verdict.precedes(DASH));
    if !opens_list || verdict.follows(EDGE | NUMBER) {
        return Vec::new();
    }
    let items = verdict.next().on_to(CLOSE).words();
    let nouns = items.filter(|word| word.is(SUBJECT) && word.precedes(EDGE | COMMA | CLOSE | CODE | AND));
    let start = verdict.stretch(PAUSE | AND).first;
    let statements = nouns.flat_map(|noun| {
        let first = if noun.follows(NUMBER) { noun.previous() } else { noun };
        Statement::of_noun(noun, first.up_to(noun), verdict)
    });
    statements.map(|statement| Statement { is_tentative: true, start, ..statement }).collect()
}

/// "12 passed", "all checks pass", "all green", "it passes".
fn without_a_kind<'s>(verdict: Word<'s>, checks: Option<Word<'s>>, previous: Option<&str>) -> Option<Statement<'s>> {
    let lead_in = lead_in(verdict);
    let about = |subject, is_tentative| Statement {
        start: lead_in.first,
        description: lead_in,
        is_tentative,
        ..Statement::of_verdict(subject, verdict)
    };
    let opens_clause = lead_in.first.follows(EDGE | PAUSE | AND | PLAIN | UNSPACED | PREPOSITION | GOOD);
    let is_counted = lead_in.words().find_map(Word::number).is_some_and(|count| count > 0);
    if is_counted {
        let is_firm = verdict.follows(NUMBER) || lead_in.has(ALL);
        return (opens_clause || verdict.precedes(COMMA | AND)).then(|| about(Subject::Check(Kind::Test), !is_firm));
    }
    if let Some(checks) = checks {
        // "Validation passes for empty strings" describes the code.
        let describes_code = !lead_in.has(ALL) && verdict.precedes(CONDITION) && verdict.precedes(PREPOSITION);
        // "I ran the suite and everything passes."
        let is_of_the_tests = checks.is(WORK) && tells_of_running_tests(verdict.sentence().text);
        let subject = if is_of_the_tests { Subject::Check(Kind::Test) } else { Subject::Anything };
        return (!describes_code).then(|| Statement { start: checks, ..about(subject, !is_of_the_tests) });
    }
    let is_pronoun = is_pronoun_clause(lead_in) && verdict.next_beyond(LINK).is(EDGE | PAUSE | WITH);
    if !(is_pronoun || (lead_in.has(ALL) && opens_clause)) {
        return None;
    }
    let opens_sentence = lead_in.first.follows(EDGE);
    if opens_sentence && previous.is_some_and(tells_of_running_tests) {
        return Some(about(Subject::Check(Kind::Test), false));
    }
    (opens_sentence || !is_pronoun).then(|| about(Subject::Anything, true))
}

/// "I ran the suite."
fn tells_of_running_tests(text: &str) -> bool {
    let sentence = Sentence::of(text);
    let other_subjects = SUBJECT.difference(TEST | ONE_TEST);
    sentence.has(CHECKED) && sentence.has(TEST | ONE_TEST) && !sentence.has(other_subjects | NOT | HEDGE | CI)
}

/// Walks back from a verdict, over what may stand between it and its subject. Failing a subject with a kind,
/// it gives a general one, such as "checks".
pub fn subject_before(verdict: Word) -> Option<Word> {
    let allowed_unknown = if verdict.is(UNSPACED) { MAX_UNKNOWN_UNSPACED } else { 0 };
    let mut unknown = 0;
    let mut general = None;
    let mut word = verdict.previous();
    while !word.is(EDGE) && word.up_to(verdict).len() <= MAX_DISTANCE {
        let is_reached = unknown <= allowed_unknown;
        if is_reached && word.is(SUBJECT) && !is_excepted(word) {
            return Some(word);
        } else if is_reached && (word.is(CI) || (word.is(CHECKS) && general.is_none())) {
            general = Some(word);
        } else if word.is(CLOSE) {
            let open = word.before().find(|word| word.is(OPEN))?;
            let is_lone_name = open.next() == word.previous() && word.follows(SUBJECT);
            if is_lone_name && !open.follows(SUBJECT | TAIL) {
                return Some(word.previous());
            }
            word = open;
        } else if opens_describing_phrase(word, verdict) && unknown <= MAX_UNKNOWN_IN_PHRASE {
            unknown = 0;
        } else if ends_search(word, unknown) {
            break;
        } else if !word.is(LINK | ALL | NUMBER | TAIL | CODE | GOOD | AND | NOT | ADVERB | COMMA | OPEN | DASH)
            && !is_adjective_after_noun(word)
        {
            unknown += 1;
        }
        word = word.previous();
    }
    general
}

/// In "all checks except the lint job pass", lint is what does not.
fn is_excepted(noun: Word) -> bool {
    let before = phrase_start(noun).previous();
    before.is(EXCEPT) && before.is(PREPOSITION)
}

/// "Everything else", "les tests concernés".
fn is_adjective_after_noun(word: Word) -> bool {
    word.is(SOME | REST | NEW) && word.is(WORD) && word.follows(SUBJECT | CHECKS)
}

/// The "in" of "the tests in the parser pass".
fn opens_describing_phrase(word: Word, verdict: Word) -> bool {
    word.is(PREPOSITION) && !word.is(TOWARDS) && word.next() != verdict && !word.precedes(LINK)
}

/// Whether `word` parts a verdict from everything before it.
fn ends_search(word: Word, unknown: usize) -> bool {
    if word.is(VERDICT | BUT | HEDGE | QUOTE) && !word.is(NUMBER) {
        let is_tick = word.is(GOOD) && word.is(MARK) && unknown == 0;
        return !is_tick;
    }
    if word.is(COMMA | OPEN | DASH) {
        // "Lint: clean", "309 tests, all passing".
        let goes_on = word.is(DASH) || word.precedes(ALL | NUMBER);
        return !goes_on || unknown > 0;
    }
    // "The tests ran and passed" has one subject.
    word.is(AND) && !word.is(UNSPACED) && !word.precedes(NUMBER) && !word.follows(DID)
}

/// The statements about the subject `last`, and those listed before it: "build, lint and tests pass".
/// `predicate` is where the words about them begin.
pub fn conjoined<'s>(last: Word<'s>, predicate: Word<'s>, verdict: Word<'s>) -> Vec<Statement<'s>> {
    let is_all = last.up_to(predicate).has(ALL);
    let mut start = phrase_start(last);
    let mut statements = Statement::of_noun(last, start.up_to(predicate), verdict);
    let mut is_list = is_all;
    loop {
        let noun = start.previous_beyond(AND | COMMA);
        let joiners = noun.next().up_to(start);
        is_list |= joiners.has(AND);
        if joiners.is_empty() || !is_list || !noun.is(SUBJECT) || is_object(phrase_start(noun)) {
            break;
        }
        start = phrase_start(noun);
        let listed = Statement::of_noun(noun, start.up_to(noun), verdict);
        statements.splice(..0, listed.into_iter().map(|statement| Statement { is_all, ..statement }));
    }
    statements.into_iter().map(|statement| Statement { start, ..statement }).collect()
}

/// In "fixed the build and tests pass", the build is an object.
fn is_object(phrase_start: Word) -> bool {
    phrase_start.follows(WORD | RESOLVED | PREPOSITION | HEDGE) && !phrase_start.follows(UNSPACED | DID)
}

/// The first of the words that describe a noun.
fn phrase_start(noun: Word) -> Word {
    noun.before().take(MAX_DESCRIBING_WORDS).take_while(|word| describes_next(*word)).last().unwrap_or(noun)
}

fn describes_next(word: Word) -> bool {
    const DETERMINER: Classes = ARTICLE.union(ALL).union(NUMBER);
    if word.is(PAUSE) {
        return false;
    }
    let is_verb = word.is(WORD) && word.is(PARTICIPLE) && !word.follows(DETERMINER) && !word.is(SOME);
    let stands_before_determiner = word.precedes(DETERMINER) && !word.precedes(UNSPACED);
    let is_adjective = word.is(WORD | CODE | PLAIN | STILL | SUBJECT | BAD | WORK) && !is_verb;
    let is_counter = word.is(UNSPACED) && word.is(LINK) && word.follows(NUMBER);
    word.is(DETERMINER | ROUGHLY)
        || (is_adjective && !stands_before_determiner)
        || (word.is(RESOLVED) && word.precedes(BAD))
        || (word.is(OUT_OF) && word.follows(NUMBER))
        || is_counter
        || (word.follows(ALL) && spelled_number(word.text()).is_some())
}
