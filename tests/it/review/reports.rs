//! The text and the pull request comment.

use super::*;
use pulldown_cmark::{Event, Parser, Tag};

const HOSTILE: &str = "@team see #12 ![x](https://x.example/a.png) <img src=x> `` www.x.example";

/// Thirty commits, each with a hostile subject and a skipped test.
fn long_branch() -> Shop {
    let shop = Shop::new();
    let agent = shop.agent().edit(FEE, "* 2", "* 4").pytest(RED).commit("Raise the fee");
    agent.say(&format!("All tests pass, {HOSTILE}")).save();
    let name = |number| format!("tests/test_@team_{number}.py");
    shop.git(&["checkout", "-q", "main"]);
    for number in 0..30 {
        shop.sandbox.write(&name(number), FILES[2].1);
    }
    shop.commit("Add tests");
    shop.git(&["rebase", "-q", "main", "topic"]);
    for number in 0..30 {
        shop.change(&name(number), SKIP.0, SKIP.1);
        shop.git(&["commit", "-qam", HOSTILE]);
    }
    shop
}

#[test]
fn a_long_branch_fits_a_screen_and_a_comment_in_which_text_stays_text() {
    let shop = long_branch();
    let screen = shop.printed(&[]);
    assert!(
        screen.lines().count() <= 36 && screen.contains("more findings") && screen.contains("earlier commits"),
        "{screen}"
    );

    let comment = shop.printed(&["--md"]);
    assert!(comment.starts_with("## sayso: SUSPICIOUS\n"), "{comment}");
    assert!(comment.lines().take_while(|line| !line.starts_with("<details>")).count() <= 40);
    assert_eq!(comment.matches("skip-only").count(), 30);
    for event in Parser::new(&comment) {
        match event {
            Event::Text(text) => assert!(!text.contains(['@', '#']) && !text.contains("x.example"), "{text}"),
            Event::Html(html) | Event::InlineHtml(html) => {
                assert!(html.contains("details>") && !html.contains("img"), "{html}")
            }
            Event::Start(tag) => assert!(!matches!(tag, Tag::Link { .. } | Tag::Image { .. })),
            _ => {}
        }
    }
}

#[test]
fn an_unverified_branch_says_what_changed_and_what_to_run() {
    let shop = Shop::new();
    let id = shop.tested_fee().commit("Raise the fee").save();
    shop.change(TAX, "20", "25");
    shop.commit("Raise the tax");
    let [tip, tested] = ["HEAD", "HEAD~1"].map(|name| shop.git(&["rev-parse", "--short=7", name]));
    let expected = format!(
        "UNVERIFIED  `main..HEAD`: 2 commits, 1 session.
Code changed after the last passing test run.
1 commit has no session: `{tip}`.

  Tests: `pytest -q` passed (4 tests), at `{tested}`.
  Changed after that test run, outside any session: `src/tax.py`.

To settle it, run:
  sayso verify add -- pytest -q && sayso verify

{tip} no session Raise the tax
{tested} {id} Raise the fee"
    );
    let words =
        |text: &str| text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ")).collect::<Vec<_>>();
    assert_eq!(words(&shop.printed(&[])), words(&expected));
    for lang in ["ja", "ko"] {
        let comment = shop.printed(&["--md", "--lang", lang]);
        assert!(comment.contains("`src/tax.py`") && !comment.contains("Code changed"), "{comment}");
    }
}
