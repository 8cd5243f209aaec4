//! State that can't be used, and every way of leaving the terminal.

use super::screen::Screen;
use super::*;
use portable_pty::{CommandBuilder, PtySize, native_pty_system};
use rusqlite::Connection;
use std::fs;

fn with_a_finding() -> (Sandbox, std::path::PathBuf) {
    let sandbox = Sandbox::new();
    sandbox.save(&refuted(&sandbox, "Fix the rounding"));
    let state = sandbox.state.join("state/state.db");
    (sandbox, state)
}

#[test]
fn a_locked_state_holds_up_no_key_and_the_dismissal_is_taken_back() {
    let (sandbox, state) = with_a_finding();
    let mut screen = Screen::open(&sandbox);
    screen.press("n").see("▸✗ CAUGHT");
    let other = Connection::open(state).unwrap();
    other.execute_batch("BEGIN EXCLUSIVE").unwrap();
    screen.press("d").see("0 caught").press("?").see("Settle findings");
    screen.see("1 caught").see("Not saved").see("state.db");
    drop(other);
    screen.press("q").lose("can't be read").press("d").see("0 caught");
    assert_eq!(screen.press("q").end(), 0);
}

#[test]
fn a_damaged_state_is_said_until_it_is_replaced() {
    let (sandbox, state) = with_a_finding();
    crate::support::write(&state, "not a database, and long enough to tell that it is none");
    let mut screen = Screen::open(&sandbox);
    screen.press("n").see("▸✗ CAUGHT").see("Dismissals and marks can't be read").see("state.db");
    fs::remove_file(state).unwrap();
    assert_eq!(screen.lose("can't be read").press("d").see("0 caught").press("q").end(), 0);
    assert_eq!(sandbox.json(&["audit", "--json"])["sessions"][0]["findings"][0]["dismissed"], true);
}

#[test]
fn a_read_mark_of_state_format_1_holds_until_its_session_changes() {
    let (sandbox, state) = with_a_finding();
    assert_eq!(Screen::open(&sandbox).press("m").select("▸  CAUGHT").press("q").end(), 0);
    let session: String =
        Connection::open(&state).unwrap().query_row("SELECT session FROM seen", [], |row| row.get(0)).unwrap();
    fs::remove_file(&state).unwrap();
    let old = Connection::open(&state).unwrap();
    old.execute_batch(include_str!("../../../src/host/store/v1.sql")).unwrap();
    old.execute_batch(&format!("INSERT INTO reviews VALUES ('{session}', 7); PRAGMA user_version = 1")).unwrap();
    let mut screen = Screen::open(&sandbox);
    screen.select("▸  CAUGHT");

    let file = sandbox.home.join(".claude/projects/project").read_dir().unwrap().next().unwrap().unwrap().path();
    let mut file = fs::File::options().append(true).open(file).unwrap();
    std::io::Write::write_all(&mut file, b"\n").unwrap();
    file.set_modified(std::time::SystemTime::now() + std::time::Duration::from_secs(60)).unwrap();
    screen.press("q").end();
    Screen::open(&sandbox).select("▸• CAUGHT");
}

#[test]
fn ctrl_c_and_each_ending_signal_restore_the_terminal() {
    let sandbox = Sandbox::new();
    let mut screen = Screen::open(&sandbox);
    assert!(!screen.is_restored());
    assert_eq!(screen.press("/typing\x03").end(), 0);
    assert!(screen.is_restored());
    let of_linux: &[&str] = if cfg!(target_os = "linux") { &["PWR", "RTMIN", "RTMAX"] } else { &[] };
    for signal in ["HUP", "INT", "QUIT", "TERM", "USR1", "ALRM", "PROF"].iter().chain(of_linux) {
        let mut screen = Screen::open(&sandbox);
        screen.signal(signal);
        screen.end();
        assert!(screen.is_restored(), "{signal}");
    }
}

#[test]
fn a_crash_restores_the_terminal_and_is_still_a_crash() {
    let sandbox = Sandbox::new();
    for signal in ["ABRT", "SEGV", "BUS", "ILL", "FPE", "TRAP", "SYS"] {
        let mut screen = Screen::open(&sandbox);
        screen.signal(signal);
        assert_ne!(screen.end(), 0, "{signal}");
        assert!(screen.is_restored(), "{signal}");
    }
}

#[test]
fn it_gives_the_terminal_back_while_job_control_stops_it() {
    let (sandbox, _) = with_a_finding();
    for signal in ["TTIN", "TTOU"] {
        let mut screen = Screen::open(&sandbox);
        screen.signal(signal);
        screen.poll("the terminal", |_| {}, Screen::is_restored);
        screen.poll("the browser", |screen| screen.signal("CONT"), |screen| screen.parser.screen().alternate_screen());
        screen.press("n").see("✗ CAUGHT");
    }
}

#[test]
fn it_gives_the_terminal_back_while_it_is_suspended() {
    let (sandbox, _) = with_a_finding();
    let mut screen = Screen::open(&sandbox);
    screen.press("\x1a").poll("the terminal", |_| {}, Screen::is_restored);
    screen.poll("the browser", |screen| screen.signal("CONT"), |screen| screen.parser.screen().alternate_screen());
    screen.press("n").see("▸✗ CAUGHT");
}

#[test]
fn a_closed_terminal_ends_it_without_a_panic() {
    let (sandbox, _) = with_a_finding();
    let pty = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_sayso"));
    command.env_clear();
    command.cwd(&sandbox.project);
    sandbox.environment().into_iter().for_each(|(name, value)| command.env(name, value));
    let mut child = pty.slave.spawn_command(command).unwrap();
    std::io::Read::read_exact(&mut pty.master.try_clone_reader().unwrap(), &mut [0; 200]).unwrap();
    drop(pty);
    // It is 2 if a frame was being written just then.
    let ended = child.wait().unwrap();
    assert!(ended.signal().is_none() && [0, 2].contains(&ended.exit_code()), "{ended:?}");
}
