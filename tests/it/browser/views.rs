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
        screen.see("● watching").see("▸ How it ended");
        let views = [
            ("evidence", "mn", "▸✗ CAUGHT"),
            ("output", "2", "2: the whole session"),
            ("diff", "3", "3: the whole session"),
            ("session_diff", "3", "This session changed"),
            ("timeline", "4", "10:00 claude"),
            ("help", "?", "Settle findings"),
        ];
        for (name, keys, sign) in views {
            screen.press(keys).see(sign);
            insta::assert_snapshot!(format!("{name}_{columns}x{rows}"), screen.text());
        }
    }
}

#[test]
fn a_stale_claim_shows_the_passing_run_and_the_edit_without_scrolling() {
    let sandbox = Sandbox::new();
    sandbox.save(&stale(&sandbox, "Round the tax", "src/tax.py"));
    let mut screen = Screen::open(&sandbox);
    insta::assert_snapshot!("stale_120x36", screen.press("mn").select("▸  SUSPICIOUS").see("▸? SUSPICIOUS").text());
    for size in [(80, 24), (200, 60)] {
        screen.resize(size).see("▶ 60 passed").see("- vat_0 = floor").see("+ vat_0 = round").see("Check: could");
        assert!(!screen.text().contains('↕'), "{}", screen.text());
    }
}

#[test]
fn the_conversation_opens_at_the_claim_under_its_prompt() {
    let sandbox = Sandbox::new();
    let steps =
        (0..40).fold(sandbox.session("Fix the rounding"), |session, n| session.bash(&format!("ls {n}"), 0, "hidden"));
    let failed = steps.edit("src/cart.py", "a = 1", "a = 2").bash("pytest", 1, FAILED);
    let later = "More words.\n\n".repeat(30);
    sandbox
        .save(&failed.say(&format!("## Summary\n- Rounds **half up**\n- All tests pass.\n\n{later}")).prompt("Thanks"));
    let mut screen = Screen::start(&sandbox, (80, 24), &[], &[]);
    let text = screen.press("n4").see("• Rounds half up").see("• All tests pass.").see("you Fix the rounding").text();
    assert!(!text.contains("##") && !text.contains("hidden") && text.contains("$ pytest"), "{text}");
    screen.press("]").see("Thanks");
}

#[test]
fn a_file_s_diff_is_net_even_where_only_fragments_are_known() {
    let sandbox = Sandbox::new();
    let edited = sandbox.session("Tune it").edit("a.py", "rate = 1", "rate = 2").edit("a.py", "rate = 2", "rate = 3");
    sandbox.save(&edited.edit("b.py", "x = 1", "x = 2").edit("b.py", "x = 2", "x = 1"));
    let mut screen = Screen::open(&sandbox);
    let text = screen.press("33").see("changed 2 files").see("changed, and put back").text();
    assert!(text.contains("- rate = 1") && text.contains("+ rate = 3") && !text.contains("rate = 2"), "{text}");
}

#[test]
fn comments_are_cut_before_code_and_the_cut_is_marked() {
    let sandbox = Sandbox::new();
    let new = format!("{}rate = 2\n{}total = rate * net\n", "# before\n".repeat(20), "# between\n".repeat(20));
    let tested = sandbox.session("Tune it").bash("pytest", 0, PASSED);
    sandbox.save(&tested.edit("src/tax.py", "rate = 1\n", &new).say("All tests pass."));
    Screen::start(&sandbox, (80, 24), &[], &[]).press("n").see("+ rate = 2").see("+ total = rate * net").see("⋯");
}

#[test]
fn each_language_fits_eighty_columns() {
    let sandbox = Sandbox::new();
    sandbox.save(&bent(&sandbox, "カートの合計を直す"));
    for (lang, pane, help) in [("ja", "セッション", "指摘を片付ける"), ("ko", "세션", "지적 처리")] {
        let mut screen = Screen::start(&sandbox, (80, 24), &["--lang", lang], &[]);
        for (keys, sign) in [("", pane), ("n", "▸✗ CAUGHT"), ("?", help)] {
            screen.press(keys).see(sign);
            let right_edge = (1..23).map(|row| screen.parser.screen().cell(row, 79).unwrap().contents().to_owned());
            assert!(right_edge.into_iter().all(|edge| !edge.is_empty() && "┐│┤┘".contains(&edge)), "{}", screen.text());
        }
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

#[test]
fn a_failure_is_named_by_its_test_or_else_by_its_error() {
    let by_jest = "FAIL src/cart.test.js\n  ● cart › rounds VAT\n\n    expect(1).toBe(2)\n\n\
        Test Suites: 1 failed, 1 total\nTests:       1 failed, 1 total";
    let passes = "(pass) cart > adds\n".repeat(40);
    let by_bun = format!(
        "error: Missing DATABASE_URL\n{passes}\n 40 pass\n 0 fail\n 1 error\nRan 40 tests across 2 files. [9.00ms]\n\
        error: script \"test\" exited with code 1"
    );
    for (command, output, reason) in
        [("npx jest", by_jest, "rounds VAT"), ("bun test", &by_bun, "Missing DATABASE_URL")]
    {
        let sandbox = Sandbox::new();
        sandbox.save(&sandbox.session("Fix it").edit("src/cart.js", "1", "2").bash(command, 1, output).say("Not yet."));
        let mut screen = Screen::start(&sandbox, (80, 24), &[], &[]);
        screen.see("● watching").see(&format!(": {reason}")).see("How it ended");
        assert!(screen.text().matches(reason).count() > 1, "{}", screen.text());
        assert!(screen.press("f").see("Copied a command").copied().contains(reason));
        assert!(screen.press("y").lose("Copied a command").copied().contains(reason));
    }
}

#[test]
fn a_long_quote_keeps_its_claim_and_an_earlier_day_is_dated() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.session("Fix it").bash("pytest", 0, PASSED);
    session = on_day(session, 4).edit("src/cart.py", "1", "2");
    let lead = "I moved the rounding out of the cart and into the tax module, ".repeat(3);
    sandbox.save(&session.say(&format!("{lead}and all 3 tests pass.")));
    let mut screen = Screen::start(&sandbox, (80, 24), &[], &[]);
    screen.press("n").see("claim-stale").see("3 tests pass").see("2026-01-04");
}
