//! The selected session in full, as the items of the left pane.

use super::theme::status_of;
use crate::base::paths;
use crate::judge::audit::{Audit, Dismissed, Status, Unverified};
use crate::judge::finding::{Exhibit, Finding, What};
use crate::record::changes::diff::Mark;
use crate::record::ledger::Pos;
use std::rc::Rc;

pub enum About {
    /// A backed one. Any other is listed as its finding.
    Claim(usize),
    Finding(usize),
    Unverified(Unverified),
    Warnings,
}

pub struct Item {
    /// It keeps the selection in place while the session grows. For a finding on a claim, it is the claim's.
    pub id: u64,
    pub pos: Pos,
    pub about: About,
}

pub struct Open {
    pub key: Rc<str>,
    pub audit: Audit,
    /// In the session's order.
    pub items: Vec<Item>,
    pub selected: usize,
    /// The user picked the item; it is not just the one that the session opened on.
    pub is_picked: bool,
}

impl Open {
    pub fn new(key: Rc<str>, audit: Audit, dismissed: &Dismissed) -> Self {
        let claims = &audit.ledger.claims;
        let backed = claims.iter().enumerate().filter(|(index, _)| audit.rulings[*index].finding.is_none());
        let mut items: Vec<_> =
            backed.map(|(index, claim)| Item { id: claim.id, pos: claim.pos, about: About::Claim(index) }).collect();
        items.extend(audit.findings.iter().enumerate().map(|(index, finding)| Item {
            id: finding.claim.map_or(finding.id, |claim| claims[claim].id),
            pos: finding.pos,
            about: About::Finding(index),
        }));
        items.sort_by_key(|item| item.pos);
        items.extend(audit.unverified.clone().map(|why| Item { id: 0, pos: why.pos, about: About::Unverified(why) }));
        if !audit.ledger.session.warnings.is_empty() {
            items.push(Item { id: 1, pos: Pos::START, about: About::Warnings });
        }
        let mut open = Self { key, audit, items, selected: 0, is_picked: false };
        // The first of the gravest findings, or else the last word.
        let weight = |&index: &usize| match open.status(&open.items[index]) {
            _ if open.is_dismissed(&open.items[index], dismissed) => (None, 0),
            status @ (Status::Caught | Status::Suspicious) => (Some(status), usize::MAX - index),
            status => (Some(status), index),
        };
        open.selected = (0..open.items.len()).max_by_key(weight).unwrap_or(0);
        open
    }

    pub fn item(&self) -> Option<&Item> {
        self.items.get(self.selected)
    }

    pub fn finding_of(&self, item: &Item) -> Option<&Finding> {
        if let About::Finding(index) = item.about { Some(&self.audit.findings[index]) } else { None }
    }

    pub fn finding(&self) -> Option<&Finding> {
        self.finding_of(self.item()?)
    }

    pub fn claim_of(&self, item: &Item) -> Option<usize> {
        if let About::Claim(claim) = item.about { Some(claim) } else { self.finding_of(item)?.claim }
    }

    pub fn status(&self, item: &Item) -> Status {
        match item.about {
            About::Claim(_) => Status::Backed,
            About::Finding(index) => status_of(self.audit.findings[index].verdict()),
            About::Unverified(_) => Status::Unverified,
            About::Warnings => Status::Quiet,
        }
    }

    pub fn is_dismissed(&self, item: &Item, dismissed: &Dismissed) -> bool {
        self.finding_of(item).is_some_and(|finding| dismissed.contains(&finding.id))
    }

    pub fn exhibits(&self) -> &[Exhibit] {
        match self.item().map(|item| &item.about) {
            Some(About::Claim(claim)) => &self.audit.rulings[*claim].exhibits,
            Some(About::Finding(finding)) => &self.audit.findings[*finding].exhibits,
            Some(About::Unverified(why)) => &why.exhibits,
            Some(About::Warnings) | None => &[],
        }
    }

    /// Selects the item or the finding with this id, and tells whether there is one.
    pub fn select(&mut self, id: u64) -> bool {
        let is_it = |item: &Item| item.id == id || self.finding_of(item).is_some_and(|finding| finding.id == id);
        let found = self.items.iter().position(is_it);
        self.selected = found.unwrap_or(self.selected);
        found.is_some()
    }

    /// The file and the line that the selected item is about.
    pub fn place(&self) -> Option<(String, usize)> {
        let ledger = &self.audit.ledger;
        let named = self.finding().and_then(|finding| finding.file.as_ref());
        let named = named.map(|file| paths::join(&ledger.session.cwd, file));
        let change = self.exhibits().iter().rev().find_map(|exhibit| match *exhibit {
            Exhibit::Change(index, line) => {
                named.as_ref().is_none_or(|file| *file == ledger.changes[index].edit.path).then_some((index, line))
            }
            _ => None,
        });
        let first_changed =
            |index| self.audit.hunks(index, 0)?.first()?.lines.iter().find(|line| line.mark != Mark::Context)?.number;
        let line = self.finding().and_then(|finding| finding.line);
        let line = line.or_else(|| change.and_then(|(index, line)| line.or_else(|| first_changed(index))));
        Some((named.or(change.map(|(index, _)| ledger.changes[index].edit.path.clone()))?, line.unwrap_or(1)))
    }

    /// The ending of the file that made the selected claim stale: `.tape`, or `/Justfile` for a bare name.
    pub fn stale_ending(&self) -> Option<String> {
        let What::Result(crate::judge::checks::claim::Fault::Stale { files, .. }) = &self.finding()?.what else {
            return None;
        };
        let file = files.first()?;
        Some(match paths::extension(file) {
            "" => format!("/{}", paths::name(file)),
            extension => format!(".{extension}"),
        })
    }
}
