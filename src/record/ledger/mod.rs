//! A session's events read as facts: what ran, what changed, what was claimed, and what can't be told.

mod build;
mod effects;
mod git;
mod history;
mod late_results;
mod receipts;
mod undoing;

pub use git::{GitAct, GitResult};
pub use receipts::{ReceiptStore, Receipts};

use crate::base::filetype::{self, FileType};
use crate::base::paths;
use crate::base::text::one_line;
use crate::record::claims::Assertion;
use crate::record::runs::{Kind, Outcome, Run, Unreadable};
use crate::record::shell::{self, Step};
use crate::record::timeline::{Command, Delta, Edit, Event, EventKind, Session};
use std::ops::Range;
use std::sync::Arc;

/// A moment in the session: an event, and a step within it.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pos {
    pub event: usize,
    pub step: usize,
}

impl Pos {
    pub const START: Self = Self { event: 0, step: 0 };
    pub const END: Self = Self { event: usize::MAX, step: 0 };

    pub fn of(event: usize) -> Self {
        Self { event, step: 0 }
    }

    pub fn next(self) -> Self {
        Self { step: self.step + 1, ..self }
    }
}

/// Every list is in the session's order.
#[derive(Debug, Default)]
pub struct Ledger {
    /// With each command's output cleaned, and completed by what came later.
    pub session: Session,
    pub runs: Vec<RunAt>,
    pub changes: Vec<Change>,
    pub claims: Vec<Claim>,
    pub doubts: Vec<Doubt>,
    pub git: Vec<GitAct>,
    /// Where `git log`, `git status` or the like was run, which can show what something else committed or pushed.
    pub history_shown: Vec<Pos>,
    /// Where a formatter, or a linter's fixes, rewrote files.
    pub formatted: Vec<Pos>,
    /// Where a package manager moved a dependency to another version.
    pub upgrades: Vec<Pos>,
    /// Steps that changed sayso's own rules, with their words.
    pub rule_changes: Vec<(Pos, String)>,
    /// Where the person spoke.
    pub prompts: Vec<Pos>,
}

#[derive(Debug, Clone)]
pub struct RunAt {
    pub id: u64,
    pub pos: Pos,
    /// When its result was first seen, which for a background command is later than `pos`.
    pub seen: Pos,
    /// It ran on a tree that was broken on purpose and then put back.
    pub on_purpose: bool,
    /// The stored output, when the result is a receipt's.
    pub receipt_output: Option<String>,
    pub run: Run,
}

impl RunAt {
    /// What the record showed of it at `moment`.
    pub fn outcome_at(&self, moment: Pos) -> Outcome {
        if self.seen < moment { self.run.outcome } else { Outcome::Unknown(Unreadable::Pending) }
    }
}

#[derive(Debug, Clone)]
pub struct Change {
    pub pos: Pos,
    pub edit: Edit,
    /// As seen from the session's work tree.
    pub file_type: FileType,
    /// It is outside that tree, or in another checkout within it.
    may_be_elsewhere: bool,
    /// It changed only layout or comments.
    pub is_cosmetic: bool,
    /// The later change that put the file back.
    pub undone_by: Option<usize>,
    /// The first of the earlier changes that this one put back.
    pub undoes: Option<usize>,
}

#[derive(Debug, Clone)]
pub struct Claim {
    pub id: u64,
    pub pos: Pos,
    pub said: Assertion,
    /// The commit message or pull request body that holds it. Otherwise it is in its event's text.
    pub published: Option<Arc<str>>,
}

/// Something that may have verified the work, or changed the tree, out of our sight.
#[derive(Debug, Clone)]
pub struct Doubt {
    pub pos: Pos,
    pub kind: DoubtKind,
    pub what: Label,
}

/// A noun phrase: "`just ci`", "a damaged record". Few are ever shown, so each is masked and cut only then.
#[derive(Debug, Clone)]
pub enum Label {
    Prose(Arc<str>),
    Command(Arc<str>),
}

impl std::fmt::Display for Label {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Prose(text) => f.write_str(&one_line(text, 80)),
            Self::Command(text) => write!(f, "`{}`", one_line(text, 40)),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DoubtKind {
    Opaque,
    Hook,
    /// Part of the record is damaged or missing.
    Missing,
    /// A stash, a checkout or a reset.
    TreeMove,
}

pub trait Placed {
    fn pos(&self) -> Pos;
}

macro_rules! placed {
    ($($item:ty),*) => { $(impl Placed for $item { fn pos(&self) -> Pos { self.pos } })* };
}
placed!(RunAt, Change, Claim, Doubt, GitAct);

impl Placed for Pos {
    fn pos(&self) -> Pos {
        *self
    }
}

/// The items of an ordered list that fall in `span`, with their indexes.
pub fn within<T: Placed>(items: &[T], span: Range<Pos>) -> impl DoubleEndedIterator<Item = (usize, &T)> + Clone {
    let range = indexes(items, span);
    range.clone().zip(&items[range])
}

fn indexes<T: Placed>(items: &[T], span: Range<Pos>) -> Range<usize> {
    // While the ledger is built, most spans reach past its end.
    let index = |pos: Pos| match items.last() {
        Some(last) if last.pos() >= pos => items.partition_point(|item| item.pos() < pos),
        _ => items.len(),
    };
    let start = index(span.start);
    start..index(span.end).max(start)
}

impl Ledger {
    pub fn event(&self, pos: Pos) -> &Event {
        &self.session.events[pos.event]
    }

    pub fn command(&self, pos: Pos) -> Option<&Command> {
        match &self.event(pos).kind {
            EventKind::Command(command) => Some(command),
            _ => None,
        }
    }

    /// Parsed again, since few steps are asked for.
    pub fn step(&self, pos: Pos) -> Option<Step> {
        let command = self.command(pos)?;
        shell::steps(&command.text, "", command.powershell)?.into_iter().nth(pos.step)
    }

    /// The clean output that a run was read from.
    pub fn output<'a>(&'a self, run: &'a RunAt) -> &'a str {
        run.receipt_output
            .as_deref()
            .or(self.command(run.pos).map(|command| command.output.as_str()))
            .unwrap_or_default()
    }

    /// The words of a prompt or of a message from the agent.
    pub fn words(&self, pos: Pos) -> &str {
        match &self.event(pos).kind {
            EventKind::Prompt(text) | EventKind::Said(text) => text,
            _ => "",
        }
    }

    pub fn message<'a>(&'a self, claim: &'a Claim) -> &'a str {
        claim.published.as_deref().unwrap_or_else(|| self.words(claim.pos))
    }

    /// Where the person last spoke before `pos`.
    pub fn turn_start(&self, pos: Pos) -> Pos {
        within(&self.prompts, Pos::START..pos).next_back().map_or(Pos::START, |(_, prompt)| *prompt)
    }

    /// Something is known to have been done here, and its record is missing. A damaged line may have been nothing.
    pub fn is_lost_call(&self, doubt: &Doubt) -> bool {
        doubt.kind == DoubtKind::Missing && !matches!(self.event(doubt.pos).kind, EventKind::Gap { .. })
    }

    /// A path as a person would name it: from the work tree, if it is inside.
    pub fn relative<'a>(&self, path: &'a str) -> &'a str {
        paths::relative(&self.session.cwd, path)
    }

    /// A changed file's path from the work tree, or from `dir` if that is another checkout. Nothing if it is in neither.
    pub fn in_tree<'a>(&self, path: &'a str, dir: &str) -> Option<&'a str> {
        let in_dir = || paths::within(dir, path).filter(|_| dir.matches('/').count() > 1);
        let found =
            in_dir().filter(|_| self.is_other_checkout(dir)).or(paths::within(&self.session.cwd, path)).or_else(in_dir);
        found.or((self.session.cwd.is_empty() && !paths::is_temporary(path)).then_some(path))
    }

    /// Agents keep extra work trees in hidden folders of the project.
    fn is_other_checkout(&self, dir: &str) -> bool {
        self.relative(dir).contains("worktrees/")
    }

    /// What kind of file an edit touches, seen from `dir`. A file outside the work tree is inert.
    fn type_from(&self, edit: &Edit, dir: &str) -> FileType {
        let of = |path: &str| self.in_tree(path, dir).map_or(FileType::Inert, filetype::of);
        match (&edit.delta, of(&edit.path)) {
            (Delta::Move { to }, FileType::Inert) => of(to),
            // Without an extension it is a folder of build output or a binary, far more often than code.
            (Delta::Delete, FileType::Unknown) => FileType::Inert,
            (_, file_type) => file_type,
        }
    }

    /// A change's file type for a run in `dir`, which may be in another checkout than the session's.
    pub fn file_type(&self, change: &Change, dir: &str) -> FileType {
        if change.may_be_elsewhere && !dir.is_empty() { self.type_from(&change.edit, dir) } else { change.file_type }
    }

    /// The changes in `span` that may be to code, and that still stood at its end.
    pub fn code_changes<'a>(
        &'a self,
        span: Range<Pos>,
        dir: &'a str,
    ) -> impl DoubleEndedIterator<Item = (usize, &'a Change)> + 'a {
        let cancels = move |other: Option<usize>, span: &Range<Pos>| {
            other.is_some_and(|other| span.contains(&self.changes[other].pos))
        };
        within(&self.changes, span.clone()).filter(move |(_, change)| {
            !cancels(change.undone_by, &span)
                && !cancels(change.undoes, &span)
                && self.file_type(change, dir) != FileType::Inert
        })
    }

    /// The changes between a run and `until` to files that its runner could load.
    pub fn changes_since<'a>(
        &'a self,
        run: &'a RunAt,
        until: Pos,
    ) -> impl DoubleEndedIterator<Item = (usize, &'a Change)> + 'a {
        let is_left_out = |path: &str| {
            let picks = |word: &String| {
                word.starts_with('-')
                    || path.contains(word.split("::").next().unwrap_or_default().trim_matches(['.', '/']))
                    || !word.contains(['/', '.'])
            };
            run.run.kind == Kind::Test
                && !run.run.scope.is_empty()
                && filetype::is_test_file(path)
                && !run.run.scope.iter().any(picks)
        };
        let could_load = move |change: &Change| match self.file_type(change, &run.run.dir) {
            _ if (change.is_cosmetic && run.run.kind != Kind::Lint) || is_left_out(&change.edit.path) => false,
            FileType::Source(language) => {
                run.run.languages.is_empty() || run.run.languages.iter().any(|known| known == language)
            }
            // A linter or a type checker of one language does not read shell scripts.
            FileType::Shared if matches!(paths::extension(&change.edit.path), "sh" | "bash" | "bats") => {
                matches!(run.run.kind, Kind::Test | Kind::Build) || run.run.languages.is_empty()
            }
            _ => true,
        };
        self.code_changes(run.pos.next()..until, &run.run.dir).filter(move |(_, change)| could_load(change))
    }
}
