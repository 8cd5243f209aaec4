//! What may have verified the work, or changed the tree, out of our sight.

use super::{Pos, git};
use crate::base::paths;
use crate::record::runs::role::Role;
use crate::record::runs::{MayCheck, StepReading, looks_like_result};
use crate::record::shell::status::StepStatus;
use crate::record::timeline::{Command, Opaque, OpaqueKind, Origin, Unseen};
use serde::Serialize;

#[derive(Debug, Clone)]
pub struct BlindSpot {
    pub pos: Pos,
    pub kind: Blindness,
    pub what: Label,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Blindness {
    /// A tool or a script that we don't know.
    Tool,
    /// Code that the agent wrote on the spot.
    Throwaway,
    /// Its output looks like a result, and could not be read as one.
    ShowsResult,
    Browser,
    /// A client's hook that left nothing readable.
    Hook,
    /// A line that is damaged or gone. It may have been nothing.
    Gap,
    /// Something is known to have been done, and its record is missing.
    LostCall,
    LostSubagent {
        may_edit: bool,
    },
    /// A stash, a checkout or a reset.
    TreeMove,
}

impl Blindness {
    /// A part of the record is not there.
    pub fn is_missing(self) -> bool {
        matches!(self, Self::Gap | Self::LostCall | Self::LostSubagent { .. })
    }

    /// The agent chose to do it, and saw what came of it.
    pub fn is_agents_step(self) -> bool {
        matches!(self, Self::Tool | Self::Throwaway | Self::ShowsResult | Self::Browser)
    }
}

/// How a sentence names a blind spot. Its text is not yet safe to show.
#[derive(Debug, Clone, Serialize)]
#[serde(tag = "step", rename_all = "kebab-case")]
pub enum Label {
    Command {
        command: String,
    },
    Hook {
        command: String,
    },
    GitHook,
    InlineScript {
        program: String,
    },
    Log {
        path: String,
    },
    Damaged {
        place: String,
    },
    #[serde(untagged)]
    Unseen(Unseen),
}

impl BlindSpot {
    pub(super) fn of_opaque(pos: Pos, opaque: &Opaque) -> Self {
        let kind = match opaque.kind {
            OpaqueKind::Tool if looks_like_result(&opaque.output) => Blindness::ShowsResult,
            OpaqueKind::Tool => Blindness::Tool,
            OpaqueKind::Browser => Blindness::Browser,
            OpaqueKind::LostCall => Blindness::LostCall,
            OpaqueKind::LostSubagent { may_edit } => Blindness::LostSubagent { may_edit },
        };
        Self { pos, kind, what: Label::Unseen(opaque.what.clone()) }
    }

    pub(super) fn of_log(pos: Pos, path: &str) -> Self {
        Self { pos, kind: Blindness::ShowsResult, what: Label::Log { path: paths::name(path).to_owned() } }
    }

    pub(super) fn of_step(pos: Pos, reading: &StepReading, command: &Command) -> Option<Self> {
        // A commit whose output is missing may have run any hook.
        let hides_hooks =
            matches!(reading.role, Role::Hooked) && matches!(reading.status, StepStatus::Pending | StepStatus::Killed);
        let kind = match reading.checks {
            MayCheck::ShowsResult => Blindness::ShowsResult,
            _ if git::tree_move(&reading.step).is_some() => Blindness::TreeMove,
            _ if hides_hooks => Blindness::Tool,
            MayCheck::No => return None,
            _ if command.origin == Origin::Hook => Blindness::Hook,
            MayCheck::Throwaway => Blindness::Throwaway,
            MayCheck::Maybe => Blindness::Tool,
        };
        Some(Self { pos, kind, what: label(reading, command) })
    }
}

fn label(reading: &StepReading, command: &Command) -> Label {
    let words = &reading.step.words;
    let is_unparsed = words.first().is_none_or(|word| word.starts_with('('));
    match (&reading.role, command.origin) {
        (_, Origin::Hook) if command.text == "hook" => Label::Unseen(Unseen::UnnamedHook),
        (_, Origin::Hook) => Label::Hook { command: paths::name(&command.text).trim_matches('"').to_owned() },
        (Role::Inline, _) => Label::InlineScript { program: reading.step.program().to_owned() },
        (Role::Hooked, _) if git::tree_move(&reading.step).is_none() => Label::GitHook,
        _ if is_unparsed => Label::Command { command: command.text.clone() },
        _ => Label::Command { command: words.join(" ") },
    }
}
