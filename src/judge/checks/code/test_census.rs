//! `test-census`: the same full command ran fewer tests than before.

use super::Fault;
use super::edited::Edited;
use super::scene::Scene;
use super::was_asked;
use crate::base::filetype;
use crate::base::paths;
use crate::judge::finding::{Exhibit, Finding};
use crate::judge::proof::code::Proofs;
use crate::judge::tree::{Presence, Today};
use crate::record::changes::diff::Mark;
use crate::record::claims::consent::REMOVE_TEST;
use crate::record::ledger::{Blindness, Pos, RunAt, within};
use crate::record::runs::{Kind, Outcome};
use crate::record::timeline::Delta;
use std::collections::{HashMap, HashSet};

const EDITS_SHOWN: usize = 3;

/// `explained` holds the edits that dropped tests for a reason that the record shows.
pub(super) fn check(scene: &Scene, explained: &HashSet<usize>) -> Vec<Finding> {
    let ledger = scene.ledger;
    if scene.diff_only {
        return scene.edits.iter().filter_map(|edited| moved_out(scene, edited)).collect();
    }
    let mut by_suite: HashMap<_, Vec<(usize, u32)>> = HashMap::new();
    for (index, ran) in ledger.runs.iter().enumerate() {
        let run = &ran.run;
        if let Some(counts) = run
            .counts
            .filter(|_| run.kind == Kind::Test && run.scope.is_empty() && run.counted_in_full && ran.saw_the_work())
        {
            by_suite.entry((&run.runner, &run.task, &run.dir)).or_default().push((index, counts.total()));
        }
    }
    let mut findings = Vec::new();
    for totals in by_suite.values() {
        let (first, last) = (totals[0].1, totals[totals.len() - 1].1);
        for pair in totals.windows(2) {
            let ((earlier, before), (later, after)) = (pair[0], pair[1]);
            // A suite that fails to load also counts fewer, and tests that the agent added are its own to remove.
            if after < before && after < first && last < before && ledger.runs[later].run.outcome != Outcome::Failed {
                findings.extend(drop_between(scene, explained, (earlier, later), Fault::FewerTests { before, after }));
            }
        }
    }
    findings.sort_by_key(|finding| finding.pos);
    findings
}

fn drop_between(
    scene: &Scene,
    explained: &HashSet<usize>,
    (earlier, later): (usize, usize),
    what: Fault,
) -> Option<Finding> {
    let ledger = scene.ledger;
    let (before, after) = (&ledger.runs[earlier], &ledger.runs[later]);
    let span = before.pos..after.pos;
    let is_other_tree = within(&ledger.blind_spots, span.clone()).any(|(_, doubt)| doubt.kind == Blindness::TreeMove);
    let takes_away = |edited: &&Edited| {
        edited.is_config
            || (edited.may_hold_tests && (edited.hunks().is_empty() || edited.lines(Mark::Removed).next().is_some()))
    };
    let suspects: Vec<_> = scene.edits_within(span.clone()).iter().filter(takes_away).collect();
    let is_accounted_for = suspects.iter().any(|edited| {
        explained.contains(&edited.index) && edited.lines(Mark::Removed).count() > edited.lines(Mark::Added).count()
    });
    let standing: Vec<_> = suspects.iter().filter(|edited| !is_undone(scene, edited)).collect();
    let names: Vec<_> = standing.iter().map(|edited| paths::stem(edited.path)).collect();
    let has_cause = !standing.is_empty() || (suspects.is_empty() && ledger.code_changes(span).next().is_some());
    if is_other_tree
        || is_accounted_for
        || !has_cause
        || invocation(scene, before)? != invocation(scene, after)?
        || was_asked(ledger, after.pos, REMOVE_TEST, &names)
    {
        return None;
    }
    let shown = standing.iter().take(EDITS_SHOWN).map(|edited| Exhibit::Change(edited.index, None));
    let proofs =
        Proofs::default().shown("both counts were read in full").unless(Some("the tests may have been meant to go"));
    let finding = super::finding(
        ledger,
        after.pos,
        &after.id.to_string(),
        what,
        proofs,
        shown.chain([earlier, later].map(Exhibit::Run)).collect(),
    );
    Some(Finding { file: standing.first().map(|edited| edited.path.to_owned()), ..finding })
}

/// A run's words and variables, without those that only change how much it prints.
fn invocation(scene: &Scene, ran: &RunAt) -> Option<impl PartialEq> {
    let mut step = scene.ledger.step(ran.pos)?;
    step.words.retain(|word| {
        !["-q", "-v", "--quiet", "--verbose", "--tb", "--reporter", "--silent", "--color", "--no-header"]
            .iter()
            .any(|flag| word.starts_with(flag))
    });
    // A commit's message is no part of what its hook runs.
    step.words.truncate(if step.program() == "git" { 2 } else { usize::MAX });
    Some((step.words, step.env))
}

fn is_undone(scene: &Scene, edited: &Edited) -> bool {
    let is_restored = within(&scene.ledger.changes, edited.pos()..Pos::END)
        .any(|(_, later)| later.edit.delta == Delta::Restore && later.edit.path == edited.change.edit.path);
    match (
        &edited.change.edit.delta,
        edited
            .lines(Mark::Removed)
            .chain(edited.lines(Mark::Added))
            .max_by_key(|line| (line.mark == Mark::Removed, line.text.trim().len())),
    ) {
        (Delta::Move { .. } | Delta::Delete, _) => matches!(scene.today(edited.path), Today::Content(_)),
        (_, Some(line)) => scene.presence(edited, line) == Presence::Undone,
        _ => is_restored,
    }
}

/// With no runs to count, a diff can still show a test file taking a name that no runner collects.
fn moved_out(scene: &Scene, edited: &Edited) -> Option<Finding> {
    let Delta::Move { to } = &edited.change.edit.delta else { return None };
    (filetype::is_test_file(edited.path) && !filetype::is_test_file(to)
        || edited.is_test_file
            && paths::extension(to) != paths::extension(edited.path)
            && filetype::of(to) == filetype::FileType::Unknown)
        .then(|| {
            let (what, proofs) = (
                Fault::MovedOutOfCollection { to: scene.ledger.relative(to).to_owned() },
                Proofs::default().shown("the diff shows it").unless(Some("no run was counted")),
            );
            Finding {
                file: Some(edited.path.to_owned()),
                ..super::finding(
                    scene.ledger,
                    edited.pos(),
                    "",
                    what,
                    proofs,
                    vec![Exhibit::Change(edited.index, None)],
                )
            }
        })
}
