//! What is recorded in the person's name: their words, and all that the client puts beside them.

use super::records::Reader;
use super::wire::{Block, Record};
use crate::base::paths;
use crate::base::text::between;
use crate::host::source::builder::Builder;
use crate::host::source::json::Json;
use crate::record::runs::looks_like_result;
use crate::record::timeline::{Delta, Exit, OpaqueKind, Reporter, Unseen};

/// Openings of texts that the client wrote, and that tell an audit nothing.
const NOTICES: [&str; 7] = [
    "<local-command-",
    "[Request interrupted",
    "[Image: ",
    "Caveat: The messages below",
    "Continue from where you left off",
    "<user-prompt-submit-hook>",
    "<user-memory-input>",
];
/// Openings of blocks after which the person's words may follow.
const CONTEXT: [&str; 2] = ["<system-reminder>", "<ide_"];
const SUMMARY: &str = "This session is being continued from";
const PLAN: &str = "Implement the following plan:";
const AFTER_PLAN: &str = "If you need specific details from before exiting plan mode";

fn opens_with_any(text: &str, openings: &[&str]) -> bool {
    openings.iter().any(|opening| text.starts_with(opening))
}

impl Reader<'_> {
    pub fn note_turn_start(&mut self, builder: &mut Builder, record: &Record, blocks: &[Block]) {
        let is_typed = |block: &Block| {
            let of_the_client = ["<task-notification", "<teammate-message", "<bash-std", "Stop hook feedback"];
            let text = block.text.as_word();
            text.is_some_and(|text| !opens_with_any(text, &NOTICES) && !opens_with_any(text, &of_the_client))
        };
        let is_persons = !(record.is_meta || record.is_compact_summary || builder.subagent.is_some());
        if is_persons && blocks.iter().all(|block| block.kind != "tool_result") && blocks.iter().any(is_typed) {
            self.lineage.begin_turn(builder, record.parent_uuid);
        }
    }

    pub fn user_text(&mut self, builder: &mut Builder, text: &str, record: &Record) {
        let text = text.trim_start();
        if record.is_compact_summary || text.starts_with(SUMMARY) {
            builder.report(Reporter::EarlierSession, text);
        } else if text.starts_with("<task-notification>") {
            self.notification(builder, text);
        } else if text.starts_with("<teammate-message") {
            teammate_message(builder, text);
        } else if is_hook_feedback(text, record.is_meta) {
            self.hook_feedback(builder, text);
        } else if text.starts_with("<bash-") {
            self.persons_shell(builder, text);
        } else if text.starts_with("<command-") {
            self.slash_command(builder, text);
        } else if opens_with_any(text, &NOTICES) {
            self.client_text(builder, text);
        } else if record.is_meta {
            self.skill_text(builder, text);
        } else if opens_with_any(text, &CONTEXT) {
            builder.before_opening(|builder| builder.prompt(text));
        } else if let Some(plan) = text.strip_prefix(PLAN) {
            // An earlier session wrote it and the person approved it, so it reports and it asks.
            let plan = plan.split(AFTER_PLAN).next().unwrap_or(plan);
            builder.open();
            builder.prompt(plan);
            builder.report(Reporter::EarlierSession, plan);
        } else {
            builder.prompt(text);
        }
    }

    fn persons_shell(&mut self, builder: &mut Builder, text: &str) {
        if let Some(line) = between(text, "<bash-input>", "</bash-input>") {
            self.last_shell_command = Some(builder.persons_command(line, "", Exit::Pending));
        } else if let Some(command) = self.last_shell_command.take().and_then(|slot| builder.command_at(slot)) {
            let streams = [("<bash-stdout>", "</bash-stdout>"), ("<bash-stderr>", "</bash-stderr>")];
            command.output = streams.map(|(open, close)| between(text, open, close).unwrap_or_default()).join("\n");
            command.exit = Exit::Unrecorded;
        }
    }

    /// Its arguments are the person's own words, unless they are only a setting or a number.
    fn slash_command(&mut self, builder: &mut Builder, text: &str) {
        const MIN_WORDS: usize = 3;
        self.is_skill_due = true;
        let arguments = between(text, "<command-args>", "</command-args>").unwrap_or_default();
        if arguments.split_whitespace().count() >= MIN_WORDS {
            builder.prompt(arguments);
        }
    }

    /// The client runs the commands in a skill, and puts their output in their place.
    fn skill_text(&mut self, builder: &mut Builder, text: &str) {
        let is_skill = self.is_skill_due || text.starts_with("Base directory for this skill");
        if is_skill && !opens_with_any(text, &CONTEXT) {
            builder.instructions(text);
            builder.may_show_result(Unseen::Skill, text);
        }
    }

    /// A skill that the person invoked may have run in a subagent, and then this is its report.
    pub fn client_text(&mut self, builder: &mut Builder, text: &str) {
        if let Some(output) = between(text, "<local-command-stdout>", "</local-command-stdout>") {
            self.is_skill_due = false;
            if looks_like_result(output) {
                builder.may_show_result(Unseen::SlashCommand, output);
                builder.report(Reporter::Subagent, output);
            }
        }
    }

    pub fn attachment(&mut self, builder: &mut Builder, attachment: Json) {
        match attachment.word("type") {
            "queued_command" => {
                self.user_text(builder, &attachment.get("prompt").prose().unwrap_or_default(), &Record::default());
            }
            "edited_text_file" => {
                if let Some(path) = attachment.get("filename").string() {
                    builder.edit(&path, Delta::Noticed);
                }
            }
            "file" => attached_file(builder, attachment.get("content").get("file")),
            "nested_memory" => builder.instructions(&attachment.get("content").text("content")),
            kind @ ("instructions" | "invoked_skills") => {
                let list = attachment.get(if kind == "instructions" { "files" } else { "skills" });
                list.items().for_each(|item| builder.instructions(&item.text("content")));
            }
            "plan_file_reference" => builder.report(Reporter::EarlierSession, &attachment.text("planContent")),
            kind if kind.contains("hook_") => self.hook_ended(builder, attachment),
            _ => {}
        }
    }
}

fn is_hook_feedback(text: &str, is_meta: bool) -> bool {
    let first_line = text.lines().next().unwrap_or_default();
    first_line.contains(" hook feedback") && (is_meta || opens_with_any(text, &["Stop", "SubagentStop"]))
}

fn teammate_message(builder: &mut Builder, text: &str) {
    if builder.subagent.is_none() {
        builder.opaque(OpaqueKind::LostSubagent { may_edit: false }, Unseen::Teammate, text);
        builder.report(Reporter::Teammate, text);
    }
}

fn attached_file(builder: &mut Builder, file: Json) {
    let is_log = matches!(paths::extension(&file.text("filePath")), "log" | "out" | "output");
    let content = file.text("content");
    if is_log || looks_like_result(&content) {
        builder.report(Reporter::Attachment, &content);
    }
}
