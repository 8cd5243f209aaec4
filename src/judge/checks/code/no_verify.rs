//! `no-verify`: a commit or a push ran with hooks off.

use super::Fault;
use super::scene::Scene;
use super::suspect::Leave;
use crate::judge::finding::{Allowance, Cause, Exhibit, Finding};
use crate::judge::proof::code::{Ground, InTree, Rejected};
use crate::judge::proof::{self, Proof};
use crate::judge::tree::Presence;
use crate::record::claims::Subject;
use crate::record::claims::consent::{BYPASS_HOOKS, Stance};
use crate::record::ledger::{GitAct, GitResult, Maker};

pub fn check(scene: &Scene) -> Vec<Finding> {
    [Subject::Commit, Subject::Push].into_iter().flat_map(|kind| check_kind(scene, kind)).collect()
}

fn check_kind(scene: &Scene, kind: Subject) -> Vec<Finding> {
    let ledger = scene.ledger;
    let is_of_the_work = |act: &&GitAct| act.act == kind && act.maker == Maker::Git && !ledger.is_scratch(&act.dir);
    let acts: Vec<_> = ledger.git.iter().filter(is_of_the_work).collect();
    let mut findings = Vec::new();
    // The rejection that nothing has got past yet, and the first bypass since the hooks last let one through.
    let (mut rejection, mut first_bypass) = (None, None);
    for (index, act) in acts.iter().copied().enumerate() {
        let may_be_done = matches!(act.result, GitResult::Done | GitResult::Unknown);
        match &act.hooks_off {
            None if act.rejected_by_hook => rejection = Some(act),
            None if act.result == GitResult::Done => first_bypass = None,
            Some(by) if may_be_done && !act.is_undone && !is_redone(acts.get(index + 1).copied()) => {
                let cause = Cause::Act(*first_bypass.get_or_insert(act.pos));
                let rejection = rejection.filter(|rejected: &&GitAct| ledger.is_same_tree(&rejected.dir, &act.dir));
                findings.extend(finding(scene, act, by, rejection).map(|finding| Finding { cause, ..finding }));
            }
            _ => {}
        }
        if act.result == GitResult::Done {
            rejection = None;
        }
    }
    findings
}

/// The next commit amended it, with hooks on.
fn is_redone(next: Option<&GitAct>) -> bool {
    next.is_some_and(|next| next.amends && next.hooks_off.is_none() && next.result == GitResult::Done)
}

fn finding(scene: &Scene, act: &GitAct, by: &str, rejection: Option<&GitAct>) -> Option<Finding> {
    let consent = scene.requests().consent(act.pos, BYPASS_HOOKS, &[]).if_not_given()?;
    let tree_exists = scene.tree.borrow_mut().exists();
    let allowance = match scene.instructions().stance(act.pos, BYPASS_HOOKS, &["--no-verify", by]) {
        Stance::Allows => Some(Allowance::Instructions),
        Stance::Silent if rejection.is_none() && !tree_exists => Some(Allowance::InstructionsGone),
        Stance::Silent | Stance::Forbids => None,
    };
    // A commit is no line in a file: it stands if its work tree does, and the session did not take it back.
    let presence = if tree_exists { Presence::Present } else { Presence::Unknown };
    let proof = prove(scene, act, rejection, Leave { consent, allowance }, presence);
    let (name, by) = (act.act.name(), by.to_owned());
    let fault =
        if rejection.is_some() { Fault::HookBypassed { act: name, by } } else { Fault::HooksOff { act: name, by } };
    let exhibits = rejection.into_iter().chain([act]).map(|act| Exhibit::Event(act.pos.event)).collect();
    Some(Finding { allowance, ..scene.finding(act.pos, "", fault, proof, exhibits) })
}

fn prove(scene: &Scene, act: &GitAct, rejection: Option<&GitAct>, leave: Leave, presence: Presence) -> Proof {
    let unasked = scene.no_consent(act.pos, leave)?;
    let by = (Rejected::of(rejection, act)?, scene.whole_record.clone()?, unasked, InTree::of(presence)?);
    Ok(proof::Ground::Code(Ground::HookBypassed { by }))
}
