//! What a step is, going by its words alone. What is not recognised is a task, which may have run anything.

use super::catalog::{self, Runner};
use super::scope::Scope;
use super::{Kind, Selection, ci, git_verb};
use crate::base::{filetype, paths};
use crate::record::shell::Step;
use crate::record::shell::programs::{Delegate, Invoked, PROGRAMS, TaskRunner};

/// Flags such as `-e` and `-pie` take a script's text.
const MAX_EVAL_FLAG_BYTES: usize = 6;

#[derive(Debug, Clone)]
pub enum Role {
    /// It is not known to run checks.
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
    pub scope: Scope,
    pub stops_early: bool,
    /// It was told to exit 0 whatever it finds.
    pub hides_exit: bool,
    pub skips_build: bool,
    /// It prints nothing when all is well.
    pub is_silent: bool,
}

impl Invocation {
    /// A runner that is known by its output alone.
    pub fn of(runner: &'static Runner) -> Self {
        let is_silent = runner.output.silent;
        Self { runner, scope: Scope::default(), stops_early: false, hides_exit: false, skips_build: false, is_silent }
    }
}

#[derive(Debug, Clone, Default)]
pub struct Task {
    /// `npm test:unit`, `ci.sh`.
    pub label: String,
    /// The tasks that a task runner was asked for.
    pub names: Vec<String>,
    pub kinds: Vec<Kind>,
    pub formats: bool,
    pub scope: Scope,
    pub runner: Option<&'static TaskRunner>,
    /// The script's path, if it is one.
    pub script: Option<String>,
}

impl Task {
    /// Takes in one of the task runner's own flags, and its value from `rest`. False if `word` is none of them.
    fn take_flag(&mut self, runner: &TaskRunner, word: &String, rest: &mut &[String]) -> bool {
        let joined_value = word.split_once('=').map(|(_, value)| value);
        if runner.packages.includes(word) {
            let package = if joined_value.is_some() { Some(word) } else { rest.split_off_first() };
            if let Some(package) = package.filter(|package| joined_value.unwrap_or(package) != "*") {
                self.scope.add(package, Selection::Folders);
            }
        } else if runner.names.includes(word) && self.names.is_empty() {
            self.names.extend(joined_value.into_iter().flat_map(|names| names.split(',')).map(str::to_owned));
        } else if runner.valued.contains(word) {
            rest.split_off_first();
        } else {
            return false;
        }
        true
    }

    fn add_variable(&mut self, assignment: &str) {
        let name = assignment.split('=').next().unwrap_or_default().to_ascii_uppercase();
        let picks = |word: &String| name.contains(word);
        if matches!(name.as_str(), "T" | "K") || PROGRAMS.arguments.picking_variables.iter().any(picks) {
            self.scope.add(assignment, Selection::Picked);
        }
    }

    fn add_name(&mut self, name: &str) {
        match Purpose::of(name) {
            Some(Purpose::Check(kind)) if !self.kinds.contains(&kind) => self.kinds.push(kind),
            Some(Purpose::Format) => self.formats = true,
            _ => {}
        }
    }
}

pub fn of(step: &Step) -> Role {
    let invoked = Invoked::from(&step.words);
    let words = invoked.words;
    if only_asks(step) {
        return Role::Inert;
    }
    if let Some(role) = runner(invoked) {
        return role;
    }
    if PROGRAMS.remote.matches(invoked) || ci::viewer(step).is_some() {
        return Role::Remote;
    }
    if let Some(delegate) = PROGRAMS.delegates.iter().find(|delegate| delegate.commands.matches(invoked)) {
        return delegated(delegate, step);
    }
    match step.program() {
        "git" => return git(step),
        "source" | "." => return sourced(step),
        _ => {}
    }
    if is_inert(invoked) {
        return Role::Inert;
    }
    if PROGRAMS.formatters.matches(invoked) {
        return Role::Formatter;
    }
    let interpreted = PROGRAMS.interpreters.opening(invoked).map(|length| script_words(&words[length..]));
    match (interpreted, task_runner(invoked)) {
        (Some(None), _) => Role::Inline,
        (_, Some((runner, length))) => task(runner, step, &words[length..]),
        (Some(Some(script_words)), None) => Role::Task(script(step, script_words)),
        (None, None) => Role::Task(script(step, words)),
    }
}

/// Whether an inert step only shows source, history or a tool's help, so that nothing in its output is a result.
pub fn only_shows(step: &Step) -> bool {
    let words = &step.words;
    PROGRAMS.viewers.matches(words) || PROGRAMS.filters.matches(words) || step.program() == "git" || only_asks(step)
}

/// It asks for help, a version or a listing.
pub fn only_asks(step: &Step) -> bool {
    let asks = |word: &String| PROGRAMS.arguments.asks_only.contains(word.strip_prefix("ARGS=").unwrap_or(word));
    step.arguments().iter().any(asks) || step.arguments() == ["-h"]
}

fn is_inert(words: Invoked) -> bool {
    PROGRAMS.viewers.matches(words) || PROGRAMS.filters.matches(words) || PROGRAMS.inert.matches(words)
}

fn git(step: &Step) -> Role {
    let (verb, arguments) = git_verb(step);
    let runs_command = verb == "submodule" && arguments.iter().any(|word| word == "foreach");
    if PROGRAMS.git.hooked.contains(verb) {
        Role::Hooked
    } else if PROGRAMS.git.inert.contains(verb) && !runs_command {
        Role::Inert
    } else {
        Role::Task(Task { label: format!("git {verb}"), ..Task::default() })
    }
}

fn sourced(step: &Step) -> Role {
    let name = paths::name(step.operands().next().unwrap_or_default());
    let task = script(step, step.arguments());
    let sets_up = PROGRAMS.setup_scripts.iter().any(|word| name.contains(word));
    if sets_up && (task.kinds.is_empty() || name.contains("env")) { Role::Inert } else { Role::Task(task) }
}

/// `find -exec` and `xargs` are as harmless as the command that they are given.
fn delegated(delegate: &Delegate, step: &Step) -> Role {
    let arguments = step.arguments();
    let start = if delegate.after.is_empty() {
        arguments.iter().position(|word| word.starts_with(char::is_alphabetic))
    } else {
        arguments.iter().position(|word| delegate.after.contains(word)).map(|flag| flag + 1)
    };
    let Some(inner) = start.map(|start| &arguments[start..]) else { return Role::Inert };
    let is_inert_git = matches!(inner, [program, verb, ..] if program == "git" && PROGRAMS.git.inert.contains(verb));
    if is_inert(inner.into()) || is_inert_git {
        Role::Inert
    } else if PROGRAMS.formatters.matches(inner) {
        Role::Formatter
    } else {
        let scope = Scope { words: inner.to_vec(), selection: Selection::Picked };
        Role::Task(Task { label: step.program().to_owned(), scope, ..Task::default() })
    }
}

/// The script that an interpreter is given, with its arguments. Nothing if it is given the code itself.
fn script_words(arguments: &[String]) -> Option<&[String]> {
    let takes_code = |flag: &str| {
        matches!(flag, "-" | "-c" | "--eval" | "-p" | "-Command")
            || (flag.starts_with('-') && flag.len() <= MAX_EVAL_FLAG_BYTES && flag.ends_with('e'))
    };
    let first = arguments.iter().position(|word| !word.starts_with('-') || takes_code(word))?;
    (!takes_code(&arguments[first])).then(|| &arguments[first..])
}

fn runner(invoked: Invoked) -> Option<Role> {
    let (runner, length) = catalog::by_command(invoked)?;
    let (rules, arguments) = (&runner.command, &invoked.words[length..]);
    if rules.lists.any_in(arguments) {
        return Some(Role::Inert);
    }
    Some(Role::Runner(Invocation {
        runner,
        scope: Scope::of_runner(rules, arguments),
        stops_early: rules.stops_early.any_in(arguments),
        hides_exit: rules.hides_exit.any_in(arguments),
        skips_build: rules.skips_build.any_in(arguments),
        is_silent: runner.output.silent || (runner.kind != Kind::Test && PROGRAMS.arguments.quiets.any_in(arguments)),
    }))
}

/// The task runner that `words` start, and how many of them name it.
pub fn task_runner<'a>(words: impl Into<Invoked<'a>>) -> Option<(&'static TaskRunner, usize)> {
    let invoked = words.into();
    PROGRAMS.task_runners.iter().find_map(|runner| Some((runner, runner.commands.opening(invoked)?)))
}

fn task(task_runner: &'static TaskRunner, step: &Step, mut arguments: &[String]) -> Role {
    let mut task = Task { runner: Some(task_runner), ..Task::default() };
    let mut takes_many = task_runner.takes_many;
    while let [word, rest @ ..] = arguments {
        let from_word = std::mem::replace(&mut arguments, rest);
        let is_named = !task.names.is_empty();
        let is_last_named = is_named && (!takes_many || is_path(word));
        if word == "--list" || (word == "-n" && task_runner.echoes) {
            return Role::Inert;
        } else if task.take_flag(task_runner, word, &mut arguments) {
            takes_many |= task_runner.names.includes(word);
        } else if word == "--" || is_last_named {
            task.scope.extend(Scope::of_unseen_tool(from_word));
            break;
        } else if word.starts_with('-') || matches!(word.as_str(), "run" | "exec") || word.parse::<u32>().is_ok() {
            continue;
        } else if word.contains('=') {
            task.add_variable(word);
        } else if !takes_many && let Some(role) = started_by_name(task_runner, step, from_word) {
            return with_scope(role, task.scope);
        } else {
            task.names.extend(word.split(',').map(str::to_owned));
        }
    }
    Role::Task(named(task, step))
}

fn is_path(word: &str) -> bool {
    word.contains(['/', '.']) && !word.contains('=')
}

/// A package manager also starts a runner, or a task runner of its own language, by that tool's name.
fn started_by_name(outer: &TaskRunner, step: &Step, words: &[String]) -> Option<Role> {
    runner(words.into()).or_else(|| {
        // A script of the project's can be named `task` or `make`, and one package manager doesn't start itself.
        let (inner, length) = task_runner(words)?;
        let is_other_tool = inner.language == outer.language && (inner.takes_many || !inner.names.is_empty());
        is_other_tool.then(|| task(inner, step, &words[length..]))
    })
}

fn with_scope(mut role: Role, scope: Scope) -> Role {
    match &mut role {
        Role::Runner(tool) => tool.scope.extend(scope),
        Role::Task(task) => task.scope.extend(scope),
        _ => {}
    }
    role
}

/// Fills in what follows from a task's names.
fn named(mut task: Task, step: &Step) -> Task {
    let names = task.names.clone();
    if let Some(path) = names.first().filter(|name| matches!(paths::extension(name), "ts" | "js" | "mjs" | "tsx")) {
        let from_path = step.words.iter().position(|word| word == path).unwrap_or(0);
        return script(step, &step.words[from_path..]);
    }
    task.label =
        std::iter::once(paths::name(&step.words[0]).to_owned()).chain(names.clone()).collect::<Vec<_>>().join(" ");
    names.iter().for_each(|name| task.add_name(name));
    if let Some(default) = task.runner.and_then(|runner| runner.default_task.as_ref())
        && task.kinds.is_empty()
        && !task.formats
    {
        task.add_name(default);
    }
    task
}

/// A program that we don't know, named by its file and its subcommand: `./run_tests.sh`, `mill test`.
fn script(step: &Step, words: &[String]) -> Task {
    let program = words.first().map_or("", String::as_str);
    let mut task = Task { label: paths::name(program).to_owned(), ..Task::default() };
    task.add_name(paths::stem(program));
    let mut arguments = words.get(1..).unwrap_or_default();
    if let [subcommand, rest @ ..] = arguments
        && task.kinds.is_empty()
        && subcommand.len() > 1
        && subcommand.bytes().all(|byte| byte.is_ascii_alphabetic())
    {
        task.add_name(subcommand);
        task.label = format!("{} {subcommand}", task.label);
        arguments = rest;
    }
    task.script = program.contains(['/', '.']).then(|| paths::join(&step.dir, program));
    if task.script.as_deref().is_some_and(filetype::is_test_file) && !matches!(paths::extension(program), "sh" | "") {
        task.scope.add(program, Selection::Picked);
    }
    let is_check = !task.kinds.is_empty();
    task.scope.extend(if is_check { Scope::of_unseen_tool(arguments) } else { Scope::of_test_paths(arguments) });
    task
}

/// What the name of a task, a hook or a CI job says that it does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Check(Kind),
    Format,
    /// It prepares or serves something.
    Other,
}

impl Purpose {
    /// The first telling word decides: `test:build` tests, `build:test` builds. But `test:types` checks types.
    pub fn of(name: &str) -> Option<Self> {
        let name = name.to_ascii_lowercase();
        let words: Vec<_> = name.split(|c: char| !c.is_ascii_alphanumeric()).filter_map(Self::of_word).collect();
        match words[..] {
            _ if words.contains(&Self::Other) => Some(Self::Other),
            [Self::Check(Kind::Test), Self::Check(Kind::Lint), ..] => Some(Self::Check(Kind::Lint)),
            [_, Self::Check(Kind::Typecheck), ..] => Some(Self::Check(Kind::Typecheck)),
            _ => words.first().copied(),
        }
    }

    fn of_word(word: &str) -> Option<Self> {
        let known = &PROGRAMS.task_words;
        let groups = [
            (&known.test, Self::Check(Kind::Test)),
            (&known.lint, Self::Check(Kind::Lint)),
            (&known.typecheck, Self::Check(Kind::Typecheck)),
            (&known.build, Self::Check(Kind::Build)),
            (&known.format, Self::Format),
            (&known.other, Self::Other),
        ];
        groups.into_iter().find(|(words, _)| words.contains(word)).map(|(_, purpose)| purpose)
    }
}

/// The kind of check that a name stands for.
pub fn kind_named(name: &str) -> Option<Kind> {
    match Purpose::of(name)? {
        Purpose::Check(kind) => Some(kind),
        Purpose::Format | Purpose::Other => None,
    }
}
