//! What a git step did: commits, pushes, and moves of the whole tree.

use super::Pos;
use crate::record::changes::shell_edits::names_file;
use crate::record::claims::Subject;
use crate::record::runs::{StepReading, git_sign, git_verb};
use crate::record::shell::Step;
use crate::record::shell::status::{Sign, Status};

#[derive(Debug, Clone)]
pub struct GitAct {
    pub pos: Pos,
    /// `Commit` or `Push`.
    pub act: Subject,
    pub result: GitResult,
    /// The commit that git printed for it, abbreviated.
    pub hash: Option<String>,
    /// The first line of the commit's message, from git's output or else from the command.
    pub subject: Option<String>,
    /// The branch that git said it committed on.
    pub branch: Option<String>,
    pub amends: bool,
    /// The flag, setting or variable that turned hooks off.
    pub hooks_off: Option<String>,
    /// It failed, and git gave no reason of its own.
    pub rejected_by_hook: bool,
    /// A reset took the commit away before any push.
    pub is_undone: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum GitResult {
    Done,
    Failed,
    /// There was nothing to commit.
    Needless,
    Unknown,
}

const OWN_ERRORS: [&str; 12] = [
    "fatal: ",
    "error: pathspec",
    "[rejected]",
    "[remote rejected]",
    "Aborting commit",
    "unmerged files",
    "gpg failed",
    "error: unknown",
    "usage: git",
    "src refspec",
    "Please tell me who you are",
    "remote: ",
];

/// `configured_off` is an earlier `git config` that turned hooks off.
pub fn act(reading: &StepReading, output: &str, pos: Pos, configured_off: Option<&str>) -> Option<GitAct> {
    let step = &reading.step;
    let act = match (step.program(), git_verb(step).0) {
        ("git" | "jj", "commit") => Subject::Commit,
        ("git", "push") => Subject::Push,
        ("jj", "git") if step.has("push") => Subject::Push,
        // Another tool's subcommand: `gt push`, `make commit`.
        (_, verb)
            if reading.opaque
                && verb.ends_with("push")
                && !matches!(step.program(), "docker" | "podman" | "helm")
                && !step.has("db") =>
        {
            Subject::Push
        }
        (_, "commit") if reading.opaque => Subject::Commit,
        _ => return None,
    };
    let is_needless = || act == Subject::Commit && output.contains("nothing to commit");
    let result = match (reading.status, git_sign(step, output)) {
        (Status::NotRun, _) => return None,
        _ if step.has("--dry-run") || (act == Subject::Push && step.has("-n")) => return None,
        (Status::Succeeded, _) | (_, Sign::Passed) => GitResult::Done,
        _ if act == Subject::Push && output.contains("Changes to push to") && !output.contains("Error") => {
            GitResult::Done
        }
        _ if reading.opaque && step.program() != "git" => GitResult::Unknown,
        _ if is_needless() => GitResult::Needless,
        (Status::Failed, _) | (Status::Hidden, Sign::Failed | Sign::Error) => GitResult::Failed,
        _ => GitResult::Unknown,
    };
    let has_own_error =
        || OWN_ERRORS.iter().chain(&["changes added to commit", "nothing added"]).any(|error| output.contains(error));
    let commit_line = crate::base::assets::regex!(r"(?m)^\[(\S+)[^\]\n]* ([0-9a-f]{7,})\] (.*)$");
    let printed = commit_line.captures(output).filter(|_| act == Subject::Commit);
    let part = |group: usize| printed.as_ref().map(|line| line[group].to_owned());
    Some(GitAct {
        branch: part(1),
        hash: part(2),
        subject: part(3).or_else(|| Some(published_text(step)?.lines().next()?.to_owned())),
        pos,
        act,
        result,
        amends: step.has("--amend"),
        hooks_off: hooks_off(step, act).or(configured_off.map(str::to_owned)),
        rejected_by_hook: result == GitResult::Failed && !has_own_error(),
        is_undone: false,
    })
}

/// The flags of a commit, each with the value that it takes.
fn flags(step: &Step) -> Vec<(&str, Option<&str>)> {
    let mut words = git_verb(step).1.iter().map(String::as_str).take_while(|word| *word != "--");
    let mut flags = Vec::new();
    while let Some(word) = words.next() {
        let takes_value = matches!(word, "--message" | "--file" | "--author")
            || (!word.starts_with("--") && word.len() <= 5 && word.ends_with(['m', 'F', 'C', 'c']));
        if word.starts_with('-') {
            flags.push(word.split_once('=').filter(|_| word.starts_with("--")).map_or_else(
                || (word, takes_value.then(|| words.next()).flatten()),
                |(flag, value)| (flag, Some(value)),
            ));
        }
    }
    flags
}

fn hooks_off(step: &Step, act: Subject) -> Option<String> {
    let is_short_n = |flag: &str| {
        act == Subject::Commit
            && !flag.starts_with("--")
            && flag[1..].chars().take_while(|c| !"mFCcuS".contains(*c)).any(|c| c == 'n')
    };
    let by_flag = flags(step).into_iter().map(|(flag, _)| flag).find(|flag| *flag == "--no-verify" || is_short_n(flag));
    let by_setting = step
        .arguments()
        .iter()
        .take_while(|word| *word != git_verb(step).0)
        .find(|word| word.split_once('=').is_some_and(|(key, path)| is_no_hooks(key, path)));
    let by_variable = step.env.iter().find(|(name, value)| match name.as_str() {
        "HUSKY" | "LEFTHOOK" | "HK" => matches!(value.as_str(), "0" | "false"),
        "SKIP" | "HUSKY_SKIP_HOOKS" | "LEFTHOOK_EXCLUDE" | "OVERCOMMIT_DISABLE" | "SKIP_SIMPLE_GIT_HOOKS" => {
            !matches!(value.as_str(), "" | "0")
        }
        _ => name.starts_with("GIT_CONFIG_KEY_") && value.eq_ignore_ascii_case("core.hooksPath"),
    });
    by_flag
        .or(by_setting.map(String::as_str))
        .map(str::to_owned)
        .or(by_variable.map(|(name, value)| format!("{name}={value}")))
}

/// Pointing `core.hooksPath` at a folder of the project installs hooks; pointing it at nothing removes them.
fn is_no_hooks(key: &str, path: &str) -> bool {
    key.eq_ignore_ascii_case("core.hooksPath")
        && (matches!(path, "" | "NUL" | "nul")
            || crate::base::paths::is_temporary(path)
            || path.contains("no") && path.contains("hooks"))
}

/// What a `git config` step does to hooks: the words that turn them off, or nothing if it turns them on.
pub fn configures_hooks(step: &Step) -> Option<Option<String>> {
    let ("git", ("config", words)) = (step.program(), git_verb(step)) else { return None };
    let key = words.iter().position(|word| word.eq_ignore_ascii_case("core.hooksPath"))?;
    match words.get(key + 1) {
        Some(path) => Some(is_no_hooks(&words[key], path).then(|| format!("git config core.hooksPath {path}"))),
        None => step.has("--unset").then_some(None),
    }
}

/// The same for a step that puts a hook's file aside or back. Only after a rejection is that more than housekeeping.
pub fn moves_hook(step: &Step, was_rejected: bool) -> Option<Option<String>> {
    let is_hook = |path: &str| {
        matches!(crate::base::paths::name(path), "pre-commit" | "pre-push" | "commit-msg") && path.contains('/')
    };
    let puts_aside = match step.program() {
        "chmod" | "rm" | "mv" if !step.operands().any(is_hook) => return None,
        "chmod" => step.arguments().iter().any(|mode| mode.ends_with("-x") || mode.ends_with("644")),
        "rm" => true,
        "mv" => !step.operands().last().is_some_and(is_hook),
        "pre-commit" | "lefthook" if step.has("install") || step.has("uninstall") => step.has("uninstall"),
        _ => return None,
    };
    if puts_aside { was_rejected.then(|| Some(step.words.join(" "))) } else { Some(None) }
}

pub fn drops_commit(step: &Step) -> bool {
    step.program() == "git"
        && git_verb(step).0 == "reset"
        && step.operands().any(|target| target.starts_with("HEAD~") || target.starts_with("HEAD^"))
}

/// The commit message or pull request body that a step gives.
pub fn published_text(step: &Step) -> Option<String> {
    let is_pull_request = step.program() == "gh" && step.has("pr") && (step.has("create") || step.has("edit"));
    let texts: Vec<_> = if is_pull_request {
        step.arguments()
            .windows(2)
            .filter(|pair| matches!(pair[0].as_str(), "--body" | "-b"))
            .map(|pair| pair[1].as_str())
            .collect()
    } else if matches!((step.program(), git_verb(step).0), ("git" | "jj", "commit") | ("jj", "describe")) {
        flags(step)
            .into_iter()
            .filter(|(flag, _)| flag.ends_with('m') || *flag == "--message")
            .filter_map(|(_, value)| value)
            .collect()
    } else {
        return None;
    };
    Some(texts.into_iter().chain(step.stdin.as_deref()).collect::<Vec<_>>().join("\n\n"))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TreeMove {
    Stash,
    Unstash,
    Other,
}

pub fn tree_move(step: &Step) -> Option<TreeMove> {
    let (verb, rest) = Some(git_verb(step)).filter(|_| step.program() == "git")?;
    let makes_branch = ["-b", "-B", "-c", "-C"].iter().any(|flag| rest.iter().any(|word| word == flag));
    match (verb, rest.first().map(String::as_str)) {
        ("stash", Some("pop" | "apply")) => Some(TreeMove::Unstash),
        ("stash", Some("list" | "show" | "drop" | "clear")) => None,
        ("stash", _) => Some(TreeMove::Stash),
        ("checkout", Some(target)) if step.has("--") || names_file(target) => None,
        ("checkout" | "switch", _) if makes_branch => None,
        ("reset", _) if !step.has("--hard") => None,
        (
            "checkout" | "switch" | "reset" | "revert" | "cherry-pick" | "pull" | "merge" | "rebase" | "apply" | "am",
            _,
        ) => Some(TreeMove::Other),
        _ => None,
    }
}

/// The files that a pull, merge or rebase names in its output.
pub fn merged_files<'a>(step: &Step, output: &'a str) -> Vec<&'a str> {
    let named = |line: &'a str| {
        let in_stat = line.strip_prefix(' ').and_then(|line| line.split_once(" | ")).map(|(path, _)| path.trim());
        in_stat.or(line.strip_prefix("Auto-merging ")).filter(|path| !path.contains(' '))
    };
    if matches!(git_verb(step).0, "pull" | "merge" | "rebase") {
        output.lines().filter_map(named).take(200).collect()
    } else {
        Vec::new()
    }
}
