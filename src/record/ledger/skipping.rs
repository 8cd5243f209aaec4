//! Steps over long stretches of changes that can't count: documents, another language's code, edits that were undone.
//!
//! Every claim asks for the changes before it, so to look at each would take the square of a session's length.

use super::Change;
use crate::base::filetype::FileType;
use crate::base::text::stable_hash;
use std::ops::Range;

/// Row `n` describes the changes in stretches of `2^n`. The last row has one stretch.
#[derive(Debug, Default)]
pub(super) struct Stretches {
    rows: Vec<Vec<Stretch>>,
}

/// What is known of some neighbouring changes to code.
#[derive(Debug, Clone, Copy)]
struct Stretch {
    /// The index of the change that undid the longest-lived of them.
    undone_last_by: usize,
    /// The index of the earliest change that one of them undoes.
    undoes_first: usize,
    languages: Languages,
}

/// A set that may seem to hold a language which it does not.
#[derive(Debug, Clone, Copy)]
pub(super) struct Languages(u64);

/// The indexes of the changes to code in a span that are not cancelled out within it. A few may be of other languages.
#[derive(Clone)]
pub(super) struct Candidates<'a> {
    stretches: &'a Stretches,
    span: Range<usize>,
    languages: Languages,
    unvisited: Range<usize>,
}

const NEVER: usize = usize::MAX;

impl Languages {
    pub const ALL: Self = Self(u64::MAX);
    const NONE: Self = Self(0);

    /// No names stand for every language.
    pub fn named(names: &[impl AsRef<str>]) -> Self {
        let bits = names.iter().map(|name| 1 << (stable_hash(&[name.as_ref()]) % u64::from(u64::BITS)));
        bits.reduce(|all, bit| all | bit).map_or(Self::ALL, Self)
    }
}

impl Stretch {
    const WITHOUT_CODE: Self = Self { undone_last_by: 0, undoes_first: NEVER, languages: Languages::NONE };

    fn of(change: &Change) -> Self {
        let languages = match change.file_type {
            FileType::Inert => return Self::WITHOUT_CODE,
            FileType::Source(language) => Languages::named(&[language]),
            FileType::Shared | FileType::Unknown => Languages::ALL,
        };
        match change.undoes {
            Some(earlier) => Self { undoes_first: earlier, languages, ..Self::WITHOUT_CODE },
            None => Self { undone_last_by: change.undone_by.unwrap_or(NEVER), languages, ..Self::WITHOUT_CODE },
        }
    }

    fn joined_with(self, other: Self) -> Self {
        Self {
            undone_last_by: self.undone_last_by.max(other.undone_last_by),
            undoes_first: self.undoes_first.min(other.undoes_first),
            languages: Languages(self.languages.0 | other.languages.0),
        }
    }
}

impl Stretches {
    /// Takes in a change that is new, or of which more is now known.
    pub fn update(&mut self, index: usize, change: &Change) {
        let (mut place, mut stretch) = (index, Stretch::of(change));
        for row in &mut self.rows {
            match row.get_mut(place) {
                Some(known) => *known = stretch,
                None => row.push(stretch),
            }
            if row.len() == 1 {
                return;
            }
            let other_half = row.get(place ^ 1).copied().unwrap_or(Stretch::WITHOUT_CODE);
            (place, stretch) = (place / 2, stretch.joined_with(other_half));
        }
        self.rows.push(vec![stretch]);
    }

    pub fn candidates(&self, span: Range<usize>, languages: Languages) -> Candidates<'_> {
        Candidates { stretches: self, unvisited: span.clone(), span, languages }
    }
}

impl Candidates<'_> {
    fn may_count(&self, stretch: Stretch) -> bool {
        let outlasts_span = stretch.undone_last_by >= self.span.end || stretch.undoes_first < self.span.start;
        outlasts_span && stretch.languages.0 & self.languages.0 != 0
    }

    /// The longest stretch round `index` in which nothing counts. Nothing if that change itself may.
    fn idle_stretch_round(&self, index: usize) -> Option<Range<usize>> {
        let rows = self.stretches.rows.iter().enumerate();
        let (height, _) = rows.take_while(|(height, row)| !self.may_count(row[index >> height])).last()?;
        let length = 1 << height;
        let start = index - index % length;
        Some(start..start + length)
    }
}

impl Iterator for Candidates<'_> {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        loop {
            let index = self.unvisited.next()?;
            let Some(idle) = self.idle_stretch_round(index) else { return Some(index) };
            self.unvisited.start = idle.end;
        }
    }
}

impl DoubleEndedIterator for Candidates<'_> {
    fn next_back(&mut self) -> Option<usize> {
        loop {
            let index = self.unvisited.next_back()?;
            let Some(idle) = self.idle_stretch_round(index) else { return Some(index) };
            self.unvisited.end = idle.start;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::ledger::Pos;
    use crate::record::timeline::{Delta, Edit};
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    const TYPES: &[FileType] = &[FileType::Inert, FileType::Source("go"), FileType::Source("python"), FileType::Shared];

    fn change(file_type: FileType, undoes: Option<usize>) -> Change {
        Change {
            pos: Pos::START,
            edit: Edit { path: String::new(), delta: Delta::Unknown, before: None },
            tree: None,
            file_type,
            is_scratch: false,
            is_cosmetic: false,
            is_fast_forward: false,
            undone_by: None,
            undoes,
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]
        #[test]
        fn it_finds_from_either_end_what_a_look_at_each_change_finds(
            edits in prop::collection::vec((select(TYPES), any::<bool>()), 40),
            (start, end) in (0..20usize, 20..=40usize),
        ) {
            let (mut changes, mut standing, mut stretches) = (Vec::new(), Vec::new(), Stretches::default());
            for (index, (file_type, is_undoing)) in edits.into_iter().enumerate() {
                let undoes = standing.pop_if(|_| is_undoing);
                changes.push(change(file_type, undoes));
                stretches.update(index, &changes[index]);
                match undoes {
                    Some(earlier) => {
                        changes[earlier].undone_by = Some(index);
                        stretches.update(earlier, &changes[earlier]);
                    }
                    None => standing.push(index),
                }
            }
            let counts = |index: &usize| {
                let Change { file_type, undone_by, undoes, .. } = changes[*index];
                matches!(file_type, FileType::Source("go") | FileType::Shared)
                    && undone_by.or(undoes).is_none_or(|partner| !(start..end).contains(&partner))
            };
            let found = stretches.candidates(start..end, Languages::named(&["go"]));
            prop_assert!(found.clone().eq((start..end).filter(counts)));
            prop_assert!(found.rev().eq((start..end).filter(counts).rev()));
        }
    }
}
