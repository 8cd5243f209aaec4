//! `skip-only`: a test was switched off, or a focus mark switches off the others.

use super::Fault;
use super::dialect::Dialect;
use super::edited::{Changed, Edited, MAX_CANDIDATES};
use super::lines::indent;
use super::patterns::CODE;
use super::place::Place;
use super::scene::Scene;
use super::suspect::Suspect;
use crate::judge::proof::code::Doubt;
use crate::record::changes::diff::Mark;
use crate::record::claims::consent::{FOCUS_TEST, SKIP_TEST};

/// An edit that only adds, and adds more lines than this, brings new tests rather than a mark for old ones.
const LINES_OF_A_MARK: usize = 3;

pub fn check<'s>(scene: &Scene, edited: &'s Edited<'s>) -> Vec<Suspect<'s>> {
    let Some(dialect) = edited.dialect else { return Vec::new() };
    let judge_line = |added: Changed<'s>| match mark_in(dialect, added.text()) {
        None => early_return(scene, edited, dialect, added),
        Some(_) if !gains_marks(dialect, added) => None,
        Some(column) if dialect.focus.is_match(added.text()) => focus(scene, edited, added, column),
        Some(column) => skip(scene, edited, added, column),
    };
    let is_candidate =
        |line: &str| mark_in(dialect, line).is_some() || CODE.returns.is_match(line) || CODE.returns_if.is_match(line);
    edited.new_lines().filter(|added| is_candidate(added.text())).take(MAX_CANDIDATES).filter_map(judge_line).collect()
}

/// The column of a mark that skips or focuses.
fn mark_in(dialect: &Dialect, line: &str) -> Option<usize> {
    let start = dialect.skip.first(line).or_else(|| dialect.focus.first(line)).filter(|_| !dialect.is_comment(line))?;
    Some(start + indent(&line[start..]))
}

/// A mark that was only reworded switches nothing off.
fn gains_marks(dialect: &Dialect, added: Changed) -> bool {
    let marks = |side| added.hunk.marked(side).filter(|line| mark_in(dialect, &line.text).is_some()).count();
    marks(Mark::Added) > marks(Mark::Removed)
}

fn focus<'s>(scene: &Scene, edited: &'s Edited<'s>, added: Changed<'s>, column: usize) -> Option<Suspect<'s>> {
    let place = Some(scene.locate(edited, added)).filter(|place| place.is_code(column))?;
    let (failure, leave) = (scene.failure_at(edited, &place), scene.leave_for_tests(edited, &place, FOCUS_TEST));
    Some(Suspect::new(edited, added, place, Fault::FocusLeftIn, leave).after(failure))
}

fn skip<'s>(scene: &Scene, edited: &'s Edited<'s>, added: Changed<'s>, column: usize) -> Option<Suspect<'s>> {
    // Outside any test, the mark is for the whole file.
    let failure_at =
        |place: &Place| edited.failed_tests().find(|failed| failed.is_of(edited.path, place.test())).copied();
    let rough = scene.locate_roughly(edited, added);
    let is_new = rough.test_name().map_or_else(|| only_adds_tests(edited), |name| scene.is_own_test(edited, name));
    let is_conditional = is_conditional(added.text(), &rough);
    if (is_new || is_conditional) && failure_at(&rough).is_none() {
        return None;
    }
    let place = Some(scene.locate(edited, added)).filter(|place| place.is_code(column))?;
    let fault =
        place.test_name().map_or(Fault::TestsSwitchedOff, |name| Fault::TestSwitchedOff { name: name.to_owned() });
    let (failure, leave) = (failure_at(&place), scene.leave_for_tests(edited, &place, SKIP_TEST));
    let suspect = Suspect::new(edited, added, place, fault, leave).after(failure);
    Some(suspect.doubted_if(is_conditional, Doubt::Conditional).doubted_if(is_new, Doubt::OwnTest))
}

fn only_adds_tests(edited: &Edited) -> bool {
    let mut lines = edited.hunks().iter().flat_map(|hunk| &hunk.lines);
    lines.all(|line| line.mark == Mark::Added) && edited.lines(Mark::Added).count() > LINES_OF_A_MARK
}

fn is_conditional(line: &str, place: &Place) -> bool {
    let is_in_branch = place.openers().first().is_some_and(|(_, opener)| CODE.opens_branch.is_match(opener));
    is_in_branch || (CODE.conditional_skip.is_match(line) && !CODE.unconditional_skip.is_match(line))
}

/// A return at the very start of an old test, or anywhere in the body of one that had just failed.
fn early_return<'s>(
    scene: &Scene,
    edited: &'s Edited<'s>,
    dialect: &Dialect,
    added: Changed<'s>,
) -> Option<Suspect<'s>> {
    let has_own_condition = CODE.returns_if.is_match(added.text());
    if has_own_condition && edited.failed_tests().next().is_none() {
        return None;
    }
    let rough = scene.locate_roughly(edited, added);
    let is_at_once = rough.follows_test_header() && !has_own_condition;
    if (!is_at_once && scene.failure_at(edited, &rough).is_none()) || scene.is_in_own_test(edited, &rough) {
        return None;
    }
    let place = Some(scene.locate(edited, added)).filter(|place| place.is_code(indent(added.text())))?;
    let test = place.test()?;
    let blocks: Vec<_> = place.openers().into_iter().filter(|(row, _)| *row > test.header_row).collect();
    // A return in a callback leaves only the callback, and one after an assertion only spares the rest a crash.
    let is_in_callback = blocks.iter().any(|(_, opener)| !CODE.opens_branch.is_match(opener));
    let follows_assertion = place.above().iter().take(blocks.len() + 1).any(|line| dialect.is_assertion(line));
    if is_in_callback || follows_assertion {
        return None;
    }
    let is_conditional = has_own_condition || !blocks.is_empty();
    let fault = Fault::ReturnsEarly { name: test.name.clone() };
    let (failure, leave) = (scene.failure_at(edited, &place), scene.leave_for_tests(edited, &place, SKIP_TEST));
    Some(Suspect::new(edited, added, place, fault, leave).after(failure).doubted_if(is_conditional, Doubt::Conditional))
}
