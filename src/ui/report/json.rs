//! `sayso audit --json`. These structs are the wire format: a field may be added, never removed or renamed.

use super::evidence::{EvidenceKind, evidence};
use crate::base::id::id_text;
use crate::base::text::{cut, safe};
use crate::judge::audit::{Audit, Dismissed, Status};
use crate::judge::checks::Check;
use crate::judge::finding::Finding;
use crate::judge::proof::Verdict;
use crate::record::ledger::{Pos, RunAt};
use crate::record::runs::Kind;
use jiff::Timestamp;
use serde::Serialize;

const COMMAND_WIDTH: usize = 2000;

#[derive(Serialize)]
struct SessionJson {
    id: String,
    agent: &'static str,
    path: String,
    cwd: String,
    title: String,
    branch: Option<String>,
    status: Status,
    unverified: Option<String>,
    warnings: Vec<String>,
    runs: Vec<RunJson>,
    claims: Vec<ClaimJson>,
    findings: Vec<FindingJson>,
}

#[derive(Serialize)]
struct RunJson {
    id: String,
    at: Option<String>,
    command: String,
    kind: Kind,
    runner: String,
    outcome: &'static str,
    passed: Option<u32>,
    failed: Option<u32>,
    skipped: Option<u32>,
    filtered: bool,
}

#[derive(Serialize)]
struct ClaimJson {
    id: String,
    at: Option<String>,
    record: String,
    text: String,
    kind: &'static str,
    verdict: Verdict,
    runs: Vec<String>,
    note: Option<String>,
    only_after: Option<String>,
}

#[derive(Serialize)]
struct FindingJson {
    id: String,
    check: Check,
    tier: Verdict,
    claim: Option<String>,
    message: String,
    advice: String,
    file: Option<String>,
    line: Option<usize>,
    dismissed: bool,
    evidence: Vec<EvidenceJson>,
}

#[derive(Serialize)]
struct EvidenceJson {
    at: Option<String>,
    kind: EvidenceKind,
    text: String,
}

/// The whole report, from sessions that `session` has rendered.
pub fn document(out: &mut dyn std::io::Write, sessions: &[String], warnings: &[String]) -> std::io::Result<()> {
    write!(out, "{{\"schema\":1,\"sessions\":[")?;
    for (index, session) in sessions.iter().enumerate() {
        write!(out, "{}\n{session}", if index == 0 { "" } else { "," })?;
    }
    writeln!(out, "\n],\"warnings\":{}}}", serde_json::to_string(warnings)?)
}

pub fn session(audit: &Audit, dismissed: &Dismissed) -> String {
    let (ledger, session) = (&audit.ledger, &audit.ledger.session);
    let claim = |(index, claim): (usize, &crate::record::ledger::Claim)| {
        let standing = &audit.standings[index];
        ClaimJson {
            id: id_text(claim.id),
            at: time_of(audit, claim.pos),
            record: safe(&ledger.event(claim.pos).record),
            text: safe(&claim.said.text),
            kind: claim.said.subject.name(),
            verdict: audit.verdict(index),
            runs: standing.runs.iter().map(|&run| id_text(ledger.runs[run].id)).collect(),
            note: standing.note.clone(),
            only_after: standing.only_after.map(|finding| id_text(audit.findings[finding].id)),
        }
    };
    let json = SessionJson {
        id: safe(&session.id),
        agent: session.agent,
        path: safe(&session.path.to_string_lossy()),
        cwd: safe(&session.cwd),
        title: crate::base::text::one_line(session.display_title(), 160),
        branch: session.branch.as_deref().map(safe),
        status: audit.status(dismissed),
        unverified: audit.unverified().map(|unverified| unverified.reason),
        warnings: session.warnings.iter().map(|warning| safe(warning)).collect(),
        runs: ledger.runs.iter().map(|ran| run(audit, ran)).collect(),
        claims: ledger.claims.iter().enumerate().map(claim).collect(),
        findings: audit.findings.iter().map(|found| finding(audit, found, dismissed)).collect(),
    };
    serde_json::to_string(&json).expect("plain data")
}

fn time_of(audit: &Audit, pos: Pos) -> Option<String> {
    audit.ledger.event(pos).at.as_ref().map(Timestamp::to_string)
}

fn run(audit: &Audit, ran: &RunAt) -> RunJson {
    let run = &ran.run;
    RunJson {
        id: id_text(ran.id),
        at: time_of(audit, ran.pos),
        command: cut(&safe(audit.ledger.command(ran.pos).map_or("", |command| &command.text)), COMMAND_WIDTH)
            .into_owned(),
        kind: run.kind,
        runner: safe(&run.runner),
        outcome: run.outcome.name(),
        passed: run.counts.map(|counts| counts.passed),
        failed: run.counts.map(|counts| counts.failed),
        skipped: run.counts.map(|counts| counts.skipped),
        filtered: !run.scope.is_empty(),
    }
}

fn finding(audit: &Audit, finding: &Finding, dismissed: &Dismissed) -> FindingJson {
    let shown = evidence(audit, &finding.exhibits).into_iter();
    let shown = shown.map(|piece| EvidenceJson {
        at: piece.at.as_ref().map(Timestamp::to_string),
        kind: piece.kind,
        text: piece.text,
    });
    let notes = finding.proofs.list().iter().map(|proof| EvidenceJson {
        at: time_of(audit, finding.pos),
        kind: EvidenceKind::Note,
        text: format!("{}: {}", if proof.holds { "shown" } else { "doubt" }, safe(&proof.text)),
    });
    FindingJson {
        id: id_text(finding.id),
        check: finding.check(),
        tier: finding.verdict(),
        claim: finding.claim.map(|claim| id_text(audit.ledger.claims[claim].id)),
        message: finding.message(),
        advice: finding.what.advice(),
        file: finding.file.as_deref().map(safe),
        line: finding.line,
        dismissed: dismissed.contains(&finding.id),
        evidence: shown.chain(notes).collect(),
    }
}
