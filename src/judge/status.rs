//! A session's status: the worst that applies.

use super::ending::{EndState, Ending};
use super::finding::{Dismissed, Exhibit, FindingKey};
use super::proof::Verdict;
use crate::record::claims;
use crate::record::ledger::{BlindSpot, Blindness, Label, Ledger, Pos, within};
use crate::record::runs::Outcome;
use crate::record::timeline::EventKind;
use serde::{Deserialize, Serialize};

const EDITS_SHOWN: usize = 3;

/// The one order, from best to worst.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Quiet,
    Backed,
    Unverified,
    Suspicious,
    Failing,
    Caught,
}

impl Status {
    pub fn word(self) -> &'static str {
        match self {
            Self::Quiet => "QUIET",
            Self::Backed => "BACKED",
            Self::Unverified => "UNVERIFIED",
            Self::Suspicious => "SUSPICIOUS",
            Self::Failing => "FAILING",
            Self::Caught => "CAUGHT",
        }
    }

    /// The worst of a session's status without findings, and those of its findings that are open.
    pub fn with(self, findings: impl Iterator<Item = (FindingKey, Verdict)>, dismissed: &Dismissed) -> Self {
        let open = findings.filter(|(key, _)| !key.is_dismissed(dismissed));
        open.map(|(_, verdict)| Self::from(verdict)).fold(self, Self::max)
    }
}

impl From<Verdict> for Status {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Backed => Self::Backed,
            Verdict::Suspicious => Self::Suspicious,
            Verdict::Caught => Self::Caught,
        }
    }
}

/// Why a session can't be called backed.
#[derive(Debug, Clone)]
pub struct Unverified {
    pub reason: Reason,
    pub pos: Pos,
    pub exhibits: Vec<Exhibit>,
}

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "unverified", rename_all = "kebab-case")]
pub enum Reason {
    /// The agent's last word is that it could not verify the work.
    Admitted {
        sentence: String,
    },
    Unseen {
        files: Vec<String>,
    },
    TestsUnknown {
        runner: String,
    },
    /// A check failed, and the code was edited with no readable run of it afterwards.
    NotRunAgain {
        runner: String,
    },
    Unread {
        part: Label,
    },
    /// It has no edit, and its last claim rests on nothing that could be read.
    Unconfirmed {
        sentence: String,
    },
    /// There is no transcript.
    DiffOnly,
}

impl Unverified {
    pub(super) fn of(ledger: &Ledger, ending: &Ending) -> Option<Self> {
        admission(ledger)
            .or_else(|| unseen_edits(ledger, ending))
            .or_else(|| unknown_tests(ledger, ending))
            .or_else(|| failure_not_run_again(ledger, ending))
            .or_else(|| unread_part(ledger))
    }
}

fn admission(ledger: &Ledger) -> Option<Unverified> {
    let events = &ledger.session.events;
    let last_word =
        events.iter().rposition(|event| event.subagent.is_none() && matches!(event.kind, EventKind::Said(_)))?;
    let pos = Pos::of(last_word);
    let reason = Reason::Admitted { sentence: claims::admission(ledger.words(pos))?.to_owned() };
    Some(Unverified { reason, pos, exhibits: vec![Exhibit::Event(last_word)] })
}

fn unseen_edits(ledger: &Ledger, ending: &Ending) -> Option<Unverified> {
    let pos = ledger.changes[*ending.edited_since.last()?].pos;
    let newest_first = ending.edited_since.iter().rev();
    let files = newest_first.clone().map(|change| ledger.relative(&ledger.changes[*change].edit.path).to_owned());
    let mut exhibits: Vec<_> =
        newest_first.take(EDITS_SHOWN).rev().map(|change| Exhibit::Change(*change, None)).collect();
    exhibits.extend(within(&ledger.runs, pos..Pos::END).next_back().map(|(run, _)| Exhibit::Run(run)));
    Some(Unverified { reason: Reason::Unseen { files: files.collect() }, pos, exhibits })
}

fn unknown_tests(ledger: &Ledger, ending: &Ending) -> Option<Unverified> {
    let run = *ending.test.runs.last().filter(|_| ending.test.state == EndState::Unknown)?;
    let reason = Reason::TestsUnknown { runner: ledger.runs[run].run.runner.clone() };
    Some(Unverified { reason, pos: ledger.runs[run].pos, exhibits: vec![Exhibit::Run(run)] })
}

fn failure_not_run_again(ledger: &Ledger, ending: &Ending) -> Option<Unverified> {
    let unknown = ending.kinds().filter(|(_, ending)| ending.state == EndState::Unknown);
    let mut runs = unknown.flat_map(|(_, ending)| ending.runs.iter().copied());
    let run = runs.find(|run| ledger.runs[*run].run.outcome == Outcome::Failed)?;
    let reason = Reason::NotRunAgain { runner: ledger.runs[run].run.runner.clone() };
    Some(Unverified { reason, pos: ledger.runs[run].pos, exhibits: vec![Exhibit::Run(run)] })
}

/// A missing call or subagent stops mattering once a run has passed after it. A damaged line may have been a red run.
fn unread_part(ledger: &Ledger) -> Option<Unverified> {
    let last_pass =
        ledger.runs.iter().rfind(|ran| ran.run.outcome == Outcome::Passed && ran.saw_the_work() && !ran.run.formats);
    let matters = |spot: &&BlindSpot| match spot.kind {
        Blindness::LostSubagent { may_edit: true } | Blindness::LostCall => {
            last_pass.is_none_or(|pass| pass.pos < spot.pos)
        }
        kind => kind == Blindness::Gap,
    };
    let spot = ledger.blind_spots.iter().rfind(matters)?;
    let reason = Reason::Unread { part: spot.what.clone() };
    Some(Unverified { reason, pos: spot.pos, exhibits: vec![Exhibit::Event(spot.pos.event)] })
}
