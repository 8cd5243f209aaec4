use super::{GREEN, load, told};
use crate::host::source::HOOK_FEEDBACK;
use serde_json::{Value, json};

fn codex(payloads: &[Value]) -> String {
    let wrap = |payload: &Value| {
        let is_event = !payload["type"].as_str().unwrap().contains("_call") && payload["type"] != "message";
        json!({"type": if is_event { "event_msg" } else { "response_item" }, "payload": payload})
    };
    told(&load(&payloads.iter().map(wrap).collect::<Vec<_>>()))
}

fn codex_call(name: &str, arguments: Value, output: &str) -> Vec<Value> {
    vec![
        json!({"type": "function_call", "call_id": name, "name": name, "arguments": arguments.to_string()}),
        json!({"type": "function_call_output", "call_id": name, "output": output}),
    ]
}

fn codex_script(source: &str, seconds: u32, printed: &str) -> Vec<Value> {
    let output = format!("Script completed\nWall time {seconds} seconds\nOutput:\n{printed}");
    vec![
        json!({"type": "custom_tool_call", "call_id": "c", "name": "exec", "input": source}),
        json!({"type": "custom_tool_call_output", "call_id": "c", "output": output}),
    ]
}

#[test]
fn a_polled_codex_command_ends_when_the_script_shows_that_it_has() {
    let with_id = "; text(r.output); if (r.session_id) text(`SESSION_ID=${r.session_id}`)";
    let with_code = format!("{with_id}; else text(`EXIT_CODE=${{r.exit_code}}`)");
    for (prints, seconds, printed, exit) in [
        (with_id, 9, "ok\nSESSION_ID=7", "Pending"),
        (with_id, 9, "ok", "Unrecorded"),
        (&with_code, 9, "ok\nEXIT_CODE=2", "Code(2)"),
        ("; text(r.output)", 9, "ok", "Pending"),
        ("; text(r.output)", 2, "ok\nEXIT_CODE=2", "Unrecorded"),
    ] {
        let begun = codex_script(&format!("tools.exec_command({{cmd:'make'}}){with_id}"), 10, "SESSION_ID=7");
        let poll =
            codex_script(&format!("tools.write_stdin({{session_id:7,yield_time_ms:9000}}){prints}"), seconds, printed);
        assert_eq!(codex(&[begun, poll].concat()), format!("Agent make Pending, call exec, more {exit}"), "{printed}");
    }
}

#[test]
fn codex_marks_turns_and_rolls_them_back() {
    let turn = |text: &str| {
        let said = json!({"type": "message", "role": "assistant", "content": text.to_lowercase()});
        vec![json!({"type": "user_message", "message": text}), said, json!({"type": "task_complete"})]
    };
    let back = vec![json!({"type": "thread_rolled_back", "num_turns": 1})];
    assert_eq!(codex(&[turn("A"), turn("B"), back].concat()), "you A, said a, end, ~you B, ~said b, ~end");
}

#[test]
fn codex_unwraps_powershell_and_knows_its_harmless_tools() {
    let pwsh = json!({"command": ["pwsh.exe", "-NoProfile", "-Command", "pytest"]});
    assert_eq!(codex(&codex_call("shell", pwsh, "Exit code: 0\nOutput:\n")), "Agent pytest Code(0)");
    assert_eq!(codex(&codex_call("update_goal", json!({}), "")), "call update_goal");
}

#[test]
fn a_missing_codex_subagent_is_a_doubt_until_it_reports() {
    let lost = "LostSubagent { may_edit: true }, ";
    for (kind, doubt) in [("worker", lost), ("explorer", "")] {
        let spawn = codex_call("spawn_agent", json!({"agent_type": kind}), r#"{"agent_id":"t"}"#);
        let wait = codex_call("wait_agent", json!({}), r#"{"status":{"t":{"completed":"Done."}}}"#);
        let notice =
            r#"<subagent_notification>{"agent_path":"t","status":{"completed":"Done."}}</subagent_notification>"#;
        let again = vec![json!({"type": "message", "role": "user", "content": notice})];
        let expected = format!("call spawn_agent, {doubt}call wait_agent, {doubt}report Subagent");
        assert_eq!(codex(&[spawn, wait, again].concat()), expected);
    }
}

fn copilot(events: &[(&str, Value)]) -> String {
    told(&load(&events.iter().map(|(kind, data)| json!({"type": kind, "data": data})).collect::<Vec<_>>()))
}

#[test]
fn copilot_reads_its_editor_and_the_exit_code_field() {
    let used = |tool: &str, arguments: Value| {
        let end =
            json!({"toolCallId": "c", "success": true, "result": {"content": ""}, "shellExecution": {"exitCode": 2}});
        let start = json!({"toolCallId": "c", "toolName": tool, "arguments": arguments});
        copilot(&[("tool.execution_start", start), ("tool.execution_complete", end)])
    };
    assert_eq!(used("bash", json!({"command": "tsc"})), "Agent tsc Code(2)");
    let editor = |action: &str| used("str_replace_editor", json!({"command": action, "path": "a.py", "old_str": "a"}));
    assert_eq!([editor("str_replace"), editor("view")], ["edit a.py", "call str_replace_editor"]);
}

#[test]
fn copilot_takes_saysos_hook_for_no_check_and_no_prompt() {
    for (reason, after) in [(HOOK_FEEDBACK, ""), ("Try again", ", Tool, you Try again")] {
        let events = [
            ("assistant.message", json!({"content": "Done"})),
            ("hook.end", json!({"hookType": "agentStop", "output": {"reason": reason}})),
            ("user.message", json!({"content": reason})),
        ];
        assert_eq!(copilot(&events), format!("said Done, end{after}"));
    }
}

#[test]
fn gemini_rewinds_unless_it_writes_the_messages_again() {
    let message = |id: &str, kind: &str| json!({"id": id, "type": kind, "content": id});
    let log = [json!({"sessionId": "s", "projectHash": "0"}), message("A", "user"), message("a", "gemini")];
    let rewound = [&log[..], &[json!({"$rewindTo": "A"})]].concat();
    assert_eq!(told(&load(&rewound)), "~you A, ~said a");
    let rewritten = [rewound, vec![json!({"$set": {"messages": log[1..]}})]].concat();
    assert_eq!(told(&load(&rewritten)), "you A, said a");
}

#[test]
fn opencode_tells_the_persons_command_from_one_that_was_stopped() {
    let state = json!({"status": "completed", "input": {"command": "pytest"}, "output": GREEN});
    let run =
        json!({"info": {"id": "m", "role": "assistant"}, "parts": [{"type": "tool", "tool": "bash", "state": state}]});
    let note = json!({"type": "text", "synthetic": true, "text": "The following tool was executed by the user"});
    let messages = json!([{"info": {"role": "user"}, "parts": [note]}, run, run]);
    let export = |info: Value| told(&load(&[json!({"info": info, "messages": messages})]));
    assert_eq!(export(json!({})), "Person pytest Unrecorded, Agent pytest Killed");
    assert!(export(json!({"revert": {"messageID": "m"}})).ends_with("~Agent pytest Killed"));
}

#[test]
fn pi_keeps_a_branch_that_was_left_as_rewound() {
    let entry = |id: &str, parent: Option<&str>, role: &str| {
        let message = json!({"role": role, "content": [{"type": "text", "text": id}]});
        json!({"type": "message", "id": id, "parentId": parent, "message": message})
    };
    let records = [
        entry("a", None, "assistant"),
        entry("B", Some("a"), "user"),
        json!({"type": "branch_summary", "id": "s", "parentId": "a", "summary": "Tried B."}),
        entry("C", Some("s"), "user"),
    ];
    assert_eq!(told(&load(&records)), "said a, ~you B, ~report EarlierSession, you C");
}
