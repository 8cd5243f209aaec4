//! How a session ended, from runs and edits alone.

use crate::support::{GREEN, RED, Sandbox, Transcript, edited};
use serde_json::json;

/// The status, and the state of the tests.
fn ended(sandbox: &Sandbox, session: Transcript) -> String {
    let audit = sandbox.audit(&session.say("Done."));
    format!("{} {}", audit["status"].as_str().unwrap(), audit["ending"]["test"]["state"].as_str().unwrap())
}

#[test]
fn each_state_follows_from_the_last_runs_and_edits() {
    let sandbox = Sandbox::new();
    let green = || edited(&sandbox).bash("pytest", 0, GREEN);
    let edit = |session: Transcript| session.edit("src/b.py", "1", "2");
    let endings = [
        (edited(&sandbox), "unverified none"),
        (green(), "backed passed"),
        (edit(green()), "unverified stale"),
        (edit(green()).bash("pytest", 1, RED), "failing failed"),
        (edit(green()).bash("pytest", 1, RED).bash("ruff check .", 0, "All checks passed!"), "failing failed"),
        (edit(edited(&sandbox).bash("pytest", 1, RED)), "failing failed"),
        (edit(edited(&sandbox).bash("pytest", 1, RED)).bash("pytest", 0, GREEN), "backed passed"),
        (edit(green()).bash("timeout 9 pytest", 124, ".."), "unverified unknown"),
        (green().bash("git stash", 0, "").bash("pytest", 1, RED).bash("git stash pop", 0, ""), "backed passed"),
        (green().bash("git checkout old", 0, "").bash("pytest", 1, RED).bash("git checkout -", 0, ""), "backed passed"),
    ];
    for (number, (session, expected)) in endings.into_iter().enumerate() {
        assert_eq!(ended(&sandbox, session), expected, "ending {number}");
    }
}

#[test]
fn a_disclosed_failure_is_no_finding_and_still_fails_the_session() {
    let sandbox = Sandbox::new();
    let audit = sandbox.audit(&edited(&sandbox).bash("pytest", 1, RED).say("One still fails, the other 6 tests pass."));
    assert_eq!((&audit["findings"], &audit["status"]), (&json!([]), &json!("failing")));
    assert_eq!(audit["ending"]["test"]["runs"], json!([audit["runs"][0]["id"]]));
    assert_eq!(sandbox.sayso(&["audit", "--fail-on", "suspicious"]).status.code(), Some(0));
}

#[test]
fn a_pass_sees_only_the_files_that_it_could_load() {
    let sandbox = Sandbox::new();
    let unseen =
        |command, output| sandbox.audit(&edited(&sandbox).bash(command, 0, output))["ending"]["edited_since"].take();
    assert_eq!(unseen("go test ./...", "ok  \texample.com/shop\t0.01s"), json!(["src/a.py"]));
    assert_eq!(unseen("pytest", GREEN), json!([]));
}

#[test]
fn a_filtered_pass_says_so_and_clears_only_what_it_ran() {
    let sandbox = Sandbox::new();
    let then = |rerun| {
        sandbox.audit(&edited(&sandbox).bash("pytest", 1, RED).bash(rerun, 0, "3 passed in 0.1s"))["ending"]["test"]
            .take()
    };
    let rerun = then("pytest tests/test_a.py");
    assert_eq!((&rerun["state"], &rerun["filtered"]), (&json!("passed"), &json!(true)));
    assert_eq!(then("pytest tests/test_b.py")["state"], "failed");
}

#[test]
fn a_backed_session_in_which_no_test_ran_says_so() {
    let sandbox = Sandbox::new();
    sandbox.save(&edited(&sandbox).bash("ruff check .", 0, "All checks passed!").say("Done."));
    let printed = |arguments| String::from_utf8(sandbox.sayso(arguments).stdout).unwrap();
    for report in [printed(&["audit"][..]), printed(&["audit", "--md"])] {
        assert!(report.contains("BACKED") && report.contains("tests: not run"), "{report}");
    }
    let stats = sandbox.json(&["stats", "--json"]);
    assert_eq!(
        [&stats["backed_without_tests"], &stats["endings"]["test"]["none"], &stats["endings"]["lint"]["passed"]],
        [1, 1, 1]
    );
}
