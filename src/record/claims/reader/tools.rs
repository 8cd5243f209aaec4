//! Tools and commands as the subjects of claims. What they are comes from the runner catalog.

use super::classes::*;
use super::lexicon::LEXICON;
use crate::base::paths;
use crate::record::runs::Kind;
use crate::record::runs::catalog::{self, Runner};
use crate::record::runs::role::{self, Role};
use crate::record::shell;
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// What people call each runner, in lower case, with the class of what it checks.
pub fn names() -> &'static BTreeMap<String, Classes> {
    static NAMES: LazyLock<BTreeMap<String, Classes>> = LazyLock::new(|| {
        let mut names = BTreeMap::new();
        for runner in catalog::all() {
            for name in names_of(runner) {
                let class = names.entry(name.to_lowercase()).or_insert(class_of_runner(runner));
                // `tsc` both builds and checks types, and is spoken of as a type checker.
                if runner.kind == Kind::Typecheck {
                    *class = TYPECHECK;
                }
            }
        }
        names
    });
    &NAMES
}

/// For `cargo-clippy`: that, "cargo clippy" and "clippy".
fn names_of(runner: &Runner) -> Vec<String> {
    let mut names = vec![runner.name.clone()];
    // A program that runs tests only with certain flags, such as `node`, is not named for them.
    if runner.command.needs.is_empty() || runner.kind != Kind::Test {
        let openings = runner.command.opens.iter().filter(|(_, rest)| !rest.iter().any(|word| word.starts_with('-')));
        names.extend(openings.map(|(program, rest)| format!("{program} {}", rest.join(" ")).trim_end().to_owned()));
    }
    if let Some((_, tool)) = runner.name.split_once('-') {
        names.push(tool.to_owned());
    }
    names
}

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
