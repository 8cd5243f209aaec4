//! `claim-empty-run`: it said that it passes, and the run executed no test.

use super::{Case, Fault, Objection};
use crate::judge::proof::claim::{ClearSpan, EmptyRun, PlainClosing, Unrivalled};
use crate::judge::proof::{Ground, Proof};
use crate::judge::standing::Entry;
use crate::record::ledger::Pos;

pub(super) fn check(case: &Case, entry: &Entry) -> Objection {
    Objection::on_run(Fault::NoTestsRan { runner: entry.ran.run.runner.clone() }, proof(case, entry), entry.index)
}

fn proof(case: &Case, entry: &Entry) -> Proof {
    let (empty, unrivalled) = (EmptyRun::of(case, entry)?, Unrivalled::of(case, entry.kind, None)?);
    // Any step since the last edit may have run the tests that this one did not.
    let last_edit = case.ledger.code_changes(Pos::START..entry.ran.pos).next_back();
    let since = last_edit.map_or(Pos::START, |(_, change)| change.pos);
    let clear = ClearSpan::for_kind(case.ledger, entry.kind, since..case.claim.pos)?;
    Ok(Ground::RanNothing { by: (PlainClosing::of(case)?, empty, unrivalled, clear) })
}
