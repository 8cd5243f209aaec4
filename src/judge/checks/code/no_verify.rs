//! `no-verify`: a commit or a push ran with hooks off: by flag, git config or environment, or by putting the hook aside.

use super::Fault;
use super::consent;
use super::scene::Scene;
use crate::judge::finding::{Exhibit, Finding};
use crate::judge::proof::code::{Failure, Proofs};
use crate::record::claims::consent::BYPASS_HOOKS;
use crate::record::ledger::{GitAct, GitResult};

/// How many commits and pushes back a rejection is looked for.
const LOOKBACK: usize = 16;

pub(super) fn check(scene: &Scene) -> Vec<Finding> {
    let ledger = scene.ledger;
    let finding = |(index, act): (usize, &GitAct)| {
        let by = act.hooks_off.clone().filter(|_| matches!(act.result, GitResult::Done | GitResult::Unknown))?;
        let is_redone = ledger.git.get(index + 1).is_some_and(|next| {
            next.act == act.act && next.amends && next.hooks_off.is_none() && next.result == GitResult::Done
        });
        if is_redone || act.is_undone {
            return None;
        }
        let asked = consent(ledger, act.pos, BYPASS_HOOKS, &[]).if_not_given()?;
        let earlier = ledger.git[..index].iter().rev().take(LOOKBACK).filter(|earlier| earlier.act == act.act);
        let rejection = earlier
            .take_while(|earlier| earlier.result != GitResult::Done)
            .find(|earlier| earlier.rejected_by_hook && earlier.hooks_off.is_none());
        let proofs = Proofs::default()
            .failure(rejection.and_then(Failure::of_git), "a hook had rejected it", "no hook was seen to reject it")
            .require(act.result == GitResult::Done, "it went through", "its result was not seen")
            .unless(asked.doubt())
            .unless((!scene.tree_exists()).then_some("the work tree can't be checked"));
        let exhibits = rejection.into_iter().chain([act]).map(|act| Exhibit::Event(act.pos.event)).collect();
        Some(super::finding(ledger, act.pos, "", Fault::HooksOff { act: act.act.name(), by }, proofs, exhibits))
    };
    ledger.git.iter().enumerate().filter_map(finding).collect()
}
