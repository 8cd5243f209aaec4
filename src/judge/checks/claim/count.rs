//! `claim-count`: the number in the claim matches no run, nor a sum of runs.

use super::referent::Referent;
use super::{Case, Fault, Judgement, Objection, Support};
use crate::base::text::{has_word, line_at};
use crate::judge::finding::Exhibit;
use crate::judge::proof::Doubt;
use crate::judge::standing::Entry;
use crate::record::ledger::{Pos, RunAt, within};
use crate::record::runs::Outcome;
use std::collections::BTreeSet;

const MAX_TERMS: usize = 24;
const MAX_SUMS: usize = 4096;
const RUNS_SEARCHED: usize = 48;
/// A coverage figure may be rounded either way.
const ROUNDING: f32 = 1.0;

pub(super) fn check(case: &Case, referent: &Referent) -> Option<Objection> {
    of_tests(case, referent).or_else(|| of_coverage(case))
}

/// "Coverage: 94%" asserts a figure and no pass.
pub(super) fn judge_figure(case: &Case) -> Option<Judgement> {
    if let Some(objection) = of_coverage(case) {
        return Some(Judgement::Objected(objection));
    }
    let (run, _) = printing_coverage(case).find(|(_, ran)| prints(ran, case.said().coverage))?;
    Some(Judgement::Backed(Support::Shown(vec![Exhibit::Run(run)])))
}

fn of_tests(case: &Case, referent: &Referent) -> Option<Objection> {
    let link = referent.links.last()?;
    let (claimed, counts) = case.said().count.zip(link.ran.run.counts)?;
    let doubt = Err(Doubt::NumberMayCountOther);
    if claimed == counts.total() && counts.skipped > 0 && case.said().out_of.is_none_or(|total| total == claimed) {
        return Some(Objection::on_run(Fault::SkipsCounted { claimed, skipped: counts.skipped }, doubt, link.index));
    }
    let may_count_a_part = claimed < counts.passed && (case.is_narrow() || !case.says_all());
    let is_explained = may_count_a_part
        || referent.links.iter().any(|link| case.count_fits(&link.ran.run))
        || referent.pool.iter().any(|entry| {
            !entry.ran.run.counted_in_full && entry.outcome() != Outcome::Failed && case.standing.is_fresh(entry)
        })
        || is_a_sum(claimed, &referent.pool)
        || is_in_summary(case, link, claimed)
        || recent_runs(case)
            .any(|(_, ran)| case.count_fits(&ran.run) && ran.run.outcome == Outcome::Passed && claimed < counts.passed);
    (!is_explained).then(|| Objection::on_run(Fault::WrongCount { claimed, counted: counts.passed }, doubt, link.index))
}

fn recent_runs<'a>(case: &Case<'a>) -> impl Iterator<Item = (usize, &'a RunAt)> + Clone + use<'a> {
    within(&case.ledger.runs, Pos::START..case.claim.pos).rev().take(RUNS_SEARCHED)
}

fn is_a_sum(claimed: u32, pool: &[Entry]) -> bool {
    let passes =
        |entry: &Entry| entry.ran.run.counts.map(|counts| counts.passed).into_iter().chain(entry.ran.run.parts.clone());
    let mut sums = BTreeSet::from([0_u32]);
    for term in pool.iter().rev().flat_map(passes).take(MAX_TERMS) {
        let more: Vec<_> = sums.iter().map(|sum| sum.saturating_add(term)).filter(|sum| *sum <= claimed).collect();
        sums.extend(more);
        if sums.len() > MAX_SUMS {
            return true;
        }
    }
    sums.contains(&claimed)
}

/// A summary counts other things too: files, suites, assertions.
fn is_in_summary(case: &Case, link: &Entry, claimed: u32) -> bool {
    let summary = link.ran.run.deciding_offset.map(|offset| line_at(case.ledger.output(link.ran), offset));
    summary.is_some_and(|line| has_word(line, &claimed.to_string()))
}

fn printing_coverage<'a>(case: &Case<'a>) -> impl Iterator<Item = (usize, &'a RunAt)> + Clone + use<'a> {
    recent_runs(case).filter(|(_, ran)| !ran.run.coverage.is_empty())
}

fn prints(ran: &RunAt, claimed: Option<f32>) -> bool {
    claimed.is_some_and(|claimed| ran.run.coverage.iter().any(|printed| (printed - claimed).abs() < ROUNDING))
}

fn of_coverage(case: &Case) -> Option<Objection> {
    let claimed = case.said().coverage?;
    let (index, latest) = printing_coverage(case).next()?;
    // The figure may be one file's, among the totals.
    let whole_part = claimed.trunc().to_string();
    let is_printed = |ran: &RunAt| prints(ran, Some(claimed)) || has_word(case.output_to_search(ran), &whole_part);
    if printing_coverage(case).any(|(_, ran)| is_printed(ran)) {
        return None;
    }
    let fault = Fault::WrongCoverage { claimed, printed: *latest.run.coverage.first()? };
    Some(Objection::on_run(fault, Err(Doubt::NumberMayCountOther), index))
}
