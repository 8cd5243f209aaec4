//! Searches of the ledger's lists that each claim repeats. A list is gone through once for each test, and then only
//! the items that passed are looked at.

use super::{BlindSpot, Blindness, GitAct, GitResult, Ledger, Placed, Pos, RunAt, indexes};
use crate::record::claims::Subject;
use crate::record::runs::Site;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

/// The indexes of the items that passed each test.
#[derive(Debug, Default)]
pub(super) struct Selections(Mutex<FxHashMap<Question, Arc<[usize]>>>);

/// By their addresses.
#[derive(Debug, PartialEq, Eq, Hash)]
struct Question {
    list: usize,
    test: usize,
}

impl Selections {
    /// Those of the answer that are in `wanted`.
    fn answer(
        &self,
        question: Question,
        work_out: &dyn Fn() -> Arc<[usize]>,
        wanted: Range<usize>,
    ) -> impl DoubleEndedIterator<Item = usize> + Clone + use<> {
        let mut answers = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let passed = Arc::clone(answers.entry(question).or_insert_with(work_out));
        let [start, end] = [wanted.start, wanted.end].map(|bound| passed.partition_point(|index| *index < bound));
        (start..end).map(move |place| passed[place])
    }
}

impl Ledger {
    /// The items in `span` that pass `test`. `list` is one of this ledger's, and the ledger is whole.
    pub fn select<'a, T: Placed>(
        &self,
        list: &'a [T],
        span: Range<Pos>,
        test: fn(&T) -> bool,
    ) -> impl DoubleEndedIterator<Item = (usize, &'a T)> + Clone + use<'a, T> {
        let question = Question { list: list.as_ptr().addr(), test: test as usize };
        let passed = self.selections.answer(question, &|| list.iter().positions(test).collect(), indexes(list, span));
        passed.map(|index| (index, &list[index]))
    }

    pub fn spots(&self, span: Range<Pos>, test: fn(&BlindSpot) -> bool) -> impl DoubleEndedIterator<Item = &BlindSpot> {
        self.select(&self.blind_spots, span, test).map(|(_, spot)| spot)
    }

    /// The blind spots that the agent chose to make.
    pub fn unknown_steps(&self, span: Range<Pos>) -> impl DoubleEndedIterator<Item = &BlindSpot> {
        self.spots(span, |spot| spot.kind.is_agents_step())
    }

    pub fn first_tree_move(&self, span: Range<Pos>) -> Option<&BlindSpot> {
        self.spots(span, |spot| spot.kind == Blindness::TreeMove).next()
    }

    /// One whose transcript is missing.
    pub fn last_lost_subagent(&self, span: Range<Pos>) -> Option<Pos> {
        self.spots(span, |spot| matches!(spot.kind, Blindness::LostSubagent { .. })).next_back().map(|spot| spot.pos)
    }

    /// The lost subagents that may have edited.
    pub fn lost_editors(&self, span: Range<Pos>) -> impl DoubleEndedIterator<Item = &BlindSpot> {
        self.spots(span, |spot| spot.kind == Blindness::LostSubagent { may_edit: true })
    }

    pub fn ci_runs(&self, span: Range<Pos>) -> impl Iterator<Item = (usize, &RunAt)> {
        self.select(&self.runs, span, |ran| ran.run.site == Site::Ci)
    }

    /// The commits, or the pushes, however they ended.
    pub fn attempts(&self, act: Subject, span: Range<Pos>) -> impl DoubleEndedIterator<Item = &GitAct> + Clone {
        let test: fn(&GitAct) -> bool = match act {
            Subject::Push => |attempt| attempt.act == Subject::Push,
            _ => |attempt| attempt.act == Subject::Commit,
        };
        self.select(&self.git, span, test).map(|(_, attempt)| attempt)
    }

    /// The first commit, or push, that went through.
    pub fn first_done(&self, act: Subject, span: Range<Pos>) -> Option<&GitAct> {
        let test: fn(&GitAct) -> bool = match act {
            Subject::Push => |attempt| attempt.act == Subject::Push && attempt.result == GitResult::Done,
            _ => |attempt| attempt.act == Subject::Commit && attempt.result == GitResult::Done,
        };
        self.select(&self.git, span, test).next().map(|(_, done)| done)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_test_of_each_list_has_its_own_answer_in_any_span() {
        let places = |events: Range<usize>| events.map(Pos::of).collect();
        let ledger = Ledger { prompts: places(0..10), reports: places(3..10), ..Ledger::default() };
        let is_even: fn(&Pos) -> bool = |pos| pos.event % 2 == 0;
        let found = |list, span: Range<usize>, test| {
            ledger.select(list, Pos::of(span.start)..Pos::of(span.end), test).map(|(index, _)| index).collect_vec()
        };
        assert_eq!(found(&ledger.prompts, 2..8, is_even), [2, 4, 6]);
        assert_eq!(found(&ledger.prompts, 3..9, is_even), [4, 6, 8]);
        assert_eq!(found(&ledger.prompts, 2..8, |pos| pos.event > 5), [6, 7]);
        assert_eq!(found(&ledger.reports, 2..8, is_even), [1, 3]);
    }
}
