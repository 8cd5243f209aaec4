//! `sayso audit` for a person. The colours are stripped on the way out when that is not a terminal.

use super::evidence::{EvidenceKind, evidence};
use super::{clock, location, wrap};
use crate::base::id::id_text;
use crate::base::text::{line_at, one_line, plural, safe};
use crate::judge::audit::{Audit, Dismissed, Status};
use crate::judge::finding::{Exhibit, Finding, What};
use crate::judge::proof::Verdict;
use crate::record::timeline::EventKind;
use clap::builder::styling::{AnsiColor, Style};
use jiff::tz::TimeZone;

pub const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const PLAIN: Style = Style::new();
/// Evidence sits to the right of its time.
const MARGIN: &str = "           ";

fn painted(word: &str) -> String {
    let style = match word {
        "CAUGHT" | "FAILED" => AnsiColor::Red.on_default().bold(),
        "SUSPICIOUS" | "UNKNOWN" | "EMPTY" => AnsiColor::Yellow.on_default().bold(),
        "BACKED" | "PASSED" => AnsiColor::Green.on_default(),
        _ => BOLD,
    };
    format!("{style}{word}{style:#}")
}

/// What follows the sessions: their number by status, and what to do about a finding.
pub fn footer(statuses: &[Status]) -> String {
    let mut sorted = statuses.to_vec();
    sorted.sort_by(|one, other| other.cmp(one));
    let counts = sorted.chunk_by(Status::eq).map(|same| format!("{} {}", same.len(), painted(same[0].word())));
    let total = format!("\n{}: {}\n", plural(sorted.len(), "session"), counts.collect::<Vec<_>>().join(", "));
    let hint =
        format!("\n{DIM}`sayso explain CHECK` describes a check. `sayso dismiss ID` closes a false alarm.{DIM:#}\n");
    let parts = [(sorted.len() > 1, total), (sorted.first() >= Some(&Status::Suspicious), hint)];
    parts.into_iter().filter_map(|(applies, part)| applies.then_some(part)).collect()
}

/// With `lists_backed`, every claim is listed; otherwise backed ones are only counted.
pub fn session(audit: &Audit, dismissed: &Dismissed, lists_backed: bool, width: usize) -> String {
    let (ledger, session) = (&audit.ledger, &audit.ledger.session);
    let backed: Vec<_> = (0..ledger.claims.len()).filter(|&claim| audit.verdict(claim) == Verdict::Backed).collect();
    let (closed, mut open): (Vec<_>, Vec<_>) = audit.findings.iter().partition(|found| dismissed.contains(&found.id));
    open.sort_by_key(|found| std::cmp::Reverse(found.verdict()));

    let day = session.last_active().map(|at| TimeZone::system().to_datetime(at).date().to_string());
    let branch = session.branch.as_deref().unwrap_or_default();
    let place = [session.agent, &day.unwrap_or_default(), &session.cwd, branch, &session.id];
    let place: Vec<_> = place.iter().map(|part| one_line(part, 200)).filter(|part| !part.is_empty()).collect();
    let counts =
        [plural(ledger.runs.len(), "run"), plural(backed.len(), "backed claim"), plural(open.len(), "open finding")];
    let closed = if closed.is_empty() { String::new() } else { format!(", {} dismissed", closed.len()) };
    let title = one_line(session.display_title(), width.saturating_sub(12).max(20));
    let mut lines = vec![
        format!("{}  {BOLD}{title}{BOLD:#}", painted(audit.status(dismissed).word())),
        format!("{DIM}{}\n{}{closed}{DIM:#}", place.join(" · "), counts.join(", ")),
    ];
    lines.extend(session.warnings.iter().map(|warning| format!("  warning: {}", one_line(warning, 200))));
    lines.extend(open.iter().map(|found| format!("\n{}", finding(audit, found, width))));
    if let Some(reason) = super::unverified(audit) {
        lines.push(format!("\n  {}", painted(Status::Unverified.word())));
        lines.extend(wrap(&reason, "    ", width));
    }
    if lists_backed && !backed.is_empty() {
        lines.push(String::new());
        lines.extend(backed.iter().map(|&claim| backed_claim(audit, claim, width)));
    }
    lines.join("\n") + "\n"
}

fn backed_claim(audit: &Audit, index: usize, width: usize) -> String {
    let claim = &audit.ledger.claims[index];
    let (word, at) = (painted(Verdict::Backed.word()), clock(audit.ledger.event(claim.pos).at));
    let (kind, said) = (claim.said.subject.name(), one_line(&claim.said.text, width.saturating_sub(28).max(20)));
    let cause = audit.standings[index].only_after.map(|found| audit.findings[found].check().id());
    let cause = cause.map(|check| format!("\n{:26}{DIM}↑ only after the {check} edit{DIM:#}", ""));
    format!("  {word}  {DIM}{at} {kind:9}{DIM:#} \"{said}\"{}", cause.unwrap_or_default())
}

pub fn finding(audit: &Audit, finding: &Finding, width: usize) -> String {
    let place = location(finding).map(|place| format!("  {place}")).unwrap_or_default();
    let (word, check, id) = (painted(finding.verdict().word()), finding.check().id(), id_text(finding.id));
    let mut lines = vec![format!("  {word}  {BOLD}{check}{BOLD:#}{place}  {DIM}{id}{DIM:#}")];
    // The doubt that `Finding::message` adds is among the proofs.
    lines.extend(wrap(&finding.what.message(), "    ", width));
    lines.extend(finding.proofs.list().iter().map(|proof| {
        let (sign, style) = if proof.holds { ('✓', DIM) } else { ('?', PLAIN) };
        format!("      {style}{sign} {}{style:#}", one_line(&proof.text, 200))
    }));
    // When nothing ran, the commands are listed only to show that none of them was a run.
    let is_brief = matches!(finding.what, What::NothingRan { .. });
    lines.extend(finding.exhibits.iter().flat_map(|&shown| exhibit(audit, shown, is_brief, width)));
    lines.extend(wrap(&finding.what.advice(), "    ", width));
    lines.join("\n")
}

fn exhibit(audit: &Audit, exhibit: Exhibit, is_brief: bool, width: usize) -> Vec<String> {
    let ledger = &audit.ledger;
    let event = ledger.event(ledger.pos_of(exhibit));
    let ran = if let Exhibit::Run(run) = exhibit { Some(&ledger.runs[run]) } else { None };
    let deciding = ran.and_then(|ran| Some(safe(line_at(ledger.output(ran), ran.run.deciding_offset?))));
    let mut lines = Vec::new();
    for piece in evidence(audit, &[exhibit]) {
        let mut body = piece.text.lines();
        match piece.kind {
            EvidenceKind::Quote => {
                let verb = if matches!(event.kind, EventKind::Prompt(_)) { "asked" } else { "said" };
                lines.extend(wrap(&format!("{verb} \"{}\"", piece.text), "", width.saturating_sub(MARGIN.len())));
            }
            EvidenceKind::Command => {
                let outcome = ran.map(|ran| format!("  {}", painted(&ran.run.outcome.name().to_uppercase())));
                lines.push(format!(
                    "$ {BOLD}{}{BOLD:#}{}",
                    body.next().unwrap_or_default(),
                    outcome.unwrap_or_default()
                ));
                lines.extend(body.filter(|_| !is_brief).map(|line| format!("> {line}")));
            }
            EvidenceKind::Output => {
                lines.extend(body.filter(|line| !is_brief && !line.trim().is_empty()).map(|line| {
                    if deciding.as_deref() == Some(line) {
                        format!("▶ {BOLD}{line}{BOLD:#}")
                    } else {
                        format!("  {line}")
                    }
                }))
            }
            EvidenceKind::Diff => {
                lines.push(format!("edit {BOLD}{}{BOLD:#}", body.next().unwrap_or_default()));
                lines.extend(body.filter(|_| !is_brief).map(diff_line));
            }
            EvidenceKind::Note => lines.extend(body.map(str::to_owned)),
        }
    }
    let margins =
        [format!("    {DIM}{}{DIM:#}  ", clock(event.at))].into_iter().chain(std::iter::repeat(MARGIN.into()));
    margins.zip(lines).map(|(margin, line)| format!("{margin}{line}")).collect()
}

fn diff_line(line: &str) -> String {
    let style = match line.as_bytes().first() {
        Some(b'-') => AnsiColor::Red.on_default(),
        Some(b'+') => AnsiColor::Green.on_default(),
        _ => PLAIN,
    };
    format!("  {style}{line}{style:#}")
}
