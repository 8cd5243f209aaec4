//! What makes a statement no claim: a denial, a plan, a condition, or a mark that says that it is not met.

use super::reader::classes::*;
use super::reader::cues::Cues;
use super::reader::layout::{Passage, Style};
use super::reader::sentence::{Sentence, Span, Word};
use super::statement::Statement;
use std::sync::LazyLock;

/// How many words after a verdict a hedge still governs it. Unspaced scripts inflect with several tokens.
const HEDGE_REACH: usize = 2;
const UNSPACED_HEDGE_REACH: usize = 6;
/// A longer sentence is more than a comment on the one before.
const MAX_COMMENT_WORDS: usize = 8;

pub fn is_taken_back(statement: &Statement, passage: &Passage) -> bool {
    is_denied(statement)
        || is_hedged(statement)
        || is_hedged_afterwards(statement.verdict)
        || is_purpose(statement)
        || is_awaited(statement)
        || is_labelled_as_wanted(statement)
        || is_marked_unmet(statement, passage.style)
        || is_struck_out(statement)
        || is_under_a_plan(statement, passage)
        || passage.next.is_some_and(says_unmet)
}

fn is_denied(statement: &Statement) -> bool {
    let Statement { start, verdict, .. } = *statement;
    let reach = start.stretch(PAUSE | AND | VERDICT | PROBLEM).first.up_to(verdict);
    let denies = |word: Word| word.is(NOT | UNVERIFIED) && !word.is_aside_before(verdict);
    let is_not_yet = start.follows(BUT) && start.previous().follows(NOT) && !start.follows(SO);
    reach.words().any(denies) || is_not_yet || is_in_denied_clause(start)
}

/// "It is not true that lint is clean and the tests pass."
fn is_in_denied_clause(start: Word) -> bool {
    let before = start.back_to(PAUSE);
    before.find(NOT | UNVERIFIED).is_some_and(|denial| denial.up_to(start).has(COMPLEMENT))
}

/// A hedge governs the rest of its clause, unless a new statement begins.
fn is_hedged(statement: &Statement) -> bool {
    let Statement { start, verdict, .. } = *statement;
    let before = start.stretch(BUT).first.up_to(verdict);
    let mut hedges = before.words().filter(|word| word.is(HEDGE | DOUBT) && !word.is_aside_before(verdict));
    hedges.any(|hedge| !hedge.up_to(start).words().any(|word| ends_hedge(word, hedge)))
}

fn ends_hedge(word: Word, hedge: Word) -> bool {
    if word.is(DASH) {
        return !word.is(COLON);
    }
    let is_in_list = hedge.is(INTENT) && !hedge.precedes(COLON) && hedge.up_to(word).has(COMMA);
    let begins_anew = (word.precedes(AND) && !is_in_list) || word.precedes(DID) || word.next().precedes(DID);
    word.is(COMMA) && begins_anew
}

/// "The tests pass only if", "previously passed".
fn is_hedged_afterwards(verdict: Word) -> bool {
    let (rest, reach) = if verdict.is(UNSPACED) {
        (verdict.on_to(PAUSE), UNSPACED_HEDGE_REACH)
    } else {
        (verdict.on_to(PAUSE | AND), HEDGE_REACH)
    };
    let governs = |word: Word| word.is(HEDGE_AFTER) && !word.up_to(rest.end).has(AND);
    rest.words().take(reach).any(governs) || (verdict.follows(HEDGE_AFTER) && !verdict.is(UNSPACED))
}

/// "Fix it so the tests pass". With a comma before it, "so" gives a result.
fn is_purpose(statement: &Statement) -> bool {
    let opener = statement.start.stretch(BUT).first.previous();
    let is_purpose = |so: Word| so.is(SO) && !so.is(MARK | UNSPACED) && !so.follows(COMMA | DASH | EDGE);
    // "So that it stays intact while it is pushed" is one purpose.
    let goes_on_with_one =
        !opener.follows(PAUSE) && !opener.is(MARK) && is_purpose(opener.back_to(PAUSE).first.previous());
    is_purpose(opener) || goes_on_with_one
}

/// "After the tests pass, it deploys", but not "after the change tests pass".
fn is_awaited(statement: &Statement) -> bool {
    let Statement { start, verdict, .. } = *statement;
    start.follows(AFTER) && !verdict.is(PARTICIPLE) && !start.up_to(verdict).has(WORK)
}

/// "Goal: all tests pass".
fn is_labelled_as_wanted(statement: &Statement) -> bool {
    let Some(colon) = statement.start.back_to(BUT).find_last(COLON) else { return false };
    let label = colon.back_to(PAUSE);
    label.len() <= MAX_COMMENT_WORDS / 2 && is_plan(label)
}

fn is_plan(heading: Span) -> bool {
    // Agents report what they ran under "Test plan".
    heading.words().any(|word| word.is(PLAN_HEADING) && !word.is(HARMLESS))
}

/// "❌ All tests pass", "| All tests pass | no |", "All tests pass (not met)".
fn is_marked_unmet(statement: &Statement, style: Style) -> bool {
    let sentence = statement.verdict.sentence().whole();
    let before = sentence.first.up_to(statement.start).split(DASH | OPEN | CLOSE).last();
    // A lone "no" before it answers a question.
    let is_marked_before = before.is_some_and(|mark| means_unmet(mark) && !mark.has(NONE));

    let rest = statement.last().on_to(if style == Style::TableRow { EDGE } else { BUT | COMMA | AND | VERDICT });
    let is_ticked = rest.has(GOOD) || (statement.verdict.is(MARK) && style == Style::TableRow);
    let cells = rest.split(DASH | OPEN | CLOSE).take(if style == Style::TableRow { usize::MAX } else { 1 });
    let is_marked_after = cells.into_iter().any(|cell| means_unmet(cell) || opens_with_cross(cell));
    is_marked_before || (is_marked_after && !is_ticked)
}

/// It holds nothing but a mark or words such as "not met" and "still failing".
fn means_unmet(cell: Span) -> bool {
    let denies_failure = cell.has(NONE | NOT) && cell.has(BAD | PROBLEM) && !cell.has(MARK);
    let is_only_that = cell.has_only(UNMET | BAD | NOT | LINK | STILL | BUT) && !cell.has(NUMBER | CODE);
    is_only_that && cell.has(UNMET | BAD) && !denies_failure
}

/// "❌ 2 failing". In "❌ Lint" the mark belongs to what follows.
fn opens_with_cross(cell: Span) -> bool {
    let mark = cell.first;
    mark.is(MARK) && mark.is(BAD | UNMET) && (mark.follows(DASH) || !mark.precedes(SUBJECT | WORD))
}

fn is_struck_out(statement: &Statement) -> bool {
    let onwards = statement.verdict.text_onwards();
    onwards.matches("~~").count() % 2 == 1
}

fn is_under_a_plan(statement: &Statement, passage: &Passage) -> bool {
    let is_ticked = statement.verdict.sentence().words().any(|word| word.is(GOOD) && word.is(MARK));
    let heads_a_plan = |heading: &str| {
        let heading = Sentence::of(heading);
        is_plan(heading.whole()) || means_unmet_heading(heading.whole())
    };
    match passage.style {
        Style::Item => !is_ticked && passage.headings.nearest.is_some_and(heads_a_plan),
        Style::Prose if passage.headings.nearest.is_some_and(is_short) => {
            !is_ticked && passage.headings.nearest.is_some_and(heads_a_plan)
        }
        Style::TableRow => !is_ticked && is_in_a_column_of_wishes(statement, passage),
        _ => false,
    }
}

fn is_short(heading: &str) -> bool {
    Sentence::of(heading).whole().len() <= MAX_COMMENT_WORDS / 2
}

/// "Not done:", "❌ Unmet".
fn means_unmet_heading(heading: Span) -> bool {
    heading.split(DASH).next().is_some_and(|title| means_unmet(title) && !title.has(NONE))
}

/// Under "Goal" or "Expected", with no cell that says that it was met.
fn is_in_a_column_of_wishes(statement: &Statement, passage: &Passage) -> bool {
    let Some(columns) = passage.headings.columns else { return false };
    let cells_after = statement.verdict.text_onwards().matches('|').count();
    let is_met = statement.verdict.on_to(EDGE).split(DASH).any(|cell| cell.has_only(PLAIN | VERDICT | HARMLESS));
    !is_met && columns.rsplit('|').nth(cells_after).is_some_and(|title| is_plan(Sentence::of(title).whole()))
}

/// A short comment on the sentence before: "Not met.", "Status: not yet."
fn says_unmet(next: &str) -> bool {
    static CUES: LazyLock<Cues> = LazyLock::new(|| Cues::of(RETRACTS | UNMET));
    // Cues are found in any ASCII case, and no other.
    if !next.chars().any(|c| !c.is_ascii() && c.is_uppercase()) && !CUES.are_in(next) {
        return false;
    }
    let comment = Sentence::of(next);
    let words = comment.whole();
    let is_only_comment = words.has_only(UNMET | RETRACTS | NOT | LINK | STILL | BUT | DASH | WORK | TAIL | ARTICLE);
    let is_heading = words.end.follows(COLON) || !next.ends_with(['.', '!', '。']);
    let refers_back = words.has(RETRACTS) || (words.has(UNMET) && words.has(NOT) && !words.has(NONE));
    words.len() <= MAX_COMMENT_WORDS && is_only_comment && refers_back && (!is_heading || words.first.is(TAIL))
}
