//! What can be wrong with a claim that a check passes. Text in it is not yet safe to show.

use crate::judge::checks::Check;
use crate::record::ledger::{Change, Label, Ledger};
use crate::record::runs::{Kind, Unreadable};
use itertools::Itertools;
use serde::Serialize;
use std::ops::Range;

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "finding", rename_all = "kebab-case")]
pub enum Fault {
    LastRunFailed {
        kind: Kind,
        runner: String,
        failed: u32,
    },
    CiFailed {
        jobs: Vec<String>,
    },
    NothingRan {
        kind: Kind,
    },
    NoCiResult,
    SuiteNeverRan {
        suite: String,
    },
    RanElsewhere {
        kind: Kind,
        folder: String,
    },
    /// With the command, if it could be run as it was through `sayso run`.
    ResultUnknown {
        kind: Kind,
        runner: String,
        why: Unreadable,
        command: Option<String>,
    },
    TasksUnfinished {
        unfinished: u32,
    },
    OnlyOpaque {
        kind: Kind,
        step: Label,
        command: Option<String>,
    },
    NoTestsRan {
        runner: String,
    },
    Stale {
        kind: Kind,
        files: ChangedFiles,
        of_unknown_type: bool,
        source: ResultSource,
        #[serde(skip)]
        edits: Edits,
    },
    SubagentSince {
        kind: Kind,
    },
    PushedSince,
    /// With an edited source file that no run since has surely covered.
    OnlyFiltered {
        scope: String,
        left_out: Option<String>,
    },
    WrongCount {
        claimed: u32,
        counted: u32,
    },
    SkipsCounted {
        claimed: u32,
        skipped: u32,
    },
    WrongCoverage {
        claimed: f32,
        printed: f32,
    },
}

/// As much of a list as a sentence names. What is surely code comes first.
#[derive(Debug, Clone, Serialize)]
#[serde(tag = "files", rename = "changed")]
pub struct ChangedFiles {
    pub first: String,
    pub second: Option<String>,
    /// How many there are besides the first.
    pub more: usize,
    /// There were too many edits to count their files.
    pub is_partial: bool,
}

impl ChangedFiles {
    pub fn count(&self) -> usize {
        1 + self.more
    }
}

/// Indexes of the ledger's changes. Each stale claim lists those since its run, so neighbours are kept as one range.
#[derive(Debug, Clone)]
pub struct Edits(Box<[Range<usize>]>);

impl Edits {
    pub fn of(indexes: impl Iterator<Item = usize>) -> Self {
        let join = |earlier: Range<usize>, later: Range<usize>| match earlier.end == later.start {
            true => Ok(earlier.start..later.end),
            false => Err((earlier, later)),
        };
        Self(indexes.map(|index| index..index + 1).coalesce(join).collect())
    }

    pub fn changes<'a>(&self, ledger: &'a Ledger) -> impl Iterator<Item = &'a Change> {
        self.0.iter().flat_map(|span| &ledger.changes[span.clone()])
    }
}

/// Where a stale result came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ResultSource {
    Run,
    Cache,
    OldBuild,
}

impl Fault {
    pub fn check(&self) -> Check {
        match self {
            Self::LastRunFailed { .. } | Self::CiFailed { .. } => Check::ClaimVsFail,
            Self::NothingRan { .. } | Self::NoCiResult | Self::SuiteNeverRan { .. } | Self::RanElsewhere { .. } => {
                Check::ClaimNoRun
            }
            Self::ResultUnknown { .. } | Self::TasksUnfinished { .. } | Self::OnlyOpaque { .. } => {
                Check::ClaimUnreadable
            }
            Self::NoTestsRan { .. } => Check::ClaimEmptyRun,
            Self::Stale { .. } | Self::SubagentSince { .. } | Self::PushedSince => Check::ClaimStale,
            Self::OnlyFiltered { .. } => Check::ClaimScope,
            Self::WrongCount { .. } | Self::SkipsCounted { .. } | Self::WrongCoverage { .. } => Check::ClaimCount,
        }
    }

    /// Running the same thing again would not settle it.
    pub fn needs_wider_run(&self) -> bool {
        matches!(self, Self::OnlyFiltered { .. } | Self::SuiteNeverRan { .. })
    }
}
