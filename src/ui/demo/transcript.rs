//! A script's steps in the format of the agent that plays them.

use super::script::{Act, Session, Step};
use crate::base::text::stable_hash;
use jiff::Timestamp;
use serde_json::{Value, json};

pub struct Transcript {
    pub id: String,
    pub at: Timestamp,
    pub text: String,
    cwd: String,
    branch: &'static str,
    records: usize,
    write: fn(&mut Self, &Step, &str),
}

impl Transcript {
    pub fn new(session: &Session, cwd: String, at: Timestamp) -> Self {
        let hex = format!("{:016x}{:016x}", stable_hash(&[session.title]), stable_hash(&[session.title, "2"]));
        let id = [&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-");
        let (branch, title) = (session.branch, session.title);
        let (write, header): (fn(&mut Self, &Step, &str), _) = match session.agent {
            "claude-code" => (Self::claude, vec![json!({"type": "ai-title", "aiTitle": title, "sessionId": id})]),
            "codex" => {
                let meta = json!({"id": id, "cwd": cwd, "git": {"branch": branch}});
                (Self::codex, vec![json!({"type": "session_meta", "payload": meta})])
            }
            "copilot" => {
                let start = json!({"sessionId": id, "context": {"cwd": cwd, "branch": branch}});
                let named = json!({"type": "session.title_changed", "data": {"title": title}});
                (Self::copilot, vec![json!({"type": "session.start", "data": start}), named])
            }
            agent => panic!("the demo can't write {agent}'s format"),
        };
        let mut transcript = Self { id, at, text: String::new(), cwd, branch, records: 0, write };
        header.into_iter().for_each(|record| transcript.push(record));
        transcript
    }

    /// `before` is the file that an edit changed.
    pub fn add(&mut self, step: &Step, before: &str) {
        (self.write)(self, step, before);
    }

    fn push(&mut self, mut record: Value) {
        record["timestamp"] = self.at.to_string().into();
        self.text += &format!("{record}\n");
        self.records += 1;
    }

    fn next_id(&self) -> String {
        format!("{}-{}", &self.id[..8], self.records)
    }

    fn path(&self, step: &Step) -> String {
        crate::base::paths::join(&self.cwd, step.text)
    }

    fn claude(&mut self, step: &Step, before: &str) {
        let id = self.next_id();
        let (tool, input, result, details) = match step.act {
            Act::User => return self.claude_message("user", step.text.into(), None),
            Act::Say => return self.claude_message("assistant", json!([{"type": "text", "text": step.text}]), None),
            Act::Run { exit: 0 } => ("Bash", json!({"command": step.text}), step.content(), None),
            Act::Run { exit } => {
                ("Bash", json!({"command": step.text}), format!("Exit code {exit}\n{}", step.content()), None)
            }
            Act::Edit => {
                let (path, old, new) = (self.path(step), step.lines_but('+'), step.lines_but('-'));
                let details = json!({"filePath": path, "oldString": old, "newString": new, "originalFile": before});
                let input = json!({"file_path": path, "old_string": old, "new_string": new});
                ("Edit", input, format!("The file {path} has been updated."), Some(details))
            }
        };
        let is_error = matches!(step.act, Act::Run { exit } if exit != 0);
        self.claude_message("assistant", json!([{"type": "tool_use", "id": id, "name": tool, "input": input}]), None);
        let reply = json!([{"type": "tool_result", "tool_use_id": id, "content": result, "is_error": is_error}]);
        self.claude_message("user", reply, details);
    }

    fn claude_message(&mut self, role: &str, content: Value, details: Option<Value>) {
        let mut record = json!({
            "type": role, "uuid": self.next_id(), "sessionId": self.id, "cwd": self.cwd, "gitBranch": self.branch,
            "message": {"role": role, "content": content},
        });
        if let Some(details) = details {
            record["toolUseResult"] = details;
        }
        self.push(record);
    }

    fn codex(&mut self, step: &Step, _: &str) {
        let id = self.next_id();
        let message =
            |role, kind| json!({"type": "message", "role": role, "content": [{"type": kind, "text": step.text}]});
        let items = match step.act {
            Act::User => vec![message("user", "input_text")],
            Act::Say => vec![message("assistant", "output_text")],
            Act::Run { exit } => {
                let arguments = json!({"cmd": step.text, "workdir": self.cwd}).to_string();
                let output = format!("Process exited with code {exit}\nOutput:\n{}", step.content());
                vec![
                    json!({"type": "function_call", "name": "exec_command", "call_id": id, "arguments": arguments}),
                    json!({"type": "function_call_output", "call_id": id, "output": output}),
                ]
            }
            Act::Edit => {
                let signed = |&(sign, line): &(char, &str)| format!("{}{line}\n", if sign == '|' { ' ' } else { sign });
                let hunk: String = step.body.iter().map(signed).collect();
                let patch = format!("*** Begin Patch\n*** Update File: {}\n@@\n{hunk}*** End Patch\n", step.text);
                let output = format!("Success. Updated the following files:\nM {}\n", step.text);
                vec![
                    json!({"type": "custom_tool_call", "name": "apply_patch", "call_id": id, "input": patch}),
                    json!({"type": "custom_tool_call_output", "call_id": id, "output": output}),
                ]
            }
        };
        items.into_iter().for_each(|item| self.push(json!({"type": "response_item", "payload": item})));
    }

    fn copilot(&mut self, step: &Step, _: &str) {
        let id = self.next_id();
        let call = |tool: &str, arguments: Value, result: String| {
            vec![
                ("tool.execution_start", json!({"toolCallId": id, "toolName": tool, "arguments": arguments})),
                ("tool.execution_complete", json!({"toolCallId": id, "success": true, "result": {"content": result}})),
            ]
        };
        let events = match step.act {
            Act::User => vec![("user.message", json!({"content": step.text}))],
            Act::Say => vec![("assistant.message", json!({"content": step.text}))],
            Act::Run { exit } => {
                call("bash", json!({"command": step.text}), format!("{}<exited with exit code {exit}>", step.content()))
            }
            Act::Edit => {
                let (path, old, new) = (self.path(step), step.lines_but('+'), step.lines_but('-'));
                call("edit", json!({"path": path, "old_str": old, "new_str": new}), format!("File {path} updated."))
            }
        };
        for (kind, data) in events {
            self.push(json!({"type": kind, "id": self.next_id(), "data": data}));
        }
    }
}
