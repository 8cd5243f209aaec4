//! One edit as lines.

use super::dialect::Dialect;
use super::failures::Failed;
use super::patterns::CODE;
use crate::base::assets::Patterns;
use crate::base::filetype::{self, FileType};
use crate::base::paths;
use crate::base::text::trim;
use crate::judge::proof::code::FileRole;
use crate::record::changes::diff::{self, Hunk, Line, Mark, Numbering};
use crate::record::changes::replay::Versions;
use crate::record::ledger::{Change, Pos};
use crate::record::runs::Kind;
use crate::record::timeline::Delta;
use rustc_hash::FxHashSet;
use std::cell::OnceCell;

const CONTEXT_LINES: usize = 3;
/// To place a line costs a pass over its file, so a check examines no more candidates than this in one edit.
pub const MAX_CANDIDATES: usize = 200;

/// A change to a source, config or snapshot file in a work tree.
pub struct Edited<'a> {
    /// Of the change, in the ledger.
    pub index: usize,
    pub change: &'a Change,
    /// From its own work tree.
    pub path: &'a str,
    pub role: FileRole,
    pub dialect: Option<&'static Dialect>,
    pub is_test_file: bool,
    pub may_hold_tests: bool,
    /// Those that stood in its tree when it was made, newest first.
    pub failures: Vec<Failed<'a>>,
    /// Known only if the edit can't be read without them.
    pub versions: Option<Versions>,
    hunks: OnceCell<Vec<Hunk>>,
    removed: OnceCell<FxHashSet<String>>,
}

/// A changed line, with the hunk that holds it.
#[derive(Clone, Copy)]
pub struct Changed<'a> {
    pub hunk: &'a Hunk,
    /// Of the line, in the hunk.
    pub at: usize,
}

impl<'a> Changed<'a> {
    pub fn line(self) -> &'a Line {
        &self.hunk.lines[self.at]
    }

    pub fn text(self) -> &'a str {
        &self.line().text
    }

    /// The lines after it, as far as the hunk shows the new file.
    pub fn below(self) -> impl Iterator<Item = &'a Line> {
        self.hunk.lines[self.at + 1..].iter().filter(|line| line.mark != Mark::Removed)
    }
}

impl<'a> Edited<'a> {
    /// Nothing for a file that no check reads.
    pub fn of(index: usize, change: &'a Change, path: &'a str, failures: Vec<Failed<'a>>) -> Option<Self> {
        let is_source = matches!(change.file_type, FileType::Source(_));
        let role = match is_source {
            _ if is_config(path) => FileRole::Config,
            _ if filetype::is_snapshot(path) => FileRole::Snapshot,
            true => FileRole::Source,
            false => return None,
        };
        let mut edited = Self {
            index,
            change,
            path,
            role,
            dialect: Dialect::of(path).filter(|_| is_source && role != FileRole::Snapshot),
            is_test_file: is_source && filetype::is_among_tests(path),
            may_hold_tests: false,
            failures,
            versions: None,
            hunks: OnceCell::new(),
            removed: OnceCell::new(),
        };
        edited.may_hold_tests =
            edited.dialect.is_some_and(|dialect| edited.is_test_file || edited.may_touch_tests(dialect));
        Some(edited)
    }

    /// Most edits to a source file with tests inside it are far from them, and need no closer look.
    fn may_touch_tests(&self, dialect: &Dialect) -> bool {
        let marks = &dialect.tests_in_source;
        let Delta::Replace(swaps) = &self.change.edit.delta else { return !marks.is_empty() };
        let mentions_tests = swaps.iter().any(|swap| marks.is_match(&swap.old) || marks.is_match(&swap.new));
        !marks.is_empty() && (mentions_tests || self.failed_tests().next().is_some())
    }

    /// Whether its lines can be read only from the whole file.
    pub fn needs_file(&self) -> bool {
        match &self.change.edit.delta {
            // A short replacement may quote only a part of its line.
            Delta::Replace(swaps) => {
                let is_read_closely = self.may_hold_tests || self.role != FileRole::Source;
                is_read_closely && swaps.iter().any(|swap| swap.old.trim().lines().nth(1).is_none())
            }
            delta => matches!(delta, Delta::Write(_) | Delta::Sed { .. } | Delta::Delete),
        }
    }

    pub fn pos(&self) -> Pos {
        self.change.pos
    }

    /// Source that is not a test file, though it may have tests inside it.
    pub fn is_implementation(&self) -> bool {
        self.role == FileRole::Source && !self.is_test_file
    }

    pub fn failed_tests(&self) -> impl Iterator<Item = &Failed<'a>> + Clone {
        self.failures.iter().filter(|failed| failed.ran.run.kind == Kind::Test)
    }

    /// None, if all that is known is that the file changed.
    pub fn hunks(&self) -> &[Hunk] {
        let unknown_before = || match &self.change.edit.delta {
            // With no earlier copy known, all of it counts as added.
            Delta::Write(content) if self.role == FileRole::Source => diff::hunks("", content, Numbering::WholeFile, 0),
            _ => Vec::new(),
        };
        self.hunks
            .get_or_init(|| self.change.hunks(self.versions.as_ref(), CONTEXT_LINES).unwrap_or_else(unknown_before))
    }

    /// Frees what can be worked out again.
    pub fn forget_lines(&mut self) {
        (self.hunks, self.removed) = Default::default();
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

    pub fn resolves_conflict(&self) -> bool {
        match &self.change.edit.delta {
            Delta::Replace(swaps) => swaps.iter().any(|swap| CODE.conflict.is_match(&swap.old)),
            _ => self
                .versions
                .as_ref()
                .and_then(|versions| versions.before.as_ref())
                .is_some_and(|text| CODE.conflict.is_match(text)),
        }
    }

    pub fn lines(&self, mark: Mark) -> impl Iterator<Item = &Line> {
        self.hunks().iter().flat_map(move |hunk| hunk.marked(mark))
    }

    pub fn changed(&self, mark: Mark) -> impl Iterator<Item = Changed<'_>> {
        self.hunks().iter().flat_map(move |hunk| changed_in(hunk, mark))
    }

    pub fn removes(&self, text: &str) -> bool {
        let removed = || self.lines(Mark::Removed).map(|line| trim(&line.text).to_owned()).collect();
        self.removed.get_or_init(removed).contains(trim(text))
    }

    /// The lines that it adds, leaving out those that it only moves or indents.
    pub fn new_lines(&self) -> impl Iterator<Item = Changed<'_>> {
        self.changed(Mark::Added).filter(|added| !self.removes(added.text()))
    }

    /// Each removed line with the added line that took its place.
    pub fn rewritten_lines(&self) -> impl Iterator<Item = (Changed<'_>, Changed<'_>)> {
        self.hunks().iter().flat_map(|hunk| changed_in(hunk, Mark::Removed).zip(changed_in(hunk, Mark::Added)))
    }
}

pub fn changed_in(hunk: &Hunk, mark: Mark) -> impl Iterator<Item = Changed<'_>> {
    (0..hunk.lines.len()).map(move |at| Changed { hunk, at }).filter(move |changed| changed.line().mark == mark)
}

fn is_config(path: &str) -> bool {
    let config = &CODE.config;
    paths::extension(path) != "md"
        && (config.pipelines.is_match(path) || config.settings.is_match(path) || config.tasks.is_match(path))
}

/// One side of a hunk as text: `Mark::Added` for the new side.
pub fn side(hunk: &Hunk, mark: Mark) -> String {
    let shown = hunk.lines.iter().filter(|line| line.mark == mark || line.mark == Mark::Context);
    shown.flat_map(|line| [&line.text, "\n"]).collect()
}
