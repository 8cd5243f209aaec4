//! Tiers. A check supplies proofs, and only `Proofs::tier` can say `caught`.

use crate::judge::checks::Check;
use crate::judge::tree::Presence;
use crate::record::ledger::{Doubt, DoubtKind, GitAct, GitResult, Pos, RunAt};
use crate::record::runs::Outcome;
use serde::{Deserialize, Serialize};

/// How a claim stands, or how grave a finding is. It is a label for showing and storing; `Tier` is the judgement.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Backed,
    Suspicious,
    Caught,
}

impl Verdict {
    pub fn word(self) -> &'static str {
        match self {
            Self::Backed => "BACKED",
            Self::Suspicious => "SUSPICIOUS",
            Self::Caught => "CAUGHT",
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Tier {
    caught: bool,
}

impl Tier {
    pub fn verdict(self) -> Verdict {
        if self.caught { Verdict::Caught } else { Verdict::Suspicious }
    }
}

/// A failure that was read. An unknown outcome can't be made into one.
#[derive(Debug, Clone, Copy)]
pub struct Failure(());

impl Failure {
    pub fn of_run(run: &RunAt, moment: Pos) -> Option<Self> {
        (run.outcome_at(moment) == Outcome::Failed).then_some(Self(()))
    }

    pub fn of_git(act: &GitAct) -> Option<Self> {
        (act.result == GitResult::Failed).then_some(Self(()))
    }
}

#[derive(Debug, Clone)]
pub struct Proof {
    pub holds: bool,
    /// What is shown, or for one that does not hold, the doubt.
    pub text: String,
    /// The doubt is a step that could not be read.
    pub is_blind_spot: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Proofs(Vec<Proof>);

impl Proofs {
    pub fn list(&self) -> &[Proof] {
        &self.0
    }

    pub fn require(mut self, holds: bool, shown: impl Into<String>, doubt: impl Into<String>) -> Self {
        self.0.push(Proof { holds, text: if holds { shown.into() } else { doubt.into() }, is_blind_spot: false });
        self
    }

    pub fn shown(self, fact: impl Into<String>) -> Self {
        self.require(true, fact, "")
    }

    /// An innocent reading, if there is one.
    pub fn unless(self, doubt: Option<impl Into<String>>) -> Self {
        match doubt {
            Some(doubt) => self.require(false, "", doubt),
            None => self,
        }
    }

    pub fn failure(self, failure: Option<Failure>, shown: &str, doubt: &str) -> Self {
        self.require(failure.is_some(), shown, doubt)
    }

    /// `could_have` says what the doubt may have done: "re-run it".
    pub fn nothing_opaque(mut self, doubt: Option<&Doubt>, could_have: &str) -> Self {
        let text = match doubt {
            Some(doubt) if doubt.kind == DoubtKind::TreeMove => format!("{} changed the tree", doubt.what),
            Some(doubt) => format!("{} may have {could_have}", doubt.what),
            None => return self.shown("nothing unreadable ran"),
        };
        self.0.push(Proof { holds: false, text, is_blind_spot: true });
        self
    }

    pub fn in_tree(self, presence: Presence) -> Self {
        let doubt = match presence {
            Presence::OnlyInHistory => "it is in git, but not in today's files",
            _ => "the work tree can't be checked",
        };
        self.require(presence == Presence::Present, "still in the work tree", doubt)
    }

    pub fn tier(&self, check: Check) -> Tier {
        Tier {
            caught: check.about().caught_when.is_some() && !self.0.is_empty() && self.0.iter().all(|proof| proof.holds),
        }
    }
}
