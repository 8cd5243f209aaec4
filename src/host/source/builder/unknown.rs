//! What an adapter can't see into: unknown tools and records, missing subagents, damage.

use super::{Builder, Slot};
use crate::base::text::one_line;
use crate::host::source::json::{Damage, Json};
use crate::host::source::tools::{Remit, ToolKind};
use crate::record::runs::looks_like_result;
use crate::record::timeline::{EventKind, Opaque, OpaqueKind, Reporter, Unseen};
use itertools::Itertools;

/// Keys and types by which a record of an unknown type shows that it carries a tool call or its result.
const SIGNS_OF_A_CALL: [&str; 8] = [
    "call_id\"",
    "CallId\"",
    "callID\"",
    "\"toolCalls\"",
    "\"tool_use",
    "\"tool_result\"",
    "\"command\"",
    "\"exit_code\"",
];
const MAX_TYPE_WIDTH: usize = 40;

fn unknown_tool(name: &str, output: String, kind: OpaqueKind) -> EventKind {
    EventKind::Opaque(Box::new(Opaque { what: Unseen::Tool { name: name.to_owned() }, output, kind }))
}

impl Builder {
    pub fn opaque(&mut self, kind: OpaqueKind, what: Unseen, output: &str) -> Slot {
        self.push(EventKind::Opaque(Box::new(Opaque { what, output: output.into(), kind })))
    }

    /// A call to a tool that the adapter does not know. Its result goes to `tool_output`.
    pub fn other_tool(&mut self, name: &str, arguments: Json) -> Slot {
        match ToolKind::of(name) {
            ToolKind::Harmless => self.call(name, arguments),
            ToolKind::Browser => self.push(unknown_tool(name, String::new(), OpaqueKind::Browser)),
            ToolKind::Unknown => self.push(unknown_tool(name, String::new(), OpaqueKind::Tool)),
        }
    }

    /// A tool that seemed harmless is not, if it shows a result.
    pub fn tool_output(&mut self, slot: Slot, output: &str) {
        let Some(kind) = self.kind_at(slot) else { return };
        match kind {
            EventKind::Opaque(opaque) => opaque.output.push_str(output),
            EventKind::Call(call) if looks_like_result(output) => {
                *kind = unknown_tool(&call.tool, output.to_owned(), OpaqueKind::Tool);
            }
            _ => {}
        }
    }

    /// Text that the client put into the conversation, in which it may have filled in a command's output.
    pub fn may_show_result(&mut self, what: Unseen, text: &str) {
        // Instructions often say to go on until all tests pass, and a tool's result has a number.
        let has_number = |line: &&str| line.bytes().any(|byte| byte.is_ascii_digit());
        let is_prose = |line: &&str| line.contains("tests pass") && !has_number(line);
        if looks_like_result(text) && looks_like_result(&text.lines().filter(|line| !is_prose(line)).join("\n")) {
            self.before_opening(|builder| builder.opaque(OpaqueKind::Tool, what, text));
        }
    }

    /// Stands for a subagent's work until its transcript is found. One that only reads needs no stand-in.
    pub fn lost_subagent(&mut self, remit: Remit, report: &str) -> Option<Slot> {
        let kind = OpaqueKind::LostSubagent { may_edit: remit == Remit::Edits };
        (remit != Remit::Reads || looks_like_result(report)).then(|| self.opaque(kind, Unseen::LostSubagent, report))
    }

    /// A subagent has ended, and its report is all that is known of it.
    pub fn lost_subagent_reported(&mut self, remit: Remit, report: &str) -> Option<Slot> {
        let slot = self.lost_subagent(remit, report);
        self.report(Reporter::Subagent, report);
        slot
    }

    pub fn lost_call(&mut self, output: &str) -> Slot {
        self.opaque(OpaqueKind::LostCall, Unseen::LostCall, output)
    }

    pub fn unknown_record(&mut self, kind: &str, record: Json) {
        *self.session.unknown_records.entry(one_line(kind, MAX_TYPE_WIDTH)).or_default() += 1;
        if SIGNS_OF_A_CALL.iter().any(|sign| record.raw().contains(sign)) {
            self.opaque(OpaqueKind::Tool, Unseen::UnknownRecord { name: kind.to_owned() }, "");
        }
    }

    /// `place` is for a person: "line 12", or the name of a row.
    pub fn damaged(&mut self, place: String, damage: Damage) {
        self.warn(format!("{place}: {damage}, skipped"));
        if !self.is_just_after_damage() {
            self.last_damage = Some(self.push(EventKind::Gap { place }));
        }
    }

    /// A record is missing before the current one. Nothing is added if the damage just before explains it.
    pub fn gap(&mut self) -> Option<Slot> {
        let gap = EventKind::Gap { place: self.place() };
        (!self.is_just_after_damage()).then(|| self.before_opening(|builder| builder.push(gap)))
    }

    pub fn warn_of_gap(&mut self, slot: Slot) {
        if let Some(EventKind::Gap { place }) = self.kind_at(slot) {
            let warning = format!("{place}: a record before it is missing");
            self.warn(warning);
        }
    }

    fn is_just_after_damage(&self) -> bool {
        self.last_damage.is_some_and(|slot| slot + 1 == self.next_slot())
    }
}
