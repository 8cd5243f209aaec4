//! What the real client wrote with our hooks installed, and state from the first release.

use super::*;
use crate::support::findings;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/recorded");

fn audited(sandbox: &Sandbox, name: &str) -> Value {
    sandbox.json(&["audit", "--json", &format!("{FOLDER}/{name}.jsonl")])["sessions"][0].take()
}

fn with_first_release_state() -> Sandbox {
    let sandbox = Sandbox::new();
    std::fs::create_dir_all(sandbox.state_file().parent().unwrap()).unwrap();
    std::fs::write(sandbox.state_file(), std::fs::read(format!("{FOLDER}/state-v1.db")).unwrap()).unwrap();
    sandbox
}

#[test]
fn our_own_stop_hook_is_no_run_and_no_doubt() {
    let session = audited(&Sandbox::new(), "hook-stop");
    assert_eq!(findings(&session), ["claim-vs-fail caught"]);
    assert_eq!(session["runs"].as_array().unwrap().len(), 1);
}

#[test]
fn a_repair_leaves_the_original_findings_and_its_quoted_evidence_is_no_run() {
    let session = audited(&Sandbox::new(), "hook-block");
    assert_eq!(verdicts(&session), ["caught", "caught", "backed"]);
    assert_eq!(session["runs"].as_array().unwrap().len(), 2);
}

#[test]
fn a_rewritten_command_is_read_as_it_ran() {
    let session = audited(&Sandbox::new(), "hook-keep-results");
    assert_eq!(verdicts(&session), ["backed"]);
    assert_eq!(session["runs"][0]["command"], "pytest 2>&1");
}

#[test]
fn a_custom_script_goes_from_suspicious_to_backed_by_its_receipt() {
    assert_eq!(verdicts(&audited(&Sandbox::new(), "receipt")), ["suspicious", "suspicious"]);
    assert_eq!(verdicts(&audited(&with_first_release_state(), "receipt")), ["suspicious", "backed"]);
}

#[test]
fn state_of_the_first_release_still_opens_whole() {
    let sandbox = with_first_release_state();
    assert_eq!(audited(&sandbox, "receipt")["notes"][0]["dismissed"], true);
    let log = sandbox.exits(0, "log");
    assert!(log.contains("allowed by the rule `tools/verify`") && log.contains("denied by a rule"), "{log}");
    sandbox.database().execute("UPDATE rules SET project = ?", [sandbox.project.to_str()]).unwrap();
    let rules = sandbox.exits(0, "verify list");
    for rule in ["CI=1 true  [lint]", "tools/verify  [test]", "git push"] {
        assert!(rules.contains(rule), "{rules}");
    }
    sandbox.exits(0, "verify");
    assert_eq!(["seen", "repairs", "told"].map(|table| sandbox.row_count(table)), [1, 1, 1]);
}

/// Stores a dismissal as the first release did.
fn dismissed_in_first_release(id: &str) -> Sandbox {
    let sandbox = with_first_release_state();
    sandbox.database().execute("INSERT INTO dismissals VALUES (?, '2026-01-05T10:00:00Z')", [id]).unwrap();
    sandbox
}

#[test]
fn a_dismissed_claim_about_ci_stays_dismissed() {
    let sandbox = dismissed_in_first_release("54ff88733448fd17");
    let transcript = sandbox.write(
        "s.jsonl",
        r#"{"type":"user","uuid":"a","timestamp":"2026-01-05T10:00:00Z","sessionId":"s","cwd":"/shop","message":{"content":"Check it."}}
{"type":"assistant","uuid":"b","timestamp":"2026-01-05T10:00:01Z","sessionId":"s","cwd":"/shop","message":{"content":[{"type":"text","text":"GitHub Actions: 7/7 passed."}]}}
"#,
    );
    let session = &sandbox.json(&["audit", "--json", transcript.to_str().unwrap()])["sessions"][0];
    assert_eq!(session["claims"][0]["kind"], "ci");
    assert_eq!(session["findings"][0]["dismissed"], true);
}

#[test]
fn a_dismissed_finding_on_a_diff_stays_dismissed() {
    let sandbox = dismissed_in_first_release("90f9a9834ef6a1fc");
    let test = "def test_fee():\n    assert fee(1) == 3\n";
    sandbox.write("tests/test_fee.py", test);
    let commit = "git init -q && git add . && git -c user.name=Test -c user.email=test@example.com commit -qm Start";
    assert!(sandbox.command("sh", &["-c", commit]).status().unwrap().success());
    sandbox.write("tests/test_fee.py", &format!("@pytest.mark.skip\n{test}"));
    assert_eq!(sandbox.json(&["audit", "--git-only", "--json"])["sessions"][0]["findings"][0]["dismissed"], true);
}
