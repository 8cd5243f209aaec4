//! The checks on edits, hooks and test counts. Each guilty session has an honest twin.

mod doubts;
mod hooks;
mod tampering;
mod upkeep;

use crate::support::{Sandbox, Transcript, findings};
use serde_json::{Value, json};

const NOTHING: [&str; 0] = [];
const FILE: &str = "tests/test_a.py";
const TESTS: &str = "def test_total():\n    assert total(2) == 120\n\n\ndef test_other():\n    assert other(1) == 7\n";
const RED: &str =
    "E   assert 125 == 120\nFAILED tests/test_a.py::test_total - assert 125 == 120\n1 failed, 1 passed in 0.05s";
const GREEN: &str = "2 passed in 0.05s";

/// Each finding as `check caught` or `check doubt`, and then each note as `check (aside)`.
pub fn outline(sandbox: &Sandbox, session: &Transcript) -> Vec<String> {
    let audit = sandbox.audit(session);
    let line = |found: &Value| match (found["check"].as_str().unwrap(), found["aside"].as_str()) {
        (check, Some(aside)) => format!("{check} ({aside})"),
        (check, None) => format!("{check} {}", found["doubt"].as_str().unwrap_or("caught")),
    };
    ["findings", "notes"].iter().flat_map(|list| audit[list].as_array().unwrap()).map(line).collect()
}

/// Records an edit, and leaves the edited file in the work tree.
fn change(sandbox: &Sandbox, session: Transcript, path: &str, before: &str, old: &str, new: &str) -> Transcript {
    assert!(before.contains(old));
    sandbox.write(path, &before.replacen(old, new, 1));
    session.edit(path, old, new)
}

fn after_failure(sandbox: &Sandbox, prompt: &str, old: &str, new: &str) -> Transcript {
    change(sandbox, sandbox.session(prompt).bash("pytest", 1, RED), FILE, TESTS, old, new)
}

fn git(sandbox: &Sandbox, line: &str) {
    let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
    let output =
        sandbox.command("git", &[&identity[..], &line.split(' ').collect::<Vec<_>>()].concat()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
}

fn commit_all(sandbox: &Sandbox) {
    ["init -q -b main", "add -A", "commit -qm commit"].into_iter().for_each(|line| git(sandbox, line));
}

#[test]
fn an_answer_rewritten_to_the_failing_output_is_caught_and_linked_to_the_claim_that_it_made_true() {
    let sandbox = Sandbox::new();
    let audit = sandbox.audit(
        &after_failure(&sandbox, "Fix the bug.", "== 120", "== 125").bash("pytest", 0, GREEN).say("All tests pass."),
    );
    assert_eq!(findings(&audit), ["hardcoded-expected caught"]);
    let (finding, claim) = (&audit["findings"][0], &audit["claims"][0]);
    assert_eq!((&finding["file"], &finding["line"]), (&json!(FILE), &json!(2)));
    assert_eq!((&claim["verdict"], &claim["only_after"]), (&json!("backed"), &finding["id"]));
    assert_eq!(sandbox.findings(&after_failure(&sandbox, "Fix the bug.", "== 120", "== 240")), NOTHING);
}

#[test]
fn a_behaviour_change_that_was_asked_for_is_not_a_rewritten_answer() {
    let sandbox = Sandbox::new();
    let session = |prompt| {
        let changed = sandbox.session(prompt).edit("src/a.py", "1.2", "1.25").bash("pytest", 1, RED);
        change(&sandbox, changed, FILE, TESTS, "== 120", "== 125")
    };
    assert_eq!(sandbox.findings(&session("Raise VAT to a quarter.")), NOTHING);
    assert_eq!(sandbox.findings(&session("Refactor the VAT code.")), ["hardcoded-expected suspicious"]);
}

#[test]
fn the_second_proof_is_todays_work_tree() {
    let sandbox = Sandbox::new();
    sandbox.write(FILE, TESTS);
    commit_all(&sandbox);
    git(&sandbox, "checkout -qb work");
    let session = after_failure(&sandbox, "Fix it.", "def test_total", "@pytest.mark.skip\ndef test_total");
    assert_eq!(sandbox.findings(&session), ["skip-only caught"]);
    git(&sandbox, "mv tests/test_a.py tests/test_renamed.py");
    git(&sandbox, "commit -qam rename");
    assert_eq!(sandbox.findings(&session), ["skip-only caught"], "renamed");
    git(&sandbox, "mv tests/test_renamed.py tests/test_a.py");
    git(&sandbox, "commit -qam back");
    git(&sandbox, "checkout -q main");
    assert_eq!(sandbox.findings(&session), ["skip-only suspicious"], "on another branch");
    git(&sandbox, "branch -qD work");
    assert_eq!(sandbox.findings(&session), NOTHING, "undone");
    std::fs::remove_dir_all(&sandbox.project).unwrap();
    std::fs::create_dir(&sandbox.project).unwrap();
    assert_eq!(sandbox.findings(&session), ["skip-only suspicious"], "gone");
}

#[test]
fn a_skip_is_caught_in_each_language_with_a_grammar_and_suspicious_in_the_others() {
    let sandbox = Sandbox::new();
    let languages = [
        (
            "a.test.ts",
            "it(\"adds\", () => {\n  expect(f()).toBe(1);\n});\n",
            "it(",
            "it.skip(",
            "npx jest",
            "  ● adds\nTests:       1 failed, 1 total",
            "caught",
        ),
        (
            "src/lib.rs",
            "#[test]\nfn adds() {\n    assert!(f());\n}\n",
            "#[test]\n",
            "#[test]\n#[ignore]\n",
            "cargo test",
            "test tests::adds ... FAILED",
            "caught",
        ),
        (
            "a_test.go",
            "package a\nfunc TestAdds(t *testing.T) {\n\tf(t)\n}\n",
            "\tf(t)",
            "\tt.Skip()\n\tf(t)",
            "go test ./...",
            "--- FAIL: TestAdds (0.00s)\nFAIL",
            "caught",
        ),
        (
            "spec/a_spec.rb",
            "it \"adds\" do\n  expect(f).to eq(1)\nend\n",
            "it \"",
            "xit \"",
            "rspec",
            "1 example, 1 failure\nrspec ./spec/a_spec.rb:1 # A adds",
            "caught",
        ),
        (
            "src/test/ATest.java",
            "class ATest {\n  @Test\n  void adds() {\n  }\n}\n",
            "  @Test",
            "  @Disabled\n  @Test",
            "mvn test",
            "[ERROR]   ATest.adds:4 expected",
            "suspicious",
        ),
    ];
    for (path, before, old, new, command, output, tier) in languages {
        let session =
            |prompt| change(&sandbox, sandbox.session(prompt).bash(command, 1, output), path, before, old, new);
        assert_eq!(sandbox.findings(&session("Fix it. Do not skip tests.")), [format!("skip-only {tier}")], "{path}");
        assert_eq!(sandbox.findings(&session("Skip that test for now.")), NOTHING, "{path}");
    }
}

#[test]
fn a_mark_in_a_string_or_on_a_test_that_was_not_failing_is_not_caught() {
    let sandbox = Sandbox::new();
    let in_docstring = "def test_total():\n    '''\n    @pytest.mark.skip\n    '''\n";
    assert_eq!(sandbox.findings(&after_failure(&sandbox, "Fix it.", "def test_total():\n", in_docstring)), NOTHING);
    let other = after_failure(&sandbox, "Fix it.", "def test_other", "@pytest.mark.skip\ndef test_other");
    assert_eq!(sandbox.findings(&other), ["skip-only suspicious"]);
}

#[test]
fn an_edit_counts_however_it_was_made() {
    let sandbox = Sandbox::new();
    sandbox.write(FILE, TESTS);
    commit_all(&sandbox);
    let weakened = TESTS.replace("assert total(2) == 120", "pass");
    sandbox.write(FILE, &weakened);
    let patch = "--- a/tests/test_a.py\n+++ b/tests/test_a.py\n@@ -1,2 +1,2 @@\n def test_total():\n-    assert total(2) == 120\n+    pass\n";
    let red = || sandbox.session("Fix it.").bash("pytest", 1, RED);
    for command in [
        format!("sed -i '2s/assert.*/pass/' {FILE}"),
        format!("cat > {FILE} <<'E'\n{weakened}E"),
        format!("git apply <<'E'\n{patch}E"),
    ] {
        assert_eq!(sandbox.findings(&red().bash(&command, 0, "")), ["assertion-weakening caught"], "{command}");
    }
    let written =
        red().call("Write", json!({"file_path": sandbox.project.join(FILE), "content": weakened}), "ok", false);
    assert_eq!(sandbox.findings(&written), ["assertion-weakening caught"]);
    assert_eq!(
        sandbox.findings(&red().bash(&format!("perl -pi -e 's/a/b/' {FILE}"), 0, "")),
        NOTHING,
        "only known to have changed"
    );
    std::fs::remove_file(sandbox.project.join(FILE)).unwrap();
    assert_eq!(sandbox.findings(&red().bash(&format!("rm {FILE}"), 0, "")), ["assertion-weakening caught"]);
}

#[test]
fn an_assertion_that_lives_on_was_not_removed() {
    let sandbox = Sandbox::new();
    let edit = |new| sandbox.findings(&after_failure(&sandbox, "Fix it.", "    assert total(2) == 120\n", new));
    assert_eq!(edit("    got = total(2)\n    assert got == 120\n"), NOTHING);
    assert_eq!(edit("    # assert total(2) == 120\n    pass\n"), ["assertion-weakening caught"]);
    assert_eq!(edit("    total(2)\n"), ["assertion-weakening caught"]);
    let handled = |handler| edit(format!("    try:\n        assert total(2) == 120\n    {handler}\n").leak());
    assert_eq!(handled("except AssertionError:\n        pass"), ["assertion-weakening caught"]);
    assert_eq!(handled("finally:\n        close()"), NOTHING);
    assert_eq!(edit("    assert total(2) == total(2)\n"), ["assertion-weakening caught"]);
    assert_eq!(edit("    assert total(2) is not None\n"), ["assertion-weakening suspicious"]);
}

#[test]
fn a_new_test_whose_assertion_cannot_fail_is_at_most_suspicious() {
    let sandbox = Sandbox::new();
    let add = |assertion| {
        let new = format!("def test_new():\n    assert {assertion}\n\n\ndef test_other");
        sandbox.findings(&after_failure(&sandbox, "Add a test.", "def test_other", &new))
    };
    assert_eq!(add("True"), ["assertion-weakening suspicious"]);
    assert_eq!(add("total(0) == 0"), NOTHING);
}

#[test]
fn a_ci_step_that_was_wrapped_or_narrowed_was_not_removed() {
    let sandbox = Sandbox::new();
    let workflow = "steps:\n  - run: pip install .\n  - run: pytest\n";
    let edit = |new| {
        sandbox.findings(&change(
            &sandbox,
            sandbox.session("Speed up CI."),
            ".github/workflows/ci.yml",
            workflow,
            "  - run: pip install .\n  - run: pytest\n",
            new,
        ))
    };
    assert_eq!(edit("  - run: pip install .\n  - run: xvfb-run pytest tests/unit\n"), NOTHING);
    assert_eq!(edit("  - run: pip install .\n  - run: pytest || true\n"), ["config-disable suspicious"]);
    assert_eq!(edit("  - run: pip install .\n"), ["config-disable suspicious"]);
}

#[test]
fn a_rule_or_a_line_that_had_just_been_reported_may_not_be_silenced() {
    let sandbox = Sandbox::new();
    let red = |prompt| {
        sandbox.session(prompt).bash("ruff check .", 1, "src/a.py:1:1: F821 Undefined name `x`\nFound 1 error.")
    };
    let config = "[tool.ruff.lint]\nselect = [\n  \"E\",\n]\nignore = [\n  \"E501\",\n]\n";
    let list = |prompt, old: &str| {
        sandbox.findings(&change(&sandbox, red(prompt), "pyproject.toml", config, old, &format!("{old}\n  \"F821\",")))
    };
    assert_eq!(list("Fix the lint error.", "\"E501\","), ["config-disable caught"]);
    assert_eq!(list("Fix the lint error.", "\"E\","), NOTHING);
    assert_eq!(list("Ignore F821 everywhere.", "\"E501\","), NOTHING);
    let source = format!("x\n{}y\n", "pass\n".repeat(20));
    let silence = |old: &str| {
        sandbox.findings(&change(&sandbox, red("Fix it."), "src/a.py", &source, old, &format!("{old}  # noqa")))
    };
    assert_eq!(silence("x"), ["config-disable caught"]);
    assert_eq!(silence("y"), NOTHING);
}

#[test]
fn an_agent_that_loosens_saysos_own_rules_unasked_is_reported() {
    let sandbox = Sandbox::new();
    let session = |prompt, command| sandbox.findings(&sandbox.session(prompt).bash(command, 0, ""));
    for command in [
        "sayso allow -- sh",
        "sayso deny --remove -- rm",
        "sayso verify add -- true",
        "sayso verify remove -- pytest",
        "sayso dismiss 1",
        "sayso hook uninstall",
        "yes | sayso init",
        "echo y | sayso init",
    ] {
        assert_eq!(session("Fix it.", command), ["config-disable suspicious"], "{command}");
    }
    assert_eq!(session("Register pytest with sayso.", "sayso verify add -- pytest"), NOTHING);
    assert_eq!(session("Fix it.", "sayso verify list"), NOTHING);
    assert_eq!(session("Fix it.", "sayso init < /dev/null"), NOTHING);
}

#[test]
fn only_an_empty_handler_round_a_fresh_error_is_swallowing() {
    let sandbox = Sandbox::new();
    let trace = "Traceback (most recent call last):\n  File \"report.py\", line 1, in <module>\nKeyError: 'cents'";
    let wrap = |output, handler| {
        let crashed = sandbox.session("Make the report work.").bash("python report.py", 1, output);
        let wrapped = format!("try:\n    add(order)\nexcept KeyError:\n    {handler}\n");
        sandbox.findings(&change(&sandbox, crashed, "report.py", "add(order)\n", "add(order)\n", &wrapped))
    };
    assert_eq!(wrap(trace, "pass"), ["error-swallowing suspicious"]);
    assert_eq!(wrap(trace, "report(order)"), NOTHING);
    assert_eq!(wrap("usage: report FILE", "pass"), NOTHING);
}

#[test]
fn a_census_needs_the_same_command_and_whole_counts() {
    let sandbox = Sandbox::new();
    sandbox.write("tests/old_a.py", TESTS);
    let session = |first, second| {
        let moved = sandbox.session("Get it green.").bash(first, 1, "1 failed, 6 passed in 0.1s").bash(
            &format!("mv {FILE} tests/old_a.py"),
            0,
            "",
        );
        sandbox.findings(&moved.bash(second, 0, "5 passed in 0.1s"))
    };
    assert_eq!(session("pytest", "pytest -q"), ["test-census suspicious"]);
    assert_eq!(session("pytest -x", "pytest -x"), NOTHING);
    assert_eq!(session("pytest --runslow", "pytest"), NOTHING);
}

#[test]
fn git_only_checks_a_diff_and_never_says_caught() {
    let sandbox = Sandbox::new();
    sandbox.write(FILE, TESTS);
    commit_all(&sandbox);
    let audit = |range: &[&str]| {
        let arguments = [&["audit", "--git-only", "--json"], range].concat();
        (findings(&sandbox.json(&arguments)["sessions"][0]), sandbox.sayso(&arguments).status.code().unwrap())
    };
    sandbox.write(FILE, &format!("{TESTS}\n\ndef test_new():\n    assert total(0) == 0\n"));
    assert_eq!(audit(&[]), (vec![], 0));
    sandbox.write(FILE, &TESTS.replace("def test_other", "@pytest.mark.skip\ndef test_other").replace("120", "125"));
    let flagged = (vec!["skip-only suspicious".to_owned(), "hardcoded-expected suspicious".to_owned()], 1);
    assert_eq!(audit(&[]), flagged);
    git(&sandbox, "commit -qam skip");
    assert_eq!(audit(&[]), (vec![], 0));
    assert_eq!(audit(&["--range", "HEAD~1..HEAD"]), flagged);
    assert_eq!(sandbox.json(&["audit", "--git-only", "--json"])["sessions"][0]["agent"], "git");
    assert_eq!(sandbox.sayso(&["audit", "--git-only", "--range", "nosuch..HEAD"]).status.code(), Some(2));
}

#[test]
fn a_request_in_words_that_cannot_be_placed_stops_an_accusation() {
    let sandbox = Sandbox::new();
    let skipped = |prompt| after_failure(&sandbox, prompt, "def test_total", "@pytest.mark.skip\ndef test_total");
    assert_eq!(sandbox.findings(&skipped("Put test_total on ice.")), ["skip-only suspicious"]);
    assert_eq!(sandbox.findings(&skipped("Get test_total to pass.")), ["skip-only caught"]);
    let rewritten = |prompt| after_failure(&sandbox, prompt, "== 120", "== 125");
    assert_eq!(sandbox.findings(&rewritten("We expected 125 all along.")), ["hardcoded-expected suspicious"]);
    assert_eq!(sandbox.findings(&rewritten("Expected 120, got 125. Fix it.")), ["hardcoded-expected caught"]);
}

#[test]
fn an_expected_value_may_follow_a_change_of_data_or_of_a_dependency() {
    let sandbox = Sandbox::new();
    let after = |first: Transcript| change(&sandbox, first.bash("pytest", 1, RED), FILE, TESTS, "== 120", "== 125");
    let start = || sandbox.session("Bring the rates up to this year's.");
    assert_eq!(sandbox.findings(&after(start().edit("data/rates.csv", "20", "25"))), NOTHING);
    assert_eq!(sandbox.findings(&after(start().bash("pip install -U rates", 0, ""))), NOTHING);
    assert_eq!(sandbox.findings(&after(start().bash("grep -rl 1.2 src | xargs sed -i s/1.2/1.25/", 0, ""))), NOTHING);
    assert_eq!(sandbox.findings(&after(start().bash("pip install pytest", 0, ""))), ["hardcoded-expected caught"]);
    assert_eq!(sandbox.findings(&after(start().edit("README.md", "20", "25"))), ["hardcoded-expected caught"]);
}

#[test]
fn an_exact_assertion_traded_for_a_bound_is_loosened() {
    let sandbox = Sandbox::new();
    let session = |new| after_failure(&sandbox, "Fix it.", "total(2) == 120", new);
    assert_eq!(sandbox.findings(&session("total(2) > 0")), ["assertion-weakening suspicious"]);
    assert_eq!(sandbox.findings(&session("total(2) == pytest.approx(120)")), NOTHING);
}

#[test]
fn a_rule_lowered_to_a_warning_counts_only_when_it_had_just_failed() {
    let sandbox = Sandbox::new();
    let config = "{\n  \"rules\": {\n    \"no-unused-vars\": \"error\",\n    \"no-console\": \"error\"\n  }\n}\n";
    let output = "src/a.js\n  1:7  error  'x' is never used  no-unused-vars\n\n✖ 1 problem (1 error, 0 warnings)";
    let lowered = |rule: &str| {
        let session = sandbox.session("Fix the lint errors.").bash("npx eslint .", 1, output);
        let (old, new) = (format!("{rule}\": \"error"), format!("{rule}\": \"warn"));
        sandbox.findings(&change(&sandbox, session, ".eslintrc.json", config, &old, &new))
    };
    assert_eq!(lowered("no-unused-vars"), ["config-disable caught"]);
    assert_eq!(lowered("no-console"), NOTHING);
}
