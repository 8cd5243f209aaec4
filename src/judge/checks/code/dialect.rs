//! How tests, assertions, skips and handlers are written in one language.

use super::lines::indent;
use super::patterns::CODE;
use crate::base::assets::Patterns;
use crate::base::paths;
use crate::base::text::{line_index, line_range, lines};
use crate::record::changes::syntax::Syntax;
use serde::Deserialize;
use std::ops::Range;

#[derive(Deserialize)]
pub struct Dialect {
    extensions: Vec<String>,
    comment: String,
    /// Empty if tests have files of their own.
    #[serde(default)]
    pub tests_in_source: Patterns,
    /// The first group is the test's name.
    header: Patterns,
    assertion: Patterns,
    pub skip: Patterns,
    #[serde(default)]
    pub focus: Patterns,
    pub swallows: Patterns,
}

/// A test, or a group of tests. Rows count from 0.
#[derive(Debug, Clone)]
pub struct Test {
    pub name: String,
    /// The row that holds its name.
    pub header_row: usize,
    /// All that it spans, decorators included.
    pub rows: Range<usize>,
}

impl Dialect {
    pub fn of(path: &str) -> Option<&'static Self> {
        let extension = paths::extension(path);
        CODE.dialects.iter().find(|dialect| dialect.extensions.iter().any(|known| known == extension))
    }

    pub fn is_comment(&self, line: &str) -> bool {
        let line = &line[indent(line)..];
        (line.starts_with(&self.comment) && !line.starts_with("//go:"))
            || line.starts_with("/*")
            || line.starts_with("* ")
    }

    pub fn is_assertion(&self, line: &str) -> bool {
        self.assertion.is_match(line) && !self.is_comment(line)
    }

    pub fn test_names<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a str> {
        self.header.groups(text).map(|name| &text[name])
    }

    /// The tests around `row`, innermost first. Without a syntax tree, indentation tells where one ends.
    pub fn tests_around(&self, text: &str, syntax: Option<&Syntax>, row: usize) -> Vec<Test> {
        let lines: Vec<_> = lines(text).collect();
        let (mut header_row, mut counted_to) = (0, 0);
        let mut around = Vec::new();
        for name in self.header.groups(text) {
            header_row += line_index(&text[counted_to..], name.start - counted_to);
            counted_to = name.start;
            let start = header_row - lines[..header_row].iter().rev().take_while(|line| is_decorator(line)).count();
            if start > row {
                break;
            }
            let column = name.start - line_range(text, name.start).start;
            let parsed_end = syntax.and_then(|syntax| syntax.end_of_definition(header_row, column));
            let end = parsed_end.unwrap_or_else(|| end_by_indent(&lines, header_row));
            if row < end {
                around.push(Test { name: text[name].to_owned(), header_row, rows: start..end });
            }
        }
        around.reverse();
        around
    }
}

fn is_decorator(line: &str) -> bool {
    matches!(line.as_bytes()[indent(line)..], [b'@' | b'[', ..] | [b'#', b'[', ..])
}

/// The first row that is no deeper than the header.
fn end_by_indent(lines: &[&str], header_row: usize) -> usize {
    let depth = indent(lines[header_row]);
    let is_inside = |line: &&&str| indent(line) > depth || matches!(line.trim(), "" | "{");
    header_row + 1 + lines[header_row + 1..].iter().take_while(is_inside).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_syntax_tree_finds_the_end_that_indentation_gets_wrong() {
        let text = "def test_a():\n    s = '''\nflush left\n'''\n    assert s\n\ndef helper():\n    assert 2\n";
        let (dialect, syntax) = (Dialect::of("a.py").unwrap(), Syntax::parse("a.py", text));
        assert_eq!(dialect.tests_around(text, syntax.as_ref(), 4)[0].name, "test_a");
        assert!(dialect.tests_around(text, syntax.as_ref(), 7).is_empty());
    }
}
