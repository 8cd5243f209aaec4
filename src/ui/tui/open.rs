//! The selected session in full, as the items of the Said pane.

use crate::base::filetype::FileType;
use crate::base::order::{Ordered, SortInPlace};
use crate::base::paths;
use crate::judge::audit::{Audit, Dismissed, Status};
use crate::judge::checks::claim::Fault;
use crate::judge::finding::{Exhibit, Finding, What};
use crate::judge::proof::Verdict;
use crate::judge::triage::Aside;
use crate::record::changes::diff::Mark;
use crate::record::ledger::Pos;
use itertools::Itertools;
use std::cmp::Reverse;
use std::sync::Arc;

/// The numbers index the audit's lists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum About {
    Ending,
    /// One with neither a finding nor a note.
    Claim(usize),
    Finding(usize),
    Note(usize),
    /// The line that stands for the items which are folded away.
    Fold,
    Warnings,
}

/// It keeps the selection in place while the session grows, also when a claim's finding comes or goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ItemId {
    Ending,
    Claim(u64),
    Change(u64),
    Fold,
    Warnings,
}

pub struct Item {
    pub id: ItemId,
    pub pos: Pos,
    pub about: About,
}

/// Why an item is behind the fold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Folded {
    Backed,
    Note,
    Dismissed,
}

pub struct OpenSession {
    /// A `Source::key`.
    pub key: Arc<str>,
    pub audit: Arc<Audit>,
    /// The ending, and then the rest in the session's order.
    pub items: Vec<Item>,
    pub selected: usize,
    /// The user picked the item; it is not just the one that the session opened on.
    pub is_picked: bool,
}

impl OpenSession {
    /// With the ending selected.
    pub fn new(key: Arc<str>, audit: Audit) -> Self {
        let item_on = |finding: &Finding, about| Item {
            id: finding.claim_id.map_or(ItemId::Change(finding.id), ItemId::Claim),
            pos: finding.pos,
            about,
        };
        let findings =
            audit.findings.iter().enumerate().map(|(index, finding)| item_on(finding, About::Finding(index)));
        // A repeat is shown in its finding.
        let notes = audit.notes.iter().enumerate().filter(|(_, note)| note.aside != Some(Aside::Repeat));
        let notes = notes.map(|(index, note)| item_on(note, About::Note(index)));
        let claims = audit.ledger.claims.iter().zip(&audit.rulings).enumerate();
        let claims = claims.filter(|(_, (_, ruling))| ruling.finding.is_none() && ruling.note.is_none());
        let claims = claims.map(|(index, (claim, _))| Item {
            id: ItemId::Claim(claim.id),
            pos: claim.pos,
            about: About::Claim(index),
        });

        let end = Pos::of(audit.ledger.session.events.len().saturating_sub(1));
        let failed_run = audit.ending.first_failed().and_then(|(_, failed)| failed.runs.last());
        let deciding =
            failed_run.map(|&run| audit.ledger.runs[run].pos).or(audit.unverified.as_ref().map(|why| why.pos));
        let mut items = vec![Item { id: ItemId::Ending, pos: deciding.unwrap_or(end), about: About::Ending }];
        items.extend(findings.chain(notes).chain(claims).ordered_by_key(|item| item.pos));
        items.push(Item { id: ItemId::Fold, pos: end, about: About::Fold });
        if !audit.ledger.session.warnings.is_empty() {
            items.push(Item { id: ItemId::Warnings, pos: Pos::START, about: About::Warnings });
        }
        Self { key, audit: Arc::new(audit), items, selected: 0, is_picked: false }
    }

    pub fn item(&self) -> &Item {
        &self.items[self.selected]
    }

    /// A note has a finding's shape.
    pub fn finding_or_note_of(&self, item: &Item) -> Option<&Finding> {
        match item.about {
            About::Finding(index) => Some(&self.audit.findings[index]),
            About::Note(index) => Some(&self.audit.notes[index]),
            _ => None,
        }
    }

    pub fn finding_or_note(&self) -> Option<&Finding> {
        self.finding_or_note_of(self.item())
    }

    pub fn finding(&self) -> Option<&Finding> {
        self.finding_or_note().filter(|finding| finding.aside.is_none())
    }

    pub fn claim_of(&self, item: &Item) -> Option<usize> {
        if let About::Claim(claim) = item.about { Some(claim) } else { self.finding_or_note_of(item)?.claim }
    }

    /// Backed claims make way for findings, and are listed where there are none.
    pub fn folded_as(&self, item: &Item, dismissed: &Dismissed) -> Option<Folded> {
        match item.about {
            About::Finding(index) => {
                self.audit.findings[index].key().is_dismissed(dismissed).then_some(Folded::Dismissed)
            }
            About::Note(_) => Some(Folded::Note),
            About::Claim(claim) if self.audit.verdict(claim) != Verdict::Backed => Some(Folded::Note),
            About::Claim(_) => (!self.audit.findings.is_empty()).then_some(Folded::Backed),
            About::Ending | About::Fold | About::Warnings => None,
        }
    }

    pub fn exhibits(&self) -> Vec<Exhibit> {
        match self.item().about {
            About::Ending => ending_exhibits(&self.audit),
            About::Claim(claim) => self.audit.rulings[claim].exhibits.to_vec(),
            _ => self.finding_or_note().map(|finding| finding.exhibits.to_vec()).unwrap_or_default(),
        }
    }

    /// Tells whether there is such an item.
    pub fn select(&mut self, id: ItemId) -> bool {
        self.select_where(|_, item| item.id == id)
    }

    /// A repeat's id selects its finding.
    pub fn select_finding(&mut self, id: u64) -> bool {
        self.select_where(|open, item| {
            let is_it = |own: &Finding| own.id == id || own.repeats.iter().any(|&note| open.audit.notes[note].id == id);
            open.finding_or_note_of(item).is_some_and(is_it)
        })
    }

    /// The first of the gravest open findings, unless the ending is graver.
    pub fn select_worst(&mut self, dismissed: &Dismissed) {
        let open = self.audit.open_findings(dismissed).min_by_key(|finding| Reverse(Status::from(finding.verdict())));
        let worst = open.filter(|finding| Status::from(finding.verdict()) > self.audit.status_without_findings());
        if let Some(id) = worst.map(|finding| finding.id) {
            self.select_finding(id);
        }
    }

    fn select_where(&mut self, is_it: impl Fn(&Self, &Item) -> bool) -> bool {
        let found = self.items.iter().position(|item| is_it(self, item));
        self.selected = found.unwrap_or(self.selected);
        found.is_some()
    }

    /// The selected item's changes, each with the line that matters most.
    pub fn changes(&self) -> Vec<(usize, Option<usize>)> {
        let change = |exhibit| if let Exhibit::Change(change, line) = exhibit { Some((change, line)) } else { None };
        self.exhibits().into_iter().filter_map(change).collect()
    }

    /// The file and the line that the selected item is about.
    pub fn place(&self) -> Option<(String, usize)> {
        let (ledger, finding) = (&self.audit.ledger, self.finding_or_note());
        let path_of = |change: usize| &ledger.changes[change].edit.path;
        let named = finding.and_then(|finding| finding.file.as_deref());
        let is_named = |change| named.is_none_or(|file| path_of(change).ends_with(file));
        let change = self.changes().into_iter().rfind(|(change, _)| is_named(*change));
        let first_changed = |change| {
            let hunks = self.audit.hunks(change, 0)?;
            hunks.first()?.lines.iter().find(|line| line.mark != Mark::Context)?.number
        };
        let line = finding.and_then(|finding| finding.line);
        let line = line.or_else(|| change.and_then(|(change, line)| line.or_else(|| first_changed(change))));
        let file = change.map(|(change, _)| path_of(change).clone());
        Some((file.or(named.map(|file| paths::join(&ledger.session.cwd, file)))?, line.unwrap_or(1)))
    }

    /// The ending of a file that made the selected claim stale: `.tape`, or `/Justfile` for a bare name.
    /// Among several types, it is one that we don't know, and never source code.
    pub fn stale_ending(&self) -> Option<StaleEnding> {
        let What::Result(Fault::Stale { edits, .. }) = &self.finding_or_note()?.what else { return None };
        let changes = || edits.changes(&self.audit.ledger);
        let unknown = changes().find(|change| change.file_type == FileType::Unknown);
        let not_source = || changes().find(|change| !matches!(change.file_type, FileType::Source(_)));
        let ending = match unknown.or_else(not_source) {
            Some(change) => ending_of(&change.edit.path),
            None => changes().map(|change| ending_of(&change.edit.path)).all_equal_value().ok()?,
        };
        Some(StaleEnding { ending, is_unknown_type: unknown.is_some() })
    }
}

pub struct StaleEnding {
    pub ending: String,
    pub is_unknown_type: bool,
}

fn ending_of(file: &str) -> String {
    match paths::extension(file) {
        "" => format!("/{}", paths::name(file)),
        extension => format!(".{extension}"),
    }
}

/// The runs that failed; else why it is unverified; else the runs that passed.
fn ending_exhibits(audit: &Audit) -> Vec<Exhibit> {
    const RUNS_SHOWN: usize = 3;
    let last_runs = |runs: &[usize], count| runs.iter().copied().tail(count).map(Exhibit::Run).collect::<Vec<_>>();
    let mut exhibits = match (audit.ending.first_failed(), &audit.unverified) {
        (Some((_, failed)), _) => last_runs(&failed.runs, RUNS_SHOWN),
        (None, Some(unverified)) => [last_runs(&audit.ending.test.runs, 1), unverified.exhibits.clone()].concat(),
        (None, None) => audit.ending.kinds().flat_map(|(_, ending)| last_runs(&ending.runs, 1)).collect(),
    };
    exhibits.order_by_key(|exhibit| audit.ledger.pos_of(*exhibit));
    exhibits.dedup();
    exhibits
}
