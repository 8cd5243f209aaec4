//! Tool calls and their results.

use super::records::{Delegation, Reader};
use super::wire::{Block, Json};
use crate::base::paths;
use crate::host::files::Files;
use crate::host::source::builder::{Builder, Slot};
use crate::host::source::json::Damage;
use crate::record::timeline::{Delta, EventKind, Replacement};
use rustc_hash::FxBuildHasher;
use std::collections::BTreeMap;
use std::hash::BuildHasher;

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

/// By the hash of the id, then in order: published transcripts mask ids, so one id can stand for several calls.
#[derive(Default)]
pub struct OpenCalls {
    calls: BTreeMap<(u64, usize), Call>,
    opened: usize,
}

impl OpenCalls {
    fn open(&mut self, id: &str, call: Call) {
        self.opened += 1;
        self.calls.insert((FxBuildHasher.hash_one(id), self.opened), call);
    }

    pub fn oldest(&self, id: &str) -> Option<(&(u64, usize), &Call)> {
        let id = FxBuildHasher.hash_one(id);
        self.calls.range((id, 0)..=(id, usize::MAX)).next()
    }

    fn answer(&mut self, id: &str) -> Option<Call> {
        let key = *self.oldest(id)?.0;
        self.calls.remove(&key)
    }
}

impl Reader<'_> {
    pub fn call(&mut self, builder: &mut Builder, block: &Block) -> Result<(), Damage> {
        let call = match block.name {
            "" => return Err(Damage::BadField("name".into())),
            name if INERT.contains(&name) => Call::Inert,
            _ if !block.input.is_given() => return Err(Damage::BadField("input".into())),
            name => self.active_call(builder, name, block.id, block.input)?,
        };
        self.calls.open(block.id, call);
        Ok(())
    }

    fn active_call(&mut self, builder: &mut Builder, name: &str, id: &str, input: Json) -> Result<Call, Damage> {
        let mut edit = |delta| Ok(Call::Edit(builder.edit(input.need("file_path")?, Delta::Unknown), delta));
        // A model can leave out a field, and the client then refuses the call. That is no damage.
        let lacks = |field: &str| input.lacks(field);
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
                    .get("edits")
                    .items()
                    .map(replacement)
                    .collect::<Result<_, _>>()
                    .map_or(Delta::Unknown, Delta::Replace),
            ),
            "Write" if !lacks("content") => edit(Delta::Write(input.need("content")?.to_owned())),
            "NotebookEdit" => Ok(Call::Edit(builder.edit(input.text("notebook_path"), Delta::Unknown), Delta::Unknown)),
            "Read" => Ok(Call::Read { path: paths::join(&builder.cwd, input.text("file_path")) }),
            "BashOutput" | "TaskOutput" => {
                let task = ["task_id", "bash_id", "shell_id"].iter().map(|key| input.get(key)).find_map(|id| {
                    id.string().filter(|id| !id.is_empty()).map(str::to_owned).or(id.number().map(|id| id.to_string()))
                });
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
        outcome: Json,
        files: &mut Files,
    ) -> Result<(), Damage> {
        let failed = block.is_error;
        let text = || block.content.prose().unwrap_or_default();
        let Some(call) = self.calls.answer(block.tool_use_id) else {
            builder.lost_call(text());
            return Ok(());
        };
        match call {
            Call::Shell(slot) => {
                let text = block.content.prose().ok_or_else(|| Damage::BadField("content".into()))?;
                self.shell_result(builder, slot, text.into_owned(), failed, outcome, files);
            }
            Call::Poll { task } => self.poll_result(builder, task, &text()),
            Call::Edit(slot, _) if failed => builder.clear(slot),
            Call::Edit(slot, delta) => {
                if let Some(EventKind::Edit(edit)) = builder.kind_at(slot) {
                    edit.delta = confirmed(delta, outcome);
                    let original =
                        ["originalFile", "originalFileContents"].iter().find_map(|key| outcome.get(key).string());
                    edit.before = original.map(str::to_owned);
                }
            }
            Call::Read { path } => {
                let file = outcome.get("file");
                if let Some(content) = file.get("content").string() {
                    let whole = file.get("numLines").number() == file.get("totalLines").number();
                    builder.push(EventKind::Read { path, content: content.to_owned(), whole });
                } else if !failed && matches!(paths::extension(&path), "output" | "log" | "out" | "txt") {
                    builder.push(EventKind::Read { path, content: without_line_numbers(&text()), whole: false });
                }
            }
            Call::Delegation(index) => {
                let delegation = &mut self.delegations[index];
                delegation.names.extend(outcome.get("agentId").string().map(str::to_owned));
                builder.clear(delegation.slots[0]);
                if !(failed && super::bash::never_ran(&text())) {
                    delegation.slots.push(builder.missing_subagent(text()));
                }
            }
            Call::Question => {
                let answers = outcome.get("answers").fields().filter_map(|(_, answer)| answer.string());
                answers.for_each(|answer| builder.prompt(answer));
            }
            Call::Unknown(slot) => match (text(), builder.kind_at(slot)) {
                (text, _) if failed && super::bash::never_ran(&text) => builder.clear(slot),
                (text, Some(EventKind::Opaque(opaque))) => opaque.output = text.into_owned(),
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

fn replacement(input: Json) -> Result<Replacement, Damage> {
    let (old, new) = (input.need("old_string")?.to_owned(), input.need("new_string")?.to_owned());
    Ok(Replacement { old, new, everywhere: input.get("replace_all").is_true(), line: None })
}

fn confirmed(delta: Delta, outcome: Json) -> Delta {
    match delta {
        _ if outcome.get("userModified").is_true() => Delta::Unknown,
        Delta::Write(content) if outcome.text("type") == "create" => Delta::Create(content),
        Delta::Replace(mut only) if only.len() == 1 && only[0].old.is_empty() => Delta::Create(only.remove(0).new),
        Delta::Replace(mut only) if only.len() == 1 => {
            only[0].line = outcome.get("structuredPatch").items().next().and_then(first_changed_line);
            Delta::Replace(only)
        }
        other => other,
    }
}

fn first_changed_line(hunk: Json) -> Option<usize> {
    let context = hunk.get("lines").items().take_while(|line| line.string().is_some_and(|line| line.starts_with(' ')));
    Some(usize::try_from(hunk.get("newStart").number()?).ok()?.saturating_add(context.count()))
}

fn without_line_numbers(text: &str) -> String {
    let lines = text.lines().filter_map(|line| {
        line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(['→', '\t'])
    });
    lines.flat_map(|line| [line, "\n"]).collect()
}
