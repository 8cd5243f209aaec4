//! The events that Cursor sent to sayso's hook, one a line. A call is logged once, when it has ended.

use super::{ADAPTER, HARMLESS};
use crate::host::source::Source;
use crate::host::source::builder::Builder;
use crate::host::source::json::{Damage, Json, Parser};
use crate::host::source::tools::Remit;
use crate::record::timeline::{Delta, EventKind, Exit, Replacement, Session};

/// `afterFileEdit` tells what these did.
const EDITORS: [&str; 5] = ["Write", "Edit", "StrReplace", "ApplyPatch", "EditNotebook"];

pub fn read(source: &Source, text: &str) -> Session {
    let mut builder = Builder::new(ADAPTER.name, &source.path);
    builder.each_record(text, "", read_event);
    builder.finish()
}

fn read_event(builder: &mut Builder, event: Json) -> Result<(), Damage> {
    if let Some(id) = event.owned("conversation_id") {
        builder.session.id = id;
    }
    builder.session.client_version = event.owned("cursor_version").or(builder.session.client_version.take());
    builder.enter(&workspace_root(event));
    builder.model(event.word("model"));
    builder.at = event.time("at").or(builder.at);
    builder.record = builder.line_id();
    match event.need_word("hook_event_name")? {
        "beforeSubmitPrompt" => builder.prompt(&event.need("prompt")?),
        "afterAgentResponse" => builder.said(&event.need("text")?),
        "afterFileEdit" => _ = builder.edit(&event.need("file_path")?, delta(event.get("edits"))),
        "postToolUse" | "postToolUseFailure" => tool(builder, event)?,
        "subagentStop" => {
            let has_edited = event.get("modified_files").item(0).exists();
            let remit = if has_edited { Remit::Edits } else { Remit::of(event.word("subagent_type")) };
            builder.lost_subagent_reported(remit, &event.text("summary"));
        }
        "stop" => builder.end_turn(),
        kind => builder.unknown_record(kind, event),
    }
    Ok(())
}

/// On Windows it is spelled as in a URL: `/c:/shop`.
fn workspace_root(event: Json) -> String {
    let root = event.get("workspace_roots").item(0).string().unwrap_or_default();
    root.strip_prefix('/').filter(|rest| rest.get(1..2) == Some(":")).unwrap_or(&root).to_owned()
}

fn delta(edits: Json) -> Delta {
    let replacement = |edit: Json| Replacement {
        old: edit.text("old_string").into_owned(),
        new: edit.text("new_string").into_owned(),
        ..Replacement::default()
    };
    let mut replacements: Vec<_> = edits.items().map(replacement).collect();
    match &mut replacements[..] {
        [] => Delta::Unknown,
        [only] if only.old.is_empty() => Delta::Write(std::mem::take(&mut only.new)),
        _ => Delta::Replace(replacements),
    }
}

fn tool(builder: &mut Builder, event: Json) -> Result<(), Damage> {
    let (name, input) = (event.need_word("tool_name")?, event.get("tool_input"));
    let failed = event.word("hook_event_name") == "postToolUseFailure";
    match name {
        "Shell" => {
            let dirs = [event.text("cwd"), input.text("working_directory"), input.text("cwd")];
            let dir = dirs.iter().find(|dir| !dir.is_empty()).map_or("", AsRef::as_ref);
            let mut command = builder.new_command(&input.need("command")?, dir);
            (command.output, command.exit) = if failed { failure(event)? } else { success(event)? };
            builder.push(EventKind::from(command));
        }
        "Delete" if !failed => {
            builder.edit(&input.any_of(&["file_path", "path"]).string().unwrap_or_default(), Delta::Delete);
        }
        // `subagentStop` tells of a task.
        _ if matches!(name, "Delete" | "Task") || EDITORS.contains(&name) || HARMLESS.contains(&name) => {
            builder.call(name, input);
        }
        _ => {
            let slot = builder.other_tool(name, input);
            builder.tool_output(slot, &event.text("tool_output"));
        }
    }
    Ok(())
}

/// The result is JSON inside a string. A command that went to the background has no code.
fn success(event: Json) -> Result<(String, Exit), Damage> {
    let (spelled, mut parser) = (event.need("tool_output")?, Parser::default());
    Ok(match parser.parse(&spelled) {
        Ok(result) => (result.text("output").into_owned(), result.code("exitCode").map_or(Exit::Pending, Exit::Code)),
        Err(_) => (spelled.to_string(), Exit::Pending),
    })
}

fn failure(event: Json) -> Result<(String, Exit), Damage> {
    let exit = match event.word("failure_type") {
        _ if event.get("is_interrupt").is_true() => Exit::Killed,
        "error" => Exit::Error,
        "permission_denied" => Exit::NotRun,
        _ => Exit::Killed,
    };
    Ok((event.need("error_message")?.into_owned(), exit))
}
