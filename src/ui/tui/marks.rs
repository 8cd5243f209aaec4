//! What the user has decided, and the changes to it that `u` can take back.

use crate::host::store::{Mutes, Seen};
use crate::judge::audit::Dismissed;
use crate::judge::checks::Check;
use crate::judge::finding::FindingKey;
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[derive(Default, PartialEq)]
pub struct Marks {
    pub dismissed: Dismissed,
    /// By `Summary::identity`.
    pub seen: FxHashMap<u64, Seen>,
    pub mutes: Mutes,
    /// When the browser was last closed, in seconds since 1970.
    pub last_look: Option<i64>,
}

#[derive(Clone, PartialEq)]
pub struct Undoable {
    pub about: Matter,
    /// It dismisses, mutes or ignores. Otherwise it takes that back.
    pub is_on: bool,
}

#[derive(Clone, PartialEq)]
pub enum Matter {
    Findings {
        session: Arc<str>,
        findings: Vec<FindingKey>,
    },
    /// `repositories` are the keys of all the project's folders.
    Check {
        check: Check,
        project: String,
        repositories: Vec<String>,
    },
    FileType {
        folder: String,
        ending: String,
    },
}

impl Undoable {
    pub fn reversed(&self) -> Self {
        Self { about: self.about.clone(), is_on: !self.is_on }
    }
}

/// The ids to store when findings are dismissed, or to remove when they are restored.
pub fn ids_of(findings: &[FindingKey], is_dismissal: bool) -> Vec<u64> {
    match is_dismissal {
        true => findings.iter().map(|key| key.id).collect(),
        false => findings.iter().flat_map(|key| key.ids()).collect(),
    }
}

impl Marks {
    /// Shows a decision at once, without waiting for the store.
    pub fn apply(&mut self, Undoable { about, is_on }: &Undoable) {
        match about {
            Matter::Findings { findings, .. } if *is_on => self.dismissed.extend(ids_of(findings, true)),
            Matter::Findings { findings, .. } => {
                for id in ids_of(findings, false) {
                    self.dismissed.remove(&id);
                }
            }
            Matter::Check { check, repositories, .. } => {
                for repository in repositories {
                    let checks = self.mutes.entry(repository.clone()).or_default();
                    checks.retain(|muted| muted != check);
                    checks.extend(is_on.then_some(*check));
                }
            }
            Matter::FileType { .. } => {}
        }
    }
}

/// The marks, with how far they can be trusted.
#[derive(Default)]
pub struct Decided {
    pub marks: Marks,
    pub state: MarksState,
    pub undo: Vec<Undoable>,
    /// Writes that the store has not answered yet. Until it has, what it reads is older than what is shown.
    pub unsaved: usize,
}

#[derive(Default, PartialEq)]
pub enum MarksState {
    #[default]
    NotReadYet,
    Read,
    Unreadable(String),
}
