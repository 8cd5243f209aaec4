//! Cursor: the log of hook events that sayso keeps, or the client's own transcript, which holds no results.

mod hook_log;
mod transcript;

use super::contents::{Contents, with_text};
use super::json::Parser;
use super::{Adapter, Error, Layout, Source, with_override};
use crate::base::text::safe;
use crate::host::dirs::Dirs;
use crate::host::files::{Files, file_name, file_stem};
use crate::record::timeline::{Event, EventKind, Session};
use std::path::{Path, PathBuf};

pub const ADAPTER: Adapter = Adapter {
    name: "cursor",
    aliases: &[],
    layout: Layout::Lines,
    depth: 4,
    folders: |home| {
        let own = with_override(home.join(".cursor"), "CURSOR_DATA_DIR").into_iter().map(|data| data.join("projects"));
        own.chain(Dirs::from_env().ok().map(|dirs| log_folder(&dirs))).collect()
    },
    owns: |path| {
        let is_log = path.parent().is_some_and(|folder| file_name(folder) == LOG_FOLDER);
        file_name(path).ends_with(".jsonl") && (is_log || workspace_of(path).is_some())
    },
    recognises: |record| record.has(LOG_MARK) || (record.has("role") && record.has("message")),
    read,
};

const LOG_FOLDER: &str = "cursor";
/// The field that sayso's hook adds to each event.
const LOG_MARK: &str = "sayso_log";
const HARMLESS: [&str; 20] = [
    "Read",
    "ReadFile",
    "Grep",
    "rg",
    "Glob",
    "List",
    "LS",
    "SemanticSearch",
    "Fetch",
    "WebFetch",
    "WebSearch",
    "TodoWrite",
    "CreatePlan",
    "SwitchMode",
    "AskQuestion",
    "ListMcpResources",
    "FetchMcpResource",
    "GenerateImage",
    "Await",
    "AwaitShell",
];

/// Where sayso's hook logs the events of a conversation.
pub fn log_file(dirs: &Dirs, conversation_id: &str) -> PathBuf {
    const MAX_NAME_CHARS: usize = 128;
    let plain = |c: char| if c.is_ascii_alphanumeric() || c == '-' { c } else { '_' };
    let name: String = conversation_id.chars().map(plain).take(MAX_NAME_CHARS).collect();
    log_folder(dirs).join(format!("{name}.jsonl"))
}

fn log_folder(dirs: &Dirs) -> PathBuf {
    dirs.state.join(LOG_FOLDER)
}

/// The name of the folder that holds a workspace's transcripts.
fn workspace_of(transcript: &Path) -> Option<&str> {
    let folder = transcript.ancestors().skip(1).take(2).find(|folder| file_name(folder) == "agent-transcripts")?;
    folder.parent().map(file_name)
}

fn read(source: &Source, contents: &mut Contents, files: &mut Files) -> Result<Option<Session>, Error> {
    let text = contents.whole()?;
    let mut parser = Parser::default();
    let is_log = text.lines().find_map(|line| parser.outline(line, 1).ok().map(|record| record.has(LOG_MARK)));
    let mut session = if is_log == Some(true) { hook_log::read(source, text) } else { transcript::read(source, text) };
    if session.lacks_results && !source.named && is_told_by_log(&session, source, files) {
        return Ok(None);
    }
    session.resume = Some(vec!["cursor-agent".into(), "--resume".into(), session.id.clone()]);
    Ok(Some(session))
}

/// A log tells the same conversation with its results, unless the hook was installed after it began.
fn is_told_by_log(transcript: &Session, source: &Source, files: &mut Files) -> bool {
    let Ok(dirs) = Dirs::from_env() else { return false };
    let log = log_file(&dirs, &file_stem(&source.path));
    let Ok(log) = with_text(&log, files, |text| hook_log::read(source, text)) else { return false };
    let (all, logged) = (prompts(transcript), prompts(&log));
    all.len() <= logged.len() || all.first() == logged.first()
}

/// Masked, as the log keeps them.
fn prompts(session: &Session) -> Vec<String> {
    let prompt = |event: &Event| if let EventKind::Prompt(text) = &event.kind { Some(safe(text.trim())) } else { None };
    session.events.iter().filter_map(prompt).collect()
}
