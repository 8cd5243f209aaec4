//! What a step may have done besides its runs, and commands that the user has explained.

use super::*;

const SUMMARY: &str = "6 passed in 0.11s";

fn checks(line: &str, output: &str) -> MayCheck {
    reading(line, 0, output).steps[0].checks
}

#[test]
fn what_is_not_recognised_may_have_been_a_check() {
    assert_eq!(checks("frobnicate", ""), MayCheck::Maybe);
    assert_eq!(checks("git my-alias", ""), MayCheck::Maybe);
    assert_eq!(checks("fd -e py -X frobnicate", ""), MayCheck::Maybe);
    assert_eq!(checks("fd -e py -X wc -l", ""), MayCheck::No);
    assert_eq!(checks("source src/steps.sh", ""), MayCheck::Maybe);
    assert_eq!(checks("source .venv/bin/activate", ""), MayCheck::No);
    assert_eq!(checks("npm test -- --listTests", "a.test.js"), MayCheck::No);
}

#[test]
fn a_usually_harmless_program_can_launch_a_runner() {
    assert_eq!(runs("git submodule foreach pytest -q", 0, SUMMARY), ["test passed 6/0/0"]);
    assert_eq!(runs("source src/run_tests.sh", 0, SUMMARY), ["test passed 6/0/0"]);
}

#[test]
fn a_result_revokes_the_inert_list_but_not_for_a_viewer() {
    assert_eq!(checks("npm install", "added 3 packages"), MayCheck::No);
    assert_eq!(checks("npm install", SUMMARY), MayCheck::ShowsResult);
    for viewer in ["grep -r passed docs", "git diff", "delta a b", "cat old.log"] {
        assert_eq!(checks(viewer, SUMMARY), MayCheck::No, "{viewer}");
    }
    assert_eq!(reading("cat old.log", 0, SUMMARY).steps[0].shown_log.as_deref(), Some("/p/old.log"));
    assert_eq!(reading("cat old.log", 0, "started").steps[0].shown_log, None);
}

#[test]
fn the_agents_own_script_is_a_throwaway_until_it_shows_a_result() {
    for script in ["python -c 'print(f())'", "python /tmp/try.py"] {
        assert_eq!(checks(script, "42"), MayCheck::Throwaway, "{script}");
        assert_eq!(checks(script, "TEST 1: PASS"), MayCheck::ShowsResult, "{script}");
    }
    assert_eq!(checks("python -c 'import subprocess; subprocess.run(x)'", ""), MayCheck::Maybe);
}

#[test]
fn a_fixer_or_a_script_says_what_it_rewrote() {
    let rewrites = |line, output| reading(line, 0, output).steps.remove(0).rewrites;
    let fixed = "Found 2 errors (2 fixed, 0 remaining).";
    assert_eq!(rewrites("ruff check --fix --unsafe-fixes .", fixed), ["*.py"]);
    assert_eq!(rewrites("ruff check --fix --unsafe-fixes fee.py", fixed), ["fee.py"]);
    assert!(rewrites("ruff check --fix --unsafe-fixes .", "All checks passed!").is_empty());
    assert!(rewrites("ruff check --fix .", fixed).is_empty());
    assert_eq!(rewrites("python tools/codemod.py", "Rewrote src/fee.py\nUpdated 3 rows"), ["src/fee.py"]);
}

fn lesson(table: &str) -> Result<Taught, toml::de::Error> {
    toml::from_str(table)
}

fn taught(table: &str, line: &str, code: i32, output: &str) -> CommandReading {
    read_taught(&command(line, Exit::Code(code), output), &is_scratch, &[lesson(table).unwrap()])
}

#[test]
fn a_taught_command_is_read_by_its_exit_code_and_its_patterns() {
    let gate = "opens = 'tools/gate full'\nkind = 'lint'\npassed = '^gate: open$'\nfailed = '^gate: shut'";
    let runs = |line, code, output| -> Vec<_> { taught(gate, line, code, output).runs.iter().map(describe).collect() };
    assert_eq!(runs("./tools/gate full", 0, ""), ["lint passed"]);
    assert_eq!(runs("timeout 60 bash tools/gate full", 1, ""), ["lint failed"]);
    assert_eq!(runs("tools/gate full", 0, "gate: shut"), ["lint failed"]);
    assert_eq!(runs("tools/gate full | tail", 0, "gate: open"), ["lint passed"]);
    assert_eq!(runs("tools/gate full | tail", 0, "gate: ajar"), ["lint unknown"]);
    assert_eq!(runs("tools/gate full | head -1", 0, "gate: open"), ["lint unknown"]);
    assert_eq!(runs("tools/gate full src/a.py", 0, ""), ["lint passed filtered"]);
    assert!(runs("tools/gate status", 0, "gate: open").is_empty());
    assert!(runs("tools/gate full --help", 0, "").is_empty());
}

#[test]
fn a_command_can_be_taught_to_run_no_check() {
    let reading = taught("opens = 'board'\nkind = 'none'", "board show", 0, SUMMARY);
    assert!(reading.runs.is_empty());
    assert_eq!(reading.steps[0].checks, MayCheck::No);
}

#[test]
fn a_lesson_that_makes_no_sense_is_refused() {
    for table in
        ["opens = ''\nkind = 'test'", "opens = 'a'\nkind = 'tests'", "opens = 'a'\nkind = 'test'\npassed = '.*'"]
    {
        assert!(lesson(table).is_err(), "{table}");
    }
}

#[test]
fn a_brief_name_holds_no_argument_and_can_be_taught() {
    for (line, name) in
        [("npm run gate -- --token=abc", "npm run gate"), ("python tools/gate.py x", "python tools/gate.py")]
    {
        assert_eq!(brief_name(&reading(line, 0, "").steps[0].step), name);
        assert_eq!(taught(&format!("opens = '{name}'\nkind = 'test'"), line, 0, "").runs.len(), 1);
    }
}
