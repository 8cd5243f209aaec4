//! One adapter per agent, each giving a `Session`. An agent's field names never leave its adapter.

mod builder;
mod claude;
mod codex;
mod copilot;
pub mod cursor;
mod gemini;
mod json;
mod opencode;

use crate::host::files::{Files, MAX_TRANSCRIPT_BYTES, decode, file_name};
use crate::record::timeline::Session;
use json::Probe;
use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// How the message opens with which sayso's hook sends a turn back. Some clients record it as the person's.
pub const HOOK_FEEDBACK: &str = "sayso compared this session with its record.";

pub struct Adapter {
    pub name: &'static str,
    pub aliases: &'static [&'static str],
    /// The folders to search, given the home folder.
    pub folders: fn(&Path) -> Vec<PathBuf>,
    /// How far below those folders its transcripts are.
    pub depth: usize,
    /// Whether a file in those folders may be opened. They also hold credentials.
    pub owns: fn(&Path) -> bool,
    recognises: fn(&Probe) -> bool,
    /// Gives nothing for a subagent's transcript that its parent will read.
    read: fn(&Source, &str, &mut Files) -> Result<Option<Session>, Error>,
}

pub static ADAPTERS: [Adapter; 5] =
    [claude::ADAPTER, codex::ADAPTER, gemini::ADAPTER, opencode::ADAPTER, copilot::ADAPTER];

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
    NotTranscript(String),
    #[error("the JSON is cut short at line {0}; if the agent is still writing it, try again")]
    Unfinished(usize),
    #[error("the JSON is damaged: {0}")]
    Damaged(String),
    #[error("compressed, so not read; unpack it with `zstd -dk`")]
    Compressed,
    #[error("a Cursor transcript, which stores no command results; use `sayso audit --git-only`")]
    Cursor,
}

/// The sessions stored in a file: one, unless it is a database.
pub fn sessions_in(path: PathBuf, named: bool) -> Result<Vec<Source>, Error> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(std::io::Error::other("not a regular file").into());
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
    (has(".jsonl") || has(".jsonl.zst") || ((has(".db") || has(".json")) && !may_be_private))
        && !(of_a_client.contains(&name) || has(".meta.json") || name.starts_with("session-store"))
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

pub fn load(source: &Source, files: &mut Files) -> Result<Option<Session>, Error> {
    if let Some(row) = &source.row {
        return opencode::read_database(&source.path, row, files).map(Some);
    }
    if file_name(&source.path).ends_with(".zst") {
        let has_plain_twin = files.metadata(&source.path.with_extension("")).is_ok();
        return if has_plain_twin && !source.named { Ok(None) } else { Err(Error::Compressed) };
    }
    with_json(&source.path, files, |text, files| (recognise(text)?.read)(source, text, files))?
}

/// A transcript that is in no folder, such as one kept in git. `name` becomes its path; side files are not looked for.
pub fn load_bytes(name: &str, mut bytes: Vec<u8>) -> Result<Option<Session>, Error> {
    let source = Source { path: name.into(), row: None, modified: SystemTime::UNIX_EPOCH, named: true };
    json::replace_lone_surrogates(&mut bytes);
    let text = decode(&bytes);
    (recognise(&text)?.read)(&source, &text, &mut Files::none())
}

fn recognise(text: &str) -> Result<&'static Adapter, Error> {
    let mut probes =
        text.lines().filter(|line| !line.trim_ascii().is_empty()).take(500).filter_map(|line| Probe::of(line).ok());
    let claimed = |probe: Probe| match ADAPTERS.iter().find(|adapter| (adapter.recognises)(&probe)) {
        None if probe.has("role") && probe.has("message") => Some(Err(Error::Cursor)),
        found => found.map(Ok),
    };
    let unknown = |cause: String| Error::NotTranscript(cause);
    match Probe::of(text) {
        _ if text.trim_start().is_empty() => Err(unknown("the file is empty".into())),
        Ok(document) => claimed(document).unwrap_or_else(|| Err(unknown("JSON of no known agent".into()))),
        Err(error) => probes.find_map(claimed).unwrap_or_else(|| Err(why_unread(text, &error))),
    }
}

fn why_unread(text: &str, error: &serde_json::Error) -> Error {
    match text.trim_start().starts_with('{') {
        false => Error::NotTranscript("it holds no JSON records".into()),
        true if error.is_eof() => Error::Unfinished(error.line()),
        true if is_one_value_then_more(text) => Error::NotTranscript("records of no known agent".into()),
        true => Error::Damaged(error.to_string()),
    }
}

fn is_one_value_then_more(text: &str) -> bool {
    serde_json::Deserializer::from_str(text).into_iter::<serde::de::IgnoredAny>().next().is_some_and(|it| it.is_ok())
}

/// Lends the text of a JSON file. The buffer is reused, since fresh pages cost as much as reading them.
fn with_json<T>(path: &Path, files: &mut Files, read: impl FnOnce(&str, &mut Files) -> T) -> std::io::Result<T> {
    const MAX_LINES: usize = 4_000_000;
    const KEPT_BYTES: usize = 16 << 20;
    thread_local!(static BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) });
    let mut bytes = BUFFER.take();
    files.read_into(path, MAX_TRANSCRIPT_BYTES, &mut bytes)?;
    if bytes.len() > 2 * MAX_LINES && memchr::memchr_iter(b'\n', &bytes).count() > MAX_LINES {
        return Err(std::io::Error::other(format!("longer than the limit of {MAX_LINES} lines")));
    }
    json::replace_lone_surrogates(&mut bytes);
    let value = read(&decode(&bytes), files);
    if bytes.capacity() <= KEPT_BYTES {
        BUFFER.set(bytes);
    }
    Ok(value)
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
