//! One adapter per agent, each giving a `Session`. An agent's field names never leave its adapter.

mod builder;
mod claude;
mod codex;
mod contents;
mod copilot;
pub mod cursor;
mod gemini;
mod injected;
mod json;
mod lineage;
mod opencode;
mod pi;
mod recognise;
mod tools;

pub use json::replace_lone_surrogates;
pub use opencode::session_by_id as opencode_session;

use crate::host::checkpoints;
use crate::host::files::{Files, file_name};
use crate::record::timeline::{Event, EventKind, Session};
use contents::Contents;
use json::Json;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

const CHECKPOINT_TRANSCRIPT: &str = "full.jsonl";
/// A client that is opened and closed again leaves a few records, and no conversation.
const MAX_RECORDS_IN_A_STUB: u32 = 3;
/// How the message opens with which sayso's hook sends a turn back. Some clients record it as the person's.
pub const HOOK_FEEDBACK: &str = "sayso compared this session with its record.";

pub struct Adapter {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    layout: Layout,
    /// The folders to search, given the home folder.
    pub folders: fn(&Path) -> Vec<PathBuf>,
    /// How far below those folders its transcripts are.
    pub depth: usize,
    /// Whether a file in those folders may be opened. They also hold credentials.
    pub owns: fn(&Path) -> bool,
    /// Whether a record, of which only the top level is indexed, is one of this agent's.
    recognises: fn(Json) -> bool,
    /// Gives nothing for a subagent's transcript that its parent will read.
    read: fn(&Source, &mut Contents, &mut Files) -> Result<Option<Session>, Error>,
}

#[derive(PartialEq)]
enum Layout {
    /// One record a line.
    Lines,
    LinesOrDocument,
}

pub static ADAPTERS: [Adapter; 7] = [
    claude::ADAPTER,
    codex::ADAPTER,
    gemini::ADAPTER,
    opencode::ADAPTER,
    copilot::ADAPTER,
    pi::ADAPTER,
    cursor::ADAPTER,
];

/// Where one session is stored.
#[derive(Debug, Clone)]
pub struct Source {
    pub path: PathBuf,
    /// Which session, in a database that holds many.
    pub row: Option<String>,
    pub modified: SystemTime,
    /// The user asked for this very file, so it is read even if it is a subagent's.
    pub named: bool,
}

impl Source {
    pub fn key(&self) -> String {
        let path = self.path.to_string_lossy();
        self.row.as_ref().map_or_else(|| path.to_string(), |row| format!("{path}#{row}"))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Database(#[from] rusqlite::Error),
    #[error("not a transcript: {0}")]
    NotTranscript(&'static str),
    #[error("the JSON is cut short at line {0}; if the agent is still writing it, try again")]
    Unfinished(usize),
    #[error("the JSON is damaged: {0}")]
    Damaged(String),
    #[error("one JSON array, where a transcript has one record a line; convert it with `jq -c '.[]'`")]
    Array,
    #[error("pretty-printed JSON, where a transcript has one record a line; convert it with `jq -c .`")]
    PrettyPrinted,
    #[error("its lines end in a carriage return alone; convert it with `tr '\\r' '\\n'`")]
    CarriageReturns,
    #[error("UTF-16 with no byte order mark, or UTF-32; save it as UTF-8")]
    WideEncoding,
    #[error("its records are of types that sayso doesn't know, such as `{0}`; a newer sayso may read them")]
    UnknownRecords(String),
    #[error("its name is not valid UTF-8; rename it")]
    Name,
}

/// The sessions stored in a file: one, unless it is a database.
pub fn sessions_in(path: PathBuf, named: bool) -> Result<Vec<Source>, Error> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(std::io::Error::other("not a regular file").into());
    }
    if !named && path.file_name().is_some_and(|name| name.to_str().is_none()) {
        return Err(Error::Name);
    }
    if path.extension().is_some_and(|extension| extension == "db") || (named && opencode::is_database(&path)) {
        return opencode::sessions_in(&path, named);
    }
    Ok(vec![Source { path, row: None, modified: metadata.modified()?, named }])
}

/// Whether a file in a folder that the user added is worth opening.
pub fn may_be_transcript(path: &Path) -> bool {
    let name = file_name(path);
    let words = ["auth.", "cred", "oauth", "token", "secret", "account", "config", "settings", "mcp", "keys"];
    let may_be_private = name.starts_with('.') || words.iter().any(|word| name.contains(word));
    let of_a_client = ["projects.json", "opencode.json", "history.jsonl", "session_index.jsonl", "logs.json"];
    let has = |extension| name.ends_with(extension);
    (has(".jsonl") || has(".jsonl.zst") || has(".jsonl.gz") || ((has(".db") || has(".json")) && !may_be_private))
        && !(of_a_client.contains(&name) || has(".meta.json") || name.starts_with("session-store"))
        && !is_checkpoint_side_file(path)
        && !claude::is_side_file(path)
        && !opencode::is_side_file(path)
}

/// Whether a folder is where a client keeps its own files, credentials among them.
pub fn is_client_home(folder: &Path) -> bool {
    let marks = [
        ".credentials.json",
        ".claude.json",
        "shell-snapshots",
        "auth.json",
        "history.jsonl",
        "oauth_creds.json",
        "installation_id",
        "session-state",
    ];
    marks.iter().any(|mark| folder.join(mark).exists())
}

/// In a client's home, a file is opened only under a name that a client gives to transcripts.
pub fn is_named_as_transcript(path: &Path) -> bool {
    may_be_transcript(path) && ADAPTERS.iter().any(|adapter| (adapter.owns)(path))
}

/// Nothing for a file that is read as a part of another session.
pub fn load(source: &Source, files: &mut Files) -> Result<Option<Session>, Error> {
    if checkpoints::is_checkpoint(source) {
        return checkpoints::load(source);
    }
    if let Some(row) = &source.row {
        return opencode::read_database(&source.path, row, files).and_then(understood).map(Some);
    }
    let is_packed = file_name(&source.path).ends_with(".zst");
    if is_packed && !source.named && files.metadata(&source.path.with_extension("")).is_ok() {
        return Ok(None);
    }
    read(source, Contents::open(&source.path, files)?, files)
}

/// A transcript that is in no folder, such as one kept in git. `name` becomes its path; side files are not looked for.
pub fn load_bytes(name: &str, bytes: Vec<u8>) -> Result<Option<Session>, Error> {
    let source = Source { path: name.into(), row: None, modified: SystemTime::UNIX_EPOCH, named: true };
    read(&source, Contents::of_bytes(bytes)?, &mut Files::none())
}

fn read(source: &Source, mut contents: Contents, files: &mut Files) -> Result<Option<Session>, Error> {
    (recognise::adapter_for(&mut contents)?.read)(source, &mut contents, files)?.map(understood).transpose()
}

/// When a client changes its format, its sessions must not pass for ones in which nothing happened.
fn understood(session: Session) -> Result<Session, Error> {
    let is_read = |event: &Event| !matches!(event.kind, EventKind::Opaque(_) | EventKind::Gap { .. });
    let unknown = &session.unknown_records;
    let is_unread = unknown.values().sum::<u32>() > MAX_RECORDS_IN_A_STUB && !session.events.iter().any(is_read);
    match unknown.iter().max_by_key(|(_, count)| **count) {
        Some((commonest, _)) if is_unread => Err(Error::UnknownRecords(commonest.clone())),
        _ => Ok(session),
    }
}

/// A checkpoint gives every transcript the same name.
fn is_checkpoint_transcript(path: &Path) -> bool {
    file_name(path) == CHECKPOINT_TRANSCRIPT
}

/// What a checkpoint keeps about its transcripts, beside them or in the folder above.
fn is_checkpoint_side_file(path: &Path) -> bool {
    let has = |transcript: &Path| path.with_file_name(transcript).exists();
    matches!(file_name(path), "metadata.json" | "transcript.jsonl")
        && ["", "0", "1"].iter().any(|folder| has(&Path::new(folder).join(CHECKPOINT_TRANSCRIPT)))
}

/// The default folder, and the one that an agent's own variable names.
fn with_override(default: PathBuf, variable: &str) -> Vec<PathBuf> {
    std::env::var_os(variable)
        .filter(|value| !value.is_empty())
        .map(PathBuf::from)
        .into_iter()
        .chain([default])
        .collect()
}

#[cfg(test)]
mod tests;
