//! Refuses what would not run as written, before any rule is looked at.

use super::{Conclusion, Error, Gate, Spec, Via};
use crate::base::text::one_line;
use itertools::Itertools;
use std::path::Path;

const PATH_COLUMNS: usize = 200;
const SCRIPT: &str = "Put the line in a script and give the script; for a folder use --cwd DIR, \
    and for a variable --env NAME=VALUE.";
const FOLDER: &str = "Give the folder with --cwd: `--cwd DIR -- PROGRAM ARG`, or put the line in a script.";
const VARIABLE: &str = "Give the variable with --env: `--env NAME=VALUE -- PROGRAM ARG`, or put the line in a script.";
const ONE_STRING: &str = "Give the program and each argument as words of their own, without quotes around the whole.";

pub fn is_variable_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// Something that only a shell would understand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ShellSyntax {
    NoProgram,
    WholeLine,
    Folder,
    Variable,
    Pipe,
    Chain,
    Redirection,
    Substitution,
    Other,
}

impl ShellSyntax {
    /// What it is called, and how to write it instead.
    fn name_and_cure(self) -> (&'static str, &'static str) {
        match self {
            Self::NoProgram => ("an empty program name", ONE_STRING),
            Self::WholeLine => ("a whole line as one word", ONE_STRING),
            Self::Folder => ("a change of folder", FOLDER),
            Self::Variable => ("a variable", VARIABLE),
            Self::Pipe => ("a pipe", SCRIPT),
            Self::Chain => ("a chain of commands", SCRIPT),
            Self::Redirection => ("a redirection", SCRIPT),
            Self::Substitution => ("a substitution", SCRIPT),
            Self::Other => ("shell syntax", SCRIPT),
        }
    }
}

pub fn needs_shell(words: &[String], dir: &Path) -> Option<ShellSyntax> {
    let Some(program) = words.first().filter(|program| !program.trim().is_empty()) else {
        return Some(ShellSyntax::NoProgram);
    };
    // A program's path can hold spaces and brackets.
    let in_program = if dir.join(program).is_file() { None } else { syntax_in_program(program) };
    in_program.or_else(|| words.iter().tuple_windows().find_map(|(previous, word)| syntax_in_argument(word, previous)))
}

fn syntax_in_program(program: &str) -> Option<ShellSyntax> {
    match program.split_whitespace().next()? {
        "cd" | "pushd" => Some(ShellSyntax::Folder),
        "export" => Some(ShellSyntax::Variable),
        first if first.split_once('=').is_some_and(|(name, _)| is_variable_name(name)) => Some(ShellSyntax::Variable),
        "source" | "." | "!" | "{" => Some(ShellSyntax::Other),
        _ if program.contains(['|', '&', ';', '<', '>', '$', '`', '(', '\n']) => Some(ShellSyntax::Other),
        _ if program.contains(char::is_whitespace) => Some(ShellSyntax::WholeLine),
        _ => None,
    }
}

fn syntax_in_argument(word: &str, previous: &str) -> Option<ShellSyntax> {
    match word {
        "|" | "|&" => Some(ShellSyntax::Pipe),
        "&&" | "||" | ";" | "&" => Some(ShellSyntax::Chain),
        _ if is_redirection(word) => Some(ShellSyntax::Redirection),
        _ if takes_code(previous) => None,
        _ if word.ends_with(';') && !word.contains(' ') => Some(ShellSyntax::Chain),
        _ if is_substitution(word) => Some(ShellSyntax::Substitution),
        _ => None,
    }
}

/// The code in `sh -ec CODE` or `node -e CODE` has its own reader.
fn takes_code(flag: &str) -> bool {
    let is_short = flag.starts_with('-') && flag.len() <= "-euc".len();
    matches!(flag, "--eval" | "-Command") || (is_short && flag.ends_with(['c', 'e']))
}

/// `2>&1` is one. `>=2` and `<tag>` are not.
fn is_redirection(word: &str) -> bool {
    let operator = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '&');
    let is_tag = word.starts_with('<') && word.ends_with('>') && word != "<>";
    !is_tag && operator.strip_prefix(['>', '<']).is_some_and(|rest| !rest.starts_with('='))
}

fn is_substitution(word: &str) -> bool {
    let variable = word.strip_prefix('$').and_then(|path| path.split('/').next());
    word.contains("$(") || word.starts_with('`') || word.starts_with("${") || variable.is_some_and(is_variable_name)
}

impl Gate {
    /// `dir` from the top of the project, if it is a folder inside it once links are followed.
    pub(super) fn inside(&self, dir: &Path) -> Option<String> {
        let resolved = dir.canonicalize().ok().filter(|dir| dir.is_dir())?;
        Some(resolved.strip_prefix(&self.project).ok()?.to_string_lossy().into_owned())
    }

    /// Makes a rule that was typed in `dir`, and holds in every folder, name the same files from all of them.
    pub fn anchor(&self, rule: &mut Spec, dir: &Path) {
        if let (None, Some(typed_in)) = (&rule.dir, self.inside(dir)) {
            rule.name_files_from_top(&typed_in, &self.repository.top);
        }
    }

    /// Checks a command as it was typed, and places it in `dir`. A refusal is logged.
    pub fn admit(&self, mut spec: Spec, dir: Option<&Path>, via: Via) -> Result<Spec, Error> {
        spec.dir = dir.and_then(|dir| self.inside(dir));
        let (why, cure) = if let Some(syntax) = needs_shell(&spec.words, dir.unwrap_or(Path::new("."))) {
            let (name, cure) = syntax.name_and_cure();
            (format!("it holds {name}, and there is no shell"), cure)
        } else if let (Some(outside), None) = (dir, &spec.dir) {
            let name = one_line(&outside.to_string_lossy(), PATH_COLUMNS);
            (format!("{name} is not a folder inside the project"), "--cwd must stay inside the project.")
        } else {
            return Ok(spec);
        };
        // Quoting would make the operators look like ordinary arguments.
        let written = super::secrets::Secrets::of(&spec).hide(&spec.words.join(" ")).replace('\n', "\\n");
        self.log_not_run(written.clone(), via, Conclusion::Refused, &why)?;
        Err(Error::Refused(format!("refused `{written}`: {why}.\n{cure}")))
    }
}
