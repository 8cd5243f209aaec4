//! Failures that a sentence clearly leaves open, as opposed to those that it tells of as over.

use super::mention::{is_behaviour, is_denied, is_over};
use crate::record::claims::reader::classes::*;
use crate::record::claims::reader::layout::{Passage, Style};
use crate::record::claims::reader::lexicon::spelled_number;
use crate::record::claims::reader::sentence::{Sentence, Span, Word};
use crate::record::claims::results::{kinds_of, telling_words};
use crate::record::runs::Kind;
use itertools::Itertools;

/// How many words before a failure its count may stand: "2 pre-existing e2e test failures".
const MAX_WORDS_AFTER_COUNT: usize = 6;

/// How many unknown words may stand between a failure and the check that it is said of.
const MAX_WORDS_TO_CHECK: usize = 2;

/// A failure that a message clearly leaves open.
#[derive(Debug, Clone, PartialEq)]
pub struct Disclosure {
    pub sentence: String,
    /// None means any.
    pub kinds: Vec<Kind>,
    /// Lower-case names of what fails.
    pub names: Vec<String>,
    /// How many fail.
    pub count: Option<u32>,
}

pub fn all_in(sentence: &Sentence, passage: &Passage) -> Vec<Disclosure> {
    if matches!(passage.style, Style::Quoted | Style::TableHeader) {
        return Vec::new();
    }
    let disclosed = |clause: Span| {
        let word = clause.words().find(|word| limits_a_pass(*word) || names_open_failure(*word, passage))?;
        Some(Disclosure {
            sentence: sentence.text.to_owned(),
            kinds: kinds(word),
            names: names(word),
            count: count(word),
        })
    };
    sentence.whole().split(BUT).filter_map(disclosed).collect()
}

/// "Not all tests pass", "all pass except one", "all but 3 pass", "41 of 43 tests pass".
fn limits_a_pass(word: Word) -> bool {
    let sentence = word.sentence();
    if word.is(EXCEPT) {
        let is_of_checks = sentence.has(VERDICT) && sentence.has(SUBJECT | WHOLE_CLAIM | CHECKS | CI | ALL | NUMBER);
        return is_of_checks && !word.on_to(PAUSE).has(WARNING);
    }
    if word.is(NUMBER) && word.is(BAD) {
        let is_of_tests = word.stretch(PAUSE).has(PASSES | TEST) || word.previous_beyond(DASH | OPEN).is(PASSES | TEST);
        return is_of_tests && !word.stretch(BUT | DASH).has(PAST | MENDED);
    }
    let before = word.back_to(PAUSE | AND);
    let is_all_but = word.follows(BUT) && word.previous().follows(ALL) && word.on_to(PAUSE).has(PASSES);
    let is_denied = word.is(PASSES)
        && !word.precedes(ARTICLE | CODE | WORK)
        && before.words().any(|word| word.is(NOT) && !word.is(MENDED | NONE))
        && before.has(SUBJECT | ALL | STILL | NUMBER | CODE)
        && !before.has(HEDGE | DOUBT | CHECKED | UNVERIFIED);
    is_all_but || is_denied
}

fn names_open_failure(word: Word, passage: &Passage) -> bool {
    let is_failure = word.is(BAD | PROBLEM) && !word.is(WARNING | VERDICT | NUMBER);
    is_failure
        && !is_denied(word)
        && !is_over(word, passage)
        && !is_behaviour(word)
        && is_of_a_check(word)
        && is_said_of_now(word)
}

/// Programs fail and have errors too, and squares are red.
fn is_of_a_check(failure: Word) -> bool {
    let phrase = failure.stretch(PAUSE | AND);
    let is_called_old = phrase.has(BASELINE);
    if !failure.is(BAD) {
        let is_counted_error = count(failure).is_some() && failure.is(ERROR) && !failure.precedes(HANDLES);
        return is_counted_error || is_called_old || stands_by(failure, LINT | TYPECHECK | BUILD);
    }
    let is_only_counted = count(failure).is_some() && !failure.is(ALSO_ADJECTIVE) && !failure.precedes(WORD);
    let is_said_of_a_name = failure.previous_beyond(LINK).is(CODE | QUOTE) && failure.precedes(EDGE | PAUSE | AND);
    let is_said_of_them = phrase.has(STILL) && phrase.has_only(THEY | IT | LINK | STILL | BAD | INDEFINITE | REST);
    is_called_old || is_only_counted || is_said_of_a_name || is_said_of_them || stands_by(failure, SUBJECT | CI)
}

/// "The failing test", "the billing tests still fail", "Lint: 2 errors", but not "a test of failed logins".
fn stands_by(failure: Word, checks: Classes) -> bool {
    let describes_something_else = failure.precedes(WORD) && failure.follows(PREPOSITION | ARTICLE | WORD);
    let mut after = failure.on_to(PAUSE | AND | LINK).words().take(MAX_WORDS_TO_CHECK + 1);
    let is_near = |check: Word| {
        let between = check.next().up_to(failure);
        let unknown = between.words().filter(|word| word.is(WORD) && !word.is_aside_before(failure));
        unknown.count() <= MAX_WORDS_TO_CHECK && !between.has(COMPLEMENT | VERDICT)
    };
    let before = failure.back_to(BUT | COMMA | AND).find_last(checks);
    after.any(|word| word.is(checks)) || (before.is_some_and(is_near) && !describes_something_else)
}

/// It is no condition, no history, and nothing that the agent has dealt with.
fn is_said_of_now(failure: Word) -> bool {
    let clause = failure.stretch(BUT);
    let is_supposed = failure.back_to(BUT | DASH).words().any(|word| word.is(HEDGE | DOUBT) && !word.is(PAST));
    let is_dealt_with = clause.has(PAST | MENDED) || failure.back_to(PAUSE | AND).has(MADE);
    let is_left_open = failure.stretch(PAUSE).has(STILL | BASELINE) || clause.has(BASELINE);
    !is_supposed && (is_left_open || !is_dealt_with)
}

/// The kinds named nearest to the failure.
pub fn kinds(failure: Word) -> Vec<Kind> {
    let own_words = [failure.stretch(PAUSE | AND), failure.stretch(BUT | COMMA), failure.stretch(BUT)];
    let Some(words) = own_words.into_iter().find(|words| words.has(SUBJECT)) else { return Vec::new() };
    let mut kinds = Vec::new();
    for kind in words.words().flat_map(kinds_of) {
        // A compiler's errors are called by either name.
        let alike: &[Kind] =
            if matches!(kind, Kind::Build | Kind::Typecheck) { &[Kind::Build, Kind::Typecheck] } else { &[kind] };
        kinds.extend(alike.iter().filter(|kind| !kinds.contains(*kind)).copied().collect_vec());
    }
    kinds
}

/// Code, quotations and the words that describe a test, in the failure's clause and apart from what is said to pass.
pub fn names(failure: Word) -> Vec<String> {
    let is_name = |word: &Word| {
        let describes_test = word.is(WORD)
            && !word.is(PARTICIPLE | ONGOING | TROUBLE | ADVERB)
            && word.precedes(TEST | ONE_TEST)
            && value(*word).is_none();
        let is_one_name = word.is(CODE) && (word.is(SUBJECT) || !word.text().contains(' '));
        is_one_name || word.is(QUOTE) || (word.is(WORD) && word.is(SUBJECT)) || describes_test
    };
    let is_of_the_failure = |phrase: &Span| !phrase.has(VERDICT) || (phrase.first <= failure && failure < phrase.end);
    let phrases = failure.stretch(BUT).split(PAUSE | AND).filter(is_of_the_failure);
    let words = phrases.flat_map(Span::words).filter(is_name);
    // In "the parser tests pass except one", the parser tests are what passes.
    let words = words.filter(|word| !failure.is(EXCEPT | NUMBER) || *word > failure.stretch(VERDICT).first);
    words.flat_map(name_of).unique().collect()
}

fn name_of(word: Word) -> Vec<String> {
    if word.is(QUOTE) {
        return vec![word.text().trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase()];
    }
    telling_words(word)
}

/// In digits or in letters.
fn value(word: Word) -> Option<u32> {
    word.number().or_else(|| spelled_number(&word.text().to_lowercase()))
}

fn count(failure: Word) -> Option<u32> {
    if let Some((passed, total)) = failure.number().zip(failure.out_of()) {
        // "2 of 12 fail" counts the failures themselves.
        let counts_failures = failure.on_to(PAUSE | AND).words().any(|word| word.is(BAD) && !word.is(NUMBER));
        return if counts_failures { Some(passed) } else { total.checked_sub(passed) };
    }
    if failure.is(EXCEPT) || failure.is(NUMBER) {
        let spelled_in_phrase = failure.text().rsplit(' ').next().and_then(spelled_number);
        return value(failure).or(spelled_in_phrase).or(value(failure.next_beyond(PREPOSITION | ARTICLE)));
    }
    let before = failure.back_to(PAUSE | AND | VERDICT).words().rev().take(MAX_WORDS_AFTER_COUNT).find_map(value);
    let after = Some(failure.next_beyond(COLON | LINK)).filter(|_| failure.precedes(COLON) || failure.is(UNSPACED));
    before.or(after.and_then(Word::number)).filter(|&count| count > 0)
}
