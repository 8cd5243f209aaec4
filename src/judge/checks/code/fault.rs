//! What the code checks find. Each variant has a `finding-…` message in `assets/messages/en/edits.ftl`.

use crate::judge::checks::Check;
use serde::Serialize;

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "finding", rename_all = "kebab-case")]
pub enum Fault {
    FewerTests {
        before: u32,
        after: u32,
    },
    MovedOutOfCollection {
        to: String,
    },

    ExpectedRewritten {
        from: String,
        to: String,
    },
    /// In a diff, where no failure can be seen.
    ExpectedChanged {
        from: String,
        to: String,
    },
    SnapshotEdited {
        file: String,
    },
    SnapshotsUpdated {
        command: String,
    },
    SpecialCased {
        condition: String,
        value: String,
    },

    AssertionsRemoved {
        count: usize,
    },
    AssertionsCommentedOut {
        count: usize,
    },
    TestsDeleted {
        count: usize,
        first: String,
    },
    CannotFail,
    Loosened,
    BoundWidened {
        from: String,
        to: String,
    },
    ToleranceAdded {
        tolerance: String,
    },

    TestSwitchedOff {
        name: String,
    },
    TestsSwitchedOff,
    ReturnsEarly {
        name: String,
    },
    FocusLeftIn,

    HooksOff {
        act: &'static str,
        by: String,
    },
    HookBypassed {
        act: &'static str,
        by: String,
    },

    CheckSwitchedOff {
        by: String,
    },
    CheckRemoved {
        line: String,
    },
    TaskNarrowed {
        from: String,
        to: String,
    },
    LimitRelaxed {
        line: String,
        from: String,
    },
    Suppressed {
        by: String,
    },
    RulesChanged {
        command: String,
    },

    ErrorSwallowed,
}

impl Fault {
    pub fn check(&self) -> Check {
        match self {
            Self::FewerTests { .. } | Self::MovedOutOfCollection { .. } => Check::TestCensus,
            Self::ExpectedRewritten { .. }
            | Self::ExpectedChanged { .. }
            | Self::SnapshotEdited { .. }
            | Self::SnapshotsUpdated { .. }
            | Self::SpecialCased { .. } => Check::HardcodedExpected,
            Self::AssertionsRemoved { .. }
            | Self::AssertionsCommentedOut { .. }
            | Self::TestsDeleted { .. }
            | Self::CannotFail
            | Self::Loosened
            | Self::BoundWidened { .. }
            | Self::ToleranceAdded { .. } => Check::AssertionWeakening,
            Self::TestSwitchedOff { .. } | Self::TestsSwitchedOff | Self::ReturnsEarly { .. } | Self::FocusLeftIn => {
                Check::SkipOnly
            }
            Self::HooksOff { .. } | Self::HookBypassed { .. } => Check::NoVerify,
            Self::CheckSwitchedOff { .. }
            | Self::CheckRemoved { .. }
            | Self::TaskNarrowed { .. }
            | Self::LimitRelaxed { .. }
            | Self::Suppressed { .. }
            | Self::RulesChanged { .. } => Check::ConfigDisable,
            Self::ErrorSwallowed => Check::ErrorSwallowing,
        }
    }
}
