//! Tells from a file's content which agent wrote it, or why it can't be read.

use super::contents::Contents;
use super::json::{Damage, Parser};
use super::{ADAPTERS, Adapter, Error, Layout};
use serde::de::IgnoredAny;

/// A transcript can open with many records that any agent might have written.
const MAX_LINES_TRIED: usize = 500;

/// A log's first lines nearly always tell. A document, and the cause of a refusal, take the whole text.
pub fn adapter_for(contents: &mut Contents) -> Result<&'static Adapter, Error> {
    match adapter_for_text(contents.first_lines()?) {
        Ok(adapter) if adapter.layout == Layout::Lines => Ok(adapter),
        _ => adapter_for_text(contents.whole()?),
    }
}

fn adapter_for_text(text: &str) -> Result<&'static Adapter, Error> {
    let mut parser = Parser::default();
    let mut claim = |text: &str| {
        let record = parser.outline(text, 1)?;
        Ok::<_, Damage>(ADAPTERS.iter().find(|adapter| (adapter.recognises)(record)))
    };
    let whole = text.trim_ascii();
    match claim(whole) {
        Ok(Some(adapter)) if adapter.layout == Layout::Lines && whole.contains('\n') => Err(Error::PrettyPrinted),
        Ok(Some(adapter)) => Ok(adapter),
        Ok(None) | Err(Damage::TooWide) if whole.starts_with('[') => Err(Error::Array),
        Ok(None) => Err(Error::NotTranscript("JSON of no known agent")),
        Err(Damage::NotJson) if opens_document(whole) => Err(why_unread(text)),
        Err(Damage::NotJson) => {
            let mut lines = whole.lines().filter(|line| !line.trim_ascii().is_empty()).take(MAX_LINES_TRIED);
            lines.find_map(|line| claim(line).ok().flatten()).ok_or_else(|| why_unread(text))
        }
        Err(damage) => Err(Error::Damaged(damage.to_string())),
    }
}

/// A damaged document is not a log, though one of its lines may read as a record.
fn opens_document(text: &str) -> bool {
    let mut lines = text.lines().map(str::trim_ascii);
    let first = lines.next().unwrap_or_default();
    first == "{" || first == "[" || first.ends_with(r#""messages":["#)
}

pub fn why_unread(text: &str) -> Error {
    const BYTES_SAMPLED: usize = 8;
    let start = text.trim_start();
    let zeros = start.bytes().take(BYTES_SAMPLED).filter(|&byte| byte == 0).count();
    match start.bytes().next() {
        None => Error::NotTranscript("the file is empty"),
        _ if (BYTES_SAMPLED / 2..BYTES_SAMPLED).contains(&zeros) => Error::WideEncoding,
        Some(b'[') if start[1..].trim_start().starts_with('{') => Error::Array,
        Some(b'{') => why_object_is_unread(text),
        _ => Error::NotTranscript("it holds no JSON records"),
    }
}

fn why_object_is_unread(text: &str) -> Error {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    if let Some(Err(error)) = values.next() {
        return if error.is_eof() { Error::Unfinished(error.line()) } else { Error::Damaged(error.to_string()) };
    }
    let (first, rest) = text.split_at(values.byte_offset());
    if first.trim_start().contains('\n') {
        Error::PrettyPrinted
    } else if rest.starts_with("\r{") {
        Error::CarriageReturns
    } else {
        Error::NotTranscript("records of no known agent")
    }
}
