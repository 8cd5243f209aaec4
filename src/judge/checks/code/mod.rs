//! The checks on edits and on git. Lines are looked at first; a file is rebuilt and parsed only for a candidate.

pub mod assertion_weakening;
pub mod config_disable;
mod dialect;
mod edited;
pub mod error_swallowing;
mod failures;
mod fault;
pub mod hardcoded_expected;
pub mod no_verify;
mod scene;
pub mod skip_only;
pub mod test_census;

pub use fault::Fault;

use crate::judge::finding::{Exhibit, Finding, What};
use crate::judge::options::Options;
use crate::judge::proof::code::Proofs;
use crate::judge::tree::Tree;
use crate::record::changes::replay::Versions;
use crate::record::claims::consent::{Consent, Exchange, Request};
use crate::record::ledger::{Ledger, Pos, within};
use crate::record::timeline::{EventKind, Exit};
use scene::Scene;
use std::collections::{HashMap, HashSet};

/// How many of the person's earlier messages can give consent.
const MAX_PROMPTS: usize = 40;

/// With the whole files that were rebuilt on the way, by change.
pub fn findings(ledger: &Ledger, options: &Options, tree: &mut dyn Tree) -> (Vec<Finding>, HashMap<usize, Versions>) {
    let scene = Scene::new(ledger, options.diff_only, tree);
    let mut findings = no_verify::check(&scene);
    findings.extend(config_disable::rule_changes(ledger));
    let mut explained = HashSet::new();
    for edited in &scene.edits {
        findings.extend(config_disable::check(&scene, edited));
        let before = findings.len();
        if edited.may_hold_tests {
            findings.extend(skip_only::check(&scene, edited));
            findings.extend(hardcoded_expected::check(&scene, edited));
            findings.extend(assertion_weakening::check(&scene, edited, &mut explained));
        }
        // A handler round an assertion has been reported as what it is.
        if findings.len() == before {
            findings.extend(error_swallowing::check(&scene, edited));
        }
    }
    findings.extend(test_census::check(&scene, &explained));
    let mut ids = HashSet::new();
    findings.retain(|finding| ids.insert(finding.id));
    let rebuilt = scene.versions_shown_in(&findings);
    (findings, rebuilt)
}

/// `key` tells two findings of one check at one place apart, and must not depend on anything later.
fn finding(ledger: &Ledger, pos: Pos, key: &str, what: Fault, proofs: Proofs, mut exhibits: Vec<Exhibit>) -> Finding {
    exhibits.sort_by_key(|exhibit| ledger.pos_of(*exhibit));
    exhibits.dedup();
    let proofs =
        proofs.unless(may_lack_a_prompt(ledger, pos).then_some("the person may have asked, in a part that is missing"));
    Finding::new(ledger.id_at(pos, &[what.check().id(), key]), pos, What::Code(what), proofs.into_proof(), exhibits)
}

fn prompts_before(ledger: &Ledger, pos: Pos) -> impl Iterator<Item = Pos> {
    within(&ledger.prompts, Pos::START..pos).rev().take(MAX_PROMPTS).map(|(_, prompt)| *prompt)
}

/// What the person had said before `pos`, latest first.
fn exchanges(ledger: &Ledger, pos: Pos) -> impl Iterator<Item = Exchange> {
    prompts_before(ledger, pos).enumerate().map(|(age, prompt)| {
        let said_before = (0..prompt.event)
            .rev()
            .take(8)
            .map(Pos::of)
            .find(|&before| matches!(ledger.event(before).kind, EventKind::Said(_)));
        Exchange::new(ledger.words(prompt), said_before.map_or("", |said| ledger.words(said)), age == 0)
    })
}

/// Whether the person asked for this kind of change to something with one of these names.
fn consent(ledger: &Ledger, pos: Pos, request: Request, names: &[&str]) -> Consent {
    exchanges(ledger, pos).map(|exchange| request.consent(&exchange, names)).max().unwrap_or(Consent::Absent)
}

fn was_asked(ledger: &Ledger, pos: Pos, request: Request, names: &[&str]) -> bool {
    consent(ledger, pos, request, names) == Consent::Given
}

/// The transcript starts midway, or is damaged where the person would have spoken.
fn may_lack_a_prompt(ledger: &Ledger, pos: Pos) -> bool {
    let events = &ledger.session.events;
    let hides_prompt = |gap: usize| {
        let after_the_agent_stopped = gap.checked_sub(1).is_none_or(|before| match &events[before].kind {
            EventKind::Command(command) => command.exit == Exit::NotRun,
            kind => matches!(kind, EventKind::Said(_)),
        });
        matches!(events[gap].kind, EventKind::Gap { .. })
            && after_the_agent_stopped
            && !matches!(events[gap + 1].kind, EventKind::Prompt(_))
    };
    let starts_midway = events[pos.event].at.is_some() && prompts_before(ledger, pos).next().is_none();
    starts_midway
        || within(&ledger.blind_spots, Pos::START..Pos::of(pos.event)).any(|(_, doubt)| hides_prompt(doubt.pos.event))
}

/// The numbers, strings and other constants on a line, and the line without them.
fn literals(line: &str) -> (Vec<&str>, String) {
    let (mut found, mut shape, mut rest) = (Vec::new(), String::new(), line.trim());
    while let Some(first) = rest.chars().next() {
        let word = rest
            .find(|c: char| !c.is_alphanumeric() && c != '_' && !(c == '.' && first.is_ascii_digit()))
            .unwrap_or(rest.len())
            .max(first.len_utf8());
        let quoted = matches!(first, '"' | '\'' | '`').then(|| rest[1..].find(first)).flatten();
        let length = quoted.map_or(word, |inside| inside + 2);
        match &rest[..length] {
            string if quoted.is_some() => found.push(&string[1..length - 1]),
            constant
                if first.is_ascii_digit()
                    || matches!(constant, "true" | "false" | "True" | "False" | "None" | "null" | "nil") =>
            {
                found.push(constant)
            }
            "-" | " " => {}
            other => shape.push_str(other),
        }
        rest = &rest[length..];
    }
    (found, shape)
}
