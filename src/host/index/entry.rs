//! One source's summary: from the cache while all that it rests on is unchanged, and else judged anew.

use super::cache::{Cache, Stored};
use super::repository::Repository;
use super::summary::Summary;
use crate::base::text::safe;
use crate::host::engine;
use crate::host::files::Consulted;
use crate::host::source::Source;
use crate::host::store::{Mutes, Store};
use crate::judge::audit::Audit;
use crate::judge::checks::Check;
use crate::judge::options::Options;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct CacheEntry {
    /// Nothing for a subagent's transcript.
    pub summary: Result<Option<Summary>, String>,
    pub basis: Basis,
}

/// What a verdict rests on, besides the build and the options.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Basis {
    pub files: Vec<Consulted>,
    /// `Store::receipts_stamp`, if the session names a receipt.
    receipts: Option<i64>,
    muted: Vec<Check>,
}

/// The part of sayso's state that bears on verdicts, read once for many sessions.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Decisions {
    receipts_stamp: i64,
    mutes: Mutes,
}

impl Decisions {
    /// Nothing while the store can't be read. Whoever reads the dismissals says so.
    pub fn read(store: &Store) -> Option<Self> {
        Some(Self { receipts_stamp: store.receipts_stamp().ok()?, mutes: store.mutes().ok()? })
    }
}

impl Basis {
    pub fn has_current_files(&self) -> bool {
        self.files.iter().all(Consulted::is_current)
    }

    pub fn agrees_with(&self, decisions: &Decisions, repository: Option<&Repository>) -> bool {
        self.receipts.is_none_or(|stamp| stamp == decisions.receipts_stamp)
            && repository.is_none_or(|repository| repository.muted(&decisions.mutes) == self.muted)
    }
}

impl CacheEntry {
    pub fn repository(&self) -> Option<&Repository> {
        Some(&self.summary.as_ref().ok()?.as_ref()?.repository)
    }

    fn is_current(&self, decisions: &Decisions) -> bool {
        self.basis.agrees_with(decisions, self.repository()) && self.basis.has_current_files()
    }
}

/// Makes entries, for a scan and for the live index alike.
#[derive(Clone, Copy)]
pub struct Indexer<'a> {
    pub options: &'a Options,
    pub store: Option<&'a Store>,
    pub cache: Option<&'a Cache>,
    pub decisions: &'a Decisions,
}

pub struct Indexed {
    pub entry: CacheEntry,
    /// What to put in the cache. Nothing if the entry came from there.
    pub to_store: Option<Stored>,
    /// The whole session, if it had to be judged.
    pub audit: Option<Audit>,
}

impl Indexer<'_> {
    pub fn index(&self, source: &Source, stored: Option<&Stored>) -> Indexed {
        match stored.and_then(|stored| self.current(stored)) {
            Some(entry) => Indexed { entry, to_store: None, audit: None },
            None => self.judge(source),
        }
    }

    /// The stored entry, if it still holds.
    pub fn current(&self, stored: &Stored) -> Option<CacheEntry> {
        self.cache?.decode(stored).filter(|entry| entry.is_current(self.decisions))
    }

    fn judge(&self, source: &Source) -> Indexed {
        let judged = engine::judge_with(source, self.options, self.store, &self.decisions.mutes);
        let side_files = judged.consulted[..judged.transcript_files].iter().map(|file| &file.0);
        let side_files = side_files.filter(|path| **path != source.path && path.is_file()).cloned().collect();
        let summary = match &judged.audit {
            Ok(Some(audit)) => engine::guarded(|| Some(Summary { side_files, ..Summary::of(audit) })),
            Ok(None) => Ok(None),
            Err(cause) => Err(safe(cause)),
        };
        let receipts = judged.consulted_receipts.then_some(self.decisions.receipts_stamp);
        let mut entry = CacheEntry { summary, basis: Basis { files: judged.consulted, receipts, muted: Vec::new() } };
        let muted = entry.repository().map(|repository| repository.muted(&self.decisions.mutes));
        entry.basis.muted = muted.unwrap_or_default();
        let to_store = self.cache.and_then(|cache| cache.encode(source.key(), &entry));
        Indexed { entry, to_store, audit: judged.audit.ok().flatten() }
    }
}
