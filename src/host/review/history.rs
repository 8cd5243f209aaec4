//! A repository and a range of it, as the judge reads them.

use super::git::{Error, Git, Span, combine};
use crate::host::git_only;
use crate::judge::review::history::{BlobId, Commit, FileChange, History, Overlay, Range};
use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;

/// Past this, the texts that were read are forgotten.
const MAX_KEPT_BYTES: usize = 256 << 20;

pub struct Repository<'a> {
    git: &'a Git,
    tip: String,
    uncommitted: Vec<FileChange>,
    former: OnceCell<Vec<Commit>>,
    commits: RefCell<HashMap<String, Option<Commit>>>,
    differences: RefCell<HashMap<String, Option<Vec<FileChange>>>>,
    texts: RefCell<HashMap<BlobId, Option<Arc<str>>>>,
    kept_bytes: Cell<usize>,
}

impl<'a> Repository<'a> {
    /// Fails unless all of the span's code can be read.
    pub fn read(git: &'a Git, span: &Span) -> Result<(Self, Range), Error> {
        let mut commits = git.commits(span)?;
        let uncommitted = if span.has_work_tree { git.uncommitted()? } else { Vec::new() };
        let known = commits.iter().map(|commit| (commit.id.clone(), Some(commit.clone()))).collect();
        if !uncommitted.is_empty() {
            commits.push(Commit { parents: vec![span.tip.clone()], files: uncommitted.clone(), ..Commit::default() });
        }
        git_only::require_content(git, commits.iter().flat_map(|commit| &commit.files), &span.name)?;
        let files = git.net_changes(span, &uncommitted)?;
        let range = Range { name: span.name.clone(), base: span.base.clone(), tip: span.tip.clone(), commits, files };
        let repository = Self {
            git,
            tip: span.tip.clone(),
            uncommitted,
            former: OnceCell::new(),
            commits: RefCell::new(known),
            differences: RefCell::default(),
            texts: RefCell::default(),
            kept_bytes: Cell::new(0),
        };
        Ok((repository, range))
    }

    fn committed_blob(&self, commit: &str, path: &str) -> Option<BlobId> {
        self.git.find(&format!("{commit}:{path}")).filter(|object| object.kind == "blob").map(|object| object.id)
    }

    fn difference_from_tip(&self, commit: &str) -> Option<Vec<FileChange>> {
        let compare = || if commit == self.tip { Some(Vec::new()) } else { self.git.diff(commit, &self.tip).ok() };
        self.differences.borrow_mut().entry(commit.to_owned()).or_insert_with(compare).clone()
    }
}

impl History for Repository<'_> {
    fn commit(&self, hash: &str) -> Option<Commit> {
        // A transcript's text must not pass for a ref, or for an expression.
        let is_hash = hash.bytes().all(|digit| digit.is_ascii_hexdigit());
        let read = || self.git.commit(hash).filter(|commit| commit.id.starts_with(hash));
        is_hash.then(|| self.commits.borrow_mut().entry(hash.to_owned()).or_insert_with(read).clone())?
    }

    fn former_commits(&self) -> &[Commit] {
        self.former.get_or_init(|| self.git.left_behind(&self.tip))
    }

    fn changes_since(&self, commit: &str, overlay: &Overlay) -> Option<Vec<FileChange>> {
        let take_off = |(path, blob): (&String, &Option<BlobId>)| FileChange {
            path: path.clone(),
            old: blob.clone(),
            new: self.committed_blob(commit, path),
            is_submodule: false,
        };
        let to_tip = combine(overlay.iter().map(take_off).collect(), &self.difference_from_tip(commit)?);
        Some(combine(to_tip, &self.uncommitted))
    }

    fn text(&self, blob: &str) -> Option<Arc<str>> {
        let mut texts = self.texts.borrow_mut();
        if self.kept_bytes.get() > MAX_KEPT_BYTES {
            texts.clear();
            self.kept_bytes.set(0);
        }
        let read = || {
            let text = self.git.text(blob)?;
            self.kept_bytes.set(self.kept_bytes.get() + text.len());
            Some(text.into())
        };
        texts.entry(blob.to_owned()).or_insert_with(read).clone()
    }

    fn blob_at(&self, commit: &Commit, path: &str) -> Option<BlobId> {
        match commit.files.iter().find(|file| file.path == path) {
            Some(file) => file.new.clone(),
            None => self.committed_blob(if commit.is_uncommitted() { &self.tip } else { &commit.id }, path),
        }
    }
}
