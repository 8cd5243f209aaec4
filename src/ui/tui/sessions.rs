//! The list of sessions: which are shown, in which order, and which is selected.

use super::filter::Filter;
use crate::host::index::summary::Summary;
use crate::host::source::Source;
use crate::judge::audit::Dismissed;
use crate::judge::proof::Verdict;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

/// A session with a record this recent is taken to be running.
const LIVE_SECONDS: i64 = 180;

/// What the user has decided, as the store has it.
#[derive(Default)]
pub struct Marks {
    pub dismissed: Dismissed,
    pub reviews: HashMap<u64, u32>,
}

impl Marks {
    pub fn is_reviewed(&self, summary: &Summary) -> bool {
        self.reviews.get(&summary.identity) == Some(&reviewed_items(summary))
    }
}

pub fn reviewed_items(summary: &Summary) -> u32 {
    (summary.claims.len() + summary.findings.len()) as u32
}

pub enum Reading {
    Pending,
    Read(Box<Summary>),
    Failed(String),
    /// A subagent's transcript, or a session of an agent that was not asked for.
    Unlisted,
}

pub struct Listed {
    pub key: Rc<str>,
    pub source: Source,
    pub reading: Reading,
    /// When it was last seen to grow.
    grew_at: Option<i64>,
    /// How well it answers the query.
    score: Option<i64>,
}

impl Listed {
    pub fn summary(&self) -> Option<&Summary> {
        if let Reading::Read(summary) = &self.reading { Some(summary) } else { None }
    }

    /// By its records once they are read, and until then by its file.
    pub fn time(&self) -> i64 {
        let of_file = || jiff::Timestamp::try_from(self.source.modified).map_or(0, |at| at.as_second());
        self.summary().and_then(|summary| summary.last_active).unwrap_or_else(of_file)
    }

    pub fn is_live(&self, now: i64) -> bool {
        let times = [self.summary().and_then(|summary| summary.last_active), self.grew_at];
        times.into_iter().flatten().any(|at| (now - at).abs() < LIVE_SECONDS)
    }
}

/// An open finding: its session's place among those shown, its own place there, and its id.
#[derive(Clone, Copy)]
pub struct Stop {
    pub place: (usize, usize),
    pub id: u64,
    pub verdict: Verdict,
}

#[derive(Default)]
pub struct Sessions {
    pub all: Vec<Listed>,
    by_key: HashMap<Rc<str>, usize>,
    shown: Vec<usize>,
    pub selected: Option<Rc<str>>,
    /// Of the sessions shown, in order. A fork repeats its parent's findings, and each is here once.
    pub stops: Vec<Stop>,
    pub backed: usize,
    pub pending: usize,
    pub is_listed: bool,
    pub filter: Filter,
}

impl Sessions {
    pub fn list(&mut self, sources: Vec<Source>) {
        let mut before: HashMap<_, _> = self.all.drain(..).map(|listed| (listed.key.clone(), listed)).collect();
        for source in sources {
            let key: Rc<str> = source.key().into();
            self.all.push(match before.remove(&key) {
                Some(listed) => Listed { source, ..listed },
                None => Listed { key, source, reading: Reading::Pending, grew_at: None, score: None },
            });
        }
        self.by_key = self.all.iter().enumerate().map(|(index, listed)| (listed.key.clone(), index)).collect();
        self.shown.clear();
        self.count_pending();
        self.is_listed = true;
    }

    pub fn read(&mut self, key: &str, reading: Reading, now: i64) {
        let Some(&index) = self.by_key.get(key) else { return };
        let listed = &mut self.all[index];
        let before = listed.summary().map(|summary| summary.last_active);
        listed.reading = reading;
        if before.zip(listed.summary()).is_some_and(|(before, summary)| summary.last_active > before) {
            listed.grew_at = Some(now);
        }
        listed.score = listed.summary().and_then(|summary| self.filter.query.score(summary));
    }

    pub fn find(&mut self, text: &str) {
        self.filter.query.set(text);
        for listed in &mut self.all {
            listed.score = listed.summary().and_then(|summary| self.filter.query.score(summary));
        }
    }

    /// With `keeps_selected`, the selected session stays even if it no longer passes the filter.
    pub fn arrange(&mut self, marks: &Marks, now: i64, keeps_selected: bool) {
        let (all, filter) = (&self.all, &self.filter);
        let mut shown: Vec<_> = (0..all.len()).collect();
        shown.sort_by_cached_key(|&index| {
            let listed = &all[index];
            // Files are read newest first, so the unread belong below. In a copied history their times mean nothing.
            let rank = (matches!(listed.reading, Reading::Failed(_)), matches!(listed.reading, Reading::Pending));
            (rank, std::cmp::Reverse((listed.score.unwrap_or(0), listed.time())), index)
        });
        let mut identities = HashSet::new();
        shown.retain(|&index| match &all[index].reading {
            Reading::Unlisted => false,
            Reading::Read(summary) => {
                let is_kept = keeps_selected && self.selected.as_ref() == Some(&all[index].key);
                let passes = || all[index].score.is_some() && filter.passes(summary, all[index].time(), marks, now);
                identities.insert(summary.identity) && (is_kept || passes())
            }
            _ => !filter.is_set(),
        });

        let (mut findings, mut backed) = (HashSet::new(), HashSet::new());
        self.stops.clear();
        for (row, summary) in shown.iter().enumerate().filter_map(|(row, &index)| Some((row, all[index].summary()?))) {
            backed.extend(summary.claims.iter().filter(|claim| claim.verdict == Verdict::Backed).map(|claim| claim.id));
            for (place, finding) in summary.findings.iter().enumerate() {
                if !marks.dismissed.contains(&finding.id) && findings.insert(finding.id) {
                    self.stops.push(Stop { place: (row, place), id: finding.id, verdict: finding.verdict });
                }
            }
        }
        self.backed = backed.len();
        self.shown = shown;
        self.count_pending();
        if self.position().is_none() {
            self.select(0);
        }
    }

    fn count_pending(&mut self) {
        self.pending = self.all.iter().filter(|listed| matches!(listed.reading, Reading::Pending)).count();
    }

    pub fn shown(&self) -> impl ExactSizeIterator<Item = &Listed> + Clone {
        self.shown.iter().map(|&index| &self.all[index])
    }

    pub fn position(&self) -> Option<usize> {
        let selected = self.by_key.get(self.selected.as_ref()?)?;
        self.shown.iter().position(|index| index == selected)
    }

    pub fn current(&self) -> Option<&Listed> {
        self.by_key.get(self.selected.as_ref()?).map(|&index| &self.all[index])
    }

    pub fn select(&mut self, position: usize) {
        self.selected = self.shown.get(position).or(self.shown.last()).map(|&index| self.all[index].key.clone());
    }

    /// Whether a session that is still unread could come before the one that holds `stop`.
    pub fn may_hide_one_before(&self, stop: Stop) -> bool {
        let time = self.all[self.shown[stop.place.0]].time();
        self.all.iter().any(|listed| matches!(listed.reading, Reading::Pending) && listed.time() >= time)
    }
}
