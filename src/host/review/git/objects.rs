//! Reads objects through a `git cat-file` that stays running.

use super::uncommitted::UNHASHED;
use super::{Git, command};
use crate::host::files::{Files, decode};
use std::cell::RefCell;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

const MAX_TEXT_BYTES: u64 = 4 << 20;
const MAX_TREE_BYTES: u64 = 16 << 20;

#[derive(Debug, Clone)]
pub struct Object {
    pub id: String,
    pub kind: String,
    pub size: u64,
}

/// One name in a tree.
#[derive(Debug, Clone)]
pub struct Entry {
    pub name: String,
    pub id: String,
    mode: String,
}

impl Entry {
    pub fn is_folder(&self) -> bool {
        self.mode == "40000"
    }

    /// Not a link, and not a submodule.
    pub fn is_file(&self) -> bool {
        self.mode.starts_with("100")
    }
}

impl Git {
    /// What a hash, a ref or a `TREE:PATH` names, if that is here.
    pub fn find(&self, name: &str) -> Option<Object> {
        self.headers.ask(&self.top, name, |object, _| Ok(object))
    }

    /// Nothing if it is absent, or larger than `limit`.
    pub fn bytes(&self, name: &str, limit: u64) -> Option<Vec<u8>> {
        let object = self.find(name).filter(|object| object.size <= limit)?;
        self.contents.ask(&self.top, &object.id, |object, answers| {
            // A line break follows the content.
            let mut bytes = Vec::new();
            bytes.try_reserve(object.size as usize + 1)?;
            answers.take(object.size + 1).read_to_end(&mut bytes)?;
            bytes.pop();
            if bytes.len() as u64 == object.size { Ok(bytes) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
        })
    }

    /// A file's content, committed or not, with Unix line ends.
    pub fn text(&self, blob: &str) -> Option<String> {
        let text = match self.on_disk.borrow().get(blob) {
            None if blob == UNHASHED => return None,
            Some(path) => Files::default().text_within(&self.top, path, MAX_TEXT_BYTES).ok()?,
            None => decode(&self.bytes(blob, MAX_TEXT_BYTES)?).into_owned(),
        };
        Some(text.replace("\r\n", "\n"))
    }

    /// Whether committed content is absent from this clone.
    pub fn lacks(&self, blob: &str) -> bool {
        blob != UNHASHED && !self.on_disk.borrow().contains_key(blob) && self.find(blob).is_none()
    }

    /// Nothing if `tree` names no tree that is here.
    pub fn entries(&self, tree: &str) -> Option<Vec<Entry>> {
        let tree = self.find(tree).filter(|object| object.kind == "tree")?;
        let bytes = self.bytes(&tree.id, MAX_TREE_BYTES)?;
        let (mut rest, mut entries) = (&bytes[..], Vec::new());
        // Each entry is `MODE NAME`, a zero byte, and the hash in binary.
        while let Some(end) = memchr::memchr(0, rest) {
            let (hash, after) = rest[end + 1..].split_at_checked(tree.id.len() / 2)?;
            let label = String::from_utf8_lossy(&rest[..end]);
            let (mode, name) = label.split_once(' ')?;
            let id = hash.iter().map(|byte| format!("{byte:02x}")).collect();
            entries.push(Entry { name: name.to_owned(), id, mode: mode.to_owned() });
            rest = after;
        }
        Some(entries)
    }
}

pub(super) struct Batch {
    flag: &'static str,
    process: RefCell<Option<Process>>,
}

impl Batch {
    pub(super) fn new(flag: &'static str) -> Self {
        Self { flag, process: RefCell::default() }
    }

    /// `read` takes whatever follows the object's header.
    fn ask<T>(
        &self,
        top: &Path,
        name: &str,
        read: impl FnOnce(Object, &mut dyn BufRead) -> io::Result<T>,
    ) -> Option<T> {
        if name.contains(['\n', '\r', '\0']) {
            return None;
        }
        // Git exits on some absent objects of a partial clone. A process is kept only if it has answered.
        let mut process = self.process.take().or_else(|| Process::start(top, self.flag))?;
        let answer = match process.header(name).ok()? {
            Some(object) => Some(read(object, &mut process.answers).ok()?),
            None => None,
        };
        self.process.replace(Some(process));
        answer
    }
}

struct Process {
    child: Child,
    questions: ChildStdin,
    answers: BufReader<ChildStdout>,
}

impl Process {
    fn start(top: &Path, flag: &str) -> Option<Self> {
        let mut command = command(top);
        command.args(["cat-file", flag]).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().ok()?;
        Some(Self { questions: child.stdin.take()?, answers: BufReader::new(child.stdout.take()?), child })
    }

    fn header(&mut self, name: &str) -> io::Result<Option<Object>> {
        self.questions.write_all(format!("{name}\n").as_bytes())?;
        let mut line = String::new();
        if self.answers.read_line(&mut line)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let [id, kind, size] = line.split_whitespace().collect::<Vec<_>>()[..] else { return Ok(None) };
        Ok(size.parse().ok().map(|size| Object { id: id.to_owned(), kind: kind.to_owned(), size }))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
