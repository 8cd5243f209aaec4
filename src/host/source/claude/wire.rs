//! Claude Code's records, borrowed from a decoded line. Its histories are the largest, so they get the faster decoder.

use crate::host::source::json::{Damage, MAX_NESTING};
use simd_json::prelude::{TypedScalarValue, ValueAsScalar, ValueIntoString};
use simd_json::{Buffers, ErrorType, INPUT_PADDING, Tape, tape};
use std::borrow::Cow;
use std::cell::Cell;

/// Decodes lines one after another in the same memory.
pub struct Decoder {
    line: Vec<u8>,
    buffers: Buffers,
    tape: Option<Tape<'static>>,
}

impl Decoder {
    /// Each thread keeps its decoder from file to file, unless a huge line has made it large.
    pub fn lend(read: impl FnOnce(&mut Self)) {
        const KEPT_BYTES: usize = 2 << 20;
        thread_local!(static KEPT: Cell<Option<Decoder>> = const { Cell::new(None) });
        let new = || Self { line: Vec::new(), buffers: Buffers::with_max_depth(0, MAX_NESTING), tape: None };
        let mut decoder = KEPT.take().unwrap_or_else(new);
        read(&mut decoder);
        KEPT.set(Some(decoder).filter(|decoder| decoder.line.capacity() <= KEPT_BYTES));
    }

    pub fn with<T>(&mut self, line: &str, read: impl FnOnce(Json) -> Result<T, Damage>) -> Result<T, Damage> {
        self.line.clear();
        self.line.reserve(line.len() + INPUT_PADDING);
        self.line.extend_from_slice(line.as_bytes());
        self.line.extend_from_slice(&[0; INPUT_PADDING]);
        let mut tape = self.tape.take().unwrap_or_else(Tape::null).reset();
        let result = match simd_json::fill_tape_padded(&mut self.line, line.len(), &mut self.buffers, &mut tape) {
            Ok(()) => read(Json(tape.as_value())),
            Err(error) if *error.error() == ErrorType::DepthLimitExceeded => Err(Damage::TooDeep),
            Err(_) => Err(Damage::NotJson),
        };
        self.tape = Some(tape.reset());
        result
    }
}

/// A value in a record. One that is absent is null.
#[derive(Clone, Copy)]
pub struct Json<'a>(tape::Value<'a, 'a>);

impl Default for Json<'_> {
    fn default() -> Self {
        Self(tape::Value::NULL)
    }
}

impl<'a> Json<'a> {
    pub fn get(self, key: &str) -> Self {
        self.0.get(key).map(Self).unwrap_or_default()
    }

    /// An object without this field. A null one is damage, where a missing one may be the model's slip.
    pub fn lacks(self, key: &str) -> bool {
        self.0.is_object() && !self.0.contains_key(key)
    }

    pub fn fields(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.0.as_object().map(|object| object.iter()).into_iter().flatten().map(|(key, value)| (key, Self(value)))
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        self.0.as_array().map(|list| list.iter()).into_iter().flatten().map(Self)
    }

    pub fn is_given(self) -> bool {
        !self.0.is_null()
    }

    pub fn is_object(self) -> bool {
        self.0.is_object()
    }

    pub fn is_true(self) -> bool {
        self.0.as_bool() == Some(true)
    }

    pub fn number(self) -> Option<i64> {
        self.0.as_i64()
    }

    pub fn string(self) -> Option<&'a str> {
        self.0.into_string()
    }

    /// A text field that the record can do without.
    pub fn text(self, key: &str) -> &'a str {
        self.get(key).string().unwrap_or_default()
    }

    pub fn need(self, key: &str) -> Result<&'a str, Damage> {
        self.get(key).string().ok_or_else(|| Damage::BadField(key.into()))
    }

    /// The text of a value that is a string or a list of blocks.
    pub fn prose(self) -> Option<Cow<'a, str>> {
        let joined = || self.items().filter_map(|block| block.get("text").string()).collect::<Vec<_>>().join("\n");
        self.string().map(Cow::Borrowed).or_else(|| self.0.is_array().then(|| joined().into()))
    }

    /// The value of the field `key`, which may be null and must not be of another type.
    fn as_text(self, key: &str) -> Result<&'a str, Damage> {
        self.string().or((!self.is_given()).then_some("")).ok_or_else(|| Damage::BadField(key.into()))
    }

    fn as_flag(self, key: &str) -> Result<bool, Damage> {
        self.0.as_bool().or((!self.is_given()).then_some(false)).ok_or_else(|| Damage::BadField(key.into()))
    }
}

/// The fields that the records of a conversation share, read in one pass.
#[derive(Default)]
pub struct Record<'a> {
    pub uuid: &'a str,
    pub parent_uuid: &'a str,
    pub timestamp: &'a str,
    pub cwd: &'a str,
    pub git_branch: &'a str,
    pub version: &'a str,
    pub is_sidechain: bool,
    /// The client wrote it, in the person's name.
    pub is_injected: bool,
    pub message: Json<'a>,
    /// `toolUseResult`, in which any tool may put anything.
    pub outcome: Json<'a>,
}

impl<'a> Record<'a> {
    pub fn of(json: Json<'a>) -> Result<Self, Damage> {
        let mut record = Self::default();
        for (key, value) in json.fields() {
            match key {
                "uuid" => record.uuid = value.as_text(key)?,
                "parentUuid" => record.parent_uuid = value.as_text(key)?,
                "timestamp" => record.timestamp = value.as_text(key)?,
                "cwd" => record.cwd = value.as_text(key)?,
                "gitBranch" => record.git_branch = value.as_text(key)?,
                "version" => record.version = value.as_text(key)?,
                "isSidechain" => record.is_sidechain = value.as_flag(key)?,
                "isMeta" | "isCompactSummary" => record.is_injected |= value.as_flag(key)?,
                "message" => record.message = value,
                "toolUseResult" => record.outcome = value,
                _ => {}
            }
        }
        Ok(record)
    }

    /// The parts of its message. Content that is one string is one text block.
    pub fn blocks(&self) -> Result<Vec<Block<'a>>, Damage> {
        match self.message.get("content") {
            list if list.0.is_array() => list.items().map(Block::of).collect(),
            text if text.string().is_some() => {
                Ok(vec![Block { kind: "text", text: text.string(), ..Block::default() }])
            }
            _ => Err(Damage::BadField(if self.message.is_object() { "content" } else { "message" }.into())),
        }
    }
}

#[derive(Default)]
pub struct Block<'a> {
    pub kind: &'a str,
    pub text: Option<&'a str>,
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
        for (key, value) in json.fields() {
            match key {
                "type" => block.kind = value.as_text(key)?,
                "text" => block.text = value.string(),
                "id" => block.id = value.as_text(key)?,
                "name" => block.name = value.as_text(key)?,
                "input" => block.input = value,
                "tool_use_id" => block.tool_use_id = value.as_text(key)?,
                "content" => block.content = value,
                "is_error" => block.is_error = value.as_flag(key)?,
                _ => {}
            }
        }
        if block.kind.is_empty() { Err(Damage::BadField("type".into())) } else { Ok(block) }
    }

    pub fn need_text(&self) -> Result<&'a str, Damage> {
        self.text.ok_or_else(|| Damage::BadField("text".into()))
    }
}
