//! Sorts records into the person's words, the agent's words, calls and bookkeeping.

use super::tools::Call;
use super::wire::{Attachment, Block, Content, Message, Outcome, Record, str_of, text_of};
use crate::files::Files;
use crate::source::builder::{Builder, Slot};
use crate::source::json::{Damage, Probe};
use crate::text::between;
use crate::timeline::{Delta, EventKind, Exit, Origin};
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use std::collections::{BTreeMap, VecDeque};
use std::hash::{Hash, Hasher};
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
    /// Published transcripts mask ids, so one id can stand for several calls.
    pub calls: FxHashMap<String, VecDeque<Call>>,
    pub delegations: Vec<Delegation>,
    /// Subagents' records that the parent repeats, by subagent.
    pub mirrored: BTreeMap<String, String>,
    pub seen: FxHashSet<u64>,
    /// Hooks that are known to have begun, by command.
    pub running_hooks: FxHashMap<String, Slot>,
    pub last_shell_command: Option<Slot>,
    has_custom_title: bool,
    summaries: Vec<(String, String)>,
}

impl<'a> Reader<'a> {
    pub fn new(folder: &'a Path, is_subagent_file: bool) -> Self {
        Self {
            folder,
            is_subagent_file,
            calls: FxHashMap::default(),
            delegations: Vec::new(),
            mirrored: BTreeMap::new(),
            seen: FxHashSet::default(),
            running_hooks: FxHashMap::default(),
            last_shell_command: None,
            has_custom_title: false,
            summaries: Vec::new(),
        }
    }

    pub fn read(&mut self, builder: &mut Builder, text: &str, file: &str, files: &mut Files) {
        builder.each_line(text, file, |builder, line, number| match serde_json::from_str(line) {
            Ok(record) => self.record(builder, record, line, number, files),
            // A type that we don't read may give a familiar field another shape.
            Err(error) => match Probe::of(line).as_ref().map(Probe::kind) {
                Ok("user" | "assistant" | "attachment" | "progress" | "system" | "" | "null") => Err(error.into()),
                Ok(kind) => {
                    other_record(builder, kind, line);
                    Ok(())
                }
                Err(probe_error) if !probe_error.is_data() => Err(Damage::NotJson),
                Err(_) => Err(error.into()),
            },
        });
        // A file also holds summaries of other sessions.
        let own =
            self.summaries.iter().rfind(|(leaf, _)| memchr::memmem::find_iter(text.as_bytes(), leaf).nth(1).is_some());
        if let (None, Some((_, summary))) = (&builder.session.title, own) {
            builder.session.title = Some(summary.clone());
        }
    }

    fn record(
        &mut self,
        builder: &mut Builder,
        record: Record,
        line: &str,
        number: usize,
        files: &mut Files,
    ) -> Result<(), Damage> {
        let kind = str_of(&record.kind);
        if matches!(kind, "user" | "assistant" | "attachment" | "progress" | "system") {
            self.set_context(builder, &record, number);
        }
        match kind {
            "user" | "assistant" => {
                let message = record.message.as_ref().ok_or_else(|| Damage::BadField("message".into()))?;
                if self.is_repeat(&record, message) {
                    return Ok(());
                }
                return if kind == "user" {
                    self.user(builder, &record, message, files)
                } else {
                    self.assistant(builder, message)
                };
            }
            "attachment" => {
                self.attachment(builder, record.attachment.as_ref().ok_or_else(|| Damage::BadField(kind.into()))?)
            }
            "progress" => match record.data.and_then(|data| data.0) {
                Some(progress) if str_of(&progress.kind) == "agent_progress" => {
                    let lines = self.mirrored.entry(str_of(&progress.agent_id).to_owned()).or_default();
                    lines.extend(progress.message.into_iter().flat_map(|message| [message.get(), "\n"]));
                }
                Some(progress) => self.hook_began(builder, str_of(&progress.hook_event), str_of(&progress.command)),
                None => {}
            },
            "system" => self.hooks_in_system_record(builder, &record),
            "custom-title" => {
                self.has_custom_title = true;
                builder.session.title = Some(str_of(&record.custom_title).to_owned());
            }
            "ai-title" if !self.has_custom_title => builder.session.title = Some(str_of(&record.ai_title).to_owned()),
            "ai-title" => {}
            "summary" if self.summaries.len() < 16 && record.leaf_uuid.is_some() => {
                // When the request for a summary failed, the client stored the error as the summary.
                let is_error =
                    |text: &String| ["API Error", "Claude AI usage limit"].iter().any(|it| text.starts_with(it));
                self.summaries.extend(
                    text_of(record.summary)
                        .filter(|text| !is_error(text))
                        .map(|text| (str_of(&record.leaf_uuid).to_owned(), text)),
                );
            }
            "summary" => {}
            "" => return Err(Damage::BadField("type".into())),
            _ => other_record(builder, kind, line),
        }
        Ok(())
    }

    fn set_context(&mut self, builder: &mut Builder, record: &Record, number: usize) {
        builder.at = str_of(&record.timestamp).parse().ok().or(builder.at);
        match str_of(&record.uuid) {
            "" => builder.record = format!("{}:{number}", builder.session.id),
            uuid => uuid.clone_into(&mut builder.record),
        }
        builder.enter(str_of(&record.cwd));
        for (known, given) in
            [(&mut builder.session.branch, &record.git_branch), (&mut builder.session.client_version, &record.version)]
        {
            if !str_of(given).is_empty() && known.as_deref() != Some(str_of(given)) {
                *known = Some(str_of(given).to_owned());
            }
        }
        if self.is_subagent_file {
            return;
        }
        // Version 1.0 writes subagents into the main file.
        let inline = record.is_sidechain == Some(true) && !self.delegations.is_empty();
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
    fn is_repeat(&mut self, record: &Record, message: &Message) -> bool {
        let uuid = str_of(&record.uuid);
        let mut hasher = FxHasher::default();
        uuid.hash(&mut hasher);
        if uuid.contains("REDACTED") {
            (str_of(&record.timestamp), str_of(&record.parent_uuid)).hash(&mut hasher);
        }
        let mut add_opening = |text: &str| text.as_bytes()[..text.len().min(200)].hash(&mut hasher);
        match &message.content {
            Content::Text(text) => add_opening(text),
            Content::Blocks(blocks) => blocks.iter().for_each(|block| {
                add_opening(block.input.or(block.content).map_or(str_of(&block.text), |raw| raw.get()))
            }),
        }
        !uuid.is_empty() && !self.seen.insert(hasher.finish())
    }

    fn assistant(&mut self, builder: &mut Builder, message: &Message) -> Result<(), Damage> {
        match &message.content {
            _ if str_of(&message.model) == "<synthetic>" => {}
            Content::Text(text) => builder.said(text),
            Content::Blocks(blocks) => {
                for block in blocks {
                    match str_of(&block.kind) {
                        "text" => builder.said(text_in(block)?),
                        "tool_use" => self.call(builder, block)?,
                        "thinking" | "redacted_thinking" | "image" | "server_tool_use" | "web_search_tool_result" => {}
                        "" => return Err(Damage::BadField("type".into())),
                        other if block.input.is_some() || block.tool_use_id.is_some() => {
                            builder.unknown_tool(other, "");
                        }
                        _ => {}
                    }
                }
            }
        }
        Ok(())
    }

    fn user(
        &mut self,
        builder: &mut Builder,
        record: &Record,
        message: &Message,
        files: &mut Files,
    ) -> Result<(), Damage> {
        let injected = record.is_meta == Some(true) || record.is_compact_summary == Some(true);
        let blocks = match &message.content {
            Content::Text(text) => {
                self.user_text(builder, text, injected);
                return Ok(());
            }
            Content::Blocks(blocks) => blocks,
        };
        let nothing = Outcome::default();
        let outcome = record.tool_use_result.as_ref().and_then(|outcome| outcome.0.as_ref()).unwrap_or(&nothing);
        for block in blocks {
            match str_of(&block.kind) {
                "text" => self.user_text(builder, text_in(block)?, injected),
                "tool_result" => self.result(builder, block, outcome, files)?,
                "" => return Err(Damage::BadField("type".into())),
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

    fn attachment(&mut self, builder: &mut Builder, attachment: &Attachment) {
        match str_of(&attachment.kind) {
            "queued_command" => self.user_text(builder, &text_of(attachment.prompt).unwrap_or_default(), false),
            "edited_text_file" => drop(text_of(attachment.filename).map(|path| builder.edit(&path, Delta::Noticed))),
            kind if kind.contains("hook_") => self.hook_ended(builder, attachment),
            _ => {}
        }
    }
}

fn text_in<'b>(block: &'b Block) -> Result<&'b str, Damage> {
    block.text.as_ref().map(|_| str_of(&block.text)).ok_or_else(|| Damage::BadField("text".into()))
}

fn other_record(builder: &mut Builder, kind: &str, line: &str) {
    if !BOOKKEEPING.contains(&kind) && !kind.starts_with("api-request") {
        builder.unknown_record(kind, line);
    }
}
