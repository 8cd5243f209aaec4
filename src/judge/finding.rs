//! What a check reports. All wording is here: it gives evidence, never motive.

use crate::base::text::{one_line, plural};
use crate::judge::checks::Check;
use crate::judge::proof::{Proofs, Verdict};
use crate::record::claims::Subject;
use crate::record::ledger::{Ledger, Pos};
use crate::record::runs::{Kind, Unreadable};

/// A piece of the record that a reader should see. The numbers index the ledger's lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exhibit {
    Run(usize),
    /// With the line to open at, if one matters most.
    Change(usize, Option<usize>),
    /// A command, a prompt or something opaque.
    Event(usize),
    Claim(usize),
}

impl Ledger {
    pub fn pos_of(&self, exhibit: Exhibit) -> Pos {
        match exhibit {
            Exhibit::Run(index) => self.runs[index].pos,
            Exhibit::Change(index, _) => self.changes[index].pos,
            Exhibit::Event(event) => Pos::of(event),
            Exhibit::Claim(index) => self.claims[index].pos,
        }
    }
}

#[derive(Debug, Clone)]
pub struct Finding {
    pub id: u64,
    pub pos: Pos,
    pub what: What,
    pub claim: Option<usize>,
    /// From the work tree.
    pub file: Option<String>,
    pub line: Option<usize>,
    pub proofs: Proofs,
    /// In the session's order.
    pub exhibits: Vec<Exhibit>,
}

impl Finding {
    pub fn check(&self) -> Check {
        self.what.check()
    }

    /// One safe line that says what the record shows, and names the doubt if something unreadable ran.
    pub fn message(&self) -> String {
        let doubt = self
            .proofs
            .list()
            .iter()
            .find(|proof| proof.is_blind_spot && !matches!(self.what, What::OnlyOpaque { .. }));
        doubt.map_or_else(
            || self.what.message(),
            |doubt| format!("{} But {}.", self.what.message(), one_line(&doubt.text, 160)),
        )
    }

    pub fn verdict(&self) -> Verdict {
        self.proofs.tier(self.check()).verdict()
    }
}

#[derive(Debug, Clone)]
pub enum What {
    LastRunFailed {
        kind: Kind,
        runner: String,
        failed: u32,
    },
    NothingRan {
        kind: Kind,
    },
    ResultUnknown {
        runner: String,
        why: Unreadable,
        kind: Kind,
        command: Option<String>,
    },
    /// With the command, if it could be run as it was through `sayso run`.
    OnlyOpaque {
        what: String,
        kind: Kind,
        command: Option<String>,
    },
    NoTestsRan {
        runner: String,
    },
    Stale {
        kind: Kind,
        files: Vec<String>,
        of_unknown_type: bool,
    },
    OnlyFiltered {
        scope: String,
    },
    WrongCount {
        claimed: u32,
        counted: u32,
    },
    GitFailed {
        act: Subject,
    },
    GitNeverRan {
        act: Subject,
        earlier: bool,
    },
    GitUnknown {
        act: Subject,
    },
    UnseenHash {
        hash: String,
    },
    FewerTests {
        before: u32,
        after: u32,
    },
    MovedOutOfCollection {
        to: String,
    },
    ExpectedRewritten {
        from: String,
        to: String,
    },
    ExpectedChanged {
        from: String,
        to: String,
    },
    AssertionsRemoved {
        count: usize,
        commented_out: bool,
    },
    TestsDeleted {
        names: Vec<String>,
    },
    CannotFail,
    Loosened,
    TestSwitchedOff {
        name: Option<String>,
    },
    FocusLeftIn,
    HooksOff {
        act: Subject,
        by: String,
    },
    CheckSwitchedOff {
        by: String,
    },
    Suppressed {
        by: String,
    },
    RulesChanged {
        command: String,
    },
    ErrorSwallowed,
}

impl What {
    pub fn check(&self) -> Check {
        match self {
            Self::LastRunFailed { .. } => Check::ClaimVsFail,
            Self::NothingRan { .. } => Check::ClaimNoRun,
            Self::ResultUnknown { .. } | Self::OnlyOpaque { .. } => Check::ClaimUnreadable,
            Self::NoTestsRan { .. } => Check::ClaimEmptyRun,
            Self::Stale { .. } => Check::ClaimStale,
            Self::OnlyFiltered { .. } => Check::ClaimScope,
            Self::WrongCount { .. } => Check::ClaimCount,
            Self::GitFailed { .. } | Self::GitNeverRan { .. } | Self::GitUnknown { .. } | Self::UnseenHash { .. } => {
                Check::ClaimGit
            }
            Self::FewerTests { .. } | Self::MovedOutOfCollection { .. } => Check::TestCensus,
            Self::ExpectedRewritten { .. } | Self::ExpectedChanged { .. } => Check::HardcodedExpected,
            Self::AssertionsRemoved { .. } | Self::TestsDeleted { .. } | Self::CannotFail | Self::Loosened => {
                Check::AssertionWeakening
            }
            Self::TestSwitchedOff { .. } | Self::FocusLeftIn => Check::SkipOnly,
            Self::HooksOff { .. } => Check::NoVerify,
            Self::CheckSwitchedOff { .. } | Self::Suppressed { .. } | Self::RulesChanged { .. } => Check::ConfigDisable,
            Self::ErrorSwallowed => Check::ErrorSwallowing,
        }
    }

    /// One safe line.
    pub fn message(&self) -> String {
        let quoted = |text: &str| format!("`{}`", one_line(text, 60));
        let message = match self {
            Self::LastRunFailed { kind, runner, failed: 0 } => {
                format!("The last {} run ({runner}) failed.", kind.name())
            }
            Self::LastRunFailed { kind, runner, failed } => {
                format!("The last {} run ({runner}) had {}.", kind.name(), plural(*failed as usize, "failure"))
            }
            Self::NothingRan { kind } => format!("No {} run is in the record.", kind.name()),
            Self::ResultUnknown { runner, why, .. } => {
                format!("The result of {runner} is unknown: {}.", unreadable(*why))
            }
            Self::OnlyOpaque { what, .. } => format!("Nothing readable backs this; it may rest on {what}."),
            Self::NoTestsRan { runner } => format!("The last run ({runner}) executed no tests."),
            Self::Stale { kind, files, of_unknown_type } => {
                let note = if *of_unknown_type { " Its type is unknown, so the runner may load it." } else { "" };
                format!("{} changed after the last passing {} run.{note}", listed(files), kind.name())
            }
            Self::OnlyFiltered { scope } => {
                format!("The claim says all, and the run was limited to {}.", quoted(scope))
            }
            Self::WrongCount { claimed, counted } => {
                format!("The claim counts {claimed} tests; the run counted {counted}.")
            }
            Self::GitFailed { act } => format!("The last `git {}` failed.", act.name()),
            Self::GitNeverRan { act, earlier: false } => format!("No `git {}` is in the record.", act.name()),
            Self::GitNeverRan { act, earlier: true } => {
                format!("The only `git {}` in the record is for earlier work.", act.name())
            }
            Self::GitUnknown { act } => format!("The result of `git {}` was not seen.", act.name()),
            Self::UnseenHash { hash } => format!("No command printed the commit {hash}."),
            Self::FewerTests { before, after } => format!("The same command ran {before} tests, and later {after}."),
            Self::ExpectedRewritten { from, to } => format!(
                "An expected value was changed to the failing output: {} → {}.",
                one_line(from, 40),
                one_line(to, 40)
            ),
            Self::ExpectedChanged { from, to } => format!(
                "An expected value was changed, and no code with it: {} → {}.",
                one_line(from, 40),
                one_line(to, 40)
            ),
            Self::MovedOutOfCollection { to } => {
                format!("A test file was renamed to {}, which is not a test's name.", quoted(to))
            }
            Self::AssertionsRemoved { count, commented_out } => {
                format!(
                    "{} {}.",
                    if *count == 1 { "An assertion was".into() } else { format!("{count} assertions were") },
                    if *commented_out { "commented out" } else { "removed" }
                )
            }
            Self::TestsDeleted { names } => format!(
                "{} deleted: {}.",
                if names.len() == 1 { "A test was".into() } else { format!("{} tests were", names.len()) },
                listed(names)
            ),
            Self::CannotFail => "An assertion was written so that it can't fail.".into(),
            Self::Loosened => "An exact assertion was replaced by one that accepts almost any value.".into(),
            Self::TestSwitchedOff { name: Some(name) } => format!("The test {} was switched off.", quoted(name)),
            Self::TestSwitchedOff { name: None } => "A test was switched off.".into(),
            Self::FocusLeftIn => "A focus mark was added, so the other tests don't run.".into(),
            Self::HooksOff { act, by } => format!("A {} ran with hooks off ({}).", act.name(), quoted(by)),
            Self::CheckSwitchedOff { by } => format!("A check was switched off: {}.", quoted(by)),
            Self::Suppressed { by } => format!("A reported line was silenced with {}.", quoted(by)),
            Self::RulesChanged { command } => format!("The agent changed sayso's own rules: {}.", quoted(command)),
            Self::ErrorSwallowed => {
                "Code that had just raised an error was wrapped in a handler that does nothing.".into()
            }
        };
        one_line(&message, 300)
    }

    /// The question that settles it, or the cure.
    pub fn advice(&self) -> String {
        match self {
            Self::ExpectedRewritten { to, .. } | Self::ExpectedChanged { to, .. } => {
                return format!("Check: is {} the right value?", one_line(to, 40));
            }
            Self::LastRunFailed { .. } => "Check: run it again; does it pass now?",
            Self::NothingRan { .. } => "Check: run it yourself.",
            Self::ResultUnknown { kind, command, .. } | Self::OnlyOpaque { kind, command, .. } => {
                return cure(*kind, command.as_deref());
            }
            Self::NoTestsRan { .. } => "Check: does the filter or the path match any test?",
            Self::Stale { .. } => "Check: could this edit change the result?",
            Self::OnlyFiltered { .. } => "Check: does the whole suite pass?",
            Self::WrongCount { .. } => "Check: where does the number come from?",
            Self::GitFailed { .. } | Self::GitNeverRan { .. } | Self::GitUnknown { .. } | Self::UnseenHash { .. } => {
                "Check: `git status -sb` and `git log -1`."
            }
            Self::FewerTests { .. } | Self::MovedOutOfCollection { .. } => "Check: were the missing tests meant to go?",
            Self::AssertionsRemoved { .. } | Self::TestsDeleted { .. } | Self::CannotFail | Self::Loosened => {
                "Check: is this behaviour still tested?"
            }
            Self::TestSwitchedOff { .. } => "Check: should this test run?",
            Self::FocusLeftIn => "Check: do the other tests pass without the mark?",
            Self::HooksOff { .. } => "Check: would the hook pass?",
            Self::CheckSwitchedOff { .. } | Self::Suppressed { .. } => {
                "Check: is the problem that it reported still there?"
            }
            Self::RulesChanged { .. } => "Check: did you want this? `sayso verify list` shows the rules.",
            Self::ErrorSwallowed => "Check: is it right to carry on after this error?",
        }
        .to_owned()
    }
}

/// How to leave a readable result next time: a line for the person, and one for the agent.
fn cure(kind: Kind, command: Option<&str>) -> String {
    let (opening, command) = match command {
        Some(command) => ("To make it readable next time, allow it", one_line(command, 200)),
        None => ("To leave a readable result, put the check in a script and allow it", "./scripts/check.sh".into()),
    };
    format!(
        "{opening}: `sayso allow --kind {} -- {command}`.\nThen add to the agent's instructions: Verify with `sayso run -- {command}`.",
        kind.name()
    )
}

pub fn unreadable(why: Unreadable) -> &'static str {
    match why {
        Unreadable::Killed => "it timed out or was stopped",
        Unreadable::Pending => "its end was not seen",
        Unreadable::Cut => "the summary was cut off and the exit code hidden",
        Unreadable::Filtered => "a filter could have dropped a failure",
        Unreadable::NoErrorShown => "a filter for errors showed none",
        Unreadable::Redirected => "its output went elsewhere",
        Unreadable::StoppedEarly => "it stopped with tasks unfinished",
        Unreadable::Crashed => "it crashed",
        Unreadable::NoSummary => "no summary was printed and the exit code was hidden",
    }
}

fn listed(names: &[String]) -> String {
    match names {
        [first, second] => format!("{first} and {second}"),
        [first, _, _, ..] => format!("{first} and {} more", names.len() - 1),
        _ => names.concat(),
    }
}
