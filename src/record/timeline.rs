//! A session as every agent's adapter delivers it. Nothing past this point knows an agent's format.

use jiff::Timestamp;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Debug, Default, Clone)]
pub struct Session {
    pub id: String,
    pub agent: &'static str,
    pub path: PathBuf,
    /// The folder where the session began, taken as its work tree. Empty when the transcript names none.
    pub cwd: String,
    pub branch: Option<String>,
    /// The client's own title.
    pub title: Option<String>,
    pub client_version: Option<String>,
    /// The command that continues the session in its client.
    pub resume: Option<Vec<String>>,
    pub events: Vec<Event>,
    pub warnings: Vec<String>,
    /// Record types that were skipped as unknown, with how many of each.
    pub unknown_records: BTreeMap<String, u32>,
}

impl Session {
    pub fn last_active(&self) -> Option<Timestamp> {
        self.events.iter().filter_map(|event| event.at).max()
    }

    pub fn display_title(&self) -> &str {
        let first_prompt = self.events.iter().find_map(|event| match &event.kind {
            EventKind::Prompt(text) => Some(text.as_str()),
            _ => None,
        });
        self.title.as_deref().or(first_prompt).unwrap_or("(no prompt)")
    }
}

#[derive(Debug, Clone)]
pub struct Event {
    pub at: Option<Timestamp>,
    /// The source record's own id.
    pub record: String,
    pub subagent: Option<Arc<str>>,
    pub kind: EventKind,
}

#[derive(Debug, Clone)]
pub enum EventKind {
    /// The person speaking, and nothing that a client injected.
    Prompt(String),
    Said(String),
    Command(Command),
    /// More of a command that had not ended.
    Followup(Followup),
    Edit(Edit),
    /// The agent looked at a file.
    Read {
        path: String,
        content: String,
        whole: bool,
    },
    Opaque(Opaque),
    /// A record that could not be read.
    Gap {
        place: String,
    },
}

#[derive(Debug, Default, Clone)]
pub struct Command {
    pub text: String,
    pub cwd: String,
    pub powershell: bool,
    pub origin: Origin,
    pub output: String,
    pub exit: Exit,
    /// What the client left out of `output`.
    pub cut: Cut,
    /// The name by which a `Followup` refers to this command.
    pub task: Option<String>,
    /// Where the client keeps the output of a background command.
    pub log: Option<String>,
    /// `output` is that of a log which the command wrote, read later.
    pub shows_log: bool,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    #[default]
    Agent,
    Person,
    Hook,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Exit {
    Code(i32),
    /// Not zero; the client did not keep the number.
    Error,
    /// It ended, and the client did not keep the code.
    Unrecorded,
    /// No end was seen.
    #[default]
    Pending,
    /// Timed out or interrupted.
    Killed,
    /// Denied or cancelled before it began.
    NotRun,
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Cut {
    pub start: bool,
    pub middle: bool,
    pub end: bool,
}

impl Cut {
    pub fn any(self) -> bool {
        self.start || self.middle || self.end
    }
}

#[derive(Debug, Clone)]
pub struct Followup {
    pub task: String,
    pub output: String,
    /// The output continues what came before, rather than repeating it.
    pub appends: bool,
    pub exit: Exit,
}

#[derive(Debug, Clone)]
pub struct Edit {
    pub path: String,
    pub delta: Delta,
    /// The whole file before the edit, where the client kept it.
    pub before: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Delta {
    Replace(Vec<Replacement>),
    Create(String),
    /// The whole file, which may have existed.
    Write(String),
    Append(String),
    /// A `sed` script, which needs the file's content to mean anything.
    Sed {
        script: String,
        extended: bool,
    },
    Delete,
    Move {
        to: String,
    },
    /// Put back as git has it.
    Restore,
    /// Changed, and that is all that is known.
    Unknown,
    /// The client saw that the file had changed, perhaps some steps earlier.
    Noticed,
}

#[derive(Debug, Default, Clone, PartialEq)]
pub struct Replacement {
    pub old: String,
    pub new: String,
    pub everywhere: bool,
    /// The first line that differs, counted from 1.
    pub line: Option<usize>,
}

/// Something happened that may have been a verification, and it can't be read.
#[derive(Debug, Clone)]
pub struct Opaque {
    pub what: String,
    pub output: String,
    /// It is a part of the transcript that should be there and is not.
    pub is_missing: bool,
}
