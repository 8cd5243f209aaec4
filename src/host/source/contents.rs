//! Gets a transcript's text, within the limits on size.

use crate::host::files::{Files, MAX_TRANSCRIPT_BYTES, decode, too_large};
use ruzstd::decoding::StreamingDecoder;
use std::cell::Cell;
use std::io::{self, Read};
use std::path::Path;

const MAX_LINES: usize = 4_000_000;
/// A larger buffer is not kept for the next file.
const KEPT_BYTES: usize = 16 << 20;
const ZSTD_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
/// Judging a transcript takes at most this many times its size, the text included.
const MEMORY_FACTOR: usize = 3;

/// Lends the text of a file. The buffer is reused, since fresh pages cost as much as reading them.
pub fn with_text<T>(path: &Path, files: &mut Files, read: impl FnOnce(&str, &mut Files) -> T) -> io::Result<T> {
    thread_local!(static BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) });
    let mut bytes = BUFFER.take();
    files.read_into(path, MAX_TRANSCRIPT_BYTES, &mut bytes)?;
    let bytes = unpacked(bytes)?;
    let value = read(&decode(&bytes), files);
    if bytes.capacity() <= KEPT_BYTES {
        BUFFER.set(bytes);
    }
    Ok(value)
}

/// The bytes of the text, unless they are past a limit.
pub fn unpacked(stored: Vec<u8>) -> io::Result<Vec<u8>> {
    if stored.starts_with(&GZIP_MAGIC) {
        return Err(io::Error::other("compressed with gzip; unpack it with `gunzip -k`"));
    }
    let bytes = if stored.starts_with(&ZSTD_MAGIC) { unpack_zstd(&stored)? } else { stored };
    if bytes.len() as u64 > MAX_TRANSCRIPT_BYTES {
        return Err(too_large(MAX_TRANSCRIPT_BYTES));
    }
    if bytes.len() > 2 * MAX_LINES && memchr::memchr_iter(b'\n', &bytes).count() > MAX_LINES {
        return Err(io::Error::other(format!("longer than the limit of {MAX_LINES} lines")));
    }
    if bytes.len() > KEPT_BYTES {
        // An allocation that fails later would abort the program, so ask for the rest of the memory now.
        let mut rest = Vec::<u8>::new();
        rest.try_reserve_exact(bytes.len() * (MEMORY_FACTOR - 1)).map_err(|_| crate::host::files::out_of_memory())?;
        std::hint::black_box(&rest);
    }
    Ok(bytes)
}

/// Stops one byte past the limit.
fn unpack_zstd(mut packed: &[u8]) -> io::Result<Vec<u8>> {
    let damaged = |cause: &dyn std::fmt::Display| io::Error::other(format!("its zstd data is damaged: {cause}"));
    let mut bytes = Vec::new();
    while !packed.is_empty() && bytes.len() as u64 <= MAX_TRANSCRIPT_BYTES {
        let frame = StreamingDecoder::new(&mut packed).map_err(|error| damaged(&error))?;
        let room = MAX_TRANSCRIPT_BYTES + 1 - bytes.len() as u64;
        frame.take(room).read_to_end(&mut bytes).map_err(|error| match error.kind() {
            io::ErrorKind::OutOfMemory => crate::host::files::out_of_memory(),
            _ => damaged(&error),
        })?;
    }
    Ok(bytes)
}
