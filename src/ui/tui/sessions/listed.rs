//! One session in the list.

use crate::host::index::projects::ProjectId;
use crate::host::index::scan::file_time;
use crate::host::index::summary::{FindingSummary, Summary};
use crate::host::source::Source;
use crate::judge::audit::Status;
use crate::ui::tui::marks::Marks;
use std::sync::Arc;

/// A session with a record this recent is taken to be running.
const LIVE_SECONDS: i64 = 180;

pub enum ReadState {
    Pending,
    Read(Arc<Summary>),
    Failed(String),
    /// A subagent's transcript, or a session of an agent that was not asked for.
    Unlisted,
}

/// The list's three parts, in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Novelty {
    /// Unread, and changed since the browser was last closed.
    New,
    /// Or read, with a finding still open.
    Unread,
    Read,
}

pub struct Listed {
    /// A `Source::key`.
    pub key: Arc<str>,
    pub source: Arc<Source>,
    pub reading: ReadState,
    /// In seconds since 1970: by its records once they are read, and until then by its file.
    pub time: i64,
    pub status: Status,
    pub is_read: bool,
    /// For each finding of the summary.
    pub is_dismissed: Vec<bool>,
    /// What it is sorted by. Reading it or dismissing its findings doesn't change this, so no row moves under the hand.
    pub rank: (Novelty, Status),
    pub project: Option<ProjectId>,
    /// The session that later passed what this one left failing, by its place in `Sessions::all`.
    pub passed_later_in: Option<usize>,
    /// What `/` looks in, in lower case. The first line names the session.
    pub words: String,
    /// When it was last seen to grow.
    grew_at: Option<i64>,
}

impl Listed {
    pub fn pending(key: Arc<str>, source: Source) -> Self {
        Self {
            time: file_time(&source),
            reading: ReadState::Pending,
            status: Status::Quiet,
            is_read: false,
            is_dismissed: Vec::new(),
            rank: (Novelty::Read, Status::Quiet),
            project: None,
            passed_later_in: None,
            words: String::new(),
            grew_at: None,
            key,
            source: source.into(),
        }
    }

    pub fn summary(&self) -> Option<&Summary> {
        if let ReadState::Read(summary) = &self.reading { Some(summary) } else { None }
    }

    pub fn is_live(&self, now: i64) -> bool {
        let times = [self.summary().and_then(|summary| summary.last_active), self.grew_at];
        times.into_iter().flatten().any(|at| (now - at).abs() < LIVE_SECONDS)
    }

    pub fn open_findings(&self) -> impl DoubleEndedIterator<Item = &FindingSummary> {
        let findings = self.summary().map_or(&[][..], |summary| &summary.findings);
        findings.iter().zip(&self.is_dismissed).filter(|(_, is_dismissed)| !**is_dismissed).map(|(finding, _)| finding)
    }

    pub(super) fn take(&mut self, reading: ReadState, marks: &Marks, now: i64) {
        let (before, novelty_before) = (self.summary().map(|summary| summary.last_active), self.rank.0);
        self.reading = reading;
        let last_active = self.summary().and_then(|summary| summary.last_active);
        if before.is_some_and(|before| last_active > before) {
            self.grew_at = Some(now);
        }
        let written = file_time(&self.source);
        let is_ahead = self.summary().is_some_and(|summary| summary.has_clock_ahead(written, now));
        self.time = last_active.filter(|_| !is_ahead).unwrap_or(written);
        self.words = self.summary().map(words_of).unwrap_or_default();
        self.mark(marks);
        self.rank_anew(marks);
        // A row that was on show does not sink. One that was still to be read had no true rank.
        if before.is_some() {
            self.rank.0 = self.rank.0.min(novelty_before);
        }
    }

    pub(super) fn mark(&mut self, marks: &Marks) {
        let ReadState::Read(summary) = &self.reading else { return };
        let seen = marks.seen.get(&summary.identity);
        self.is_read = seen.is_some_and(|seen| seen.still_holds(summary.last_active, file_time(&self.source)));
        self.is_dismissed = summary.findings.iter().map(|finding| finding.key.is_dismissed(&marks.dismissed)).collect();
        let of_findings = self.open_findings().map(|finding| Status::from(finding.verdict));
        self.status = of_findings.fold(summary.status_without_findings, Status::max);
    }

    pub(super) fn rank_anew(&mut self, marks: &Marks) {
        let novelty = match self.is_read {
            true if self.open_findings().next().is_none() => Novelty::Read,
            true => Novelty::Unread,
            false if Some(self.time.max(file_time(&self.source))) >= marks.last_look => Novelty::New,
            false => Novelty::Unread,
        };
        self.rank = (novelty, self.status);
    }
}

fn words_of(summary: &Summary) -> String {
    let mut words = [&summary.title, &summary.repository.name, summary.branch.as_deref().unwrap_or_default()].join(" ");
    let claims = summary.claims.iter().map(|claim| claim.text.as_str());
    for text in claims.chain(summary.findings.iter().map(|finding| finding.check.id())) {
        words.extend(["\n", text]);
    }
    words.to_lowercase()
}
