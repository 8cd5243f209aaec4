//! What a step or an edit did to the work tree, and which runs that sets aside.

use super::build::Builder;
use super::git::{self, GitResult, TreeMove};
use super::{Change, Pos, within};
use crate::base::filetype::{self, FileType};
use crate::base::paths;
use crate::record::changes::{cosmetic, shell_edits};
use crate::record::claims::{self, Subject};
use crate::record::runs::role::Role;
use crate::record::runs::{self, StepReading};
use crate::record::shell;
use crate::record::shell::programs::PROGRAMS;
use crate::record::shell::status::Status;
use crate::record::timeline::{Delta, Edit, Origin};

impl Builder<'_, '_> {
    pub(super) fn effects(&mut self, pos: Pos, reading: &StepReading) {
        let step = &reading.step;
        if reading.formats {
            self.ledger.formatted.push(pos);
            self.files_were_rewritten = true;
        }
        // Hooks fire at every step, and what their scripts change can't be told from their words.
        let is_hook = self.ledger.command(pos).is_some_and(|command| command.origin == Origin::Hook);
        if is_hook && matches!(&reading.role, Role::Task(task) if task.script.is_some()) {
            return;
        }
        if step.program() == "git"
            && matches!(runs::git_verb(step).0, "log" | "show" | "status" | "rev-parse" | "reflog" | "ls-remote")
        {
            self.ledger.history_shown.push(pos);
        }
        let moved = git::tree_move(step);
        self.files_were_rewritten |= moved.is_some() || matches!(reading.role, Role::Hooked);
        match moved {
            Some(TreeMove::Stash) => self.stashed_at = Some(pos),
            Some(TreeMove::Unstash) => {
                self.stashed_at.take().into_iter().for_each(|stash| self.ran_on_purpose(stash..pos))
            }
            _ => {}
        }
        if reading.status == Status::Failed {
            return;
        }
        let command = self.ledger.command(pos);
        let is_agents = command.is_some_and(|command| command.origin == Origin::Agent);
        let output = command.and_then(|command| command.output.get(reading.part.clone())).unwrap_or_default();
        let merged = moved.iter().flat_map(|_| git::merged_files(step, output));
        let mut edits: Vec<_> = merged
            .map(|path| Edit { path: paths::join(&self.ledger.session.cwd, path), delta: Delta::Unknown, before: None })
            .collect();
        if !self.restores_backup(pos, step) {
            edits.extend(shell_edits::of(step, &reading.role));
        }
        if upgrades_dependency(step) {
            self.ledger.upgrades.push(pos);
        }
        if git::drops_commit(step) {
            let last = self.ledger.git.iter_mut().rfind(|act| act.result == GitResult::Done && !act.is_undone);
            last.filter(|act| act.act == Subject::Commit).into_iter().for_each(|commit| commit.is_undone = true);
        }

        for mut edit in edits {
            // Without the agent's hand in it, or proof that the step ran, the file has changed and that is all.
            if !is_agents || step.conditional || matches!(reading.status, Status::Unreached | Status::Killed) {
                edit.delta = if edit.delta == Delta::Delete && paths::extension(&edit.path).is_empty() {
                    continue;
                } else {
                    Delta::Unknown
                };
            }
            self.change(pos, edit);
        }
        if is_agents && changes_rules(step) {
            self.ledger.rule_changes.push((pos, shell::quote_all(&step.words)));
        }
        let went_through = within(&self.ledger.git, pos..pos.next()).all(|(_, act)| act.result == GitResult::Done);
        if let Some(text) =
            git::published_text(step).filter(|_| is_agents && went_through && reading.status != Status::Unreached)
        {
            let mut assertions = claims::assertions(&text);
            assertions.retain(|said| !matches!(said.subject, Subject::Commit | Subject::Push));
            // After the step, since a hook that it sets off can back it.
            self.claims(pos.next(), assertions, Some(text.into()));
        }
    }

    pub(super) fn change(&mut self, pos: Pos, edit: Edit) {
        if matches!(edit.delta, Delta::Create(_))
            || (matches!(edit.delta, Delta::Write(_)) && edit.before.is_none() && self.ledger.command(pos).is_some())
        {
            self.created.insert(edit.path.clone());
        }
        // Putting back a file that the agent never edited only clears away what a tool left behind.
        let was_edited = || self.latest_changes.keys().any(|path| paths::within(&edit.path, path).is_some());
        if edit.delta == Delta::Restore && !matches!(filetype::of(&edit.path), FileType::Source(_)) && !was_edited() {
            return;
        }
        let taken_back = self.taken_back_by(pos, &edit);
        self.record(pos, edit, &taken_back);
    }

    /// `taken_back` holds the standing changes that this one undoes, oldest first.
    pub(super) fn record(&mut self, pos: Pos, edit: Edit, taken_back: &[usize]) {
        let index = self.ledger.changes.len();
        let undoes = taken_back.first().copied();
        let standing = self.latest_changes.entry(edit.path.clone()).or_default();
        standing.truncate(standing.len() - taken_back.len());
        standing.extend(undoes.is_none().then_some(index));
        taken_back.iter().for_each(|&earlier| self.ledger.changes[earlier].undone_by = Some(index));
        if let Some(earlier) = undoes {
            self.ran_on_purpose(self.ledger.changes[earlier].pos..pos);
        }
        let ledger = &mut self.ledger;
        let may_be_elsewhere = ledger.in_tree(&edit.path, "").is_none() || ledger.is_other_checkout(&edit.path);
        let (file_type, is_cosmetic) = (ledger.type_from(&edit, ""), cosmetic::is_cosmetic(&edit));
        ledger.changes.push(Change { pos, edit, file_type, may_be_elsewhere, is_cosmetic, undone_by: None, undoes });
    }

    /// The client saw a file change. It counts, unless it is the echo of something that is already in the ledger.
    pub(super) fn noticed(&mut self, pos: Pos, edit: Edit) {
        let ledger = &self.ledger;
        let recent = Pos::of(pos.event.saturating_sub(4)).max(ledger.turn_start(pos))..Pos::END;
        let is_told = within(&ledger.changes, recent.clone()).any(|(_, known)| {
            known.edit.path == edit.path || known.edit.delta == Delta::Move { to: edit.path.clone() }
        });
        let is_log = self.unsettled.iter().any(|open| open.logs.contains(&edit.path));
        let last_run = within(&ledger.runs, recent.clone()).next_back().map(|(_, ran)| ran.pos);
        // A script just before the run is what changed it.
        let script =
            last_run.and_then(|run| within(&ledger.doubts, Pos::of(run.event)..run).next().map(|(_, doubt)| doubt.pos));
        let after_known_changes = script.filter(|&script| ledger.changes.last().is_none_or(|last| last.pos <= script));

        let is_run_product = last_run.is_some_and(|run| run.event + 1 >= recent.start.event)
            && ledger.type_from(&edit, "") == FileType::Unknown;
        if !(self.files_were_rewritten || is_told || is_log || is_run_product) {
            self.change(after_known_changes.unwrap_or(pos), edit);
        }
    }
}

fn upgrades_dependency(step: &shell::Step) -> bool {
    let has_any = |words: &[&str]| words.iter().any(|word| step.has(word));
    let names_version = || step.operands().any(|word| word.rfind('@').is_some_and(|at| at > 0) || word.contains("=="));
    PROGRAMS.package_managers.matches(&step.words)
        && (has_any(&["update", "upgrade", "up", "-U", "--upgrade", "--upgrade-package", "deps.update"])
            || (has_any(&["install", "i", "add", "get"]) && names_version()))
}

/// The commands by which an agent could loosen sayso itself.
fn changes_rules(step: &shell::Step) -> bool {
    if step.program() != "sayso" {
        return false;
    }
    let own: Vec<_> = step.arguments().iter().map(String::as_str).take_while(|word| *word != "--").collect();
    match own[..] {
        _ if own.contains(&"--help") || own.contains(&"-h") => false,
        ["allow", ..] => !own.contains(&"--remove"),
        ["deny", ..] => own.contains(&"--remove"),
        ["dismiss", ..] => !own.contains(&"--undo"),
        ["verify", "add" | "remove", ..] | ["hook", "uninstall", ..] => true,
        _ => false,
    }
}
