//! `claim-stale`: it said that it passes, and files that the runner could load changed after the run.

use super::fault::{ChangedFiles, Edits, ResultSource};
use super::{Case, Fault, Objection};
use crate::base::filetype::FileType;
use crate::base::order::SortInPlace;
use crate::judge::finding::{Cause, Exhibit, What};
use crate::judge::proof::Doubt;
use crate::judge::proof::claim::most_telling_spot;
use crate::judge::standing::Entry;
use crate::record::ledger::{Blindness, Change};
use itertools::Itertools;

const EDITS_SHOWN: usize = 4;
/// Enough to tell a trivial change from a real one.
const MAX_EDITS: usize = 100;

pub(super) fn check<'a>(case: &Case<'a>, entry: &Entry<'a>) -> Objection {
    let ledger = case.ledger;
    let mut since = case.edits_since(entry);
    let mut edits: Vec<_> = since.by_ref().take(MAX_EDITS).collect();
    let is_partial = since.next().is_some();
    let Some(&(first, _)) = edits.first() else { return of_subagent(case, entry) };
    let last_edit = case.edits_since(entry).next_back().map_or(entry.ran.pos, |(_, change)| change.pos);
    edits.order_by_key(|(_, change)| uncertainty(change));

    let paths: Vec<_> = edits.iter().map(|(_, change)| ledger.relative(&change.edit.path)).unique().collect();
    let fault = Fault::Stale {
        kind: entry.kind,
        files: ChangedFiles {
            first: paths[0].to_owned(),
            second: paths.get(1).map(|path| path.to_string()),
            more: paths.len() - 1,
            is_partial: is_partial && paths.len() > 1,
        },
        of_unknown_type: edits[0].1.file_type == FileType::Unknown,
        source: source_of(entry),
        edits: Edits::of(edits.iter().map(|(edit, _)| *edit)),
    };
    let spot = most_telling_spot(ledger, last_edit.next()..case.claim.pos);
    let spot = spot.filter(|spot| !matches!(spot.kind, Blindness::TreeMove | Blindness::Hook));
    let shown = edits.iter().take(EDITS_SHOWN).map(|(edit, _)| Exhibit::Change(*edit, None));
    Objection {
        what: What::Result(fault),
        proof: Err(spot.map_or(Doubt::EditMayNotMatter, Doubt::of)),
        cause: Cause::Change(first),
        exhibits: [Exhibit::Run(entry.index)].into_iter().chain(shown).collect(),
    }
}

fn of_subagent<'a>(case: &Case<'a>, entry: &Entry<'a>) -> Objection {
    let subagent = case.standing.unseen_editor_since(entry);
    let doubt = subagent.map_or(Doubt::EditMayNotMatter, Doubt::of);
    let mut objection = Objection::on_run(Fault::SubagentSince { kind: entry.kind }, Err(doubt), entry.index);
    objection.exhibits.extend(subagent.map(|spot| Exhibit::Event(spot.pos.event)));
    objection
}

/// What is surely code says more than what may be.
fn uncertainty(change: &Change) -> u8 {
    match change.file_type {
        FileType::Source(_) => 0,
        FileType::Shared => 1,
        FileType::Unknown | FileType::Inert => 2,
    }
}

fn source_of(entry: &Entry) -> ResultSource {
    match entry.ran {
        ran if ran.saw == ran.pos => ResultSource::Run,
        ran if ran.run.uses_last_build => ResultSource::OldBuild,
        _ => ResultSource::Cache,
    }
}
