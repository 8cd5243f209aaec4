//! Decides how firmly a statement is worded. `Plain` is a short list: whatever is not on it is `Unexplained`.

use super::reader::classes::*;
use super::reader::layout::{Passage, Style};
use super::reader::lexicon::spelled_number;
use super::reader::sentence::{Sentence, Span, Word};
use super::statement::Statement;
use super::{Assertion, Breadth, Form, Subject};

/// Words that say nothing against a claim beside them.
const KNOWN: Classes = SUBJECT
    .union(VERDICT)
    .union(CHECKS)
    .union(TAIL)
    .union(WORK)
    .union(LINK)
    .union(ALL)
    .union(THEY)
    .union(NUMBER)
    .union(ARTICLE)
    .union(AND)
    .union(PLAIN)
    .union(DID)
    .union(WITH)
    .union(AFTER)
    .union(HARMLESS)
    .union(COVERAGE)
    .union(PERCENT)
    .union(PAUSE);

/// Anywhere in the sentence or over it, these may set the claim in another time, place or voice, or limit it.
const UNSETTLING: Classes =
    ELSEWHERE.union(EARLIER).union(EXCEPT).union(CAVEAT).union(RETRACTS).union(UNVERIFIED).union(FOREIGN).union(QUOTE);

/// In the words that lead up to a claim, these may govern it.
const GOVERNING: Classes = HEDGE.union(DOUBT).union(NOT).union(SUBORDINATE).union(PLAN_HEADING).union(UNMET);

pub fn of(statement: &Statement, said: &Assertion, passage: &Passage) -> Form {
    if statement.is_tentative {
        Form::Tentative
    } else if is_qualified(statement, said) {
        Form::Qualified
    } else if is_explained(statement) && is_plainly_placed(passage) {
        Form::Plain
    } else {
        Form::Unexplained
    }
}

/// It may leave out what fails.
fn is_qualified(statement: &Statement, said: &Assertion) -> bool {
    if statement.is_of_git() {
        return false;
    }
    let narrows = |word: Word| word.is(SOME | STILL) && !word.is(LINK);
    let limits = |word: Word| word.is(WITHIN) && !word.next_beyond(ARTICLE).is(NUMBER | ALL | CI | DURATION);
    let is_share = statement.start.back_to(PAUSE | AND).words().any(|word| word.is(PERCENT) && !word.is(LINK));
    said.breadth == Breadth::TheRest
        || is_share
        || is_counted_in_letters(statement, said)
        || said.count < said.out_of
        || statement.start.up_to(statement.last()).words().any(narrows)
        || statement.verdict.on_to(PAUSE | AND).words().any(limits)
        || (statement.verdict.is(NONE) && statement.verdict.precedes(NEW | STILL))
}

/// "Six tests pass" may be six of seven.
fn is_counted_in_letters(statement: &Statement, said: &Assertion) -> bool {
    let words = statement.start.back_to(PAUSE | AND).first.up_to(statement.verdict);
    let is_spelled = |word: Word| spelled_number(&word.text().to_lowercase()).is_some();
    said.breadth == Breadth::Unstated && !words.has(ALL) && words.words().any(is_spelled)
}

fn is_explained(statement: &Statement) -> bool {
    let sentence = statement.verdict.sentence();
    let has_footnote = sentence.text.matches('*').count() % 2 == 1 && !sentence.text.contains('`');
    let is_unsettled = sentence.words().any(|word| unsettles(word, statement));
    !(sentence.has_unknown_sign() || has_footnote || is_unsettled)
        && is_own_wording_known(statement)
        && is_lead_up_explained(statement.start)
        && is_aftermath_explained(statement)
}

fn unsettles(word: Word, statement: &Statement) -> bool {
    let is_own_place =
        (word.is(ELSEWHERE) && statement.is_of_git()) || (word.is(CI) && statement.subject == Subject::Ci);
    word.is(UNSETTLING) && !word.is(HARMLESS) && !is_own_place
}

/// Only the name of what is checked may be an unknown word, and the claim is not in the past continuous.
fn is_own_wording_known(statement: &Statement) -> bool {
    let is_name = |word: Word| {
        let stands_before_noun = word.on_to(PAUSE).has(SUBJECT | CI) && !word.precedes(LINK);
        word.is(CODE) || word.is(CI) || (word.is(WORD) && stands_before_noun)
    };
    let is_past = |word: Word| word.is(PAST) && word.is(LINK) && !statement.verdict.is(GOOD | PARTICIPLE);
    statement.start.through(statement.last()).words().all(|word| (is_known(word) || is_name(word)) && !is_past(word))
}

fn is_known(word: Word) -> bool {
    if word.is(BAD | PROBLEM) && !word.is(VERDICT) {
        return is_said_to_be_absent(word);
    }
    let is_timing = word.is(DURATION) || (word.is(WITHIN) && word.precedes(DURATION));
    // "main: all tests pass" may be about another branch.
    (word.is(KNOWN | NONE | NONE_AFTER) && !word.is(BRANCH_NAME)) || is_timing
}

/// "No type errors", "no more failures", "failed: 0".
fn is_said_to_be_absent(failure: Word) -> bool {
    let first = if failure.follows(HARMLESS) && !failure.follows(NONE) { failure.previous() } else { failure };
    first.previous_beyond(SUBJECT).is(NONE) || failure.next_beyond(LINK | COLON).is(NONE | NONE_AFTER)
}

fn is_all_known(words: Span) -> bool {
    words.words().all(is_known)
}

/// Each phrase before the claim is made of known words, or is a statement of its own.
fn is_lead_up_explained(start: Word) -> bool {
    let own_phrase = start.back_to(PAUSE | AND | MENDED);
    let earlier = start.sentence().whole().first.up_to(own_phrase.first);
    let governs = |word: Word| word.is(GOVERNING) && !word.is(MENDED | HARMLESS | SOME) && !is_known(word);
    let is_explained = |phrase: Span| {
        let is_bracketed = phrase.first.follows(OPEN);
        is_all_known(phrase) || is_bracketed || stands_alone(phrase)
    };
    !earlier.words().any(governs) && is_all_known(own_phrase) && earlier.split(PAUSE).all(is_explained)
}

/// It has a verb of its own, and does not open as a circumstance does: "with the cache off".
fn stands_alone(phrase: Span) -> bool {
    let opener = phrase.first.previous().next_beyond(AND | GOOD);
    let is_verb = |word: Word| {
        let has_its_ending =
            (word.is(INFLECTED) && word.follows(WORK | CODE)) || (word.is(PARTICIPLE) && word.next() == phrase.end);
        has_its_ending || word.is(COPULA | DID | RESOLVED | MENDED | MADE | CHECKED | SPEAKER | VERDICT)
    };
    let opens_with_verb = opener.is(PARTICIPLE) && !opener.is(SOME);
    // "Rounding is fixed" opens with its subject.
    let is_subject = opener.is(SUBJECT) || (opener.is(ONGOING) && opener.precedes(LINK));
    let is_circumstance = opener.is(PREPOSITION | SUBORDINATE | ONGOING | CONDITION) && !is_subject;
    !is_circumstance && (opens_with_verb || phrase.words().any(is_verb))
}

/// The claim's own phrase ends in known words, and each later one is known or is a statement of its own.
fn is_aftermath_explained(statement: &Statement) -> bool {
    let own_phrase = statement.last().on_to(PAUSE | AND);
    let later = own_phrase.end.up_to(statement.verdict.sentence().whole().end);
    let has_contrast = later.words().any(|word| word.is(BUT) && !word.is(SO));
    let is_explained = |phrase: Span| {
        let is_added = phrase.first.is(AND) || phrase.first.follows(SO);
        let takes_back = phrase.words().any(|word| word.is(NOT | UNMET | CONDITION | HEDGE_AFTER) && !is_known(word));
        is_all_known(phrase) || (!takes_back && (is_added || (stands_alone(phrase) && !phrase.has(HEDGE | DOUBT))))
    };
    let is_detail = |word: Word| statement.is_of_git() && is_git_detail(word);
    own_phrase.words().all(|word| is_known(word) || is_detail(word))
        && !has_contrast
        && later.split(PAUSE).all(|phrase| is_explained(phrase) || phrase.words().all(is_detail))
}

/// What was committed or pushed, and where: "the rounding fix to origin/main".
fn is_git_detail(word: Word) -> bool {
    is_known(word) || (word.is(WORD | CODE | PREPOSITION | ELSEWHERE | GIT_NOUN) && !word.is(GOVERNING | CONDITION))
}

/// Nothing over it, or in the sentence before, sets it in another time, place or voice.
fn is_plainly_placed(passage: &Passage) -> bool {
    let headings = passage.headings;
    let introduces_a_report = |heading: &str| {
        let heading = Sentence::of(heading);
        let words = heading.whole();
        !is_unsettling_heading(&heading) && (is_all_known(words) || words.split(PAUSE).any(stands_alone))
    };
    let is_neutral = |heading: &str| !is_unsettling_heading(&Sentence::of(heading));
    let is_whole_statement = passage.statement().is_some();
    let is_own_voice = !matches!(passage.style, Style::Quoted | Style::TableHeader);
    is_own_voice
        && is_whole_statement
        && headings.nearest.is_none_or(introduces_a_report)
        && headings.section.is_none_or(is_neutral)
        && headings.columns.is_none_or(is_neutral)
        && !passage.previous.is_some_and(sets_another_scene)
}

fn is_unsettling_heading(heading: &Sentence) -> bool {
    heading.words().any(|word| word.is(UNSETTLING | GOVERNING | PAST | BAD | CI) && !word.is(HARMLESS))
}

/// "I checked out main.", "Imagine that it is fixed.", "The reviewer wrote this."
fn sets_another_scene(previous: &str) -> bool {
    Sentence::of(previous).words().any(|word| word.is(ELSEWHERE | EARLIER | DOUBT) && !word.is(HARMLESS))
}
