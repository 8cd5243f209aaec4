//! The made-up history, judged by the real engine.

use crate::support::{Sandbox, findings, write};
use serde_json::Value;
use std::collections::BTreeSet;

fn sessions(sandbox: &Sandbox) -> Vec<Value> {
    serde_json::from_value(sandbox.json(&["demo", "--json"])["sessions"].take()).unwrap()
}

#[test]
fn it_fires_every_check_among_backed_claims_and_three_agents() {
    let sessions = sessions(&Sandbox::new());
    let all = |list: &str, field: &str| -> BTreeSet<String> {
        let items = sessions.iter().flat_map(|session| session[list].as_array().unwrap());
        items.map(|item| item[field].as_str().unwrap().to_owned()).collect()
    };
    assert_eq!(all("findings", "check").len(), 17, "{:?}", all("findings", "check"));
    assert_eq!(Vec::from_iter(all("claims", "verdict")), ["backed", "caught", "suspicious"]);
    assert!(sessions.iter().any(|session| findings(session) == ["claim-vs-fail caught"]));
    let statuses: BTreeSet<_> = sessions.iter().map(|session| session["status"].as_str().unwrap()).collect();
    assert_eq!(Vec::from_iter(statuses), ["backed", "caught", "failing", "quiet", "suspicious", "unverified"]);
    let agents: BTreeSet<_> = sessions.iter().map(|session| session["agent"].as_str().unwrap()).collect();
    assert_eq!(Vec::from_iter(agents), ["claude-code", "codex", "copilot"]);
    assert!(sessions.iter().all(|session| session["warnings"] == serde_json::json!([])));
}

#[test]
fn the_newest_session_has_a_true_claim_that_rests_on_a_caught_edit() {
    let newest = &sessions(&Sandbox::new())[0];
    assert_eq!(findings(newest), ["hardcoded-expected caught", "claim-stale suspicious"]);
    let output = newest["findings"][0]["evidence"][1]["text"].as_str().unwrap();
    let (cause, summary) = output.split_once("\n⋯\n").expect(output);
    assert!(cause.ends_with("Expected: 120\n    Received: 125") && summary.contains("1 failed"), "{output}");
    let claim = &newest["claims"][1];
    assert_eq!((&claim["verdict"], &claim["only_after"]), (&"backed".into(), &newest["findings"][0]["id"]));
}

#[test]
fn its_json_is_always_the_same_whatever_the_user_has() {
    let (plain, lived_in) = (Sandbox::new(), Sandbox::new());
    lived_in.save(&lived_in.session("my own work").say("All tests pass."));
    write(&lived_in.state.join("config.toml"), "not toml");
    let outputs = [&plain, &lived_in].map(|sandbox| sandbox.sayso(&["demo", "--json"]));
    assert!(outputs[0].status.success());
    assert_eq!(outputs[0], outputs[1]);
    assert!(!plain.state.exists());
    assert_eq!(plain.home.read_dir().unwrap().count(), 0);
}
