//! Reads files, and remembers which, so that a cached verdict knows what it rests on.

use serde::{Deserialize, Serialize};
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

pub const MAX_TRANSCRIPT_BYTES: u64 = 512 << 20;
/// A path is nearly always asked for again soon, and listing one twice does no harm.
const RECENT_PATHS: usize = 64;

/// A file or folder as it was when consulted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Consulted(pub PathBuf, u64);

impl Consulted {
    pub fn is_current(&self) -> bool {
        stamp(fs::metadata(&self.0).ok().as_ref()) == self.1
    }
}

/// Changes with the size, the modification time or the inode. A missing file is 0.
fn stamp(metadata: Option<&Metadata>) -> u64 {
    use std::hash::{DefaultHasher, Hash, Hasher};
    let Some(metadata) = metadata else { return 0 };
    let mut hasher = DefaultHasher::new();
    (metadata.len(), metadata.modified().ok()).hash(&mut hasher);
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()).hash(&mut hasher);
    }
    hasher.finish()
}

#[derive(Debug, Default)]
pub struct Files {
    pub consulted: Vec<Consulted>,
    finds_nothing: bool,
}

impl Files {
    /// For a transcript from another machine, whose names must not be looked up on this one.
    pub fn none() -> Self {
        Self { finds_nothing: true, ..Self::default() }
    }

    /// Stamps come before reads, so that a write in between makes the verdict stale rather than wrong.
    pub fn metadata(&mut self, path: &Path) -> io::Result<Metadata> {
        if self.finds_nothing {
            return Err(io::ErrorKind::NotFound.into());
        }
        let metadata = fs::metadata(path);
        if !self.consulted.iter().rev().take(RECENT_PATHS).any(|seen| seen.0 == path) {
            self.consulted.push(Consulted(path.to_owned(), stamp(metadata.as_ref().ok())));
        }
        metadata
    }

    /// A regular file of at most `limit` bytes, with its size. Opening a pipe would hang.
    pub fn open(&mut self, path: &Path, limit: u64) -> io::Result<(File, u64)> {
        let metadata = self.metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("not a regular file"));
        }
        if metadata.len() > limit {
            return Err(too_large(limit));
        }
        Ok((File::open(path)?, metadata.len()))
    }

    pub fn bytes(&mut self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let (file, size) = self.open(path, limit)?;
        let mut bytes = Vec::new();
        bytes.try_reserve(size as usize + 1).map_err(|_| out_of_memory())?;
        file.take(limit).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub fn text(&mut self, path: &Path, limit: u64) -> io::Result<String> {
        Ok(decode(&self.bytes(path, limit)?).into_owned())
    }

    /// Reads a path that came from a transcript, if it is inside `folder` once links are followed.
    pub fn text_within(&mut self, folder: &Path, path: &Path, limit: u64) -> io::Result<String> {
        self.metadata(path)?;
        if !path.canonicalize()?.starts_with(folder.canonicalize()?) {
            return Err(io::Error::other("outside the session's folders"));
        }
        self.text(path, limit)
    }

    /// The entries of a folder in name order, or none if it can't be read.
    pub fn list(&mut self, folder: &Path) -> Vec<PathBuf> {
        let entries = self.metadata(folder).and_then(|_| fs::read_dir(folder));
        let mut paths: Vec<_> = entries.into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        paths.sort();
        paths
    }
}

/// A file that this user may execute.
pub fn can_run(path: &Path) -> bool {
    #[cfg(unix)]
    if rustix::fs::access(path, rustix::fs::Access::EXEC_OK).is_err() {
        return false;
    }
    path.is_file()
}

pub fn too_large(limit: u64) -> io::Error {
    io::Error::other(format!("larger than the limit of {} MiB", limit >> 20))
}

pub fn out_of_memory() -> io::Error {
    io::Error::new(io::ErrorKind::OutOfMemory, "too large for the memory at hand")
}

/// UTF-8, or the encoding that a byte order mark names.
pub fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Of a name that is not UTF-8, the valid end, which still tells the kind of file.
pub fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.as_encoded_bytes().utf8_chunks().last()).map_or("", |end| end.valid())
}

pub fn file_stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}
