//! `sayso hook`: installing the hooks, and the entry points that Claude Code calls.

use super::{Context, Error, Places};
use crate::host::dirs::Dirs;
use crate::ui::hook::{self, Modes, settings};
use clap::Subcommand;
use serde_json::{Value, json};
use std::io::Write;
use std::process::ExitCode;

#[derive(Subcommand)]
pub enum HookCommand {
    /// Add sayso's hooks to Claude Code's settings, in exactly the modes given
    Install {
        /// Edit this project's .claude/settings.local.json, not the user's settings
        #[arg(long)]
        project: bool,
        /// Send a caught finding back to the agent, at most twice
        #[arg(long)]
        block: bool,
        /// Take a trailing `| tail`, `| head` or `| grep` off test commands
        #[arg(long)]
        keep_results: bool,
    },
    /// Take sayso's hooks out of Claude Code's settings
    Uninstall {
        /// Edit this project's .claude/settings.local.json, not the user's settings
        #[arg(long)]
        project: bool,
    },
    #[command(hide = true)]
    Stop {
        #[arg(long)]
        block: bool,
    },
    #[command(hide = true)]
    PreToolUse,
}

pub fn run(command: &HookCommand) -> Result<ExitCode, Error> {
    match *command {
        HookCommand::Install { project, block, keep_results } => {
            edit(project, Modes { stop: true, block, keep_results })?;
        }
        HookCommand::Uninstall { project } => edit(project, Modes::default())?,
        // Exit status 2 would block the agent, so the entry points never fail.
        HookCommand::Stop { block } => {
            let stop = || hook::stop::answer(&input()?, block, &Context::new(&Places::default())?, std::io::stdout());
            if let Err(error) = stop() {
                let message = crate::base::text::one_line(&format!("sayso could not judge this session: {error}"), 400);
                let _ = writeln!(std::io::stdout(), "{}", json!({"systemMessage": message}));
            }
        }
        HookCommand::PreToolUse => {
            if let Some(answer) = input().ok().and_then(|input| hook::keep_results::answer(&input)) {
                let _ = writeln!(std::io::stdout(), "{answer}");
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn input() -> Result<Value, Error> {
    serde_json::from_reader(std::io::stdin().lock()).map_err(|error| format!("the hook's input: {error}").into())
}

fn edit(in_project: bool, modes: Modes) -> Result<(), Error> {
    let file = match in_project {
        true => settings::project_file(&std::env::current_dir()?),
        false => settings::user_file(&Dirs::from_env()?.home),
    };
    let shown = crate::base::text::one_line(&file.to_string_lossy(), 400);
    let changed = settings::set(&file, modes).map_err(|error| format!("{shown} was left alone: {error}"))?;
    let message = match (modes.stop, changed) {
        (true, true) => format!("installed in {shown}: {modes}"),
        (true, false) => format!("already installed in {shown}: {modes}"),
        (false, true) => format!("removed from {shown}"),
        (false, false) => format!("not installed in {shown}; nothing changed"),
    };
    Ok(writeln!(std::io::stdout(), "{message}")?)
}
