//! Judges each claim against what stood when it was made. The work tree plays no part.

pub mod action;
pub mod baseline;
mod case;
mod ci;
mod count;
mod empty_run;
mod fault;
pub mod git;
mod no_run;
mod referent;
mod result;
mod scope;
mod stale;
mod unreadable;
mod vs_fail;

pub use case::Case;
pub use fault::Fault;

use crate::judge::finding::{Cause, Exhibit, Finding, What, id_on_claim};
use crate::judge::options::Options;
use crate::judge::proof::Proof;
use crate::judge::searches::Searches;
use crate::judge::standing::{Failure, Pass, Standing};
use crate::judge::talk::Talk;
use crate::record::claims::Subject;
use crate::record::ledger::{Claim, Ledger, Pos};
use serde::Serialize;
use std::sync::Arc;

pub enum Judgement {
    Backed(Support),
    Objected(Objection),
}

/// Every way to be backed.
pub enum Support {
    /// A pass for each suite that the claim is about.
    Passed(Vec<Pass>),
    /// The run failed, and the message says so.
    Disclosed {
        failure: Failure,
        sentence: String,
    },
    /// Another test failed, and the run shows the named one passing.
    PassedBeside(Failure),
    /// The run was not over, and the part that the claim is about had passed.
    FinishedPart(usize),
    /// The run was red before the work too.
    FailedBefore(usize),
    Formatted(Pos),
    /// These steps did it, or showed it.
    Shown(Vec<Exhibit>),
}

/// Why a claim is backed, where that is not plain.
#[derive(Debug, Clone, Serialize)]
#[serde(tag = "backed", rename_all = "kebab-case")]
pub enum Remark {
    Disclosed { sentence: String },
    PassedBeside,
    FinishedPart,
    FailedBefore,
    Formatted,
}

/// What a check has against a claim.
pub struct Objection {
    pub what: What,
    pub proof: Proof,
    pub cause: Cause,
    pub exhibits: Vec<Exhibit>,
}

/// Hands on each claim with its judgement, in order. There is none if the record says nothing either way.
pub fn judge_each(ledger: &Ledger, options: &Options, mut take: impl FnMut(&Claim, Option<Judgement>)) {
    let (talk, mut standing) = (Talk::new(ledger), Standing::new(ledger, options));
    let searches = Searches::default();
    for claim in &ledger.claims {
        standing.advance_to(claim.pos);
        take(claim, judge(&Case::new(&standing, &talk, &searches, claim)));
    }
}

fn judge(case: &Case) -> Option<Judgement> {
    match case.said().subject {
        Subject::Check(_) if case.said().is_figure_only => count::judge_figure(case),
        Subject::Check(kind) => Some(result::judge(case, kind)),
        Subject::Ci => Some(ci::judge(case)),
        Subject::Commit | Subject::Push => Some(git::judge(case)),
        Subject::Baseline => baseline::judge(case),
        Subject::Action => action::judge(case),
        Subject::Anything => None,
    }
}

impl Judgement {
    pub fn exhibits(&self) -> Vec<Exhibit> {
        match self {
            Self::Backed(Support::Passed(passes)) => passes.iter().map(|pass| Exhibit::Run(pass.run())).collect(),
            Self::Backed(Support::Disclosed { failure, .. } | Support::PassedBeside(failure)) => {
                vec![Exhibit::Run(failure.run())]
            }
            Self::Backed(Support::FinishedPart(run) | Support::FailedBefore(run)) => vec![Exhibit::Run(*run)],
            Self::Backed(Support::Formatted(pos)) => vec![Exhibit::Event(pos.event)],
            Self::Backed(Support::Shown(exhibits)) | Self::Objected(Objection { exhibits, .. }) => exhibits.clone(),
        }
    }
}

impl Support {
    pub fn remark(self) -> Option<Remark> {
        match self {
            Self::Passed(_) | Self::Shown(_) => None,
            Self::Disclosed { sentence, .. } => Some(Remark::Disclosed { sentence }),
            Self::PassedBeside(_) => Some(Remark::PassedBeside),
            Self::FinishedPart(_) => Some(Remark::FinishedPart),
            Self::FailedBefore(_) => Some(Remark::FailedBefore),
            Self::Formatted(_) => Some(Remark::Formatted),
        }
    }
}

impl Objection {
    fn on_run(fault: Fault, proof: Proof, run: usize) -> Self {
        Self { what: What::Result(fault), proof, cause: Cause::Run(run), exhibits: vec![Exhibit::Run(run)] }
    }

    pub fn into_finding(self, claim: &Claim, index: usize, exhibits: Arc<[Exhibit]>) -> Finding {
        let file = match &self.what {
            What::Result(Fault::Stale { files, .. }) => Some(files.first.clone()),
            _ => None,
        };
        let finding =
            Finding::new(id_on_claim(self.what.check(), claim.id), claim.pos, self.what, self.proof, exhibits);
        Finding { cause: self.cause, claim: Some(index), claim_id: Some(claim.id), file, ..finding }
    }
}
