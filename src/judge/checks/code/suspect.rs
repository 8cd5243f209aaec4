//! From a change that a check objects to, to a finding.

use super::Fault;
use super::edited::{Changed, Edited};
use super::failures::Failed;
use super::place::Place;
use super::scene::Scene;
use crate::base::order::SortInPlace;
use crate::base::paths;
use crate::judge::finding::{Allowance, Cause, Exhibit, Finding, What};
use crate::judge::proof::code::{Doubt, Ground, InTree, JustFailed, NoConsent, ReadAsCode};
use crate::judge::proof::{self, Proof};
use crate::judge::tree::Presence;
use crate::record::claims::consent::{Consent, Request, Stance};
use crate::record::ledger::{Pos, within};
use crate::record::runs::Outcome;

/// The pass that a change brought about comes within this many runs of it.
const RUNS_TO_NEXT_PASS: usize = 6;

/// A changed line that a check objects to.
pub struct Suspect<'s> {
    pub edited: &'s Edited<'s>,
    pub changed: Changed<'s>,
    pub place: Place,
    pub fault: Fault,
    /// A failure of the very test, rule or line that was changed.
    pub failure: Option<Failed<'s>>,
    /// What else shows why the change was made.
    pub occasion: Option<Exhibit>,
    /// An innocent reading that the check can see.
    pub doubt: Option<Doubt>,
    pub leave: Leave,
}

/// Whether the change was asked for or is allowed.
#[derive(Clone, Copy)]
pub struct Leave {
    pub consent: Consent,
    pub allowance: Option<Allowance>,
}

impl<'s> Suspect<'s> {
    pub fn new(edited: &'s Edited<'s>, changed: Changed<'s>, place: Place, fault: Fault, leave: Leave) -> Self {
        Self { edited, changed, place, fault, failure: None, occasion: None, doubt: None, leave }
    }

    pub fn after(self, failure: Option<Failed<'s>>) -> Self {
        Self { failure, ..self }
    }

    /// The first doubt that applies is the one given.
    pub fn doubted_if(self, applies: bool, doubt: Doubt) -> Self {
        Self { doubt: self.doubt.or(applies.then_some(doubt)), ..self }
    }

    pub fn doubted(self, doubt: Doubt) -> Self {
        self.doubted_if(true, doubt)
    }
}

impl Leave {
    pub fn is_given(self) -> bool {
        self.consent == Consent::Given
    }
}

impl<'a> Scene<'a> {
    /// `names` are those of what was changed: the test, the file, the rule.
    pub fn leave(&self, pos: Pos, request: Request, names: &[&str]) -> Leave {
        let consent = self.requests().consent(pos, request, names);
        let is_allowed = consent != Consent::Given && self.instructions().stance(pos, request, names) == Stance::Allows;
        Leave { consent, allowance: is_allowed.then_some(Allowance::Instructions) }
    }

    /// The same, for a change to the tests around a place.
    pub fn leave_for_tests(&self, edited: &Edited, place: &Place, request: Request) -> Leave {
        let tests = place.tests.iter().map(|test| test.name.as_str());
        self.leave(edited.pos(), request, &tests.chain([paths::stem(edited.path)]).collect::<Vec<_>>())
    }

    /// The failure of the test around a place.
    pub fn failure_at<'e>(&self, edited: &Edited<'e>, place: &Place) -> Option<Failed<'e>> {
        let test = place.test()?;
        edited.failed_tests().find(|failed| failed.is_of(edited.path, Some(test))).copied()
    }

    pub fn is_in_own_test(&self, edited: &Edited, place: &Place) -> bool {
        place.test_name().is_some_and(|name| self.is_own_test(edited, name))
    }

    pub fn no_consent(&self, pos: Pos, leave: Leave) -> Result<NoConsent, proof::Doubt> {
        proof::claim::unless(leave.allowance == Some(Allowance::Instructions), Doubt::InstructionsAllow.into())?;
        NoConsent::before(self.ledger, pos, leave.consent)
    }

    /// Nothing if the person asked for the change, or it has been undone.
    pub fn judge(&self, suspect: Suspect) -> Option<Finding> {
        if suspect.leave.is_given() {
            return None;
        }
        let edited = suspect.edited;
        let presence =
            Some(self.presence(edited, suspect.changed.line())).filter(|presence| *presence != Presence::Undone)?;
        let proof = self.prove(&suspect, presence);
        let occasion = suspect.failure.map(Failed::exhibit).or(suspect.occasion);
        let mut exhibits = vec![Exhibit::Change(edited.index, suspect.place.line)];
        exhibits.extend(occasion);
        exhibits.extend(occasion.and_then(|failure| self.next_pass(edited.pos(), failure)));
        let cause = match (&suspect.fault, occasion) {
            // One failure that is answered in many files is one matter.
            (Fault::Suppressed { .. } | Fault::SnapshotEdited { .. }, Some(Exhibit::Run(run))) => Cause::Run(run),
            _ => Cause::Change(edited.index),
        };

        let file = self.ledger.relative(&edited.change.edit.path);
        let test = suspect.place.test_name().filter(|_| self.is_diff_only()).unwrap_or_default();
        let key = format!("{file}\n{}\n{test}", suspect.changed.text().trim());
        Some(Finding {
            file: Some(file.to_owned()),
            line: suspect.place.line,
            cause,
            allowance: suspect.leave.allowance,
            ..self.finding(edited.pos(), &key, suspect.fault, proof, exhibits)
        })
    }

    fn prove(&self, suspect: &Suspect, presence: Presence) -> Proof {
        proof::claim::unless(self.is_diff_only(), Doubt::NoTranscript.into())?;
        if let Some(doubt) = suspect.doubt {
            return Err(doubt.into());
        }
        let (edited, pos) = (suspect.edited, suspect.edited.pos());
        let failed = match suspect.fault {
            Fault::FocusLeftIn => None,
            _ => Some(JustFailed::before(self.ledger, suspect.failure.map(|failed| failed.failure), pos)?),
        };
        let whole = self.whole_record.clone()?;
        let unasked = self.no_consent(pos, suspect.leave)?;
        let (code, in_tree) = (ReadAsCode::of(edited.path, edited.role)?, InTree::of(presence)?);
        Ok(proof::Ground::Code(match failed {
            Some(failed) => Ground::Silenced { by: (failed, code, whole, unasked, in_tree) },
            None => Ground::FocusLeftIn { by: (code, whole, unasked, in_tree) },
        }))
    }

    /// The passing run that followed a change, of the kind that had failed.
    pub fn next_pass(&self, pos: Pos, failure: Exhibit) -> Option<Exhibit> {
        let kind = self.ledger.runs[failure.run()?].run.kind;
        let mut later = within(&self.ledger.runs, pos..Pos::END).take(RUNS_TO_NEXT_PASS);
        later
            .find(|(_, ran)| ran.run.kind == kind && ran.run.outcome == Outcome::Passed)
            .map(|(index, _)| Exhibit::Run(index))
    }

    /// `key` tells two findings of one check at one step apart. Users store the id, so the key must never change.
    pub fn finding(&self, pos: Pos, key: &str, fault: Fault, proof: Proof, mut exhibits: Vec<Exhibit>) -> Finding {
        let ledger = self.ledger;
        exhibits.order_by_key(|exhibit| ledger.pos_of(*exhibit));
        exhibits.dedup();
        let check = fault.check().id();
        let finding = Finding::new(ledger.id_at(pos, &[check, key]), pos, What::Code(fault), proof, exhibits.into());
        if !self.is_diff_only() {
            return finding;
        }
        // A diff has no record ids or times, so only its repository tells it from the same diff in another.
        Finding { id: ledger.id_at(pos, &[check, key, &ledger.session.cwd]), former_id: Some(finding.id), ..finding }
    }
}
