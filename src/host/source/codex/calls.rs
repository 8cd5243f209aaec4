//! Pairs Codex's calls with their results. A command can be reported twice: to the model, and as an event.

use super::delegations::Delegations;
use super::reply::{Prints, Reply, is_shortened};
use super::script;
use crate::base::assets::regex;
use crate::base::paths;
use crate::host::source::builder::{Builder, Slot};
use crate::host::source::json::{Damage, Json, Parser};
use crate::host::source::tools::ToolKind;
use crate::record::patch;
use crate::record::shell;
use crate::record::timeline::{Delta, EventKind, Exit, OpaqueKind, Unseen};
use jiff::Timestamp;
use std::collections::HashMap;

const HARMLESS: [&str; 23] = [
    "update_plan",
    "view_image",
    "web_search",
    "web__run",
    "read_file",
    "list_dir",
    "grep_files",
    "close_agent",
    "interrupt_agent",
    "resume_agent",
    "list_agents",
    "send_input",
    "send_message",
    "followup_task",
    "create_goal",
    "update_goal",
    "get_goal",
    "list_mcp_resources",
    "list_mcp_resource_templates",
    "read_mcp_resource",
    "request_permissions",
    "tool_search",
    "tool_suggest",
];
/// How many of the commands that are still unreported a poll, or an event, can be for.
const MAX_POLLED: usize = 16;
const MAX_REPORTED: usize = 64;
/// The client returns from a command after at most this long, whatever the script asks for.
const MAX_YIELD_SECONDS: f64 = 30.0;
const COMMAND_YIELD_SECONDS: f64 = 10.0;
const POLL_YIELD_SECONDS: f64 = 0.25;

/// How to tell from a script's result whether its one command has ended.
#[derive(Clone, Copy, Default)]
struct Watch {
    prints: Prints,
    /// A result that comes sooner than this comes because the process has ended. Nothing for a direct call.
    yield_seconds: Option<f64>,
}

impl Watch {
    fn of(arguments: &str, usual_seconds: f64) -> Self {
        let asked = script::field(arguments, "yield_time_ms").and_then(|ms| ms.parse::<f64>().ok());
        Self {
            prints: Prints {
                process_id: arguments.contains(".session_id"),
                exit_code: arguments.contains(".exit_code"),
            },
            yield_seconds: Some(asked.map_or(usual_seconds, |ms| ms / 1000.0).min(MAX_YIELD_SECONDS)),
        }
    }

    /// A script that prints only the output hides whether the command was still running.
    fn exit(self, reply: &Reply, seconds: f64) -> Exit {
        let may_go_on = !self.prints.process_id && self.yield_seconds.is_some_and(|limit| seconds >= limit);
        if reply.exit == Exit::Unrecorded && may_go_on { Exit::Pending } else { reply.exit }
    }
}

enum Call {
    Shell(Slot, Watch),
    Poll {
        task: String,
        watch: Watch,
        began: Option<Timestamp>,
    },
    /// The events stand unless the result or a more exact report replaces them.
    Patch(Vec<Slot>),
    /// A script that is not one literal call. It is opaque until each call in it has been reported.
    Script {
        slot: Slot,
        unreported: usize,
    },
    Spawn,
    WaitForAgents,
    Question,
    Other(Slot),
    Harmless,
}

/// A command whose end no event has reported.
struct Unreported {
    call_id: String,
    slot: Slot,
    /// The model has had a result.
    is_answered: bool,
}

#[derive(Default)]
pub struct Calls {
    /// Events report every command, so a script's own output is not needed.
    paginated: bool,
    open: HashMap<String, Call>,
    latest_script: String,
    /// The calls of scripts that have yielded, by cell.
    cells: HashMap<String, String>,
    commands: Vec<Unreported>,
    pub delegations: Delegations,
}

impl Calls {
    pub fn new(paginated: bool) -> Self {
        Self { paginated, ..Self::default() }
    }

    pub fn ignore(&mut self, id: &str) {
        self.open.insert(id.to_owned(), Call::Harmless);
    }

    pub fn call(&mut self, builder: &mut Builder, item: Json) -> Result<(), Damage> {
        let (id, slot) = (item.word("call_id"), builder.next_slot());
        let is_function = item.word("type") == "function_call";
        let (spelled, mut parser) = (if is_function { item.need("arguments")? } else { "".into() }, Parser::default());
        let arguments = if is_function { parser.parse(&spelled).unwrap_or_default() } else { item.get("action") };
        let name = if item.get("action").is_object() { "shell" } else { item.need_word("name")? };
        let command = arguments.any_of(&["cmd", "command"]);
        let call = match name {
            "shell" if command.item(0).as_word() == Some("apply_patch") => {
                Call::Patch(builder.patch(&command.item(1).string().unwrap_or_default()))
            }
            "shell" | "shell_command" | "exec_command" | "container.exec" => {
                self.shell(builder, id, &command_line(command)?, &arguments.text("workdir"), Watch::default())
            }
            "write_stdin" => {
                let task = arguments.owned("session_id").unwrap_or_default();
                Call::Poll { task, watch: Watch::default(), began: builder.at }
            }
            "apply_patch" => Call::Patch(builder.patch(&item.get("input").string().unwrap_or(arguments.text("input")))),
            "exec" => self.script(builder, id, &item.need("input")?),
            "wait" => {
                let yielded = self.cells.remove(&arguments.owned("cell_id").unwrap_or_default());
                self.latest_script = id.to_owned();
                yielded.and_then(|id| self.open.remove(&id)).unwrap_or(Call::WaitForAgents)
            }
            "spawn_agent" => {
                builder.call(name, arguments);
                self.delegations.spawn(builder, id, arguments);
                Call::Spawn
            }
            "wait_agent" => Call::WaitForAgents,
            "request_user_input" => Call::Question,
            _ if HARMLESS.contains(&name) => Call::Harmless,
            _ => Call::Other(builder.other_tool(name, arguments)),
        };
        if builder.next_slot() == slot {
            builder.call(name, arguments);
        }
        self.open.insert(id.to_owned(), call);
        Ok(())
    }

    fn shell(&mut self, builder: &mut Builder, id: &str, text: &str, dir: &str, watch: Watch) -> Call {
        let mut command = builder.new_command(text, dir);
        command.task = Some(id.to_owned());
        let slot = builder.push(EventKind::from(command));
        self.commands.push(Unreported { call_id: id.to_owned(), slot, is_answered: false });
        Call::Shell(slot, watch)
    }

    fn script(&mut self, builder: &mut Builder, id: &str, source: &str) -> Call {
        self.latest_script = id.to_owned();
        let mut calls = script::calls(source);
        calls.retain(|(name, _)| !HARMLESS.contains(name) && ToolKind::of(name) != ToolKind::Harmless);
        match calls[..] {
            [] if !source.contains("tools[") => return Call::Harmless,
            [("exec_command" | "shell_command", arguments)] => {
                if let Some(text) = script::field(arguments, "cmd").or_else(|| script::field(arguments, "command")) {
                    let dir = script::field(arguments, "workdir").unwrap_or_default();
                    return self.shell(builder, id, &text, &dir, Watch::of(arguments, COMMAND_YIELD_SECONDS));
                }
            }
            [("write_stdin", arguments)] => {
                let task = script::field(arguments, "session_id").unwrap_or_default();
                return Call::Poll { task, watch: Watch::of(arguments, POLL_YIELD_SECONDS), began: builder.at };
            }
            _ => {}
        }
        let drives_browser = calls.iter().any(|(name, _)| ToolKind::of(name) == ToolKind::Browser);
        let kind = if drives_browser { OpaqueKind::Browser } else { OpaqueKind::Tool };
        Call::Script { slot: builder.opaque(kind, Unseen::ToolScript, ""), unreported: calls.len().max(1) }
    }

    pub fn result(&mut self, builder: &mut Builder, item: Json) -> Result<(), Damage> {
        let id = item.need_word("call_id")?;
        let text = item.need_prose("output").or_else(|_| item.get("output").need_prose("content"))?;
        let Some(call) = self.open.remove(id) else {
            builder.lost_call(&text);
            return Ok(());
        };
        let prints = match &call {
            Call::Shell(_, watch) | Call::Poll { watch, .. } => watch.prints,
            _ => Prints::default(),
        };
        let mut reply = Reply::read(&text, prints);
        let cell = reply.cell.take();
        let mut parser = Parser::default();
        match &call {
            &Call::Shell(slot, watch) => self.shell_result(builder, slot, watch, reply),
            Call::Poll { task, watch, began } => {
                // The wall time of a script that yielded is only that of its last piece.
                let waited = began.zip(builder.at).map_or(0.0, |(began, now)| now.duration_since(began).as_secs_f64());
                let exit = watch.exit(&reply, reply.seconds.max(waited));
                self.poll_result(builder, task, reply.output, exit);
            }
            Call::Patch(slots) if !text.contains("Success") => {
                slots.iter().for_each(|&slot| builder.take_back(slot, "apply_patch"));
            }
            &Call::Script { slot, unreported: 0 } => builder.take_back(slot, "exec"),
            &Call::Script { slot, .. } | &Call::Other(slot) => builder.tool_output(slot, &reply.output),
            Call::Spawn => self.delegations.spawned(builder, id, parser.parse(&text).unwrap_or_default(), &text),
            Call::WaitForAgents => {
                for (thread, status) in parser.parse(&text).unwrap_or_default().get("status").fields() {
                    self.delegations.reported(builder, thread, &status.text("completed"));
                }
            }
            Call::Question => builder.answers(parser.parse(&text).unwrap_or_default().get("answers")),
            Call::Patch(_) | Call::Harmless => {}
        }
        if let Some(cell) = cell {
            self.cells.insert(cell, id.to_owned());
            self.open.insert(id.to_owned(), call);
        }
        Ok(())
    }

    fn shell_result(&mut self, builder: &mut Builder, slot: Slot, watch: Watch, reply: Reply) {
        let unreported = self.commands.iter_mut().rev().take(MAX_REPORTED).find(|command| command.slot == slot);
        let (Some(unreported), Some(command)) = (unreported, builder.command_at(slot)) else { return };
        unreported.is_answered = true;
        command.exit = match watch.exit(&reply, reply.seconds) {
            Exit::Unrecorded if self.paginated => Exit::Pending,
            exit => exit,
        };
        command.cut.middle |= is_shortened(&reply.output);
        command.output.push_str(&reply.output);
        command.task = reply.process.or(command.task.take());
    }

    fn poll_result(&mut self, builder: &mut Builder, task: &str, output: String, exit: Exit) {
        let mut running = Vec::new();
        for unreported in self.commands.iter().rev().take(MAX_POLLED) {
            let command = builder.command_at(unreported.slot).filter(|command| command.exit == Exit::Pending);
            running.extend(command.and_then(|command| command.task.clone()));
        }
        // A script may never have printed the process's id; then the poll is for the newest command still running.
        let unnamed = running.iter().find(|name| name.parse::<u64>().is_err()).filter(|_| !self.paginated);
        if let Some(task) = running.iter().find(|name| *name == task).or(unnamed) {
            // In a paginated rollout, an event follows with the code.
            let exit = if exit == Exit::Unrecorded && self.paginated { Exit::Pending } else { exit };
            builder.followup(task.clone(), output, true, exit);
        }
    }

    pub fn command_ended(&mut self, builder: &mut Builder, id: &str, event: Json) -> Result<(), Damage> {
        let is_read_elsewhere = matches!(self.open.get(id), Some(Call::Harmless | Call::Poll { .. }));
        if is_read_elsewhere || event.word("source").contains("user") {
            return Ok(());
        }
        let text = command_line(event.get("command"))?;
        let output = event.any_of(&["aggregated_output", "stdout"]).string().unwrap_or_default().into_owned();
        let exit = match event.code("exit_code") {
            _ if event.word("status") == "declined" => Exit::NotRun,
            Some(code) if code >= 0 => Exit::Code(code),
            _ => Exit::Killed,
        };
        let (slot, is_answered) = match self.take_unreported(builder, id, &text) {
            Some(known) => (known.slot, known.is_answered),
            None => {
                self.reported_by_script();
                let command = builder.new_command(&text, &directory(&event.text("cwd")));
                (builder.push(EventKind::from(command)), false)
            }
        };
        let Some(command) = builder.command_at(slot) else { return Ok(()) };
        match command.task.clone() {
            Some(task) if is_answered && command.exit == Exit::Pending => builder.followup(task, output, false, exit),
            _ => (command.cut.middle, command.output, command.exit) = (is_shortened(&output), output, exit),
        }
        Ok(())
    }

    /// A command in a script has an id of its own, so it is known by its text.
    fn take_unreported(&mut self, builder: &mut Builder, call_id: &str, text: &str) -> Option<Unreported> {
        let mut recent = self.commands.iter().enumerate().rev().take(MAX_REPORTED);
        let (index, _) = recent.find(|(_, known)| {
            known.call_id == call_id || builder.command_at(known.slot).is_some_and(|command| command.text == text)
        })?;
        Some(self.commands.remove(index))
    }

    fn reported_by_script(&mut self) {
        if let Some(Call::Script { unreported, .. }) = self.open.get_mut(&self.latest_script) {
            *unreported = unreported.saturating_sub(1);
        }
    }

    pub fn files_changed(&mut self, builder: &mut Builder, id: &str, event: Json) {
        match self.open.get_mut(id) {
            Some(Call::Patch(slots)) => slots.drain(..).for_each(|slot| builder.clear(slot)),
            // A patch in a heredoc is read from the command, and a copied call is not read at all.
            Some(Call::Shell(..) | Call::Harmless) => return,
            _ => self.reported_by_script(),
        }
        if !event.get("success").is_true() && event.word("status") != "completed" {
            builder.call("apply_patch", Json::default());
            return;
        }
        for (path, change) in event.get("changes").entries() {
            let delta = match change.word("type") {
                "add" => Delta::Create(change.text("content").into_owned()),
                "delete" => Delta::Delete,
                "update" => Delta::Replace(patch::hunks(change.text("unified_diff").lines())),
                _ => Delta::Unknown,
            };
            builder.edit(&path, delta);
            if let Some(to) = change.owned("move_path") {
                builder.edit(&path, Delta::Move { to: paths::join(&builder.cwd, &to) });
            }
        }
    }
}

/// A command is a line, or the words of a program that is mostly a shell.
fn command_line(command: Json) -> Result<String, Damage> {
    if let Some(line) = command.string() {
        return Ok(line.into_owned());
    }
    let words: Option<Vec<_>> = command.items().map(Json::string).collect();
    let words = words.filter(|_| command.is_list()).ok_or(Damage::BadField("command"))?;
    let words: Vec<&str> = words.iter().map(AsRef::as_ref).collect();
    let is_shell = |program: &str| regex!(r"(?i)(?:sh|shell)(?:\.exe)?$").is_match(program);
    Ok(match words[..] {
        [program, ref options @ .., "-lc" | "-c" | "-Command" | "-command", line]
            if is_shell(program) && options.first().is_none_or(|option| option.starts_with('-')) =>
        {
            line.to_owned()
        }
        _ => shell::quote_all(&words),
    })
}

/// A path, or a `file://` URL as a path.
fn directory(cwd: &str) -> String {
    let Some(path) = cwd.strip_prefix("file://") else { return cwd.to_owned() };
    let path = if regex!("^/[A-Za-z]:").is_match(path) { &path[1..] } else { path };
    percent_encoding::percent_decode_str(path).decode_utf8_lossy().into_owned()
}
