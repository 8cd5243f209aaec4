//! Cursor's transcripts hold no results, so its hook events are logged, and the log is what gets judged.

use super::Error;
use crate::base::text::{MASK, is_secret_name, safe};
use crate::host::dirs::{Dirs, create_private};
use crate::host::source::cursor::log_file;
use jiff::Timestamp;
use serde_json::Value;
use std::fs::{File, OpenOptions};
use std::io::{Read, Seek, SeekFrom, Write};

/// Their results are the contents of files, which no check needs from here.
const READING_TOOLS: [&str; 2] = ["Read", "Grep"];

/// Adds one event, with its secrets masked, to a file that only the user can read.
pub fn append(dirs: &Dirs, event: &Value) -> Result<(), Error> {
    let conversation = event["conversation_id"].as_str().filter(|id| !id.is_empty());
    let path = log_file(dirs, conversation.ok_or("the hook's input has no `conversation_id`")?);
    let event = fit_to_store(event).to_string();
    let fields = format!("{}\n", event.trim_start_matches('{'));

    create_private(&path)?;
    let mut file = OpenOptions::new().read(true).append(true).open(&path)?;
    file.lock()?;
    let ending = last_bytes(&mut file, fields.len())?;
    // The user's hooks and the project's both get each event.
    if ending == fields.as_bytes() {
        return Ok(());
    }
    let is_cut_short = ending.last().is_some_and(|&byte| byte != b'\n');
    let line_break = if is_cut_short { "\n" } else { "" };
    let line = format!("{line_break}{{\"sayso_log\":1,\"at\":\"{}\",{fields}", Timestamp::now());
    Ok(file.write_all(line.as_bytes())?)
}

fn last_bytes(file: &mut File, count: usize) -> std::io::Result<Vec<u8>> {
    let length = file.metadata()?.len();
    file.seek(SeekFrom::Start(length.saturating_sub(count as u64)))?;
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn fit_to_store(event: &Value) -> Value {
    let mut fields = event.as_object().cloned().unwrap_or_default();
    fields.shift_remove("user_email");
    if READING_TOOLS.iter().any(|tool| event["tool_name"] == *tool) {
        fields.shift_remove("tool_output");
    }
    // Without its text, an edit still counts as one.
    if event["edits"].as_array().is_some_and(|edits| edits.iter().any(is_undone_by_masking)) {
        fields.shift_remove("edits");
    }
    masked(fields.into())
}

fn is_undone_by_masking(edit: &Value) -> bool {
    let [old, new] = ["old_string", "new_string"].map(|side| edit[side].as_str().unwrap_or_default());
    old != new && safe(old) == safe(new)
}

fn masked(value: Value) -> Value {
    match value {
        Value::String(text) => safe(&text).into(),
        Value::Array(items) => items.into_iter().map(masked).collect(),
        Value::Object(fields) => fields.into_iter().map(masked_field).collect(),
        other => other,
    }
}

fn masked_field((name, value): (String, Value)) -> (String, Value) {
    let value = match value {
        Value::String(_) if is_secret_name(&name) => MASK.into(),
        // It is JSON inside a string, where escapes would hide a secret's edges.
        Value::String(text) if name == "tool_output" => match serde_json::from_str(&text) {
            Ok(inner @ Value::Object(_)) => masked(inner).to_string().into(),
            _ => safe(&text).into(),
        },
        other => masked(other),
    };
    (name, value)
}
