//! Follows a session's commit through an amend, a rebase or a squash.

use super::anchors::{Anchor, Matcher, Matches};
use super::history::{Commit, FileChange};
use super::patch::{self, Fit, Patch};
use crate::record::ledger::Pos;

/// How far back from a rewritten commit we look for proof of what it was first built on.
const MAX_ANCESTORS: usize = 50;

impl Matcher<'_> {
    /// The commits of the range that an amend, a rebase or a squash made of an anchor's commit.
    pub(super) fn heirs_of(&self, original: &Anchor, found: &Matches) -> Vec<usize> {
        let former = &original.commit;
        let is_heir = |(index, commit): &(usize, &Commit)| {
            let shares_edit = found.patches[*index]
                .as_ref()
                .is_some_and(|patch| patch.changes().any(|change| original.patch.changes().any(|own| own == change)));
            let has_result =
                |file: &FileChange| commit.files.iter().any(|own| own.path == file.path && own.new == file.new);
            let is_same_commit = (commit.authored, &commit.subject) == (former.authored, &former.subject)
                && former.files.iter().any(|file| commit.touches(&file.path));
            shares_edit || is_same_commit || (!former.files.is_empty() && former.files.iter().all(has_result))
        };
        self.range.commits.iter().enumerate().filter(is_heir).map(|(index, _)| index).collect()
    }

    /// The first commit that held the patch's last edit, if this clone made one before the one in the range.
    pub(super) fn original_of(&self, patch: &Patch) -> Option<&Commit> {
        let last = patch.changes().max()?;
        let path = self.place.path_of(&self.ledger.changes[last])?;
        let mut touching = self.history.former_commits().iter().filter(|former| former.touches(path));
        touching.find(|former| self.patch(former, Pos::END).changes().any(|change| change == last))
    }

    pub(super) fn was_rewritten(&self, commit: &Commit, patch: &Patch) -> bool {
        commit.committed != commit.authored || self.original_of(patch).is_some()
    }

    /// Whether the code under a rewritten commit can only be the code that the session had.
    pub(super) fn is_base_known(&self, index: usize, found: &Matches) -> bool {
        let mut commit = self.range.commits[index].clone();
        for _ in 0..MAX_ANCESTORS {
            let Some(parent) = commit.parents.first().and_then(|parent| self.history.commit(parent)) else { break };
            let is_own_work = self.in_range(&parent.id).and_then(|index| found.patches[index].as_ref());
            let is_own_work = is_own_work.is_some_and(|patch| patch.files.iter().all(|file| file.fit == Fit::Exact));
            if parent.parents.is_empty() || self.was_at(&parent) || (!is_own_work && self.builds_on(&parent)) {
                return true;
            }
            if parent.is_merge() || (!is_own_work && parent.code_files().next().is_some()) {
                break;
            }
            commit = parent;
        }
        false
    }

    fn was_at(&self, commit: &Commit) -> bool {
        let made = self.commit_acts().filter_map(|act| act.hash.as_deref());
        let first_edit = self.place.edits.values().flatten().min().map(|change| self.ledger.changes[*change].pos);
        let mut shown_first = self.moves.heads.iter().filter(|(pos, _)| first_edit.is_some_and(|edit| *pos < edit));
        let last_shown = shown_first.next_back().map(|(_, hash)| hash.as_str());
        made.chain(last_shown).any(|hash| commit.id.starts_with(hash))
    }

    /// Whether the session's first edit to a file needs what this commit put there.
    fn builds_on(&self, commit: &Commit) -> bool {
        commit.files.iter().any(|file| {
            let first_edit = self.place.edits_to(&file.path).first().map(|change| &self.ledger.changes[*change].edit);
            let sides =
                first_edit.and_then(|_| self.history.side(file.old.as_ref()).zip(self.history.side(file.new.as_ref())));
            first_edit.zip(sides).is_some_and(|(edit, (old, new))| patch::fits(edit, &new) && !patch::fits(edit, &old))
        })
    }
}
