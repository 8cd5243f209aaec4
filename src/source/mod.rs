//! One adapter per agent, each giving a `Session`. An agent's field names never leave its adapter.

mod builder;
mod claude;
mod codex;
mod copilot;
mod gemini;
mod json;
mod opencode;

use crate::files::{Files, MAX_TRANSCRIPT_BYTES, decode, file_name};
use crate::timeline::Session;
use json::Probe;
use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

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
    let private = ["auth.", "cred", "oauth", "token", "secret", "account"].iter().any(|word| name.contains(word));
    let of_a_client =
        ["settings", "config", "projects.json", "history.jsonl", ".meta.json", "logs.json", "session-store"];
    let has = |extension| name.ends_with(extension);
    (has(".jsonl") || has(".jsonl.zst") || has(".db") || (has(".json") && !private))
        && !of_a_client.iter().any(|word| name.starts_with(word) || name.ends_with(word))
        && !claude::is_side_file(path)
        && !opencode::is_side_file(path)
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

fn recognise(text: &str) -> Result<&'static Adapter, Error> {
    let mut probes = text.lines().take(500).filter_map(|line| Probe::of(line).ok());
    let claimed = |probe: Probe| match ADAPTERS.iter().find(|adapter| (adapter.recognises)(&probe)) {
        None if probe.has("role") && probe.has("message") => Some(Err(Error::Cursor)),
        found => found.map(Ok),
    };
    let unknown = |cause: String| Error::NotTranscript(cause);
    match Probe::of(text) {
        _ if text.trim_start().is_empty() => Err(unknown("the file is empty".into())),
        Ok(document) => claimed(document).unwrap_or_else(|| Err(unknown("JSON of no known agent".into()))),
        Err(error) => {
            probes.find_map(claimed).unwrap_or_else(|| Err(unknown(format!("no known agent's records ({error})"))))
        }
    }
}

/// Lends the text of a JSON file. The buffer is reused, since fresh pages cost as much as reading them.
fn with_json<T>(path: &Path, files: &mut Files, read: impl FnOnce(&str, &mut Files) -> T) -> std::io::Result<T> {
    const KEPT_BYTES: usize = 16 << 20;
    thread_local!(static BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) });
    let mut bytes = BUFFER.take();
    files.read_into(path, MAX_TRANSCRIPT_BYTES, &mut bytes)?;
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
