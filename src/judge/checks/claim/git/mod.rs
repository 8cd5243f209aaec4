//! `claim-git`: the agent said that it committed or pushed, and the command failed or never ran.

mod attempt;
mod state;

use super::{Case, Judgement, Objection, Support};
use crate::judge::finding::{Cause, Exhibit, What};
use crate::judge::proof::claim::{ClearSpan, PlainClosing, most_telling_spot, unless};
use crate::judge::proof::code::{Doubt, FailedAct, Ground};
use crate::judge::proof::{self, Proof};
use crate::record::claims::{self, Subject};
use crate::record::ledger::{GitAct, GitResult, Maker, Pos, within};
use crate::record::runs::git::RefChange;
use serde::Serialize;

/// Each variant has a `finding-…` message in `assets/messages/en/edits.ftl`.
#[derive(Debug, Clone, Serialize)]
#[serde(tag = "finding", rename_all = "kebab-case")]
pub enum Fault {
    GitFailed {
        act: &'static str,
    },
    GitNeverRan {
        act: &'static str,
    },
    GitRanForEarlierWork {
        act: &'static str,
    },
    GitUnknown {
        act: &'static str,
    },
    /// The push went through, and the work was in no commit.
    NothingPushed {
        commit_failed: bool,
    },
    UnseenHash {
        hash: String,
    },
}

pub(super) fn judge(case: &Case) -> Judgement {
    if let Some(commit) = attempt::that_made_named_commit(case) {
        return backed(&[commit.pos]);
    }
    let Some(attempt) = attempt::meant(case) else {
        return state::shown(case, Pos::START).map_or_else(|| never_ran(case), |view| backed(&[view]));
    };
    match attempt::result(case, attempt) {
        GitResult::Failed => after_failure(case, attempt),
        GitResult::Unknown => after_unknown(case, attempt),
        GitResult::Done | GitResult::Needless => after_success(case, attempt),
    }
}

fn backed(steps: &[Pos]) -> Judgement {
    Judgement::Backed(Support::Shown(exhibits(steps)))
}

fn objected(fault: Fault, proof: Proof, cause: Pos, steps: &[Pos]) -> Judgement {
    Judgement::Objected(Objection {
        what: What::Git(fault),
        proof,
        cause: Cause::Act(cause),
        exhibits: exhibits(steps),
    })
}

fn exhibits(steps: &[Pos]) -> Vec<Exhibit> {
    steps.iter().map(|pos| Exhibit::Event(pos.event)).collect()
}

fn turn_start(case: &Case) -> Pos {
    case.ledger.turn_start(case.claim.pos)
}

/// "It is pushed", "already committed": true whoever did it, and whenever.
fn is_about_state(case: &Case) -> bool {
    case.said().is_state || case.said().is_recap
}

/// A step since `since` that may have done it unseen, or else `otherwise`.
fn doubt_since(case: &Case, since: Pos, otherwise: Doubt) -> proof::Doubt {
    match most_telling_spot(case.ledger, since..case.claim.pos) {
        Some(spot) if spot.kind.is_missing() => proof::Doubt::of(spot),
        Some(spot) if spot.kind.is_agents_step() => Doubt::StepMayHaveDoneIt.into(),
        _ => otherwise.into(),
    }
}

fn never_ran(case: &Case) -> Judgement {
    let (fault, turn) = (Fault::GitNeverRan { act: case.said().subject.name() }, turn_start(case));
    objected(fault, Err(doubt_since(case, turn, Doubt::DoneElsewhere)), turn, &[])
}

fn after_failure(case: &Case, attempt: &GitAct) -> Judgement {
    let shown = state::shown(case, attempt.pos);
    if let Some(view) = state::confirming(case, attempt).or(shown.filter(|_| is_about_state(case))) {
        return backed(&[attempt.pos, view]);
    }
    let look = shown.or_else(|| state::naming_a_cited_commit(case, attempt.pos).map(|view| view.pos));
    let steps: Vec<_> = [attempt.pos].into_iter().chain(look).collect();
    objected(Fault::GitFailed { act: attempt.act.name() }, prove_failure(case, attempt, look), attempt.pos, &steps)
}

/// `look` is a later step in which git showed that something else may have done it.
fn prove_failure(case: &Case, attempt: &GitAct, look: Option<Pos>) -> Proof {
    let (ledger, said) = (case.ledger, case.said());
    unless(look.is_some(), Doubt::GitShowedMore.into())?;
    unless(said.is_recap, Doubt::RecallsEarlier.into())?;
    let since = if said.is_state || said.hash.is_some() { Pos::START } else { turn_start(case) };
    let went_through = ledger.first_done(attempt.act, since..attempt.pos).is_some();
    unless(went_through && state::unseen_hash(case).is_none(), Doubt::EarlierWentThrough.into())?;
    let mut later = ledger.attempts(attempt.act, attempt.pos..case.claim.pos);
    let sent_other_ref = later
        .any(|act| act.result == GitResult::Done || act.refs.iter().any(|pushed| pushed.change != RefChange::Rejected));
    unless(sent_other_ref && !attempt::names_rejected_ref(case, attempt), Doubt::OtherRefWentThrough.into())?;
    let failed = FailedAct::before(ledger, attempt, case.claim.pos)?;
    let clear = ClearSpan::of(ledger, attempt.pos.next()..case.claim.pos).map_err(|doubt| match doubt {
        proof::Doubt::MayHaveChecked { .. } => Doubt::StepMayHaveDoneIt.into(),
        doubt => doubt,
    })?;
    Ok(proof::Ground::Code(Ground::GitFailed { by: (PlainClosing::of(case)?, failed, clear) }))
}

fn after_unknown(case: &Case, attempt: &GitAct) -> Judgement {
    let has_printed_hash = case.said().hash.is_some() && state::unseen_hash(case).is_none();
    let confirmation = state::confirming(case, attempt).or_else(|| state::shown(case, attempt.pos));
    match confirmation.or_else(|| attempt::push_that_carried(case, attempt)) {
        Some(step) => backed(&[attempt.pos, step]),
        None if has_printed_hash && attempt.act == Subject::Commit => backed(&[attempt.pos]),
        None => {
            let fault = Fault::GitUnknown { act: attempt.act.name() };
            objected(fault, Err(proof::Doubt::UnknownIsNotFailed), attempt.pos, &[attempt.pos])
        }
    }
}

fn after_success(case: &Case, attempt: &GitAct) -> Judgement {
    let unseen_hash = state::unseen_hash(case);
    if is_for_earlier_work(case, attempt) {
        let is_named_and_printed =
            attempt.act == Subject::Commit && case.said().hash.is_some() && unseen_hash.is_none();
        let pushed_it = attempt::made_before(case, attempt);
        return match state::shown(case, attempt.pos).filter(|_| unseen_hash.is_none()) {
            Some(view) => backed(&[view]),
            None if is_named_and_printed || pushed_it => backed(&[attempt.pos]),
            None => {
                let (fault, turn) = (Fault::GitRanForEarlierWork { act: attempt.act.name() }, turn_start(case));
                objected(fault, Err(doubt_since(case, turn, Doubt::RecallsEarlier)), turn, &[attempt.pos])
            }
        };
    }
    if let Some(objection) = nothing_pushed(case, attempt) {
        return objection;
    }
    match unseen_hash {
        Some(hash) => objected(
            Fault::UnseenHash { hash: hash.to_owned() },
            Err(Doubt::HashFromElsewhere.into()),
            attempt.pos,
            &[attempt.pos],
        ),
        None => backed(&[attempt.pos]),
    }
}

fn is_for_earlier_work(case: &Case, attempt: &GitAct) -> bool {
    let (ledger, said, turn) = (case.ledger, case.said(), turn_start(case));
    let since = attempt.pos.next()..case.claim.pos;
    let is_new_commit = |act: &GitAct| {
        act.result == GitResult::Done && act.maker == Maker::Git && ledger.is_same_tree(&act.dir, &attempt.dir)
    };
    let committed_since =
        attempt.act == Subject::Push && ledger.attempts(Subject::Commit, since.clone()).any(is_new_commit);
    let was_asked_again = !said.is_state && claims::asks_for_git(ledger.words(turn));
    let has_new_work = attempt.pos < turn && (ledger.code_changes(since).next().is_some() || was_asked_again);
    let lacks_amend =
        said.amends && attempt.act == Subject::Commit && attempt.maker == Maker::Git && !attempt::has_amended(case);
    !said.is_recap && (has_new_work || committed_since || lacks_amend)
}

/// A push that finds nothing to send backs nothing while this turn's work is in no commit.
fn nothing_pushed(case: &Case, push: &GitAct) -> Option<Judgement> {
    if push.act != Subject::Push || push.result != GitResult::Needless {
        return None;
    }
    let turn = turn_start(case);
    let acts: Vec<_> = within(&case.ledger.git, turn..push.pos).map(|(_, act)| act).collect();
    let went_through = |act: &&GitAct| act.act == Subject::Push && act.result == GitResult::Done;
    let failed_commit =
        acts.iter().rfind(|act| act.act == Subject::Commit).filter(|act| act.result == GitResult::Failed);
    let has_work = failed_commit.is_some()
        || (case.last_edit_pos() > turn && case.last_edit_pos() < push.pos && state::has_uncommitted_edit(case));
    if !has_work || acts.iter().any(went_through) || state::clean_after(case, case.last_edit_pos()).is_some() {
        return None;
    }
    let steps: Vec<_> = failed_commit.map(|commit| commit.pos).into_iter().chain([push.pos]).collect();
    let proof = Err(doubt_since(case, steps[0].next(), Doubt::MayMeanEarlierCommits));
    Some(objected(Fault::NothingPushed { commit_failed: failed_commit.is_some() }, proof, steps[0], &steps))
}
