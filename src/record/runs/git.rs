//! What git's own lines show.

use crate::base::text::{lines, split_once, whole_lines};
use crate::record::shell::Step;
use crate::record::shell::status::Sign;
use std::ops::Range;

const SHORTEST_HASH: usize = 7;

const COMMIT_ERRORS: [&str; 7] = [
    "nothing to commit",
    "no changes added to commit",
    "nothing added to commit",
    "husky - pre-commit",
    "husky - commit-msg",
    "Aborting commit",
    "Please tell me who you are",
];

const PUSH_ERRORS: [&str; 7] = [
    "failed to push some refs",
    "[rejected]",
    "[remote rejected]",
    "has no upstream branch",
    "Could not read from remote",
    "No configured push destination",
    "fatal: unable to access",
];

pub const NOTHING_TO_PUSH: &str = "Everything up-to-date";

pub fn is_hash(word: &str) -> bool {
    word.len() >= SHORTEST_HASH && word.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Either may be abbreviated.
pub fn is_same_hash(one: &str, other: &str) -> bool {
    one.starts_with(other) || other.starts_with(one)
}

/// `[main 1a2b3c4] Subject`, which git prints for a commit that it made.
#[derive(Debug, PartialEq, Eq)]
pub struct CommitLine<'a> {
    pub branch: &'a str,
    pub hash: &'a str,
    pub subject: &'a str,
}

impl<'a> CommitLine<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        let (inside, subject) = split_once(line.strip_prefix('[')?, "] ")?;
        let (place, hash) = inside.rsplit_once(' ')?;
        let branch = place.split(' ').next()?;
        is_hash(hash).then_some(Self { branch, hash, subject: subject.trim_end() })
    }

    pub fn all(text: &'a str) -> impl Iterator<Item = Self> {
        lines(text).filter_map(Self::parse)
    }
}

/// One line of a push's report: `1a2b3c4..5d6e7f8  main -> main`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PushedRef {
    /// Its name on the remote.
    pub name: String,
    pub change: RefChange,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RefChange {
    BranchMoved,
    TagMade,
    Deleted,
    Rejected,
}

impl PushedRef {
    fn parse(line: &str) -> Option<Self> {
        let summary = line.trim_start_matches([' ', '+', '*', '!', '-']);
        if let Some(name) = summary.strip_prefix("[deleted]") {
            return Some(Self { name: name.trim().to_owned(), change: RefChange::Deleted });
        }
        let (summary, destination) = split_once(summary, " -> ")?;
        let change = if summary.starts_with("[rejected]") || summary.starts_with("[remote rejected]") {
            RefChange::Rejected
        } else if summary.starts_with("[new tag]") {
            RefChange::TagMade
        } else if summary.starts_with("[new ") || summary.split_once("..").is_some_and(|(old, _)| is_hash(old)) {
            RefChange::BranchMoved
        } else {
            return None;
        };
        Some(Self { name: destination.split_whitespace().next()?.to_owned(), change })
    }

    /// A fetch prints the same lines, under `From` where a push has `To`. `tail` may have cut either heading.
    pub fn all(text: &str) -> Vec<Self> {
        let mut is_fetch = false;
        let mut refs = Vec::new();
        for line in lines(text) {
            if line.starts_with("From ") || line.starts_with("To ") {
                is_fetch = line.starts_with("From ");
            } else if !is_fetch {
                refs.extend(Self::parse(line));
            }
        }
        refs
    }
}

/// What the hooks printed. git repeats the commit's subject, which is no result.
/// Hooks print first, but to standard error, which some clients record after standard output.
pub fn hook_output(text: &str) -> Range<usize> {
    let is_commit_line = |line: &str| CommitLine::parse(line).is_some();
    let before: usize = whole_lines(text).take_while(|line| !is_commit_line(line)).map(str::len).sum();
    if before > 0 {
        return 0..before;
    }
    let mut own_lines = whole_lines(text);
    let heading = own_lines.next().map_or(0, str::len);
    let statistics: usize = own_lines.take_while(|line| line.starts_with(' ')).map(str::len).sum();
    heading + statistics..text.len()
}

/// What the output shows of a `git commit` or a `git push`.
pub fn git_sign(step: &Step, text: &str) -> Sign {
    match git_verb(step).0 {
        "commit" => commit_sign(text),
        "push" => push_sign(text),
        _ => Sign::None,
    }
}

fn commit_sign(text: &str) -> Sign {
    if CommitLine::all(text).next().is_some() {
        Sign::Passed
    } else if COMMIT_ERRORS.iter().any(|error| text.contains(error)) {
        Sign::Error
    } else {
        Sign::None
    }
}

fn push_sign(text: &str) -> Sign {
    let refs = PushedRef::all(text);
    let has_error = PUSH_ERRORS.iter().any(|error| text.contains(error));
    let moved_a_branch = refs.iter().any(|pushed| pushed.change == RefChange::BranchMoved);
    if has_error && !moved_a_branch {
        Sign::Failed
    } else if !refs.is_empty() || text.contains(NOTHING_TO_PUSH) || text.contains("set up to track") {
        Sign::Passed
    } else {
        Sign::None
    }
}

/// The subcommand of a `git` step, and the words after it.
pub fn git_verb(step: &Step) -> (&str, &[String]) {
    let mut rest = step.arguments();
    while let [first, after @ ..] = rest {
        if !first.starts_with('-') {
            return (first, after);
        }
        let takes_value = matches!(first.as_str(), "-C" | "-c" | "--git-dir" | "--work-tree");
        rest = if takes_value { after.get(1..).unwrap_or_default() } else { after };
    }
    ("", &[])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_commit_line_gives_its_branch_hash_and_subject() {
        let expected = CommitLine { branch: "main", hash: "1a2b3c4", subject: "Add [x] support" };
        assert_eq!(CommitLine::parse("[main (root-commit) 1a2b3c4] Add [x] support"), Some(expected));
        assert_eq!(CommitLine::parse("[INFO] Building"), None);
    }

    #[test]
    fn each_ref_of_a_push_has_its_own_fate_and_a_fetch_has_none() {
        let text = "From host:a\n   1111111..2222222  main -> origin/main\nTo host:a\n * [new tag]   v1 -> v1\n \
                    ! [rejected]  main -> main (fetch first)\n + 1111111...3333333 fix -> fix (forced update)";
        let fates: Vec<_> = PushedRef::all(text).into_iter().map(|pushed| (pushed.name, pushed.change)).collect();
        let expected = [("v1", RefChange::TagMade), ("main", RefChange::Rejected), ("fix", RefChange::BranchMoved)];
        assert_eq!(fates, expected.map(|(name, change)| (name.to_owned(), change)));
    }
}
