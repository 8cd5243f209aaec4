//! How a shell call ended, which the client says only in words.

use super::records::Reader;
use super::wire::Block;
use crate::base::assets::regex;
use crate::base::paths;
use crate::base::text::{between, number_after};
use crate::host::files::Files;
use crate::host::source::builder::{Builder, Slot};
use crate::host::source::json::{Damage, Json};
use crate::record::patch;
use crate::record::timeline::{Command, Delta, Edit, Exit, OpaqueKind, Unseen};
use itertools::Itertools;
use memchr::memmem::Finder;
use std::collections::BTreeMap;
use std::sync::LazyLock;

const MAX_SAVED_OUTPUT_BYTES: u64 = 64 << 20;
/// A record keeps about 30,000 characters of a saved output, so anything well short of that is all of it.
const WHOLE_BELOW_BYTES: usize = 29_000;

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
        result: &Block,
        outcome: Json,
        files: &mut Files,
    ) -> Result<(), Damage> {
        // From 2.0.37 a command's own failure opens with its code, so other errors are the client's or a hook's.
        let states_codes = builder.session.client_version.as_deref().is_some_and(|version| version >= "2.1");
        let Some(command) = builder.command_at(slot) else { return Ok(()) };
        command.output = result.content.prose().ok_or(Damage::BadField("content"))?.into_owned();
        command.exit = if result.is_error { failure(command, states_codes) } else { success(command, outcome) };
        if outcome.get("tokenSaverOutput").is_given() {
            command.output = streams(outcome);
        }
        if command.output.starts_with("<persisted-output>") {
            self.restore_saved_output(command, outcome, files);
        }
        if command.output.contains(" truncated] ...") {
            note_cuts(command);
        }
        command.changes = changes_seen(outcome.get("bashEditDiff"), &command.cwd);
        for path in take_closing_notes(&mut command.output) {
            builder.edit(&path, Delta::Noticed);
        }
        Ok(())
    }

    fn restore_saved_output(&self, command: &mut Command, outcome: Json, files: &mut Files) {
        let saved = between(&command.output, "saved to: ", "\n").map(|path| paths::join("", path.trim()));
        let here = saved.as_deref().map(|path| self.folder.join("tool-results").join(paths::name(path)));
        match here.and_then(|path| files.text_within(self.folder, &path, MAX_SAVED_OUTPUT_BYTES).ok()) {
            Some(whole) => command.output = whole,
            None => {
                let kept = streams(outcome);
                command.cut.end = kept.len() >= WHOLE_BELOW_BYTES || kept.len() <= command.output.len();
                if kept.len() > command.output.len() {
                    command.output = kept;
                }
            }
        }
        command.log = saved;
    }

    pub fn poll_result(&mut self, builder: &mut Builder, task: String, text: &str) {
        let tag = |name: &str| between(text, &format!("<{name}>"), &format!("</{name}>"));
        if self.delegations.reported(builder, &task, text) {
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
        if self.delegations.reported(builder, task, text) {
            return;
        }
        let code = summary.rfind("exit code").and_then(|at| number_after(&summary[at..], "exit code"));
        match (between(text, "<status>", "</status>"), code) {
            (Some("killed" | "stopped"), _) => builder.followup(task.into(), String::new(), true, Exit::Killed),
            (_, Some(code)) => builder.followup(task.into(), String::new(), true, Exit::Code(code)),
            _ => _ = builder.opaque(OpaqueKind::Tool, Unseen::BackgroundTask, text),
        }
    }
}

/// Removes what the client added after the output, and gives the files that it says were rewritten.
fn take_closing_notes(output: &mut String) -> Vec<String> {
    const MAX_NOTES_BYTES: usize = 1000;
    let notes = &output[output.floor_char_boundary(output.len().saturating_sub(MAX_NOTES_BYTES))..];
    let listed = between(notes, "you've previously read: ", "]").into_iter().flat_map(|list| list.split(", "));
    let paths = listed.filter_map(|entry| entry.split_whitespace().next());
    let rewritten = paths.map(|path| path.trim_end_matches('.').to_owned()).collect();
    let mut searched = last_two_lines(output);
    for note in &*CLOSING_NOTES {
        if let Some(at) = note.find(&output.as_bytes()[searched.clone()]) {
            output.truncate(searched.start + at);
            searched = last_two_lines(output);
        }
    }
    rewritten
}

fn last_two_lines(output: &str) -> std::ops::Range<usize> {
    let ending = output.trim_end_matches('\n').as_bytes();
    memchr::memrchr_iter(b'\n', ending).nth(1).map_or(0, |newline| newline + 1)..ending.len()
}

/// The client compares the work tree before and after a command. It keeps hunks for the first few files.
fn changes_seen(diff: Json, cwd: &str) -> Vec<Edit> {
    let mut deltas = BTreeMap::new();
    for path in diff.get("changedFiles").items().filter_map(Json::string) {
        deltas.insert(path, Delta::Noticed);
    }
    for file in diff.get("files").items() {
        let hunks = patch::hunks(file.get("hunks").items().map(unified_hunk).collect::<String>().lines());
        let delta = match hunks {
            _ if file.get("deleted").is_true() => Delta::Delete,
            _ if file.get("created").is_true() => Delta::Create(hunks.into_iter().map(|hunk| hunk.new).collect()),
            _ if hunks.is_empty() => Delta::Noticed,
            _ => Delta::Replace(hunks),
        };
        deltas.insert(file.text("filePath"), delta);
    }
    deltas.into_iter().map(|(path, delta)| Edit { path: paths::join(cwd, &path), delta, before: None }).collect()
}

fn unified_hunk(hunk: Json) -> String {
    let lines = hunk.get("lines").items().filter_map(Json::string).join("\n");
    format!("@@ -{} +{} @@\n{lines}\n", hunk.get("oldStart").raw(), hunk.get("newStart").raw())
}

/// After each command, the client's shell writes its directory to a file. If that fails, the exit code is the write's.
fn take_directory_file_error(output: &mut String) -> bool {
    let error = || regex!(r"^\S*sh(?:\.exe)?: ?(?:line )?\d+: .*claude[^ :]*[-/]cwd(?:-\w+)?(?:: .*)?\s*$");
    let is_error = |line: &str| line.contains("cwd") && line.contains("claude") && error().is_match(line);
    let has_error = output.contains("cwd") && output.lines().any(is_error);
    if has_error {
        *output = output.lines().filter(|line| !is_error(line)).join("\n");
    }
    has_error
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
    if code == Some(1) && take_directory_file_error(&mut command.output) {
        return Exit::Unrecorded;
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
    if let Some(task) = outcome.get("backgroundTaskId").as_word().or_else(|| announced_task(&command.output)) {
        let task = task.to_owned();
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

fn announced_task(output: &str) -> Option<&str> {
    let rest = output.strip_prefix("Command ")?;
    let announced = regex!(r"\A[^\n]*?background(?: with ID:| \(ID:|ed by user with ID:) (\w+)");
    Some(announced.captures(rest)?.get(1)?.as_str())
}
