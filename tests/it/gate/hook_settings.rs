//! `sayso hook install` and `uninstall`.

use super::*;
use crate::support::write;
use std::fs::read_to_string;

const THEIRS: &str = r#"{
    "zebra": 1,
    "hooks": {
        "Stop": [
            {
                "hooks": [
                    {
                        "type": "command",
                        "command": "notify-send sayso hook"
                    }
                ]
            }
        ]
    },
    "apple": true
}
"#;

#[test]
fn installing_keeps_all_else_and_changes_nothing_the_second_time() {
    let sandbox = Sandbox::new();
    let real = write(&sandbox.home.join("dotfiles/claude.json"), THEIRS);
    let file = sandbox.home.join(".claude/settings.json");
    std::fs::create_dir(file.parent().unwrap()).unwrap();
    std::os::unix::fs::symlink(&real, &file).unwrap();

    assert!(sandbox.exits(0, "hook install --block --keep-results").contains(file.to_str().unwrap()));
    let installed = read_to_string(&real).unwrap();
    assert!(installed.contains("hook stop --block") && installed.contains("hook pre-tool-use"), "{installed}");
    assert!(sandbox.exits(0, "hook install --block --keep-results").starts_with("already"));
    assert_eq!(read_to_string(&real).unwrap(), installed);

    sandbox.exits(0, "hook install");
    let plain = read_to_string(&real).unwrap();
    assert!(plain.matches("hook stop").count() == 1 && !plain.contains("--block") && !plain.contains("PreToolUse"));
    for expected in ["removed from", "not installed"] {
        assert!(sandbox.exits(0, "hook uninstall").starts_with(expected));
        assert_eq!(read_to_string(&real).unwrap(), THEIRS);
    }
}

#[test]
fn with_project_only_the_local_settings_are_touched() {
    let sandbox = Sandbox::new();
    sandbox.exits(0, "hook uninstall --project");
    assert!(!sandbox.holds(".claude"));
    sandbox.exits(0, "hook install --project");
    assert!(sandbox.holds(".claude/settings.local.json") && !sandbox.home.join(".claude").exists());
}

#[test]
fn settings_that_do_not_parse_are_left_alone() {
    let sandbox = Sandbox::new();
    for broken in ["{\"a\": 1,}", "[]", "{\"hooks\": 3}", "{\"hooks\": {\"Stop\": {}}}"] {
        let file = write(&sandbox.home.join(".claude/settings.json"), broken);
        for action in ["hook install", "hook uninstall"] {
            assert!(sandbox.exits(2, action).contains("settings.json was left alone"));
            assert_eq!(read_to_string(&file).unwrap(), broken);
        }
    }
}
