//! How often agents claimed success and what stood behind it, added up over sessions.
//! These structs are the wire format of `sayso stats --json`.

mod page;

use crate::base::order::Ordered;
use crate::host::index::projects::Projects;
use crate::host::index::summary::Summary;
use crate::host::language::Lang;
use crate::judge::audit::{Dismissed, Status};
use crate::judge::checks::Check;
use crate::judge::ending::EndState;
use crate::judge::proof::Verdict;
use crate::record::runs::{Kind, Outcome, Unreadable};
use crate::ui::messages::t;
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};
use rustc_hash::FxHashSet;
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use strum::VariantArray;

#[derive(Debug, Default, Clone, Serialize)]
pub struct Stats {
    sessions: usize,
    sessions_with_claims: usize,
    claims: Claims,
    runs: Runs,
    statuses: BTreeMap<Status, usize>,
    /// The sessions in each state, quiet ones aside.
    endings: BTreeMap<Kind, BTreeMap<EndState, usize>>,
    backed_without_tests: usize,
    /// Open ones, by check.
    findings: BTreeMap<Check, Findings>,
    dismissed: usize,
    notes: usize,
    projects: Vec<Group>,
    agents: Vec<Group>,
    /// Named by their Mondays, newest first.
    weeks: Vec<Group>,
    lost_results: Vec<Loss>,
}

#[derive(Debug, Default, Clone, Copy, Serialize)]
struct Claims {
    backed: usize,
    suspicious: usize,
    caught: usize,
}

#[derive(Debug, Default, Clone, Copy, Serialize)]
struct Runs {
    passed: usize,
    failed: usize,
    empty: usize,
    unknown: usize,
}

#[derive(Debug, Default, Clone, Copy, Serialize)]
struct Findings {
    suspicious: usize,
    caught: usize,
}

#[derive(Debug, Default, Clone, Serialize)]
struct Group {
    name: String,
    sessions: usize,
    claims: Claims,
}

/// Runs whose result can't be read, by the command that lost it.
#[derive(Debug, Clone, Serialize)]
struct Loss {
    command: String,
    runs: usize,
    fix: String,
    #[serde(skip)]
    why: &'static str,
}

impl Claims {
    fn add(&mut self, verdict: Verdict) {
        *match verdict {
            Verdict::Backed => &mut self.backed,
            Verdict::Suspicious => &mut self.suspicious,
            Verdict::Caught => &mut self.caught,
        } += 1;
    }

    fn total(self) -> usize {
        self.backed + self.suspicious + self.caught
    }
}

impl Runs {
    fn add(&mut self, outcome: Outcome) {
        *match outcome {
            Outcome::Passed => &mut self.passed,
            Outcome::Failed => &mut self.failed,
            Outcome::Empty => &mut self.empty,
            Outcome::Unknown(_) => &mut self.unknown,
        } += 1;
    }
}

/// The totals while they are added up. What a forked session repeats has the same id, and counts once.
#[derive(Default)]
struct Tally<'a> {
    stats: Stats,
    projects: BTreeMap<&'a str, Group>,
    agents: BTreeMap<&'a str, Group>,
    weeks: BTreeMap<Date, Group>,
    losses: BTreeMap<(&'a str, &'static str), usize>,
    seen: FxHashSet<u64>,
}

impl Stats {
    pub fn of<'a>(summaries: impl IntoIterator<Item = &'a Summary>, dismissed: &Dismissed) -> Self {
        let summaries: Vec<_> = summaries.into_iter().collect();
        let projects = Projects::of(summaries.iter().copied());
        let (mut tally, zone) = (Tally::default(), TimeZone::system());
        for summary in summaries {
            tally.add_ending(summary, dismissed);
            tally.add_claims(summary, projects.name(&summary.repository), &zone);
            tally.add_runs(summary);
            tally.add_findings(summary, dismissed);
        }
        tally.finish()
    }
}

impl<'a> Tally<'a> {
    fn add_ending(&mut self, summary: &Summary, dismissed: &Dismissed) {
        let (stats, status) = (&mut self.stats, summary.status(dismissed));
        stats.sessions += 1;
        *stats.statuses.entry(status).or_default() += 1;
        if status == Status::Backed && summary.ending.state(Kind::Test) == EndState::None {
            stats.backed_without_tests += 1;
        }
        for kind in Kind::VARIANTS.iter().filter(|_| status != Status::Quiet) {
            *stats.endings.entry(*kind).or_default().entry(summary.ending.state(*kind)).or_default() += 1;
        }
    }

    fn add_claims(&mut self, summary: &'a Summary, project: &'a str, zone: &TimeZone) {
        self.stats.sessions_with_claims += usize::from(!summary.claims.is_empty());
        let project = self.projects.entry(project).or_default();
        let agent = self.agents.entry(&summary.agent).or_default();
        project.sessions += 1;
        agent.sessions += 1;
        if let Some(week) = monday(summary.last_active, zone) {
            self.weeks.entry(week).or_default().sessions += 1;
        }
        for claim in summary.claims.iter().filter(|claim| self.seen.insert(claim.id)) {
            for claims in [&mut self.stats.claims, &mut project.claims, &mut agent.claims] {
                claims.add(claim.verdict);
            }
            if let Some(week) = monday(claim.at.or(summary.last_active), zone) {
                self.weeks.entry(week).or_default().claims.add(claim.verdict);
            }
        }
    }

    fn add_runs(&mut self, summary: &'a Summary) {
        for run in summary.runs.iter().filter(|run| self.seen.insert(run.id)) {
            self.stats.runs.add(run.outcome);
            if let (Outcome::Unknown(why), Some(command)) = (run.outcome, &run.lost_by) {
                *self.losses.entry((command, cure_for(why))).or_default() += 1;
            }
        }
    }

    fn add_findings(&mut self, summary: &Summary, dismissed: &Dismissed) {
        self.stats.notes += summary.notes.iter().filter(|note| self.seen.insert(note.key.id)).count();
        for finding in summary.findings.iter().filter(|finding| self.seen.insert(finding.key.id)) {
            if finding.key.is_dismissed(dismissed) {
                self.stats.dismissed += 1;
                continue;
            }
            let open = self.stats.findings.entry(finding.check).or_default();
            if finding.verdict == Verdict::Caught { open.caught += 1 } else { open.suspicious += 1 }
        }
    }

    fn finish(self) -> Stats {
        let loss = |((command, why), runs): ((&str, _), _)| Loss {
            command: command.to_owned(),
            runs,
            fix: t!(in Lang::En, "stats-fix-for", why = why),
            why,
        };
        Stats {
            projects: most_claims_first(self.projects),
            agents: most_claims_first(self.agents),
            weeks: named(self.weeks.into_iter().rev()).collect(),
            lost_results: self.losses.into_iter().map(loss).ordered_by_key(|loss| Reverse(loss.runs)).collect(),
            ..self.stats
        }
    }
}

fn named(groups: impl Iterator<Item = (impl ToString, Group)>) -> impl Iterator<Item = Group> {
    groups.map(|(name, group)| Group { name: name.to_string(), ..group })
}

fn most_claims_first(groups: BTreeMap<&str, Group>) -> Vec<Group> {
    named(groups.into_iter()).ordered_by_key(|group| Reverse((group.claims.total(), group.sessions))).collect()
}

fn monday(second: Option<i64>, zone: &TimeZone) -> Option<Date> {
    let date = zone.to_datetime(Timestamp::from_second(second?).ok()?).date();
    date.checked_sub(Span::new().days(date.weekday().to_monday_zero_offset())).ok()
}

/// The variant of the message `stats-fix-for`.
fn cure_for(why: Unreadable) -> &'static str {
    match why {
        Unreadable::Killed => "killed",
        Unreadable::Pending => "pending",
        Unreadable::Cut => "cut",
        Unreadable::Filtered | Unreadable::NoErrorShown => "filtered",
        Unreadable::Redirected => "redirected",
        Unreadable::StoppedEarly => "stopped-early",
        Unreadable::Crashed => "crashed",
        Unreadable::NoSummary => "no-summary",
    }
}
