//! Tool calls and their results.

use super::bash::never_ran;
use super::records::Reader;
use super::wire::{Block, Record};
use crate::base::paths;
use crate::base::text::split_once;
use crate::host::files::Files;
use crate::host::source::builder::{Builder, Slot};
use crate::host::source::json::{Damage, Json, Parser};
use crate::host::source::tools::Remit;
use crate::record::timeline::{Delta, EventKind, Replacement};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::collections::BTreeMap;
use std::hash::BuildHasher;

/// Tools that can neither run a check nor change a file.
const HARMLESS: [&str; 37] = [
    "Grep",
    "Glob",
    "LS",
    "LSP",
    "NotebookRead",
    "TodoWrite",
    "TodoRead",
    "TaskCreate",
    "TaskList",
    "TaskGet",
    "ToolSearch",
    "WebFetch",
    "WebSearch",
    "EnterPlanMode",
    "ExitPlanMode",
    "exit_plan_mode",
    "KillBash",
    "KillShell",
    "TaskStop",
    "ScheduleWakeup",
    "TeamCreate",
    "TeamDelete",
    "SendMessage",
    "SendUserFile",
    "EnterWorktree",
    "ExitWorktree",
    "ListMcpResourcesTool",
    "ReadMcpResourceTool",
    "RefreshMcpTools",
    "CronList",
    "CronCreate",
    "CronDelete",
    "PushNotification",
    "ReadNotifications",
    "ReportFindings",
    "ProposeGoal",
    "ProposeSkills",
];

pub enum Call {
    Shell(Slot),
    Poll {
        task: String,
    },
    /// The slot says only that the file changed, until the result confirms how.
    Edit(Slot, Delta),
    Read(Slot),
    Delegation(usize),
    Skill,
    Question,
    /// Completing a task fires hooks, which answer in the result.
    TaskUpdate,
    /// With the tool's name.
    Other(Slot, String),
    Harmless,
}

/// By the hash of the id, then in order: published transcripts mask ids, so one id can stand for several calls.
#[derive(Default)]
pub struct OpenCalls {
    /// Each with the slot at which it was made.
    calls: BTreeMap<(u64, usize), (Slot, Call)>,
    opened: usize,
    /// Results that came before their call, by its id: the event that stands for the call, and the record.
    early_results: FxHashMap<String, (Slot, String)>,
}

impl OpenCalls {
    fn open(&mut self, id: &str, slot: Slot, call: Call) {
        self.opened += 1;
        self.calls.insert((FxBuildHasher.hash_one(id), self.opened), (slot, call));
    }

    /// How many calls were made, answered or not.
    pub fn count(&self) -> usize {
        self.opened
    }

    fn oldest(&self, id: &str) -> Option<(u64, usize)> {
        let id = FxBuildHasher.hash_one(id);
        self.calls.range((id, 0)..=(id, usize::MAX)).next().map(|(key, _)| *key)
    }

    pub fn slot_of(&self, id: &str) -> Option<Slot> {
        self.calls.get(&self.oldest(id)?).map(|(slot, _)| *slot)
    }

    fn answer(&mut self, id: &str) -> Option<(Slot, Call)> {
        self.calls.remove(&self.oldest(id)?)
    }
}

impl Reader<'_> {
    pub fn call(&mut self, builder: &mut Builder, block: &Block) -> Result<(), Damage> {
        let (name, input, slot) = (block.name, block.input, builder.next_slot());
        // A model can leave out a field, and the client then refuses the call. That is no damage.
        let is_whole = |fields: &[&str]| !input.is_object() || fields.iter().all(|field| input.has(field));
        let call = match name {
            "" => return Err(Damage::BadField("name")),
            _ if HARMLESS.contains(&name) => Call::Harmless,
            "TaskUpdate" => Call::TaskUpdate,
            "Skill" | "SlashCommand" => Call::Skill,
            _ if !input.is_given() => return Err(Damage::BadField("input")),
            "Bash" | "PowerShell" if is_whole(&["command"]) => {
                let mut command = builder.new_command(&input.need("command")?, "");
                command.powershell = name == "PowerShell";
                Call::Shell(builder.push(EventKind::from(command)))
            }
            "Edit" | "MultiEdit" | "Write" if !is_whole(&["file_path"]) => Call::Harmless,
            "Edit" if is_whole(&["old_string", "new_string"]) => {
                edit_call(builder, input, Delta::Replace(vec![replacement(input)?]))?
            }
            "MultiEdit" => {
                let replacements: Result<_, _> = input.get("edits").items().map(replacement).collect();
                edit_call(builder, input, replacements.map_or(Delta::Unknown, Delta::Replace))?
            }
            "Write" if is_whole(&["content"]) => {
                edit_call(builder, input, Delta::Write(input.need("content")?.into()))?
            }
            "NotebookEdit" => Call::Edit(builder.edit(&input.text("notebook_path"), Delta::Unknown), Delta::Unknown),
            "Read" => {
                let about = paths::join(&builder.cwd, &input.text("file_path"));
                Call::Read(builder.push(EventKind::call(name, about)))
            }
            "BashOutput" | "TaskOutput" => {
                let task = ["task_id", "bash_id", "shell_id"].iter().find_map(|key| input.owned(key));
                Call::Poll { task: task.unwrap_or_default() }
            }
            "Task" | "Agent" | "Workflow" => {
                builder.call(name, input);
                Call::Delegation(self.delegations.launch(builder, block.id, Remit::of(input.word("subagent_type"))))
            }
            _ if name.ends_with("AskUserQuestion") => Call::Question,
            _ => {
                if name.ends_with("create_pull_request") {
                    builder.said(&input.text("body"));
                }
                Call::Other(builder.other_tool(name, input), name.to_owned())
            }
        };
        if builder.next_slot() == slot {
            builder.call(name, input);
        }
        self.calls.open(block.id, slot, call);
        Ok(())
    }

    /// Some versions write a quick tool's result before the reply that called it.
    pub fn early_result(&mut self, builder: &mut Builder, call_id: &str, files: &mut Files) -> Result<(), Damage> {
        let Some((stand_in, line)) = self.calls.early_results.remove(call_id) else { return Ok(()) };
        builder.clear(stand_in);
        let mut parser = Parser::default();
        let record = Record::of(parser.parse(&line)?)?;
        let result = record.blocks()?.into_iter().find(|block| block.tool_use_id == call_id);
        result.map_or(Ok(()), |result| self.result(builder, &result, &record, files))
    }

    pub fn result(
        &mut self,
        builder: &mut Builder,
        block: &Block,
        record: &Record,
        files: &mut Files,
    ) -> Result<(), Damage> {
        let (id, outcome) = (block.tool_use_id, record.outcome);
        let Some((call_slot, call)) = self.calls.answer(id) else {
            let stand_in = builder.lost_call(&block.output());
            let is_alone = !record.body.get("content").item(1).exists();
            if is_alone && !id.contains("REDACTED") {
                self.calls.early_results.insert(id.to_owned(), (stand_in, record.json.raw().to_owned()));
            }
            return Ok(());
        };
        if block.is_error {
            super::hooks::refusal(builder, call_slot, &block.output());
        }
        match call {
            Call::Shell(slot) => self.shell_result(builder, slot, block, outcome, files)?,
            Call::Poll { task } => self.poll_result(builder, task, &block.output()),
            // A staged edit waits for somebody's review, and the file is unchanged.
            Call::Edit(slot, _) if block.is_error || outcome.get("staged").is_true() => builder.take_back(slot, "Edit"),
            Call::Edit(slot, delta) => {
                if let Some(edit) = builder.edit_at(slot) {
                    edit.delta = confirmed(delta, outcome);
                    edit.before = outcome.any_of(&["originalFile", "originalFileContents"]).file_copy();
                }
            }
            Call::Read(slot) => read_result(builder, slot, block, outcome.get("file")),
            Call::Delegation(index) => self.delegations.returned(builder, index, block, outcome),
            Call::Skill if outcome.word("status") == "forked" || block.output().contains("(forked execution)") => {
                let index = self.delegations.launch(builder, block.tool_use_id, Remit::of(outcome.word("commandName")));
                self.delegations.returned(builder, index, block, outcome);
            }
            Call::Skill => self.is_skill_due = true,
            Call::Question if outcome.has("answers") => builder.answers(outcome.get("answers")),
            Call::Question if !block.is_error => answers_in_prose(builder, &block.output()),
            Call::TaskUpdate => self.hook_feedback(builder, &block.output()),
            Call::Other(slot, name) if block.is_error && never_ran(&block.output()) => builder.take_back(slot, &name),
            Call::Other(slot, _) => builder.tool_output(slot, &block.output()),
            Call::Question | Call::Harmless => {}
        }
        // A refusal can carry the person's instructions.
        if block.is_error
            && let Some((_, words)) = split_once(&block.output(), "To tell you how to proceed, the user said:")
        {
            builder.prompt(words);
        }
        Ok(())
    }
}

/// The client writes each as `"question"="answer"`, and the question is the agent's. Other tools give the answers alone.
fn answers_in_prose(builder: &mut Builder, text: &str) {
    if !text.contains(r#""=""#) {
        return builder.prompt(text);
    }
    for rest in text.split(r#""=""#).skip(1) {
        builder.prompt(rest.split('"').next().unwrap_or_default());
    }
}

fn edit_call(builder: &mut Builder, input: Json, delta: Delta) -> Result<Call, Damage> {
    Ok(Call::Edit(builder.edit(&input.need("file_path")?, Delta::Unknown), delta))
}

/// Where the file's text is kept, it takes the place of the call.
fn read_result(builder: &mut Builder, slot: Slot, result: &Block, file: Json) {
    let Some(EventKind::Call(call)) = builder.kind_at(slot) else { return };
    let is_log = matches!(paths::extension(&call.about), "output" | "log" | "out" | "txt");
    let (content, whole) = match file.get("content").file_copy() {
        Some(content) => (content, file.get("numLines").raw() == file.get("totalLines").raw()),
        None if is_log && !result.is_error => (without_line_numbers(&result.output()).into(), false),
        None => return,
    };
    let path = std::mem::take(&mut call.about).into();
    builder.clear(slot);
    builder.push(EventKind::Read { path, content, whole });
}

fn replacement(input: Json) -> Result<Replacement, Damage> {
    let (old, new) = (input.need("old_string")?.into_owned(), input.need("new_string")?.into_owned());
    Ok(Replacement { old, new, everywhere: input.get("replace_all").is_true(), line: None })
}

fn confirmed(delta: Delta, outcome: Json) -> Delta {
    match delta {
        _ if outcome.get("userModified").is_true() => Delta::Unknown,
        Delta::Write(content) if outcome.word("type") == "create" => Delta::Create(content),
        Delta::Replace(mut only) if only.len() == 1 && only[0].old.is_empty() => Delta::Create(only.remove(0).new),
        Delta::Replace(mut only) if only.len() == 1 => {
            only[0].line = outcome.get("structuredPatch").items().next().and_then(first_changed_line);
            Delta::Replace(only)
        }
        other => other,
    }
}

fn first_changed_line(hunk: Json) -> Option<usize> {
    let context = hunk.get("lines").items().take_while(|line| line.as_word().is_some_and(|line| line.starts_with(' ')));
    Some(hunk.get("newStart").number::<usize>()?.saturating_add(context.count()))
}

fn without_line_numbers(text: &str) -> String {
    let lines = text.lines().filter_map(|line| {
        line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(['→', '\t'])
    });
    lines.flat_map(|line| [line, "\n"]).collect()
}
