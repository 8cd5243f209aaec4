//! A tool part, which holds a call and its result together.

use crate::base::assets::regex;
use crate::host::source::builder::{Builder, Slot};
use crate::host::source::json::{Damage, Json};
use crate::host::source::tools::Remit;
use crate::record::patch;
use crate::record::timeline::{Delta, EventKind, Exit, Origin};
use std::borrow::Cow;
use std::collections::HashSet;

const HARMLESS: [&str; 13] = [
    "read",
    "grep",
    "glob",
    "list",
    "lsp",
    "webfetch",
    "websearch",
    "codesearch",
    "todowrite",
    "todoread",
    "invalid",
    "plan_enter",
    "plan_exit",
];

/// What the calls in one message share.
#[derive(Default)]
pub struct Step {
    /// Files whose edit is already told.
    pub edited: HashSet<String>,
    pub origin: Origin,
}

/// Work handed to a subagent, whose session the caller looks for.
pub struct Delegation {
    pub session: String,
    pub remit: Remit,
    pub report: String,
}

pub fn read(builder: &mut Builder, part: Json, step: &mut Step) -> Result<Option<Delegation>, Damage> {
    let state = part.need_object("state")?;
    let (input, metadata) = (state.get("input"), state.get("metadata"));
    let is_completed = state.need_word("status")? == "completed";
    builder.at = state.get("time").time("start").or(part.get("time").time("created")).or(builder.at);
    let name = part.need_word("tool").or_else(|_| part.need_word("name"))?;
    match name {
        "bash" | "shell" if is_completed || input.has("command") => shell(builder, part, state, step.origin)?,
        "edit" | "write" | "apply_patch" | "patch" | "multiedit" if is_completed => {
            for slot in edits(builder, name, input, metadata)? {
                step.edited.extend(builder.edit_at(slot).map(|edit| edit.path.clone()));
            }
        }
        "bash" | "shell" | "edit" | "write" | "apply_patch" | "patch" | "multiedit" => _ = builder.call(name, input),
        "task" | "subagent" => {
            builder.call(name, input);
            return Ok(Some(Delegation {
                session: metadata.owned("sessionId").or(metadata.owned("sessionID")).unwrap_or_default(),
                remit: Remit::of(input.any_of(&["subagent_type", "agent"]).as_word().unwrap_or_default()),
                report: output(state).unwrap_or_default().into_owned(),
            }));
        }
        "question" => {
            builder.call(name, input);
            builder.answers(metadata.get("answers"));
        }
        "skill" => {
            builder.call(name, input);
            builder.instructions(&output(state).unwrap_or_default());
        }
        _ if HARMLESS.contains(&name) => _ = builder.call(name, input),
        _ => {
            let slot = builder.other_tool(name, input);
            builder.tool_output(slot, &output(state).unwrap_or_default());
        }
    }
    Ok(None)
}

fn output(state: Json<'_>) -> Result<Cow<'_, str>, Damage> {
    state.need("output").or_else(|_| state.get("content").item(0).need("text"))
}

fn shell(builder: &mut Builder, part: Json, state: Json, origin: Origin) -> Result<(), Damage> {
    let (input, metadata) = (state.get("input"), state.get("metadata"));
    let mut command = builder.new_command(&input.need("command")?, &input.text("workdir"));
    command.origin = origin;
    match state.word("status") {
        "completed" if metadata.word("status") == "running" => {
            command.task = metadata.owned("shellID");
            command.log = output(state)?.split_once("streaming to: ").map(|(_, path)| path.trim().to_owned());
        }
        "completed" => {
            command.output = output(state)?.trim_start_matches("(no output)").to_owned();
            // The client keeps no code for the person's command. The agent's lacks one only if it was stopped.
            let has_ended = origin == Origin::Person && !command.output.contains("User aborted the command");
            command.exit =
                metadata.code("exit").map_or(if has_ended { Exit::Unrecorded } else { Exit::Killed }, Exit::Code);
            command.cut.start = metadata.get("truncated").is_true();
            command.cut.end = command.cut.start && part.has("tool") && !command.output.trim_start().starts_with("...");
        }
        "error" if is_refusal(state.get("error").raw()) => command.exit = Exit::NotRun,
        "error" => command.exit = Exit::Killed,
        _ => {}
    }
    builder.push(EventKind::from(command));
    Ok(())
}

/// After any other error, the command may have run.
fn is_refusal(error: &str) -> bool {
    regex!("(?i)permission|rejected|denied|prevents you|invalid arguments").is_match(error)
}

fn edits(builder: &mut Builder, tool: &str, input: Json, metadata: Json) -> Result<Vec<Slot>, Damage> {
    if matches!(tool, "apply_patch" | "patch") {
        return Ok(builder.patch(&input.need("patchText")?));
    }
    let path = input.need("filePath").or_else(|_| input.need("path"))?;
    let content = || input.need("content").map(Cow::into_owned);
    Ok(vec![match tool {
        "edit" => replace(builder, &path, input, metadata)?,
        "write" if metadata.get("exists").flag() == Some(false) => builder.edit(&path, Delta::Create(content()?)),
        "write" => builder.edit(&path, Delta::Write(content()?)),
        _ => builder.edit(&path, Delta::Unknown),
    }])
}

fn replace(builder: &mut Builder, path: &str, input: Json, metadata: Json) -> Result<Slot, Damage> {
    let (old, new) = (input.need("oldString")?, input.need("newString")?);
    let slot = builder.replace(path, &old, &new, input.get("replaceAll").is_true());
    if let Some(Delta::Replace(replacements)) = builder.edit_at(slot).map(|edit| &mut edit.delta) {
        let diff = metadata.get("diff").string().unwrap_or(metadata.get("files").item(0).text("patch"));
        replacements[0].line = patch::hunks(diff.lines()).first().and_then(|hunk| hunk.line);
    }
    Ok(slot)
}
