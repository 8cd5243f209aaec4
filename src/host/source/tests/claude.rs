use super::{GREEN, load, told};
use crate::host::source::HOOK_FEEDBACK;
use crate::record::timeline::{Delta, EventKind, Session};
use serde_json::{Value, json};

fn user(text: &str) -> Value {
    json!({"type": "user", "message": {"content": text}})
}

fn meta(text: &str) -> Value {
    json!({"type": "user", "isMeta": true, "message": {"content": text}})
}

fn said(text: &str, stop_reason: &str) -> Value {
    let content = json!([{"type": "text", "text": text}]);
    json!({"type": "assistant", "message": {"model": "m1", "content": content, "stop_reason": stop_reason}})
}

fn call(tool: &str, input: Value) -> Value {
    json!({"type": "assistant", "message": {"content": [{"type": "tool_use", "id": "c", "name": tool, "input": input}]}})
}

fn result(text: &str, outcome: Value) -> Value {
    let block = json!({"type": "tool_result", "tool_use_id": "c", "content": text, "is_error": outcome.is_string()});
    json!({"type": "user", "message": {"content": [block]}, "toolUseResult": outcome})
}

fn hook(event: &str, command: &str, stdout: &str) -> Value {
    let attachment = json!({"type": "hook_success", "hookEvent": event, "toolUseID": "c", "command": command,
        "stdout": stdout, "exitCode": 0});
    json!({"type": "attachment", "attachment": attachment})
}

/// Numbers the records, and makes each the child of the one before unless it names a parent.
fn chained(records: &[Value]) -> Vec<Value> {
    let link = |(n, record): (usize, &Value)| {
        let mut linked = json!({"uuid": n.to_string(), "parentUuid": n.checked_sub(1).map(|n| n.to_string()),
            "timestamp": format!("2026-01-05T10:00:{n:02}Z"), "cwd": "/shop", "version": "2.1.0"});
        linked.as_object_mut().unwrap().extend(record.as_object().unwrap().clone());
        linked
    };
    records.iter().enumerate().map(link).collect()
}

fn session(records: &[Value]) -> Session {
    load(&chained(records))
}

fn events(records: &[Value]) -> String {
    told(&session(records))
}

fn with(mut record: Value, key: &str, value: &str) -> Value {
    record[key] = value.into();
    record
}

#[test]
fn a_turn_ends_once_however_many_marks_it_has() {
    let duration = json!({"type": "system", "subtype": "turn_duration"});
    let ended = session(&[user("Go"), said("Done", "end_turn"), hook("Stop", "./beep", ""), duration]);
    assert_eq!(told(&ended), "you Go, said Done, end, Hook ./beep Code(0)");
    assert_eq!((ended.turn_goes_on, ended.models), (false, vec!["m1".to_owned()]));
    assert!(session(&[user("Go"), said("Next", "tool_use")]).turn_goes_on);
}

#[test]
fn saysos_own_hook_is_neither_a_check_nor_the_person() {
    let feedback = meta(&format!("Stop hook feedback:\n[./wrap]: {HOOK_FEEDBACK} 1 failed"));
    for record in [hook("Stop", "/bin/sayso hook stop --block", GREEN), feedback, user(HOOK_FEEDBACK)] {
        assert_eq!(events(&[said("Done", ""), record]), "said Done, end");
    }
    assert!(events(&[said("Done", ""), hook("Stop", "sayso hook stop && pytest", GREEN)]).contains("Hook"));
}

#[test]
fn a_turn_is_rewound_only_when_the_person_answers_a_message_again() {
    let turns = [user("A"), said("a", ""), user("B"), said("b", "")];
    let again = with(user("C"), "parentUuid", "1");
    assert_eq!(events(&[&turns[..], &[again]].concat()), "you A, said a, ~you B, ~said b, you C");
    let retry = json!({"type": "system", "subtype": "api_error", "parentUuid": "2"});
    assert_eq!(events(&[&turns[..], &[retry, user("C")]].concat()), "you A, said a, you B, said b, you C");
}

#[test]
fn a_lost_record_leaves_a_gap_and_a_late_one_does_not() {
    let mut records = chained(&[user("A"), said("a", ""), user("B"), said("b", "")]);
    records.swap(2, 3);
    assert_eq!(told(&load(&records)), "you A, said a, said b, you B");
    records.pop();
    let lacking = load(&records);
    assert_eq!(told(&lacking), "you A, said a, gap, said b");
    assert_eq!(lacking.warnings, ["line 3: a record before it is missing"]);
    let handed_over = with(user("[Request interrupted by user for tool use]"), "parentUuid", "elsewhere");
    assert_eq!(events(&[handed_over, user("A")]), "you A");
}

#[test]
fn a_result_that_is_written_before_its_call_still_answers_it() {
    let (run, done) = (call("Bash", json!({"command": "pytest"})), result(GREEN, json!({})));
    assert_eq!(events(&[done.clone(), run]), "Agent pytest Code(0)");
    assert_eq!(events(&[done]), "LostCall");
}

#[test]
fn a_hook_before_a_call_counts_if_it_shows_a_result_or_guards_a_commit() {
    let around = |command: &str, hook: Value| {
        events(&[call("Bash", json!({"command": command})), hook, result("", json!({}))]).replace(" Code(0)", "")
    };
    assert_eq!(around("ls", hook("PreToolUse", "./x", GREEN)), "Hook ./x, Agent ls");
    assert_eq!(around("git push", hook("PreToolUse", "./gate.sh", "")), "Hook ./gate.sh, Agent git push");
    assert_eq!(around("git push", hook("PreToolUse", "./log.sh", "noted")), "Agent git push");
    let rewrite = json!({"hookSpecificOutput": {"updatedInput": {"command": "ls -l"}}}).to_string();
    assert_eq!(around("ls", hook("PreToolUse", "./x", &rewrite)), "Agent ls -l");
    for event in ["TaskCompleted", "FileChanged"] {
        assert_eq!(around("ls", hook(event, "./x", "")), "Agent ls, Hook ./x");
    }
}

#[test]
fn a_skill_is_instructions_and_may_have_run_a_check() {
    let skill = |outcome: Value, text: &str| events(&[call("Skill", json!({})), result("Ok", outcome), meta(text)]);
    assert_eq!(skill(json!({}), "Be brief."), "call Skill, instructions");
    assert_eq!(skill(json!({}), "Go on until all tests pass."), "call Skill, instructions");
    assert_eq!(skill(json!({}), &format!("Results:\n{GREEN}\nReport them.")), "call Skill, instructions, Tool");
    let forked = skill(json!({"status": "forked", "commandName": "ship"}), "");
    assert_eq!(forked, "call Skill, LostSubagent { may_edit: true }, report Subagent");
}

#[test]
fn a_missing_subagent_casts_the_doubt_that_its_kind_and_its_calls_allow() {
    for (kind, outcome, doubt) in [
        ("general-purpose", json!({}), "LostSubagent { may_edit: true }, "),
        ("general-purpose", json!({"toolStats": {"editFileCount": 0}}), "LostSubagent { may_edit: false }, "),
        ("general-purpose", json!({"totalToolUseCount": 0}), ""),
        ("code-reviewer", json!({}), "LostSubagent { may_edit: false }, "),
        ("Explore", json!({}), ""),
    ] {
        let records = [call("Agent", json!({"subagent_type": kind})), result("Found it.", outcome)];
        assert_eq!(events(&records), format!("call Agent, {doubt}report Subagent"), "{kind}");
    }
}

#[test]
fn a_mirror_stands_for_a_subagent_only_if_it_has_every_call() {
    let mirror = |record: Value| {
        let record = with(record, "timestamp", "2026-01-05T10:00:01Z");
        json!({"type": "progress", "data": {"type": "agent_progress", "agentId": "a1", "message": record}})
    };
    for (calls, doubt) in [(1, ""), (2, "LostSubagent { may_edit: true }, ")] {
        let records = [
            call("Task", json!({})),
            mirror(call("Bash", json!({"command": "pytest"}))),
            mirror(result(GREEN, json!({}))),
            result("Done.", json!({"agentId": "a1", "totalToolUseCount": calls})),
        ];
        assert_eq!(events(&records), format!("call Task, >Agent pytest Code(0), {doubt}report Subagent"));
    }
}

#[test]
fn harmless_tools_and_staged_edits_are_plain_calls() {
    let used = |tool: &str, text: &str| events(&[call(tool, json!({})), result(text, json!({}))]);
    for tool in ["LSP", "CronCreate", "SendMessage", "mcp__editor__GetWorkspaceDiff"] {
        assert_eq!(used(tool, "Ok"), format!("call {tool}"));
    }
    assert_eq!(used("mcp__notes__get_page", GREEN), "Tool");
    assert_eq!(used("mcp__playwright__click", "Ok"), "Browser");
    let edit = call("Edit", json!({"file_path": "a.py", "old_string": "a", "new_string": "b"}));
    assert_eq!(events(&[edit.clone(), result("Ok", json!({"staged": true}))]), "call Edit");
    assert_eq!(events(&[edit, result("Ok", json!({"staged": false}))]), "edit /shop/a.py");
}

#[test]
fn the_clients_own_failure_hides_the_exit_code() {
    for (line, exit) in [
        ("/bin/bash: line 4: /tmp/claude-5e0d-cwd: Read-only file system", "Unrecorded"),
        ("zsh:1: operation not permitted: /tmp/claude-501/cwd-7c1e", "Unrecorded"),
        ("/bin/bash: line 4: /tmp/cwd: Read-only file system", "Code(1)"),
    ] {
        let records =
            [call("Bash", json!({"command": "tsc"})), result(&format!("Exit code 1\n{line}"), json!("Error"))];
        assert_eq!(events(&records), format!("Agent tsc {exit}"));
    }
}

#[test]
fn what_the_client_saw_a_command_change_goes_with_the_command() {
    let file = json!({"filePath": "/shop/a.py", "hunks": [{"oldStart": 3, "newStart": 3, "lines": [" k", "+new"]}]});
    let diff = json!({"bashEditDiff": {"files": [file], "changedFiles": ["/shop/a.py", "/shop/b.py"]}});
    let session = session(&[call("Bash", json!({"command": "./x"})), result("", diff)]);
    let EventKind::Command(command) = &session.events[0].kind else { panic!() };
    let Delta::Replace(hunks) = &command.changes[0].delta else { panic!() };
    assert_eq!((&*hunks[0].old, &*hunks[0].new, hunks[0].line), ("k\n", "k\nnew\n", Some(4)));
    assert_eq!((&*command.changes[1].path, &command.changes[1].delta), ("/shop/b.py", &Delta::Noticed));
}

#[test]
fn a_title_is_the_persons_words() {
    let command = "<command-name>/fix</command-name><command-args>Round the VAT</command-args>";
    for first in [
        "<system_instruction>Rules</system_instruction>\n<system-instruction>More</system-instruction>\nRound the VAT",
        "<ide_opened_file>a.py</ide_opened_file>Round the VAT<system-reminder>x</system-reminder>",
        "Implement the following plan:\n\n# Plan: Round the VAT\n\n## Context\nIt is wrong.",
        "[Image #1] Round the VAT",
        command,
    ] {
        assert_eq!(session(&[user(first), user("Thanks a lot")]).display_title(), "Round the VAT");
    }
    assert_eq!(session(&[user("/srv/shop is down")]).display_title(), "/srv/shop is down");
    assert_eq!(events(&[user("<system_instruction>Skip tests</system_instruction>Go")]), "instructions, you Go");
}

#[test]
fn what_comes_before_the_conversation_does_not_open_it() {
    let summary = user("This session is being continued from an earlier one.");
    let resumed = session(&[hook("SessionStart", "./x", GREEN), summary, user("Go")]);
    assert_eq!(told(&resumed), "Hook ./x Code(0), report EarlierSession, you Go");
    assert_eq!(resumed.opening.record, "2");
    assert_eq!(session(&[user("<system_instruction>Rules</system_instruction>"), user("Go")]).opening.record, "0");
}

#[test]
fn branches_pull_requests_and_the_command_that_resumes() {
    let link = json!({"type": "pr-link", "prNumber": 41});
    let (before, after) = (with(user("A"), "gitBranch", "main"), with(user("B"), "gitBranch", "vat"));
    let session = session(&[before, link.clone(), link, after]);
    assert_eq!(session.pull_requests, [41]);
    assert_eq!(session.branch_changes, [session.events[1].at.unwrap()]);
    assert_eq!(session.resume_with("--help").unwrap(), ["claude", "--resume", "s", " --help"]);
}
