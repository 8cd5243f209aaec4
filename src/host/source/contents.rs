//! Gets a transcript's text, within the limits on size.

use crate::host::files::{Files, MAX_TRANSCRIPT_BYTES, out_of_memory, too_large};
use memchr::{memchr, memrchr};
use ruzstd::decoding::StreamingDecoder;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::path::Path;

const MAX_LINES: usize = 4_000_000;
/// Small enough to stay in the processor's cache from being read until it has been decoded.
const CHUNK_BYTES: usize = 64 << 10;
const ZSTD_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// Judging a transcript seldom takes more than this many times its size.
const MEMORY_FACTOR: usize = 3;
/// Memory for a smaller one is taken for granted.
const LARGE_BYTES: usize = 16 << 20;

/// The text of a transcript, read as it is asked for.
pub struct Contents {
    unread: Box<dyn BufRead>,
    /// How many bytes the transcript had when it was opened.
    size: usize,
    /// For UTF-8, or the encoding that a byte order mark names.
    decoder: encoding_rs::Decoder,
    /// What has been read and not yet handed on.
    text: String,
    has_ended: bool,
}

/// Lends the whole text of a file.
pub fn with_text<T>(path: &Path, files: &mut Files, read: impl FnOnce(&str) -> T) -> io::Result<T> {
    Contents::open(path, files)?.whole().map(read)
}

impl Contents {
    pub fn open(path: &Path, files: &mut Files) -> io::Result<Self> {
        let (file, size) = files.open(path, MAX_TRANSCRIPT_BYTES)?;
        Self::of_stored(BufReader::with_capacity(CHUNK_BYTES, file), size as usize)
    }

    pub fn of_bytes(bytes: Vec<u8>) -> io::Result<Self> {
        let size = bytes.len();
        Self::of_stored(Cursor::new(bytes), size)
    }

    fn of_stored(mut stored: impl BufRead + Seek + 'static, size: usize) -> io::Result<Self> {
        let opening = stored.fill_buf()?;
        if opening.starts_with(&GZIP_MAGIC) {
            return Err(io::Error::other("compressed with gzip; unpack it with `gunzip -k`"));
        }
        if !opening.starts_with(&ZSTD_MAGIC) {
            return Self::of_plain(stored, size);
        }
        let unpacked = unpack_zstd(&mut stored)?;
        let size = unpacked.len();
        Self::of_plain(Cursor::new(unpacked), size)
    }

    fn of_plain(mut bytes: impl BufRead + Seek + 'static, size: usize) -> io::Result<Self> {
        if size as u64 > MAX_TRANSCRIPT_BYTES {
            return Err(too_large(MAX_TRANSCRIPT_BYTES));
        }
        if size > LARGE_BYTES {
            // An allocation that fails later would abort the program, so ask for the memory now.
            let mut room = Vec::<u8>::new();
            room.try_reserve_exact(size * MEMORY_FACTOR).map_err(|_| out_of_memory())?;
            std::hint::black_box(&room);
        }
        if size > 2 * MAX_LINES {
            refuse_too_many_lines(&mut bytes)?;
            bytes.rewind()?;
        }
        let (unread, decoder) = (Box::new(bytes.take(MAX_TRANSCRIPT_BYTES)), encoding_rs::UTF_8.new_decoder());
        Ok(Self { unread, size, decoder, text: String::new(), has_ended: false })
    }

    /// Some whole lines from the start. They are still to be read afterwards.
    pub fn first_lines(&mut self) -> io::Result<&str> {
        let end = self.read_whole_lines()?;
        Ok(&self.text[..end])
    }

    pub fn whole(&mut self) -> io::Result<&str> {
        self.text
            .try_reserve((self.size + CHUNK_BYTES).saturating_sub(self.text.len()))
            .map_err(|_| out_of_memory())?;
        while !self.has_ended {
            self.read_chunk()?;
        }
        Ok(&self.text)
    }

    /// Hands on the text some whole lines at a time, and keeps none of it.
    pub fn each_stretch(&mut self, mut read: impl FnMut(&str)) -> io::Result<()> {
        while !self.has_ended {
            let chunk = self.decode_chunk()?;
            // Only the lines that straddle two chunks are copied.
            let (Some(first), Some(last)) = (memchr(b'\n', chunk.as_bytes()), memrchr(b'\n', chunk.as_bytes())) else {
                self.keep(&chunk)?;
                continue;
            };
            self.keep(&chunk[..=first])?;
            read(&self.text);
            read(&chunk[first + 1..=last]);
            self.text.clear();
            self.keep(&chunk[last + 1..])?;
        }
        read(&std::mem::take(&mut self.text));
        Ok(())
    }

    /// Reads on until the text holds a line's end, and gives the last of those, or the end of the file.
    fn read_whole_lines(&mut self) -> io::Result<usize> {
        let mut searched_to = 0;
        while !self.has_ended {
            if let Some(newline) = memrchr(b'\n', &self.text.as_bytes()[searched_to..]) {
                return Ok(searched_to + newline + 1);
            }
            searched_to = self.text.len();
            self.read_chunk()?;
        }
        Ok(self.text.len())
    }

    fn read_chunk(&mut self) -> io::Result<()> {
        let chunk = self.decode_chunk()?;
        self.keep(&chunk)
    }

    fn keep(&mut self, more: &str) -> io::Result<()> {
        self.text.try_reserve(more.len()).map_err(|_| out_of_memory())?;
        self.text.push_str(more);
        Ok(())
    }

    fn decode_chunk(&mut self) -> io::Result<String> {
        let available = self.unread.fill_buf()?;
        let chunk = &available[..available.len().min(CHUNK_BYTES)];
        self.has_ended = chunk.is_empty();
        let room = self.decoder.max_utf8_buffer_length(chunk.len()).ok_or_else(out_of_memory)?;
        // The decoder would touch all of the text's spare capacity, so it gets a string of its own.
        let mut decoded = String::with_capacity(room.min(CHUNK_BYTES));
        let (_, used, _) = self.decoder.decode_to_string(chunk, &mut decoded, self.has_ended);
        self.unread.consume(used);
        Ok(decoded)
    }
}

fn refuse_too_many_lines(bytes: &mut dyn BufRead) -> io::Result<()> {
    let mut lines = 0;
    while let chunk @ [_, ..] = bytes.fill_buf()? {
        lines += memchr::memchr_iter(b'\n', chunk).count();
        if lines > MAX_LINES {
            return Err(io::Error::other(format!("longer than the limit of {MAX_LINES} lines")));
        }
        let counted = chunk.len();
        bytes.consume(counted);
    }
    Ok(())
}

/// Stops one byte past the limit.
fn unpack_zstd(packed: &mut dyn BufRead) -> io::Result<Vec<u8>> {
    let damaged = || io::Error::other("its zstd data is damaged or cut short");
    let mut bytes = Vec::new();
    while !packed.fill_buf()?.is_empty() && bytes.len() as u64 <= MAX_TRANSCRIPT_BYTES {
        let frame = StreamingDecoder::new(&mut *packed).map_err(|_| damaged())?;
        let room = MAX_TRANSCRIPT_BYTES + 1 - bytes.len() as u64;
        frame.take(room).read_to_end(&mut bytes).map_err(|error| match error.kind() {
            io::ErrorKind::OutOfMemory => out_of_memory(),
            _ => damaged(),
        })?;
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stretches_are_whole_lines_and_add_up_to_the_text_wherever_a_chunk_ends() {
        for padding in CHUNK_BYTES - 4..=CHUNK_BYTES {
            let text = format!("a\n{}成功\n{}\nunfinished", "x".repeat(padding - 2), "y".repeat(3 * CHUNK_BYTES));
            let mut contents = Contents::of_bytes(text.clone().into_bytes()).unwrap();
            assert!(contents.first_lines().unwrap().starts_with("a\n"));
            let mut stretches = Vec::new();
            contents.each_stretch(|stretch| stretches.push(stretch.to_owned())).unwrap();
            assert!(stretches.concat() == text && stretches.pop().unwrap().ends_with("unfinished"));
            assert!(stretches.len() > 1 && stretches.iter().all(|it| it.is_empty() || it.ends_with('\n')));
        }
    }
}
