//! Reads a repository through the `git` program, which alone understands every kind of clone and index.
//!
//! It is kept from the network, from writing, and from running anything that the repository's settings name.

mod content;
mod diff;
mod log;
mod objects;
mod span;
mod uncommitted;

pub use diff::combine;
pub use objects::{Entry, Object};
pub use span::Span;
pub use uncommitted::UNHASHED;

use crate::judge::review::history::BlobId;
use objects::Batch;
use std::cell::RefCell;
use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

/// Git sets these for its hooks. They would outrank the folder that we name.
const OTHER_REPOSITORY: [&str; 5] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"];
const READ_ONLY: [(&str, &str); 5] = [
    ("GIT_NO_LAZY_FETCH", "1"),
    ("GIT_ALLOW_PROTOCOL", "none"),
    ("GIT_OPTIONAL_LOCKS", "0"),
    ("GIT_NO_REPLACE_OBJECTS", "1"),
    ("LC_ALL", "C"),
];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("git could not be run: {0}; install it, and put it on the PATH")]
    NotRun(#[from] std::io::Error),
    #[error("git: {0}")]
    Failed(String),
    #[error("{0} is not a commit of this repository; check the name, or fetch it")]
    NoSuchCommit(String),
    #[error("{0} is not in this shallow clone; fetch it, and run `git fetch --unshallow`")]
    NotInShallowClone(String),
    #[error("this clone is shallow, and lacks history that {0} needs; run `git fetch --unshallow`")]
    Shallow(String),
    #[error("this clone is partial, and lacks files that {0} needs; run `git log -p {0} > /dev/null` to fetch them")]
    Partial(String),
    #[error("files that {0} needs can't be read; run `git fsck`, or clone the repository again")]
    Damaged(String),
    #[error("there is no default branch (origin/HEAD, main or master); name a range, as in `sayso review trunk..HEAD`")]
    NoDefaultBranch,
    #[error("the current branch has no commit yet; commit first, or name a range")]
    NoCommit,
    #[error("this repository has no work tree; name a range, as in main..topic")]
    Bare,
    #[error("{0} has more than the limit of {1} commits; name a shorter range")]
    TooLong(String, usize),
}

pub struct Git {
    /// The top of the work tree, or a bare repository's own folder.
    top: PathBuf,
    is_bare: bool,
    contents: Batch,
    headers: Batch,
    /// Uncommitted files, whose content git does not hold.
    on_disk: RefCell<HashMap<BlobId, PathBuf>>,
}

impl Git {
    /// The repository that `folder` is in.
    pub fn open(folder: &Path) -> Result<Self, Error> {
        let ask = |question: &str| checked(run(command(folder).args(["rev-parse", question]), &[])?).map(line);
        let is_bare = ask("--is-inside-work-tree")? != "true";
        let top = ask(if is_bare { "--absolute-git-dir" } else { "--show-toplevel" })?;
        Ok(Self { is_bare, ..Self::objects_of(Path::new(&top)) })
    }

    /// For reading refs and objects alone, which needs no question to git first.
    pub fn objects_of(top: &Path) -> Self {
        Self {
            top: top.to_owned(),
            is_bare: true,
            contents: Batch::new("--batch"),
            headers: Batch::new("--batch-check"),
            on_disk: RefCell::default(),
        }
    }

    pub fn top(&self) -> &Path {
        &self.top
    }

    pub fn is_bare(&self) -> bool {
        self.is_bare
    }

    /// Nothing on a detached head.
    pub fn branch(&self) -> Option<String> {
        self.output(&["symbolic-ref", "--quiet", "--short", "HEAD"]).ok().map(line)
    }

    /// Each ref that matches a pattern, as its target and its name.
    pub fn refs(&self, patterns: &[&str]) -> Result<Vec<(String, String)>, Error> {
        let lines = self.lines(&[&["for-each-ref", "--format=%(objectname) %(refname)"], patterns].concat())?;
        let pairs = lines.iter().filter_map(|line| line.split_once(' '));
        Ok(pairs.map(|(target, name)| (target.to_owned(), name.to_owned())).collect())
    }

    /// Why objects that `range` needs are not there.
    pub fn lacks_objects(&self, range: &str) -> Error {
        let is_partial = self.output(&["config", "--get-regexp", r"^(remote\..*\.promisor|extensions\.partialclone)$"]);
        if is_partial.is_ok() { Error::Partial(range.to_owned()) } else { Error::Damaged(range.to_owned()) }
    }

    fn output(&self, arguments: &[&str]) -> Result<Vec<u8>, Error> {
        checked(run(command(&self.top).args(arguments), &[])?)
    }

    fn lines(&self, arguments: &[&str]) -> Result<Vec<String>, Error> {
        Ok(String::from_utf8_lossy(&self.output(arguments)?).lines().map(str::to_owned).collect())
    }
}

fn command(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(folder).args(["-c", "core.fsmonitor=false"]).envs(READ_ONLY);
    for variable in OTHER_REPOSITORY {
        command.env_remove(variable);
    }
    command
}

fn run(command: &mut Command, input: &[u8]) -> Result<Output, Error> {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
    let stdin = child.stdin.take();
    // Git answers while it reads, so writing all of a long input first would block both sides.
    std::thread::scope(|scope| {
        scope.spawn(move || stdin.map(|mut stdin| stdin.write_all(input)));
        Ok(child.wait_with_output()?)
    })
}

fn checked(output: Output) -> Result<Vec<u8>, Error> {
    const MAX_MESSAGE_COLUMNS: usize = 400;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let message = String::from_utf8_lossy(&output.stderr);
    Err(Error::Failed(crate::base::text::one_line(message.trim_start_matches("fatal: "), MAX_MESSAGE_COLUMNS)))
}

fn line(output: Vec<u8>) -> String {
    String::from_utf8_lossy(&output).trim_end_matches(['\r', '\n']).to_owned()
}
