//! What `git status`, `git log` and the like showed. Hooks, subagents and people commit and push too.

use super::GitAct;
use super::tree::file_in_stat;
use crate::base::text::lines;
use crate::record::ledger::Pos;
use crate::record::runs::git::{is_hash, is_same_hash};
use crate::record::runs::{StepReading, git_verb};
use crate::record::shell::status::StepStatus;
use crate::record::shell::{Sink, Stderr, Step};

/// A claim is about the newest commits, so the rest of a long log is not kept.
const COMMITS_KEPT: usize = 50;
/// Output filters cut a long subject; what is left must be this long to identify it.
const SHORTEST_CUT_SUBJECT: usize = 30;

#[derive(Debug, Clone)]
pub struct GitView {
    pub pos: Pos,
    /// Newest first.
    pub commits: Vec<ShownCommit>,
    /// The files that those commits changed, if it listed them.
    pub files: Vec<String>,
    /// No tracked file had an uncommitted change.
    pub is_clean: bool,
    /// The files and folders that its short format listed as not tracked.
    pub untracked: Vec<String>,
    /// The branch had no commit that its remote lacks.
    pub is_level: bool,
}

#[derive(Debug, Clone)]
pub struct ShownCommit {
    pub hash: String,
    pub subject: String,
    pub is_on_remote: bool,
}

impl GitView {
    pub fn commit(&self, hash: &str) -> Option<&ShownCommit> {
        self.commits.iter().find(|commit| is_same_hash(&commit.hash, hash))
    }

    /// The commit that an earlier `git commit` made, by its subject. An amend may keep its subject whether or not it works.
    pub fn commit_of(&self, act: &GitAct) -> Option<&ShownCommit> {
        let subject = act.subject.as_deref().filter(|_| act.pos < self.pos && !act.amends)?;
        self.commits.iter().find(|commit| {
            let shown = commit.subject.trim_end_matches(['.', '…']);
            commit.subject == subject || (shown.len() >= SHORTEST_CUT_SUBJECT && subject.starts_with(shown))
        })
    }
}

pub fn of(reading: &StepReading, output: &str, pos: Pos) -> Option<GitView> {
    let step = &reading.step;
    if step.program() != "git" || reading.status == StepStatus::Failed {
        return None;
    }
    let mut view = GitView {
        pos,
        commits: Vec::new(),
        files: Vec::new(),
        is_clean: false,
        untracked: Vec::new(),
        is_level: false,
    };
    // Printing nothing says something only if the step ran, and all that it printed is here.
    let is_whole = matches!(reading.status, StepStatus::Succeeded | StepStatus::Hidden)
        && step.stdout == Sink::Shown
        && step.stderr != Stderr::Lost
        && step.filters.is_empty()
        && !output.contains("fatal: ");
    match git_verb(step).0 {
        "status" => {
            view.is_clean = output.contains("working tree clean") || (is_whole && lists_no_change(step, output));
            view.untracked = lines(output).filter_map(|line| line.strip_prefix("?? ")).map(str::to_owned).collect();
            view.is_level = lines(output).any(says_level);
        }
        "log" | "show" | "reflog" => {
            view.commits = commits(output, reads_remote(step));
            view.files = lines(output).filter_map(file_in_stat).map(str::to_owned).collect();
            let finds_none_ahead = is_whole && asks_what_is_ahead(step) && output.trim().is_empty();
            view.is_level = finds_none_ahead || lines(output).any(has_head_on_remote);
        }
        "rev-list" => view.is_level = counts_none_ahead(step, output),
        "rev-parse" | "ls-remote" => {
            view.commits = commits(output, git_verb(step).0 == "ls-remote" || reads_remote(step));
            let is_same_pair = matches!(&view.commits[..], [one, other] if one.hash == other.hash);
            view.is_level = is_same_pair && revisions(step).any(is_remote);
        }
        _ => return None,
    }
    Some(view)
}

fn revisions(step: &Step) -> impl Iterator<Item = &str> {
    let words = git_verb(step).1.iter().map(String::as_str).take_while(|word| *word != "--");
    words.filter(|word| !word.starts_with('-') && word.parse::<u32>().is_err())
}

fn is_remote(revision: &str) -> bool {
    ["origin/", "upstream/"].iter().any(|remote| revision.starts_with(remote))
        || ["@{u}", "@{upstream}", "@{push}"].iter().any(|name| revision.ends_with(name))
}

/// Every commit that it lists is on the remote: `git log origin/main`, `git log main..origin/fix`.
fn reads_remote(step: &Step) -> bool {
    let lists_remote =
        |revision: &str| !revision.contains("...") && revision.rsplit("..").next().is_some_and(is_remote);
    revisions(step).next().is_some() && revisions(step).all(lists_remote)
}

/// `origin/main..HEAD`
fn asks_what_is_ahead(step: &Step) -> bool {
    revisions(step)
        .any(|revision| revision.split_once("..").is_some_and(|(base, tip)| is_remote(base) && !is_remote(tip)))
}

fn counts_none_ahead(step: &Step, output: &str) -> bool {
    let has_counts = |counts: &[&str]| lines(output).any(|line| line.split_whitespace().eq(counts.iter().copied()));
    if step.has("--left-right") {
        revisions(step).any(|range| range.split("...").any(is_remote)) && has_counts(&["0", "0"])
    } else {
        asks_what_is_ahead(step) && output.trim() == "0"
    }
}

fn says_level(line: &str) -> bool {
    let is_short_form =
        line.starts_with("## ") && line.contains("...") && !line.contains("ahead ") && !line.contains("[gone]");
    is_short_form || line.starts_with("Your branch is up to date with") || line.starts_with("Your branch is behind")
}

/// The short format has a line for each changed file. Untracked files are left out of the question.
fn lists_no_change(step: &Step, output: &str) -> bool {
    let is_short = step
        .arguments()
        .iter()
        .any(|flag| matches!(flag.as_str(), "-s" | "-sb" | "--short") || flag.starts_with("--porcelain"));
    let is_mark = |mark: &u8| b" MTADRCU".contains(mark);
    // Clients trim the space before the first line's mark.
    let lists_file = |line: &str| match line.as_bytes() {
        [b' ', b' ', ..] => false,
        [one, b' ', ..] if is_mark(one) => true,
        [one, two, b' ', ..] => is_mark(one) && is_mark(two),
        _ => false,
    };
    is_short && !step.has("--") && revisions(step).next().is_none() && !lines(output).any(lists_file)
}

/// `1a2b3c4 (HEAD -> fix, origin/fix) Subject`
fn has_head_on_remote(line: &str) -> bool {
    Entry::parse(line)
        .is_some_and(|entry| entry.refs().any(|name| name.starts_with("HEAD")) && entry.refs().any(is_remote))
}

fn commits(output: &str, are_on_remote: bool) -> Vec<ShownCommit> {
    let mut commits: Vec<ShownCommit> = Vec::new();
    for line in lines(output) {
        if let Some(entry) = Entry::parse(line) {
            if commits.len() == COMMITS_KEPT {
                break;
            }
            let is_on_remote = are_on_remote || entry.refs().any(is_remote);
            commits.push(ShownCommit { hash: entry.hash.to_owned(), subject: entry.subject.to_owned(), is_on_remote });
        } else if let Some(message) = line.strip_prefix("    ")
            && let Some(commit) = commits.last_mut().filter(|commit| commit.subject.is_empty())
        {
            commit.subject = message.trim().to_owned();
        }
    }
    commits
}

/// The line that opens a commit in a log, in the one-line format or the long one.
struct Entry<'a> {
    hash: &'a str,
    decoration: &'a str,
    subject: &'a str,
}

impl<'a> Entry<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let line = line.trim_start_matches(['*', '|']).trim_start_matches(' ');
        let line = line.strip_prefix("commit ").unwrap_or(line);
        let (hash, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
        let (decoration, subject) = rest.strip_prefix('(').and_then(|rest| rest.split_once(')')).unwrap_or(("", rest));
        is_hash(hash).then_some(Self { hash, decoration, subject: subject.trim() })
    }

    fn refs(&self) -> impl Iterator<Item = &'a str> {
        self.decoration.split(", ")
    }
}
