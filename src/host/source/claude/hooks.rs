//! Hooks, which can run the tests without the agent asking.

use super::records::Reader;
use super::tools::Call;
use super::wire::Json;
use crate::base::text::{between, clean};
use crate::host::source::builder::{Builder, Slot};
use crate::host::source::json::Fields;
use crate::record::timeline::{EventKind, Exit, Origin};
use serde_json::Value;

/// The events whose hooks come after the agent's work, and so can verify it.
fn can_verify(event: &str) -> bool {
    matches!(event, "PostToolUse" | "Stop" | "SubagentStop")
}

fn push_hook(builder: &mut Builder, text: &str) -> Slot {
    let mut command = builder.new_command(text, "");
    command.origin = Origin::Hook;
    builder.push(EventKind::Command(command))
}

impl Reader<'_> {
    pub fn hook_began(&mut self, builder: &mut Builder, event: &str, command: &str) {
        // "callback" is the client's own code.
        if can_verify(event) && !matches!(command, "" | "callback") {
            let slot = push_hook(builder, command);
            self.running_hooks.insert(command.to_owned(), slot);
        }
    }

    fn hook_result(&mut self, builder: &mut Builder, command: &str, output: String, exit: Exit) {
        let slot = self.running_hooks.remove(command).unwrap_or_else(|| push_hook(builder, command));
        if let Some(hook) = builder.command_at(slot) {
            (hook.output, hook.exit) = (output, exit);
        }
    }

    pub fn hook_ended(&mut self, builder: &mut Builder, attachment: Json) {
        let event = attachment.text("hookEvent");
        if event == "PreToolUse" {
            return self.apply_rewrite(builder, attachment);
        }
        if !can_verify(event) {
            return;
        }
        let command = attachment.get("command").string().unwrap_or("hook");
        let output = ["stdout", "stderr"].map(|stream| attachment.text(stream)).concat();
        let code = attachment.get("exitCode").number().and_then(|code| code.try_into().ok());
        match attachment.text("type") {
            "hook_blocking_error" => {
                let error = attachment.get("blockingError");
                self.hook_result(builder, error.text("command"), error.text("blockingError").into(), Exit::Unrecorded);
            }
            "hook_cancelled" => self.hook_result(builder, command, output, Exit::Killed),
            "hook_additional_context" => {
                let lines: Vec<_> = attachment.get("content").items().filter_map(Json::string).collect();
                self.hook_result(builder, command, lines.join("\n"), Exit::Unrecorded);
            }
            "hook_system_message" => {}
            _ => self.hook_result(builder, command, output, code.map_or(Exit::Unrecorded, Exit::Code)),
        }
    }

    /// The call keeps the command as the agent wrote it; what ran is in the hook's answer.
    fn apply_rewrite(&mut self, builder: &mut Builder, attachment: Json) {
        let answer = Some(attachment.text("stdout")).filter(|answer| answer.contains("updatedInput"));
        let answer = answer.and_then(|text| serde_json::from_str::<Value>(text).ok());
        let call = self.calls.oldest(attachment.text("toolUseID")).map(|(_, call)| call);
        if let (Some(answer), Some(&Call::Shell(slot))) = (answer, call)
            && let Some(rewritten) = answer["hookSpecificOutput"]["updatedInput"].owned("command")
            && let Some(command) = builder.command_at(slot)
        {
            command.text = rewritten;
        }
    }

    /// Exit status 2 leaves no attachment, only `[command]: stderr` as feedback.
    pub fn hook_feedback(&mut self, builder: &mut Builder, text: &str) {
        if let Some((command, output)) = text.split_once("\n[").and_then(|(_, rest)| rest.split_once("]: ")) {
            self.hook_result(builder, command, output.to_owned(), Exit::Error);
        }
    }

    pub fn hooks_in_system_record(&mut self, builder: &mut Builder, record: Json) {
        for command in record.get("hookInfos").items().map(|info| info.text("command")) {
            if self.running_hooks.remove(command).is_none() && !builder.has_just_run(command) {
                self.hook_began(builder, "Stop", command);
                self.running_hooks.remove(command);
            }
        }
        // Version 1.0 reports hooks in prose.
        let prose = record.text("content");
        if !prose.contains("PostToolUse") && !prose.contains("Stop") {
            return;
        }
        let prose = clean(prose);
        if let Some(command) = between(&prose, " [", "] completed").or(between(&prose, " [", "] failed")) {
            let exit = if prose.contains("] completed") { Exit::Code(0) } else { Exit::Error };
            let output =
                prose.split_once("] ").and_then(|(_, rest)| rest.split_once(": ")).map_or("", |(_, output)| output);
            self.hook_result(builder, command, output.to_owned(), exit);
        }
    }
}
