//! Anchors: the moments at which a session's work tree is known to have held a commit's code.

use super::history::{Commit, History, Range};
use super::moves::{Kind, Moves};
use super::patch::{Fit, Patch};
use super::place::Place;
use crate::base::order::SortInPlace;
use crate::record::claims::Subject;
use crate::record::ledger::{GitAct, GitResult, Ledger, Maker, Pos, within};
use std::ops::RangeInclusive;

/// A commit's time is cut to the second, and so may a record's be.
const CLOCK_LEEWAY_SECONDS: i64 = 2;
const LONGEST_STEP_SECONDS: i64 = 600;

#[derive(Debug, Clone)]
pub struct Anchor {
    pub pos: Pos,
    pub commit: Commit,
    /// Nothing for a commit outside the range.
    pub index: Option<usize>,
    pub tie: Tie,
    pub patch: Patch,
    /// The commit was rewritten, and nothing shows that it still stands on the code that the session had.
    pub may_have_new_base: bool,
}

/// What ties the moment to the commit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tie {
    /// The session made this very commit.
    Made,
    /// Git showed that HEAD was at it.
    Shown,
    /// It holds the session's edits. The person made it, or it has been rewritten since.
    Holds,
}

/// A session beside a range.
pub struct Matcher<'a> {
    pub ledger: &'a Ledger,
    pub place: &'a Place,
    pub moves: &'a Moves,
    pub range: &'a Range,
    pub history: &'a dyn History,
    /// For each commit of the range, whether its trailer names the session.
    pub is_named: &'a [bool],
}

/// What a session did for a range.
#[derive(Debug, Default)]
pub struct Matches {
    /// For each commit of the range, the session's part in it, if it had one.
    pub patches: Vec<Option<Patch>>,
    /// In the session's order.
    pub anchors: Vec<Anchor>,
    /// Each commit that the session made, and whether it led to the range.
    pub acts: Vec<(Pos, bool)>,
}

impl Matcher<'_> {
    pub fn matches(&self) -> Matches {
        let mut found = Matches::default();
        for (commit, is_named) in self.range.commits.iter().zip(self.is_named) {
            let patch = self.patch(commit, Pos::END);
            found.patches.push((*is_named || patch.is_sessions_work(self.ledger, self.place)).then_some(patch));
        }
        for act in self.commit_acts() {
            let is_ours = self.follow_act(act, &mut found);
            found.acts.push((act.pos, is_ours));
        }
        self.anchor_by_patch(&mut found);
        self.anchor_where_shown(&mut found);
        found.anchors.order_by_key(|anchor| (anchor.pos, anchor.index));
        found
    }

    pub(super) fn patch(&self, commit: &Commit, until: Pos) -> Patch {
        Patch::of(commit, self.ledger, self.place, self.history, until)
    }

    pub(super) fn commit_acts(&self) -> impl Iterator<Item = &GitAct> {
        let may_have_committed = |act: &&GitAct| matches!(act.result, GitResult::Done | GitResult::Unknown);
        let commits = self.ledger.git.iter().filter(|act| act.act == Subject::Commit).filter(may_have_committed);
        commits.filter(|act| self.place.holds(self.ledger, &act.dir))
    }

    pub(super) fn in_range(&self, hash: &str) -> Option<usize> {
        self.range.commits.iter().position(|commit| commit.id.starts_with(hash))
    }

    fn anchor(&self, pos: Pos, commit: &Commit, tie: Tie) -> Anchor {
        let index = self.range.commits.iter().position(|other| other.id == commit.id);
        let patch = if tie == Tie::Shown { Patch::default() } else { self.patch(commit, pos.next()) };
        Anchor { pos, commit: commit.clone(), index, tie, patch, may_have_new_base: false }
    }

    /// Anchors a commit that the session made, and tells whether it led to the range.
    fn follow_act(&self, act: &GitAct, found: &mut Matches) -> bool {
        let printed = act.hash.as_deref().and_then(|hash| match self.in_range(hash) {
            Some(index) => Some(self.range.commits[index].clone()),
            None => self.history.commit(hash),
        });
        let made = printed.map(|commit| self.anchor(act.pos, &commit, Tie::Made));
        let Some(anchor) = made.or_else(|| self.unnamed(act, found)) else {
            return self.holds_edits_before(act, found);
        };
        let heirs: Vec<_> = match anchor.index {
            Some(index) => vec![index],
            None => self.heirs_of(&anchor, found),
        };
        for &heir in &heirs {
            found.patches[heir].get_or_insert_with(|| self.patch(&self.range.commits[heir], act.pos));
        }
        found.anchors.push(anchor);
        !heirs.is_empty()
    }

    /// The anchor of an act that printed no hash, or one that this clone does not have.
    fn unnamed(&self, act: &GitAct, found: &Matches) -> Option<Anchor> {
        let during = self.seconds_of(act.pos);
        let is_during = |time: i64| during.as_ref().is_some_and(|during| during.contains(&time));
        let is_likely = |(index, commit): &(usize, &Commit)| {
            let is_linked = found.patches[*index].is_some();
            match act.subject.as_deref() {
                Some(subject) => subject.trim() == commit.subject && (is_linked || is_during(commit.authored)),
                None => is_linked && is_during(commit.committed),
            }
        };
        let likely = self.range.commits.iter().enumerate().filter(is_likely);
        let is_taken = |index: usize| found.anchors.iter().any(|anchor| anchor.index == Some(index)) && !act.amends;
        let (index, commit) = likely.min_by_key(|(index, commit)| (!is_during(commit.committed), is_taken(*index)))?;

        let mut anchor = self.anchor(act.pos, commit, Tie::Holds);
        let was_stamped_by_act = is_during(commit.committed) && !self.has_later_parent(commit);
        if was_stamped_by_act && !(act.hash.is_some() && anchor.patch.has(Fit::Partial)) {
            anchor.tie = Tie::Made;
        } else if act.hash.is_none() {
            anchor.may_have_new_base = self.was_rewritten(commit, &anchor.patch) && !self.is_base_known(index, found);
        } else {
            anchor.may_have_new_base = !self.is_base_known(index, found);
        }
        Some(anchor)
    }

    fn has_later_parent(&self, commit: &Commit) -> bool {
        let parent = commit.parents.first().and_then(|parent| self.history.commit(parent));
        parent.is_none_or(|parent| parent.committed > commit.committed)
    }

    /// When a step ran, by the clock that also stamped any commit that it made.
    fn seconds_of(&self, pos: Pos) -> Option<RangeInclusive<i64>> {
        let events = &self.ledger.session.events;
        let at = events[pos.event].at?.as_second();
        let next =
            events[pos.event..].iter().filter_map(|event| event.at).map(|at| at.as_second()).find(|next| *next > at);
        let end = next.unwrap_or(i64::MAX).min(at + LONGEST_STEP_SECONDS);
        Some(at - CLOCK_LEEWAY_SECONDS..=end + CLOCK_LEEWAY_SECONDS)
    }

    /// Whether the range holds an edit that the session made since its commit before this one.
    fn holds_edits_before(&self, act: &GitAct, found: &Matches) -> bool {
        let since = found.acts.last().map_or(Pos::START, |(pos, _)| *pos);
        let mut held = found.patches.iter().flatten().flat_map(Patch::changes);
        held.any(|change| (since..act.pos).contains(&self.ledger.changes[change].pos))
    }

    /// Anchors each of the session's commits that no act has, at the last edit that it or its ancestors hold.
    fn anchor_by_patch(&self, found: &mut Matches) {
        let mut reached = Pos::START;
        for (index, commit) in self.range.commits.iter().enumerate() {
            let Some(patch) = found.patches[index].clone() else { continue };
            let own_end = self.last_edit(&patch).or_else(|| self.last_moment_before(commit)).unwrap_or(Pos::END);
            let original = self.original_of(&patch).filter(|former| !is_anchored(former, found));
            if let Some(former) = original {
                let mut anchor = self.anchor(own_end.max(reached), former, Tie::Holds);
                anchor.may_have_new_base = former.committed != former.authored;
                found.anchors.push(anchor);
            }
            if let Some(anchor) = found.anchors.iter().find(|anchor| anchor.index == Some(index)) {
                reached = reached.max(anchor.pos);
                continue;
            }
            reached = reached.max(own_end);
            let was_committed_by_session = !commit.is_uncommitted() && self.has_later_act(&patch, found);
            let is_rewritten = was_committed_by_session || self.was_rewritten(commit, &patch);
            let may_have_new_base = is_rewritten && !self.is_base_known(index, found);
            let (commit, index) = (commit.clone(), Some(index));
            found.anchors.push(Anchor { pos: reached, commit, index, tie: Tie::Holds, patch, may_have_new_base });
        }
    }

    fn last_edit(&self, patch: &Patch) -> Option<Pos> {
        patch.changes().max().map(|change| self.ledger.changes[change].pos)
    }

    /// For a commit that only its trailer ties to the session.
    fn last_moment_before(&self, commit: &Commit) -> Option<Pos> {
        let events = &self.ledger.session.events;
        events.iter().rposition(|event| event.at.is_some_and(|at| at.as_second() <= commit.authored)).map(Pos::of)
    }

    /// Whether the session went on to commit these edits itself, under a hash that is not in the range.
    fn has_later_act(&self, patch: &Patch, found: &Matches) -> bool {
        let Some(last_edit) = self.last_edit(patch) else { return false };
        let Some((act, _)) = found.acts.iter().find(|(pos, _)| *pos > last_edit) else { return false };
        !found.anchors.iter().any(|anchor| anchor.pos == *act && anchor.index.is_some() && anchor.tie == Tie::Made)
    }

    /// Anchors the range's commits wherever the session is seen to be at one.
    fn anchor_where_shown(&self, found: &mut Matches) {
        let mut shown: Vec<_> =
            self.moves.heads.iter().filter_map(|(pos, hash)| Some((*pos, self.in_range(hash)?))).collect();
        for moved in &self.moves.all {
            let arrived_at = match &moved.kind {
                Kind::Switch(Some(branch)) => self.last_commit_on(branch, moved.pos),
                Kind::Rewrite => self.stamped_during(moved.pos),
                _ => None,
            };
            shown.extend(arrived_at.map(|index| (moved.pos, index)));
        }
        let anchors = shown.into_iter().map(|(pos, index)| self.anchor(pos, &self.range.commits[index], Tie::Shown));
        found.anchors.extend(anchors);
    }

    fn last_commit_on(&self, branch: &str, before: Pos) -> Option<usize> {
        let mut earlier = within(&self.ledger.git, Pos::START..before).map(|(_, act)| act);
        let last = earlier.rfind(|act| act.act == Subject::Commit && act.branch.as_deref() == Some(branch))?;
        self.in_range(last.hash.as_deref()?)
    }

    /// The commit at which a merge or a rebase of the session ended.
    fn stamped_during(&self, pos: Pos) -> Option<usize> {
        let during = self.seconds_of(pos)?;
        let last = self.range.commits.iter().rposition(|commit| during.contains(&commit.committed))?;
        let commit = &self.range.commits[last];
        // A rebase stamps many commits at once, and the range may stop short of the last.
        let ends_rebase = commit.authored < *during.start() && self.top_subject(pos) == Some(&commit.subject);
        (commit.is_merge() || ends_rebase).then_some(last)
    }

    /// The subject of the newest commit after a rebase: as git then showed it, or else of the session's last commit.
    fn top_subject(&self, rebase: Pos) -> Option<&String> {
        let commits = || self.ledger.git.iter().filter(|act| act.act == Subject::Commit && act.maker == Maker::Git);
        let next_commit = commits().find(|act| act.pos > rebase).map_or(Pos::END, |act| act.pos);
        let mut views = self.ledger.git_views.iter().filter(|view| (rebase..next_commit).contains(&view.pos));
        let shown = views.find_map(|view| view.commits.first()).map(|commit| &commit.subject);
        shown.or_else(|| commits().rfind(|act| act.pos < rebase)?.subject.as_ref())
    }
}

fn is_anchored(commit: &Commit, found: &Matches) -> bool {
    found.anchors.iter().any(|anchor| anchor.commit.id == commit.id)
}
