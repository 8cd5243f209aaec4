//! Which hooks of sayso's an agent has, and whether each would really fire.

use super::Modes;
use super::agent::Agent;
use super::settings::{self, Change, file, program};
use crate::host::project::Project;
use itertools::Itertools;
use serde_json::Value;
use std::path::{Path, PathBuf};

/// The names under which Gemini CLI knows the installed hook and the extension's.
const GEMINI_HOOK: &str = "sayso";
const GEMINI_EXTENSION_HOOK: &str = "sayso-extension";
const CLAUDE_SHARED_SETTINGS: &str = ".claude/settings.json";

pub struct Hook {
    pub file: PathBuf,
    pub kind: HookKind,
    /// With none, it fires.
    pub obstacles: Vec<Obstacle>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum HookKind {
    Installed(Modes),
    /// Claude Code's plugin, or Gemini CLI's extension.
    Plugin,
    /// A line of the user's own that calls sayso.
    Wrapper(String),
    /// The file can't be read, for this reason.
    Unknown(String),
}

#[derive(Debug, PartialEq, Eq)]
pub enum Obstacle {
    ProgramGone(String),
    /// Cursor's Stop hook has nothing to judge without the hooks that log.
    NotLogging,
    NotOnPath,
    SwitchedOff {
        setting: &'static str,
        file: PathBuf,
    },
    NotPlainJson,
    NotTrustedInCodex,
}

impl std::fmt::Display for Obstacle {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::ProgramGone(program) => write!(out, "it calls {program}, which can't be run; install the hook again"),
            Self::NotLogging => write!(out, "a hook that logs the conversation is missing; install the hook again"),
            Self::NotOnPath => write!(out, "there is no `sayso` on the PATH"),
            Self::SwitchedOff { setting, file } => write!(out, "`{setting}` in {} switches it off", file.display()),
            Self::NotPlainJson => write!(out, "Codex skips a file with comments or a byte order mark"),
            Self::NotTrustedInCodex => write!(out, "Codex runs a hook only once you trust it; type /hooks in Codex"),
        }
    }
}

impl Hook {
    pub fn is_installed(&self) -> bool {
        matches!(self.kind, HookKind::Installed(_))
    }

    /// The modes in which to install it again, if that would mend it.
    pub fn modes_to_restore(&self) -> Option<Modes> {
        let HookKind::Installed(modes) = self.kind else { return None };
        let is_mended = |obstacle: &Obstacle| matches!(obstacle, Obstacle::ProgramGone(_) | Obstacle::NotLogging);
        self.obstacles.iter().any(is_mended).then_some(modes)
    }

    /// The plugin gives way to such a hook, whose modes the user chose.
    pub fn is_working_install(&self) -> bool {
        self.is_installed() && self.obstacles.is_empty()
    }
}

/// One agent's settings, as they apply in one project.
pub struct Setup<'a> {
    pub agent: Agent,
    pub home: &'a Path,
    pub project: &'a Project,
}

impl Setup<'_> {
    pub fn hooks(&self) -> Vec<Hook> {
        let mut files = vec![self.agent.user_file(self.home)];
        files.extend(self.agent.project_files(self.project));
        // sayso writes nothing there, though a team may.
        files.extend((self.agent == Agent::ClaudeCode).then(|| self.project.top.join(CLAUDE_SHARED_SETTINGS)));
        let mut hooks: Vec<_> = files.iter().unique().flat_map(|file| self.hooks_in(file)).collect();
        hooks.extend(self.plugin());
        hooks
    }

    pub fn hooks_in(&self, file: &Path) -> Vec<Hook> {
        let hook = |kind, obstacles| Hook { file: file.to_owned(), kind, obstacles };
        let found = match settings::read(self.agent, file) {
            Ok(found) => found,
            Err(error) => return vec![hook(HookKind::Unknown(error.to_string()), Vec::new())],
        };
        let mut hooks = Vec::new();
        if let Some(installed) = found.installed {
            let mut obstacles = self.obstacles(file, GEMINI_HOOK);
            let restoring = || Change::plan(self.agent, file, Some(&installed));
            if self.agent == Agent::Cursor && restoring().is_ok_and(|change| change.is_needed()) {
                obstacles.push(Obstacle::NotLogging);
            }
            if !crate::host::files::can_run(Path::new(&installed.program)) {
                obstacles.insert(0, Obstacle::ProgramGone(installed.program));
            }
            obstacles.extend(self.codex_trust(file, found.place));
            hooks.push(hook(HookKind::Installed(installed.modes), obstacles));
        }
        hooks.extend(found.wrappers.into_iter().map(|line| hook(HookKind::Wrapper(line), Vec::new())));
        hooks
    }

    /// The files that the agent takes its switches from. A later one overrides an earlier one.
    pub fn settings_files(&self) -> Vec<PathBuf> {
        let (user, top) = (self.agent.user_folder(self.home), &self.project.top);
        match self.agent {
            Agent::ClaudeCode => {
                let shared = vec![user.join("settings.json"), top.join(CLAUDE_SHARED_SETTINGS)];
                [shared, self.agent.project_files(self.project)].concat()
            }
            Agent::Codex => vec![user.join("config.toml"), top.join(".codex/config.toml")],
            Agent::GeminiCli => vec![user.join("settings.json"), top.join(".gemini/settings.json")],
            Agent::CopilotCli => {
                let in_project =
                    ["settings.json", "settings.local.json"].map(|name| top.join(".github/copilot").join(name));
                [&[user.join("settings.json")][..], &in_project].concat()
            }
            Agent::Cursor | Agent::OpenCode => Vec::new(),
        }
    }

    /// The value in force at a path of keys, and the file that sets it.
    pub fn setting(&self, keys: &[&str]) -> Option<(Value, PathBuf)> {
        self.settings_files().into_iter().rev().find_map(|path| {
            let values = file::values(&path);
            let value = keys.iter().try_fold(&values, |value, key| value.get(key))?;
            Some((value.clone(), path))
        })
    }

    fn plugin(&self) -> Option<Hook> {
        let file = match self.agent {
            Agent::ClaudeCode => self.setting(&["enabledPlugins", "sayso@sayso"]).filter(|(is_on, _)| is_on == true)?.1,
            Agent::GeminiCli => {
                Some(self.agent.user_folder(self.home).join("extensions/sayso")).filter(|it| it.exists())?
            }
            _ => return None,
        };
        let mut obstacles = self.obstacles(&file, GEMINI_EXTENSION_HOOK);
        obstacles.extend(program::on_path().next().is_none().then_some(Obstacle::NotOnPath));
        Some(Hook { file, kind: HookKind::Plugin, obstacles })
    }

    fn obstacles(&self, hook_file: &Path, gemini_name: &str) -> Vec<Obstacle> {
        let found = match self.agent {
            Agent::ClaudeCode => vec![self.switch("disableAllHooks", |value| value == true)],
            Agent::CopilotCli => {
                let setting = "disableAllHooks";
                let is_off_here = file::values(hook_file)[setting] == true;
                let off_here = is_off_here.then(|| Obstacle::SwitchedOff { setting, file: hook_file.to_owned() });
                vec![self.switch(setting, |value| value == true), off_here]
            }
            Agent::GeminiCli => {
                let names_us =
                    |names: &Value| names.as_array().is_some_and(|names| names.contains(&gemini_name.into()));
                vec![
                    self.switch("hooksConfig.enabled", |value| value == false),
                    self.switch("hooksConfig.disabled", names_us),
                ]
            }
            Agent::Codex => {
                let text = file::read(hook_file).ok().flatten().unwrap_or_default();
                let is_plain = serde_json::from_str::<Value>(&text).is_ok();
                vec![
                    self.switch("features.hooks", |value| value == false),
                    (!is_plain).then_some(Obstacle::NotPlainJson),
                ]
            }
            Agent::Cursor | Agent::OpenCode => Vec::new(),
        };
        found.into_iter().flatten().collect()
    }

    fn switch(&self, setting: &'static str, is_off: impl Fn(&Value) -> bool) -> Option<Obstacle> {
        let (value, file) = self.setting(&setting.split('.').collect::<Vec<_>>())?;
        is_off(&value).then_some(Obstacle::SwitchedOff { setting, file })
    }

    /// Codex keeps the user's decision on each hook under its file and its place there.
    fn codex_trust(&self, hook_file: &Path, place: settings::Place) -> Option<Obstacle> {
        if self.agent != Agent::Codex {
            return None;
        }
        let config = self.agent.user_folder(self.home).join("config.toml");
        let key = format!("{}:stop:{}:{}", hook_file.display(), place.entry, place.within_entry);
        let decision = &file::values(&config)["hooks"]["state"][key];
        if decision["enabled"] == false {
            return Some(Obstacle::SwitchedOff { setting: "hooks.state", file: config });
        }
        decision["trusted_hash"].is_null().then_some(Obstacle::NotTrustedInCodex)
    }
}
