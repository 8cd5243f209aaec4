//! GitHub Copilot CLI: one event a line, subagents in the same file.

use super::builder::{Builder, Slot};
use super::contents::Contents;
use super::json::{Damage, Json};
use super::lineage::Lineage;
use super::tools::Remit;
use super::{Adapter, Error, HOOK_FEEDBACK, Layout, Source, with_override};
use crate::base::assets::regex;
use crate::host::files::{Files, file_name};
use crate::record::timeline::{Command, Delta, EventKind, Exit, OpaqueKind, Origin, Reporter, Session, Unseen};
use std::collections::HashMap;

pub const ADAPTER: Adapter = Adapter {
    name: "copilot",
    aliases: &["copilot-cli"],
    layout: Layout::Lines,
    depth: 2,
    folders: |home| {
        with_override(home.join(".copilot"), "COPILOT_HOME").iter().map(|folder| folder.join("session-state")).collect()
    },
    owns: |path| {
        let in_top_folder = path.parent().is_some_and(|folder| file_name(folder) == "session-state");
        file_name(path) == "events.jsonl" || (in_top_folder && file_name(path).ends_with(".jsonl"))
    },
    recognises: |record| {
        record.has("data")
            && ["session.", "user.", "assistant.", "tool."].iter().any(|group| record.word("type").starts_with(group))
    },
    read,
};

const HARMLESS: [&str; 17] = [
    "view",
    "glob",
    "rg",
    "grep",
    "skill",
    "report_intent",
    "sql",
    "session_store_sql",
    "exit_plan_mode",
    "web_fetch",
    "web_search",
    "update_todo",
    "list_agents",
    "list_bash",
    "stop_bash",
    "stop_powershell",
    "store_memory",
];
const BOOKKEEPING: [&str; 9] =
    ["session.", "assistant.", "system.", "permission.", "skill.", "subagent.", "hook.", "abort", "tool.execution_p"];

enum Call {
    Shell(Slot),
    Poll(String),
    /// They are taken back if the call fails.
    Edits(Vec<Slot>),
    Delegation {
        remit: Remit,
        subagent_events_before: usize,
    },
    AgentsReport,
    Question,
    Other(Slot),
    Harmless,
}

#[derive(Default)]
struct Reader {
    calls: HashMap<String, Call>,
    subagent_events: usize,
}

fn read(source: &Source, contents: &mut Contents, _: &mut Files) -> Result<Option<Session>, Error> {
    let mut builder = Builder::new(ADAPTER.name, &source.path);
    if let (Some(folder), "events") = (source.path.parent(), builder.session.id.as_str()) {
        builder.session.id = file_name(folder).to_owned();
    }
    let (mut reader, mut lineage) = (Reader::default(), Lineage::default());
    builder.each_record_in(contents, "", |builder, record| {
        lineage.cite(builder, record.word("parentId"));
        lineage.add(builder, record.word("id"), record.word("parentId"), true);
        builder.at = record.time("timestamp").or(builder.at);
        builder.record = record.owned("id").unwrap_or_else(|| builder.line_id());
        builder.subagent = record.owned("agentId").map(Into::into);
        reader.subagent_events += usize::from(builder.subagent.is_some());
        reader.event(builder, record)
    })?;
    lineage.finish(&mut builder);
    builder.session.resume = Some(vec!["copilot".into(), format!("--resume={}", builder.session.id)]);
    builder.session.prompt_option = Some("--interactive");
    Ok(Some(builder.finish()))
}

impl Reader {
    fn event(&mut self, builder: &mut Builder, record: Json) -> Result<(), Damage> {
        let data = record.get("data");
        match record.need_word("type")? {
            "session.start" | "session.resume" => begin(builder, data),
            "session.context_changed" => enter(builder, data),
            "session.title_changed" => builder.session.title = data.owned("title"),
            "session.compaction_complete" => builder.report(Reporter::EarlierSession, &data.text("summaryContent")),
            "skill.invoked" => builder.instructions(&data.text("content")),
            "user.message" if matches!(data.word("source"), "" | "user") => builder.prompt(&data.need("content")?),
            "user.message" => {}
            "assistant.message" => message(builder, data)?,
            kind @ ("tool.execution_start" | "tool.user_requested") => {
                let origin = if kind == "tool.user_requested" { Origin::Person } else { Origin::Agent };
                let id = data.need_word("toolCallId")?;
                if !self.calls.contains_key(id) {
                    let call = self.call(builder, data, origin)?;
                    self.calls.insert(id.to_owned(), call);
                }
            }
            "tool.execution_complete" => self.result(builder, data)?,
            "system.notification" if data.get("kind").word("type") == "shell_completed" => {
                let exit = data.get("kind").code("exitCode").map_or(Exit::Pending, Exit::Code);
                builder.followup(data.get("kind").owned("shellId").unwrap_or_default(), String::new(), true, exit);
            }
            "hook.start" if is_stop(data) => builder.end_turn(),
            "hook.end" => hook_ended(builder, data),
            kind if BOOKKEEPING.iter().any(|group| kind.starts_with(group)) => {}
            kind => builder.unknown_record(kind, record),
        }
        Ok(())
    }

    fn call(&self, builder: &mut Builder, data: Json, origin: Origin) -> Result<Call, Damage> {
        let (name, arguments, slot) = (data.need_word("toolName")?, data.get("arguments"), builder.next_slot());
        // This one tool does the work of several.
        let action = if name == "str_replace_editor" { arguments.word("command") } else { name };
        let call = match action {
            "bash" | "powershell" | "local_shell" => {
                let mut command = builder.new_command(&arguments.need("command")?, "");
                (command.powershell, command.origin) = (name == "powershell", origin);
                Call::Shell(builder.push(EventKind::from(command)))
            }
            "read_bash" | "read_powershell" | "write_bash" | "write_powershell" => {
                Call::Poll(arguments.owned("shellId").unwrap_or_default())
            }
            "edit" | "str_replace" => {
                let (path, old) = (arguments.need("path")?, arguments.need("old_str")?);
                Call::Edits(vec![builder.replace(&path, &old, &arguments.text("new_str"), false)])
            }
            "create" => {
                let content = arguments.need("file_text")?.into_owned();
                Call::Edits(vec![builder.edit(&arguments.need("path")?, Delta::Create(content))])
            }
            "insert" | "undo_edit" => Call::Edits(vec![builder.edit(&arguments.need("path")?, Delta::Unknown)]),
            "apply_patch" => Call::Edits(builder.patch(&arguments.string().unwrap_or(arguments.text("input")))),
            "task" => {
                let remit = Remit::of(arguments.word("agent_type"));
                Call::Delegation { remit, subagent_events_before: self.subagent_events }
            }
            "read_agent" => Call::AgentsReport,
            "ask_user" => Call::Question,
            "task_complete" => {
                builder.said(&arguments.text("summary"));
                builder.end_turn();
                return Ok(Call::Harmless);
            }
            _ if HARMLESS.contains(&action) => Call::Harmless,
            _ => Call::Other(builder.other_tool(name, arguments)),
        };
        if builder.next_slot() == slot {
            builder.call(name, arguments);
        }
        Ok(call)
    }

    fn result(&mut self, builder: &mut Builder, data: Json) -> Result<(), Damage> {
        let succeeded = data.get("success").flag().ok_or(Damage::BadField("success"))?;
        let content = || data.get("result").text("content");
        match self.calls.remove(data.need_word("toolCallId")?) {
            Some(Call::Shell(slot)) => {
                if let Some(command) = builder.command_at(slot) {
                    shell_ended(command, data, succeeded)?;
                }
            }
            Some(Call::Edits(slots)) if !succeeded => {
                slots.into_iter().for_each(|slot| builder.take_back(slot, "edit"))
            }
            Some(_) if !succeeded => {}
            Some(Call::Poll(task)) => {
                let result = ShellResult::of(data)?;
                builder.followup(task, result.output, true, result.exit);
            }
            Some(Call::Delegation { remit, subagent_events_before })
                if subagent_events_before == self.subagent_events =>
            {
                builder.lost_subagent_reported(remit, &content());
            }
            Some(Call::Delegation { .. } | Call::AgentsReport) => builder.report(Reporter::Subagent, &content()),
            Some(Call::Question) => {
                let answer = content();
                let labelled =
                    ["User selected:", "User responded:"].iter().find_map(|label| answer.strip_prefix(label));
                builder.prompt(labelled.unwrap_or_default());
            }
            Some(Call::Other(slot)) => builder.tool_output(slot, &content()),
            Some(Call::Edits(_) | Call::Harmless) => {}
            None => _ = builder.lost_call(&content()),
        }
        Ok(())
    }
}

fn begin(builder: &mut Builder, data: Json) {
    enter(builder, data.get("context"));
    let session = &mut builder.session;
    session.id = data.owned("sessionId").unwrap_or(std::mem::take(&mut session.id));
    session.client_version = data.owned("copilotVersion").or(session.client_version.take());
}

fn enter(builder: &mut Builder, context: Json) {
    builder.enter(&context.text("cwd"));
    builder.on_branch(&context.text("branch"));
    if let Some((host, repository)) = context.owned("repositoryHost").zip(context.owned("repository")) {
        builder.session.remote.get_or_insert(format!("https://{host}/{repository}"));
    }
}

fn message(builder: &mut Builder, data: Json) -> Result<(), Damage> {
    builder.model(data.word("model"));
    if data.get("toolRequests").item(0).exists() {
        builder.said(&data.text("content"));
        builder.turn_goes_on();
    } else {
        builder.said(&data.need("content")?);
    }
    Ok(())
}

fn is_stop(hook: Json) -> bool {
    matches!(hook.word("hookType"), "agentStop" | "Stop")
}

/// The record has no command. A stop hook that is silent, or that speaks as sayso does, is taken for no check.
fn hook_ended(builder: &mut Builder, hook: Json) {
    let output = hook.get("output").strings().join("\n");
    if is_stop(hook) {
        builder.end_turn();
        if output.is_empty() || output.contains(HOOK_FEEDBACK) || output.starts_with("sayso") {
            return;
        }
    }
    if is_stop(hook) || matches!(hook.word("hookType"), "postToolUse" | "subagentStop") {
        builder.opaque(OpaqueKind::Tool, Unseen::UnnamedHook, &output);
    } else {
        builder.may_show_result(Unseen::UnnamedHook, &output);
    }
}

fn shell_ended(command: &mut Command, data: Json, succeeded: bool) -> Result<(), Damage> {
    let error = data.get("error");
    if succeeded || data.get("result").has("content") {
        let result = ShellResult::of(data)?;
        (command.output, command.exit, command.task) = (result.output, result.exit, result.shell);
        command.cut.end = command.output.starts_with("Output too large to read at once");
    } else {
        command.output = error.text("message").into_owned();
        command.exit = match data.get("shellExecution").code("exitCode") {
            Some(code) => Exit::Code(code),
            None if regex!("(?i)denied|reject|permission|blocked").is_match(error.raw()) => Exit::NotRun,
            None => Exit::Killed,
        };
    }
    Ok(())
}

struct ShellResult {
    output: String,
    exit: Exit,
    /// The shell in which the command is still running.
    shell: Option<String>,
}

impl ShellResult {
    /// The client says how the command ended in a last line, and newer ones in a field too.
    fn of(data: Json) -> Result<Self, Damage> {
        let content = data.get("result").need("content")?;
        let code = data.get("shellExecution").code("exitCode");
        let (output, last) = content.trim_end().rsplit_once('\n').unwrap_or(("", content.trim_end()));
        let ended = |output: &str, code: Option<i32>| Self {
            output: output.to_owned(),
            exit: code.map_or(Exit::Unrecorded, Exit::Code),
            shell: None,
        };
        if let Some(found) = regex!(r"^<.*(?:exited|completed) with exit code (-?\d+)>$").captures(last) {
            return Ok(ended(output, code.or(found[1].parse().ok())));
        }
        Ok(match regex!(r"^<command .*?shellId: ([^\s>]+)").captures(last) {
            Some(found) => Self { output: output.to_owned(), exit: Exit::Pending, shell: Some(found[1].to_owned()) },
            None => ended(&content, code),
        })
    }
}
