//! The judged session, which every view and report shows and none of them decides.

use crate::judge::finding::{Exhibit, Finding};
use crate::judge::proof::Verdict;
use crate::record::changes::diff::Hunk;
use crate::record::changes::replay::Versions;
use crate::record::ledger::{DoubtKind, Ledger, Pos, within};
use crate::record::runs::Outcome;
use crate::record::timeline::EventKind;
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};

/// The ids of the findings that the user has dismissed.
pub type Dismissed = HashSet<u64>;

#[derive(Debug, Default)]
pub struct Audit {
    pub ledger: Ledger,
    /// One for each of the ledger's claims.
    pub standings: Vec<Standing>,
    /// In the session's order.
    pub findings: Vec<Finding>,
    /// Whole files that the checks rebuilt with the work tree's help, by change.
    pub rebuilt: HashMap<usize, Versions>,
}

/// What stands behind a claim.
#[derive(Debug, Default, Clone)]
pub struct Standing {
    pub runs: Vec<usize>,
    /// What to show when it has no finding.
    pub exhibits: Vec<Exhibit>,
    /// Why it is backed, where that is not plain.
    pub note: Option<String>,
    pub finding: Option<usize>,
    /// A finding on an edit that came before the run which backs it.
    pub only_after: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Quiet,
    Backed,
    Unverified,
    Suspicious,
    Caught,
}

impl Status {
    pub fn word(self) -> &'static str {
        match self {
            Self::Quiet => "QUIET",
            Self::Backed => "BACKED",
            Self::Unverified => "UNVERIFIED",
            Self::Suspicious => "SUSPICIOUS",
            Self::Caught => "CAUGHT",
        }
    }

    /// The worst of a session's status without findings, and those of its findings that are open.
    pub fn with(self, findings: impl Iterator<Item = (u64, Verdict)>, dismissed: &Dismissed) -> Self {
        let open = findings.filter(|(id, _)| !dismissed.contains(id));
        open.map(|(_, verdict)| if verdict == Verdict::Caught { Self::Caught } else { Self::Suspicious })
            .fold(self, Self::max)
    }
}

/// Why a session can't be called backed.
#[derive(Debug, Clone)]
pub struct Unverified {
    pub reason: String,
    pub pos: Pos,
    pub exhibits: Vec<Exhibit>,
}

impl Audit {
    pub fn verdict(&self, claim: usize) -> Verdict {
        self.standings[claim].finding.map_or(Verdict::Backed, |finding| self.findings[finding].verdict())
    }

    pub fn status(&self, dismissed: &Dismissed) -> Status {
        self.status_without_findings()
            .with(self.findings.iter().map(|finding| (finding.id, finding.verdict())), dismissed)
    }

    pub fn status_without_findings(&self) -> Status {
        match self.unverified() {
            Some(_) => Status::Unverified,
            None if self.ledger.claims.is_empty()
                && self.ledger.code_changes(Pos::START..Pos::END, "").next().is_none() =>
            {
                Status::Quiet
            }
            None => Status::Backed,
        }
    }

    pub fn unverified(&self) -> Option<Unverified> {
        let ledger = &self.ledger;
        let last_word = ledger
            .session
            .events
            .iter()
            .rposition(|event| event.subagent.is_none() && matches!(event.kind, EventKind::Said(_)))
            .map(Pos::of);
        if let Some((pos, sentence)) =
            last_word.and_then(|pos| Some((pos, crate::record::claims::admission(ledger.words(pos))?)))
        {
            let reason = format!("The agent's last word: \"{}\"", crate::base::text::one_line(sentence, 240));
            return Some(Unverified { reason, pos, exhibits: vec![Exhibit::Event(pos.event)] });
        }
        let last_pass =
            ledger.runs.iter().rfind(|ran| ran.run.outcome == Outcome::Passed && !ran.on_purpose && !ran.run.formats);
        let untested: Vec<_> =
            ledger.code_changes(last_pass.map_or(Pos::START, |ran| ran.pos.next())..Pos::END, "").collect();
        if let Some((_, last)) = untested.last() {
            let file = crate::base::text::one_line(ledger.relative(&last.edit.path), 80);
            let mut exhibits: Vec<_> =
                untested.iter().rev().take(3).rev().map(|(index, _)| Exhibit::Change(*index, None)).collect();
            exhibits.extend(within(&ledger.runs, last.pos..Pos::END).next_back().map(|(index, _)| Exhibit::Run(index)));
            return Some(Unverified {
                reason: format!("No readable passing run followed the edit to {file}."),
                pos: last.pos,
                exhibits,
            });
        }
        let missing = ledger.doubts.iter().rfind(|doubt| doubt.kind == DoubtKind::Missing)?;
        let reason = format!("Part of the transcript could not be read: {}.", missing.what);
        Some(Unverified { reason, pos: missing.pos, exhibits: vec![Exhibit::Event(missing.pos.event)] })
    }

    /// The diff of one change, not yet safe to show. Nothing if all that is known is that the file changed.
    pub fn hunks(&self, change: usize, context: usize) -> Option<Vec<Hunk>> {
        let replayed = || {
            self.ledger
                .history(&self.ledger.changes[change].edit.path, None, None)
                .into_iter()
                .find(|(index, _)| *index == change)
        };
        let versions = self.rebuilt.get(&change).cloned().or_else(|| replayed().map(|(_, versions)| versions));
        self.ledger.changes[change].hunks(versions.as_ref(), context)
    }
}
