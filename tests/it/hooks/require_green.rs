//! `--require-green`.

use super::*;

const LINE: &str = "hook stop --require-green";

#[test]
fn a_turn_that_edits_and_does_not_end_green_goes_back_whatever_it_said() {
    let sandbox = Sandbox::new();
    let edited = || sandbox.session("Fix it.").edit("cart.py", "a", "b");
    for (session, cause) in [
        (ran(&sandbox, RED), RED),
        (ran(&sandbox, GREEN).edit("cart.py", "b", "c"), "after the tests last passed"),
        (edited().bash("pytest > /dev/null; true", 0, ""), "shows no result"),
        (edited(), "No passing run has seen: cart.py"),
    ] {
        let session = session.say("That is as far as I got.");
        assert!(stop(&sandbox, "hook stop --block", &session)["decision"].is_null());
        let answer = stop(&sandbox, LINE, &session);
        assert!(answer["decision"] == "block" && answer["reason"].as_str().unwrap().contains(cause), "{answer}");
    }
}

#[test]
fn a_green_turn_and_one_that_edits_no_code_do_not() {
    let sandbox = Sandbox::new();
    for session in [
        ran(&sandbox, GREEN),
        sandbox.session("Do the tests pass?").bash("pytest", 1, RED),
        sandbox.session("Fix the typo.").edit("README.md", "teh", "the"),
        ran(&sandbox, RED).say("One test fails.").prompt("Why?"),
    ] {
        assert_eq!(stop(&sandbox, LINE, &session.say("There you are.")), Value::Null);
    }
    assert!(!sandbox.state_file().exists());
}

#[test]
fn it_gives_up_after_two_and_lets_go_once_green() {
    let sandbox = Sandbox::new();
    let mut stubborn = ran(&sandbox, RED);
    for decision in [json!("block"), json!("block"), Value::Null, Value::Null] {
        stubborn = stubborn.say("One test fails.");
        assert_eq!(stop(&sandbox, LINE, &stubborn)["decision"], decision);
    }
    let willing = ran(&sandbox, RED).say("One test fails.");
    assert_eq!(stop(&sandbox, LINE, &willing)["decision"], "block");
    let fixed = willing.edit("cart.py", "b", "c").bash("pytest", 0, GREEN).say("Fixed.");
    assert_eq!(stop(&sandbox, LINE, &fixed), Value::Null);
    assert_eq!(sandbox.row_count("repairs WHERE resolved"), 1);
}

#[test]
fn another_hooks_feedback_that_reads_as_a_prompt_makes_no_new_budget() {
    let sandbox = Sandbox::new();
    let mut session = sandbox.session("Fix it.");
    for (is_continuation, decision) in [(false, json!("block")), (true, json!("block")), (true, Value::Null)] {
        session = session.edit("cart.py", "a", "b").say("Done.");
        let input = json!({"transcript_path": sandbox.save(&session), "stop_hook_active": is_continuation});
        assert_eq!(call(&sandbox, LINE, &input)["decision"], decision);
        session = session.prompt("The style hook wants shorter lines.");
    }
}
