//! The fields of Claude Code's records and blocks, each read in one pass.

use crate::host::source::json::{Damage, Json};
use std::borrow::Cow;

/// A field that may be null, and must not be of another type.
#[inline]
fn word<'a>(value: Json<'a>, key: &'static str) -> Result<&'a str, Damage> {
    if value.is_given() { value.as_word().ok_or(Damage::BadField(key)) } else { Ok("") }
}

#[inline]
fn flag(value: Json, key: &'static str) -> Result<bool, Damage> {
    if value.is_given() { value.flag().ok_or(Damage::BadField(key)) } else { Ok(false) }
}

#[derive(Default)]
pub struct Record<'a> {
    pub json: Json<'a>,
    pub kind: &'a str,
    pub uuid: &'a str,
    pub parent_uuid: &'a str,
    pub session_id: &'a str,
    pub timestamp: &'a str,
    /// Both as the text spells them.
    pub cwd: &'a str,
    pub git_branch: &'a str,
    pub version: &'a str,
    pub is_sidechain: bool,
    /// The client wrote it, in the person's name.
    pub is_meta: bool,
    pub is_compact_summary: bool,
    /// Its `message`, `attachment` or `data`, whichever its type has.
    pub body: Json<'a>,
    /// `toolUseResult`, in which any tool may put anything.
    pub outcome: Json<'a>,
}

impl<'a> Record<'a> {
    pub fn of(json: Json<'a>) -> Result<Self, Damage> {
        let mut record = Self { json, ..Self::default() };
        for (key, value) in json.fields_by_bytes() {
            match key {
                b"type" => record.kind = word(value, "type")?,
                b"uuid" => record.uuid = word(value, "uuid")?,
                b"parentUuid" => record.parent_uuid = word(value, "parentUuid")?,
                b"sessionId" => record.session_id = value.as_word().unwrap_or_default(),
                b"timestamp" => record.timestamp = value.as_word().unwrap_or_default(),
                b"cwd" => record.cwd = value.as_word().unwrap_or_default(),
                b"gitBranch" => record.git_branch = value.as_word().unwrap_or_default(),
                b"version" => record.version = value.as_word().unwrap_or_default(),
                b"isSidechain" => record.is_sidechain = flag(value, "isSidechain")?,
                b"isMeta" => record.is_meta = flag(value, "isMeta")?,
                b"isCompactSummary" => record.is_compact_summary = flag(value, "isCompactSummary")?,
                b"message" | b"attachment" | b"data" if !record.body.is_object() => record.body = value,
                b"toolUseResult" => record.outcome = value,
                _ => {}
            }
        }
        if record.kind.is_empty() { Err(Damage::BadField("type")) } else { Ok(record) }
    }

    pub fn is_message(&self) -> bool {
        matches!(self.kind, "user" | "assistant")
    }

    /// The parts of its message. Content that is one string is one text block.
    pub fn blocks(&self) -> Result<Vec<Block<'a>>, Damage> {
        match self.body.get("content") {
            list if list.is_list() => {
                // Nearly all messages have one.
                let mut blocks = Vec::with_capacity(1);
                for item in list.items() {
                    blocks.push(Block::of(item)?);
                }
                Ok(blocks)
            }
            text if text.is_string() => Ok(vec![Block { kind: "text", text, ..Block::default() }]),
            _ => Err(Damage::BadField(if self.body.is_object() { "content" } else { "message" })),
        }
    }
}

#[derive(Default)]
pub struct Block<'a> {
    pub kind: &'a str,
    pub text: Json<'a>,
    pub id: &'a str,
    pub name: &'a str,
    pub input: Json<'a>,
    pub tool_use_id: &'a str,
    pub content: Json<'a>,
    pub is_error: bool,
}

impl<'a> Block<'a> {
    fn of(json: Json<'a>) -> Result<Self, Damage> {
        let mut block = Self::default();
        for (key, value) in json.fields_by_bytes() {
            match key {
                b"type" => block.kind = word(value, "type")?,
                b"text" => block.text = value,
                b"id" => block.id = word(value, "id")?,
                b"name" => block.name = word(value, "name")?,
                b"input" => block.input = value,
                b"tool_use_id" => block.tool_use_id = word(value, "tool_use_id")?,
                b"content" => block.content = value,
                b"is_error" => block.is_error = flag(value, "is_error")?,
                _ => {}
            }
        }
        if block.kind.is_empty() { Err(Damage::BadField("type")) } else { Ok(block) }
    }

    pub fn need_text(&self) -> Result<Cow<'a, str>, Damage> {
        self.text.string().ok_or(Damage::BadField("text"))
    }

    /// What a tool returned.
    pub fn output(&self) -> Cow<'a, str> {
        self.content.prose().unwrap_or_default()
    }
}
