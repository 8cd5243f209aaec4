//! What can be wrong with a claim that a check passes. Text in it is not yet safe to show.

use crate::judge::checks::Check;
use crate::record::ledger::Label;
use crate::record::runs::{Kind, Unreadable};
use serde::Serialize;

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
        edits: Vec<usize>,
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
