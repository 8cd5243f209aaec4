//! The agents that sayso can hook into, and where each keeps its settings.

use crate::host::project::Project;
use std::path::{Path, PathBuf};

/// The names are those of the transcript adapters.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, clap::ValueEnum, strum::VariantArray)]
pub enum Agent {
    #[default]
    #[value(alias = "claude")]
    ClaudeCode,
    Codex,
    #[value(name = "gemini", alias = "gemini-cli")]
    GeminiCli,
    #[value(name = "copilot", alias = "copilot-cli")]
    CopilotCli,
    Cursor,
    #[value(name = "opencode")]
    OpenCode,
}

impl Agent {
    /// As `--agent` takes it.
    pub fn name(self) -> &'static str {
        match self {
            Self::ClaudeCode => "claude-code",
            Self::Codex => "codex",
            Self::GeminiCli => "gemini",
            Self::CopilotCli => "copilot",
            Self::Cursor => "cursor",
            Self::OpenCode => "opencode",
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::ClaudeCode => "Claude Code",
            Self::Codex => "Codex",
            Self::GeminiCli => "Gemini CLI",
            Self::CopilotCli => "Copilot CLI",
            Self::Cursor => "Cursor",
            Self::OpenCode => "OpenCode",
        }
    }

    /// The folder of the user's own settings.
    pub fn user_folder(self, home: &Path) -> PathBuf {
        match self {
            Self::ClaudeCode => folder_in("CLAUDE_CONFIG_DIR").unwrap_or_else(|| home.join(".claude")),
            Self::Codex => folder_in("CODEX_HOME").unwrap_or_else(|| home.join(".codex")),
            Self::GeminiCli => folder_in("GEMINI_CLI_HOME").unwrap_or_else(|| home.to_owned()).join(".gemini"),
            Self::CopilotCli => folder_in("COPILOT_HOME").unwrap_or_else(|| home.join(".copilot")),
            Self::Cursor => home.join(".cursor"),
            Self::OpenCode => folder_in("XDG_CONFIG_HOME").unwrap_or_else(|| home.join(".config")).join("opencode"),
        }
    }

    /// The file that holds the hooks for all of the user's projects.
    pub fn user_file(self, home: &Path) -> PathBuf {
        self.user_folder(home).join(match self {
            Self::ClaudeCode | Self::GeminiCli => "settings.json",
            Self::Codex | Self::Cursor => "hooks.json",
            Self::CopilotCli => "hooks/sayso.json",
            Self::OpenCode => "plugins/sayso.js",
        })
    }

    /// The files that hold a project's hooks. Claude Code reads the main work tree's file in every other one, so
    /// that file reaches work trees that are made later.
    pub fn project_files(self, project: &Project) -> Vec<PathBuf> {
        let main = Path::new(&project.key);
        let has_main_elsewhere = self == Self::ClaudeCode && main != project.top && main.join(".git").is_dir();
        let tops = has_main_elsewhere.then_some(main).into_iter().chain([project.top.as_path()]);
        tops.map(|top| self.project_file(top)).collect()
    }

    /// The file that holds the hooks for the work tree at `top`.
    pub fn project_file(self, top: &Path) -> PathBuf {
        top.join(match self {
            Self::ClaudeCode => ".claude/settings.local.json",
            Self::Codex => ".codex/hooks.json",
            Self::GeminiCli => ".gemini/settings.json",
            Self::CopilotCli => ".github/hooks/sayso.json",
            Self::Cursor => ".cursor/hooks.json",
            Self::OpenCode => ".opencode/plugins/sayso.js",
        })
    }
}

fn folder_in(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).filter(|folder| !folder.is_empty()).map(PathBuf::from)
}
