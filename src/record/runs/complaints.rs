//! Errors by which the shell or a plain tool shows that a step failed or never started.

use super::git_verb;
use crate::base::text;
use crate::record::shell::Step;
use crate::record::timeline::Exit;

/// In a longer output of a line that succeeded, such words are a file's text.
const MAX_BYTES_IF_SUCCEEDED: usize = 4000;
/// How far into the output each kind of complaint is looked for.
const MAX_LINES_TO_OWN_ERROR: usize = 200;
const MAX_LINES_TO_SHELL_ERROR: usize = 50;

/// The shell, or a plain tool, reports its own failure by name: `cd: x: No such file or directory`.
pub fn complains(step: &Step, output: &str, exit: Exit) -> bool {
    let may_have_failed = exit != Exit::Code(0) || output.len() < MAX_BYTES_IF_SUCCEEDED;
    may_have_failed
        && !output.is_empty()
        && (is_refused_add(step, output) || is_missing(step, output) || names_own_error(step, output))
}

fn is_refused_add(step: &Step, output: &str) -> bool {
    step.program() == "git"
        && git_verb(step).0 == "add"
        && (output.contains("fatal: pathspec") || output.contains("paths are ignored by"))
}

fn names_own_error(step: &Step, output: &str) -> bool {
    let program = step.program();
    let names_it = |line: &str| {
        line.strip_prefix(program).is_some_and(|rest| rest.starts_with(": "))
            || (program == "cd" && line.contains("cd:"))
    };
    matches!(program, "cd" | "ls" | "cat" | "sed" | "mv" | "cp" | "rm" | "mkdir" | "chmod" | "source")
        && text::lines(output).take(MAX_LINES_TO_OWN_ERROR).any(names_it)
}

/// The step's program is not installed.
pub fn is_missing(step: &Step, output: &str) -> bool {
    let Some(program) = step.words.first().filter(|_| step.program() != "cd") else { return false };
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
    let head_end = text::places_of(output, [b'\n']).nth(MAX_LINES_TO_SHELL_ERROR - 1);
    let head = &output[..head_end.unwrap_or(output.len())];
    (head.contains("not found") || head.contains("No ")) && text::lines(head).filter(says_missing).any(names_it)
}
