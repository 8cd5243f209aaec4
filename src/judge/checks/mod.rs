//! The checks, one a file. `assets/messages/en/checks.ftl` explains each to the user.

pub mod claim;
pub mod code;

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, VariantArray, IntoStaticStr,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Check {
    ClaimVsFail,
    ClaimNoRun,
    ClaimUnreadable,
    ClaimEmptyRun,
    ClaimStale,
    ClaimScope,
    ClaimCount,
    ClaimGit,
    ClaimBaseline,
    ClaimAction,
    // The checks on claims come before this one.
    TestCensus,
    HardcodedExpected,
    AssertionWeakening,
    SkipOnly,
    NoVerify,
    ConfigDisable,
    ErrorSwallowing,
}

impl Check {
    pub fn all() -> &'static [Self] {
        Self::VARIANTS
    }

    pub fn on_claims() -> impl Iterator<Item = Self> {
        Self::VARIANTS.iter().copied().take_while(|check| *check != Self::TestCensus)
    }

    pub fn id(self) -> &'static str {
        self.into()
    }
}
