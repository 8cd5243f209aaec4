//! What the agents' own settings mean for sayso: whether its hooks fire, and how long sessions are kept.

use crate::base::text::one_line;
use crate::ui::hook::agent::Agent;
use crate::ui::hook::health::{Hook, HookKind, Setup};
use crate::ui::hook::install::shown;

/// What Claude Code and Gemini CLI keep when nothing is set.
const DEFAULT_DAYS_KEPT: u64 = 30;
/// A user who has chosen to keep this much needs no advice.
const AMPLE_DAYS: u64 = 365;
const WIDEST_SETTING: usize = 200;

pub fn hooks(setup: &Setup) -> Vec<String> {
    let (agent, hooks) = (setup.agent, setup.hooks());
    if hooks.is_empty() {
        let advice = format!("; `sayso hook install --agent {}` adds it", agent.name());
        let advice = if is_in_use(setup) { advice.as_str() } else { "" };
        return vec![format!("{:11}  not installed{advice}", agent.name())];
    }
    let mut lines = Vec::new();
    for hook in &hooks {
        lines.push(format!("{:11}  {}", agent.name(), shown(&hook.file)));
        lines.extend(state_of(hook, &hooks, agent).into_iter().map(|state| format!("{:11}  {state}", "")));
    }
    lines
}

fn state_of(hook: &Hook, all: &[Hook], agent: Agent) -> Vec<String> {
    if !hook.obstacles.is_empty() {
        return hook.obstacles.iter().map(|obstacle| format!("PROBLEM: it will not fire: {obstacle}")).collect();
    }
    vec![match &hook.kind {
        // Whether the trust still holds is in a hash that only Codex can work out.
        HookKind::Installed(modes) if agent == Agent::Codex => {
            format!("fires, unless changed since you trusted it: {modes}")
        }
        HookKind::Installed(modes) => format!("fires: {modes}"),
        HookKind::Plugin if all.iter().any(Hook::is_working_install) => {
            "the plugin gives way to the installed hook".into()
        }
        HookKind::Plugin => "the plugin fires: reports new findings, and sends caught ones back to the agent".into(),
        HookKind::Wrapper(line) => format!("your own hook, not checked: {}", one_line(line, WIDEST_SETTING)),
        HookKind::Unknown(cause) => format!("PROBLEM: {cause}"),
    }]
}

/// A line if this agent deletes its old sessions.
pub fn deletion(setup: &Setup) -> Option<String> {
    let file = shown(&setup.agent.user_file(setup.home));
    let value = |keys: &[&str]| setup.setting(keys).map(|(value, _)| value);
    let line = match setup.agent {
        Agent::ClaudeCode => {
            let days = value(&["cleanupPeriodDays"]).and_then(|days| days.as_u64()).unwrap_or(DEFAULT_DAYS_KEPT);
            let advice = format!(" To keep them, set `\"cleanupPeriodDays\": 3650` in {file}.");
            format!("Claude Code deletes sessions after {days} days.{}", if days < AMPLE_DAYS { &advice } else { "" })
        }
        Agent::GeminiCli => {
            if value(&["general", "sessionRetention", "enabled"]).is_some_and(|is_on| is_on == false) {
                return None;
            }
            let age = value(&["general", "sessionRetention", "maxAge"]).and_then(|age| age.as_str().map(spelled_out));
            let age = age.unwrap_or_else(|| format!("{DEFAULT_DAYS_KEPT} days"));
            let advice = format!("To keep them, set `general.sessionRetention.enabled` to false in {file}.");
            let count = value(&["general", "sessionRetention", "maxCount"]).and_then(|count| count.as_u64());
            let by_count = count.map(|count| format!(", and all but the newest {count}")).unwrap_or_default();
            format!("Gemini CLI deletes sessions after {age}{by_count}. {advice}")
        }
        _ => return None,
    };
    is_in_use(setup).then_some(line)
}

/// `30d` as `30 days`.
fn spelled_out(age: &str) -> String {
    one_line(&age.strip_suffix('d').map_or_else(|| age.to_owned(), |days| format!("{days} days")), WIDEST_SETTING)
}

fn is_in_use(setup: &Setup) -> bool {
    setup.agent.user_folder(setup.home).is_dir()
}
