//! A look: a run that still stands, with how the code that it saw differs from the code under review.

use crate::base::filetype::{self, FileType};
use crate::base::paths;
use crate::record::runs::{Outcome, Run};
use jiff::Timestamp;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Debug, Clone)]
pub struct Look {
    /// Its folder is from the top of the repository.
    pub run: Run,
    /// Not yet safe to show.
    pub command: Vec<String>,
    pub at: Option<Timestamp>,
    pub origin: Origin,
    /// The commit that it ran on, or whose making it led to. Nothing for uncommitted work.
    pub commit: Option<String>,
    /// The files that it could load, and that are not as it saw them.
    pub unseen: BTreeMap<String, UnseenBecause>,
    pub may_have_new_base: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Origin {
    /// Indexes of the review's sessions, and of that session's runs.
    Session { session: usize, run: usize, is_local: bool },
    /// With whether it ran the project's registered commands.
    Receipt { id: String, is_verify: bool },
}

/// Why a file is not as a run saw it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, strum::IntoStaticStr)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum UnseenBecause {
    /// The session edited it after the run.
    Edited,
    /// A later commit of some session changed it.
    InSession,
    ByHand,
    Uncommitted,
    /// A rebase or a merge brought the change.
    FromBase,
    /// A commit holds a change to it that the session does not show.
    Unexplained,
    /// The run saw an edit that was never committed.
    LeftOut,
}

impl Look {
    pub fn has_passed(&self) -> bool {
        self.run.outcome == Outcome::Passed
    }

    pub fn is_on_tip(&self) -> bool {
        self.unseen.is_empty() && !self.may_have_new_base
    }

    /// The session ended its work on the tip's code with this result, though it may have edited since.
    pub fn stands_at_tip(&self) -> bool {
        self.unseen.values().all(|cause| *cause == UnseenBecause::Edited) && !self.may_have_new_base
    }

    pub fn is_filtered(&self) -> bool {
        !self.run.scope.is_empty()
    }

    /// Whether its time is by this machine's clock.
    pub fn is_local(&self) -> bool {
        !matches!(self.origin, Origin::Session { is_local: false, .. })
    }

    /// Whether a whole run of this kind has something to say of the file.
    pub fn reaches(&self, path: &str) -> bool {
        let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
        let is_source = matches!(filetype::of(path), FileType::Source(_));
        // Settings in a folder above it are also the run's.
        let is_near = paths::within(&self.run.dir, path).is_some()
            || (!is_source && paths::within(folder, &self.run.dir).is_some());
        self.is_verify() || (is_near && could_load(&self.run, path))
    }

    /// The registered commands are the user's own word for all that has to pass.
    pub fn is_verify(&self) -> bool {
        matches!(self.origin, Origin::Receipt { is_verify: true, .. })
    }
}

pub fn could_load(run: &Run, path: &str) -> bool {
    match filetype::of(path) {
        FileType::Inert => false,
        FileType::Source(language) => run.languages.is_empty() || run.languages.iter().any(|known| known == language),
        FileType::Shared | FileType::Unknown => true,
    }
}
