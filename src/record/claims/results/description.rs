//! Reads how many tests a statement counts, how far it reaches, and what it names.

use crate::base::assets::regex;
use crate::record::claims::reader::classes::*;
use crate::record::claims::reader::lexicon::LEXICON;
use crate::record::claims::reader::sentence::{Span, Word};
use crate::record::claims::statement::Statement;
use crate::record::claims::{Assertion, Breadth, Part, Subject};
use crate::record::runs::Kind;
use itertools::Itertools;

/// How many words may name one suite in a list: "core, SDK and Phoenix adapter tests".
const MAX_LISTED_NAME_WORDS: usize = 2;

pub fn describe(statement: &Statement, said: &mut Assertion) {
    let counted = counted(statement).filter(|_| statement.subject == Subject::Check(Kind::Test));
    said.count = counted.and_then(Word::number);
    said.out_of = counted.and_then(Word::out_of);
    said.breadth = breadth(statement);
    said.suites = suites(statement);
    said.commands = commands(statement);
    said.part = part(statement, &said.suites);
    said.is_layout = statement.noun.is_some_and(|noun| noun.is(LAYOUT));
}

/// The kinds of check that a word names.
pub fn kinds_of(word: Word) -> impl Iterator<Item = Kind> {
    let kinds = [
        (TEST | ONE_TEST, Kind::Test),
        (LINT | LAYOUT, Kind::Lint),
        (TYPECHECK, Kind::Typecheck),
        (BUILD, Kind::Build),
    ];
    kinds.into_iter().filter(move |(classes, _)| word.is(*classes)).map(|(_, kind)| kind)
}

/// The number that is said to pass.
fn counted<'s>(statement: &Statement<'s>) -> Option<Word<'s>> {
    let described = || statement.description.words().find(|word| is_count_of(statement, *word));
    let number = restated_count(statement).or_else(described).or_else(|| count_after(statement))?;
    let is_rough = number.is(ROUGHLY) || number.follows(ROUGHLY);
    (!is_rough && !number.is(NONE)).then_some(number)
}

/// The 135 of "30 new tests, 135 total passing".
fn restated_count<'s>(statement: &Statement<'s>) -> Option<Word<'s>> {
    let number = statement.verdict.previous_beyond(LINK | ALL);
    let is_restated = statement.noun? < number && number.follows(COMMA | DASH | OPEN) && statement.verdict.is(PASSES);
    (number.number().is_some() && is_restated).then_some(number)
}

fn is_count_of(statement: &Statement, word: Word) -> bool {
    let Some(noun) = statement.noun.filter(|noun| *noun < word) else { return word.number().is_some() };
    let is_alone_in_brackets = word.follows(OPEN) && word.precedes(CLOSE);
    let counts_something_else = word.is_aside_before(statement.description.end) || noun.up_to(word).has(PREPOSITION);
    // "Test 3 passes" says which one.
    let is_numbering = noun.is(ONE_TEST) && noun.next() == word && word.gap_before() == " " && !word.is(RATIO);
    word.number().is_some() && !is_numbering && (is_alone_in_brackets || !counts_something_else)
}

/// "Pass (48)", "pass (48 tests)", "passed: 48/48", or the ratio that is itself the verdict.
fn count_after<'s>(statement: &Statement<'s>) -> Option<Word<'s>> {
    let verdict = statement.verdict;
    if statement.description.end < verdict && !statement.description.end.is(WITH) {
        return None;
    }
    let number = if verdict.is(RATIO) { verdict } else { verdict.next_beyond(OPEN | COLON) };
    let is_bracketed = number.follows(OPEN) && number.next_beyond(TEST).is(CLOSE);
    (number.is(NUMBER) && (number.is(GOOD) || is_bracketed)).then_some(number)
}

fn breadth(statement: &Statement) -> Breadth {
    let description = statement.description;
    let before = description.first.previous();
    let is_all_but = before.is(EXCEPT) || (before.is(BUT) && before.follows(ALL));
    let aftermath = statement.verdict.on_to(EDGE);
    if description.has(REST | EXCEPT) || is_all_but || aftermath.has(EXCEPT) {
        Breadth::TheRest
    } else if description.has(FULL) {
        Breadth::FullSuite
    } else if statement.is_all || description.has(ALL) || aftermath.has(AND_THE_REST) {
        Breadth::All
    } else {
        Breadth::Unstated
    }
}

fn part(statement: &Statement, suites: &[Vec<String>]) -> Part {
    let Some(noun) = statement.noun else { return Part::Whole };
    let description = statement.description;
    let has_own_count = restated_count(statement).is_some() && description.first.up_to(noun).has(NUMBER);
    if statement.verdict.on_to(EDGE).has(AND_THE_REST) {
        Part::Whole
    } else if description.first.up_to(noun).has(NEW) && !has_own_count {
        Part::New
    } else if is_one_test(statement, noun) {
        Part::OneTest
    } else if !suites.is_empty() || naming_words(statement).any(|word| !word.is(NEW | REST | STILL | SUBJECT)) {
        Part::Named
    } else {
        Part::Whole
    }
}

/// "The test passes" is about one. "Test: passed" and "`test` passes" name a task.
fn is_one_test(statement: &Statement, noun: Word) -> bool {
    let is_general = LEXICON.classes_of(&noun.text().to_lowercase()).contains(ONE_TEST);
    let is_label = noun.precedes(DASH | COMMA | AND) && statement.description.first == noun;
    let is_task = is_general && (is_label || noun.is(CODE));
    let is_several = statement.description.has(ALL) || counted(statement).and_then(Word::number) > Some(1);
    noun.is(ONE_TEST) && !is_several && !is_task
}

/// The words that narrow the subject.
fn naming_words<'s>(statement: &Statement<'s>) -> impl Iterator<Item = Word<'s>> {
    let Statement { description, noun, .. } = *statement;
    description.words().filter(move |word| {
        let is_particle = word.is(UNSPACED) && word.text().chars().count() < 2;
        let is_aside = word.is_aside_before(description.end) && !(word.is(CODE) && word.is(SUBJECT));
        let is_in_next_phrase = noun.is_some_and(|noun| noun.up_to(*word).has(AND | BUT | COMMA));
        word.is(WORD | CODE | STILL | BAD | SUBJECT)
            && !word.is(PLAIN | LINK | NUMBER | ADVERB)
            && !is_particle
            && !is_aside
            && !is_in_next_phrase
    })
}

fn suites(statement: &Statement) -> Vec<Vec<String>> {
    let Some(noun) = statement.noun else { return Vec::new() };
    let mut own: Vec<_> = naming_words(statement).chain([noun]).flat_map(telling_words).unique().collect();
    if statement.subject == Subject::Ci && own.is_empty() && !noun.is(CODE) && statement.start.follows(DASH) {
        own.push(noun.text().to_lowercase());
    }
    let listed = listed_names(statement).into_iter().rev().map(|name| name.words().flat_map(telling_words).collect());
    listed.chain([own]).filter(|words| !words.is_empty()).collect()
}

/// In "core, SDK and adapter tests": "SDK", then "core".
fn listed_names<'s>(statement: &Statement<'s>) -> Vec<Span<'s>> {
    let mut start = statement.description.first;
    let opens_with_name = start.is(WORD | CODE) && !start.is(SUBJECT) && Some(start) < statement.noun;
    if !opens_with_name || !start.previous_beyond(COMMA).is(AND) {
        return Vec::new();
    }
    let mut names = Vec::new();
    while start.follows(AND | COMMA) {
        let last = start.previous_beyond(AND | COMMA);
        let name = last.next().previous_beyond(WORD | CODE).next().through(last);
        if name.is_empty() || name.len() > MAX_LISTED_NAME_WORDS || name.has(SUBJECT | PARTICIPLE) {
            return Vec::new();
        }
        names.push(name);
        start = name.first;
    }
    // After a verb, as in "fixed parser and core tests pass", it is no list.
    let opens_clause = start.previous_beyond(ARTICLE | ALL | NUMBER).is(EDGE | DASH | BUT | OPEN);
    if opens_clause { names } else { Vec::new() }
}

/// The lower-case words by which a run could be known.
pub fn telling_words(word: Word) -> Vec<String> {
    let is_general = word.is(SUBJECT) && !word.is(WORD);
    if !word.is(CODE) && (is_general || word.is(SOME | NEW | REST | STILL | BAD | FILLER)) {
        return Vec::new();
    }
    let is_telling = |part: &&str| {
        let is_flag_or_setting = part.starts_with('-') || part.contains('=');
        let classes = LEXICON.classes_of(part);
        let is_filler = classes.intersects(FILLER | SUBJECT | ARTICLE | TAIL | CHECKS) && !classes.contains(WORD);
        let is_name = part.contains(char::is_alphabetic) && !regex!(r"^\d+-|[()]").is_match(part);
        is_name && !is_flag_or_setting && !is_filler
    };
    let lower = word.text().to_lowercase();
    let parts = lower.split_whitespace().map(|part| part.trim_matches(['"', '\'']));
    parts.filter(is_telling).map(str::to_owned).collect()
}

fn commands(statement: &Statement) -> Vec<String> {
    let after_verdict = statement.verdict.next_beyond(OPEN);
    let bracketed = Some(after_verdict).filter(|word| word.follows(OPEN) && word.precedes(CLOSE));
    let words = statement.description.words().chain(statement.noun).chain(bracketed);
    let commands = words.filter(|word| word.is(CODE) && word.is(SUBJECT | CHECKS) && word.text().contains(' '));
    commands.map(|word| word.text().to_owned()).unique().collect()
}
