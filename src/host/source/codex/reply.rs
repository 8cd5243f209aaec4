//! A call's result as the model saw it. Status is read only from its frame, since the output may hold anything.

use crate::base::assets::regex;
use crate::base::text::{between, number_after};
use crate::host::source::json::Parser;
use crate::record::timeline::Exit;

/// Openings of the results of commands that did not begin. The client applies a patch in a heredoc itself.
const NEVER_RAN: [&str; 8] = [
    "execution error",
    "exec command rejected",
    "rejected",
    "failed to parse",
    "apply_patch verification failed",
    "error: invalid hunk",
    "error: invalid patch",
    "error: Failed to find",
];
const TIMED_OUT: i32 = 124;
const MAX_NOTE_BYTES: usize = 60;

/// What a script says of its command besides the output, as far as its source shows.
#[derive(Clone, Copy, Default)]
pub struct Prints {
    /// It prints the id of a process that is still running, so without one the process has ended.
    pub process_id: bool,
    pub exit_code: bool,
}

#[derive(Default)]
pub struct Reply {
    pub output: String,
    pub exit: Exit,
    pub seconds: f64,
    /// The process that is still running.
    pub process: Option<String>,
    /// The script that is still running.
    pub cell: Option<String>,
}

impl Reply {
    pub fn read(text: &str, prints: Prints) -> Self {
        let (header, body) = text.split_once("Output:\n").filter(|_| !text.starts_with('{')).unwrap_or(("", text));
        let id_after = |label| number_after(header, label).map(|id| id.to_string());
        let seconds =
            between(header, "Wall time", "seconds").and_then(|time| time.trim_matches([':', ' ']).parse().ok());
        let mut reply = Self {
            seconds: seconds.unwrap_or(0.0),
            process: id_after("session ID"),
            cell: id_after("cell ID"),
            ..Self::default()
        };
        let mut code = number_after(header, "exited with code").or(number_after(header, "Exit code:"));
        let may_wrap_json = header.is_empty() || header.starts_with("Script");
        let mut parser = Parser::default();
        if may_wrap_json
            && let Ok(json) = parser.parse(body)
            && let Some(output) = json.get("output").string()
        {
            code = json.get("metadata").code("exit_code").or(json.code("exit_code"));
            (reply.output, reply.process) = (output.into_owned(), json.owned("session_id"));
        } else if header.is_empty() && text.starts_with("failed in sandbox") {
            code = number_after(text, "exit code:");
            reply.output = text.split_once("stdout: ").map_or(text, |(_, output)| output).to_owned();
        } else {
            reply.output = body.to_owned();
            code = code.or(reply.take_notes(prints));
        }
        reply.exit = match code {
            Some(TIMED_OUT) => Exit::Killed,
            Some(code) => Exit::Code(code),
            None if reply.process.is_some() || reply.cell.is_some() => Exit::Pending,
            None if header.starts_with("Script completed") => Exit::Unrecorded,
            None if NEVER_RAN.iter().any(|opening| text.starts_with(opening)) => Exit::NotRun,
            None => Exit::Killed,
        };
        reply
    }

    /// Removes the lines that a script printed after the output, and gives the exit code among them.
    fn take_notes(&mut self, prints: Prints) -> Option<i32> {
        let code =
            prints.exit_code.then(|| self.take_last_line(regex!(r"(?i)^\W*exit[a-z_ ]*[=: ]+(-?\d+|undefined)\W*$")));
        if prints.process_id {
            self.process = self.take_last_line(regex!(r"(?i)^\D*(?:session|running|process|\b[sp]id)\D*?(\d+)\W*$"));
        }
        code.flatten()?.parse().ok()
    }

    fn take_last_line(&mut self, note: &regex::Regex) -> Option<String> {
        let text = self.output.trim_end();
        let start = text.rfind('\n').map_or(0, |newline| newline + 1);
        let line = Some(&text[start..]).filter(|line| line.len() <= MAX_NOTE_BYTES)?;
        let value = note.captures(line)?[1].to_owned();
        self.output.truncate(start);
        Some(value)
    }
}

pub fn is_shortened(output: &str) -> bool {
    ["tokens truncated…", "chars truncated…", "[... omitted ", "truncated for persistence"]
        .iter()
        .any(|mark| output.contains(mark))
}
