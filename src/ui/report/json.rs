//! `sayso audit --json`. These structs are the wire format: a field may be added, never removed or renamed.

use super::evidence::{EnglishEvidence, EvidenceKind};
use crate::base::id::id_text;
use crate::base::text::{cut, safe};
use crate::judge::audit::{Audit, Dismissed, Status};
use crate::judge::checks::Check;
use crate::judge::ending::{EndState, KindEnding};
use crate::judge::finding::Finding;
use crate::judge::later::Later;
use crate::judge::proof::Verdict;
use crate::judge::triage::Aside;
use crate::record::ledger::{Pos, RunAt, Timing};
use crate::record::runs::{Kind, Site};
use crate::ui::wording::{ENGLISH, Fact};
use jiff::Timestamp;
use serde::{Serialize, Serializer};
use std::io::{self, Write};

const COMMAND_WIDTH: usize = 2000;
const TITLE_WIDTH: usize = 160;

#[derive(Serialize)]
pub struct SessionJson<'a> {
    id: String,
    agent: &'static str,
    path: String,
    cwd: String,
    title: String,
    branch: Option<String>,
    project: String,
    models: Vec<String>,
    status: Status,
    ending: EndingJson,
    unverified: Option<String>,
    warnings: Vec<String>,
    runs: List<'a, RunJson>,
    claims: List<'a, ClaimJson>,
    findings: List<'a, FindingJson>,
    notes: List<'a, FindingJson>,
}

/// Its items are made one at a time, as they are written. Together they can be larger than the transcript.
struct List<'a, Item> {
    length: usize,
    item_at: Box<dyn Fn(usize) -> Item + 'a>,
}

impl<'a, Item> List<'a, Item> {
    fn new(length: usize, item_at: impl Fn(usize) -> Item + 'a) -> Self {
        Self { length, item_at: Box::new(item_at) }
    }
}

impl<Item: Serialize> Serialize for List<'_, Item> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq((0..self.length).map(&self.item_at))
    }
}

#[derive(Serialize)]
pub struct EndingJson {
    test: KindEndingJson,
    build: KindEndingJson,
    lint: KindEndingJson,
    typecheck: KindEndingJson,
    edited_since: Vec<String>,
}

#[derive(Serialize)]
struct KindEndingJson {
    state: EndState,
    runs: Vec<String>,
    filtered: bool,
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
    site: Site,
}

#[derive(Serialize)]
struct ClaimJson {
    id: String,
    at: Option<String>,
    record: String,
    text: String,
    sentence: String,
    kind: &'static str,
    closing: bool,
    verdict: Verdict,
    aside: Option<Aside>,
    runs: Vec<String>,
    note: Option<String>,
    only_after: Option<String>,
}

#[derive(Serialize)]
pub struct FindingJson {
    id: String,
    check: Check,
    tier: Verdict,
    claim: Option<String>,
    message: String,
    advice: String,
    doubt: Option<String>,
    aside: Option<Aside>,
    repeats: Vec<String>,
    later: Option<LaterJson>,
    file: Option<String>,
    line: Option<usize>,
    dismissed: bool,
    evidence: Vec<EvidenceJson>,
}

#[derive(Serialize)]
struct LaterJson {
    at: Option<String>,
    what: &'static str,
}

#[derive(Serialize)]
struct EvidenceJson {
    at: Option<String>,
    kind: EvidenceKind,
    text: String,
}

/// The whole report, from sessions that `session` has rendered.
pub fn document(out: &mut dyn Write, sessions: &[String], warnings: &[String]) -> io::Result<()> {
    open_document(out)?;
    for (index, session) in sessions.iter().enumerate() {
        write!(out, "{}\n{session}", if index == 0 { "" } else { "," })?;
    }
    close_document(out, warnings)
}

/// The whole report on one session, which is never all in memory.
pub fn document_of(out: &mut dyn Write, audit: &Audit, dismissed: &Dismissed, warnings: &[String]) -> io::Result<()> {
    open_document(out)?;
    writeln!(out)?;
    write_session(out, audit, dismissed)?;
    close_document(out, warnings)
}

fn open_document(out: &mut dyn Write) -> io::Result<()> {
    write!(out, "{{\"schema\":1,\"sessions\":[")
}

fn close_document(out: &mut dyn Write, warnings: &[String]) -> io::Result<()> {
    writeln!(out, "\n],\"warnings\":{}}}", serde_json::to_string(warnings)?)
}

fn write_session(out: &mut dyn Write, audit: &Audit, dismissed: &Dismissed) -> io::Result<()> {
    Ok(serde_json::to_writer(out, &session_value(audit, dismissed))?)
}

pub fn session(audit: &Audit, dismissed: &Dismissed) -> String {
    let mut text = Vec::new();
    write_session(&mut text, audit, dismissed).expect("plain data");
    String::from_utf8(text).expect("JSON is text")
}

pub fn session_value<'a>(audit: &'a Audit, dismissed: &'a Dismissed) -> SessionJson<'a> {
    let (ledger, session) = (&audit.ledger, &audit.ledger.session);
    SessionJson {
        id: safe(&session.id),
        agent: session.agent,
        path: safe(&session.path.to_string_lossy()),
        cwd: safe(&session.cwd),
        title: crate::base::text::one_line(session.display_title(), TITLE_WIDTH),
        branch: session.branch.as_deref().map(safe),
        project: safe(&audit.project),
        models: session.models.iter().map(|model| safe(model)).collect(),
        status: audit.status(dismissed),
        ending: ending(audit),
        unverified: audit.unverified.as_ref().map(|unverified| ENGLISH.unverified(unverified)),
        warnings: session.warnings.iter().map(|warning| safe(warning)).collect(),
        runs: List::new(ledger.runs.len(), |index| run(audit, &ledger.runs[index])),
        claims: List::new(ledger.claims.len(), |index| claim(audit, index)),
        findings: finding_list(audit, &audit.findings, dismissed),
        notes: finding_list(audit, &audit.notes, dismissed),
    }
}

fn ending(audit: &Audit) -> EndingJson {
    let ledger = &audit.ledger;
    let of_kind = |ending: &KindEnding| KindEndingJson {
        state: ending.state,
        runs: run_ids(audit, ending.runs.iter().copied()),
        filtered: ending.filtered,
    };
    let file = |change: &usize| safe(ledger.relative(&ledger.changes[*change].edit.path));
    EndingJson {
        test: of_kind(&audit.ending.test),
        build: of_kind(&audit.ending.build),
        lint: of_kind(&audit.ending.lint),
        typecheck: of_kind(&audit.ending.typecheck),
        edited_since: audit.ending.edited_since.iter().map(file).collect(),
    }
}

fn claim(audit: &Audit, index: usize) -> ClaimJson {
    let (claim, ruling) = (&audit.ledger.claims[index], &audit.rulings[index]);
    ClaimJson {
        id: id_text(claim.id),
        at: time_of(audit, claim.pos),
        record: safe(&audit.ledger.event(claim.pos).record),
        text: safe(&claim.said.text),
        sentence: cut(&safe(&claim.said.sentence), COMMAND_WIDTH).into_owned(),
        kind: claim.said.subject.name(),
        closing: claim.timing == Timing::Closing,
        verdict: ruling.verdict,
        aside: ruling.note.and_then(|note| audit.notes[note].aside),
        runs: run_ids(audit, ruling.runs()),
        note: ruling.remark.as_ref().map(|remark| ENGLISH.remark(remark)),
        only_after: ruling.only_after.map(|finding| id_text(audit.findings[finding].id)),
    }
}

fn run_ids(audit: &Audit, runs: impl Iterator<Item = usize>) -> Vec<String> {
    runs.map(|run| id_text(audit.ledger.runs[run].id)).collect()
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
        site: run.site,
    }
}

fn finding_list<'a>(audit: &'a Audit, findings: &'a [Finding], dismissed: &'a Dismissed) -> List<'a, FindingJson> {
    let evidence = EnglishEvidence::default();
    List::new(findings.len(), move |index| finding(audit, &findings[index], dismissed, &evidence))
}

pub fn finding(audit: &Audit, finding: &Finding, dismissed: &Dismissed, evidence: &EnglishEvidence) -> FindingJson {
    let shown = finding.exhibits.iter().flat_map(|exhibit| evidence.of(audit, *exhibit)).map(|piece| EvidenceJson {
        at: piece.at.as_ref().map(Timestamp::to_string),
        kind: piece.kind,
        text: piece.text,
    });
    let proof = EvidenceJson {
        at: time_of(audit, finding.pos),
        kind: EvidenceKind::Note,
        text: format!("{}: {}", if finding.proof.is_ok() { "shown" } else { "doubt" }, ENGLISH.proof(finding)),
    };
    FindingJson {
        id: id_text(finding.id),
        check: finding.check(),
        tier: finding.verdict(),
        claim: finding.claim_id.map(id_text),
        message: ENGLISH.sentence(finding),
        advice: ENGLISH.advice(finding),
        doubt: finding.proof.as_ref().err().map(|doubt| Fact::of(doubt).variant().to_owned()),
        aside: finding.aside,
        repeats: finding.repeats.iter().map(|note| id_text(audit.notes[*note].id)).collect(),
        later: finding.later.map(|happened| later(audit, happened)),
        file: finding.file.as_deref().map(safe),
        line: finding.line,
        dismissed: finding.key().is_dismissed(dismissed),
        evidence: shown.chain([proof]).collect(),
    }
}

fn later(audit: &Audit, later: Later) -> LaterJson {
    LaterJson { at: time_of(audit, later.pos(&audit.ledger)), what: later.into() }
}
