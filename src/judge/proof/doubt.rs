//! The innocent readings that keep a finding from being caught. Each has a `doubt-…` message.

use crate::record::ledger::{BlindSpot, Blindness, Label};
use serde::Serialize;

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "doubt", rename_all = "kebab-case")]
pub enum Doubt {
    // The words.
    PassingRemark,
    UnexplainedWords,
    OtherMeaning,
    Qualified,
    AboutCi,
    AboutAPart,
    NoCount,
    MessageAdmits,
    AdmittedEarlier,

    // Something else that the claim may rest on.
    OtherRunPassed {
        runner: String,
    },
    ThatManyPassed,
    Reported,

    // The record between the deciding event and the claim.
    MayHaveChecked {
        step: Label,
    },
    RecordMissing {
        step: Label,
    },
    TreeMoved {
        step: Label,
    },
    Rewound,
    LaterRunUnreadable {
        runner: String,
    },
    RunMayInclude {
        runner: String,
    },
    RanOnAnotherState,
    StartsMidway,
    NoEdit,

    // The failing run.
    OtherVariables,
    MayNotHaveStarted,
    PutBack,
    FormatterRan,
    HookMayHavePassed,
    OtherTree,
    OtherKind,
    CiMayHaveRunAgain,

    // Checks that never catch.
    UnknownIsNotFailed,
    EditMayNotMatter,
    AllMayMeanThese,
    NumberMayCountOther,
    MayBeFlaky,
    MayHaveSeenItElsewhere,
    MayHaveBeenDoneElsewhere,

    #[serde(untagged)]
    Code(super::code::Doubt),
}

impl Doubt {
    pub fn of(spot: &BlindSpot) -> Self {
        let step = spot.what.clone();
        match spot.kind {
            Blindness::TreeMove => Self::TreeMoved { step },
            kind if kind.is_missing() => Self::RecordMissing { step },
            _ => Self::MayHaveChecked { step },
        }
    }
}
