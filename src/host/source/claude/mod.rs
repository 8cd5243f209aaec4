//! Claude Code: one JSON record a line, with subagents and large outputs in side files.

mod bash;
mod hooks;
mod records;
mod tools;
mod wire;

use super::builder::Builder;
use super::json::Probe;
use super::{Adapter, Error, Source, with_json, with_override};
use crate::host::files::{Files, file_name, file_stem};
use crate::record::timeline::{Event, Session};
use records::Reader;
use std::path::{Path, PathBuf};

pub const ADAPTER: Adapter = Adapter {
    name: "claude-code",
    aliases: &["claude"],
    depth: 2,
    folders: |home| {
        let homes = with_override(home.join(".claude"), "CLAUDE_CONFIG_DIR").into_iter();
        homes.chain([home.join(".config/claude")]).map(|folder| folder.join("projects")).collect()
    },
    owns: |path| file_name(path).ends_with(".jsonl") && !is_side_file(path),
    recognises,
    read,
};

fn recognises(probe: &Probe) -> bool {
    match probe.kind() {
        "user" | "assistant" => probe.has("message"),
        "summary" => probe.has("leafUuid"),
        "file-history-snapshot" => true,
        kind => !kind.is_empty() && probe.has("sessionId") && !probe.has("data"),
    }
}

pub fn is_side_file(path: &Path) -> bool {
    let in_side_folder =
        path.ancestors().skip(1).take(3).any(|folder| matches!(file_name(folder), "subagents" | "tool-results"));
    let old_subagent =
        file_stem(path).strip_prefix("agent-").is_some_and(|id| id.bytes().all(|byte| byte.is_ascii_hexdigit()));
    in_side_folder || old_subagent
}

fn read(source: &Source, text: &str, files: &mut Files) -> Result<Option<Session>, Error> {
    let mut builder = Builder::new(ADAPTER.name, &source.path);
    let folder = source.path.with_extension("");
    let mut reader = Reader::new(&folder, is_side_file(&source.path));
    reader.read(&mut builder, text, "", files);

    let mut subagents = Vec::new();
    let mut found = Vec::new();
    for path in subagent_files(&source.path, &reader, files) {
        let name = file_stem(&path)["agent-".len()..].to_owned();
        let mut child = Reader::new(&folder, true);
        // A subagent that inherits the conversation repeats its parent's records.
        child.seen = std::mem::take(&mut reader.seen);
        let events = builder.subagent_events(&name, |builder| {
            let read = |text: &str, files: &mut Files| child.read(builder, text, file_name(&path), files);
            if let Err(error) = with_json(&path, files, read) {
                builder.warn(format!("{}: {error}", file_name(&path)));
            }
        });
        reader.seen = std::mem::take(&mut child.seen);
        if !events.is_empty() {
            found.push(name);
            found.extend(launching_call(&path, files));
            subagents.push(events);
        }
    }
    for (name, lines) in std::mem::take(&mut reader.mirrored) {
        if !found.contains(&name) {
            let read = |builder: &mut Builder| Reader::new(&folder, true).read_mirror(builder, &lines, files);
            let mut events = builder.subagent_events(&name, read);
            // The mirror holds calls only, and may lack some, so the delegation stays opaque.
            events.retain(|event: &Event| event.at.is_some());
            subagents.push(events);
        }
    }
    for delegation in &reader.delegations {
        if delegation.inline || delegation.names.iter().any(|name| found.contains(name)) {
            delegation.slots.iter().for_each(|&slot| builder.clear(slot));
        }
    }
    builder.session.resume = Some(vec!["claude".into(), "--resume".into(), builder.session.id.clone()]);
    Ok(Some(builder.finish_with(subagents)))
}

fn subagent_files(transcript: &Path, reader: &Reader, files: &mut Files) -> Vec<PathBuf> {
    let mut paths = files.list(&transcript.with_extension("").join("subagents"));
    let mut next = 0;
    while let Some(path) = paths.get(next).cloned() {
        next += 1;
        if path.ancestors().take(2).any(|folder| file_name(folder) == "workflows") && path.extension().is_none() {
            paths.extend(files.list(&path));
        }
    }
    // Version 2.0 keeps them beside the transcript.
    for name in reader.delegations.iter().filter_map(|delegation| delegation.names.get(1)) {
        let beside = transcript.with_file_name(format!("agent-{name}.jsonl"));
        if name.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && !paths.contains(&beside)
            && files.metadata(&beside).is_ok()
        {
            paths.push(beside);
        }
    }
    let is_delegated_work = |name: &str| {
        name.starts_with("agent-")
            && name.ends_with(".jsonl")
            && !name.contains("-acompact-")
            && !name.contains("-aside_question-")
    };
    paths.retain(|path| is_delegated_work(file_name(path)) && !file_name(path).contains("prompt_suggestion"));
    paths
}

fn launching_call(subagent: &Path, files: &mut Files) -> Option<String> {
    let meta = files.text(&subagent.with_extension("meta.json"), 1 << 20).ok()?;
    serde_json::from_str::<serde_json::Value>(&meta).ok()?["toolUseId"].as_str().map(str::to_owned)
}
