//! Refuses what would not run as written, before any rule is looked at.

use super::{Conclusion, Error, Gate, Spec, Via};
use std::path::Path;

const SCRIPT: &str = "Put the line in a script and give the script; for a folder use --cwd DIR, \
    and for a variable --env NAME=VALUE.";
const FOLDER: &str = "Give the folder with --cwd: `--cwd DIR -- PROGRAM ARG`, or put the line in a script.";
const VARIABLE: &str = "Give the variable with --env: `--env NAME=VALUE -- PROGRAM ARG`, or put the line in a script.";
const ONE_STRING: &str = "Give the program and each argument as words of their own, without quotes around the whole.";

pub fn is_variable_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// What only a shell would understand in `words`, and how to write it instead.
pub fn needs_shell(words: &[String], dir: &Path) -> Option<(&'static str, &'static str)> {
    let Some(program) = words.first().filter(|program| !program.trim().is_empty()) else {
        return Some(("an empty program name", ONE_STRING));
    };
    // A program's path can hold spaces and brackets.
    if !dir.join(program).is_file() {
        match program.split_whitespace().next().unwrap_or_default() {
            "cd" | "pushd" => return Some(("a change of folder", FOLDER)),
            first if first == "export" || first.split_once('=').is_some_and(|(name, _)| is_variable_name(name)) => {
                return Some(("a variable", VARIABLE));
            }
            "source" | "." | "!" | "{" => return Some(("shell syntax", SCRIPT)),
            _ if program.contains(['|', '&', ';', '<', '>', '$', '`', '(', '\n']) => {
                return Some(("shell syntax", SCRIPT));
            }
            _ if program.contains(char::is_whitespace) => return Some(("a whole line as one word", ONE_STRING)),
            _ => {}
        }
    }
    words.windows(2).find_map(|pair| syntax_in(&pair[1], &pair[0])).map(|what| (what, SCRIPT))
}

fn syntax_in(word: &str, previous: &str) -> Option<&'static str> {
    // The code in `sh -c CODE` or `node -e CODE` has its own reader.
    let is_code = previous == "--eval"
        || previous == "-Command"
        || (previous.starts_with('-') && previous.len() <= 4 && previous.ends_with(['c', 'e']));
    let operator = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '&');
    let redirects = operator.starts_with(['>', '<'])
        && !operator[1..].starts_with('=')
        && !(word.starts_with('<') && word.len() > 2 && word.ends_with('>'));
    let is_variable =
        word.strip_prefix('$').is_some_and(|name| is_variable_name(name.split('/').next().unwrap_or_default()));
    match word {
        "|" | "|&" => Some("a pipe"),
        "&&" | "||" | ";" | "&" => Some("a chain of commands"),
        _ if redirects => Some("a redirection"),
        _ if is_code => None,
        _ if word.ends_with(';') && !word.contains(' ') => Some("a chain of commands"),
        _ if word.contains("$(") || word.starts_with('`') || word.starts_with("${") || is_variable => {
            Some("a substitution")
        }
        _ => None,
    }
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
        let (why, cure) = match (needs_shell(&spec.words, dir.unwrap_or(Path::new("."))), dir) {
            (Some((what, cure)), _) => (format!("it holds {what}, and there is no shell"), cure),
            (None, Some(dir)) if spec.dir.is_none() => (
                format!(
                    "{} is not a folder inside the project",
                    crate::base::text::one_line(&dir.to_string_lossy(), 200)
                ),
                "--cwd must stay inside the project.",
            ),
            _ => return Ok(spec),
        };
        // Quoting would make the operators look like ordinary arguments.
        let written = super::secrets::Secrets::of(&spec).hide(&spec.words.join(" ")).replace('\n', "\\n");
        self.log_not_run(written.clone(), via, Conclusion::Refused, &why)?;
        Err(Error::Refused(format!("refused `{written}`: {why}.\n{cure}")))
    }
}
