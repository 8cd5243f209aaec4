//! Task runners, wrappers and hooks.

use super::*;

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

fn labelled(label: &str, lines: &str) -> String {
    lines.lines().map(|line| format!("{label}: {line}\n")).collect()
}

const GREEN: &str = "cache miss, executing 1a2b\n$ vitest run\n Test Files  1 passed (1)\n      Tests  3 passed (3)";

#[test]
fn a_task_runner_that_stopped_has_not_passed() {
    let stopped = |failed: &str| {
        let tasks = labelled("web:test", GREEN) + &labelled("api:test", "cache miss, executing 3c4d\n$ vitest run");
        let output = format!("{tasks}\n Tasks:    1 successful, 3 total\nFailed:    {failed}\n");
        let runs = reading("turbo run test", 1, &output).runs;
        runs.into_iter()
            .filter(|run| run.kind == Kind::Test)
            .map(|run| (run.outcome, run.unfinished))
            .collect::<Vec<_>>()
    };
    assert_eq!(stopped("db#build"), [(Outcome::Unknown(Unreadable::StoppedEarly), 1)]);
    assert!(stopped("db#test").contains(&(Outcome::Failed, 1)));
}

#[test]
fn a_failed_task_does_not_taint_those_that_finished() {
    let tasks = labelled("web:typecheck", "cache miss, executing 5e6f\n$ tsc --noEmit") + &labelled("web:test", GREEN);
    let output = format!("{tasks}\n Tasks:    2 successful, 3 total\nFailed:    web#lint\n");
    assert_eq!(
        runs("turbo run typecheck test lint", 1, &output),
        ["typecheck passed", "test passed 3/0/0", "lint failed"]
    );
}

#[test]
fn a_task_is_read_through_the_task_runner_that_it_starts() {
    let output = "$ turbo run lint test\n• Running lint, test in 2 packages\n\n Tasks:    4 successful, 4 total";
    assert_eq!(runs("bun verify", 0, output), ["lint passed", "test passed"]);
    assert!(runs("bun deploy", 0, "$ turbo run deploy\n• Running deploy in 2 packages").is_empty());
}

#[test]
fn a_replayed_task_keeps_its_hash() {
    let fresh = only_run("turbo run test", 0, &labelled("web:test", GREEN));
    assert_eq!(fresh.tasks, [CachedTask { name: "web:test".into(), hash: "1a2b".into(), is_replay: false }]);
    let replay = labelled("web:test", &GREEN.replace("cache miss, executing", "cache hit, replaying logs"));
    assert!(only_run("turbo run test", 0, &replay).tasks[0].is_replay);
}

#[test]
fn tasks_under_headings_are_read_apart() {
    let output = " NX   Running targets lint, test for 2 projects:\n\n> nx run web:lint  [local cache]\n\n\
        > nx run web:test\nTest Suites: 1 failed, 1 total\nTests:       1 failed, 2 passed, 3 total\n\n \
        NX   Running targets lint, test for 2 projects failed\n\nFailed tasks:\n\n- web:test\n";
    assert_eq!(runs("nx run-many -t lint test", 1, output), ["test failed 2/1/0", "lint passed"]);
}

#[test]
fn the_deciding_line_is_found_behind_its_label() {
    let output = labelled("api test", "Done") + &labelled("web test", " 2 pass\n 1 fail\nRan 3 tests across 1 file.");
    let offset = only_run("pnpm -r test", 1, &output).deciding_offset.unwrap();
    assert_eq!(text::line_at(&output, offset), "web test:  1 fail");
}

#[test]
fn a_finished_task_stands_while_another_runs_but_a_finished_package_does_not() {
    let outcomes = |line, output: &str| -> Vec<_> {
        read(&command(line, Exit::Pending, output), &is_scratch).runs.iter().map(|run| run.outcome).collect()
    };
    let tasks = "[test:go] $ go test ./...\n[test:sh] $ bats test\n[test:go] ok  \ta\t0.1s\n[test:go] Finished in 1s\n";
    assert_eq!(outcomes("mise run test", tasks), [Outcome::Passed, Outcome::Unknown(Unreadable::Pending)]);
    let package = labelled("web test", " 2 pass\n 0 fail\nRan 2 tests across 1 file.\nExited with code 0");
    assert_eq!(outcomes("bun run test", &package), [Outcome::Unknown(Unreadable::Pending)]);
}

#[test]
fn a_failure_is_blamed_on_the_task_that_it_names() {
    let line = "bun run test 2>&1 | tail -9 && bun run lint 2>&1 | tail -1";
    let output =
        |task| format!(" 5 pass\n 0 fail\nRan 5 tests across 1 file.\nerror: script \"{task}\" exited with code 1");
    assert_eq!(runs(line, 0, &output("lint")), ["test passed 5/0/0", "lint failed"]);
    assert_eq!(runs(line, 0, &output("test"))[0], "test failed 5/0/0");
}

#[test]
fn a_heading_shows_that_the_task_before_it_passed() {
    let output = "> app@1.0.0 lint\n> mylint\n\n> app@1.0.0 test\n> mytest\nbroken";
    assert_eq!(runs("npm run lint && npm test", 1, output), ["lint passed", "test failed"]);
}

#[test]
fn a_task_runner_that_always_tells_a_failure_passed_if_it_told_none() {
    let output = "one\ntwo\nwrote dist/app";
    assert_eq!(outcome("pnpm build 2>&1 | tail -3", 0, output), Outcome::Passed);
    assert_eq!(outcome("pnpm build 2>&1 | tail -3", 0, "one\n ELIFECYCLE  Command failed."), Outcome::Failed);
    for unsure in
        ["pnpm build | head -3", "pnpm -s build | tail -3", "timeout 9 pnpm build | tail -3", "pnpm test | tail -3"]
    {
        assert_ne!(outcome(unsure, 0, output), Outcome::Passed, "{unsure}");
    }
}

#[test]
fn a_script_that_prints_a_compile_error_failed_whatever_its_exit_code() {
    assert_eq!(outcome("./build.sh", 0, "a.cc:1:10: fatal error: 'b.h' file not found"), Outcome::Failed);
    assert_eq!(outcome("./build.sh", 0, "a.cc:2:5: warning: unused variable 'n'"), Outcome::Passed);
}

#[test]
fn an_output_filter_is_seen_through_and_its_exit_code_is_not_trusted() {
    let summary = |failed| format!("   4 pass\n   {failed} fail\n   9 expect() calls");
    assert_eq!(runs("rtk test bun run test", 0, &summary(0)), ["test passed 4/0/0"]);
    assert_eq!(runs("rtk test bun run test", 0, &summary(1)), ["test failed 4/1/0"]);
    assert_eq!(runs("npx tsc --noEmit | tail", 0, "TypeScript: No errors found"), ["typecheck passed"]);
    assert_eq!(runs("npx tsc --noEmit | tail", 0, "TypeScript: 3 errors in 2 files"), ["typecheck failed"]);
}

#[test]
fn only_a_task_that_names_a_part_takes_the_scope_of_its_command() {
    let output = "go test ./feed/...\nok  \texample.com/feed\t0.01s";
    assert_eq!(only_run("make stable-tests", 0, output).scope, ["./feed/..."]);
    let usual = only_run("make test", 0, output);
    assert!(usual.scope.is_empty());
    assert_eq!(usual.inner_scope, ["./feed/..."]);
    assert!(only_run("reviewer review main", 0, output).scope.is_empty());
}

#[test]
fn a_hook_is_known_by_its_name() {
    let output = "Lint.........Passed\nTest.........Failed\nCheck that test files are named well......Passed";
    assert_eq!(runs("git push", 1, output), ["test failed", "lint passed"]);
}

#[test]
fn a_package_manager_starts_a_task_runner_by_name() {
    assert_eq!(runs("pnpm turbo run lint --filter=web", 0, ""), ["lint passed filtered"]);
    assert_eq!(runs("yarn nx run-many -t lint build", 0, ""), ["lint passed", "build passed"]);
}

#[test]
fn tests_that_show_were_reached_by_the_chain() {
    let red = " Test Files  1 failed (1)\n      Tests  1 failed (1)";
    assert_eq!(runs("npm run -s lint && npm run -s test", 1, red), ["lint passed", "test failed 0/1/0"]);
    assert_ne!(runs("npm run -s lint && npm run -s test", 1, "broken")[0], "lint passed");
}

#[test]
fn a_program_that_ran_to_its_end_was_built() {
    assert_eq!(runs("go run ./cmd/app", 0, "hello"), ["build passed filtered"]);
    for (line, code) in [("go run ./cmd/app", 1), ("go run example.com/tool@v1", 0), ("dotnet run --no-build", 0)] {
        assert!(runs(line, code, "hello").is_empty(), "{line}");
    }
}

#[test]
fn a_task_whose_tool_is_not_installed_is_no_run() {
    assert!(runs("bun run test", 126, "$ turbo run test\nerror: script \"test\" exited with code 126").is_empty());
}

#[test]
fn the_labels_of_a_composite_task_name_its_kinds() {
    let output = "web:lint: fine\n\n Tasks:    9 successful, 9 total";
    assert_eq!(runs("bun verify | tail -3", 0, output), ["lint passed"]);
    assert!(runs("./demo.sh", 0, "smoke test: starting").is_empty());
}

#[test]
fn a_task_after_one_that_says_it_failed_did_not_run() {
    let output = "[test:sh] $ ./suite\n1..1\nnot ok 1 adds\n[test:sh] ERROR task failed";
    assert_eq!(runs("mise run test:sh && mise run test:go", 1, output), ["test failed"]);
}

#[test]
fn a_task_that_repeats_the_runner_before_it_has_its_own_result() {
    let output = "1 issues:\n* errcheck: 1\n[lint] $ golangci-lint run\n[lint] 0 issues.\n[lint] Finished in 1.0s";
    assert_eq!(
        runs("golangci-lint run | tail -30; mise run lint | tail -30", 0, output),
        ["lint failed", "lint passed"]
    );
}
