//! Turns OpenCode's messages and parts, in the shapes of version 1 or 2, into events.

use crate::base::assets::regex;
use crate::base::paths;
use crate::base::text::between;
use crate::host::source::builder::Builder;
use crate::host::source::json::{Damage, Fields};
use crate::record::patch;
use crate::record::timeline::{Delta, Event, EventKind, Exit, Origin, Session};
use serde_json::Value;
use std::collections::HashSet;
use std::path::Path;

const INERT: [&str; 14] = [
    "read",
    "grep",
    "glob",
    "list",
    "webfetch",
    "websearch",
    "codesearch",
    "todowrite",
    "todoread",
    "skill",
    "question",
    "invalid",
    "plan_enter",
    "plan_exit",
];
const BOOKKEEPING: [&str; 11] = [
    "reasoning",
    "step-start",
    "step-finish",
    "file",
    "compaction",
    "snapshot",
    "agent",
    "retry",
    "idle",
    "system",
    "skill",
];

/// One JSON object, with where it was found.
pub struct Part {
    pub place: String,
    pub data: Result<Value, Damage>,
}

pub struct Message {
    pub info: Part,
    pub parts: Vec<Part>,
}

pub struct Stored {
    pub info: Value,
    pub messages: Vec<Message>,
}

pub trait Storage {
    fn child(&mut self, id: &str) -> Option<Stored>;
}

pub fn session(path: &Path, stored: Stored, storage: &mut dyn Storage) -> Session {
    let mut builder = Builder::new(super::ADAPTER.name, path);
    let (info, session) = (&stored.info, &mut builder.session);
    session.id = info.owned("id").unwrap_or(std::mem::take(&mut session.id));
    session.title = info.owned("title").filter(|title| !title.starts_with("New session - "));
    session.client_version = info.owned("version");
    session.resume = Some(vec!["opencode".into(), "--session".into(), session.id.clone()]);
    let mut reader =
        Reader { storage, visited: HashSet::from([session.id.clone()]), subagents: Vec::new(), edited: HashSet::new() };
    reader.messages(&mut builder, &stored);
    builder.finish_with(reader.subagents)
}

struct Reader<'a> {
    storage: &'a mut dyn Storage,
    visited: HashSet<String>,
    subagents: Vec<Vec<Event>>,
    /// Files whose edit in this step is already told.
    edited: HashSet<String>,
}

impl Reader<'_> {
    fn messages(&mut self, builder: &mut Builder, stored: &Stored) {
        builder.enter(stored.info.text("directory"));
        for message in &stored.messages {
            self.edited.clear();
            self.guard(builder, &message.info, |reader, builder, info| reader.message(builder, info, message));
        }
    }

    fn guard(
        &mut self,
        builder: &mut Builder,
        part: &Part,
        read: impl FnOnce(&mut Self, &mut Builder, &Value) -> Result<(), Damage>,
    ) {
        match part.data.as_ref().map(|data| read(self, builder, data)) {
            Ok(Ok(())) => {}
            Ok(Err(damage)) => builder.damaged(part.place.clone(), &damage),
            Err(damage) => builder.damaged(part.place.clone(), damage),
        }
    }

    fn message(&mut self, builder: &mut Builder, info: &Value, message: &Message) -> Result<(), Damage> {
        builder.at = info["time"].time("created").or(builder.at);
        builder.record = info.text("id").to_owned();
        let role = info.need("role").or_else(|_| info.need("type"))?;
        match role {
            "user" => builder.prompt(info.text("text")),
            "assistant" if info["summary"] == true => return Ok(()),
            "assistant" => {}
            "synthetic" if info["metadata"].text("source") == "shell" => {
                let output = between(info.text("text"), ">\n", "</shell>").unwrap_or_default().to_owned();
                let exit = info["metadata"].code("exit").map_or(Exit::Killed, Exit::Code);
                builder.followup(info["metadata"].text("shellID").to_owned(), output, false, exit);
            }
            "shell" => {
                let mut command = builder.new_command(info.need("command")?, "");
                command.output = info["output"].as_str().unwrap_or(info["output"].text("output")).to_owned();
                (command.origin, command.exit) =
                    (Origin::Person, info.code("exit").map_or(Exit::Unrecorded, Exit::Code));
                builder.push(EventKind::Command(command));
            }
            kind if kind == "synthetic" || kind.ends_with("-switched") || BOOKKEEPING.contains(&kind) => {}
            kind => builder.unknown_record(kind, &info.to_string()),
        }
        if !matches!(role, "user" | "assistant") {
            return Ok(());
        }
        for part in info.checked_items("content")? {
            if let Err(damage) = self.part(builder, part, role) {
                builder.damaged(message.info.place.clone(), &damage);
            }
        }
        for part in message.parts.iter().filter(|_| info.items("content").is_empty()) {
            self.guard(builder, part, |reader, builder, part| reader.part(builder, part, role));
        }
        self.changed_during_step(builder, info["snapshot"].items("files"));
        Ok(())
    }

    fn part(&mut self, builder: &mut Builder, part: &Value, role: &str) -> Result<(), Damage> {
        if let Some(id) = part.owned("id") {
            builder.record = id;
        }
        match part.need("type")? {
            "text" if part["synthetic"] == true || part["ignored"] == true => {}
            "text" if role == "user" => builder.prompt(part.need("text")?),
            "text" => builder.said(part.need("text")?),
            "tool" => self.tool(builder, part)?,
            "patch" => self.changed_during_step(builder, part.items("files")),
            kind if BOOKKEEPING.contains(&kind) => {}
            kind => builder.unknown_record(kind, &part.to_string()),
        }
        Ok(())
    }

    fn changed_during_step(&mut self, builder: &mut Builder, files: &[Value]) {
        for path in files.iter().filter_map(Value::as_str) {
            if self.edited.insert(paths::join(&builder.cwd, path)) {
                builder.edit(path, Delta::Noticed);
            }
        }
    }

    fn tool(&mut self, builder: &mut Builder, part: &Value) -> Result<(), Damage> {
        let state = part.object("state")?;
        let (input, metadata, status) = (&state["input"], &state["metadata"], state.need("status")?);
        builder.at = state["time"].time("start").or(part["time"].time("created")).or(builder.at);
        let output = || state.need("output").or_else(|_| state["content"][0].need("text"));
        let path = || input.need("filePath").or_else(|_| input.need("path"));
        let mut slots = Vec::new();
        match part.need("tool").or_else(|_| part.need("name"))? {
            "bash" | "shell" if status != "completed" && input.get("command").is_none() => {}
            "bash" | "shell" => {
                let mut command = builder.new_command(input.need("command")?, input.text("workdir"));
                match status {
                    "completed" if metadata.text("status") == "running" => {
                        command.task = metadata.owned("shellID");
                        command.log = output()?.split_once("streaming to: ").map(|(_, path)| path.trim().to_owned());
                    }
                    "completed" => {
                        command.output = output()?.trim_start_matches("(no output)").to_owned();
                        command.exit = metadata.code("exit").map_or(Exit::Killed, Exit::Code);
                        command.cut.start = metadata["truncated"] == true;
                        command.cut.end = command.cut.start
                            && !command.output.trim_start().starts_with("...")
                            && part.get("tool").is_some();
                    }
                    "error" if is_refusal(&state["error"].to_string()) => command.exit = Exit::NotRun,
                    "error" => command.exit = Exit::Killed,
                    _ => {}
                }
                builder.push(EventKind::Command(command));
            }
            "edit" | "write" | "apply_patch" | "patch" | "multiedit" if status != "completed" => {}
            "edit" => {
                let diff = metadata["diff"].as_str().unwrap_or(metadata["files"][0].text("patch"));
                let (old, new) = (input.need("oldString")?, input.need("newString")?);
                let slot = builder.replace(path()?, old, new, input["replaceAll"] == true);
                if let Some(EventKind::Edit(crate::record::timeline::Edit {
                    delta: Delta::Replace(replacements),
                    ..
                })) = builder.kind_at(slot)
                {
                    replacements[0].line = patch::hunks(diff.lines()).first().and_then(|hunk| hunk.line);
                }
                slots.push(slot);
            }
            "write" if metadata["exists"] == false => {
                slots.push(builder.edit(path()?, Delta::Create(input.need("content")?.into())))
            }
            "write" => slots.push(builder.edit(path()?, Delta::Write(input.need("content")?.into()))),
            "multiedit" => slots.push(builder.edit(path()?, Delta::Unknown)),
            "apply_patch" | "patch" => slots = builder.patch(input.need("patchText")?),
            "task" | "subagent" => {
                let id = metadata.owned("sessionId").or(metadata.owned("sessionID"));
                self.subagent(builder, id.unwrap_or_default(), output().unwrap_or_default());
            }
            name if INERT.contains(&name) => {}
            name => _ = builder.unknown_tool(name, output().unwrap_or_default()),
        }
        for slot in slots {
            if let Some(EventKind::Edit(edit)) = builder.kind_at(slot) {
                self.edited.insert(edit.path.clone());
            }
        }
        Ok(())
    }

    fn subagent(&mut self, builder: &mut Builder, id: String, report: &str) {
        const MAX_SUBAGENTS: usize = 256;
        if !id.is_empty() && self.visited.contains(&id) {
            return;
        }
        self.visited.insert(id.clone());
        match self.storage.child(&id).filter(|_| self.visited.len() < MAX_SUBAGENTS) {
            Some(child) => {
                let events = builder.subagent_events(&id, |builder| self.messages(builder, &child));
                self.subagents.push(events);
            }
            None => _ = builder.missing_subagent(report),
        }
    }
}

/// After any other error, the command may have run.
fn is_refusal(error: &str) -> bool {
    regex!("(?i)permission|rejected|denied|prevents you|invalid arguments").is_match(error)
}
