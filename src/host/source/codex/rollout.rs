//! The records of one rollout. Items are what the model saw, and events are what the person saw.

use super::calls::Calls;
use crate::base::text::{between, number_after};
use crate::host::source::builder::{Builder, Slot};
use crate::host::source::json::{Damage, Json, Parser};
use crate::record::timeline::{Exit, Reporter, Unseen};
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::hash::BuildHasher;

const BOOKKEEPING: [&str; 10] = [
    "world_state",
    "token_usage_record",
    "inter_agent_communication_metadata",
    "additional_tools",
    "reasoning",
    "ghost_snapshot",
    "web_search_call",
    "compaction",
    "tool_search_call",
    "tool_search_output",
];
/// Completed items that repeat what the model saw, or are only for the screen.
const REPEATED_ITEMS: [&str; 7] =
    ["AgentMessage", "Reasoning", "CollabAgentToolCall", "WebSearch", "Plan", "ContextCompaction", "ImageView"];
const INSTRUCTIONS: [&str; 3] = ["# AGENTS.md", "<user_instructions>", "<skill>"];

/// What the rollouts of one session share.
#[derive(Default)]
pub struct Shared {
    /// The hashes of calls and messages already read: a subagent may open with a copy of its parent's.
    seen: FxHashSet<u64>,
    /// Where each of the person's turns began.
    turns: Vec<Slot>,
}

pub struct Rollout<'a> {
    pub calls: Calls,
    pub has_prompt_events: bool,
    pub shared: &'a mut Shared,
}

impl Rollout<'_> {
    pub fn record(&mut self, builder: &mut Builder, record: Json) -> Result<(), Damage> {
        if record.has("record_type") || record.has("instructions") {
            return Ok(());
        }
        match record.need_word("type")? {
            "session_meta" | "turn_context" => {
                let context = record.need_object("payload")?;
                builder.enter(&context.text("cwd"));
                builder.model(context.word("model"));
            }
            "response_item" => self.item(builder, record.need_object("payload")?)?,
            "event_msg" => self.event(builder, record.need_object("payload")?)?,
            "compacted" => builder.report(Reporter::EarlierSession, &record.get("payload").text("message")),
            // The oldest rollouts hold bare items.
            _ => self.item(builder, record)?,
        }
        Ok(())
    }

    fn is_copy(&mut self, builder: &Builder, key: &str) -> bool {
        !self.shared.seen.insert(FxBuildHasher.hash_one(key)) && builder.subagent.is_some()
    }

    fn item(&mut self, builder: &mut Builder, item: Json) -> Result<(), Damage> {
        match item.need_word("type")? {
            "message" => self.message(builder, item)?,
            "function_call" | "custom_tool_call" | "local_shell_call" => match item.need_word("call_id")? {
                id if self.is_copy(builder, id) => self.calls.ignore(id),
                _ => self.calls.call(builder, item)?,
            },
            "function_call_output" | "custom_tool_call_output" => self.calls.result(builder, item)?,
            "agent_message" if builder.subagent.is_none() => {
                let report = item.get("content").prose().unwrap_or_default();
                self.calls.delegations.reported(builder, item.word("author"), &report);
            }
            kind if kind == "agent_message" || BOOKKEEPING.contains(&kind) => {}
            kind => builder.unknown_record(kind, item),
        }
        Ok(())
    }

    fn message(&mut self, builder: &mut Builder, item: Json) -> Result<(), Damage> {
        match (item.need_word("role")?, item.need_prose("content")?) {
            ("assistant", text) if !self.is_copy(builder, &text) => {
                builder.said(&text);
                if item.word("phase") == "commentary" {
                    builder.turn_goes_on();
                }
            }
            ("user", text) => self.user_item(builder, text.trim()),
            _ => {}
        }
        Ok(())
    }

    fn user_item(&mut self, builder: &mut Builder, text: &str) {
        if text.starts_with("<user_shell_command>") {
            let line = between(text, "<command>", "</command>").unwrap_or_default().trim();
            let exit = number_after(text, "Exit code:").map_or(Exit::Unrecorded, Exit::Code);
            builder.persons_command(line, between(text, "Output:\n", "</result>").unwrap_or_default(), exit);
        } else if text.starts_with("<environment_context>") {
            let dir = between(text, "<cwd>", "</cwd>").or(between(text, "working directory: ", "\n"));
            builder.enter(dir.unwrap_or_default());
        } else if INSTRUCTIONS.iter().any(|opening| text.starts_with(opening)) {
            builder.instructions(text.split("<environment_context>").next().unwrap_or(text));
        } else if text.starts_with("<subagent_notification>") {
            let mut parser = Parser::default();
            let notice = parser.parse(between(text, ">", "</subagent_notification>").unwrap_or_default());
            let notice = notice.unwrap_or_default();
            let name = notice.any_of(&["agent_path", "agent_id"]).as_word().unwrap_or_default();
            self.calls.delegations.reported(builder, name, &notice.get("status").text("completed"));
        } else if text.starts_with("<user_action>") {
            builder.report(Reporter::Subagent, between(text, "<results>", "</results>").unwrap_or_default());
        } else if text.starts_with("<hook_prompt") {
            builder.end_turn();
            if !text.contains(crate::host::source::HOOK_FEEDBACK) {
                builder.may_show_result(Unseen::UnnamedHook, text);
            }
        } else if !self.has_prompt_events {
            self.prompt(builder, text);
        }
    }

    fn prompt(&mut self, builder: &mut Builder, text: &str) {
        if builder.subagent.is_some() {
            return;
        }
        let typed = text.rsplit("## My request for Codex:").next().unwrap_or(text);
        let slot = builder.next_slot();
        if !text.trim_start().starts_with('<') {
            builder.prompt(typed);
        } else if crate::host::source::injected::Message::of(typed).typed.starts_with(|first| first != '<') {
            builder.before_opening(|builder| builder.prompt(typed));
        }
        if builder.next_slot() > slot {
            self.shared.turns.push(slot);
        }
    }

    fn event(&mut self, builder: &mut Builder, event: Json) -> Result<(), Damage> {
        let call_id = event.word("call_id");
        match event.need_word("type")? {
            "user_message" => self.prompt(builder, &event.need("message")?),
            "task_complete" | "turn_complete" => builder.end_turn(),
            "thread_rolled_back" if builder.subagent.is_none() => {
                let turns = &mut self.shared.turns;
                let kept = turns.len().saturating_sub(event.get("num_turns").number().unwrap_or(0));
                turns.drain(kept..).take(1).for_each(|first| builder.rewind_to(first));
            }
            "thread_name_updated" => builder.session.title = event.owned("thread_name"),
            "exec_command_end" => self.calls.command_ended(builder, call_id, event)?,
            "patch_apply_end" => self.calls.files_changed(builder, call_id, event),
            "collab_agent_spawn_end" => self.calls.delegations.name_thread(call_id, event.word("new_thread_id")),
            "sub_agent_activity" => {
                self.calls.delegations.name_thread(event.word("event_id"), event.word("agent_thread_id"));
            }
            "item_completed" => self.completed_item(builder, event.need_object("item")?)?,
            // Other events repeat an item, or are for the screen.
            _ => {}
        }
        Ok(())
    }

    fn completed_item(&mut self, builder: &mut Builder, item: Json) -> Result<(), Damage> {
        let id = item.word("id");
        match item.need_word("type")? {
            "UserMessage" => self.prompt(builder, &item.need_prose("content")?),
            "HookPrompt" => builder.end_turn(),
            "CommandExecution" => self.calls.command_ended(builder, id, item)?,
            "FileChange" => self.calls.files_changed(builder, id, item),
            "SubAgentActivity" => self.calls.delegations.name_thread(id, item.word("agent_thread_id")),
            kind if REPEATED_ITEMS.contains(&kind) => {}
            kind if kind.ends_with("Call") => {
                let slot = builder.other_tool(item.get("tool").as_word().unwrap_or(kind), item.get("arguments"));
                builder.tool_output(slot, &item.get("result").get("content").prose().unwrap_or_default());
            }
            kind => builder.unknown_record(kind, item),
        }
        Ok(())
    }
}
