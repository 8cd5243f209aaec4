//! Judges one session: the ledger, then the checks. The browser, the reports and the hooks all call this.

use crate::checks::{self, Check};
use crate::config::Config;
use crate::files::{Consulted, Files};
use crate::ledger::{Ledger, Receipts};
use crate::source::{self, Source};
use crate::store::Store;
use crate::timeline::Session;
use crate::verdict::Audit;
use crate::worktree::WorkTree;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

/// Everything besides files that a verdict depends on.
#[derive(Debug, Clone, Default, Hash)]
pub struct Options {
    /// Where the work tree is now, whatever the transcript recorded.
    pub repo: Option<PathBuf>,
    pub disabled: Vec<Check>,
    /// There is a diff and no transcript, so the work tree is not consulted and nothing is caught.
    pub diff_only: bool,
    /// File endings that never make a run stale, each with its project. An empty project is every project.
    pub ignored_for_staleness: Vec<(String, String)>,
}

impl Options {
    pub fn from_config(config: &Config) -> Self {
        Self {
            disabled: config.disable.clone(),
            ignored_for_staleness: config.ignored_for_staleness(),
            ..Self::default()
        }
    }
}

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
    let mut receipts = Receipts { store, ..Receipts::default() };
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
    checks::run(Ledger::of(session, receipts), options, &mut WorkTree::new(root, files))
}
