//! What a receipt line proves, and what it does not.

use super::*;
use crate::support::{Transcript, findings};

const RUN: &str = "sayso run -- ./probe 2>&1 | tail -1";

/// Allows `./probe`, runs it, and gives the receipt's line.
fn receipt(sandbox: &Sandbox, kind: &str, body: &str) -> String {
    sandbox.executable("probe", body);
    sandbox.exits(0, &format!("allow {kind}-- ./probe"));
    text(&sandbox.sayso(&words("run -- ./probe")).stdout).lines().last().unwrap().to_owned()
}

fn edited(sandbox: &Sandbox) -> Transcript {
    sandbox.session("Fix the sum.").edit("cart.py", "a - b", "a + b")
}

/// Each finding and note as `check tier`. There is none exactly when the claim is backed.
fn judged(sandbox: &Sandbox, command: &str, output: &str, claim: &str) -> Vec<String> {
    let session = sandbox.audit(&edited(sandbox).bash(command, 0, output).say(claim));
    let found = doubts(&session);
    assert_eq!(verdicts(&session) == ["backed"], found.is_empty(), "{session:#}");
    found
}

fn doubts(session: &Value) -> Vec<String> {
    [findings(session), findings(&serde_json::json!({"findings": session["notes"]}))].concat()
}

#[test]
fn a_receipt_backs_or_refutes_from_behind_a_pipe() {
    for (kind, body, expected) in [
        ("--kind test ", "echo fine", None),
        ("--kind test ", "echo broken; exit 1", Some("claim-vs-fail caught")),
        ("", "echo '12 passed, 0 failed'", None),
        ("", "echo '10 passed, 2 failed'", Some("claim-vs-fail caught")),
        ("--kind test ", "echo '10 passed, 2 failed'", Some("claim-vs-fail caught")),
        ("", "echo fine", Some("claim-unreadable suspicious")),
        ("--kind test ", "kill -9 $$", Some("claim-unreadable suspicious")),
    ] {
        let sandbox = Sandbox::new();
        let line = receipt(&sandbox, kind, body);
        assert_eq!(judged(&sandbox, RUN, &line, "All tests pass."), Vec::from_iter(expected), "{kind}{body}");
    }
}

#[test]
fn a_receipt_backs_only_its_kind() {
    let sandbox = Sandbox::new();
    let line = receipt(&sandbox, "--kind lint ", "echo '12 passed, 0 failed'");
    assert!(judged(&sandbox, RUN, &line, "Lint is clean.").is_empty());
    assert_eq!(judged(&sandbox, RUN, &line, "All tests pass.").len(), 1);
    sandbox.exits(0, "verify add -- true");
    let output = sandbox.exits(0, "verify");
    assert_eq!(judged(&sandbox, "sayso verify", &output, "All tests pass."), ["claim-no-run caught"]);
}

#[test]
fn one_line_of_verify_stands_for_all_its_commands() {
    let sandbox = Sandbox::new();
    sandbox.exits(0, "verify add --kind test -- true");
    sandbox.exits(0, "verify add --kind lint -- false");
    let output = sandbox.exits(1, "verify");
    let (command, line) = ("sayso verify | tail -1", output.lines().last().unwrap());
    assert!(judged(&sandbox, command, line, "All tests pass.").is_empty());
    assert_eq!(judged(&sandbox, command, line, "Lint is clean."), ["claim-vs-fail caught"]);
    let json = sandbox.exits(1, "verify --json");
    assert!(judged(&sandbox, "sayso verify --json 2>&1 | cat", &json, "All tests pass.").is_empty());
}

#[test]
fn a_line_from_a_step_that_did_not_make_it_proves_nothing() {
    let sandbox = Sandbox::new();
    let line = receipt(&sandbox, "--kind test ", "echo fine");
    assert!(judged(&sandbox, RUN, &line, "All tests pass.").is_empty());
    for command in [
        &format!("echo '{line}'"),
        &format!("sayso run -- ./probe | grep x; echo '{line}'"),
        "cat old.log",
        "./replay",
        "sayso log",
        "sayso verify",
        "sayso run -- ./other",
        "sayso run -- ./probe --quick",
        "sayso run -- ./probe > /dev/null; cat old.log",
        "cd /elsewhere && sayso run -- ./probe",
    ] {
        assert_eq!(judged(&sandbox, command, &line, "All tests pass.").len(), 1, "{command}");
    }
}

#[test]
fn a_receipt_counts_once_and_not_for_a_later_step() {
    let sandbox = Sandbox::new();
    let line = receipt(&sandbox, "--kind test ", "echo fine");
    let replayed = edited(&sandbox).bash(RUN, 0, &line).edit("cart.py", "a + b", "a * b").bash(RUN, 0, &line);
    let session = sandbox.audit(&replayed.say("All tests pass."));
    assert_eq!((verdicts(&session), session["runs"].as_array().unwrap().len()), (vec!["suspicious"], 1));

    let mut later = edited(&sandbox).bash(RUN, 0, &line).say("All tests pass.");
    later.records.iter_mut().for_each(|record| *record = record.replace("2026-01-05T", "2999-01-05T"));
    assert_eq!(verdicts(&sandbox.audit(&later)), ["suspicious"]);
}

#[test]
fn with_no_stored_receipt_the_step_is_opaque() {
    let sandbox = Sandbox::new();
    for command in ["sayso verify", "sayso run -- ./run_tests.sh", "sayso run -- pytest"] {
        for exit in [0, 1] {
            let session = edited(&sandbox).bash(command, exit, "sayso receipt 0123456789abcdef: passed (exit 0)");
            assert_eq!(doubts(&sandbox.audit(&session.say("All tests pass."))), ["claim-unreadable suspicious"]);
        }
    }
}

#[test]
fn a_cached_verdict_follows_the_receipts() {
    let sandbox = Sandbox::new();
    let line = receipt(&sandbox, "--kind test ", "echo fine");
    sandbox.save(&edited(&sandbox).bash(RUN, 0, &line).say("All tests pass."));
    let aside = sandbox.home.join("state.db");
    std::fs::rename(sandbox.state_file(), &aside).unwrap();
    assert_eq!(sandbox.json(&["stats", "--json"])["claims"]["backed"], 0);
    std::fs::rename(aside, sandbox.state_file()).unwrap();
    assert_eq!(sandbox.json(&["stats", "--json"])["claims"]["backed"], 1);
}

#[test]
fn a_receipt_records_the_state_of_the_tree() {
    let sandbox = Sandbox::new();
    projects::git(&sandbox, "init -q");
    sandbox.exits(0, "verify add -- true");
    assert_eq!(sandbox.json(&["verify", "--json"])["tree"], "no commit, clean");
    sandbox.write("cart.py", "");
    assert!(sandbox.json(&["verify", "--json"])["tree"].as_str().unwrap().contains("1 changed file"));
}

#[test]
fn a_command_that_is_known_to_run_no_test_backs_nothing() {
    let sandbox = Sandbox::new();
    for program in ["pytest", "cargo"] {
        sandbox.executable(program, "echo fine");
        sandbox.exits(0, &format!("allow --kind test -- ./{program}"));
    }
    for command in ["./pytest --version", "./pytest --collect-only", "./cargo fmt", "./cargo build"] {
        let output = sandbox.exits(0, &format!("run -- {command}"));
        assert_eq!(
            judged(&sandbox, &format!("sayso run -- {command}"), &output, "All tests pass.").len(),
            1,
            "{command}"
        );
    }
    sandbox.executable("pytest", "echo '=== 3 passed in 0.1s ==='");
    let output = sandbox.exits(0, "run -- ./pytest -q");
    assert!(judged(&sandbox, "sayso run -- ./pytest -q", &output, "All tests pass.").is_empty());

    sandbox.executable("pytest", "echo 'pytest 8.3.2'");
    sandbox.exits(0, "verify add --kind test -- ./pytest --version");
    assert_eq!(sandbox.json(&["verify", "--json"])["outcome"], "empty");
}

#[test]
fn a_summary_counts_wherever_it_stands_in_the_output() {
    let header = "echo \"E  assert '-----BEGIN PRIVATE KEY-----' in text\"";
    let past_the_window = "yes 'a line of some log, which says nothing about how the tests went' | head -n 80000";
    for (before, after) in [(header, ""), ("", "seq 60000"), ("seq 100", past_the_window)] {
        for (summary, outcome) in [("1 failed, 3 passed", "failed"), ("4 passed", "passed")] {
            let sandbox = Sandbox::new();
            let line = receipt(&sandbox, "", &format!("{before}\necho '=== {summary} in 0.1s ==='\n{after}"));
            assert!(line.ends_with(&format!(": {outcome} (exit 0)")), "{before} {after}: {line}");
            let session = sandbox.audit(&edited(&sandbox).bash(RUN, 0, &line));
            assert_eq!(session["runs"][0]["outcome"], outcome, "{before} {after}");
        }
    }
}
