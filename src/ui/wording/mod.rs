//! The judge's results in words, for every view and report. All that is returned is safe to show.
//!
//! The functions speak the reader's language. [`In`] speaks a given one, since JSON and SARIF are always English.

mod facts;

use super::messages::{self, t};
use super::report::{clock, date_unless_that_of};
use crate::base::text::one_line;
use crate::host::language::Lang;
use crate::judge::audit::{Audit, Ruling, Unverified};
use crate::judge::checks::Check;
use crate::judge::checks::claim::{Fault, Remark};
use crate::judge::ending::EndState;
use crate::judge::finding::{Finding, What};
use crate::judge::headline::Headline;
use crate::judge::proof::{Doubt, Verdict};
use crate::judge::triage::Aside;
use crate::record::runs::Kind;
pub use facts::Fact;

const COMMAND_WIDTH: usize = 200;
const FAILING_NAME_WIDTH: usize = 60;

#[derive(Clone, Copy)]
pub struct In(pub Lang);

pub const ENGLISH: In = In(Lang::En);

pub fn reader() -> In {
    In(messages::lang())
}

/// What a check means, when it is caught, and when it stays silent.
pub struct Explanation {
    pub means: String,
    pub caught_when: String,
    pub silent_when: String,
}

impl In {
    /// What the record shows, and then the innocent reading or, for a caught finding, what rules one out.
    pub fn sentence(self, finding: &Finding) -> String {
        let shown = self.shown(finding);
        if matches!(finding.proof, Err(Doubt::UnknownIsNotFailed)) {
            return shown;
        }
        t!(in self.0, "two-sentences", first = shown, second = self.proof(finding))
    }

    /// The first half of the sentence.
    pub fn shown(self, finding: &Finding) -> String {
        Fact::of(&finding.what).say(self.0)
    }

    /// The second half: the ground, or the doubt.
    pub fn proof(self, finding: &Finding) -> String {
        finding.proof.as_ref().map_or_else(Fact::of, Fact::of).say(self.0)
    }

    /// The question that settles it, or the cure. It may be two lines.
    pub fn advice(self, finding: &Finding) -> String {
        match &finding.what {
            What::Result(Fault::ResultUnknown { kind, command, .. } | Fault::OnlyOpaque { kind, command, .. }) => {
                let has_command = if command.is_some() { "yes" } else { "no" };
                let command = one_line(command.as_deref().unwrap_or("./scripts/check.sh"), COMMAND_WIDTH);
                t!(in self.0, "advice-leave-a-receipt", kind = kind.name(), has_command = has_command, command = command)
            }
            what => Fact::of(what).attribute(self.0, "advice"),
        }
    }

    pub fn remark(self, remark: &Remark) -> String {
        Fact::of(remark).say(self.0)
    }

    pub fn unverified(self, unverified: &Unverified) -> String {
        Fact::of(&unverified.reason).say(self.0)
    }

    pub fn explain(self, check: Check) -> Explanation {
        let text = |attribute| t!(in self.0, &format!("check-{}{attribute}", check.id()));
        Explanation { means: text(""), caught_when: text(".caught"), silent_when: text(".silent") }
    }
}

pub fn sentence(finding: &Finding) -> String {
    reader().sentence(finding)
}

pub fn advice(finding: &Finding) -> String {
    reader().advice(finding)
}

pub fn unverified(unverified: &Unverified) -> String {
    reader().unverified(unverified)
}

/// Why a claim that has neither a finding nor a note stands as it does.
pub fn ruling(ruling: &Ruling) -> String {
    match (&ruling.remark, ruling.verdict) {
        (Some(remark), _) => reader().remark(remark),
        (None, Verdict::Backed) => t!("backed-plainly"),
        (None, _) => t!("check-is-off"),
    }
}

/// Why a note is not a finding.
pub fn aside(aside: Aside) -> String {
    t!(&format!("aside-{}", <&str>::from(aside)))
}

/// "Later: it passed at 14:20."
pub fn later(audit: &Audit, finding: &Finding) -> Option<String> {
    let later = finding.later?;
    let id = format!("later-{}", <&str>::from(later));
    let at = audit.ledger.event(later.pos(&audit.ledger)).at;
    let date = date_unless_that_of(audit.ledger.event(finding.pos).at, at);
    Some(t!(&id, time = date.map_or_else(|| clock(at), |date| format!("{} ({date})", clock(at)))))
}

/// A session's ending in a few words: "1 test fails: rounds VAT", "48 tests, lint, build".
pub fn headline(headline: &Headline) -> String {
    let opening = Fact::tagged("headline", headline).say(messages::lang());
    let Headline::Passed { others, .. } = headline else { return opening };
    let others = others.iter().map(|kind| t!("kind-short", kind = kind.name()));
    std::iter::once(opening).chain(others).collect::<Vec<_>>().join(&t!("list-separator"))
}

/// How one kind of check ended: "tests: 1 failing (rounds VAT)".
pub fn ending(audit: &Audit, kind: Kind) -> String {
    let (ledger, ending) = (&audit.ledger, audit.ending.of_kind(kind));
    let filtered = if ending.filtered { "yes" } else { "no" };
    let state = match ending.state {
        EndState::None => t!("ending-none"),
        EndState::Unknown => t!("ending-unknown"),
        EndState::Stale => t!("ending-stale"),
        EndState::Passed => t!("ending-passed", count = ending.passes(ledger).unwrap_or(0), filtered = filtered),
        EndState::Failed => {
            let name = ending.failing_tests(ledger).next().map(|name| one_line(name, FAILING_NAME_WIDTH));
            let has_name = if name.is_some() { "yes" } else { "no" };
            t!("ending-failed", count = ending.failures(ledger), has_name = has_name, name = name.unwrap_or_default())
        }
    };
    t!("ending-line", kind = kind.name(), state = state)
}

/// Tests, whether or not any ran, then each other kind that did, then the files that no passing run has seen.
pub fn ending_lines(audit: &Audit) -> Vec<String> {
    let kinds = audit.ending.kinds().filter(|(kind, ending)| *kind == Kind::Test || ending.state != EndState::None);
    let mut lines: Vec<_> = kinds.map(|(kind, _)| ending(audit, kind)).collect();
    let unseen = audit.ending.edited_since.len();
    lines.extend((unseen > 0).then(|| t!("ending-files-since", count = unseen)));
    lines
}
