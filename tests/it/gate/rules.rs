//! What may run, and what `verify` makes of it.

use super::*;
use std::io::{Read, Write};
use std::sync::{Arc, Mutex};

#[test]
fn with_nothing_registered_verify_is_skipped_and_guesses_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("Makefile", "test:\n\ttouch ran\n");
    sandbox.write(".sayso.toml", "verify = [\"make\", \"test\"]\n");
    let said = sandbox.exits(3, "verify");
    assert!(said.contains("skipped: no verify command is registered") && !said.contains("passed"), "{said}");
    assert_eq!(sandbox.json(&["verify", "--json"])["outcome"], "skipped");
    assert!(!sandbox.holds("ran"));
    assert_eq!(sandbox.attempts()[0]["outcome"], "skipped");
}

#[test]
fn the_outcome_comes_from_the_summary_and_then_the_exit_status() {
    for (body, outcome, status) in [
        ("", "passed", 0),
        ("exit 4", "failed", 1),
        ("echo '=== 3 passed in 0.1s ==='", "passed", 0),
        ("echo '=== 1 failed, 3 passed in 0.1s ==='", "failed", 1),
        ("echo '=== no tests ran in 0.1s ==='; exit 5", "empty", 3),
        ("kill -9 $$", "unknown", 3),
    ] {
        let sandbox = Sandbox::new();
        sandbox.executable("pytest", body);
        sandbox.exits(0, "verify add -- ./pytest");
        assert!(sandbox.exits(status, "verify").lines().last().unwrap().starts_with("sayso receipt "));
        assert_eq!(sandbox.json(&["verify", "--json"])["outcome"], outcome, "{body}");
    }
}

#[test]
fn verify_runs_every_command_in_its_folder_with_its_variables() {
    let sandbox = Sandbox::new();
    sandbox.executable("api/show", "echo \"$MODE in ${PWD##*/}\"");
    sandbox.exits(0, "verify add -- false");
    sandbox.exits(0, "verify add --cwd api --env MODE=fast -- ./show");
    assert!(sandbox.exits(0, "verify add -- false").starts_with("already registered"));
    assert!(sandbox.exits(1, "verify").contains("fast in api"));
    assert!(sandbox.exits(0, "verify list").contains("MODE=fast ./show (in api)"));
    sandbox.exits(0, "verify remove -- false");
    sandbox.exits(2, "verify remove -- false");
    sandbox.exits(0, "verify");
    sandbox.exits(0, "verify add -- ./not-there");
    assert!(sandbox.exits(3, "verify").contains("could not start"));
}

#[test]
fn a_rule_is_an_exact_program_with_exact_first_arguments() {
    let sandbox = Sandbox::new();
    sandbox.exits(0, "allow -- echo a");
    sandbox.exits(0, "allow -- printf *");
    assert!(sandbox.exits(0, "run -- echo a b").starts_with("a b\n"));
    for other in ["echo", "echo ab", "echo b a", "/bin/echo a", "printf x"] {
        sandbox.exits(2, &format!("run -- {other}"));
    }
    sandbox.exits(0, "allow --remove -- echo a");
    sandbox.exits(2, "run -- echo a");
    sandbox.executable("seven", "exit 7");
    sandbox.exits(0, "allow -- ./seven");
    sandbox.exits(7, "run -- ./seven");
}

#[test]
fn a_rule_holds_for_its_project_and_its_variables_only() {
    let sandbox = Sandbox::new();
    sandbox.write("api/file", "");
    std::os::unix::fs::symlink(&sandbox.home, sandbox.project.join("out")).unwrap();
    sandbox.exits(0, "allow -- pwd");
    sandbox.exits(0, "allow --env A=1 -- true");
    assert!(sandbox.exits(0, "run --cwd api -- pwd").contains("project/api\n"));
    sandbox.exits(0, "run --env A=1 -- true");
    for refused in ["--cwd .. -- pwd", "--cwd out -- pwd", "--env A=1 -- pwd", "--env A=2 -- true", "-- true"] {
        sandbox.exits(2, &format!("run {refused}"));
    }
    printed(2, &sandbox.prepared("run -- pwd").current_dir(&sandbox.home).output().unwrap());
}

#[test]
fn deny_wins_and_looks_like_no_approval() {
    let sandbox = Sandbox::new();
    let unapproved = sandbox.exits(2, "run -- touch ran");
    sandbox.exits(0, "allow -- touch");
    sandbox.exits(0, "verify add -- touch ran");
    sandbox.exits(0, "deny -- touch ran");
    assert_eq!(sandbox.exits(2, "run -- touch ran"), unapproved);
    assert!(!sandbox.exits(2, "verify").contains("den"));
    assert!(!sandbox.holds("ran"));
    let log = sandbox.exits(0, "log");
    assert!(log.contains("not run: no rule allows it") && log.contains("not run: denied by a rule"), "{log}");
    sandbox.exits(0, "deny --remove -- touch ran");
    sandbox.exits(0, "run -- touch ran");
    assert!(sandbox.holds("ran"));
    assert!(sandbox.exits(0, "log").contains("exit 0; registered by the user; receipt "));
}

#[test]
fn what_needs_a_shell_is_refused_even_if_a_rule_allows_it() {
    let sandbox = Sandbox::new();
    sandbox.exits(0, "allow -- touch");
    for (line, cure) in [
        ("cd x && touch ran", "--cwd"),
        ("CI=1 touch ran", "--env"),
        ("touch ran | tail", "script"),
        ("touch ran ; ls", "script"),
        ("touch ran; ls", "script"),
        ("touch ran > out", "script"),
        ("touch ran 2>&1", "script"),
        ("touch ran $(ls)", "script"),
        ("touch ran `ls`", "script"),
    ] {
        for command in [words(line), vec![line]] {
            for action in ["verify add --", "allow --", "run --"] {
                let said = printed(2, &sandbox.sayso(&[words(action), command.clone()].concat()));
                assert!(said.contains(line) && said.contains(cure), "{said}");
            }
        }
    }
    assert!(!sandbox.holds("ran"));
    assert!(sandbox.attempts().iter().any(|row| row["command"] == "touch ran | tail" && row["ran"] == false));
    sandbox.exits(3, "verify");
    sandbox.exits(0, "verify add -- echo -run A|B$ --min >=2");
    printed(0, &sandbox.sayso(&["verify", "add", "--", "sh", "-c", "echo $(pwd) | cat"]));
    assert!(sandbox.exits(0, "verify").contains("\n-run A|B$ --min >=2\n"));
}

/// Types `answer` at the question, and gives all that the terminal showed.
fn answering(sandbox: &Sandbox, line: &str, answer: &str) -> String {
    let terminal = portable_pty::native_pty_system().openpty(portable_pty::PtySize::default()).unwrap();
    let mut command = portable_pty::CommandBuilder::new(SAYSO);
    command.env_clear();
    command.args(words(line));
    command.cwd(&sandbox.project);
    sandbox.environment().into_iter().for_each(|(name, value)| command.env(name, value));
    let mut child = terminal.slave.spawn_command(command).unwrap();
    drop(terminal.slave);
    let (mut reader, screen) = (terminal.master.try_clone_reader().unwrap(), Arc::new(Mutex::new(Vec::new())));
    let mut keys = terminal.master.take_writer().unwrap();
    let filled = Arc::clone(&screen);
    let reading = std::thread::spawn(move || {
        let mut buffer = [0; 512];
        while let Ok(length @ 1..) = reader.read(&mut buffer) {
            filled.lock().unwrap().extend(&buffer[..length]);
        }
    });
    wait_until("it asks", || text(&screen.lock().unwrap()).contains("once/always/No"));
    writeln!(keys, "{answer}").unwrap();
    wait_until("it ends", || child.try_wait().unwrap().is_some());
    reading.join().unwrap();
    text(&screen.lock().unwrap())
}

#[test]
fn a_terminal_asks_once_always_or_no() {
    let sandbox = Sandbox::new();
    for no in ["n", ""] {
        assert!(answering(&sandbox, "run -- touch ran", no).contains("not run"));
    }
    assert!(!sandbox.holds("ran"));
    answering(&sandbox, "run -- touch ran", "o");
    assert!(sandbox.holds("ran"));
    sandbox.exits(2, "run -- touch ran");
    assert!(answering(&sandbox, "run -- touch ran", "a").contains("saved: sayso allow -- touch ran"));
    sandbox.exits(0, "run -- touch ran");
    let reasons: Vec<_> = sandbox.attempts().iter().map(|row| row["reason"].as_str().unwrap().to_owned()).collect();
    let expected = [
        "the user said no",
        "approved once by the user",
        "no rule allows it",
        "approved always by the user",
        "allowed by the rule `touch ran`",
    ];
    assert_eq!(reasons[1..], expected);
}

#[test]
fn a_rule_names_one_file_wherever_it_is_run_from() {
    let sandbox = Sandbox::new();
    projects::git(&sandbox, "init -q");
    sandbox.executable("t.sh", "echo top");
    sandbox.executable("sub/t.sh", "echo other");
    for rule in ["./t.sh", "sh t.sh"] {
        sandbox.exits(0, &format!("allow -- {rule}"));
        assert!(sandbox.exits(0, &format!("run -- {rule}")).starts_with("top"));
        sandbox.exits(2, &format!("run --cwd sub -- {rule}"));
    }
    sandbox.exits(0, "allow -- sh later.sh");
    sandbox.executable("sub/later.sh", "echo other");
    sandbox.exits(2, "run --cwd sub -- sh later.sh");
    assert!(sandbox.exits(0, "run --cwd sub -- ../t.sh").starts_with("top"));
    sandbox.exits(0, "allow --remove -- ./t.sh");

    let in_sub = |status, line| {
        printed(status, &sandbox.prepared(line).current_dir(sandbox.project.join("sub")).output().unwrap())
    };
    assert_eq!(in_sub(0, "allow -- ./t.sh"), "allowed: ./sub/t.sh\n");
    assert!(in_sub(0, "run -- ./t.sh").starts_with("other"));
    assert!(sandbox.exits(0, "run -- sub/t.sh").starts_with("other"));
    sandbox.exits(2, "run -- ./t.sh");
    sandbox.exits(0, "deny -- sub/t.sh");
    in_sub(2, "run -- ./t.sh");
    in_sub(0, "allow --remove -- ./t.sh");
}

#[test]
fn a_relative_folder_on_the_path_does_not_lend_a_rule_to_a_namesake() {
    let sandbox = Sandbox::new();
    projects::git(&sandbox, "init -q");
    sandbox.executable("bin/check", "echo top");
    sandbox.executable("sub/bin/check", "echo other");
    sandbox.executable("sub/bin/true", "echo other");
    let path = format!("bin:{}", std::env::var("PATH").unwrap());
    let exits_in = |folder, status, line| {
        let output = sandbox.prepared(line).current_dir(sandbox.project.join(folder)).env("PATH", &path).output();
        printed(status, &output.unwrap())
    };
    for program in ["check", "true", "echo"] {
        sandbox.exits(0, &format!("allow -- {program}"));
    }
    assert!(exits_in("", 0, "run -- check").starts_with("top"));
    exits_in("", 2, "run --cwd sub -- check");
    exits_in("", 2, "run --cwd sub -- true");
    assert!(exits_in("", 0, "run --cwd sub -- echo same").starts_with("same"));

    assert_eq!(exits_in("sub", 0, "allow -- check"), "allowed: ./sub/bin/check\n");
    assert!(exits_in("sub", 0, "run -- check").starts_with("other"));
}

#[test]
fn a_bad_config_stops_every_command_that_runs_or_lists() {
    let sandbox = Sandbox::new();
    crate::support::write(&sandbox.state.join("config.toml"), "roots = 3\n");
    for line in ["log", "allow -- true", "deny -- rm", "verify list", "verify", "run -- true"] {
        assert!(sandbox.exits(2, line).contains("config.toml line 1"), "{line}");
    }
}
