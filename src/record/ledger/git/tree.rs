//! Git steps that move the whole work tree, or take a commit back.

use crate::base::text::{lines, split_once};
use crate::record::changes::shell_edits::names_file;
use crate::record::runs::git_verb;
use crate::record::shell::Step;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TreeMove {
    Stash,
    Unstash,
    Other,
}

pub fn tree_move(step: &Step) -> Option<TreeMove> {
    let (verb, rest) = (step.program() == "git").then(|| git_verb(step))?;
    let makes_branch = || ["-b", "-B", "-c", "-C"].iter().any(|flag| rest.iter().any(|word| word == flag));
    match (verb, rest.first().map(String::as_str)) {
        ("stash", Some("pop" | "apply")) => Some(TreeMove::Unstash),
        ("stash", Some("list" | "show" | "drop" | "clear")) => None,
        ("stash", _) => Some(TreeMove::Stash),
        ("checkout", Some(target)) if step.has("--") || names_file(target) => None,
        ("checkout" | "switch", _) if makes_branch() => None,
        ("reset", _) if !step.has("--hard") => None,
        (
            "checkout" | "switch" | "reset" | "revert" | "cherry-pick" | "pull" | "merge" | "rebase" | "apply" | "am",
            _,
        ) => Some(TreeMove::Other),
        _ => None,
    }
}

pub fn drops_commit(step: &Step) -> bool {
    step.program() == "git"
        && git_verb(step).0 == "reset"
        && step.operands().any(|target| target.starts_with("HEAD~") || target.starts_with("HEAD^"))
}

/// The files that a pull, merge or rebase names in its output.
pub fn merged_files<'a>(step: &Step, output: &'a str) -> Vec<&'a str> {
    if !matches!(git_verb(step).0, "pull" | "merge" | "rebase") {
        return Vec::new();
    }
    lines(output).filter_map(|line| file_in_stat(line).or(line.strip_prefix("Auto-merging "))).collect()
}

/// The path in a line of `--stat`: ` src/a.py | 4 ++--`.
pub(super) fn file_in_stat(line: &str) -> Option<&str> {
    let (path, _) = split_once(line.strip_prefix(' ')?, " | ")?;
    Some(path.trim()).filter(|path| !path.contains(' '))
}
