//! Codex: a rollout of one record a line. Subagents and the history of a fork are in other rollouts.

mod calls;
mod script;

use super::builder::Builder;
use super::json::{self, Damage, Fields};
use super::{Adapter, Error, Source, with_json, with_override};
use crate::base::text::{between, number_after};
use crate::host::files::{Files, file_name};
use crate::record::timeline::{Event, EventKind, Exit, Origin, Session};
use calls::Calls;
use serde_json::Value;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub const ADAPTER: Adapter = Adapter {
    name: "codex",
    aliases: &[],
    depth: 4,
    folders: |home| {
        let homes = with_override(home.join(".codex"), "CODEX_HOME");
        homes.iter().flat_map(|folder| [folder.join("sessions"), folder.join("archived_sessions")]).collect()
    },
    owns: |path| file_name(path).starts_with("rollout-") && file_name(path).contains(".jsonl"),
    recognises: |probe| {
        (probe.has("payload")
            && matches!(probe.kind(), "session_meta" | "response_item" | "event_msg" | "turn_context"))
            || (probe.has("id") && probe.has("instructions"))
            || probe.has("record_type")
    },
    read,
};

const BOOKKEEPING: [&str; 12] = [
    "world_state",
    "token_usage_record",
    "compacted",
    "inter_agent_communication_metadata",
    "additional_tools",
    "reasoning",
    "ghost_snapshot",
    "web_search_call",
    "agent_message",
    "compaction",
    "tool_search_call",
    "tool_search_output",
];

fn read(source: &Source, text: &str, files: &mut Files) -> Result<Option<Session>, Error> {
    let mut family = Family {
        origin: &source.path,
        files,
        visited: HashSet::new(),
        listing: None,
        seen: HashSet::new(),
        subagents: Vec::new(),
    };
    let header = header(text);
    let parent = header["source"]["subagent"]["thread_spawn"].text("parent_thread_id");
    if !source.named && family.find(parent).is_some() {
        return Ok(None);
    }
    let mut builder = Builder::new(ADAPTER.name, &source.path);
    if let Some(id) = header.owned("id") {
        builder.session.id = id;
    }
    builder.session.branch = header["git"].owned("branch");
    builder.session.client_version = header.owned("cli_version");
    builder.session.resume = Some(vec!["codex".into(), "resume".into(), builder.session.id.clone()]);
    family.rollout(&mut builder, text, "", u64::MAX);
    Ok(Some(builder.finish_with(family.subagents)))
}

fn header(text: &str) -> Value {
    let first = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
    let record = json::value(first).unwrap_or_default();
    match record.text("type") {
        "session_meta" => record["payload"].clone(),
        "" => record,
        _ => Value::Null,
    }
}

/// A rollout with those that it refers to.
struct Family<'a> {
    origin: &'a Path,
    files: &'a mut Files,
    visited: HashSet<String>,
    listing: Option<Vec<PathBuf>>,
    /// Calls and messages already read: a subagent may open with a copy of its parent's.
    seen: HashSet<String>,
    subagents: Vec<Vec<Event>>,
}

impl Family<'_> {
    fn rollout(&mut self, builder: &mut Builder, text: &str, file: &str, end_ordinal: u64) {
        let header = header(text);
        let thread = header.owned("id").unwrap_or_else(|| builder.session.id.clone());
        self.visited.insert(thread.clone());
        builder.enter(header.text("cwd"));
        builder.at = header.time("timestamp").or(builder.at);
        let base = &header["history_base"];
        if base.is_object() && builder.subagent.is_none() {
            let end = base["end_ordinal_exclusive"].as_u64().unwrap_or(u64::MAX);
            if !self.other_rollout(builder, base.text("thread_id"), end) {
                builder.missing("the history before this fork, which is missing", "");
            }
        }
        let own = header["subagent_history_start_ordinal"].as_u64().unwrap_or(0)..end_ordinal;
        let mut rollout = Rollout {
            calls: Calls::new(header.text("history_mode") == "paginated"),
            has_prompt_events: text.contains("\"user_message\"") || text.contains("\"UserMessage\""),
            seen: &mut self.seen,
        };
        builder.each_line(text, file, |builder, line, number| {
            let record: Value = serde_json::from_str(line)?;
            if record["ordinal"].as_u64().is_some_and(|ordinal| !own.contains(&ordinal)) {
                return Ok(());
            }
            builder.at = record.time("timestamp").or(builder.at);
            builder.record = record["payload"].owned("id").unwrap_or_else(|| format!("{thread}:{number}"));
            rollout.record(builder, &record, line)
        });
        for (thread, slots) in rollout.calls.delegations {
            let mut found = self.visited.contains(&thread);
            let events =
                builder.subagent_events(&thread, |builder| found |= self.other_rollout(builder, &thread, u64::MAX));
            self.subagents.push(events);
            slots.into_iter().filter(|_| found).for_each(|slot| builder.clear(slot));
        }
    }

    fn other_rollout(&mut self, builder: &mut Builder, thread: &str, end_ordinal: u64) -> bool {
        const MAX_ROLLOUTS: usize = 256;
        let is_new = self.visited.len() < MAX_ROLLOUTS && self.visited.insert(thread.to_owned());
        let Some(path) = is_new.then(|| self.find(thread)).flatten() else { return false };
        let Ok(text) = with_json(&path, self.files, |text, _| text.to_owned()) else { return false };
        self.rollout(builder, &text, file_name(&path), end_ordinal);
        true
    }

    /// Most relatives are in the same day's folder, so the whole tree is listed only when one is not.
    fn find(&mut self, thread: &str) -> Option<PathBuf> {
        let is_it = |path: &&PathBuf| file_name(path).ends_with(".jsonl") && file_name(path).contains(thread);
        if thread.is_empty() {
            return None;
        }
        if let Some(beside) = self.files.list(self.origin.parent()?).iter().rfind(is_it) {
            return Some(beside.clone());
        }
        let top = self.origin.ancestors().take(5).find(|folder| file_name(folder).ends_with("sessions"))?;
        let listing = self.listing.get_or_insert_with(|| {
            let mut paths = vec![top.with_file_name("sessions"), top.with_file_name("archived_sessions")];
            for _level in ["year", "month", "day", "file"] {
                let inside =
                    |path: PathBuf| if path.extension().is_some() { vec![path] } else { self.files.list(&path) };
                paths = paths.into_iter().flat_map(inside).collect();
            }
            paths
        });
        listing.iter().rfind(is_it).cloned()
    }
}

struct Rollout<'a> {
    calls: Calls,
    has_prompt_events: bool,
    seen: &'a mut HashSet<String>,
}

impl Rollout<'_> {
    fn record(&mut self, builder: &mut Builder, record: &Value, line: &str) -> Result<(), Damage> {
        if record.get("record_type").is_some() || record.get("instructions").is_some() {
            return Ok(());
        }
        match record.need("type")? {
            "session_meta" | "turn_context" => builder.enter(record.object("payload")?.text("cwd")),
            "response_item" => self.item(builder, record.object("payload")?, line)?,
            "event_msg" => self.event(builder, record.object("payload")?)?,
            // The oldest rollouts hold bare items.
            _ => self.item(builder, record, line)?,
        }
        Ok(())
    }

    fn is_copy(&mut self, builder: &Builder, key: String) -> bool {
        !self.seen.insert(key) && builder.subagent.is_some()
    }

    fn item(&mut self, builder: &mut Builder, item: &Value, line: &str) -> Result<(), Damage> {
        match item.need("type")? {
            "message" => match (item.need("role")?, item.parts("content")?) {
                ("assistant", text) if !self.is_copy(builder, text.clone()) => builder.said(&text),
                ("user", text) => self.user_item(builder, text.trim()),
                _ => {}
            },
            "function_call" | "custom_tool_call" | "local_shell_call" => {
                let id = item.need("call_id")?;
                if self.is_copy(builder, id.to_owned()) {
                    self.calls.ignore(id)
                } else {
                    self.calls.call(builder, item)?
                }
            }
            "function_call_output" | "custom_tool_call_output" => self.calls.result(builder, item)?,
            kind if BOOKKEEPING.contains(&kind) => {}
            kind => builder.unknown_record(kind, line),
        }
        Ok(())
    }

    fn user_item(&self, builder: &mut Builder, text: &str) {
        if text.starts_with("<user_shell_command>") {
            let mut command =
                builder.new_command(between(text, "<command>", "</command>").unwrap_or_default().trim(), "");
            command.origin = Origin::Person;
            command.exit = number_after(text, "Exit code:").map_or(Exit::Unrecorded, Exit::Code);
            command.output = between(text, "Output:\n", "</result>").unwrap_or_default().to_owned();
            builder.push(EventKind::Command(command));
        } else if text.starts_with("<environment_context>") {
            builder.enter(
                between(text, "<cwd>", "</cwd>").or(between(text, "working directory: ", "\n")).unwrap_or_default(),
            );
        } else if !self.has_prompt_events && !text.starts_with('<') && !text.starts_with("# AGENTS.md") {
            builder.prompt(text);
        }
    }

    fn event(&mut self, builder: &mut Builder, event: &Value) -> Result<(), Damage> {
        let mut prompt = |text: &str| {
            if !text.trim_start().starts_with('<') {
                builder.prompt(text.rsplit("## My request for Codex:").next().unwrap_or(text));
            }
        };
        match event.need("type")? {
            "user_message" => prompt(event.need("message")?),
            "exec_command_end" => self.calls.command_ended(builder, event.text("call_id"), event)?,
            "patch_apply_end" => self.calls.files_changed(builder, event.text("call_id"), event),
            "collab_agent_spawn_end" => self.calls.subagent_named(event.text("call_id"), event.text("new_thread_id")),
            "item_completed" => {
                let item = event.object("item")?;
                match item.need("type")? {
                    "UserMessage" => prompt(&item.parts("content")?),
                    "CommandExecution" => self.calls.command_ended(builder, item.text("id"), item)?,
                    "FileChange" => self.calls.files_changed(builder, item.text("id"), item),
                    "SubAgentActivity" => self.calls.subagent_named(item.text("id"), item.text("agent_thread_id")),
                    "AgentMessage"
                    | "Reasoning"
                    | "CollabAgentToolCall"
                    | "WebSearch"
                    | "Plan"
                    | "ContextCompaction"
                    | "ImageView" => {}
                    kind if kind.ends_with("Call") => {
                        builder.unknown_tool(item["tool"].as_str().unwrap_or(kind), "");
                    }
                    kind => builder.unknown_record(kind, &item.to_string()),
                }
            }
            // Other events repeat an item, or are for the screen.
            _ => {}
        }
        Ok(())
    }
}
