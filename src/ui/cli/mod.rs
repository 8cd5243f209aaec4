//! The command line. Help, completions and the man page all come from these definitions.

mod audit;
mod demo;
mod dismiss;
mod doctor;
mod explain;
mod hook;
mod init;
mod manual;
mod mute;
mod open;
pub mod review;
mod rules;
mod search;
mod stats;
mod values;
mod verify;

use crate::ui::context::{Context, Error, Places};
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, Subcommand};
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

/// Shows what a coding agent said beside what really happened.
///
/// With no command, opens the browser on your recent sessions.
#[derive(Parser)]
#[command(name = "sayso", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    places: Places,
    /// The language of findings, reports and the browser
    #[arg(long, global = true, value_parser = values::lang())]
    lang: Option<crate::host::language::Lang>,
}

#[derive(Subcommand)]
enum Command {
    /// Judge sessions and print what was found
    Audit(audit::AuditArgs),
    /// Add up what was claimed and what stood behind it
    Stats(stats::StatsArgs),
    /// Dismiss a finding as a false alarm
    Dismiss(dismiss::DismissArgs),
    /// Set a check's suspicious findings aside in this repository
    Mute(mute::MuteArgs),
    /// Open the browser at a session or a finding
    Open(open::OpenArgs),
    /// Find text in any session
    Search(search::SearchArgs),
    /// Say whether this branch is verified, and what to look at
    Review(review::ReviewArgs),
    /// Set sayso up in this repository: commands to verify with, and the agents' hooks
    Init(init::InitArgs),
    /// Run this project's registered commands, or change which they are
    Verify(verify::VerifyArgs),
    /// Run one approved command and leave a receipt
    Run(verify::RunArgs),
    /// Approve a program, with these first arguments, for this project
    Allow(rules::AllowArgs),
    /// Forbid a program, with these first arguments, for this project
    Deny(rules::DenyArgs),
    /// Show every attempt to run something, whether it ran or not
    Log(verify::LogArgs),
    /// Install or remove sayso's hooks in an agent
    #[command(subcommand)]
    Hook(hook::HookCommand),
    /// Open the browser on a made-up history
    Demo {
        /// Print its audit as JSON instead
        #[arg(long)]
        json: bool,
    },
    /// Say what a check means, when it is caught and when it stays silent
    Explain {
        #[arg(value_parser = values::check())]
        check: Option<crate::judge::checks::Check>,
    },
    /// Show the folders searched, what was not understood, the hooks, and where sayso keeps its files
    Doctor(Places),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man {
        /// Write it into this folder instead, with a page for each command
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
}

/// `7d`, `12h` or a date, as the moment from which to count.
pub fn since(text: &str) -> Result<jiff::Timestamp, String> {
    let now = jiff::ZonedDateTime::now();
    let ago = text.parse::<jiff::Span>().and_then(|span| now.checked_sub(span.abs()));
    let date = || text.parse::<jiff::civil::Date>().and_then(|date| date.to_zoned_datetime(now.time_zone().clone()));
    ago.or_else(|_| date())
        .map(|moment| moment.timestamp())
        .map_err(|_| "give a span such as 30m, 12h, 7d or 2w, or a date such as 2026-01-31".into())
}

/// Standard output, with secrets masked, and with colours only where they will be shown.
pub fn stdout() -> impl Write {
    crate::base::text::Masked::new(anstream::stdout())
}

/// The columns that text may fill.
fn width() -> usize {
    let size = std::io::IsTerminal::is_terminal(&std::io::stdout()).then(crossterm::terminal::size);
    size.and_then(Result::ok).filter(|&(columns, _)| columns > 0).map_or(100, |(columns, _)| columns.min(100).into())
}

/// Unlike `eprintln!`, it survives a closed pipe.
pub fn tell(message: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "sayso: {}", crate::base::text::safe(&message.to_string()));
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    if cli.command.is_some() && (cli.places.agent.is_some() || !cli.places.roots.is_empty()) {
        Cli::command().error(ErrorKind::ArgumentConflict, "--agent and --root go after the command").exit();
    }
    super::messages::choose(cli.lang);
    let result = match cli.command {
        Some(Command::Audit(arguments)) => audit::run(&arguments),
        Some(Command::Stats(arguments)) => stats::run(&arguments),
        Some(Command::Demo { json }) => demo::run(json),
        Some(Command::Explain { check }) => explain::run(check),
        Some(Command::Doctor(places)) => doctor::run(&places),
        Some(Command::Completions { shell }) => manual::completions(shell),
        Some(Command::Man { out }) => manual::man(out.as_deref()),
        Some(Command::Verify(arguments)) => verify::verify(&arguments),
        Some(Command::Run(arguments)) => verify::run(&arguments),
        Some(Command::Allow(arguments)) => rules::allow(&arguments),
        Some(Command::Deny(arguments)) => rules::deny(&arguments),
        Some(Command::Log(arguments)) => verify::log(&arguments),
        Some(Command::Hook(command)) => hook::run(&command),
        Some(Command::Dismiss(arguments)) => dismiss::run(&arguments),
        Some(Command::Mute(arguments)) => mute::run(&arguments),
        Some(Command::Open(arguments)) => open::run(&arguments),
        Some(Command::Search(arguments)) => search::run(&arguments),
        Some(Command::Review(arguments)) => review::run(&arguments),
        Some(Command::Init(arguments)) => init::run(&arguments),
        None => crate::host::dirs::Dirs::from_env()
            .map_err(Error::from)
            .and_then(|dirs| crate::ui::tui::run(dirs, &cli.places)),
    };
    result.unwrap_or_else(|error| match error.downcast_ref::<std::io::Error>() {
        Some(error) if error.kind() == std::io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        _ => {
            tell(error);
            ExitCode::from(2)
        }
    })
}
