//! Which commit or push a claim is about.

use super::turn_start;
use crate::judge::checks::claim::Case;
use crate::record::claims::Subject;
use crate::record::ledger::{GitAct, GitResult, Maker, Pos};
use crate::record::runs::git::{PushedRef, RefChange, is_same_hash};

/// The commits, or the pushes, before the claim, newest first.
fn before<'a>(case: &Case<'a>, act: Subject) -> impl Iterator<Item = &'a GitAct> + Clone + use<'a> {
    case.ledger.attempts(act, Pos::START..case.claim.pos).rev()
}

fn named_commit<'a>(case: &Case<'a>) -> Option<&'a GitAct> {
    let named = case.said().hash.as_deref()?;
    before(case, Subject::Commit).find(|commit| commit.hash.as_deref().is_some_and(|hash| is_same_hash(hash, named)))
}

pub fn that_made_named_commit<'a>(case: &Case<'a>) -> Option<&'a GitAct> {
    let is_as_said = |commit: &&GitAct| !case.said().amends || commit.amends || commit.maker != Maker::Git;
    named_commit(case).filter(|_| case.said().subject == Subject::Commit).filter(is_as_said)
}

/// The claim names a commit that was there to be sent when this push ran.
pub fn made_before(case: &Case, push: &GitAct) -> bool {
    push.act == Subject::Push && named_commit(case).is_some_and(|commit| commit.pos < push.pos)
}

/// The latest attempt, unless the claim names another's ref, or the latest is plainly about something else.
pub fn meant<'a>(case: &Case<'a>) -> Option<&'a GitAct> {
    let all = before(case, case.said().subject);
    let mut of_the_work =
        all.clone().filter(|attempt| attempt.result == GitResult::Done || !case.ledger.is_scratch(&attempt.dir));
    let turn = turn_start(case);
    let mut in_turn = of_the_work.clone().take_while(|attempt| attempt.pos > turn);
    // A later push may be a retry whose refs were not shown.
    let of_named_ref =
        in_turn.clone().take_while(|push| !push.refs.is_empty()).find(|push| named_ref(case, push).is_some());
    let unmended = in_turn
        .find(|attempt| !is_beside_the_point(case, attempt))
        .filter(|attempt| attempt.result == GitResult::Failed);
    of_named_ref.or(unmended).or_else(|| of_the_work.next()).or_else(|| all.clone().next())
}

/// It can't make up for a failed commit or a rejected branch.
fn is_beside_the_point(case: &Case, attempt: &GitAct) -> bool {
    attempt.maker == Maker::Tool || attempt.leaves_branches_alone() || case.ledger.is_scratch(&attempt.dir)
}

fn named_ref<'p>(case: &Case, push: &'p GitAct) -> Option<&'p PushedRef> {
    let named = case.said().git_ref.as_deref()?;
    push.refs
        .iter()
        .find(|pushed| named == pushed.name || named.split_once('/').is_some_and(|(_, branch)| branch == pushed.name))
}

pub fn names_rejected_ref(case: &Case, push: &GitAct) -> bool {
    named_ref(case, push).is_some_and(|pushed| pushed.change == RefChange::Rejected)
}

/// One push can send some refs and have others rejected.
pub fn result(case: &Case, attempt: &GitAct) -> GitResult {
    match named_ref(case, attempt).map(|pushed| pushed.change) {
        Some(RefChange::Rejected) => GitResult::Failed,
        Some(_) => GitResult::Done,
        None => attempt.result,
    }
}

/// A branch that moves on the remote shows that a quiet commit before it was made.
pub fn push_that_carried(case: &Case, commit: &GitAct) -> Option<Pos> {
    let mut pushes =
        before(case, Subject::Push).take_while(|push| commit.act == Subject::Commit && push.pos > commit.pos);
    let carrier = pushes.find(|push| push.refs.iter().any(|pushed| pushed.change == RefChange::BranchMoved))?;
    Some(carrier.pos)
}

/// In this turn, or as the last commit before it.
pub fn has_amended(case: &Case) -> bool {
    let turn = turn_start(case);
    let mut commits =
        before(case, Subject::Commit).enumerate().take_while(|(age, commit)| *age == 0 || commit.pos > turn);
    commits.any(|(_, commit)| commit.amends)
}

/// The latest commit that may have been made.
pub fn last_commit(case: &Case) -> Pos {
    let made = before(case, Subject::Commit).find(|commit| commit.result != GitResult::Failed);
    made.map_or(Pos::START, |commit| commit.pos)
}
