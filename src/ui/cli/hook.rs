//! `sayso hook`: installing the hooks, and the entry points that the agents call.

use super::Error;
use crate::host::dirs::Dirs;
use crate::host::project::Project;
use crate::ui::hook::agent::Agent;
use crate::ui::hook::health::Setup;
use crate::ui::hook::install::{Installer, Scope};
use crate::ui::hook::stop::catching_panics;
use crate::ui::hook::{Modes, SendBack, cursor_log, keep_results, protocol, stop};
use clap::{Args, Subcommand};
use std::io::{Write, stdin, stdout};
use std::process::ExitCode;

#[derive(Subcommand)]
pub enum HookCommand {
    /// Add sayso's hooks to an agent's settings, in exactly the modes given
    Install {
        #[command(flatten)]
        target: Target,
        #[command(flatten)]
        send_back: SendBack,
        /// Take a trailing `| tail`, `| head` or `| grep` off test commands (Claude Code only)
        #[arg(long)]
        keep_results: bool,
    },
    /// Take sayso's hooks out of an agent's settings
    Uninstall(Target),
    /// Judge the session that just stopped, from the hook input on standard input
    #[command(hide = true)]
    Stop(StopArgs),
    #[command(hide = true)]
    PreToolUse,
    #[command(hide = true)]
    Log,
}

/// Whose settings are edited.
#[derive(Args)]
pub struct Target {
    /// The agent
    #[arg(long, value_name = "NAME", value_enum, default_value_t)]
    agent: Agent,
    /// Edit this project's settings, not the user's
    #[arg(long)]
    project: bool,
}

#[derive(Args)]
pub struct StopArgs {
    #[command(flatten)]
    send_back: SendBack,
    /// Wrong usage would exit with 2, which every client takes for a block.
    #[arg(hide = true, trailing_var_arg = true, allow_hyphen_values = true)]
    unknown: Vec<String>,
}

/// The entry points never fail, for the same reason.
pub fn run(command: &HookCommand) -> Result<ExitCode, Error> {
    match command {
        HookCommand::Install { target, send_back, keep_results } => {
            edit(target, Some(Modes { send_back: *send_back, keep_results: *keep_results }))?;
        }
        HookCommand::Uninstall(target) => edit(target, None)?,
        HookCommand::Stop(arguments) => stop::run(arguments.send_back(), stdin().lock(), &mut stdout()),
        HookCommand::PreToolUse => catching_panics(keep_results).unwrap_or_else(super::tell),
        HookCommand::Log => catching_panics(log).unwrap_or_else(super::tell),
    }
    Ok(ExitCode::SUCCESS)
}

impl StopArgs {
    fn send_back(&self) -> Result<SendBack, Error> {
        match self.unknown.first() {
            Some(word) => Err(format!("`sayso hook stop` does not take `{word}`").into()),
            None => Ok(self.send_back),
        }
    }
}

/// With no modes, the hooks are removed.
fn edit(target: &Target, modes: Option<Modes>) -> Result<(), Error> {
    let (dirs, project) = (Dirs::from_env()?, Project::of(&std::env::current_dir()?));
    let installer = Installer {
        setup: Setup { agent: target.agent, home: &dirs.home, project: &project },
        scope: if target.project { Scope::Project } else { Scope::User },
    };
    match modes {
        Some(modes) => installer.install(&installer.plan(Some(modes))?, modes, &mut stdout()),
        None => installer.uninstall(&mut stdout()),
    }
}

fn keep_results() -> Result<(), Error> {
    if let Some(answer) = keep_results::answer(&protocol::read_input(stdin().lock())?) {
        writeln!(stdout(), "{answer}")?;
    }
    Ok(())
}

fn log() -> Result<(), Error> {
    cursor_log::append(&Dirs::from_env()?, &protocol::read_input(stdin().lock())?)
}
