//! The code under review as a session's work tree, so that its second proof holds whatever is checked out.

use super::history::{Commit, History};
use super::work::{Target, Work};
use crate::base::paths;
use crate::judge::tree::{Presence, Today, Tree};
use crate::record::ledger::Ledger;

pub struct TipTree<'a> {
    history: &'a dyn History,
    tip: Option<&'a Commit>,
    base: Option<Commit>,
    first_folder: String,
    work: &'a Work,
}

impl<'a> TipTree<'a> {
    pub fn new(target: Target<'a>, ledger: &Ledger, work: &'a Work) -> Self {
        Self {
            history: target.history,
            tip: target.range.commits.last(),
            base: target.history.commit(&target.range.base),
            first_folder: ledger.session.cwd.clone(),
            work,
        }
    }

    /// A path that leaves the repository is never read.
    fn read(&self, commit: Option<&Commit>, path: &str) -> Today {
        let path = paths::join(&self.first_folder, path);
        let (Some(commit), Some(inside)) = (commit, self.work.path_in_repository(&path)) else {
            return Today::Unreadable;
        };
        match self.history.blob_at(commit, inside) {
            Some(blob) => self.history.text(&blob).map_or(Today::Unreadable, |text| Today::Content(text.to_string())),
            None => Today::Missing,
        }
    }
}

impl Tree for TipTree<'_> {
    fn exists(&mut self) -> bool {
        true
    }

    fn today(&mut self, path: &str) -> Today {
        self.read(self.tip, path)
    }

    /// The base's version, which none of the work under review can have written.
    fn committed_before(&mut self, path: &str, _: Option<jiff::Timestamp>) -> Option<String> {
        match self.read(self.base.as_ref(), path) {
            Today::Content(text) => Some(text),
            Today::Missing | Today::Unreadable => None,
        }
    }

    fn presence(&mut self, path: &str, _: Option<&str>, shows: &dyn Fn(&str) -> bool) -> Presence {
        match self.today(path) {
            Today::Content(text) if shows(&text) => Presence::Present,
            // If the file was only renamed, the checks on the diff find the change under its new name.
            Today::Content(_) | Today::Missing => Presence::Undone,
            Today::Unreadable => Presence::Unknown,
        }
    }
}
