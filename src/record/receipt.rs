//! What a run leaves behind: a receipt. All text in it is safe to show.

use crate::base::text::one_line;
use crate::record::runs::role::{self, Role};
use crate::record::runs::{self, CommandReading, Kind, MayCheck, Run, StepReading, Unreadable};
use crate::record::shell::{self, Step};
use crate::record::timeline::{Command, Cut, Exit};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

const LINE_OPENING: &str = "sayso receipt ";
const LABEL_COLUMNS: usize = 40;
const ID_DIGITS: usize = 16;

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

/// What a command, or a whole `verify`, came to. In order: of several commands, the last of these that applies is the outcome of all.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Conclusion {
    Skipped,
    Busy,
    Passed,
    Empty,
    Unknown,
    Refused,
    Failed,
}

impl Conclusion {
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
    /// How to get that content from a commit. Nothing if thousands of files had changed, or if a tracked file
    /// changed while the commands ran, since they then saw no one content.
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
    pub outcome: Conclusion,
    pub ran: bool,
    /// Its own exit status. Nothing if it was stopped, or did not run.
    pub exit: Option<i32>,
    /// How it ended, in words.
    pub ending: String,
    /// Masked. When it is cut, the lines that decided each run and then the tail.
    pub output: String,
    pub output_cut: bool,
    /// What a shell would report for it.
    #[serde(skip)]
    pub status: i32,
}

impl Receipt {
    pub fn outcome(&self) -> Conclusion {
        self.commands.iter().map(|command| command.outcome).max().unwrap_or(Conclusion::Skipped)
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
        starts
            .filter_map(|start| text.get(start..start + ID_DIGITS))
            .filter(|id| crate::base::id::parse_id(id).is_some())
    }
}

impl Execution {
    /// The runs that `output` shows, of any kind, given this command and its exit status.
    pub fn runs_in(&self, output: &str, is_cut: bool) -> Vec<Run> {
        self.read(output, is_cut).runs
    }

    /// A readable summary outranks exit 0.
    pub fn conclude(&self, runs: &[Run]) -> Conclusion {
        let counted = || runs.iter().filter(|run| self.kind.is_none_or(|kind| run.kind == kind));
        let tests_passed = counted().any(|run| run.kind == Kind::Test && run.outcome == runs::Outcome::Passed);
        match self.exit {
            None => Conclusion::Unknown,
            _ if runs.iter().any(|run| run.outcome == runs::Outcome::Failed) => Conclusion::Failed,
            _ if counted().any(|run| run.outcome == runs::Outcome::Empty) && !tests_passed => Conclusion::Empty,
            Some(0) if self.kind.is_some() && self.only_asks() => Conclusion::Empty,
            Some(0) => Conclusion::Passed,
            Some(_) => Conclusion::Failed,
        }
    }

    /// Its runs, and whether it may have run a check that is not among them.
    pub fn runs(&self) -> (Vec<Run>, bool) {
        if !self.ran || self.only_asks() {
            return (Vec::new(), false);
        }
        let CommandReading { mut runs, steps } = self.read(&self.output, self.output_cut);
        if self.exit.is_none() {
            runs.iter_mut().for_each(|run| run.outcome = runs::Outcome::Unknown(Unreadable::Killed));
        } else if self.conclude(&runs) != self.outcome {
            // The outcome came from the whole output. What is stored is masked and cut, and tells less.
            runs.clear();
        }
        let Some(kind) = self.kind else {
            let lost_runs = runs.is_empty() && self.exit == Some(0) && self.outcome != Conclusion::Passed;
            return (runs, lost_runs || steps.iter().any(|step| step.checks != MayCheck::No));
        };
        let has_other_kinds = runs.iter().any(|run| run.kind != kind);
        runs.retain(|run| run.kind == kind);
        if runs.is_empty() {
            runs.push(self.as_one_run(kind, &steps, has_other_kinds));
        }
        (runs, has_other_kinds)
    }

    fn read(&self, output: &str, is_cut: bool) -> CommandReading {
        let command = Command {
            text: self.command.clone(),
            cwd: self.dir.clone(),
            output: output.to_owned(),
            exit: self.exit.map_or(Exit::Killed, Exit::Code),
            cut: Cut { start: is_cut, ..Cut::default() },
            ..Command::default()
        };
        // The user approved it, so it is no throwaway script.
        runs::read(&command, &|_| false)
    }

    /// Whether a flag such as `--version` or `--collect-only` kept it from checking anything.
    fn only_asks(&self) -> bool {
        let is_inert = |step: &Step| matches!(role::of(step), Role::Inert);
        let without_flags = |step: &Step| {
            let words: Vec<_> = step.words.iter().filter(|word| !word.starts_with('-')).cloned().collect();
            Step { words: words.into(), ..step.clone() }
        };
        let steps = shell::steps(&self.command, &self.dir, false).unwrap_or_default();
        steps.iter().all(is_inert) && !steps.iter().map(without_flags).all(|step| is_inert(&step))
    }

    /// For a command whose kind the user gave, and whose output shows no run of that kind.
    fn as_one_run(&self, kind: Kind, steps: &[StepReading], has_other_kinds: bool) -> Run {
        let outcome = match self.outcome {
            Conclusion::Passed => runs::Outcome::Passed,
            // The failure was that other run's.
            Conclusion::Failed if has_other_kinds && self.exit == Some(0) => {
                runs::Outcome::Unknown(Unreadable::NoSummary)
            }
            Conclusion::Failed => runs::Outcome::Failed,
            Conclusion::Empty => runs::Outcome::Empty,
            _ => runs::Outcome::Unknown(Unreadable::Killed),
        };
        let task = steps.iter().find_map(|step| if let Role::Task(task) = &step.role { Some(task) } else { None });
        let label = task.map_or_else(|| one_line(&self.command, LABEL_COLUMNS), |task| task.label.clone());
        let picked = task.map(|task| task.scope.clone()).unwrap_or_default();
        let (scope, selection) = (picked.words, picked.selection);
        Run { task: Some(label.clone()), dir: self.dir.clone(), scope, selection, ..Run::new(kind, label, outcome) }
    }
}
