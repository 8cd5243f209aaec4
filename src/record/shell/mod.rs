//! A command line as flat steps, in order, each with its directory and the fate of its output and exit code.

mod flatten;
pub mod inline;
mod invoked;
pub mod programs;
pub mod status;
mod syntax;
pub mod view;
mod words;

pub use invoked::Words;
pub use syntax::Join;

/// Longer than this, a line is opaque. Real ones, heredocs and all, are a small fraction of it.
const MAX_LINE_BYTES: usize = 1 << 20;
const MAX_STEPS: usize = 400;

#[derive(Debug, Default, Clone)]
pub struct Step {
    /// The program and its arguments, with launchers and assignments taken off.
    pub words: Words,
    /// The launchers that were taken off.
    pub launchers: Vec<String>,
    pub env: Vec<(String, String)>,
    pub dir: String,
    pub join: Join,
    /// A heredoc, or the text that `echo` pipes in.
    pub stdin: Option<String>,
    pub stdout: Sink,
    pub stderr: Stderr,
    /// The commands that its output is piped through, each as its words.
    pub filters: Vec<Vec<String>>,
    /// A later command's exit code hides this one's.
    pub exit_hidden: bool,
    pub background: bool,
    /// Inside `if`, a loop or a substitution, so that the line's exit code says nothing of it.
    pub conditional: bool,
    /// It is a later part of the group after an `||`, so it ran only if the first part did.
    pub continues_alternative: bool,
    pub repeats: bool,
    /// Some word holds a variable or a substitution that we could not expand.
    pub expands: bool,
}

#[derive(Debug, Default, Clone, PartialEq)]
pub enum Sink {
    #[default]
    Shown,
    File {
        path: String,
        append: bool,
    },
    Discarded,
    /// Into a variable or another program.
    Captured,
}

#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub enum Stderr {
    #[default]
    Shown,
    WithStdout,
    Lost,
}

impl Step {
    #[inline]
    pub fn program(&self) -> &str {
        self.words.program()
    }

    pub fn words_with_launchers(&self) -> Vec<String> {
        [&self.launchers[..], &*self.words].concat()
    }

    pub fn arguments(&self) -> &[String] {
        self.words.get(1..).unwrap_or_default()
    }

    pub fn has(&self, word: &str) -> bool {
        self.arguments().iter().any(|argument| argument == word)
    }

    /// A launcher may have stopped it.
    pub fn has_time_limit(&self) -> bool {
        self.launchers.iter().any(|word| programs::PROGRAMS.time_limits.contains(word))
    }

    pub fn operands(&self) -> impl Iterator<Item = &str> {
        self.arguments().iter().map(String::as_str).filter(|word| !word.starts_with('-'))
    }

    /// The text that an `echo` or a `printf` prints, variables unexpanded.
    pub fn printed(&self) -> Option<String> {
        let unescape = |text: &str| text.replace("\\n", "\n").replace("\\t", "\t");
        match (self.program(), self.arguments()) {
            ("echo", [flag, rest @ ..]) if flag == "-e" => Some(unescape(&rest.join(" ")) + "\n"),
            ("echo", [flag, rest @ ..]) if flag == "-n" => Some(rest.join(" ")),
            ("echo" | "Write-Output" | "Write-Host", words) => Some(words.join(" ") + "\n"),
            ("yes", []) => Some("y\n".into()),
            ("printf", [format]) => Some(unescape(format)),
            ("printf", [format, values @ ..]) if format.matches('%').count() == 1 => {
                Some(values.iter().map(|value| unescape(format).replace("%s", value).replace("%d", value)).collect())
            }
            _ => None,
        }
    }

    /// The file that keeps all of this step's output.
    pub fn log(&self) -> Option<String> {
        let teed = self
            .filters
            .first()
            .filter(|words| words[0] == "tee")
            .and_then(|words| words[1..].iter().find(|word| !word.starts_with('-')));
        match &self.stdout {
            _ if teed.is_some() => teed.map(|path| crate::base::paths::join(&self.dir, path)),
            Sink::File { path, .. } if self.filters.is_empty() => Some(path.clone()),
            _ => None,
        }
    }
}

/// The steps of `line` run in `dir`, or nothing if any of it is not understood.
pub fn steps(line: &str, dir: &str, powershell: bool) -> Option<Vec<Step>> {
    (line.len() <= MAX_LINE_BYTES)
        .then(|| flatten::flatten(line, dir, powershell))?
        .filter(|steps| steps.len() <= MAX_STEPS)
}

/// Words as a POSIX shell would have to be given them.
pub fn quote_all(words: &[impl AsRef<str>]) -> String {
    let quote = |word: &str| {
        let is_plain = !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-+=/.,:@%".contains(c));
        if is_plain { word.to_owned() } else { format!("'{}'", word.replace('\'', r"'\''")) }
    };
    words.iter().map(|word| quote(word.as_ref())).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(line: &str) -> Vec<String> {
        let describe = |step: Step| {
            format!("{} in {}{}", step.words.join(" "), step.dir, if step.exit_hidden { ", hidden" } else { "" })
        };
        steps(line, "/p", false).unwrap().into_iter().map(describe).collect()
    }

    #[test]
    fn a_pipe_binds_tighter_than_and() {
        assert_eq!(
            outline("cd a && npm test 2>&1 | tail -3\nls"),
            ["cd a in /p", "npm test in /p/a, hidden", "ls in /p/a"]
        );
        assert_eq!(outline("set -euo pipefail; pytest | tail")[1], "pytest in /p");
    }

    #[test]
    fn a_subshell_keeps_its_directory_and_passes_on_its_pipe() {
        assert_eq!(
            outline("(cd a; pytest) | tail; pwd"),
            ["cd a in /p, hidden", "pytest in /p/a, hidden", "pwd in /p"]
        );
    }

    #[test]
    fn launchers_and_nested_shells_are_seen_through() {
        assert_eq!(outline("CI=1 timeout -s INT 9 uv run --with x python3.12 -m pytest -q"), ["pytest -q in /p"]);
        assert_eq!(
            outline("docker compose exec -T web bash -lc 'cd api && go test'"),
            ["cd api in /p", "go test in /p/api"]
        );
        assert_eq!(outline("F=a.py; pytest \"$F\""), ["pytest a.py in /p"]);
    }

    #[test]
    fn heredocs_and_quotes_are_text() {
        assert_eq!(
            outline("cat > a <<'E' && ls # pytest\npytest\nE\necho 'a; pytest'"),
            ["cat in /p", "ls in /p", "echo a; pytest in /p"]
        );
        assert_eq!(outline("git commit -m \"$(cat <<'E'\nit's (done)\nE\n)\""), ["git commit -m it's (done) in /p"]);
    }

    #[test]
    fn what_is_not_understood_gives_no_steps() {
        for line in [
            "case $x in a) ls;; esac",
            "f() { ls; }",
            "echo 'open",
            "ls &&",
            &"(".repeat(100_000),
            &"for ".repeat(50_000),
        ] {
            assert!(steps(line, "/p", false).is_none());
        }
    }
}
