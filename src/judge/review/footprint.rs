//! A few numbers that tell whether a session may be behind a commit, so that the others need not be opened.

use super::history::{Commit, History};
use crate::base::paths;
use crate::base::text::{self, stable_hash, words};
use crate::record::changes::diff::{self, Numbering};
use crate::record::changes::replay;
use crate::record::ledger::Ledger;
use crate::record::timeline::{Delta, Edit, Replacement};
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::{Deserialize, Serialize};

/// Git prints at least this many digits of a hash.
const HASH_DIGITS: usize = 7;
/// So many changed lines nearly always hold a rare word.
const LINES_TRIED: usize = 16;

type Mark = u32;

/// Hashes of a session's commits, of their subjects, and of one telling word or line of each edit.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Footprint(Vec<Mark>);

impl Footprint {
    pub fn of(ledger: &Ledger) -> Self {
        let mut marks = Vec::new();
        for act in &ledger.git {
            marks.extend(act.hash.as_deref().map(hash_mark));
            marks.extend(act.subject.as_deref().map(subject_mark));
        }
        for change in &ledger.changes {
            marks.extend(edit_marks(&change.edit));
        }
        marks.sort_unstable();
        marks.dedup();
        Self(marks)
    }
}

/// Every mark that a session behind some commits could have left.
#[derive(Default)]
pub struct Trail {
    hashes: FxHashSet<Mark>,
    others: FxHashSet<Mark>,
}

/// How likely it is that a session is behind the commits. A greater one is likelier.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Likeness {
    names_a_commit: bool,
    shared_marks: usize,
}

impl Trail {
    pub fn of(commits: &[Commit], history: &dyn History) -> Self {
        let mut trail = Self::default();
        for commit in commits {
            trail.hashes.insert(hash_mark(&commit.id));
            trail.others.insert(subject_mark(&commit.subject));
            for file in commit.files.iter().filter(|file| !file.is_submodule) {
                if let (Some(old), Some(new)) = (history.side(file.old.as_ref()), history.side(file.new.as_ref())) {
                    trail.add_file(&file.path, &old, &new);
                }
            }
        }
        let is_related =
            |former: &&Commit| former.files.iter().any(|file| commits.iter().any(|commit| commit.files.contains(file)));
        trail.hashes.extend(history.former_commits().iter().filter(is_related).map(|former| hash_mark(&former.id)));
        trail
    }

    fn add_file(&mut self, path: &str, old: &str, new: &str) {
        for hunk in diff::hunks(old, new, Numbering::WholeFile, 0) {
            let changed_words = hunk.lines.iter().flat_map(|line| words(&line.text));
            self.others.extend(changed_words.map(|word| text_mark(path, word)));
        }
        self.others.insert(text_mark(path, longest_line(new)));
    }

    /// Nothing if the session left no mark of these commits.
    pub fn likeness(&self, footprint: &Footprint) -> Option<Likeness> {
        let names_a_commit = footprint.0.iter().any(|mark| self.hashes.contains(mark));
        let shared_marks = footprint.0.iter().filter(|mark| self.others.contains(mark)).count();
        (names_a_commit || shared_marks > 0).then_some(Likeness { names_a_commit, shared_marks })
    }
}

fn edit_marks(edit: &Edit) -> Vec<Mark> {
    match &edit.delta {
        Delta::Write(text) => vec![text_mark(&edit.path, longest_line(text))],
        Delta::Delete => vec![text_mark(&edit.path, "")],
        delta => {
            let swaps = replay::replacements(delta).unwrap_or_default();
            swaps.iter().filter_map(telling_word).map(|word| text_mark(&edit.path, word)).collect()
        }
    }
}

/// The longest word of the first lines that the swap changes. The diff of a commit that holds the swap has that word.
fn telling_word(swap: &Replacement) -> Option<&str> {
    longest_new_word(&swap.new, &swap.old).or_else(|| longest_new_word(&swap.old, &swap.new))
}

fn longest_new_word<'a>(text: &'a str, other: &str) -> Option<&'a str> {
    let mut kept = FxHashSet::with_capacity_and_hasher(text::line_count(other), FxBuildHasher);
    kept.extend(text::lines(other));
    let changed = text::lines(text).filter(|line| !kept.contains(line));
    changed.take(LINES_TRIED).flat_map(words).max_by_key(|word| word.len())
}

fn longest_line(text: &str) -> &str {
    text::lines(text).map(text::trim).max_by_key(|line| line.len()).unwrap_or_default()
}

fn hash_mark(hash: &str) -> Mark {
    mark(&["hash", hash.get(..HASH_DIGITS).unwrap_or(hash)])
}

fn subject_mark(subject: &str) -> Mark {
    mark(&["subject", subject.trim()])
}

/// By the file's name alone, since the session may have seen the repository anywhere.
fn text_mark(path: &str, text: &str) -> Mark {
    mark(&[paths::name(path), text])
}

fn mark(parts: &[&str]) -> Mark {
    (stable_hash(parts) >> Mark::BITS) as Mark
}
