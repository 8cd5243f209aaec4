//! The looks of a session's runs. Each is carried to an anchor, and from the anchor's commit to the tip.

use super::anchors::{Anchor, Tie};
use super::drift::{Drift, Scene};
use super::history::{FileChange, Overlay};
use super::looks::{Look, Origin, UnseenBecause, could_load};
use super::patch::{self, FileFit, Fit};
use super::work::Stint;
use crate::base::filetype::{self, FileType};
use crate::base::order::SortInPlace;
use crate::base::paths;
use crate::base::text::has_word;
use crate::judge::ending::{EndState, Ending};
use crate::judge::standing::{Entry, Standing};
use crate::record::ledger::{Blindness, Ledger, Pos, RunAt, within};
use crate::record::runs::Run;
use std::collections::BTreeMap;

/// How long tested work may wait for the person to commit it. What else they commit meanwhile, the run did not see.
const LONGEST_WAIT_SECONDS: i64 = 7 * 24 * 3600;

pub fn looks(scene: &Scene, session: usize) -> Vec<Look> {
    let own = &scene.sessions[session];
    let (ledger, is_local) = (&own.audit.ledger, own.is_local);
    own.work.stints.iter().flat_map(|stint| Runs { scene, session, ledger, stint, is_local }.looks()).collect()
}

/// The runs in one of a session's work trees.
struct Runs<'a> {
    scene: &'a Scene<'a>,
    session: usize,
    ledger: &'a Ledger,
    stint: &'a Stint,
    is_local: bool,
}

impl<'a> Runs<'a> {
    /// Each run once, from the anchor that brings it nearest to the tip.
    fn looks(&self) -> Vec<Look> {
        let mut anchors: Vec<_> = self.stint.found.anchors.iter().map(|anchor| (self.end_of(anchor), anchor)).collect();
        anchors.order_by_key(|(until, _)| *until);
        let mut standing = Standing::new(self.ledger, self.scene.options);
        let mut nearest = BTreeMap::<usize, Look>::new();
        for (until, anchor) in anchors {
            standing.advance_to(until);
            let Some(drift) = self.drift(anchor) else { continue };
            let entries = deciding_entries(&standing);
            if drift.is_empty() {
                // A failure that the fold has cleared by now no longer stands on this code.
                nearest.retain(|run, look| look.has_passed() || entries.iter().any(|entry| entry.index == *run));
            }
            for entry in entries {
                let Some(look) = self.look(&standing, &entry, anchor, &drift) else { continue };
                if nearest.get(&entry.index).is_none_or(|known| distance(&look) <= distance(known)) {
                    nearest.insert(entry.index, look);
                }
            }
        }
        nearest.into_values().collect()
    }

    /// Where the tree stopped holding an anchor's code.
    fn end_of(&self, anchor: &Anchor) -> Pos {
        let mut later = self.ledger.code_changes(anchor.pos.next()..Pos::END).map(|(_, change)| change);
        let edit = later.find(|change| !change.is_cosmetic && self.stint.place.path_of(change).is_some());
        self.stint.moves.next_departure(anchor.pos).min(edit.map_or(Pos::END, |change| change.pos))
    }

    fn drift(&self, anchor: &Anchor) -> Option<Drift> {
        if anchor.commit.is_uncommitted() {
            Some(Drift::new())
        } else {
            self.scene.drift(&anchor.commit.id, &Overlay::new())
        }
    }

    /// Nothing for a run on other code than the anchor's.
    fn look(&self, standing: &Standing<'a>, entry: &Entry<'a>, anchor: &Anchor, drift: &Drift) -> Option<Look> {
        let (ran, place) = (entry.ran, &self.stint.place);
        let folder = place.folder_of(ran).filter(|_| self.leads_to(ran, anchor))?;
        let edits = standing.changes_since(entry).map(|(_, change)| change).filter(|change| change.pos <= anchor.pos);
        let mut unseen: Drift =
            edits.filter_map(|change| Some((place.path_of(change)?.to_owned(), UnseenBecause::Edited))).collect();
        let left_out = self.left_out(ran, anchor).map(|path| (path.clone(), UnseenBecause::LeftOut));
        let unexplained =
            self.unexplained(ran, anchor).into_iter().map(|path| (path.clone(), UnseenBecause::Unexplained));
        let others = left_out.chain(unexplained).chain(drift.clone());
        unseen.extend(others.filter(|(path, _)| could_load(&ran.run, path) && !self.scene.is_ignored(path)));
        Some(Look {
            run: Run { dir: folder.to_owned(), outcome: entry.outcome(), ..ran.run.clone() },
            command: self.command(ran),
            at: self.ledger.event(ran.pos).at,
            origin: Origin::Session { session: self.session, run: entry.index, is_local: self.is_local },
            commit: (!anchor.commit.is_uncommitted()).then(|| anchor.commit.id.clone()),
            unseen,
            may_have_new_base: anchor.may_have_new_base,
        })
    }

    fn command(&self, ran: &RunAt) -> Vec<String> {
        let step = self.ledger.step(ran.pos).filter(|step| step.program() != "git");
        step.map_or_else(|| vec![ran.run.runner.clone()], |step| step.words_with_launchers())
    }

    /// Whether only edits lie between the code that a run saw and the anchor's.
    fn leads_to(&self, ran: &RunAt, anchor: &Anchor) -> bool {
        let moves = &self.stint.moves;
        match anchor.tie {
            _ if anchor.pos <= ran.saw => moves.stayed(anchor.pos.next()..ran.saw),
            // It may be where the tree arrived from other code, or show a commit that the person has just made.
            Tie::Shown => moves.stayed(ran.saw.next()..anchor.pos.next()) && !self.is_interrupted(ran, anchor),
            Tie::Made | Tie::Holds => moves.stayed(ran.saw.next()..anchor.pos),
        }
    }

    /// Whether files may have changed with no record of it, after the run and before the anchor.
    fn is_interrupted(&self, ran: &RunAt, anchor: &Anchor) -> bool {
        let between = ran.saw.next()..anchor.pos;
        let may_edit = |kind: Blindness| kind.is_missing() && kind != Blindness::LostSubagent { may_edit: false };
        within(&self.ledger.prompts, between.clone()).next().is_some()
            || within(&self.ledger.blind_spots, between).any(|(_, spot)| may_edit(spot.kind))
    }

    /// Whether the anchor's commit could hold more than the session had in its tree at the run.
    fn is_out_of_sight(&self, ran: &RunAt, anchor: &Anchor) -> bool {
        match anchor.tie {
            Tie::Made => self.is_interrupted(ran, anchor),
            Tie::Holds => true,
            Tie::Shown => false,
        }
    }

    /// The files that may have changed out of the session's sight, between a run and the making of a commit.
    fn unexplained<'b>(&'b self, ran: &RunAt, anchor: &'b Anchor) -> Vec<&'b String> {
        let is_on_the_way = |step: &&Anchor| step.index.is_some() && (ran.saw..=anchor.pos).contains(&step.pos);
        let steps = self.stint.found.anchors.iter().filter(is_on_the_way).chain([anchor]);
        let mut paths = Vec::new();
        for step in steps.filter(|step| self.is_out_of_sight(ran, step)) {
            let is_open = |file: &&FileFit| !self.is_explained(step, file) && !self.was_written_before(ran, step, file);
            paths.extend(step.patch.files.iter().filter(is_open).map(|file| &file.path));
        }
        if self.is_out_of_sight(ran, anchor) {
            paths.extend(self.committed_meanwhile(ran, anchor));
        }
        paths
    }

    fn is_explained(&self, step: &Anchor, file: &FileFit) -> bool {
        let is_own_commit = step.tie == Tie::Made;
        let was_formatted = || {
            let last_edit = file.changes.last().map_or(step.pos, |change| self.ledger.changes[*change].pos);
            within(&self.ledger.formatted, last_edit..step.pos).next().is_some()
        };
        match file.fit {
            Fit::Exact => true,
            Fit::Partial => is_own_commit && was_formatted(),
            Fit::Unknown => is_own_commit,
            // A package manager writes these, and no record says so.
            Fit::Untouched => is_own_commit && filetype::is_dependency_file(&file.path),
        }
    }

    /// Whether another session of this machine gave the file its content, in the same work tree and before the run.
    fn was_written_before(&self, ran: &RunAt, step: &Anchor, file: &FileFit) -> bool {
        let (Some(commit), Some(run_time)) = (step.index, self.ledger.event(ran.saw).at) else { return false };
        self.scene.sessions.iter().filter(|other| self.is_local && other.is_local).any(|other| {
            let ledger = &other.audit.ledger;
            let same_tree = other.work.stints.iter().find(|stint| stint.place.top == self.stint.place.top);
            let change = same_tree.and_then(|stint| stint.last_edit_for(commit, &file.path));
            change.and_then(|change| ledger.event(ledger.changes[change].pos).at).is_some_and(|at| at < run_time)
        })
    }

    /// The files of others' commits that were made while the tested work waited to be committed.
    /// A clock is used here only to withhold a match.
    fn committed_meanwhile(&self, ran: &RunAt, anchor: &Anchor) -> Vec<&'a String> {
        let second = |pos: Pos| Some(self.ledger.session.events.get(pos.event)?.at?.as_second());
        let (Some(index), Some(start)) = (anchor.index, second(ran.saw)) else { return Vec::new() };
        let end = second(anchor.pos).filter(|_| anchor.tie == Tie::Made).unwrap_or(start + LONGEST_WAIT_SECONDS);
        let earlier = self.scene.target.range.commits[..index].iter().enumerate();
        let meanwhile = earlier.filter(|(_, commit)| start < commit.authored && commit.authored <= end);
        let files = meanwhile.flat_map(|(index, commit)| commit.files.iter().map(move |file| (index, &file.path)));
        files.filter(|(index, path)| !self.stint.accounts_for(*index, path)).map(|(_, path)| path).collect()
    }

    /// The files that the session had edited before a run, and whose edit no commit took.
    fn left_out(&self, ran: &RunAt, anchor: &Anchor) -> impl Iterator<Item = &'a String> {
        let code = self.stint.place.edits.keys().filter(|path| could_load(&ran.run, path));
        code.filter(|path| self.is_left_out(path, ran, anchor))
    }

    fn is_left_out(&self, path: &str, ran: &RunAt, anchor: &Anchor) -> bool {
        let changes = self.stint.place.edits_to(path).iter().map(|change| &self.ledger.changes[*change]);
        let mut earlier = changes.filter(|change| change.pos <= ran.saw && !change.is_cosmetic);
        let Some(last) = earlier.next_back() else { return false };
        // The file was staged, edited again, and committed as it had been staged.
        let was_staged_earlier = anchor.patch.files.iter().any(|file| {
            let is_earlier = |change: &usize| self.ledger.changes[*change].pos < last.pos;
            file.path == path && file.fit == Fit::Exact && file.changes.iter().all(is_earlier)
        });
        let is_pending = last.undoes.is_none()
            && self.stint.moves.stayed(last.pos.next()..ran.saw)
            && (was_staged_earlier || !self.stint.may_have_committed(path, &(last.pos..anchor.pos.next())));
        if !is_pending {
            return false;
        }
        let history = self.scene.target.history;
        match history.blob_at(&anchor.commit, path) {
            Some(blob) => history.text(&blob).and_then(|text| patch::shows(&text, &last.edit)) == Some(false),
            None => patch::leaves_file(&last.edit) && self.may_be_needed(path),
        }
    }

    /// Whether the range's code may need a file that the tip lacks. A scratch script or a test, it does not.
    fn may_be_needed(&self, path: &str) -> bool {
        let is_source = matches!(filetype::of(path), FileType::Source(_));
        let name = if is_source { paths::stem(path) } else { paths::name(path) };
        let may_use = |file: &FileChange| {
            let text = file.new.as_ref().and_then(|blob| self.scene.target.history.text(blob));
            // In some languages the files of a folder see each other with no import.
            let is_neighbour = is_source && folder(path).is_some() && folder(path) == folder(&file.path);
            is_neighbour || text.is_some_and(|text| has_word(&text, name))
        };
        let is_hidden = path.split('/').any(|part| part.starts_with('.'));
        let mut code = self.scene.target.range.files.iter().filter(|file| file.is_code());
        !is_hidden && !filetype::is_test_file(path) && code.any(may_use)
    }
}

fn folder(path: &str) -> Option<&str> {
    path.rsplit_once('/').map(|(folder, _)| folder)
}

/// Of two ways from one run to the tip, the smaller says more.
fn distance(look: &Look) -> (bool, bool, usize) {
    (look.may_have_new_base, !look.stands_at_tip(), look.unseen.len())
}

/// Each run's own result. A failure is among them only if the session's ending would be that failure.
fn deciding_entries<'a>(standing: &Standing<'a>) -> Vec<Entry<'a>> {
    let ending = Ending::of(standing);
    let stands = |entry: &Entry| {
        let of_kind = ending.of_kind(entry.kind);
        entry.failure().is_none() || (of_kind.state == EndState::Failed && of_kind.runs.contains(&entry.index))
    };
    let own = standing.entries().iter().filter(|entry| !entry.is_implied() && !entry.ran.run.formats);
    own.filter(|entry| stands(entry)).copied().collect()
}
