//! Where checkpoints are in a repository, and what is in one.

use crate::base::text::one_line;
use crate::host::review::git::{self, Entry, Git};
use serde::Deserialize;
use std::time::SystemTime;

pub const TRANSCRIPT: &str = "full.jsonl";
const METADATA: &str = "metadata.json";
/// Holds each checkpoint whose id has 12 hex digits, in the folder `ID[0:2]/ID[2:]`.
const BRANCH: &str = "entire/checkpoints/v1";
/// Below it, each checkpoint whose id has 26 characters has a ref of its own.
const OWN_REFS: &str = "refs/entire/checkpoints/";
const FOLDER_ID_LENGTH: usize = 12;
const REF_ID_LENGTH: usize = 26;

const MAX_TRANSCRIPT_BYTES: u64 = 128 << 20;
const MAX_METADATA_BYTES: u64 = 4 << 20;
const MAX_SESSIONS: usize = 100;
const MAX_PARTS: usize = 100;

/// One session as it stood at one checkpoint.
#[derive(Debug, Clone)]
pub struct Copy {
    pub checkpoint: String,
    /// The session's id, or else the hash of its folder.
    pub session: String,
    /// The hash of its folder.
    pub(super) tree: String,
    pub bytes: u64,
    pub(super) created: SystemTime,
}

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("not a checkpoint id")]
    BadId,
    #[error("not in this clone; run `git fetch origin {BRANCH}:refs/remotes/origin/{BRANCH}`")]
    BranchNotFetched,
    #[error("not in this clone; run `git fetch origin '{OWN_REFS}*:{OWN_REFS}*'`")]
    RefNotFetched,
    #[error("its files are damaged, or this partial clone has not fetched them")]
    Unreadable,
    #[error("it holds no transcript")]
    NoTranscript,
    #[error("larger than the limit of {} MiB", MAX_TRANSCRIPT_BYTES >> 20)]
    TooLarge,
    #[error("more than the limit of {MAX_SESSIONS} sessions, or of {MAX_PARTS} parts of one")]
    TooMany,
}

impl Problem {
    pub fn warning(&self, checkpoint: &str) -> String {
        format!("checkpoint {}: {self}", one_line(checkpoint, REF_ID_LENGTH))
    }
}

pub struct Checkpoints<'a> {
    git: &'a Git,
    /// Each as its target and its name.
    pub(super) refs: Vec<(String, String)>,
}

impl<'a> Checkpoints<'a> {
    pub fn of(git: &'a Git) -> Result<Self, git::Error> {
        let (local, remote) = (format!("refs/heads/{BRANCH}"), format!("refs/remotes/*/{BRANCH}"));
        Ok(Self { git, refs: git.refs(&[&local, &remote, OWN_REFS])? })
    }

    /// The sessions of the checkpoint that a trailer names.
    pub fn named(&self, id: &str) -> Result<Vec<Copy>, Problem> {
        let tree = if is_folder_id(id) {
            let (shard, rest) = id.split_at(2);
            let mut found = self.branches().filter_map(|tip| self.git.find(&format!("{tip}:{shard}/{rest}")));
            found.next().ok_or(Problem::BranchNotFetched)?.id
        } else if is_ref_id(id) {
            self.own_refs().find(|(name, _)| *name == id).ok_or(Problem::RefNotFetched)?.1
        } else {
            return Err(Problem::BadId);
        };
        self.copies(id, &tree)
    }

    /// Every checkpoint's id, with its sessions.
    pub(super) fn all(&self) -> Vec<(String, Result<Vec<Copy>, Problem>)> {
        let mut trees: Vec<_> = self.own_refs().map(|(id, tree)| (id.to_owned(), tree)).collect();
        for shard in self.branches().flat_map(|tip| self.folders(&format!("{tip}^{{tree}}"))) {
            let inside = self.folders(&shard.id).map(|folder| (format!("{}{}", shard.name, folder.name), folder.id));
            trees.extend(inside.filter(|(id, _)| is_folder_id(id)));
        }
        trees.sort();
        trees.dedup();
        trees.iter().map(|(id, tree)| (id.clone(), self.copies(id, tree))).collect()
    }

    fn branches(&self) -> impl Iterator<Item = &str> {
        self.refs.iter().filter(|(_, name)| name.ends_with(BRANCH)).map(|(tip, _)| tip.as_str())
    }

    /// Each id, with a name for its tree.
    fn own_refs(&self) -> impl Iterator<Item = (&str, String)> {
        let own = self.refs.iter().filter(|(_, name)| name.starts_with(OWN_REFS));
        own.filter_map(|(target, name)| Some((name.rsplit('/').next()?, format!("{target}^{{tree}}"))))
            .filter(|(id, _)| is_ref_id(id))
    }

    fn folders(&self, tree: &str) -> impl Iterator<Item = Entry> + use<> {
        self.git.entries(tree).unwrap_or_default().into_iter().filter(Entry::is_folder)
    }

    fn copies(&self, id: &str, tree: &str) -> Result<Vec<Copy>, Problem> {
        let top = self.git.find(tree).ok_or(Problem::Unreadable)?.id;
        let entries = self.git.entries(&top).ok_or(Problem::Unreadable)?;
        let numbered = entries.into_iter().filter(|entry| entry.is_folder() && entry.name.parse::<u32>().is_ok());
        let mut folders: Vec<_> = numbered.map(|folder| folder.id).collect();
        if folders.len() > MAX_SESSIONS {
            return Err(Problem::TooMany);
        }
        // An old checkpoint keeps its one session at its top.
        if folders.is_empty() {
            folders.push(top);
        }
        folders.into_iter().map(|folder| self.copy(id, folder)).collect()
    }

    fn copy(&self, checkpoint: &str, tree: String) -> Result<Copy, Problem> {
        let bytes = parts(self.git, &tree)?.iter().map(|part| part.size).sum();
        let metadata = self.git.bytes(&format!("{tree}:{METADATA}"), MAX_METADATA_BYTES);
        let metadata: Metadata = metadata.and_then(|json| serde_json::from_slice(&json).ok()).unwrap_or_default();
        Ok(Copy {
            checkpoint: checkpoint.to_owned(),
            session: metadata.session_id.unwrap_or_else(|| tree.clone()),
            tree,
            bytes,
            created: metadata.created_at.and_then(|at| at.try_into().ok()).unwrap_or(SystemTime::UNIX_EPOCH),
        })
    }
}

/// The paths that it also gives are never followed.
#[derive(Deserialize, Default)]
struct Metadata {
    session_id: Option<String>,
    created_at: Option<jiff::Timestamp>,
}

fn is_folder_id(id: &str) -> bool {
    id.len() == FOLDER_ID_LENGTH && id.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_ref_id(id: &str) -> bool {
    id.len() == REF_ID_LENGTH && id.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// `full.jsonl`, `full.jsonl.001` and so on, in the order in which git keeps them.
fn parts(git: &Git, tree: &str) -> Result<Vec<git::Object>, Problem> {
    let is_part = |name: &str| {
        let suffix = name.strip_prefix(TRANSCRIPT);
        suffix.is_some_and(|rest| rest.is_empty() || rest.strip_prefix('.').is_some_and(|n| n.parse::<u32>().is_ok()))
    };
    let mut entries = git.entries(tree).ok_or(Problem::Unreadable)?;
    entries.retain(|entry| entry.is_file() && is_part(&entry.name));
    match entries.len() {
        0 => Err(Problem::NoTranscript),
        count if count > MAX_PARTS => Err(Problem::TooMany),
        _ => entries.iter().map(|entry| git.find(&entry.id).ok_or(Problem::Unreadable)).collect(),
    }
}

pub(super) fn transcript(git: &Git, tree: &str) -> Result<Vec<u8>, Problem> {
    let parts = parts(git, tree)?;
    if parts.iter().map(|part| part.size).sum::<u64>() > MAX_TRANSCRIPT_BYTES {
        return Err(Problem::TooLarge);
    }
    let mut whole: Vec<u8> = Vec::new();
    for part in parts {
        let bytes = git.bytes(&part.id, MAX_TRANSCRIPT_BYTES).ok_or(Problem::Unreadable)?;
        // A cut between two records may have dropped the line break.
        if whole.ends_with(b"}") && bytes.starts_with(b"{") {
            whole.push(b'\n');
        }
        whole.extend(bytes);
    }
    Ok(whole)
}
