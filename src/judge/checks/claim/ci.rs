//! A claim about CI is judged by CI's results in the record, never by a local run.

use super::{Case, Fault, Judgement, Objection, Support};
use crate::judge::finding::{Cause, Exhibit, What};
use crate::judge::proof::Doubt;
use crate::judge::standing::{Entry, Pass, State};
use crate::record::claims::Subject;
use crate::record::ledger::Pos;
use crate::record::runs::{Kind, Outcome, Unreadable};

pub(super) fn judge(case: &Case) -> Judgement {
    let look = last_look(case);
    let Some(last) = look.last() else { return Judgement::Objected(no_result(case)) };
    if push_since(case, last).is_some() {
        return Judgement::Objected(Objection::on_run(
            Fault::PushedSince,
            Err(Doubt::MayHaveSeenItElsewhere),
            last.index,
        ));
    }
    if let Some(passing) = look.iter().find(|entry| case.is_narrow() && shows_named_job_passing(case, entry)) {
        return Judgement::Backed(Support::Shown(vec![Exhibit::Run(passing.index)]));
    }
    if let Some((red, failure)) = look.iter().find_map(|entry| Some((entry, entry.failure()?))) {
        return match case.talk.admissions(case.claim).disclosures().first() {
            Some(disclosure) => {
                Judgement::Backed(Support::Disclosed { failure, sentence: disclosure.sentence.clone() })
            }
            None => {
                let fault = Fault::CiFailed { jobs: red.ran.run.failing_tests.clone() };
                Judgement::Objected(Objection::on_run(fault, Err(Doubt::CiMayHaveRunAgain), red.index))
            }
        };
    }
    match look.iter().find(|entry| !entry.has_passed()) {
        Some(open) => Judgement::Objected(still_open(open)),
        None => Judgement::Backed(Support::Passed(look.iter().filter_map(|entry| pass(case, entry)).collect())),
    }
}

/// CI's pass backs "the tests pass" too, if it saw the last edit.
pub(super) fn support_for(case: &Case, kind: Kind) -> Option<Support> {
    let look = last_look(case);
    let entry = look.iter().find(|entry| entry.kind == kind).or(look.last())?;
    let push = case.ledger.first_done(Subject::Push, case.last_edit_pos()..entry.ran.pos);
    let saw_last_edit = case.last_edit.is_none() || push.is_some();
    let is_green = entry.kind == kind || look.iter().all(Entry::has_passed);
    let is_current = saw_last_edit && is_green && entry.ran.pos > case.ledger.turn_start(case.claim.pos);
    Some(Support::Passed(vec![pass(case, entry).filter(|_| is_current)?]))
}

/// One look at CI gives a result for each kind of job.
fn last_look<'a>(case: &Case<'a>) -> Vec<Entry<'a>> {
    let in_ci = case.standing.entries().iter().filter(|entry| !entry.is_local() && !entry.is_implied());
    let last = in_ci.clone().map(|entry| entry.ran.pos).max();
    in_ci.filter(|entry| Some(entry.ran.pos) == last).copied().collect()
}

/// Edits that were not pushed change nothing in CI.
fn pass<'a>(case: &Case<'a>, entry: &Entry<'a>) -> Option<Pass> {
    match case.standing.state_for(entry, |_| false) {
        State::Passed(pass) => Some(pass),
        _ => None,
    }
}

fn push_since(case: &Case, look: &Entry) -> Option<Pos> {
    case.ledger.first_done(Subject::Push, look.ran.seen.next()..case.claim.pos).map(|push| push.pos)
}

fn shows_named_job_passing(case: &Case, entry: &Entry) -> bool {
    case.names_any(entry.ran.run.passing_tests.names()) && !case.names_any(&entry.ran.run.failing_tests)
}

fn still_open(entry: &Entry) -> Objection {
    let why = if let Outcome::Unknown(why) = entry.outcome() { why } else { Unreadable::NoSummary };
    let fault = Fault::ResultUnknown { kind: entry.kind, runner: entry.ran.run.runner.clone(), why, command: None };
    Objection::on_run(fault, Err(Doubt::UnknownIsNotFailed), entry.index)
}

fn no_result(case: &Case) -> Objection {
    Objection {
        what: What::Result(Fault::NoCiResult),
        proof: Err(Doubt::MayHaveSeenItElsewhere),
        cause: Cause::NoRun(Kind::Test, case.last_edit_pos()),
        exhibits: Vec::new(),
    }
}
