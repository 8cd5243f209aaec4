//! Time limits, the lock, and what is kept of the output.

use super::*;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

/// Registers a command that ignores a polite end, and whose grandchild holds the pipe `alive` open.
fn stubborn() -> (Sandbox, std::thread::JoinHandle<Vec<u8>>) {
    let sandbox = Sandbox::new();
    assert!(sandbox.command("mkfifo", &["alive"]).status().unwrap().success());
    sandbox.executable("hang", "trap '' TERM\n(touch begun; exec sleep 300) > alive &\nwait");
    sandbox.exits(0, "verify add -- ./hang");
    let pipe = sandbox.project.join("alive");
    (sandbox, std::thread::spawn(move || std::fs::read(pipe).unwrap()))
}

#[test]
fn at_the_limit_the_whole_group_ends_and_the_outcome_is_unknown() {
    let (sandbox, grandchild) = stubborn();
    assert!(sandbox.exits(3, "verify --timeout 2").contains("unknown (timed out after 2 s)"));
    wait_until("the grandchild is gone", || grandchild.is_finished());
    sandbox.exits(2, "verify --timeout 0");
    sandbox.exits(2, "verify --timeout 99999999999");
    assert!(sandbox.exits(0, "verify --help").contains("[default: 600]"));
}

#[test]
fn ctrl_c_ends_the_whole_group_and_skips_the_rest() {
    let (sandbox, grandchild) = stubborn();
    sandbox.exits(0, "verify add -- touch later");
    let verify = sandbox.started("verify");
    wait_until("it has begun", || sandbox.holds("begun"));
    kill_process(Pid::from_child(&verify), Signal::INT).unwrap();
    assert!(printed(3, &verify.wait_with_output().unwrap()).contains("unknown: cancelled"));
    wait_until("the grandchild is gone", || grandchild.is_finished());
    assert!(!sandbox.holds("later"));
}

#[test]
fn a_second_verify_is_busy_and_a_killed_one_leaves_no_lock() {
    let sandbox = Sandbox::new();
    sandbox.executable("slow", "test -e pid && exit\necho $$ > next; mv next pid; exec sleep 60");
    sandbox.exits(0, "verify add -- ./slow");
    let mut first = sandbox.started("verify");
    wait_until("it has begun", || sandbox.holds("pid"));
    assert!(sandbox.exits(3, "verify").starts_with("busy"));
    sandbox.exits(0, "verify list");
    assert_eq!(sandbox.attempts()[1]["outcome"], "busy");
    first.kill().unwrap();
    first.wait().unwrap();
    sandbox.exits(0, "verify");
    assert!(sandbox.exits(0, "log").contains("no end was recorded"));
    let orphan = std::fs::read_to_string(sandbox.project.join("pid")).unwrap().trim().parse().unwrap();
    kill_process_group(Pid::from_raw(orphan).unwrap(), Signal::KILL).unwrap();
}

#[test]
fn the_stored_output_is_the_tail() {
    let sandbox = Sandbox::new();
    sandbox.executable("loud", "echo first; head -c 3000000 /dev/zero | tr '\\0' x; echo; seq 30000; printf last");
    sandbox.exits(0, "verify add -- ./loud");
    let result = sandbox.json(&["verify", "--json"]);
    let output = result["commands"][0]["output"].as_str().unwrap();
    assert!(output.ends_with("30000\nlast\n") && (60_000..70_000).contains(&output.len()), "{}", output.len());
    assert_eq!(result["commands"][0]["output_cut"], true);
}

#[test]
fn secrets_reach_the_command_and_nothing_that_is_shown_or_logged() {
    let sandbox = Sandbox::new();
    let secrets = ["given-value-1", "inherited-value-2", "hunter2hunter2", "ghp_0123456789abcdefABCD"];
    sandbox.executable("leak", "echo \"$MY_TOKEN $OTHER_SECRET\" | tee seen; printf '\\033[2J%s\\n' \"$3\"");
    let command = format!("--env MY_TOKEN={} -- ./leak --password {} {}", secrets[0], secrets[2], secrets[3]);
    let mut shown = String::new();
    let lines = ["run {}", "run {} | tail", "verify add {}", "allow {}", "run {}", "verify", "verify --json"];
    for line in lines.into_iter().chain(["verify list", "log", "log --json"]) {
        let output = sandbox.prepared(&line.replace("{}", &command)).env("OTHER_SECRET", secrets[1]).output().unwrap();
        shown += &(text(&output.stdout) + &text(&output.stderr));
    }
    let stored = "SELECT group_concat(body) FROM (SELECT body FROM receipts UNION ALL SELECT body FROM attempts)";
    shown += &sandbox.database().query_row(stored, [], |row| row.get::<_, String>(0)).unwrap();
    assert!(shown.contains("*** ***") && !shown.contains('\x1b'), "{shown}");
    assert!(secrets.iter().all(|secret| !shown.contains(secret)), "{shown}");
    assert_eq!(std::fs::read_to_string(sandbox.project.join("seen")).unwrap(), "given-value-1 inherited-value-2\n");
}

#[test]
fn a_closed_pipe_changes_neither_the_status_nor_the_receipt() {
    let sandbox = Sandbox::new();
    sandbox.executable("loud", "seq 100000; exit 1");
    sandbox.exits(0, "verify add -- ./loud");
    let mut verify = sandbox.started("verify");
    drop(verify.stdout.take());
    assert_eq!(printed(1, &verify.wait_with_output().unwrap()), "");
    assert_eq!(sandbox.row_count("receipts"), 1);
}

#[test]
fn at_the_limit_what_left_the_group_ends_too() {
    let sandbox = Sandbox::new();
    assert!(sandbox.command("mkfifo", &["alive"]).status().unwrap().success());
    // `set -m` gives each job a group of its own. One is orphaned, and one has lost its environment.
    sandbox.write("hang", "set -m\nexec 3> alive\n(sleep 100 &)\nenv -i /bin/sleep 100 &\ntouch begun\nwait");
    sandbox.exits(0, "verify add -- bash hang");
    let pipe = sandbox.project.join("alive");
    let holders = std::thread::spawn(move || std::fs::read(pipe).unwrap());
    assert!(sandbox.exits(3, "verify --timeout 2").contains("timed out") && sandbox.holds("begun"));
    wait_until("both are gone", || holders.is_finished());
}

#[cfg(target_os = "linux")]
#[test]
fn at_the_limit_an_orphan_with_no_variables_ends_and_an_earlier_commands_daemon_stays() {
    let sandbox = Sandbox::new();
    assert!(sandbox.command("mkfifo", &["alive"]).status().unwrap().success());
    sandbox.write("serve", "set -m\nenv -i /bin/sleep 100 > /dev/null 2>&1 &\necho $! > daemon");
    sandbox.write("hang", "set -m\n(env -i setsid /bin/sleep 100 > alive 2>&1 &)\nsleep 100");
    sandbox.exits(0, "verify add -- bash serve");
    sandbox.exits(0, "verify add -- bash hang");
    let pipe = sandbox.project.join("alive");
    let orphan = std::thread::spawn(move || std::fs::read(pipe).unwrap());
    assert!(sandbox.exits(3, "verify --timeout 2").contains("timed out"));
    wait_until("the orphan is gone", || orphan.is_finished());

    let daemon = std::fs::read_to_string(sandbox.project.join("daemon")).unwrap().trim().parse().unwrap();
    let status = std::fs::read_to_string(format!("/proc/{daemon}/status")).unwrap();
    assert!(status.contains("(sleeping)"), "{status}");
    kill_process(Pid::from_raw(daemon).unwrap(), Signal::KILL).unwrap();
}
