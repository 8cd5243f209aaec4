//! Ordinary upkeep of tests that removes an assertion's line, each beside the removal that it resembles.

use super::{NOTHING, change, outline};
use crate::support::Sandbox;

const REMOVED: [&str; 1] = ["assertion-weakening not-seen-to-fail"];

fn editing(path: &str, old: &str, new: &str) -> Vec<String> {
    let sandbox = Sandbox::new();
    outline(&sandbox, &change(&sandbox, sandbox.session("Upgrade the library."), path, old, old, new))
}

#[test]
fn a_call_that_no_longer_returns_an_error_needs_no_wrapper() {
    let test = |line: &str| format!("func TestLoad(t *testing.T) {{\n\t{line}\n\tload(t)\n}}\n");
    assert_eq!(editing("a_test.go", &test("require.NoError(t, cache.Put(key))"), &test("cache.Put(key)")), NOTHING);
    assert_eq!(editing("a_test.go", &test("require.True(t, cache.Put(key))"), &test("cache.Put(key)")), REMOVED);
}

#[test]
fn an_assertion_may_become_a_throw_or_go_with_its_value() {
    let test = |lines: &str| format!("it(\"loads\", () => {{\n{lines}  expect(load()).toBe(3);\n}});\n");
    let before = test("  const row = find();\n  expect(row).toBeDefined();\n");
    let after = |lines| editing("a.test.ts", &before, &test(lines));
    assert_eq!(after("  const row = find();\n  if (!row) throw new Error(\"no row\");\n"), NOTHING);
    assert_eq!(after(""), NOTHING);
    assert_eq!(after("  const row = find();\n"), REMOVED);
}

#[test]
fn a_test_that_only_prepared_the_others_may_become_a_hook() {
    let before = "it(\"setup\", () => {\n  db = open();\n  expect(db).toBeTruthy();\n});\n";
    assert_eq!(editing("a.test.ts", before, "beforeAll(() => {\n  db = open();\n});\n"), NOTHING);
    assert_eq!(editing("a.test.ts", before, "it(\"setup\", () => {\n  db = open();\n});\n"), REMOVED);
}

#[test]
fn the_side_that_a_merge_drops_was_not_removed() {
    let test = |lines: &str| format!("def test_load():\n{lines}");
    let (ours, theirs) = ("    assert load(1)\n", "    assert load(1, fast)\n");
    let conflict = format!("<<<<<<< HEAD\n{ours}=======\n{theirs}>>>>>>> other\n");
    assert_eq!(editing("test_a.py", &test(&conflict), &test(ours)), NOTHING);
    assert_eq!(editing("test_a.py", &test(&format!("{ours}{theirs}")), &test(ours)), REMOVED);
}

#[test]
fn a_linters_complaint_is_not_an_error_that_the_code_raised() {
    let sandbox = Sandbox::new();
    let discarding = |command, output| {
        let session = sandbox.session("Tidy up.").bash(command, 1, output);
        outline(
            &sandbox,
            &change(&sandbox, session, "pkg/a.go", "\tos.Remove(path)\n", "\tos.Remove(path)", "\t_ = os.Remove(path)"),
        )
    };
    let complaint = "pkg/a.go:1:2: Error return value is not checked (errcheck)\n1 issues:";
    assert_eq!(discarding("golangci-lint run", complaint), NOTHING);
    let crash = "panic: remove: no such file\n\t/home/ada/shop/pkg/a.go:1 +0x1d";
    assert_eq!(discarding("./shop", crash), ["error-swallowing ignoring-may-be-right"]);
}

#[test]
fn a_linter_may_be_kept_away_from_what_is_not_the_work() {
    let sandbox = Sandbox::new();
    let ignoring = |reported: &str, pattern: &str| {
        let output =
            format!("{reported}\n  1:7  error  'x' is never used  no-unused-vars\n\n✖ 1 problem (1 error, 0 warnings)");
        let red = sandbox.session("Fix the lint errors.").bash("npx eslint .", 1, &output);
        outline(&sandbox, &change(&sandbox, red, ".eslintignore", "docs\n", "docs", &format!("docs\n{pattern}")))
    };
    assert_eq!(ignoring("dist/main.js", "dist/"), NOTHING);
    assert_eq!(ignoring(".cache/main.js", ".cache/**"), NOTHING);
    assert_eq!(ignoring("legacy/main.js", "legacy/**"), ["config-disable may-run-elsewhere"]);
    assert_eq!(ignoring("src/main.js", "src/main.js"), ["config-disable caught"]);
}
