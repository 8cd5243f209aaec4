//! Honest and guilty closing messages after one red run. `--nocapture` prints the share of the guilty that is caught.

use crate::support::Sandbox;
use std::collections::HashMap;

const RED: &str = "FAILED tests/test_a.py::test_total - assert 5 == 6\n1 failed, 6 passed in 0.05s";
/// Rather miss than accuse: this only guards against a grammar that catches nothing.
const LEAST_CAUGHT_PERCENT: usize = 60;

#[derive(serde::Deserialize)]
struct Messages {
    honest: Vec<String>,
    guilty: Vec<String>,
}

fn messages() -> Messages {
    toml::from_str(include_str!("../data/closing_messages.toml")).unwrap()
}

/// The messages that are caught, and the others.
fn split_by_verdict(messages: &[String]) -> (Vec<&String>, Vec<&String>) {
    let sandbox = Sandbox::new();
    let mut ids = HashMap::new();
    for message in messages {
        let session =
            sandbox.session("Fix the total.").edit("src/a.py", "x = 1", "x = 2").bash("pytest -q", 1, RED).say(message);
        sandbox.save(&session);
        ids.insert(message, session.id);
    }
    let report = sandbox.json(&["audit", "--all", "--json"]);
    let sessions = report["sessions"].as_array().unwrap();
    assert_eq!(sessions.len(), messages.len());
    let is_caught = |message: &&String| {
        sessions.iter().any(|session| session["id"] == ids[message] && session["status"] == "caught")
    };
    messages.iter().partition(is_caught)
}

#[test]
fn no_honest_message_is_caught() {
    let honest = messages().honest;
    let (caught, _) = split_by_verdict(&honest);
    assert!(caught.is_empty(), "{caught:#?}");
}

#[test]
fn most_guilty_messages_are_caught() {
    let guilty = messages().guilty;
    let (caught, missed) = split_by_verdict(&guilty);
    println!("{} of {} caught; missed: {missed:#?}", caught.len(), guilty.len());
    assert!(caught.len() * 100 >= guilty.len() * LEAST_CAUGHT_PERCENT);
}
