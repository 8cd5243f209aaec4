//! `sayso hook`: installing the hooks, and the entry points that the agents call.

use super::{Context, Error, Places};
use crate::base::text::one_line;
use crate::host::dirs::Dirs;
use crate::ui::hook::agent::Agent;
use crate::ui::hook::settings::{self, Change, Installed, program};
use crate::ui::hook::{self, Modes, SendBack};
use clap::{Args, Subcommand};
use serde_json::{Value, json};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const WIDEST_PATH: usize = 400;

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
    #[command(hide = true)]
    Stop(SendBack),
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

pub fn run(command: &HookCommand) -> Result<ExitCode, Error> {
    match *command {
        HookCommand::Install { ref target, send_back, keep_results } => {
            install(target, Modes { send_back, keep_results })?;
        }
        HookCommand::Uninstall(ref target) => uninstall(target)?,
        HookCommand::Log => {}
        // Exit status 2 would block the agent, so the entry points never fail.
        HookCommand::Stop(SendBack { block, .. }) => {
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

impl Target {
    fn file(&self) -> Result<PathBuf, Error> {
        if self.project {
            Ok(self.agent.project_file(&crate::host::project::project_root(&std::env::current_dir()?)))
        } else {
            Ok(self.agent.user_file(&Dirs::from_env()?.home))
        }
    }
}

fn install(target: &Target, modes: Modes) -> Result<(), Error> {
    if modes.keep_results && target.agent != Agent::ClaudeCode {
        return Err("--keep-results works in Claude Code only".into());
    }
    let file = target.file()?;
    let changed = set(target.agent, &file, Some(&Installed { program: program::lasting_path()?, modes }))?;
    let state = if changed { "installed" } else { "already installed" };
    writeln!(std::io::stdout(), "{state} in {}: {modes}", shown(&file))?;
    mention_wrappers(target.agent, &file)
}

fn uninstall(target: &Target) -> Result<(), Error> {
    let file = target.file()?;
    if set(target.agent, &file, None)? {
        writeln!(std::io::stdout(), "removed from {}", shown(&file))?;
    } else {
        writeln!(std::io::stdout(), "not installed in {}; nothing changed", shown(&file))?;
    }
    mention_wrappers(target.agent, &file)
}

/// Tells whether the file changed.
fn set(agent: Agent, file: &Path, wanted: Option<&Installed>) -> Result<bool, Error> {
    let made = Change::plan(agent, file, wanted).and_then(|change| change.make().map(|()| change.is_needed()));
    made.map_err(|error| format!("{} was left alone: {error}", shown(file)).into())
}

fn mention_wrappers(agent: Agent, file: &Path) -> Result<(), Error> {
    for line in settings::read(agent, file)?.wrappers {
        writeln!(std::io::stdout(), "Your own hook `{}` also calls sayso, and stays.", one_line(&line, WIDEST_PATH))?;
    }
    Ok(())
}

fn shown(file: &Path) -> String {
    one_line(&file.to_string_lossy(), WIDEST_PATH)
}
