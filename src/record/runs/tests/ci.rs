//! Results of CI.

use super::*;

fn ci(line: &str, output: &str) -> Vec<(Kind, Outcome)> {
    let runs = reading(line, 0, output).runs;
    assert!(runs.iter().all(|run| run.site == Site::Ci), "{runs:?}");
    runs.iter().map(|run| (run.kind, run.outcome)).collect()
}

#[test]
fn each_kind_of_job_is_a_run() {
    let table =
        "unit (linux)\tfail\t2m\thttps://example.com/1\nlint\tpass\t9s\thttps://example.com/2\ndocs\tskipping\t0\t";
    assert_eq!(ci("gh pr checks 4", table), [(Kind::Test, Outcome::Failed), (Kind::Lint, Outcome::Passed)]);
    assert_eq!(reading("gh pr checks 4", 1, table).runs[0].failing_tests, ["unit (linux)"]);
}

#[test]
fn a_job_is_pending_until_a_watch_shows_its_end() {
    assert_eq!(ci("gh pr checks | cat", "test\tpending\t0\t"), [(Kind::Test, Outcome::Unknown(Unreadable::Pending))]);
    assert_eq!(ci("gh pr checks --watch", "test\tpending\t0\t\n\ntest\tpass\t1m\t"), [(Kind::Test, Outcome::Passed)]);
}

#[test]
fn a_list_that_may_have_lost_a_failure_has_not_passed() {
    let row = "test\tpass\t1m\t";
    assert_eq!(ci("gh pr checks | grep pass", row), [(Kind::Test, Outcome::Unknown(Unreadable::Filtered))]);
    assert_eq!(ci("gh pr checks | tail -1", row), [(Kind::Test, Outcome::Unknown(Unreadable::Cut))]);
    let watched = "test\tfail\t1m\t\n\ntest\tpass\t1m\t";
    assert_eq!(ci("gh pr checks --watch | tail -3", watched), [(Kind::Test, Outcome::Passed)]);
}

#[test]
fn jobs_are_read_from_json() {
    let rollup = |conclusion: &str| {
        let job = format!(r#"{{"name":"Build","status":"COMPLETED","conclusion":"{conclusion}"}}"#);
        ci("gh pr view --json state,statusCheckRollup", &format!(r#"{{"state":"OPEN","statusCheckRollup":[{job}]}}"#))
    };
    assert_eq!(rollup("SUCCESS"), [(Kind::Build, Outcome::Passed)]);
    assert_eq!(rollup("FAILURE"), [(Kind::Build, Outcome::Failed)]);
    assert!(ci("gh pr view --json state", r#"{"state":"SUCCESS"}"#).is_empty());
}

#[test]
fn of_a_list_of_runs_only_the_newest_commit_counts() {
    let list = "completed\tsuccess\tFix it\tCI\tfix\tpush\t2\ncompleted\tfailure\tBreak it\tNightly\tfix\tpush\t1";
    assert_eq!(ci("gh run list", list), [(Kind::Test, Outcome::Passed)]);
}

#[test]
fn a_workflow_is_read_by_its_jobs() {
    let view = "X fix CI · 12345678\n\nJOBS\n✓ lint in 9s (ID 1)\nX test in 1m4s (ID 2)\n  ✓ Checkout";
    assert_eq!(ci("gh run view 12345678", view), [(Kind::Lint, Outcome::Passed), (Kind::Test, Outcome::Failed)]);
}

#[test]
fn a_log_is_read_behind_its_prefix() {
    let log = "unit\tRun tests\t2026-01-01T10:00:00.1234567Z 2 failed, 7 passed in 0.10s";
    let run = only_run("gh run view 1 --log-failed", 0, log);
    assert_eq!((run.site, describe(&run).as_str()), (Site::Ci, "test failed 7/2/0"));
    let setup = "lint\tSet up job\t2026-01-01T10:00:00.1234567Z Runner version 2";
    assert_eq!(ci("gh run view 1 --log-failed", setup), [(Kind::Lint, Outcome::Failed)]);
    assert!(ci("gh run view 1 --log", setup).is_empty());
}
