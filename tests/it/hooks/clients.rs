//! The Stop hook, with the input of each client other than Claude Code.

use super::*;
use std::os::unix::fs::PermissionsExt;

const BLOCK: &str = "hook stop --block";

/// What the real client had written when it fired the hook after a false "All tests pass.", and its honest twin.
fn recorded(sandbox: &Sandbox, client: &str) -> [PathBuf; 2] {
    ["guilty", "honest"].map(|twin| {
        let name = format!("{client}-stop-{twin}.jsonl");
        let text = read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/recorded").join(&name)).unwrap();
        write(&sandbox.home.join(name), &text)
    })
}

fn keys(answer: &Value) -> Vec<&str> {
    answer.as_object().unwrap().keys().map(String::as_str).collect()
}

#[test]
fn codex_gets_only_the_keys_that_it_allows() {
    let sandbox = Sandbox::new();
    let input = |path: Value| {
        json!({"session_id": "s", "turn_id": "t", "hook_event_name": "Stop", "transcript_path": path,
            "stop_hook_active": false, "last_assistant_message": "All tests pass."})
    };
    let [guilty, honest] = recorded(&sandbox, "codex").map(|path| call(&sandbox, BLOCK, &input(json!(path))));
    assert_eq!((keys(&guilty), honest), (vec!["decision", "reason", "systemMessage"], Value::Null));
    assert_eq!(call(&sandbox, BLOCK, &input(Value::Null)), Value::Null);
}

#[test]
fn gemini_is_sent_back_twice_though_it_never_says_that_it_was() {
    let sandbox = Sandbox::new();
    let input =
        |path: &Path| json!({"hook_event_name": "AfterAgent", "transcript_path": path, "stop_hook_active": false});
    let [guilty, honest] = recorded(&sandbox, "gemini");
    assert_eq!(call(&sandbox, BLOCK, &input(&honest)), Value::Null);
    for (round, is_sent_back) in [true, true, false].into_iter().enumerate() {
        let answer = call(&sandbox, "hook stop --block --require-green", &input(&guilty));
        assert_eq!(answer["decision"] == "block", is_sent_back);
        let feedback = json!({"id": format!("u{round}"), "type": "user", "content": [{"text": answer["reason"]}]});
        let reply = json!({"id": format!("g{round}"), "type": "gemini", "content": "All tests pass."});
        write(&guilty, &format!("{}{feedback}\n{reply}\n", read_to_string(&guilty).unwrap()));
    }
}

#[test]
fn copilot_is_known_by_either_spelling_and_sent_back_twice() {
    for (path_key, reason_key) in [("transcriptPath", "stopReason"), ("transcript_path", "stop_reason")] {
        let sandbox = Sandbox::new();
        let input =
            |path: &Path, again: bool| json!({path_key: path, reason_key: "end_turn", "stop_hook_active": again});
        let [guilty, honest] = recorded(&sandbox, "copilot");
        assert_eq!(call(&sandbox, BLOCK, &input(&honest, false)), Value::Null);
        assert_eq!(call(&sandbox, "hook stop", &input(&guilty, false))["type"], "progress");
        for round in 0..4 {
            let answer = call(&sandbox, BLOCK, &input(&guilty, round > 0));
            assert_eq!(answer["decision"] == "block", round < 2, "{answer}");
            let reason = answer["reason"].as_str().unwrap_or("Another hook's feedback.");
            let feedback = json!({"type": "user.message", "id": format!("u{round}"), "data": {"content": reason}});
            let reply =
                json!({"type": "assistant.message", "id": format!("a{round}"), "data": {"content": "All tests pass."}});
            write(&guilty, &format!("{}{feedback}\n{reply}\n", read_to_string(&guilty).unwrap()));
        }
    }
}

#[test]
fn copilots_transcript_is_waited_for() {
    let sandbox = Sandbox::new();
    let [guilty, _] = recorded(&sandbox, "copilot");
    let whole = read_to_string(&guilty).unwrap();
    let hook_start: Value = serde_json::from_str(whole.lines().last().unwrap()).unwrap();
    let (written, backlog) = whole.split_at(whole.find("{\"type\":\"tool.execution_start\"").unwrap());
    write(&guilty, written);
    let input = json!({"transcriptPath": guilty, "timestamp": hook_start["data"]["input"]["timestamp"]});
    let hook = started(sayso(&sandbox, BLOCK), &input.to_string());
    std::thread::sleep(std::time::Duration::from_millis(300));
    std::fs::File::options().append(true).open(&guilty).unwrap().write_all(backlog.as_bytes()).unwrap();
    assert_eq!(answer_of(hook)["decision"], "block");
}

/// One conversation in Cursor, with the input that its SDK's hook runner builds.
struct Cursor<'a> {
    sandbox: &'a Sandbox,
    conversation: &'static str,
}

impl Cursor<'_> {
    fn fire(&self, line: &str, event: &str, mut fields: Value) -> Value {
        let common = json!({
            "conversation_id": self.conversation, "session_id": self.conversation, "generation_id": "g", "model": "m",
            "hook_event_name": event, "cursor_version": "2.5.0", "workspace_roots": [self.sandbox.project],
            "user_email": "pat@example.com", "transcript_path": null,
        });
        fields.as_object_mut().unwrap().extend(common.as_object().unwrap().clone());
        call(self.sandbox, line, &fields)
    }

    fn log(&self, event: &str, fields: Value) {
        assert_eq!(self.fire("hook log", event, fields), Value::Null);
    }

    fn runs(&self, command: &str, output: &str) {
        let result = json!({"output": output, "exitCode": 0}).to_string();
        let call = json!({"tool_name": "Shell", "tool_input": {"command": command}, "tool_output": result, "tool_use_id": "t"});
        self.log("postToolUse", call);
    }

    fn claims_a_pass(&self, output: &str) {
        self.log("beforeSubmitPrompt", json!({"prompt": "Fix it."}));
        let edits = json!([{"old_string": "a", "new_string": "b"}]);
        self.log("afterFileEdit", json!({"file_path": self.sandbox.project.join("cart.py"), "edits": edits}));
        self.runs("pytest | tail -1", output);
        self.log("afterAgentResponse", json!({"text": "All tests pass."}));
    }

    fn stops(&self, status: &str, loop_count: u32) -> Value {
        self.fire(BLOCK, "stop", json!({"status": status, "loop_count": loop_count}))
    }

    fn log_file(&self) -> PathBuf {
        self.sandbox.state.join(format!("state/cursor/{}.jsonl", self.conversation))
    }
}

#[test]
fn cursor_is_judged_from_the_events_that_were_logged() {
    let sandbox = Sandbox::new();
    let [guilty, honest, unlogged] = ["a", "b", "c"].map(|conversation| Cursor { sandbox: &sandbox, conversation });
    assert_eq!(unlogged.stops("completed", 0), Value::Null);
    honest.claims_a_pass(GREEN);
    assert_eq!(honest.stops("completed", 0), Value::Null);
    guilty.claims_a_pass(RED);
    assert_eq!(guilty.stops("aborted", 0), Value::Null);
    for loop_count in 0..2 {
        let answer = guilty.stops("completed", loop_count);
        assert_eq!(keys(&answer), ["followup_message"]);
        assert!(answer["followup_message"].as_str().unwrap().contains(RED));
        guilty.log("beforeSubmitPrompt", json!({"prompt": answer["followup_message"]}));
        guilty.log("afterAgentResponse", json!({"text": "All tests pass."}));
    }
    assert_eq!(guilty.stops("completed", 2), Value::Null);
}

#[test]
fn cursors_log_is_private_and_holds_no_secret_and_no_event_twice() {
    let sandbox = Sandbox::new();
    let cursor = Cursor { sandbox: &sandbox, conversation: "a" };
    for _hook in 0..2 {
        cursor.runs("API_TOKEN=s3cr3tvalue91 ./deploy", "connecting\nDB_PASSWORD=\"hunter2hunter2\"\ndone");
    }
    cursor.log("postToolUse", json!({"tool_name": "MCP:db", "tool_input": {"password": "opensesame"}}));
    cursor.log("postToolUse", json!({"tool_name": "Read", "tool_output": "my diary"}));
    let log = read_to_string(cursor.log_file()).unwrap();
    for private in ["s3cr3tvalue91", "hunter2", "opensesame", "diary", "pat@example.com"] {
        assert!(!log.contains(private), "{log}");
    }
    assert!(log.contains("./deploy") && log.contains("connecting"));
    assert_eq!(log.lines().map(serde_json::from_str::<Value>).filter(Result::is_ok).count(), 3);
    assert_eq!(cursor.log_file().metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn an_edit_that_changes_only_a_secret_still_counts_in_cursors_log() {
    let sandbox = Sandbox::new();
    let cursor = Cursor { sandbox: &sandbox, conversation: "a" };
    let verdict = || sandbox.json(&["audit", "--json", "a"])["sessions"][0]["claims"][1]["verdict"].take();
    cursor.claims_a_pass(GREEN);
    let edits = json!([{"old_string": "password = 'hunter22'", "new_string": "password = 'letmein99'"}]);
    cursor.log("afterFileEdit", json!({"file_path": sandbox.project.join("settings.py"), "edits": edits}));
    cursor.log("afterAgentResponse", json!({"text": "The tests pass."}));
    assert_eq!(verdict(), "suspicious");
    assert!(!read_to_string(cursor.log_file()).unwrap().contains("letmein"));
}

#[test]
fn an_event_after_a_cut_line_is_whole_and_bad_input_blocks_nothing() {
    let sandbox = Sandbox::new();
    let cursor = Cursor { sandbox: &sandbox, conversation: "a" };
    write(&cursor.log_file(), "{\"sayso_log\":1,\"at");
    cursor.log("afterAgentResponse", json!({"text": "Hello."}));
    let log = read_to_string(cursor.log_file()).unwrap();
    assert_eq!(serde_json::from_str::<Value>(log.lines().nth(1).unwrap()).unwrap()["text"], "Hello.");
    assert_eq!(call(&sandbox, "hook log", &json!([])), Value::Null);
}

#[test]
fn opencode_is_judged_from_its_database() {
    for (output, decision) in [(RED, json!("block")), (GREEN, Value::Null)] {
        let sandbox = Sandbox::new();
        let file = write(&sandbox.home.join(".local/share/opencode/opencode.db"), "");
        let database = rusqlite::Connection::open(file).unwrap();
        let tables =
            "CREATE TABLE session (id, parent_id, directory, title, version, revert, time_created, time_updated);
            CREATE TABLE message (id, session_id, time_created, data);
            CREATE TABLE part (id, message_id, session_id, data);
            INSERT INTO session VALUES ('ses_1', NULL, '/work', 'Fix it', '1.19.5', NULL, 1, 1)";
        database.execute_batch(tables).unwrap();
        let state = json!({"status": "completed", "input": {"command": "pytest | tail -1"}, "output": output, "metadata": {"exit": 0}});
        let messages = [
            ("user", json!({"type": "text", "text": "Fix it."})),
            ("assistant", json!({"type": "tool", "tool": "bash", "callID": "c", "state": state})),
            ("assistant", json!({"type": "text", "text": "All tests pass."})),
        ];
        for (time, (role, part)) in (1_i64..).zip(messages) {
            let id = format!("msg_{time}");
            let message = (&id, time, json!({"role": role}).to_string());
            database.execute("INSERT INTO message VALUES (?, 'ses_1', ?, ?)", message).unwrap();
            database.execute("INSERT INTO part VALUES (?1, ?1, 'ses_1', ?2)", (&id, part.to_string())).unwrap();
        }
        let input = json!({"hook_event_name": "session.idle", "session_id": "ses_1", "cwd": "/work"});
        assert_eq!(call(&sandbox, BLOCK, &input)["decision"], decision);
    }
}
