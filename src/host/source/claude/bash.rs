//! How a shell call ended, which the client says only in words.

use super::records::Reader;
use super::wire::Json;
use crate::base::assets::regex;
use crate::base::paths;
use crate::base::text::{between, number_after};
use crate::host::files::Files;
use crate::host::source::builder::{Builder, Slot};
use crate::record::timeline::{Command, Delta, Exit};
use memchr::memmem::Finder;
use std::sync::LazyLock;

const MAX_SAVED_OUTPUT_BYTES: u64 = 64 << 20;

/// Openings of the errors of calls that did not begin.
const REFUSALS: [&str; 13] = [
    "The user doesn't want to",
    "Permission to use",
    "Permission for this",
    "This command requires approval",
    "Claude requested permissions",
    "Hook PreToolUse",
    "PreToolUse:",
    "<tool_use_error>",
    "This Bash command contains",
    "Tool permission request failed",
    "User rejected",
    "Bash operation blocked by hook",
    "Execution stopped by",
];

/// What the client adds after a command's own output.
static CLOSING_NOTES: LazyLock<[Finder; 4]> = LazyLock::new(|| {
    [
        "[This command modified ",
        "Shell cwd was reset to ",
        "(Bash completed with no output)",
        "(PowerShell completed with no output)",
    ]
    .map(Finder::new)
});

pub fn never_ran(error: &str) -> bool {
    REFUSALS.iter().any(|opening| error.starts_with(opening))
}

impl Reader<'_> {
    pub fn shell_result(
        &mut self,
        builder: &mut Builder,
        slot: Slot,
        text: String,
        failed: bool,
        outcome: Json,
        files: &mut Files,
    ) {
        // From 2.0.37 a command's own failure opens with its code, so other errors are the client's or a hook's.
        let states_codes = builder.session.client_version.as_deref().is_some_and(|version| version >= "2.1");
        let Some(command) = builder.command_at(slot) else { return };
        command.output = text;
        command.exit = if failed { failure(command, states_codes) } else { success(command, outcome) };
        if outcome.get("tokenSaverOutput").is_given() {
            command.output = streams(outcome);
        }
        if command.output.starts_with("<persisted-output>") {
            self.restore_saved_output(command, outcome, files);
        }
        if command.output.contains(" truncated] ...") {
            note_cuts(command);
        }
        // The client's notes come last.
        let notes = command.output.floor_char_boundary(command.output.len().saturating_sub(1000));
        let rewritten = between(&command.output[notes..], "you've previously read: ", "]").map(str::to_owned);
        for note in &*CLOSING_NOTES {
            let ending = command.output.trim_end_matches('\n').as_bytes();
            let last_two = memchr::memrchr_iter(b'\n', ending).nth(1).map_or(0, |newline| newline + 1);
            if let Some(at) = note.find(&ending[last_two..]) {
                command.output.truncate(last_two + at);
            }
        }
        for listed in rewritten.iter().flat_map(|list| list.split(", ")) {
            let path = listed.split_whitespace().next().unwrap_or_default();
            builder.edit(path.trim_end_matches('.'), Delta::Noticed);
        }
    }

    fn restore_saved_output(&self, command: &mut Command, outcome: Json, files: &mut Files) {
        let saved = between(&command.output, "saved to: ", "\n").map(|path| paths::join("", path.trim()));
        let here = saved.as_deref().map(|path| self.folder.join("tool-results").join(paths::name(path)));
        match here.and_then(|path| files.text_within(self.folder, &path, MAX_SAVED_OUTPUT_BYTES).ok()) {
            Some(whole) => command.output = whole,
            None => {
                let kept = streams(outcome);
                // The record keeps about 30,000 characters; anything well short of that is all of it.
                command.cut.end = kept.len() >= 29_000 || kept.len() <= command.output.len();
                if kept.len() > command.output.len() {
                    command.output = kept;
                }
            }
        }
        command.log = saved;
    }

    pub fn poll_result(&mut self, builder: &mut Builder, task: String, text: &str) {
        let tag = |name: &str| between(text, &format!("<{name}>"), &format!("</{name}>"));
        if self.report_of_subagent(builder, &task, text) {
            return;
        }
        let exit = match (tag("status"), tag("exit_code").and_then(|code| code.trim().parse().ok())) {
            (Some("killed"), _) => Exit::Killed,
            (_, Some(code)) => Exit::Code(code),
            _ => Exit::Pending,
        };
        match tag("output") {
            Some(output) => builder.followup(task, output.to_owned(), false, exit),
            None => builder.followup(
                task,
                ["stdout", "stderr"].map(|name| tag(name).unwrap_or_default()).concat(),
                true,
                exit,
            ),
        }
    }

    pub fn notification(&mut self, builder: &mut Builder, text: &str) {
        let task = between(text, "<task-id>", "</task-id>").unwrap_or_default();
        let summary = between(text, "<summary>", "</summary>").unwrap_or_default();
        if self.report_of_subagent(builder, task, text) {
            return;
        }
        let code = summary.rfind("exit code").and_then(|at| number_after(&summary[at..], "exit code"));
        match (between(text, "<status>", "</status>"), code) {
            (Some("killed" | "stopped"), _) => builder.followup(task.into(), String::new(), true, Exit::Killed),
            (_, Some(code)) => builder.followup(task.into(), String::new(), true, Exit::Code(code)),
            _ => _ = builder.opaque("a background task", text),
        }
    }

    fn report_of_subagent(&mut self, builder: &mut Builder, task: &str, report: &str) -> bool {
        let delegation =
            self.delegations.iter_mut().rfind(|delegation| delegation.names.iter().any(|name| name == task));
        delegation.map(|delegation| delegation.slots.push(builder.missing_subagent(report))).is_some()
    }
}

fn note_cuts(command: &mut Command) {
    command.cut.middle |= command.output.contains(" characters truncated] ...");
    if let Some((_, rest)) = command.output.rsplit_once(" lines truncated] ...") {
        *(if rest.trim().is_empty() { &mut command.cut.end } else { &mut command.cut.middle }) = true;
    }
}

fn streams(outcome: Json) -> String {
    ["stdout", "stderr"].map(|stream| outcome.text(stream)).join("\n")
}

fn failure(command: &mut Command, states_codes: bool) -> Exit {
    let code = command.output.starts_with("Exit code ").then(|| number_after(&command.output, "Exit code ")).flatten();
    if code.is_some() {
        command.output.drain(..command.output.find('\n').map_or(command.output.len(), |newline| newline + 1));
    }
    let output = &command.output;
    let stopped = |line: &str| {
        ["Command timed out", "[Request interrupted", "<error>Command was aborted"]
            .iter()
            .any(|note| line.starts_with(note))
    };
    match code {
        _ if output.lines().take(1).chain(output.lines().next_back()).any(stopped) => Exit::Killed,
        Some(code) => Exit::Code(code),
        None if never_ran(output) => Exit::NotRun,
        None if states_codes => Exit::Pending,
        None => Exit::Error,
    }
}

fn success(command: &mut Command, outcome: Json) -> Exit {
    let announced = regex!(r"\ACommand [^\n]*?background(?: with ID:| \(ID:|ed by user with ID:) (\w+)");
    let in_text =
        || command.output.starts_with("Command ").then(|| Some(announced.captures(&command.output)?[1].to_owned()))?;
    if let Some(task) = outcome.get("backgroundTaskId").string().map(str::to_owned).or_else(in_text) {
        let log =
            between(&command.output, "written to: ", ".output").map(|path| paths::join("", &format!("{path}.output")));
        command.log = log.or(Some(format!("tasks/{task}.output")));
        command.task = Some(task);
        command.output.clear();
        return Exit::Pending;
    }
    if outcome.get("interrupted").is_true() {
        return Exit::Killed;
    }
    Exit::Code(i32::from(outcome.get("returnCodeInterpretation").is_given()))
}
