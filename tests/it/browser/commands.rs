//! `search`, `open`, `mute` and `dismiss`.

use super::screen::Screen;
use super::*;
use serde_json::Value;

fn printed(sandbox: &Sandbox, arguments: &[&str], status: i32) -> String {
    let output = sandbox.sayso(arguments);
    assert_eq!(output.status.code(), Some(status), "{output:?}");
    String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
}

/// Each match as `session kind`.
fn matches(sandbox: &Sandbox, text: &str) -> Vec<String> {
    let outline = |found: &Value| format!("{} {}", found["session"].as_str().unwrap(), found["kind"].as_str().unwrap());
    sandbox.json(&["search", text, "--json"])["matches"].as_array().unwrap().iter().map(outline).collect()
}

fn finding_id(audit: &Value) -> String {
    audit["findings"][0]["id"].as_str().unwrap().to_owned()
}

#[test]
fn search_finds_each_kind_of_text_and_puts_failures_first() {
    let sandbox = Sandbox::new();
    let red = on_day(failing(&sandbox, "Fix the rounding"), 1);
    let green = sandbox.session("Tidy up").prompt("端数を\"直して\"").bash("pytest -k test_total", 0, PASSED);
    let green =
        green.bash("gh pr create --fill", 0, "https://example.com/acme/shop/pull/41").say("It is up for Review.");
    for session in [&red, &green] {
        sandbox.save(session);
    }
    let only = |session: &Transcript, kind| [format!("{} {kind}", session.id)];
    assert_eq!(matches(&sandbox, "test_total"), [only(&red, "failure"), only(&green, "command")].concat());
    assert_eq!(matches(&sandbox, "端数を\"直"), only(&green, "prompt"));
    assert_eq!(matches(&sandbox, "UP for review"), only(&green, "message"));
    assert_eq!(matches(&sandbox, "#41"), only(&green, "pull-request"));
    assert!(matches(&sandbox, &red.id).contains(&only(&red, "session")[0]));
    assert!(printed(&sandbox, &["search", "assert", "125"], 0).contains(&format!("sayso open {}", red.id)));
    assert!(printed(&sandbox, &["search", "absent words"], 1).contains("No match in 2 sessions"));
}

#[test]
fn search_finds_what_was_written_and_output_that_came_late_or_in_colour() {
    let sandbox = Sandbox::new();
    let started = "Command running in background with ID: b1";
    let polled = "<status>completed</status><exit_code>0</exit_code><output>listening on 4000</output>";
    let session = sandbox.session("Serve").edit("app.py", "port = 1", "port = chosen_port").bash("./serve", 0, started);
    let session = session.call("TaskOutput", serde_json::json!({"task_id": "b1"}), polled, false);
    let session = session.bash("./status", 0, "all \u{1b}[32mhealthy\u{1b}[0m now").bash("pytest", 1, FAILED);
    sandbox.save(&session.edit("app.py", "port", "test_total = 1"));
    let kinds = |text| matches(&sandbox, text).iter().map(|it| it.rsplit(' ').next().unwrap().to_owned()).collect();
    let found: [Vec<_>; 4] = ["chosen_port", "listening on", "all healthy now", "test_total"].map(kinds);
    assert_eq!(found, [&["edit"][..], &["output"], &["output"], &["failure", "edit"]]);
}

#[test]
fn search_reads_side_files_and_neither_shows_nor_confirms_a_secret() {
    let sandbox = Sandbox::new();
    let note = "<persisted-output>\nOutput too large. Full output saved to: /x/out.txt\n";
    let file = sandbox.save(&sandbox.session("Deploy").bash("./deploy", 0, note));
    let output = "uploading with ghp_0123456789abcdefABCD0123456789abcdef now";
    crate::support::write(&file.with_extension("").join("tool-results/out.txt"), output);
    assert!(printed(&sandbox, &["search", "uploading"], 0).contains("uploading with *** now"));
    printed(&sandbox, &["search", "ghp_0123"], 1);
}

#[test]
fn open_goes_to_a_session_or_a_finding_by_a_prefix() {
    let sandbox = Sandbox::new();
    sandbox.save(&refuted(&sandbox, "Fix the rounding"));
    let id = finding_id(&sandbox.audit(&stale(&sandbox, "Round the tax", "src/tax.py")));
    let calm = honest(&sandbox, "Rename the basket");
    sandbox.save(&calm);
    Screen::start(&sandbox, (120, 36), &["open", &id[..6]], &[]).select("Round the tax").see("▸? SUSPICIOUS");
    Screen::start(&sandbox, (120, 36), &["open", &calm.id], &[]).see("● watching").select("Rename the basket");
    assert!(printed(&sandbox, &["open", "session-"], 2).contains("3 ids start with"));
    assert!(printed(&sandbox, &["open", "zz"], 2).contains("no session or finding"));
}

#[test]
fn a_mute_makes_notes_in_this_repository_only_and_leaves_caught_alone() {
    let sandbox = Sandbox::new();
    let (own, caught) = (stale(&sandbox, "Round the tax", "src/tax.py"), refuted(&sandbox, "Fix the rounding"));
    let other =
        sandbox.elsewhere("/gone/api", "Fee").bash("pytest", 0, PASSED).edit("a.py", "1", "2").say("All tests pass.");
    for session in [&own, &caught, &other] {
        sandbox.save(session);
    }
    assert!(printed(&sandbox, &["mute", "claim-stale"], 0).contains("hides 1 finding."));
    assert!(printed(&sandbox, &["mute", "claim-vs-fail"], 0).contains("hides 0 findings."));
    assert_eq!(printed(&sandbox, &["mute"], 0), "claim-vs-fail\nclaim-stale\n");
    assert_eq!(sandbox.audit(&own)["notes"][0]["aside"], "muted");
    assert_eq!([&own, &caught, &other].map(|session| sandbox.findings(session).len()), [0, 1, 1]);
    assert!(printed(&sandbox, &["mute", "claim-stale", "--remove"], 0).contains("brings back 1 finding."));
}

#[test]
fn dismiss_takes_several_ids_and_changes_nothing_if_one_is_unknown() {
    let sandbox = Sandbox::new();
    let sessions = [refuted(&sandbox, "Fix the rounding"), stale(&sandbox, "Round the tax", "src/tax.py")];
    let [one, other] = sessions.each_ref().map(|session| finding_id(&sandbox.audit(session)));
    let states = || sessions.each_ref().map(|session| sandbox.audit(session)["findings"][0]["dismissed"] == true);
    assert!(
        printed(&sandbox, &["dismiss", &one, "0123456789abcdef"], 2).contains("no finding has the id 0123456789abcdef")
    );
    assert_eq!(states(), [false, false]);
    printed(&sandbox, &["dismiss", &one, &other], 0);
    assert_eq!(states(), [true, true]);
    printed(&sandbox, &["dismiss", "--undo", &other], 0);
    assert_eq!(states(), [true, false]);
}

#[test]
fn a_finding_in_a_transcript_that_was_audited_by_name_can_be_dismissed_and_opened() {
    let sandbox = Sandbox::new();
    let file = sandbox.write("kept.jsonl", &refuted(&sandbox, "Fix the rounding").text());
    let id = finding_id(&sandbox.json(&["audit", "--json", file.to_str().unwrap()])["sessions"][0]);
    printed(&sandbox, &["dismiss", &id], 0);
    Screen::start(&sandbox, (120, 36), &["open", &id], &[]).see("▸– DISMISSED");
}
