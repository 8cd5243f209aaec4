//! The last stop before text leaves sayso, so that a report that forgets to mask still leaks nothing.
//!
//! It doesn't replace masking before cutting or wrapping: half a secret can't be recognised here.

use super::mask::{Masker, mask};
use std::borrow::Cow;
use std::io::{self, Write};

/// Text is passed on when this much has gathered.
const BUFFER_BYTES: usize = 64 << 10;

/// A buffered writer that masks all that passes through it. Flush it, or its last error is lost.
///
/// Output that opens with `{` is JSON. There each string is masked by itself, so that the document stays valid.
pub struct Masked<W: Write> {
    out: W,
    pending: Vec<u8>,
    format: Option<Format>,
}

enum Format {
    Text(Masker),
    Json,
}

impl<W: Write> Masked<W> {
    pub fn new(out: W) -> Self {
        Self { out, pending: Vec::new(), format: None }
    }

    fn pass_on(&mut self) -> io::Result<()> {
        let pending = std::mem::take(&mut self.pending);
        let Some(&first) = pending.first() else { return Ok(()) };
        let text = String::from_utf8_lossy(&pending);
        let format = if first == b'{' { Format::Json } else { Format::Text(Masker::default()) };
        match self.format.get_or_insert(format) {
            Format::Text(masker) => self.out.write_all(masker.mask(&text).as_bytes()),
            Format::Json => write_with_masked_strings(&text, &mut self.out),
        }
    }
}

impl<W: Write> Write for Masked<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // Only whole lines go on, since a secret may lie across two writes.
        let line_end = memchr::memrchr(b'\n', bytes).filter(|_| self.pending.len() + bytes.len() >= BUFFER_BYTES);
        let (lines, rest) = bytes.split_at(line_end.map_or(0, |newline| newline + 1));
        if !lines.is_empty() {
            self.pending.extend(lines);
            self.pass_on()?;
        }
        self.pending.extend(rest);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.pass_on()?;
        self.out.flush()
    }
}

impl<W: Write> Drop for Masked<W> {
    fn drop(&mut self) {
        let _ = self.flush();
    }
}

/// Masks each string in some lines of JSON.
fn write_with_masked_strings(json: &str, out: &mut dyn Write) -> io::Result<()> {
    let (mut written_to, mut read_to) = (0, 0);
    while let Some(quote) = json[read_to..].find('"').map(|offset| read_to + offset) {
        let mut strings = serde_json::Deserializer::from_str(&json[quote..]).into_iter::<String>();
        let Some(Ok(string)) = strings.next() else { break };
        read_to = quote + strings.byte_offset();
        if let Cow::Owned(hidden) = mask(&string) {
            write!(out, "{}{}", &json[written_to..quote], serde_json::Value::from(hidden))?;
            written_to = read_to;
        }
    }
    write!(out, "{}{}", &json[written_to..read_to], mask(&json[read_to..]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    fn written(text: &str) -> String {
        let mut out = Vec::new();
        let mut masked = Masked::new(&mut out);
        text.as_bytes().chunks(7).for_each(|piece| masked.write_all(piece).unwrap());
        drop(masked);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn text_is_masked_however_it_is_split() {
        assert_eq!(written(&"é DB_PASS=hunter2\n".repeat(5000)), "é DB_PASS=***\n".repeat(5000));
        assert_eq!(written("no newline: DB_PASS=hunter2"), "no newline: DB_PASS=***");
    }

    #[test]
    fn json_stays_json() {
        let document =
            |secret: &str| json!({"token": "a field of ours", "text": [format!("say \"é\"\npassword: \"{secret}")]});
        assert_eq!(written(&format!("{:#}\n", document("hunter2"))), format!("{:#}\n", document("***")));
    }
}
