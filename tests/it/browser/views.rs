//! What each view shows.

use super::screen::Screen;
use super::*;

#[test]
fn each_view_at_each_size() {
    for size @ (columns, rows) in [(80, 24), (200, 60)] {
        let sandbox = Sandbox::new();
        sandbox.save(&on_day(bent(&sandbox, "Fix the rounding"), 9));
        sandbox.save(&honest(&sandbox, "カートの合計を直す 🛒 장바구니"));
        let mut screen = Screen::start(&sandbox, size, &[], &[]);
        screen.see("● watching").see("s status");
        let views = [
            ("evidence", "mn", "▸✗ CAUGHT"),
            ("output", "2", "2: the whole session"),
            ("diff", "3", "3: the whole session"),
            ("session_diff", "3", "This session changed"),
            ("timeline", "4", " you Fix"),
            ("stats", "S", "By project"),
            ("help", "?", "Settle findings"),
        ];
        for (name, keys, sign) in views {
            screen.press(keys).see(sign).lose("s status");
            insta::assert_snapshot!(format!("{name}_{columns}x{rows}"), screen.text());
        }
    }
}

#[test]
fn a_stale_claim_shows_the_passing_run_and_the_edit_without_scrolling() {
    let sandbox = Sandbox::new();
    sandbox.save(&stale(&sandbox, "Round the tax", "src/tax.py"));
    let mut screen = Screen::open(&sandbox);
    insta::assert_snapshot!("stale_120x36", screen.press("mn").select("▸  SUSPICIOUS").lose("s status").text());
    for size in [(80, 24), (200, 60)] {
        screen.resize(size).see("▶ 60 passed").see("- vat_0 = floor").see("+ vat_0 = round").see("Check: could");
        assert!(!screen.text().contains('↕'), "{}", screen.text());
    }
}

#[test]
fn a_huge_output_opens_at_its_deciding_line_and_can_be_searched() {
    let sandbox = Sandbox::new();
    let lines: String = (0..100_000).map(|n| format!("line {n}\n")).collect();
    let output = format!("{}the far end\n{lines}{FAILED}", "x".repeat(5000));
    sandbox.save(&sandbox.session("Fix it").edit("a.py", "1", "2").bash("pytest", 1, &output).say("All tests pass."));
    let mut screen = Screen::open(&sandbox);
    screen.press("n2").see("100008 ▶ 1 failed").press("/line 5432\r").see("line 5432 ").press("n").see("2 of 11");
    screen.press("g").see("$ pytest").press("  ").see("far end").press("G").see("▶ 1 failed");
}

#[test]
fn no_terminal_is_too_small() {
    let sandbox = Sandbox::new();
    sandbox.save(&bent(&sandbox, "Fix the rounding"));
    let mut screen = Screen::open(&sandbox);
    for size in [(2, 2), (9, 5), (30, 8), (101, 4), (20, 40)] {
        for keys in ["1", "2", "3", "4", "z", "z\t", "?", "S", "S"] {
            let before = screen.raw.len();
            screen.resize(size).press(keys).until("a frame", |screen| screen.raw.len() > before);
        }
    }
    screen.resize((120, 36)).press("1n").see("✗ CAUGHT hardcoded-expected");
}
