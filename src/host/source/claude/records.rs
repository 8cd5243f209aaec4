//! Sorts records into the person's words, the agent's words, calls and bookkeeping.

use super::tools::OpenCalls;
use super::wire::{Block, Decoder, Json, Record};
use crate::base::text::between;
use crate::host::files::Files;
use crate::host::source::builder::{Builder, Slot};
use crate::host::source::json::Damage;
use crate::record::timeline::{Delta, EventKind, Exit, Origin};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet, FxHasher};
use std::collections::BTreeMap;
use std::hash::{BuildHasher, Hash, Hasher};
use std::path::Path;

const BOOKKEEPING: [&str; 17] = [
    "file-history-snapshot",
    "file-history-delta",
    "queue-operation",
    "last-prompt",
    "permission-mode",
    "mode",
    "agent-name",
    "pr-link",
    "worktree-state",
    "call-started",
    "tools-used",
    "atis-latch",
    "cost-state",
    "bridge-session",
    "agent-setting",
    "agent-color",
    "tag",
];

/// Openings of `user` texts that the client wrote.
const INJECTED: [&str; 13] = [
    "<command-name>",
    "<command-message>",
    "<local-command-",
    "<teammate-message",
    "<system-reminder>",
    "<ide_",
    "[Request interrupted",
    "Stop hook feedback",
    "SubagentStop hook feedback",
    "<user-prompt-submit-hook>",
    "Caveat: The messages below",
    "This session is being continued from",
    "<user-memory-input>",
];

/// Work handed to a subagent. It is opaque until that subagent's transcript is found.
pub struct Delegation {
    /// The call's id, then the subagent's.
    pub names: Vec<String>,
    pub slots: Vec<Slot>,
    /// Its records were in this same file.
    pub inline: bool,
}

pub struct Reader<'a> {
    /// The session's own folder of side files.
    pub folder: &'a Path,
    is_subagent_file: bool,
    pub calls: OpenCalls,
    pub delegations: Vec<Delegation>,
    /// The lines in which the parent repeats its subagents' records, by subagent.
    pub mirrored: BTreeMap<String, String>,
    pub seen: FxHashSet<u64>,
    /// Hooks that are known to have begun, by command.
    pub running_hooks: FxHashMap<String, Slot>,
    pub last_shell_command: Option<Slot>,
    has_custom_title: bool,
    /// With the hash of the id of the last record that each covers.
    summaries: Vec<(u64, String)>,
    record_ids: Vec<u64>,
}

impl<'a> Reader<'a> {
    pub fn new(folder: &'a Path, is_subagent_file: bool) -> Self {
        Self {
            folder,
            is_subagent_file,
            calls: OpenCalls::default(),
            delegations: Vec::new(),
            mirrored: BTreeMap::new(),
            seen: FxHashSet::default(),
            running_hooks: FxHashMap::default(),
            last_shell_command: None,
            has_custom_title: false,
            summaries: Vec::new(),
            record_ids: Vec::new(),
        }
    }

    pub fn read(&mut self, builder: &mut Builder, text: &str, file: &str, files: &mut Files) {
        Decoder::lend(|decoder| {
            builder.each_line(text, file, |builder, line, number| {
                decoder.with(line, |json| self.record(builder, json, line, number, files))
            })
        });
        // A file also holds summaries of other sessions.
        let own = self.summaries.iter().rfind(|(leaf, _)| self.record_ids.contains(leaf));
        if let (None, Some((_, summary))) = (&builder.session.title, own) {
            builder.session.title = Some(summary.clone());
        }
    }

    pub fn read_mirror(&mut self, builder: &mut Builder, lines: &str, files: &mut Files) {
        Decoder::lend(|decoder| {
            builder.each_line(lines, "a mirrored subagent,", |builder, line, number| {
                decoder.with(line, |json| self.record(builder, json.get("data").get("message"), line, number, files))
            })
        });
    }

    fn record(
        &mut self,
        builder: &mut Builder,
        json: Json,
        line: &str,
        number: usize,
        files: &mut Files,
    ) -> Result<(), Damage> {
        match json.text("type") {
            kind @ ("user" | "assistant") => {
                let record = Record::of(json)?;
                let blocks = record.blocks()?;
                self.set_context(builder, &record, number);
                match kind {
                    _ if self.is_repeat(&record, &blocks) => {}
                    "user" => self.user(builder, &record, &blocks, files)?,
                    _ if record.message.text("model") == "<synthetic>" => {}
                    _ => self.assistant(builder, &blocks)?,
                }
            }
            kind @ ("attachment" | "progress" | "system") => {
                self.set_context(builder, &Record::of(json)?, number);
                match kind {
                    "attachment" => self.attachment(builder, json.get("attachment"))?,
                    "progress" => self.progress(builder, json.get("data"), line),
                    _ => self.hooks_in_system_record(builder, json),
                }
            }
            "custom-title" => {
                self.has_custom_title = true;
                builder.session.title = Some(json.text("customTitle").to_owned());
            }
            "ai-title" if !self.has_custom_title => builder.session.title = Some(json.text("aiTitle").to_owned()),
            "summary" if self.summaries.len() < 16 => {
                let (leaf, text) = (json.text("leafUuid"), json.text("summary"));
                // When the request for a summary failed, the client stored the error as the summary.
                let is_error = ["API Error", "Claude AI usage limit"].iter().any(|error| text.starts_with(error));
                if !(leaf.is_empty() || text.is_empty() || is_error) {
                    self.summaries.push((FxBuildHasher.hash_one(leaf), text.to_owned()));
                }
            }
            "ai-title" | "summary" => {}
            "" => return Err(Damage::BadField("type".into())),
            kind if BOOKKEEPING.contains(&kind) || kind.starts_with("api-request") => {}
            kind => builder.unknown_record(kind, line),
        }
        Ok(())
    }

    fn progress(&mut self, builder: &mut Builder, progress: Json, line: &str) {
        if progress.text("type") != "agent_progress" {
            self.hook_began(builder, progress.text("hookEvent"), progress.text("command"));
        } else if progress.get("message").is_given() {
            self.mirrored.entry(progress.text("agentId").to_owned()).or_default().extend([line, "\n"]);
        }
    }

    fn set_context(&mut self, builder: &mut Builder, record: &Record, number: usize) {
        builder.at = record.timestamp.parse().ok().or(builder.at);
        match record.uuid {
            "" => builder.record = format!("{}:{number}", builder.session.id),
            uuid => uuid.clone_into(&mut builder.record),
        }
        self.record_ids.push(FxBuildHasher.hash_one(record.uuid));
        builder.enter(record.cwd);
        for (known, given) in
            [(&mut builder.session.branch, record.git_branch), (&mut builder.session.client_version, record.version)]
        {
            if !given.is_empty() && known.as_deref() != Some(given) {
                *known = Some(given.to_owned());
            }
        }
        if self.is_subagent_file {
            return;
        }
        // Version 1.0 writes subagents into the main file.
        let inline = record.is_sidechain && !self.delegations.is_empty();
        builder.subagent = inline.then(|| "subagent".into());
        if inline {
            self.delegations
                .iter_mut()
                .rev()
                .take_while(|open| !open.inline && open.slots.len() == 1)
                .for_each(|open| open.inline = true);
        }
    }

    /// A resumed session can repeat a record. The text takes part because masked ids are not unique.
    fn is_repeat(&mut self, record: &Record, blocks: &[Block]) -> bool {
        let mut hasher = FxHasher::default();
        record.uuid.hash(&mut hasher);
        if record.uuid.contains("REDACTED") {
            (record.timestamp, record.parent_uuid).hash(&mut hasher);
        }
        for block in blocks {
            let inputs = block.input.fields().filter_map(|(_, value)| value.string());
            for text in inputs.chain(block.text).chain(block.content.prose().as_deref()) {
                text.as_bytes()[..text.len().min(200)].hash(&mut hasher);
            }
        }
        !record.uuid.is_empty() && !self.seen.insert(hasher.finish())
    }

    fn assistant(&mut self, builder: &mut Builder, blocks: &[Block]) -> Result<(), Damage> {
        for block in blocks {
            match block.kind {
                "text" => builder.said(block.need_text()?),
                "tool_use" => self.call(builder, block)?,
                "thinking" | "redacted_thinking" | "image" | "server_tool_use" | "web_search_tool_result" => {}
                other if block.input.is_given() || !block.tool_use_id.is_empty() => _ = builder.unknown_tool(other, ""),
                _ => {}
            }
        }
        Ok(())
    }

    fn user(
        &mut self,
        builder: &mut Builder,
        record: &Record,
        blocks: &[Block],
        files: &mut Files,
    ) -> Result<(), Damage> {
        for block in blocks {
            match block.kind {
                "text" => self.user_text(builder, block.need_text()?, record.is_injected),
                "tool_result" => self.result(builder, block, record.outcome, files)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn user_text(&mut self, builder: &mut Builder, text: &str, injected: bool) {
        let text = text.trim_start();
        if text.starts_with("<task-notification>") {
            self.notification(builder, text);
        } else if text.starts_with("<bash-input>") {
            let mut command = builder.new_command(between(text, ">", "</bash-input>").unwrap_or_default(), "");
            command.origin = Origin::Person;
            self.last_shell_command = Some(builder.push(EventKind::Command(command)));
        } else if text.starts_with("<bash-std") {
            if let Some(command) = self.last_shell_command.take().and_then(|slot| builder.command_at(slot)) {
                let streams = [("<bash-stdout>", "</bash-stdout>"), ("<bash-stderr>", "</bash-stderr>")];
                command.output = streams.map(|(open, close)| between(text, open, close).unwrap_or_default()).join("\n");
                command.exit = Exit::Unrecorded;
            }
        } else if text.starts_with("<teammate-message") && builder.subagent.is_none() {
            builder.opaque("a teammate's work", text);
        } else if text.contains(" hook feedback:") && (injected || text.starts_with("Stop")) {
            self.hook_feedback(builder, text);
        } else if let Some(arguments) =
            between(text, "<command-args>", "</command-args>").filter(|_| text.starts_with("<command-"))
        {
            // The arguments of a slash command are the person's own words.
            if arguments.split_whitespace().nth(2).is_some() {
                builder.prompt(arguments);
            }
        } else if !injected && !INJECTED.iter().any(|opening| text.starts_with(opening)) {
            builder.prompt(text.split("<system-reminder>").next().unwrap_or_default());
        }
    }

    fn attachment(&mut self, builder: &mut Builder, attachment: Json) -> Result<(), Damage> {
        match attachment.text("type") {
            _ if !attachment.is_object() => return Err(Damage::BadField("attachment".into())),
            "queued_command" => self.user_text(builder, &attachment.get("prompt").prose().unwrap_or_default(), false),
            "edited_text_file" => {
                _ = attachment.get("filename").string().map(|path| builder.edit(path, Delta::Noticed))
            }
            kind if kind.contains("hook_") => self.hook_ended(builder, attachment),
            _ => {}
        }
        Ok(())
    }
}
