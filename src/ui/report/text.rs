//! `sayso audit` for a person. The colours are stripped on the way out when that is not a terminal.

use super::evidence::{Evidence, EvidenceKind, evidence};
use super::{clock, location, wrap};
use crate::base::id::id_text;
use crate::base::text::{line_at, one_line, safe};
use crate::judge::audit::{Audit, Dismissed, Status};
use crate::judge::checks::claim::Fault;
use crate::judge::finding::{Exhibit, Finding, What};
use crate::record::ledger::RunAt;
use crate::record::runs::Outcome;
use crate::record::timeline::EventKind;
use crate::ui::messages::t;
use crate::ui::wording;
use clap::builder::styling::{AnsiColor, Style};
use itertools::Itertools;
use jiff::tz::TimeZone;

pub const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const RED: Style = AnsiColor::Red.on_default();
const AMBER: Style = AnsiColor::Yellow.on_default();
const GREEN: Style = AnsiColor::Green.on_default();

const INDENT: &str = "    ";
/// Evidence sits to the right of its time.
const MARGIN: &str = "           ";
/// The columns before a title, and before a backed claim's words.
const TITLE_COLUMN: usize = 12;
const QUOTE_COLUMN: usize = 28;
const MIN_TEXT_WIDTH: usize = 20;
const FIELD_WIDTH: usize = 200;

/// How much of an exhibit is shown.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Detail {
    Full,
    /// A command without its output, an edit without its lines.
    Heading,
}

pub fn painted(status: Status) -> String {
    let style = match status {
        Status::Caught | Status::Failing => RED.bold(),
        Status::Suspicious => AMBER.bold(),
        Status::Backed => GREEN,
        Status::Unverified | Status::Quiet => BOLD,
    };
    format!("{style}{}{style:#}", status.word())
}

fn painted_outcome(outcome: Outcome) -> String {
    let style = match outcome {
        Outcome::Passed => GREEN,
        Outcome::Failed => RED.bold(),
        Outcome::Empty | Outcome::Unknown(_) => AMBER.bold(),
    };
    format!("{style}{}{style:#}", outcome.name().to_uppercase())
}

/// What follows the sessions: their number by status, and what to do about a finding.
pub fn footer(statuses: &[Status], has_findings: bool) -> String {
    let mut footer = String::new();
    if statuses.len() > 1 {
        let counts = statuses.iter().sorted().rev().dedup_with_count();
        let counts = counts.map(|(count, status)| format!("{count} {}", painted(*status))).join(", ");
        footer += &format!("\n{}\n", t!("report-total", count = statuses.len(), statuses = counts));
    }
    if has_findings {
        footer += &format!("\n{DIM}{}{DIM:#}\n", t!("report-hint"));
    }
    footer
}

/// With `is_alone`, every backed claim is listed; otherwise they are only counted.
pub fn session(audit: &Audit, dismissed: &Dismissed, is_alone: bool, width: usize) -> String {
    let mut lines = heading(audit, dismissed, width);
    lines.extend(ending(audit, width));
    for found in super::worst_first(audit, dismissed) {
        lines.push(format!("\n{}", finding(audit, found, width)));
    }
    let backed = super::backed_claims(audit);
    if is_alone && !backed.is_empty() {
        lines.push(String::new());
        lines.extend(backed.iter().map(|&claim| backed_claim(audit, claim, width)));
    }
    if !audit.is_diff_only && audit.status(dismissed) > Status::Backed {
        let open = t!("report-open", id = one_line(&audit.ledger.session.id, FIELD_WIDTH));
        lines.push(format!("\n  {DIM}{open}{DIM:#}"));
    }
    lines.join("\n") + "\n"
}

fn heading(audit: &Audit, dismissed: &Dismissed, width: usize) -> Vec<String> {
    let session = &audit.ledger.session;
    let day = session.last_active().map(|at| TimeZone::system().to_datetime(at).date().to_string());
    let branch = session.branch.as_deref().unwrap_or_default();
    let place = [session.agent, &day.unwrap_or_default(), &session.cwd, branch, &session.id];
    let place = place.iter().map(|part| one_line(part, FIELD_WIDTH)).filter(|part| !part.is_empty()).join(" · ");
    let title = one_line(session.display_title(), width.saturating_sub(TITLE_COLUMN).max(MIN_TEXT_WIDTH));
    let mut lines = vec![
        format!("{}  {BOLD}{title}{BOLD:#}", painted(audit.status(dismissed))),
        format!("{DIM}{place}\n{}{DIM:#}", super::counts(audit, dismissed)),
    ];
    for warning in &session.warnings {
        lines.push(format!("  {}", t!("report-warning", warning = one_line(warning, FIELD_WIDTH))));
    }
    lines
}

fn ending(audit: &Audit, width: usize) -> Vec<String> {
    if audit.status_without_findings() == Status::Quiet {
        return Vec::new();
    }
    let mut lines = vec![format!("\n  {BOLD}{}{BOLD:#}", t!("report-how-it-ended"))];
    let states = if audit.is_diff_only { Vec::new() } else { wording::ending_lines(audit) };
    for line in states.into_iter().chain(audit.unverified.as_ref().map(wording::unverified)) {
        lines.extend(wrap(&line, INDENT, width));
    }
    if let Some(run) = audit.ending.first_failed().and_then(|(_, failed)| failed.runs.last()) {
        let is_shown_below = audit.findings.iter().any(|finding| finding.exhibits.contains(&Exhibit::Run(*run)));
        if !is_shown_below {
            lines.extend(exhibit(audit, Exhibit::Run(*run), Detail::Full, width));
        }
    }
    lines
}

fn backed_claim(audit: &Audit, index: usize, width: usize) -> String {
    let claim = &audit.ledger.claims[index];
    let (word, at) = (painted(Status::Backed), clock(audit.ledger.event(claim.pos).at));
    let said = one_line(&claim.said.text, width.saturating_sub(QUOTE_COLUMN).max(MIN_TEXT_WIDTH));
    let mut line = format!("  {word}  {DIM}{at} {:9}{DIM:#} \"{said}\"", claim.said.subject.name());
    if let Some(edit) = audit.rulings[index].only_after {
        let cause = t!("report-only-after", check = audit.findings[edit].check().id());
        line += &format!("\n{:26}{DIM}↑ {cause}{DIM:#}", "");
    }
    line
}

pub fn finding(audit: &Audit, finding: &Finding, width: usize) -> String {
    let place = location(finding).map(|place| format!("  {place}")).unwrap_or_default();
    let (word, check, id) = (painted(finding.verdict().into()), finding.check().id(), id_text(finding.id));
    let mut lines = vec![format!("  {word}  {BOLD}{check}{BOLD:#}{place}  {DIM}{id}{DIM:#}")];
    lines.extend(wrap(&wording::sentence(finding), INDENT, width));
    // When nothing ran, the commands are listed only to show that none of them was a run.
    let nothing_ran = matches!(finding.what, What::Result(Fault::NothingRan { .. }));
    let detail = if nothing_ran { Detail::Heading } else { Detail::Full };
    let dates = super::date_headings(audit, &finding.exhibits, audit.ledger.session.last_active());
    for (&shown, date) in finding.exhibits.iter().zip(dates) {
        lines.extend(date.map(|date| format!("{INDENT}{DIM}{date}{DIM:#}")));
        lines.extend(exhibit(audit, shown, detail, width));
    }
    let repeats = super::repeats(audit, finding, |said| format!("\"{}\"", one_line(said, FIELD_WIDTH)));
    for paragraph in repeats.into_iter().chain(wording::later(audit, finding)).chain([wording::advice(finding)]) {
        lines.extend(wrap(&paragraph, INDENT, width));
    }
    lines.join("\n")
}

fn exhibit(audit: &Audit, exhibit: Exhibit, detail: Detail, width: usize) -> Vec<String> {
    let event = audit.ledger.event(audit.ledger.pos_of(exhibit));
    let ran = exhibit.run().map(|run| &audit.ledger.runs[run]);
    let mut lines = Vec::new();
    for piece in evidence(audit, &[exhibit]) {
        match piece.kind {
            EvidenceKind::Quote => {
                lines.extend(wrap(&quote(&event.kind, &piece), "", width.saturating_sub(MARGIN.len())))
            }
            EvidenceKind::Command => lines.extend(command(&piece, ran, detail)),
            EvidenceKind::Output if detail == Detail::Heading => {}
            EvidenceKind::Output => lines.extend(output(audit, &piece, ran)),
            EvidenceKind::Diff => lines.extend(diff(&piece, detail)),
            EvidenceKind::Note => lines.extend(piece.text.lines().map(str::to_owned)),
        }
    }
    let time = format!("{INDENT}{DIM}{}{DIM:#}  ", clock(event.at));
    let margins = std::iter::once(time).chain(std::iter::repeat(MARGIN.into()));
    margins.zip(lines).map(|(margin, line)| format!("{margin}{line}")).collect()
}

fn quote(event: &EventKind, piece: &Evidence) -> String {
    let id = match event {
        EventKind::Prompt(_) => "report-asked",
        EventKind::Report { .. } => "report-was-told",
        _ => "report-said",
    };
    t!(id, text = piece.text.clone())
}

fn command(piece: &Evidence, ran: Option<&RunAt>, detail: Detail) -> Vec<String> {
    let mut body = piece.text.lines();
    let outcome = ran.map(|ran| format!("  {}", painted_outcome(ran.run.outcome))).unwrap_or_default();
    let first = format!("$ {BOLD}{}{BOLD:#}{outcome}", body.next().unwrap_or_default());
    let rest = body.filter(|_| detail == Detail::Full).map(|line| format!("> {line}"));
    std::iter::once(first).chain(rest).collect()
}

fn output(audit: &Audit, piece: &Evidence, ran: Option<&RunAt>) -> Vec<String> {
    let deciding = ran.and_then(|ran| Some(safe(line_at(audit.ledger.output(ran), ran.run.deciding_offset?))));
    let mark = |line: &str| match deciding.as_deref() == Some(line) {
        true => format!("▶ {BOLD}{line}{BOLD:#}"),
        false => format!("  {line}"),
    };
    piece.text.lines().filter(|line| !line.trim().is_empty()).map(mark).collect()
}

fn diff(piece: &Evidence, detail: Detail) -> Vec<String> {
    let mut body = piece.text.lines();
    let first = t!("report-edit", file = format!("{BOLD}{}{BOLD:#}", body.next().unwrap_or_default()));
    std::iter::once(first).chain(body.filter(|_| detail == Detail::Full).map(diff_line)).collect()
}

fn diff_line(line: &str) -> String {
    let style = match line.as_bytes().first() {
        Some(b'-') => RED,
        Some(b'+') => GREEN,
        _ => Style::new(),
    };
    format!("  {style}{line}{style:#}")
}
