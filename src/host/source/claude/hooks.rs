//! Hooks, which can run the tests without the agent asking.

use super::records::Reader;
use crate::base::text::{between, clean, find};
use crate::host::source::HOOK_FEEDBACK;
use crate::host::source::builder::{Builder, Slot};
use crate::host::source::json::{Json, Parser};
use crate::host::source::tools::{has_any, words};
use crate::record::runs::looks_like_result;
use crate::record::timeline::{Command, EventKind, Exit, Origin};

/// The name of a hook whose record does not give its command.
const UNNAMED: &str = "hook";
/// Words in the command of a hook that guards a commit.
const SIGNS_OF_A_GATE: [&str; 9] =
    ["check", "checks", "lint", "typecheck", "build", "verify", "gate", "commit", "push"];

/// These come after the agent's work, so any of them may verify it. Other hooks count if they show a sign of it.
fn follows_work(event: &str) -> bool {
    matches!(
        event,
        "PostToolUse" | "PostToolBatch" | "Stop" | "SubagentStop" | "TaskCompleted" | "TeammateIdle" | "FileChanged"
    )
}

/// The client's own code, or sayso, whose findings quote old results.
fn is_known_harmless(command: &str, output: &str) -> bool {
    let is_sayso = || match shlex::split(command).unwrap_or_default().as_slice() {
        [program] => crate::base::paths::stem(program) == "sayso",
        [program, first, rest @ ..] => {
            let runs_more = rest.iter().any(|word| word.contains(['&', ';']));
            crate::base::paths::stem(program) == "sayso" && first == "hook" && !runs_more
        }
        [] => false,
    };
    command == "callback"
        || (command.contains("sayso") && is_sayso())
        || find(output, HOOK_FEEDBACK).is_some()
        || output.starts_with(r#"{"systemMessage":"sayso"#)
        || (command == UNNAMED && output.starts_with("sayso"))
}

fn hook(builder: &Builder, command: &str, output: &str, exit: Exit) -> EventKind {
    let output = output.to_owned();
    EventKind::from(Command { origin: Origin::Hook, output, exit, ..builder.new_command(command, "") })
}

/// The command and the output in `[command]: output`, which is how the client quotes a hook that exited with 2.
fn quoted_hook<'a>(text: &'a str, before: &str) -> Option<(&'a str, &'a str)> {
    text.split_once(before)?.1.split_once("]: ")
}

/// A hook that refused the call in `slot` may have done so because the tests failed.
pub fn refusal(builder: &mut Builder, slot: Slot, error: &str) {
    if error.starts_with("PreToolUse:")
        && let Some((command, output)) = quoted_hook(error, "error: [")
        && looks_like_result(output)
    {
        builder.push_before(slot, hook(builder, command, output, Exit::Error));
    }
}

impl Reader<'_> {
    /// Some versions record that a hook began, and never how it ended.
    pub fn hook_progress(&mut self, builder: &mut Builder, progress: Json, call_id: &str) {
        let (event, command) = (progress.word("hookEvent"), progress.text("command"));
        if event == "Stop" {
            builder.end_turn();
        }
        if follows_work(event) {
            self.hook_began(builder, &command);
        } else if event == "PreToolUse"
            && let Some(slot) = self.calls.slot_of(call_id)
            && builder.command_at(slot).is_some_and(|call| may_verify_before(&command, &call.text))
        {
            builder.push_before(slot, hook(builder, &command, "", Exit::Pending));
        }
    }

    fn hook_began(&mut self, builder: &mut Builder, command: &str) {
        if !command.is_empty() && !is_known_harmless(command, "") {
            let slot = builder.push(hook(builder, command, "", Exit::Pending));
            self.running_hooks.insert(command.to_owned(), slot);
        }
    }

    fn hook_result(&mut self, builder: &mut Builder, command: &str, output: &str, exit: Exit) {
        let begun = self.running_hooks.remove(command);
        if is_known_harmless(command, output) {
            // A script may do more than call sayso, so it stays, without sayso's words.
        } else if let Some(hook) = begun.and_then(|slot| builder.command_at(slot)) {
            (hook.output, hook.exit) = (output.to_owned(), exit);
        } else {
            builder.push(hook(builder, command, output, exit));
        }
    }

    pub fn hook_ended(&mut self, builder: &mut Builder, attachment: Json) {
        let event = attachment.word("hookEvent");
        let Ended { command, output, exit, is_for_the_screen } = Ended::of(attachment);
        // A hook in the background may answer during the next turn.
        if event == "Stop" && attachment.word("type") != "async_hook_response" {
            builder.end_turn();
        }
        if follows_work(event) && !is_for_the_screen {
            return self.hook_result(builder, &command, &output, exit);
        }
        let call = self.calls.slot_of(attachment.word("toolUseID")).filter(|_| event == "PreToolUse");
        let Some(slot) = call else {
            if looks_like_result(&output) {
                builder.before_opening(|builder| self.hook_result(builder, &command, &output, exit));
            }
            return;
        };
        let is_gate = builder.command_at(slot).is_some_and(|call| may_verify_before(&command, &call.text));
        if let Some(rewritten) = rewritten_command(&attachment.text("stdout")) {
            // The call keeps the command as the agent wrote it.
            builder.command_at(slot).into_iter().for_each(|call| call.text.clone_from(&rewritten));
        } else if (is_gate || looks_like_result(&output)) && !is_known_harmless(&command, &output) {
            builder.push_before(slot, hook(builder, &command, &output, exit));
        }
    }

    /// Exit status 2 leaves no attachment, only feedback for the model.
    pub fn hook_feedback(&mut self, builder: &mut Builder, text: &str) {
        if text.starts_with("Stop") {
            builder.end_turn();
        }
        if let Some((command, output)) = quoted_hook(text, "feedback:\n[") {
            self.hook_result(builder, command, output, Exit::Error);
        }
    }

    pub fn hooks_in_system_record(&mut self, builder: &mut Builder, record: Json) {
        for command in record.get("hookInfos").items().map(|info| info.text("command")) {
            if !self.running_hooks.contains_key(&*command) && !builder.has_just_run(&command) {
                self.hook_began(builder, &command);
            }
            self.running_hooks.remove(&*command);
        }
        // Version 1.0 reports hooks in prose.
        let prose = record.text("content");
        if !prose.contains("PostToolUse") && !prose.contains("Stop") {
            return;
        }
        let prose = clean(&prose);
        if let Some(command) = between(&prose, " [", "] completed").or(between(&prose, " [", "] failed")) {
            if prose.starts_with("Stop") {
                builder.end_turn();
            }
            let exit = if prose.contains("] completed") { Exit::Code(0) } else { Exit::Error };
            let output =
                prose.split_once("] ").and_then(|(_, rest)| rest.split_once(": ")).map_or("", |(_, output)| output);
            self.hook_result(builder, command, output, exit);
        }
    }
}

/// How a hook ended, from any of the attachments that tell it.
struct Ended {
    command: String,
    output: String,
    exit: Exit,
    /// A message for the person, which mostly repeats another attachment.
    is_for_the_screen: bool,
}

impl Ended {
    fn of(attachment: Json) -> Self {
        let (kind, error) = (attachment.word("type"), attachment.get("blockingError"));
        let output = match kind {
            "hook_blocking_error" => error.text("blockingError").into_owned(),
            "hook_additional_context" | "hook_system_message" => attachment.get("content").strings().join("\n"),
            _ => ["stdout", "stderr"].map(|stream| attachment.text(stream)).concat(),
        };
        let exit = match kind {
            "hook_cancelled" => Exit::Killed,
            _ => attachment.code("exitCode").map_or(Exit::Unrecorded, Exit::Code),
        };
        let command = attachment.owned("command").or_else(|| error.owned("command")).unwrap_or_else(|| UNNAMED.into());
        Self { command, output, exit, is_for_the_screen: kind == "hook_system_message" }
    }
}

/// Most hooks before a call only guard or log it. One that is named for a check, before a commit, may do more.
fn may_verify_before(hook: &str, call: &str) -> bool {
    let publishes = ["git commit", "git push", "gh pr create"].iter().any(|act| call.contains(act));
    publishes && (hook.contains("test") || has_any(&words(hook), &SIGNS_OF_A_GATE))
}

fn rewritten_command(answer: &str) -> Option<String> {
    Parser::default().parse(answer).ok()?.get("hookSpecificOutput").get("updatedInput").owned("command")
}
