//! Joins a range of commits to the sessions behind it, and says whether the code at its tip was tested.
//!
//! A session is tied to commits at *anchors*. From an anchor, each run that stands becomes a *look*: the run, and the
//! files in which the code that it saw differs from the tip. The verdict comes from the looks and the findings.

mod anchors;
mod drift;
mod ending;
mod findings;
mod footprint;
pub mod history;
mod looks;
mod moves;
mod patch;
mod place;
mod receipts;
mod rewrites;
mod runs;
mod tip;
mod work;

pub use ending::KindAtTip;
pub use findings::Found;
pub use footprint::{Footprint, Trail};
pub use looks::{Look, Origin, UnseenBecause};
pub use tip::TipTree;
pub use work::{Target, Work};

use super::audit::{Audit, Dismissed, Status};
use super::ending::EndState;
use super::finding::Finding;
use super::options::Options;
use crate::record::receipt::Receipt;
use crate::record::runs::Kind;
use drift::Scene;
use history::Range;
use serde::Serialize;
use strum::VariantArray;

/// A session behind the range.
#[derive(Debug)]
pub struct Contribution {
    pub audit: Audit,
    pub work: Work,
    /// It was recorded on this machine, and is no checkpoint.
    pub is_local: bool,
}

#[derive(Debug)]
pub struct Review {
    pub range: Range,
    pub sessions: Vec<Contribution>,
    /// The code checks on the whole diff.
    pub diff: Audit,
    /// The worst first.
    pub findings: Vec<Found>,
    /// One for each kind, tests first.
    pub endings: Vec<KindAtTip>,
    /// The files that no whole passing test run has seen as they are now.
    pub edited_since: Vec<String>,
    /// Whether any file that a runner could load is changed.
    pub changes_code: bool,
    /// Every run that stands, however far from the tip.
    pub looks: Vec<Look>,
}

/// From best to worst, in the order of `Status`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "UPPERCASE")]
pub enum Verdict {
    Verified,
    Unverified,
    Suspicious,
    Failing,
    Caught,
}

impl Verdict {
    pub fn word(self) -> &'static str {
        self.into()
    }
}

impl From<Status> for Verdict {
    fn from(status: Status) -> Self {
        match status {
            Status::Quiet | Status::Backed => Self::Verified,
            Status::Unverified => Self::Unverified,
            Status::Suspicious => Self::Suspicious,
            Status::Failing => Self::Failing,
            Status::Caught => Self::Caught,
        }
    }
}

/// `receipts` are the project's, oldest first.
pub fn review(
    target: Target,
    sessions: Vec<Contribution>,
    diff: Audit,
    receipts: &[Receipt],
    options: &Options,
) -> Review {
    let scene = Scene { target, sessions: &sessions, options };
    let mut looks: Vec<_> = (0..sessions.len()).flat_map(|session| runs::looks(&scene, session)).collect();
    looks.extend(receipts::looks(&scene, receipts));
    let endings: Vec<_> = Kind::VARIANTS.iter().map(|kind| KindAtTip::of(*kind, &looks)).collect();
    let code = target.range.files.iter().filter(|file| file.is_code() && !scene.is_ignored(&file.path));
    let code: Vec<_> = code.map(|file| file.path.as_str()).collect();
    Review {
        range: target.range.clone(),
        findings: findings::on_the_work(target.range, &sessions, &diff),
        edited_since: edited_since(&code, &looks),
        changes_code: !code.is_empty(),
        sessions,
        diff,
        endings,
        looks,
    }
}

fn edited_since(code: &[&str], looks: &[Look]) -> Vec<String> {
    let is_whole_pass = |look: &&Look| look.run.kind == Kind::Test && look.has_passed() && !look.is_filtered();
    let passes: Vec<_> = looks.iter().filter(is_whole_pass).collect();
    let mut seeing: Vec<_> = passes.iter().copied().filter(|pass| pass.is_on_tip()).collect();
    if seeing.is_empty() {
        seeing.extend(ending::nearest(&passes).filter(|pass| !pass.may_have_new_base));
    }
    let unreached = code.iter().filter(|path| !seeing.iter().any(|pass| pass.reaches(path)));
    let changed = seeing.iter().flat_map(|pass| pass.unseen.keys());
    let files: std::collections::BTreeSet<_> = unreached.map(|path| path.to_string()).chain(changed.cloned()).collect();
    files.into_iter().collect()
}

impl Review {
    pub fn tests(&self) -> &KindAtTip {
        &self.endings[0]
    }

    /// Whether whole passing test runs saw all the code under review, or it has none.
    pub fn is_tested(&self) -> bool {
        let tests = self.tests();
        !self.changes_code || (tests.state == EndState::Passed && !tests.filtered && self.edited_since.is_empty())
    }

    /// The first kind of check whose failure stands. What was red before a range that changes no code is not its doing.
    pub fn first_failed(&self) -> Option<&KindAtTip> {
        self.endings.iter().find(|ending| ending.state == EndState::Failed && self.changes_code)
    }

    pub fn verdict(&self, dismissed: &Dismissed) -> Verdict {
        let without_findings = match self.first_failed() {
            Some(_) => Status::Failing,
            None if self.is_tested() => Status::Backed,
            None => Status::Unverified,
        };
        let findings = self.findings.iter().map(|found| self.finding(found).1);
        without_findings.with(findings.map(|finding| (finding.key(), finding.verdict())), dismissed).into()
    }

    pub fn finding(&self, found: &Found) -> (&Audit, &Finding) {
        let audit = found.session.map_or(&self.diff, |session| &self.sessions[session].audit);
        (audit, &audit.findings[found.index])
    }

    pub fn open_findings<'a>(&'a self, dismissed: &'a Dismissed) -> impl Iterator<Item = &'a Found> {
        self.findings.iter().filter(|found| !self.finding(found).1.key().is_dismissed(dismissed))
    }

    /// The commit of the range whose work a run was made on, whatever later code it still speaks for.
    pub fn commit_of(&self, look: &Look) -> Option<usize> {
        match look.origin {
            Origin::Session { session, run, .. } => {
                let Contribution { audit, work, .. } = &self.sessions[session];
                work.commit_at(&audit.ledger, audit.ledger.runs[run].pos)
            }
            Origin::Receipt { .. } if look.is_on_tip() => self.range.commits.len().checked_sub(1),
            Origin::Receipt { .. } => {
                self.range.commits.iter().position(|commit| look.commit.as_ref() == Some(&commit.id))
            }
        }
    }

    /// Indexes of the sessions behind a commit.
    pub fn sessions_behind(&self, commit: usize) -> impl Iterator<Item = usize> {
        (0..self.sessions.len()).filter(move |session| self.sessions[*session].work.is_behind(commit))
    }
}
