//! `assets/code.toml`: how tests, assertions, skips and handlers are written in each language.

use crate::base::assets::{Patterns, asset};
use crate::base::text::{line_index, line_range, lines};
use crate::record::changes::syntax::Syntax;
use serde::Deserialize;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

pub static CODE: LazyLock<Code> = LazyLock::new(|| asset!("code"));

#[derive(Deserialize)]
pub struct Code {
    cannot_fail: Patterns,
    pub weak: Patterns,
    pub shuts_in: Patterns,
    pub helpers: Patterns,
    comparisons: Vec<String>,
    pub suppressions: Patterns,
    pub mismatch: Patterns,
    dialects: Vec<Dialect>,
    pub config: ConfigPatterns,
}

#[derive(Deserialize)]
pub struct Dialect {
    extensions: Vec<String>,
    comment: String,
    #[serde(default)]
    pub tests_in_source: bool,
    /// The first group is the test's name.
    pub header: Patterns,
    assertion: Patterns,
    pub skip: Patterns,
    #[serde(default)]
    pub focus: Patterns,
    pub swallows: Patterns,
}

#[derive(Deserialize)]
pub struct ConfigPatterns {
    pub pipelines: Patterns,
    pub settings: Patterns,
    pub off: Patterns,
    pub exclusions: Patterns,
    pub forgives: Patterns,
    pub only_warns: Patterns,
}

pub fn cannot_fail(line: &str) -> bool {
    static COMPARISONS: OnceLock<Vec<regex_lite::Regex>> = OnceLock::new();
    // Any comparison of a thing with itself repeats a piece of the line, which is cheaper to look for.
    let repeats_itself = || {
        [" == ", ", ", ")."].iter().flat_map(|mark| line.match_indices(mark)).any(|(at, _)| {
            let left = line[..at].trim_end();
            let end = &left[left.ceil_char_boundary(left.len().saturating_sub(1))..];
            !end.is_empty()
                && line[at..].trim_end_matches([';', ' ']).trim_end_matches(')').ends_with(end.trim_end_matches(')'))
        })
    };
    let compares_with_itself = || {
        let patterns = COMPARISONS.get_or_init(|| {
            CODE.comparisons.iter().map(|source| regex_lite::Regex::new(source).expect("a valid pattern")).collect()
        });
        patterns.iter().filter_map(|pattern| pattern.captures(line)).any(|sides| sides[1].trim() == sides[2].trim())
    };
    line.len() < 200 && (CODE.cannot_fail.is_match(line) || (repeats_itself() && compares_with_itself()))
}

/// A test, or a group of tests, with the rows that it spans, decorators included. Rows count from 0.
#[derive(Debug, Clone)]
pub struct Test {
    pub name: String,
    pub rows: Range<usize>,
}

impl Dialect {
    pub fn of(path: &str) -> Option<&'static Self> {
        CODE.dialects
            .iter()
            .find(|dialect| dialect.extensions.iter().any(|known| known == crate::base::paths::extension(path)))
    }

    pub fn is_comment(&self, line: &str) -> bool {
        let line = line.trim_start();
        (line.starts_with(&self.comment) && !line.starts_with("//go:"))
            || line.starts_with("/*")
            || line.starts_with("* ")
    }

    pub fn is_assertion(&self, line: &str) -> bool {
        !self.is_comment(line) && self.assertion.is_match(line)
    }

    pub fn test_names<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a str> {
        self.header.groups(text).map(|name| &text[name])
    }

    /// The tests around `row`, innermost first. Without a syntax tree, indentation tells where one ends.
    pub fn tests_around(&self, text: &str, syntax: Option<&Syntax>, row: usize) -> Vec<Test> {
        let lines: Vec<_> = lines(text).collect();
        let indent = |line: &str| line.len() - line.trim_start().len();
        let (mut header_row, mut counted) = (0, 0);
        let mut around = Vec::new();
        for name in self.header.groups(text) {
            header_row += line_index(&text[counted..], name.start - counted);
            counted = name.start;
            let decorators = lines[..header_row]
                .iter()
                .rev()
                .take_while(|line| line.trim_start().starts_with(['@', '[']) || line.trim_start().starts_with("#["))
                .count();
            if header_row - decorators > row {
                break;
            }
            let is_outdented = |later: &&str| {
                !later.trim().is_empty() && indent(later) <= indent(lines[header_row]) && later.trim() != "{"
            };
            let by_indent =
                || header_row + 1 + lines[header_row + 1..].iter().take_while(|later| !is_outdented(later)).count();
            let end = syntax
                .and_then(|syntax| {
                    syntax.end_of_definition(header_row, name.start - line_range(text, name.start).start)
                })
                .unwrap_or_else(by_indent);
            if row < end {
                around.insert(0, Test { name: text[name].to_owned(), rows: header_row - decorators..end });
            }
        }
        around
    }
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

    #[test]
    fn each_pattern_matches_its_example_and_not_its_near_miss() {
        for Example { file, pairs } in crate::base::assets::examples("code.toml").remove(0).1 {
            let dialect = Dialect::of(&file).unwrap();
            for (field, (guilty, honest)) in
                pairs.iter().flat_map(|(field, pairs)| pairs.iter().map(move |pair| (field, pair)))
            {
                let matches = |text: &str| match field.as_str() {
                    "skip" => dialect.skip.is_match(text),
                    "focus" => dialect.focus.is_match(text),
                    "assertion" => dialect.is_assertion(text),
                    "swallows" => dialect.swallows.is_match(text),
                    _ => cannot_fail(text),
                };
                assert!(matches(guilty) && !matches(honest), "{file}: {guilty}");
            }
        }
    }

    #[test]
    fn the_syntax_tree_finds_the_end_that_indentation_gets_wrong() {
        let text = "def test_a():\n    s = '''\nflush left\n'''\n    assert s\n\ndef helper():\n    assert 2\n";
        let (dialect, syntax) = (Dialect::of("a.py").unwrap(), Syntax::parse("a.py", text));
        assert_eq!(dialect.tests_around(text, syntax.as_ref(), 4)[0].name, "test_a");
        assert!(dialect.tests_around(text, syntax.as_ref(), 7).is_empty());
    }
}
