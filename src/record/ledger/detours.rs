//! Runs made away from the work: under a stash, or on another branch, with the work brought back afterwards.

use super::build::Builder;
use super::git::{self, GitResult, TreeMove};
use super::{Blindness, Pos, Setting, within};
use crate::base::filetype::{self, FileType};
use crate::record::claims::Subject;
use crate::record::runs::{Outcome, git_verb};
use crate::record::shell::Step;
use crate::record::timeline::Delta;
use std::ops::Range;

const NEW_BRANCH_FLAGS: [&str; 4] = ["-b", "-B", "-c", "-C"];

pub(super) struct Detours {
    stash: Option<(Pos, Setting)>,
    left_branch_at: Option<Pos>,
    /// The branch that holds the work.
    branch: Option<String>,
}

impl Detours {
    pub fn from_branch(branch: Option<&str>) -> Self {
        Self { stash: None, left_branch_at: None, branch: branch.map(str::to_owned) }
    }
}

/// `git stash pop` lists the files that came back, each after a tab and a label in the user's language.
fn lists_no_code(output: &str) -> bool {
    let listed = output.lines().filter_map(|line| line.strip_prefix('\t')).filter(|line| line.contains([':', '：']));
    let mut files = listed.filter_map(|line| line.split_whitespace().last()).peekable();
    files.peek().is_some() && files.all(|file| filetype::of(file) == FileType::Inert)
}

impl Builder<'_, '_> {
    pub(super) fn follow_detour(&mut self, pos: Pos, step: &Step, part: Range<usize>) {
        let output = self.ledger.command(pos).and_then(|command| command.output.get(part)).unwrap_or_default();
        match git::tree_move(step) {
            Some(TreeMove::Stash) => {
                let is_empty = output.contains("No local changes to save") || self.is_all_committed(pos);
                self.detours.stash = Some((pos, if is_empty { Setting::EmptyStash } else { Setting::Stashed }));
            }
            Some(TreeMove::Unstash) => {
                let Some((stash, setting)) = self.detours.stash.take() else { return };
                let setting = if lists_no_code(output) { Setting::EmptyStash } else { setting };
                // What follows an edit under the stash is new work, as in a rebase, and no baseline.
                let first_edit =
                    self.ledger.code_changes(stash..pos).find(|(_, change)| change.edit.delta != Delta::Restore);
                self.set_aside(stash..first_edit.map_or(pos, |(_, change)| change.pos), setting);
            }
            _ if step.program() == "git" && matches!(git_verb(step).0, "checkout" | "switch") => {
                self.follow_checkout(pos, step);
            }
            _ => {}
        }
    }

    fn follow_checkout(&mut self, pos: Pos, step: &Step) {
        let words = git_verb(step).1;
        let Some(target) = words.iter().find(|word| *word == "-" || !word.starts_with('-')) else { return };
        if NEW_BRANCH_FLAGS.iter().any(|flag| step.has(flag)) {
            (self.detours.branch, self.detours.left_branch_at) = (Some(target.clone()), None);
        } else if git::tree_move(step).is_some() {
            let returns = target == "-" || self.detours.branch.as_ref() == Some(target);
            match self.detours.left_branch_at.take() {
                Some(left) if returns && self.ledger.code_changes(left..pos).next().is_none() => {
                    self.set_aside(left..pos, Setting::Stashed);
                }
                _ => self.detours.left_branch_at = (!returns).then_some(pos),
            }
        }
    }

    /// The agent committed, and nothing that we can see or can't has changed code since.
    fn is_all_committed(&self, pos: Pos) -> bool {
        let ledger = &self.ledger;
        self.last_commit(pos).is_some_and(|commit| {
            let mut unseen = within(&ledger.blind_spots, commit.next()..pos);
            ledger.code_changes(commit..pos).next().is_none()
                && !unseen.any(|(_, spot)| spot.kind.is_missing() || spot.kind == Blindness::Throwaway)
        })
    }

    pub(super) fn last_commit(&self, before: Pos) -> Option<Pos> {
        let mut acts = within(&self.ledger.git, Pos::START..before).map(|(_, act)| act);
        acts.rfind(|act| act.act == Subject::Commit && act.result == GitResult::Done).map(|act| act.pos)
    }

    /// Only this turn's runs are set aside: what an earlier turn ended with is never revised.
    pub(super) fn set_aside(&mut self, span: Range<Pos>, setting: Setting) {
        let start = span.start.max(self.ledger.last_turn_end(span.end));
        let indexes = super::indexes(&self.ledger.runs, start..span.end);
        for ran in &mut self.ledger.runs[indexes] {
            let applies = setting != Setting::BrokenOnPurpose || ran.run.outcome == Outcome::Failed;
            if applies && ran.setting == Setting::Ordinary {
                ran.setting = setting;
            }
        }
    }
}
