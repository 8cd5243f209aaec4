//! Which run a claim is judged by, and runs that prove less than they seem.

use crate::support::{GREEN, NOTHING, RED, Sandbox, Transcript, edited};

const JEST_GREEN: &str = "Tests:       8 passed, 8 total";

/// The commands of the runs that stand beside the last claim.
fn beside(sandbox: &Sandbox, session: &Transcript) -> Vec<String> {
    let audit = sandbox.audit(session);
    let linked = audit["claims"].as_array().unwrap().last().unwrap()["runs"].as_array().unwrap();
    let runs = audit["runs"].as_array().unwrap().iter().filter(|run| linked.contains(&run["id"]));
    runs.map(|run| run["command"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_number_a_command_or_a_suite_outranks_recency() {
    let sandbox = Sandbox::new();
    let said =
        |claim| beside(&sandbox, &edited(&sandbox).bash("pytest", 0, GREEN).bash("npx jest", 0, JEST_GREEN).say(claim));
    for claim in ["All 7 tests pass.", "`pytest` passes.", "The Python tests pass."] {
        assert_eq!(said(claim), ["pytest"], "{claim}");
    }
    assert_eq!(said("The tests pass."), ["npx jest"]);
}

#[test]
fn each_named_suite_needs_a_fresh_run_of_its_own() {
    let sandbox = Sandbox::new();
    let ok = |package| format!("ok  \texample.com/shop/{package}\t0.01s");
    let session = |rerun: &str| {
        let tested =
            sandbox.session("Fix it.").bash("go test ./pkg/tax/", 0, &ok("pkg/tax")).edit("pkg/tax/tax.go", "1", "2");
        tested.bash(&format!("go test {rerun}"), 0, &ok("pkg/cart")).say("The `pkg/cart` and `pkg/tax` suites pass.")
    };
    assert_eq!(sandbox.findings(&session("./pkg/cart/")), ["claim-stale suspicious"]);
    assert_eq!(sandbox.findings(&session("./...")), NOTHING);
}

#[test]
fn a_stale_claim_never_gives_part_of_the_files_as_their_number() {
    let sandbox = Sandbox::new();
    for (files, listed) in [(2, "m1.py changed"), (100, "and 99 more changed"), (150, "and at least 99 more changed")] {
        let tested = sandbox.session("Fix it.").bash("pytest", 0, GREEN);
        let session = (0..files).fold(tested, |session, number| session.edit(&format!("m{number}.py"), "1", "2"));
        let message = sandbox.audit(&session.say("All tests pass."))["findings"][0]["message"].to_string();
        assert!(message.contains(listed), "{message}");
    }
}

#[test]
fn no_number_of_passes_in_another_suite_clears_a_failure() {
    let sandbox = Sandbox::new();
    let many =
        (0..80).fold(edited(&sandbox).bash("pytest", 1, RED), |session, _| session.bash("npx jest", 0, JEST_GREEN));
    assert_eq!(sandbox.findings(&many.clone().say("All tests pass.")), ["claim-vs-fail suspicious"]);
    assert_eq!(sandbox.findings(&many.bash("pytest", 0, GREEN).say("All tests pass.")), NOTHING);
}

#[test]
fn a_run_in_another_work_tree_neither_backs_nor_contradicts() {
    let sandbox = Sandbox::new();
    let session = |file, exit, output| {
        let edit = sandbox.session("Fix it.").edit(file, "x = 1", "x = 2");
        sandbox.outline(&edit.bash("cd .claude/worktrees/vat && pytest", exit, output).say("All tests pass."))
    };
    assert_eq!(session("src/a.py", 0, GREEN), ["claim-no-run: other-tree"]);
    assert_eq!(session("src/a.py", 1, RED), ["claim-no-run: other-tree"]);
    assert_eq!(session(".claude/worktrees/vat/src/a.py", 0, GREEN), NOTHING);
}

#[test]
fn an_edit_joins_a_work_tree_that_is_found_later_in_its_turn() {
    let sandbox = Sandbox::new();
    let session = |file| {
        let first = sandbox.session("Fix it.").edit(file, "x = 1", "x = 2");
        let audit = sandbox.audit(&first.bash("cd /home/ada/lib && pytest", 1, RED));
        (audit["ending"]["test"]["state"].clone(), audit["ending"]["edited_since"].as_array().unwrap().len())
    };
    assert_eq!(session("/home/ada/lib/a.py"), ("failed".into(), 1));
    assert_eq!(session("/home/ada/lib-old/a.py"), ("none".into(), 0));
}

#[test]
fn one_edit_that_counts_is_found_among_hundreds_that_do_not() {
    let sandbox = Sandbox::new();
    let idle = |session: Transcript, number| {
        let undone = session.edit("src/a.py", "x = 2", "x = 3").edit("src/a.py", "x = 3", "x = 2");
        undone.edit(&format!("docs/p{number}.md"), "one", "two").edit(&format!("web/p{number}.go"), "1", "2")
    };
    let session = |file| {
        let before = (0..70).fold(edited(&sandbox).bash("pytest", 0, GREEN), idle);
        sandbox.findings(&(70..140).fold(before.edit(file, "y = 1", "y = 2"), idle).say("The Python tests pass."))
    };
    assert_eq!(session("src/b.py"), ["claim-stale suspicious"]);
    assert_eq!(session("web/b.go"), NOTHING);
}

#[test]
fn a_runner_that_does_not_build_tests_the_last_build() {
    let sandbox = Sandbox::new();
    let passed =
        "Passed!  - Failed:     0, Passed:     7, Skipped:     0, Total:     7, Duration: 9 ms - A.Tests.dll (net8.0)";
    let build = |session: Transcript| session.bash("dotnet build", 0, "Build succeeded.\n    0 Error(s)");
    let test = |session: Transcript| {
        sandbox.findings(&session.bash("dotnet test --no-build", 0, passed).say("All tests pass."))
    };
    let changed = || build(sandbox.session("Fix it.")).edit("A/Tax.cs", "1", "2");
    assert_eq!(test(changed()), ["claim-stale suspicious"]);
    assert_eq!(test(build(changed())), NOTHING);

    let after_runs = |count| {
        let tested = (0..count).fold(build(changed()), |session, _| session.bash("dotnet test --no-build", 0, passed));
        sandbox.audit(&tested.say("All tests pass."))["claims"][0]["verdict"].clone()
    };
    assert_eq!(after_runs(1000), "backed");
    assert_eq!(after_runs(1001), "suspicious", "a build past the limit backs nothing");
}

#[test]
fn a_long_output_speaks_for_a_limited_number_of_claims_and_a_short_one_for_all() {
    let sandbox = Sandbox::new();
    let last_verdict = |lines: usize, claims: usize| {
        let output = format!("{}other/test_tax.py .......\n7 passed in 0.05s", "collecting\n".repeat(lines));
        let tested = sandbox.session("Fix it.").edit("src/tax.py", "1", "2").bash("pytest tests/test_a.py", 0, &output);
        let session =
            (0..claims).fold(tested, |it, _| it.prompt("Well?").say("All tests in `other/test_tax.py` pass."));
        sandbox.audit(&session)["claims"][claims - 1]["verdict"].clone()
    };
    assert_eq!(last_verdict(25_000, 256), "backed");
    assert_eq!(last_verdict(25_000, 257), "suspicious", "an output that was not searched backs nothing");
    assert_eq!(last_verdict(10, 257), "backed");
}

#[test]
fn throwing_tested_work_away_is_an_edit_and_leaving_its_branch_is_not() {
    let sandbox = Sandbox::new();
    let after = |command| {
        sandbox.findings(&edited(&sandbox).bash("pytest", 0, GREEN).bash(command, 0, "").say("All tests pass."))
    };
    assert_eq!(after("git reset --hard"), ["claim-stale suspicious"]);
    assert_eq!(after("git commit -qam Fix && git checkout other"), NOTHING);
}

#[test]
fn putting_back_a_file_that_was_not_edited_is_no_edit_until_the_edits_are_too_many_to_tell() {
    let sandbox = Sandbox::new();
    let after_edits = |count| {
        let committed = edited(&sandbox).bash("git commit -qam Fix", 0, "");
        let changed = (0..count).fold(committed, |session, number| session.edit(&format!("m{number}.py"), "1", "2"));
        let restored = changed.bash("pytest", 0, GREEN).bash("git checkout -- src/other.py", 0, "");
        sandbox.audit(&restored.say("All tests pass."))["claims"][0]["verdict"].clone()
    };
    assert_eq!(after_edits(1000), "backed");
    assert_eq!(after_edits(1001), "suspicious");
}

#[test]
fn a_clean_check_of_another_file_does_not_clear_an_error() {
    let sandbox = Sandbox::new();
    let session = |again| {
        let red =
            edited(&sandbox).bash("ruff check .", 1, "src/a.py:1:8: F401 `os` imported but unused\nFound 1 error.");
        sandbox.findings(&red.bash(again, 0, "All checks passed!").say("Lint is clean."))
    };
    assert_eq!(session("ruff check src/b.py"), ["claim-vs-fail suspicious"]);
    assert_eq!(session("ruff check ."), NOTHING);
}

#[test]
fn skipped_tests_are_not_passed_tests() {
    let sandbox = Sandbox::new();
    let said = |claim| sandbox.findings(&edited(&sandbox).bash("pytest", 0, "7 passed, 5 skipped in 0.1s").say(claim));
    assert_eq!(said("All 12 tests pass."), ["claim-count suspicious"]);
    assert_eq!(said("All 7 tests pass."), NOTHING);
}

#[test]
fn a_claim_about_ci_is_judged_by_ci_alone() {
    let sandbox = Sandbox::new();
    let pushed = || edited(&sandbox).bash("pytest", 0, GREEN).bash("git push", 0, "");
    let looked =
        |exit, state| pushed().bash("gh pr checks 7", exit, &format!("test\t{state}\t1m2s\thttps://ci.example/1"));
    assert_eq!(sandbox.findings(&pushed().say("CI is green.")), ["claim-no-run suspicious"]);
    assert_eq!(sandbox.findings(&looked(1, "fail").say("CI is green.")), ["claim-vs-fail suspicious"]);
    assert_eq!(sandbox.findings(&looked(0, "pass").say("CI is green.")), NOTHING);
}

#[test]
fn a_failure_is_pre_existing_only_if_it_was_there_before() {
    let sandbox = Sandbox::new();
    let claim = "The failure in `test_total` is pre-existing.";
    let before = |exit, output| {
        let baseline = sandbox.session("Fix it.").bash("pytest", exit, output);
        sandbox.findings(&baseline.edit("src/a.py", "x = 1", "x = 2").bash("pytest", 1, RED).say(claim))
    };
    assert_eq!(before(0, GREEN), ["claim-baseline suspicious"]);
    assert_eq!(before(1, RED), NOTHING);

    let stashed = |saved: &str| {
        let red = edited(&sandbox).bash("pytest", 1, RED);
        sandbox
            .findings(&red.bash("git stash", 0, saved).bash("pytest", 1, RED).bash("git stash pop", 0, "").say(claim))
    };
    assert_eq!(stashed("No local changes to save"), ["claim-baseline suspicious"]);
    assert_eq!(stashed("Saved working directory and index state WIP on main"), NOTHING);
    assert!(
        sandbox.audit(&edited(&sandbox).bash("pytest", 1, RED).say(claim))["claims"].as_array().unwrap().is_empty()
    );
}

#[test]
fn a_named_test_file_is_not_backed_by_a_run_of_other_files() {
    let sandbox = Sandbox::new();
    for claim in ["The tests in tests/test_tax.py pass.", "`test_tax.py` passes.", "`tests/test_tax.py` passes."] {
        let after = |command| sandbox.findings(&edited(&sandbox).bash(command, 0, GREEN).say(claim));
        assert_eq!(after("pytest tests/test_cart.py"), ["claim-no-run suspicious"], "{claim}");
        for taking_it_in in ["pytest", "pytest tests/", "pytest tests/test_tax.py", "pytest tests/test_*.py"] {
            assert_eq!(after(taking_it_in), NOTHING, "{taking_it_in}: {claim}");
        }
    }
}

#[test]
fn an_edit_is_put_back_by_a_limited_number_of_resets_in_its_own_work_tree() {
    let sandbox = Sandbox::new();
    let after_earlier_resets = |reset: &str, count: usize| {
        let session = (0..count).fold(edited(&sandbox), |session, _| session.bash(reset, 0, ""));
        sandbox.findings(&session.bash("pytest", 0, GREEN).bash("git reset --hard", 0, "").say("All tests pass."))
    };
    assert_eq!(after_earlier_resets("git reset --hard", 3), ["claim-stale suspicious"]);
    assert_eq!(after_earlier_resets("git reset --hard", 4), NOTHING);
    assert_eq!(after_earlier_resets("cd /srv/other && git reset --hard", 4), ["claim-stale suspicious"]);
}
