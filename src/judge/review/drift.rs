//! How the code under review differs from a commit's, and who changed it.

use super::Contribution;
use super::history::{FileChange, Overlay};
use super::looks::UnseenBecause;
use super::work::Target;
use crate::base::paths;
use crate::judge::options::Options;
use crate::record::changes::cosmetic::is_cosmetic;
use crate::record::timeline::{Delta, Edit, Replacement};
use std::collections::BTreeMap;

/// The changed files that a runner could load.
pub type Drift = BTreeMap<String, UnseenBecause>;

/// A range, with all the sessions behind it.
pub struct Scene<'a> {
    pub target: Target<'a>,
    pub sessions: &'a [Contribution],
    pub options: &'a Options,
}

impl Scene<'_> {
    /// From `commit` with `overlay` on it. Nothing if that can't be read.
    pub fn drift(&self, commit: &str, overlay: &Overlay) -> Option<Drift> {
        let mut drift = Drift::new();
        let index = self.target.range.commits.iter().position(|other| other.id == commit);
        for change in self.target.history.changes_since(commit, overlay)? {
            if !change.is_code() || self.is_ignored(&change.path) {
                continue;
            }
            match self.cause(&change.path, index) {
                Some(UnseenBecause::InSession) if self.is_only_layout(&change) => None,
                Some(cause) => drift.insert(change.path, cause),
                None if overlay.contains_key(&change.path) => drift.insert(change.path, UnseenBecause::LeftOut),
                None => drift.insert(change.path, UnseenBecause::FromBase),
            };
        }
        Some(drift)
    }

    /// Who last changed a file in the range, `after` one of its commits.
    fn cause(&self, path: &str, after: Option<usize>) -> Option<UnseenBecause> {
        let commits = &self.target.range.commits;
        let last = commits.iter().rposition(|commit| commit.touches(path));
        let last = last.filter(|last| after.is_none_or(|after| *last > after))?;
        Some(if commits[last].is_uncommitted() {
            UnseenBecause::Uncommitted
        } else if self.sessions.iter().any(|session| session.work.accounts_for(last, path)) {
            UnseenBecause::InSession
        } else {
            UnseenBecause::ByHand
        })
    }

    /// A session's reformatting or comment makes no run stale, in that session or in a later one.
    fn is_only_layout(&self, change: &FileChange) -> bool {
        let text = |blob: &Option<String>| Some(self.target.history.text(blob.as_ref()?)?.to_string());
        text(&change.old).zip(text(&change.new)).is_some_and(|(old, new)| {
            let delta = Delta::Replace(vec![Replacement { old, new, ..Replacement::default() }]);
            is_cosmetic(&Edit { path: change.path.clone(), delta, before: None })
        })
    }

    /// Whether the user has said that such a file makes no run stale.
    pub fn is_ignored(&self, path: &str) -> bool {
        self.options.ignored_for_staleness.iter().any(|(project, ending)| {
            let is_ours = |top: &String| paths::within(top, project).is_some();
            path.ends_with(ending) && (project.is_empty() || self.target.work_trees.iter().any(is_ours))
        })
    }
}
