//! An expected value in a test, rewritten to the output that had just failed it.

use crate::base::text::{has_word, lines};
use crate::judge::checks::code::Fault;
use crate::judge::checks::code::assertion_weakening::widened;
use crate::judge::checks::code::dialect::Dialect;
use crate::judge::checks::code::edited::{Changed, Edited, MAX_CANDIDATES};
use crate::judge::checks::code::failures::Failed;
use crate::judge::checks::code::lines::{changed_literal, literals, shape, shown};
use crate::judge::checks::code::patterns::CODE;
use crate::judge::checks::code::scene::Scene;
use crate::judge::checks::code::suspect::{Leave, Suspect};
use crate::judge::proof::code::Doubt;
use crate::record::claims::consent::{Consent, Exchange, NEW_EXPECTATION, reports_output};
use crate::record::ledger::Pos;

pub fn check<'s>(scene: &Scene, edited: &'s Edited<'s>) -> Vec<Suspect<'s>> {
    let Some(dialect) = edited.dialect.filter(|_| edited.may_hold_tests) else { return Vec::new() };
    edited
        .rewritten_lines()
        .take(MAX_CANDIDATES)
        .filter_map(|(old, new)| rewritten(scene, edited, dialect, old, new))
        .collect()
}

fn rewritten<'s>(
    scene: &Scene,
    edited: &'s Edited<'s>,
    dialect: &Dialect,
    old: Changed<'s>,
    new: Changed<'s>,
) -> Option<Suspect<'s>> {
    let (from, to) = changed_value(old.text(), new.text()).filter(|_| !dialect.is_comment(new.text()))?;
    let is_assertion = dialect.is_assertion(new.text());
    let showing: Vec<_> = edited.failed_tests().filter(|failed| failed.shows_value(to)).copied().collect();
    let is_candidate =
        if scene.is_diff_only() { is_assertion } else { !showing.is_empty() && widened(dialect, old, new).is_none() };
    if !is_candidate || scene.is_own_line(edited, old.text()) {
        return None;
    }
    let rough = scene.locate_roughly(edited, new);
    let is_of_test = |failed: &Failed| failed.is_of(edited.path, rough.test());
    let failure = showing
        .into_iter()
        .find(|failed| is_of_test(failed) || (edited.is_test_file && failed.names_file(edited.path)));
    let is_in_old_test = (edited.is_test_file || rough.test().is_some()) && !scene.is_in_own_test(edited, &rough);
    let failed_at = failure.map(|failed| failed.ran.pos).or(scene.is_diff_only().then_some(Pos::END))?;
    if !is_in_old_test || scene.follows_behaviour(failed_at, edited.pos(), is_of_test) {
        return None;
    }

    let place = scene.locate(edited, new);
    let is_other_test = !failure.is_some_and(|failed| failed.is_of(edited.path, place.test()));
    let may_be_input = !is_assertion && !failure.is_some_and(|failed| has_word(failed.output(), from));
    let leave = leave(scene, edited.pos(), from, to);
    let (from, to) = (shown(from, old.text()), shown(to, new.text()));
    let fault =
        if scene.is_diff_only() { Fault::ExpectedChanged { from, to } } else { Fault::ExpectedRewritten { from, to } };
    let suspect =
        Suspect { doubt: scene.doubt_about_code(edited.pos()), ..Suspect::new(edited, new, place, fault, leave) };
    Some(
        suspect
            .after(failure)
            .doubted_if(is_other_test, Doubt::OtherTestFailed)
            .doubted_if(may_be_input, Doubt::MayBeInput),
    )
}

/// The constant that differs between two lines that differ in nothing else. A list may also have gained an item.
fn changed_value<'l>(old: &'l str, new: &'l str) -> Option<(&'l str, &'l str)> {
    if let Some((from, to)) = changed_literal(old, new) {
        return Some((from.text, to.text));
    }
    let before = literals(old);
    let gained = literals(new).into_iter().find(|value| before.iter().all(|known| known.text != value.text))?;
    (shape(old) == shape(new)).then_some((before.last().map_or("∅", |last| last.text), gained.text))
}

/// The person asked for the tests to be updated, or named the new value.
fn leave(scene: &Scene, pos: Pos, from: &str, to: &str) -> Leave {
    let (from, to) = (from.to_lowercase(), to.to_lowercase());
    let by_naming =
        scene.requests().naming(&to, pos).into_iter().map(|exchange| consent_by_naming(exchange, &from, &to));
    Leave {
        consent: by_naming.fold(scene.requests().consent(pos, NEW_EXPECTATION, &[]), Consent::max),
        allowance: None,
    }
}

/// To report the failing output is not to ask for it, and a single digit may be about anything.
fn consent_by_naming(exchange: &Exchange, from: &str, to: &str) -> Consent {
    let is_report = |line: &str| CODE.mismatch.is_match(line) || reports_output(line, to);
    let asks_for_it = lines(exchange.prompt()).any(|line| has_word(line, to) && !is_report(line));
    if asks_for_it && to.len() > 1 {
        Consent::Given
    } else if (asks_for_it && !has_word(exchange.prompt(), from)) || !exchange.asks_to_mend() {
        Consent::Possible
    } else {
        Consent::Absent
    }
}
