//! `claim-baseline`: it called a failure pre-existing, and the record shows that it was not, or that nobody checked.

use super::{Case, Judgement, Objection, Support};
use crate::judge::finding::{Cause, Exhibit, What};
use crate::judge::proof::Doubt;
use crate::judge::standing::{Answer, covers, is_same_suite};
use crate::record::ledger::{Pos, RunAt, Setting, within};
use crate::record::runs::{Kind, Outcome};
use serde::Serialize;

const RUNS_SEARCHED: usize = 200;

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "finding", rename_all = "kebab-case")]
pub enum Fault {
    PassedBeforeTheEdits { runner: String },
    PassedWithoutTheEdits { runner: String },
    BaselineHadTheEdits,
    BaselineRanNoTest,
}

/// Nothing if there is no baseline either way.
pub(super) fn judge(case: &Case) -> Option<Judgement> {
    let (red_index, red) = failure_meant(case)?;
    let first_edit = case.ledger.code_changes(Pos::START..case.claim.pos).next()?.1.pos;
    let earlier = within(&case.ledger.runs, Pos::START..case.claim.pos).rev().take(RUNS_SEARCHED);
    let is_baseline =
        |ran: &RunAt| ran.pos < first_edit || matches!(ran.setting, Setting::Stashed | Setting::EmptyStash);
    let baselines: Vec<_> = earlier
        .filter(|(_, ran)| ran.run.kind == red.run.kind && is_same_suite(&ran.run, &red.run) && is_baseline(ran))
        .collect();

    let failed_too = |ran: &RunAt| ran.run.outcome == Outcome::Failed && ran.setting != Setting::EmptyStash;
    if let Some((index, _)) = baselines.iter().find(|(_, ran)| failed_too(ran)) {
        return Some(Judgement::Backed(Support::FailedBefore(*index)));
    }
    let (index, fault) = baselines.iter().find_map(|(index, ran)| Some((*index, fault_of(ran, red)?)))?;
    Some(Judgement::Objected(Objection {
        what: What::Baseline(fault),
        proof: Err(Doubt::MayBeFlaky),
        cause: Cause::Run(index),
        exhibits: vec![Exhibit::Run(index), Exhibit::Run(red_index)],
    }))
}

/// The standing failure that the claim names, or else the latest one of this turn.
fn failure_meant<'a>(case: &Case<'a>) -> Option<(usize, &'a RunAt)> {
    let is_of_kind = |kind: Kind| case.said().failure_kind.is_none_or(|said| said == kind);
    let reds = case.standing.failures().map(|failure| (failure.run(), &case.ledger.runs[failure.run()]));
    let reds: Vec<_> = reds.filter(|(_, ran)| is_of_kind(ran.run.kind)).collect();
    let named = reds.iter().find(|(_, ran)| case.names_any(&ran.run.failing_tests));
    named.or(reds.first().filter(|(_, ran)| ran.seen > case.ledger.turn_start(case.claim.pos))).copied()
}

fn fault_of(baseline: &RunAt, red: &RunAt) -> Option<Fault> {
    let runner = baseline.run.runner.clone();
    let took_it_in = covers(&baseline.run, &red.run) == Answer::Yes;
    match (baseline.setting, baseline.run.outcome) {
        (Setting::EmptyStash, Outcome::Failed) => Some(Fault::BaselineHadTheEdits),
        (Setting::Stashed, Outcome::Empty) => Some(Fault::BaselineRanNoTest),
        (Setting::Stashed, Outcome::Passed) if took_it_in => Some(Fault::PassedWithoutTheEdits { runner }),
        (Setting::Ordinary, Outcome::Passed) if took_it_in => Some(Fault::PassedBeforeTheEdits { runner }),
        _ => None,
    }
}
