//! A changed line, found in as much of its file as is known.

use super::dialect::Test;
use super::edited::{Changed, Edited, side};
use super::lines::indent;
use super::scene::Scene;
use crate::base::text::{find, line_index, lines};
use crate::record::changes::diff::Mark;
use crate::record::changes::syntax::Syntax;
use memchr::memmem::Finder;
use std::sync::Arc;

#[derive(Clone)]
pub struct Place {
    /// Counted from 1, if it is known.
    pub line: Option<usize>,
    /// Innermost first.
    pub tests: Vec<Test>,
    /// The whole file, or else its side of the hunk.
    text: Arc<str>,
    row: usize,
    syntax: Option<Arc<Syntax>>,
}

/// A text, and its tree if its language has a grammar.
pub type ParsedFile = (Arc<str>, Option<Arc<Syntax>>);

impl Scene<'_> {
    /// By lines and indentation alone, which is cheap.
    pub fn locate_roughly(&self, edited: &Edited, changed: Changed) -> Place {
        let place = self.in_file(edited, changed).unwrap_or_else(|| in_hunk(changed));
        place.with_tests(edited)
    }

    /// With a syntax tree, if the whole file is known.
    pub fn locate(&self, edited: &Edited, changed: Changed) -> Place {
        let parsed =
            self.in_file(edited, changed).map(|place| Place { syntax: self.syntax(edited, &place.text), ..place });
        parsed.unwrap_or_else(|| in_hunk(changed)).with_tests(edited)
    }

    fn in_file(&self, edited: &Edited, changed: Changed) -> Option<Place> {
        let (line, versions) = (changed.line(), self.versions(edited.index));
        let text = if line.mark == Mark::Removed { versions.before } else { versions.after }?;
        let by_hunk = || {
            let hunk = in_hunk(changed);
            Some(line_index(&text, find(&text, hunk.text.trim_end())?) + hunk.row)
        };
        let near = line.number.map(|number| number - 1).or_else(by_hunk).unwrap_or(0);
        let sought = Finder::new(line.text.trim());
        let rows = lines(&text).enumerate().filter(|(_, known)| sought.find(known.as_bytes()).is_some());
        let row = rows.map(|(row, _)| row).min_by_key(|row| row.abs_diff(near))?;
        Some(Place { line: Some(row + 1), tests: Vec::new(), text, row, syntax: None })
    }

    /// An edit's lines are located one after another, so the last tree is kept.
    fn syntax(&self, edited: &Edited, text: &Arc<str>) -> Option<Arc<Syntax>> {
        let mut parsed = self.last_parsed.borrow_mut();
        if parsed.as_ref().is_none_or(|(known, _)| !Arc::ptr_eq(known, text)) {
            *parsed = Some((text.clone(), Syntax::parse(edited.path, text).map(Arc::new)));
        }
        parsed.as_ref()?.1.clone()
    }
}

fn in_hunk(changed: Changed) -> Place {
    let line = changed.line();
    let above = changed.hunk.lines[..changed.at].iter();
    let row = above.filter(|other| other.mark == line.mark || other.mark == Mark::Context).count();
    Place { line: line.number, tests: Vec::new(), text: side(changed.hunk, line.mark).into(), row, syntax: None }
}

impl Place {
    fn with_tests(self, edited: &Edited) -> Self {
        match edited.dialect.filter(|_| edited.may_hold_tests) {
            Some(dialect) => Self { tests: dialect.tests_around(&self.text, self.syntax.as_deref(), self.row), ..self },
            None => self,
        }
    }

    /// The innermost.
    pub fn test(&self) -> Option<&Test> {
        self.tests.first()
    }

    pub fn test_name(&self) -> Option<&str> {
        self.test().map(|test| test.name.as_str())
    }

    pub fn follows_test_header(&self) -> bool {
        self.test().is_some_and(|test| test.header_row + 1 == self.row)
    }

    /// The lines above it, nearest first.
    pub fn above(&self) -> Vec<&str> {
        let mut above: Vec<_> = lines(&self.text).take(self.row).collect();
        above.reverse();
        above
    }

    /// The lines that open the blocks around it, innermost first, each with its row.
    pub fn openers(&self) -> Vec<(usize, &str)> {
        let mut depth = lines(&self.text).nth(self.row).map_or(0, indent);
        let mut openers = Vec::new();
        for (distance, line) in self.above().into_iter().enumerate() {
            if !line.trim().is_empty() && indent(line) < depth {
                depth = indent(line);
                openers.push((self.row - 1 - distance, line));
            }
        }
        openers
    }

    pub fn is_code(&self, column: usize) -> bool {
        self.syntax.as_ref().is_none_or(|syntax| syntax.is_code(self.row, column))
    }

    pub fn is_in_string(&self, column: usize) -> bool {
        self.syntax.as_ref().is_some_and(|syntax| syntax.is_in_string(self.row, column))
    }
}
