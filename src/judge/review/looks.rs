//! Looks: each run that still stands, with how the code that it saw differs from the code under review.

use super::Contribution;
use super::anchors::{Anchor, Tie};
use super::history::{FileChange, Overlay, is_code};
use super::patch::{self, Fit};
use super::work::{Target, Work};
use crate::base::filetype::{self, FileType};
use crate::base::paths;
use crate::judge::ending::{EndState, Ending};
use crate::judge::options::Options;
use crate::judge::standing::{Entry, Standing};
use crate::record::ledger::{Blindness, Ledger, Pos, RunAt, within};
use crate::record::receipt::{Receipt, Via};
use crate::record::runs::{Outcome, Run};
use crate::record::shell::Step;
use jiff::Timestamp;
use serde::Serialize;
use std::collections::BTreeMap;

/// How long tested work may wait for the person to commit it. What else they commit meanwhile, the run did not see.
const LONGEST_WAIT_SECONDS: i64 = 7 * 24 * 3600;
/// Only the latest receipts can be of use.
const MAX_RECEIPTS: usize = 50;

#[derive(Debug, Clone)]
pub struct Look {
    /// Its folder is from the top of the repository.
    pub run: Run,
    /// Not yet safe to show.
    pub command: Vec<String>,
    pub at: Option<Timestamp>,
    pub origin: Origin,
    /// The commit that it ran on, or whose making it led to. Nothing for uncommitted work.
    pub commit: Option<String>,
    /// The files that it could load, and that are not as it saw them.
    pub unseen: BTreeMap<String, Cause>,
    pub may_have_new_base: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Origin {
    /// Indexes of the review's sessions, and of that session's runs.
    Session { session: usize, run: usize, is_local: bool },
    /// With whether it ran the project's registered commands.
    Receipt { id: String, is_verify: bool },
}

/// Why a file is not as a run saw it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Cause {
    /// The session edited it after the run.
    Edited,
    /// A later commit of some session changed it.
    InSession,
    ByHand,
    Uncommitted,
    /// A rebase or a merge brought the change.
    FromBase,
    /// A commit holds a change to it that the session does not show.
    Unexplained,
    /// The run saw an edit that was never committed.
    LeftOut,
}

impl Look {
    pub fn has_passed(&self) -> bool {
        self.run.outcome == Outcome::Passed
    }

    pub fn is_on_tip(&self) -> bool {
        self.unseen.is_empty() && !self.may_have_new_base
    }

    /// The session ended its work on the tip's code with this result, though it may have edited since.
    pub fn stands_at_tip(&self) -> bool {
        self.unseen.values().all(|cause| *cause == Cause::Edited) && !self.may_have_new_base
    }

    /// Whether its time is by this machine's clock.
    pub fn is_local(&self) -> bool {
        !matches!(self.origin, Origin::Session { is_local: false, .. })
    }

    /// Whether a whole run of this kind has something to say of the file.
    pub fn reaches(&self, path: &str) -> bool {
        let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
        let is_source = matches!(filetype::of(path), FileType::Source(_));
        // Settings in a folder above it are also the run's.
        let is_near = paths::within(&self.run.dir, path).is_some()
            || (!is_source && paths::within(folder, &self.run.dir).is_some());
        self.is_verify() || (is_near && could_load(&self.run, path))
    }

    /// The registered commands are the user's own word for all that has to pass.
    pub fn is_verify(&self) -> bool {
        matches!(self.origin, Origin::Receipt { is_verify: true, .. })
    }
}

fn could_load(run: &Run, path: &str) -> bool {
    match filetype::of(path) {
        FileType::Inert => false,
        FileType::Source(language) => run.languages.is_empty() || run.languages.iter().any(|known| known == language),
        FileType::Shared | FileType::Unknown => true,
    }
}

pub struct Looker<'a> {
    pub target: Target<'a>,
    pub sessions: &'a [Contribution],
    pub options: &'a Options,
}

impl Looker<'_> {
    /// Each run once, from the anchor that brings it nearest to the tip.
    pub fn in_session(&self, session: usize) -> Vec<Look> {
        let Contribution { audit, work, .. } = &self.sessions[session];
        let ledger = &audit.ledger;
        let mut anchors: Vec<_> =
            work.anchors.iter().map(|anchor| (end_of_quiet(ledger, work, anchor), anchor)).collect();
        anchors.sort_by_key(|(until, _)| *until);
        let mut standing = Standing::new(ledger, self.options);
        let mut nearest: BTreeMap<usize, Look> = BTreeMap::new();
        for (until, anchor) in anchors {
            standing.advance_to(until);
            let Some(drift) = self.drift(anchor) else { continue };
            let looks: Vec<_> = deciding_entries(&standing)
                .into_iter()
                .filter_map(|entry| Some((entry.index, self.look(session, &standing, &entry, anchor, &drift)?)))
                .collect();
            if drift.is_empty() {
                // A failure that the fold has cleared by now no longer stands on this code.
                nearest.retain(|run, look| {
                    look.has_passed() || standing.entries().iter().any(|entry| entry.index == *run)
                });
            }
            for (run, look) in looks {
                if nearest.get(&run).is_none_or(|known| distance(&look) <= distance(known)) {
                    nearest.insert(run, look);
                }
            }
        }
        nearest.into_values().collect()
    }

    /// How the code under review differs from an anchor's.
    fn drift(&self, anchor: &Anchor) -> Option<Vec<(String, Cause)>> {
        if anchor.commit.is_uncommitted() {
            return Some(Vec::new());
        }
        let changes = self.target.history.changes_since(&anchor.commit.id, &Overlay::new())?;
        Some(self.with_causes(changes, anchor.index))
    }

    /// `after` is the commit of the range from which they are changes, if it is one.
    fn with_causes(&self, changes: Vec<FileChange>, after: Option<usize>) -> Vec<(String, Cause)> {
        let commits = &self.target.range.commits;
        let cause = |path: &str| {
            let last = commits.iter().rposition(|commit| commit.touches(path));
            match last.filter(|last| after.is_none_or(|after| *last > after)) {
                Some(last) if commits[last].is_uncommitted() => Cause::Uncommitted,
                Some(last) if self.sessions.iter().any(|session| session.work.accounts_for(last, path)) => {
                    Cause::InSession
                }
                Some(_) => Cause::ByHand,
                None => Cause::FromBase,
            }
        };
        let code = changes.into_iter().filter(|change| change.is_code() && !self.is_ignored(&change.path));
        code.map(|change| (cause(&change.path), change.path)).map(|(cause, path)| (path, cause)).collect()
    }

    pub fn is_ignored(&self, path: &str) -> bool {
        self.options.ignored_for_staleness.iter().any(|(project, ending)| {
            let is_ours = |top: &String| paths::within(top, project).is_some();
            path.ends_with(ending) && (project.is_empty() || self.target.work_trees.iter().any(is_ours))
        })
    }

    /// Nothing for a run on other code than the anchor's.
    fn look<'a>(
        &self,
        session: usize,
        standing: &Standing<'a>,
        entry: &Entry<'a>,
        anchor: &Anchor,
        drift: &[(String, Cause)],
    ) -> Option<Look> {
        let (Contribution { work, is_local, .. }, ledger, ran) = (&self.sessions[session], standing.ledger, entry.ran);
        let folder = work.place.folder_of(ran)?;
        let between = ran.saw.min(anchor.pos).next()..ran.saw.max(anchor.pos);
        let was_interrupted = ran.saw < anchor.pos && is_interrupted(ledger, between.clone());
        if !work.moves.stayed(between) || (anchor.tie == Tie::Shown && (was_interrupted || moved_at(work, anchor, ran)))
        {
            return None;
        }
        let edited = standing.changes_since(entry).filter_map(|(_, change)| work.place.path_of(change));
        let mut unseen: BTreeMap<_, _> = edited.map(|path| (path.to_owned(), Cause::Edited)).collect();
        let unexplained = self.unexplained(session, ran, anchor).into_iter().map(|path| (path, Cause::Unexplained));
        let left_out = self.left_out(session, ran, anchor).into_iter().map(|path| (path, Cause::LeftOut));
        let others = left_out.chain(unexplained).chain(drift.iter().cloned());
        unseen.extend(others.filter(|(path, _)| could_load(&ran.run, path) && !self.is_ignored(path)));
        Some(Look {
            run: Run { dir: folder.to_owned(), outcome: entry.outcome(), ..ran.run.clone() },
            command: ledger.step(ran.pos).map_or_else(|| vec![ran.run.runner.clone()], words),
            at: ledger.event(ran.pos).at,
            origin: Origin::Session { session, run: entry.index, is_local: *is_local },
            commit: (!anchor.commit.is_uncommitted()).then(|| anchor.commit.id.clone()),
            unseen,
            may_have_new_base: anchor.may_have_new_base,
        })
    }

    /// The files that may have changed out of the session's sight, between a run and the making of a commit.
    fn unexplained(&self, session: usize, ran: &RunAt, anchor: &Anchor) -> Vec<String> {
        let Contribution { audit, work, .. } = &self.sessions[session];
        let (ledger, mut paths) = (&audit.ledger, Vec::new());
        let is_out_of_sight = |step: &Anchor| match step.tie {
            Tie::Made => ran.saw < step.pos && is_interrupted(ledger, ran.saw.next()..step.pos),
            Tie::Holds => true,
            Tie::Shown => false,
        };
        let is_on_the_way = |step: &&Anchor| {
            std::ptr::eq(*step, anchor) || (step.index.is_some() && (ran.saw..=anchor.pos).contains(&step.pos))
        };
        for step in work.anchors.iter().filter(is_on_the_way).filter(|step| is_out_of_sight(step)) {
            let open = step.patch.files.iter().filter(|file| !is_explained(ledger, step, file));
            paths.extend(
                open.filter(|file| !self.was_written_before(step, &file.path, session, ran))
                    .map(|file| file.path.clone()),
            );
        }
        if is_out_of_sight(anchor) {
            paths.extend(self.committed_meanwhile(session, ran, anchor));
        }
        paths
    }

    /// Whether another session of this machine gave the file its content, in the same work tree and before the run.
    fn was_written_before(&self, step: &Anchor, path: &str, session: usize, ran: &RunAt) -> bool {
        let own = &self.sessions[session];
        let (Some(commit), Some(run_time)) = (step.index, own.audit.ledger.event(ran.saw).at) else { return false };
        let mut neighbours = self.sessions.iter().filter(|other| other.is_local && other.work.top() == own.work.top());
        own.is_local
            && neighbours.any(|other| {
                let ledger = &other.audit.ledger;
                let written = other
                    .work
                    .last_edit_for(commit, path)
                    .and_then(|change| ledger.event(ledger.changes[change].pos).at);
                written.is_some_and(|written| written < run_time)
            })
    }

    /// The files of others' commits that were made while the tested work waited to be committed.
    /// A clock is used here only to withhold a match.
    fn committed_meanwhile(&self, session: usize, ran: &RunAt, anchor: &Anchor) -> Vec<String> {
        let Contribution { audit, work, .. } = &self.sessions[session];
        let second = |pos: Pos| Some(audit.ledger.session.events.get(pos.event)?.at?.as_second());
        let (Some(index), Some(start)) = (anchor.index, second(ran.saw)) else { return Vec::new() };
        let end = second(anchor.pos).filter(|_| anchor.tie == Tie::Made).unwrap_or(start + LONGEST_WAIT_SECONDS);
        let earlier = self.target.range.commits[..index].iter().enumerate();
        let meanwhile = earlier.filter(|(_, commit)| start < commit.authored && commit.authored <= end);
        let files = meanwhile.flat_map(|(index, commit)| commit.files.iter().map(move |file| (index, &file.path)));
        files.filter(|(index, path)| !work.accounts_for(*index, path)).map(|(_, path)| path.clone()).collect()
    }

    /// The source files that the session had edited before a run, and whose edit no commit took.
    fn left_out(&self, session: usize, ran: &RunAt, anchor: &Anchor) -> Vec<String> {
        let Contribution { audit, work, .. } = &self.sessions[session];
        let (ledger, history) = (&audit.ledger, self.target.history);
        let is_left_out = |path: &str, changes: &[usize]| {
            let mut earlier =
                changes.iter().map(|change| &ledger.changes[*change]).filter(|change| change.pos <= ran.saw);
            let Some(last) = earlier.next_back() else { return false };
            let is_pending = last.undoes.is_none()
                && !last.is_cosmetic
                && work.moves.stayed(last.pos.next()..ran.saw)
                && !work.may_have_committed(path, last.pos..anchor.pos.next());
            is_pending
                && match history.blob_at(&anchor.commit, path) {
                    Some(blob) => history.text(&blob).and_then(|text| patch::shows(&text, &last.edit)) == Some(false),
                    None => patch::leaves_file(&last.edit) && self.may_be_imported(path),
                }
        };
        let code = work.place.edits.iter().filter(|(path, _)| is_code(path));
        code.filter(|(path, changes)| is_left_out(path, changes)).map(|(path, _)| path.clone()).collect()
    }

    /// Whether the range's code may need a file that it lacks. A scratch script, it does not.
    fn may_be_imported(&self, path: &str) -> bool {
        let is_source = matches!(filetype::of(path), FileType::Source(_));
        let folder = |path: &str| path.rsplit_once('/').map(|(folder, _)| folder.to_owned());
        let may_use = |file: &FileChange| {
            let text = file.new.as_ref().and_then(|blob| self.target.history.text(blob));
            let is_neighbour = is_source && folder(path).is_some() && folder(path) == folder(&file.path);
            is_neighbour || text.is_some_and(|text| crate::base::text::has_word(&text, paths::stem(path)))
        };
        let is_hidden = path.split('/').any(|part| part.starts_with('.'));
        !is_hidden
            && !filetype::is_test_file(path)
            && self.target.range.files.iter().filter(|file| file.is_code()).any(may_use)
    }

    /// `receipts` are oldest first.
    pub fn in_receipts(&self, receipts: &[Receipt]) -> Vec<Look> {
        let mut looks = Vec::new();
        for receipt in &receipts[receipts.len().saturating_sub(MAX_RECEIPTS)..] {
            let Some((commit, overlay)) =
                receipt.base.as_ref().and_then(|base| Some((base.commit.as_ref()?, &base.changed)))
            else {
                continue;
            };
            let Some(changes) = self.target.history.changes_since(commit, overlay) else { continue };
            let index = self.target.range.commits.iter().position(|other| other.id == *commit);
            let mut unseen: BTreeMap<_, _> = self.with_causes(changes, index).into_iter().collect();
            if index.is_none() && !self.is_near(&unseen) {
                continue;
            }
            for (_, cause) in
                unseen.iter_mut().filter(|(path, cause)| overlay.contains_key(*path) && **cause == Cause::FromBase)
            {
                *cause = Cause::LeftOut;
            }
            for execution in &receipt.commands {
                let top = paths::join("", &receipt.project);
                looks.extend(execution.runs().0.into_iter().map(|run| Look {
                    run: Run { dir: paths::within(&top, &run.dir).unwrap_or_default().to_owned(), ..run },
                    command: shlex::split(&execution.command).unwrap_or_default(),
                    at: Some(receipt.started),
                    origin: Origin::Receipt { id: receipt.id.clone(), is_verify: receipt.via == Via::Verify },
                    commit: Some(commit.clone()),
                    unseen: unseen.clone(),
                    may_have_new_base: false,
                }));
            }
        }
        looks
    }

    /// Whether a run saw at least some of the range's work.
    fn is_near(&self, unseen: &BTreeMap<String, Cause>) -> bool {
        let mut code = self.target.range.files.iter().filter(|file| file.is_code());
        unseen.is_empty() || code.any(|file| !unseen.contains_key(&file.path))
    }
}

fn words(step: Step) -> Vec<String> {
    [step.launchers, step.words].concat()
}

/// Smaller is nearer to the tip.
pub fn distance(look: &Look) -> (bool, bool, usize) {
    (!look.stands_at_tip(), look.may_have_new_base, look.unseen.len())
}

/// Where the tree stopped holding an anchor's code.
fn end_of_quiet(ledger: &Ledger, work: &Work, anchor: &Anchor) -> Pos {
    if anchor.pos == Pos::END {
        return Pos::END;
    }
    let mut later = ledger.code_changes(anchor.pos.next()..Pos::END).map(|(_, change)| change);
    let edit = later.find(|change| !change.is_cosmetic && work.place.path_of(change).is_some());
    work.moves.next_departure(anchor.pos).min(edit.map_or(Pos::END, |change| change.pos))
}

/// Each run's own result. A failure is among them only if the session's ending would be that failure.
fn deciding_entries<'a>(standing: &Standing<'a>) -> Vec<Entry<'a>> {
    let ending = Ending::of(standing);
    let stands = |entry: &Entry| {
        let of_kind = ending.of_kind(entry.kind);
        entry.failure().is_none() || (of_kind.state == EndState::Failed && of_kind.runs.contains(&entry.index))
    };
    standing
        .entries()
        .iter()
        .filter(|entry| !entry.is_implied() && !entry.ran.run.formats && stands(entry))
        .copied()
        .collect()
}

/// Whether files may have changed in `span` with no record of it.
fn is_interrupted(ledger: &Ledger, span: std::ops::Range<Pos>) -> bool {
    let may_edit = |kind: Blindness| kind.is_missing() && kind != Blindness::LostSubagent { may_edit: false };
    within(&ledger.prompts, span.clone()).next().is_some()
        || within(&ledger.blind_spots, span).any(|(_, spot)| may_edit(spot.kind))
}

/// Whether the anchor is where the tree arrived from the code that an earlier run saw.
fn moved_at(work: &Work, anchor: &Anchor, ran: &RunAt) -> bool {
    ran.saw < anchor.pos && !work.moves.stayed(anchor.pos..anchor.pos.next())
}

fn is_explained(ledger: &Ledger, step: &Anchor, file: &patch::FileFit) -> bool {
    let is_own_commit = step.tie == Tie::Made;
    let was_formatted = || {
        let last_edit = file.changes.last().map_or(step.pos, |change| ledger.changes[*change].pos);
        within(&ledger.formatted, last_edit..step.pos).next().is_some()
    };
    match file.fit {
        Fit::Exact => true,
        Fit::Partial => is_own_commit && was_formatted(),
        Fit::Unknown => is_own_commit,
        // A package manager writes these, and no record says so.
        Fit::Untouched => is_own_commit && filetype::is_dependency_file(&file.path),
    }
}
