//! A review as JSON. These structs are the format; docs/review.md describes it.

use super::words::settling_command;
use crate::base::id::id_text;
use crate::base::text::safe;
use crate::host::review::Reviewed;
use crate::judge::audit::Dismissed;
use crate::judge::ending::EndState;
use crate::judge::review::{Found, KindAtTip, Look, Origin, Review, UnseenBecause, Verdict};
use crate::record::shell::quote_all;
use crate::ui::report;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize)]
struct Document<'a> {
    schema: u32,
    range: String,
    base: &'a str,
    tip: &'a str,
    verdict: Verdict,
    changes_code: bool,
    settle: Option<String>,
    ending: EndingJson,
    commits: Vec<CommitJson<'a>>,
    uncommitted: Option<UncommittedJson>,
    findings: Vec<FindingJson<'a>>,
    sessions: Vec<report::json::SessionJson<'a>>,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct EndingJson {
    #[serde(flatten)]
    kinds: BTreeMap<&'static str, KindJson>,
    edited_since: Vec<String>,
}

#[derive(Serialize)]
struct KindJson {
    state: EndState,
    runs: Vec<String>,
    filtered: bool,
    evidence: Vec<LookJson>,
}

#[derive(Serialize)]
struct LookJson {
    command: String,
    outcome: &'static str,
    passed: Option<u32>,
    failed: Option<u32>,
    session: Option<String>,
    receipt: Option<String>,
    commit: Option<String>,
    unseen: BTreeMap<String, UnseenBecause>,
    base_unknown: bool,
}

#[derive(Serialize)]
struct CommitJson<'a> {
    id: &'a str,
    subject: String,
    sessions: Vec<String>,
}

#[derive(Serialize)]
struct UncommittedJson {
    files: Vec<String>,
    sessions: Vec<String>,
}

#[derive(Serialize)]
struct FindingJson<'a> {
    #[serde(flatten)]
    finding: report::json::FindingJson,
    session: Option<String>,
    commit: Option<&'a str>,
}

pub fn document(reviewed: &Reviewed, dismissed: &Dismissed, warnings: &[String]) -> serde_json::Result<String> {
    let (review, range) = (&reviewed.review, &reviewed.review.range);
    let (mut commits, mut uncommitted) = (Vec::new(), None);
    for (index, commit) in range.commits.iter().enumerate() {
        let sessions = review.sessions_behind(index).map(|session| session_id(review, session)).collect();
        if commit.is_uncommitted() {
            let files = commit.files.iter().map(|file| safe(&file.path)).collect();
            uncommitted = Some(UncommittedJson { files, sessions });
        } else {
            commits.push(CommitJson { id: &commit.id, subject: safe(&commit.subject), sessions });
        }
    }
    let sessions = review.sessions.iter().map(|session| report::json::session_value(&session.audit, dismissed));
    serde_json::to_string_pretty(&Document {
        schema: 1,
        range: safe(&range.name),
        base: &range.base,
        tip: &range.tip,
        verdict: review.verdict(dismissed),
        changes_code: review.changes_code,
        settle: settling_command(reviewed),
        ending: EndingJson {
            kinds: review.endings.iter().map(|ending| (ending.kind.name(), kind(review, ending))).collect(),
            edited_since: review.edited_since.iter().map(|path| safe(path)).collect(),
        },
        commits,
        uncommitted,
        findings: review.findings.iter().map(|found| finding(review, found, dismissed)).collect(),
        sessions: sessions.collect(),
        warnings,
    })
}

fn session_id(review: &Review, session: usize) -> String {
    safe(&review.sessions[session].audit.ledger.session.id)
}

fn kind(review: &Review, ending: &KindAtTip) -> KindJson {
    let run_id = |look: &Look| match &look.origin {
        Origin::Session { session, run, .. } => id_text(review.sessions[*session].audit.ledger.runs[*run].id),
        Origin::Receipt { id, .. } => id.clone(),
    };
    KindJson {
        state: ending.state,
        runs: ending.looks.iter().map(run_id).collect(),
        filtered: ending.filtered,
        evidence: ending.looks.iter().map(|seen| look(review, seen)).collect(),
    }
}

fn look(review: &Review, look: &Look) -> LookJson {
    let (session, receipt) = match &look.origin {
        Origin::Session { session, .. } => (Some(session_id(review, *session)), None),
        Origin::Receipt { id, .. } => (None, Some(id.clone())),
    };
    LookJson {
        command: safe(&quote_all(&look.command)),
        outcome: look.run.outcome.name(),
        passed: look.run.counts.map(|counts| counts.passed),
        failed: look.run.counts.map(|counts| counts.failed),
        session,
        receipt,
        commit: look.commit.clone(),
        unseen: look.unseen.iter().map(|(path, cause)| (safe(path), *cause)).collect(),
        base_unknown: look.may_have_new_base,
    }
}

fn finding<'a>(review: &'a Review, found: &Found, dismissed: &Dismissed) -> FindingJson<'a> {
    let (audit, finding) = review.finding(found);
    FindingJson {
        finding: report::json::finding(audit, finding, dismissed, &Default::default()),
        session: found.session.map(|session| session_id(review, session)),
        commit: found.commit.map(|index| review.range.commits[index].id.as_str()).filter(|id| !id.is_empty()),
    }
}
