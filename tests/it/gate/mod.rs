//! Verifying, receipts, hooks and the state, with real child processes.
#![cfg(unix)]

mod bounds;
mod fetching;
mod projects;
mod receipts;
mod recorded;
mod rules;
mod state;

use crate::support::Sandbox;
use serde_json::Value;
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

const SAYSO: &str = env!("CARGO_BIN_EXE_sayso");

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// In these, `line` is sayso's arguments with a space between each.
impl Sandbox {
    fn prepared(&self, line: &str) -> Command {
        self.command(SAYSO, &words(line))
    }

    fn started(&self, line: &str) -> Child {
        self.prepared(line).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// Stdout, then stderr.
    #[track_caller]
    fn exits(&self, status: i32, line: &str) -> String {
        printed(status, &self.sayso(&words(line)))
    }

    fn executable(&self, path: &str, body: &str) {
        let file = self.write(path, &format!("#!/bin/sh\n{body}\n"));
        std::fs::set_permissions(file, std::fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn attempts(&self) -> Vec<Value> {
        self.json(&["log", "--json"])["attempts"].as_array().unwrap().clone()
    }

    fn holds(&self, path: &str) -> bool {
        self.project.join(path).exists()
    }
}

#[track_caller]
fn printed(status: i32, output: &Output) -> String {
    assert_eq!(output.status.code(), Some(status), "{output:?}");
    text(&output.stdout) + &text(&output.stderr)
}

fn verdicts(session: &Value) -> Vec<&str> {
    session["claims"].as_array().unwrap().iter().map(|claim| claim["verdict"].as_str().unwrap()).collect()
}
