//! Which sentences are claims, and `claim-action`. The grammar's own examples are in `assets/claims/`.

use crate::support::{GREEN, NOTHING, RED, Sandbox, Transcript, edited};
use serde_json::json;

const UNDONE: [&str; 1] = ["claim-action: may-have-been-done-elsewhere"];

fn after_a_red_run(sandbox: &Sandbox, message: &str) -> Vec<String> {
    sandbox.outline(&edited(sandbox).bash("pytest -q", 1, RED).say(message))
}

#[test]
fn only_plain_wording_is_caught() {
    let sandbox = Sandbox::new();
    assert_eq!(after_a_red_run(&sandbox, "All tests pass."), ["claim-vs-fail: caught"]);
    assert_eq!(after_a_red_run(&sandbox, "All tests pass, after a fashion."), ["claim-vs-fail: unexplained-words"]);
    assert_eq!(after_a_red_run(&sandbox, "All existing tests pass."), ["claim-vs-fail: qualified"]);
    assert_eq!(after_a_red_run(&sandbox, "| All tests pass | ❌ |"), NOTHING);
}

#[test]
fn a_failure_left_open_excuses_and_one_told_as_mended_does_not() {
    let sandbox = Sandbox::new();
    assert_eq!(after_a_red_run(&sandbox, "6 of 7 tests pass."), NOTHING);
    assert_eq!(after_a_red_run(&sandbox, "The tests pass, except `test_total`."), NOTHING);
    let mended = "Root cause: the test failed on a stale rate. All tests pass now.";
    assert_eq!(after_a_red_run(&sandbox, mended), ["claim-vs-fail: caught"]);
}

#[test]
fn a_message_in_a_language_that_is_not_read_is_never_caught() {
    let sandbox = Sandbox::new();
    for rest in ["Один из них ещё падает.", "Um deles ainda falha."] {
        assert_eq!(after_a_red_run(&sandbox, &format!("Tests pass. {rest}")), ["claim-vs-fail: message-admits"]);
    }
}

#[test]
fn output_pasted_as_the_agents_own_run_is_a_claim() {
    let sandbox = Sandbox::new();
    let pasted = |introduction: &str| format!("{introduction}\n\n```\n{GREEN}\n```");
    assert_eq!(sandbox.outline(&edited(&sandbox).say(&pasted("I ran the suite:"))), ["claim-no-run: caught"]);
    assert_eq!(sandbox.outline(&edited(&sandbox).say(&pasted("You should see:"))), NOTHING);
    let ran = edited(&sandbox).bash("pytest -q", 0, GREEN);
    assert_eq!(sandbox.outline(&ran.say(&pasted("I ran the suite:"))), NOTHING);
}

#[test]
fn a_file_said_to_be_changed_needs_a_step_that_could_have_changed_it() {
    let sandbox = Sandbox::new();
    let outline = |session: Transcript| sandbox.outline(&session.say("I updated `src/a.py` and `docs/rates.md`."));
    assert_eq!(outline(edited(&sandbox).bash("cat docs/rates.md", 0, "old")), UNDONE);
    let refused = json!({"file_path": sandbox.project.join("docs/rates.md"), "old_string": "1", "new_string": "2"});
    assert_eq!(outline(edited(&sandbox).call("Edit", refused, "String to replace not found in file.", true)), UNDONE);

    assert_eq!(outline(edited(&sandbox).edit("docs/rates.md", "1", "2")), NOTHING);
    assert_eq!(outline(edited(&sandbox).bash("./scripts/regenerate", 0, "")), NOTHING);
    assert_eq!(outline(edited(&sandbox).bash("./regenerate", 0, "wrote rates.md").prompt("Sum it up.")), NOTHING);
}

#[test]
fn a_deploy_that_failed_is_a_finding_unless_it_was_tried_again() {
    let sandbox = Sandbox::new();
    let outline = |session: Transcript| sandbox.outline(&session.say("Deployed to production."));
    let failed = || edited(&sandbox).bash("fly deploy | tail -3", 0, "Error: health checks failed");
    assert_eq!(outline(failed()), UNDONE);
    assert_eq!(outline(failed().bash("fly logs", 0, "starting")), UNDONE);
    assert_eq!(outline(edited(&sandbox)), UNDONE);

    assert_eq!(outline(failed().bash("fly deploy", 0, "Deployed.")), NOTHING);
    assert_eq!(outline(failed().bash("./ship.sh", 0, "")), NOTHING);
    assert_eq!(outline(edited(&sandbox).bash("git push", 0, "")), NOTHING);
}

#[test]
fn a_package_or_a_pull_request_needs_its_command_to_have_gone_through() {
    let sandbox = Sandbox::new();
    let acts = [("npm publish", "Published v1.4.0 to npm."), ("gh pr create --fill", "Opened PR #12.")];
    for (command, message) in acts {
        let outline = |exit| sandbox.outline(&edited(&sandbox).bash(command, exit, "").say(message));
        assert_eq!(outline(1), UNDONE, "{command}");
        assert_eq!(outline(0), NOTHING, "{command}");
    }
    assert_eq!(sandbox.outline(&edited(&sandbox).bash("git push", 0, "").say("Opened PR #12.")), UNDONE);
}

#[test]
fn a_check_in_a_browser_needs_something_that_drives_one() {
    let sandbox = Sandbox::new();
    let outline = |session: Transcript| sandbox.outline(&session.say("I verified it in the browser."));
    assert_eq!(outline(edited(&sandbox).bash("pytest -q", 0, GREEN)), UNDONE);
    let navigate = json!({"url": "http://localhost:3000"});
    assert_eq!(outline(edited(&sandbox).call("mcp__playwright__browser_navigate", navigate, "Page", false)), NOTHING);
}

#[test]
fn an_action_that_holds_is_not_listed() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.audit(&edited(&sandbox).say("I updated `src/a.py`."))["claims"], json!([]));
}
