//! The commands that describe sayso itself, and what all commands do when their reader has gone.

use crate::support::{Sandbox, write};

fn shows(sandbox: &Sandbox, arguments: &[&str], parts: &[&str]) -> String {
    let output = sandbox.sayso(arguments);
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success() && parts.iter().all(|part| text.contains(part)), "{parts:?} in {text}");
    text
}

#[test]
fn explain_covers_each_check_that_it_lists() {
    let sandbox = Sandbox::new();
    let list = shows(&sandbox, &["explain"], &["CAUGHT"]);
    let checks: Vec<_> = list.lines().filter(|line| line.contains('-') && !line.contains(' ')).collect();
    assert_eq!(checks.len(), 17);
    for check in checks {
        shows(&sandbox, &["explain", check], &[check, "Caught when", "Silent when"]);
    }
    assert_eq!(sandbox.sayso(&["explain", "nothing"]).status.code(), Some(2));
}

#[test]
fn doctor_reports_what_it_found_even_with_a_bad_config_and_state() {
    let sandbox = Sandbox::new();
    sandbox.save(&sandbox.session("Hello").record(serde_json::json!({"type": "hologram"})));
    let found = ["1 session ", ".claude/projects", "not there", "2.1.0", "1 record of the unknown type `hologram`"];
    assert!(!shows(&sandbox, &["doctor"], &found).contains("PROBLEM"));

    assert!(!shows(&sandbox, &["doctor"], &["not installed"]).contains("at each stop"));
    sandbox.sayso(&["hook", "install"]);
    shows(&sandbox, &["doctor"], &["at each stop"]);

    write(&sandbox.state.join("config.toml"), "\nroots = 3");
    write(&sandbox.state.join("state/state.db"), "not a database, and long enough to be read as one");
    let report = shows(&sandbox, &["doctor"], &[&found[..], &["config.toml line 2"]].concat());
    assert_eq!(report.matches("PROBLEM").count(), 2, "{report}");
}

#[test]
fn completions_and_man_pages_know_the_commands() {
    let sandbox = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell"] {
        shows(&sandbox, &["completions", shell], &["audit", "sarif"]);
    }
    shows(&sandbox, &["man"], &[".TH sayso 1", "audit"]);
    shows(&sandbox, &["man", "--out", "pages"], &[]);
    assert!(std::fs::read_to_string(sandbox.project.join("pages/sayso-audit.1")).unwrap().contains("sarif"));
}

#[test]
fn a_closed_pipe_is_a_quiet_exit_that_keeps_the_findings_status() {
    let sandbox = Sandbox::new();
    let session =
        sandbox.audit(&sandbox.session("Fix it").bash("pytest -q", 1, "1 failed in 0.1s").say("All tests pass."));
    let dismiss = format!("dismiss {}", session["findings"][0]["id"].as_str().unwrap());
    let audits = ["audit", "audit --json", "audit --md", "audit --sarif"].map(|line| (line, 1));
    let others = [
        "stats",
        "stats --json",
        "demo --json",
        "explain",
        "doctor",
        "completions bash",
        "man",
        "--help",
        &dismiss,
        "allow -- true",
        "deny -- false",
        "verify add -- true",
        "verify list",
        "log",
        "log --json",
        "hook install",
        "hook uninstall",
    ];
    for (line, status) in audits.into_iter().chain(others.map(|line| (line, 0))) {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let arguments: Vec<_> = line.split(' ').collect();
        let output = sandbox.command(env!("CARGO_BIN_EXE_sayso"), &arguments).stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), &*String::from_utf8_lossy(&output.stderr)), (Some(status), ""), "{line}");
    }
}
