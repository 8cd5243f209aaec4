//! The command line. Help, completions and the man page all come from these definitions.

mod audit;
mod context;
mod demo;
mod doctor;
mod explain;
mod hook;
mod manual;
mod rules;
mod stats;
mod verify;

pub use context::Context;

use crate::verdict::parse_id;
use clap::{Args, Parser, Subcommand};
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

/// Shows what a coding agent said beside what really happened.
///
/// With no command, opens the browser on your recent sessions.
#[derive(Parser)]
#[command(name = "sayso", version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    places: Places,
}

/// Where sessions are looked for.
#[derive(Args, Clone, Default)]
pub struct Places {
    /// Only this agent's sessions
    #[arg(long, value_name = "NAME", value_parser = agent_names())]
    pub agent: Option<String>,
    /// Also search this folder; its transcripts are known by their content (repeatable)
    #[arg(long = "root", value_name = "DIR")]
    pub roots: Vec<PathBuf>,
}

#[derive(Subcommand)]
enum Command {
    /// Judge sessions and print what was found
    Audit(audit::AuditArgs),
    /// Add up what was claimed and what stood behind it
    Stats(stats::StatsArgs),
    /// Dismiss a finding as a false alarm
    Dismiss {
        #[arg(value_name = "FINDING-ID", value_parser = |id: &str| parse_id(id).ok_or("a finding's id is 16 hexadecimal digits, as `sayso audit` shows it"))]
        id: u64,
        /// Restore it instead
        #[arg(long)]
        undo: bool,
    },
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
    /// Install or remove the hooks for Claude Code
    #[command(subcommand)]
    Hook(hook::HookCommand),
    /// Open the browser on a made-up history
    Demo {
        /// Print its audit as JSON instead
        #[arg(long)]
        json: bool,
    },
    /// Say what a check means, when it is caught and when it stays silent
    Explain { check: Option<crate::checks::Check> },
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

/// Why a command stopped. It is exit status 2, unless the reader has just closed the pipe.
pub type Error = Box<dyn std::error::Error + Send + Sync>;

fn agent_names() -> impl clap::builder::TypedValueParser<Value = String> {
    use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
    let names = crate::source::ADAPTERS.iter().map(|adapter| PossibleValue::new(adapter.name).aliases(adapter.aliases));
    PossibleValuesParser::new(names).map(|given| {
        let adapter = crate::source::ADAPTERS.iter().find(|adapter| adapter.aliases.contains(&given.as_str()));
        adapter.map_or(given, |adapter| adapter.name.to_owned())
    })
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

/// Standard output, with colours only where they will be shown.
pub fn stdout() -> impl Write {
    std::io::BufWriter::with_capacity(1 << 16, anstream::stdout())
}

/// The columns that text may fill.
fn width() -> usize {
    let size = std::io::IsTerminal::is_terminal(&std::io::stdout()).then(crossterm::terminal::size);
    size.and_then(Result::ok).filter(|&(columns, _)| columns > 0).map_or(100, |(columns, _)| columns.min(100).into())
}

/// Unlike `eprintln!`, it survives a closed pipe.
pub fn tell(message: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "sayso: {}", crate::text::safe(&message.to_string()));
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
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
        Some(Command::Dismiss { id, undo }) => dismiss(id, undo),
        None => crate::dirs::Dirs::from_env().map_err(Error::from).and_then(|dirs| crate::tui::run(dirs, &cli.places)),
    };
    result.unwrap_or_else(|error| match error.downcast_ref::<std::io::Error>() {
        Some(error) if error.kind() == std::io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        _ => {
            tell(error);
            ExitCode::from(2)
        }
    })
}

fn dismiss(id: u64, undo: bool) -> Result<ExitCode, Error> {
    let changed = crate::store::Store::open(&crate::dirs::Dirs::from_env()?)?.set_dismissed(id, !undo)?;
    let state = match (undo, changed) {
        (false, true) => "dismissed",
        (false, false) => "was already dismissed",
        (true, true) => "restored",
        (true, false) => "was not dismissed",
    };
    writeln!(std::io::stdout(), "{} {state}", crate::verdict::id_text(id))?;
    Ok(ExitCode::SUCCESS)
}
