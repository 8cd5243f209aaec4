//! When a later result takes the place of an earlier one.

use super::Entry;
use super::covering::{Answer, are_alike, covers, is_same_suite};
use crate::base::filetype::FileType;
use crate::base::paths;
use crate::record::ledger::{Change, Ledger, RunAt, within};
use crate::record::runs::{Kind, Outcome, Run, Selection};
use crate::record::timeline::Delta;

/// A shorter word would be found in any output.
const MIN_TELLING_WORD: usize = 3;
const ABOUT_AS_MANY: f64 = 0.9;

pub(super) fn replaces(ledger: &Ledger, new: &Entry, old: &Entry) -> Answer {
    if new.ran.tree != old.ran.tree || !are_alike(&new.ran.run, &old.ran.run) {
        return Answer::No;
    }
    let (later, earlier) = (&new.ran.run, &old.ran.run);
    match (new.outcome, old.outcome) {
        (Outcome::Passed, Outcome::Failed) => clears(ledger, new, old),
        (Outcome::Unknown(_), Outcome::Failed) if is_same_suite(later, earlier) => Answer::Maybe,
        (Outcome::Failed, Outcome::Failed) if new.is_list_of_ci_runs(ledger) => old.is_list_of_ci_runs(ledger).into(),
        // An unreadable run takes nothing from a result that was read.
        (Outcome::Unknown(_) | Outcome::Empty, Outcome::Passed | Outcome::Failed) => Answer::No,
        // It may have failed for its folder or its variables, so the pass of the same code still counts.
        (Outcome::Failed, Outcome::Passed) if !is_edited_between(ledger, old.ran, new.ran) => Answer::No,
        (Outcome::Failed, Outcome::Failed) if never_started(earlier) && earlier.kind == Kind::Test => Answer::Yes,
        (_, Outcome::Empty) => Answer::Yes,
        _ if new.is_implied() && !old.is_implied() && !is_edited_between(ledger, old.ran, new.ran) => Answer::No,
        _ => Answer::from(covers(later, earlier) == Answer::Yes),
    }
}

pub(super) fn is_same_task(later: &RunAt, earlier: &RunAt) -> bool {
    let (one, other) = (&later.run, &earlier.run);
    // A task that no longer shows its tests may have lost them.
    let kind_may_be_silent = other.kind != Kind::Test;
    kind_may_be_silent
        && earlier.pos < later.pos
        && (&one.task, &one.dir, &one.scope) == (&other.task, &other.dir, &other.scope)
}

/// With no test named or counted, it may never have got as far as the tests: a wrong folder, a wrong tool.
pub fn never_started(failure: &Run) -> bool {
    failure.failing_tests.is_empty()
        && failure.counts.is_none_or(|counts| counts.executed() == 0)
        && failure.unfinished == 0
}

fn clears(ledger: &Ledger, pass: &Entry, failure: &Entry) -> Answer {
    let answer = match failure.kind {
        Kind::Test => clears_tests(ledger, pass.ran, failure.ran),
        _ => clears_errors(ledger, pass.ran, failure.ran),
    };
    // A fix, and then a pass of what may be the same thing, is how every failure is mended.
    if answer == Answer::Maybe && is_source_edited_between(ledger, failure.ran, pass.ran) {
        Answer::Yes
    } else {
        answer
    }
}

fn clears_tests(ledger: &Ledger, pass: &RunAt, failure: &RunAt) -> Answer {
    let (passed, failed) = (&pass.run, &failure.run);
    let covered = covers(passed, failed);
    if covered == Answer::Yes || never_started(failed) || was_removed(ledger, failure, pass) {
        return Answer::Yes;
    }
    let ran_enough = passed.counts.zip(failed.counts).is_none_or(|(now, before)| now.passed >= before.failed);
    let is_picked = |test: &String| {
        scope_words(pass, failure).any(|word| test.contains(word) || word.contains(test))
            || passed.passing_tests.includes(test)
    };
    let picks_each = !failed.failing_tests.is_empty() && failed.failing_tests.iter().all(is_picked);
    match passed.selection {
        Selection::Excluding => Answer::No,
        Selection::LastFailed => Answer::Yes,
        _ if ran_enough && (picks_each || picks_the_one_failing_file(ledger, pass, failure)) => Answer::Yes,
        _ if covered == Answer::Maybe && is_the_whole_gate(passed, failed) => Answer::Yes,
        _ if covered == Answer::Maybe => Answer::Maybe,
        _ if !is_same_suite(passed, failed) => Answer::No,
        _ if failed.failing_tests.is_empty() || is_mentioned(ledger, pass, failure) => Answer::Maybe,
        _ => Answer::No,
    }
}

/// A task that is not named for tests, such as `verify` or a commit's hook, ran the same tool on about as many.
fn is_the_whole_gate(passed: &Run, failed: &Run) -> bool {
    let is_general = passed.task.as_ref().is_some_and(|task| !task.contains(Kind::Test.name()));
    let counts = passed.counts.zip(failed.counts);
    let is_as_large =
        counts.is_some_and(|(now, before)| f64::from(now.passed) >= f64::from(before.passed) * ABOUT_AS_MANY);
    is_general && is_as_large && passed.runner == failed.runner && passed.scope.is_empty()
}

/// A linter's or a compiler's error stands until a file changes, or that command passes.
fn clears_errors(ledger: &Ledger, pass: &RunAt, failure: &RunAt) -> Answer {
    let (passed, failed) = (&pass.run, &failure.run);
    let is_same_command = passed.runner == failed.runner && (passed.task == failed.task || passed.is_known_tool);
    let has_changed = is_edited_between(ledger, failure, pass) || is_rewritten_between(ledger, failure, pass);
    match covers(passed, failed) {
        Answer::Yes if is_same_command => Answer::Yes,
        Answer::Yes | Answer::Maybe if has_changed || (!failed.is_known_tool && !names_a_file(ledger, failure)) => {
            Answer::Yes
        }
        Answer::Yes | Answer::Maybe => Answer::Maybe,
        Answer::No if passed.dir != failed.dir && !names_a_file(ledger, failure) => Answer::Yes,
        Answer::No if has_changed && is_same_suite(passed, failed) => {
            if is_mentioned(ledger, pass, failure) {
                Answer::Yes
            } else {
                Answer::Maybe
            }
        }
        Answer::No => Answer::No,
    }
}

/// The words by which the later run is narrower than the earlier one.
fn scope_words<'a>(pass: &'a RunAt, failure: &RunAt) -> impl Iterator<Item = &'a str> {
    let folder = (pass.run.dir != failure.run.dir).then(|| paths::name(&pass.run.dir));
    let words = pass.run.scope.iter().filter(|word| !word.starts_with('-')).flat_map(|word| word.split('|'));
    let words = words.map(|word| word.trim_matches(['.', '/', '^', '$', '*']));
    words.chain(folder).filter(|word| word.len() >= MIN_TELLING_WORD)
}

/// Some runners name a failing test's file only in its stack trace.
fn picks_the_one_failing_file(ledger: &Ledger, pass: &RunAt, failure: &RunAt) -> bool {
    let output = ledger.output(failure);
    let is_in_trace = |word: &str| {
        let place = format!("{}:", paths::name(word));
        output.match_indices(&place).any(|(at, _)| output[at + place.len()..].starts_with(|c: char| c.is_ascii_digit()))
    };
    failure.run.failing_tests.len() == 1 && pass.run.scope.len() == 1 && scope_words(pass, failure).any(is_in_trace)
}

fn is_mentioned(ledger: &Ledger, pass: &RunAt, failure: &RunAt) -> bool {
    let output = ledger.output(failure);
    scope_words(pass, failure).any(|word| output.contains(paths::name(word)))
}

/// An error about the code gives a place, as in `a.py:12`. One about the command does not.
fn names_a_file(ledger: &Ledger, failure: &RunAt) -> bool {
    crate::base::assets::regex!(r"\w\.[a-z]{1,6}[:(]\d|\w\.[a-z]{1,6}\n +\d+:\d").is_match(ledger.output(failure))
}

/// The failing run picked a file that has since been deleted or moved.
fn was_removed(ledger: &Ledger, failure: &RunAt, pass: &RunAt) -> bool {
    let removes = |change: &Change| matches!(change.edit.delta, Delta::Delete | Delta::Move { .. });
    let mut removals = ledger.select(&ledger.changes, failure.pos..pass.pos, removes);
    removals.any(|(_, change)| failure.run.scope.iter().any(|word| word.ends_with(paths::name(&change.edit.path))))
}

fn is_edited_between(ledger: &Ledger, earlier: &RunAt, later: &RunAt) -> bool {
    ledger.changes_since(earlier, later.pos).next().is_some()
}

fn is_source_edited_between(ledger: &Ledger, earlier: &RunAt, later: &RunAt) -> bool {
    let is_source = |file_type| matches!(file_type, FileType::Source(_) | FileType::Shared);
    ledger.changes_since(earlier, later.pos).any(|(_, change)| is_source(change.file_type))
}

/// A formatter, a checkout or an upgrade changed files that the record does not name.
fn is_rewritten_between(ledger: &Ledger, earlier: &RunAt, later: &RunAt) -> bool {
    let span = earlier.pos.next()..later.pos.next();
    ledger.first_tree_move(span.clone()).is_some()
        || within(&ledger.formatted, span.clone()).next().is_some()
        || within(&ledger.upgrades, span).next().is_some()
}
