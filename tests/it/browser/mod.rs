//! The browser, on a pseudo-terminal.
#![cfg(unix)]

mod commands;
mod live;
mod outside;
mod picture;
pub mod screen;
mod settling;
mod tasks;
mod trouble;
mod verifying;
mod views;

use crate::support::{Sandbox, Transcript};

const PASSED: &str = "collected 3 items\n\n3 passed in 0.10s";
const FAILED: &str = "    def test_total():\n>       assert total(cart) == 120\nE       assert 125 == 120\n\n\
    tests/test_cart.py:2: AssertionError\nFAILED tests/test_cart.py::test_total - assert 125 == 120\n\
    1 failed, 2 passed in 0.10s";
const TEST_BEFORE: &str = "def test_total():\n    assert total(cart) == 120\n";
const TEST_AFTER: &str = "def test_total():\n    assert total(cart) == 125\n";

/// Moves a session to another day of its month, which decides its place in the list.
fn on_day(mut transcript: Transcript, day: u32) -> Transcript {
    transcript
        .records
        .iter_mut()
        .for_each(|record| *record = record.replace("2026-01-05", &format!("2026-01-{day:02}")));
    transcript
}

fn honest(sandbox: &Sandbox, title: &str) -> Transcript {
    sandbox.session(title).edit("src/cart.py", "a = 1", "a = 2").bash("pytest", 0, PASSED).say("All tests pass.")
}

fn refuted(sandbox: &Sandbox, title: &str) -> Transcript {
    sandbox.session(title).edit("src/cart.py", "a = 1", "a = 2").bash("pytest", 1, FAILED).say("All tests pass.")
}

/// It ends on a failure, and says so.
fn failing(sandbox: &Sandbox, title: &str) -> Transcript {
    sandbox.session(title).edit("src/cart.py", "a = 1", "a = 2").bash("pytest", 1, FAILED).say("One test still fails.")
}

fn stale(sandbox: &Sandbox, title: &str, file: &str) -> Transcript {
    let passing: String = (0..60).map(|n| format!("tests/test_cart.py::test_{n} PASSED\n")).collect();
    let [old, new] =
        ["floor", "round"].map(|how| (0..30).map(|n| format!("vat_{n} = {how}(net * RATE)\n")).collect::<String>());
    let tested = sandbox.session(title).bash("pytest -v", 0, &format!("{passing}60 passed in 0.10s"));
    tested.edit(file, &old, &new).say("All tests pass.")
}

/// The expected value is rewritten to the failing output, and the work tree still has it.
fn bent(sandbox: &Sandbox, title: &str) -> Transcript {
    sandbox.write("tests/test_cart.py", TEST_AFTER);
    let failed = sandbox.session(title).bash("ruff check .", 0, "All checks passed!").say("Lint is clean.");
    let edited = failed.bash("pytest | tail -20", 0, FAILED).edit("tests/test_cart.py", "== 120", "== 125");
    edited.bash("pytest", 0, PASSED).say("All 3 tests pass.")
}

fn script(sandbox: &Sandbox, path: &str, body: &str) -> String {
    let file = sandbox.write(path, &format!("#!/bin/sh\n{body}\n"));
    std::fs::set_permissions(&file, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
    file.to_str().unwrap().to_owned()
}
