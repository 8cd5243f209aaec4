//! How often agents claimed success and what stood behind it, added up over sessions.
//! These structs are the wire format of `sayso stats --json`.

mod page;

use crate::host::index::summary::Summary;
use crate::judge::audit::{Dismissed, Status};
use crate::judge::checks::Check;
use crate::judge::proof::Verdict;
use crate::record::runs::{Outcome, Unreadable};
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Span, Timestamp};
use serde::Serialize;
use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

#[derive(Debug, Default, Clone, Serialize)]
pub struct Stats {
    sessions: usize,
    sessions_with_claims: usize,
    claims: Claims,
    runs: Runs,
    statuses: BTreeMap<Status, usize>,
    /// Open ones, by check.
    findings: BTreeMap<Check, Findings>,
    dismissed: usize,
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
    fix: &'static str,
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

impl Stats {
    /// A claim, run or finding that a forked session repeats has the same id, and counts once.
    pub fn of<'a>(summaries: impl IntoIterator<Item = &'a Summary>, dismissed: &Dismissed) -> Self {
        let mut stats = Self::default();
        let (mut projects, mut agents) = (BTreeMap::<&str, Group>::new(), BTreeMap::<&str, Group>::new());
        let mut weeks = BTreeMap::<Date, Group>::new();
        let mut losses = BTreeMap::<(&str, &'static str), usize>::new();
        let [mut seen_claims, mut seen_runs, mut seen_findings] = [(); 3].map(|()| HashSet::new());
        let zone = TimeZone::system();
        for summary in summaries {
            stats.sessions += 1;
            stats.sessions_with_claims += usize::from(!summary.claims.is_empty());
            *stats.statuses.entry(summary.status(dismissed)).or_default() += 1;
            let (project, agent) =
                (projects.entry(&summary.cwd).or_default(), agents.entry(&summary.agent).or_default());
            project.sessions += 1;
            agent.sessions += 1;
            if let Some(week) = monday(summary.last_active, &zone) {
                weeks.entry(week).or_default().sessions += 1;
            }
            for claim in summary.claims.iter().filter(|claim| seen_claims.insert(claim.id)) {
                let week = monday(claim.at.or(summary.last_active), &zone).map(|week| weeks.entry(week).or_default());
                let tallies = [&mut stats.claims, &mut project.claims, &mut agent.claims].into_iter();
                tallies.chain(week.map(|week| &mut week.claims)).for_each(|tally| tally.add(claim.verdict));
            }
            for run in summary.runs.iter().filter(|run| seen_runs.insert(run.id)) {
                stats.runs.add(run.outcome);
                if let (Outcome::Unknown(why), Some(command)) = (run.outcome, &run.lost_by) {
                    *losses.entry((command, fix(why))).or_default() += 1;
                }
            }
            for finding in summary.findings.iter().filter(|finding| seen_findings.insert(finding.key.id)) {
                *match finding.verdict {
                    _ if finding.key.is_dismissed(dismissed) => &mut stats.dismissed,
                    Verdict::Caught => &mut stats.findings.entry(finding.check).or_default().caught,
                    _ => &mut stats.findings.entry(finding.check).or_default().suspicious,
                } += 1;
            }
        }
        [stats.projects, stats.agents] = [projects, agents].map(|groups| {
            let mut groups = named(groups.into_iter());
            groups.sort_by_key(|group| Reverse((group.claims.total(), group.sessions)));
            groups
        });
        stats.weeks = named(weeks.into_iter().rev());
        let loss = |((command, fix), runs): ((&str, _), _)| Loss { command: command.to_owned(), runs, fix };
        stats.lost_results = losses.into_iter().map(loss).collect();
        stats.lost_results.sort_by_key(|loss| Reverse(loss.runs));
        stats
    }
}

fn named(groups: impl Iterator<Item = (impl ToString, Group)>) -> Vec<Group> {
    groups.map(|(name, group)| Group { name: name.to_string(), ..group }).collect()
}

fn monday(second: Option<i64>, zone: &TimeZone) -> Option<Date> {
    let date = zone.to_datetime(Timestamp::from_second(second?).ok()?).date();
    date.checked_sub(Span::new().days(date.weekday().to_monday_zero_offset())).ok()
}

fn fix(why: Unreadable) -> &'static str {
    match why {
        Unreadable::Killed => "raise the timeout, or run fewer tests at a time",
        Unreadable::Pending => "wait for the run to end, then read its output",
        Unreadable::Cut => "keep the summary (`| tail -30`), and put `set -o pipefail;` first",
        Unreadable::Filtered | Unreadable::NoErrorShown => "filter less, so that the summary or the exit code shows",
        Unreadable::Redirected => "print the end of the log, or the exit code",
        Unreadable::StoppedEarly => "let the task runner go on past a failure",
        Unreadable::Crashed => "mend what stops the tool, and run it again",
        Unreadable::NoSummary => "run it alone, with no pipe, so that its exit code shows",
    }
}
