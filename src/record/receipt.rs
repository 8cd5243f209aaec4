//! What a run leaves behind: a receipt. All text in it is safe to show.

use crate::record::runs::role::Role;
use crate::record::runs::{self, Kind, Run, Unreadable};
use crate::record::timeline::{Command, Cut, Exit};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const LINE_OPENING: &str = "sayso receipt ";

/// Who asked.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Via {
    Run,
    Verify,
    Browser,
    /// `verify add`, `allow` or `deny`, which are logged when they are refused.
    Rule,
}

impl Via {
    pub fn name(self) -> &'static str {
        match self {
            Self::Run => "run",
            Self::Verify => "verify",
            Self::Browser => "browser",
            Self::Rule => "rule",
        }
    }
}

/// In order: of several commands, the last of these that applies is the outcome of all.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Skipped,
    Busy,
    Passed,
    Empty,
    Unknown,
    Refused,
    Failed,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Skipped => "skipped",
            Self::Busy => "busy",
            Self::Passed => "passed",
            Self::Empty => "empty",
            Self::Unknown => "unknown",
            Self::Refused => "refused",
            Self::Failed => "failed",
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Receipt {
    pub id: String,
    /// The top of its work tree.
    pub project: String,
    /// The folder that sayso was started in, as the shell named it, links and all.
    pub called_in: Option<String>,
    pub via: Via,
    pub started: Timestamp,
    pub ended: Timestamp,
    /// The commit and the uncommitted changes when it began. Nothing outside git.
    pub tree: Option<String>,
    /// The git tree id of the tracked and unignored files when it began. Nothing outside git, and in state format 1.
    pub content: Option<String>,
    /// How to get that content from a commit. Nothing if thousands of files had changed.
    pub base: Option<Base>,
    pub commands: Vec<Execution>,
}

/// A work tree's content, as a commit and what differed from it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Base {
    /// HEAD, in full. Nothing before the first commit.
    pub commit: Option<String>,
    /// By path from the top: the file's blob id, or nothing if it was deleted.
    pub changed: BTreeMap<String, Option<String>>,
}

/// One command of a receipt.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Execution {
    /// The words alone.
    pub command: String,
    /// With its variables and folder.
    pub shown: String,
    pub dir: String,
    /// As the user gave it.
    pub kind: Option<Kind>,
    pub outcome: Outcome,
    pub ran: bool,
    /// Its own exit status. Nothing if it was stopped, or did not run.
    pub exit: Option<i32>,
    /// How it ended, in words.
    pub ending: String,
    pub output: String,
    pub output_cut: bool,
    /// What a shell would report for it.
    #[serde(skip)]
    pub status: i32,
}

impl Receipt {
    pub fn outcome(&self) -> Outcome {
        self.commands.iter().map(|command| command.outcome).max().unwrap_or(Outcome::Skipped)
    }

    /// The last line of `sayso run` and `sayso verify`.
    pub fn line(&self) -> String {
        let detail = match &self.commands[..] {
            [only] => only.ending.clone(),
            all => crate::base::text::plural(all.len(), "command"),
        };
        format!("{LINE_OPENING}{}: {} ({detail})", self.id, self.outcome().name())
    }

    /// The ids that `text` names, in a receipt line or in the JSON of `verify`.
    pub fn named_in(text: &str) -> impl Iterator<Item = &str> {
        let starts = [LINE_OPENING, "\"receipt\": \""]
            .into_iter()
            .flat_map(|opening| text.match_indices(opening).map(|(at, opening)| at + opening.len()));
        starts.filter_map(|start| text.get(start..start + 16)).filter(|id| crate::base::id::parse_id(id).is_some())
    }
}

impl Execution {
    fn read(&self) -> runs::CommandReading {
        let command = Command {
            text: self.command.clone(),
            cwd: self.dir.clone(),
            output: self.output.clone(),
            exit: self.exit.map_or(Exit::Killed, Exit::Code),
            cut: Cut { start: self.output_cut, ..Cut::default() },
            ..Command::default()
        };
        // The user approved it, so it is no throwaway script.
        runs::read(&command, &|_| false)
    }

    /// A readable summary outranks exit 0.
    pub fn judge(&self, runs: &[Run]) -> Outcome {
        let any = |outcome| runs.iter().any(|run| run.outcome == outcome);
        let tests_passed = runs.iter().any(|run| run.kind == Kind::Test && run.outcome == runs::Outcome::Passed);
        match self.exit {
            None => Outcome::Unknown,
            _ if any(runs::Outcome::Failed) => Outcome::Failed,
            _ if any(runs::Outcome::Empty) && !tests_passed => Outcome::Empty,
            Some(0) => Outcome::Passed,
            Some(_) => Outcome::Failed,
        }
    }

    /// Its runs, and whether it may have run a check that is not among them.
    pub fn runs(&self) -> (Vec<Run>, bool) {
        if !self.ran {
            return (Vec::new(), false);
        }
        let mut reading = self.read();
        if self.exit.is_none() {
            reading.runs.iter_mut().for_each(|run| run.outcome = runs::Outcome::Unknown(Unreadable::Killed));
        }
        let Some(kind) = self.kind else { return (reading.runs, reading.steps.iter().any(|step| step.opaque)) };
        let outcome = match self.judge(&reading.runs) {
            Outcome::Passed => runs::Outcome::Passed,
            Outcome::Failed => runs::Outcome::Failed,
            Outcome::Empty => runs::Outcome::Empty,
            _ => runs::Outcome::Unknown(Unreadable::Killed),
        };
        let has_other_kinds = reading.runs.iter().any(|run| run.kind != kind);
        reading.runs.retain(|run| run.kind == kind);
        if reading.runs.is_empty() {
            let task = reading.steps.iter().find_map(|step| match &step.role {
                Role::Task(task) => Some(task),
                _ => None,
            });
            let label = task.map_or_else(|| crate::base::text::one_line(&self.command, 40), |task| task.label.clone());
            reading.runs.push(Run {
                step: 0,
                kind,
                runner: label.clone(),
                task: Some(label),
                languages: &[],
                compiles: false,
                formats: false,
                dir: self.dir.clone(),
                scope: task.map(|task| task.scope.clone()).unwrap_or_default(),
                outcome,
                counts: None,
                counted_in_full: false,
                parts: Vec::new(),
                failing_tests: Vec::new(),
                deciding_offset: None,
                exit_hidden: false,
                ..Run::new(kind, String::new(), outcome)
            });
        }
        (reading.runs, has_other_kinds)
    }
}
