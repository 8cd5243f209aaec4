//! What `sayso doctor` says of hooks and of the clients' settings.

use super::*;

/// One section of the report.
fn section(sandbox: &Sandbox, title: &str) -> String {
    let report = exits(sandbox, 0, "doctor");
    report.split("\n\n").find(|section| section.starts_with(title)).unwrap_or_else(|| panic!("{report}")).to_owned()
}

#[test]
fn a_hook_whose_program_has_gone_will_not_fire() {
    let sandbox = Sandbox::new();
    let link = sandbox.home.join("sayso");
    std::os::unix::fs::symlink(SAYSO, &link).unwrap();
    printed(0, &sandbox.command(link.to_str().unwrap(), &["hook", "install", "--block"]).output().unwrap());
    assert!(section(&sandbox, "Hooks").contains("fires: reports new findings at each stop, sends caught"));
    std::fs::remove_file(&link).unwrap();
    assert!(section(&sandbox, "Hooks").contains(&format!("will not fire: it calls {}", link.display())));
}

#[test]
fn nor_will_one_that_a_setting_switches_off() {
    for (agent, file, off, on) in [
        ("claude", ".claude/settings.local.json", r#"{"disableAllHooks": true}"#, r#"{"disableAllHooks": false}"#),
        ("gemini", ".gemini/settings.json", r#"{"hooksConfig": {"enabled": false}}"#, "{}"),
        (
            "gemini",
            ".gemini/settings.json",
            r#"{"hooksConfig": {"disabled": ["sayso"]}}"#,
            r#"{"hooksConfig": {"disabled": ["x"]}}"#,
        ),
        ("copilot", ".github/copilot/settings.json", r#"{"disableAllHooks": true}"#, "{}"),
    ] {
        let sandbox = Sandbox::new();
        exits(&sandbox, 0, &format!("hook install --agent {agent}"));
        sandbox.write(file, off);
        assert!(section(&sandbox, "Hooks").contains("switches it off"), "{off}");
        sandbox.write(file, on);
        assert!(!section(&sandbox, "Hooks").contains("PROBLEM"), "{on}");
    }
}

#[test]
fn cursors_stop_hook_needs_the_hooks_that_log_and_init_puts_them_back() {
    let sandbox = Sandbox::new();
    exits(&sandbox, 0, "hook install --agent cursor --require-green");
    assert!(!section(&sandbox, "Hooks").contains("PROBLEM"));
    let file = sandbox.home.join(".cursor/hooks.json");
    let whole: Value = serde_json::from_str(&read_to_string(&file).unwrap()).unwrap();
    write(&file, &json!({"version": 1, "hooks": {"stop": whole["hooks"]["stop"]}}).to_string());
    assert!(section(&sandbox, "Hooks").contains("a hook that logs the conversation is missing"));
    printed(0, &started(sayso(&sandbox, "init"), "y\n").wait_with_output().unwrap());
    assert_eq!(serde_json::from_str::<Value>(&read_to_string(&file).unwrap()).unwrap(), whole);
}

#[test]
fn a_hook_in_a_teams_shared_settings_is_seen() {
    let sandbox = Sandbox::new();
    let hook = json!({"type": "command", "command": "sayso hook stop --block"});
    sandbox.write(".claude/settings.json", &json!({"hooks": {"Stop": [{"hooks": [hook]}]}}).to_string());
    assert!(section(&sandbox, "Hooks").contains("your own hook, not checked: sayso hook stop --block"));
}

#[test]
fn codex_must_trust_this_very_hook() {
    let sandbox = Sandbox::new();
    let theirs = json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "bell"}]}]}});
    let file = write(&sandbox.home.join(".codex/hooks.json"), &theirs.to_string());
    exits(&sandbox, 0, "hook install --agent codex");
    for (entry, is_ours) in [(0, false), (1, true)] {
        let trust = format!("[hooks.state.\"{}:stop:{entry}:0\"]\ntrusted_hash = \"sha256:1\"\n", file.display());
        write(&sandbox.home.join(".codex/config.toml"), &trust);
        assert_eq!(section(&sandbox, "Hooks").contains("only once you trust it"), !is_ours);
    }
}

#[test]
fn the_plugin_needs_sayso_on_the_path() {
    let sandbox = Sandbox::new();
    write(&claude_settings(&sandbox), r#"{"enabledPlugins": {"sayso@sayso": true}}"#);
    let report = |path: &Path| printed(0, &sayso(&sandbox, "doctor").env("PATH", path).output().unwrap());
    assert!(report(&sandbox.home).contains("no `sayso` on the PATH"));
    assert!(report(Path::new(SAYSO).parent().unwrap()).contains("the plugin fires"));
}

#[test]
fn it_says_when_a_client_deletes_sessions() {
    let sandbox = Sandbox::new();
    let deletion = || section(&sandbox, "Clients that delete");
    assert!(deletion().ends_with("none"));
    let gemini = write(&sandbox.home.join(".gemini/settings.json"), "// mine\n{}");
    write(&claude_settings(&sandbox), "{}");
    assert_eq!(deletion().matches("deletes sessions after 30 days. To keep them").count(), 2);
    write(&gemini, r#"{"general": {"sessionRetention": {"maxAge": "999d", "maxCount": 5}}}"#);
    assert!(deletion().contains("after 999 days, and all but the newest 5."));
    write(&gemini, r#"{"general": {"sessionRetention": {"enabled": false}}}"#);
    write(&claude_settings(&sandbox), r#"{"cleanupPeriodDays": 3650}"#);
    assert!(deletion().ends_with("\n  Claude Code deletes sessions after 3650 days."));
}

#[test]
fn it_lists_the_commands_that_it_could_not_read_until_they_are_taught() {
    let sandbox = Sandbox::new();
    for command in ["./rare", "just gate", "just gate"] {
        sandbox.save(
            &sandbox.session("Fix it.").edit("cart.py", "a", "b").bash(command, 0, "done").say("All tests pass."),
        );
    }
    let listed = section(&sandbox, "Commands not understood");
    assert!(listed.lines().nth(1).unwrap().ends_with("2 sessions  just gate") && listed.contains("rare"), "{listed}");
    write(&sandbox.state.join("config.toml"), &listed[listed.find("[[commands]]").unwrap()..]);
    assert!(!section(&sandbox, "Commands not understood").contains("just gate"));
}
