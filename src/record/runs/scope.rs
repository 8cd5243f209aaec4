//! Which of a command's arguments pick a part of the suite.

use super::Selection;
use super::catalog::CommandRules;
use crate::base::filetype::{self, FileType};
use crate::base::paths;
use crate::record::shell::programs::PROGRAMS;

#[derive(Debug, Default, Clone)]
pub struct Scope {
    /// None means the whole suite.
    pub words: Vec<String>,
    pub selection: Selection,
}

impl Scope {
    /// The scope of a known runner.
    pub fn of_runner(rules: &CommandRules, arguments: &[String]) -> Self {
        let mut scope = Self::default();
        let mut has_operand = false;
        for argument in split(arguments, |flag| rules.valued.iter().any(|valued| valued == flag)) {
            match argument {
                Argument::Flag(flag, value) if rules.filters.includes(flag) => scope.add_filter(flag, value),
                Argument::Flag(..) => {}
                Argument::Operand(word) if rules.filters.includes(word) => scope.add_filter(word, None),
                Argument::Operand(word) if rules.needs.includes(word) => {}
                Argument::Operand(word) => {
                    has_operand = true;
                    if !rules.whole.includes(without_dot_and_slash(word)) {
                        scope.add_operand(word, rules.operands_are_names);
                    }
                }
            }
        }
        if rules.bare_is_filtered && (!has_operand || arguments.iter().any(|word| word == ".")) {
            scope.add(".", Selection::Folders);
        }
        scope
    }

    /// The scope of arguments that go to a tool which the command doesn't name.
    pub fn of_unseen_tool(arguments: &[String]) -> Self {
        let known = &PROGRAMS.arguments;
        let picks = |flag: &str| known.picks.includes(flag) || known.excluding.includes(flag);
        let mut scope = Self::default();
        for argument in split(arguments, |flag| picks(flag) && !flag.contains('=')) {
            match argument {
                Argument::Flag(flag, value) if picks(flag) || known.last_failed.includes(flag) => {
                    scope.add_filter(flag, value);
                }
                Argument::Flag(..) | Argument::Operand("run") => {}
                Argument::Operand(word) => scope.add_operand(word, true),
            }
        }
        scope
    }

    /// The scope of a program that may be no check at all, whose other arguments mean something else.
    pub fn of_test_paths(arguments: &[String]) -> Self {
        let mut scope = Self::default();
        for word in arguments.iter().filter(|word| !word.starts_with('-') && is_path_to_tests(word)) {
            scope.add_operand(word, false);
        }
        scope
    }

    pub fn is_whole(&self) -> bool {
        self.words.is_empty()
    }

    pub fn add(&mut self, word: &str, selection: Selection) {
        self.words.push(word.to_owned());
        self.selection = self.selection.max(selection);
    }

    pub fn extend(&mut self, other: Self) {
        self.words.extend(other.words);
        self.selection = self.selection.max(other.selection);
    }

    fn add_filter(&mut self, flag: &str, value: Option<&str>) {
        let known = &PROGRAMS.arguments;
        let selection = if known.last_failed.includes(flag) {
            Selection::LastFailed
        } else if known.excluding.includes(flag) || value.is_some_and(|value| value.starts_with("not ")) {
            Selection::Excluding
        } else if known.folders.includes(flag) {
            Selection::Folders
        } else {
            Selection::Picked
        };
        self.add(flag, selection);
        self.words.extend(value.map(str::to_owned));
    }

    fn add_operand(&mut self, word: &str, may_be_name: bool) {
        let plain = without_dot_and_slash(word);
        if plain.is_empty() || PROGRAMS.arguments.whole.contains(plain) {
            return;
        }
        let is_name = may_be_name && !word.contains('/');
        let is_picked = is_name || word.contains("::") || is_source_file(word);
        self.add(word, if is_picked { Selection::Picked } else { Selection::Folders });
    }
}

enum Argument<'a> {
    Flag(&'a str, Option<&'a str>),
    Operand(&'a str),
}

fn split(arguments: &[String], takes_value: impl Fn(&str) -> bool) -> Vec<Argument<'_>> {
    let mut split = Vec::new();
    let mut words = arguments.iter().map(String::as_str).peekable();
    while let Some(word) = words.next() {
        if word.starts_with(['-', '+']) {
            let value = words.next_if(|next| takes_value(word) || is_value_of_unknown_flag(word, next));
            split.push(Argument::Flag(word, value));
        } else if word.parse::<f64>().is_err() {
            split.push(Argument::Operand(word));
        }
    }
    split
}

/// A plugin's flag, such as `--db-password`, is far more often followed by its value than by a filter.
fn is_value_of_unknown_flag(flag: &str, next: &str) -> bool {
    let is_long_flag = flag.starts_with("--") && flag != "--" && !flag.contains('=');
    let is_operand =
        || is_path_to_tests(next) || (is_source_file(next) && !flag.contains("conf") && !flag.contains("file"));
    is_long_flag && !next.starts_with('-') && !PROGRAMS.arguments.switches.includes(flag) && !is_operand()
}

fn is_path_to_tests(word: &str) -> bool {
    let is_path = word.contains(['/', '.']) && !word.contains([' ', '\n']) && !word.contains("://");
    is_path && (word.contains("::") || word.ends_with("/...") || filetype::is_among_tests(word))
}

/// A project file such as `App.csproj` stands for its folder, and so does a glob.
fn is_source_file(word: &str) -> bool {
    let path = word.split(':').next().unwrap_or(word);
    let is_file = matches!(filetype::of(path), FileType::Source(_)) || filetype::is_test_file(path);
    let extension = paths::extension(path);
    is_file && !extension.is_empty() && !extension.ends_with("proj") && !path.contains('*')
}

fn without_dot_and_slash(word: &str) -> &str {
    word.trim_start_matches("./").trim_end_matches('/')
}
