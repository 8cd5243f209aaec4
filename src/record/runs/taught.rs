//! Commands that the user explains in the config file.

use super::Kind;
use crate::base::assets::short_regex;
use crate::base::text::one_line;
use crate::record::shell::Step;
use crate::record::shell::programs::{PROGRAMS, program_name};
use regex::Regex;
use serde::Deserialize;
use std::hash::{Hash, Hasher};

const MAX_NAME_WIDTH: usize = 48;
const MAX_SUBCOMMAND_BYTES: usize = 24;

/// One `[[commands]]` table.
#[derive(Debug, Clone, Hash, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Taught {
    opens: Opening,
    kind: TaughtKind,
    passed: Option<LinePattern>,
    failed: Option<LinePattern>,
}

#[derive(Debug, Clone, Copy, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
enum TaughtKind {
    Test,
    Build,
    Lint,
    Typecheck,
    None,
}

impl Taught {
    /// The entry that explains `step`. Of several, the longest opening wins.
    pub(super) fn find<'a>(all: &'a [Self], step: &Step) -> Option<&'a Self> {
        all.iter().filter(|taught| taught.opens.end_in(step).is_some()).max_by_key(|taught| taught.opens.0.len())
    }

    /// Nothing if the command runs no check.
    pub(super) fn kind(&self) -> Option<Kind> {
        match self.kind {
            TaughtKind::Test => Some(Kind::Test),
            TaughtKind::Build => Some(Kind::Build),
            TaughtKind::Lint => Some(Kind::Lint),
            TaughtKind::Typecheck => Some(Kind::Typecheck),
            TaughtKind::None => None,
        }
    }

    /// The words of `step` that follow the opening.
    pub(super) fn arguments_of<'a>(&self, step: &'a Step) -> &'a [String] {
        let end = self.opens.end_in(step).unwrap_or(0);
        &step.words[end.saturating_sub(step.launchers.len())..]
    }

    /// Where `output` says that the command passed.
    pub(super) fn pass_in(&self, output: &str) -> Option<usize> {
        Some(self.passed.as_ref()?.0.find(output)?.start())
    }

    /// Where `output` says that the command failed.
    pub(super) fn failure_in(&self, output: &str) -> Option<usize> {
        Some(self.failed.as_ref()?.0.find(output)?.start())
    }
}

/// The first words of a command.
#[derive(Debug, Clone, Hash, Deserialize)]
#[serde(try_from = "String")]
struct Opening(Vec<String>);

impl TryFrom<String> for Opening {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let words = shlex::split(&text).ok_or("`opens` has a quote that is not closed")?;
        if words.is_empty() { Err("`opens` needs at least a program's name") } else { Ok(Self(words)) }
    }
}

impl Opening {
    /// Where it ends among the step's launchers and words, if the step begins with it.
    /// Launchers and an interpreter may be written or left out, and a program may be named without its folder.
    fn end_in(&self, step: &Step) -> Option<usize> {
        let words: Vec<_> = step.launchers.iter().chain(step.words.iter()).collect();
        let last_start = step.launchers.len() + PROGRAMS.interpreters.opening(&step.words).unwrap_or(0);
        (0..=last_start).find(|&start| self.heads(&words[start..])).map(|start| start + self.0.len())
    }

    fn heads(&self, words: &[&String]) -> bool {
        let (Some((program, arguments)), Some((own_program, own_arguments))) =
            (words.split_first(), self.0.split_first())
        else {
            return false;
        };
        program_name(program) == program_name(own_program)
            && own_arguments.iter().eq(arguments.iter().copied().take(own_arguments.len()))
    }
}

/// A regular expression in which `^` and `$` are the ends of a line.
#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "String")]
struct LinePattern(Regex);

impl TryFrom<String> for LinePattern {
    type Error = String;

    fn try_from(source: String) -> Result<Self, String> {
        let regex = short_regex(&format!("(?m){source}")).map_err(|error| error.to_string())?;
        if regex.is_match("") { Err("this pattern matches any output".into()) } else { Ok(Self(regex)) }
    }
}

impl Hash for LinePattern {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.as_str().hash(state);
    }
}

/// A step's program and subcommand, safe to show, and fit to be the `opens` of a `[[commands]]` table.
pub fn brief_name(step: &Step) -> String {
    let interpreter = PROGRAMS.interpreters.opening(&step.words);
    let task_runner = super::role::task_runner(&step.words).map(|(_, length)| length);
    let is_subcommand = |word: &&String| {
        word.len() <= MAX_SUBCOMMAND_BYTES
            && word.starts_with(|first: char| first.is_ascii_lowercase())
            && word.bytes().all(|byte| byte.is_ascii_lowercase() || b"-_:".contains(&byte))
    };
    let is_script = |word: &&String| interpreter.is_some() && !word.starts_with('-');
    let length = task_runner.or(interpreter).unwrap_or(1);
    let mut words = vec![step.program()];
    words.extend(step.words.iter().take(length).skip(1).map(String::as_str));
    words.extend(step.words.get(length).filter(|word| is_subcommand(word) || is_script(word)).map(String::as_str));
    one_line(&words.join(" "), MAX_NAME_WIDTH)
}
