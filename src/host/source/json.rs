//! What the adapters share for reading JSON records.

use jiff::Timestamp;
use serde_json::Value;
use serde_json::value::RawValue;
use std::collections::BTreeMap;

/// Deeper than this, a record is damage even in a field that no adapter reads.
pub const MAX_NESTING: usize = 10_000;
/// A decoded value takes some forty times the bytes of `0,`, so size alone does not bound memory.
const MAX_VALUES: usize = 1_000_000;
/// Decoding a record takes several times its size.
const MAX_RECORD_BYTES: usize = 100 << 20;

/// Why a record could not be read.
#[derive(Debug)]
pub enum Damage {
    NotJson,
    TooDeep,
    TooWide,
    TooLarge,
    BadField(String),
}

impl std::fmt::Display for Damage {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::NotJson => f.write_str("not JSON"),
            Self::TooDeep => f.write_str("nested too deeply"),
            Self::TooWide => write!(f, "more than the limit of {MAX_VALUES} values"),
            Self::TooLarge => write!(f, "larger than the limit of {} MiB", MAX_RECORD_BYTES >> 20),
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

/// Refuses a record that is too large, too deep or too wide. Records of a usual size are not walked.
pub fn check_shape(record: &str) -> Result<(), Damage> {
    if record.len() > MAX_RECORD_BYTES {
        return Err(Damage::TooLarge);
    }
    let may_be_deep = record.len() >= 2 * MAX_NESTING
        && [b'[', b'{'].map(|open| memchr::memchr_iter(open, record.as_bytes()).count()).iter().sum::<usize>()
            > MAX_NESTING;
    if !may_be_deep && record.len() < 2 * MAX_VALUES {
        return Ok(());
    }
    separators(record).enumerate().try_for_each(|(count, depth)| match () {
        _ if depth > MAX_NESTING => Err(Damage::TooDeep),
        _ if count > MAX_VALUES => Err(Damage::TooWide),
        _ => Ok(()),
    })
}

/// The depth of each comma and opening bracket, which is one for each value.
fn separators(json: &str) -> impl Iterator<Item = usize> {
    let (mut depth, mut in_string, mut bytes) = (0usize, false, json.bytes());
    std::iter::from_fn(move || {
        loop {
            match bytes.next()? {
                b'\\' => _ = bytes.next(),
                b'"' => in_string = !in_string,
                _ if in_string => {}
                b'[' | b'{' => {
                    depth += 1;
                    return Some(depth);
                }
                b']' | b'}' => depth = depth.saturating_sub(1),
                b',' => return Some(depth),
                _ => {}
            }
        }
    })
}

pub fn value(record: &str) -> Result<Value, Damage> {
    check_shape(record)?;
    Ok(serde_json::from_str(record)?)
}

/// The records in a document's list, still undecoded, so that damage to one costs only that one.
pub fn list<'a>(document: &Probe<'a>, key: &str) -> Result<Vec<&'a str>, Damage> {
    let raw = document.raw(key);
    if raw.len() >= 2 * MAX_VALUES && separators(raw).filter(|&depth| depth == 1).nth(MAX_VALUES).is_some() {
        return Err(Damage::TooWide);
    }
    let records: Vec<&RawValue> = serde_json::from_str(raw).map_err(|_| Damage::BadField(key.into()))?;
    Ok(records.into_iter().map(RawValue::get).collect())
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
    /// A list that the record can do without, though not have in another shape.
    fn checked_items(&self, key: &str) -> Result<&[Value], Damage>;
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

    fn checked_items(&self, key: &str) -> Result<&[Value], Damage> {
        self.get(key).is_none_or(Value::is_array).then(|| self.items(key)).ok_or_else(|| Damage::BadField(key.into()))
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
