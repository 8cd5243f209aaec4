//! Edits that put a file back, and the runs that were made while it was broken on purpose.

use super::build::{Builder, LOOKBACK};
use super::{GitResult, Pos, within};
use crate::base::filetype;
use crate::base::paths;
use crate::record::changes::{replay, shell_edits};
use crate::record::runs::Outcome;
use crate::record::shell::Step;
use crate::record::timeline::{Delta, Edit};

impl Builder<'_, '_> {
    /// The standing changes to its file that `edit` undoes, oldest first.
    pub(super) fn taken_back_by(&self, pos: Pos, edit: &Edit) -> Vec<usize> {
        let (ledger, standing) = (&self.ledger, self.standing_since(&edit.path, Pos::START));
        let Some((&first, &last)) = standing.first().zip(standing.last()) else { return Vec::new() };
        let latest = &ledger.changes[last].edit;
        let restores_text =
            matches!((&edit.delta, &latest.before), (Delta::Write(now), Some(before)) if **before == **now);
        match edit.delta {
            _ if restores_text || replay::undoes(&edit.delta, &latest.delta) => vec![last],
            Delta::Restore => {
                let commit = ledger.git.iter().rev().take(LOOKBACK).find(|act| act.result == GitResult::Done);
                self.if_returning_to_a_pass(self.standing_since(&edit.path, commit.map_or(Pos::START, |act| act.pos)))
            }
            // A scratch test, written to show a failure and then removed.
            Delta::Delete if self.created.contains(&edit.path) && filetype::is_test_file(&edit.path) => {
                let mut failures = within(&ledger.runs, ledger.changes[first].pos..pos).rev().take(LOOKBACK);
                let are_its_own = failures.all(|(_, ran)| {
                    ran.run.outcome != Outcome::Failed || ledger.output(ran).contains(paths::stem(&edit.path))
                });
                if are_its_own { self.if_returning_to_a_pass(standing) } else { Vec::new() }
            }
            _ => Vec::new(),
        }
    }

    fn standing_since(&self, path: &str, since: Pos) -> &[usize] {
        let standing = self.latest_changes.get(path).map_or(&[][..], Vec::as_slice);
        &standing[standing.partition_point(|&change| self.ledger.changes[change].pos < since)..]
    }

    /// Abandoning one attempt among others says nothing about the failures on the way, so a pass must come just before.
    fn if_returning_to_a_pass(&self, changes: &[usize]) -> Vec<usize> {
        let follows_pass = |&first: &usize| {
            let before = within(&self.ledger.runs, Pos::START..self.ledger.changes[first].pos).next_back();
            before.is_some_and(|(_, ran)| ran.run.outcome == Outcome::Passed)
        };
        if changes.first().is_some_and(follows_pass) { changes.to_vec() } else { Vec::new() }
    }

    /// Whether all that the step did was to put a file back from a copy. Notes the copies that it makes.
    pub(super) fn restores_backup(&mut self, pos: Pos, step: &Step) -> bool {
        let Some((from, to)) = shell_edits::copy(step) else { return false };
        let made_at = self.backups.get(&from).filter(|(original, _)| *original == to).map(|(_, made_at)| *made_at);
        let taken_back = made_at.map(|made_at| self.standing_since(&to, made_at).to_vec()).unwrap_or_default();
        if taken_back.is_empty() {
            self.backups.insert(to, (from, pos));
            return false;
        }
        self.record(pos, Edit { path: to, delta: Delta::Unknown, before: None }, &taken_back);
        true
    }
}
