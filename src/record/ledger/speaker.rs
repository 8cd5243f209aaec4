//! Who said or did something. Subagents work side by side, so each answers for what it did. The agent answers for all.

use super::{Ledger, Pos};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Speaker<'a> {
    Agent,
    Subagent(&'a str),
}

impl Ledger {
    pub fn speaker_at(&self, pos: Pos) -> Speaker<'_> {
        self.event(pos).subagent.as_deref().map_or(Speaker::Agent, |name| Speaker::Subagent(name))
    }

    pub fn answers_for(&self, speaker: Speaker, pos: Pos) -> bool {
        speaker == Speaker::Agent || speaker == self.speaker_at(pos)
    }
}
