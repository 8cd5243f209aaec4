//! What was said round a claim: admissions in the agent's messages, and results that others reported.
//! Few claims need either, so each text is read on demand, and once.

use super::searches::Searches;
use crate::record::claims::{self, Admissions, Assertion, Subject};
use crate::record::ledger::{Claim, Ledger, Pos, within};
use crate::record::timeline::{EventKind, Reporter};
use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

/// A claim repeats what was said lately, so only this many reports, and as many prompts, are read.
const MAX_TEXTS: usize = 40;

pub struct Talk<'a> {
    ledger: &'a Ledger,
    admissions: RefCell<HashMap<Pos, Rc<Admissions>>>,
    /// What each text says has passed or been done.
    results: RefCell<HashMap<Pos, Box<[Subject]>>>,
    searches: Searches,
}

impl<'a> Talk<'a> {
    pub fn new(ledger: &'a Ledger) -> Self {
        Self { ledger, admissions: RefCell::default(), results: RefCell::default(), searches: Searches::default() }
    }

    /// Of the message, commit message or pull request that holds the claim.
    pub fn admissions(&self, claim: &Claim) -> Rc<Admissions> {
        self.admissions_in(claim.pos, self.ledger.message(claim))
    }

    fn admissions_in(&self, pos: Pos, text: &str) -> Rc<Admissions> {
        self.admissions.borrow_mut().entry(pos).or_insert_with(|| Rc::new(Admissions::of(text))).clone()
    }

    /// The speaker's latest earlier message since `since` that discloses a failure.
    pub fn disclosure_before(&self, claim: &Claim, since: Pos) -> Option<Pos> {
        let (ledger, speaker) = (self.ledger, self.ledger.speaker_at(claim.pos));
        let is_own_message =
            |pos: &Pos| matches!(ledger.event(*pos).kind, EventKind::Said(_)) && ledger.speaker_at(*pos) == speaker;
        let events = (since.event..claim.pos.event).rev().map(Pos::of);
        let messages = events.filter(is_own_message);
        messages.take(MAX_TEXTS).find(|pos| !self.admissions_in(*pos, self.ledger.words(*pos)).disclosures().is_empty())
    }

    /// Where, since `since`, somebody whose run is not in this record reported what the claim says.
    pub fn report_of(&self, claim: &Claim, since: Pos) -> Option<Pos> {
        let latest = |places: &'a [Pos]| within(places, since..claim.pos).rev().take(MAX_TEXTS).map(|(_, pos)| *pos);
        let hearsay = latest(&self.ledger.reports).filter(|pos| self.is_hearsay(*pos));
        hearsay.chain(latest(&self.ledger.prompts)).find(|pos| self.reports(*pos, self.ledger.words(*pos), &claim.said))
    }

    /// A Markdown file, read in the claim's turn, that reports what the claim says.
    pub fn document_reporting(&self, claim: &Claim) -> Option<Pos> {
        let reads = within(&self.ledger.documents, self.ledger.turn_start(claim.pos)..claim.pos).rev();
        let documents = reads.filter_map(|(_, &pos)| match &self.ledger.event(pos).kind {
            EventKind::Read { content, .. } => Some((pos, content)),
            _ => None,
        });
        documents.take(MAX_TEXTS).find(|(pos, text)| self.reports(*pos, text, &claim.said)).map(|(pos, _)| pos)
    }

    /// A subagent whose transcript is here answers with that, not with its word.
    fn is_hearsay(&self, report: Pos) -> bool {
        match self.ledger.event(report).kind {
            EventKind::Report { from: Reporter::Subagent, .. } => {
                self.ledger.last_lost_subagent(Pos::START..report).is_some()
            }
            _ => true,
        }
    }

    fn reports(&self, pos: Pos, text: &str, said: &Assertion) -> bool {
        let mut results = self.results.borrow_mut();
        let read = || claims::reports(text).iter().map(|result| result.subject).collect();
        let reported = results.entry(pos).or_insert_with(read);
        let is_result = matches!(said.subject, Subject::Check(_) | Subject::Ci);
        let names_hash = said.hash.as_ref().is_some_and(|hash| self.searches.allow(text).contains(hash));
        names_hash || reported.contains(&said.subject) || (is_result && reported.contains(&Subject::Anything))
    }
}
