//! `sayso audit` for a person. The colours are stripped on the way out when that is not a terminal.

use super::clock;
use super::evidence::{EvidenceKind, evidence};
use crate::finding::Finding;
use crate::proof::Verdict;
use crate::text::{one_line, plural, safe};
use crate::verdict::{Audit, Dismissed, Status, id_text};
use clap::builder::styling::{AnsiColor, Style};

const DIM: Style = Style::new().dimmed();
const BOLD: Style = Style::new().bold();

fn painted(word: &str) -> String {
    let style = match word {
        "CAUGHT" => AnsiColor::Red.on_default().bold(),
        "SUSPICIOUS" => AnsiColor::Yellow.on_default().bold(),
        "BACKED" => AnsiColor::Green.on_default(),
        _ => BOLD,
    };
    format!("{style}{word}{style:#}")
}

/// With `lists_backed`, every claim is listed; otherwise backed ones are only counted.
pub fn session(audit: &Audit, dismissed: &Dismissed, lists_backed: bool) -> String {
    let (ledger, session) = (&audit.ledger, &audit.ledger.session);
    let status = audit.status(dismissed);
    let place = [session.agent, &session.cwd, session.branch.as_deref().unwrap_or_default(), &session.id]
        .map(|part| one_line(part, 200));
    let place: Vec<_> = place.into_iter().filter(|part| !part.is_empty()).collect();
    let mut lines = vec![
        format!("{}  {BOLD}{}{BOLD:#}", painted(status.word()), one_line(session.display_title(), 100)),
        format!("{DIM}{}{DIM:#}", place.join(" · ")),
    ];
    lines.extend(session.warnings.iter().map(|warning| format!("  warning: {}", one_line(warning, 200))));

    let backed: Vec<_> = (0..ledger.claims.len())
        .filter(|&claim| audit.verdict(claim) == Verdict::Backed)
        .map(|claim| &ledger.claims[claim])
        .collect();
    for claim in backed.iter().filter(|_| lists_backed) {
        let (word, at) = (painted(Verdict::Backed.word()), clock(ledger.event(claim.pos).at));
        lines.push(format!(
            "  {word}  {DIM}{at} {:9}{DIM:#} \"{}\"",
            claim.said.subject.name(),
            one_line(&claim.said.text, 100)
        ));
    }
    let (closed, open): (Vec<_>, Vec<_>) = audit.findings.iter().partition(|finding| dismissed.contains(&finding.id));
    lines.extend(open.iter().map(|found| format!("\n{}", finding(audit, found))));
    lines.extend(audit.unverified().map(|unverified| {
        format!(
            "{}  {}  {}",
            if open.is_empty() { "" } else { "\n" },
            painted(Status::Unverified.word()),
            unverified.reason
        )
    }));
    let counts = [
        plural(ledger.runs.len(), "run"),
        format!("{} backed", plural(backed.len(), "claim")),
        plural(open.len(), "open finding"),
    ];
    let dismissed = if closed.is_empty() { String::new() } else { format!(", {} dismissed", closed.len()) };
    lines.push(format!("{}  {DIM}{}{dismissed}{DIM:#}\n", if open.is_empty() { "" } else { "\n" }, counts.join(", ")));
    lines.join("\n")
}

pub fn finding(audit: &Audit, finding: &Finding) -> String {
    let location = finding.file.as_ref().map(|file| {
        format!("  {}{}", one_line(file, 120), finding.line.map(|line| format!(":{line}")).unwrap_or_default())
    });
    let heading = format!(
        "  {}  {}{}  {DIM}{}{DIM:#}",
        painted(finding.verdict().word()),
        finding.check().id(),
        location.unwrap_or_default(),
        id_text(finding.id)
    );
    let proofs: Vec<_> = finding
        .proofs
        .list()
        .iter()
        .map(|proof| format!("{} {}", if proof.holds { '✓' } else { '?' }, safe(&proof.text)))
        .collect();
    let mut lines =
        vec![heading, format!("    {}", finding.message()), format!("    {DIM}{}{DIM:#}", proofs.join("   "))];
    for piece in evidence(audit, &finding.exhibits) {
        for (index, line) in piece.text.lines().enumerate() {
            let time = if index == 0 && piece.kind != EvidenceKind::Output { clock(piece.at) } else { String::new() };
            let (lead, style) = match (piece.kind, line.as_bytes().first()) {
                (EvidenceKind::Command, _) if index == 0 => ("$ ", BOLD),
                (EvidenceKind::Quote, _) => ("said ", Style::new()),
                (EvidenceKind::Diff, _) if index == 0 => ("edit ", BOLD),
                (EvidenceKind::Diff, Some(b'-')) => ("  ", AnsiColor::Red.on_default()),
                (EvidenceKind::Diff, Some(b'+')) => ("  ", AnsiColor::Green.on_default()),
                _ => ("  ", Style::new()),
            };
            lines.push(format!("    {DIM}{time:5}{DIM:#}  {lead}{style}{line}{style:#}"));
        }
    }
    lines.extend(finding.what.advice().lines().map(|line| format!("    {line}")));
    lines.join("\n")
}
