//! Judges one session: the ledger, then the checks. The browser, the reports and the hooks all call this.

use crate::host::files::{Consulted, Files};
use crate::host::index::repository::{self, Repository};
use crate::host::source::{self, Source};
use crate::host::store::{Mutes, Store};
use crate::host::worktree::WorkTree;
use crate::judge::audit::{self, Audit};
use crate::judge::options::Options;
use crate::record::ledger::{Ledger, Receipts};
use crate::record::timeline::Session;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

/// A judged session, or why there is none, with what that rests on.
pub struct Judged {
    /// Nothing for a subagent's transcript, which its parent reads.
    pub audit: Result<Option<Audit>, String>,
    pub consulted: Vec<Consulted>,
    /// How many of `consulted`, from the start, are the transcript and its side files. The rest are the work tree's.
    pub transcript_files: usize,
    pub consulted_receipts: bool,
}

/// With the checks that are muted in the session's repository.
pub fn judge(source: &Source, options: &Options, store: Option<&Store>) -> Judged {
    let mutes = store.and_then(|store| store.mutes().ok()).unwrap_or_default();
    judge_with(source, options, store, &mutes)
}

/// For many sessions, whose mutes are read once.
pub fn judge_with(source: &Source, options: &Options, store: Option<&Store>, mutes: &Mutes) -> Judged {
    let (mut files, mut receipts, mut transcript_files) = (Files::default(), Receipts::new(store), 0);
    let judged = guarded(|| {
        let session = source::load(source, &mut files).map_err(|error| error.to_string())?;
        transcript_files = files.consulted.len();
        Ok(session.map(|session| {
            let options = with_mutes(options, &session, mutes);
            audit(session, &options, &mut receipts, &mut files)
        }))
    });
    let audit = judged.flatten();
    Judged { audit, consulted: files.consulted, transcript_files, consulted_receipts: receipts.consulted }
}

/// The options, with the checks that are muted in this session's repository.
pub fn with_mutes(options: &Options, session: &Session, mutes: &Mutes) -> Options {
    if mutes.is_empty() {
        return options.clone();
    }
    let moved_to = options.repo.as_ref().map(|folder| folder.to_string_lossy());
    let repository = Repository::at(moved_to.as_deref().unwrap_or(repository::work_tree(session)));
    Options { muted: repository.muted(mutes), ..options.clone() }
}

pub fn audit(session: Session, options: &Options, receipts: &mut Receipts, files: &mut Files) -> Audit {
    let recorded = if options.diff_only { PathBuf::new() } else { PathBuf::from(repository::work_tree(&session)) };
    let root = options.repo.clone().unwrap_or(recorded);
    let project = Repository::at(&root.to_string_lossy()).name;
    let ledger = Ledger::of(session, receipts, &options.taught);
    Audit { project, ..audit::audit(ledger, options, &mut WorkTree::new(root, files)) }
}

/// A panic costs one session only.
pub fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|_| "sayso failed on this transcript, which is a bug in sayso".into())
}
