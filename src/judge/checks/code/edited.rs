//! One edit as lines, and one of those lines in its file.

use super::dialect::{Dialect, Test};
use crate::base::assets::Patterns;
use crate::record::changes::diff::{self, Hunk, Line, Mark, Numbering};
use crate::record::changes::replay::Versions;
use crate::record::changes::syntax::Syntax;
use crate::record::ledger::{Change, Ledger, Pos};
use crate::record::timeline::Delta;
use std::cell::OnceCell;
use std::sync::Arc;

const CONTEXT_LINES: usize = 3;

/// A change to a source or config file in the work tree.
pub struct Edited<'a> {
    pub index: usize,
    pub change: &'a Change,
    /// From the work tree.
    pub path: &'a str,
    pub dialect: Option<&'static Dialect>,
    pub is_test_file: bool,
    pub may_hold_tests: bool,
    pub is_config: bool,
    pub(super) versions: Option<Versions>,
    pub(super) hunks: OnceCell<Vec<Hunk>>,
}

impl Edited<'_> {
    pub fn pos(&self) -> Pos {
        self.change.pos
    }

    /// None, if all that is known is that the file changed.
    pub fn hunks(&self) -> &[Hunk] {
        let unknown_before = || match &self.change.edit.delta {
            // With no earlier copy known, all of it counts as added.
            Delta::Write(content) if !self.is_config => diff::hunks("", content, Numbering::WholeFile, 0),
            _ => Vec::new(),
        };
        self.hunks
            .get_or_init(|| self.change.hunks(self.versions.as_ref(), CONTEXT_LINES).unwrap_or_else(unknown_before))
    }

    /// Whether it may have put a match into existing code. Most edits are spared a diff by this.
    pub fn may_add(&self, patterns: &Patterns) -> bool {
        match &self.change.edit.delta {
            Delta::Replace(swaps) => swaps.iter().any(|swap| patterns.is_match(&swap.new)),
            Delta::Create(_) => false,
            Delta::Write(content) => patterns.is_match(content),
            _ => true,
        }
    }

    pub fn lines(&self, mark: Mark) -> impl Iterator<Item = &Line> {
        self.hunks().iter().flat_map(move |hunk| hunk.marked(mark))
    }

    pub fn has(&self, mark: Mark, text: &str) -> bool {
        self.lines(mark).any(|line| line.text.trim() == text.trim())
    }

    /// The lines that it adds, leaving out those that it only moves or indents.
    pub fn new_lines<'b>(&'b self, matches: impl Fn(&str) -> bool + 'b) -> impl Iterator<Item = (&'b Hunk, &'b Line)> {
        let added = self.hunks().iter().flat_map(|hunk| hunk.marked(Mark::Added).map(move |line| (hunk, line)));
        added
            .filter(move |(_, line)| matches(&line.text))
            .take(200)
            .filter(|(_, line)| !self.has(Mark::Removed, &line.text))
    }
}

/// Most edits to a source file with tests inside it are far from them, and need no closer look.
pub fn may_touch_tests(ledger: &Ledger, change: &Change) -> bool {
    let Delta::Replace(swaps) = &change.edit.delta else { return true };
    let mentions_tests =
        |text: &String| ["assert", "#[test", "#[ignore", "::test"].iter().any(|mark| text.contains(mark));
    swaps.iter().any(|swap| mentions_tests(&swap.old) || mentions_tests(&swap.new))
        || !super::failures::of_tests(ledger, change.pos).is_empty()
}

/// One side of a hunk as text: `Mark::Added` for the new side.
pub fn side(hunk: &Hunk, mark: Mark) -> String {
    hunk.lines
        .iter()
        .filter(|line| line.mark == mark || line.mark == Mark::Context)
        .flat_map(|line| [&line.text, "\n"])
        .collect()
}

/// A changed line, found in as much of its file as is known.
pub struct Place {
    /// Counted from 1, if the whole file is known.
    pub line: Option<usize>,
    /// Innermost first.
    pub tests: Vec<Test>,
    pub(super) text: Arc<str>,
    pub(super) row: usize,
    pub(super) syntax: Option<Arc<Syntax>>,
}

impl Place {
    pub fn test_name(&self) -> Option<&str> {
        self.tests.first().map(|test| test.name.as_str())
    }

    /// The lines above it, nearest first.
    pub fn above(&self) -> impl Iterator<Item = &str> {
        self.text.lines().take(self.row).collect::<Vec<_>>().into_iter().rev()
    }

    pub fn is_code(&self, column: usize) -> bool {
        self.syntax.as_ref().is_none_or(|syntax| syntax.is_code(self.row, column))
    }

    pub fn is_in_string(&self, column: usize) -> bool {
        self.syntax.as_ref().is_some_and(|syntax| syntax.is_in_string(self.row, column))
    }
}
