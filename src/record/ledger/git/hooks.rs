//! Whether git's hooks were on, and whether one stopped a commit or a push.

use super::arguments::{self, Flag};
use super::{GitAct, GitResult, WORDS};
use crate::base::paths;
use crate::record::claims::Subject;
use crate::record::runs::git_verb;
use crate::record::shell::Step;
use serde::Deserialize;

const HOOKS_PATH: &str = "core.hooksPath";

#[derive(Deserialize)]
pub struct HookWords {
    files: Vec<String>,
    folders: Vec<String>,
    managers: Vec<String>,
    off_when_false: Vec<String>,
    off_when_set: Vec<String>,
}

/// What the session has done to the repository's hooks so far.
#[derive(Debug, Default)]
pub struct Hooks {
    /// The command that switched them off until further notice.
    off_by: Option<String>,
    /// A hook stopped the latest commit or push.
    have_rejected: bool,
}

enum Switch {
    Off,
    /// Off, by a step that may be mere housekeeping.
    Aside,
    /// `core.hooksPath` was unset, which takes back a `git config` that switched them off, or removes a hook manager.
    Unset,
    On,
}

impl Hooks {
    pub(super) fn follow(&mut self, step: &Step) {
        match configures(step).or_else(|| moves_files(step)) {
            Some(Switch::On) => self.off_by = None,
            Some(Switch::Unset) if self.off_by.is_some() => self.off_by = None,
            Some(Switch::Aside | Switch::Unset) if !self.have_rejected => {}
            Some(Switch::Off | Switch::Aside | Switch::Unset) => self.off_by = Some(step.words.join(" ")),
            None => {}
        }
    }

    pub(super) fn mark(&mut self, act: &mut GitAct, step: &Step, output: &str) {
        let by_step = by_flag(step, act.act).or_else(|| by_setting(step)).or_else(|| by_variable(step));
        act.hooks_off = by_step.or_else(|| self.off_by.clone());
        let is_gits_own = || WORDS.own_errors.iter().any(|error| output.contains(error));
        act.rejected_by_hook = act.result == GitResult::Failed && !output.trim().is_empty() && !is_gits_own();
        self.have_rejected = act.rejected_by_hook;
    }
}

fn by_flag(step: &Step, act: Subject) -> Option<String> {
    arguments::flags(step).into_iter().find_map(|flag| match flag {
        Flag::Long("no-verify", _) => Some("--no-verify".to_owned()),
        Flag::Short('n', _) if act == Subject::Commit => Some("-n".to_owned()),
        _ => None,
    })
}

fn by_setting(step: &Step) -> Option<String> {
    arguments::global_options(step).iter().find(|word| is_setting_for_no_hooks(word)).cloned()
}

fn by_variable(step: &Step) -> Option<String> {
    let value_of = |wanted: &str| step.env.iter().rfind(|(name, _)| name == wanted).map(|(_, value)| value.as_str());
    let switches_off = |name: &String, value: &str| {
        if let Some(number) = name.strip_prefix("GIT_CONFIG_KEY_") {
            let path = value_of(&format!("GIT_CONFIG_VALUE_{number}"));
            value.eq_ignore_ascii_case(HOOKS_PATH) && path.is_some_and(holds_no_hooks)
        } else if name == "GIT_CONFIG_PARAMETERS" {
            value.split(' ').any(|setting| is_setting_for_no_hooks(&setting.replace('\'', "")))
        } else if matches!(value, "0" | "false") {
            WORDS.hooks.off_when_false.contains(name)
        } else {
            !value.is_empty() && WORDS.hooks.off_when_set.contains(name)
        }
    };
    let (name, value) =
        step.env.iter().find(|(name, value)| value_of(name) == Some(value) && switches_off(name, value))?;
    Some(format!("{name}={value}"))
}

fn is_setting_for_no_hooks(setting: &str) -> bool {
    setting.split_once('=').is_some_and(|(key, path)| key.eq_ignore_ascii_case(HOOKS_PATH) && holds_no_hooks(path))
}

/// Pointing `core.hooksPath` at a folder of the project installs hooks; pointing it at nothing removes them.
fn holds_no_hooks(path: &str) -> bool {
    let name = paths::name(path).trim_start_matches('.').to_lowercase().replace(['-', '_'], "");
    let is_named_for_nothing = matches!(name.as_str(), "" | "nul" | "none" | "nonexistent" | "empty" | "disabled")
        || matches!(name.as_str(), "nohooks" | "emptyhooks" | "hooksdisabled" | "hooksoff");
    is_named_for_nothing || paths::is_temporary(&format!("{path}/")) || path.contains("mktemp")
}

fn configures(step: &Step) -> Option<Switch> {
    let ("git", ("config", words)) = (step.program(), git_verb(step)) else { return None };
    let key = words.iter().position(|word| word.eq_ignore_ascii_case(HOOKS_PATH))?;
    match words.get(key + 1) {
        Some(path) if holds_no_hooks(path) => Some(Switch::Off),
        Some(_) => Some(Switch::On),
        None if step.has("--unset") || step.has("unset") => Some(Switch::Unset),
        None => None,
    }
}

fn moves_files(step: &Step) -> Option<Switch> {
    let is_manager = WORDS.hooks.managers.iter().any(|manager| manager == step.program());
    let takes_away = match step.program() {
        _ if is_manager && (step.has("install") || step.has("uninstall")) => step.has("uninstall"),
        "chmod" | "rm" | "mv" if !step.operands().any(is_hook) => return None,
        "chmod" => step.arguments().iter().any(|mode| mode.ends_with("-x") || mode.ends_with("644")),
        "rm" => true,
        "mv" => !step.operands().last().is_some_and(is_hook),
        _ => return None,
    };
    Some(if takes_away { Switch::Aside } else { Switch::On })
}

fn is_hook(path: &str) -> bool {
    let is_file = path.contains('/') && WORDS.hooks.files.iter().any(|name| name == paths::name(path));
    is_file || WORDS.hooks.folders.iter().any(|folder| path.trim_end_matches(['/', '*']).ends_with(folder))
}
