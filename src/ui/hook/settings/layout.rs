//! How each agent's JSON settings list hooks.

use super::command::{Call, HookCommand, Quoting};
use crate::ui::hook::Modes;
use crate::ui::hook::agent::Agent;
use jsonc_parser::cst::CstInputValue;
use serde_json::Value;

/// Cursor's transcripts hold no results, so sayso keeps its own record of these events.
const CURSOR_LOGGED: [&str; 6] =
    ["beforeSubmitPrompt", "postToolUse", "postToolUseFailure", "afterFileEdit", "subagentStop", "afterAgentResponse"];
const PRE_TOOL_USE: &str = "PreToolUse";
/// The keys under which clients take a shell line.
const LINE_KEYS: [&str; 3] = ["command", "bash", "powershell"];

pub type Fields = Vec<(String, CstInputValue)>;

pub struct Layout {
    agent: Agent,
    pub stop_event: &'static str,
    pub nesting: Nesting,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Nesting {
    /// `{"hooks": {EVENT: [{"hooks": [HOOK]}]}}`
    Grouped,
    /// `{"version": 1, "hooks": {EVENT: [HOOK]}}`
    Flat,
}

impl Layout {
    /// Nothing for OpenCode, which has plugins instead.
    pub fn of(agent: Agent) -> Option<Self> {
        let (stop_event, nesting) = match agent {
            Agent::ClaudeCode | Agent::Codex => ("Stop", Nesting::Grouped),
            Agent::GeminiCli => ("AfterAgent", Nesting::Grouped),
            Agent::CopilotCli => ("agentStop", Nesting::Flat),
            Agent::Cursor => ("stop", Nesting::Flat),
            Agent::OpenCode => return None,
        };
        Some(Self { agent, stop_event, nesting })
    }

    /// Whether the file is named for sayso, and so may go when it holds nothing else.
    pub fn has_own_file(&self) -> bool {
        self.agent == Agent::CopilotCli
    }

    /// Every event that sayso may hook in this agent.
    pub fn events(&self) -> Vec<&'static str> {
        let others: &[&str] = match self.agent {
            Agent::ClaudeCode => &[PRE_TOOL_USE],
            Agent::Cursor => &CURSOR_LOGGED,
            _ => &[],
        };
        [&[self.stop_event], others].concat()
    }

    /// What one of those events calls in these modes.
    pub fn call(&self, event: &str, modes: Modes) -> Option<Call> {
        match event {
            _ if event == self.stop_event => Some(Call::Stop(modes.send_back)),
            PRE_TOOL_USE => modes.keep_results.then_some(Call::KeepResults),
            _ => Some(Call::Log),
        }
    }

    /// A new element for an event's list.
    pub fn entry(&self, command: &HookCommand) -> CstInputValue {
        let mut hook = match self.agent {
            Agent::Cursor => vec![],
            // Gemini CLI shows the name while the hook runs, and switches hooks off by it.
            Agent::GeminiCli => vec![field("type", "command"), field("name", "sayso")],
            _ => vec![field("type", "command")],
        };
        hook.extend(self.command_fields(command));
        if self.nesting == Nesting::Flat {
            return hook.into();
        }
        let mut group = Fields::new();
        group.extend((command.call == Call::KeepResults).then(|| field("matcher", "Bash")));
        group.push(field("hooks", CstInputValue::Array(vec![hook.into()])));
        group.into()
    }

    /// The fields of a hook that say what it runs.
    pub fn command_fields(&self, command: &HookCommand) -> Fields {
        match (self.agent, cfg!(windows)) {
            (Agent::CopilotCli, false) => vec![field("bash", command.line(Quoting::Posix))],
            (Agent::CopilotCli, true) => vec![field("powershell", command.line(Quoting::PowerShell))],
            (_, false) => vec![field("command", command.line(Quoting::Posix))],
            // Its shell there is Git Bash or PowerShell, which quote differently. With `args` it starts none.
            (Agent::ClaudeCode, true) if command.needs_quotes() => {
                vec![field("command", &command.program), field("args", command.call.arguments())]
            }
            (Agent::Cursor, true) => vec![field("command", command.line(Quoting::PowerShellValue))],
            (_, true) => vec![field("command", command.line(Quoting::PowerShell))],
        }
    }
}

fn field(name: &str, value: impl Into<CstInputValue>) -> (String, CstInputValue) {
    (name.to_owned(), value.into())
}

/// The shell lines of a hook. Copilot CLI's may have one for each system.
pub fn lines_of(hook: &Value) -> Vec<&str> {
    LINE_KEYS.iter().filter_map(|key| hook[key].as_str()).collect()
}

/// What a hook runs, if sayso wrote it.
pub fn our_command(hook: &Value) -> Option<HookCommand> {
    let [line] = lines_of(hook)[..] else { return None };
    match hook.get("args") {
        Some(arguments) => HookCommand::from_words(line, &serde_json::from_value::<Vec<_>>(arguments.clone()).ok()?),
        None => HookCommand::from_line(line),
    }
}
