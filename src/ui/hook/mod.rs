//! Hooks for each agent. They call the engine and decide no verdict.

pub mod agent;
pub mod cursor_log;
pub mod health;
pub mod install;
pub mod keep_results;
mod message;
pub mod protocol;
mod send_back;
mod session;
pub mod settings;
pub mod stop;

use crate::ui::context::Error;

/// What an installed hook does besides telling the person of new findings.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub struct Modes {
    pub send_back: SendBack,
    pub keep_results: bool,
}

/// When the agent is sent back to work.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, clap::Args)]
pub struct SendBack {
    /// Send a caught finding back to the agent, at most twice
    #[arg(long)]
    pub block: bool,
    /// Send the agent back, at most twice, when a turn that edited code ends without passing tests
    #[arg(long)]
    pub require_green: bool,
}

impl SendBack {
    pub fn is_ever(self) -> bool {
        self.block || self.require_green
    }
}

impl std::fmt::Display for Modes {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let extras = [
            (self.send_back.block, "sends caught findings back to the agent"),
            (self.send_back.require_green, "requires passing tests after edits"),
            (self.keep_results, "keeps test results"),
        ];
        out.write_str("reports new findings at each stop")?;
        for (_, extra) in extras.iter().filter(|(is_on, _)| *is_on) {
            write!(out, ", {extra}")?;
        }
        Ok(())
    }
}
