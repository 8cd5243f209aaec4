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
    /// How long `pending` may grow before it is looked at again.
    room: usize,
    format: Option<Format>,
}

enum Format {
    Text(Masker),
    Json,
}

impl<W: Write> Masked<W> {
    pub fn new(out: W) -> Self {
        Self { out, pending: Vec::new(), room: BUFFER_BYTES, format: None }
    }

    /// Only whole lines go on, or in JSON whole strings, since a secret may lie across two writes.
    fn pass_on_what_is_whole(&mut self) -> io::Result<()> {
        let mut pending = std::mem::take(&mut self.pending);
        let Some(&first) = pending.first() else { return Ok(()) };
        let format = if first == b'{' { Format::Json } else { Format::Text(Masker::default()) };
        let written = match self.format.get_or_insert(format) {
            Format::Text(masker) => write_whole_lines(&pending, masker, &mut self.out)?,
            Format::Json => write_whole_strings(&pending, &mut self.out)?,
        };
        pending.drain(..written);
        // A very long line would else be searched again at every write.
        self.room = BUFFER_BYTES.max(2 * pending.len());
        self.pending = pending;
        Ok(())
    }
}

impl<W: Write> Write for Masked<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let taken = &bytes[..bytes.len().min(BUFFER_BYTES)];
        self.pending.extend(taken);
        if self.pending.len() >= self.room {
            self.pass_on_what_is_whole()?;
        }
        Ok(taken.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.pass_on_what_is_whole()?;
        let rest = std::mem::take(&mut self.pending);
        let rest = String::from_utf8_lossy(&rest);
        let masked = match &mut self.format {
            Some(Format::Text(masker)) => masker.mask(&rest),
            _ => mask(&rest),
        };
        self.out.write_all(masked.as_bytes())?;
        self.out.flush()
    }
}

impl<W: Write> Drop for Masked<W> {
    fn drop(&mut self) {
        let _ = self.flush();
    }
}

/// Gives how many bytes of `text` it has dealt with.
fn write_whole_lines(text: &[u8], masker: &mut Masker, out: &mut dyn Write) -> io::Result<usize> {
    let end = memchr::memrchr(b'\n', text).map_or(0, |newline| newline + 1);
    out.write_all(masker.mask(&String::from_utf8_lossy(&text[..end])).as_bytes())?;
    Ok(end)
}

/// Masks each string by itself, and gives the end of the last that is whole.
fn write_whole_strings(json: &[u8], out: &mut dyn Write) -> io::Result<usize> {
    let (mut written_to, mut read_to) = (0, 0);
    while let Some(quote) = memchr::memchr(b'"', &json[read_to..]).map(|offset| read_to + offset) {
        let mut strings = serde_json::Deserializer::from_slice(&json[quote..]).into_iter::<String>();
        let Some(Ok(string)) = strings.next() else { break };
        read_to = quote + strings.byte_offset();
        if let Cow::Owned(hidden) = mask(&string) {
            out.write_all(&json[written_to..quote])?;
            write!(out, "{}", serde_json::Value::from(hidden))?;
            written_to = read_to;
        }
    }
    out.write_all(&json[written_to..read_to])?;
    Ok(read_to)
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
    fn one_long_line_of_json_is_masked_and_passed_on_as_it_comes() {
        let document = |secret: &str| json!({"lines": vec![format!("é \"DB_PASS={secret}"); 20_000]}).to_string();
        assert_eq!(written(&document("hunter2")), document("***"));

        let mut masked = Masked::new(Vec::new());
        masked.write_all(document("hunter2").as_bytes()).unwrap();
        assert!(masked.pending.len() < BUFFER_BYTES && masked.out.len() > BUFFER_BYTES);
    }

    #[test]
    fn json_stays_json() {
        let document =
            |secret: &str| json!({"token": "a field of ours", "text": [format!("say \"é\"\npassword: \"{secret}")]});
        assert_eq!(written(&format!("{:#}\n", document("hunter2"))), format!("{:#}\n", document("***")));
    }
}
