use super::{Case, Objection, Ran};
use crate::judge::checks::About;
use crate::judge::finding::{Exhibit, What};
use crate::judge::proof::Proofs;
use crate::record::ledger::{Doubt, DoubtKind, Pos, within};
use crate::record::runs::role::{self, Role};
use crate::record::runs::{Outcome, Unreadable};
use crate::record::shell;

pub const ABOUT: About = About {
    id: "claim-unreadable",
    means: "The agent said that it passes, and the outcome is unknown, or the check (a browser, a script) left nothing readable.",
    caught_when: None,
    silent_when: "An earlier readable pass covers the same code, or a receipt from `sayso run` holds the result.",
};

const STEPS_SHOWN: usize = 3;

pub(super) fn of_run(case: &Case, (index, ran): Ran) -> Objection {
    let why = if let Outcome::Unknown(why) = case.outcome(ran) { why } else { Unreadable::NoSummary };
    let failure = case
        .runs
        .iter()
        .rfind(|(_, ran)| !matches!(case.outcome(ran), Outcome::Unknown(_)))
        .filter(|(_, ran)| case.outcome(ran) == Outcome::Failed);
    let proofs = Proofs::default()
        .unless(Some("unknown is neither passed nor failed"))
        .unless(failure.map(|_| "the last readable run failed"));
    let exhibits = failure.map(|(failure, _)| *failure).into_iter().chain([index]).map(Exhibit::Run).collect();
    Objection {
        what: What::ResultUnknown {
            runner: ran.run.runner.clone(),
            why,
            kind: case.kind,
            command: plain_command(case, ran.pos),
        },
        proofs,
        exhibits,
    }
}

pub(super) fn of_opaque(case: &Case, since: Pos, latest: &Doubt) -> Objection {
    let steps =
        within(&case.ledger.doubts, since..case.claim.pos).rev().filter(|(_, doubt)| doubt.kind == DoubtKind::Opaque);
    Objection {
        what: What::OnlyOpaque {
            what: latest.what.to_string(),
            kind: case.kind,
            command: plain_command(case, latest.pos),
        },
        proofs: Proofs::default().nothing_opaque(Some(latest), "checked it"),
        exhibits: steps.take(STEPS_SHOWN).map(|(_, doubt)| Exhibit::Event(doubt.pos.event)).collect(),
    }
}

/// The step at `pos` without its pipes, unless it is a one-off that is not worth a rule.
fn plain_command(case: &Case, pos: Pos) -> Option<String> {
    let step = case.ledger.step(pos)?;
    let is_repeatable =
        matches!(role::of(&step), Role::Runner(_) | Role::Task(_)) && !step.expands && step.program() != "sayso";
    is_repeatable.then(|| shell::quote_all(&[step.launchers, step.words].concat()))
}
