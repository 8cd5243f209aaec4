//! The commands that sayso writes into settings. A command is sayso's only if sayso could have written it, to the
//! letter: one with a variable, a wrapper, a redirection or another flag is the user's.

use super::program;
use crate::record::shell::quote_all;
use crate::ui::hook::SendBack;

/// One of the entry points under `sayso hook`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Call {
    Stop(SendBack),
    KeepResults,
    Log,
}

const CALLS: [Call; 6] = [
    Call::Stop(SendBack { block: false, require_green: false }),
    Call::Stop(SendBack { block: true, require_green: false }),
    Call::Stop(SendBack { block: false, require_green: true }),
    Call::Stop(SendBack { block: true, require_green: true }),
    Call::KeepResults,
    Call::Log,
];

impl Call {
    pub fn arguments(self) -> Vec<&'static str> {
        match self {
            Self::Stop(send_back) => {
                let mut arguments = vec!["hook", "stop"];
                arguments.extend(send_back.block.then_some("--block"));
                arguments.extend(send_back.require_green.then_some("--require-green"));
                arguments
            }
            Self::KeepResults => vec!["hook", "pre-tool-use"],
            Self::Log => vec!["hook", "log"],
        }
    }
}

/// How a path with a space or a quote in it is written for the shell that a client starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::VariantArray)]
pub enum Quoting {
    Posix,
    /// A quoted string is only a value there, until `&` calls it.
    PowerShell,
    /// Cursor adds the `&` itself.
    PowerShellValue,
}

impl Quoting {
    fn quote(self, path: &str) -> String {
        let posix = quote_all(&[path]);
        let value = format!("'{}'", path.replace('\'', "''"));
        match self {
            _ if posix == path => posix,
            Self::Posix => posix,
            Self::PowerShell => format!("& {value}"),
            Self::PowerShellValue => value,
        }
    }

    /// The path for which `quote` gives exactly this text.
    fn unquote(self, text: &str) -> Option<String> {
        let inside = text.trim_start_matches("& ").strip_prefix('\'').and_then(|rest| rest.strip_suffix('\''));
        let path = match (inside, self) {
            (None, _) => text.to_owned(),
            (Some(inside), Self::Posix) => inside.replace(r"'\''", "'"),
            (Some(inside), Self::PowerShell | Self::PowerShellValue) => inside.replace("''", "'"),
        };
        (self.quote(&path) == text).then_some(path)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct HookCommand {
    /// A full path, since the client's PATH need not be the user's.
    pub program: String,
    pub call: Call,
}

impl HookCommand {
    pub fn line(&self, quoting: Quoting) -> String {
        format!("{} {}", quoting.quote(&self.program), self.call.arguments().join(" "))
    }

    pub fn needs_quotes(&self) -> bool {
        Quoting::Posix.quote(&self.program) != self.program
    }

    pub fn from_line(line: &str) -> Option<Self> {
        use strum::VariantArray;
        CALLS.into_iter().find_map(|call| {
            let quoted = line.strip_suffix(&call.arguments().join(" "))?.strip_suffix(' ')?;
            let program = Quoting::VARIANTS.iter().find_map(|quoting| quoting.unquote(quoted))?;
            program::is_sayso(&program).then_some(Self { program, call })
        })
    }

    /// For a command that is started without a shell.
    pub fn from_words(program: &str, arguments: &[String]) -> Option<Self> {
        let call = CALLS.into_iter().find(|call| call.arguments() == arguments)?;
        program::is_sayso(program).then(|| Self { program: program.to_owned(), call })
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use strum::VariantArray;

    #[test]
    fn every_line_that_is_written_is_known_again() {
        for program in ["/usr/bin/sayso", "/my tools/sayso", "/o'neil/$bin/sayso", "/opt/sayso-0.1.0"] {
            for (call, &quoting) in itertools::iproduct!(CALLS, Quoting::VARIANTS) {
                let command = HookCommand { program: program.into(), call };
                assert_eq!(HookCommand::from_line(&command.line(quoting)), Some(command));
            }
        }
    }

    #[test]
    fn powershell_calls_a_quoted_path() {
        let command = HookCommand { program: "C:/Users/Pat O'Neil/sayso.exe".into(), call: Call::Log };
        assert_eq!(command.line(Quoting::PowerShell), "& 'C:/Users/Pat O''Neil/sayso.exe' hook log");
    }
}
