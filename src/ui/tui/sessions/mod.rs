//! The list of sessions: which are shown, in which order, and which is selected.

pub mod filter;
mod listed;

pub use listed::{Listed, Novelty, ReadState};

use super::marks::Marks;
use crate::base::order::SortInPlace;
use crate::host::index::projects::Projects;
use crate::host::index::search::Haystack;
use crate::host::index::sequel;
use crate::host::index::summary::Summary;
use crate::host::source::Source;
use crate::judge::audit::Status;
use crate::judge::checks::Check;
use crate::judge::finding::FindingKey;
use crate::judge::proof::Verdict;
use filter::Filter;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::sync::Arc;

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Order {
    /// What is new, then what else is unread, each the worst first. Then the rest, newest first.
    #[default]
    WorstFirst,
    NewestFirst,
}

/// A finding in the queue that `n` goes through.
#[derive(Clone, Copy)]
pub struct Stop {
    /// Its session's place among those shown.
    pub row: usize,
    pub id: u64,
    pub verdict: Verdict,
    pub is_open: bool,
}

/// Of the sessions shown, except for `pending` and `unreadable`.
#[derive(Default)]
pub struct ListCounts {
    pub new: usize,
    pub caught: usize,
    pub failing: usize,
    pub suspicious: usize,
    pub pending: usize,
    pub unreadable: usize,
}

/// How much must be worked out again before the list is shown.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Due {
    #[default]
    Nothing,
    Narrowing,
    Sorting,
    /// Sessions have come, gone or changed.
    Everything,
}

#[derive(Default)]
pub struct Sessions {
    pub all: Vec<Listed>,
    pub projects: Projects,
    pub filter: Filter,
    pub order: Order,
    /// The worst first. A fork repeats its parent's findings, and each is here once.
    pub stops: Vec<Stop>,
    pub tally: ListCounts,
    /// The time of the newest session, or now if that is earlier.
    pub newest: i64,
    /// Every source has been found, though not yet read.
    pub is_listed: bool,
    by_key: FxHashMap<Arc<str>, usize>,
    /// One copy of each session, in the order of `all`, which is the quickest to walk.
    listed: Vec<usize>,
    /// The same, in the order that is shown.
    sorted: Vec<usize>,
    shown: Vec<usize>,
    selected: Option<Arc<str>>,
    /// The selected session's place in `shown`.
    position: Option<usize>,
    due: Due,
}

impl Sessions {
    pub fn preview(&mut self, newest: Vec<(Source, ReadState)>, marks: &Marks, now: i64) {
        if self.is_listed {
            return;
        }
        for (source, reading) in newest {
            let key: Arc<str> = source.key().into();
            self.by_key.insert(key.clone(), self.all.len());
            self.all.push(Listed::pending(key.clone(), source));
            self.read(&key, reading, marks, now);
        }
    }

    pub fn list(&mut self, sources: Vec<Source>, now: i64) {
        let mut before: Vec<_> = self.all.drain(..).map(Some).collect();
        for source in sources {
            let key = source.key();
            self.all.push(match self.by_key.get(&*key).and_then(|&index| before[index].take()) {
                Some(mut listed) => {
                    listed.source = source.into();
                    listed
                }
                None => Listed::pending(key.into(), source),
            });
        }
        self.by_key = self.all.iter().enumerate().map(|(index, listed)| (listed.key.clone(), index)).collect();
        self.is_listed = true;
        // The places in `all` have changed, so this can't wait.
        self.due = Due::Everything;
        self.arrange(now);
    }

    pub fn read(&mut self, key: &str, reading: ReadState, marks: &Marks, now: i64) {
        if let Some(&index) = self.by_key.get(key) {
            self.all[index].take(reading, marks, now);
            self.due = Due::Everything;
        }
    }

    /// After a change to the dismissals or the read marks. No row moves.
    pub fn mark(&mut self, marks: &Marks) {
        self.all.iter_mut().for_each(|listed| listed.mark(marks));
        self.due = self.due.max(Due::Narrowing);
    }

    /// The same, for the sessions that hold one of these findings. A fork holds its parent's.
    pub fn mark_holders(&mut self, findings: &[FindingKey], marks: &Marks) {
        let holds_one = |summary: &Summary| summary.findings.iter().any(|own| findings.contains(&own.key));
        let holders = self
            .all
            .iter_mut()
            .filter(|listed| !listed.is_dismissed.is_empty() && listed.summary().is_some_and(holds_one));
        holders.for_each(|listed| listed.mark(marks));
        self.due = self.due.max(Due::Narrowing);
    }

    /// The same, for the selected session alone.
    pub fn mark_selected(&mut self, marks: &Marks) {
        if let Some(&index) = self.selected.as_ref().and_then(|key| self.by_key.get(key)) {
            self.all[index].mark(marks);
            self.due = self.due.max(Due::Narrowing);
        }
    }

    /// Sorts by how each session stands now.
    pub fn rank_anew(&mut self, marks: &Marks) {
        self.all.iter_mut().for_each(|listed| listed.rank_anew(marks));
        self.due = self.due.max(Due::Sorting);
    }

    pub fn note_new_filter(&mut self) {
        self.due = self.due.max(Due::Narrowing);
    }

    /// Does what is due, and tells whether anything was. The selected session stays listed whatever the filter says.
    pub fn arrange(&mut self, now: i64) -> bool {
        let due = std::mem::take(&mut self.due);
        if due == Due::Everything {
            self.relate(now);
        }
        if due >= Due::Sorting {
            self.sort();
        }
        if due >= Due::Narrowing {
            self.narrow();
        }
        due != Due::Nothing
    }

    /// The filter of age bears on the order.
    pub fn set_days(&mut self, days: Option<i64>) {
        if std::mem::replace(&mut self.filter.days, days).is_some() != days.is_some() {
            self.due = self.due.max(Due::Sorting);
        }
    }

    /// Applies a new filter to the selected session too. It stays selected if it passes.
    pub fn refilter(&mut self, now: i64) {
        let selected = self.selected.take();
        self.note_new_filter();
        self.arrange(now);
        if let Some(row) = selected.and_then(|key| self.row_of(&key)) {
            self.select(row);
        }
    }

    /// Works out what depends on more than one session.
    fn relate(&mut self, now: i64) {
        self.projects = Projects::of(self.all.iter().filter_map(Listed::summary));
        for listed in &mut self.all {
            listed.project = listed.summary().and_then(|summary| self.projects.id(&summary.repository.key));
        }
        let in_projects: Vec<_> = self.all.iter().map(|listed| listed.project.zip(listed.summary())).collect();
        for (index, later) in sequel::passed_later(&in_projects).into_iter().enumerate() {
            self.all[index].passed_later_in = later;
        }
        let times = self.all.iter().filter(|listed| listed.summary().is_some()).map(|listed| listed.time);
        self.newest = times.max().unwrap_or(now).min(now);
        self.tally.pending = self.all.iter().filter(|listed| matches!(listed.reading, ReadState::Pending)).count();
        self.tally.unreadable = self.all.iter().filter(|listed| matches!(listed.reading, ReadState::Failed(_))).count();
        self.listed = self.fullest_copies();
    }

    fn sort(&mut self) {
        let keyed = self.listed.iter().map(|&index| (self.sort_key(&self.all[index]), index));
        self.sorted = keyed.sorted_unstable().map(|(_, index)| index).collect();
    }

    /// Of two copies of a session, the later; of two that are level, the one in a file of its own.
    fn fullest_copies(&self) -> Vec<usize> {
        let fullness = |index: usize| (self.all[index].time, self.all[index].source.row.is_none());
        let mut by_identity = FxHashMap::<u64, usize>::with_capacity_and_hasher(self.all.len(), Default::default());
        let mut unread = Vec::new();
        for (index, listed) in self.all.iter().enumerate() {
            match &listed.reading {
                ReadState::Read(summary) => {
                    let kept = by_identity.entry(summary.identity).or_insert(index);
                    *kept = if fullness(index) > fullness(*kept) { index } else { *kept };
                }
                ReadState::Pending | ReadState::Failed(_) => unread.push(index),
                ReadState::Unlisted => {}
            }
        }
        by_identity.into_values().chain(unread).sorted_unstable().collect()
    }

    /// The parts are bytes of one number, which is several times as quick to compare as a tuple.
    fn sort_key(&self, listed: &Listed) -> (u32, Reverse<i64>) {
        // Files are read newest first, so those still to be read belong below.
        let readiness = match listed.reading {
            ReadState::Read(_) | ReadState::Unlisted => 0,
            ReadState::Pending => 1,
            ReadState::Failed(_) => 2,
        };
        let (novelty, status) = match self.order {
            Order::NewestFirst => (Novelty::Read, listed.status),
            // Whoever asks for the last week wants its worst, read or not.
            Order::WorstFirst if self.filter.days.is_some() => (Novelty::New, listed.rank.1),
            Order::WorstFirst => listed.rank,
        };
        let (mildness, has_passed_later) = match novelty {
            Novelty::Read => (0, false),
            _ => (u8::MAX - status as u8, listed.passed_later_in.is_some()),
        };
        (u32::from_be_bytes([readiness, novelty as u8, mildness, has_passed_later.into()]), Reverse(listed.time))
    }

    /// Those of `rows` that pass the filter, the text aside.
    fn passing(&self, rows: &[usize]) -> Vec<usize> {
        if !self.filter.narrows() {
            return rows.to_vec();
        }
        let bounds = self.filter.bounds(&self.projects, self.newest);
        let passes =
            |listed: &Listed| self.filter.passes(listed, &bounds) || self.selected.as_ref() == Some(&listed.key);
        rows.iter().copied().filter(|&index| passes(&self.all[index])).collect()
    }

    /// The text that is being typed was found in these sessions.
    pub fn note_found_in(&mut self, keys: Vec<Arc<str>>) {
        let is_listed_already = |key: &Arc<str>| self.get(key).is_some_and(|listed| self.filter.is_in_words_of(listed));
        if !keys.iter().all(is_listed_already) {
            self.note_new_filter();
        }
        self.filter.found_in.extend(keys);
    }

    fn narrow(&mut self) {
        let selected = self.selected.as_ref().and_then(|key| self.by_key.get(key)).copied();
        self.shown = self.passing(&self.sorted);
        if !self.filter.terms.is_empty() {
            let kept = selected.filter(|selected| self.shown.contains(selected));
            self.shown = self.filter.answering(std::mem::take(&mut self.shown), &self.all, &self.projects);
            self.shown.extend(kept.filter(|kept| !self.shown.contains(kept)));
        }
        self.select(self.shown.iter().position(|index| Some(*index) == selected).unwrap_or(0));
        self.stops = self.queue();
        let open = |verdict| self.stops.iter().filter(|stop| stop.is_open && stop.verdict == verdict).count();
        let (caught, suspicious) = (open(Verdict::Caught), open(Verdict::Suspicious));
        let mut tally = ListCounts { caught, suspicious, failing: 0, new: 0, ..self.tally };
        for listed in self.shown() {
            tally.failing += usize::from(listed.status == Status::Failing && listed.passed_later_in.is_none());
            tally.new += usize::from(listed.rank.0 == Novelty::New && !listed.is_read);
        }
        self.tally = tally;
    }

    fn queue(&self) -> Vec<Stop> {
        let (mut stops, mut ids) = (Vec::new(), FxHashSet::default());
        for (row, listed) in self.shown().enumerate().filter(|(_, listed)| !listed.is_dismissed.is_empty()) {
            let findings = listed.summary().into_iter().flat_map(|summary| &summary.findings);
            for (finding, is_dismissed) in findings.zip(&listed.is_dismissed) {
                let stop = Stop { row, id: finding.key.id, verdict: finding.verdict, is_open: !is_dismissed };
                stops.extend(ids.insert(stop.id).then_some(stop));
            }
        }
        stops.order_by_key(|stop| Reverse(Status::from(stop.verdict)));
        stops
    }

    pub fn shown(&self) -> impl ExactSizeIterator<Item = &Listed> + Clone {
        self.shown.iter().map(|&index| &self.all[index])
    }

    pub fn get(&self, key: &str) -> Option<&Listed> {
        self.by_key.get(key).map(|&index| &self.all[index])
    }

    /// The place among those shown of this source's session, which may be listed as another copy.
    pub fn row_of(&self, key: &str) -> Option<usize> {
        let identity = |listed: &Listed| listed.summary().map(|summary| summary.identity);
        let own = self.by_key.get(key)?;
        self.shown.iter().position(|index| index == own).or_else(|| {
            let wanted = identity(&self.all[*own])?;
            self.shown().position(|listed| identity(listed) == Some(wanted))
        })
    }

    pub fn selected(&self) -> Option<&Arc<str>> {
        self.selected.as_ref()
    }

    pub fn position(&self) -> Option<usize> {
        self.position
    }

    pub fn current(&self) -> Option<&Listed> {
        self.get(self.selected.as_ref()?)
    }

    pub fn select(&mut self, row: usize) {
        self.position = self.shown.len().checked_sub(1).map(|last| row.min(last));
        self.selected = self.position.map(|row| self.all[self.shown[row]].key.clone());
    }

    pub fn is_all_read(&self) -> bool {
        self.is_listed && self.tally.pending == 0
    }

    pub fn project_name<'a>(&'a self, summary: &'a Summary) -> &'a str {
        self.projects.name(&summary.repository)
    }

    /// How many open findings in the selected session's project would become notes if this check were muted.
    pub fn hidden_by_muting(&self, check: Check) -> usize {
        let project = self.current().and_then(|listed| listed.project);
        let findings = self.all.iter().filter(|listed| listed.project == project).flat_map(Listed::open_findings);
        let muted = findings.filter(|finding| finding.check == check && finding.verdict != Verdict::Caught);
        muted.map(|finding| finding.key.id).unique().count()
    }

    /// The sessions that pass the filter, newest first.
    pub fn haystacks(&self) -> Vec<Haystack> {
        let passing = self.passing(&self.listed).into_iter().map(|index| &self.all[index]);
        let newest_first = passing.sorted_by_cached_key(|listed| Reverse(listed.time));
        let haystack = |listed: &Listed| match &listed.reading {
            ReadState::Read(summary) => {
                Some(Haystack { source: listed.source.clone(), summary: Some(summary.clone()) })
            }
            ReadState::Pending => Some(Haystack { source: listed.source.clone(), summary: None }),
            ReadState::Failed(_) | ReadState::Unlisted => None,
        };
        newest_first.filter_map(haystack).collect()
    }
}
