//! The branch in the browser.

use super::*;
use crate::browser::screen::{ESC, Screen};

#[test]
fn the_pane_shows_each_commit_beside_its_evidence_and_verifies_the_tip() {
    let shop = Shop::new();
    shop.tested_fee().commit("Charge more").save();
    shop.change(TAX, "20", "25");
    shop.commit("Raise the tax");
    let script = crate::support::write(&shop.sandbox.home.join("check.sh"), "grep -q 25 src/tax.py\n");
    shop.sandbox.sayso(&["verify", "add", "--kind", "test", "--", "sh", script.to_str().unwrap()]);

    let mut screen = Screen::open(&shop.sandbox);
    screen.see("Raise the fee").press("B").see("UNVERIFIED  `main..HEAD`").see("Press r to verify the tip now.");
    let text = screen.text();
    let beside =
        |left: &str, right: &str| text.lines().any(|line| line.find(left) < line.find(right) && line.contains(left));
    assert!(beside("Charge more", "Raise the fee") && beside("session-", "`pytest -q` passed (4 tests)"), "{text}");
    screen.press("r").see("passed (exit 0)").press(ESC).see("The tests passed on the tip's code.");
}
