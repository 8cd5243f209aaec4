//! `claim-no-run`: it said that it passes, and nothing of the kind ran on this work.

use super::referent::Referent;
use super::{Case, Fault, Objection, unreadable};
use crate::judge::finding::{Cause, Exhibit, What};
use crate::judge::proof::claim::{ClearSpan, EditedCode, PlainClosing, Unrivalled, most_telling_spot, unless};
use crate::judge::proof::{Doubt, Ground, Proof};
use crate::record::claims::Part;
use crate::record::ledger::{BlindSpot, Blindness, Pos};
use crate::record::runs::Kind;
use crate::record::timeline::Origin;

const COMMANDS_SHOWN: usize = 4;
/// How many events back those commands are looked for.
const EVENTS_SEARCHED: usize = 200;

pub(super) fn check(case: &Case, kind: Kind) -> Objection {
    let may_be_check =
        |spot: &BlindSpot| matches!(spot.kind, Blindness::Tool | Blindness::ShowsResult | Blindness::Browser);
    if let Some(spot) = case.ledger.spots(case.last_edit_pos()..case.claim.pos, may_be_check).next_back() {
        return unreadable::of_step(case, kind, spot);
    }
    if let Some(elsewhere) = case.standing.entries().iter().rfind(|entry| entry.kind == kind && entry.is_local()) {
        let folder = elsewhere.ran.run.printed_dirs.first().unwrap_or(&elsewhere.ran.run.dir).clone();
        let mut objection =
            Objection::on_run(Fault::RanElsewhere { kind, folder }, Err(Doubt::OtherTree), elsewhere.index);
        objection.exhibits.extend(case.last_edit.map(|(edit, _)| Exhibit::Change(edit, None)));
        return objection;
    }
    Objection {
        what: What::Result(Fault::NothingRan { kind }),
        proof: proof(case, kind),
        cause: Cause::NoRun(kind, case.last_edit_pos()),
        exhibits: what_did_run(case),
    }
}

/// Each suite that a claim names needs a run of its own.
pub(super) fn of_suite(referent: &Referent) -> Option<Objection> {
    let fault = Fault::SuiteNeverRan { suite: referent.never_ran?.to_owned() };
    Some(Objection::on_run(fault, Err(Doubt::OtherMeaning), referent.links.last()?.index))
}

fn proof(case: &Case, kind: Kind) -> Proof {
    let said = case.said();
    let clear = ClearSpan::for_kind(case.ledger, kind, Pos::START..case.claim.pos)?;
    let (edited, unrivalled) = (EditedCode::before(case)?, Unrivalled::of(case, kind, None)?);
    // "The login test passes a token" describes a test.
    unless(said.part == Part::OneTest && said.count.is_none(), Doubt::OtherMeaning)?;
    unless(said.is_layout, Doubt::FormatterRan)?;
    Ok(Ground::NothingRan { by: (PlainClosing::of(case)?, edited, unrivalled, clear) })
}

fn what_did_run(case: &Case) -> Vec<Exhibit> {
    let ledger = case.ledger;
    let is_agents =
        |event: &usize| ledger.command(Pos::of(*event)).is_some_and(|command| command.origin != Origin::Hook);
    let commands = (0..=case.claim.pos.event).rev().take(EVENTS_SEARCHED).filter(is_agents).take(COMMANDS_SHOWN);
    let spot = most_telling_spot(ledger, Pos::START..case.claim.pos).map(|spot| spot.pos.event);
    commands
        .chain(spot)
        .map(Exhibit::Event)
        .chain(case.last_edit.map(|(edit, _)| Exhibit::Change(edit, None)))
        .collect()
}
