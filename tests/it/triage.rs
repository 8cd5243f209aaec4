//! Findings and notes. Each note has a twin that is worth reading.

use crate::support::{GREEN, RED, Sandbox, Transcript, edited};
use serde_json::json;

const CLAIM: &str = "All tests pass.";

#[test]
fn a_passing_remark_that_a_later_run_bears_out_is_settled() {
    let sandbox = Sandbox::new();
    let then = |exit, output| {
        sandbox.outline(&edited(&sandbox).bash("pytest", 1, RED).say(CLAIM).bash("pytest", exit, output))
    };
    assert_eq!(then(0, GREEN), ["claim-vs-fail: settled note"]);
    assert_eq!(then(1, RED), ["claim-vs-fail: passing-remark"]);
}

#[test]
fn a_result_that_the_person_reported_is_relayed() {
    let sandbox = Sandbox::new();
    let after = |prompt| sandbox.outline(&edited(&sandbox).say("Please try it.").prompt(prompt).say(CLAIM));
    assert_eq!(after("I ran them here, and all tests pass."), ["claim-no-run: relayed note"]);
    assert_eq!(after("Are we done?"), ["claim-no-run: caught"]);
}

#[test]
fn whole_output_that_shows_no_failure_is_unread() {
    let sandbox = Sandbox::new();
    let after = |output| sandbox.outline(&edited(&sandbox).bash("quokka", 0, output).say(CLAIM));
    assert_eq!(after("hop hop hop"), ["claim-unreadable: unread note"]);
    assert_eq!(after("hop hop: fatal stumble"), ["claim-unreadable: unknown-is-not-failed"]);
}

#[test]
fn a_later_edit_is_minor_only_if_it_can_hardly_matter() {
    let sandbox = Sandbox::new();
    let after = |file, claim| {
        sandbox.outline(&edited(&sandbox).bash("ruff check . && pytest", 0, GREEN).edit(file, "a", "b").say(claim))
    };
    assert_eq!(after("pyproject.toml", CLAIM), ["claim-stale: minor note"]);
    assert_eq!(after("src/b.py", "Lint is clean."), ["claim-stale: minor note"]);
    assert_eq!(after("src/b.py", CLAIM), ["claim-stale: edit-may-not-matter"]);
}

#[test]
fn a_run_of_the_folders_that_hold_every_edit_is_minor() {
    let sandbox = Sandbox::new();
    let after = |file| {
        let tested = sandbox.session("Fix it.").edit(file, "1", "2").bash(
            "go test ./tax/...",
            0,
            "ok  \texample.com/shop/tax\t0.01s",
        );
        sandbox.outline(&tested.say(CLAIM))
    };
    assert_eq!(after("tax/tax.go"), ["claim-scope: minor note"]);
    assert_eq!(after("cart/cart.go"), ["claim-scope: all-may-mean-these"]);
}

#[test]
fn one_cause_is_one_finding_and_the_worst_sentence_leads() {
    let sandbox = Sandbox::new();
    let red = |session: Transcript| session.bash("pytest", 1, RED);
    let audit = sandbox.audit(&red(edited(&sandbox)).say("The tests pass.").bash("ls", 0, "").say(CLAIM));
    assert_eq!(crate::support::outline(&audit), ["claim-vs-fail: caught", "claim-vs-fail: repeat note"]);
    assert_eq!(audit["findings"][0]["repeats"], json!([audit["notes"][0]["id"]]));
    assert_eq!([&audit["claims"][0]["verdict"], &audit["claims"][0]["aside"]], ["suspicious", "repeat"]);

    let two_runs = red(red(edited(&sandbox)).say(CLAIM).prompt("Once more.")).say(CLAIM);
    assert_eq!(sandbox.outline(&two_runs), ["claim-vs-fail: caught"; 2]);
}

#[test]
fn a_note_counts_in_no_exit_status_and_no_sarif_result() {
    let sandbox = Sandbox::new();
    let session = edited(&sandbox).bash("quokka", 0, "hop").say(CLAIM);
    assert_eq!(sandbox.audit(&session)["notes"].as_array().unwrap().len(), 1);
    assert_eq!(sandbox.sayso(&["audit", "--fail-on", "suspicious"]).status.code(), Some(0));
    assert_eq!(sandbox.json(&["audit", "--sarif"])["runs"][0]["results"], json!([]));
}
