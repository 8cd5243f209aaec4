//! Tool calls and their results.

use super::records::{Delegation, Reader};
use super::wire::{Block, Hunk, Outcome, Raw, is_true, str_of, text_of};
use crate::files::Files;
use crate::paths;
use crate::source::builder::{Builder, Slot};
use crate::source::json::{Damage, Fields};
use crate::timeline::{Delta, EventKind, Lazy, Replacement};
use serde_json::Value;
use std::collections::VecDeque;

/// Tools that can neither run a check nor change a file.
const INERT: [&str; 28] = [
    "Grep",
    "Glob",
    "LS",
    "NotebookRead",
    "TodoWrite",
    "TodoRead",
    "TaskCreate",
    "TaskUpdate",
    "TaskList",
    "TaskGet",
    "ToolSearch",
    "WebFetch",
    "WebSearch",
    "Skill",
    "SlashCommand",
    "EnterPlanMode",
    "ExitPlanMode",
    "exit_plan_mode",
    "KillBash",
    "KillShell",
    "TaskStop",
    "ScheduleWakeup",
    "TeamCreate",
    "TeamDelete",
    "EnterWorktree",
    "ExitWorktree",
    "ListMcpResourcesTool",
    "CronList",
];

pub enum Call {
    Shell(Slot),
    Poll {
        task: String,
    },
    /// The slot says only that the file changed, until the result confirms how.
    Edit(Slot, Delta),
    Read {
        path: String,
    },
    Delegation(usize),
    Question,
    Unknown(Slot),
    Inert,
}

impl Reader<'_> {
    pub fn call(&mut self, builder: &mut Builder, block: &Block) -> Result<(), Damage> {
        let (name, id) = (str_of(&block.name), str_of(&block.id));
        if name.is_empty() {
            return Err(Damage::BadField("name".into()));
        }
        let call = if INERT.contains(&name) {
            Call::Inert
        } else {
            let input = serde_json::from_str(block.input.ok_or_else(|| Damage::BadField("input".into()))?.get())?;
            self.active_call(builder, name, id, &input)?
        };
        self.calls.entry(id.to_owned()).or_default().push_back(call);
        Ok(())
    }

    fn active_call(&mut self, builder: &mut Builder, name: &str, id: &str, input: &Value) -> Result<Call, Damage> {
        let mut edit = |delta| Ok(Call::Edit(builder.edit(input.need("file_path")?, Delta::Unknown), delta));
        // A model can leave out a field, and the client then refuses the call. That is no damage.
        let lacks = |field: &str| input.is_object() && input.get(field).is_none();
        match name {
            "Bash" | "PowerShell" if !lacks("command") => {
                let mut command = builder.new_command(input.need("command")?, "");
                command.powershell = name == "PowerShell";
                Ok(Call::Shell(builder.push(EventKind::Command(command))))
            }
            "Edit" | "MultiEdit" | "Write" if lacks("file_path") => Ok(Call::Inert),
            "Edit" if !lacks("old_string") && !lacks("new_string") => edit(Delta::Replace(vec![replacement(input)?])),
            "MultiEdit" => edit(
                input
                    .items("edits")
                    .iter()
                    .map(replacement)
                    .collect::<Result<_, _>>()
                    .map_or(Delta::Unknown, Delta::Replace),
            ),
            "Write" if !lacks("content") => edit(Delta::Write(input.need("content")?.to_owned())),
            "NotebookEdit" => Ok(Call::Edit(builder.edit(input.text("notebook_path"), Delta::Unknown), Delta::Unknown)),
            "Read" => Ok(Call::Read { path: paths::join(&builder.cwd, input.text("file_path")) }),
            "BashOutput" | "TaskOutput" => {
                let task = ["task_id", "bash_id", "shell_id"].iter().find_map(|key| input.owned(key));
                Ok(Call::Poll { task: task.unwrap_or_default() })
            }
            "Task" | "Agent" => {
                self.delegations.push(Delegation {
                    names: vec![id.to_owned()],
                    slots: vec![builder.missing_subagent("")],
                    inline: false,
                });
                Ok(Call::Delegation(self.delegations.len() - 1))
            }
            "AskUserQuestion" => Ok(Call::Question),
            _ => {
                if name.ends_with("create_pull_request") {
                    builder.said(input.text("body"));
                }
                Ok(Call::Unknown(builder.unknown_tool(name, "")))
            }
        }
    }

    pub fn result(
        &mut self,
        builder: &mut Builder,
        block: &Block,
        outcome: &Outcome,
        files: &mut Files,
    ) -> Result<(), Damage> {
        let failed = block.is_error == Some(true);
        let text = || text_of(block.content).unwrap_or_default();
        let Some(call) = self.calls.get_mut(str_of(&block.tool_use_id)).and_then(VecDeque::pop_front) else {
            builder.lost_call(text());
            return Ok(());
        };
        match call {
            Call::Shell(slot) => {
                let text = text_of(block.content).ok_or_else(|| Damage::BadField("content".into()))?;
                self.shell_result(builder, slot, text, failed, outcome, files);
            }
            Call::Poll { task } => self.poll_result(builder, task, &text()),
            Call::Edit(slot, _) if failed => builder.clear(slot),
            Call::Edit(slot, delta) => {
                if let Some(EventKind::Edit(edit)) = builder.kind_at(slot) {
                    edit.delta = confirmed(delta, outcome);
                    edit.before = lazy(outcome.original_file);
                }
            }
            Call::Read { path } => match outcome.file.as_ref().and_then(|file| file.0.as_ref()) {
                Some(file) => {
                    let whole = file.num_lines.map(|lines| lines.get()) == file.total_lines.map(|lines| lines.get());
                    lazy(file.content).map(|content| builder.push(EventKind::Read { path, content, whole }));
                }
                None if !failed && matches!(paths::extension(&path), "output" | "log" | "out" | "txt") => {
                    builder.push(EventKind::Read {
                        path,
                        content: Lazy::Plain(without_line_numbers(&text())),
                        whole: false,
                    });
                }
                None => {}
            },
            Call::Delegation(index) => {
                let delegation = &mut self.delegations[index];
                delegation.names.extend(text_of(outcome.agent_id));
                builder.clear(delegation.slots[0]);
                if !(failed && super::bash::never_ran(&text())) {
                    delegation.slots.push(builder.missing_subagent(text()));
                }
            }
            Call::Question => {
                let answers = outcome.answers.and_then(|raw| serde_json::from_str::<Value>(raw.get()).ok());
                for answer in answers.iter().filter_map(Value::as_object).flat_map(|answers| answers.values()) {
                    builder.prompt(answer.as_str().unwrap_or_default());
                }
            }
            Call::Unknown(slot) => match (text(), builder.kind_at(slot)) {
                (text, _) if failed && super::bash::never_ran(&text) => builder.clear(slot),
                (text, Some(EventKind::Opaque(opaque))) => opaque.output = text,
                _ => {}
            },
            Call::Inert => {}
        }
        // A refusal can carry the person's instructions.
        if failed && let Some((_, words)) = text().split_once("To tell you how to proceed, the user said:") {
            builder.prompt(words);
        }
        Ok(())
    }
}

fn replacement(input: &Value) -> Result<Replacement, Damage> {
    let (old, new) = (input.need("old_string")?.to_owned(), input.need("new_string")?.to_owned());
    Ok(Replacement { old, new, everywhere: input["replace_all"] == true, line: None })
}

fn confirmed(delta: Delta, outcome: &Outcome) -> Delta {
    match delta {
        _ if is_true(outcome.user_modified) => Delta::Unknown,
        Delta::Write(content) if text_of(outcome.kind).as_deref() == Some("create") => Delta::Create(content),
        Delta::Replace(mut only) if only.len() == 1 && only[0].old.is_empty() => Delta::Create(only.remove(0).new),
        Delta::Replace(mut only) if only.len() == 1 => {
            let hunks = outcome.structured_patch.and_then(|raw| serde_json::from_str::<Vec<Hunk>>(raw.get()).ok());
            let context = |hunk: &Hunk| hunk.lines.iter().take_while(|line| line.get().starts_with("\" ")).count();
            only[0].line = hunks.unwrap_or_default().first().map(|hunk| hunk.new_start.saturating_add(context(hunk)));
            Delta::Replace(only)
        }
        other => other,
    }
}

fn lazy(raw: Raw) -> Option<Lazy> {
    raw.map(|raw| raw.get()).filter(|literal| literal.starts_with('"')).map(|literal| Lazy::Json(literal.into()))
}

fn without_line_numbers(text: &str) -> String {
    let lines = text.lines().filter_map(|line| {
        line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(['→', '\t'])
    });
    lines.flat_map(|line| [line, "\n"]).collect()
}
