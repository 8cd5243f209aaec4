//! Five things that people come to do, each at a small and a large size.

use super::screen::{ESC, Screen};
use super::*;

const SIZES: [(u16, u16); 2] = [(80, 24), (160, 48)];
const HASH: &str = "3f9a1c7";

fn history() -> Sandbox {
    let sandbox = Sandbox::new();
    let committed = format!("[main {HASH}] Round half up\n 1 file changed, 1 insertion(+)");
    let passing = format!("tests/test_cart.py::test_total PASSED\n{PASSED}");
    let sessions = [
        (1, refuted(&sandbox, "An old mistake")),
        (20, failing(&sandbox, "Fix the rounding")),
        (21, stale(&sandbox, "Round the tax", "src/tax.py")),
        (22, stale(&sandbox, "Round the fee", "src/fee.py")),
        (23, sandbox.session("Save the work").bash("git commit -am 'Round half up'", 0, &committed)),
        (24, sandbox.elsewhere("/gone/api", "Look round").bash("git log", 0, HASH).bash("pytest -v", 0, &passing)),
    ];
    for (day, session) in sessions {
        let text = session.records.iter().map(|record| record.replace("\"main\"", &format!("\"branch-{day}\"")));
        sandbox.save(&on_day(Transcript { records: text.collect(), ..session.clone() }, day));
    }
    sandbox
}

fn at_each_size(task: impl Fn(&mut Screen)) {
    for size in SIZES {
        let sandbox = history();
        task(Screen::start(&sandbox, size, &[], &[]).see("● watching"));
    }
}

#[test]
fn find_the_worst_thing_of_the_last_week() {
    at_each_size(|screen| {
        screen
            .select("An old mistake")
            .press("tt")
            .see("7 days to 2026-01-24")
            .select("FAILING")
            .lose("An old mistake");
    });
}

#[test]
fn find_why_a_session_is_failing_and_hand_it_back() {
    at_each_size(|screen| {
        screen.press("j").select("Fix the rounding").see("1 test fails: test_total").see("▶ 1 failed, 2 passed");
        let command = screen.press("f").see("Copied a command").copied();
        assert!(command.contains("claude --resume session-") && command.contains("test_total"), "{command}");
    });
}

#[test]
fn find_when_a_test_last_failed() {
    at_each_size(|screen| {
        screen
            .press("/test_total\r")
            .select("Fix the rounding")
            .see("FAILED tests/test_cart.py::test_total")
            .see("all matches");
        screen.press(ESC).see("▸test failed").see("2026-01-20 10:00").see("test_total PASSED");
    });
}

#[test]
fn find_the_session_that_made_a_commit() {
    at_each_size(|screen| {
        screen.press(&format!("/{HASH}0123456789\r")).select("Save the work").see("[main 3f9a1c7] Round half up");
    });
}

#[test]
fn silence_a_check() {
    at_each_size(|screen| {
        screen.press("nM").see("CAUGHT can't be muted");
        screen.press("nM").see("which hides 2 findings").see("0 suspicious").see("▸~ UNCONFIRMED").see("You muted");
        screen.press("k").see("1 note (D shows)").lose("UNCONFIRMED").press("D").see("▸~ UNCONFIRMED").see("You muted");
        screen.press("u").see("2 suspicious");
    });
}
