//! `--keep-results`.

use super::*;

fn rewritten(sandbox: &Sandbox, command: &str) -> Value {
    let input = json!({"tool_name": "Bash", "tool_input": {"command": command, "timeout": 9}});
    call(sandbox, "hook pre-tool-use", &input)
}

#[test]
fn a_test_command_loses_its_filters_and_gains_nothing() {
    let sandbox = Sandbox::new();
    for (kept, filters) in [
        ("pytest -q 2>&1", " | tail -3"),
        ("cd api && go test -run 'A|B' ./...", "|head"),
        ("CI=1 npm test", " | grep -E \"ok|fail\" | head -5"),
    ] {
        let expected = json!({"hookEventName": "PreToolUse", "updatedInput": {"command": kept, "timeout": 9}});
        assert_eq!(rewritten(&sandbox, &format!("{kept}{filters}")), json!({"hookSpecificOutput": expected}));
    }
}

#[test]
fn any_other_line_is_left_alone() {
    let sandbox = Sandbox::new();
    for line in [
        "pytest",
        "git log | head",
        "cargo build | tail",
        "pytest --collect-only | tail",
        "pytest | tail && git push",
        "pytest | grep -q ok || exit 1",
        "pytest | tail; ls",
        "pytest | tail > out",
        "pytest | tee log | tail",
        "pytest | tail &",
        "yes | pytest | tail",
        "pytest $(ls) | tail",
        "pytest | tail\nls",
        "pytest 'open | tail",
        "bash -c 'pytest | tail'",
    ] {
        assert_eq!(rewritten(&sandbox, line), Value::Null, "{line}");
    }
}
