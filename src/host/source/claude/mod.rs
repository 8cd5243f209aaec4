//! Claude Code: one JSON record a line, with subagents and large outputs in side files.

mod bash;
mod hooks;
mod records;
mod subagents;
mod tools;
mod user;
mod wire;

use super::builder::Builder;
use super::contents::Contents;
use super::json::Json;
use super::{Adapter, Error, Layout, Source, with_override};
use crate::host::files::{Files, file_name, file_stem};
use crate::record::timeline::Session;
use records::{Reader, Stream};
use std::path::Path;

pub const ADAPTER: Adapter = Adapter {
    name: "claude-code",
    aliases: &["claude"],
    layout: Layout::Lines,
    depth: 2,
    folders: |home| {
        let homes = with_override(home.join(".claude"), "CLAUDE_CONFIG_DIR").into_iter();
        homes.chain([home.join(".config/claude")]).map(|folder| folder.join("projects")).collect()
    },
    owns: |path| file_name(path).ends_with(".jsonl") && !is_side_file(path),
    recognises,
    read,
};

fn recognises(record: Json) -> bool {
    match record.word("type") {
        "user" | "assistant" => record.has("message"),
        "summary" => record.has("leafUuid"),
        "file-history-snapshot" => true,
        kind => !kind.is_empty() && record.has("sessionId") && !record.has("data"),
    }
}

pub fn is_side_file(path: &Path) -> bool {
    let in_side_folder =
        path.ancestors().skip(1).take(3).any(|folder| matches!(file_name(folder), "subagents" | "tool-results"));
    let old_subagent =
        file_stem(path).strip_prefix("agent-").is_some_and(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit()));
    in_side_folder || old_subagent
}

fn read(source: &Source, contents: &mut Contents, files: &mut Files) -> Result<Option<Session>, Error> {
    let mut builder = Builder::new(ADAPTER.name, &source.path);
    let folder = source.path.with_extension("");
    let stream = if is_side_file(&source.path) { Stream::SubagentFile } else { Stream::Session };
    let mut reader = Reader::new(&folder, stream);
    let subagent_files = subagents::files_in(&folder, files);
    reader.delegations.with_files = subagent_files.iter().map(|path| subagents::name_of(path)).collect();
    reader.read(&mut builder, contents, "", files)?;
    let subagents = reader.subagents(&mut builder, subagent_files, files);

    // The file's name is the id, since a file can begin with another session's records.
    if super::is_checkpoint_transcript(&source.path) && !reader.session_id.is_empty() {
        builder.session.id = reader.session_id;
    }
    builder.session.resume = Some(vec!["claude".into(), "--resume".into(), builder.session.id.clone()]);
    Ok(Some(builder.finish_with(subagents)))
}
