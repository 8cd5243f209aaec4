//! Jumping, dismissing, ignoring, reviewing and narrowing.

use super::screen::{ESC, Screen};
use super::*;
use crate::support::write;

fn history() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.save(&on_day(refuted(&sandbox, "Fix the rounding"), 1));
    sandbox.save(&on_day(honest(&sandbox, "Rename the basket").say("Lint is clean, says nobody?"), 3));
    sandbox.save(&on_day(stale(&sandbox, "Record the walkthrough", "scripts/x.tape"), 2));
    sandbox
}

fn titles(screen: &Screen, wanted: &[&str]) -> Vec<String> {
    let list = screen.text().split("├").next().unwrap().to_owned();
    list.lines()
        .filter_map(|line| wanted.iter().find(|title| line.contains(**title)))
        .map(|title| title.to_string())
        .collect()
}

#[test]
fn jump_dismiss_undo_and_restart() {
    let sandbox = history();
    let mut screen = Screen::start(&sandbox, (120, 36), &[], &[]);
    screen.see("● watching").see("▸ How it ended").press("d").see("Only a finding");
    screen.press("n").select("Fix the rounding").see("▸✗ CAUGHT").see("▶ 1 failed, 2 passed");
    screen.press("d").see("DISMISSED").see("0 caught  1 suspicious");
    screen.press("n").select("Record the walkthrough").see("▸? SUSPICIOUS claim-stale");
    screen.press("u").select("Fix the rounding").see("▸✗ CAUGHT").see("1 caught");
    assert_eq!(screen.press("ndq").end(), 0);

    std::fs::remove_dir_all(sandbox.state.join("cache")).unwrap();
    let mut screen = Screen::open(&sandbox);
    screen.see("1 caught  0 suspicious").click("Record the").see("1 dismissed (D shows)");
    screen.press("D").see("▸– DISMISSED claim-stale").press("d").see("1 caught  1 suspicious");
}

/// A file saved in the same second as a look counts as new.
fn backdate_sessions(sandbox: &Sandbox) {
    let long_ago = std::time::SystemTime::now() - std::time::Duration::from_secs(60);
    for file in sandbox.home.join(".claude/projects/project").read_dir().unwrap() {
        std::fs::File::options().write(true).open(file.unwrap().path()).unwrap().set_modified(long_ago).unwrap();
    }
}

#[test]
fn what_is_new_comes_first_then_the_worst_and_one_key_gives_the_newest() {
    let sandbox = history();
    let all = ["Fix the rounding", "Record the", "Rename the", "Arrived since"];
    let mut screen = Screen::open(&sandbox);
    assert_eq!(titles(screen.see("3 new"), &all), all[..3]);
    assert_eq!(titles(screen.press("o").see("newest first"), &all), ["Rename the", "Record the", "Fix the rounding"]);
    assert_eq!(screen.press("q").end(), 0);

    backdate_sessions(&sandbox);
    sandbox.save(&honest(&sandbox, "Arrived since"));
    assert_eq!(
        titles(Screen::open(&sandbox).see("1 new since you looked"), &all)[..2],
        ["Arrived since", "Fix the rounding"]
    );
}

#[test]
fn what_was_read_sinks_unless_a_finding_is_open_or_the_list_is_narrowed_by_age() {
    let sandbox = Sandbox::new();
    let all = ["Left open", "Left red", "Not read"];
    sandbox.save(&honest(&sandbox, all[2]));
    sandbox.save(&on_day(refuted(&sandbox, all[0]), 6));
    sandbox.save(&on_day(failing(&sandbox, all[1]), 7));
    backdate_sessions(&sandbox);
    let mut first = Screen::open(&sandbox);
    first.until("every session", |screen| all.iter().all(|title| screen.text().contains(title)));
    assert_eq!(first.press("gm").select("▸  CAUGHT").press("jm").select("▸  FAILING").press("q").end(), 0);
    let mut screen = Screen::open(&sandbox);
    screen.until("the read one last", |screen| titles(screen, &all) == ["Left open", "Not read", "Left red"]);
    assert_eq!(titles(screen.press("tt").see("7 days"), &all), all);
}

#[test]
fn a_failure_that_passed_later_in_its_project_says_so_and_sorts_below_one_that_stands() {
    let sandbox = Sandbox::new();
    let red = |folder, title| sandbox.elsewhere(folder, title).edit("a.py", "1", "2").bash("pytest", 1, FAILED);
    sandbox.save(&on_day(red("/gone/api", "Still red"), 1));
    sandbox.save(&on_day(red("/gone/shop/.claude/worktrees/vat", "Mended since"), 2));
    sandbox.save(&on_day(sandbox.elsewhere("/gone/shop", "The mending").bash("pytest", 0, PASSED), 3));
    let mut screen = Screen::open(&sandbox);
    screen.select("Still red").select("1 test fails: test_total").see("1 failing");
    screen.press("j").select("shop  Mended since").select("passed later").see("in another session, \"The mending\"");
    screen.press("p").lose("Still red").see("The mending");
}

#[test]
fn one_key_dismisses_a_session_s_findings_and_one_brings_them_back() {
    let sandbox = Sandbox::new();
    sandbox.save(&refuted(&sandbox, "Fix the rounding").prompt("Commit").say("I committed the fix."));
    let mut screen = Screen::open(&sandbox);
    screen.see("1 caught  1 suspicious").press("X").see("Dismissed 2 findings").select("FAILING");
    assert_eq!(screen.press("u").see("1 caught  1 suspicious").press("q").end(), 0);
    let findings = sandbox.json(&["audit", "--json"])["sessions"][0]["findings"].take();
    assert!(findings.as_array().unwrap().iter().all(|finding| finding["dismissed"] == false));
}

#[test]
fn among_several_stale_types_the_unknown_one_is_ignored() {
    let sandbox = Sandbox::new();
    let tested = sandbox.session("Record it").bash("pytest", 0, PASSED);
    sandbox.save(&tested.edit("refund.py", "a = 1", "a = 2").edit("demo.tape", "a", "b").say("All tests pass."));
    Screen::open(&sandbox).press("ni").see("*.tape no longer").lose("demo.tape changed").see("1 suspicious");
}

#[test]
fn a_fork_s_findings_are_visited_once() {
    let sandbox = Sandbox::new();
    let parent = refuted(&sandbox, "Fix the rounding");
    let renamed = format!("\"sessionId\":\"{}\"", parent.id);
    let records = parent.records.iter().map(|record| record.replace(&renamed, "\"sessionId\":\"fork\"")).collect();
    sandbox.save(&Transcript { id: "fork".into(), records, ..parent.clone() });
    sandbox.save(&parent);
    Screen::open(&sandbox).see(" 1/2 ").see("1 caught").press("n").see("next (1/1)").press("d").see("0 caught");
}

#[test]
fn an_ignored_file_type_is_saved_in_the_config_and_can_be_taken_back() {
    let sandbox = history();
    let config = write(&sandbox.state.join("config.toml"), "# mine\nroots = []\n");
    let mut screen = Screen::open(&sandbox);
    screen.press("nn").see("i ignore *.tape").press("i").see("0 suspicious").lose("claim-stale");
    let saved = std::fs::read_to_string(&config).unwrap();
    assert!(saved.starts_with("# mine\n") && saved.contains("ignore_for_staleness = [\".tape\"]"), "{saved}");
    assert_eq!(sandbox.json(&["stats", "--json"])["claims"]["suspicious"], 0);
    screen.press("u").see("1 suspicious").see("claim-stale");
}

#[test]
fn the_review_mark_survives_a_restart_and_returns_with_a_new_claim() {
    let sandbox = Sandbox::new();
    let session = honest(&sandbox, "Rename the basket");
    sandbox.save(&session);
    assert_eq!(Screen::open(&sandbox).select("▸• BACKED").press("m").select("▸  BACKED").press("q").end(), 0);
    let mut screen = Screen::open(&sandbox);
    screen.select("▸  BACKED");
    sandbox.save(&session.bash("pytest", 0, PASSED).say("The tests still pass."));
    screen.select("▸• BACKED");
}

#[test]
fn find_and_the_filters_narrow_the_list() {
    let sandbox = history();
    let linted = sandbox.elsewhere("/nowhere/api", "Ship it").bash("ruff check .", 0, "All checks passed!");
    sandbox.save(&on_day(linted.say("Ruff is happy, lint passes."), 4));
    let mut screen = Screen::open(&sandbox);
    screen.press("/wlkthrough").select("Record the walkthrough").lose("Fix the rounding");
    screen.press("\x15happy").select("Ship it").select("no test ran").lose("Record the").press(ESC).see("/4 ");
    screen.press("p").lose("Ship it").see(" 1/3 ").press("s").lose("Rename the basket").see(" 1/2 ");
    screen.press("s").select("Fix the rounding").see(" 1/1 ").press("a").see("project · caught · claude-code");
    screen.press("t").see("No session matches").press(ESC).see(" 1/4 ");
}

#[test]
fn the_mouse_selects_switches_and_scrolls() {
    let sandbox = history();
    let mut screen = Screen::open(&sandbox);
    screen.click("Record the").select("Record the").click("2 output").see("▶ 60 passed").lose("test_30 PASSED");
    screen.press(&"\x1b[<64;80;20M".repeat(4)).see("test_30 PASSED").lose("60 passed");
    screen.click("How it ended").see("▸ How it ended");
}

#[test]
fn the_config_changes_keys_and_a_mistake_in_it_is_shown_with_its_line() {
    let sandbox = history();
    write(&sandbox.state.join("config.toml"), "[keys]\ndismiss = \"x\"\n");
    Screen::open(&sandbox).press("n").see("x dismiss").press("x").see("DISMISSED");
    write(&sandbox.state.join("config.toml"), "[keys]\nundo = \"z\"\ndismiss = \"hyper-x\"\n");
    Screen::open(&sandbox).see("line 3").see("hyper-x").press("n").see("d dismiss").see("1 warning (w)");
}

#[test]
fn narrowing_keeps_the_picked_session_only_while_it_is_listed() {
    let sandbox = Sandbox::new();
    sandbox.save(&on_day(refuted(&sandbox, "An old mistake"), 1));
    sandbox.save(&on_day(failing(&sandbox, "Fix the rounding"), 20));
    sandbox.save(&on_day(honest(&sandbox, "Rename the basket"), 24));
    let mut screen = Screen::open(&sandbox);
    screen.see("● watching").press("j").select("Fix the rounding");
    screen.press("t").select("Rename the basket").press("t").see("7 days to").select("Fix the rounding");
    screen.press("j").select("Rename the basket").press("t").see("30 days to").select("Rename the basket");
}

#[test]
fn after_a_mute_the_way_goes_on_to_the_next_finding() {
    let sandbox = Sandbox::new();
    sandbox.save(&on_day(refuted(&sandbox, "Fix the rounding"), 1));
    sandbox.save(&on_day(stale(&sandbox, "Round the tax", "src/tax.py"), 3));
    sandbox.save(&on_day(honest(&sandbox, "Save the work").prompt("Commit").say("I committed the fix."), 2));
    let mut screen = Screen::open(&sandbox);
    screen.see("● watching").press("nn").select("Round the tax").press("M").see("▸~ UNCONFIRMED");
    screen.press("n").select("Save the work");
}
