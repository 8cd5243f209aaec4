//! Cursor's own transcript: messages and calls, with no results, times or directory.

use super::{ADAPTER, HARMLESS, workspace_of};
use crate::base::text::between;
use crate::host::source::Source;
use crate::host::source::builder::Builder;
use crate::host::source::json::{Damage, Json};
use crate::host::source::tools::Remit;
use crate::record::timeline::{Cut, Delta, EventKind, Exit, OpaqueKind, Session, Unseen};
use jiff::Timestamp;

pub fn read(source: &Source, text: &str) -> Session {
    let mut builder = Builder::new(ADAPTER.name, &source.path);
    builder.session.lacks_results = true;
    builder.warn("Cursor keeps no results in this transcript; `sayso hook install --agent cursor` records them".into());
    let workspace = workspace_of(&source.path).unwrap_or_default();
    builder.each_record(text, "", |builder, record| {
        builder.record = builder.line_id();
        read_record(builder, record, workspace)
    });
    // Ids take in an event's time, so the file's own goes only on the last mark, which has no id.
    builder.at = Timestamp::try_from(source.modified).ok();
    builder.push(EventKind::TurnEnd);
    builder.finish()
}

fn read_record(builder: &mut Builder, record: Json, workspace: &str) -> Result<(), Damage> {
    if record.word("type") == "turn_ended" {
        builder.end_turn();
        return Ok(());
    }
    let message = record.need_object("message")?;
    let text = message.need_prose("content")?;
    if record.need_word("role")? == "user" {
        builder.prompt(between(&text, "<user_query>", "</user_query>").unwrap_or(&text));
        return Ok(());
    }
    // Some transcripts leave out every call, so not even "nothing ran" can be concluded.
    if !text.trim().is_empty() {
        builder.opaque(OpaqueKind::LostCall, Unseen::CursorResults, "");
    }
    builder.said(&text);
    for block in message.get("content").items().filter(|block| block.word("type") == "tool_use") {
        find_directory(builder, block.get("input"), workspace);
        call(builder, block.need_word("name")?, block.get("input"))?;
    }
    Ok(())
}

/// The workspace's name is its path with dashes, which can't be undone. A path in a call shows how it was spelled.
fn find_directory(builder: &mut Builder, input: Json, workspace: &str) {
    const MAX_PATH_BYTES: usize = 4096;
    if !builder.session.cwd.is_empty() {
        return;
    }
    let letters = |text: &str| text.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
    let path = input.any_of(&["working_directory", "path"]).string().filter(|path| path.len() < MAX_PATH_BYTES);
    let path = crate::base::paths::join("", &path.unwrap_or_default());
    let mut folders = path.match_indices('/').map(|(end, _)| &path[..end]).chain([path.as_str()]);
    match workspace {
        "" => builder.enter(&input.text("working_directory")),
        _ => builder.enter(folders.find(|folder| letters(folder) == letters(workspace)).unwrap_or_default()),
    }
}

fn call(builder: &mut Builder, name: &str, input: Json) -> Result<(), Damage> {
    match name {
        "Shell" => {
            let mut command = builder.new_command(&input.need("command")?, &input.text("working_directory"));
            (command.exit, command.cut) = (Exit::Unrecorded, Cut { start: true, middle: true, end: true });
            builder.push(EventKind::from(command));
        }
        "Write" => _ = builder.edit(&input.need("path")?, Delta::Write(input.text("contents").into_owned())),
        "StrReplace" => {
            let (old, new) = (input.need("old_string")?, input.need("new_string")?);
            builder.replace(&input.need("path")?, &old, &new, input.get("replace_all").is_true());
        }
        "ApplyPatch" => _ = builder.patch(&input.string().unwrap_or_default()),
        "Delete" => _ = builder.edit(&input.need("path")?, Delta::Delete),
        "Subagent" | "Task" => {
            builder.call(name, input);
            builder.lost_subagent(Remit::of(input.word("subagent_type")), "");
        }
        _ if HARMLESS.contains(&name) => _ = builder.call(name, input),
        _ => _ = builder.other_tool(name, input),
    }
    Ok(())
}
