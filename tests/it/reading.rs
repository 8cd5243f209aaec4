//! How commands and their output are read, where that takes more than one record.

use crate::support::{GREEN, RED, Sandbox, Transcript, edited, write};
use serde_json::json;

fn runs(sandbox: &Sandbox, transcript: &Transcript) -> Vec<String> {
    let session = sandbox.audit(transcript);
    let describe =
        |run: &serde_json::Value| format!("{} {}", run["kind"].as_str().unwrap(), run["outcome"].as_str().unwrap());
    session["runs"].as_array().unwrap().iter().map(describe).collect()
}

#[test]
fn a_log_that_is_read_later_gives_the_result() {
    let sandbox = Sandbox::new();
    let logged = || edited(&sandbox).bash("pytest > out.log 2>&1; echo done", 0, "done");
    assert_eq!(runs(&sandbox, &logged()), ["test unknown"]);
    assert_eq!(runs(&sandbox, &logged().bash("tail -5 out.log", 0, RED)), ["test failed"]);
    assert_eq!(runs(&sandbox, &logged().bash("tail -5 out.log", 0, GREEN)), ["test passed"]);
    assert_eq!(runs(&sandbox, &logged().bash("tail -5 other.log", 0, GREEN)), ["test unknown"]);
}

#[test]
fn the_end_of_a_saved_output_is_read_with_its_start() {
    let sandbox = Sandbox::new();
    let preview = "<persisted-output>\nOutput too large (40KB). Full output saved to: /tmp/saved.txt\n\n\
        Preview (first 2KB):\n$ turbo run lint test\n• Running lint, test in 9 packages\n...\n</persisted-output>";
    let transcript = edited(&sandbox).call("Bash", json!({"command": "bun verify"}), preview, false).bash(
        "tail -2 /tmp/saved.txt",
        0,
        " Tasks:    18 successful, 18 total\n  Time:    9s",
    );
    assert_eq!(runs(&sandbox, &transcript), ["lint passed", "test passed"]);
}

#[test]
fn a_command_that_the_config_explains_is_a_run() {
    let sandbox = Sandbox::new();
    let gate = |output| edited(&sandbox).bash("just gate 2>&1 | tail", 0, output).say("All tests pass.");
    assert!(runs(&sandbox, &gate("gate: open")).is_empty());

    let lesson = "[[commands]]\nopens = 'just gate'\nkind = 'test'\npassed = '^gate: open'\nfailed = '^gate: shut'\n";
    write(&sandbox.state.join("config.toml"), lesson);
    assert_eq!(sandbox.audit(&gate("gate: open"))["claims"][0]["verdict"], "backed");
    assert_eq!(runs(&sandbox, &gate("gate: shut")), ["test failed"]);
}
