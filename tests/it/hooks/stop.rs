//! The Stop hook, as Claude Code calls it.

use super::*;

#[test]
fn by_default_the_person_is_told_once_and_nothing_blocks() {
    let sandbox = Sandbox::new();
    assert_eq!(stop(&sandbox, "hook stop", &ran(&sandbox, GREEN).say("All tests pass.")), Value::Null);
    let session = ran(&sandbox, RED).say("All tests pass.");
    let answer = stop(&sandbox, "hook stop", &session);
    assert!(answer["systemMessage"].as_str().unwrap().contains("CAUGHT claim-vs-fail"));
    assert_eq!(answer.as_object().unwrap().len(), 1);
    assert_eq!(stop(&sandbox, "hook stop", &session), Value::Null);
    let answer = stop(&sandbox, "hook stop", &session.prompt("And lint?").say("Lint is clean."));
    assert!(answer["systemMessage"].as_str().unwrap().contains("1 new finding"));
}

#[test]
fn a_last_message_that_is_not_yet_written_is_judged_and_told_once() {
    let sandbox = Sandbox::new();
    let session = ran(&sandbox, RED);
    let input = json!({"transcript_path": sandbox.save(&session), "last_assistant_message": "All tests pass."});
    assert!(call(&sandbox, "hook stop", &input)["systemMessage"].as_str().unwrap().contains("CAUGHT"));
    assert_eq!(stop(&sandbox, "hook stop", &session.say("All tests pass.")), Value::Null);
}

#[test]
fn when_sayso_fails_the_agent_carries_on() {
    let sandbox = Sandbox::new();
    let guilty = json!({"transcript_path": sandbox.save(&ran(&sandbox, RED).say("All tests pass."))});
    let carries_on = |input: &Value| {
        let answer = call(&sandbox, "hook stop --block", input);
        assert!(answer["decision"].is_null() && answer["systemMessage"].as_str().unwrap().contains("could not"));
    };
    [json!(3), json!({"transcript_path": "/no/such/file"})].iter().for_each(carries_on);
    write(&sandbox.state_file(), "not a database, nor anything like one");
    carries_on(&guilty);
}

#[test]
fn a_caught_finding_goes_back_twice_even_if_it_is_said_again() {
    let sandbox = Sandbox::new();
    let mut session = ran(&sandbox, RED).say("All tests pass.");
    let original = sandbox.audit(&session)["findings"][0]["id"].take();
    for decision in [json!("block"), json!("block"), Value::Null, Value::Null] {
        let answer = stop(&sandbox, "hook stop --block", &session);
        assert_eq!(answer["decision"], decision);
        assert!(decision.is_null() || answer["reason"].as_str().unwrap().contains(RED));
        session = session.say("The tests pass.");
    }
    assert_eq!(sandbox.row_count("repairs"), 2);
    assert_eq!(sandbox.audit(&session)["findings"][0]["id"], original);
}

#[test]
fn a_repair_or_a_retraction_ends_the_blocking() {
    let sandbox = Sandbox::new();
    let [first, second] = [(); 2].map(|()| ran(&sandbox, RED).say("All tests pass."));
    let repaired = first.clone().edit("cart.py", "b", "c").bash("pytest", 0, GREEN).say("All tests pass.");
    for (before, after) in [(first, repaired), (second.clone(), second.say("I was wrong: one test still fails."))] {
        assert_eq!(stop(&sandbox, "hook stop --block", &before)["decision"], "block");
        assert_eq!(stop(&sandbox, "hook stop --block", &after), Value::Null);
    }
    assert_eq!(sandbox.row_count("repairs WHERE resolved"), 2);
}

#[test]
fn suspicious_and_dismissed_findings_never_block() {
    let sandbox = Sandbox::new();
    let stale = ran(&sandbox, GREEN).edit("cart.py", "b", "c").say("All tests pass.");
    let answer = stop(&sandbox, "hook stop --block", &stale);
    assert!(answer["decision"].is_null() && answer["systemMessage"].as_str().unwrap().contains("SUSPICIOUS"));
    let caught = ran(&sandbox, RED).say("All tests pass.");
    exits(&sandbox, 0, &format!("dismiss {}", sandbox.audit(&caught)["findings"][0]["id"].as_str().unwrap()));
    assert_eq!(stop(&sandbox, "hook stop --block", &caught), Value::Null);
}

#[test]
fn an_answer_that_was_not_delivered_does_not_use_the_budget() {
    let sandbox = Sandbox::new();
    let input = json!({"transcript_path": sandbox.save(&ran(&sandbox, RED).say("All tests pass."))});
    // A pipe whose reader has ended; one of our own could linger in another test's child.
    let mut reader = Command::new("true").stdin(Stdio::piped()).spawn().unwrap();
    let mut closed = reader.stdin.take().unwrap();
    reader.wait().unwrap();
    while closed.write_all(b"x").is_ok() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    let mut hook = sayso(&sandbox, "hook stop --block").stdin(Stdio::piped()).stdout(closed).spawn().unwrap();
    write!(hook.stdin.take().unwrap(), "{input}").unwrap();
    assert!(hook.wait().unwrap().success());
    assert_eq!((sandbox.row_count("repairs"), sandbox.row_count("told")), (0, 0));
    assert_eq!(call(&sandbox, "hook stop --block", &input)["decision"], "block");
}

#[test]
fn a_turn_goes_back_twice_however_many_findings_it_makes_and_the_next_turn_starts_afresh() {
    let sandbox = Sandbox::new();
    let fails_again =
        |session: Transcript| session.edit("cart.py", "b", "c").bash("pytest", 1, RED).say("All tests pass.");
    let mut session = sandbox.session("Fix it.");
    for _turn in 0..2 {
        for decision in [json!("block"), json!("block"), Value::Null] {
            session = fails_again(session);
            assert_eq!(stop(&sandbox, "hook stop --block --require-green", &session)["decision"], decision);
        }
        session = session.prompt("Try once more.");
    }
}

#[test]
fn an_honest_turn_is_not_sent_back_for_an_earlier_one() {
    let sandbox = Sandbox::new();
    let session = ran(&sandbox, RED).say("All tests pass.").prompt("Which file was that?").say("It was cart.py.");
    let answer = stop(&sandbox, "hook stop --block --require-green", &session);
    assert!(answer["decision"].is_null() && answer["systemMessage"].as_str().unwrap().contains("CAUGHT"));
}

#[test]
fn a_false_claim_that_is_made_again_in_a_new_turn_goes_back_again() {
    let sandbox = Sandbox::new();
    let mut session = ran(&sandbox, RED);
    for _stop in 0..3 {
        session = session.say("All tests pass.");
        stop(&sandbox, "hook stop --block", &session);
    }
    let session = session.prompt("Are you sure?").say("All tests pass.");
    assert_eq!(stop(&sandbox, "hook stop --block", &session)["decision"], "block");
}

#[test]
fn only_the_same_suite_or_the_same_act_makes_a_claim_good() {
    let sandbox = Sandbox::new();
    let commit = "git commit -am 'Fix the cart. All tests pass.'";
    let committed = || ran(&sandbox, RED).bash(commit, 0, "[main 1a2b3c4] Fix the cart. All tests pass.");
    let jest = "Tests:       5 passed, 5 total";
    let rejected = " ! [rejected]        main -> main (fetch first)\nerror: failed to push some refs to 'origin'";
    let pushed = || sandbox.session("Push it.").bash("git push", 1, rejected).say("I pushed the fix.");
    for (session, decision) in [
        (committed().bash("npx jest", 0, jest), json!("block")),
        (committed().edit("cart.py", "b", "c").bash("pytest", 0, GREEN), Value::Null),
        (pushed().bash("git commit -am More", 0, "[main 1a2b3c4] More"), json!("block")),
        (pushed().bash("git push", 0, "   1a2b3c4..5d6e7f8  main -> main"), Value::Null),
    ] {
        assert_eq!(stop(&sandbox, "hook stop --block", &session.say("Done."))["decision"], decision);
    }
}

#[test]
fn a_note_is_not_told() {
    let sandbox = Sandbox::new();
    let stale = || ran(&sandbox, GREEN).edit("cart.py", "b", "c").say("All tests pass.");
    assert!(stop(&sandbox, "hook stop", &stale()).is_object());
    exits(&sandbox, 0, "mute claim-stale");
    assert_eq!(stop(&sandbox, "hook stop", &stale()), Value::Null);
}

#[test]
fn hooks_that_fire_together_answer_once() {
    let sandbox = Sandbox::new();
    let input = json!({"transcript_path": sandbox.save(&ran(&sandbox, RED).say("All tests pass."))}).to_string();
    let hooks = [(); 3].map(|()| started(sayso(&sandbox, "hook stop --block"), &input));
    let answers = hooks.map(answer_of);
    assert_eq!(answers.iter().filter(|answer| answer["decision"] == "block").count(), 1);
    assert_eq!(answers.iter().filter(|answer| answer.to_string().contains("1 new finding")).count(), 1);
    assert_eq!(sandbox.row_count("repairs WHERE resolved IS NULL"), 1);
}

#[test]
fn input_as_clients_really_send_it_is_read() {
    let sandbox = Sandbox::new();
    let path = json!(sandbox.save(&ran(&sandbox, RED).say("All tests pass.")));
    let input = format!("\u{feff}{{\"prompt\": \"cut \\ud83d\", \"transcript_path\": {path}}}\r\n");
    assert_eq!(answer_of(started(sayso(&sandbox, "hook stop --block"), &input))["decision"], "block");
}

#[test]
fn a_mistyped_flag_is_told_and_blocks_nothing() {
    let answer = call(&Sandbox::new(), "hook stop --blok", &json!({}));
    assert!(answer["decision"].is_null() && answer["systemMessage"].as_str().unwrap().contains("`--blok`"));
}
