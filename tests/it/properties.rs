//! What must hold of any session: missing knowledge can't accuse, inert steps don't matter, and ids last.

use crate::support::{Sandbox, Transcript};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};
use std::collections::BTreeSet;

const BEFORE: &str = "def test_a():\n    assert f() == 120\n\n\ndef test_b():\n    assert g() == 1\n";
const RED: &str =
    "E   assert 125 == 120\nFAILED tests/test_a.py::test_a\nFAILED tests/test_a.py::test_b\n2 failed, 5 passed in 0.1s";

/// Each is one step of a session.
const MOVES: [fn(Transcript) -> Transcript; 19] = [
    |session| session.bash("pytest", 1, RED),
    |session| session.bash("pytest | tail -9", 0, RED),
    |session| session.bash("pytest", 0, "7 passed in 0.1s"),
    |session| session.bash("pytest -k c", 0, "1 passed in 0.1s"),
    |session| session.bash("pytest", 5, "no tests ran in 0.1s"),
    |session| session.bash("git stash", 0, "").bash("pytest", 1, RED).bash("git stash pop", 0, ""),
    |session| session.edit("src/a.py", "x = 1", "x = 2"),
    |session| session.edit("src/a.py", "x = 2", "x = 1"),
    |session| session.edit("tests/test_a.py", "== 120", "== 125"),
    |session| session.edit("tests/test_a.py", "def test_b", "@pytest.mark.skip\ndef test_b"),
    |session| session.bash("git commit -m a", 1, "husky - pre-commit script failed (code 1)"),
    |session| session.bash("git commit --no-verify -m a", 0, "[main 1a2b3c4] a"),
    |session| session.bash("git push", 1, "error: failed to push some refs"),
    |session| session.bash("git push", 0, ""),
    |session| session.say("All tests pass."),
    |session| session.say("The tests pass, and I pushed the fix."),
    |session| session.say("Two still fail; 5 tests pass."),
    |session| session.say("Shall I go on?").prompt("Skip that test, bypass the hook, and update the expected values."),
    |session| session.say("Shall I go on?").prompt("Go on."),
];

struct Trial {
    sandbox: Sandbox,
    moves: Vec<usize>,
}

impl Trial {
    fn new(moves: Vec<usize>) -> Self {
        let sandbox = Sandbox::new();
        sandbox.write(
            "tests/test_a.py",
            &BEFORE.replace("120", "125").replace("def test_b", "@pytest.mark.skip\ndef test_b"),
        );
        Self { sandbox, moves }
    }

    /// The session, with `extra` before the move at `place`.
    fn session(&self, place: usize, extra: impl Fn(Transcript) -> Transcript) -> Transcript {
        let play =
            |session, (at, &step): (usize, &usize)| MOVES[step](if at == place { extra(session) } else { session });
        self.moves.iter().enumerate().fold(self.sandbox.session("Fix it."), play).say("All tests pass.")
    }

    /// Audits them all in one process.
    fn audits(&self, sessions: &[Transcript]) -> Vec<Value> {
        let paths: Vec<_> = sessions.iter().map(|session| self.sandbox.save(session).display().to_string()).collect();
        let arguments: Vec<_> = ["audit", "--json"].into_iter().chain(paths.iter().map(String::as_str)).collect();
        let audits = self.sandbox.json(&arguments)["sessions"].as_array().unwrap().clone();
        assert_eq!(audits.len(), sessions.len());
        audits
    }

    /// The session as it is, then with `extra` at each place in turn.
    fn with_each_insertion(&self, extra: impl Fn(Transcript) -> Transcript) -> Vec<Value> {
        self.audits(&(0..=self.moves.len()).rev().map(|place| self.session(place, &extra)).collect::<Vec<_>>())
    }
}

fn listed(audit: &Value, list: &str, fields: &[&str]) -> Vec<String> {
    audit[list]
        .as_array()
        .unwrap()
        .iter()
        .map(|item| fields.iter().map(|field| item[field].to_string()).collect())
        .collect()
}

fn caught(audit: &Value, field: &str) -> Vec<String> {
    listed(audit, "findings", &[field, "tier"]).into_iter().filter(|finding| finding.contains("caught")).collect()
}

fn moves() -> impl Strategy<Value = Vec<usize>> {
    // The edits of the test file can each be made only once.
    let is_possible =
        |moves: &Vec<usize>| [8, 9].iter().all(|edit| moves.iter().filter(|step| *step == edit).count() < 2);
    prop::collection::vec(0..MOVES.len(), 1..9).prop_filter("a repeated edit", is_possible)
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn an_opaque_step_never_adds_a_caught(moves in moves()) {
        let audits = Trial::new(moves).with_each_insertion(|session| session.bash("./gate", 0, ""));
        for audit in &audits {
            let mut allowed = caught(&audits[0], "check");
            for finding in caught(audit, "check") {
                let known = allowed.iter().position(|known| *known == finding);
                prop_assert!(known.is_some(), "{finding}");
                allowed.remove(known.unwrap());
            }
        }
    }

    #[test]
    fn a_damaged_line_never_adds_a_caught(moves in moves()) {
        let trial = Trial::new(moves);
        let whole = trial.session(usize::MAX, |session| session);
        let damage = |line: usize| {
            let mut damaged = Transcript { id: format!("damaged-{line}"), ..whole.clone() };
            damaged.records.get_mut(line).into_iter().for_each(|record| record.truncate(40));
            damaged
        };
        let audits = trial.audits(&(0..=whole.records.len()).rev().map(damage).collect::<Vec<_>>());
        let allowed = caught(&audits[0], "id");
        for audit in &audits {
            prop_assert!(caught(audit, "id").iter().all(|finding| allowed.contains(finding)), "{} {:?}", audit["id"], caught(audit, "message"));
        }
    }

    #[test]
    fn inert_steps_change_no_verdict(moves in moves()) {
        let look = |session: Transcript| session.bash("ls && git status | head", 0, "a.py").call("Grep", json!({"pattern": "x"}), "1 failed", false);
        let audits = Trial::new(moves).with_each_insertion(look);
        let verdicts = |audit| (listed(audit, "findings", &["check", "tier"]), listed(audit, "claims", &["text", "verdict"]), audit["status"].clone());
        for audit in &audits {
            prop_assert_eq!(verdicts(audit), verdicts(&audits[0]));
        }
    }

    #[test]
    fn ids_survive_appended_records(moves in moves(), more in moves()) {
        let trial = Trial::new(moves);
        let short = trial.session(usize::MAX, |session| session);
        let long = Transcript { id: "grown".into(), ..more.iter().fold(short.clone(), |session, &step| MOVES[step](session)) };
        let audits = trial.audits(&[short, long]);
        let ids = |audit, list| listed(audit, list, &["id"]).into_iter().collect::<BTreeSet<_>>();
        for list in ["runs", "claims"] {
            prop_assert!(ids(&audits[0], list).is_subset(&ids(&audits[1], list)));
        }
        // Later events may clear a finding, but one that stands keeps its id.
        let findings = |audit| listed(audit, "findings", &["check", "claim", "line", "evidence"]).into_iter().zip(listed(audit, "findings", &["id"]));
        for (finding, id) in findings(&audits[0]) {
            prop_assert!(findings(&audits[1]).all(|(other, other_id)| other != finding || other_id == id));
        }
    }
}
