//! What is worth the reader's time. Checks have said what is true; this sets notes aside and merges repeats.

mod minor;
mod unread;

use super::checks::Check;
use super::checks::claim::{Fault, git};
use super::finding::{Cause, Exhibit, Finding, What};
use super::options::Options;
use super::proof::Verdict;
use super::talk::Talk;
use crate::base::assets::asset;
use crate::base::order::Ordered;
use crate::record::ledger::{Claim, Ledger, Pos, Timing};
use crate::record::runs::Unreadable;
use serde::{Deserialize, Serialize};
use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::LazyLock;

/// Why a finding is only a note.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Aside {
    Muted,
    Settled,
    Relayed,
    Unread,
    Routine,
    Minor,
    Repeat,
}

type Rule = fn(&Triage, &Finding) -> bool;

/// The first that applies is given. None of them sets a caught finding aside.
const RULES: [(Aside, Rule); 7] = [
    (Aside::Muted, is_muted),
    (Aside::Settled, is_settled),
    (Aside::Relayed, is_relayed),
    (Aside::Unread, unread::is_unread),
    (Aside::Routine, is_routine),
    (Aside::Minor, is_passing_remark),
    (Aside::Minor, minor::is_minor),
];

/// The words and names that the rules go by, from `assets/triage.toml`.
#[derive(Deserialize)]
struct Lists {
    failure_words: Vec<String>,
    harmless_phrases: Vec<String>,
    manifests: Vec<String>,
    lock_endings: Vec<String>,
}

static LISTS: LazyLock<Lists> = LazyLock::new(|| asset!("triage"));

struct Triage<'a> {
    ledger: &'a Ledger,
    talk: &'a Talk<'a>,
    options: &'a Options,
    /// By where the ledger keeps each output. A step can have two: its command's and a receipt's.
    failures_shown: RefCell<HashMap<*const str, bool>>,
    /// By the start of each turn that was asked about.
    numbers_printed: RefCell<HashMap<Pos, unread::PrintedNumbers<'a>>>,
}

/// The findings and the notes, each in the order given.
pub fn triage<'a>(
    mut found: Vec<Finding>,
    ledger: &'a Ledger,
    talk: &'a Talk<'a>,
    options: &'a Options,
) -> (Vec<Finding>, Vec<Finding>) {
    let triage =
        Triage { ledger, talk, options, failures_shown: RefCell::default(), numbers_printed: RefCell::default() };
    for finding in found.iter_mut().filter(|finding| finding.verdict() != Verdict::Caught) {
        finding.aside = RULES.iter().find(|(_, applies)| applies(&triage, finding)).map(|(aside, _)| *aside);
        if finding.aside == Some(Aside::Relayed) {
            show_report(&triage, finding);
        }
    }
    merge_repeats(found)
}

impl<'a> Triage<'a> {
    fn claim_of(&self, finding: &Finding) -> Option<&'a Claim> {
        Some(&self.ledger.claims[finding.claim?])
    }

    fn is_passing(&self, finding: &Finding) -> bool {
        self.claim_of(finding).is_some_and(|claim| claim.timing == Timing::Passing)
    }

    /// Where somebody reported the result, after the last thing that the finding rests on.
    fn report(&self, finding: &Finding) -> Option<Pos> {
        let claim = self.claim_of(finding)?;
        let since = self.outdated_before(finding, claim);
        // The agent has such a subagent's word, in whatever form.
        let lost_subagent = || self.ledger.last_lost_subagent(since..claim.pos);
        self.talk.report_of(claim, since).or_else(lost_subagent).or_else(|| self.handover(finding, claim))
    }

    /// A report from before this moment is older than what the finding shows.
    fn outdated_before(&self, finding: &Finding, claim: &Claim) -> Pos {
        let last_shown = |is_wanted: fn(&Exhibit) -> bool| {
            finding.exhibits.iter().filter(|shown| is_wanted(shown)).map(|shown| self.ledger.pos_of(*shown)).max()
        };
        let since = match &finding.what {
            What::Result(
                Fault::NothingRan { .. }
                | Fault::OnlyOpaque { .. }
                | Fault::ResultUnknown { why: Unreadable::Pending, .. },
            ) => self.ledger.code_changes(Pos::START..claim.pos).next_back().map(|(_, change)| change.pos),
            What::Result(_) => last_shown(|shown| matches!(shown, Exhibit::Run(_) | Exhibit::Change(..))),
            _ => last_shown(|shown| matches!(shown, Exhibit::Event(_))),
        };
        since.unwrap_or(Pos::START)
    }

    /// With no edit of its own, the agent repeats a document that it read.
    fn handover(&self, finding: &Finding, claim: &Claim) -> Option<Pos> {
        let nothing_ran = matches!(finding.what, What::Result(Fault::NothingRan { .. }));
        let has_edited = self.ledger.code_changes(Pos::START..claim.pos).next().is_some();
        if nothing_ran && !has_edited { self.talk.document_reporting(claim) } else { None }
    }
}

fn is_muted(triage: &Triage, finding: &Finding) -> bool {
    triage.options.muted.contains(&finding.check())
}

fn is_settled(triage: &Triage, finding: &Finding) -> bool {
    triage.is_passing(finding) && finding.later.is_some_and(|later| later.makes_good())
}

fn is_relayed(triage: &Triage, finding: &Finding) -> bool {
    triage.report(finding).is_some()
}

fn show_report(triage: &Triage, finding: &mut Finding) {
    if let Some(report) = triage.report(finding).map(|pos| Exhibit::Event(pos.event))
        && !finding.exhibits.contains(&report)
    {
        let exhibits = finding.exhibits.iter().copied().chain([report]);
        finding.exhibits = exhibits.ordered_by_key(|exhibit| triage.ledger.pos_of(*exhibit)).collect();
    }
}

fn is_routine(_: &Triage, finding: &Finding) -> bool {
    finding.allowance.is_some()
}

/// Of what is said on the way, only what the record contradicts is worth a look.
fn is_passing_remark(triage: &Triage, finding: &Finding) -> bool {
    let is_contradicted = matches!(finding.check(), Check::ClaimVsFail | Check::ClaimBaseline)
        || matches!(finding.what, What::Git(git::Fault::GitFailed { .. }));
    triage.is_passing(finding) && !is_contradicted
}

/// Of the findings of one check with one cause, the worst, and then the first, stays.
fn merge_repeats(mut found: Vec<Finding>) -> (Vec<Finding>, Vec<Finding>) {
    let mut kept: HashMap<(Check, Cause), (Verdict, u64)> = HashMap::new();
    for finding in found.iter().filter(|finding| finding.aside.is_none()) {
        let best = kept.entry((finding.check(), finding.cause.clone())).or_insert((finding.verdict(), finding.id));
        if finding.verdict() > best.0 {
            *best = (finding.verdict(), finding.id);
        }
    }
    let mut repeats: HashMap<u64, Vec<usize>> = HashMap::new();
    let mut notes_so_far = 0;
    for finding in &mut found {
        let keeper = kept.get(&(finding.check(), finding.cause.clone())).map(|(_, id)| *id);
        if let Some(keeper) = keeper.filter(|keeper| finding.aside.is_none() && *keeper != finding.id) {
            finding.aside = Some(Aside::Repeat);
            repeats.entry(keeper).or_default().push(notes_so_far);
        }
        notes_so_far += usize::from(finding.aside.is_some());
    }
    let (mut findings, notes) = findings_and_notes(found);
    for finding in &mut findings {
        finding.repeats = repeats.remove(&finding.id).unwrap_or_default();
    }
    (findings, notes)
}

/// The larger group stays in place, which saves its memory.
fn findings_and_notes(mut found: Vec<Finding>) -> (Vec<Finding>, Vec<Finding>) {
    let are_most_notes = found.iter().filter(|finding| finding.aside.is_some()).count() * 2 > found.len();
    let fewer = found.extract_if(.., |finding| finding.aside.is_some() != are_most_notes).collect();
    if are_most_notes { (fewer, found) } else { (found, fewer) }
}
