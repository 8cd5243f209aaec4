//! One session's work on a range: its commits, and which parts of the session led to them.

use super::anchors::{Anchor, Matcher, Matches, Tie};
use super::history::{Commit, History, Range};
use super::moves::{Kind, Moves};
use super::patch::{FileFit, Fit, Patch};
use super::place::Place;
use crate::base::filetype::FileType;
use crate::record::ledger::{Ledger, Pos};
use std::collections::HashSet;

type Span = std::ops::Range<Pos>;

/// What a session is compared with.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub range: &'a Range,
    pub history: &'a dyn History,
    /// The top of each of the repository's work trees on this machine.
    pub work_trees: &'a [String],
}

#[derive(Debug)]
pub struct Work {
    pub(super) stints: Vec<Stint>,
}

/// The work in one of the session's work trees.
#[derive(Debug)]
pub(super) struct Stint {
    pub place: Place,
    pub moves: Moves,
    pub found: Matches,
    /// The parts of the session that count, in order.
    parts: Vec<Span>,
}

impl Work {
    /// Nothing if no commit of the range is the session's. `checkpoints` are those that hold it.
    pub fn of(ledger: &Ledger, checkpoints: &[String], target: Target) -> Option<Self> {
        let Target { range, history, work_trees } = target;
        let places = Place::all(ledger, range, work_trees);
        let names_session = |commit: &Commit| commit.checkpoints.iter().any(|id| checkpoints.contains(id));
        let named_place = |commit: &Commit| names_session(commit).then(|| place_of(commit, ledger, &places));
        let named_places: Vec<_> = range.commits.iter().map(named_place).collect();

        let mut stints = Vec::new();
        for (index, place) in places.into_iter().enumerate() {
            let is_named: Vec<_> = named_places.iter().map(|named| *named == Some(index)).collect();
            let moves = Moves::of(ledger, &place);
            let found = Matcher { ledger, place: &place, moves: &moves, range, history, is_named: &is_named }.matches();
            let parts = parts(ledger, signs(ledger, &place, &moves, &found));
            stints.push(Stint { place, moves, found, parts });
        }
        stints.retain(|stint| !stint.parts.is_empty());
        let work = Self { stints };
        (0..range.commits.len()).any(|commit| work.is_behind(commit)).then_some(work)
    }

    pub fn is_behind(&self, commit: usize) -> bool {
        self.stints.iter().any(|stint| stint.found.patches[commit].is_some())
    }

    /// Whether what happened at `pos` led to the range, or was said of its code.
    pub fn includes(&self, pos: Pos) -> bool {
        self.stints.iter().flat_map(|stint| &stint.parts).any(|part| part.contains(&pos))
    }

    /// A path that the session names, from the top of the repository. Nothing if it is outside.
    pub(super) fn path_in_repository<'a>(&self, path: &'a str) -> Option<&'a str> {
        let inside = self.stints.iter().filter_map(|stint| crate::base::paths::within(&stint.place.top, path));
        inside.min_by_key(|path| path.len())
    }

    /// The commit of the range that the work at `pos` went into, or that its turn had made.
    pub(super) fn commit_at(&self, ledger: &Ledger, pos: Pos) -> Option<usize> {
        let anchors = self.stints.iter().flat_map(|stint| &stint.found.anchors);
        let own =
            anchors.filter(|anchor| anchor.tie != Tie::Shown).filter_map(|anchor| Some((anchor.pos, anchor.index?)));
        let (before, after): (Vec<_>, Vec<_>) = own.partition(|(anchored, _)| *anchored < pos);
        let (last, next) = (before.into_iter().max(), after.into_iter().min());
        let has_edited_since =
            last.is_none_or(|(made, _)| ledger.code_changes(made.next()..pos.next()).next().is_some());
        let (_, index) = if has_edited_since { next.or(last) } else { last }?;
        Some(index)
    }

    /// Whether what a commit did to a file is the session's doing.
    pub(super) fn accounts_for(&self, commit: usize, path: &str) -> bool {
        self.stints.iter().any(|stint| stint.accounts_for(commit, path))
    }

    /// Whether the session's edits give a file exactly the content that it has in a commit.
    pub(super) fn replays(&self, commit: usize, path: &str) -> bool {
        self.stints.iter().any(|stint| stint.last_edit_for(commit, path).is_some())
    }
}

impl Stint {
    pub fn accounts_for(&self, commit: usize, path: &str) -> bool {
        let made = self.found.anchors.iter().any(|anchor| anchor.index == Some(commit) && anchor.tie == Tie::Made);
        made || self.fit(commit, path).is_some_and(|file| matches!(file.fit, Fit::Exact | Fit::Unknown))
    }

    /// The change that gave a file exactly the content that it has in a commit.
    pub fn last_edit_for(&self, commit: usize, path: &str) -> Option<usize> {
        self.fit(commit, path).filter(|file| file.fit == Fit::Exact)?.changes.last().copied()
    }

    fn fit(&self, commit: usize, path: &str) -> Option<&FileFit> {
        self.found.patches[commit].as_ref()?.files.iter().find(|file| file.path == path)
    }

    /// Whether a commit in `span` took the file, or is one of which we know nothing.
    pub fn may_have_committed(&self, path: &str, span: &Span) -> bool {
        let is_commit = |anchor: &&Anchor| anchor.tie != Tie::Shown && span.contains(&anchor.pos);
        let commits = || self.found.anchors.iter().filter(is_commit);
        let is_unknown = |act: &Pos| span.contains(act) && !commits().any(|anchor| anchor.pos == *act);
        commits().any(|anchor| anchor.commit.touches(path)) || self.found.acts.iter().any(|(act, _)| is_unknown(act))
    }
}

/// The tree in which the session made a commit that names it: by the commit's subject, else by its files.
fn place_of(commit: &Commit, ledger: &Ledger, places: &[Place]) -> usize {
    let made = ledger.git.iter().rfind(|act| act.subject.as_deref() == Some(&commit.subject));
    let likeness = |place: &Place| {
        let files = commit.files.iter().filter(|file| place.edits.contains_key(&file.path)).count();
        (made.is_some_and(|act| place.holds(ledger, &act.dir)), files)
    };
    (0..places.len()).rev().max_by_key(|index| likeness(&places[*index])).unwrap_or(0)
}

/// Each moment that shows whether the session was at work on the range (true) or on something else (false).
fn signs(ledger: &Ledger, place: &Place, moves: &Moves, found: &Matches) -> Vec<(Pos, bool)> {
    let mut signs = found.acts.clone();
    signs.extend(found.anchors.iter().filter(|anchor| anchor.index.is_some()).map(|anchor| (anchor.pos, true)));
    let switches = moves.all.iter().filter(|moved| matches!(moved.kind, Kind::Switch(_) | Kind::PersonSwitched));
    signs.extend(switches.map(|moved| (moved.pos, false)));
    // A switch that arrives at the range has both signs, and the later one stands.
    signs.sort();

    // An edit that can't be found in a commit is still ours if the next thing that the session did was to commit here.
    let made = found.anchors.iter().filter(|anchor| anchor.tie != Tie::Shown && anchor.index.is_some());
    let commits: HashSet<_> = made
        .map(|anchor| anchor.pos)
        .chain(found.acts.iter().filter(|(_, is_ours)| *is_ours).map(|(pos, _)| *pos))
        .collect();
    let held: HashSet<_> = found.patches.iter().flatten().flat_map(Patch::changes).collect();
    let mut of_edits = Vec::new();
    for (index, change) in ledger.changes.iter().enumerate() {
        let later = &signs[signs.partition_point(|(pos, _)| *pos < change.pos)..];
        let next_sign = later.iter().find(|(pos, is_ours)| !is_ours || commits.contains(pos));
        let was_committed = place.path_of(change).is_some() && next_sign.is_some_and(|(pos, _)| commits.contains(pos));
        let is_ours = held.contains(&index) || was_committed;
        let is_code = change.file_type != FileType::Inert && !change.is_scratch;
        of_edits.extend((is_ours || is_code).then_some((change.pos, is_ours)));
    }
    signs.extend(of_edits);
    signs.sort();
    signs
}

/// A part opens with the turn of its first sign, and ends at the first sign of other work.
fn parts(ledger: &Ledger, signs: Vec<(Pos, bool)>) -> Vec<Span> {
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
