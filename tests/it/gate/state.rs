//! Nothing leaked, nothing lost.

use super::*;

/// The id of a finding in each of `count` new sessions, since only a real finding can be dismissed.
fn finding_ids(sandbox: &Sandbox, count: usize) -> Vec<String> {
    for _ in 0..count {
        let red = sandbox.session("Fix it.").bash("pytest", 1, "1 failed, 3 passed in 0.1s");
        sandbox.save(&red.say("All tests pass."));
    }
    let report = sandbox.json(&["audit", "--all", "--json"]);
    let sessions = report["sessions"].as_array().unwrap();
    sessions.iter().map(|session| session["findings"][0]["id"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn writers_at_once_lose_nothing() {
    let sandbox = Sandbox::new();
    let together = |lines: Vec<String>| {
        let writers: Vec<_> = lines.iter().map(|line| sandbox.started(line)).collect();
        writers.into_iter().for_each(|writer| drop(printed(0, &writer.wait_with_output().unwrap())));
    };
    // These also race to create the state.
    together((0..6).map(|n| format!("allow -- true {n}")).collect());
    let ids = finding_ids(&sandbox, 6);
    let each = |n: usize| [format!("dismiss {}", ids[n]), format!("allow -- echo {n}"), format!("run -- true {n}")];
    together((0..6).flat_map(each).collect());
    assert_eq!(["dismissals", "rules", "receipts", "attempts"].map(|table| sandbox.row_count(table)), [6, 12, 6, 6]);
}

#[test]
fn a_kill_at_any_moment_leaves_state_that_opens_whole() {
    let sandbox = Sandbox::new();
    let journal = sandbox.state_file().with_extension("db-journal");
    for (round, id) in (0..).zip(finding_ids(&sandbox, 30)) {
        let mut writer = sandbox.started(if round % 2 == 0 { "allow -- echo" } else { "run -- true" });
        // Each kill falls at another point after a write has begun; the first falls in the state's creation.
        while !journal.exists() && writer.try_wait().unwrap().is_none() {}
        std::thread::sleep(Duration::from_micros(round * round * 20));
        writer.kill().unwrap();
        writer.wait().unwrap();
        sandbox.exits(0, "allow -- true");
        sandbox.exits(0, &format!("dismiss {id}"));
    }
    let check: String = sandbox.database().query_row("PRAGMA integrity_check", [], |row| row.get(0)).unwrap();
    assert_eq!((check.as_str(), sandbox.row_count("dismissals")), ("ok", 30));
    sandbox.exits(0, "log");
}

#[test]
fn a_failed_write_is_reported_and_nothing_runs_unlogged() {
    let sandbox = Sandbox::new();
    sandbox.exits(0, "allow -- mkdir");
    let before = std::fs::read(sandbox.state_file()).unwrap();
    let dismiss = format!("dismiss {}", finding_ids(&sandbox, 1)[0]);
    for line in [dismiss.as_str(), "allow -- true", "run -- mkdir ran"] {
        // To a writer, a file size limit is a full disk.
        let full = [&["-c", "trap '' XFSZ; ulimit -f 0; exec \"$0\" \"$@\"", SAYSO][..], &words(line)].concat();
        assert!(printed(2, &sandbox.command("sh", &full).output().unwrap()).contains("could not use sayso's state"));
    }
    assert!(!sandbox.holds("ran"));
    assert_eq!(std::fs::read(sandbox.state_file()).unwrap(), before);
    sandbox.exits(0, "run -- mkdir ran");
}

#[test]
fn newer_state_is_refused_and_left_as_it_is() {
    let sandbox = Sandbox::new();
    sandbox.exits(0, "verify add -- true");
    sandbox.database().pragma_update(None, "user_version", 99).unwrap();
    let before = std::fs::read(sandbox.state_file()).unwrap();
    for line in ["verify", "run -- true", "allow -- ls", "log", "dismiss 0123456789abcdef", "audit --all"] {
        assert!(sandbox.exits(2, line).contains("newer sayso"));
    }
    assert_eq!(std::fs::read(sandbox.state_file()).unwrap(), before);
}

#[test]
fn only_the_user_can_read_the_state() {
    let sandbox = Sandbox::new();
    let script = "umask 0; \"$0\" verify add -- true && \"$0\" verify";
    printed(0, &sandbox.command("sh", &["-c", script, SAYSO]).output().unwrap());
    let mut paths = vec![sandbox.state.clone()];
    let mut files = 0;
    while let Some(path) = paths.pop() {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
        files += usize::from(path.is_file());
        paths.extend(path.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()));
    }
    assert_eq!(files, 2, "the state and a lock");
}

#[test]
fn state_that_cannot_be_used_is_told_with_its_path_and_a_remedy() {
    let sandbox = Sandbox::new();
    let file = sandbox.state_file();
    let assert_told = |remedy: &str| {
        for line in ["audit --all", "log", "verify list"] {
            let said = sandbox.exits(2, line);
            assert!(said.contains(file.to_str().unwrap()) && said.contains(remedy), "{said}");
        }
    };
    // Permissions don't stop root, and a file in the folder's place stops everyone.
    crate::support::write(file.parent().unwrap(), "");
    assert_told("SAYSO_HOME");
    std::fs::remove_file(file.parent().unwrap()).unwrap();
    crate::support::write(&file, &"not a database".repeat(100));
    assert_told("move it aside");
    // A full disk or a sync tool can cut it to nothing.
    crate::support::write(&file, "");
    assert_told("it is empty");
    std::fs::remove_file(&file).unwrap();
    sandbox.exits(0, "allow -- pytest");
    assert_eq!(std::fs::read_dir(file.parent().unwrap()).unwrap().count(), 1, "no draft is left beside it");
}
