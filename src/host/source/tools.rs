//! What a name tells of a tool or a subagent that no adapter knows.

use super::json::Json;
use itertools::Itertools;

/// Verbs of tools that only look, or only write to an issue tracker, a memory or the screen.
const HARMLESS_VERBS: [&str; 14] = [
    "get", "list", "search", "read", "fetch", "view", "find", "lookup", "describe", "resolve", "ask", "comment",
    "diff", "docs",
];
/// What such a tool can show of a check, or words by which it does more than look.
const SIGNS_OF_A_CHECK: [&str; 31] = [
    "test",
    "tests",
    "check",
    "checks",
    "status",
    "diagnostics",
    "problems",
    "errors",
    "lint",
    "lints",
    "build",
    "builds",
    "coverage",
    "ci",
    "pipeline",
    "workflow",
    "job",
    "jobs",
    "run",
    "runs",
    "log",
    "logs",
    "output",
    "terminal",
    "deployment",
    "execute",
    "replace",
    "apply",
    "edit",
    "write",
    "create",
];
const SIGNS_OF_A_BROWSER: [&str; 9] =
    ["browser", "playwright", "puppeteer", "chrome", "devtools", "computer", "screenshot", "simulator", "selenium"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ToolKind {
    Harmless,
    Browser,
    Unknown,
}

impl ToolKind {
    pub fn of(name: &str) -> Self {
        // In `mcp__server__tool`, the server's name says nothing of what this one tool does.
        let own_words = words(name.rsplit("__").next().unwrap_or(name));
        if has_any(&words(name), &SIGNS_OF_A_BROWSER) {
            Self::Browser
        } else if has_any(&own_words, &HARMLESS_VERBS) && !has_any(&own_words, &SIGNS_OF_A_CHECK) {
            Self::Harmless
        } else {
            Self::Unknown
        }
    }
}

/// The clients' own subagents that only read.
const READERS: [&str; 6] = ["explore", "explorer", "plan", "codebase_investigator", "cli_help", "claude-code-guide"];
/// Beginnings of words in the names of subagents that give an opinion.
const ADVISERS: [&str; 10] =
    ["review", "audit", "analy", "research", "locat", "explor", "check", "valid", "verif", "investigat"];
const WORKERS: [&str; 5] = ["fix", "implement", "writ", "resolv", "address"];

/// The most that a subagent may have done.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remit {
    Reads,
    Checks,
    Edits,
}

impl Remit {
    pub fn of(agent_type: &str) -> Self {
        let words = words(agent_type);
        let has_stem = |stems: &[&str]| words.iter().any(|word| stems.iter().any(|stem| word.starts_with(stem)));
        if READERS.iter().any(|reader| reader.eq_ignore_ascii_case(agent_type)) {
            Self::Reads
        } else if has_stem(&ADVISERS) && !has_stem(&WORKERS) {
            Self::Checks
        } else {
            Self::Edits
        }
    }
}

/// The words of a name in any case style, in lower case.
pub fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, letter) in std::iter::once(' ').chain(name.chars()).tuple_windows() {
        if before.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter.to_ascii_lowercase() } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

pub fn has_any(words: &[String], wanted: &[&str]) -> bool {
    words.iter().any(|word| wanted.contains(&word.as_str()))
}

/// The argument that tells a reader most about a call.
pub fn main_argument(arguments: Json) -> String {
    const TELLING: [&str; 9] =
        ["pattern", "query", "file_path", "filePath", "path", "url", "skill", "subject", "description"];
    const MAX_BYTES: usize = 400;
    let telling = arguments.fields().find(|(key, _)| TELLING.contains(key));
    // Cutting a long one here could cut a secret before it is masked.
    let short = telling.map(|(_, value)| value).filter(|value| value.raw().len() <= MAX_BYTES);
    short.and_then(Json::string).unwrap_or_default().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tool_is_harmless_only_if_it_can_neither_run_nor_show_a_check() {
        for (name, kind) in [
            ("mcp__editor__GetWorkspaceDiff", ToolKind::Harmless),
            ("mcp__ci__get_issue", ToolKind::Harmless),
            ("mcp__github__get_pull_request_status", ToolKind::Unknown),
            ("mcp__ide__getDiagnostics", ToolKind::Unknown),
            ("mcp__search__do_it", ToolKind::Unknown),
            ("find_and_replace", ToolKind::Unknown),
            ("mcp__playwright__get_page", ToolKind::Browser),
        ] {
            assert_eq!(ToolKind::of(name), kind, "{name}");
        }
    }

    #[test]
    fn a_subagent_may_edit_unless_its_name_says_otherwise() {
        for (name, remit) in [
            ("Explore", Remit::Reads),
            ("team:code-reviewer", Remit::Checks),
            ("review-fixer", Remit::Edits),
            ("plan-executor", Remit::Edits),
            ("", Remit::Edits),
        ] {
            assert_eq!(Remit::of(name), remit, "{name}");
        }
    }
}
