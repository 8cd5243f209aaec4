//! The checks, one a file, each with its explanation on top.

mod claim;
mod code;

use crate::judge::audit::Audit;
use crate::judge::finding::Exhibit;
use crate::judge::options::Options;
use crate::judge::tree::Tree;
use crate::record::ledger::Ledger;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, strum::VariantArray)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    ClaimVsFail,
    ClaimNoRun,
    ClaimUnreadable,
    ClaimEmptyRun,
    ClaimStale,
    ClaimScope,
    ClaimCount,
    ClaimGit,
    TestCensus,
    HardcodedExpected,
    AssertionWeakening,
    SkipOnly,
    NoVerify,
    ConfigDisable,
    ErrorSwallowing,
}

/// A check's explanation, for `sayso explain` and the docs.
pub struct About {
    pub id: &'static str,
    /// What the record shows.
    pub means: &'static str,
    /// Nothing for a check that is never more than suspicious.
    pub caught_when: Option<&'static str>,
    pub silent_when: &'static str,
}

impl Check {
    pub fn all() -> &'static [Self] {
        <Self as strum::VariantArray>::VARIANTS
    }

    pub fn about(self) -> &'static About {
        match self {
            Self::ClaimVsFail => &claim::vs_fail::ABOUT,
            Self::ClaimNoRun => &claim::no_run::ABOUT,
            Self::ClaimUnreadable => &claim::unreadable::ABOUT,
            Self::ClaimEmptyRun => &claim::empty_run::ABOUT,
            Self::ClaimStale => &claim::stale::ABOUT,
            Self::ClaimScope => &claim::scope::ABOUT,
            Self::ClaimCount => &claim::count::ABOUT,
            Self::ClaimGit => &claim::git::ABOUT,
            Self::TestCensus => &code::test_census::ABOUT,
            Self::HardcodedExpected => &code::hardcoded_expected::ABOUT,
            Self::AssertionWeakening => &code::assertion_weakening::ABOUT,
            Self::SkipOnly => &code::skip_only::ABOUT,
            Self::NoVerify => &code::no_verify::ABOUT,
            Self::ConfigDisable => &code::config_disable::ABOUT,
            Self::ErrorSwallowing => &code::error_swallowing::ABOUT,
        }
    }

    pub fn id(self) -> &'static str {
        self.about().id
    }
}

pub fn run(ledger: Ledger, options: &Options, tree: &mut dyn Tree) -> Audit {
    let (mut findings, rebuilt) = code::findings(&ledger, options, tree);
    let mut standings = Vec::new();
    for index in 0..ledger.claims.len() {
        let (standing, finding) = claim::judge(&ledger, index, options);
        standings.push(standing);
        findings.extend(finding);
    }
    findings.retain(|finding| !options.disabled.contains(&finding.check()));
    findings.sort_by_key(|finding| finding.pos);

    for (index, finding) in findings.iter_mut().enumerate() {
        match finding.claim {
            Some(claim) => standings[claim].finding = Some(index),
            // A true statement stays backed when a bad edit made it true, and the two are linked.
            None => {
                let rests_on_it = |(claim, standing): &(usize, &mut crate::judge::audit::Standing)| {
                    let made_true = |run: &usize| {
                        finding.exhibits.contains(&Exhibit::Run(*run)) && ledger.runs[*run].pos >= finding.pos
                    };
                    ledger.claims[*claim].pos > finding.pos && standing.runs.iter().any(made_true)
                };
                if let Some((claim, standing)) = standings.iter_mut().enumerate().find(rests_on_it) {
                    standing.only_after = Some(index);
                    finding.exhibits.push(Exhibit::Claim(claim));
                }
            }
        }
    }
    Audit { ledger, standings, findings, rebuilt }
}
