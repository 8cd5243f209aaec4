//! What a step is, going by its words alone. The default is opaque.

use super::Kind;
use super::catalog::{self, Runner, is_flag};
use crate::base::paths;
use crate::record::shell::Step;
use crate::record::shell::programs::{PROGRAMS, TaskRunner};

const WHOLE_SUITE: [&str; 12] =
    [".", "...", "tests", "test", "spec", "specs", "t", "src", "__tests__", "testing", "lib", "$@"];
const ASKS_ONLY: [&str; 5] = ["--help", "--version", "--dry-run", "-version", "--gtest_list_tests"];

#[derive(Debug, Clone)]
pub enum Role {
    /// It can't have run a check.
    Inert,
    Formatter,
    Runner(Invocation),
    /// A named task or a script, whose output tells what it ran.
    Task(Task),
    /// A git command that can set off hooks.
    Hooked,
    /// Code given on the command line or in a heredoc.
    Inline,
    /// It shows the output of something that ran elsewhere, such as CI.
    Remote,
}

#[derive(Debug, Clone)]
pub struct Invocation {
    pub runner: &'static Runner,
    /// The words that pick some of the tests. None means the whole suite.
    pub scope: Vec<String>,
    pub stops_early: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Task {
    /// `npm run test:unit`, `scripts/ci.sh`.
    pub label: String,
    pub kinds: Vec<Kind>,
    pub formats: bool,
    pub scope: Vec<String>,
    pub runner: Option<&'static TaskRunner>,
    /// The script's path, if it is one.
    pub script: Option<String>,
}

pub fn of(step: &Step) -> Role {
    let words = &step.words[..];
    if step.arguments().iter().any(|word| ASKS_ONLY.contains(&word.as_str())) || step.arguments() == ["-h"] {
        return Role::Inert;
    }
    if let Some(role) = runner(words) {
        return role;
    }
    match step.program() {
        "git" if matches!(crate::record::runs::git_verb(step).0, "commit" | "push" | "merge" | "rebase") => {
            return Role::Hooked;
        }
        "git" if step.has("run") && step.has("bisect") => return Role::Remote,
        "gh" | "glab" | "curl" | "wget" | "kubectl" | "journalctl" if !PROGRAMS.inert.matches(words) => {
            return Role::Remote;
        }
        "docker" | "docker-compose" if step.has("logs") => return Role::Remote,
        "find" | "xargs" => return delegated(step),
        "source" | "."
            if !step.operands().any(|script| {
                ["env", "activate", "rc", "profile", "nvm"].iter().any(|setup| script.contains(setup))
            }) =>
        {
            return Role::Task(script(step, step.arguments()));
        }
        _ => {}
    }
    if PROGRAMS.inert.matches(words) || PROGRAMS.filters.matches(words) {
        return Role::Inert;
    }
    if PROGRAMS.formatters.matches(words) {
        return Role::Formatter;
    }
    if let Some((runner, length)) =
        PROGRAMS.task_runners.iter().find_map(|runner| Some((runner, runner.commands.opening(words)?)))
    {
        return task(runner, words, length);
    }
    let Some(length) = PROGRAMS.interpreters.opening(words) else { return Role::Task(script(step, words)) };
    let is_inline = |flag: &String| {
        matches!(flag.as_str(), "-" | "-c" | "--eval" | "-p" | "-Command")
            || (flag.starts_with('-') && flag.len() <= 6 && flag.ends_with('e'))
    };
    match words[length..]
        .iter()
        .position(|word| !word.starts_with('-') || is_inline(word))
        .map(|at| &words[length + at..])
    {
        Some(rest) if !is_inline(&rest[0]) => Role::Task(script(step, rest)),
        _ => Role::Inline,
    }
}

/// `find -exec` and `xargs` are as harmless as the command that they are given.
fn delegated(step: &Step) -> Role {
    let arguments = step.arguments();
    let start = match step.program() {
        "find" => arguments.iter().position(|word| word.starts_with("-exec")).map(|at| at + 1),
        _ => arguments.iter().position(|word| word.starts_with(char::is_alphabetic)),
    };
    let Some(inner) = start.map(|start| &arguments[start..]) else { return Role::Inert };
    match inner {
        _ if PROGRAMS.inert.matches(inner) || PROGRAMS.filters.matches(inner) => Role::Inert,
        _ if PROGRAMS.formatters.matches(inner) => Role::Formatter,
        _ => Role::Task(Task { label: step.program().to_owned(), scope: inner.to_vec(), ..Task::default() }),
    }
}

fn runner(words: &[String]) -> Option<Role> {
    let (runner, length) = catalog::by_command(words)?;
    let rules = &runner.command;
    let arguments = &words[length..];
    let among = |flags: &[String], word: &str| flags.iter().any(|flag| is_flag(word, flag));
    if arguments.iter().any(|word| among(&rules.lists, word)) {
        return Some(Role::Inert);
    }
    let (mut scope, mut operands) = (Vec::new(), 0);
    let mut rest = arguments.iter();
    while let Some(word) = rest.next() {
        let value = rules.valued.contains(word).then(|| rest.next()).flatten();
        if among(&rules.filters, word) {
            scope.extend([word].into_iter().chain(value).cloned());
        } else if !word.starts_with(['-', '+']) && word.parse::<f64>().is_err() && !rules.needs.contains(word) {
            operands += 1;
            let plain = word.trim_start_matches("./").trim_end_matches('/');
            if !plain.is_empty() && !WHOLE_SUITE.contains(&plain) && !among(&rules.whole, plain) {
                scope.push(word.clone());
            }
        }
    }
    if rules.bare_is_filtered && (operands == 0 || arguments.iter().any(|word| word == ".")) {
        scope.push(".".into());
    }
    let stops_early = arguments.iter().any(|word| among(&rules.stops_early, word));
    Some(Role::Runner(Invocation { runner, scope, stops_early }))
}

fn task(task_runner: &'static TaskRunner, words: &[String], length: usize) -> Role {
    let mut task = Task { runner: Some(task_runner), ..Task::default() };
    let mut names = Vec::new();
    let mut at = length;
    while let Some(word) = words.get(at) {
        at += 1;
        let named = !names.is_empty();
        if task_runner.valued.contains(word) || (word == "workspace" && !named) {
            task.scope
                .extend(words.get(at).filter(|_| !matches!(word.as_str(), "-f" | "--file" | "--justfile")).cloned());
            at += 1;
        } else if word == "--" {
            task.scope.extend(passed_on(&words[at..]));
            break;
        } else if word == "-n" && task_runner.takes_many || word == "--list" {
            return Role::Inert;
        } else if word.starts_with("--filter=")
            || word.starts_with("--workspace=")
            || (word.contains('=') && !word.starts_with('-'))
        {
            task.scope.push(word.clone());
        } else if word.starts_with('-') || matches!(word.as_str(), "run" | "exec") || word.parse::<u32>().is_ok() {
        } else if let Some(Role::Runner(mut tool)) =
            (!named && !task_runner.takes_many).then(|| runner(&words[at - 1..])).flatten()
        {
            // `pnpm vitest` and `yarn jest` start the tool itself.
            tool.scope.extend(task.scope);
            return Role::Runner(tool);
        } else if named && (!task_runner.takes_many || word.contains(['/', '.'])) {
            task.scope.extend(passed_on(&words[at - 1..]));
            break;
        } else {
            names.push(word.as_str());
        }
    }
    task.label =
        words[..1].iter().map(|word| paths::name(word)).chain(names.iter().copied()).collect::<Vec<_>>().join(" ");
    names.iter().for_each(|name| name_kinds(name, &mut task));
    if let (Some(default), true) = (&task_runner.default_task, task.kinds.is_empty() && !task.formats) {
        name_kinds(default, &mut task);
    }
    task.script = names
        .first()
        .filter(|name| matches!(paths::extension(name), "ts" | "js" | "mjs" | "tsx"))
        .map(|name| name.to_string());
    Role::Task(task)
}

/// Arguments handed on to an unknown tool narrow it if any is not a flag.
fn passed_on(arguments: &[String]) -> Vec<String> {
    let picks = |word: &&String| {
        let is_filter = ["--grep=", "--testNamePattern=", "--testPathPattern", "--filter=", "--gtest_filter="]
            .iter()
            .any(|flag| word.starts_with(flag));
        is_filter
            || !(word.starts_with('-')
                || word.parse::<u32>().is_ok()
                || matches!(word.as_str(), "run" | "verbose" | "dot"))
    };
    arguments.iter().filter(picks).filter(|word| !WHOLE_SUITE.contains(&word.trim_end_matches('/'))).cloned().collect()
}

/// A program that we don't know, named by its file and its subcommand: `./run_tests.sh`, `bazel test`.
fn script(step: &Step, words: &[String]) -> Task {
    let program = words.first().map_or("", String::as_str);
    let mut task = Task { label: paths::name(program).to_owned(), ..Task::default() };
    name_kinds(paths::stem(program), &mut task);
    let mut arguments = words.get(1..).unwrap_or_default();
    if let [subcommand, rest @ ..] = arguments
        && task.kinds.is_empty()
        && subcommand.len() > 1
        && subcommand.bytes().all(|byte| byte.is_ascii_alphabetic())
    {
        name_kinds(subcommand, &mut task);
        task.label = format!("{} {subcommand}", task.label);
        arguments = rest;
    }
    task.scope = passed_on(arguments);
    task.script = program.contains(['/', '.']).then(|| paths::join(&step.dir, program));
    if task.script.as_deref().is_some_and(crate::base::filetype::is_test_file)
        && !matches!(paths::extension(program), "sh" | "")
    {
        task.scope.insert(0, program.to_owned());
    }
    task
}

/// The first word of a name that stands for a kind decides: `test:build` tests, `build:test` builds.
fn name_kinds(name: &str, task: &mut Task) {
    let name = name.to_ascii_lowercase();
    let words: Vec<_> = name.split(|c: char| !c.is_ascii_alphanumeric()).collect();
    let group_of = |word: &&str| {
        PROGRAMS
            .task_words
            .iter()
            .find(|(_, words)| words.iter().any(|known| known == word))
            .map(|(group, _)| group.as_str())
    };
    let groups: Vec<_> = words.iter().filter_map(group_of).collect();
    let kind = match groups[..] {
        _ if groups.contains(&"other") => return,
        ["test", "typecheck" | "lint", ..] if groups[1] == "lint" => Kind::Lint,
        [_, "typecheck", ..] | ["typecheck", ..] => Kind::Typecheck,
        ["test", ..] => Kind::Test,
        ["lint", ..] => Kind::Lint,
        ["build", ..] => Kind::Build,
        ["format", ..] => return task.formats = true,
        _ => return,
    };
    if !task.kinds.contains(&kind) {
        task.kinds.push(kind);
    }
}
