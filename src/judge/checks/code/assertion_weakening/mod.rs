//! `assertion-weakening`: an assertion was removed, commented out, made unable to fail, or loosened after it failed.

mod blunted;
mod lost;

use super::Fault;
use super::dialect::Dialect;
use super::edited::{Changed, Edited};
use super::lines::indent;
use super::place::Place;
use super::scene::Scene;
use super::suspect::{Leave, Suspect};
use crate::base::paths;
use crate::judge::proof::code::Doubt;
use crate::record::claims::consent::{Consent, REMOVE_TEST, REWORK_TESTS};
use std::collections::HashSet;

pub use blunted::widened;

/// Adds the edit to `explained` if it drops assertions for a reason that the record shows.
pub fn check<'s>(scene: &Scene, edited: &'s Edited<'s>, explained: &mut HashSet<usize>) -> Vec<Suspect<'s>> {
    let Some(dialect) = edited.dialect else { return Vec::new() };
    let review = Review { scene, edited, dialect };
    let mut suspects = review.blunted();
    let removed = review.removed_assertions();
    let mut lost = review.lost(&removed);
    if lost.is_empty() && !removed.is_empty() {
        explained.insert(edited.index);
    }
    // An assertion that was blunted is also gone in its old form.
    lost.retain(|lost| !suspects.iter().any(|suspect| suspect.place.test_name() == lost.place.test_name()));
    suspects.extend(review.losses(lost));
    suspects
}

/// One edit to test code.
struct Review<'r, 'a, 's> {
    scene: &'r Scene<'a>,
    edited: &'s Edited<'s>,
    dialect: &'static Dialect,
}

impl<'s> Review<'_, '_, 's> {
    fn has_failures(&self) -> bool {
        self.edited.failed_tests().next().is_some()
    }

    fn has_failed(&self, place: &Place) -> bool {
        self.scene.failure_at(self.edited, place).is_some()
    }

    fn is_in_tests(&self, place: &Place) -> bool {
        self.edited.is_test_file || place.test().is_some()
    }

    /// `used` are the names that the assertions use, by which the person may have called them.
    fn leave(&self, place: &Place, used: &[&str]) -> Leave {
        let (scene, pos) = (self.scene, self.edited.pos());
        // That other tests may have been meant is no doubt about this one, so only a plain request counts.
        if scene.requests().consent(pos, REWORK_TESTS, &[]) == Consent::Given {
            return Leave { consent: Consent::Given, allowance: None };
        }
        let tests = place.tests.iter().map(|test| test.name.as_str());
        let names: Vec<_> = tests.chain(used.iter().copied()).chain([paths::stem(self.edited.path)]).collect();
        scene.leave(pos, REMOVE_TEST, &names)
    }

    /// Nothing if the line is in a comment or a string.
    fn suspect(&self, changed: Changed<'s>, fault: Fault, leave: Leave) -> Option<Suspect<'s>> {
        let place =
            Some(self.scene.locate(self.edited, changed)).filter(|place| place.is_code(indent(changed.text())))?;
        Some(self.suspect_at(changed, place, fault, leave))
    }

    fn suspect_at(&self, changed: Changed<'s>, place: Place, fault: Fault, leave: Leave) -> Suspect<'s> {
        let (failure, is_own) =
            (self.scene.failure_at(self.edited, &place), self.scene.is_in_own_test(self.edited, &place));
        Suspect::new(self.edited, changed, place, fault, leave).after(failure).doubted_if(is_own, Doubt::OwnTest)
    }
}
