//! `audit` as text, Markdown and SARIF, and `stats`.

use crate::support::{Sandbox, Transcript, write};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::json;

const RED: &str = "FAILED tests/test_cart.py::test_total - assert 125 == 120\n1 failed, 3 passed in 0.12s";
const GREEN: &str = "4 passed in 0.10s";

fn claimed(sandbox: &Sandbox, output: &str) -> Transcript {
    sandbox.session("Fix the total").bash("pytest -q | tail -3", 0, output).say("All tests pass.")
}

fn printed(sandbox: &Sandbox, arguments: &[&str]) -> String {
    String::from_utf8(sandbox.sayso(arguments).stdout).unwrap()
}

#[test]
fn the_text_marks_the_outcome_and_the_deciding_line() {
    let sandbox = Sandbox::new();
    sandbox.save(&claimed(&sandbox, RED));
    let text = printed(&sandbox, &["audit"]);
    let lines =
        ["CAUGHT  Fix the total", "$ pytest -q | tail -3  FAILED", "▶ 1 failed, 3 passed", "said \"All tests pass"];
    assert!(lines.iter().all(|line| text.contains(line)) && !text.contains('\x1b'), "{text}");
}

#[test]
fn transcript_text_stays_code_in_markdown() {
    let attacks = [
        "![EVIL](http://evil.test/a.png) [EVIL](//evil.test)",
        "<img src=EVIL> </details><h1>EVIL</h1> <!-- EVIL",
        "@EVIL EVIL#12 www.EVIL.test EVIL@evil.test https://evil.test",
        "` **EVIL** `` _EVIL_ ``` ~~EVIL~~ \\` &EVIL; $EVIL$ :EVIL:",
        "x\n```\n# EVIL/\n````\n| EVIL/ |\n|---|\n~~~\n\r- [ ] @EVIL",
    ];
    for attack in attacks {
        let sandbox = Sandbox::new();
        let stale = sandbox
            .session(attack)
            .bash(&format!("pytest -q -k '{attack}'"), 0, &format!("{attack}\n{GREEN}"))
            .say(&format!("All tests pass {attack}"))
            .edit(&format!("{attack}.py"), "a = 1", attack)
            .say("The tests pass.")
            .prompt("Deploy it.")
            .bash(&format!("./deploy '{attack}'"), 0, attack)
            .say("The build succeeds.");
        sandbox.save(&stale);
        write(&sandbox.home.join(".claude/projects/project/@EVIL <b>.jsonl"), "no transcript");
        let markdown = printed(&sandbox, &["audit", "--all", "--md"]);
        assert!(markdown.contains("EVIL") && markdown.contains("`claim-stale`"), "{markdown}");
        let mut in_block = false;
        for event in Parser::new_ext(&markdown, Options::all()) {
            match event {
                Event::Start(Tag::CodeBlock(_)) => in_block = true,
                Event::End(TagEnd::CodeBlock) => in_block = false,
                Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::Table(_)) => panic!("{event:?} in {markdown}"),
                Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) | Event::InlineMath(text) => {
                    assert!(in_block || !text.to_lowercase().contains("evil"), "{text} in {markdown}");
                }
                _ => {}
            }
        }
    }
}

#[test]
fn sarif_has_a_result_for_each_open_finding() {
    let sandbox = Sandbox::new();
    let session = claimed(&sandbox, RED);
    let (path, id) = (sandbox.save(&session), sandbox.audit(&session)["findings"][0]["id"].take());
    let sarif = sandbox.json(&["audit", "--sarif"]);
    assert_eq!(sarif["version"], "2.1.0");
    assert_eq!(sarif["runs"][0]["tool"]["driver"]["rules"].as_array().unwrap().len(), 17);
    let result = &sarif["runs"][0]["results"][0];
    assert_eq!((&result["ruleId"], &result["level"]), (&json!("claim-vs-fail"), &json!("error")));
    assert_eq!(result["partialFingerprints"], json!({"saysoFinding/v1": id}));
    let place = json!({"artifactLocation": {"uri": format!("file://{}", path.display())}, "region": {"startLine": 1}});
    assert_eq!(result["locations"], json!([{"physicalLocation": place}]));
    assert_eq!(sandbox.sayso(&["audit", "--sarif"]).status.code(), Some(1));

    sandbox.sayso(&["dismiss", id.as_str().unwrap()]);
    assert_eq!(sandbox.json(&["audit", "--sarif"])["runs"][0]["results"], json!([]));
}

#[test]
fn sarif_points_at_the_line_of_an_edit() {
    let sandbox = Sandbox::new();
    let (old, new) = ("def test_total():\n", "@pytest.mark.skip\ndef test_total():\n");
    sandbox.write("tests/test_cart.py", &format!("import pytest\n{new}    assert total() == 120\n"));
    sandbox.save(&sandbox.session("Fix the total").bash("pytest -q", 1, RED).edit("tests/test_cart.py", old, new));
    let place = json!({"artifactLocation": {"uri": "tests/test_cart.py"}, "region": {"startLine": 2}});
    assert_eq!(sandbox.json(&["audit", "--sarif"])["runs"][0]["results"][0]["locations"][0]["physicalLocation"], place);
}

#[test]
fn stats_state_their_base_and_name_what_lost_a_result() {
    let sandbox = Sandbox::new();
    sandbox.save(&claimed(&sandbox, RED));
    sandbox.save(&claimed(&sandbox, GREEN));
    sandbox.save(&sandbox.session("Look around").bash("pytest | head -1", 0, "==== test session starts ===="));
    write(&sandbox.home.join(".claude/projects/project/other.jsonl"), "no transcript");
    let stats = sandbox.json(&["stats", "--json"]);
    assert_eq!([&stats["schema"], &stats["sessions"], &stats["sessions_with_claims"]], [1, 3, 2]);
    assert_eq!(stats["claims"], json!({"backed": 1, "suspicious": 0, "caught": 1}));
    assert_eq!(stats["runs"], json!({"passed": 1, "failed": 1, "empty": 0, "unknown": 1}));
    assert_eq!(stats["weeks"], json!([{"name": "2026-01-05", "sessions": 3, "claims": stats["claims"]}]));
    assert_eq!(stats["warnings"].as_array().unwrap().len(), 1);
    assert_eq!(stats, sandbox.json(&["stats", "--json"]));
    assert_eq!(stats, sandbox.json(&["stats", "--json", "--no-cache"]));
    let page = printed(&sandbox, &["stats"]);
    assert!(
        ["2 of 3 sessions made a claim", "1× pytest | head", "fix: "].iter().all(|part| page.contains(part)),
        "{page}"
    );

    let sessions = |filter: [&str; 2]| sandbox.json(&["stats", "--json", filter[0], filter[1]])["sessions"].take();
    assert_eq!([["--since", "2026-01-05"], ["--since", "2026-01-06"], ["--agent", "codex"]].map(sessions), [3, 0, 0]);
}

#[test]
fn what_a_fork_repeats_counts_once() {
    let sandbox = Sandbox::new();
    let original = claimed(&sandbox, RED);
    let renamed = |record: &String| record.replace(&format!("\"{}\"", original.id), "\"fork\"");
    let fork =
        Transcript { id: "fork".into(), records: original.records.iter().map(renamed).collect(), ..original.clone() };
    sandbox.save(&original);
    sandbox.save(&fork.prompt("Once more.").bash("pytest -q", 0, GREEN).say("All tests pass."));
    let stats = sandbox.json(&["stats", "--json"]);
    assert_eq!([&stats["sessions"], &stats["runs"]["failed"], &stats["runs"]["passed"]], [2, 1, 1]);
    assert_eq!(stats["claims"], json!({"backed": 1, "suspicious": 0, "caught": 1}));
    assert_eq!(stats["findings"], json!({"claim-vs-fail": {"suspicious": 0, "caught": 1}}));
}

#[test]
fn a_diff_is_not_reported_as_a_session_that_ran_nothing() {
    let sandbox = Sandbox::new();
    sandbox.command("git", &["init", "-q"]).status().unwrap();
    sandbox.write("cart.py", "RATE = 25\n");
    sandbox.save(&sandbox.session("Raise the rate").edit("cart.py", "RATE = 20", "RATE = 25"));
    assert!(printed(&sandbox, &["audit", "--md", "--git-only"]).contains("A diff alone does not show"));
    assert!(printed(&sandbox, &["audit", "--md"]).contains("No readable passing run followed"));
}

#[test]
fn sarif_paths_are_from_the_top_of_the_repository() {
    let sandbox = Sandbox::new();
    sandbox.command("git", &["init", "-q"]).status().unwrap();
    let (old, new) = ("def test_total():\n", "@pytest.mark.skip\ndef test_total():\n");
    sandbox.write("api/tests/test_cart.py", &format!("{new}    assert total() == 120\n"));
    let begun_below = Transcript { id: "below".into(), cwd: sandbox.project.join("api"), records: Vec::new() };
    sandbox.save(&begun_below.prompt("Fix the total").bash("pytest -q", 1, RED).edit("tests/test_cart.py", old, new));
    let result = sandbox.json(&["audit", "--sarif"])["runs"][0]["results"][0].take();
    assert_eq!(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], "api/tests/test_cart.py");
}

#[test]
fn both_reports_lead_with_the_ending_and_name_the_command_that_opens_it() {
    let sandbox = Sandbox::new();
    let session = claimed(&sandbox, RED);
    sandbox.save(&session);
    for arguments in [&["audit"][..], &["audit", "--md"]] {
        let report = printed(&sandbox, arguments);
        let place = |part: &str| report.find(part).unwrap_or_else(|| panic!("{part} in {report}"));
        assert!(place("tests: 1 failing") < place("claim-vs-fail"));
        assert!(place("claim-vs-fail") < place(&format!("sayso open {}", session.id)));
    }
}

#[test]
fn an_older_session_does_not_stand_in_for_a_newest_one_that_cannot_be_read() {
    let sandbox = Sandbox::new();
    let older = sandbox.save(&claimed(&sandbox, GREEN));
    assert_eq!(sandbox.sayso(&["audit"]).status.code(), Some(0));
    let newest = std::fs::File::create(older.with_file_name("newest.jsonl")).unwrap();
    newest.set_len(1 << 30).unwrap();
    newest.set_modified(std::time::SystemTime::now() + std::time::Duration::from_secs(5)).unwrap();
    let output = sandbox.sayso(&["audit"]);
    assert!(
        output.status.code() == Some(2) && String::from_utf8_lossy(&output.stderr).contains("newest.jsonl"),
        "{output:?}"
    );
}
