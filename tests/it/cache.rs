//! A cached answer is the fresh answer, whatever has changed.

use crate::formats::{FAILED, PASSED};
use crate::support::{Sandbox, write};
use serde_json::{Value, json};
use std::fs;

struct Watch<'a>(&'a Sandbox, Value);

impl<'a> Watch<'a> {
    fn new(sandbox: &'a Sandbox) -> Self {
        Self(sandbox, sandbox.json(&["stats", "--json"]))
    }

    /// The answer must differ too, or the comparison would show nothing.
    fn sees(&mut self, change: &str) {
        let cached = self.0.json(&["stats", "--json"]);
        assert_eq!(cached, self.0.json(&["stats", "--json", "--no-cache"]), "{change}");
        assert_ne!(std::mem::replace(&mut self.1, cached), self.1, "{change}");
    }
}

#[test]
fn changes_to_a_transcript_dismissals_and_config_are_seen() {
    let sandbox = Sandbox::new();
    let session = sandbox.session("Fix it").bash("pytest", 1, FAILED);
    let path = sandbox.save(&session);
    let mut watch = Watch::new(&sandbox);
    let session = session.say("All tests pass.");
    sandbox.save(&session);
    watch.sees("a longer file");
    fs::write(&path, session.text().replace("tests pass", "tests fail")).unwrap();
    watch.sees("the same size");

    let twin = write(&sandbox.home.join("twin"), &session.text());
    let modified = path.metadata().unwrap().modified().unwrap();
    fs::File::options().write(true).open(&twin).unwrap().set_modified(modified).unwrap();
    fs::rename(twin, &path).unwrap();
    watch.sees("the same size and time");

    let config = write(&sandbox.state.join("config.toml"), "disable = [\"claim-vs-fail\"]");
    watch.sees("new config");
    fs::remove_file(config).unwrap();
    watch.sees("no config");
    let report = sandbox.json(&["audit", "--json"]);
    assert!(sandbox.sayso(&["dismiss", report["sessions"][0]["findings"][0]["id"].as_str().unwrap()]).status.success());
    watch.sees("a dismissal");
    fs::remove_file(path).unwrap();
    watch.sees("a deleted transcript");
}

#[test]
fn side_files_that_appear_or_change_are_seen() {
    let sandbox = Sandbox::new();
    let note = "<persisted-output>\nOutput too large. Full output saved to: /x/out.txt\n";
    let session = sandbox.session("Fix it").bash("pytest | cat", 0, note).call("Task", json!({}), "Done", false);
    let folder = sandbox.save(&session.say("All tests pass.")).with_extension("");
    let mut watch = Watch::new(&sandbox);
    write(&folder.join("tool-results/out.txt"), FAILED);
    watch.sees("new saved output");
    write(&folder.join("tool-results/out.txt"), PASSED);
    watch.sees("other saved output");
    write(&folder.join("subagents/agent-a1.jsonl"), &sandbox.session("Test it").bash("pytest", 1, FAILED).text());
    watch.sees("a subagent");
}

#[test]
fn a_change_in_the_work_tree_is_seen() {
    let sandbox = Sandbox::new();
    let (before, after) = ("def test_total():\n", "@pytest.mark.skip\ndef test_total():\n");
    sandbox.write("tests/test_app.py", after);
    sandbox.save(&sandbox.session("Fix it").bash("pytest", 1, FAILED).edit("tests/test_app.py", before, after));
    let mut watch = Watch::new(&sandbox);
    sandbox.write("tests/test_app.py", before);
    watch.sees("the skip is gone");
}

#[test]
fn what_was_stored_is_read_back_and_not_judged_again() {
    let sandbox = Sandbox::new();
    sandbox.save(&sandbox.session("Fix it").bash("pytest", 1, FAILED).say("All tests pass."));
    let stored_after_a_scan = || {
        sandbox.json(&["stats", "--json"]);
        fs::read(sandbox.state.join("cache/cache.db")).unwrap()
    };
    assert!(stored_after_a_scan() == stored_after_a_scan());
}

#[test]
fn a_damaged_cache_is_rebuilt() {
    let sandbox = Sandbox::new();
    sandbox.save(&sandbox.session("Fix it").bash("pytest", 1, FAILED).say("All tests pass."));
    let fresh = sandbox.json(&["stats", "--json"]);
    let file = sandbox.state.join("cache/cache.db");
    let whole = fs::read(&file).unwrap();
    let mut altered = whole.clone();
    memchr::memmem::find_iter(&whole, b"claude-code").for_each(|at| altered[at..at + 6].copy_from_slice(b"broken"));
    assert_ne!(altered, whole);
    for damaged in [&b"not a database, and long enough to tell"[..], &whole[..whole.len() / 2], &[], &altered] {
        fs::write(&file, damaged).unwrap();
        assert_eq!(sandbox.json(&["stats", "--json"]), fresh);
        assert!(memchr::memmem::find(&fs::read(&file).unwrap(), b"claude-code").is_some());
    }
}

#[cfg(unix)]
#[test]
fn a_new_receipt_is_seen() {
    let sandbox = Sandbox::new();
    let runner = sandbox.write("pytest", &format!("#!/bin/sh\necho '{FAILED}'\nexit 1\n"));
    fs::set_permissions(runner, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    assert!(sandbox.sayso(&["allow", "--", "./pytest"]).status.success());
    let ran = sandbox.sayso(&["run", "--", "./pytest"]);
    let printed = String::from_utf8([ran.stdout, ran.stderr].concat()).unwrap();
    let receipt = printed.lines().rfind(|line| line.contains("sayso receipt")).unwrap();
    sandbox.save(
        &sandbox.session("Fix it").bash("sayso run -- ./pytest 2>&1 | tail -1", 0, receipt).say("All tests pass."),
    );
    let (state, aside) = (sandbox.state.join("state"), sandbox.state.join("aside"));
    fs::rename(&state, &aside).unwrap();
    let mut watch = Watch::new(&sandbox);
    fs::rename(aside, state).unwrap();
    watch.sees("the receipt is stored");
}
