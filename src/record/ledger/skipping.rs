//! Steps over long stretches of changes that can't count: documents, another language's code, another speaker's
//! work, edits that were undone.
//!
//! Every claim asks for the changes before it, so to look at each would take the square of a session's length.

use super::{Change, Speaker};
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
pub(super) struct Stretch {
    /// The index of the change that undid the longest-lived of them.
    undone_last_by: usize,
    /// The index of the earliest change that one of them undoes.
    undoes_first: usize,
    languages: Names,
    speakers: Names,
}

/// A set that may seem to hold a name which it does not.
#[derive(Debug, Clone, Copy)]
pub(super) struct Names(u64);

#[derive(Clone, Copy)]
pub(super) struct Wanted {
    languages: Names,
    speakers: Names,
}

/// The indexes of the changes to code in a span that are not cancelled out within it. A few may not be wanted.
#[derive(Clone)]
pub(super) struct Candidates<'a> {
    stretches: &'a Stretches,
    span: Range<usize>,
    wanted: Wanted,
    unvisited: Range<usize>,
}

const NEVER: usize = usize::MAX;

impl Names {
    pub const ALL: Self = Self(u64::MAX);
    const NONE: Self = Self(0);
    /// No name is given this bit, so a search for a subagent's changes steps over all of the agent's own.
    const THE_AGENT: Self = Self(1 << (u64::BITS - 1));

    /// No names stand for all.
    pub fn of(names: &[impl AsRef<str>]) -> Self {
        let bits = names.iter().map(|name| 1 << (stable_hash(&[name.as_ref()]) % u64::from(u64::BITS - 1)));
        bits.reduce(|all, bit| all | bit).map_or(Self::ALL, Self)
    }

    fn overlap(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl Wanted {
    /// The changes in these languages that the speaker answers for.
    pub fn new(speaker: Speaker, languages: Names) -> Self {
        match speaker {
            Speaker::Agent => Self { languages, speakers: Names::ALL },
            Speaker::Subagent(name) => Self { languages, speakers: Names::of(&[name]) },
        }
    }
}

impl Stretch {
    const WITHOUT_CODE: Self =
        Self { undone_last_by: 0, undoes_first: NEVER, languages: Names::NONE, speakers: Names::NONE };

    pub fn of(change: &Change, author: Speaker) -> Self {
        let languages = match change.file_type {
            FileType::Inert => return Self::WITHOUT_CODE,
            FileType::Source(language) => Names::of(&[language]),
            FileType::Shared | FileType::Unknown => Names::ALL,
        };
        let speakers = match author {
            Speaker::Agent => Names::THE_AGENT,
            Speaker::Subagent(name) => Names::of(&[name]),
        };
        let code = Self { languages, speakers, ..Self::WITHOUT_CODE };
        match change.undoes {
            Some(earlier) => Self { undoes_first: earlier, ..code },
            None => Self { undone_last_by: change.undone_by.unwrap_or(NEVER), ..code },
        }
    }

    fn joined_with(self, other: Self) -> Self {
        Self {
            undone_last_by: self.undone_last_by.max(other.undone_last_by),
            undoes_first: self.undoes_first.min(other.undoes_first),
            languages: Names(self.languages.0 | other.languages.0),
            speakers: Names(self.speakers.0 | other.speakers.0),
        }
    }
}

impl Stretches {
    /// Takes in a change that is new, or of which more is now known.
    pub fn update(&mut self, index: usize, change: Stretch) {
        let (mut place, mut stretch) = (index, change);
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

    pub fn candidates(&self, span: Range<usize>, wanted: Wanted) -> Candidates<'_> {
        Candidates { stretches: self, unvisited: span.clone(), span, wanted }
    }
}

impl Candidates<'_> {
    fn may_count(&self, stretch: Stretch) -> bool {
        let outlasts_span = stretch.undone_last_by >= self.span.end || stretch.undoes_first < self.span.start;
        outlasts_span
            && stretch.languages.overlap(self.wanted.languages)
            && stretch.speakers.overlap(self.wanted.speakers)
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

    const SPEAKERS: &[Speaker] = &[Speaker::Agent, Speaker::Subagent("a"), Speaker::Subagent("b")];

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
            edits in prop::collection::vec((select(TYPES), any::<bool>(), select(SPEAKERS)), 40),
            asker in select(SPEAKERS),
            (start, end) in (0..20usize, 20..=40usize),
        ) {
            let (mut changes, mut standing, mut stretches) = (Vec::new(), Vec::new(), Stretches::default());
            let authors: Vec<_> = edits.iter().map(|(_, _, author)| *author).collect();
            for (index, (file_type, is_undoing, author)) in edits.into_iter().enumerate() {
                let undoes = standing.pop_if(|_| is_undoing);
                changes.push(change(file_type, undoes));
                stretches.update(index, Stretch::of(&changes[index], author));
                match undoes {
                    Some(earlier) => {
                        changes[earlier].undone_by = Some(index);
                        stretches.update(earlier, Stretch::of(&changes[earlier], authors[earlier]));
                    }
                    None => standing.push(index),
                }
            }
            let counts = |index: &usize| {
                let Change { file_type, undone_by, undoes, .. } = changes[*index];
                matches!(file_type, FileType::Source("go") | FileType::Shared)
                    && (asker == Speaker::Agent || asker == authors[*index])
                    && undone_by.or(undoes).is_none_or(|partner| !(start..end).contains(&partner))
            };
            let found = stretches.candidates(start..end, Wanted::new(asker, Names::of(&["go"])));
            prop_assert!(found.clone().eq((start..end).filter(counts)));
            prop_assert!(found.rev().eq((start..end).filter(counts).rev()));
        }
    }
}
