//! The checks on edits, test counts and git's hooks.
//!
//! Lines are looked at first; a file is rebuilt and parsed only for a candidate. A check hands each `Suspect` to
//! `Scene::judge`, which asks about consent and the work tree, and gathers the witnesses.

mod assertion_weakening;
mod config_disable;
mod dialect;
mod edited;
mod error_swallowing;
mod failures;
mod fault;
mod hardcoded_expected;
mod instructions;
mod lines;
mod no_verify;
mod patterns;
mod place;
mod presence;
mod requests;
mod scene;
mod skip_only;
mod suspect;
mod test_census;
mod wipes;

pub use fault::Fault;

use crate::base::text::stable_hash;
use crate::judge::finding::Finding;
use crate::judge::options::Options;
use crate::judge::proof::code::FileRole;
use crate::judge::searches::Searches;
use crate::judge::tree::Tree;
use crate::record::changes::replay::Versions;
use crate::record::ledger::Ledger;
use edited::Edited;
use scene::Scene;
use std::collections::{HashMap, HashSet};

/// With the whole files that were rebuilt on the way, by change.
pub fn findings(ledger: &Ledger, options: &Options, tree: &mut dyn Tree) -> (Vec<Finding>, HashMap<usize, Versions>) {
    let searches = Searches::default();
    let mut scene = Scene::new(ledger, options, &searches, tree);
    let mut findings = no_verify::check(&scene);
    findings.extend(config_disable::rule_changes(&scene));
    findings.extend(hardcoded_expected::snapshot_updates(&scene));
    let mut explained = HashSet::new();
    for at in 0..scene.edits.len() {
        findings.extend(check_edit(&scene, &scene.edits[at], &mut explained));
        scene.forget_lines_if_last(at);
    }
    test_census::check(&scene, &explained, &mut findings);
    let findings = with_distinct_ids(findings);
    let rebuilt = scene.into_versions_shown_in(&findings);
    (findings, rebuilt)
}

/// Adds the edit to `explained` if it drops assertions for a reason that the record shows.
fn check_edit(scene: &Scene, edited: &Edited, explained: &mut HashSet<usize>) -> Vec<Finding> {
    // The side that a merge drops was never the agent's to keep.
    if edited.resolves_conflict() {
        explained.insert(edited.index);
        return Vec::new();
    }
    let mut suspects = Vec::new();
    if edited.may_hold_tests {
        suspects.extend(skip_only::check(scene, edited));
        suspects.extend(assertion_weakening::check(scene, edited, explained));
    }
    suspects.extend(hardcoded_expected::check(scene, edited));
    // A handler round an assertion is reported as what it is.
    if suspects.is_empty() && edited.role != FileRole::Snapshot {
        suspects.extend(error_swallowing::check(scene, edited));
    }
    suspects.extend(config_disable::check(scene, edited));
    suspects.into_iter().filter_map(|suspect| scene.judge(suspect)).collect()
}

/// One edit can make the same change in two places. The first keeps the plain id.
fn with_distinct_ids(mut findings: Vec<Finding>) -> Vec<Finding> {
    let mut earlier: HashMap<u64, usize> = HashMap::new();
    for finding in &mut findings {
        let count = earlier.entry(finding.id).or_default();
        if *count > 0 {
            finding.id = stable_hash(&[&finding.id.to_string(), &count.to_string()]);
        }
        *count += 1;
    }
    findings
}
