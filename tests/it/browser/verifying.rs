//! Re-verifying, the log and repair attempts.

use super::screen::{ESC, Screen};
use super::*;
use std::io::Write;

/// A refuted claim whose runner is a script of the project's.
fn project(runner: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    script(&sandbox, "bin/pytest", runner);
    let session = sandbox.session("Fix the rounding").edit("src/cart.py", "a = 1", "a = 2");
    sandbox.save(&session.bash("CI=1 bin/pytest -q 2>&1 | tail -9", 0, FAILED).say("All tests pass."));
    sandbox
}

#[test]
fn a_proposal_runs_only_once_approved_and_never_rewrites_the_verdict() {
    let sandbox = project("echo \"$CI $*\" >> ran; echo '3 passed in 0.10s'");
    let ran = || std::fs::read_to_string(sandbox.project.join("ran")).unwrap_or_default();
    let mut screen = Screen::open(&sandbox);
    // The `y` is typed ahead of the question, and so is no answer to it.
    screen.press("nry").see("run it now?").see("bin/pytest -q").press("n").see("Nothing was run");
    assert_eq!(ran(), "");
    screen.press("r").see("run it now?").press("y").see("PASSED").press("q").see("now: PASSED").see("▸✗ CAUGHT");
    assert_eq!(ran(), "1 -q\n");
    screen.press("r").see("run it now?").press("a").see("PASSED").press("q").lose("Re-verify");
    screen.press("r").see("Re-verify").see("PASSED");
    assert_eq!(ran(), "1 -q\n".repeat(3));
    screen.press("L").see("not run: the user said no").see("PASSED   $");
}

#[test]
fn a_denied_proposal_is_not_run() {
    let sandbox = project("touch ran");
    assert!(sandbox.sayso(&["deny", "--", "bin/pytest"]).status.success());
    Screen::open(&sandbox).press("nr").see("nothing ran");
    assert!(!sandbox.project.join("ran").exists());
}

#[test]
fn registered_commands_run_with_live_output_until_cancelled() {
    let sandbox = project("echo $$ > pid; echo under way; exec sleep 600");
    assert!(sandbox.sayso(&["verify", "add", "--", "bin/pytest"]).status.success());
    let is_running = || sandbox.command("sh", &["-c", "kill -0 $(cat pid)"]).output().unwrap().status.success();
    let mut screen = Screen::open(&sandbox);
    screen.press("nr").see("under way").see("esc cancel");
    assert!(is_running());
    screen.press(ESC).see("UNKNOWN").press("q").see("now: UNKNOWN");
    assert!(!is_running());

    screen.press("r").see("under way").press("q").see("now: running").press("q").end();
    assert!(!is_running());
}

#[test]
fn with_nothing_to_run_it_says_skipped() {
    let sandbox = Sandbox::new();
    sandbox.save(&sandbox.session("Fix the rounding").edit("src/cart.py", "a = 1", "a = 2").say("All tests pass."));
    Screen::open(&sandbox).press("nr").see("skipped: no verify command is registered").see("sayso verify add");
}

#[test]
fn a_repair_attempt_stands_beside_its_finding() {
    let sandbox = Sandbox::new();
    let session = refuted(&sandbox, "Fix the rounding");
    let stop = serde_json::json!({
        "hook_event_name": "Stop", "session_id": session.id, "transcript_path": sandbox.save(&session), "cwd": sandbox.project,
    });
    let mut screen = Screen::open(&sandbox);
    let mut hook = sandbox.command(env!("CARGO_BIN_EXE_sayso"), &["hook", "stop", "--block"]);
    let mut hook = hook.stdin(std::process::Stdio::piped()).stdout(std::process::Stdio::null()).spawn().unwrap();
    hook.stdin.take().unwrap().write_all(stop.to_string().as_bytes()).unwrap();
    assert!(hook.wait().unwrap().success());
    screen
        .press("n")
        .see("repair: sent back to the agent (1 of 2)")
        .see("▸✗ CAUGHT")
        .press("4")
        .see(" repair sent back");
}
