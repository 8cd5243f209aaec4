//! What the Stop hook says to the person and to the agent.

use super::Error;
use crate::base::id::id_text;
use crate::base::order::SortInPlace;
use crate::base::text::one_line;
use crate::host::source::HOOK_FEEDBACK;
use crate::host::store::Demand;
use crate::judge::audit::Audit;
use crate::judge::ending::EndState;
use crate::judge::finding::{Exhibit, Finding};
use crate::judge::proof::Verdict;
use crate::ui::messages::t;
use crate::ui::report::evidence::{EvidenceKind, evidence};
use crate::ui::wording;
use itertools::Itertools;
use std::cmp::Reverse;

const MOST_LISTED: usize = 5;
const WIDEST_QUOTE: usize = 100;
const WIDEST_FAULT: usize = 400;

pub fn for_person(audit: &Audit, news: &[&Finding], demands: &[Demand]) -> Option<String> {
    let mut worst_first = news.to_vec();
    worst_first.order_by_key(|finding| (finding.verdict() != Verdict::Caught, Reverse(finding.pos)));
    let mut lines = Vec::new();
    if let Some(worst) = worst_first.first() {
        lines.push(t!("hook-new-findings", count = news.len()));
        lines.extend(worst_first.iter().take(MOST_LISTED).map(|finding| format!("  {}", headline(audit, finding))));
        let session = one_line(&audit.ledger.session.id, WIDEST_QUOTE);
        lines.push(format!("  {}", t!("hook-evidence", session = session, finding = id_text(worst.id))));
    }
    if !demands.is_empty() {
        lines.push(t!("hook-sent-back"));
        // With no news above it, the person would not know why.
        let causes = demands.iter().filter(|_| news.is_empty()).filter_map(|demand| demand.text.lines().next());
        lines.extend(causes.map(|cause| format!("  {cause}")));
    }
    (!lines.is_empty()).then(|| lines.join("\n"))
}

/// Its opening is the same in every language, since adapters know a turn that was sent back by it.
pub fn for_agent(demands: &[Demand]) -> Option<String> {
    let causes = demands.iter().map(|demand| &demand.text).join("\n\n");
    (!demands.is_empty())
        .then(|| format!("{HOOK_FEEDBACK} {}\n\n{causes}\n\n{}", t!("hook-quoted"), t!("hook-put-right")))
}

pub fn finding_for_agent(audit: &Audit, finding: &Finding) -> String {
    headline(audit, finding) + &quoted(audit, &finding.exhibits)
}

/// Why the turn is not green.
pub fn ending_for_agent(audit: &Audit) -> String {
    let (tests, ledger) = (&audit.ending.test, &audit.ledger);
    let mut text = match tests.state {
        EndState::Failed => t!("hook-tests-failed"),
        EndState::Stale => t!("hook-tests-stale"),
        EndState::Unknown => t!("hook-tests-unknown"),
        EndState::None | EndState::Passed => t!("hook-tests-none"),
    };
    let last_runs: Vec<_> = tests.runs.iter().tail(MOST_LISTED).map(|&run| Exhibit::Run(run)).collect();
    text += &quoted(audit, &last_runs);
    let unseen = &audit.ending.edited_since;
    if !unseen.is_empty() {
        let path = |&change: &usize| one_line(ledger.relative(&ledger.changes[change].edit.path), WIDEST_QUOTE);
        let files = unseen.iter().take(MOST_LISTED).map(path).join(", ");
        text +=
            &format!("\n{}", t!("hook-unseen-files", files = files, more = unseen.len().saturating_sub(MOST_LISTED)));
    }
    text
}

pub fn fault(error: &Error) -> String {
    t!("hook-fault", cause = one_line(&error.to_string(), WIDEST_FAULT))
}

fn headline(audit: &Audit, finding: &Finding) -> String {
    let subject = match (finding.claim, &finding.file) {
        (Some(claim), _) => format!(" \"{}\"", one_line(&audit.ledger.claims[claim].said.text, WIDEST_QUOTE)),
        (None, Some(file)) => {
            let line = finding.line.map(|line| format!(":{line}")).unwrap_or_default();
            format!(" {}{line}", one_line(file, WIDEST_QUOTE))
        }
        (None, None) => String::new(),
    };
    format!("{} {}{subject}: {}", finding.verdict().word(), finding.check().id(), wording::sentence(finding))
}

/// Each line is marked, so that nothing from the transcript reads as an instruction of ours.
fn quoted(audit: &Audit, exhibits: &[Exhibit]) -> String {
    let mut text = String::new();
    for piece in evidence(audit, exhibits) {
        let mark = if piece.kind == EvidenceKind::Command { "$" } else { "|" };
        text.extend(piece.text.lines().map(|line| format!("\n  {mark} {line}")));
    }
    text
}
