//! Claude Code's plugin and Gemini CLI's extension, with their commands run by a shell as the clients run them.

use super::*;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn shipped(path: &str) -> Value {
    json_in(&Path::new(ROOT).join(path))
}

fn line_in(file: &str, event: &str) -> String {
    shipped(file)["hooks"][event][0]["hooks"][0]["command"].as_str().unwrap().to_owned()
}

fn plugin_line() -> String {
    let folder = shipped(".claude-plugin/marketplace.json")["plugins"][0]["source"].take();
    line_in(&format!("{}/hooks/hooks.json", folder.as_str().unwrap()), "Stop")
}

fn fire(sandbox: &Sandbox, line: &str, path: &Path, session: &Transcript) -> Value {
    let mut shell = sandbox.command("/bin/sh", &["-c", line]);
    shell.env("PATH", path);
    answer_of(started(shell, &json!({"transcript_path": sandbox.save(session), "cwd": sandbox.project}).to_string()))
}

fn folder_of_sayso() -> &'static Path {
    Path::new(SAYSO).parent().unwrap()
}

#[test]
fn both_carry_the_version_of_the_program() {
    for manifest in ["plugin/.claude-plugin/plugin.json", "gemini-extension.json"] {
        assert_eq!(shipped(manifest)["version"], env!("CARGO_PKG_VERSION"), "{manifest}");
    }
}

#[test]
fn both_send_a_false_claim_back_or_say_how_to_install_sayso() {
    let sandbox = Sandbox::new();
    for line in [plugin_line(), line_in("hooks/hooks.json", "AfterAgent")] {
        let [guilty, honest] = [RED, GREEN].map(|output| ran(&sandbox, output).say("All tests pass."));
        let without = fire(&sandbox, &line, &sandbox.home, &guilty);
        assert!(without["decision"].is_null() && without["systemMessage"].as_str().unwrap().contains("cargo install"));
        assert_eq!(fire(&sandbox, &line, folder_of_sayso(), &guilty)["decision"], "block");
        assert_eq!(fire(&sandbox, &line, folder_of_sayso(), &honest), Value::Null);
    }
}

#[test]
fn the_plugin_gives_way_to_an_installed_hook_that_works() {
    let sandbox = Sandbox::new();
    let guilty = ran(&sandbox, RED).say("All tests pass.");
    exits(&sandbox, 0, "hook install --project");
    assert_eq!(fire(&sandbox, &plugin_line(), folder_of_sayso(), &guilty), Value::Null);

    let gone = json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "/gone/sayso hook stop"}]}]}});
    sandbox.write(".claude/settings.local.json", &gone.to_string());
    assert_eq!(fire(&sandbox, &plugin_line(), folder_of_sayso(), &guilty)["decision"], "block");
}

#[test]
fn the_plugins_own_line_in_a_transcript_is_no_doubt() {
    let sandbox = Sandbox::new();
    let fired = |line: &str| {
        let summary = json!({"type": "system", "subtype": "stop_hook_summary", "hookInfos": [{"command": line}]});
        let session = ran(&sandbox, RED).say("Done.").record(summary).prompt("And the tests?");
        sandbox.findings(&session.say("All tests pass."))
    };
    assert_eq!(fired(&plugin_line()), ["claim-vs-fail caught"]);
    assert_eq!(fired("./scripts/on-stop"), ["claim-vs-fail suspicious"]);
}
