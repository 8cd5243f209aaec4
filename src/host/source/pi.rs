//! pi: a header and then one entry a line. Each names its parent, and branches stay in the file.

use super::builder::{Builder, Slot};
use super::contents::Contents;
use super::json::{Damage, Json};
use super::lineage::Lineage;
use super::{Adapter, Error, HOOK_FEEDBACK, Layout, Source, with_override};
use crate::base::text::number_after;
use crate::host::files::{Files, file_name};
use crate::record::timeline::{Command, Delta, EventKind, Exit, Replacement, Reporter, Session, Unseen};
use std::collections::HashMap;

pub const ADAPTER: Adapter = Adapter {
    name: "pi",
    aliases: &[],
    layout: Layout::Lines,
    depth: 2,
    folders: |home| {
        let homes = with_override(home.join(".pi/agent"), "PI_CODING_AGENT_DIR").into_iter();
        let moved = std::env::var_os("PI_CODING_AGENT_SESSION_DIR").filter(|folder| !folder.is_empty());
        homes.map(|folder| folder.join("sessions")).chain(moved.map(Into::into)).collect()
    },
    owns: |path| file_name(path).ends_with(".jsonl") && file_name(path).contains("Z_"),
    recognises: |record| match record.word("type") {
        "session" => record.has("id") && record.has("cwd"),
        "message" => record.has("parentId") && record.has("message"),
        _ => false,
    },
    read,
};

const HARMLESS: [&str; 4] = ["read", "grep", "find", "ls"];
const BOOKKEEPING: [&str; 6] = ["model_change", "thinking_level_change", "label", "custom", "usage", "context_edit"];

enum Call {
    Shell(Slot),
    /// The slot says only that the file changed, until the result confirms how.
    Edit(Slot, Delta),
    Other(Slot),
    Harmless,
}

#[derive(Default)]
struct Reader {
    calls: HashMap<String, Call>,
    lineage: Lineage,
}

fn read(source: &Source, contents: &mut Contents, _: &mut Files) -> Result<Option<Session>, Error> {
    let mut builder = Builder::new(ADAPTER.name, &source.path);
    let mut reader = Reader::default();
    builder.each_record_in(contents, "", |builder, entry| reader.entry(builder, entry))?;
    reader.lineage.finish(&mut builder);
    builder.session.resume = Some(vec!["pi".into(), "--session".into(), builder.session.id.clone()]);
    Ok(Some(builder.finish()))
}

impl Reader {
    fn entry(&mut self, builder: &mut Builder, entry: Json) -> Result<(), Damage> {
        let (kind, parent) = (entry.need_word("type")?, entry.word("parentId"));
        self.lineage.cite(builder, parent);
        self.lineage.add(builder, entry.word("id"), parent, kind == "message");
        builder.at = entry.time("timestamp").or(builder.at);
        builder.record = entry.owned("id").unwrap_or_else(|| builder.line_id());
        match kind {
            "session" => {
                builder.session.id = entry.need("id")?.into_owned();
                builder.enter(&entry.text("cwd"));
            }
            "session_info" => builder.session.title = entry.owned("name"),
            "message" => self.message(builder, entry.need_object("message")?, parent)?,
            "compaction" | "branch_summary" => builder.report(Reporter::EarlierSession, &entry.text("summary")),
            "custom_message" => extensions_message(builder, entry),
            _ if BOOKKEEPING.contains(&kind) => {}
            _ => builder.unknown_record(kind, entry),
        }
        Ok(())
    }

    fn message(&mut self, builder: &mut Builder, message: Json, parent: &str) -> Result<(), Damage> {
        match message.need_word("role")? {
            "user" => {
                self.lineage.begin_turn(builder, parent);
                builder.prompt(&message.need_prose("content")?);
            }
            "assistant" => self.assistant(builder, message)?,
            "toolResult" => self.result(builder, message)?,
            "bashExecution" => {
                let exit = message.code("exitCode").map_or(Exit::Killed, Exit::Code);
                let slot = builder.persons_command(&message.need("command")?, &message.text("output"), exit);
                if let Some(command) = builder.command_at(slot) {
                    command.cut.start = message.get("truncated").is_true();
                }
            }
            "system" => builder.instructions(&message.get("sections").text("project_context")),
            "custom" | "hookMessage" => extensions_message(builder, message),
            "branchSummary" | "compactionSummary" => builder.report(Reporter::EarlierSession, &message.text("summary")),
            role => builder.unknown_record(role, message),
        }
        Ok(())
    }

    fn assistant(&mut self, builder: &mut Builder, message: Json) -> Result<(), Damage> {
        builder.model(message.word("model"));
        let stop_reason = message.word("stopReason");
        // The calls of a reply that broke off are never made.
        let is_broken_off = matches!(stop_reason, "error" | "aborted");
        for block in message.list("content")? {
            match block.need_word("type")? {
                "text" => builder.said(&block.need("text")?),
                "toolCall" if !is_broken_off => {
                    let call = call(builder, block.need_word("name")?, block.need_object("arguments")?)?;
                    self.calls.insert(block.need_word("id")?.to_owned(), call);
                }
                _ => {}
            }
        }
        match stop_reason {
            "stop" => builder.end_turn(),
            "toolUse" => builder.turn_goes_on(),
            _ => {}
        }
        Ok(())
    }

    fn result(&mut self, builder: &mut Builder, result: Json) -> Result<(), Damage> {
        let failed = result.get("isError").is_true();
        let output = || result.need_prose("content");
        match self.calls.remove(result.need_word("toolCallId")?) {
            Some(Call::Shell(slot)) => {
                if let Some(command) = builder.command_at(slot) {
                    result.get("content").item(0).need_word("text")?;
                    shell_result(command, &output()?, failed);
                }
            }
            Some(Call::Edit(slot, _)) if failed => builder.take_back(slot, result.word("toolName")),
            Some(Call::Edit(slot, mut delta)) => {
                if let Delta::Replace(replacements) = &mut delta
                    && let [only] = &mut replacements[..]
                {
                    only.line = result.get("details").get("firstChangedLine").number();
                }
                if let Some(edit) = builder.edit_at(slot) {
                    edit.delta = delta;
                }
            }
            Some(Call::Other(slot)) => builder.tool_output(slot, &output()?),
            Some(Call::Harmless) => {}
            None => _ = builder.lost_call(&output()?),
        }
        Ok(())
    }
}

fn call(builder: &mut Builder, name: &str, arguments: Json) -> Result<Call, Damage> {
    let delta = match name {
        "bash" | "powershell" if arguments.has("command") => {
            let mut command = builder.new_command(&arguments.need("command")?, "");
            command.powershell = name == "powershell";
            return Ok(Call::Shell(builder.push(EventKind::from(command))));
        }
        "write" => arguments.get("content").string().map(|content| Delta::Write(content.into())),
        // Older versions take one replacement, and no list.
        "edit" if arguments.has("oldText") => replacement(arguments).map(|only| Delta::Replace(vec![only])),
        "edit" => {
            let replacements: Option<Vec<_>> = arguments.get("edits").items().map(replacement).collect();
            replacements.filter(|list| !list.is_empty()).map(Delta::Replace)
        }
        _ if HARMLESS.contains(&name) => {
            builder.call(name, arguments);
            return Ok(Call::Harmless);
        }
        _ => return Ok(Call::Other(builder.other_tool(name, arguments))),
    };
    let path = arguments.text("path");
    Ok(Call::Edit(builder.edit(path.trim_start_matches('@'), Delta::Unknown), delta.unwrap_or(Delta::Unknown)))
}

fn replacement(edit: Json) -> Option<Replacement> {
    let (old, new) = (edit.get("oldText").string()?.into(), edit.get("newText").string()?.into());
    Some(Replacement { old, new, ..Replacement::default() })
}

/// The client adds its notes as paragraphs after the output: first that it kept only the end, then how it failed.
fn shell_result(command: &mut Command, text: &str, failed: bool) {
    fn last_paragraph(text: &str) -> (&str, &str) {
        text.rsplit_once("\n\n").unwrap_or(("", text))
    }
    let (before_status, status) = last_paragraph(text);
    let (output, exit) = match number_after(status, "Command exited with code ") {
        _ if !failed => (text, Exit::Code(0)),
        Some(code) => (before_status, Exit::Code(code)),
        None if status.starts_with("Command ") => (before_status, Exit::Killed),
        // The client or an extension refused it, in words of its own.
        None => (text, Exit::Pending),
    };
    let (before_note, note) = last_paragraph(output);
    command.cut.start = note.starts_with("[Showing l");
    let output = if command.cut.start { before_note } else { output };
    (command.output, command.exit) = (output.trim_start_matches("(no output)").to_owned(), exit);
}

/// An extension can run anything, and tells the model in such a message.
fn extensions_message(builder: &mut Builder, message: Json) {
    let text = message.get("content").prose().unwrap_or_default();
    if text.starts_with(HOOK_FEEDBACK) {
        builder.end_turn();
    } else {
        builder.may_show_result(Unseen::Extension, &text);
    }
}
