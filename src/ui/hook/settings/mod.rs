//! Puts sayso's hooks into an agent's settings and takes them out, and changes nothing that sayso did not write.

mod command;
pub mod file;
mod hooks_json;
mod layout;
mod opencode;
pub mod program;

use super::agent::Agent;
use super::{Error, Modes};
use command::{Call, HookCommand};
use layout::Layout;
use std::path::{Path, PathBuf};

/// The hooks that sayso wrote into one file.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Installed {
    pub program: String,
    pub modes: Modes,
}

/// What one settings file holds of sayso.
#[derive(Debug, Default)]
pub struct Found {
    pub installed: Option<Installed>,
    /// Where the Stop hook is.
    pub place: Place,
    /// Lines of the user's own that call sayso's Stop hook.
    pub wrappers: Vec<String>,
}

/// A place in an event's list, counted from 0.
#[derive(Debug, Default, Clone, Copy)]
pub struct Place {
    pub entry: usize,
    pub within_entry: usize,
}

pub fn read(agent: Agent, path: &Path) -> Result<Found, Error> {
    let text = file::read(path)?.unwrap_or_default();
    match Layout::of(agent) {
        Some(layout) => hooks_json::read(&text, &layout),
        None => Ok(Found { installed: opencode::read(&text)?, ..Found::default() }),
    }
}

/// A change to one file that has been worked out but not made. No text means no file.
pub struct Change {
    pub path: PathBuf,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Change {
    /// The change after which the file holds exactly the `wanted` hooks of sayso's, or none.
    pub fn plan(agent: Agent, path: &Path, wanted: Option<&Installed>) -> Result<Self, Error> {
        let before = file::read(path)?;
        let mut after = match Layout::of(agent) {
            Some(layout) => hooks_json::edit(before.as_deref(), &layout, wanted)?,
            None => opencode::edit(before.as_deref(), wanted)?,
        };
        // A link is the user's, so the file behind it is emptied instead.
        if after.is_none() && before.is_some() && path.is_symlink() {
            after = Some(if agent == Agent::OpenCode { "" } else { hooks_json::NO_HOOKS }.to_owned());
        }
        Ok(Self { path: path.to_owned(), before, after })
    }

    pub fn is_needed(&self) -> bool {
        self.before != self.after
    }

    pub fn make(&self) -> Result<(), Error> {
        if !self.is_needed() {
            return Ok(());
        }
        // `init` waits for an answer between the plan and the change, and clients rewrite their settings.
        if file::read(&self.path)? != self.before {
            return Err("something else has just changed it; try again".into());
        }
        match &self.after {
            Some(text) => Ok(crate::host::dirs::replace_file(&self.path, text)?),
            None => Ok(std::fs::remove_file(&self.path)?),
        }
    }
}

impl Installed {
    fn command(&self, call: Call) -> HookCommand {
        HookCommand { program: self.program.clone(), call }
    }

    /// Nothing without a Stop hook, which every install has.
    fn from_commands(commands: &[HookCommand]) -> Option<Self> {
        let keep_results = commands.iter().any(|command| command.call == Call::KeepResults);
        commands.iter().find_map(|command| match command.call {
            Call::Stop(send_back) => {
                Some(Self { program: command.program.clone(), modes: Modes { send_back, keep_results } })
            }
            Call::KeepResults | Call::Log => None,
        })
    }
}
