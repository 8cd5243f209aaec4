//! Gemini CLI: one JSON document, or a header and then a log in which a message is repeated as it grows.

use super::builder::Builder;
use super::json::{self, Damage, Fields, Probe};
use super::{Adapter, Error, Source, with_json, with_override};
use crate::base::assets::regex;
use crate::base::text::{between, line_index, number_after};
use crate::host::files::{Files, file_name};
use crate::record::timeline::{Delta, Event, EventKind, Exit, Origin, Session};
use serde_json::Value;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub const ADAPTER: Adapter = Adapter {
    name: "gemini",
    aliases: &["gemini-cli"],
    depth: 3,
    folders: |home| {
        let homes = with_override(home.to_owned(), "GEMINI_CLI_HOME").into_iter().chain([home.join(".cache")]);
        homes.map(|home| home.join(".gemini/tmp")).collect()
    },
    owns: |path| {
        file_name(path).starts_with("session-") && path.parent().is_some_and(|folder| file_name(folder) == "chats")
    },
    recognises: |probe| (probe.has("sessionId") && probe.has("projectHash")) || probe.kind() == "gemini",
    read,
};

const INERT: [&str; 17] = [
    "read_file",
    "read_many_files",
    "glob",
    "grep_search",
    "search_file_content",
    "list_directory",
    "update_topic",
    "write_todos",
    "web_fetch",
    "google_web_search",
    "save_memory",
    "activate_skill",
    "ask_user",
    "enter_plan_mode",
    "exit_plan_mode",
    "get_internal_docs",
    "complete_task",
];

fn read(source: &Source, text: &str, files: &mut Files) -> Result<Option<Session>, Error> {
    let mut builder = Builder::new(ADAPTER.name, &source.path);
    // A damaged document is not a log, though one of its lines may read as a message.
    if text.trim_start().lines().next().is_some_and(|line| line.trim_end().ends_with(['{', '['])) {
        Probe::of(text).map_err(|error| super::why_unread(text, &error))?;
    }
    let log = Log::parse(text);
    let project = source.path.ancestors().take(3).find(|folder| file_name(folder) == "chats").and_then(Path::parent);
    // A resumed document goes on in a twin, and a subagent is read by its parent.
    let superseded =
        file_name(&source.path).ends_with(".json") && files.metadata(&source.path.with_extension("jsonl")).is_ok();
    if !source.named && (superseded || (log.header.text("kind") == "subagent" && project.is_some())) {
        return Ok(None);
    }
    if let Some(id) = log.header.owned("sessionId") {
        builder.session.id = id;
    }
    builder.session.title = log.header.owned("summary");
    builder.session.resume = Some(vec!["gemini".into(), "--resume".into(), builder.session.id.clone()]);
    builder.enter(project.and_then(|folder| project_root(folder, files)).unwrap_or_default().trim());
    let folder = source.path.with_file_name(crate::base::paths::name(&builder.session.id));
    let mut reader = Reader { folder, files, subagents: Vec::new(), last_notice: String::new() };
    reader.messages(&mut builder, &log, "");
    Ok(Some(builder.finish_with(reader.subagents)))
}

fn project_root(folder: &Path, files: &mut Files) -> Option<String> {
    files.text(&folder.join(".project_root"), 1 << 16).ok().or_else(|| {
        let map: Value =
            serde_json::from_str(&files.text(&folder.parent()?.with_file_name("projects.json"), 16 << 20).ok()?)
                .ok()?;
        map["projects"].as_object()?.iter().find(|(_, name)| *name == file_name(folder)).map(|(path, _)| path.clone())
    })
}

/// Each message once, at its first place and with its line. Rewinds are not replayed: what ran, ran.
#[derive(Default)]
struct Log {
    header: Value,
    messages: Vec<(usize, Result<Value, Damage>)>,
    places: HashMap<String, usize>,
}

impl Log {
    fn parse(text: &str) -> Self {
        let mut log = Self::default();
        if let Some(document) = Probe::of(text).ok().filter(|document| document.has("messages")) {
            log.header = ["sessionId", "kind", "summary"]
                .iter()
                .map(|key| (*key, json::value(document.raw(key)).unwrap_or_default()))
                .collect();
            let messages = json::list(&document, "messages").map_err(|damage| log.add(1, Err(damage), true));
            let (mut line, mut counted) = (1, 0);
            for message in messages.unwrap_or_default() {
                let offset = message.as_ptr().addr() - text.as_ptr().addr();
                line += line_index(&text[counted..], offset - counted);
                counted = offset;
                log.add(line, json::value(message), true);
            }
            return log;
        }
        for (index, line) in text.split_inclusive('\n').enumerate().filter(|(_, line)| !line.trim().is_empty()) {
            match json::value(line) {
                Err(Damage::NotJson) if !line.ends_with('\n') => {}
                Ok(record) if record.get("projectHash").is_some() => log.header = record,
                Ok(record) if record["$set"].is_object() => {
                    record["$set"]
                        .items("messages")
                        .iter()
                        .for_each(|message| log.add(index + 1, Ok(message.clone()), false));
                    if let (Some(summary), Some(header)) = (record["$set"].get("summary"), log.header.as_object_mut()) {
                        header.insert("summary".into(), summary.clone());
                    }
                }
                Ok(record) if record.get("$rewindTo").is_some() => {}
                Ok(record) if record["$patch"].is_object() => {
                    record["$patch"].items("updates").iter().for_each(|update| log.finish_calls(update));
                }
                message => log.add(index + 1, message, true),
            }
        }
        log
    }

    /// A patch also masks old output, so it only gives a result to a call that has none.
    fn finish_calls(&mut self, update: &Value) {
        let known = self.places.get(update.text("id")).and_then(|&place| self.messages[place].1.as_mut().ok());
        let calls = known.and_then(|message| message.get_mut("toolCalls")?.as_array_mut());
        for call in calls.into_iter().flatten().filter(|call| call.is_object() && !call["result"].is_array()) {
            if let Some(patched) = update.items("toolCalls").iter().find(|patched| patched["id"] == call["id"]) {
                call["result"] = patched["result"].clone();
            }
        }
    }

    fn add(&mut self, line: usize, message: Result<Value, Damage>, replaces: bool) {
        let id = message.as_ref().ok().and_then(|message| message.owned("id"));
        let Some(&place) = id.as_ref().and_then(|id| self.places.get(id)) else {
            self.places.extend(id.map(|id| (id, self.messages.len())));
            return self.messages.push((line, message));
        };
        let (Ok(mut newer), (known_line, Ok(older)), true) = (message, &mut self.messages[place], replaces) else {
            return;
        };
        // A later copy may have its output masked, so the first finished result stands.
        for call in newer.get_mut("toolCalls").and_then(Value::as_array_mut).into_iter().flatten() {
            if let Some(first) =
                older.items("toolCalls").iter().find(|first| first["id"] == call["id"] && first["result"].is_array())
            {
                call.clone_from(first);
            }
        }
        (*known_line, *older) = (line, newer);
    }
}

struct Reader<'a> {
    /// Where this session's subagents are kept.
    folder: PathBuf,
    files: &'a mut Files,
    subagents: Vec<Vec<Event>>,
    last_notice: String,
}

impl Reader<'_> {
    fn messages(&mut self, builder: &mut Builder, log: &Log, file: &str) {
        for (line, message) in &log.messages {
            let place = || format!("{file} line {line}").trim_start().to_owned();
            match message.as_ref().map(|message| self.message(builder, message)) {
                Ok(Ok(())) => {}
                Ok(Err(damage)) => builder.damaged(place(), &damage),
                Err(damage) => builder.damaged(place(), damage),
            }
        }
    }

    fn message(&mut self, builder: &mut Builder, message: &Value) -> Result<(), Damage> {
        builder.at = message.time("timestamp").or(builder.at);
        builder.record = message.text("id").to_owned();
        match message.need("type")? {
            "user" => self.user(builder, message.parts("displayContent").or_else(|_| message.parts("content"))?.trim()),
            "gemini" => {
                builder.said(&message.parts("content")?);
                let mut first_damage = Ok(());
                for call in message.checked_items("toolCalls")? {
                    builder.record = format!("{}:{}", message.text("id"), call.text("id"));
                    first_damage = first_damage.and(self.call(builder, call));
                }
                first_damage?;
            }
            "info" | "warning" | "error" => self.last_notice = message.parts("content").unwrap_or_default(),
            kind => builder.unknown_record(kind, &message.to_string()),
        }
        Ok(())
    }

    fn user(&self, builder: &mut Builder, text: &str) {
        if text.starts_with("I ran the following shell command:") {
            let mut blocks =
                text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').map_or("", |(_, body)| body));
            let mut command = builder.new_command(blocks.next().unwrap_or_default().trim(), "");
            (command.origin, command.exit, command.output) = (Origin::Person, Exit::Unrecorded, blocks.collect());
            builder.push(EventKind::Command(command));
            return;
        }
        let marks = ["<session_context>", "<hook_context>", "<state_snapshot>", "--- Content from referenced files"];
        let typed = marks.iter().fold(text, |text, mark| text.split(mark).next().unwrap_or_default());
        // A hook's reason has no marker of its own, but the client shows it in a notice first.
        if !(self.last_notice.contains("blocked") && self.last_notice.contains(typed)) {
            builder.prompt(typed);
        }
    }

    fn call(&mut self, builder: &mut Builder, call: &Value) -> Result<(), Damage> {
        let (arguments, display) = (&call["args"], &call["resultDisplay"]);
        let response = &call["result"][0]["functionResponse"]["response"];
        let output = response["output"].as_str().unwrap_or(response.text("error"));
        let status = call.need("status")?;
        match call.need("name")? {
            "run_shell_command" => {
                let dir = arguments["dir_path"].as_str().unwrap_or(arguments.text("directory"));
                let mut command = builder.new_command(arguments.need("command")?, dir);
                match status {
                    "success" => shell_result(&mut command, response.need("output")?, display.as_str()),
                    "cancelled" | "error"
                        if regex!("(?i)denied|not allow|policy|rejected|blocked|not found in").is_match(output) =>
                    {
                        command.exit = Exit::NotRun
                    }
                    "cancelled" | "error" => (command.output, command.exit) = (output.to_owned(), Exit::Killed),
                    _ => {}
                }
                builder.push(EventKind::Command(command));
            }
            "read_background_output" => {
                let log = output.split_once("Output:\n").map_or(output, |(_, log)| log);
                builder.followup(arguments.owned("pid").unwrap_or_default(), log.to_owned(), false, Exit::Pending);
            }
            "list_background_processes" => {
                for found in regex!(r"(?m)\[PID (\d+)\] EXITED.*\(Exit Code: (\d+)\)").captures_iter(output) {
                    builder.followup(
                        found[1].to_owned(),
                        String::new(),
                        true,
                        found[2].parse().map_or(Exit::Error, Exit::Code),
                    );
                }
            }
            "replace" | "write_file" if status != "success" => {}
            "replace" | "write_file" if display["newContent"].is_string() => {
                let (path, content) = (
                    display["filePath"].as_str().unwrap_or(arguments.text("file_path")),
                    display.text("newContent").into(),
                );
                let before = display.owned("originalContent").filter(|_| display["isNewFile"] != true);
                let slot =
                    builder.edit(path, if before.is_some() { Delta::Write(content) } else { Delta::Create(content) });
                if let Some(EventKind::Edit(edit)) = builder.kind_at(slot) {
                    edit.before = before;
                }
            }
            "replace" => {
                let (old, new) = (arguments.need("old_string")?, arguments.need("new_string")?);
                builder.replace(arguments.need("file_path")?, old, new, arguments["allow_multiple"] == true);
            }
            "write_file" => {
                builder.edit(arguments.need("file_path")?, Delta::Write(arguments.need("content")?.into()));
            }
            name if INERT.contains(&name) => {}
            name if name == "invoke_agent" || call["agentId"].is_string() => {
                self.subagent(builder, call.text("agentId"), output)
            }
            name => _ = builder.unknown_tool(name, output),
        }
        Ok(())
    }

    fn subagent(&mut self, builder: &mut Builder, id: &str, report: &str) {
        let is_plain_name = !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        // Subagents don't delegate, and a file that names itself must not loop.
        let names = ["jsonl", "json"].map(|extension| format!("{id}.{extension}"));
        let mut readable = names.iter().filter(|_| is_plain_name && builder.subagent.is_none());
        match readable.find_map(|name| {
            Some((name, with_json(&self.folder.join(name), self.files, |text, _| Log::parse(text)).ok()?))
        }) {
            Some((name, log)) => {
                let events = builder.subagent_events(id, |builder| self.messages(builder, &log, name));
                self.subagents.push(events);
            }
            None => _ = builder.missing_subagent(report),
        }
    }
}

fn shell_result(command: &mut crate::record::timeline::Command, text: &str, display: Option<&str>) {
    let text = text.trim().trim_start_matches("<untrusted_context>").trim_end_matches("</untrusted_context>").trim();
    let first_line = text.lines().next().unwrap_or_default();
    if first_line.starts_with("Command") && first_line.contains("background") && !first_line.starts_with("Command:") {
        command.task = number_after(first_line, "PID:").map(|pid| pid.to_string());
        return;
    }
    let body = text.strip_prefix("Output:").or_else(|| text.split_once("\nOutput:").map(|(_, body)| body));
    let Some(mut body) = body.filter(|_| !first_line.starts_with("Command was")) else {
        (command.output, command.exit) = (text.to_owned(), Exit::Killed);
        return;
    };
    command.exit = Exit::Code(0);
    // Read from the end and in the client's order, since the output may hold such lines too.
    for label in ["Process Group PGID: ", "Background PIDs: ", "Signal: ", "Exit Code: ", "Error: (none)"] {
        let Some((rest, value)) =
            body.rsplit_once('\n').and_then(|(rest, last)| Some((rest, last.strip_prefix(label)?)))
        else {
            continue;
        };
        body = rest;
        command.exit = match (label, value.parse::<i32>()) {
            ("Signal: ", _) if !matches!(value, "0" | "(none)") => Exit::Killed,
            ("Exit Code: ", Ok(code)) if command.exit != Exit::Killed => Exit::Code(code),
            ("Exit Code: ", Err(_)) => Exit::Killed,
            _ => command.exit,
        };
    }
    let shortened = between(text, "Output too large", "\n").is_some();
    command.cut.middle = shortened && display.is_none();
    let body = body.strip_prefix(' ').unwrap_or(body);
    command.output = display.filter(|_| shortened).unwrap_or(if body == "(empty)" { "" } else { body }).to_owned();
}
