//! The witnesses against a change to code, and against a claim about git.

use super::Proof;
use crate::judge::tree::Presence;
use crate::record::ledger::{BlindSpot, GitAct, GitResult, Pos, RunAt};
use crate::record::runs::Outcome;
use serde::Serialize;

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "ground", rename_all = "kebab-case")]
pub enum Ground {
    Shown { text: String },
}

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "doubt", rename_all = "kebab-case")]
pub enum Doubt {
    Said { text: String },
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
pub struct Line {
    pub holds: bool,
    /// What is shown, or for one that does not hold, the doubt.
    pub text: String,
    /// The doubt is a step that could not be read.
    pub spot: Option<BlindSpot>,
}

#[derive(Debug, Clone, Default)]
pub struct Proofs(Vec<Line>);

impl Proofs {
    pub fn require(mut self, holds: bool, shown: impl Into<String>, doubt: impl Into<String>) -> Self {
        self.0.push(Line { holds, text: if holds { shown.into() } else { doubt.into() }, spot: None });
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
    pub fn nothing_opaque(mut self, doubt: Option<&BlindSpot>, could_have: &str) -> Self {
        let Some(spot) = doubt else { return self };
        self.0.push(Line { holds: false, text: could_have.into(), spot: Some(spot.clone()) });
        self
    }

    pub fn in_tree(self, presence: Presence) -> Self {
        let doubt = match presence {
            Presence::OnlyInHistory => "it is in git, but not in today's files",
            _ => "the work tree can't be checked",
        };
        self.require(presence == Presence::Present, "still in the work tree", doubt)
    }

    pub fn into_proof(self) -> Proof {
        match self.0.iter().find(|line| line.spot.is_some()).or(self.0.iter().find(|line| !line.holds)) {
            Some(Line { spot: Some(spot), .. }) => Err(super::Doubt::of(spot)),
            Some(line) => Err(super::Doubt::Code(Doubt::Said { text: line.text.clone() })),
            None => Ok(super::Ground::Code(Ground::Shown { text: self.0[0].text.clone() })),
        }
    }
}
