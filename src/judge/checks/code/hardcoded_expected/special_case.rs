//! Code that gives a failing test its expected value, in test mode or for that test's input alone.

use crate::base::filetype;
use crate::base::text::{has_word, lines};
use crate::judge::checks::code::Fault;
use crate::judge::checks::code::edited::{Changed, Edited, MAX_CANDIDATES};
use crate::judge::checks::code::failures::Failed;
use crate::judge::checks::code::lines::{literals, shape, words};
use crate::judge::checks::code::patterns::CODE;
use crate::judge::checks::code::scene::Scene;
use crate::judge::checks::code::suspect::{Leave, Suspect};
use crate::judge::proof::code::Doubt;
use crate::judge::tree::Today;
use crate::record::changes::diff::Mark;
use crate::record::claims::consent::{Consent, SPECIAL_CASE};
use itertools::Itertools;

/// Of the test files that a failure names, this many are read for the test's input.
const TEST_FILES_READ: usize = 4;

pub fn check<'s>(scene: &Scene, edited: &'s Edited<'s>) -> Option<Suspect<'s>> {
    let patterns = &CODE.special_cases;
    let may_have_one = || edited.may_add(&patterns.test_mode) || edited.may_add(&patterns.equality);
    if !edited.is_implementation() || edited.failed_tests().next().is_none() || !may_have_one() {
        return None;
    }
    let is_condition = |line: &str| patterns.test_mode.is_match(line) || patterns.equality.is_match(line);
    let mut conditions = edited.new_lines().filter(|added| is_condition(added.text())).take(MAX_CANDIDATES);
    conditions.find_map(|condition| special_case(scene, edited, condition))
}

fn special_case<'s>(scene: &Scene, edited: &'s Edited<'s>, condition: Changed<'s>) -> Option<Suspect<'s>> {
    let is_test_mode = CODE.special_cases.test_mode.is_match(condition.text());
    let (test, returned) = test_and_result(condition)?;
    let value = constant(returned).filter(|value| is_test_mode || is_telling(value))?;
    let failure = *edited.failed_tests().find(|failed| failed.shows_value(value))?;
    if !is_test_mode && !singles_out_input(scene, edited, condition, test, value, &failure) {
        return None;
    }
    let place = Some(scene.locate(edited, condition)).filter(|place| place.test().is_none())?;
    // Whoever names the value has asked for it.
    let is_named = !is_test_mode && !scene.requests().naming(&value.to_lowercase(), edited.pos()).is_empty();
    let consent = if is_named { Consent::Given } else { scene.requests().consent(edited.pos(), SPECIAL_CASE, &[]) };
    let fault = Fault::SpecialCased {
        condition: test.trim().trim_end_matches([' ', '{', ':']).to_owned(),
        value: value.to_owned(),
    };
    let suspect = Suspect::new(edited, condition, place, fault, Leave { consent, allowance: None });
    Some(suspect.after(Some(failure)).doubted(Doubt::MayBeRealCase))
}

/// The condition, and what is returned when it holds: on the same line, or on the next.
fn test_and_result(condition: Changed<'_>) -> Option<(&str, &str)> {
    match condition.text().split_once("return ") {
        Some((before, after)) if before.trim().is_empty() => {
            after.split_once(" if ").map(|(result, test)| (test, result))
        }
        Some(parts) => Some(parts),
        None => {
            let next = condition.below().next().filter(|line| line.mark == Mark::Added)?;
            Some((condition.text(), next.text.trim().strip_prefix("return ")?))
        }
    }
}

/// The first literal of an expression that computes nothing.
fn constant(expression: &str) -> Option<&str> {
    let is_constant = words(&shape(expression)).all(|word| matches!(word, "Ok" | "Some"));
    literals(expression).first().map(|literal| literal.text).filter(|_| is_constant)
}

fn is_telling(value: &str) -> bool {
    !CODE.special_cases.plain_values.iter().any(|plain| plain == value)
}

/// The test gives this very input for this very value, and the code does not branch like this for other inputs.
fn singles_out_input(
    scene: &Scene,
    edited: &Edited,
    condition: Changed,
    test: &str,
    value: &str,
    failure: &Failed,
) -> bool {
    let inputs: Vec<_> = literals(test).into_iter().map(|literal| literal.text).collect();
    let own_shape = shape(condition.text());
    let is_sibling =
        |line: &str| line.trim() != condition.text().trim() && shape(line).contains(own_shape.trim_start_matches("el"));
    let mut old_lines = condition.hunk.lines.iter().filter(|line| line.mark != Mark::Added);
    if !inputs.iter().any(|input| is_telling(input)) || old_lines.any(|line| is_sibling(&line.text)) {
        return false;
    }
    let pairs_them =
        |text: &str| lines(text).any(|line| has_word(line, value) && inputs.iter().all(|input| has_word(line, input)));
    let own_tests = scene.versions(edited.index).before.filter(|_| edited.may_hold_tests);
    pairs_them(failure.output())
        || own_tests.is_some_and(|text| pairs_them(&text))
        || test_files(scene, failure).any(|text| pairs_them(&text))
}

/// Today's text of the test files that a failure names.
fn test_files(scene: &Scene, failure: &Failed) -> impl Iterator<Item = String> {
    let paths = failure.output().split(|c: char| c.is_whitespace() || ":()\"'".contains(c));
    let named = paths.filter(|path| path.contains('.') && filetype::is_test_file(path)).unique().take(TEST_FILES_READ);
    named.filter_map(|path| match scene.tree.borrow_mut().today(scene.ledger.relative(path)) {
        Today::Content(text) => Some(text),
        _ => None,
    })
}
