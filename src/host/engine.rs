//! Judges one session: the ledger, then the checks. The browser, the reports and the hooks all call this.

use crate::host::files::{Consulted, Files};
use crate::host::source::{self, Source};
use crate::host::store::Store;
use crate::host::worktree::WorkTree;
use crate::judge::audit::Audit;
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
    pub consulted_receipts: bool,
}

/// A panic costs this session only.
pub fn judge(source: &Source, options: &Options, store: Option<&Store>) -> Judged {
    let mut files = Files::default();
    let mut receipts = Receipts::new(store);
    let read = || {
        source::load(source, &mut files)
            .map(|session| session.map(|session| audit(session, options, &mut receipts, &mut files)))
    };
    let audit = match catch_unwind(AssertUnwindSafe(read)) {
        Ok(result) => result.map_err(|error| error.to_string()),
        Err(_) => Err("sayso failed on this transcript, which is a bug in sayso".to_owned()),
    };
    Judged { audit, consulted: files.consulted, consulted_receipts: receipts.consulted }
}

pub fn audit(session: Session, options: &Options, receipts: &mut Receipts, files: &mut Files) -> Audit {
    let recorded = if options.diff_only { PathBuf::new() } else { PathBuf::from(&session.cwd) };
    let root = options.repo.clone().unwrap_or(recorded);
    let project = crate::host::project::Project::of(&root).name().to_owned();
    let audit = crate::judge::audit::audit(
        Ledger::of(session, receipts, &options.taught),
        options,
        &mut WorkTree::new(root, files),
    );
    Audit { project, ..audit }
}
