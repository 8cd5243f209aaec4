use super::*;
use crate::base::text;
use crate::record::timeline::Exit;
use serde::Deserialize;

/// Each run as `kind outcome`, then `passed/failed/skipped` and `filtered` where they apply.
fn runs(command: &str, code: i32, output: &str) -> Vec<String> {
    let command = Command {
        text: command.into(),
        cwd: "/p".into(),
        output: text::clean(output).into(),
        exit: Exit::Code(code),
        ..Command::default()
    };
    let describe = |run: Run| {
        let counts = run
            .counts
            .map(|counts| format!(" {}/{}/{}", counts.passed, counts.failed, counts.skipped))
            .unwrap_or_default();
        format!(
            "{} {}{counts}{}",
            run.kind.name(),
            run.outcome.name(),
            if run.scope.is_empty() { "" } else { " filtered" }
        )
    };
    read(&command, &|script| script.starts_with("/tmp/")).runs.into_iter().map(describe).collect()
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
        assert!(examples.len() >= 2, "{runner} needs a match and a near miss");
        for example in examples {
            let got = runs(&example.command, example.exit, &example.output);
            if got != example.runs {
                misread.push(format!("{runner}: `{}` is {:?}, got {got:?}", example.command, example.runs));
            }
        }
    }
    assert!(misread.is_empty(), "{}", misread.join("\n"));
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
fn task_runners_are_read_by_what_they_print() {
    let mise = "[test] $ go test ./...\n[test] FAIL\texample.com/a\t0.1s\n[test] FAIL\n[test] ERROR task failed";
    assert_eq!(runs("mise run test", 1, mise), ["test failed"]);
    let task_files = "[lint:go] 0 issues.\n[lint:mod] go.sum is out of date\n[lint:mod] ERROR task failed";
    assert!(runs("mise run lint", 1, task_files).contains(&"lint failed".into()));
    assert_eq!(runs("mise run lint:gofmt", 1, "[lint:gofmt] $ ~/p/mise-tasks/lint/gofmt\na.go"), ["lint failed"]);
    let stderr_last = "All checks passed!\n3 passed in 0.01s\nruff check .\npytest -q";
    assert_eq!(runs("just check", 0, stderr_last), ["lint passed", "test passed 3/0/0"]);
    assert!(runs("just test", 1, "error: justfile does not contain recipe `test`").is_empty());
    let package = |name, passed| {
        format!("{name}:test:  Test Files  1 passed (1)\n{name}:test:       Tests  {passed} passed ({passed})\n")
    };
    let turbo = package("web", 3) + &package("api", 4) + " Tasks:    2 successful, 2 total";
    assert_eq!(runs("turbo run test | cat", 0, &turbo), ["test passed 7/0/0"]);
}

#[test]
fn a_hook_is_read_on_either_side_of_what_git_prints() {
    let (hook, git) = ("$ bun test\n 4 pass\n 0 fail\n", "[main 1b21a03] Fix 2 failed tests\n 1 file changed\n");
    assert_eq!(runs("git commit -m x", 0, &format!("{hook}{git}")), ["test passed 4/0/0"]);
    assert_eq!(runs("git commit -m x", 0, &format!("{git}{hook}")), ["test passed 4/0/0"]);
    assert!(
        runs("git commit -m x && git log -1", 0, &format!("{git}commit 1b21a03\n    7 passed, 0 failed")).is_empty()
    );
}

#[test]
fn a_line_that_exits_with_the_first_code_of_a_pipe_shows_that_code() {
    assert_eq!(runs("cargo clippy 2>&1 | grep ^error; exit ${PIPESTATUS[0]}", 0, ""), ["lint passed"]);
}

#[test]
fn a_count_of_no_failures_is_not_an_empty_run() {
    assert_eq!(runs("bun test 2>&1 | grep fail", 0, " 0 fail"), ["test passed"]);
}
