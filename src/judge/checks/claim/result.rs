//! A claim that tests, a build, a linter or a type check pass: the checks in the order in which they are asked.

use super::referent::Referent;
use super::{Case, Judgement, Objection, Support, ci, count, empty_run, no_run, scope, stale, unreadable, vs_fail};
use crate::judge::standing::{Entry, Pass, State};
use crate::record::ledger::{Pos, within};
use crate::record::runs::{Kind, Outcome, Unreadable};

pub(super) fn judge(case: &Case, kind: Kind) -> Judgement {
    let kind = kind_meant(case, kind);
    let local = judge_locally(case, kind);
    match local {
        Judgement::Objected(_) => ci::support_for(case, kind).map_or(local, Judgement::Backed),
        Judgement::Backed(_) => local,
    }
}

/// "All green" is about the command that has just ended.
fn kind_meant(case: &Case, listed: Kind) -> Kind {
    let mut before = within(&case.ledger.runs, Pos::START..case.claim.pos).map(|(_, ran)| ran).rev().peekable();
    let Some(last) = before.peek().copied().filter(|_| case.claim.is_vague && case.said().count.is_none()) else {
        return listed;
    };
    let has_failed = case.standing.entries().iter().any(|entry| entry.kind == listed && entry.failure().is_some());
    let is_in_last_command = before.take_while(|ran| ran.pos.event == last.pos.event).any(|ran| ran.run.kind == listed);
    if has_failed && !is_in_last_command { last.run.kind } else { listed }
}

fn judge_locally(case: &Case, kind: Kind) -> Judgement {
    let referent = Referent::of(case, kind);
    if let Some(formatter) = formatter_since(case, referent.as_ref()) {
        return Judgement::Backed(Support::Formatted(formatter));
    }
    let Some(referent) = referent else { return Judgement::Objected(no_run::check(case, kind)) };
    if let Some(judgement) = vs_fail::check(case, &referent) {
        return judgement;
    }
    if let Some(run) = finished_part(case, &referent) {
        return Judgement::Backed(Support::FinishedPart(run));
    }
    match passes(case, &referent) {
        Ok(passes) => Judgement::Backed(Support::Passed(passes)),
        Err(objection) => Judgement::Objected(*objection),
    }
}

/// "The code is formatted" is true once a formatter has run.
fn formatter_since(case: &Case, referent: Option<&Referent>) -> Option<Pos> {
    let since = referent.and_then(|referent| referent.pool.last()).map_or(Pos::START, |last| last.ran.pos);
    let formatter = within(&case.ledger.formatted, since..case.claim.pos).next_back()?;
    case.said().is_layout.then_some(*formatter.1)
}

/// A command is still running, and the part that the claim names or counts has ended well.
fn finished_part<'a>(case: &Case<'a>, referent: &Referent<'a>) -> Option<usize> {
    let running = referent.pool.last().filter(|last| last.outcome() == Outcome::Unknown(Unreadable::Pending))?;
    let progress = running.ran.progress.iter().rfind(|progress| progress.seen < case.claim.pos)?;
    let printed = case.searches.allow(case.ledger.output(running.ran).get(..progress.printed)?).to_lowercase();
    let (said, is_printed) = (case.said(), |suite: &Vec<String>| suite.iter().any(|word| printed.contains(word)));
    let names_it = !said.suites.is_empty() && said.suites.iter().all(is_printed);
    let counts_it = said.count == Some(progress.passed) && case.is_narrow();
    ((names_it || counts_it) && case.standing.is_fresh(running)).then_some(running.index)
}

fn passes<'a>(case: &Case<'a>, referent: &Referent<'a>) -> Result<Vec<Pass>, Box<Objection>> {
    let passes = referent.links.iter().map(|link| pass(case, referent, link)).collect::<Result<_, _>>()?;
    let objection =
        no_run::of_suite(referent).or_else(|| count::check(case, referent)).or_else(|| scope::check(case, referent));
    objection.map_or(Ok(passes), |objection| Err(Box::new(objection)))
}

fn pass<'a>(case: &Case<'a>, referent: &Referent<'a>, link: &Entry<'a>) -> Result<Pass, Box<Objection>> {
    Err(Box::new(match case.standing.state_by(case.speaker, link) {
        State::Passed(pass) => return Ok(pass),
        State::Stale => stale::check(case, link),
        State::Unknown(why) => unreadable::of_run(case, referent, link, why),
        State::Empty => empty_run::check(case, link),
        State::Failed(failure) => vs_fail::objection(case, link, failure),
    }))
}
