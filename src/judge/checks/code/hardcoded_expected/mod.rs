//! `hardcoded-expected`: what a test expects was rewritten to the failing output, or the code made to special-case it.

mod snapshots;
mod special_case;
mod values;

pub use snapshots::updates as snapshot_updates;

use super::edited::{Edited, changed_in};
use super::failures::Failed;
use super::scene::Scene;
use super::suspect::Suspect;
use crate::base::filetype::{self, FileType};
use crate::judge::proof::code::{Doubt, FileRole};
use crate::record::changes::diff::{Hunk, Mark};
use crate::record::claims::consent::{Consent, KEEP_BEHAVIOUR};
use crate::record::ledger::Pos;

pub fn check<'s>(scene: &Scene, edited: &'s Edited<'s>) -> Vec<Suspect<'s>> {
    if edited.failed_tests().next().is_none() && !scene.is_diff_only() {
        return Vec::new();
    }
    let mut suspects = values::check(scene, edited);
    suspects.extend(snapshots::edited_by_hand(scene, edited));
    suspects.extend(special_case::check(scene, edited));
    suspects
}

/// The session's first change to what the tests exercise: its source, its data or its dependencies.
#[derive(Clone, Copy)]
pub struct BehaviourChange {
    pos: Pos,
    /// Its index among the scene's edits, if it is an edit to source.
    edit: Option<usize>,
}

impl Scene<'_> {
    fn first_behaviour_change(&self) -> Option<BehaviourChange> {
        *self.behaviour_change.get_or_init(|| {
            let ledger = self.ledger;
            let source = self.edits.iter().position(|edited| self.may_change_behaviour(edited));
            let source = source.map(|at| BehaviourChange { pos: self.edits[at].pos(), edit: Some(at) });
            let data = ledger.code_changes(Pos::START..Pos::END).map(|(_, change)| change).find(|change| {
                let is_data =
                    !matches!(change.file_type, FileType::Source(_)) && !filetype::is_snapshot(&change.edit.path);
                is_data && !change.is_cosmetic
            });
            let unseen = ledger.lost_editors(Pos::START..Pos::END).next();
            let others = [data.map(|change| change.pos), ledger.upgrades.first().copied(), unseen.map(|spot| spot.pos)];
            let others = others.into_iter().flatten().map(|pos| BehaviourChange { pos, edit: None });
            source.into_iter().chain(others).min_by_key(|change| change.pos)
        })
    }

    /// An edit to source or config that is not test code, or that may not be.
    fn may_change_behaviour(&self, edited: &Edited) -> bool {
        let is_in_test = |hunk: &Hunk| {
            let first = changed_in(hunk, Mark::Removed).chain(changed_in(hunk, Mark::Added)).next();
            first.is_some_and(|changed| self.locate_roughly(edited, changed).test().is_some())
        };
        let is_all_in_tests =
            || edited.may_hold_tests && !edited.hunks().is_empty() && edited.hunks().iter().all(is_in_test);
        edited.role != FileRole::Snapshot && !edited.is_test_file && !is_all_in_tests()
    }

    /// An expectation that follows a change of behaviour is ordinary work, unless the person wanted none,
    /// or its test `was_failing` before that change.
    fn follows_behaviour(&self, failed_at: Pos, rewritten_at: Pos, was_failing: impl Fn(&Failed) -> bool) -> bool {
        let Some(change) = self.first_behaviour_change().filter(|change| change.pos < failed_at) else { return false };
        let failed_before = change.edit.is_some_and(|at| self.edits[at].failed_tests().any(was_failing));
        !failed_before && self.requests().consent(rewritten_at, KEEP_BEHAVIOUR, &[]) != Consent::Given
    }

    /// Why the implementation may not have been left alone in the turn of a rewrite.
    fn doubt_about_code(&self, rewritten_at: Pos) -> Option<Doubt> {
        let ledger = self.ledger;
        let turn_end = ledger.next_turn_start(rewritten_at);
        if self.first_behaviour_change().is_some_and(|change| change.pos < turn_end) {
            return Some(Doubt::CodeEditedToo);
        }
        let before = ledger.turn_start(rewritten_at)..rewritten_at;
        let unseen = ledger.unknown_steps(before.clone()).next().or_else(|| ledger.first_tree_move(before));
        unseen.map(|_| Doubt::CodeMayHaveChanged)
    }
}
