//! A session's events read as facts: what ran, what changed, what was claimed, and what can't be told.

mod blind_spots;
mod build;
mod by_path;
mod changes;
mod commands;
mod detours;
mod effects;
mod git;
mod history;
mod late_results;
mod placing_runs;
mod receipts;
mod selecting;
mod skipping;
mod speaker;
mod steps;
mod trees;
mod turns;
mod undoing;

pub use blind_spots::{BlindSpot, Blindness, Label};
pub use changes::Change;
pub use git::{GitAct, GitResult, GitView, Maker};
pub use history::FileRecord;
pub use receipts::{ReceiptStore, Receipts};
pub use speaker::Speaker;
pub use trees::{TreeId, WorkTrees};
pub use turns::Timing;

use crate::base::paths;
use crate::record::claims::Assertion;
use crate::record::runs::{Outcome, Run, Unreadable};
use crate::record::timeline::{Command, Event, EventKind, Session};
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
    stretches: skipping::Stretches,
    selections: selecting::Selections,
    long_commands: steps::LongCommands,
    /// Where each work tree was first changed. It is filled in when the ledger is whole.
    first_changes: rustc_hash::FxHashMap<TreeId, Pos>,
    pub claims: Vec<Claim>,
    pub blind_spots: Vec<BlindSpot>,
    pub git: Vec<GitAct>,
    /// What `git log`, `git status` and the like showed.
    pub git_views: Vec<GitView>,
    /// Where a formatter, or a linter's fixes, rewrote files.
    pub formatted: Vec<Pos>,
    /// Where a package manager moved a dependency to another version.
    pub upgrades: Vec<Pos>,
    /// The events that brought more of an earlier command's output: a poll, a notification, a log that was read.
    pub late_outputs: Vec<usize>,
    /// Steps that changed sayso's own rules, with their words.
    pub rule_changes: Vec<(Pos, String)>,
    /// Where the person spoke.
    pub prompts: Vec<Pos>,
    /// It is made on first use, when the ledger is whole.
    appearances: std::sync::OnceLock<history::Appearances>,
    replays: std::sync::Mutex<history::Replays>,
    /// Where the person spoke, a Stop hook fired or the client marked the end of a turn.
    pub turn_ends: Vec<Pos>,
    /// Where somebody else told the agent what happened.
    pub reports: Vec<Pos>,
    /// Where the agent read a Markdown file.
    pub documents: Vec<Pos>,
    pub trees: WorkTrees,
}

#[derive(Debug, Clone)]
pub struct RunAt {
    pub id: u64,
    pub pos: Pos,
    /// When its result was first seen, which for a background command is later than `pos`.
    pub seen: Pos,
    pub tree: TreeId,
    /// The moment of the code that it saw. It is before `pos` for a result from a cache, or for an old binary.
    pub saw: Pos,
    pub setting: Setting,
    /// What it had shown passing at each look, while it was still running.
    pub progress: Vec<Progress>,
    /// A commit or a push set it off.
    pub is_git_hook: bool,
    /// The stored output, when the result is a receipt's.
    pub receipt_output: Option<String>,
    pub run: Run,
}

#[derive(Debug, Clone, Copy)]
pub struct Progress {
    pub seen: Pos,
    pub passed: u32,
    /// The length of the output by then.
    pub printed: usize,
}

/// The state of the tree when a run was made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Setting {
    Ordinary,
    /// The work was stashed, and came back in the same turn.
    Stashed,
    /// The same, but the stash held no code.
    EmptyStash,
    /// It failed after an edit that was taken back in the same turn.
    BrokenOnPurpose,
    /// It followed an edit in a turn that the person rewound.
    Rewound,
}

impl RunAt {
    /// Whether it ran on the work, rather than on a tree that was then put back.
    pub fn saw_the_work(&self) -> bool {
        matches!(self.setting, Setting::Ordinary | Setting::EmptyStash)
    }

    /// What the record showed of it at `moment`.
    pub fn outcome_at(&self, moment: Pos) -> Outcome {
        if self.seen < moment { self.run.outcome } else { Outcome::Unknown(Unreadable::Pending) }
    }
}

#[derive(Debug, Clone)]
pub struct Claim {
    pub id: u64,
    pub pos: Pos,
    pub said: Assertion,
    pub timing: Timing,
    /// "All green": it names no kind of check, and speaks of whatever was just run.
    pub is_vague: bool,
    /// The commit message or pull request body that holds it. Otherwise it is in its event's text.
    pub published: Option<Arc<str>>,
}

pub trait Placed {
    fn pos(&self) -> Pos;
}

macro_rules! placed {
    ($($item:ty),*) => { $(impl Placed for $item { fn pos(&self) -> Pos { self.pos } })* };
}
placed!(RunAt, Change, Claim, BlindSpot, GitAct, GitView);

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
    let index = |pos: Pos| items.partition_point(|item| item.pos() < pos);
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

    /// The clean output that a run was read from.
    pub fn output<'a>(&'a self, run: &'a RunAt) -> &'a str {
        run.receipt_output
            .as_deref()
            .or(self.command(run.pos).map(|command| command.output.as_str()))
            .unwrap_or_default()
    }

    /// The words of a prompt, a report or a message from the agent.
    pub fn words(&self, pos: Pos) -> &str {
        match &self.event(pos).kind {
            EventKind::Prompt(text) | EventKind::Said(text) | EventKind::Report { text, .. } => text,
            _ => "",
        }
    }

    pub fn message<'a>(&'a self, claim: &'a Claim) -> &'a str {
        claim.published.as_deref().unwrap_or_else(|| self.words(claim.pos))
    }

    /// A path as a person would name it: from the work tree, if it is inside.
    pub fn relative<'a>(&self, path: &'a str) -> &'a str {
        paths::relative(&self.session.cwd, path)
    }
}
