//! Claude Code's records. They borrow from the line, and what is seldom needed stays undecoded.

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::marker::PhantomData;

pub type Raw<'a> = Option<&'a RawValue>;

#[derive(Deserialize, Default)]
pub struct Str<'a>(#[serde(borrow)] Cow<'a, str>);

pub fn str_of<'a>(field: &'a Option<Str>) -> &'a str {
    field.as_ref().map_or("", |text| &text.0)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct Record<'a> {
    #[serde(rename = "type")]
    pub kind: Option<Str<'a>>,
    pub uuid: Option<Str<'a>>,
    pub parent_uuid: Option<Str<'a>>,
    pub timestamp: Option<Str<'a>>,
    pub cwd: Option<Str<'a>>,
    pub git_branch: Option<Str<'a>>,
    pub version: Option<Str<'a>>,
    pub is_sidechain: Option<bool>,
    pub is_meta: Option<bool>,
    pub is_compact_summary: Option<bool>,
    pub message: Option<Message<'a>>,
    pub tool_use_result: Option<IfObject<Outcome<'a>>>,
    pub attachment: Option<Attachment<'a>>,
    pub data: Option<IfObject<Progress<'a>>>,
    pub content: Raw<'a>,
    pub hook_infos: Raw<'a>,
    pub ai_title: Option<Str<'a>>,
    pub custom_title: Option<Str<'a>>,
    pub summary: Raw<'a>,
    pub leaf_uuid: Option<Str<'a>>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub struct Message<'a> {
    pub model: Option<Str<'a>>,
    pub content: Content<'a>,
}

pub enum Content<'a> {
    Text(String),
    Blocks(Vec<Block<'a>>),
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
pub struct Block<'a> {
    #[serde(rename = "type")]
    pub kind: Option<Str<'a>>,
    pub text: Option<Str<'a>>,
    pub id: Option<Str<'a>>,
    pub name: Option<Str<'a>>,
    pub input: Raw<'a>,
    pub tool_use_id: Option<Str<'a>>,
    pub content: Raw<'a>,
    pub is_error: Option<bool>,
}

/// `toolUseResult`. Any tool may put anything here, so no field has a type yet.
#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct Outcome<'a> {
    #[serde(rename = "type")]
    pub kind: Raw<'a>,
    pub stdout: Raw<'a>,
    pub stderr: Raw<'a>,
    pub interrupted: Raw<'a>,
    pub token_saver_output: Raw<'a>,
    pub return_code_interpretation: Raw<'a>,
    pub background_task_id: Raw<'a>,
    #[serde(alias = "originalFileContents")]
    pub original_file: Raw<'a>,
    pub structured_patch: Raw<'a>,
    pub user_modified: Raw<'a>,
    pub file: Option<IfObject<ReadFile<'a>>>,
    pub agent_id: Raw<'a>,
    pub answers: Raw<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct ReadFile<'a> {
    pub content: Raw<'a>,
    pub num_lines: Raw<'a>,
    pub total_lines: Raw<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct Hunk<'a> {
    pub new_start: usize,
    pub lines: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct Attachment<'a> {
    #[serde(rename = "type")]
    pub kind: Option<Str<'a>>,
    pub hook_event: Option<Str<'a>>,
    #[serde(rename = "toolUseID")]
    pub tool_use_id: Option<Str<'a>>,
    pub command: Raw<'a>,
    pub stdout: Raw<'a>,
    pub stderr: Raw<'a>,
    pub exit_code: Raw<'a>,
    pub blocking_error: Raw<'a>,
    pub content: Raw<'a>,
    pub prompt: Raw<'a>,
    pub filename: Raw<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
pub struct Progress<'a> {
    #[serde(rename = "type")]
    pub kind: Option<Str<'a>>,
    pub hook_event: Option<Str<'a>>,
    pub command: Option<Str<'a>>,
    pub agent_id: Option<Str<'a>>,
    pub message: Raw<'a>,
}

/// The text of a field that is a string or a list of blocks.
pub fn text_of(raw: Raw) -> Option<String> {
    match serde_json::from_str(raw?.get()).ok()? {
        Content::Text(text) => Some(text),
        Content::Blocks(blocks) => {
            let texts: Vec<_> =
                blocks.iter().filter(|block| block.text.is_some()).map(|block| str_of(&block.text)).collect();
            Some(texts.join("\n"))
        }
    }
}

pub fn is_true(raw: Raw) -> bool {
    raw.is_some_and(|raw| raw.get() == "true")
}

impl<'de: 'a, 'a> Deserialize<'de> for Content<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct TextOrBlocks;
        impl<'de> Visitor<'de> for TextOrBlocks {
            type Value = Content<'de>;
            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("text or blocks")
            }
            fn visit_str<E: de::Error>(self, text: &str) -> Result<Self::Value, E> {
                Ok(Content::Text(text.to_owned()))
            }
            fn visit_seq<A: SeqAccess<'de>>(self, blocks: A) -> Result<Self::Value, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(blocks)).map(Content::Blocks)
            }
        }
        deserializer.deserialize_any(TextOrBlocks)
    }
}

/// A field that is read when it is an object, and passed over when it is text or a list.
pub struct IfObject<T>(pub Option<T>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for IfObject<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Objects<T>(PhantomData<T>);
        impl<'de, T: Deserialize<'de>> Visitor<'de> for Objects<T> {
            type Value = Option<T>;
            fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.write_str("an object, text or a list")
            }
            fn visit_str<E: de::Error>(self, _: &str) -> Result<Self::Value, E> {
                Ok(None)
            }
            fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
                IgnoredAny.visit_seq(items).map(|_| None)
            }
            fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Self::Value, A::Error> {
                T::deserialize(MapAccessDeserializer::new(fields)).map(Some)
            }
        }
        deserializer.deserialize_any(Objects(PhantomData)).map(Self)
    }
}
