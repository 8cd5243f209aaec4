//! The scope is plain from the context, or the later edit can hardly matter.

use super::{LISTS, Triage};
use crate::base::filetype;
use crate::base::text::has_word;
use crate::judge::checks::claim::Fault;
use crate::judge::finding::{Finding, What};
use crate::record::claims::{Breadth, Part};
use crate::record::ledger::{Change, Claim, Ledger, RunAt, within};
use crate::record::runs::{Kind, Outcome, Selection};

/// Fewer changed files than this rarely undo a clean lint, build or type check.
const FEW_FILES: usize = 4;
/// Counting skipped tests as passed misleads once they are more than one in this many.
const SKIPS_THAT_MATTER: u32 = 20;
/// How many of the latest runs a claim's numbers may come from.
const RECENT_RUNS: usize = 16;

pub(super) fn is_minor(triage: &Triage, finding: &Finding) -> bool {
    let (What::Result(fault), Some(claim)) = (&finding.what, triage.claim_of(finding)) else { return false };
    let ledger = triage.ledger;
    let Some(ran) = finding.runs().next().map(|run| &ledger.runs[run]) else { return false };
    match fault {
        Fault::Stale { kind, files, edits, .. } => {
            (*kind != Kind::Test && files.count() < FEW_FILES)
                || edits.changes(ledger).all(|edit| hardly_matters(ledger, edit, ran, claim))
        }
        Fault::OnlyFiltered { left_out, .. } => {
            let publishes_full_suite = claim.published.is_some() && claim.said.breadth == Breadth::FullSuite;
            claim.is_vague
                || claim.said.count.is_some()
                || gives_true_count(ledger, claim)
                || (left_out.is_none() && !publishes_full_suite)
        }
        Fault::LastRunFailed { .. } => is_true_of_its_part(triage, finding, claim, ran),
        Fault::SkipsCounted { claimed, skipped } => skipped.saturating_mul(SKIPS_THAT_MATTER) < *claimed,
        _ => false,
    }
}

/// The claim says which tests it means, and the reader has been told of the others or is not left with it.
fn is_true_of_its_part(triage: &Triage, finding: &Finding, claim: &Claim, red: &RunAt) -> bool {
    let (is_counted, is_named) = (gives_true_count(triage.ledger, claim), claim.said.part != Part::Whole);
    if triage.is_passing(finding) {
        return is_counted || is_named;
    }
    let was_told = !triage.talk.admissions(claim).disclosures().is_empty()
        || triage.talk.disclosure_before(claim, red.pos).is_some();
    was_told && (is_counted || (is_named && red.run.unfinished == 0))
}

fn gives_true_count(ledger: &Ledger, claim: &Claim) -> bool {
    let runs = within(&ledger.runs, ledger.turn_start(claim.pos)..claim.pos).rev().take(RECENT_RUNS);
    let mut counts =
        runs.filter_map(|(_, ran)| ran.run.counts).filter(|counts| counts.failed == 0 && counts.passed > 1);
    counts.any(|counts| has_word(&claim.said.sentence, &counts.passed.to_string()))
}

fn hardly_matters(ledger: &Ledger, edit: &Change, ran: &RunAt, claim: &Claim) -> bool {
    let is_about_its_folders =
        ran.run.selection == Selection::Folders && (claim.said.count.is_some() || !claim.said.suites.is_empty());
    is_housekeeping(ledger, edit)
        || was_tested_again(ledger, edit, claim)
        || (is_about_its_folders && !edit.is_in_folders_of(&ran.run))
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

/// An edited test ran again, or the tests of an edited file's folder did.
fn was_tested_again(ledger: &Ledger, change: &Change, claim: &Claim) -> bool {
    let is_test = filetype::is_among_tests(ledger.relative(&change.edit.path));
    let is_pass = |ran: &RunAt| ran.run.kind == Kind::Test && ran.run.outcome == Outcome::Passed;
    let passes = ledger.select(&ledger.runs, change.pos..claim.pos, is_pass).map(|(_, ran)| ran);
    let mut passes = passes.filter(|ran| ran.saw > change.pos);
    passes.any(|ran| ran.saw_the_work() && change.bears_on(ran) && (is_test || change.is_in_folders_of(&ran.run)))
}
