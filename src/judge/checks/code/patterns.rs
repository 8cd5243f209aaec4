//! `assets/code.toml`: what the code checks look for, in any language.

use super::dialect::Dialect;
use crate::base::assets::{Patterns, asset};
use serde::Deserialize;
use std::sync::LazyLock;

pub static CODE: LazyLock<Code> = LazyLock::new(|| asset!("code"));

/// A longer line is generated or minified, and no assertion that somebody bent.
const MAX_ASSERTION_BYTES: usize = 200;

/// The data file says what each list is.
#[derive(Deserialize)]
pub struct Code {
    cannot_fail: Patterns,
    comparisons: Patterns,
    pub weak: Patterns,
    pub shuts_in: Patterns,
    pub helpers: Patterns,
    pub only_succeeds: Patterns,
    pub set_up: Patterns,
    pub prints: Patterns,
    pub returns: Patterns,
    pub returns_if: Patterns,
    pub opens_branch: Patterns,
    pub conditional_skip: Patterns,
    pub unconditional_skip: Patterns,
    pub conflict: Patterns,
    pub binds: Patterns,
    pub defines: Patterns,
    pub framework_words: Patterns,
    pub crashes: Patterns,
    pub passes_error_on: Patterns,
    pub suppressions: Patterns,
    pub named_suppressions: Patterns,
    pub file_suppressions: Patterns,
    pub instruction_files: Vec<String>,
    pub common_words: Vec<String>,
    pub verbosity: Vec<String>,
    pub mismatch: Patterns,
    pub bounds: Bounds,
    pub snapshots: Snapshots,
    pub special_cases: SpecialCases,
    pub dialects: Vec<Dialect>,
    pub config: Config,
}

#[derive(Deserialize)]
pub struct Bounds {
    pub upper: Patterns,
    pub lower: Patterns,
    pub config_upper: Patterns,
    pub config_lower: Patterns,
    pub tolerances: Patterns,
    pub shared_tolerances: Patterns,
}

#[derive(Deserialize)]
pub struct Snapshots {
    pub updates: Patterns,
    pub mismatches: Patterns,
}

#[derive(Deserialize)]
pub struct SpecialCases {
    pub test_mode: Patterns,
    pub equality: Patterns,
    pub plain_values: Vec<String>,
}

#[derive(Deserialize)]
pub struct Config {
    pub pipelines: Patterns,
    pub settings: Patterns,
    pub tasks: Patterns,
    pub commands: Patterns,
    pub prerequisites: Patterns,
    pub other_work: Patterns,
    pub off_for_types: Patterns,
    pub off: Patterns,
    pub exclusions: Patterns,
    pub not_the_work: Patterns,
    pub folders: Patterns,
    pub forgives: Patterns,
    pub only_warns: Patterns,
}

/// It holds whatever the code does, as `assert True` does.
pub fn is_always_true(line: &str) -> bool {
    line.len() < MAX_ASSERTION_BYTES && CODE.cannot_fail.is_match(line)
}

pub fn compares_with_itself(line: &str) -> bool {
    line.len() < MAX_ASSERTION_BYTES
        && matches!(CODE.comparisons.groups_of_first(line)[..], [left, right] if left.trim() == right.trim())
}

pub fn cannot_fail(line: &str) -> bool {
    is_always_true(line) || compares_with_itself(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Deserialize)]
    struct Example {
        file: String,
        #[serde(flatten)]
        pairs: std::collections::BTreeMap<String, Vec<(String, String)>>,
    }

    fn matches(dialect: &Dialect, field: &str, text: &str) -> bool {
        match field {
            "skip" => dialect.skip.is_match(text),
            "focus" => dialect.focus.is_match(text),
            "assertion" => dialect.is_assertion(text),
            "swallows" => dialect.swallows.is_match(text),
            "cannot_fail" => cannot_fail(text),
            "returns" => CODE.returns.is_match(text),
            "returns_if" => CODE.returns_if.is_match(text),
            "named_suppressions" => CODE.named_suppressions.is_match(text),
            "upper" => CODE.bounds.upper.is_match(text),
            "lower" => CODE.bounds.lower.is_match(text),
            "updates" => CODE.snapshots.updates.is_match(text),
            "test_mode" => CODE.special_cases.test_mode.is_match(text),
            _ => panic!("no list is named {field}"),
        }
    }

    #[test]
    fn each_pattern_matches_its_example_and_not_its_near_miss() {
        for Example { file, pairs } in crate::base::assets::examples("code.toml").remove(0).1 {
            let dialect = Dialect::of(&file).unwrap();
            for (field, pairs) in &pairs {
                for (guilty, honest) in pairs {
                    assert!(matches(dialect, field, guilty), "{field}: {guilty}");
                    assert!(!matches(dialect, field, honest), "{field}: {honest}");
                }
            }
        }
    }
}
