//! Pairs Codex's calls with their results. A command can be reported twice: to the model, and as an event.

use super::script;
use crate::base::assets::regex;
use crate::base::paths;
use crate::base::text::{between, number_after};
use crate::host::source::builder::{Builder, Slot};
use crate::host::source::json::{self, Damage, Fields};
use crate::record::patch;
use crate::record::shell;
use crate::record::timeline::{Delta, EventKind, Exit};
use serde_json::Value;
use std::collections::{BTreeMap, HashMap};

const INERT: [&str; 16] = [
    "update_plan",
    "view_image",
    "web_search",
    "web__run",
    "read_file",
    "list_dir",
    "grep_files",
    "request_user_input",
    "wait_agent",
    "close_agent",
    "list_agents",
    "send_input",
    "send_message",
    "followup_task",
    "list_mcp_resources",
    "tool_search",
];

/// Openings of the results of commands that did not begin. The client applies a patch in a heredoc itself.
const NEVER_RAN: [&str; 8] = [
    "execution error",
    "exec command rejected",
    "rejected",
    "failed to parse",
    "apply_patch verification failed",
    "error: invalid hunk",
    "error: invalid patch",
    "error: Failed to find",
];

enum Call {
    Shell {
        slot: Slot,
        yield_seconds: f64,
    },
    Poll {
        task: String,
    },
    /// The events stand unless the result or a more exact report replaces them.
    Patch(Vec<Slot>),
    /// A script that is not one literal call. It is opaque until each call in it has been reported.
    Script {
        slot: Slot,
        unreported: usize,
    },
    Spawn(Slot),
    Unknown(Slot),
    Inert,
}

#[derive(Default)]
pub struct Calls {
    /// Events report every command, so a script's own output is not needed.
    paginated: bool,
    open: HashMap<String, Call>,
    latest_script: String,
    /// Scripts that have yielded, by cell.
    cells: HashMap<String, String>,
    /// Commands whose end no event has reported: the call's id, and whether the model has had a result.
    commands: Vec<(String, Slot, bool)>,
    /// The slots that stand in for each subagent, by thread.
    pub delegations: BTreeMap<String, Vec<Slot>>,
}

impl Calls {
    pub fn new(paginated: bool) -> Self {
        Self { paginated, ..Self::default() }
    }

    pub fn ignore(&mut self, id: &str) {
        self.open.insert(id.to_owned(), Call::Inert);
    }

    pub fn call(&mut self, builder: &mut Builder, item: &Value) -> Result<(), Damage> {
        let id = item.text("call_id");
        let arguments = match item.text("type") {
            "function_call" => json::value(item.need("arguments")?).unwrap_or_default(),
            _ => item["action"].clone(),
        };
        let call = match if item["action"].is_object() { "shell" } else { item.need("name")? } {
            "shell" if arguments["command"][0] == "apply_patch" => {
                Call::Patch(builder.patch(arguments["command"][1].as_str().unwrap_or_default()))
            }
            "shell" | "shell_command" | "exec_command" | "container.exec" => {
                let text = command_line(arguments.get("cmd").unwrap_or(&arguments["command"]))?;
                self.shell(builder, id, &text, arguments.text("workdir"), f64::MAX)
            }
            "write_stdin" => Call::Poll { task: arguments.owned("session_id").unwrap_or_default() },
            "apply_patch" => Call::Patch(builder.patch(item["input"].as_str().unwrap_or(arguments.text("input")))),
            "exec" => self.script(builder, id, item.need("input")?),
            "wait" => {
                let yielded = self.cells.remove(&arguments.owned("cell_id").unwrap_or_default());
                self.latest_script = id.to_owned();
                yielded.and_then(|id| self.open.remove(&id)).unwrap_or(Call::Inert)
            }
            "spawn_agent" => Call::Spawn(builder.missing_subagent("")),
            name if INERT.contains(&name) => Call::Inert,
            name => Call::Unknown(builder.unknown_tool(name, "")),
        };
        self.open.insert(id.to_owned(), call);
        Ok(())
    }

    fn shell(&mut self, builder: &mut Builder, id: &str, text: &str, dir: &str, yield_seconds: f64) -> Call {
        let mut command = builder.new_command(text, dir);
        command.task = Some(id.to_owned());
        let slot = builder.push(EventKind::Command(command));
        self.commands.push((id.to_owned(), slot, false));
        Call::Shell { slot, yield_seconds }
    }

    fn script(&mut self, builder: &mut Builder, id: &str, source: &str) -> Call {
        self.latest_script = id.to_owned();
        let mut calls = script::calls(source);
        let reaches_tools = source.contains("tools[");
        calls.retain(|(name, _)| !INERT.contains(name));
        match calls[..] {
            [] if !reaches_tools => return Call::Inert,
            [("exec_command" | "shell_command", arguments)] => {
                if let Some(text) = script::field(arguments, "cmd").or_else(|| script::field(arguments, "command")) {
                    let yield_ms =
                        script::field(arguments, "yield_time_ms").and_then(|ms| ms.parse().ok()).unwrap_or(10_000.0);
                    let dir = script::field(arguments, "workdir").unwrap_or_default();
                    return self.shell(builder, id, &text, &dir, f64::min(yield_ms, 30_000.0) / 1000.0);
                }
            }
            [("write_stdin", arguments)] => {
                return Call::Poll { task: script::field(arguments, "session_id").unwrap_or_default() };
            }
            _ => {}
        }
        Call::Script { slot: builder.opaque("a script that calls tools", ""), unreported: calls.len().max(1) }
    }

    pub fn result(&mut self, builder: &mut Builder, item: &Value) -> Result<(), Damage> {
        let id = item.need("call_id")?;
        let text = item.parts("output").or_else(|_| item["output"].parts("content"))?;
        let Some(call) = self.open.remove(id) else {
            builder.lost_call(text);
            return Ok(());
        };
        let mut reply = Reply::read(&text);
        match &call {
            &Call::Shell { slot, yield_seconds } => {
                let unreported = self.commands.iter_mut().rfind(|(_, open, _)| *open == slot);
                if let (Some((_, _, answered)), Some(command)) = (unreported, builder.command_at(slot)) {
                    *answered = true;
                    // A script that prints only the output hides whether the command was still running.
                    if reply.exit == Exit::Unrecorded && (self.paginated || reply.seconds >= yield_seconds) {
                        reply.exit = Exit::Pending;
                    }
                    command.output.push_str(&reply.output);
                    command.cut.middle = is_shortened(&command.output);
                    command.exit = reply.exit;
                    command.task = reply.process.or(command.task.take());
                }
            }
            Call::Poll { task } => self.poll(builder, task, reply.output, reply.exit),
            Call::Patch(slots) if !text.contains("Success") => slots.iter().for_each(|&slot| builder.clear(slot)),
            &Call::Script { slot, unreported: 0 } => builder.clear(slot),
            &Call::Script { slot, .. } | &Call::Unknown(slot) => {
                if let Some(EventKind::Opaque(opaque)) = builder.kind_at(slot) {
                    opaque.output.push_str(&reply.output);
                }
            }
            &Call::Spawn(slot) => {
                let thread = json::value(&text).ok().and_then(|reply| reply.owned("agent_id"));
                thread.into_iter().for_each(|thread| self.delegations.entry(thread).or_default().push(slot));
            }
            Call::Patch(_) | Call::Inert => {}
        }
        if let Some(cell) = reply.cell {
            self.cells.insert(cell, id.to_owned());
            self.open.insert(id.to_owned(), call);
        }
        Ok(())
    }

    fn poll(&mut self, builder: &mut Builder, task: &str, output: String, exit: Exit) {
        let mut running = Vec::new();
        for &(_, slot, _) in self.commands.iter().rev().take(16) {
            running.extend(
                builder
                    .command_at(slot)
                    .filter(|command| command.exit == Exit::Pending)
                    .and_then(|command| command.task.clone()),
            );
        }
        // A script may never have printed the process's id; then the poll is for the newest command still running.
        let is_unnamed = |name: &&String| name.parse::<u64>().is_err();
        let found = running
            .iter()
            .find(|name| *name == task)
            .or_else(|| running.iter().find(is_unnamed).filter(|_| !self.paginated));
        if let Some(task) = found {
            builder.followup(task.clone(), output, true, if exit == Exit::Unrecorded { Exit::Pending } else { exit });
        }
    }

    pub fn command_ended(&mut self, builder: &mut Builder, id: &str, event: &Value) -> Result<(), Damage> {
        if matches!(self.open.get(id), Some(Call::Inert | Call::Poll { .. })) || event.text("source").contains("user") {
            return Ok(());
        }
        let text = command_line(&event["command"])?;
        let output = event["aggregated_output"].as_str().unwrap_or(event.text("stdout")).to_owned();
        let exit = match event.code("exit_code") {
            _ if event.text("status") == "declined" => Exit::NotRun,
            Some(code) if code >= 0 => Exit::Code(code),
            _ => Exit::Killed,
        };
        let mut recent = self.commands.iter().enumerate().rev().take(64);
        let place = recent.find(|(_, (call, slot, _))| {
            call == id || builder.command_at(*slot).is_some_and(|command| command.text == text)
        });
        let (_, slot, answered) = match place.map(|(place, _)| place) {
            Some(place) => self.commands.remove(place),
            None => {
                self.reported_by_script();
                let command = builder.new_command(&text, &directory(event.text("cwd")));
                (String::new(), builder.push(EventKind::Command(command)), false)
            }
        };
        let Some(command) = builder.command_at(slot) else { return Ok(()) };
        match command.task.clone() {
            Some(task) if answered && command.exit == Exit::Pending => builder.followup(task, output, false, exit),
            _ => (command.cut.middle, command.output, command.exit) = (is_shortened(&output), output, exit),
        }
        Ok(())
    }

    fn reported_by_script(&mut self) {
        if let Some(Call::Script { unreported, .. }) = self.open.get_mut(&self.latest_script) {
            *unreported = unreported.saturating_sub(1);
        }
    }

    pub fn files_changed(&mut self, builder: &mut Builder, id: &str, event: &Value) {
        match self.open.get_mut(id) {
            Some(Call::Patch(slots)) => slots.drain(..).for_each(|slot| builder.clear(slot)),
            // A patch in a heredoc is read from the command, and a copied call is not read at all.
            Some(Call::Shell { .. } | Call::Inert) => return,
            _ => self.reported_by_script(),
        }
        if event["success"] != true && event.text("status") != "completed" {
            return;
        }
        for (path, change) in event["changes"].as_object().into_iter().flatten() {
            let delta = match change.text("type") {
                "add" => Delta::Create(change.text("content").to_owned()),
                "delete" => Delta::Delete,
                "update" => Delta::Replace(patch::hunks(change.text("unified_diff").lines())),
                _ => Delta::Unknown,
            };
            builder.edit(path, delta);
            if let Some(to) = change.owned("move_path") {
                builder.edit(path, Delta::Move { to: paths::join(&builder.cwd, &to) });
            }
        }
    }

    pub fn subagent_named(&mut self, id: &str, thread: &str) {
        if let Some(&Call::Spawn(slot)) = self.open.get(id) {
            self.delegations.entry(thread.to_owned()).or_default().push(slot);
        }
    }
}

fn command_line(command: &Value) -> Result<String, Damage> {
    let words: Option<Vec<&str>> = command.as_array().and_then(|words| words.iter().map(Value::as_str).collect());
    match (command.as_str(), words.as_deref()) {
        (Some(line), _) => Ok(line.to_owned()),
        (_, Some(&[program, "-lc" | "-c" | "-Command", line]))
            if regex!(r"(?i)(?:sh|shell)(?:\.exe)?$").is_match(program) =>
        {
            Ok(line.to_owned())
        }
        (_, Some(words)) => Ok(shell::quote_all(words)),
        _ => Err(Damage::BadField("command".into())),
    }
}

/// A path, or a `file://` URL as a path.
fn directory(cwd: &str) -> String {
    let Some(path) = cwd.strip_prefix("file://") else { return cwd.to_owned() };
    let path = if regex!("^/[A-Za-z]:").is_match(path) { &path[1..] } else { path };
    percent_encoding::percent_decode_str(path).decode_utf8_lossy().into_owned()
}

fn is_shortened(output: &str) -> bool {
    ["tokens truncated…", "chars truncated…", "[... omitted ", "truncated for persistence"]
        .iter()
        .any(|mark| output.contains(mark))
}

/// A result as the model saw it. Status is read only from the header, since the output may hold anything.
#[derive(Default)]
struct Reply {
    output: String,
    exit: Exit,
    seconds: f64,
    process: Option<String>,
    cell: Option<String>,
}

impl Reply {
    fn read(text: &str) -> Self {
        let (header, body) = text.split_once("Output:\n").filter(|_| !text.starts_with('{')).unwrap_or(("", text));
        let id_after = |label| number_after(header, label).map(|id| id.to_string());
        let mut reply = Self {
            output: body.to_owned(),
            process: id_after("session ID"),
            cell: id_after("cell ID"),
            ..Self::default()
        };
        reply.seconds = between(header, "Wall time", "seconds")
            .and_then(|time| time.trim_matches([':', ' ']).parse().ok())
            .unwrap_or(0.0);
        let mut code = number_after(header, "exited with code").or(number_after(header, "Exit code:"));
        let wraps_json = header.is_empty() || header.starts_with("Script");
        if let Some(json) = json::value(body).ok().filter(|json| wraps_json && json["output"].is_string()) {
            code = json["metadata"].code("exit_code").or(json.code("exit_code"));
            (reply.output, reply.process) = (json.text("output").to_owned(), json.owned("session_id"));
        } else if header.is_empty() && text.starts_with("failed in sandbox") {
            code = number_after(text, "exit code:");
            reply.output = text.split_once("stdout: ").map_or(text, |(_, output)| output).to_owned();
        }
        reply.exit = match code {
            Some(124) => Exit::Killed,
            Some(code) => Exit::Code(code),
            None if reply.process.is_some() || reply.cell.is_some() => Exit::Pending,
            None if header.starts_with("Script completed") => Exit::Unrecorded,
            None if NEVER_RAN.iter().any(|opening| text.starts_with(opening)) => Exit::NotRun,
            None => Exit::Killed,
        };
        reply
    }
}
