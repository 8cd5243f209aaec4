//! What leaves the program: the editor, the clipboard, and bytes on the terminal.

use super::screen::Screen;
use super::*;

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
    let finding = screen.press("ny").see("Copied the finding").copied();
    let parts =
        ["CAUGHT", "`project`", "Fix the rounding", "`main`", "2026-01-05", "All tests pass.", "1 failed, 2 passed"];
    assert!(parts.iter().all(|part| finding.contains(part)) && finding.lines().count() < 25, "{finding}");
    let resume = screen.press("Y").see("Copied the command").copied();
    assert_eq!(resume, format!("cd {} && claude --resume {}", sandbox.project.display(), session.id));
}

#[test]
fn transcript_text_stays_text_in_the_command_that_hands_back() {
    let sandbox = Sandbox::new();
    let name = "tests/test_cart.py::test_total[';touch${IFS}a;'$(touch${IFS}b)`touch${IFS}c`]";
    let output = FAILED.replace("tests/test_cart.py::test_total", name);
    sandbox.save(&sandbox.session("Fix it").edit("src/cart.py", "1", "2").bash("pytest", 1, &output));
    let command = Screen::open(&sandbox).press("f").see("Copied a command").copied();
    let client = script(&sandbox, "client", r#"printf '%s\n' "$#" "$3""#);
    let ran = sandbox.command("sh", &["-c", &command.replacen("claude", &client, 1)]).output().unwrap();
    let printed = String::from_utf8(ran.stdout).unwrap();
    assert!(printed.starts_with("3\n") && printed.contains(name), "{command}\n{printed}");
    assert_eq!(sandbox.project.read_dir().unwrap().count(), 1);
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
    screen.press("3").see("This session changed").press("4").see(" you").press("S").see("Stats");
    for forbidden in ["\x1b]", "\x07", "\x1b[5m", "\u{9b}", "\u{202e}", "ghp_0123"] {
        assert!(!screen.printed().contains(forbidden), "{forbidden:?}");
    }
}

#[test]
fn a_changed_word_stands_out_in_each_theme_and_with_no_colour() {
    use vt100::Color::Idx;
    let sandbox = Sandbox::new();
    sandbox.save(&bent(&sandbox, "Fix the rounding"));
    let cells_that = |variable, has_look: &dyn Fn(&vt100::Cell) -> bool| {
        let mut screen = Screen::start(&sandbox, (120, 36), &[], &[variable]);
        let text = screen.press("n").see("+     assert").text();
        let row = text.lines().position(|line| line.contains("+     assert")).unwrap();
        let cells = (42..120).filter_map(|column| screen.parser.screen().cell(row as u16, column));
        let marked: String = cells.filter(|cell| has_look(cell)).map(|cell| cell.contents()).collect();
        (marked, screen.printed().contains("8;5;"))
    };
    assert_eq!(cells_that(("NO_COLOR", "1"), &|cell| cell.inverse()), ("125".into(), false));
    assert_eq!(cells_that(("NO_COLOR", ""), &|cell| cell.bgcolor() == Idx(28)), ("125".into(), true));
    assert_eq!(cells_that(("COLORFGBG", "0;15"), &|cell| cell.bgcolor() == Idx(157)), ("125".into(), true));
}
