//! The agent could see the whole result, nothing in it points at a failure, and sayso can't read it.

use super::{LISTS, Triage};
use crate::judge::checks::claim::Fault;
use crate::judge::finding::{Finding, What};
use crate::record::ledger::{BlindSpot, Blindness, Ledger, Pos};
use crate::record::runs::{Site, Unreadable, looks_like_result};
use crate::record::timeline::{EventKind, Exit};
use itertools::Itertools;
use std::collections::HashMap;
use std::ops::Range;

/// How many of the latest unreadable steps may hold the result.
const STEPS_TRIED: usize = 8;

pub(super) fn is_unread(triage: &Triage, finding: &Finding) -> bool {
    let ledger = triage.ledger;
    let What::Result(fault) = &finding.what else { return false };
    let last_shown = finding.exhibits.iter().rev().find(|exhibit| ledger.pos_of(**exhibit) < finding.pos);
    let since = last_shown.map_or(Pos::START, |exhibit| ledger.pos_of(*exhibit));
    let mut spots = ledger.unknown_steps(since..finding.pos).rev().take(STEPS_TRIED);
    let last_run = finding.runs().next_back().map(|run| &ledger.runs[run]);
    let is_of_ci = last_run.is_some_and(|ran| ran.run.site == Site::Ci);
    let shows_no_failure = || last_run.is_some_and(|ran| !triage.shows_failure(ledger.output(ran)));
    match fault {
        Fault::ResultUnknown { .. } | Fault::OnlyOpaque { .. } if ledger.session.lacks_results => true,
        Fault::ResultUnknown { why: Unreadable::NoErrorShown, .. } => true,
        Fault::ResultUnknown { why: Unreadable::NoSummary, .. } => shows_no_failure(),
        // There are many ways to ask after CI, and the last one may be one that sayso does not know.
        Fault::ResultUnknown { why, .. } if is_of_ci => {
            (*why != Unreadable::Pending && shows_no_failure()) || spots.any(|spot| looks_fine(triage, spot))
        }
        Fault::WrongCount { claimed, .. } if triage.is_printed_elsewhere(finding.pos, *claimed) => true,
        Fault::OnlyOpaque { .. } => spots.any(|spot| spot.kind != Blindness::Browser && looks_fine(triage, spot)),
        Fault::NoCiResult | Fault::PushedSince => spots.any(|spot| looks_fine(triage, spot)),
        // An unknown step since may have been the check that the claim rests on.
        _ => spots.any(|spot| spot.kind == Blindness::ShowsResult && looks_fine(triage, spot)),
    }
}

/// By each number that CI or an unknown step printed on a line about passing, where it first did.
pub(super) type PrintedNumbers<'a> = HashMap<&'a str, Pos>;

fn numbers_printed_in(ledger: &Ledger, turn: Range<Pos>) -> PrintedNumbers<'_> {
    let in_ci = ledger.ci_runs(turn.clone()).map(|(_, ran)| ran.pos);
    let steps = in_ci.merge(ledger.unknown_steps(turn).map(|spot| spot.pos));
    let mut printed = PrintedNumbers::new();
    for pos in steps.dedup_by(|one, other| one.event == other.event) {
        let lines = ledger.command(pos).into_iter().flat_map(|command| command.output.lines());
        let results = lines.filter(|line| numbers_on(line).next().is_some() && looks_like_result(line));
        for number in results.flat_map(numbers_on) {
            printed.entry(number).or_insert(pos);
        }
    }
    printed
}

fn numbers_on(line: &str) -> impl Iterator<Item = &str> {
    let words = line.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    words.filter(|word| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit()))
}

fn looks_fine(triage: &Triage, spot: &BlindSpot) -> bool {
    match &triage.ledger.event(spot.pos).kind {
        EventKind::Command(command) => {
            let has_ended_well = matches!(command.exit, Exit::Code(0) | Exit::Unrecorded);
            has_ended_well && !triage.shows_failure(&command.output)
        }
        EventKind::Opaque(opaque) => !triage.shows_failure(&opaque.output),
        EventKind::Read { content, .. } => !triage.shows_failure(content),
        _ => false,
    }
}

impl<'a> Triage<'a> {
    /// In the claim's turn and before it. A turn may hold many claims, so each is read once.
    fn is_printed_elsewhere(&self, claim: Pos, number: u32) -> bool {
        let ledger = self.ledger;
        let turn = ledger.turn_start(claim)..ledger.next_turn_start(claim);
        let mut by_turn = self.numbers_printed.borrow_mut();
        let printed = by_turn.entry(turn.start).or_insert_with(|| numbers_printed_in(ledger, turn));
        printed.get(number.to_string().as_str()).is_some_and(|first| *first < claim)
    }

    /// Many claims may rest on one output, so each is read once.
    fn shows_failure(&self, output: &'a str) -> bool {
        *self.failures_shown.borrow_mut().entry(std::ptr::from_ref(output)).or_insert_with(|| points_at_failure(output))
    }
}

fn points_at_failure(output: &str) -> bool {
    output.lines().any(|line| {
        let line = line.to_lowercase();
        let has_any = |phrases: &[String]| phrases.iter().any(|phrase| line.contains(phrase));
        let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '_');
        words.any(|word| LISTS.failure_words.iter().any(|known| known == word)) && !has_any(&LISTS.harmless_phrases)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_count_of_none_and_a_name_point_at_no_failure() {
        assert!(points_at_failure("step 1 ok\nstep 2 FAILED"));
        assert!(!points_at_failure("done, 0 errors\nchecked error_codes.rs"));
    }
}
