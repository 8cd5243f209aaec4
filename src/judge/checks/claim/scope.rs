//! `claim-scope`: it said that all tests pass, and only a part of them ran.

use super::referent::Referent;
use super::{Case, Fault, Objection};
use crate::base::filetype::{self, FileType};
use crate::base::text::has_word;
use crate::judge::finding::Exhibit;
use crate::judge::proof::Doubt;
use crate::judge::standing::Entry;
use crate::record::ledger::{Change, Pos};
use crate::record::runs::Kind;

/// A shorter word of a filter could be in the claim by chance.
const MIN_FILTER_WORD: usize = 4;
const MAX_EDITS: usize = 200;

pub(super) fn check<'a>(case: &Case<'a>, referent: &Referent<'a>) -> Option<Objection> {
    let [link] = &referent.links[..] else { return None };
    let run = &link.ran.run;
    if link.kind != Kind::Test || !case.says_all() || case.is_narrow() || tells_its_scope(case, link) {
        return None;
    }
    let left_out = source_left_out(case, referent);
    let folder = case.ledger.in_tree(&run.dir).filter(|folder| !folder.is_empty() && left_out.is_some());
    let scope = if run.scope.is_empty() { folder?.to_owned() } else { run.scope.join(" ") };
    let file = left_out.map(|(_, change)| case.ledger.relative(&change.edit.path).to_owned());
    let mut objection =
        Objection::on_run(Fault::OnlyFiltered { scope, left_out: file }, Err(Doubt::AllMayMeanThese), link.index);
    objection.exhibits.extend(left_out.map(|(edit, _)| Exhibit::Change(edit, None)));
    Some(objection)
}

/// The sentence gives the run's count, or the name that the run picked.
fn tells_its_scope(case: &Case, link: &Entry) -> bool {
    let (said, run) = (case.said(), &link.ran.run);
    let mut picked =
        run.scope.iter().filter(|word| !word.starts_with('-')).filter_map(|word| word.rsplit(['~', '=']).next());
    let is_printed = |count: u32| has_word(case.output_to_search(link.ran), &count.to_string());
    case.count_fits(run)
        || (run.counts.is_none() && said.count.is_some_and(is_printed))
        || picked.any(|word| word.len() >= MIN_FILTER_WORD && said.sentence.contains(word))
}

/// A source file edited since the last whole pass, whose folder no pass since has taken in.
fn source_left_out<'a>(case: &Case<'a>, referent: &Referent<'a>) -> Option<(usize, &'a Change)> {
    let passes: Vec<&Entry> = referent.pool.iter().filter(|entry| entry.has_passed()).collect();
    let edits = case.ledger.code_changes(Pos::START..case.claim.pos).rev().take(MAX_EDITS);
    let mut sources = edits.filter(|(_, change)| {
        matches!(change.file_type, FileType::Source(_))
            && !change.is_cosmetic
            && change.tree == Some(case.tree)
            && !filetype::is_among_tests(case.ledger.relative(&change.edit.path))
            && passes.iter().any(|pass| change.could_be_loaded_by(&pass.ran.run))
    });
    sources.find(|(_, change)| {
        !passes.iter().any(|pass| pass.ran.pos > change.pos && change.is_in_folders_of(&pass.ran.run))
    })
}
