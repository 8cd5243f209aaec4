//! What lists and totals need of a judged session. It is what the cache holds, so its text is already safe.

use super::repository::Repository;
use crate::base::text::{one_line, safe, stable_hash};
use crate::judge::audit::{Audit, Dismissed, Status};
use crate::judge::checks::Check;
use crate::judge::ending::EndState;
use crate::judge::finding::{Finding, FindingKey};
use crate::judge::headline::Headline;
use crate::judge::proof::Verdict;
use crate::judge::review::Footprint;
use crate::judge::triage::Aside;
use crate::record::ledger::{Blindness, Ledger, RunAt};
use crate::record::runs::{Kind, Outcome, Site, Unreadable, brief_name};
use crate::record::timeline::Session;
use itertools::Itertools;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::path::PathBuf;

const TITLE_WIDTH: usize = 160;
const CLAIM_WIDTH: usize = 100;
const NAME_WIDTH: usize = 60;
/// How many of the filters that a run's output went through are named.
const FILTERS_NAMED: usize = 2;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Summary {
    pub id: String,
    /// The same for two copies of one session, and stable while it grows.
    pub identity: u64,
    pub agent: String,
    pub cwd: String,
    pub repository: Repository,
    pub branch: Option<String>,
    pub pull_request: Option<u32>,
    pub title: String,
    pub client_version: Option<String>,
    /// The time of the latest record, in seconds since 1970.
    pub last_active: Option<i64>,
    pub status_without_findings: Status,
    pub ending: EndingSummary,
    pub claims: Vec<ClaimSummary>,
    pub findings: Vec<FindingSummary>,
    pub notes: Vec<NoteSummary>,
    pub runs: Vec<RunSummary>,
    /// The name of each step that looked like a check and could not be read.
    pub unread_commands: Vec<String>,
    pub footprint: Footprint,
    /// Each test that failed in some run. With `late_outputs`, it tells a search whether it needs the ledger.
    pub failing_tests: Vec<String>,
    pub late_outputs: Vec<usize>,
    /// The files besides its source that hold parts of the session.
    pub side_files: Vec<PathBuf>,
    pub warnings: usize,
    pub unknown_records: Vec<(String, u32)>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct EndingSummary {
    /// In the order of `Ending::kinds`.
    states: [EndState; 4],
    pub headline: Headline,
    /// Each with its time, in seconds since 1970.
    pub failures: Vec<(Suite, i64)>,
    /// Only those of a whole suite.
    pub passes: Vec<(Suite, i64)>,
}

/// What two sessions of one project can both run.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Suite(Kind, String, String);

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ClaimSummary {
    pub id: u64,
    pub at: Option<i64>,
    pub verdict: Verdict,
    /// Why it has only a note.
    pub aside: Option<Aside>,
    pub text: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FindingSummary {
    pub key: FindingKey,
    pub check: Check,
    pub verdict: Verdict,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct NoteSummary {
    pub key: FindingKey,
    pub check: Check,
    pub aside: Aside,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RunSummary {
    pub id: u64,
    pub outcome: Outcome,
    /// For an unknown outcome, the runner and what its output went through: `cargo-test | grep`.
    pub lost_by: Option<String>,
}

impl Summary {
    pub fn of(audit: &Audit) -> Self {
        let (ledger, session) = (&audit.ledger, &audit.ledger.session);
        let finding = |finding: &Finding| FindingSummary {
            key: finding.key(),
            check: finding.check(),
            verdict: finding.verdict(),
        };
        let note = |note: &Finding| Some(NoteSummary { key: note.key(), check: note.check(), aside: note.aside? });
        let run = |ran: &RunAt| RunSummary { id: ran.id, outcome: ran.run.outcome, lost_by: lost_by(ledger, ran) };
        Self {
            id: safe(&session.id),
            identity: identity(session),
            agent: session.agent.to_owned(),
            cwd: safe(&session.cwd),
            repository: Repository::of(ledger),
            branch: session.branch.as_deref().map(|branch| one_line(branch, NAME_WIDTH)),
            pull_request: pull_request(ledger),
            title: one_line(session.display_title(), TITLE_WIDTH),
            client_version: session.client_version.as_deref().map(|version| one_line(version, NAME_WIDTH)),
            last_active: session.last_active().map(Timestamp::as_second),
            status_without_findings: audit.status_without_findings(),
            ending: EndingSummary::of(audit),
            claims: (0..ledger.claims.len()).map(|claim| ClaimSummary::of(audit, claim)).collect(),
            findings: audit.findings.iter().map(finding).collect(),
            notes: audit.notes.iter().filter_map(note).collect(),
            runs: ledger.runs.iter().map(run).collect(),
            unread_commands: unread_commands(audit),
            footprint: Footprint::of(ledger),
            failing_tests: failing_tests(ledger),
            late_outputs: ledger.late_outputs.clone(),
            side_files: Vec::new(),
            warnings: session.warnings.len(),
            unknown_records: session.unknown_records.clone().into_iter().collect(),
        }
    }

    pub fn status(&self, dismissed: &Dismissed) -> Status {
        self.status_without_findings.with(self.findings.iter().map(|finding| (finding.key, finding.verdict)), dismissed)
    }

    /// Whether its last record is dated after its file was written, or after now. All are in seconds since 1970.
    pub fn has_clock_ahead(&self, written: i64, now: i64) -> bool {
        // A file that is older by more than this came from an archive, which gave it a date of its own.
        const MAX_SKEW: i64 = 7 * 24 * 60 * 60;
        self.last_active.is_some_and(|active| active > written && (active > now || active - written < MAX_SKEW))
    }

    /// Those of its findings and of its notes.
    pub fn finding_keys(&self) -> impl Iterator<Item = FindingKey> {
        self.findings.iter().map(|finding| finding.key).chain(self.notes.iter().map(|note| note.key))
    }
}

impl ClaimSummary {
    fn of(audit: &Audit, index: usize) -> Self {
        let (claim, ruling) = (&audit.ledger.claims[index], &audit.rulings[index]);
        Self {
            id: claim.id,
            at: audit.ledger.event(claim.pos).at.map(Timestamp::as_second),
            verdict: ruling.verdict,
            aside: ruling.note.and_then(|note| audit.notes[note].aside),
            text: one_line(&claim.said.text, CLAIM_WIDTH),
        }
    }
}

impl EndingSummary {
    fn of(audit: &Audit) -> Self {
        let (ledger, ending) = (&audit.ledger, &audit.ending);
        let runs_that = |state| {
            let kinds = ending.kinds().filter(move |(_, ending)| ending.state == state);
            kinds.flat_map(|(_, ending)| &ending.runs).map(|&run| &ledger.runs[run])
        };
        let timed = |ran: &RunAt| Some((Suite::of(ledger, ran), ledger.event(ran.pos).at?.as_second()));
        let passes = runs_that(EndState::Passed).chain(runs_that(EndState::Stale));
        Self {
            states: [&ending.test, &ending.build, &ending.lint, &ending.typecheck].map(|ending| ending.state),
            headline: Headline::of(audit),
            failures: runs_that(EndState::Failed).map(timed).collect::<Option<_>>().unwrap_or_default(),
            passes: passes.filter(|ran| ran.run.scope.is_empty()).filter_map(timed).collect(),
        }
    }

    pub fn state(&self, kind: Kind) -> EndState {
        let [test, build, lint, typecheck] = self.states;
        match kind {
            Kind::Test => test,
            Kind::Build => build,
            Kind::Lint => lint,
            Kind::Typecheck => typecheck,
        }
    }
}

impl Suite {
    /// The folder is taken from the session's own, so that it is the same in every work tree.
    fn of(ledger: &Ledger, ran: &RunAt) -> Self {
        Self(ran.run.kind, one_line(&ran.run.runner, NAME_WIDTH), safe(ledger.relative(&ran.run.dir)))
    }
}

/// The session's latest.
pub fn pull_request(ledger: &Ledger) -> Option<u32> {
    let made = || super::search::pull_requests_made(&ledger.session).last().map(|(_, number)| number);
    ledger.session.pull_requests.last().copied().or_else(made)
}

fn failing_tests(ledger: &Ledger) -> Vec<String> {
    ledger.runs.iter().flat_map(|ran| &ran.run.failing_tests).unique().map(|name| safe(name)).collect()
}

fn lost_by(ledger: &Ledger, ran: &RunAt) -> Option<String> {
    let Outcome::Unknown(why) = ran.run.outcome else { return None };
    let step = if matches!(why, Unreadable::Killed | Unreadable::Pending) { None } else { ledger.step(ran.pos) };
    let filters = step.iter().flat_map(|step| &step.filters).filter_map(|words| words.first());
    let viewer_of_ci = (ran.run.site == Site::Ci).then(|| ledger.step(ran.pos)).flatten().map(|step| brief_name(&step));
    let name = viewer_of_ci.as_ref().or(ran.run.task.as_ref()).unwrap_or(&ran.run.runner);
    Some(one_line(&itertools::join([name].into_iter().chain(filters.take(FILTERS_NAMED)), " | "), NAME_WIDTH))
}

/// A tool that we merely don't know counts only if an unconfirmed claim may rest on it.
fn unread_commands(audit: &Audit) -> Vec<String> {
    let ledger = &audit.ledger;
    let on_claims = audit.findings.iter().chain(&audit.notes).filter(|finding| finding.claim.is_some());
    let cited: rustc_hash::FxHashSet<_> =
        on_claims.flat_map(|finding| finding.exhibits.iter()).map(|exhibit| ledger.pos_of(*exhibit).event).collect();
    let spots = ledger.blind_spots.iter().filter(|spot| {
        spot.kind == Blindness::ShowsResult || (spot.kind == Blindness::Tool && cited.contains(&spot.pos.event))
    });
    let is_unread = |ran: &&RunAt| !ran.run.is_known_tool && ran.run.outcome == Outcome::Unknown(Unreadable::NoSummary);
    let places = spots.map(|spot| spot.pos).chain(ledger.runs.iter().filter(is_unread).map(|ran| ran.pos));
    places.filter_map(|pos| ledger.step(pos)).map(|step| brief_name(&step)).collect()
}

pub fn identity(session: &Session) -> u64 {
    let began = session.opening.at.map_or(0, Timestamp::as_millisecond);
    stable_hash(&[session.agent, &session.id, &session.opening.record, &began.to_string()])
}
