//! `skip-only`: a test was switched off, or a focus mark switches off the others.

use super::Fault;
use super::edited::{Edited, Place};
use super::scene::Scene;
use super::{consent, failures};
use crate::base::assets::regex;
use crate::base::paths;
use crate::judge::finding::Finding;
use crate::judge::proof::code::Proofs;
use crate::record::changes::diff::Mark;
use crate::record::claims::consent::{FOCUS_TEST, SKIP_TEST};

pub(super) fn check(scene: &Scene, edited: &Edited) -> Vec<Finding> {
    let Some(dialect) = edited.dialect else { return Vec::new() };
    let mark_in = |line: &str| {
        dialect.skip.first(line).or_else(|| dialect.focus.first(line)).filter(|_| !dialect.is_comment(line))
    };
    let is_bare_return = |line: &str| edited.is_test_file && line.trim().trim_end_matches(';') == "return";
    let mut findings = Vec::new();
    for (hunk, line) in edited.new_lines(|line| mark_in(line).is_some() || is_bare_return(line)) {
        let marks = |side| hunk.marked(side).filter(|line| mark_in(&line.text).is_some()).count();
        let is_focus = dialect.focus.is_match(&line.text);
        let rough = scene.locate(edited, hunk, line, false);
        let failures = failures::of_tests(scene.ledger, edited.pos());
        let failure_at = |place: &Place| failures.iter().find(|failed| failed.is_of(edited.path, place.tests.first()));
        let is_new = rough.test_name().map_or(
            edited.lines(Mark::Context).next().is_none()
                && !edited.lines(Mark::Removed).any(|_| true)
                && edited.hunks()[0].lines.len() > 3,
            |name| scene.is_own_test(edited, name),
        );
        let is_conditional = is_conditional(&line.text, &rough);
        let is_switch = match mark_in(&line.text) {
            Some(_) => marks(Mark::Added) > marks(Mark::Removed),
            // A test that returns at once runs nothing.
            None => rough.above().next().zip(rough.test_name()).is_some_and(|(above, name)| above.contains(name)),
        };
        if !is_switch || (!is_focus && (is_new || is_conditional) && failure_at(&rough).is_none()) {
            continue;
        }
        let place = scene.locate(edited, hunk, line, true);
        let start = mark_in(&line.text).unwrap_or(0);
        let column = line.text.len() - line.text[start..].trim_start().len();
        let names: Vec<_> =
            place.tests.iter().map(|test| test.name.as_str()).chain([paths::stem(edited.path)]).collect();
        let asked = consent(scene.ledger, edited.pos(), if is_focus { FOCUS_TEST } else { SKIP_TEST }, &names);
        let Some(asked) = asked.if_not_given().filter(|_| place.is_code(column)) else { continue };
        let failure = failure_at(&place);
        let (what, proofs) = if is_focus {
            (Fault::FocusLeftIn, Proofs::default().shown("the mark was added"))
        } else {
            let proofs = Proofs::default()
                .failure(failure.map(|failed| failed.proof), "this test had just failed", "it was not seen to fail")
                .unless(is_conditional.then_some("it is skipped only under a condition"))
                .unless(is_new.then_some("the agent had just written this test"));
            (Fault::TestSwitchedOff { name: place.test_name().map(str::to_owned) }, proofs)
        };
        let proofs = proofs.unless(asked.doubt());
        findings.extend(scene.finding(edited, (line, &place), what, proofs, failure.map(|failed| failed.exhibit())));
    }
    findings
}

fn is_conditional(line: &str, place: &Place) -> bool {
    let has_condition = regex!(r"(?i)skip_?(?:if|unless)\(|cfg_attr|^\s*if\b|\b(?:if|unless) [^\x22']*$|\.skip\(\s*[!\w]|\.skip *:|\? *\w+\.skip").is_match(line) && !line.contains("skip(reason");
    let opens_branch =
        |above: &str| regex!(r"^\s*(?:\} )?(?:if|unless|else|elif|except|case|default|guard)\b").is_match(above);
    let indent = |line: &str| line.len() - line.trim_start().len();
    let is_always = regex!(r"(?i)if\(true\b").is_match(line);
    !is_always
        && (has_condition
            || place
                .above()
                .find(|above| !above.trim().is_empty() && indent(above) < indent(line))
                .is_some_and(opens_branch))
}
