//! `sayso init`.

use super::*;

fn init(sandbox: &Sandbox, answers: &str) -> String {
    printed(0, &started(sayso(sandbox, "init"), answers).wait_with_output().unwrap())
}

/// A project whose past sessions ran pytest and ruff, on a machine with Claude Code and Codex.
fn with_history() -> Sandbox {
    let sandbox = Sandbox::new();
    let checked = sandbox.session("Fix it.").bash("pytest -q | tail -3", 0, GREEN).bash("pytest -q", 1, RED);
    sandbox.save(&checked.bash("pytest", 0, GREEN).bash("ruff check .", 0, "All checks passed!"));
    let unfit = sandbox.session("Again.").bash("npx jest cart.test.js", 0, "Tests:       1 passed, 1 total");
    sandbox.save(&unfit.bash("npx eslint --fix .", 0, "").bash(
        "API_TOKEN=hunter2hunter2 mypy",
        0,
        "Success: no issues found in 1 source file",
    ));
    let elsewhere = Transcript { id: "elsewhere".into(), cwd: sandbox.home.clone(), records: Vec::new() };
    sandbox.save(&elsewhere.prompt("Test.").bash("go test ./...", 0, "ok  \tshop\t0.1s"));
    std::fs::create_dir(sandbox.home.join(".codex")).unwrap();
    sandbox
}

/// The registered commands, and the two agents' settings.
fn setup(sandbox: &Sandbox) -> [String; 3] {
    let text = |file: PathBuf| read_to_string(file).unwrap_or_default();
    let (claude, codex) = (sandbox.project.join(".claude/settings.local.json"), sandbox.home.join(".codex/hooks.json"));
    [exits(sandbox, 0, "verify list"), text(claude), text(codex)]
}

#[test]
fn it_proposes_this_projects_whole_checks_and_shows_each_change() {
    let said = init(&with_history(), "");
    for expected in ["pytest -q  [test, ran 2 times]", "ruff check .  [lint", "hook stop --block\"", "Hook for Codex"] {
        assert!(said.contains(expected), "{expected}: {said}");
    }
    assert_eq!(said.matches("[y/N]").count(), 4, "{said}");
}

#[test]
fn without_a_yes_nothing_changes() {
    let sandbox = with_history();
    let before = setup(&sandbox);
    for answers in ["", "\n\n\n\n", "n\nno\nyesterday\n?\n"] {
        assert!(init(&sandbox, answers).contains("Add this line to AGENTS.md"));
        assert_eq!(setup(&sandbox), before);
    }
}

#[test]
fn only_what_got_a_yes_is_done() {
    let sandbox = with_history();
    assert!(init(&sandbox, "y\nn\nn\nYes\r\n").contains("run `sayso verify`"));
    let [commands, claude, codex] = setup(&sandbox);
    assert!(commands.contains("pytest -q") && !commands.contains("ruff"), "{commands}");
    assert!(claude.is_empty() && codex.contains("hook stop --block"));
}

#[test]
fn a_second_run_asks_and_changes_nothing_in_any_work_tree() {
    let sandbox = with_history();
    let linked = linked_work_tree(&sandbox);
    let yes = "y\n".repeat(9);
    init(&sandbox, &yes);
    let before = setup(&sandbox);
    for top in [&sandbox.project, &linked] {
        let mut again = sayso(&sandbox, "init");
        again.current_dir(top);
        let said = printed(0, &started(again, &yes).wait_with_output().unwrap());
        assert!(!said.contains("[y/N]") && said.contains("already registered: pytest -q"), "{said}");
        assert_eq!(setup(&sandbox), before);
    }
}

#[test]
fn a_denied_command_is_not_offered_and_broken_settings_stop_no_other_agent() {
    let sandbox = with_history();
    exits(&sandbox, 0, "deny -- ruff");
    sandbox.write(".claude/settings.local.json", "{broken");
    let said = init(&sandbox, "y\ny\n");
    assert!(said.contains("was left alone") && !said.contains("ruff"), "{said}");
    let [_, claude, codex] = setup(&sandbox);
    assert!(claude == "{broken" && codex.contains("hook stop"));
}
