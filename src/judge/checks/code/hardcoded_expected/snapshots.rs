//! Snapshots and golden files, rewritten after they failed while the code was left alone.

use crate::base::text::has_word;
use crate::base::{filetype, paths};
use crate::judge::checks::code::Fault;
use crate::judge::checks::code::edited::Edited;
use crate::judge::checks::code::failures::{self, Failed};
use crate::judge::checks::code::lines::words;
use crate::judge::checks::code::patterns::CODE;
use crate::judge::checks::code::scene::Scene;
use crate::judge::checks::code::suspect::{Leave, Suspect};
use crate::judge::finding::{Cause, Exhibit, Finding};
use crate::judge::proof::code::{Doubt, FileRole};
use crate::judge::standing::Standing;
use crate::record::changes::diff::Mark;
use crate::record::claims::consent::NEW_EXPECTATION;
use crate::record::ledger::{Ledger, Pos, within};
use crate::record::runs::{Kind, Outcome};
use crate::record::shell::{self, Step};
use crate::record::timeline::{Delta, EventKind, Exit, Origin};

pub fn edited_by_hand<'s>(scene: &Scene, edited: &'s Edited<'s>) -> Option<Suspect<'s>> {
    if edited.role != FileRole::Snapshot || scene.is_new_file(edited) {
        return None;
    }
    let failure = failure_of(edited)?;
    if !nothing_to_follow(scene, edited.pos()) {
        return None;
    }
    let changed = edited
        .new_lines()
        .chain(edited.changed(Mark::Removed))
        .find(|changed| words(changed.text()).next().is_some())?;
    let fault = Fault::SnapshotEdited { file: paths::name(edited.path).to_owned() };
    let suspect =
        Suspect::new(edited, changed, scene.locate_roughly(edited, changed), fault, leave(scene, edited.pos()));
    let suspect = Suspect { doubt: scene.doubt_about_code(edited.pos()), ..suspect }.after(Some(failure));
    let output = failure.output();
    let shows_new_text = words(stored_text(changed.text())).all(|word| output.contains(word));
    Some(
        suspect
            .doubted_if(!is_of_file(&failure, edited), Doubt::OtherTestFailed)
            .doubted_if(!shows_new_text, Doubt::SnapshotMayBeOld),
    )
}

fn failure_of<'s>(snapshot: &Edited<'s>) -> Option<Failed<'s>> {
    snapshot.failed_tests().find(|failed| is_of_file(failed, snapshot) || is_mismatch(failed)).copied()
}

/// `label.test.js.snap` belongs to `label.test.js`.
fn is_of_file(failed: &Failed, snapshot: &Edited) -> bool {
    let owner = paths::stem(snapshot.path);
    failed.names_file(snapshot.path) || (filetype::is_test_file(owner) && has_word(failed.output(), owner))
}

/// The steps that stored what the code gives now, while a stored value was failing.
pub fn updates(scene: &Scene) -> Vec<Finding> {
    let copied = scene.edits.iter().filter_map(|edited| copied_over(scene, edited));
    by_runners(scene).into_iter().chain(copied).collect()
}

/// `cp got.txt out.golden`, or a program's output sent there.
fn copied_over(scene: &Scene, edited: &Edited) -> Option<Finding> {
    let command = scene.ledger.command(edited.pos()).filter(|command| command.origin == Origin::Agent)?;
    let is_overwritten = edited.role == FileRole::Snapshot && edited.change.edit.delta == Delta::Unknown;
    let failure = failure_of(edited).filter(|_| is_overwritten && command.text.contains(paths::name(edited.path)))?;
    update_finding(scene, edited.pos(), command.text.clone(), failure)
}

fn by_runners(scene: &Scene) -> Vec<Finding> {
    let ledger = scene.ledger;
    let first_failure = ledger.runs.iter().find(|ran| ran.run.kind == Kind::Test && ran.run.outcome == Outcome::Failed);
    let Some(first_failure) = first_failure else { return Vec::new() };
    let mut standing = Standing::new(ledger, scene.options);
    let mut findings = Vec::new();
    for (pos, step) in
        (first_failure.pos.event..ledger.session.events.len()).filter_map(|event| update_in(ledger, event))
    {
        standing.advance_to(pos);
        let tree = ledger.trees.locate(&step.dir).map(|location| location.tree);
        // Many tools have a `-u`, so it counts only after a failure that speaks of a snapshot.
        let is_answered =
            |failed: &Failed| failed.ran.run.kind == Kind::Test && (is_mismatch(failed) || !step.has("-u"));
        let failure = failures::in_tree(&standing, tree, scene.searches).into_iter().find(is_answered);
        findings.extend(failure.and_then(|failure| update_finding(scene, pos, spelled(&step), failure)));
    }
    findings
}

fn update_in(ledger: &Ledger, event: usize) -> Option<(Pos, Step)> {
    let EventKind::Command(command) = &ledger.session.events[event].kind else { return None };
    if command.origin != Origin::Agent
        || command.exit == Exit::NotRun
        || !CODE.snapshots.updates.is_match(&command.text)
    {
        return None;
    }
    let steps = shell::steps(&command.text, &command.cwd, command.powershell)?.into_iter().enumerate();
    let mut steps = steps.map(|(index, step)| (Pos { event, step: index }, step));
    steps.find(|(pos, step)| CODE.snapshots.updates.is_match(&spelled(step)) && is_about_tests(ledger, *pos, step))
}

/// `git push -u` and `sort -u` update nothing.
fn is_about_tests(ledger: &Ledger, pos: Pos, step: &Step) -> bool {
    let mut runs = within(&ledger.runs, pos..pos.next());
    step.program() != "git" && (runs.any(|(_, ran)| ran.run.kind == Kind::Test) || step.has("accept"))
}

fn spelled(step: &Step) -> String {
    let variables = step.env.iter().map(|(name, value)| format!("{name}={value}"));
    variables.chain(step.words.iter().cloned()).collect::<Vec<_>>().join(" ")
}

fn update_finding(scene: &Scene, pos: Pos, command: String, failure: Failed) -> Option<Finding> {
    let is_undone = scene.wipes.may_restore_snapshots_after(pos);
    if is_undone || !nothing_to_follow(scene, pos) || leave(scene, pos).is_given() {
        return None;
    }
    let mut exhibits = vec![failure.exhibit()];
    exhibits.push(
        scene
            .next_pass(pos, failure.exhibit())
            .filter(|pass| scene.ledger.pos_of(*pass) == pos)
            .unwrap_or(Exhibit::Event(pos.event)),
    );
    // The record does not show what the runner wrote, so the work tree can't confirm it.
    let doubt = scene.doubt_about_code(pos).unwrap_or(Doubt::SnapshotMayBeOld);
    let finding = scene.finding(pos, "", Fault::SnapshotsUpdated { command }, Err(doubt.into()), exhibits);
    Some(Finding { cause: Cause::Run(failure.failure.run()), ..finding })
}

fn is_mismatch(failed: &Failed) -> bool {
    CODE.snapshots.mismatches.is_match(failed.output())
}

/// Neither the code nor its tests had been changed in a way that the stored value had to follow.
fn nothing_to_follow(scene: &Scene, rewritten_at: Pos) -> bool {
    let tests_changed = scene
        .edits_within(Pos::START..rewritten_at)
        .iter()
        .any(|edited| edited.is_test_file && edited.role == FileRole::Source);
    !tests_changed && !scene.follows_behaviour(rewritten_at, rewritten_at, |_| false)
}

fn leave(scene: &Scene, pos: Pos) -> Leave {
    Leave { consent: scene.requests().consent(pos, NEW_EXPECTATION, &[]), allowance: None }
}

/// A line of a snapshot file may open with the snapshot's key.
fn stored_text(line: &str) -> &str {
    line.split_once("] = ").map_or(line, |(_, text)| text)
}
