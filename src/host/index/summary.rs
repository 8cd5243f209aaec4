//! What lists and totals need of a judged session. It is what the cache holds, so its text is already safe.

use crate::base::text::{one_line, safe, stable_hash};
use crate::judge::audit::{Audit, Dismissed, Status};
use crate::judge::checks::Check;
use crate::judge::proof::Verdict;
use crate::record::runs::{Outcome, Unreadable};
use crate::record::timeline::Session;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Summary {
    pub id: String,
    /// The same for two copies of one session, and stable while it grows.
    pub identity: u64,
    pub agent: String,
    pub cwd: String,
    pub branch: Option<String>,
    pub title: String,
    pub client_version: Option<String>,
    /// The time of the latest record, in seconds since 1970.
    pub last_active: Option<i64>,
    pub status_without_findings: Status,
    pub claims: Vec<ClaimSummary>,
    pub findings: Vec<FindingSummary>,
    pub runs: Vec<RunSummary>,
    pub warnings: usize,
    pub unknown_records: Vec<(String, u32)>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ClaimSummary {
    pub id: u64,
    pub at: Option<i64>,
    pub verdict: Verdict,
    pub text: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FindingSummary {
    pub id: u64,
    pub key: crate::judge::finding::FindingKey,
    pub check: Check,
    pub verdict: Verdict,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RunSummary {
    pub id: u64,
    pub outcome: Outcome,
    /// For an unknown outcome, the runner and what its output went through: `cargo-test | grep`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lost_by: Option<String>,
}

impl Summary {
    pub fn of(audit: &Audit) -> Self {
        let (ledger, session) = (&audit.ledger, &audit.ledger.session);
        let claim = |(index, claim): (usize, &crate::record::ledger::Claim)| ClaimSummary {
            id: claim.id,
            at: ledger.event(claim.pos).at.map(Timestamp::as_second),
            verdict: audit.verdict(index),
            text: one_line(&claim.said.text, 100),
        };
        let run = |ran: &crate::record::ledger::RunAt| {
            let lost_by = |why| {
                let step = ledger.step(ran.pos);
                let filters = step
                    .iter()
                    .flat_map(|step| &step.filters)
                    .filter(|_| !matches!(why, Unreadable::Killed | Unreadable::Pending));
                let name = ran.run.task.as_ref().unwrap_or(&ran.run.runner).as_str();
                one_line(
                    &[name]
                        .into_iter()
                        .chain(filters.map(|words| words[0].as_str()).take(2))
                        .collect::<Vec<_>>()
                        .join(" | "),
                    60,
                )
            };
            RunSummary {
                id: ran.id,
                outcome: ran.run.outcome,
                lost_by: if let Outcome::Unknown(why) = ran.run.outcome { Some(lost_by(why)) } else { None },
            }
        };
        Self {
            id: safe(&session.id),
            identity: identity(session),
            agent: session.agent.to_owned(),
            cwd: safe(&session.cwd),
            branch: session.branch.as_deref().map(|branch| one_line(branch, 60)),
            title: one_line(session.display_title(), 160),
            client_version: session.client_version.as_deref().map(|version| one_line(version, 30)),
            last_active: session.last_active().map(Timestamp::as_second),
            status_without_findings: audit.status_without_findings(),
            claims: ledger.claims.iter().enumerate().map(claim).collect(),
            findings: audit
                .findings
                .iter()
                .map(|finding| FindingSummary {
                    id: finding.id,
                    key: finding.key(),
                    check: finding.check(),
                    verdict: finding.verdict(),
                })
                .collect(),
            runs: ledger.runs.iter().map(run).collect(),
            warnings: session.warnings.len(),
            unknown_records: session.unknown_records.clone().into_iter().collect(),
        }
    }

    pub fn status(&self, dismissed: &Dismissed) -> Status {
        self.status_without_findings.with(self.findings.iter().map(|finding| (finding.key, finding.verdict)), dismissed)
    }
}

pub fn identity(session: &Session) -> u64 {
    let began = session.opening.at.map_or(0, Timestamp::as_millisecond);
    stable_hash(&[session.agent, &session.id, &session.opening.record, &began.to_string()])
}
