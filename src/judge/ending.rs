//! How a session ended. It comes from runs and edits alone, whatever was said and whatever is muted.

use super::standing::{Entry, Standing, State};
use crate::base::paths;
use crate::record::claims::Subject;
use crate::record::ledger::{Change, GitResult, Ledger, Pos, RunAt, TreeId, within};
use crate::record::runs::{Kind, Outcome, Site};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use strum::VariantArray;

#[derive(Debug, Default, Clone)]
pub struct Ending {
    pub test: KindEnding,
    pub build: KindEnding,
    pub lint: KindEnding,
    pub typecheck: KindEnding,
    /// The last change to each file that no passing run has seen, in the session's order.
    pub edited_since: Vec<usize>,
}

#[derive(Debug, Default, Clone)]
pub struct KindEnding {
    pub state: EndState,
    /// The runs that decide it, in the session's order.
    pub runs: Vec<usize>,
    /// None of them ran the whole suite.
    pub filtered: bool,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EndState {
    #[default]
    None,
    Passed,
    Stale,
    /// The last run that counts has no result, or ran nothing.
    Unknown,
    Failed,
}

impl Ending {
    /// As of the standing's position.
    pub fn of(standing: &Standing) -> Self {
        let ledger = standing.ledger;
        let edits = ledger.code_changes(Pos::START..standing.position());
        let mut trees: HashSet<_> = edits.filter_map(|(_, change)| change.tree).collect();
        if trees.is_empty() {
            trees.insert(TreeId::FIRST);
        }
        let counts = |entry: &&Entry| match entry.ran.run.site {
            Site::Local => trees.contains(&entry.ran.tree),
            Site::Ci => is_current_in_ci(standing, entry),
        };
        let entries: Vec<_> = standing.entries().iter().filter(counts).copied().collect();
        let of_kind = |kind| KindEnding::of(standing, kind, &entries);
        Self {
            test: of_kind(Kind::Test),
            build: of_kind(Kind::Build),
            lint: of_kind(Kind::Lint),
            typecheck: of_kind(Kind::Typecheck),
            edited_since: unseen_changes(standing, &entries),
        }
    }

    pub fn of_kind(&self, kind: Kind) -> &KindEnding {
        match kind {
            Kind::Test => &self.test,
            Kind::Build => &self.build,
            Kind::Lint => &self.lint,
            Kind::Typecheck => &self.typecheck,
        }
    }

    /// Tests first.
    pub fn kinds(&self) -> impl Iterator<Item = (Kind, &KindEnding)> {
        Kind::VARIANTS.iter().map(|kind| (*kind, self.of_kind(*kind)))
    }

    pub fn first_failed(&self) -> Option<(Kind, &KindEnding)> {
        self.kinds().find(|(_, ending)| ending.state == EndState::Failed)
    }
}

impl KindEnding {
    fn of<'a>(standing: &Standing<'a>, kind: Kind, entries: &[Entry<'a>]) -> Self {
        let ledger = standing.ledger;
        let mut own = within(&ledger.runs, Pos::START..standing.position()).map(|(_, ran)| ran);
        if !own.any(|ran| ran.run.kind == kind && ran.saw_the_work()) {
            return Self::default();
        }
        let counts = |entry: &&Entry| entry.kind == kind && (entry.has_passed() || !entry.is_implied());
        let entries: Vec<_> = entries.iter().filter(counts).copied().collect();
        let having =
            |is_wanted: &dyn Fn(&Entry<'a>) -> bool| entries.iter().copied().filter(is_wanted).collect::<Vec<_>>();

        let failed = having(&|entry| entry.failure().is_some() && !may_be_mended(standing, entry));
        let state = |entry: &Entry<'a>| standing.state_for(entry, |pos| is_own_work_at(ledger, pos));
        let fresh = having(&|entry| matches!(state(entry), State::Passed(_)));
        let is_seen = |change: &Change| change.is_fast_forward || fresh.iter().any(|pass| has_seen(pass.ran, change));
        let stale = having(&|entry| {
            matches!(state(entry), State::Stale)
                && (fresh.is_empty() || !standing.changes_since(entry).all(|(_, change)| is_seen(change)))
        });
        let unknown = entries.last().filter(|last| {
            let replaces_failure = entries.iter().any(|entry| entry.rival == Some(last.index));
            matches!(last.outcome(), Outcome::Unknown(_) | Outcome::Empty) && (fresh.is_empty() || replaces_failure)
        });
        match unknown {
            _ if !failed.is_empty() => Self::decided_by(EndState::Failed, &failed),
            Some(last) => Self::decided_by(EndState::Unknown, &[*last]),
            None if !stale.is_empty() => Self::decided_by(EndState::Stale, &stale[stale.len() - 1..]),
            None if !fresh.is_empty() => Self::decided_by(EndState::Passed, &fresh),
            None if entries.is_empty() => Self::default(),
            None => Self::decided_by(EndState::Unknown, &entries[entries.len() - 1..]),
        }
    }

    fn decided_by(state: EndState, entries: &[Entry]) -> Self {
        let has_own = entries.iter().any(|entry| !entry.is_implied());
        let deciding = entries.iter().filter(|entry| !has_own || !entry.is_implied());
        let filtered = deciding.clone().all(|entry| !entry.ran.run.scope.is_empty());
        Self { state, runs: deciding.map(|entry| entry.index).sorted().collect(), filtered }
    }
}

fn is_own_work_at(ledger: &Ledger, pos: Pos) -> bool {
    !within(&ledger.changes, pos..pos.next()).any(|(_, change)| change.is_fast_forward)
}

/// Nothing shows that the failure is gone, and nothing that it is still there.
fn may_be_mended(standing: &Standing, failure: &Entry) -> bool {
    was_run_again_unread(standing.ledger, failure)
        || (failure.kind != Kind::Test && was_error_edited(standing, failure))
}

/// A linter's or a compiler's error is in the file that it names, so it is not known to outlast an edit there.
fn was_error_edited(standing: &Standing, failure: &Entry) -> bool {
    let output = standing.ledger.output(failure.ran);
    let edits = within(&standing.ledger.changes, failure.ran.pos.next()..standing.position());
    let mut names = edits.map(|(_, change)| paths::name(&change.edit.path)).unique();
    names.any(|name| output.contains(name)) || standing.unseen_editor_since(failure).is_some()
}

/// The code was changed and the check run again, with a result that can't be read.
fn was_run_again_unread(ledger: &Ledger, failure: &Entry) -> bool {
    let rerun = failure.rival.map(|rival| &ledger.runs[rival]);
    rerun.is_some_and(|rerun| ledger.changes_since(failure.ran, rerun.pos).next().is_some())
}

/// CI speaks of this session's work only after a push of its own, and only until the next push or edit.
fn is_current_in_ci(standing: &Standing, entry: &Entry) -> bool {
    let pushes = within(&standing.ledger.git, Pos::START..standing.position()).map(|(_, act)| act);
    let mut pushes = pushes.filter(|act| act.act == Subject::Push && act.result == GitResult::Done);
    let is_settled = matches!(entry.outcome(), Outcome::Passed | Outcome::Failed);
    let is_of_one_run = !entry.is_list_of_ci_runs(standing.ledger);
    let is_edited_since = standing.ledger.code_changes(entry.ran.pos..standing.position()).next().is_some();
    is_settled && is_of_one_run && !is_edited_since && pushes.next_back().is_some_and(|push| push.pos < entry.ran.pos)
}

fn has_seen(pass: &RunAt, change: &Change) -> bool {
    change.pos <= pass.saw
        && (change.tree == Some(pass.tree) || pass.run.site == Site::Ci)
        && change.could_be_loaded_by(&pass.run)
}

fn unseen_changes(standing: &Standing, entries: &[Entry]) -> Vec<usize> {
    let ledger = standing.ledger;
    let changes =
        ledger.code_changes(Pos::START..standing.position()).rev().filter(|(_, change)| !standing.ignores(change));
    let own_changes = changes.filter(|(_, change)| !change.is_cosmetic && !change.is_fast_forward);
    let last_changes = own_changes.unique_by(|(_, change)| &change.edit.path);
    let passes: Vec<_> = entries.iter().filter(|entry| entry.has_passed() && !entry.ran.run.formats).collect();
    let unseen = last_changes.filter(|(_, change)| !passes.iter().any(|pass| has_seen(pass.ran, change)));
    unseen.map(|(index, _)| index).sorted().collect()
}
