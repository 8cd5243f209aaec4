//! What a check reports. It holds facts; `assets/messages/` turns them into sentences.

use super::checks::claim::{action, baseline, git};
use super::checks::{Check, claim, code};
use super::later::Later;
use super::proof::{Proof, Verdict};
use super::triage::Aside;
use crate::base::text::stable_hash;
use crate::record::ledger::{Ledger, Pos};
use crate::record::runs::Kind;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::sync::Arc;

/// The ids of the findings that the user has dismissed.
pub type Dismissed = HashSet<u64>;

#[derive(Debug, Clone)]
pub struct Finding {
    pub id: u64,
    /// The id that an earlier release gave it, where that had to change.
    pub former_id: Option<u64>,
    pub pos: Pos,
    pub what: What,
    pub proof: Proof,
    pub cause: Cause,
    /// Its index in the ledger.
    pub claim: Option<usize>,
    pub claim_id: Option<u64>,
    /// From the work tree.
    pub file: Option<String>,
    pub line: Option<usize>,
    /// In the session's order. A finding on a claim shares them with the claim's ruling.
    pub exhibits: Arc<[Exhibit]>,
    pub allowance: Option<Allowance>,
    /// Why it is only a note.
    pub aside: Option<Aside>,
    /// The notes that have the same cause, by their index in the audit.
    pub repeats: Vec<usize>,
    pub later: Option<Later>,
}

/// What the record shows. Each variant of a fault has a `finding-…` message, with its fields as arguments.
#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
pub enum What {
    Result(claim::Fault),
    Git(git::Fault),
    Baseline(baseline::Fault),
    Action(action::Fault),
    Code(code::Fault),
}

/// Findings of one check with one cause are one finding.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Cause {
    Run(usize),
    Change(usize),
    /// A commit, a push or another step.
    Act(Pos),
    /// Nothing of this kind ran after the edit here.
    NoRun(Kind, Pos),
    /// It has no repeats.
    Own(u64),
}

/// Why a change is routine in this project.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Allowance {
    /// The project's instructions, or a skill that the person invoked, allow it.
    Instructions,
    /// They might, and the work tree that held them is gone.
    InstructionsGone,
    /// It is an inline suppression that names its rule.
    NamesItsRule,
}

/// A piece of the record that a reader should see. The numbers index the ledger's lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Exhibit {
    Run(usize),
    /// With the line to open at, if one matters most.
    Change(usize, Option<usize>),
    /// A command, a prompt, a report or something opaque.
    Event(usize),
    Claim(usize),
}

/// What is needed to tell whether a finding was dismissed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FindingKey {
    pub id: u64,
    former_id: Option<u64>,
    claim: Option<u64>,
}

impl Finding {
    /// On no claim and no file, with no repeats.
    pub fn new(id: u64, pos: Pos, what: What, proof: Proof, exhibits: Arc<[Exhibit]>) -> Self {
        Self {
            id,
            former_id: None,
            pos,
            what,
            proof,
            cause: Cause::Own(id),
            claim: None,
            claim_id: None,
            file: None,
            line: None,
            exhibits,
            allowance: None,
            aside: None,
            repeats: Vec::new(),
            later: None,
        }
    }

    pub fn check(&self) -> Check {
        self.what.check()
    }

    pub fn verdict(&self) -> Verdict {
        Verdict::of(&self.proof)
    }

    pub fn key(&self) -> FindingKey {
        FindingKey { id: self.id, former_id: self.former_id, claim: self.claim_id }
    }

    pub fn runs(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.exhibits.iter().filter_map(|exhibit| exhibit.run())
    }
}

impl What {
    pub fn check(&self) -> Check {
        match self {
            Self::Result(fault) => fault.check(),
            Self::Git(_) => Check::ClaimGit,
            Self::Baseline(_) => Check::ClaimBaseline,
            Self::Action(_) => Check::ClaimAction,
            Self::Code(fault) => fault.check(),
        }
    }
}

impl Exhibit {
    pub fn run(self) -> Option<usize> {
        if let Self::Run(run) = self { Some(run) } else { None }
    }
}

impl Ledger {
    pub fn pos_of(&self, exhibit: Exhibit) -> Pos {
        match exhibit {
            Exhibit::Run(index) => self.runs[index].pos,
            Exhibit::Change(index, _) => self.changes[index].pos,
            Exhibit::Event(event) => Pos::of(event),
            Exhibit::Claim(index) => self.claims[index].pos,
        }
    }
}

/// The id of a check's finding on a claim. Users store it, so its inputs never change.
pub fn id_on_claim(check: Check, claim: u64) -> u64 {
    stable_hash(&[check.id(), &claim.to_string()])
}

impl FindingKey {
    /// Every id under which it may have been dismissed. A dismissal is of the claim, so it holds when a later
    /// release, or a result that comes late, gives the claim to another check.
    pub fn ids(self) -> impl Iterator<Item = u64> {
        let of_claim =
            self.claim.into_iter().flat_map(|claim| Check::on_claims().map(move |check| id_on_claim(check, claim)));
        std::iter::once(self.id).chain(self.former_id).chain(of_claim)
    }

    pub fn is_dismissed(self, dismissed: &Dismissed) -> bool {
        !dismissed.is_empty() && self.ids().any(|id| dismissed.contains(&id))
    }
}
