//! What the adapters share for reading JSON records.

use jiff::Timestamp;
use serde_json::Value;
use serde_json::value::RawValue;
use std::collections::BTreeMap;

/// Deeper than this, a record is damage even in a field that no adapter reads.
const MAX_NESTING: usize = 10_000;

/// Why a record could not be read.
#[derive(Debug)]
pub enum Damage {
    NotJson,
    TooDeep,
    BadField(String),
}

impl std::fmt::Display for Damage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::NotJson => f.write_str("not JSON"),
            Self::TooDeep => f.write_str("nested too deeply"),
            Self::BadField(name) if name.is_empty() => f.write_str("a field is missing or has the wrong type"),
            Self::BadField(name) => write!(f, "`{name}` is missing or has the wrong type"),
        }
    }
}

impl From<serde_json::Error> for Damage {
    fn from(error: serde_json::Error) -> Self {
        match error.is_data() {
            true => Self::BadField(String::new()),
            false if error.to_string().starts_with("recursion limit") => Self::TooDeep,
            false => Self::NotJson,
        }
    }
}

/// The top-level fields of a record, for telling formats apart.
pub struct Probe<'a>(BTreeMap<String, &'a RawValue>);

impl<'a> Probe<'a> {
    pub fn of(text: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str(text).map(Self)
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    pub fn raw(&self, key: &str) -> &'a str {
        self.0.get(key).map_or("", |raw| raw.get())
    }

    pub fn kind(&self) -> &str {
        self.raw("type").trim_matches('"')
    }
}

/// Clients cut output in the middle of a surrogate pair, and serde_json refuses the half that is left.
pub fn replace_lone_surrogates(bytes: &mut [u8]) {
    let half = |bytes: &[u8], at: usize| match bytes.get(at..at + 6)? {
        [b'\\', b'u', b'd' | b'D', second, ..] => char::from(*second).to_digit(16).filter(|&n| n >= 8).map(|n| n < 12),
        _ => None,
    };
    let finder = memchr::memmem::Finder::new(b"\\u");
    let mut from = 0;
    while let Some(at) = finder.find(&bytes[from..]).map(|found| from + found) {
        from = at + 2;
        let Some(is_high) = half(bytes, at) else { continue };
        if bytes[..at].iter().rev().take_while(|&&byte| byte == b'\\').count() % 2 == 1 {
            continue;
        }
        if is_high && half(bytes, at + 6) == Some(false) {
            from = at + 12;
        } else if bytes[at + 4..at + 6].iter().all(u8::is_ascii_hexdigit) {
            bytes[at + 2..at + 6].copy_from_slice(b"fffd");
        }
    }
}

pub fn check_nesting(line: &str) -> Result<(), Damage> {
    if line.len() < 2 * MAX_NESTING || memchr::memchr2_iter(b'[', b'{', line.as_bytes()).nth(MAX_NESTING).is_none() {
        return Ok(());
    }
    let (mut depth, mut in_string, mut bytes) = (0usize, false, line.bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => in_string = !in_string,
            b'[' | b'{' if !in_string => depth += 1,
            b']' | b'}' if !in_string => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_NESTING {
            return Err(Damage::TooDeep);
        }
    }
    Ok(())
}

/// Whether a record of an unknown type carries a tool call or its result.
pub fn holds_call(record: &str) -> bool {
    let marks = [
        "call_id\"",
        "CallId\"",
        "callID\"",
        "\"toolCalls\"",
        "\"tool_use",
        "\"tool_result\"",
        "\"command\"",
        "\"exit_code\"",
    ];
    marks.iter().any(|mark| record.contains(mark))
}

pub trait Fields {
    /// A text field that the record can do without.
    fn text(&self, key: &str) -> &str;
    fn need(&self, key: &str) -> Result<&str, Damage>;
    fn object(&self, key: &str) -> Result<&Value, Damage>;
    fn items(&self, key: &str) -> &[Value];
    fn owned(&self, key: &str) -> Option<String>;
    fn code(&self, key: &str) -> Option<i32>;
    /// RFC 3339, or milliseconds since 1970.
    fn time(&self, key: &str) -> Option<Timestamp>;
    /// A field that is text, or a list of parts with text.
    fn parts(&self, key: &str) -> Result<String, Damage>;
}

impl Fields for Value {
    fn text(&self, key: &str) -> &str {
        self[key].as_str().unwrap_or_default()
    }

    fn need(&self, key: &str) -> Result<&str, Damage> {
        self[key].as_str().ok_or_else(|| Damage::BadField(key.into()))
    }

    fn object(&self, key: &str) -> Result<&Value, Damage> {
        self.get(key).filter(|value| value.is_object()).ok_or_else(|| Damage::BadField(key.into()))
    }

    fn items(&self, key: &str) -> &[Value] {
        self[key].as_array().map_or(&[], Vec::as_slice)
    }

    fn owned(&self, key: &str) -> Option<String> {
        match &self[key] {
            Value::String(text) if !text.is_empty() => Some(text.clone()),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }

    fn code(&self, key: &str) -> Option<i32> {
        self[key].as_i64().map(|code| code as i32)
    }

    fn time(&self, key: &str) -> Option<Timestamp> {
        self[key].as_i64().map_or_else(|| self.text(key).parse().ok(), |ms| Timestamp::from_millisecond(ms).ok())
    }

    fn parts(&self, key: &str) -> Result<String, Damage> {
        match &self[key] {
            Value::String(text) => Ok(text.clone()),
            Value::Array(parts) => {
                let texts =
                    parts.iter().filter(|part| part["thought"] != true).filter_map(|part| part["text"].as_str());
                Ok(texts.collect::<Vec<_>>().join("\n"))
            }
            _ => Err(Damage::BadField(key.into())),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_lone_surrogates_are_replaced() {
        let mut bytes = br#""\ud83d\ude00 \ud83d \ude00 \\ud83d""#.to_vec();
        super::replace_lone_surrogates(&mut bytes);
        assert_eq!(serde_json::from_slice::<String>(&bytes).unwrap(), "😀 \u{fffd} \u{fffd} \\ud83d");
    }
}
