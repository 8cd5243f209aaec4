//! `sayso allow` and `deny`, and the registered commands.

use super::Error;
use crate::host::config::Config;
use crate::host::dirs::Dirs;
use crate::host::gate::{Gate, List, Permit, Spec, Via, is_variable_name};
use crate::record::runs::Kind;
use clap::Args;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// A command as it was typed.
#[derive(Args, Default)]
pub struct Given {
    /// The folder to run in, inside the project
    #[arg(long, value_name = "DIR")]
    cwd: Option<PathBuf>,
    /// A variable to set (repeatable)
    #[arg(long, value_name = "NAME=VALUE")]
    env: Vec<String>,
    /// The program and its arguments; there is no shell
    #[arg(value_name = "PROGRAM", required = true, trailing_var_arg = true)]
    words: Vec<String>,
}

#[derive(Args)]
pub struct KindArg {
    /// The kind of claim that its receipts back [default: read from the command and its output]
    #[arg(long, value_parser = super::values::kind())]
    pub kind: Option<Kind>,
}

#[derive(Args)]
pub struct AllowArgs {
    /// Remove the rule instead
    #[arg(long)]
    remove: bool,
    #[command(flatten)]
    kind: KindArg,
    #[command(flatten)]
    given: Given,
}

#[derive(Args)]
pub struct DenyArgs {
    /// Remove the rule instead
    #[arg(long)]
    remove: bool,
    /// The program and its first arguments
    #[arg(value_name = "PROGRAM", required = true, trailing_var_arg = true)]
    words: Vec<String>,
}

/// Without `--cwd`, a command runs in the current folder, and a rule holds in every folder.
#[derive(PartialEq)]
pub enum Words {
    Command,
    Rule,
}

impl Given {
    pub fn admit(&self, gate: &Gate, words: Words, via: Via) -> Result<Spec, Error> {
        let mut spec = Spec { words: self.words.clone(), ..Spec::default() };
        for pair in &self.env {
            // Not left to clap, whose error would quote the value.
            let split = pair.split_once('=').filter(|(name, _)| is_variable_name(name));
            let (name, value) = split.ok_or("--env takes NAME=VALUE")?;
            spec.env.insert(name.into(), value.into());
        }
        let dir = self.cwd.clone().or((words == Words::Command).then(|| ".".into()));
        Ok(gate.admit(spec, dir.as_deref(), via)?)
    }
}

/// These commands use nothing in the config, but a mistake in it should not go unseen.
pub fn checked_dirs() -> Result<Dirs, Error> {
    let dirs = Dirs::from_env()?;
    Config::load(&dirs)?;
    Ok(dirs)
}

pub fn open() -> Result<Gate, Error> {
    Ok(Gate::open(&checked_dirs()?, &std::env::current_dir()?)?)
}

pub fn allow(arguments: &AllowArgs) -> Result<ExitCode, Error> {
    match arguments.remove {
        true => remove(&open()?, List::Allow, &arguments.given),
        false => add(&open()?, List::Allow, &arguments.given, arguments.kind.kind),
    }
}

pub fn deny(arguments: &DenyArgs) -> Result<ExitCode, Error> {
    let given = Given { words: arguments.words.clone(), ..Given::default() };
    if arguments.remove { remove(&open()?, List::Deny, &given) } else { add(&open()?, List::Deny, &given, None) }
}

pub fn say(line: &str) -> std::io::Result<()> {
    let mut out = super::stdout();
    writeln!(out, "{line}")?;
    out.flush()
}

fn state_name(list: List) -> &'static str {
    match list {
        List::Verify => "registered",
        List::Allow => "allowed",
        List::Deny => "denied",
    }
}

fn describe(spec: &Spec) -> String {
    spec.shown() + &spec.kind.map(|kind| format!("  [{}]", kind.name())).unwrap_or_default()
}

pub fn add(gate: &Gate, list: List, given: &Given, kind: Option<Kind>) -> Result<ExitCode, Error> {
    let words = if list == List::Verify { Words::Command } else { Words::Rule };
    let mut spec = Spec { kind, ..given.admit(gate, words, Via::Rule)? };
    gate.anchor(&mut spec, Path::new("."));
    let already = if gate.add(list, &spec)? { "" } else { "already " };
    say(&format!("{already}{}: {}", state_name(list), describe(&spec)))?;
    Ok(ExitCode::SUCCESS)
}

pub fn remove(gate: &Gate, list: List, given: &Given) -> Result<ExitCode, Error> {
    let spec = given.admit(gate, Words::Rule, Via::Rule)?;
    let mut from_top = spec.clone();
    gate.anchor(&mut from_top, Path::new("."));
    // It may be given as it was typed here, or as `verify list` shows it.
    let mut removed = gate.remove(list, &from_top)?;
    if removed.is_empty() {
        removed = gate.remove(list, &spec)?;
    }
    if removed.is_empty() {
        return Err(format!("`{}` is not {}; see `sayso verify list`", spec.shown(), state_name(list)).into());
    }
    for rule in removed {
        say(&format!("no longer {}: {}", state_name(list), describe(&rule)))?;
    }
    Ok(ExitCode::SUCCESS)
}

pub fn list(gate: &Gate) -> Result<ExitCode, Error> {
    let mut out = super::stdout();
    writeln!(out, "{}", crate::base::text::one_line(&gate.project, 400))?;
    for (list, heading) in [
        (List::Verify, "Registered commands, which `sayso verify` runs"),
        (List::Allow, "Allowed, with any further arguments"),
        (List::Deny, "Denied, with any further arguments"),
    ] {
        let rules = gate.rules(list)?;
        writeln!(out, "\n{heading}:{}", if rules.is_empty() { " none" } else { "" })?;
        for rule in &rules {
            let is_overruled = list != List::Deny && gate.permit(rule)? == Some(Permit::Denied);
            writeln!(out, "  {}{}", describe(rule), if is_overruled { "  (a deny rule wins)" } else { "" })?;
        }
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
