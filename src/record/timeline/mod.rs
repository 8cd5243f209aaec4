//! A session as every agent's adapter delivers it. Nothing past this point knows an agent's format.

mod file_copy;
mod title;

pub use file_copy::FileCopy;

use jiff::Timestamp;
use serde::Serialize;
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
    /// When the record named another branch than before.
    pub branch_changes: Vec<Timestamp>,
    /// The repository's address, where the client records it.
    pub remote: Option<String>,
    /// The client's own title.
    pub title: Option<String>,
    pub client_version: Option<String>,
    /// The command that continues the session in its client.
    pub resume: Option<Vec<String>>,
    /// The option of that command which takes a prompt. Without one, the prompt is the last argument.
    pub prompt_option: Option<&'static str>,
    /// The models that the record names, in order of first use.
    pub models: Vec<String>,
    /// The pull requests that the client linked to the session.
    pub pull_requests: Vec<u32>,
    pub events: Vec<Event>,
    /// The client marks that the latest message is not the last of its turn.
    pub turn_goes_on: bool,
    /// The client kept the calls, and never their output or exit code.
    pub lacks_results: bool,
    /// Stored marks know the session by this.
    pub opening: Opening,
    pub warnings: Vec<String>,
    /// Record types that were skipped as unknown, with how many of each.
    pub unknown_records: BTreeMap<String, u32>,
}

/// The record with which the conversation began. What the client put before it does not count.
#[derive(Debug, Default, Clone)]
pub struct Opening {
    pub record: String,
    pub at: Option<Timestamp>,
}

impl Session {
    /// The command that continues the session in its client, starting with `prompt` where the client can take one.
    pub fn resume_with(&self, prompt: &str) -> Option<Vec<String>> {
        let mut words = self.resume.clone()?;
        // A leading space keeps a prompt from being read as an option, a slash command or a file.
        let is_plain = prompt.starts_with(char::is_alphanumeric);
        let prompt = if is_plain { prompt.to_owned() } else { format!(" {prompt}") };
        words.extend(self.prompt_option.map(str::to_owned));
        words.push(prompt);
        Some(words)
    }

    pub fn last_active(&self) -> Option<Timestamp> {
        self.events.iter().filter_map(|event| event.at).max()
    }
}

#[derive(Debug, Clone)]
pub struct Event {
    pub at: Option<Timestamp>,
    /// The source record's own id.
    pub record: Box<str>,
    /// Its name, behind a pointer of one word.
    pub subagent: Option<Arc<String>>,
    /// It is in a turn that the person rewound or rolled back.
    pub rewound: bool,
    pub kind: EventKind,
}

/// The large ones are boxed, since every event takes the room of the largest.
#[derive(Debug, Clone)]
pub enum EventKind {
    /// The person speaking, and nothing that a client injected.
    Prompt(String),
    Said(String),
    Command(Box<Command>),
    /// More of a command that had not ended.
    Followup(Box<Followup>),
    Edit(Box<Edit>),
    /// The agent looked at a file.
    Read {
        path: Box<str>,
        content: FileCopy,
        whole: bool,
    },
    Call(Box<Call>),
    /// What somebody else says happened. Nothing in this record shows it.
    Report {
        from: Reporter,
        text: String,
    },
    /// The project's instructions or an invoked skill's text, as the transcript shows them.
    Instructions(String),
    /// The client marked the end of a turn, or a Stop hook fired. Never a subagent's.
    TurnEnd,
    Opaque(Box<Opaque>),
    /// A record that could not be read, or that others cite and is gone.
    Gap {
        place: String,
    },
}

impl EventKind {
    pub fn call(tool: &str, about: String) -> Self {
        Self::Call(Box::new(Call { tool: tool.to_owned(), about }))
    }
}

/// A call that gives no other event: a search, a refused edit, the launch of a subagent whose work is here.
#[derive(Debug, Clone)]
pub struct Call {
    pub tool: String,
    /// Its main argument, such as a path or a pattern.
    pub about: String,
}

impl From<Command> for EventKind {
    fn from(command: Command) -> Self {
        Self::Command(Box::new(command))
    }
}

impl From<Edit> for EventKind {
    fn from(edit: Edit) -> Self {
        Self::Edit(Box::new(edit))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reporter {
    /// A subagent's result, or the notification that it has ended.
    Subagent,
    Teammate,
    /// A summary made at compaction, or a plan that was handed over.
    EarlierSession,
    /// A file that the person attached.
    Attachment,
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
    /// What the client saw it change in the work tree, at a step that is not known.
    pub changes: Vec<Edit>,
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
    pub before: Option<FileCopy>,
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
    pub what: Unseen,
    pub output: String,
    pub kind: OpaqueKind,
}

/// How a sentence names it. Each variant has a `step-…` message.
#[derive(Debug, Clone, Serialize)]
#[serde(tag = "step", rename_all = "kebab-case")]
pub enum Unseen {
    Tool { name: String },
    UnknownRecord { name: String },
    UnnamedHook,
    Skill,
    Extension,
    SlashCommand,
    ToolScript,
    BackgroundTask,
    LostSubagent,
    Teammate,
    LostCall,
    HistoryBeforeFork,
    CursorResults,
}

impl Unseen {
    /// What the transcript calls it, if anything.
    pub fn name(&self) -> &str {
        match self {
            Self::Tool { name } | Self::UnknownRecord { name } => name,
            _ => "",
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OpaqueKind {
    /// A tool, a hook or a record that we don't know.
    Tool,
    /// A tool that drives a browser or a device's screen.
    Browser,
    /// Something was done here, and the record of it is missing.
    LostCall,
    /// Another agent worked, and its transcript is missing.
    LostSubagent { may_edit: bool },
}

impl OpaqueKind {
    /// Whether it is a part of the transcript that should be there and is not.
    pub fn is_missing(self) -> bool {
        matches!(self, Self::LostCall | Self::LostSubagent { .. })
    }
}
