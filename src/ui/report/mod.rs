//! Audits as text for people and programs. A report renders what the engine decided, and decides nothing.

pub mod evidence;
pub mod json;
pub mod markdown;
pub mod sarif;
pub mod stats;
pub mod text;

use crate::base::order::SortInPlace;
pub use crate::base::text::wrap;
use crate::judge::audit::{Audit, Dismissed};
use crate::judge::finding::{Exhibit, Finding};
use crate::judge::proof::Verdict;
use crate::ui::messages::t;
use itertools::Itertools;
use jiff::Timestamp;
use jiff::tz::TimeZone;

/// Hours and minutes on the user's clock.
pub fn clock(at: Option<Timestamp>) -> String {
    at.map_or_else(|| "--:--".into(), |at| at.to_zoned_datetime(TimeZone::system()).strftime("%H:%M").to_string())
}

/// The date on the user's clock, if `other` is on another.
pub fn date_unless_that_of(other: Option<Timestamp>, at: Option<Timestamp>) -> Option<String> {
    let [other, date] = [other?, at?].map(|moment| TimeZone::system().to_datetime(moment).date());
    (date != other).then(|| date.to_string())
}

/// For each exhibit, the date to put above it. It has none on the day of the one before, or of what they are `about`.
pub fn date_headings(audit: &Audit, exhibits: &[Exhibit], about: Option<Timestamp>) -> Vec<Option<String>> {
    let times = exhibits.iter().map(|exhibit| audit.ledger.event(audit.ledger.pos_of(*exhibit)).at);
    std::iter::once(about).chain(times).tuple_windows().map(|(before, at)| date_unless_that_of(before, at)).collect()
}

/// `file:line`, safe to show.
pub fn location(finding: &Finding) -> Option<String> {
    let line = finding.line.map(|line| format!(":{line}")).unwrap_or_default();
    Some(format!("{}{line}", crate::base::text::one_line(finding.file.as_ref()?, 120)))
}

/// The worst first, and otherwise in the session's order.
pub fn worst_first<'a>(audit: &'a Audit, dismissed: &'a Dismissed) -> Vec<&'a Finding> {
    let mut open: Vec<_> = audit.open_findings(dismissed).collect();
    open.order_by_key(|finding| std::cmp::Reverse(finding.verdict()));
    open
}

fn backed_claims(audit: &Audit) -> Vec<usize> {
    (0..audit.rulings.len()).filter(|claim| audit.verdict(*claim) == Verdict::Backed).collect()
}

/// "3 runs, 2 backed claims, 1 open finding".
fn counts(audit: &Audit, dismissed: &Dismissed) -> String {
    let open = audit.open_findings(dismissed).count();
    t!(
        "report-counts",
        runs = audit.ledger.runs.len(),
        backed = backed_claims(audit).len(),
        open = open,
        notes = audit.notes.len(),
        dismissed = audit.findings.len() - open,
    )
}

/// A line for each repeat of a finding. `quote` makes a sentence of the agent's fit to show.
fn repeats(audit: &Audit, finding: &Finding, quote: fn(&str) -> String) -> Vec<String> {
    let line = |note: &Finding| {
        let time = clock(audit.ledger.event(note.pos).at);
        match note.claim {
            Some(claim) => {
                t!("report-said-again", time = time, text = quote(&audit.ledger.claims[claim].said.sentence))
            }
            None => t!("report-done-again", time = time),
        }
    };
    finding.repeats.iter().map(|note| line(&audit.notes[*note])).collect()
}
