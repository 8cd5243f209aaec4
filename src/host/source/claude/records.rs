//! Sorts records into the person's words, the agent's words, calls and bookkeeping.

use super::subagents::Delegations;
use super::tools::OpenCalls;
use super::wire::{Block, Record};
use crate::host::files::Files;
use crate::host::source::builder::{Builder, Slot};
use crate::host::source::contents::Contents;
use crate::host::source::json::{Damage, Json, unescape};
use crate::host::source::lineage::Lineage;
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use std::hash::{Hash, Hasher};
use std::path::Path;

const BOOKKEEPING: [&str; 15] = [
    "file-history-snapshot",
    "file-history-delta",
    "queue-operation",
    "permission-mode",
    "mode",
    "agent-name",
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
const MAX_SUMMARIES: usize = 16;
const MAX_PULL_REQUESTS: usize = 256;

/// Published transcripts mask some ids. A real one has no capital letter, which is quicker to see.
fn is_masked(id: &str) -> bool {
    id.as_bytes().contains(&b'R') && id.contains("REDACTED")
}

/// Whose records a reader gets.
#[derive(Clone, Copy, PartialEq)]
pub enum Stream {
    Session,
    SubagentFile,
    /// A subagent's calls, as its parent repeats them.
    Mirror,
}

pub struct Reader<'a> {
    /// The session's own folder of side files.
    pub folder: &'a Path,
    stream: Stream,
    pub calls: OpenCalls,
    pub delegations: Delegations<'a>,
    pub lineage: Lineage,
    /// The hashes of the messages that were read.
    pub seen: FxHashSet<u64>,
    /// Hooks that are known to have begun, by command.
    pub running_hooks: FxHashMap<String, Slot>,
    pub last_shell_command: Option<Slot>,
    /// A skill or a slash command was invoked, and its text has not come yet.
    pub is_skill_due: bool,
    /// The latest id that the records themselves give.
    pub session_id: String,
    has_custom_title: bool,
    /// With the id of the last record that each covers.
    summaries: Vec<(String, String)>,
}

impl<'a> Reader<'a> {
    pub fn new(folder: &'a Path, stream: Stream) -> Self {
        Self {
            folder,
            stream,
            calls: OpenCalls::default(),
            delegations: Delegations::default(),
            lineage: Lineage::default(),
            seen: FxHashSet::default(),
            running_hooks: FxHashMap::default(),
            last_shell_command: None,
            is_skill_due: false,
            session_id: String::new(),
            has_custom_title: false,
            summaries: Vec::new(),
        }
    }

    pub fn read(
        &mut self,
        builder: &mut Builder,
        contents: &mut Contents,
        file: &str,
        files: &mut Files,
    ) -> std::io::Result<()> {
        builder.each_record_in(contents, file, |builder, json| self.record(builder, json, files))?;
        self.lineage.finish(builder);
        // A file also holds summaries of other sessions.
        let own = self.summaries.iter().rfind(|(leaf, _)| self.lineage.knows(leaf));
        if let (None, Some((_, summary))) = (&builder.session.title, own) {
            builder.session.title = Some(summary.clone());
        }
        Ok(())
    }

    pub fn record(&mut self, builder: &mut Builder, json: Json, files: &mut Files) -> Result<(), Damage> {
        let record = Record::of(json)?;
        self.link(builder, &record);
        match record.kind {
            "user" | "assistant" => self.message(builder, &record, files)?,
            "attachment" => {
                self.set_context(builder, &record);
                self.attachment(builder, json.need_object("attachment")?);
            }
            "system" => {
                self.set_context(builder, &record);
                self.system(builder, json);
            }
            "progress" => self.progress(builder, &record, files),
            "custom-title" | "ai-title" | "summary" => self.title(builder, &record),
            "last-prompt" => self.lineage.cite(builder, json.word("leafUuid")),
            "pr-link" => {
                let known = &mut builder.session.pull_requests;
                let number = json.get("prNumber").number().filter(|number| !known.contains(number));
                known.extend(number.filter(|_| known.len() < MAX_PULL_REQUESTS));
            }
            kind if BOOKKEEPING.contains(&kind) || kind.starts_with("api-request") => {}
            kind => builder.unknown_record(kind, json),
        }
        Ok(())
    }

    fn link(&mut self, builder: &mut Builder, record: &Record) {
        if self.stream == Stream::Mirror || record.uuid.is_empty() {
            return;
        }
        // A subagent's hooks report progress here, and name parents in its file.
        let has_parent_elsewhere = record.kind == "progress" && record.body.word("hookEvent").ends_with("ToolUse");
        if !(has_parent_elsewhere || (self.lineage.is_empty() && self.continues_another_file(record))) {
            self.lineage.cite(builder, record.parent_uuid);
        }
        self.lineage.add(builder, record.uuid, record.parent_uuid, record.is_message());
    }

    /// A subagent's file begins so, and so does the session to which a plan is handed.
    fn continues_another_file(&self, first: &Record) -> bool {
        self.stream == Stream::SubagentFile
            || first.is_compact_summary
            || first.json.has("forkedFrom")
            || first.body.raw().contains("[Request interrupted")
    }

    fn message(&mut self, builder: &mut Builder, record: &Record, files: &mut Files) -> Result<(), Damage> {
        let blocks = record.blocks()?;
        self.set_context(builder, record);
        if self.is_repeat(record, &blocks) {
            return Ok(());
        }
        if record.kind == "assistant" {
            self.assistant(builder, record.body, &blocks)?;
            return blocks.iter().try_for_each(|block| self.early_result(builder, block.id, files));
        }
        self.note_turn_start(builder, record, &blocks);
        for block in &blocks {
            match block.kind {
                "text" => self.user_text(builder, &block.need_text()?, record),
                "tool_result" => self.result(builder, block, record, files)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn assistant(&mut self, builder: &mut Builder, message: Json, blocks: &[Block]) -> Result<(), Damage> {
        match message.word("model") {
            "<synthetic>" => return Ok(()),
            model => builder.model(model),
        }
        self.is_skill_due = false;
        for block in blocks {
            match block.kind {
                "text" => builder.said(&block.need_text()?),
                "tool_use" => self.call(builder, block)?,
                "thinking" | "redacted_thinking" | "image" | "server_tool_use" | "web_search_tool_result" => {}
                other if block.input.is_given() || !block.tool_use_id.is_empty() => {
                    builder.other_tool(other, block.input);
                }
                _ => {}
            }
        }
        // Every record of a reply has the reason for which the whole reply stopped.
        match message.word("stop_reason") {
            "tool_use" => builder.turn_goes_on(),
            "end_turn" if blocks.last().is_some_and(|block| block.kind == "text") => builder.end_turn(),
            _ => {}
        }
        Ok(())
    }

    fn system(&mut self, builder: &mut Builder, record: Json) {
        match record.word("subtype") {
            "turn_duration" | "stop_hook_summary" => builder.end_turn(),
            "local_command" => self.client_text(builder, &record.text("content")),
            _ => {}
        }
        self.hooks_in_system_record(builder, record);
    }

    fn progress(&mut self, builder: &mut Builder, record: &Record, files: &mut Files) {
        let progress = record.body;
        self.enter(builder, record.cwd);
        match progress.word("type") {
            "agent_progress" => self.delegations.mirror(builder, progress, self.folder, files),
            "hook_progress" => {
                self.set_context(builder, record);
                self.hook_progress(builder, progress, record.json.word("toolUseID"));
            }
            _ => {}
        }
    }

    fn title(&mut self, builder: &mut Builder, record: &Record) {
        match record.kind {
            "custom-title" => {
                self.has_custom_title = true;
                builder.session.title = record.json.owned("customTitle");
            }
            "ai-title" if !self.has_custom_title => builder.session.title = record.json.owned("aiTitle"),
            "summary" if self.summaries.len() < MAX_SUMMARIES => {
                let text = record.json.text("summary");
                // When the request for a summary failed, the client stored the error as the summary.
                let is_error = ["API Error", "Claude AI usage limit"].iter().any(|error| text.starts_with(error));
                if !(text.is_empty() || is_error) {
                    self.summaries.push((record.json.word("leafUuid").to_owned(), text.into_owned()));
                }
            }
            _ => {}
        }
    }

    fn enter(&self, builder: &mut Builder, spelled: &str) {
        if builder.cwd != spelled {
            builder.enter(&unescape(spelled));
        }
    }

    fn set_context(&mut self, builder: &mut Builder, record: &Record) {
        builder.at = record.timestamp.parse().ok().or(builder.at);
        match record.uuid {
            "" => builder.record = builder.line_id(),
            uuid => (*unescape(uuid)).clone_into(&mut builder.record),
        }
        self.enter(builder, record.cwd);
        if builder.session.branch.as_deref() != Some(record.git_branch) {
            builder.on_branch(&unescape(record.git_branch));
        }
        if !record.version.is_empty() {
            record.version.clone_into(builder.session.client_version.get_or_insert_default());
        }
        if !record.session_id.is_empty() {
            record.session_id.clone_into(&mut self.session_id);
        }
        // Version 1.0 writes subagents into the main file.
        if self.stream == Stream::Session {
            let is_inline = record.is_sidechain && self.delegations.found_inline();
            builder.subagent = is_inline.then(|| "subagent".to_owned().into());
        }
    }

    /// A resumed session can repeat a record. The text takes part because masked ids are not unique.
    fn is_repeat(&mut self, record: &Record, blocks: &[Block]) -> bool {
        const BYTES_COMPARED: usize = 200;
        let mut hasher = FxHasher::default();
        record.uuid.hash(&mut hasher);
        if is_masked(record.uuid) {
            (record.timestamp, record.parent_uuid).hash(&mut hasher);
        }
        for block in blocks {
            for value in block.input.fields().map(|(_, value)| value).chain([block.text, block.content]) {
                let bytes = value.raw().as_bytes();
                bytes[..bytes.len().min(BYTES_COMPARED)].hash(&mut hasher);
            }
        }
        !record.uuid.is_empty() && !self.seen.insert(hasher.finish())
    }
}
