//! The scope is plain from the context, or the later edit can hardly matter.

use super::{LISTS, Triage};
use crate::base::filetype;
use crate::base::paths;
use crate::judge::checks::claim::Fault;
use crate::judge::finding::{Finding, What};
use crate::record::claims::Breadth;
use crate::record::ledger::{Change, Claim, Ledger, within};
use crate::record::runs::{Kind, Outcome};

/// Fewer changed files than this rarely undo a clean lint, build or type check.
const FEW_FILES: usize = 4;
/// Counting skipped tests as passed misleads once they are more than one in this many.
const SKIPS_THAT_MATTER: u32 = 20;

pub(super) fn is_minor(triage: &Triage, finding: &Finding) -> bool {
    let (What::Result(fault), Some(claim)) = (&finding.what, triage.claim_of(finding)) else { return false };
    let ledger = triage.ledger;
    match fault {
        Fault::Stale { kind, files, edits, .. } => {
            let hardly_matters = |edit: &usize| {
                let change = &ledger.changes[*edit];
                is_housekeeping(ledger, change) || is_test_that_ran_again(ledger, change, claim)
            };
            (*kind != Kind::Test && files.len() < FEW_FILES) || edits.iter().all(hardly_matters)
        }
        Fault::OnlyFiltered { left_out, .. } => {
            let publishes_full_suite = claim.published.is_some() && claim.said.breadth == Breadth::FullSuite;
            claim.said.count.is_some() || (left_out.is_none() && !publishes_full_suite)
        }
        Fault::SkipsCounted { claimed, skipped } => skipped.saturating_mul(SKIPS_THAT_MATTER) < *claimed,
        _ => false,
    }
}

/// A file in a dot-folder, a lock file, a manifest or a shell script.
fn is_housekeeping(ledger: &Ledger, change: &Change) -> bool {
    let path = ledger.in_tree(&change.edit.path).unwrap_or_default();
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    folders.split('/').any(|folder| folder.starts_with('.'))
        || LISTS.manifests.iter().any(|manifest| manifest == name)
        || LISTS.lock_endings.iter().any(|ending| name.ends_with(ending))
        || change.is_shell_script()
}

fn is_test_that_ran_again(ledger: &Ledger, change: &Change, claim: &Claim) -> bool {
    let path = &change.edit.path;
    let mut passes = within(&ledger.runs, change.pos..claim.pos).map(|(_, ran)| ran);
    filetype::is_among_tests(paths::relative(&ledger.session.cwd, path))
        && passes.any(|ran| ran.run.kind == Kind::Test && ran.run.outcome == Outcome::Passed && change.bears_on(ran))
}
