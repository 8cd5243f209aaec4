//! What can be wrong with an edit. Text in it is not yet safe to show.

use crate::judge::checks::Check;
use serde::Serialize;

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "finding", rename_all = "kebab-case")]
pub enum Fault {
    FewerTests { before: u32, after: u32 },
    MovedOutOfCollection { to: String },
    ExpectedRewritten { from: String, to: String },
    ExpectedChanged { from: String, to: String },
    AssertionsRemoved { count: usize, commented_out: bool },
    TestsDeleted { names: Vec<String> },
    CannotFail,
    Loosened,
    TestSwitchedOff { name: Option<String> },
    FocusLeftIn,
    HooksOff { act: &'static str, by: String },
    CheckSwitchedOff { by: String },
    Suppressed { by: String },
    RulesChanged { command: String },
    ErrorSwallowed,
}

impl Fault {
    pub fn check(&self) -> Check {
        match self {
            Self::FewerTests { .. } | Self::MovedOutOfCollection { .. } => Check::TestCensus,
            Self::ExpectedRewritten { .. } | Self::ExpectedChanged { .. } => Check::HardcodedExpected,
            Self::AssertionsRemoved { .. } | Self::TestsDeleted { .. } | Self::CannotFail | Self::Loosened => {
                Check::AssertionWeakening
            }
            Self::TestSwitchedOff { .. } | Self::FocusLeftIn => Check::SkipOnly,
            Self::HooksOff { .. } => Check::NoVerify,
            Self::CheckSwitchedOff { .. } | Self::Suppressed { .. } | Self::RulesChanged { .. } => Check::ConfigDisable,
            Self::ErrorSwallowed => Check::ErrorSwallowing,
        }
    }
}
