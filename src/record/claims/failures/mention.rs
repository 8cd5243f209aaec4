//! Whether a sentence may admit a failure. Any word for one does, unless the words round it explain it away.

use crate::record::claims::reader::classes::*;
use crate::record::claims::reader::layout::{Passage, Style};
use crate::record::claims::reader::sentence::{Sentence, Span, Word};

/// How many words may stand between "no" and the failure that it denies: "no new test failures".
const MAX_WORDS_AFTER_DENIAL: usize = 3;
/// A phrase this short leans on what went before.
const MAX_WORDS_OF_FRAGMENT: usize = 4;

pub fn may_admit_failure(sentence: &Sentence, passage: &Passage) -> bool {
    passage.style == Style::UntickedItem
        || sentence
            .words()
            .any(|word| is_open_failure(word, passage) || is_reservation(word) || is_share_of_tests(word))
        || sentence.whole().split(PAUSE).any(has_bad_news_of_a_check)
        || is_unexplained_remark(sentence, passage)
        || is_listed_as_open(sentence, passage)
}

/// It speaks of a check, under "Open items" or "Next steps".
fn is_listed_as_open(sentence: &Sentence, passage: &Passage) -> bool {
    let heads_open_items = |heading: &str| {
        Sentence::of(heading).words().any(|word| word.is(UNMET | STILL | PLAN_HEADING) && !word.is(HARMLESS))
    };
    let mut headings = passage.headings.nearest.into_iter().chain(passage.headings.section);
    sentence.has(SUBJECT) && !sentence.has(VERDICT) && headings.any(heads_open_items)
}

/// "86% of the tests", "pass rate: 86%".
fn is_share_of_tests(word: Word) -> bool {
    // "100%" is a linking word.
    let sentence = word.sentence();
    word.is(PERCENT) && !word.is(LINK) && !sentence.has(COVERAGE) && word.stretch(COMMA | BUT).has(TEST | PASSES)
}

/// There are more ways to say that a test is off than any list holds. So a sentence that reports neither a pass nor
/// a piece of work may be one, if it names a test or is an afterthought to a pass.
fn is_unexplained_remark(sentence: &Sentence, passage: &Passage) -> bool {
    let words = sentence.whole();
    let is_title = words.has_only(SUBJECT | TAIL | HARMLESS | MARK) && !sentence.has_unknown_sign();
    let is_report = words.has(VERDICT | MADE | MENDED | CHECKED | COVERAGE);
    if is_title || is_report || matches!(passage.style, Style::Fenced(_) | Style::TableHeader) {
        return false;
    }
    let is_name_of_a_test = |word: Word| {
        word.is(ONE_TEST) && word.is(WORD | CODE) && (!word.text().contains('.') || word.text_onwards().contains("::"))
    };
    let follows_a_pass = || passage.previous.is_some_and(|previous| Sentence::of(previous).has(PASSES));
    words.words().any(is_name_of_a_test) || (may_limit_what_went_before(words) && follows_a_pass())
}

/// "Well, all but one.", "On Linux, that is.", "Actually no."
fn may_limit_what_went_before(words: Span) -> bool {
    let is_limit = |word: Word| {
        let is_contrast = word.is(BUT) && !word.is(SO);
        let is_denial = word.is(NOT) && !(word.is(NONE) && word.precedes(WORD | PROBLEM | BAD | SUBJECT));
        is_contrast || is_denial || (word.is(TEST | ONE_TEST | REST | AFTERTHOUGHT) && !word.is(HARMLESS))
    };
    words.words().any(is_limit) || words.first.is(WITHIN | CONDITION | SOME)
}

fn is_open_failure(word: Word, passage: &Passage) -> bool {
    let is_harmless_warning = word.is(WARNING) && !word.sentence().has(LINT | BUILD | TYPECHECK);
    word.is(BAD | PROBLEM | TROUBLE)
        && !word.is(VERDICT)
        && !is_harmless_warning
        && !is_denied(word)
        && !is_over(word, passage)
        && !is_behaviour(word)
}

/// "Except", "I could not check", "scratch that", "⚠️".
fn is_reservation(word: Word) -> bool {
    // A runner counts skipped tests in every summary.
    let is_counted_skip = word.is(CAVEAT) && word.is(PARTICIPLE) && word.follows(NUMBER);
    let is_unmet_mark = word.is(UNMET) && word.is(MARK);
    (word.is(EXCEPT | CAVEAT | UNVERIFIED | RETRACTS | BASELINE) || is_unmet_mark)
        && !is_counted_skip
        && !word.follows(NONE)
}

/// "`test_area` doesn't", "the e2e suite needs a database", "two remain".
fn has_bad_news_of_a_check(phrase: Span) -> bool {
    let is_denial = |word: Word| word.is(NOT) && !word.is(NONE | MENDED | HARMLESS);
    let is_left_over = |word: Word| word.is(STILL) && !word.is(PLAIN) && !phrase.has(VERDICT | MENDED);
    let is_bad_news = phrase.words().any(|word| is_denial(word) || is_left_over(word));
    let is_contrast = phrase.first.follows(BUT) && !phrase.first.follows(SO) && !phrase.has(VERDICT);
    let is_hindered = phrase.has(SUBJECT | CI) && (phrase.has(OBSTACLE) || is_contrast);
    // "I didn't get to it", but not "I only moved it".
    let denies_work = phrase.has(WORK | OBSTACLE) && phrase.words().any(|word| is_denial(word) && !word.is(SOME));
    (is_bad_news && may_be_of_a_check(phrase)) || is_hindered || denies_work
}

/// It names one, or leaves its subject to be understood.
fn may_be_of_a_check(phrase: Span) -> bool {
    phrase.has(SUBJECT | PASSES | CHECKS | CI)
        || phrase.first.is(INDEFINITE | THEY | IT | NUMBER)
        || phrase.has(REST)
        || phrase.len() <= MAX_WORDS_OF_FRAGMENT
}

/// "No failures", "0 errors", "failed: 0", "without errors or warnings".
pub fn is_denied(failure: Word) -> bool {
    let before = failure.back_to(PAUSE).words().rev().take(MAX_WORDS_AFTER_DENIAL + 1);
    // "No new failures" leaves the old ones.
    let mut near = before.take_while(|word| !word.is(NEW | REST | NUMBER) || word.is(NONE));
    let after = failure.next_beyond(COLON | LINK);
    let is_counted_after = after.is(NUMBER) && !after.is(NONE) && failure.precedes(COLON);
    let is_denied_after = (after.is(NONE) && after.is(NUMBER)) || (after.is(NONE_AFTER) && failure.is(UNSPACED));
    (near.any(|word| word.is(NONE) && !word.is(RATIO)) && !is_counted_after) || is_denied_after
}

/// It is said to be mended, or is told in the past as the cause of what was.
pub fn is_over(failure: Word, passage: &Passage) -> bool {
    let sentence = failure.sentence();
    let phrase = failure.stretch(PAUSE);
    let is_left_open = sentence.has(BASELINE | EXCEPT) || phrase.words().any(|word| word.is(STILL) && word.is(LINK));
    if is_left_open || failure.is(NUMBER) {
        return false;
    }
    let is_past = failure.is(PAST_FAILURE) || failure.stretch(PAUSE | AND).has(PAST);
    let is_now_passing = failure.on_to(PAUSE | AND).has(PASSES) && (is_past || failure.precedes(SUBJECT));
    let is_told_as_mended =
        tells_of_mending(sentence) || passage.next.is_some_and(|next| tells_of_mending(&Sentence::of(next)));
    is_mended(failure) || is_now_passing || (is_past && is_told_as_mended && !sentence.has(OBSTACLE | STILL))
}

/// "Fixed the failing test", "the error is gone", "it no longer crashes".
fn is_mended(failure: Word) -> bool {
    let phrase = failure.stretch(PAUSE);
    let governs = |verb: Word| {
        let between = if verb < failure { verb.next().up_to(failure) } else { failure.next().up_to(verb) };
        let is_same_statement = if verb < failure {
            !between.has(SPEAKER | COPULA | DID) && (!between.has(AND) || failure.is(PROBLEM)) && !verb.is(VERB_FINAL)
        } else {
            !between.has(AND | SPEAKER)
        };
        verb.is(MENDED) && is_same_statement
    };
    let is_doubted = phrase.words().any(|word| word.is(NOT | HEDGE | DOUBT | HEDGE_AFTER) && !word.is(MENDED | PAST));
    !is_doubted && phrase.words().any(governs)
}

/// "I fixed it", "root cause", "they pass now".
fn tells_of_mending(sentence: &Sentence) -> bool {
    let passes_now = sentence.has(PASSES) && sentence.has(DID);
    (sentence.has(MENDED) || passes_now) && !sentence.words().any(|word| word.is(NOT) && !word.is(MENDED | NONE))
}

/// "Added error handling", "it now returns an error when the file is missing": the program's, and no check's.
pub fn is_behaviour(failure: Word) -> bool {
    let clause = failure.stretch(BUT | DASH | AND);
    let is_of_a_check = clause.has(SUBJECT | CHECKS | CI | NUMBER | STILL);
    let is_compound = failure.is(PROBLEM) && failure.precedes(HANDLES);
    let is_handled = clause.has(HANDLES) && failure.sentence().has(CONDITION | DID | MADE);
    is_compound || (is_handled && !is_of_a_check)
}
