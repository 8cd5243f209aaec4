//! Errors by which the shell or a plain tool shows that a step failed or never started.

use super::git_verb;
use crate::record::shell::Step;
use crate::record::timeline::Command;

/// The shell, or a plain tool, reports its own failure by name: `cd: x: No such file or directory`.
pub fn complains(step: &Step, text: &str, command: &Command) -> bool {
    let program = step.program();
    let may_have_failed = command.exit != crate::record::timeline::Exit::Code(0) || text.len() < 4000;
    let names_itself = |line: &str| {
        line.strip_prefix(program).is_some_and(|rest| rest.starts_with(": "))
            || (program == "cd" && line.contains("cd:"))
    };
    let is_plain_tool =
        matches!(program, "cd" | "ls" | "cat" | "sed" | "mv" | "cp" | "rm" | "mkdir" | "chmod" | "source");
    let is_git_error = program == "git"
        && git_verb(step).0 == "add"
        && (text.contains("fatal: pathspec") || text.contains("paths are ignored by"));
    may_have_failed
        && (is_git_error
            || is_missing(step, text)
            || (is_plain_tool && crate::base::text::lines(text).take(200).any(names_itself)))
}

pub fn is_missing(step: &Step, text: &str) -> bool {
    let Some(program) = step.words.first() else { return false };
    let names_it = |line: &str| {
        step.launchers.first().into_iter().chain([program]).any(|word| {
            line.contains(&format!("{word}: ")) || line.trim_end_matches(['\'', '`']).ends_with(word.as_str())
        })
    };
    let says_missing = |line: &&str| {
        line.contains("not found")
            || line.contains("No module named")
            || (line.contains("No such file or directory") && line.contains("sh: "))
    };
    let head = &text[..memchr::memchr_iter(b'\n', text.as_bytes()).nth(49).unwrap_or(text.len())];
    (head.contains("not found") || head.contains("No "))
        && head.lines().filter(says_missing).any(names_it)
        && step.program() != "cd"
}
