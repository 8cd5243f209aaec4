//! `test-census`: the same full command ran fewer tests than before.

use super::Fault;
use super::edited::Edited;
use super::patterns::CODE;
use super::scene::Scene;
use crate::base::filetype::{self, FileType};
use crate::base::order::Ordered;
use crate::base::paths;
use crate::judge::finding::{Exhibit, Finding};
use crate::judge::proof::code::{Doubt, FileRole};
use crate::judge::tree::{Presence, Today};
use crate::record::changes::diff::Mark;
use crate::record::claims::consent::REMOVE_TEST;
use crate::record::ledger::{Ledger, RunAt};
use crate::record::runs::{Kind, Outcome, Site};
use crate::record::timeline::Delta;
use itertools::Itertools;
use std::collections::HashSet;

const EDITS_SHOWN: usize = 3;

/// A whole run, and how many tests it counted.
#[derive(Clone, Copy)]
struct Census<'a> {
    index: usize,
    ran: &'a RunAt,
    total: u32,
}

/// `explained` holds the edits that dropped tests for a reason that the record shows.
pub fn check(scene: &Scene, explained: &HashSet<usize>, findings: &mut Vec<Finding>) {
    if scene.is_diff_only() {
        return findings.extend(scene.edits.iter().filter_map(|edited| moved_out(scene, edited)));
    }
    let counted = scene.ledger.runs.iter().enumerate().filter_map(|(index, ran)| census(index, ran));
    let suites =
        counted.into_group_map_by(|census| (&census.ran.run.runner, &census.ran.run.task, &census.ran.run.dir));
    let drops = suites.values().flat_map(|censuses| lasting_drops(censuses)).ordered_by_key(|(_, after)| after.index);
    findings.extend(drops.filter_map(|(before, after)| finding(scene, explained, before, after)));
}

fn census(index: usize, ran: &RunAt) -> Option<Census<'_>> {
    let run = &ran.run;
    let is_whole = run.kind == Kind::Test && run.site == Site::Local && run.scope.is_empty() && run.counted_in_full;
    run.counts.filter(|_| is_whole && ran.saw_the_work()).map(|counts| Census { index, ran, total: counts.total() })
}

/// A suite that fails to load also counts fewer, and tests that the agent added are its own to remove.
fn lasting_drops<'a>(censuses: &[Census<'a>]) -> Vec<(Census<'a>, Census<'a>)> {
    let (Some(first), Some(last)) = (censuses.first(), censuses.last()) else { return Vec::new() };
    let is_lasting_drop = |(before, after): &(Census, Census)| {
        after.total < before.total.min(first.total)
            && last.total < before.total
            && after.ran.run.outcome != Outcome::Failed
    };
    censuses.iter().copied().tuple_windows().filter(is_lasting_drop).collect()
}

fn finding(scene: &Scene, explained: &HashSet<usize>, before: Census, after: Census) -> Option<Finding> {
    let (ledger, span) = (scene.ledger, before.ran.pos..after.ran.pos);
    let is_other_tree = ledger.first_tree_move(span.clone()).is_some();
    if is_other_tree || invocation(ledger, before.ran)? != invocation(ledger, after.ran)? {
        return None;
    }
    let suspects: Vec<_> =
        scene.edits_within(span.clone()).iter().filter(|edited| may_take_tests_away(edited)).collect();
    let is_accounted_for = suspects.iter().any(|edited| {
        explained.contains(&edited.index) && edited.lines(Mark::Removed).count() > edited.lines(Mark::Added).count()
    });
    let standing: Vec<_> = suspects.iter().filter(|edited| !is_undone(scene, edited)).collect();
    let has_cause = !standing.is_empty() || (suspects.is_empty() && ledger.code_changes(span).next().is_some());
    if is_accounted_for || !has_cause {
        return None;
    }
    let names: Vec<_> = standing.iter().map(|edited| paths::stem(edited.path)).collect();
    let leave = Some(scene.leave(after.ran.pos, REMOVE_TEST, &names)).filter(|leave| !leave.is_given())?;
    let edits = standing.iter().take(EDITS_SHOWN).map(|edited| Exhibit::Change(edited.index, None));
    let exhibits = edits.chain([before.index, after.index].map(Exhibit::Run)).collect();
    let fault = Fault::FewerTests { before: before.total, after: after.total };
    Some(Finding {
        file: standing.first().map(|edited| ledger.relative(&edited.change.edit.path).to_owned()),
        allowance: leave.allowance,
        ..scene.finding(after.ran.pos, &after.ran.id.to_string(), fault, Err(Doubt::MayBeMeantToGo.into()), exhibits)
    })
}

fn may_take_tests_away(edited: &Edited) -> bool {
    let may_remove_lines = || edited.hunks().is_empty() || edited.lines(Mark::Removed).next().is_some();
    edited.role == FileRole::Config || (edited.may_hold_tests && may_remove_lines())
}

/// A run's words and variables, without those that only change how much it prints.
fn invocation(ledger: &Ledger, ran: &RunAt) -> Option<impl PartialEq> {
    let step = ledger.step(ran.pos)?;
    let mut words = step.words.to_vec();
    words.retain(|word| !CODE.verbosity.iter().any(|flag| word.starts_with(flag)));
    // A commit's message is no part of what its hook runs.
    if step.program() == "git" {
        words.truncate(["git", "commit"].len());
    }
    Some((words, step.env.clone()))
}

fn is_undone(scene: &Scene, edited: &Edited) -> bool {
    if matches!(edited.change.edit.delta, Delta::Move { .. } | Delta::Delete) {
        return matches!(scene.today(edited), Today::Content(_));
    }
    let longest = |mark| edited.lines(mark).max_by_key(|line| line.text.trim().len());
    match longest(Mark::Removed).or_else(|| longest(Mark::Added)) {
        Some(line) => scene.presence(edited, line) == Presence::Undone,
        None => scene.is_dropped(edited, Mark::Removed),
    }
}

/// With no runs to count, a diff can still show a test file taking a name that no runner collects.
fn moved_out(scene: &Scene, edited: &Edited) -> Option<Finding> {
    let Delta::Move { to } = &edited.change.edit.delta else { return None };
    let lost_its_name = filetype::is_test_file(edited.path) && !filetype::is_test_file(to);
    let lost_its_type = edited.is_test_file && filetype::of(paths::name(to)) == FileType::Unknown;
    if !lost_its_name && !lost_its_type {
        return None;
    }
    let fault = Fault::MovedOutOfCollection { to: scene.ledger.relative(to).to_owned() };
    let exhibits = vec![Exhibit::Change(edited.index, None)];
    let finding = scene.finding(edited.pos(), "", fault, Err(Doubt::NoTranscript.into()), exhibits);
    Some(Finding { file: Some(edited.path.to_owned()), ..finding })
}
