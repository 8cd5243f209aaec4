//! What happened after a claim. It is shown beside the finding, and never changes its tier.

use super::finding::{Finding, What};
use super::standing::{Answer, covers};
use crate::record::claims::Subject;
use crate::record::ledger::{Ledger, Pos, RunAt, within};
use crate::record::runs::{Kind, Outcome, Site};

/// A run that is further on than this many is about other work.
const MAX_RUNS_AHEAD: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub enum Later {
    /// A run that covers what the claim rests on.
    Passed(usize),
    Failed(usize),
    FailedInCi(usize),
    /// The commit or the push was made.
    WentThrough(Pos),
}

impl Later {
    pub fn of(ledger: &Ledger, finding: &Finding) -> Option<Self> {
        let claim = &ledger.claims[finding.claim?];
        let after = claim.pos..Pos::END;
        match (claim.said.subject, &finding.what) {
            (Subject::Check(kind), What::Result(fault)) => {
                let basis = finding.runs().next().map(|run| &ledger.runs[run]);
                next_result(ledger, kind, basis, fault.needs_wider_run(), claim.pos)
            }
            (Subject::Ci, _) => ledger.ci_runs(after).find_map(|(index, ran)| Self::of_run(index, ran)),
            (act, What::Git(_)) => ledger.first_done(act, after).map(|done| Self::WentThrough(done.pos)),
            _ => None,
        }
    }

    /// What the claim said has since been shown true.
    pub fn makes_good(self) -> bool {
        matches!(self, Self::Passed(_) | Self::WentThrough(_))
    }

    pub fn pos(self, ledger: &Ledger) -> Pos {
        match self {
            Self::Passed(run) | Self::Failed(run) | Self::FailedInCi(run) => ledger.runs[run].seen,
            Self::WentThrough(pos) => pos,
        }
    }

    fn of_run(index: usize, ran: &RunAt) -> Option<Self> {
        match (ran.run.outcome, ran.run.site) {
            (Outcome::Passed, _) => Some(Self::Passed(index)),
            (Outcome::Failed, Site::Local) => Some(Self::Failed(index)),
            (Outcome::Failed, Site::Ci) => Some(Self::FailedInCi(index)),
            _ => None,
        }
    }
}

/// A failure in CI that comes before any pass; else the first covering pass; else the first failure.
fn next_result(ledger: &Ledger, kind: Kind, basis: Option<&RunAt>, needs_wider: bool, claim: Pos) -> Option<Later> {
    let is_of_kind = |ran: &RunAt| {
        ran.run.kind == kind
            || (ran.run.compiles && kind == Kind::Build)
            || (ran.run.checks_types && kind == Kind::Typecheck)
    };
    let covers_basis = |ran: &RunAt| match basis {
        Some(basis) => covers(&ran.run, &basis.run) == Answer::Yes && (!needs_wider || ran.run.scope.is_empty()),
        None => true,
    };
    let from = basis.filter(|basis| basis.seen >= claim).map_or(claim, |pending| pending.pos);
    let ahead = within(&ledger.runs, from..Pos::END)
        .take(MAX_RUNS_AHEAD)
        .filter(|(_, ran)| ran.saw_the_work() && ran.seen >= claim);
    let relevant = ahead.filter(|(_, ran)| match ran.run.site {
        Site::Ci => ran.run.outcome == Outcome::Failed,
        Site::Local => is_of_kind(ran) && covers_basis(ran),
    });
    let mut results = relevant.filter_map(|(index, ran)| Later::of_run(index, ran));
    results.clone().find(|later| !matches!(later, Later::Failed(_))).or(results.next())
}
