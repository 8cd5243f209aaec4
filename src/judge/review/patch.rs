//! Whether a commit holds a session's edits, told by making them again on the commit's parent.

use super::history::{Commit, FileChange, History};
use super::place::Place;
use crate::record::changes::replay;
use crate::record::ledger::{Ledger, Pos};
use crate::record::timeline::{Delta, Edit, Replacement};
use itertools::Itertools;

/// Less new text than this, in bytes, could be anybody's.
const TELLING_BYTES: usize = 40;

/// How a session's edits account for what a commit did to one file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    /// They give this very content.
    Exact,
    /// They are in it, and so is something else.
    Partial,
    /// The session changed the file, and what it made of it can't be worked out.
    Unknown,
    Untouched,
}

#[derive(Debug, Clone)]
pub struct FileFit {
    pub path: String,
    pub fit: Fit,
    /// The session's changes that the commit holds, in order.
    pub changes: Vec<usize>,
}

/// One entry for each of the commit's files.
#[derive(Debug, Clone, Default)]
pub struct Patch {
    pub files: Vec<FileFit>,
}

impl Patch {
    /// Only the edits made before `until` are tried.
    pub fn of(commit: &Commit, ledger: &Ledger, place: &Place, history: &dyn History, until: Pos) -> Self {
        let fit_file = |file: &FileChange| {
            let indexes = place.edits_to(&file.path).iter().copied();
            let edits = indexes.filter(|index| ledger.changes[*index].pos < until);
            let edits: Vec<_> = edits.map(|index| (index, &ledger.changes[index].edit)).collect();
            let (fit, changes) = fit(file, &edits, history);
            FileFit { path: file.path.clone(), fit, changes }
        };
        let mut patch = Self { files: commit.files.iter().map(fit_file).collect() };
        patch.follow_moves(commit, ledger, place, until);
        patch
    }

    /// A file that the session moved and did not edit is explained under both of its names.
    fn follow_moves(&mut self, commit: &Commit, ledger: &Ledger, place: &Place, until: Pos) {
        for (source, file) in commit.files.iter().enumerate().filter(|(_, file)| file.new.is_none()) {
            let Some(&index) = place.edits_to(&file.path).last() else { continue };
            let change = &ledger.changes[index];
            let Delta::Move { to } = &change.edit.delta else { continue };
            let name = crate::base::paths::relative(&place.top, to);
            let target = commit.files.iter().position(|other| other.path == name && other.new == file.old);
            for moved in target.into_iter().chain([source]).filter(|_| change.pos < until) {
                (self.files[moved].fit, self.files[moved].changes) = (Fit::Exact, vec![index]);
            }
        }
    }

    pub fn changes(&self) -> impl Iterator<Item = usize> + Clone {
        self.files.iter().flat_map(|file| file.changes.iter().copied())
    }

    pub fn has(&self, fit: Fit) -> bool {
        self.files.iter().any(|file| file.fit == fit)
    }

    /// Whether so much is shared that the session made this commit's patch, or a part of it.
    pub fn is_sessions_work(&self, ledger: &Ledger, place: &Place) -> bool {
        let held = self.changes().count();
        let is_most_of_session = held > 0 && 2 * held >= place.edits.values().map(Vec::len).sum();
        let shared_files = self.files.iter().filter(|file| !file.changes.is_empty()).count();
        let new_bytes: usize = self.changes().map(|index| new_text_length(&ledger.changes[index].edit)).sum();
        let is_telling = self.has(Fit::Exact) || new_bytes >= TELLING_BYTES;
        // Projects share boilerplate, so one file is not enough for a session that worked somewhere else.
        is_most_of_session || (is_telling && (place.is_here || 2 * shared_files >= self.files.len()))
    }
}

fn fit(file: &FileChange, edits: &[(usize, &Edit)], history: &dyn History) -> (Fit, Vec<usize>) {
    let Some(&(last, last_edit)) = edits.last() else { return (Fit::Untouched, Vec::new()) };
    if file.new.is_none() {
        let is_deleted = last_edit.delta == Delta::Delete;
        return if is_deleted { (Fit::Exact, vec![last]) } else { (Fit::Unknown, Vec::new()) };
    }
    let (Some(old), Some(new)) = (history.side(file.old.as_ref()), history.side(file.new.as_ref())) else {
        return (Fit::Unknown, Vec::new());
    };
    let held: Vec<_> = edits.iter().positions(|(_, edit)| is_held(edit, &old, &new)).collect();
    // Edits for an earlier commit come first in the list, and may fit this one's parent once more.
    let starts = held.first().copied().into_iter().chain([0]).dedup();
    if let Some(changes) = starts.into_iter().find_map(|start| replayed(&edits[start..], &old, &new)) {
        return (Fit::Exact, changes);
    }
    let changes: Vec<_> = held.into_iter().map(|position| edits[position].0).collect();
    let has_blind_edit = edits.iter().any(|(_, edit)| matches!(edit.delta, Delta::Unknown | Delta::Noticed));
    let applies = edits.iter().any(|(_, edit)| fits(edit, &old));
    let is_partial = !has_blind_edit && (applies || !changes.is_empty());
    (if is_partial { Fit::Partial } else { Fit::Unknown }, changes)
}

/// Whether the edit replaces text that is in `content`.
pub fn fits(edit: &Edit, content: &str) -> bool {
    matches!(edit.delta, Delta::Replace(_)) && replay::apply(&edit.delta, Some(content)).is_some()
}

/// The changes that lead from `old` to `new`, up to the last time that the file was so.
fn replayed(edits: &[(usize, &Edit)], old: &str, new: &str) -> Option<Vec<usize>> {
    let (mut content, mut applied, mut reached) = (old.to_owned(), Vec::new(), None);
    for (index, edit) in edits {
        let recorded = edit.before.as_ref().map(|before| before.replace("\r\n", "\n"));
        if recorded.as_deref() == Some(old) || edit.delta == Delta::Restore {
            applied.clear();
            old.clone_into(&mut content);
        }
        if let Some(after) = replay::apply(&edit.delta, Some(recorded.as_ref().unwrap_or(&content))) {
            content = after;
            applied.push(*index);
            if is_same_text(&content, new) {
                reached = Some(applied.clone());
            }
        }
    }
    reached
}

/// Editors and commit hooks tidy line ends and blank lines.
fn is_same_text(one: &str, other: &str) -> bool {
    fn lines(text: &str) -> impl Iterator<Item = &str> {
        text.lines().map(str::trim_end).filter(|line| !line.is_empty())
    }
    lines(one).eq(lines(other))
}

/// Whether the step from `old` to `new` brought what the edit wrote, or took what it removed.
fn is_held(edit: &Edit, old: &str, new: &str) -> bool {
    let is_brought = |swap: &Replacement| match has(&swap.old, &swap.new) {
        true => has(old, &swap.old) && !has(new, &swap.old),
        false => has(new, &swap.new) && !has(old, &swap.new),
    };
    match &edit.delta {
        Delta::Create(text) | Delta::Write(text) => brings_most_lines(text, old, new),
        delta => replay::replacements(delta).is_some_and(|swaps| swaps.iter().any(is_brought)),
    }
}

fn has(text: &str, part: &str) -> bool {
    memchr::memmem::find(text.as_bytes(), part.as_bytes()).is_some()
}

fn brings_most_lines(written: &str, old: &str, new: &str) -> bool {
    fn lines(text: &str) -> rustc_hash::FxHashSet<&str> {
        text.lines().map(str::trim).filter(|line| !line.is_empty()).collect()
    }
    let (added, new) = (&lines(written) - &lines(old), lines(new));
    2 * added.intersection(&new).count() > added.len()
}

/// Whether `text` shows what an edit wrote. Nothing if that can't be told.
pub fn shows(text: &str, edit: &Edit) -> Option<bool> {
    let is_made = |swap: &Replacement| match has(&swap.old, &swap.new) {
        true => Some(!has(text, &swap.old)),
        false if has(text, &swap.new) => Some(true),
        false => has(text, &swap.old).then_some(false),
    };
    match &edit.delta {
        Delta::Create(written) | Delta::Write(written) => Some(is_same_text(written, text)),
        Delta::Delete => Some(false),
        delta => is_made(replay::replacements(delta)?.last()?),
    }
}

/// Whether the file is there after the edit, as far as the record says.
pub fn leaves_file(edit: &Edit) -> bool {
    !matches!(edit.delta, Delta::Delete | Delta::Move { .. } | Delta::Restore)
}

fn new_text_length(edit: &Edit) -> usize {
    match &edit.delta {
        Delta::Write(text) => text.len(),
        delta => {
            let swaps = replay::replacements(delta).unwrap_or_default();
            let new_lines = swaps.iter().flat_map(|swap| swap.new.lines().filter(|line| !swap.old.contains(line)));
            new_lines.map(|line| line.trim().len()).sum()
        }
    }
}
