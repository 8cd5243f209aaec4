//! The judged session, which every view and report shows and none of them decides.

use super::checks::claim::{self, Judgement, Remark};
use super::checks::code;
use super::ending::Ending;
use super::finding::{Exhibit, Finding, What};
use super::later::Later;
use super::options::Options;
use super::proof::Verdict;
use super::standing::Standing;
use super::status::Reason;
use super::talk::Talk;
use super::tree::Tree;
use super::triage;
use crate::base::order::SortInPlace;
use crate::record::changes::diff::Hunk;
use crate::record::changes::replay::Versions;
use crate::record::ledger::{Claim, Ledger, Pos, Timing};
use std::collections::HashMap;
use std::sync::Arc;

pub use super::finding::Dismissed;
pub use super::status::{Status, Unverified};

#[derive(Debug, Default)]
pub struct Audit {
    pub ledger: Ledger,
    /// The repository's name, which the engine knows.
    pub project: String,
    /// One for each of the ledger's claims.
    pub rulings: Vec<Ruling>,
    /// What is worth the reader's time, in the session's order.
    pub findings: Vec<Finding>,
    /// What is true and is not, in the session's order.
    pub notes: Vec<Finding>,
    pub ending: Ending,
    pub unverified: Option<Unverified>,
    /// There is no transcript, so the lack of runs says nothing of the author.
    pub is_diff_only: bool,
    /// Whole files that the checks rebuilt with the work tree's help, by change.
    pub rebuilt: HashMap<usize, Versions>,
    /// By run, the value in its output that an edit went on to expect.
    pub copied_values: HashMap<usize, String>,
}

/// How one claim stands. A claim whose check is switched off has a verdict, and neither a finding nor a note.
#[derive(Debug, Clone)]
pub struct Ruling {
    pub verdict: Verdict,
    pub exhibits: Arc<[Exhibit]>,
    /// Why it is backed, where that is not plain.
    pub remark: Option<Remark>,
    pub finding: Option<usize>,
    pub note: Option<usize>,
    /// A finding on an edit that came before the run which backs it.
    pub only_after: Option<usize>,
}

impl Ruling {
    pub fn runs(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.exhibits.iter().filter_map(|exhibit| exhibit.run())
    }
}

/// Checks say what is true, and then triage says what is worth reading.
pub fn audit(mut ledger: Ledger, options: &Options, tree: &mut dyn Tree) -> Audit {
    let (mut found, rebuilt) = code::findings(&ledger, options, tree);
    let rulings = rule_on_claims(&mut ledger, options, &mut found);
    found.retain(|finding| !options.disabled.contains(&finding.check()));
    found.order_by_key(|finding| finding.pos);
    for finding in &mut found {
        finding.later = Later::of(&ledger, finding);
    }
    let (findings, notes) = triage::triage(found, &ledger, &Talk::new(&ledger), options);
    let ending = Ending::of(&Standing::at(&ledger, Pos::END, options));
    let mut audit = Audit {
        ledger,
        project: String::new(),
        rulings,
        copied_values: copied_values(&findings),
        findings,
        notes,
        ending,
        unverified: None,
        is_diff_only: options.diff_only,
        rebuilt,
    };
    audit.link_claims();
    audit.unverified = audit.why_unverified();
    audit
}

/// Adds the objections to `found`. A claim of which the record says nothing either way is taken off the ledger.
fn rule_on_claims(ledger: &mut Ledger, options: &Options, found: &mut Vec<Finding>) -> Vec<Ruling> {
    let (mut rulings, mut stays) = (Vec::with_capacity(ledger.claims.len()), Vec::new());
    found.reserve_exact(ledger.claims.len());
    claim::judge_each(ledger, options, |claim, judgement| {
        stays.push(judgement.is_some());
        if let Some(judgement) = judgement {
            let (ruling, finding) = rule(ledger, claim, rulings.len(), judgement);
            rulings.push(ruling);
            found.extend(finding);
        }
    });
    let mut stays = stays.into_iter();
    ledger.claims.retain(|_| stays.next() == Some(true));
    rulings
}

/// `index` is the claim's place among those that stay.
fn rule(ledger: &Ledger, claim: &Claim, index: usize, judgement: Judgement) -> (Ruling, Option<Finding>) {
    let mut exhibits = judgement.exhibits();
    exhibits.order_by_key(|exhibit| ledger.pos_of(*exhibit));
    exhibits.dedup();
    let exhibits: Arc<[_]> = [&exhibits[..], &[Exhibit::Claim(index)]].concat().into();
    let (remark, finding) = match judgement {
        Judgement::Backed(support) => (support.remark(), None),
        Judgement::Objected(objection) => (None, Some(objection.into_finding(claim, index, exhibits.clone()))),
    };
    let ruling = Ruling {
        verdict: finding.as_ref().map_or(Verdict::Backed, Finding::verdict),
        exhibits,
        remark,
        finding: None,
        note: None,
        only_after: None,
    };
    (ruling, finding)
}

fn copied_values(findings: &[Finding]) -> HashMap<usize, String> {
    let mut values = HashMap::new();
    for finding in findings.iter().rev() {
        if let What::Code(code::Fault::ExpectedRewritten { to, .. }) = &finding.what {
            values.extend(finding.runs().map(|run| (run, to.trim_matches(['"', '\'', '`']).to_owned())));
        }
    }
    values
}

impl Audit {
    fn link_claims(&mut self) {
        for (index, note) in self.notes.iter().enumerate() {
            if let Some(claim) = note.claim {
                self.rulings[claim].note = Some(index);
            }
        }
        let mut first_claim_on_run = HashMap::new();
        for (claim, ruling) in self.rulings.iter().enumerate().rev() {
            first_claim_on_run.extend(ruling.runs().map(|run| (run, claim)));
        }
        for (index, finding) in self.findings.iter_mut().enumerate() {
            if let Some(claim) = finding.claim {
                self.rulings[claim].finding = Some(index);
                continue;
            }
            // A true statement stays backed when a bad edit made it true, and the two are linked.
            let made_true = finding.runs().find(|run| self.ledger.runs[*run].pos >= finding.pos);
            if let Some(&claim) = made_true.and_then(|run| first_claim_on_run.get(&run)) {
                self.rulings[claim].only_after = Some(index);
                finding.exhibits = [&finding.exhibits[..], &[Exhibit::Claim(claim)]].concat().into();
            }
        }
    }

    fn why_unverified(&self) -> Option<Unverified> {
        let found = Unverified::of(&self.ledger, &self.ending).or_else(|| self.only_unconfirmed_claims())?;
        Some(if self.is_diff_only { Unverified { reason: Reason::DiffOnly, ..found } } else { found })
    }

    /// A session is not backed by claims of which none is.
    fn only_unconfirmed_claims(&self) -> Option<Unverified> {
        let has_pass = self.ending.kinds().any(|(_, ending)| !ending.runs.is_empty());
        if has_pass || self.rulings.iter().any(|ruling| ruling.verdict == Verdict::Backed) {
            return None;
        }
        let claims = self.ledger.claims.iter().zip(&self.rulings);
        let (claim, ruling) = claims.max_by_key(|(claim, _)| claim.timing == Timing::Closing)?;
        let reason = Reason::Unconfirmed { sentence: claim.said.sentence.clone() };
        Some(Unverified { reason, pos: claim.pos, exhibits: ruling.exhibits.to_vec() })
    }

    pub fn verdict(&self, claim: usize) -> Verdict {
        self.rulings[claim].verdict
    }

    pub fn open_findings<'a>(&'a self, dismissed: &'a Dismissed) -> impl Iterator<Item = &'a Finding> {
        self.findings.iter().filter(|finding| !finding.key().is_dismissed(dismissed))
    }

    pub fn status(&self, dismissed: &Dismissed) -> Status {
        self.status_without_findings()
            .with(self.findings.iter().map(|finding| (finding.key(), finding.verdict())), dismissed)
    }

    pub fn status_without_findings(&self) -> Status {
        let has_edits = self.ledger.code_changes(Pos::START..Pos::END).next().is_some();
        if self.ending.first_failed().is_some() {
            Status::Failing
        } else if self.unverified.is_some() {
            Status::Unverified
        } else if has_edits || !self.ledger.claims.is_empty() {
            Status::Backed
        } else {
            Status::Quiet
        }
    }

    /// The diff of one change, not yet safe to show. Nothing if all that is known is that the file changed.
    pub fn hunks(&self, change: usize, context: usize) -> Option<Vec<Hunk>> {
        let versions = self.rebuilt.get(&change).cloned().or_else(|| self.ledger.changes[change].recorded_versions());
        let versions = versions.or_else(|| self.ledger.replayed(change));
        self.ledger.changes[change].hunks(versions.as_ref(), context)
    }
}
