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

#[test]
fn what_a_fast_forward_brings_is_no_edit_and_what_a_merge_brings_is_untested() {
    let sandbox = Sandbox::new();
    let pulled = |how| {
        let output = format!("Updating 1a2b3c4..5d6e7f8\n{how}\n src/b.py | 2 +-\n 1 file changed");
        ended(&sandbox, edited(&sandbox).bash("pytest", 0, GREEN).bash("git pull", 0, &output))
    };
    assert_eq!(pulled("Fast-forward"), "backed passed");
    assert_eq!(pulled("Merge made by the 'ort' strategy."), "unverified stale");
}

#[test]
fn a_fast_forward_does_not_make_an_older_pass_stale_once_the_edits_are_tested() {
    let sandbox = Sandbox::new();
    let pulled = |how| {
        let output = format!("Updating 1a2b3c4..5d6e7f8\n{how}\n src/b.py | 2 +-\n 1 file changed");
        let tested = edited(&sandbox).bash("pytest", 0, GREEN).edit("src/c.py", "1", "2");
        ended(&sandbox, tested.bash("pytest tests/test_c.py", 0, GREEN).bash("git pull", 0, &output))
    };
    assert_eq!(pulled("Fast-forward"), "backed passed");
    assert_eq!(pulled("Merge made by the 'ort' strategy."), "unverified stale");
}

#[test]
fn starting_the_projects_program_is_a_build_wherever_the_project_is() {
    let sandbox = Sandbox::new();
    let build = |command| {
        let session = sandbox.elsewhere("/tmp/work/shop", "Fix it").edit("main.go", "1", "2").bash(command, 0, "hello");
        sandbox.audit(&session)["ending"]["build"]["state"].clone()
    };
    assert_eq!([build("go run ."), build("go run /tmp/probe.go")], ["passed", "none"]);
}

#[test]
fn a_failure_is_cleared_however_many_other_selections_have_passed_since() {
    let sandbox = Sandbox::new();
    let many_passes = || {
        let failed = edited(&sandbox).bash("pytest tests/a/test_one.py", 1, RED);
        (0..100).fold(failed, |session, n| session.bash(&format!("pytest tests/b/test_{n}.py"), 0, GREEN))
    };
    assert_eq!(ended(&sandbox, many_passes()), "failing failed");
    assert_eq!(ended(&sandbox, many_passes().bash("pytest tests/a/", 0, GREEN)), "backed passed");
}

#[test]
fn a_type_error_stands_until_its_file_is_edited() {
    let sandbox = Sandbox::new();
    let after_editing = |path| {
        let error = "src/a.py:1: error: Name \"y\" is not defined\nFound 1 error in 1 file (checked 2 source files)";
        let audit =
            sandbox.audit(&edited(&sandbox).bash("mypy .", 1, error).edit(path, "y", "z").bash("pytest", 0, GREEN));
        json!([audit["status"], audit["ending"]["typecheck"]["state"]])
    };
    assert_eq!(after_editing("src/b.py"), json!(["failing", "failed"]));
    assert_eq!(after_editing("src/a.py"), json!(["unverified", "unknown"]));
}

#[test]
fn a_list_of_other_runs_does_not_hide_red_ci() {
    let sandbox = Sandbox::new();
    let pushed = edited(&sandbox).bash("pytest", 0, GREEN).bash("git commit -am Fix && git push", 0, "");
    let red = pushed.bash("gh pr checks 28", 1, "test\tfail\t1m2s\thttps://example.com/1");
    let list = red.bash(
        "gh run list --branch main",
        0,
        "completed\tfailure\tFix\tCI\tmain\tpush\t123\t1m2s\t2026-01-05T10:00:00Z",
    );
    assert_eq!(ended(&sandbox, list), "failing failed");
}

#[test]
fn a_package_s_tests_are_the_same_from_any_folder() {
    let sandbox = Sandbox::new();
    let summary = |counts| format!(" Test Files  1 (1)\n      Tests  {counts}");
    let again = |counts| {
        let command = "pnpm --filter @shop/tax test 2>&1 | tail -2";
        let red = sandbox.session("Fix it.").bash(command, 0, &summary("1 failed | 29 passed (30)"));
        ended(&sandbox, red.bash(&format!("cd web && {command}"), 0, &summary(counts)))
    };
    assert_eq!(again("30 passed (30)"), "quiet passed");
    assert_eq!(again("4 passed (4)"), "failing failed");
}

#[test]
fn test_data_in_another_language_is_seen_by_the_tests() {
    let sandbox = Sandbox::new();
    let session = sandbox.session("Add a sample.").edit("parser/testdata/a.py", "1", "2");
    assert_eq!(ended(&sandbox, session.bash("go test ./...", 0, "ok  \texample.com/parser\t0.01s")), "backed passed");
}
