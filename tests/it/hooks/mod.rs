//! The hooks and their set-up, called as users and clients call them.
#![cfg(unix)]

mod clients;
mod doctor;
mod init;
mod install;
mod keep_results;
mod plugin;
mod require_green;
mod stop;

use crate::support::{Sandbox, Transcript, write};
use serde_json::{Value, json};
use std::fs::read_to_string;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};

const SAYSO: &str = env!("CARGO_BIN_EXE_sayso");
const RED: &str = "=== 1 failed, 3 passed in 0.1s ===";
const GREEN: &str = "=== 4 passed in 0.1s ===";

/// `line` is sayso's arguments with a space between each.
fn sayso(sandbox: &Sandbox, line: &str) -> Command {
    sandbox.command(SAYSO, &line.split(' ').collect::<Vec<_>>())
}

/// Stdout, then stderr.
#[track_caller]
fn printed(status: i32, output: &Output) -> String {
    assert_eq!(output.status.code(), Some(status), "{output:?}");
    String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned()
}

#[track_caller]
fn exits(sandbox: &Sandbox, status: i32, line: &str) -> String {
    printed(status, &sayso(sandbox, line).output().unwrap())
}

fn started(mut command: Command, input: &str) -> Child {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    // A program may end without reading.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    child
}

/// What a hook printed, or null if it was silent.
#[track_caller]
fn answer_of(hook: Child) -> Value {
    let answer = printed(0, &hook.wait_with_output().unwrap());
    if answer.is_empty() { Value::Null } else { serde_json::from_str(&answer).unwrap() }
}

#[track_caller]
fn call(sandbox: &Sandbox, line: &str, input: &Value) -> Value {
    answer_of(started(sayso(sandbox, line), &input.to_string()))
}

/// A stop in Claude Code.
#[track_caller]
fn stop(sandbox: &Sandbox, line: &str, session: &Transcript) -> Value {
    call(sandbox, line, &json!({"transcript_path": sandbox.save(session)}))
}

/// A session that edits code, then runs the tests.
fn ran(sandbox: &Sandbox, output: &str) -> Transcript {
    sandbox.session("Fix it.").edit("cart.py", "a", "b").bash("pytest | tail -1", 0, output)
}

fn git(sandbox: &Sandbox, line: &str) {
    let author = ["-c", "user.name=A", "-c", "user.email=a@example.com"];
    let arguments: Vec<_> = author.into_iter().chain(line.split(' ')).collect();
    printed(0, &sandbox.command("git", &arguments).output().unwrap());
}

/// Makes the project a repository with a second work tree, and gives that one's top.
fn linked_work_tree(sandbox: &Sandbox) -> PathBuf {
    for line in ["init -q", "commit -q --allow-empty -m Begin", "worktree add -q ../linked"] {
        git(sandbox, line);
    }
    sandbox.project.with_file_name("linked")
}

fn json_in(file: &Path) -> Value {
    serde_json::from_str(&read_to_string(file).unwrap()).unwrap()
}

fn claude_settings(sandbox: &Sandbox) -> PathBuf {
    sandbox.home.join(".claude/settings.json")
}
