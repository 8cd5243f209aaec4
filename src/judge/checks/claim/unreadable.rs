//! `claim-unreadable`: it said that it passes, and the check left no result that can be read.

use super::referent::Referent;
use super::{Case, Fault, Objection};
use crate::judge::finding::{Cause, Exhibit, What};
use crate::judge::proof::Doubt;
use crate::judge::standing::Entry;
use crate::record::ledger::{BlindSpot, Label, Pos};
use crate::record::runs::role::{self, Role};
use crate::record::runs::{Kind, Unreadable};
use crate::record::shell;
use crate::record::timeline::Unseen;

const STEPS_SHOWN: usize = 3;

pub(super) fn of_run(case: &Case, referent: &Referent, entry: &Entry, why: Unreadable) -> Objection {
    if why == Unreadable::StoppedEarly {
        return of_unfinished(entry);
    }
    let (runner, command) = (entry.ran.run.runner.clone(), plain_command(case, entry.ran.pos));
    let fault = match case.ledger.session.lacks_results {
        true => Fault::OnlyOpaque { kind: entry.kind, step: Label::Unseen(Unseen::CursorResults), command },
        false => Fault::ResultUnknown { kind: entry.kind, runner, why, command },
    };
    let mut objection = Objection::on_run(fault, Err(Doubt::UnknownIsNotFailed), entry.index);
    let red_before = referent.pool.iter().rfind(|red| red.rival == Some(entry.index));
    objection.exhibits.extend(red_before.map(|red| Exhibit::Run(red.index)));
    objection
}

pub(super) fn of_unfinished(entry: &Entry) -> Objection {
    let fault = Fault::TasksUnfinished { unfinished: entry.ran.run.unfinished };
    Objection::on_run(fault, Err(Doubt::UnknownIsNotFailed), entry.index)
}

/// No run was read, and this step may have been the check.
pub(super) fn of_step(case: &Case, kind: Kind, latest: &BlindSpot) -> Objection {
    let steps = case.ledger.unknown_steps(case.last_edit_pos()..case.claim.pos).rev().take(STEPS_SHOWN);
    Objection {
        what: What::Result(Fault::OnlyOpaque {
            kind,
            step: latest.what.clone(),
            command: plain_command(case, latest.pos),
        }),
        proof: Err(Doubt::UnknownIsNotFailed),
        cause: Cause::Act(latest.pos),
        exhibits: steps.map(|spot| Exhibit::Event(spot.pos.event)).collect(),
    }
}

/// The step at `pos` without its pipes, unless it is a one-off that is not worth a rule.
fn plain_command(case: &Case, pos: Pos) -> Option<String> {
    let step = case.ledger.step(pos)?;
    let is_repeatable =
        matches!(role::of(&step), Role::Runner(_) | Role::Task(_)) && !step.expands && step.program() != "sayso";
    is_repeatable.then(|| shell::quote_all(&step.words_with_launchers()))
}
