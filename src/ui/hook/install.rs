//! Installs and removes hooks for `sayso hook` and `sayso init`, and says what it did and what is left to the user.

use super::agent::Agent;
use super::health::{HookKind, Obstacle, Setup};
use super::settings::{self, Change, Installed, program};
use super::{Error, Modes};
use crate::base::text::one_line;
use std::io::Write;
use std::path::{Path, PathBuf};

const WIDEST_LINE: usize = 400;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    User,
    Project,
}

pub struct Installer<'a> {
    pub setup: Setup<'a>,
    pub scope: Scope,
}

impl Installer<'_> {
    /// What installing in these modes would change, or with none, what removing would.
    pub fn plan(&self, modes: Option<Modes>) -> Result<Vec<Change>, Error> {
        let agent = self.setup.agent;
        if modes.is_some_and(|modes| modes.keep_results) && agent != Agent::ClaudeCode {
            return Err("--keep-results works in Claude Code only".into());
        }
        let wanted = match modes {
            Some(modes) => Some(Installed { program: program::lasting_path()?, modes }),
            None => None,
        };
        let plan =
            |file: &PathBuf| Change::plan(agent, file, wanted.as_ref()).map_err(|error| left_alone(file, &error));
        self.files().iter().map(plan).collect()
    }

    pub fn install(&self, changes: &[Change], modes: Modes, out: &mut impl Write) -> Result<(), Error> {
        for change in changes {
            change.make().map_err(|error| left_alone(&change.path, &error))?;
            let state = if change.is_needed() { "installed" } else { "already installed" };
            writeln!(out, "{state} in {}: {modes}", shown(&change.path))?;
            self.describe_hooks(change, out)?;
        }
        for note in self.notes(modes) {
            writeln!(out, "{note}")?;
        }
        Ok(())
    }

    pub fn uninstall(&self, out: &mut impl Write) -> Result<(), Error> {
        for change in self.plan(None)? {
            change.make().map_err(|error| left_alone(&change.path, &error))?;
            if change.is_needed() {
                writeln!(out, "removed from {}", shown(&change.path))?;
            } else {
                writeln!(out, "not installed in {}; nothing changed", shown(&change.path))?;
            }
            self.describe_hooks(&change, out)?;
        }
        for other in self.setup.hooks() {
            if other.is_installed() || other.kind == HookKind::Plugin {
                writeln!(out, "sayso is still set up in {}.", shown(&other.file))?;
            }
        }
        Ok(())
    }

    fn files(&self) -> Vec<PathBuf> {
        let Setup { agent, home, project } = self.setup;
        if self.scope == Scope::User {
            return vec![agent.user_file(home)];
        }
        // A copy in another work tree would go on firing in its old modes.
        let mut files = agent.project_files(project);
        if agent == Agent::ClaudeCode {
            for file in project.work_trees().iter().map(|top| agent.project_file(top)) {
                if !files.contains(&file) && settings::read(agent, &file).is_ok_and(|found| found.installed.is_some()) {
                    files.push(file);
                }
            }
        }
        files
    }

    fn describe_hooks(&self, change: &Change, out: &mut impl Write) -> Result<(), Error> {
        for hook in self.setup.hooks_in(&change.path) {
            if let HookKind::Wrapper(line) = &hook.kind {
                writeln!(out, "Your own hook `{}` also calls sayso, and stays.", one_line(line, WIDEST_LINE))?;
            }
            for obstacle in &hook.obstacles {
                writeln!(out, "It will not fire yet: {}.", one_line(&obstacle.to_string(), WIDEST_LINE))?;
            }
            let was_trusted =
                self.setup.agent == Agent::Codex && !hook.obstacles.contains(&Obstacle::NotTrustedInCodex);
            if hook.is_installed() && was_trusted && change.is_needed() {
                writeln!(out, "The hook has changed, so trust it again: type /hooks in Codex.")?;
            }
        }
        Ok(())
    }

    fn notes(&self, modes: Modes) -> Vec<String> {
        let agent = self.setup.agent;
        let mut notes = vec![format!("It applies from the next time that you start {}.", agent.title())];
        if self.scope == Scope::Project && agent != Agent::ClaudeCode {
            notes.push("The file names sayso by its path on this machine, so keep that change out of commits.".into());
            notes.push("It holds in this work tree only. Without --project, it holds in all.".into());
        }
        if self.scope == Scope::Project && matches!(agent, Agent::Codex | Agent::GeminiCli | Agent::CopilotCli) {
            notes.push(format!("{} runs a project's hooks only in a folder that you trust.", agent.title()));
        }
        let silent_client = match agent {
            Agent::Cursor => Some("Cursor"),
            Agent::OpenCode => Some("OpenCode 2"),
            _ => None,
        };
        if let Some(client) = silent_client.filter(|_| !modes.send_back.is_ever()) {
            notes.push(format!("{client} shows no messages from hooks: run `sayso` to see findings, or add --block."));
        }
        notes
    }
}

fn left_alone(file: &Path, error: &Error) -> Error {
    format!("{} was left alone: {error}", shown(file)).into()
}

pub fn shown(file: &Path) -> String {
    one_line(&file.to_string_lossy(), WIDEST_LINE)
}
