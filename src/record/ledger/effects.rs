//! What a step or an edit did to the work tree, and which runs that sets aside.

use super::build::{Builder, MAX_SEARCHED};
use super::git::{self, GitResult};
use super::{Change, Pos, Setting, within};
use crate::base::filetype::{self, FileType};
use crate::base::paths;
use crate::record::changes::{cosmetic, shell_edits};
use crate::record::claims::{self, Subject};
use crate::record::runs::role::Role;
use crate::record::runs::{self, StepReading};
use crate::record::shell;
use crate::record::shell::programs::PROGRAMS;
use crate::record::shell::status::StepStatus;
use crate::record::timeline::{Delta, Edit, Origin};
use itertools::Itertools;

/// A client reports a changed file within this many events of what changed it.
const ECHO_EVENTS: usize = 4;
/// An edit is put back by this many resets after it. If all did so, they would cost the square of a session's length.
const RESETS_THAT_RESTORE: usize = 4;

impl Builder<'_, '_> {
    pub(super) fn effects(&mut self, pos: Pos, reading: &StepReading) {
        let step = &reading.step;
        if reading.formats {
            self.ledger.formatted.push(pos);
        }
        self.files_were_rewritten |=
            reading.formats || git::tree_move(step).is_some() || matches!(reading.role, Role::Hooked);
        self.follow_detour(pos, step, reading.part.clone());
        if reading.status == StepStatus::Failed {
            return;
        }
        let known_changes = self.ledger.changes.len();
        for edit in self.edits_of(pos, reading) {
            self.change(pos, edit);
        }
        if git::tree_move(step).is_some() && self.output_of(pos, reading).contains("\nFast-forward") {
            self.ledger.changes[known_changes..].iter_mut().for_each(|change| change.is_fast_forward = true);
        }
        if upgrades_dependency(step) {
            self.ledger.upgrades.push(pos);
        }
        if git::drops_commit(step) {
            let last = self.ledger.git.iter_mut().rfind(|act| act.result == GitResult::Done && !act.is_undone);
            last.filter(|act| act.act == Subject::Commit).into_iter().for_each(|commit| commit.is_undone = true);
        }
        if self.is_agents(pos) {
            if changes_rules(step) {
                self.ledger.rule_changes.push((pos, shell::quote_all(&step.words)));
            }
            self.published_claims(pos, reading);
        }
    }

    fn is_agents(&self, pos: Pos) -> bool {
        self.ledger.command(pos).is_some_and(|command| command.origin == Origin::Agent)
    }

    fn output_of(&self, pos: Pos, reading: &StepReading) -> &str {
        self.ledger.command(pos).and_then(|command| command.output.get(reading.part.clone())).unwrap_or_default()
    }

    fn edits_of(&mut self, pos: Pos, reading: &StepReading) -> Vec<Edit> {
        let step = &reading.step;
        let changed =
            |dir: &str, path: &str| Edit { path: paths::join(dir, path), delta: Delta::Unknown, before: None };
        let mut edits: Vec<_> = reading.rewrites.iter().map(|path| changed(&step.dir, path)).collect();
        if git::tree_move(step).is_some() {
            let merged = git::merged_files(step, self.output_of(pos, reading));
            edits.extend(merged.into_iter().map(|path| changed(&self.ledger.session.cwd, path)));
            edits.extend(self.thrown_away_by(pos, step));
        }
        if !self.restores_backup(pos, step) {
            edits.extend(shell_edits::of(step, &reading.role));
        }
        // Without the agent's hand in it, or proof that the step ran, the file has changed and that is all.
        if !self.is_agents(pos)
            || step.conditional
            || matches!(reading.status, StepStatus::Unreached | StepStatus::Killed)
        {
            edits.retain(|edit| edit.delta != Delta::Delete || !paths::extension(&edit.path).is_empty());
            edits.iter_mut().for_each(|edit| edit.delta = Delta::Unknown);
        }
        edits
    }

    /// `git reset --hard` puts back each file that was edited since the last commit.
    fn thrown_away_by(&mut self, pos: Pos, step: &shell::Step) -> Vec<Edit> {
        if runs::git_verb(step).0 != "reset" {
            return Vec::new();
        }
        let tree = self.ledger.trees.locate(&step.dir).map(|location| location.tree);
        let commit = self.last_commit(pos);
        let resets = self.resets.entry(tree).or_default();
        let long_ago = resets.iter().nth_back(RESETS_THAT_RESTORE - 1).copied();
        let since = commit.max(long_ago).unwrap_or(Pos::START);
        resets.push(pos);
        let is_by_reset = |change: &Change| resets.binary_search(&change.pos).is_ok();
        let uncommitted = self.ledger.code_changes(since..pos).map(|(_, change)| change);
        let lost = uncommitted.filter(|change| change.tree == tree && !is_by_reset(change));
        let paths = lost.map(|change| &change.edit.path).filter(|path| !self.created.contains(*path)).unique();
        paths.map(|path| Edit { path: path.clone(), delta: Delta::Restore, before: None }).collect()
    }

    /// The claims in a commit message or a pull request that went through.
    fn published_claims(&mut self, pos: Pos, reading: &StepReading) {
        let went_through = reading.status != StepStatus::Unreached
            && within(&self.ledger.git, pos..pos.next()).all(|(_, act)| act.result == GitResult::Done);
        let Some(text) = git::published_text(&reading.step).filter(|_| went_through) else { return };
        let mut assertions = claims::assertions(&text);
        assertions.retain(|said| !matches!(said.subject, Subject::Commit | Subject::Push | Subject::Action));
        // After the step, since a hook that it sets off can back it.
        self.claims(pos.next(), assertions, Some(text.into()));
    }

    pub(super) fn change(&mut self, pos: Pos, edit: Edit) {
        if matches!(edit.delta, Delta::Create(_))
            || (matches!(edit.delta, Delta::Write(_)) && edit.before.is_none() && self.ledger.command(pos).is_some())
        {
            self.created.insert(edit.path.clone());
        }
        if edit.delta == Delta::Restore && self.restores_nothing(pos, &edit.path) {
            return;
        }
        let taken_back = self.taken_back_by(pos, &edit);
        self.record(pos, edit, &taken_back);
    }

    /// Putting back a file with no uncommitted edit of the agent's only clears away what a tool left behind.
    fn restores_nothing(&self, pos: Pos, path: &str) -> bool {
        let commit =
            self.last_commit(pos).filter(|_| self.ledger.step(pos).is_some_and(|step| restores_from_head(&step)));
        let mut uncommitted = self.ledger.code_changes(commit.unwrap_or(Pos::START)..pos);
        let is_to_it = |(_, change): (usize, &Change)| paths::within(path, &change.edit.path).is_some();
        let may_be_edited = uncommitted.by_ref().take(MAX_SEARCHED).any(is_to_it) || uncommitted.next().is_some();
        !may_be_edited && (commit.is_some() || !matches!(filetype::of(path), FileType::Source(_)))
    }

    /// `taken_back` holds the standing changes that this one undoes, oldest first.
    pub(super) fn record(&mut self, pos: Pos, edit: Edit, taken_back: &[usize]) {
        let index = self.ledger.changes.len();
        let undoes = taken_back.first().copied();
        let standing = self.latest_changes.entry(edit.path.clone()).or_default();
        standing.truncate(standing.len() - taken_back.len());
        standing.extend(undoes.is_none().then_some(index));
        taken_back.iter().for_each(|&earlier| self.ledger.mark_undone(earlier, index));
        if let Some(earlier) = undoes {
            self.set_aside(self.ledger.changes[earlier].pos..pos, Setting::BrokenOnPurpose);
        }
        self.ledger.trees.notice_path(&edit.path);
        self.ledger.changes.push(Change {
            pos,
            is_cosmetic: cosmetic::is_cosmetic(&edit),
            edit,
            tree: None,
            file_type: FileType::Inert,
            is_scratch: false,
            is_fast_forward: false,
            undone_by: None,
            undoes,
        });
        self.ledger.place(index);
    }

    /// The client saw a file change. It counts, unless it is the echo of something that is already in the ledger.
    pub(super) fn noticed(&mut self, pos: Pos, edit: Edit) {
        let ledger = &self.ledger;
        let recent = Pos::of(pos.event.saturating_sub(ECHO_EVENTS)).max(ledger.turn_start(pos))..Pos::END;
        let is_told = within(&ledger.changes, recent.clone()).any(|(_, known)| {
            known.edit.path == edit.path || known.edit.delta == Delta::Move { to: edit.path.clone() }
        });
        let is_log = self.unsettled.iter().any(|open| open.logs.contains(&edit.path));
        let last_run = within(&ledger.runs, recent.clone()).next_back().map(|(_, ran)| ran.pos);
        // A script just before the run is what changed it.
        let script = last_run
            .and_then(|run| within(&ledger.blind_spots, Pos::of(run.event)..run).next().map(|(_, spot)| spot.pos));
        let after_known_changes = script.filter(|&script| ledger.changes.last().is_none_or(|last| last.pos <= script));

        let is_run_product = last_run.is_some_and(|run| run.event + 1 >= recent.start.event)
            && ledger.file_type(&edit) == FileType::Unknown;
        if !(self.files_were_rewritten || is_told || is_log || is_run_product) {
            self.change(after_known_changes.unwrap_or(pos), edit);
        }
    }
}

fn restores_from_head(step: &shell::Step) -> bool {
    let (verb, words) = runs::git_verb(step);
    match verb {
        "checkout" => words.first().is_some_and(|first| matches!(first.as_str(), "--" | "HEAD" | ".")),
        _ => !words.iter().any(|word| word.starts_with("--source") || word == "-s"),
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
        ["allow" | "mute", ..] => !own.contains(&"--remove"),
        // It registers commands when its questions are answered through a pipe.
        ["init", ..] => step.stdin.is_some(),
        ["deny", ..] => own.contains(&"--remove"),
        ["dismiss", ..] => !own.contains(&"--undo"),
        ["verify", "add" | "remove", ..] | ["hook", "uninstall", ..] => true,
        _ => false,
    }
}
