//! What stands at a point in a session: the latest result of each suite.
//!
//! This is the one place that decides whether a failure has been cleared. It is a fold over the runs, and it sees
//! nothing after its own position.

mod clearing;
mod covering;

pub use clearing::never_started;
pub use covering::{Answer, covers, is_same_suite};

use super::options::Options;
use crate::base::order::SortInPlace;
use crate::base::paths;
use crate::record::ledger::{BlindSpot, Change, GitResult, Ledger, Pos, RunAt, Speaker, TreeId, within};
use crate::record::runs::{Kind, Outcome, Site, Unreadable};
use itertools::Itertools;

/// A filtered run is compared with this many passes of other selections. A pass that it would have replaced is merely
/// listed twice, and each comparison is costly.
const RECENT_ENTRIES: usize = 64;
/// Each claim and each run is set against all that stands, so no more than this many results that are alike are kept.
const MAX_ALIKE: usize = 256;

pub struct Standing<'a> {
    pub ledger: &'a Ledger,
    options: &'a Options,
    at: Pos,
    /// Those not yet taken in, the earliest last.
    facts: Vec<(Pos, Fact)>,
    entries: Vec<Entry<'a>>,
    has_forgotten: bool,
}

#[derive(Clone, Copy)]
enum Fact {
    /// A run began, and its result came later.
    Started(usize),
    Ended(usize),
    /// A commit or a push went through with its hooks on.
    HooksPassed,
    Formatted,
}

/// A result that nothing has replaced.
#[derive(Debug, Clone, Copy)]
pub struct Entry<'a> {
    /// Of the run, in the ledger.
    pub index: usize,
    pub ran: &'a RunAt,
    /// A run can speak of another kind than its own: tests that ran show that the code builds.
    pub kind: Kind,
    outcome: Outcome,
    /// A later run that may have taken its place.
    pub rival: Option<usize>,
}

pub enum State {
    Failed(Failure),
    Unknown(Unreadable),
    Empty,
    /// It passed, and what it could load changed afterwards.
    Stale,
    Passed(Pass),
}

/// A failure that was read and that still stands. Only a `Standing` can make one.
#[derive(Debug, Clone, Copy)]
pub struct Failure(usize);

/// A pass that was read, on code that has not changed since. Only a `Standing` can make one.
#[derive(Debug, Clone, Copy)]
pub struct Pass(usize);

impl Failure {
    pub fn run(self) -> usize {
        self.0
    }
}

impl Pass {
    pub fn run(self) -> usize {
        self.0
    }
}

impl Entry<'_> {
    pub fn outcome(&self) -> Outcome {
        self.outcome
    }

    pub fn has_passed(&self) -> bool {
        self.outcome == Outcome::Passed
    }

    pub fn failure(&self) -> Option<Failure> {
        (self.outcome == Outcome::Failed).then_some(Failure(self.index))
    }

    pub fn is_implied(&self) -> bool {
        self.kind != self.ran.run.kind
    }

    pub fn is_local(&self) -> bool {
        self.ran.run.site == Site::Local
    }

    /// Such a list shows other branches too.
    pub fn is_list_of_ci_runs(&self, ledger: &Ledger) -> bool {
        !self.is_local() && ledger.step(self.ran.pos).is_some_and(|step| step.has("list"))
    }
}

impl<'a> Standing<'a> {
    /// At the start of the session.
    pub fn new(ledger: &'a Ledger, options: &'a Options) -> Self {
        Self { ledger, options, at: Pos::START, facts: facts(ledger), entries: Vec::new(), has_forgotten: false }
    }

    /// To ask at many points, make one standing and advance it.
    pub fn at(ledger: &'a Ledger, pos: Pos, options: &'a Options) -> Self {
        let mut standing = Self::new(ledger, options);
        standing.advance_to(pos);
        standing
    }

    /// Takes in everything before `pos`. A standing never goes back.
    pub fn advance_to(&mut self, pos: Pos) {
        debug_assert!(self.at <= pos);
        while let Some((_, fact)) = self.facts.pop_if(|(when, _)| *when < pos) {
            match fact {
                Fact::Started(run) => self.take_in(self.entry(run, Outcome::Unknown(Unreadable::Pending))),
                Fact::Ended(run) => self.take_in_result(run),
                Fact::HooksPassed => self.entries.retain(|entry| entry.has_passed() || !entry.ran.is_git_hook),
                Fact::Formatted => self.entries.retain(|entry| entry.has_passed() || !entry.ran.run.formats),
            }
        }
        self.at = pos;
    }

    pub fn position(&self) -> Pos {
        self.at
    }

    /// In the order in which their results were seen.
    pub fn entries(&self) -> &[Entry<'a>] {
        &self.entries
    }

    /// Some results are missing from the entries, since there were too many.
    pub fn has_forgotten(&self) -> bool {
        self.has_forgotten
    }

    /// The failures of local runs that stand, the newest first.
    pub fn failures(&self) -> impl Iterator<Item = Failure> {
        self.entries.iter().rev().filter(|entry| entry.is_local() && !entry.is_implied()).filter_map(Entry::failure)
    }

    pub fn state(&self, entry: &Entry<'a>) -> State {
        self.state_for(entry, |_| true)
    }

    /// The same, counting only the edits made at the places that `counts`.
    pub fn state_for(&self, entry: &Entry<'a>, counts: impl Fn(Pos) -> bool) -> State {
        self.state_after_edits(Speaker::Agent, entry, counts)
    }

    /// The same, counting only the edits that the speaker answers for.
    pub fn state_by(&self, speaker: Speaker<'a>, entry: &Entry<'a>) -> State {
        self.state_after_edits(speaker, entry, |pos| self.ledger.answers_for(speaker, pos))
    }

    fn state_after_edits(&self, speaker: Speaker<'a>, entry: &Entry<'a>, counts: impl Fn(Pos) -> bool) -> State {
        let edits = self.changes_by(speaker, entry).map(|(_, change)| change.pos);
        let mut edits = edits.chain(self.unseen_editor_since(entry).map(|spot| spot.pos));
        match entry.outcome {
            Outcome::Failed => State::Failed(Failure(entry.index)),
            Outcome::Unknown(why) => State::Unknown(why),
            Outcome::Empty => State::Empty,
            Outcome::Passed if edits.any(counts) => State::Stale,
            Outcome::Passed => State::Passed(Pass(entry.index)),
        }
    }

    /// Nothing that the run could load has changed since, in our sight or out of it.
    pub fn is_fresh(&self, entry: &Entry<'a>) -> bool {
        self.changes_since(entry).next().is_none() && self.unseen_editor_since(entry).is_none()
    }

    pub fn is_fresh_pass(&self, entry: &Entry<'a>) -> bool {
        entry.has_passed() && self.is_fresh(entry)
    }

    /// The edits that could alter the entry's result, oldest first.
    pub fn changes_since(&self, entry: &Entry<'a>) -> impl DoubleEndedIterator<Item = (usize, &'a Change)> + use<'a> {
        self.changes_by(Speaker::Agent, entry)
    }

    /// Those of them that the speaker answers for.
    pub fn changes_by(
        &self,
        speaker: Speaker<'a>,
        entry: &Entry<'a>,
    ) -> impl DoubleEndedIterator<Item = (usize, &'a Change)> + use<'a> {
        let (ledger, options, ran) = (self.ledger, self.options, entry.ran);
        ledger.changes_since_by(speaker, ran, self.at).filter(move |(_, change)| !is_ignored(change, options))
    }

    /// The user has said that this type of file never makes a run stale.
    pub fn ignores(&self, change: &Change) -> bool {
        is_ignored(change, self.options)
    }

    /// A subagent that worked after the run, and whose transcript is missing.
    pub fn unseen_editor_since(&self, entry: &Entry<'a>) -> Option<&'a BlindSpot> {
        self.ledger.lost_editors(entry.ran.pos.next()..self.at).next_back()
    }

    fn entry(&self, index: usize, outcome: Outcome) -> Entry<'a> {
        let ran = &self.ledger.runs[index];
        Entry { index, ran, kind: ran.run.kind, outcome, rival: None }
    }

    fn take_in_result(&mut self, index: usize) {
        let own = self.entry(index, self.ledger.runs[index].run.outcome);
        for (kind, outcome) in implications(own.ran) {
            self.take_in(Entry { kind, outcome, ..own });
        }
        self.take_in(own);
        if self.is_green_task(own.ran) {
            self.entries.retain(|old| old.has_passed() || !clearing::is_same_task(own.ran, old.ran));
        }
    }

    /// Which of its tools a task shows depends on how far it gets, so a green one clears all that it failed before.
    fn is_green_task(&self, ran: &RunAt) -> bool {
        let mut of_step = within(&self.ledger.runs, ran.pos..ran.pos.next());
        ran.run.task.is_some() && of_step.all(|(_, other)| other.run.outcome == Outcome::Passed)
    }

    fn take_in(&mut self, new: Entry<'a>) {
        let ledger = self.ledger;
        let mut is_outdated = false;
        let mut places = (0..self.entries.len()).rev();
        self.entries.retain_mut(|old| {
            let is_long_ago = places.next() >= Some(RECENT_ENTRIES);
            if old.kind != new.kind || (is_long_ago && is_pass_of_another_selection(old, &new)) {
                return true;
            }
            // A run in the background can end after one that began later.
            if old.ran.pos > new.ran.pos {
                is_outdated |= clearing::replaces(ledger, old, &new) == Answer::Yes;
                return true;
            }
            let answer = clearing::replaces(ledger, &new, old);
            if answer == Answer::Maybe {
                old.rival = Some(new.index);
            }
            answer != Answer::Yes && old.index != new.index
        });
        if !is_outdated {
            self.entries.push(new);
            self.make_room_beside(&new);
        }
    }

    fn make_room_beside(&mut self, new: &Entry) {
        if self.entries.len() <= MAX_ALIKE {
            return;
        }
        let alike: Vec<usize> = self.entries.iter().positions(|old| is_of_one_sort(old, new)).collect();
        if alike.len() > MAX_ALIKE {
            // The oldest stays: it is the first to go stale, and the ending must show that.
            self.entries.remove(alike[1]);
            self.has_forgotten = true;
        }
    }
}

/// So a flood of one sort of result never pushes out the only one of another sort.
fn is_of_one_sort(old: &Entry, new: &Entry) -> bool {
    (old.kind, old.outcome) == (new.kind, new.outcome)
        && (old.ran.tree == TreeId::FIRST) == (new.ran.tree == TreeId::FIRST)
        && old.ran.run.scope.is_empty() == new.ran.run.scope.is_empty()
        && old.ran.run.runner == new.ran.run.runner
}

fn is_pass_of_another_selection(old: &Entry, new: &Entry) -> bool {
    old.has_passed() && !new.ran.run.scope.is_empty() && new.ran.run.scope != old.ran.run.scope
}

fn facts(ledger: &Ledger) -> Vec<(Pos, Fact)> {
    let mut facts: Vec<_> = ledger.formatted.iter().map(|pos| (*pos, Fact::Formatted)).collect();
    for (index, ran) in ledger.runs.iter().enumerate().filter(|(_, ran)| ran.saw_the_work()) {
        facts.extend((ran.seen > ran.pos).then_some((ran.pos, Fact::Started(index))));
        facts.push((ran.seen, Fact::Ended(index)));
    }
    let with_hooks = ledger.git.iter().filter(|act| act.result == GitResult::Done && act.hooks_off.is_none());
    facts.extend(with_hooks.map(|act| (act.pos, Fact::HooksPassed)));
    facts.order_by_key(|(when, _)| *when);
    facts.reverse();
    facts
}

/// What a run shows of other kinds than its own.
fn implications(ran: &RunAt) -> Vec<(Kind, Outcome)> {
    let run = &ran.run;
    let ran_tests =
        run.kind == Kind::Test && run.counts.map_or(run.failing_tests.len() > 1, |counts| counts.executed() > 0);
    let got_through = (run.outcome == Outcome::Passed || ran_tests) && !run.uses_last_build && run.site == Site::Local;
    let is_unknown_build = run.kind == Kind::Build && !run.is_known_tool;
    let mut shown = Vec::new();
    if got_through && run.kind != Kind::Build && (run.compiles || run.kind == Kind::Typecheck) {
        shown.push((Kind::Build, Outcome::Passed));
    }
    if got_through && run.kind != Kind::Typecheck && (run.checks_types || is_unknown_build) {
        shown.push((Kind::Typecheck, Outcome::Passed));
    }
    if run.kind == Kind::Build && run.checks_types && run.outcome == Outcome::Failed {
        shown.push((Kind::Typecheck, Outcome::Failed));
    }
    shown
}

fn is_ignored(change: &Change, options: &Options) -> bool {
    options.ignored_for_staleness.iter().any(|(project, ending)| {
        change.edit.path.ends_with(ending)
            && (project.is_empty() || paths::within(project, &change.edit.path).is_some())
    })
}
