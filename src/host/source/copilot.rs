//! GitHub Copilot CLI: one event a line, subagents in the same file.

use super::builder::{Builder, Slot};
use super::json::{Damage, Fields};
use super::{Adapter, Error, Source, with_override};
use crate::base::assets::regex;
use crate::host::files::{Files, file_name};
use crate::record::timeline::{Delta, EventKind, Exit, Origin, Session};
use serde_json::Value;
use std::collections::HashMap;

pub const ADAPTER: Adapter = Adapter {
    name: "copilot",
    aliases: &["copilot-cli"],
    depth: 2,
    folders: |home| {
        with_override(home.join(".copilot"), "COPILOT_HOME").iter().map(|folder| folder.join("session-state")).collect()
    },
    owns: |path| {
        let in_top_folder = path.parent().is_some_and(|folder| file_name(folder) == "session-state");
        file_name(path) == "events.jsonl" || (in_top_folder && file_name(path).ends_with(".jsonl"))
    },
    recognises: |probe| {
        probe.has("data")
            && ["session.", "user.", "assistant.", "tool."].iter().any(|group| probe.kind().starts_with(group))
    },
    read,
};

const INERT: [&str; 19] = [
    "view",
    "glob",
    "rg",
    "grep",
    "skill",
    "report_intent",
    "sql",
    "session_store_sql",
    "ask_user",
    "exit_plan_mode",
    "web_fetch",
    "web_search",
    "update_todo",
    "read_agent",
    "list_agents",
    "list_bash",
    "stop_bash",
    "stop_powershell",
    "store_memory",
];
const BOOKKEEPING: [&str; 8] =
    ["session.", "assistant.", "system.", "permission.", "skill.", "subagent.", "abort", "tool.execution_p"];

enum Call {
    Shell(Slot),
    Poll(String),
    /// Events that are taken back if the call fails.
    Tentative(Vec<Slot>),
    Delegation {
        subagent_events_before: usize,
    },
}

#[derive(Default)]
struct Reader {
    calls: HashMap<String, Call>,
    subagent_events: usize,
}

fn read(source: &Source, text: &str, _: &mut Files) -> Result<Option<Session>, Error> {
    let mut builder = Builder::new(ADAPTER.name, &source.path);
    if let (Some(folder), "events") = (source.path.parent(), builder.session.id.as_str()) {
        builder.session.id = file_name(folder).to_owned();
    }
    let mut reader = Reader::default();
    builder.each_line(text, "", |builder, line, number| {
        let record: Value = serde_json::from_str(line)?;
        builder.at = record.time("timestamp").or(builder.at);
        builder.record = record.owned("id").unwrap_or_else(|| format!("{}:{number}", builder.session.id));
        builder.subagent = record.owned("agentId").map(Into::into);
        reader.subagent_events += usize::from(builder.subagent.is_some());
        reader.event(builder, &record, line)
    });
    builder.session.resume = Some(vec!["copilot".into(), format!("--resume={}", builder.session.id)]);
    Ok(Some(builder.finish()))
}

impl Reader {
    fn event(&mut self, builder: &mut Builder, record: &Value, line: &str) -> Result<(), Damage> {
        let data = &record["data"];
        match record.need("type")? {
            "session.start" | "session.resume" => {
                builder.enter(data["context"].text("cwd"));
                let session = &mut builder.session;
                session.id = data.owned("sessionId").unwrap_or(std::mem::take(&mut session.id));
                session.branch = data["context"].owned("branch").or(session.branch.take());
                session.client_version = data.owned("copilotVersion").or(session.client_version.take());
            }
            "session.context_changed" => builder.enter(data.text("cwd")),
            "session.title_changed" => builder.session.title = data.owned("title"),
            "user.message" if matches!(data.text("source"), "" | "user") => builder.prompt(data.need("content")?),
            "user.message" => {}
            "assistant.message" if !data.items("toolRequests").is_empty() => builder.said(data.text("content")),
            "assistant.message" => builder.said(data.need("content")?),
            kind @ ("tool.execution_start" | "tool.user_requested") => {
                let origin = if kind == "tool.user_requested" { Origin::Person } else { Origin::Agent };
                if !self.calls.contains_key(data.need("toolCallId")?) {
                    let call = self.call(builder, data, origin)?;
                    self.calls.insert(data.text("toolCallId").to_owned(), call);
                }
            }
            "tool.execution_complete" => self.result(builder, data)?,
            "system.notification" if data["kind"].text("type") == "shell_completed" => {
                let exit = data["kind"].code("exitCode").map_or(Exit::Pending, Exit::Code);
                builder.followup(data["kind"].owned("shellId").unwrap_or_default(), String::new(), true, exit);
            }
            "hook.end" if matches!(data.text("hookType"), "postToolUse" | "agentStop" | "subagentStop") => {
                builder.opaque("a hook", "");
            }
            "hook.start" | "hook.end" => {}
            kind if BOOKKEEPING.iter().any(|group| kind.starts_with(group)) => {}
            kind => builder.unknown_record(kind, line),
        }
        Ok(())
    }

    fn call(&self, builder: &mut Builder, data: &Value, origin: Origin) -> Result<Call, Damage> {
        let arguments = &data["arguments"];
        Ok(match data.need("toolName")? {
            name @ ("bash" | "powershell" | "local_shell") => {
                let mut command = builder.new_command(arguments.need("command")?, "");
                (command.powershell, command.origin) = (name == "powershell", origin);
                Call::Shell(builder.push(EventKind::Command(command)))
            }
            "read_bash" | "read_powershell" | "write_bash" | "write_powershell" => {
                Call::Poll(arguments.owned("shellId").unwrap_or_default())
            }
            "edit" => Call::Tentative(vec![builder.replace(
                arguments.need("path")?,
                arguments.need("old_str")?,
                arguments.text("new_str"),
                false,
            )]),
            "create" => Call::Tentative(vec![
                builder.edit(arguments.need("path")?, Delta::Create(arguments.need("file_text")?.into())),
            ]),
            "apply_patch" => Call::Tentative(builder.patch(arguments.as_str().unwrap_or(arguments.text("input")))),
            "task" => Call::Delegation { subagent_events_before: self.subagent_events },
            "task_complete" => {
                builder.said(arguments.text("summary"));
                Call::Tentative(Vec::new())
            }
            name if INERT.contains(&name) => Call::Tentative(Vec::new()),
            name => Call::Tentative(vec![builder.unknown_tool(name, "")]),
        })
    }

    fn result(&mut self, builder: &mut Builder, data: &Value) -> Result<(), Damage> {
        let succeeded = data["success"].as_bool().ok_or_else(|| Damage::BadField("success".into()))?;
        let content = || data["result"].need("content");
        match self.calls.remove(data.need("toolCallId")?) {
            Some(Call::Shell(slot)) => {
                let Some(command) = builder.command_at(slot) else { return Ok(()) };
                if succeeded {
                    (command.output, command.exit, command.task) = shell_result(content()?);
                    command.cut.end = command.output.starts_with("Output too large to read at once");
                } else {
                    command.output = data["error"].text("message").to_owned();
                    let refused = regex!("(?i)denied|reject|permission|blocked").is_match(&data["error"].to_string());
                    command.exit = if refused { Exit::NotRun } else { Exit::Killed };
                }
            }
            Some(Call::Poll(task)) if succeeded => {
                let (output, exit, _) = shell_result(content()?);
                builder.followup(task, output, true, exit);
            }
            Some(Call::Tentative(slots)) if !succeeded => {
                // An unknown tool that failed may still have run something.
                let edits = slots.into_iter().filter(|&slot| matches!(builder.kind_at(slot), Some(EventKind::Edit(_))));
                edits.collect::<Vec<_>>().into_iter().for_each(|slot| builder.clear(slot));
            }
            Some(Call::Delegation { subagent_events_before })
                if succeeded && subagent_events_before == self.subagent_events =>
            {
                builder.missing_subagent(data["result"].text("content"));
            }
            Some(_) => {}
            None => builder.lost_call(data["result"].text("content")),
        }
        Ok(())
    }
}

/// The output, the exit and the shell's id, which the client adds as a last line.
fn shell_result(content: &str) -> (String, Exit, Option<String>) {
    let (output, last) = content.trim_end().rsplit_once('\n').unwrap_or(("", content.trim_end()));
    if let Some(found) = regex!(r"^<.*(?:exited|completed) with exit code (-?\d+)>$").captures(last) {
        return (output.to_owned(), found[1].parse().map_or(Exit::Unrecorded, Exit::Code), None);
    }
    match regex!(r"^<command .*?shellId: ([^\s>]+)").captures(last) {
        Some(found) => (output.to_owned(), Exit::Pending, Some(found[1].to_owned())),
        None => (content.to_owned(), Exit::Unrecorded, None),
    }
}
