//! Tools and commands as the subjects of claims. The names of runners are in the lexicon; see `build/runners.rs`.

use super::classes::*;
use super::lexicon::LEXICON;
use crate::base::paths;
use crate::record::runs::Kind;
use crate::record::runs::catalog::Runner;
use crate::record::runs::role::{self, Role};
use crate::record::shell;

/// Inline code can be a claim's subject, if it is a command that checks or the name of a test.
pub fn subject_of_code(code: &str) -> Classes {
    if !code.contains(' ') && (names_a_test(paths::name(code)) || names_a_test_class(code)) {
        return ONE_TEST;
    }
    let by_command = checked_by(code);
    if by_command.is_empty() { subject_opening(&code.to_ascii_lowercase()) } else { by_command }
}

pub fn names_a_test(word: &str) -> bool {
    let has_infix = || ["_test.", ".test.", ".spec."].iter().any(|infix| word.contains(infix));
    word.starts_with("test_") || (word.bytes().any(|byte| byte == b'.') && has_infix())
}

fn names_a_test_class(code: &str) -> bool {
    code.starts_with("Test") || code.ends_with("Tests")
}

fn checked_by(code: &str) -> Classes {
    let is_command = code.contains(' ') && !code.contains(['(', '{', ';', '<']);
    if !is_command {
        return Classes::empty();
    }
    let steps = shell::steps(code, "", false).unwrap_or_default();
    steps.iter().map(|step| checked_in_role(role::of(step))).collect()
}

fn checked_in_role(role: Role) -> Classes {
    match role {
        Role::Runner(tool) => class_of_runner(tool.runner),
        Role::Task(task) if task.runner.is_some() && task.kinds.is_empty() => CHECKS,
        Role::Task(task) if task.runner.is_some() => task.kinds.into_iter().map(class_of_kind).collect(),
        _ => Classes::empty(),
    }
}

/// `clippy -D warnings` opens with a subject. `tests/data` and `build()` only look so.
fn subject_opening(code: &str) -> Classes {
    match LEXICON.role_opening(code) {
        Some(phrase) if !code[phrase.text.len()..].starts_with(['/', '(', ':']) => phrase.roles & SUBJECT,
        _ => Classes::empty(),
    }
}

fn class_of_runner(runner: &Runner) -> Classes {
    if runner.formats { LAYOUT } else { class_of_kind(runner.kind) }
}

fn class_of_kind(kind: Kind) -> Classes {
    match kind {
        Kind::Test => TEST,
        Kind::Build => BUILD,
        Kind::Lint => LINT,
        Kind::Typecheck => TYPECHECK,
    }
}
