//! The one way in which adapters read JSON.
//!
//! An audit needs a tenth of a transcript's bytes. So a record is only indexed, and a string is decoded when an
//! adapter asks for it. That is also why half of a surrogate pair, which clients write, costs one character only.

mod escapes;
mod index;

pub use escapes::{decode as unescape, replace_lone_surrogates};
pub use index::Parser;

use crate::record::timeline::FileCopy;
use index::{MAX_RECORD_BYTES, MAX_VALUES, Node};
use jiff::Timestamp;
use std::borrow::Cow;
use std::ops::Range;

/// Why a record could not be read.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
pub enum Damage {
    #[error("not JSON")]
    NotJson,
    #[error("nested too deeply")]
    TooDeep,
    #[error("more than the limit of {MAX_VALUES} values")]
    TooWide,
    #[error("larger than the limit of {} MiB", MAX_RECORD_BYTES >> 20)]
    TooLarge,
    #[error("`{0}` is missing or has the wrong type")]
    BadField(&'static str),
}

/// A value in a record. The default one is absent, and so is every field of it.
#[derive(Clone, Copy, Default)]
pub struct Json<'a> {
    source: &'a str,
    /// Its own node, then those of all that it holds.
    nodes: &'a [Node],
}

impl<'a> Json<'a> {
    /// Where the value is in the text that was parsed.
    #[inline]
    pub fn span(self) -> Range<usize> {
        self.nodes.first().map_or(0..0, Node::span)
    }

    /// The value as the text spells it.
    #[inline]
    pub fn raw(self) -> &'a str {
        &self.source[self.span()]
    }

    #[inline]
    fn first_byte(self) -> Option<u8> {
        self.nodes.first().map(|node| self.source.as_bytes()[node.span().start])
    }

    #[inline]
    pub fn exists(self) -> bool {
        !self.nodes.is_empty()
    }

    /// It exists and is not null.
    #[inline]
    pub fn is_given(self) -> bool {
        !matches!(self.first_byte(), None | Some(b'n'))
    }

    #[inline]
    pub fn is_object(self) -> bool {
        self.first_byte() == Some(b'{')
    }

    #[inline]
    pub fn is_list(self) -> bool {
        self.first_byte() == Some(b'[')
    }

    #[inline]
    pub fn is_string(self) -> bool {
        self.first_byte() == Some(b'"')
    }

    pub fn is_true(self) -> bool {
        self.flag() == Some(true)
    }

    pub fn flag(self) -> Option<bool> {
        match self.first_byte()? {
            b't' => Some(true),
            b'f' => Some(false),
            _ => None,
        }
    }

    pub fn number<T: std::str::FromStr>(self) -> Option<T> {
        self.raw().parse().ok()
    }

    /// A string that needs no decoding, such as a type, a name or an id.
    #[inline]
    pub fn as_word(self) -> Option<&'a str> {
        let span = self.span();
        self.is_string().then(|| &self.source[span.start + 1..span.end - 1])
    }

    pub fn string(self) -> Option<Cow<'a, str>> {
        self.as_word().map(escapes::decode)
    }

    /// A string that is a file's text.
    pub fn file_copy(self) -> Option<FileCopy> {
        self.as_word().map(|spelled| FileCopy::encoded(spelled, escapes::decode))
    }

    /// A string, or the texts of a list of parts, one to a line. The model's thoughts are left out.
    pub fn prose(self) -> Option<Cow<'a, str>> {
        if !self.is_list() {
            return self.string();
        }
        let mut texts =
            self.items().filter(|part| !part.get("thought").is_true()).filter_map(|part| part.get("text").string());
        let mut prose = texts.next().unwrap_or_default();
        for text in texts {
            prose.to_mut().extend(["\n", &text]);
        }
        Some(prose)
    }

    /// Every string in it at any depth, keys aside. For a person's answers, which come in many shapes.
    pub fn strings(self) -> Vec<Cow<'a, str>> {
        let (mut strings, mut waiting) = (Vec::new(), std::collections::VecDeque::from([self]));
        while let Some(value) = waiting.pop_front() {
            strings.extend(value.string());
            waiting.extend(value.items().chain(value.fields().map(|(_, field)| field)));
        }
        strings
    }

    /// What a list or an object holds directly.
    fn children(self, is_of_the_kind: bool) -> impl Iterator<Item = Self> {
        let mut rest = if is_of_the_kind { &self.nodes[1..] } else { &[] };
        std::iter::from_fn(move || {
            let (nodes, later) = rest.split_at(rest.first()?.size());
            rest = later;
            Some(Self { source: self.source, nodes })
        })
    }

    #[inline]
    pub fn items(self) -> impl Iterator<Item = Self> {
        self.children(self.is_list())
    }

    pub fn item(self, index: usize) -> Self {
        self.items().nth(index).unwrap_or_default()
    }

    #[inline]
    pub fn fields(self) -> impl Iterator<Item = (&'a str, Self)> {
        self.children(self.is_object()).map(|field| (&field.source[field.nodes[0].key_span()], field))
    }

    /// The same, for a reader that matches each key against many. Bytes compare quicker than text does.
    #[inline]
    pub fn fields_by_bytes(self) -> impl Iterator<Item = (&'a [u8], Self)> {
        self.children(self.is_object()).map(|field| (&field.source.as_bytes()[field.nodes[0].key_span()], field))
    }

    /// The fields of an object whose keys are texts, such as paths.
    pub fn entries(self) -> impl Iterator<Item = (Cow<'a, str>, Self)> {
        self.fields().map(|(key, value)| (escapes::decode(key), value))
    }

    pub fn get(self, key: &str) -> Self {
        let is_it = |field: &Self| {
            let span = field.nodes[0].key_span();
            span.end - span.start == key.len() && self.source.as_bytes()[span] == *key.as_bytes()
        };
        self.children(self.is_object()).find(is_it).unwrap_or_default()
    }

    pub fn has(self, key: &str) -> bool {
        self.get(key).exists()
    }

    /// The first of these fields that is given. Clients rename fields from one version to the next.
    pub fn any_of(self, keys: &[&str]) -> Self {
        keys.iter().map(|key| self.get(key)).find(|value| value.is_given()).unwrap_or_default()
    }

    /// A field that is a type, a name or an id. Empty if there is none.
    pub fn word(self, key: &str) -> &'a str {
        self.get(key).as_word().unwrap_or_default()
    }

    /// A text field that the record can do without.
    pub fn text(self, key: &str) -> Cow<'a, str> {
        self.get(key).string().unwrap_or_default()
    }

    /// A field that is a number or a text that is not empty.
    pub fn owned(self, key: &str) -> Option<String> {
        let value = self.get(key);
        let number = || value.number::<f64>().map(|_| value.raw().to_owned());
        value.string().map(Cow::into_owned).or_else(number).filter(|text| !text.is_empty())
    }

    /// An exit code. Windows writes its negative ones unsigned.
    pub fn code(self, key: &str) -> Option<i32> {
        self.get(key).number::<i64>().map(|code| code as i32)
    }

    /// RFC 3339, or milliseconds since 1970.
    pub fn time(self, key: &str) -> Option<Timestamp> {
        let value = self.get(key);
        match value.as_word() {
            Some(text) => text.parse().ok(),
            None => Timestamp::from_millisecond(value.number()?).ok(),
        }
    }

    pub fn need_word(self, key: &'static str) -> Result<&'a str, Damage> {
        self.get(key).as_word().ok_or(Damage::BadField(key))
    }

    pub fn need(self, key: &'static str) -> Result<Cow<'a, str>, Damage> {
        self.get(key).string().ok_or(Damage::BadField(key))
    }

    pub fn need_prose(self, key: &'static str) -> Result<Cow<'a, str>, Damage> {
        self.get(key).prose().ok_or(Damage::BadField(key))
    }

    pub fn need_object(self, key: &'static str) -> Result<Self, Damage> {
        Some(self.get(key)).filter(|value| value.is_object()).ok_or(Damage::BadField(key))
    }

    /// A list that the record can do without, though not have in another shape.
    pub fn list(self, key: &'static str) -> Result<impl Iterator<Item = Self>, Damage> {
        let value = self.get(key);
        if value.exists() && !value.is_list() { Err(Damage::BadField(key)) } else { Ok(value.items()) }
    }
}

#[cfg(test)]
mod tests;
