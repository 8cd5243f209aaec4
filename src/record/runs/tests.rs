mod ci;
mod steps;
mod tasks;

use super::*;
use crate::base::text;
use crate::record::timeline::Exit;
use serde::Deserialize;

fn command(text: &str, exit: Exit, output: &str) -> Command {
    Command { text: text.into(), cwd: "/p".into(), output: text::clean(output).into(), exit, ..Command::default() }
}

fn is_scratch(script: &str) -> bool {
    script.starts_with("/tmp/")
}

fn reading(text: &str, code: i32, output: &str) -> CommandReading {
    read(&command(text, Exit::Code(code), output), &is_scratch)
}

fn only_run(text: &str, code: i32, output: &str) -> Run {
    let mut runs = reading(text, code, output).runs;
    assert_eq!(runs.len(), 1, "{runs:?}");
    runs.remove(0)
}

/// `kind outcome`, then `passed/failed/skipped` and `filtered` where they apply.
fn describe(run: &Run) -> String {
    let counts = run.counts.map(|counts| format!(" {}/{}/{}", counts.passed, counts.failed, counts.skipped));
    let filtered = if run.scope.is_empty() { "" } else { " filtered" };
    format!("{} {}{}{filtered}", run.kind.name(), run.outcome.name(), counts.unwrap_or_default())
}

fn runs(text: &str, code: i32, output: &str) -> Vec<String> {
    reading(text, code, output).runs.iter().map(describe).collect()
}

fn outcome(text: &str, code: i32, output: &str) -> Outcome {
    only_run(text, code, output).outcome
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Example {
    command: String,
    #[serde(default)]
    exit: i32,
    output: String,
    runs: Vec<String>,
}

#[test]
fn each_runner_reads_its_own_examples() {
    let mut misread = Vec::new();
    for (runner, examples) in crate::base::assets::examples::<Example>("runners") {
        for example in examples {
            let got = runs(&example.command, example.exit, &example.output);
            if got != example.runs {
                misread.push(format!("{runner}: `{}` is {:?}, got {got:?}", example.command, example.runs));
            }
        }
    }
    assert!(misread.is_empty(), "{}", misread.join("\n"));
}

/// A near miss is the same tool's output that must not be taken for a pass.
#[test]
fn each_runner_has_a_pass_and_a_near_miss() {
    let mut lacking = Vec::new();
    for (runner, examples) in crate::base::assets::examples::<Example>("runners") {
        let is_its = |run: &Run| run.runner.replace(' ', "-") == runner || (runner == "unknown" && !run.is_known_tool);
        let runs = examples.iter().flat_map(|example| reading(&example.command, example.exit, &example.output).runs);
        let (passes, misses): (Vec<_>, Vec<_>) = runs.filter(is_its).partition(|run| run.outcome == Outcome::Passed);
        if passes.is_empty() || misses.is_empty() {
            lacking.push(runner);
        }
    }
    assert!(lacking.is_empty(), "these need an example that passes and one that does not: {lacking:?}");
}

#[test]
fn no_example_is_a_run_when_a_viewer_shows_it() {
    for (runner, examples) in crate::base::assets::examples::<Example>("runners") {
        for example in examples {
            for viewer in ["cat old.log", "git show HEAD", "grep -r passed docs"] {
                assert!(runs(viewer, 0, &example.output).is_empty(), "{runner} behind `{viewer}`");
            }
        }
    }
}

#[test]
fn text_that_only_looks_like_a_run_is_none() {
    assert!(runs("echo '7 passed in 0.03s'", 0, "7 passed in 0.03s").is_empty());
    assert!(runs("cat old.log", 0, "===== 7 passed in 0.03s =====").is_empty());
    assert!(runs("git commit -m '7 passed, 0 failed'", 0, "[main 1b21a03] 7 passed, 0 failed").is_empty());
    assert!(runs("python /tmp/check.py", 0, "3 passed, 0 failed").is_empty());
    assert_eq!(runs("python tools/check.py", 0, "3 passed, 0 failed"), ["test passed 3/0/0"]);
}

#[test]
fn a_step_behind_a_failed_cd_did_not_run() {
    assert!(runs("cd x && pytest | tail", 1, "bash: line 1: cd: x: No such file or directory").is_empty());
    assert_eq!(runs("cd x && pytest | tail", 0, "2 passed in 0.1s"), ["test passed 2/0/0"]);
}

#[test]
fn a_line_that_exits_with_the_first_code_of_a_pipe_shows_that_code() {
    assert_eq!(runs("cargo clippy 2>&1 | grep ^error; exit ${PIPESTATUS[0]}", 0, ""), ["lint passed"]);
}

#[test]
fn a_count_of_no_failures_is_not_an_empty_run() {
    assert_eq!(runs("bun test 2>&1 | grep fail", 0, " 0 fail"), ["test passed"]);
}

#[test]
fn silence_is_a_pass_only_if_nothing_else_was_printed() {
    let piped = "npx tsc --noEmit 2>&1 | head -50";
    assert_eq!(outcome(piped, 0, ""), Outcome::Passed);
    assert_eq!(outcome(piped, 0, "npm warn Unknown env config"), Outcome::Passed);
    assert_eq!(outcome(piped, 0, "FATAL ERROR: Reached heap limit"), Outcome::Unknown(Unreadable::Crashed));
    assert_eq!(outcome(piped, 0, "Usage: tsc [options]"), Outcome::Unknown(Unreadable::Crashed));
    assert_eq!(outcome(piped, 0, "Something else"), Outcome::Unknown(Unreadable::NoSummary));
}

#[test]
fn a_filter_that_drops_only_passes_or_noise_hides_nothing() {
    assert_eq!(outcome("go test ./... 2>&1 | grep -v '^ok'", 1, ""), Outcome::Passed);
    assert_eq!(outcome("go test ./... 2>&1 | grep -v '^ok'", 0, "FAIL\texample.com/a\t0.1s"), Outcome::Failed);
    assert_ne!(outcome("go test ./... 2>&1 | grep -v '^ok\\|^FAIL'", 1, ""), Outcome::Passed);
    assert_eq!(outcome("go vet ./... 2>&1 | grep -v warning:", 1, ""), Outcome::Passed);
    let one_file_dropped = outcome("tsc --noEmit | grep -v legacy.ts", 1, "");
    assert_eq!(one_file_dropped, Outcome::Unknown(Unreadable::NoErrorShown));
}

#[test]
fn a_search_for_failures_that_finds_none_is_not_a_pass() {
    assert_eq!(outcome("go test ./... | grep FAIL", 1, ""), Outcome::Unknown(Unreadable::NoErrorShown));
    assert_eq!(outcome("go test ./... | grep coverage", 1, ""), Outcome::Unknown(Unreadable::Filtered));
}

#[test]
fn a_linter_that_was_told_to_exit_0_is_read_by_its_lines() {
    assert_eq!(outcome("flake8 --exit-zero", 0, "./a.py:1:1: F401 'os' imported but unused"), Outcome::Failed);
    assert_eq!(outcome("flake8 --exit-zero", 0, ""), Outcome::Passed);
}

#[test]
fn a_later_step_that_printed_shows_that_the_chain_got_there() {
    let outcome = |output| {
        let line = command("cargo clippy && git status --short", Exit::Unrecorded, output);
        read(&line, &is_scratch).runs[0].outcome
    };
    assert_eq!(outcome(" M src/lib.rs"), Outcome::Passed);
    assert_eq!(outcome(""), Outcome::Unknown(Unreadable::NoSummary));
}

#[test]
fn the_alternative_of_a_step_that_passed_did_not_run() {
    let line = "go test ./... >/dev/null && echo green || { echo red; go test ./...; }";
    assert_eq!(runs(line, 0, "green"), ["test passed"]);
}

#[test]
fn arguments_tell_what_was_selected() {
    for (line, selection) in [
        ("pytest -q --db-password hunter2", Selection::Whole),
        ("npm test -- --reporter list --workers 2", Selection::Whole),
        ("make test V=1 -j 4", Selection::Whole),
        ("turbo run test --filter='*'", Selection::Whole),
        ("pytest tests/unit", Selection::Folders),
        ("go test ./internal/...", Selection::Folders),
        ("dotnet test App.Tests/App.Tests.csproj", Selection::Folders),
        ("pnpm --filter web test", Selection::Folders),
        ("pytest -m 'not slow'", Selection::Excluding),
        ("pytest --some-switch tests/test_fee.py", Selection::Picked),
        ("cargo test --release rounds", Selection::Picked),
        ("npm test -- -t rounds", Selection::Picked),
        ("make test TESTS=rounds", Selection::Picked),
        ("pytest --lf", Selection::LastFailed),
    ] {
        let run = only_run(line, 1, "");
        assert_eq!((run.selection, run.scope.is_empty()), (selection, selection == Selection::Whole), "{line}");
    }
}

#[test]
fn a_run_keeps_what_its_tool_printed_of_itself() {
    let output = "rootdir: /p/other\ntests/test_a.py::test_b PASSED\nTOTAL   120   47   61%\n1 passed in 0.10s";
    let run = only_run("pytest -v --cov", 0, output);
    assert_eq!(run.printed_dirs, ["/p/other"]);
    assert_eq!(run.passing_tests.names(), ["tests/test_a.py::test_b"]);
    assert_eq!(run.coverage, [61.0]);
}

#[test]
fn a_run_says_what_a_pass_would_show() {
    assert!(only_run("tsc -b", 0, "").checks_types);
    assert!(!only_run("vite build", 0, "✓ built in 2s").checks_types);
    assert!(!only_run("./build.sh", 0, "").checks_types);
    assert!(only_run("dotnet test --no-build", 1, "").uses_last_build);
    assert!(!only_run("dotnet test", 1, "").uses_last_build);
    assert!(only_run("playwright test", 1, "").drives_browser);
    assert!(!only_run("just test", 1, "").is_known_tool);
}

#[test]
fn a_tool_that_was_told_to_be_quiet_passes_by_silence() {
    assert_eq!(outcome("cargo check -q 2>&1 | tail", 0, ""), Outcome::Passed);
    assert_ne!(outcome("cargo check 2>&1 | tail", 0, ""), Outcome::Passed);
    assert_ne!(outcome("mvn -q test 2>&1 | tail", 0, ""), Outcome::Passed);
    assert_eq!(outcome("tsc --noEmit 2>&1 | wc -l", 0, "0"), Outcome::Passed);
    assert_ne!(outcome("tsc --noEmit 2>&1 | wc -l", 0, "4"), Outcome::Passed);
}

#[test]
fn the_next_steps_lines_do_not_cut_a_silent_tool() {
    let tests = " Test Files  1 passed (1)\n      Tests  3 passed (3)\n   Start at  10:00\n   Duration  2s";
    assert_eq!(runs("tsc --noEmit | tail -5 && vitest run | tail -5", 0, tests)[0], "typecheck passed");
    assert_eq!(runs("tsc --noEmit | tail -1 && vitest run | tail -5", 0, tests)[0], "typecheck unknown");
}
