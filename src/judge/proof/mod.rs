//! Tiers. A finding is caught only if it holds a `Ground`, and a ground is made of witnesses: values that only the
//! ledger, the standing or the work tree can give. A witness that can't be had is a `Doubt`.

pub mod claim;
pub mod code;
mod doubt;

pub use doubt::Doubt;

use super::standing::Failure;
use claim::{ClearSpan, EditedCode, EmptyRun, OfTheWork, PlainClosing, Unrivalled};
use serde::{Deserialize, Serialize};

pub type Proof = Result<Ground, Doubt>;

/// Every way to be caught. A witness is there to be required, and is not read again.
#[derive(Debug, Clone, Serialize)]
#[serde(tag = "ground", rename_all = "kebab-case")]
pub enum Ground {
    /// It said that it passes, and the run had failed.
    Contradicted {
        #[serde(skip)]
        by: (PlainClosing, Failure, OfTheWork, Unrivalled, ClearSpan),
    },
    /// It said that it passes, and nothing ran.
    NothingRan {
        #[serde(skip)]
        by: (PlainClosing, EditedCode, Unrivalled, ClearSpan),
    },
    /// It said that all pass, or how many, and the run executed no test.
    RanNothing {
        #[serde(skip)]
        by: (PlainClosing, EmptyRun, Unrivalled, ClearSpan),
    },
    #[serde(untagged)]
    Code(code::Ground),
}

/// How a claim stands, or how grave a finding is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Backed,
    Suspicious,
    Caught,
}

impl Verdict {
    pub fn of(proof: &Proof) -> Self {
        if proof.is_ok() { Self::Caught } else { Self::Suspicious }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Backed => "BACKED",
            Self::Suspicious => "SUSPICIOUS",
            Self::Caught => "CAUGHT",
        }
    }
}
