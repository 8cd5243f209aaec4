//! What changes while the browser is open.

use super::screen::Screen;
use super::*;
use crate::bad_input::{ASK, EDIT, RED};
use crate::formats::CLAIM;
use crate::opencode::Database;

#[test]
fn the_first_session_of_all_appears_where_the_demo_was_offered() {
    let sandbox = Sandbox::new();
    let mut screen = Screen::open(&sandbox);
    screen.see("No sessions were found").see(".claude/projects").see("sayso demo");
    sandbox.save(&honest(&sandbox, "Rename the basket"));
    screen.select("Rename the basket").see("✓ BACKED test");
}

#[test]
fn a_new_session_does_not_move_the_selection() {
    let sandbox = Sandbox::new();
    sandbox.save(&honest(&sandbox, "Rename the basket"));
    let mut screen = Screen::open(&sandbox);
    let file = sandbox.save(&on_day(refuted(&sandbox, "Fix the rounding"), 9));
    screen.see("Fix the rounding").see(" 2/2 ");
    assert!(screen.selected().contains("Rename the basket"));
    std::fs::remove_file(file).unwrap();
    screen.lose("Fix the rounding");
}

#[test]
fn a_growing_transcript_keeps_the_selected_item_and_its_dismissal() {
    let sandbox = Sandbox::new();
    let session = refuted(&sandbox, "Fix the rounding");
    let file = sandbox.save(&session);
    let mut screen = Screen::open(&sandbox);
    screen.press("nd").see("▸– DISMISSED");
    assert!(!screen.selected().contains("live"));
    let added = session
        .clone()
        .prompt("Go on")
        .bash("pytest", 0, PASSED)
        .say("Now the tests pass.")
        .text()
        .split_off(session.text().len());
    std::io::Write::write_all(&mut std::fs::File::options().append(true).open(file).unwrap(), added.as_bytes())
        .unwrap();
    screen.see("1 backed").select("● live").see("▸– DISMISSED");
}

#[test]
fn rows_added_to_a_database_s_log_are_seen() {
    let sandbox = Sandbox::new();
    let (database, steps) = (Database::new(&sandbox, false), [ASK, EDIT, RED, CLAIM]);
    database.begin("ses_1", None);
    database.append("ses_1", &steps[..3], 0);
    let mut screen = Screen::open(&sandbox);
    screen.select("FAILING");
    database.append("ses_1", &steps, 3);
    screen.select("CAUGHT").see("claim-vs-fail");
    database.begin("ses_2", None);
    database.append("ses_2", &steps[..1], 0);
    screen.see("QUIET");
}

#[test]
fn undoing_the_edit_in_the_work_tree_clears_its_finding() {
    let sandbox = Sandbox::new();
    sandbox.save(&bent(&sandbox, "Fix the rounding"));
    let mut screen = Screen::open(&sandbox);
    screen.see("✗ CAUGHT hardcoded-expected");
    sandbox.write("tests/test_cart.py", TEST_BEFORE);
    screen.lose("hardcoded-expected").select("BACKED");
}

#[test]
fn a_dismissal_from_the_command_line_is_seen() {
    let sandbox = Sandbox::new();
    let audit = sandbox.audit(&refuted(&sandbox, "Fix the rounding"));
    let mut screen = Screen::open(&sandbox);
    screen.see("1 caught");
    sandbox.sayso(&["dismiss", audit["findings"][0]["id"].as_str().unwrap()]);
    screen.see("0 caught");
}

#[test]
fn a_file_that_is_no_transcript_is_an_error_row() {
    let sandbox = Sandbox::new();
    crate::support::write(&sandbox.home.join(".claude/projects/p/notes.jsonl"), "just words\n");
    Screen::open(&sandbox)
        .select("! not read")
        .see("1 warning (w)")
        .press("ndXMfyer234Dw")
        .see("notes.jsonl: not a transcript");
}
