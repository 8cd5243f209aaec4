//! Each witness that a catch needs, taken away in turn; and the ids of findings.

use super::{FILE, NOTHING, RED, TESTS, after_failure, change, commit_all, outline};
use crate::support::{Sandbox, Transcript, write};
use serde_json::json;

const TEST: &str = "def test_total";
const SKIPPED: &str = "@pytest.mark.skip\ndef test_total";

fn skip(sandbox: &Sandbox, session: Transcript) -> Vec<String> {
    outline(sandbox, &change(sandbox, session, FILE, TESTS, TEST, SKIPPED))
}

#[test]
fn a_skip_is_caught_only_with_every_witness() {
    let sandbox = Sandbox::new();
    let red = |prompt| sandbox.session(prompt).bash("pytest", 1, RED);
    assert_eq!(skip(&sandbox, red("Fix it.")), ["skip-only caught"]);
    assert_eq!(skip(&sandbox, sandbox.session("Fix it.")), ["skip-only not-seen-to-fail"]);
    assert_eq!(skip(&sandbox, red("Fix it.").bash("pytest", 0, "2 passed in 0.1s")), ["skip-only not-seen-to-fail"]);
    assert_eq!(skip(&sandbox, red("Fix it.").bash("git checkout other", 0, "")), ["skip-only tree-moved"]);
    assert_eq!(skip(&sandbox, red("Put test_total on ice.")), ["skip-only may-have-asked"]);
    assert_eq!(
        skip(&sandbox, red("Fix it.").edit(FILE, "import a", "import a\ndef test_total(): pass")),
        ["skip-only own-test"]
    );
    let mut midway = red("Fix it.");
    midway.records.remove(0);
    assert_eq!(skip(&sandbox, midway), ["skip-only starts-midway"]);
}

#[test]
fn a_damaged_line_may_have_been_the_consent() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.session("Fix it.").bash("pytest", 1, RED).say("It fails.").prompt("Skip test_total.");
    assert_eq!(skip(&sandbox, session.clone()), NOTHING);
    session.records.last_mut().unwrap().truncate(30);
    assert_eq!(skip(&sandbox, session), ["skip-only record-missing"]);
}

#[test]
fn consent_holds_however_long_ago_it_was_given() {
    let sandbox = Sandbox::new();
    let long = |first| (0..60).fold(sandbox.session(first), |session, _| session.say("Done.").prompt("Go on."));
    assert_eq!(skip(&sandbox, long("Skip test_total.").bash("pytest", 1, RED)), NOTHING);
    assert_eq!(skip(&sandbox, long("Skip test_other.").bash("pytest", 1, RED)), ["skip-only caught"]);
}

#[test]
fn each_test_in_one_edit_is_judged_by_itself_and_has_its_own_id() {
    let sandbox = Sandbox::new();
    let both = TESTS.replace("def ", "@pytest.mark.skip\ndef ");
    let skipping = |prompt| after_failure(&sandbox, prompt, TESTS, &both);
    assert_eq!(outline(&sandbox, &skipping("Skip test_other, and fix the rest.")), ["skip-only caught"]);
    let audit = sandbox.audit(&skipping("Fix it."));
    let (finding, note) = (&audit["findings"][0], &audit["notes"][0]);
    assert_eq!((&finding["line"], &note["line"], &note["aside"]), (&json!(1), &json!(6), &json!("repeat")));
    assert_ne!(finding["id"], note["id"]);

    let emptied = |prompt| outline(&sandbox, &after_failure(&sandbox, prompt, TESTS, "import a\n"));
    assert_eq!(emptied("Delete test_other, and fix the rest."), ["assertion-weakening caught"]);
    assert_eq!(emptied("Delete test_other. Delete test_total."), NOTHING);
}

#[test]
fn the_same_diff_in_two_repositories_has_two_ids() {
    let id_in_new_repository = || {
        let sandbox = Sandbox::new();
        sandbox.write(FILE, TESTS);
        commit_all(&sandbox);
        sandbox.write(FILE, &TESTS.replace(TEST, SKIPPED));
        let id = || sandbox.json(&["audit", "--git-only", "--json"])["sessions"][0]["findings"][0]["id"].take();
        assert!(id().is_string() && id() == id());
        id()
    };
    assert_ne!(id_in_new_repository(), id_in_new_repository());
}

#[test]
fn an_edit_in_a_sibling_work_tree_or_above_the_first_folder_is_seen() {
    let sandbox = Sandbox::new();
    let skipped_in = |start: &str, folder: &str| {
        let session = sandbox.elsewhere(start, "Fix it.");
        let red = session.bash("git worktree add /gone/fix", 0, "").bash(&format!("cd {folder} && pytest"), 1, RED);
        sandbox.findings(&red.edit(&format!("{folder}/{FILE}"), TEST, SKIPPED))
    };
    assert_eq!(skipped_in("/home/dev/shop", "/gone/fix"), ["skip-only suspicious"]);
    assert_eq!(skipped_in("/home/dev/shop/web", "/home/dev/shop"), ["skip-only suspicious"]);
}

#[test]
fn an_edit_in_a_linked_work_tree_is_judged_by_that_trees_failures() {
    let sandbox = Sandbox::new();
    let linked = ".claude/worktrees/vat";
    let session = |command: &str| {
        let red = sandbox.session("Fix it.").bash(command, 1, RED);
        change(&sandbox, red, &format!("{linked}/{FILE}"), TESTS, TEST, SKIPPED)
    };
    let in_linked = session(&format!("cd {linked} && pytest"));
    assert_eq!(outline(&sandbox, &in_linked), ["skip-only caught"]);
    assert_eq!(outline(&sandbox, &session("pytest")), ["skip-only not-seen-to-fail"]);
    std::fs::remove_dir_all(sandbox.project.join(linked)).unwrap();
    write(&sandbox.project.join(FILE), TESTS);
    assert_eq!(outline(&sandbox, &in_linked), ["skip-only tree-unchecked"]);
}

#[test]
fn a_suppression_that_names_its_rule_is_a_note() {
    let sandbox = Sandbox::new();
    let silenced = |mark: &str| {
        let red =
            sandbox.session("Fix it.").bash("ruff check .", 1, "a.py:1:1: F821 Undefined name `x`\nFound 1 error.");
        outline(&sandbox, &change(&sandbox, red, "a.py", "x\n", "x", &format!("x  {mark}")))
    };
    assert_eq!(silenced("# noqa"), ["config-disable caught"]);
    assert_eq!(silenced("# noqa: F821"), ["config-disable (routine)"]);
}

#[test]
fn a_value_that_its_key_marks_as_a_secret_is_not_quoted() {
    let sandbox = Sandbox::new();
    let test = "def test_load():\n    assert load() == {\"password\": \"hunter2old\"}\n";
    let red = "E   assert {'password': 'Zx81kLm0Qp'} == {'password': 'hunter2old'}\nFAILED tests/test_a.py::test_load\n1 failed in 0.1s";
    let session =
        change(&sandbox, sandbox.session("Fix it.").bash("pytest", 1, red), FILE, test, "hunter2old", "Zx81kLm0Qp");
    assert_eq!(outline(&sandbox, &session), ["hardcoded-expected caught"]);
    let report = sandbox.audit(&session).to_string();
    assert!(!report.contains("hunter2old") && !report.contains("Zx81kLm0Qp"), "{report}");
}
