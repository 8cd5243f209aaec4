//! `sayso hook install` and `uninstall`.

use super::*;
use std::fs::{Permissions, set_permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};

const THEIRS: &str = r#"{
    // Keep this first.
    "zebra": 1.50,
    "hooks": {
        "Stop": [
            {"hooks": [{"type": "command", "command": "notify-send sayso hook"}]} // the bell
        ]
    },
    "apple": "caf\u00e9"
}
"#;

/// Each agent, with its file for the user and its file for a project.
const FILES: [(&str, &str, &str); 6] = [
    ("claude-code", ".claude/settings.json", ".claude/settings.local.json"),
    ("codex", ".codex/hooks.json", ".codex/hooks.json"),
    ("gemini", ".gemini/settings.json", ".gemini/settings.json"),
    ("copilot", ".copilot/hooks/sayso.json", ".github/hooks/sayso.json"),
    ("cursor", ".cursor/hooks.json", ".cursor/hooks.json"),
    ("opencode", ".config/opencode/plugins/sayso.js", ".opencode/plugins/sayso.js"),
];

fn with_stop_hook(command: &str) -> String {
    format!("{:#}\n", json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}}))
}

#[test]
fn installing_keeps_all_else_and_changes_nothing_the_second_time() {
    let sandbox = Sandbox::new();
    let real = write(&sandbox.home.join("dotfiles/claude.json"), THEIRS);
    let file = claude_settings(&sandbox);
    std::fs::create_dir(file.parent().unwrap()).unwrap();
    symlink(&real, &file).unwrap();

    assert!(exits(&sandbox, 0, "hook install --block --keep-results").contains(file.to_str().unwrap()));
    let installed = read_to_string(&real).unwrap();
    assert!(installed.contains("hook stop --block") && installed.contains("hook pre-tool-use"), "{installed}");
    assert!(exits(&sandbox, 0, "hook install --block --keep-results").starts_with("already"));
    assert_eq!(read_to_string(&real).unwrap(), installed);

    exits(&sandbox, 0, "hook install");
    let plain = read_to_string(&real).unwrap();
    assert!(plain.matches("hook stop").count() == 1 && !plain.contains("--block") && !plain.contains("PreToolUse"));
    for expected in ["removed from", "not installed"] {
        assert!(exits(&sandbox, 0, "hook uninstall").starts_with(expected));
        assert_eq!(read_to_string(&real).unwrap(), THEIRS);
    }
    assert!(file.is_symlink());
}

#[test]
fn the_users_own_hooks_stay_however_much_they_look_like_ours() {
    let sandbox = Sandbox::new();
    for line in [
        "timeout 10 sayso hook stop",
        "SAYSO_HOME=/srv/team sayso hook stop --block",
        "SAYSO_HOME=/srv/team /usr/bin/sayso hook stop",
        "sayso hook stop >> ~/sayso.log",
        "/usr/bin/sayso hook stop 2>/dev/null",
        "/usr/bin/nice /usr/bin/sayso hook stop",
        "/usr/bin/sayso hook stop --lang ja",
        "'/usr/bin/env' '/usr/bin/sayso' hook stop",
        "sayso hook stop",
        "sayso-notify hook done",
        "/usr/bin/sayso-notify hook stop",
    ] {
        let theirs = with_stop_hook(line);
        let file = write(&claude_settings(&sandbox), &theirs);
        assert!(exits(&sandbox, 0, "hook uninstall").starts_with("not installed"), "{line}");
        let said = exits(&sandbox, 0, "hook install");
        assert_eq!(said.contains("also calls sayso"), line.contains("sayso hook stop"), "{said}");
        let groups = json_in(&file)["hooks"]["Stop"].take();
        assert_eq!(groups[0]["hooks"][0]["command"], line);
        assert!(groups[1]["hooks"][0]["command"].as_str().unwrap().ends_with("sayso hook stop"));
        exits(&sandbox, 0, "hook uninstall");
        assert_eq!(read_to_string(&file).unwrap(), theirs);
    }
}

#[test]
fn hooks_of_the_first_release_are_updated_where_they_stand_and_removed() {
    let sandbox = Sandbox::new();
    let hook = |command: &str| json!({"type": "command", "command": command, "timeout": 9});
    let old = json!({"hooks": {
        "Stop": [{"hooks": [hook("'/old tools/sayso' hook stop --block"), hook("bell")]}],
        "PreToolUse": [{"matcher": "Bash", "hooks": [hook("'/old tools/sayso' hook pre-tool-use")]}],
    }});
    let file = write(&claude_settings(&sandbox), &old.to_string());
    exits(&sandbox, 0, "hook uninstall");
    assert_eq!(json_in(&file), json!({"hooks": {"Stop": [{"hooks": [hook("bell")]}]}}));

    write(&file, &old.to_string());
    exits(&sandbox, 0, "hook install --require-green");
    let hooks = json_in(&file)["hooks"].take();
    let command = hooks["Stop"][0]["hooks"][0]["command"].as_str().unwrap();
    assert!(command.ends_with("hook stop --require-green") && !command.contains("old tools"));
    assert_eq!(hooks, json!({"Stop": [{"hooks": [hook(command), hook("bell")]}]}));
}

#[test]
fn every_agent_is_set_up_for_the_user_or_the_project_and_nowhere_else() {
    for (agent, user_file, project_file) in FILES {
        let sandbox = Sandbox::new();
        let files = [(sandbox.project.join(project_file), " --project"), (sandbox.home.join(user_file), "")];
        for (file, scope) in &files {
            assert!(exits(&sandbox, 0, &format!("hook uninstall --agent {agent}{scope}")).starts_with("not installed"));
            assert_eq!(sandbox.home.read_dir().unwrap().count(), 0);
            assert!(!file.exists());
            for expected in ["installed in", "already installed in"] {
                assert!(
                    exits(&sandbox, 0, &format!("hook install --agent {agent}{scope} --block")).starts_with(expected)
                );
            }
            assert!(read_to_string(file).unwrap().contains("--block"), "{agent}");
            assert!(exits(&sandbox, 0, &format!("hook uninstall --agent {agent}{scope}")).starts_with("removed"));
            assert_eq!(file.exists(), !user_file.contains("sayso"), "{agent}");
            assert!(!read_to_string(file).unwrap_or_default().contains("sayso"), "{agent}");
        }
    }
}

#[test]
fn each_agent_gets_the_shape_that_it_reads() {
    let sandbox = Sandbox::new();
    let installed = |agent: &str, file: &str| {
        exits(&sandbox, 0, &format!("hook install --agent {agent}"));
        json_in(&sandbox.home.join(file))
    };
    let codex = installed("codex", ".codex/hooks.json");
    let line = codex["hooks"]["Stop"][0]["hooks"][0]["command"].as_str().unwrap();
    assert_eq!(codex, json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": line}]}]}}));
    assert_eq!(
        installed("gemini", ".gemini/settings.json"),
        json!({"hooks": {"AfterAgent": [{"hooks": [{"type": "command", "name": "sayso", "command": line}]}]}})
    );
    assert_eq!(
        installed("copilot", ".copilot/hooks/sayso.json"),
        json!({"version": 1, "hooks": {"agentStop": [{"type": "command", "bash": line}]}})
    );
    let cursor = installed("cursor", ".cursor/hooks.json");
    assert_eq!((&cursor["version"], &cursor["hooks"]["stop"]), (&json!(1), &json!([{"command": line}])));
    assert_eq!(cursor["hooks"]["postToolUse"], json!([{"command": line.replace("hook stop", "hook log")}]));
    assert!(exits(&sandbox, 2, "hook install --agent codex --keep-results").contains("Claude Code only"));
}

#[test]
fn a_byte_order_mark_and_windows_line_ends_stay() {
    let sandbox = Sandbox::new();
    let theirs = format!("\u{feff}{}", THEIRS.replace('\n', "\r\n"));
    let file = write(&claude_settings(&sandbox), &theirs);
    exits(&sandbox, 0, "hook install");
    let installed = read_to_string(&file).unwrap();
    assert!(installed.starts_with('\u{feff}') && installed.contains("hook stop"));
    assert_eq!(installed.matches('\n').count(), installed.matches("\r\n").count());
    exits(&sandbox, 0, "hook uninstall");
    assert_eq!(read_to_string(&file).unwrap(), theirs);
}

#[test]
fn a_comment_in_a_list_that_becomes_empty_stays() {
    let sandbox = Sandbox::new();
    let file =
        write(&claude_settings(&sandbox), "{\n  \"hooks\": {\n    \"Stop\": [\n      // off for now\n    ]\n  }\n}\n");
    for action in ["hook install", "hook uninstall"] {
        exits(&sandbox, 0, action);
        assert!(read_to_string(&file).unwrap().contains("// off for now"));
    }
}

#[test]
fn settings_that_can_not_be_read_are_left_alone_with_the_cause() {
    let sandbox = Sandbox::new();
    let file = write(&claude_settings(&sandbox), "");
    let wide: Vec<u8> = "\u{feff}{}".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cases: [(&[u8], &str); 8] = [
        (b"{\"a\": 1,}", "does not parse"),
        (b"[]", "JSON object"),
        (b"{\"hooks\": 3}", "not an object"),
        (b"{\"hooks\": {\"Stop\": {}}}", "not a list"),
        (b"{\"hooks\": {}, \"hooks\": {}}", "given twice"),
        (&wide, "UTF-16"),
        (&wide[2..], "UTF-16"),
        (b"{\"a\": \"caf\xe9\"}", "not UTF-8"),
    ];
    for (bytes, cause) in cases {
        std::fs::write(&file, bytes).unwrap();
        for action in ["hook install", "hook uninstall"] {
            let said = exits(&sandbox, 2, action);
            assert!(said.contains("settings.json was left alone") && said.contains(cause), "{said}");
            assert_eq!(std::fs::read(&file).unwrap(), bytes);
        }
    }
}

#[test]
fn the_mode_and_the_owner_stay_and_a_read_only_file_is_refused() {
    let sandbox = Sandbox::new();
    let file = write(&claude_settings(&sandbox), THEIRS);
    // Only root can give a file away. For anyone else the owner is theirs already.
    let _ = chown(&file, Some(4321), Some(4321));
    let facts = || file.metadata().map(|metadata| (metadata.mode(), metadata.uid(), metadata.gid())).unwrap();
    set_permissions(&file, Permissions::from_mode(0o440)).unwrap();
    assert!(exits(&sandbox, 2, "hook install").contains("read-only"));
    assert_eq!(read_to_string(&file).unwrap(), THEIRS);
    set_permissions(&file, Permissions::from_mode(0o640)).unwrap();
    let before = facts();
    exits(&sandbox, 0, "hook install");
    assert_eq!(facts(), before);
}

#[test]
fn a_link_that_leads_nowhere_stays() {
    let sandbox = Sandbox::new();
    let file = claude_settings(&sandbox);
    std::fs::create_dir(file.parent().unwrap()).unwrap();
    symlink("../unmounted/claude.json", &file).unwrap();
    assert!(exits(&sandbox, 2, "hook install").contains("link to a file that"));
    assert!(file.is_symlink());
}

#[test]
fn the_hook_calls_sayso_by_the_link_that_an_upgrade_keeps() {
    let sandbox = Sandbox::new();
    let (folder, link) = (sandbox.home.join("my bin"), sandbox.home.join("my bin/sayso"));
    std::fs::create_dir(&folder).unwrap();
    symlink(SAYSO, &link).unwrap();
    let typed = sandbox.command(link.to_str().unwrap(), &["hook", "install"]);
    let mut on_path = sayso(&sandbox, "hook install");
    on_path.env("PATH", &folder);
    for mut install in [typed, on_path] {
        let file = write(&claude_settings(&sandbox), "");
        printed(0, &install.output().unwrap());
        assert_eq!(read_to_string(&file).unwrap(), with_stop_hook(&format!("'{}' hook stop", link.display())));
    }
}

#[test]
fn an_opencode_plugin_that_the_user_has_edited_is_theirs() {
    let sandbox = Sandbox::new();
    exits(&sandbox, 0, "hook install --agent opencode");
    let file = sandbox.home.join(".config/opencode/plugins/sayso.js");
    let edited = read_to_string(&file).unwrap() + "// mine\n";
    write(&file, &edited);
    for action in ["install", "uninstall"] {
        assert!(exits(&sandbox, 2, &format!("hook {action} --agent opencode")).contains("edited since"));
        assert_eq!(read_to_string(&file).unwrap(), edited);
    }
}

#[test]
fn a_project_hook_for_claude_code_goes_where_every_work_tree_reads_it() {
    let sandbox = Sandbox::new();
    let linked = linked_work_tree(&sandbox);
    let has_hook =
        |top: &PathBuf| read_to_string(top.join(".claude/settings.local.json")).unwrap().contains("hook stop");
    printed(0, &sayso(&sandbox, "hook install --project").current_dir(&linked).output().unwrap());
    assert!(has_hook(&sandbox.project) && has_hook(&linked));
    exits(&sandbox, 0, "hook uninstall --project");
    assert!(!has_hook(&sandbox.project) && !has_hook(&linked));
}

#[test]
fn it_says_what_is_left_for_the_user_to_do() {
    let sandbox = Sandbox::new();
    assert!(exits(&sandbox, 0, "hook install --agent codex").contains("type /hooks in Codex"));
    assert!(!exits(&sandbox, 0, "hook install").contains("will not fire"));
    write(&sandbox.project.join(".claude/settings.json"), r#"{"disableAllHooks": true}"#);
    assert!(exits(&sandbox, 0, "hook install --project").contains("will not fire yet: `disableAllHooks`"));
    assert!(exits(&sandbox, 0, "hook uninstall").contains("still set up in"));
}

#[test]
fn a_path_in_a_cache_is_not_stored() {
    let sandbox = Sandbox::new();
    let link = sandbox.home.join(".npm/_npx/1a2b/sayso");
    std::fs::create_dir_all(link.parent().unwrap()).unwrap();
    symlink(SAYSO, &link).unwrap();
    let refusal = printed(2, &sandbox.command(link.to_str().unwrap(), &["hook", "install"]).output().unwrap());
    assert!(refusal.contains("cache of npx") && !claude_settings(&sandbox).exists());
}

#[test]
fn a_link_to_a_file_of_saysos_own_stays_when_the_hook_goes() {
    for (agent, user_file, _) in FILES.into_iter().filter(|(_, file, _)| file.contains("sayso")) {
        let sandbox = Sandbox::new();
        let (real, link) = (write(&sandbox.home.join("dotfiles/hook"), ""), sandbox.home.join(user_file));
        std::fs::create_dir_all(link.parent().unwrap()).unwrap();
        symlink(&real, &link).unwrap();
        for (action, has_hook) in [("install", true), ("uninstall", false), ("install", true)] {
            exits(&sandbox, 0, &format!("hook {action} --agent {agent}"));
            assert!(
                link.is_symlink() && read_to_string(&real).unwrap().contains("sayso") == has_hook,
                "{agent} {action}"
            );
        }
    }
}
