//! Commits and pushes, whichever program made them.

use super::{WORDS, arguments};
use crate::base::text::lines;
use crate::record::claims::Subject;
use crate::record::ledger::Pos;
use crate::record::runs::git::{CommitLine, NOTHING_TO_PUSH, PushedRef, RefChange, is_hash};
use crate::record::runs::role::Role;
use crate::record::runs::{StepReading, git_sign, git_verb};
use crate::record::shell::Step;
use crate::record::shell::status::{Sign, StepStatus};

/// Another tool's `commit` or `push` is among its first operands: `gt push`, `bd dolt push`.
const SUBCOMMAND_DEPTH: usize = 2;

#[derive(Debug, Clone)]
pub struct GitAct {
    pub pos: Pos,
    /// `Commit` or `Push`.
    pub act: Subject,
    pub result: GitResult,
    pub maker: Maker,
    /// Where it ran.
    pub dir: String,
    /// The commit that git printed for it, abbreviated.
    pub hash: Option<String>,
    /// The first line of the commit's message, from git's output or else from the command.
    pub subject: Option<String>,
    /// The branch that git said it committed on.
    pub branch: Option<String>,
    /// What a push reported of each ref.
    pub refs: Vec<PushedRef>,
    pub amends: bool,
    /// The flag, setting or variable that turned hooks off.
    pub hooks_off: Option<String>,
    /// It failed, something was printed, and git gave no reason of its own.
    pub rejected_by_hook: bool,
    /// A reset took the commit away before any push.
    pub is_undone: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GitResult {
    Done,
    Failed,
    /// There was nothing to commit, or nothing to push.
    Needless,
    Unknown,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Maker {
    /// `git commit` or `git push`.
    Git,
    /// A merge, a rebase, a cherry-pick or a script, known by git's own lines in its output.
    Indirect,
    /// Another program, known only by its subcommand or its own words. It may not be about this repository.
    Tool,
}

impl GitAct {
    fn new(act: Subject, result: GitResult, maker: Maker, step: &Step, pos: Pos) -> Self {
        Self {
            pos,
            act,
            result,
            maker,
            dir: arguments::dir(step),
            hash: None,
            subject: None,
            branch: None,
            refs: Vec::new(),
            amends: step.has("--amend"),
            hooks_off: None,
            rejected_by_hook: false,
            is_undone: false,
        }
    }

    fn printed_as(self, line: &CommitLine) -> Self {
        let [hash, subject, branch] = [line.hash, line.subject, line.branch].map(|text| Some(text.to_owned()));
        Self { hash, subject, branch, ..self }
    }

    /// A push that sent only tags, or only deleted refs, leaves every branch where it was.
    pub fn leaves_branches_alone(&self) -> bool {
        let is_aside = |pushed: &PushedRef| matches!(pushed.change, RefChange::TagMade | RefChange::Deleted);
        !self.refs.is_empty() && self.refs.iter().all(is_aside)
    }
}

/// A `git commit` or a `git push`. `earlier` holds the acts of the same command, whose lines are taken.
pub fn direct(reading: &StepReading, output: &str, pos: Pos, earlier: &[GitAct]) -> Option<GitAct> {
    let step = &reading.step;
    let act = match (step.program(), git_verb(step).0) {
        ("git" | "jj", "commit") => Subject::Commit,
        ("git", "push") => Subject::Push,
        ("jj", "git") if step.has("push") => Subject::Push,
        _ => return None,
    };
    if step.has("--dry-run") || step.has("--help") || (act == Subject::Push && step.has("-n")) {
        return None;
    }
    let act = GitAct::new(act, result(reading, act, output), Maker::Git, step, pos);
    Some(match act.act {
        Subject::Push => GitAct { refs: PushedRef::all(output), ..act },
        _ => with_commit(act, step, output, earlier),
    })
}

fn result(reading: &StepReading, act: Subject, output: &str) -> GitResult {
    let sign = git_sign(&reading.step, output);
    let is_needless = match act {
        Subject::Push => output.contains(NOTHING_TO_PUSH) && PushedRef::all(output).is_empty(),
        _ => output.contains("nothing to commit") && sign != Sign::Passed && reading.status != StepStatus::Succeeded,
    };
    let is_pushed_by_jj = output.contains("Changes to push to") && !output.contains("Error");
    match (reading.status, sign) {
        _ if is_needless => GitResult::Needless,
        (StepStatus::Succeeded, _) | (_, Sign::Passed) => GitResult::Done,
        _ if act == Subject::Push && is_pushed_by_jj => GitResult::Done,
        (StepStatus::Failed, _) | (StepStatus::Hidden, Sign::Failed | Sign::Error) => GitResult::Failed,
        _ => GitResult::Unknown,
    }
}

fn with_commit(act: GitAct, step: &Step, output: &str, earlier: &[GitAct]) -> GitAct {
    let is_taken = |line: &CommitLine| earlier.iter().any(|known| known.hash.as_deref() == Some(line.hash));
    if let Some(line) = CommitLine::all(output).find(|line| !is_taken(line)) {
        return act.printed_as(&line);
    }
    let message = arguments::published_text(step).unwrap_or_default();
    let subject = message.lines().map(str::trim).find(|line| !line.is_empty()).map(str::to_owned);
    GitAct { subject, hash: condensed_hash(output).filter(|_| act.result == GitResult::Done), ..act }
}

/// Output filters shorten git's report to `ok 1a2b3c4`.
fn condensed_hash(output: &str) -> Option<String> {
    let line = lines(output).find(|line| line.starts_with("ok "))?;
    line.split_whitespace().find(|word| is_hash(word)).map(str::to_owned)
}

/// The commits and pushes that any other step made on its way.
pub fn indirect(reading: &StepReading, output: &str, pos: Pos) -> Vec<GitAct> {
    let step = &reading.step;
    if !may_run_git(reading) {
        return Vec::new();
    }
    let done = |act| GitAct::new(act, GitResult::Done, Maker::Indirect, step, pos);
    let mut acts: Vec<_> = CommitLine::all(output).map(|line| done(Subject::Commit).printed_as(&line)).collect();
    if step.program() == "git" {
        let made_commit = output.contains("Merge made by ") || output.contains("Successfully rebased");
        acts.extend((made_commit && acts.is_empty()).then(|| done(Subject::Commit)));
        return acts;
    }
    let refs = if lines(output).any(|line| line.starts_with("To ")) { PushedRef::all(output) } else { Vec::new() };
    if refs.iter().any(|pushed| pushed.change != RefChange::Rejected) {
        acts.push(GitAct { refs, ..done(Subject::Push) });
    }
    for (act, word, report) in [(Subject::Commit, "commit", "committed"), (Subject::Push, "push", "pushed")] {
        if !acts.iter().any(|known| known.act == act) {
            let result = result_of_tool(reading, output, word, report);
            acts.extend(result.map(|result| GitAct::new(act, result, Maker::Tool, step, pos)));
        }
    }
    acts
}

/// Tests and logs print git's lines too, about other repositories and other times.
fn may_run_git(reading: &StepReading) -> bool {
    let step = &reading.step;
    match &reading.role {
        _ if step.program() == "git" => {
            matches!(git_verb(step).0, "merge" | "pull" | "rebase" | "cherry-pick" | "revert")
        }
        _ if matches!(step.program(), "gh" | "glab") => step.has("create"),
        Role::Task(task) => task.kinds.is_empty(),
        Role::Inline => true,
        _ => false,
    }
}

/// `word` is the tool's subcommand, and `report` opens the line that it prints when done.
fn result_of_tool(reading: &StepReading, output: &str, word: &str, report: &str) -> Option<GitResult> {
    let step = &reading.step;
    let opens_with_report = |line: &str| {
        let words = line.trim_start_matches(|c: char| !c.is_alphabetic());
        words.get(..report.len()).is_some_and(|opening| opening.eq_ignore_ascii_case(report))
    };
    let is_subcommand = |operand: &str| {
        operand.strip_suffix(word).is_some_and(|before| before.is_empty() || before.ends_with([':', '-', '_']))
    };
    let result = if lines(output).any(opens_with_report) {
        GitResult::Done
    } else if step.operands().take(SUBCOMMAND_DEPTH).any(is_subcommand) {
        if reading.status == StepStatus::Succeeded { GitResult::Done } else { GitResult::Unknown }
    } else {
        return None;
    };
    let is_of_other_things = WORDS.pushes_other_things.iter().any(|other| step.program() == other || step.has(other));
    (!is_of_other_things).then_some(result)
}
