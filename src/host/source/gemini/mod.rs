//! Gemini CLI: one JSON document, or a header and then a log in which a message is repeated as it grows.

mod log;
mod shell;

use super::builder::Builder;
use super::contents::{Contents, with_text};
use super::json::{Damage, Json, Parser};
use super::tools::Remit;
use super::{Adapter, Error, HOOK_FEEDBACK, Layout, Source, with_override};
use crate::base::text::between;
use crate::host::files::{Files, file_name};
use crate::record::timeline::{Delta, Event, Exit, Reporter, Session, Unseen};
use log::{Log, call_key};
use std::path::{Path, PathBuf};

pub const ADAPTER: Adapter = Adapter {
    name: "gemini",
    aliases: &["gemini-cli"],
    layout: Layout::LinesOrDocument,
    depth: 3,
    folders: |home| {
        let homes = with_override(home.to_owned(), "GEMINI_CLI_HOME").into_iter().chain([home.join(".cache")]);
        homes.map(|home| home.join(".gemini/tmp")).collect()
    },
    owns: |path| {
        file_name(path).starts_with("session-") && path.parent().is_some_and(|folder| file_name(folder) == "chats")
    },
    recognises: |record| (record.has("sessionId") && record.has("projectHash")) || record.word("type") == "gemini",
    read,
};

const HARMLESS: [&str; 15] = [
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
    "enter_plan_mode",
    "exit_plan_mode",
    "get_internal_docs",
    "complete_task",
];
/// What follows one of these in the person's message is the client's.
const INJECTED: [&str; 4] =
    ["<session_context>", "<hook_context>", "<state_snapshot>", "--- Content from referenced files"];
const MAX_PROJECT_LIST_BYTES: u64 = 16 << 20;

fn read(source: &Source, contents: &mut Contents, files: &mut Files) -> Result<Option<Session>, Error> {
    let text = contents.whole()?;
    let log = Log::of(text);
    let project = source.path.ancestors().take(3).find(|folder| file_name(folder) == "chats").and_then(Path::parent);
    // A resumed document goes on in a twin, and a subagent is read by its parent.
    let is_superseded =
        file_name(&source.path).ends_with(".json") && files.metadata(&source.path.with_extension("jsonl")).is_ok();
    if !source.named && (is_superseded || (log.is_subagent && project.is_some())) {
        return Ok(None);
    }
    let mut builder = Builder::new(ADAPTER.name, &source.path);
    let session = &mut builder.session;
    session.id = log.id.clone().unwrap_or(std::mem::take(&mut session.id));
    session.title.clone_from(&log.summary);
    session.resume = Some(vec!["gemini".into(), "--resume".into(), session.id.clone()]);
    session.prompt_option = Some("--prompt-interactive");
    builder.enter(project.and_then(|folder| project_root(folder, files)).unwrap_or_default().trim());
    let folder = source.path.with_file_name(crate::base::paths::name(&builder.session.id));
    let mut reader = Reader { folder, files, subagents: Vec::new(), last_notice: String::new() };
    reader.messages(&mut builder, &log, "");
    Ok(Some(builder.finish_with(reader.subagents)))
}

fn project_root(folder: &Path, files: &mut Files) -> Option<String> {
    if let Ok(root) = files.text(&folder.join(".project_root"), MAX_PROJECT_LIST_BYTES) {
        return Some(root);
    }
    let list = files.text(&folder.parent()?.with_file_name("projects.json"), MAX_PROJECT_LIST_BYTES).ok()?;
    let mut parser = Parser::default();
    let mut projects = parser.parse(&list).ok()?.get("projects").entries();
    projects.find(|(_, name)| name.as_word() == Some(file_name(folder))).map(|(path, _)| path.into_owned())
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
        let mut parser = Parser::default();
        for message in &log.messages {
            let slot = builder.next_slot();
            let parsed = message.record.and_then(|record| parser.parse(record));
            if let Err(damage) = parsed.and_then(|json| self.message(builder, json, log)) {
                builder.damaged(format!("{file} line {}", message.line).trim_start().to_owned(), damage);
            }
            if message.is_rewound {
                builder.rewind_to(slot);
            }
        }
    }

    fn message(&mut self, builder: &mut Builder, message: Json, log: &Log) -> Result<(), Damage> {
        builder.at = message.time("timestamp").or(builder.at);
        builder.record = message.text("id").into_owned();
        match message.need_word("type")? {
            "user" => self.user(builder, message)?,
            "gemini" => {
                builder.model(message.word("model"));
                builder.said(&message.need_prose("content")?);
                // Damage to one call does not cost the others.
                let outcomes: Vec<_> =
                    message.list("toolCalls")?.map(|call| self.first_finished(builder, message, call, log)).collect();
                outcomes.into_iter().collect::<Result<(), _>>()?;
            }
            "info" | "warning" | "error" => {
                self.last_notice = message.get("content").prose().unwrap_or_default().into()
            }
            kind => builder.unknown_record(kind, message),
        }
        Ok(())
    }

    fn user(&self, builder: &mut Builder, message: Json) -> Result<(), Damage> {
        let sent = message.get("content").prose().unwrap_or_default();
        let shown = message.need_prose("displayContent").or_else(|_| message.need_prose("content"))?;
        let text = shown.trim();
        if text.starts_with("I ran the following shell command:") {
            let fenced = text.split("```").skip(1).step_by(2);
            let mut blocks = fenced.map(|block| block.split_once('\n').map_or("", |(_, body)| body));
            let line = blocks.next().unwrap_or_default().trim();
            builder.persons_command(line, &blocks.collect::<String>(), Exit::Unrecorded);
            return Ok(());
        }
        let summary = between(text, "<state_snapshot>", "</state_snapshot>");
        builder.report(Reporter::EarlierSession, summary.unwrap_or_default());
        builder.instructions(between(text, "<loaded_context>", "</loaded_context>").unwrap_or_default());
        let typed = INJECTED.iter().fold(text, |text, mark| text.split(mark).next().unwrap_or_default());
        // A hook's reason has no marker of its own, but the client shows it in a notice first.
        let is_hooks = !typed.is_empty() && self.last_notice.contains("blocked") && self.last_notice.contains(typed);
        if sent.trim_start().starts_with(HOOK_FEEDBACK) {
            builder.end_turn();
        } else if is_hooks {
            builder.end_turn();
            builder.may_show_result(Unseen::UnnamedHook, typed);
        } else {
            builder.prompt(typed);
        }
        Ok(())
    }

    /// Reads the copy of a call that has its first result.
    fn first_finished(&mut self, builder: &mut Builder, message: Json, latest: Json, log: &Log) -> Result<(), Damage> {
        builder.record = call_key(message, latest);
        let mut parser = Parser::default();
        let (call, result) = match (log.finished_calls.get(&builder.record), log.patched_results.get(&builder.record)) {
            (Some(finished), _) => parser.parse(finished).map(|call| (call, call.get("result")))?,
            (None, Some(patched)) => (latest, parser.parse(patched)?),
            (None, None) => (latest, latest.get("result")),
        };
        self.call(builder, call, result.item(0).get("functionResponse").get("response"))
    }

    fn call(&mut self, builder: &mut Builder, call: Json, response: Json) -> Result<(), Damage> {
        let (status, name, arguments) = (call.need_word("status")?, call.need_word("name")?, call.get("args"));
        let output = || response.any_of(&["output", "error"]).string().unwrap_or_default();
        match name {
            "run_shell_command" => shell::command(builder, call, response)?,
            "read_background_output" => {
                let output = output();
                let log = output.split_once("Output:\n").map_or(&*output, |(_, log)| log);
                builder.followup(arguments.owned("pid").unwrap_or_default(), log.to_owned(), false, Exit::Pending);
            }
            "list_background_processes" => {
                builder.call(name, arguments);
                shell::background_exits(builder, &output());
            }
            "replace" | "write_file" if status == "success" => {
                edit(builder, name, arguments, call.get("resultDisplay"))?
            }
            "replace" | "write_file" => _ = builder.call(name, arguments),
            "activate_skill" => {
                builder.call(name, arguments);
                builder.instructions(&output());
            }
            "ask_user" => {
                builder.call(name, arguments);
                builder.answers(Parser::default().parse(&output()).unwrap_or_default().get("answers"));
            }
            _ if HARMLESS.contains(&name) || name.starts_with("tracker_") => _ = builder.call(name, arguments),
            _ if name == "invoke_agent" || call.get("agentId").is_string() => {
                builder.call(name, arguments);
                let remit = Remit::of(arguments.get("agent_name").as_word().unwrap_or(name));
                if self.subagent(builder, call.word("agentId")).is_none() {
                    builder.lost_subagent(remit, &output());
                }
                builder.report(Reporter::Subagent, &output());
            }
            _ => {
                let slot = builder.other_tool(name, arguments);
                builder.tool_output(slot, &output());
            }
        }
        Ok(())
    }

    /// Nothing if its file is not found.
    fn subagent(&mut self, parent: &mut Builder, id: &str) -> Option<()> {
        let is_plain_name = !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        // Subagents don't delegate, and a file that names itself must not loop.
        if !is_plain_name || parent.subagent.is_some() {
            return None;
        }
        let (text, name) = ["jsonl", "json"].iter().find_map(|extension| {
            let name = format!("{id}.{extension}");
            with_text(&self.folder.join(&name), self.files, |text| (text.to_owned(), name.clone())).ok()
        })?;
        let mut builder = parent.for_subagent(id);
        self.messages(&mut builder, &Log::of(&text), &name);
        self.subagents.push(parent.adopt(builder));
        Some(())
    }
}

/// What the client showed is the whole file before and after, which says more than the arguments.
fn edit(builder: &mut Builder, tool: &str, arguments: Json, shown: Json) -> Result<(), Damage> {
    if let Some(content) = shown.get("newContent").string() {
        let path = shown.get("filePath").string().unwrap_or(arguments.text("file_path"));
        let before = shown.owned("originalContent").filter(|_| !shown.get("isNewFile").is_true());
        let delta = if before.is_some() { Delta::Write(content.into()) } else { Delta::Create(content.into()) };
        let slot = builder.edit(&path, delta);
        if let Some(edit) = builder.edit_at(slot) {
            edit.before = before.map(Into::into);
        }
    } else if tool == "replace" {
        let (old, new) = (arguments.need("old_string")?, arguments.need("new_string")?);
        builder.replace(&arguments.need("file_path")?, &old, &new, arguments.get("allow_multiple").is_true());
    } else {
        builder.edit(&arguments.need("file_path")?, Delta::Write(arguments.need("content")?.into()));
    }
    Ok(())
}
