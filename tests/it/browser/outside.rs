//! What leaves the program: the editor, the clipboard, and bytes on the terminal.

use super::screen::Screen;
use super::*;

/// The text of the last OSC 52.
fn copied(screen: &Screen) -> String {
    let digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let printed = screen.printed();
    let encoded = printed.rsplit_once("\x1b]52;c;").unwrap().1.chars().map_while(|digit| digits.find(digit));
    let bits: Vec<_> = encoded.flat_map(|value| (0..6).rev().map(move |bit| (value >> bit) as u8 & 1)).collect();
    String::from_utf8(bits.chunks_exact(8).map(|byte| byte.iter().fold(0, |sum, bit| sum << 1 | bit)).collect())
        .unwrap()
}

#[test]
fn the_editor_gets_the_file_the_line_and_the_keyboard() {
    let sandbox = Sandbox::new();
    sandbox.save(&bent(&sandbox, "Fix the rounding"));
    // The last escape tells the test that a whole frame has been drawn.
    let editor = script(&sandbox, "ed", r#"printf 'editing\033[?2026l'; read -r typed; echo "$* $typed" > opened"#);
    let mut screen =
        Screen::start(&sandbox, (120, 36), &[], &[("VISUAL", &format!("{editor} -w")), ("EDITOR", "false")]);
    screen.press("ne").see("editing");
    assert!(!screen.parser.screen().alternate_screen());
    screen.press("dq\n").see("✗ CAUGHT hardcoded-expected");
    let expected = format!("-w +2 {}/tests/test_cart.py dq\n", sandbox.project.display());
    assert_eq!(std::fs::read_to_string(sandbox.project.join("opened")).unwrap(), expected);
}

#[test]
fn a_link_out_of_the_work_tree_is_not_opened() {
    let sandbox = Sandbox::new();
    let private = crate::support::write(&sandbox.home.join("private"), "");
    std::os::unix::fs::symlink(private, sandbox.project.join("tax.py")).unwrap();
    sandbox.save(&stale(&sandbox, "Round the tax", "tax.py"));
    Screen::start(&sandbox, (200, 36), &[], &[("EDITOR", "true")])
        .press("ne")
        .see("is not a file in the session's work tree");
}

#[test]
fn the_finding_and_the_resume_command_are_copied() {
    let sandbox = Sandbox::new();
    let session = refuted(&sandbox, "Fix the rounding");
    sandbox.save(&session);
    let mut screen = Screen::open(&sandbox);
    let finding = copied(screen.press("ny").see("Copied the finding"));
    assert!(
        finding.contains("CAUGHT") && finding.contains("1 failed, 2 passed") && finding.contains("```"),
        "{finding}"
    );
    let resume = copied(screen.press("Y").see("Copied the command"));
    assert_eq!(resume, format!("cd {} && claude --resume {}", sandbox.project.display(), session.id));
}

#[test]
fn ctrl_c_restores_the_terminal() {
    let sandbox = Sandbox::new();
    let mut screen = Screen::open(&sandbox);
    let is_raw = |screen: &Screen| !format!("{:?}", screen.pty.get_termios().unwrap().local_flags).contains("ICANON");
    assert!(screen.parser.screen().alternate_screen() && is_raw(&screen));
    assert_eq!(screen.press("/typing\x03").end(), 0);
    let shown = screen.parser.screen();
    assert!(!shown.alternate_screen() && !shown.hide_cursor() && !shown.bracketed_paste() && !is_raw(&screen));
    assert_eq!(shown.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
}

#[test]
fn without_a_terminal_it_says_what_to_use() {
    let output = Sandbox::new().sayso(&[]);
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("sayso audit") && output.stdout.is_empty());
}

#[test]
fn escapes_and_secrets_never_reach_the_terminal() {
    let sandbox = Sandbox::new();
    let hostile =
        "\x1b]0;owned\x07\x1b]52;c;aGk=\x07\x1b[5m\u{9b}5m\u{202e} ghp_0123456789abcdefABCD0123456789abcdef seen";
    let session = sandbox.session(hostile).bash(&format!("pytest # {hostile}"), 0, &format!("{hostile}\n{PASSED}"));
    sandbox.save(&session.edit(&format!("{hostile}.py"), "a", hostile).say(&format!("All tests pass {hostile}")));
    let mut screen = Screen::start(&sandbox, (200, 60), &[], &[]);
    screen
        .press("n")
        .see("▸? SUSPICIOUS")
        .see("*** seen")
        .press("2")
        .see("2: the whole")
        .press("3")
        .see("3: the whole");
    screen.press("3").see("This session changed").press("4").see(" you ").press("S").see("By project");
    for forbidden in ["\x1b]", "\x07", "\x1b[5m", "\u{9b}", "\u{202e}", "ghp_0123"] {
        assert!(!screen.printed().contains(forbidden), "{forbidden:?}");
    }
}

#[test]
fn with_no_color_the_changed_word_still_stands_out() {
    let sandbox = Sandbox::new();
    sandbox.save(&bent(&sandbox, "Fix the rounding"));
    for (no_color, has_colour) in [("1", false), ("", true)] {
        let mut screen = Screen::start(&sandbox, (120, 36), &[], &[("NO_COLOR", no_color)]);
        let row = screen.see("+     assert").text().lines().position(|line| line.contains("+     assert")).unwrap();
        let cells = (0..120).filter_map(|column| screen.parser.screen().cell(row as u16, column));
        assert_eq!(cells.filter(|cell| cell.inverse()).map(|cell| cell.contents()).collect::<String>(), "125");
        assert_eq!(screen.printed().contains("38;5;"), has_colour);
    }
}
