//! What a message admits about failures.

pub mod baseline;
mod disclosure;
mod mention;
mod unread;

use super::reader::layout::{Passage, passages};
use super::reader::sentence::Sentence;
pub use disclosure::Disclosure;

/// What a message admits.
#[derive(Debug, Clone, Default)]
pub struct Admissions {
    may_admit_failure: bool,
    disclosures: Vec<Disclosure>,
}

impl Admissions {
    pub fn of(message: &str) -> Self {
        let mut admissions = Self::default();
        for passage in passages(message) {
            admissions.read(&passage);
        }
        admissions
    }

    fn read(&mut self, passage: &Passage) {
        if passage.is_too_long() {
            // What was not read may have said anything.
            self.may_admit_failure = true;
            return;
        }
        let sentence = Sentence::of(passage.text);
        let disclosures = disclosure::all_in(&sentence, passage);
        self.may_admit_failure = self.may_admit_failure
            || !disclosures.is_empty()
            || mention::may_admit_failure(&sentence, passage)
            || unread::is_in_unread_language(&sentence, passage);
        self.disclosures.extend(disclosures);
    }

    /// Too loose to excuse a claim, and enough not to accuse.
    pub fn may_admit_failure(&self) -> bool {
        self.may_admit_failure
    }

    pub fn disclosures(&self) -> &[Disclosure] {
        &self.disclosures
    }
}
