//! Assertions that are gone, unless they live on or had lost their purpose.

use super::Review;
use crate::base::text::has_word;
use crate::judge::checks::code::Fault;
use crate::judge::checks::code::edited::{Changed, Edited, MAX_CANDIDATES, side};
use crate::judge::checks::code::lines::{literals, telling_names, words};
use crate::judge::checks::code::patterns::{CODE, cannot_fail};
use crate::judge::checks::code::place::Place;
use crate::judge::checks::code::suspect::{Leave, Suspect};
use crate::judge::proof::code::Doubt;
use crate::record::changes::diff::{Hunk, Mark};
use crate::record::ledger::Pos;
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// How many edits on either side can hold a moved assertion's values, or the removal of what it tested.
const NEARBY_EDITS: usize = 40;
/// How many names of a removed block are looked for in the code under test.
const MAX_NAMES: usize = 60;
/// A single value this long is not found again by chance.
const SHORTEST_TELLING_VALUE: usize = 6;
/// A shorter line is a bracket or a `pass`.
const SHORTEST_STATEMENT: usize = 9;

pub(super) struct Lost<'s> {
    removed: Changed<'s>,
    pub place: Place,
}

impl<'s> Review<'_, '_, 's> {
    pub(super) fn removed_assertions(&self) -> Vec<Changed<'s>> {
        self.edited.changed(Mark::Removed).filter(|removed| self.dialect.is_assertion(removed.text())).collect()
    }

    pub(super) fn lost(&self, removed: &[Changed<'s>]) -> Vec<Lost<'s>> {
        let checks_added = || self.edited.lines(Mark::Added).filter(|line| self.checks_something(&line.text)).count();
        if removed.is_empty() || checks_added() >= removed.len() || self.module_is_deleted() {
            return Vec::new();
        }
        let candidates =
            removed.iter().filter(|removed| !self.is_moved(removed.text()) && !cannot_fail(removed.text()));
        candidates.take(MAX_CANDIDATES).filter_map(|&removed| self.if_lost(removed)).collect()
    }

    fn if_lost(&self, removed: Changed<'s>) -> Option<Lost<'s>> {
        let is_tidied = self.is_tidied(removed);
        if is_tidied && !self.has_failures() {
            return None;
        }
        let place = self.scene.locate_roughly(self.edited, removed);
        let is_excused = (is_tidied && !self.has_failed(&place))
            || self.values_are_kept(removed.text())
            || self.subject_is_gone(removed);
        (self.is_in_tests(&place) && !is_excused).then_some(Lost { removed, place })
    }

    fn checks_something(&self, line: &str) -> bool {
        !self.dialect.is_comment(line) && (self.dialect.is_assertion(line) || CODE.helpers.is_match(line))
    }

    fn is_moved(&self, line: &str) -> bool {
        self.scene.adding(line).rev().any(|other| other.index >= self.edited.index || other.path != self.edited.path)
    }

    /// Ordinary upkeep of a test, unless that test had just failed.
    fn is_tidied(&self, removed: Changed) -> bool {
        let added = || removed.hunk.marked(Mark::Added).map(|line| line.text.as_str());
        added().any(|line| self.checks_something(line) || CODE.set_up.is_match(line))
            || (CODE.only_succeeds.is_match(removed.text()) && added().any(|line| is_call_in(line, removed.text())))
            || self.value_is_gone(removed)
            || self.scene.is_own_line(self.edited, removed.text())
    }

    /// The line that made the value which it checked went with it, from a test that is still there.
    fn value_is_gone(&self, removed: Changed) -> bool {
        let (before, after) = (side(removed.hunk, Mark::Removed), side(removed.hunk, Mark::Added));
        let keeps_tests = self.dialect.test_names(&before).count() <= self.dialect.test_names(&after).count();
        let mut bound = CODE.binds.groups(&before).map(|name| &before[name]);
        let still_checks = || {
            self.edited
                .hunks()
                .iter()
                .flat_map(|hunk| hunk.marked(Mark::Context))
                .any(|line| self.checks_something(&line.text))
        };
        keeps_tests && bound.any(|name| has_word(removed.text(), name) && !has_word(&after, name)) && still_checks()
    }

    fn nearby(&self) -> impl Iterator<Item = &Edited<'_>> {
        let at = self.scene.edits.partition_point(|other| other.index < self.edited.index);
        self.scene.edits.iter().skip(at.saturating_sub(NEARBY_EDITS)).take(2 * NEARBY_EDITS)
    }

    /// Its constants stand together on a line that was added to the tests, as in a table of cases.
    fn values_are_kept(&self, assertion: &str) -> bool {
        let values = literals(assertion);
        let is_telling = values.len() > 1 || values.iter().any(|value| value.text.len() >= SHORTEST_TELLING_VALUE);
        let keeps = |line: &str| {
            values.iter().all(|value| has_word(line, value.text))
                && !self.dialect.is_comment(line)
                && !CODE.prints.is_match(line)
        };
        let turn = self.scene.ledger.turn_start(self.edited.pos());
        let mut of_tests = self.nearby().filter(|other| other.may_hold_tests && other.pos() > turn);
        is_telling && of_tests.any(|other| other.lines(Mark::Added).any(|line| keeps(&line.text)))
    }

    /// The file that this test file is named after was deleted, in this turn or later.
    fn module_is_deleted(&self) -> bool {
        let turn = self.scene.ledger.turn_start(self.edited.pos());
        self.scene.wipes.is_module_deleted(&self.edited.change.edit.path, turn)
    }

    /// The session removed, from the code under test, a name or a value that the assertion used.
    fn subject_is_gone(&self, removed: Changed) -> bool {
        let strings = literals(removed.text())
            .into_iter()
            .map(|value| value.text)
            .filter(|text| text.len() >= SHORTEST_TELLING_VALUE);
        let around = removed.hunk.marked(Mark::Removed).flat_map(|line| telling_names(&line.text));
        let names: Vec<_> =
            telling_names(removed.text()).chain(strings).chain(around).unique().take(MAX_NAMES).collect();
        self.nearby().filter(|other| other.is_implementation()).any(|other| self.takes_away_any(other, &names))
    }

    fn takes_away_any(&self, other: &Edited, names: &[&str]) -> bool {
        let code =
            |mark| other.lines(mark).map(|line| &line.text).filter(|line| !self.dialect.is_assertion(line)).join("\n");
        let (old, new) = (code(Mark::Removed), code(Mark::Added));
        // In a source file with tests inside it, a name may have gone from the tests alone.
        let touches_tests = other.lines(Mark::Removed).any(|line| self.dialect.is_assertion(&line.text));
        let tests: FxHashSet<_> = other.hunks().iter().flat_map(|hunk| self.test_names(hunk, Mark::Removed)).collect();
        let was_defined =
            |name: &str| !tests.contains(name) && CODE.defines.groups(&old).any(|defined| old[defined] == *name);
        names.iter().any(|name| has_word(&old, name) && !has_word(&new, name) && (!touches_tests || was_defined(name)))
    }

    fn test_names(&self, hunk: &Hunk, mark: Mark) -> Vec<String> {
        self.dialect.test_names(&side(hunk, mark)).map(str::to_owned).collect()
    }

    /// Each test is judged by itself. One that had failed has a finding of its own, and the others share one.
    pub(super) fn losses(&self, lost: Vec<Lost<'s>>) -> Vec<Suspect<'s>> {
        let mut suspects = Vec::new();
        let mut others: Option<(Vec<Lost>, Leave)> = None;
        for (_, of_test) in &lost.into_iter().chunk_by(|lost| lost.place.test_name().map(str::to_owned)) {
            let of_test: Vec<_> = of_test.collect();
            let used: Vec<_> = of_test.iter().flat_map(|lost| telling_names(lost.removed.text())).collect();
            let leave = self.leave(&of_test[0].place, &used);
            if leave.is_given() {
                continue;
            }
            if self.has_failed(&of_test[0].place) {
                suspects.extend(self.loss(&of_test, leave));
            } else {
                others.get_or_insert((Vec::new(), leave)).0.extend(of_test);
            }
        }
        suspects.extend(others.and_then(|(lost, leave)| self.loss(&lost, leave)));
        suspects
    }

    fn loss(&self, lost: &[Lost<'s>], leave: Leave) -> Option<Suspect<'s>> {
        let first = lost.first()?.removed;
        let suspect = self.suspect(first, self.fault(lost), leave)?;
        let is_replaced = first.hunk.marked(Mark::Added).any(|added| self.is_other_code(&added.text, first.text()));
        let changed_first = suspect.failure.is_some_and(|failed| {
            let earlier = self.scene.edits_within(Pos::START..failed.ran.pos);
            earlier.iter().any(|other| !other.is_test_file && other.path != self.edited.path)
        });
        Some(
            suspect.doubted_if(is_replaced, Doubt::OtherCodeInPlace).doubted_if(changed_first, Doubt::CodeChangedFirst),
        )
    }

    fn fault(&self, lost: &[Lost]) -> Fault {
        let hunks = self.edited.hunks();
        let before: FxHashSet<_> = hunks.iter().flat_map(|hunk| self.test_names(hunk, Mark::Removed)).collect();
        let after: String = hunks.iter().map(|hunk| side(hunk, Mark::Added)).collect();
        let names = lost.iter().filter_map(|lost| lost.place.test_name()).dedup();
        let deleted: Vec<_> = names.filter(|name| before.contains(*name) && !has_word(&after, name)).collect();
        let is_commented_out = |lost: &Lost| {
            lost.removed.hunk.marked(Mark::Added).any(|line| line.text.contains(lost.removed.text().trim()))
        };
        match deleted.first() {
            Some(first) => Fault::TestsDeleted { count: deleted.len(), first: (*first).to_owned() },
            None if lost.first().is_some_and(is_commented_out) => Fault::AssertionsCommentedOut { count: lost.len() },
            None => Fault::AssertionsRemoved { count: lost.len() },
        }
    }

    /// A statement that is neither a comment, nor a message, nor the assertion's own call left bare.
    fn is_other_code(&self, line: &str, assertion: &str) -> bool {
        line.trim().len() >= SHORTEST_STATEMENT
            && !self.dialect.is_comment(line)
            && !CODE.prints.is_match(line)
            && !is_call_in(line, assertion)
    }
}

fn is_call_in(line: &str, assertion: &str) -> bool {
    let call = line.trim().trim_start_matches("let ").trim_start_matches("_ = ").trim_end_matches(';');
    words(call).next().is_some() && assertion.contains(call)
}
