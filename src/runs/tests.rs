use super::*;
use crate::text;
use crate::timeline::Exit;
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
    for (runner, examples) in crate::assets::examples::<Example>("runners") {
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
