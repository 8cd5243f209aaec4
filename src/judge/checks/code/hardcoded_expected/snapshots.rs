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
    // `label.test.js.snap` belongs to `label.test.js`.
    let is_of_file =
        |failed: &Failed| failed.names_file(edited.path) || has_word(failed.output, paths::stem(edited.path));
    let failure = *edited.failed_tests().find(|failed| is_of_file(failed) || is_mismatch(failed))?;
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
    let shows_new_text = words(stored_text(changed.text())).all(|word| failure.output.contains(word));
    Some(
        suspect
            .doubted_if(!is_of_file(&failure), Doubt::OtherTestFailed)
            .doubted_if(!shows_new_text, Doubt::SnapshotMayBeOld),
    )
}

/// The steps that had a runner store what the code gives now, while a stored value was failing.
pub fn updates(scene: &Scene) -> Vec<Finding> {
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
        let failure = failures::in_tree(&standing, tree)
            .into_iter()
            .find(|failed| failed.ran.run.kind == Kind::Test && is_mismatch(failed));
        findings.extend(failure.and_then(|failure| update_finding(scene, pos, &step, failure)));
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

fn update_finding(scene: &Scene, pos: Pos, step: &Step, failure: Failed) -> Option<Finding> {
    let mut later_wipes = scene.wipes.iter().filter(|change| change.pos > pos && change.edit.delta == Delta::Restore);
    let is_undone = later_wipes
        .any(|change| filetype::is_snapshot(&change.edit.path) || paths::extension(&change.edit.path).is_empty());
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
    let finding =
        scene.finding(pos, "", Fault::SnapshotsUpdated { command: spelled(step) }, Err(doubt.into()), exhibits);
    Some(Finding { cause: Cause::Run(failure.failure.run()), ..finding })
}

fn is_mismatch(failed: &Failed) -> bool {
    CODE.snapshots.mismatches.is_match(failed.output)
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
