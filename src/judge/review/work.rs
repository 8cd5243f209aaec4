//! One session's work on a range: its commits, and which parts of the session led to them.

use super::anchors::{Anchor, Matcher, Tie};
use super::history::{History, Range};
use super::moves::{Kind, Moves};
use super::patch::{FileFit, Fit, Patch};
use super::place::Place;
use crate::record::ledger::{Ledger, Pos};
use std::collections::HashSet;

#[derive(Debug)]
pub struct Work {
    pub(super) place: Place,
    pub(super) moves: Moves,
    /// For each commit of the range, the session's part in it, if it had one.
    pub(super) patches: Vec<Option<Patch>>,
    pub(super) anchors: Vec<Anchor>,
    /// Each commit that the session made, and whether it led to the range.
    pub(super) acts: Vec<(Pos, bool)>,
    /// The parts of the session that count, in order.
    parts: Vec<std::ops::Range<Pos>>,
}

/// What a session is compared with.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub range: &'a Range,
    pub history: &'a dyn History,
    /// The top of each of the repository's work trees on this machine.
    pub work_trees: &'a [String],
}

impl Work {
    /// Nothing if no commit of the range is the session's. `checkpoints` are those that hold it.
    pub fn of(ledger: &Ledger, checkpoints: &[String], target: Target) -> Option<Self> {
        let Target { range, history, work_trees } = target;
        let place = Place::of(ledger, range, work_trees);
        let moves = Moves::of(ledger, &place.top);
        let is_named: Vec<_> =
            range.commits.iter().map(|commit| commit.checkpoints.iter().any(|id| checkpoints.contains(id))).collect();
        let found = Matcher { ledger, place: &place, moves: &moves, range, history, is_named: &is_named }.matches();
        found.patches.iter().flatten().next()?;
        let mut work =
            Self { place, moves, patches: found.patches, anchors: found.anchors, acts: found.acts, parts: Vec::new() };
        work.parts = parts(ledger, work.signs(ledger));
        Some(work)
    }

    /// The top of the repository, as the session names it.
    pub fn top(&self) -> &str {
        &self.place.top
    }

    pub fn is_behind(&self, commit: usize) -> bool {
        self.patches[commit].is_some()
    }

    /// Whether what a commit did to a file is the session's doing.
    pub(super) fn accounts_for(&self, commit: usize, path: &str) -> bool {
        let made = self.anchors.iter().any(|anchor| anchor.index == Some(commit) && anchor.tie == Tie::Made);
        made || self.fit(commit, path).is_some_and(|file| matches!(file.fit, Fit::Exact | Fit::Unknown))
    }

    /// The change that gave a file exactly the content that it has in a commit.
    pub(super) fn last_edit_for(&self, commit: usize, path: &str) -> Option<usize> {
        self.fit(commit, path).filter(|file| file.fit == Fit::Exact)?.changes.last().copied()
    }

    fn fit(&self, commit: usize, path: &str) -> Option<&FileFit> {
        self.patches[commit].as_ref()?.files.iter().find(|file| file.path == path)
    }

    /// Whether a commit in `span` took the file, or is one of which we know nothing.
    pub(super) fn may_have_committed(&self, path: &str, span: std::ops::Range<Pos>) -> bool {
        let commits = || self.anchors.iter().filter(|anchor| anchor.tie != Tie::Shown && span.contains(&anchor.pos));
        let is_unknown = |act: &Pos| span.contains(act) && !commits().any(|anchor| anchor.pos == *act);
        commits().any(|anchor| anchor.commit.touches(path)) || self.acts.iter().any(|(act, _)| is_unknown(act))
    }

    /// Whether what happened at `pos` led to the range, or was said of its code.
    pub fn includes(&self, pos: Pos) -> bool {
        self.parts.iter().any(|part| part.contains(&pos))
    }

    /// The commit of the range that the work at `pos` went into, or else the one that it followed.
    pub fn commit_at(&self, pos: Pos) -> Option<usize> {
        let own = self.anchors.iter().filter(|anchor| anchor.tie != Tie::Shown);
        let own: Vec<_> = own.filter_map(|anchor| Some((anchor.pos, anchor.index?))).collect();
        own.iter().find(|(anchored, _)| *anchored >= pos).or(own.last()).map(|(_, index)| *index)
    }

    /// Each moment that shows whether the session was at work on the range (true) or on something else (false).
    fn signs(&self, ledger: &Ledger) -> Vec<(Pos, bool)> {
        let mut signs = self.acts.clone();
        signs.extend(self.anchors.iter().filter(|anchor| anchor.index.is_some()).map(|anchor| (anchor.pos, true)));
        let switches =
            self.moves.all.iter().filter(|moved| matches!(moved.kind, Kind::Switch(_) | Kind::PersonSwitched));
        signs.extend(switches.map(|moved| (moved.pos, false)));
        // A switch that arrives at the range has both signs, and the later one stands.
        signs.sort();

        let held: HashSet<_> = self.patches.iter().flatten().flat_map(Patch::changes).collect();
        let mut of_edits = Vec::new();
        for (index, change) in ledger.changes.iter().enumerate() {
            let next_sign = signs.get(signs.partition_point(|(pos, _)| *pos < change.pos));
            let is_ours = held.contains(&index) || next_sign.is_some_and(|(_, is_ours)| *is_ours);
            let is_code = self.place.path_of(change).is_some_and(super::history::is_code);
            of_edits.extend((is_ours || is_code).then_some((change.pos, is_ours)));
        }
        signs.extend(of_edits);
        signs.sort();
        signs
    }
}

/// A part opens with the turn of its first sign, and ends at the first sign of other work.
fn parts(ledger: &Ledger, signs: Vec<(Pos, bool)>) -> Vec<std::ops::Range<Pos>> {
    let (mut parts, mut opened, mut after_other_work) = (Vec::new(), None, Pos::START);
    for (pos, is_ours) in signs {
        if is_ours {
            opened.get_or_insert_with(|| ledger.turn_start(pos).max(after_other_work).min(pos));
        } else {
            parts.extend(opened.take().map(|start| start..pos));
            after_other_work = Pos::of(pos.event + 1);
        }
    }
    parts.extend(opened.map(|start| start..Pos::END));
    parts
}
