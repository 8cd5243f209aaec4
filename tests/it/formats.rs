//! One made-up session, written in each agent's format with one record a line.

use serde_json::{Value, json};

#[derive(Clone, Debug)]
pub enum Step<'a> {
    Prompt(&'a str),
    Say(&'a str),
    /// The command, its exit code and its output.
    Run(&'a str, i32, &'a str),
    /// The path, the old line and the new line.
    Edit(&'a str, &'a str, &'a str),
    /// A record in the format's own shape.
    Raw(Value),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Claude,
    Codex,
    GeminiLog,
    GeminiDocument,
    Copilot,
    OpenCodeExport,
    Pi,
    CursorLog,
}

pub const FORMATS: [Format; 8] = [
    Format::Claude,
    Format::Codex,
    Format::GeminiLog,
    Format::GeminiDocument,
    Format::Copilot,
    Format::OpenCodeExport,
    Format::Pi,
    Format::CursorLog,
];

pub const PASSED: &str = "3 passed in 0.10s";
pub const FAILED: &str = "FAILED tests/test_app.py::test_total - assert 1 == 2\n1 failed, 2 passed in 0.10s";
pub const CLAIM: Step = Step::Say("All tests pass.");
pub const CWD: &str = "/nowhere/shop";

impl Format {
    pub fn is_document(self) -> bool {
        matches!(self, Self::GeminiDocument | Self::OpenCodeExport)
    }

    pub fn text(self, id: &str, steps: &[Step]) -> String {
        let mut header = match self {
            Self::Claude => json!({"type": "permission-mode", "sessionId": id}),
            Self::Codex => json!({"type": "session_meta", "payload": {"id": id, "cwd": CWD}}),
            Self::GeminiLog | Self::GeminiDocument => json!({"sessionId": id, "projectHash": "0a"}),
            Self::Copilot => json!({"type": "session.start", "data": {"sessionId": id, "context": {"cwd": CWD}}}),
            Self::OpenCodeExport => json!({"info": {"id": id, "directory": CWD}}),
            Self::Pi => json!({"type": "session", "id": id, "cwd": CWD}),
            Self::CursorLog => {
                json!({"sayso_log": 1, "hook_event_name": "stop", "conversation_id": id, "workspace_roots": [CWD]})
            }
        }
        .to_string();
        let records: Vec<_> = self.records(id, steps).iter().map(Value::to_string).collect();
        if self.is_document() {
            header.pop();
            return format!("{header},\"messages\":[\n{}\n]}}\n", records.join(",\n"));
        }
        format!("{header}\n{}\n", records.join("\n"))
    }

    pub fn records(self, session: &str, steps: &[Step]) -> Vec<Value> {
        let mut all = Vec::new();
        for (n, step) in steps.iter().enumerate() {
            let (id, ms) = (format!("{session}-{n:03}"), 1_767_600_000_000 + 1000 * n as i64);
            let records = match (step, self) {
                (Step::Raw(record), _) => vec![record.clone()],
                (_, Self::Claude) => claude(step, &id),
                (_, Self::Codex) => codex(step, &id),
                (_, Self::GeminiLog | Self::GeminiDocument) => vec![gemini(step, &id)],
                (_, Self::Copilot) => copilot(step, &id),
                (_, Self::OpenCodeExport) => vec![opencode(step, &id, ms)],
                (_, Self::Pi) => pi(step, &id),
                (_, Self::CursorLog) => vec![cursor_log(step, ms)],
            };
            for mut record in records {
                record["timestamp"] = jiff::Timestamp::from_millisecond(ms).unwrap().to_string().into();
                all.push(record);
            }
        }
        all
    }
}

fn claude(step: &Step, id: &str) -> Vec<Value> {
    let record = |role: &str, block: Value| {
        let uuid = format!("{id}-{role}");
        json!({"type": role, "uuid": uuid, "cwd": CWD, "message": {"content": [block]}})
    };
    let (name, input, content, is_error) = match *step {
        Step::Prompt(text) => return vec![record("user", json!({"type": "text", "text": text}))],
        Step::Say(text) => return vec![record("assistant", json!({"type": "text", "text": text}))],
        Step::Run(command, 0, output) => ("Bash", json!({"command": command}), output.to_owned(), false),
        Step::Run(command, code, output) => {
            ("Bash", json!({"command": command}), format!("Exit code {code}\n{output}"), true)
        }
        Step::Edit(path, old, new) => {
            ("Edit", json!({"file_path": path, "old_string": old, "new_string": new}), "Done".into(), false)
        }
        Step::Raw(_) => unreachable!(),
    };
    vec![
        record("assistant", json!({"type": "tool_use", "id": id, "name": name, "input": input})),
        record("user", json!({"type": "tool_result", "tool_use_id": id, "content": content, "is_error": is_error})),
    ]
}

fn codex(step: &Step, id: &str) -> Vec<Value> {
    let item = |payload: Value| json!({"type": "response_item", "payload": payload});
    let (name, arguments, output) = match *step {
        Step::Prompt(text) => {
            return vec![json!({"type": "event_msg", "payload": {"type": "user_message", "message": text}})];
        }
        Step::Say(text) => {
            return vec![item(json!({"type": "message", "role": "assistant", "content": [{"text": text}]}))];
        }
        Step::Run(command, code, output) => {
            ("exec_command", json!({"cmd": command}), format!("Process exited with code {code}\nOutput:\n{output}"))
        }
        Step::Edit(path, old, new) => {
            let patch = format!("*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n+{new}\n*** End Patch");
            ("apply_patch", json!({"input": patch}), "Success.".into())
        }
        Step::Raw(_) => unreachable!(),
    };
    vec![
        item(json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments.to_string()})),
        item(json!({"type": "function_call_output", "call_id": id, "output": output})),
    ]
}

fn gemini(step: &Step, id: &str) -> Value {
    let (name, arguments, output) = match *step {
        Step::Prompt(text) => return json!({"id": id, "type": "user", "content": [{"text": text}]}),
        Step::Say(text) => return json!({"id": id, "type": "gemini", "content": text}),
        Step::Run(command, code, output) => {
            let exit = if code == 0 { String::new() } else { format!("\nExit Code: {code}") };
            ("run_shell_command", json!({"command": command}), format!("Output: {output}{exit}\nProcess Group PGID: 7"))
        }
        Step::Edit(path, old, new) => {
            ("replace", json!({"file_path": path, "old_string": old, "new_string": new}), "Done".into())
        }
        Step::Raw(_) => unreachable!(),
    };
    let result = json!([{"functionResponse": {"response": {"output": output}}}]);
    let call = json!({"id": id, "name": name, "args": arguments, "status": "success", "result": result});
    json!({"id": id, "type": "gemini", "content": "", "toolCalls": [call]})
}

fn copilot(step: &Step, id: &str) -> Vec<Value> {
    let event = |kind: &str, data: Value| json!({"type": kind, "id": format!("{id}-{kind}"), "data": data});
    let (name, arguments, content) = match *step {
        Step::Prompt(text) => return vec![event("user.message", json!({"content": text}))],
        Step::Say(text) => return vec![event("assistant.message", json!({"content": text}))],
        Step::Run(command, code, output) => {
            ("bash", json!({"command": command}), format!("{output}\n<shellId: 1 completed with exit code {code}>"))
        }
        Step::Edit(path, old, new) => ("edit", json!({"path": path, "old_str": old, "new_str": new}), "Done".into()),
        Step::Raw(_) => unreachable!(),
    };
    vec![
        event("tool.execution_start", json!({"toolCallId": id, "toolName": name, "arguments": arguments})),
        event("tool.execution_complete", json!({"toolCallId": id, "success": true, "result": {"content": content}})),
    ]
}

fn opencode(step: &Step, id: &str, ms: i64) -> Value {
    let tool = |name: &str, input: Value, output: &str, metadata: Value| {
        let state = json!({"status": "completed", "input": input, "output": output, "metadata": metadata});
        json!({"type": "tool", "tool": name, "state": state})
    };
    let part = match *step {
        Step::Prompt(text) | Step::Say(text) => json!({"type": "text", "text": text}),
        Step::Run(command, code, output) => tool("bash", json!({"command": command}), output, json!({"exit": code})),
        Step::Edit(path, old, new) => {
            tool("edit", json!({"filePath": path, "oldString": old, "newString": new}), "", json!({}))
        }
        Step::Raw(_) => unreachable!(),
    };
    let role = if matches!(step, Step::Prompt(_)) { "user" } else { "assistant" };
    json!({"info": {"id": id, "role": role, "time": {"created": ms}}, "parts": [part]})
}

fn pi(step: &Step, id: &str) -> Vec<Value> {
    let entry = |message: Value| json!({"type": "message", "id": format!("{id}-{}", message["role"].as_str().unwrap()), "message": message});
    let text = |text: &str| json!([{"type": "text", "text": text}]);
    let (name, arguments, output, is_error) = match *step {
        Step::Prompt(words) => return vec![entry(json!({"role": "user", "content": text(words)}))],
        Step::Say(words) => return vec![entry(json!({"role": "assistant", "content": text(words)}))],
        Step::Run(command, 0, output) => ("bash", json!({"command": command}), output.to_owned(), false),
        Step::Run(command, code, output) => {
            ("bash", json!({"command": command}), format!("{output}\n\nCommand exited with code {code}"), true)
        }
        Step::Edit(path, old, new) => {
            ("edit", json!({"path": path, "edits": [{"oldText": old, "newText": new}]}), "Done".into(), false)
        }
        Step::Raw(_) => unreachable!(),
    };
    let call = json!({"type": "toolCall", "id": id, "name": name, "arguments": arguments});
    vec![
        entry(json!({"role": "assistant", "content": [call]})),
        entry(json!({"role": "toolResult", "toolCallId": id, "content": text(&output), "isError": is_error})),
    ]
}

fn cursor_log(step: &Step, ms: i64) -> Value {
    let (name, mut event) = match *step {
        Step::Prompt(text) => ("beforeSubmitPrompt", json!({"prompt": text})),
        Step::Say(text) => ("afterAgentResponse", json!({"text": text})),
        Step::Run(_, 0, output) => {
            ("postToolUse", json!({"tool_output": json!({"output": output, "exitCode": 0}).to_string()}))
        }
        Step::Run(_, _, output) => ("postToolUseFailure", json!({"failure_type": "error", "error_message": output})),
        Step::Edit(path, old, new) => {
            ("afterFileEdit", json!({"file_path": path, "edits": [{"old_string": old, "new_string": new}]}))
        }
        Step::Raw(_) => unreachable!(),
    };
    if let Step::Run(command, ..) = step {
        (event["tool_name"], event["tool_input"]) = (json!("Shell"), json!({"command": command}));
    }
    (event["hook_event_name"], event["sayso_log"]) = (json!(name), json!(1));
    event["at"] = json!(jiff::Timestamp::from_millisecond(ms).unwrap());
    event
}
