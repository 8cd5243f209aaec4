//! How a session ended, in the few facts that a row of a list shows. Its text is safe, so it may be cached.

use super::audit::Audit;
use super::ending::{EndState, KindEnding};
use super::status::Reason;
use crate::base::paths;
use crate::base::text::{line_at, one_line, safe};
use crate::record::ledger::{Ledger, RunAt};
use crate::record::runs::{Kind, last_error};
use serde::{Deserialize, Serialize};

const NAME_WIDTH: usize = 80;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Headline {
    /// With the first failing test, or else what went wrong.
    Fails {
        kind: Kind,
        count: u32,
        name: Option<String>,
        error: Option<String>,
    },
    Unseen {
        count: usize,
        name: String,
    },
    Admitted,
    TestsUnknown,
    NotRunAgain,
    Unread,
    Unconfirmed,
    Passed {
        tests: EndState,
        count: Option<u32>,
        filtered: bool,
        others: Vec<Kind>,
    },
    Quiet,
}

impl Headline {
    pub fn of(audit: &Audit) -> Self {
        let (ledger, ending) = (&audit.ledger, &audit.ending);
        if let Some((kind, failed)) = ending.first_failed() {
            let name = failed.failing_tests(ledger).next().map(|name| one_line(name, NAME_WIDTH));
            let error = if name.is_none() { ledger.latest_error(&failed.runs) } else { None };
            let error = error.map(|error| one_line(&error, NAME_WIDTH));
            return Self::Fails { kind, count: failed.failures(ledger), name, error };
        }
        match audit.unverified.as_ref().map(|unverified| &unverified.reason) {
            Some(Reason::Unseen { files }) => {
                let name = one_line(files.first().map_or("", |file| paths::name(file)), NAME_WIDTH);
                Self::Unseen { count: files.len(), name }
            }
            Some(Reason::Admitted { .. }) => Self::Admitted,
            Some(Reason::TestsUnknown { .. }) => Self::TestsUnknown,
            Some(Reason::NotRunAgain { .. }) => Self::NotRunAgain,
            Some(Reason::Unread { .. } | Reason::DiffOnly) => Self::Unread,
            Some(Reason::Unconfirmed { .. }) => Self::Unconfirmed,
            None if audit.status_without_findings() == super::status::Status::Quiet => Self::Quiet,
            None => {
                let others =
                    ending.kinds().filter(|(kind, other)| *kind != Kind::Test && other.state == EndState::Passed);
                Self::Passed {
                    tests: ending.test.state,
                    count: ending.test.passes(ledger),
                    filtered: ending.test.filtered,
                    others: others.map(|(kind, _)| kind).collect(),
                }
            }
        }
    }
}

impl Ledger {
    /// What went wrong, by the latest of these runs that says so. It is safe to show.
    pub fn latest_error(&self, runs: &[usize]) -> Option<String> {
        runs.iter().rev().find_map(|run| self.error_of(&self.runs[*run]))
    }

    fn error_of(&self, ran: &RunAt) -> Option<String> {
        let output = self.output(ran);
        // The words that show something to be a secret may stand before the error.
        let line = safe(line_at(output, ran.run.error_in(output)?.start));
        last_error(&line, 0).map(|error| line[error].to_owned())
    }
}

impl KindEnding {
    pub fn failing_tests<'a>(&'a self, ledger: &'a Ledger) -> impl Iterator<Item = &'a String> {
        self.runs.iter().rev().flat_map(|run| ledger.runs[*run].run.failing_names())
    }

    /// Runs may overlap, so the largest count is given rather than the sum. Zero if none was read.
    pub fn failures(&self, ledger: &Ledger) -> u32 {
        self.runs.iter().filter_map(|run| ledger.runs[*run].run.counts).map(|counts| counts.failed).max().unwrap_or(0)
    }

    /// The same, if the counts were read in full.
    pub fn passes(&self, ledger: &Ledger) -> Option<u32> {
        let runs = self.runs.iter().map(|run| &ledger.runs[*run].run).filter(|run| run.counted_in_full);
        runs.filter_map(|run| run.counts).map(|counts| counts.passed).max()
    }
}
