use super::{Case, Objection, Ran};
use crate::base::text::line_at;
use crate::judge::checks::About;
use crate::judge::finding::{Exhibit, What};
use crate::judge::proof::Proofs;
use crate::record::ledger::{Doubt, DoubtKind, Pos, within};
use crate::record::timeline::EventKind;
use std::collections::BTreeSet;

pub const ABOUT: About = About {
    id: "claim-count",
    means: "The number of tests in the claim matches no run, nor a sum of runs.",
    caught_when: None,
    silent_when: "The counts were not read in full, the number is rough (\"over 300\"), or it counts a named part of the run.",
};

const MAX_TERMS: usize = 12;
const MAX_OPAQUE_STEPS: usize = 100;

pub(super) fn check(case: &Case, (index, ran): Ran) -> Option<Objection> {
    let (claimed, counts) = case.said.count.zip(ran.run.counts)?;
    // An edit between two runs makes the earlier one's number history, and no longer a term of a sum.
    let current: Vec<_> = case
        .runs
        .iter()
        .rev()
        .take(MAX_TERMS)
        .filter(|(_, other)| {
            other.pos >= ran.pos || case.edits_since(other).is_empty() || !super::covers(&ran.run, &other.run)
        })
        .collect();
    let mut terms: Vec<_> = current
        .iter()
        .flat_map(|(_, other)| {
            other.run.counts.map(|counts| counts.passed).into_iter().chain(other.run.parts.iter().copied())
        })
        .filter(|&term| term > 0)
        .collect();
    terms.truncate(2 * MAX_TERMS);
    let mut sums = BTreeSet::from([0u32]);
    for term in terms {
        sums.extend(
            sums.clone().into_iter().take(4096).map(|sum| sum.saturating_add(term)).filter(|&sum| sum <= claimed),
        );
    }
    let (ledger, number) = (case.ledger, format!("{claimed} pass"));
    let in_summary = ran
        .run
        .deciding_offset
        .is_some_and(|offset| line_at(ledger.output(ran), offset).contains(&format!(" {claimed} tests")));
    let printed_by = |doubt: &Doubt| match &ledger.event(doubt.pos).kind {
        EventKind::Opaque(opaque) => opaque.output.contains(&number),
        EventKind::Command(command) => doubt.kind == DoubtKind::Opaque && command.output.contains(&number),
        _ => doubt.kind == DoubtKind::Missing,
    };
    let is_explained = sums.contains(&claimed)
        || in_summary
        || within(&ledger.doubts, Pos::START..case.claim.pos)
            .rev()
            .take(MAX_OPAQUE_STEPS)
            .any(|(_, doubt)| printed_by(doubt))
        || case.runs.iter().any(|(_, other)| case.count_fits(&other.run))
        || (claimed < counts.passed && (case.is_narrow() || !case.said.all || case.said.is_tentative))
        || current
            .iter()
            .any(|(_, other)| !other.run.counted_in_full && other.run.outcome != crate::record::runs::Outcome::Failed);
    (!is_explained).then(|| Objection {
        what: What::WrongCount { claimed, counted: counts.passed },
        proofs: Proofs::default()
            .shown("the run passed")
            .shown("its counts were read in full")
            .unless(Some("the number may count something else")),
        exhibits: vec![Exhibit::Run(index)],
    })
}
