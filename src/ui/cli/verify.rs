//! `sayso verify`, `run` and `log`.

use super::rules::{self, Given, KindArg, Words};
use super::{Error, tell};
use crate::host::gate::{Conclusion, Control, DEFAULT_TIMEOUT, Execution, Gate, List, Permit, Report, Spec, Via};
use crate::host::project::Project;
use crate::host::store::Store;
use clap::{Args, Subcommand};
use serde_json::{Value, json};
use std::io::{IsTerminal, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

const LONGEST_TIMEOUT: u64 = 24 * 60 * 60;

#[derive(Args)]
#[command(args_conflicts_with_subcommands = true)]
pub struct VerifyArgs {
    #[command(subcommand)]
    action: Option<Action>,
    #[command(flatten)]
    limit: Limit,
    /// Print JSON; the commands' output goes to stderr
    #[arg(long)]
    json: bool,
}

#[derive(Subcommand)]
enum Action {
    /// Register a command for this project, which approves it
    Add {
        #[command(flatten)]
        kind: KindArg,
        #[command(flatten)]
        given: Given,
    },
    /// Remove a registered command
    Remove(Given),
    /// Show this project's registered commands, and its allow and deny rules
    List,
}

#[derive(Args)]
struct Limit {
    /// End a command after this long (at most a day)
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_TIMEOUT.as_secs())]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=LONGEST_TIMEOUT))]
    timeout: u64,
}

#[derive(Args)]
pub struct RunArgs {
    #[command(flatten)]
    limit: Limit,
    #[command(flatten)]
    given: Given,
}

#[derive(Args)]
pub struct LogArgs {
    /// Only the current project's
    #[arg(long)]
    here: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Limit {
    /// Calls `work` with Ctrl-C as its cancel flag. A reader that goes away does not stop the command.
    fn within<T>(&self, mut out: impl Write, work: impl FnOnce(&mut Control) -> T) -> std::io::Result<T> {
        let cancel = Arc::new(AtomicBool::new(false));
        #[cfg(unix)]
        for signal in signal_hook::consts::TERM_SIGNALS.iter().chain(&[signal_hook::consts::SIGHUP]) {
            signal_hook::flag::register(*signal, Arc::clone(&cancel))?;
        }
        let mut output = |text: &str| drop(out.write_all(text.as_bytes()));
        Ok(work(&mut Control { timeout: Duration::from_secs(self.timeout), cancel: &cancel, output: &mut output }))
    }
}

/// A closed pipe must not turn a failure into success.
fn finish(text: &str, status: u8) -> Result<ExitCode, Error> {
    match rules::say(text) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::from(status)),
    }
}

pub fn verify(arguments: &VerifyArgs) -> Result<ExitCode, Error> {
    let gate = rules::open()?;
    match &arguments.action {
        Some(Action::Add { kind, given }) => return rules::add(&gate, List::Verify, given, kind.kind),
        Some(Action::Remove(given)) => return rules::remove(&gate, List::Verify, given),
        Some(Action::List) => return rules::list(&gate),
        None => {}
    }
    let out: Box<dyn Write> = if arguments.json { Box::new(std::io::stderr()) } else { Box::new(std::io::stdout()) };
    let report = arguments.limit.within(out, |control| gate.verify(Via::Verify, control))??;
    let status = match report.outcome() {
        Conclusion::Passed => 0,
        Conclusion::Failed => 1,
        Conclusion::Refused => 2,
        Conclusion::Skipped | Conclusion::Busy | Conclusion::Empty | Conclusion::Unknown => 3,
    };
    let text = match &report {
        _ if arguments.json => format!("{:#}", report_json(&report)),
        Report::Skipped => format!("{}\nRegister one with `sayso verify add -- PROGRAM [ARG]...`.", report.line()),
        _ => report.line(),
    };
    finish(&text, status)
}

fn report_json(report: &Report) -> Value {
    let command = |ran: &Execution| {
        let runs = ran.runs().0;
        json!({
            "command": ran.shown, "cwd": crate::base::text::safe(&ran.dir), "outcome": ran.outcome, "ran": ran.ran,
            "kind": ran.kind.or(runs.first().map(|run| run.kind)), "exit": ran.exit, "ending": ran.ending,
            "output": ran.output, "output_cut": ran.output_cut,
        })
    };
    let commands = if let Report::Done(receipt) = report { &receipt.commands[..] } else { &[] };
    let receipt = report.receipt();
    json!({
        "schema": 1, "outcome": report.outcome(), "commands": commands.iter().map(command).collect::<Vec<_>>(),
        "tree": receipt.map(|receipt| &receipt.tree), "content": receipt.map(|receipt| &receipt.content),
        "receipt": receipt.map(|receipt| &receipt.id),
    })
}

pub fn run(arguments: &RunArgs) -> Result<ExitCode, Error> {
    let gate = rules::open()?;
    let spec = arguments.given.admit(&gate, Words::Command, Via::Run)?;
    let not_approved = || {
        let (shown, rule) = (spec.shown(), spec.as_arguments());
        format!(
            "not run: `{shown}` is not approved for this project.\nThe user can approve it with: sayso allow {rule}"
        )
    };
    let mut permit = gate.permit(&spec)?;
    if permit.is_none() && std::io::stdin().is_terminal() && std::io::stderr().is_terminal() {
        permit = ask(&gate, &spec)?;
        if permit.is_none() {
            gate.decline(&spec, Via::Run)?;
            return Err(not_approved().into());
        }
    }
    let receipt = arguments.limit.within(std::io::stdout(), |control| gate.run(&spec, permit, control))??;
    match &receipt.commands[0] {
        only if only.ran => finish(&receipt.line(), u8::try_from(only.status).unwrap_or(1)),
        only if only.outcome == Conclusion::Refused => Err(not_approved().into()),
        only => Err(format!("not run: `{}`: {}", only.shown, only.ending).into()),
    }
}

fn ask(gate: &Gate, spec: &Spec) -> Result<Option<Permit>, Error> {
    let shown = spec.shown();
    write!(
        std::io::stderr(),
        "No rule allows this command:\n\n    {shown}\n\n  \
         o  once\n  a  always: saves the rule `{shown}`, which also allows further arguments\n  n  no\n\n\
         Run it? [once/always/No] "
    )?;
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer)?;
    Ok(match answer.trim().to_lowercase().as_str() {
        "o" | "once" => Some(gate.approve(spec, false)?),
        "a" | "always" => {
            let permit = gate.approve(spec, true)?;
            tell(format_args!("saved: sayso allow {}", spec.as_arguments()));
            Some(permit)
        }
        _ => None,
    })
}

pub fn log(arguments: &LogArgs) -> Result<ExitCode, Error> {
    let here = arguments.here.then(std::env::current_dir).transpose()?.map(|dir| Project::of(&dir));
    let store = Store::open_existing(&rules::checked_dirs()?)?;
    let attempts = store.map(|store| store.attempts(here.as_ref())).transpose()?.unwrap_or_default();
    let mut out = super::stdout();
    if arguments.json {
        writeln!(out, "{:#}", json!({"schema": 1, "attempts": attempts}))?;
    } else if attempts.is_empty() {
        writeln!(out, "Nothing has been attempted. `sayso verify` and `sayso run` are logged here.")?;
    } else {
        let zone = jiff::tz::TimeZone::system();
        for (index, group) in attempts.chunk_by(|one, next| one.project == next.project).enumerate() {
            writeln!(out, "{}{}", if index > 0 { "\n" } else { "" }, group[0].project)?;
            for attempt in group {
                let at = attempt.at.to_zoned_datetime(zone.clone()).strftime("%Y-%m-%d %H:%M:%S");
                let row = format!("  {at}  {:8} {:8} {}", attempt.outcome.name(), attempt.via.name(), attempt.command);
                let receipt = attempt.receipt.as_ref().map(|id| format!("; receipt {id}")).unwrap_or_default();
                writeln!(out, "{}\n{:23}{}{receipt}", row.trim_end(), "", attempt.summary())?;
            }
        }
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
