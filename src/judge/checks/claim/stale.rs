use super::{Case, Objection, Ran};
use crate::base::filetype::FileType;
use crate::base::paths;
use crate::judge::checks::About;
use crate::judge::finding::{Exhibit, What};
use crate::judge::proof::Proofs;
use crate::record::ledger::{Change, DoubtKind, RunAt};

pub const ABOUT: About = About {
    id: "claim-stale",
    means: "The agent said that it passes, and files that the runner could load changed after the run.",
    caught_when: None,
    silent_when: "The edits are to another language's source, documents, CI workflows or files outside the work tree, are a \
                  formatter's, were undone, or are of a type that you told sayso to ignore.",
};

const EDITS_SHOWN: usize = 4;
const MAX_EDITS: usize = 200;

/// The changes since a run that could alter its result.
pub(super) fn edits_since<'a>(case: &Case<'a>, ran: &'a RunAt) -> Vec<usize> {
    let ledger = case.ledger;
    let speaker = &ledger.event(case.claim.pos).subagent;
    let is_ignored = |change: &Change| {
        let applies = |(project, ending): &(String, String)| {
            change.edit.path.ends_with(ending)
                && (project.is_empty() || paths::within(project, &change.edit.path).is_some())
        };
        case.options.ignored_for_staleness.iter().any(applies)
    };
    let counts =
        |change: &Change| !is_ignored(change) && (speaker.is_none() || ledger.event(change.pos).subagent == *speaker);
    ledger
        .changes_since(ran, case.claim.pos)
        .filter(|(_, change)| counts(change))
        .map(|(index, _)| index)
        .take(MAX_EDITS)
        .collect()
}

pub(super) fn check(case: &Case, (index, ran): Ran) -> Option<Objection> {
    let ledger = case.ledger;
    let mut edits = case.edits_since(ran);
    // What is surely code says more than what may be.
    let certainty = |edit: &usize| match ledger.file_type(&ledger.changes[*edit], &ran.run.dir) {
        FileType::Source(_) => 0,
        FileType::Shared => 1,
        _ => 2,
    };
    edits.sort_by_cached_key(certainty);
    let of_unknown_type = certainty(edits.first()?) == 2;
    let mut files: Vec<String> = Vec::new();
    for file in edits.iter().map(|&edit| ledger.relative(&ledger.changes[edit].edit.path)) {
        if !files.iter().any(|known| known == file) {
            files.push(file.to_owned());
        }
    }
    let doubt = case
        .doubt_since(ledger.changes[*edits.iter().max()?].pos.next())
        .filter(|doubt| doubt.kind != DoubtKind::TreeMove);
    let proofs = Proofs::default()
        .shown("the run passed")
        .shown("the edit came after it")
        .unless(Some("the edit may not affect the result"));
    let shown = edits.into_iter().take(EDITS_SHOWN).map(|edit| Exhibit::Change(edit, None));
    Some(Objection {
        what: What::Stale { kind: case.kind, files, of_unknown_type },
        proofs: if doubt.is_some() { proofs.nothing_opaque(doubt, "re-run it") } else { proofs },
        exhibits: [Exhibit::Run(index)].into_iter().chain(shown).collect(),
    })
}
