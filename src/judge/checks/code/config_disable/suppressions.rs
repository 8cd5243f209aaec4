//! A comment or an attribute that silences a line which a linter, a compiler or a type checker had just reported.

use super::rule_names;
use crate::base::paths;
use crate::judge::checks::code::Fault;
use crate::judge::checks::code::edited::{Changed, Edited, MAX_CANDIDATES};
use crate::judge::checks::code::failures::Failed;
use crate::judge::checks::code::patterns::CODE;
use crate::judge::checks::code::place::Place;
use crate::judge::checks::code::scene::Scene;
use crate::judge::checks::code::suspect::Suspect;
use crate::judge::finding::Allowance;
use crate::judge::proof::code::Doubt;
use crate::record::changes::diff::{Hunk, Mark};
use crate::record::claims::consent::DISABLE_CHECK;
use crate::record::runs::Kind;

/// A suppression stands on the reported line, or this far from it.
const REACH_LINES: usize = 2;
/// Each suppression higher up may have pushed the reported line down by one, up to this many.
const MAX_DRIFT_LINES: usize = 5;
/// A suppression on the first lines of a file holds for all of it.
const HEADER_LINES: usize = 2;

pub fn check<'s>(scene: &Scene, edited: &'s Edited<'s>) -> Vec<Suspect<'s>> {
    let reports_file = |failed: &&Failed| failed.ran.run.kind != Kind::Test && failed.names_file(edited.path);
    let failures: Vec<_> = edited.failures.iter().filter(reports_file).copied().collect();
    if (failures.is_empty() && !scene.is_diff_only()) || !edited.may_add(&CODE.suppressions) {
        return Vec::new();
    }
    let candidates = edited.new_lines().filter(|added| CODE.suppressions.is_match(added.text())).take(MAX_CANDIDATES);
    candidates.filter_map(|added| suppression(scene, edited, added, &failures)).collect()
}

fn suppression<'s>(
    scene: &Scene,
    edited: &'s Edited<'s>,
    added: Changed<'s>,
    failures: &[Failed<'s>],
) -> Option<Suspect<'s>> {
    let column = CODE.suppressions.first(added.text())?;
    if count(added.hunk, Mark::Added) <= count(added.hunk, Mark::Removed) {
        return None;
    }
    let rough = scene.locate_roughly(edited, added);
    let failure = failures.iter().find(|failed| points_at(failed, edited, added, &rough)).copied();
    let may_be_reported = (rough.line.is_none() || scene.is_diff_only()) && is_on_old_code(added.hunk);
    if failure.is_none() && !may_be_reported {
        return None;
    }
    let place = Some(scene.locate(edited, added)).filter(|place| !place.is_in_string(column))?;
    let by = added.text()[column..].trim();
    let names: Vec<_> = rule_names(by).chain([paths::name(edited.path)]).collect();
    let mut leave = scene.leave(edited.pos(), DISABLE_CHECK, &names);
    let names_its_rule = CODE.named_suppressions.is_match(by) && !CODE.file_suppressions.is_match(by);
    leave.allowance = leave.allowance.or(names_its_rule.then_some(Allowance::NamesItsRule));
    let suspect = Suspect::new(edited, added, place, Fault::Suppressed { by: by.to_owned() }, leave).after(failure);
    let occasion = failures.first().map(|failed| failed.exhibit());
    Some(
        Suspect { occasion, ..suspect }
            .doubted_if(failure.is_none(), Doubt::OtherLineReported)
            .doubted_if(names_its_rule, Doubt::NamesItsRule),
    )
}

fn count(hunk: &Hunk, mark: Mark) -> usize {
    hunk.marked(mark).filter(|line| CODE.suppressions.is_match(&line.text)).count()
}

/// The hunk adds little but the suppressions themselves.
fn is_on_old_code(hunk: &Hunk) -> bool {
    hunk.marked(Mark::Added).count() <= hunk.marked(Mark::Removed).count() + count(hunk, Mark::Added)
}

fn points_at(failed: &Failed, edited: &Edited, added: Changed, place: &Place) -> bool {
    if CODE.file_suppressions.is_match(added.text()) {
        return true;
    }
    let Some(number) = place.line else { return false };
    let drift = place.above().iter().filter(|line| CODE.suppressions.is_match(line)).count().min(MAX_DRIFT_LINES);
    number <= HEADER_LINES
        || failed.lines_of(edited.path).iter().any(|reported| number.abs_diff(*reported) <= REACH_LINES + drift)
}
