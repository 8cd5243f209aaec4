//! `assets/output.toml`: lines that belong to no one runner. The file's comments say what each list means.

use super::catalog;
use crate::base::assets::{Patterns, asset};
use crate::base::text::{self, line_range};
use serde::Deserialize;
use std::ops::Range;
use std::sync::LazyLock;

/// A tool speaks for itself, and sums up, within this much of either end of its output.
const END_BYTES: usize = 2000;
const MAX_FIGURES: usize = 64;
const MAX_REWRITTEN_FILES: usize = 64;

pub static COMMON: LazyLock<CommonLines> = LazyLock::new(|| asset!("output"));

#[derive(Deserialize)]
pub struct CommonLines {
    pub lines: AnyTool,
    pub tasks: TaskRunners,
    pub hooks: HookManagers,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct AnyTool {
    pub crashed: Patterns,
    noise: Patterns,
    pub noise_words: Patterns,
    pub warning: Patterns,
    pub trouble: Patterns,
    error: Patterns,
    echoed_error: Patterns,
    result: Patterns,
    result_in_line: Patterns,
    pub condensed_pass: Patterns,
    pub condensed_failure: Patterns,
    coverage: Patterns,
    rewrote: Patterns,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TaskRunners {
    pub announces: Patterns,
    pub header: Patterns,
    pub package_label: Patterns,
    pub bracket_label: Patterns,
    pub not_label: Patterns,
    pub section: Patterns,
    pub section_end: Patterns,
    pub replayed: Patterns,
    pub executed: Patterns,
    pub task_passed: Patterns,
    pub task_failed: Patterns,
    pub failed: Patterns,
    pub passed: Patterns,
    pub tally: Patterns,
    pub failed_list: Patterns,
    pub unfinished_list: Patterns,
    pub not_run: Patterns,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HookManagers {
    pub shown: Patterns,
    pub passed: Patterns,
    pub failed: Patterns,
    pub git_went_on: Patterns,
}

/// The first and the last lines of a long output. They don't overlap.
pub fn ends(output: &str) -> [&str; 2] {
    if output.len() <= END_BYTES {
        return [output, ""];
    }
    let head_end = line_range(output, END_BYTES).end;
    let tail_start = line_range(output, output.len().saturating_sub(END_BYTES)).start;
    if tail_start <= head_end { [output, ""] } else { [&output[..head_end], &output[tail_start..]] }
}

pub fn is_at_an_end(patterns: &Patterns, output: &str) -> bool {
    ends(output).iter().any(|end| patterns.is_match(end))
}

/// Whether `output` looks like the result of a test, a linter or a build, whatever printed it.
pub fn looks_like_result(output: &str) -> bool {
    !output.is_empty()
        && (is_at_an_end(&COMMON.lines.result, output)
            || is_at_an_end(&COMMON.lines.result_in_line, output)
            || is_at_an_end(&catalog::unknown_tool().output.summary, output)
            || !catalog::by_output(output).is_empty())
}

/// The words of the last error up to the line at `offset`. Earlier ones may be those that passing tests provoke.
pub fn last_error(output: &str, offset: usize) -> Option<Range<usize>> {
    let errors = COMMON.lines.error.groups(&output[..line_range(output, offset).end]);
    errors.filter(|error| !COMMON.lines.echoed_error.is_match(text::line_at(output, error.start))).last()
}

/// It holds only warnings, and what launchers print.
pub fn is_only_noise(output: &str) -> bool {
    let is_noise = |line: &str| line.is_empty() || COMMON.lines.noise.is_match(line);
    text::lines(output).all(is_noise) || COMMON.lines.warning.is_match(output)
}

/// The total percentages of a coverage report.
pub fn coverage(output: &str) -> Vec<f32> {
    if memchr::memchr2(b'%', b'|', output.as_bytes()).is_none() {
        return Vec::new();
    }
    let figures = COMMON.lines.coverage.groups(output).flat_map(|group| output[group].split(['|', '%', ' ']));
    figures.filter_map(|figure| figure.parse().ok()).take(MAX_FIGURES).collect()
}

/// The files that a script or a fixer says it changed.
pub fn rewritten_files(output: &str) -> Vec<String> {
    COMMON.lines.rewrote.groups(output).take(MAX_REWRITTEN_FILES).map(|path| output[path].to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeMap;

    #[derive(Deserialize)]
    struct Example {
        field: String,
        matches: Vec<String>,
        misses: Vec<String>,
    }

    #[test]
    fn each_list_matches_its_examples_and_not_its_near_misses() {
        let tables: BTreeMap<String, BTreeMap<String, Patterns>> = asset!("output");
        let examples = crate::base::assets::examples::<Example>("output.toml").remove(0).1;
        for (table, lists) in &tables {
            for (list, patterns) in lists {
                let field = format!("{table}.{list}");
                let example = examples.iter().find(|example| example.field == field).expect(&field);
                assert!(!example.matches.is_empty() && !example.misses.is_empty(), "{field}");
                example.matches.iter().for_each(|line| assert!(patterns.is_match(line), "{field}: {line}"));
                example.misses.iter().for_each(|line| assert!(!patterns.is_match(line), "{field}: {line}"));
            }
        }
    }
}
