//! `sayso init`: sets sayso up in a repository. It shows each change, and makes only those that get a yes.

mod proposals;

use super::{Context, Error, Places};
use crate::base::text::{plural, safe};
use crate::host::gate::{Gate, List, Permit};
use crate::host::index::summary::Summary;
use crate::host::project::Project;
use crate::host::source::Source;
use crate::record::changes::diff::{self, Numbering};
use crate::ui::hook::agent::Agent;
use crate::ui::hook::health::{HookKind, Setup};
use crate::ui::hook::install::{Installer, Scope, shown};
use crate::ui::hook::settings::{Change, file};
use crate::ui::hook::{Modes, SendBack};
use crate::ui::report::text::BOLD;
use std::collections::HashMap;
use std::io::{IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;
use strum::VariantArray;

const INSTRUCTION: &str = "Before you say that work is done, run `sayso verify` and report its result as it is.";
const INSTRUCTION_WITH_NO_COMMANDS: &str = "Before you say that work is done, run the tests with no pipe that hides their summary, and report the result as it is.";

#[derive(clap::Args)]
pub struct InitArgs {
    /// Offer hooks that also send the agent back when a turn that edited code ends without passing tests
    #[arg(long)]
    require_green: bool,
}

type Found = (Source, Summary);

struct Init<W> {
    context: Context,
    project: Project,
    gate: Gate,
    out: W,
    /// The input has ended, so every question is answered with no.
    has_no_answers: bool,
}

pub fn run(arguments: &InitArgs) -> Result<ExitCode, Error> {
    let context = Context::new(&Places::default())?;
    let project = Project::of(&std::env::current_dir()?);
    let everywhere = context.scan(true).sessions;
    let here = sessions_of(&project, &everywhere);
    let gate = Gate::open(&context.dirs, &project.top)?;
    let mut init = Init { context, project, gate, out: super::stdout(), has_no_answers: false };

    writeln!(init.out, "{} has {}.", shown(&init.project.top), plural(here.len(), "past session"))?;
    init.offer_commands(&here)?;
    let send_back = SendBack { block: true, require_green: arguments.require_green };
    init.offer_hooks(&everywhere, Modes { send_back, keep_results: false })?;
    init.show_instruction()?;
    if init.has_no_answers {
        writeln!(
            init.out,
            "\nThe input ended, so what was left stays as it is. Run `sayso init` in a terminal to answer."
        )?;
    }
    init.out.flush()?;
    Ok(ExitCode::SUCCESS)
}

/// Those of any of its work trees, newest first.
fn sessions_of<'a>(project: &Project, sessions: &'a [Found]) -> Vec<&'a Found> {
    let mut is_here = HashMap::new();
    let mut belongs =
        |cwd: &'a str| *is_here.entry(cwd).or_insert_with(|| Project::of(Path::new(cwd)).key == project.key);
    sessions.iter().filter(|&(_, summary)| belongs(&summary.cwd)).collect()
}

impl<W: Write> Init<W> {
    fn offer_commands(&mut self, sessions: &[&Found]) -> Result<(), Error> {
        self.heading("Commands for `sayso verify`")?;
        let registered = self.gate.rules(List::Verify)?;
        for spec in &registered {
            writeln!(self.out, "already registered: {}", spec.shown())?;
        }
        let proposals = proposals::from_sessions(&self.context, sessions, &registered)?;
        if proposals.is_empty() && registered.is_empty() {
            writeln!(
                self.out,
                "No past session shows one. Register your own with `sayso verify add -- PROGRAM [ARG]...`."
            )?;
        }
        for proposal in proposals {
            if self.gate.permit(&proposal.spec)? == Some(Permit::Denied) {
                continue;
            }
            let (command, kind) = (proposal.spec.shown(), proposal.kind.name());
            writeln!(self.out, "{command}  [{kind}, ran {}]", plural(proposal.times, "time"))?;
            if self.ask("Register it? Agents can then run it with `sayso verify`.")? {
                self.gate.add(List::Verify, &proposal.spec)?;
                writeln!(self.out, "registered: {command}")?;
            }
        }
        Ok(())
    }

    fn offer_hooks(&mut self, sessions: &[Found], modes: Modes) -> Result<(), Error> {
        let home = &self.context.dirs.home;
        let has_sessions = |agent: Agent| sessions.iter().any(|(_, summary)| summary.agent == agent.name());
        let mut in_use = Agent::VARIANTS.to_vec();
        in_use.retain(|&agent| has_sessions(agent) || agent.user_folder(home).is_dir());
        if in_use.is_empty() {
            self.heading("Hooks")?;
            writeln!(self.out, "No agent was found. Once you have one, run `sayso hook install --agent NAME`.")?;
        }
        for agent in in_use {
            self.heading(&format!("Hook for {}", agent.title()))?;
            // One agent's broken settings are no reason to skip the others.
            if let Err(error) = self.offer_hook(agent, modes) {
                writeln!(self.out, "{}", safe(&error.to_string()))?;
            }
        }
        Ok(())
    }

    fn offer_hook(&mut self, agent: Agent, modes: Modes) -> Result<(), Error> {
        let (home, project) = (self.context.dirs.home.clone(), self.project.clone());
        let setup = Setup { agent, home: &home, project: &project };
        if let Some(hook) = setup.hooks().into_iter().find(|hook| !matches!(hook.kind, HookKind::Unknown(_))) {
            writeln!(self.out, "already set up in {}", shown(&hook.file))?;
            for obstacle in &hook.obstacles {
                writeln!(self.out, "It will not fire yet: {}.", safe(&obstacle.to_string()))?;
            }
            let scope = if hook.file == agent.user_file(&home) { Scope::User } else { Scope::Project };
            return hook.modes_to_restore().map_or(Ok(()), |own| self.offer_install(&Installer { setup, scope }, own));
        }
        // Only Claude Code has project settings that are private. The others' would put this machine's path in git.
        let scope = if agent == Agent::ClaudeCode { Scope::Project } else { Scope::User };
        self.offer_install(&Installer { setup, scope }, modes)
    }

    fn offer_install(&mut self, installer: &Installer, modes: Modes) -> Result<(), Error> {
        let reach = if installer.scope == Scope::Project { "this repository" } else { "all your projects" };
        let changes = installer.plan(Some(modes))?;
        for change in &changes {
            self.show_change(change)?;
        }
        writeln!(self.out, "What it does: {modes}.")?;
        if self.ask(&format!("Install it for {reach}?"))? {
            installer.install(&changes, modes, &mut self.out)?;
        }
        Ok(())
    }

    fn show_change(&mut self, change: &Change) -> Result<(), Error> {
        writeln!(self.out, "{}", shown(&change.path))?;
        let [before, after] = [&change.before, &change.after].map(|text| text.as_deref().unwrap_or_default());
        for line in diff::hunks(before, after, Numbering::WholeFile, 0).iter().flat_map(|hunk| &hunk.lines) {
            writeln!(self.out, "{} {}", line.mark.sign(), safe(&line.text))?;
        }
        Ok(())
    }

    fn show_instruction(&mut self) -> Result<(), Error> {
        self.heading("Instructions for the agent")?;
        let has_commands = !self.gate.rules(List::Verify)?.is_empty();
        let line = if has_commands { INSTRUCTION } else { INSTRUCTION_WITH_NO_COMMANDS };
        let instructions = file::read(&self.project.top.join("AGENTS.md")).ok().flatten().unwrap_or_default();
        if instructions.contains(line) {
            writeln!(self.out, "AGENTS.md already has sayso's line.")?;
        } else {
            writeln!(self.out, "Add this line to AGENTS.md, or to the file that your agent reads:\n\n    {line}")?;
        }
        Ok(())
    }

    fn heading(&mut self, title: &str) -> std::io::Result<()> {
        writeln!(self.out, "\n{BOLD}{title}{BOLD:#}")
    }

    /// Anything but a yes is a no.
    fn ask(&mut self, question: &str) -> std::io::Result<bool> {
        write!(self.out, "{question} [y/N] ")?;
        self.out.flush()?;
        let mut answer = String::new();
        self.has_no_answers = self.has_no_answers || std::io::stdin().read_line(&mut answer)? == 0;
        let is_yes = matches!(answer.trim().to_lowercase().as_str(), "y" | "yes");
        // A terminal has echoed the answer already.
        if self.has_no_answers || !std::io::stdin().is_terminal() {
            writeln!(self.out, "{}", if is_yes { "yes" } else { "no" })?;
        }
        Ok(is_yes)
    }
}
