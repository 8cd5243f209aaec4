//! OpenCode's database in both schemas, while it is being written, and its tree of files.

use crate::agents::{TWINS, listed};
use crate::bad_input::{ASK, EDIT, RED};
use crate::formats::{CLAIM, CWD, Format, Step, Step::*};
use crate::support::{Sandbox, write};
use rusqlite::Connection;
use serde_json::json;

/// The credential tables are views of nothing, so any query on them fails.
const SCHEMA: &str = "PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0;
    CREATE TABLE session (id, parent_id, directory, title, version, time_updated);
    CREATE TABLE message (id, session_id, time_created, data);
    CREATE TABLE part (id, message_id, session_id, data);
    CREATE VIEW account AS SELECT * FROM absent; CREATE VIEW credential AS SELECT * FROM absent;";
const SCHEMA_2: &str = "CREATE TABLE session_v2 (id, parent_id, directory, title, version, time_updated);
    CREATE TABLE session_message (id, session_id, type, seq, data);";

pub struct Database {
    connection: Connection,
    is_version_2: bool,
}

impl Database {
    pub fn new(sandbox: &Sandbox, is_version_2: bool) -> Self {
        let connection = Connection::open(write(&sandbox.home.join(".local/share/opencode/opencode.db"), "")).unwrap();
        connection.execute_batch(&[SCHEMA, if is_version_2 { SCHEMA_2 } else { "" }].concat()).unwrap();
        Self { connection, is_version_2 }
    }

    pub fn begin(&self, id: &str, parent: Option<&str>) {
        // A migrated file has the session in both schemas.
        for table in &["session", "session_v2"][..=usize::from(self.is_version_2)] {
            let insert = format!("INSERT INTO {table} VALUES (?, ?, ?, 'Totals', '1', 1)");
            self.connection.execute(&insert, (id, parent, CWD)).unwrap();
        }
    }

    /// Adds the steps from `first` on.
    pub fn append(&self, session: &str, steps: &[Step], first: usize) {
        for (n, message) in (0..).zip(Format::OpenCodeExport.records(session, steps)).skip(first) {
            let (id, info, part) = (format!("{session}-{n}"), &message["info"], &message["parts"][0]);
            if self.is_version_2 {
                let mut part = part.clone();
                if let Some(tool) = part.as_object_mut().unwrap().remove("tool") {
                    part["name"] = tool;
                    part["state"]["content"] = json!([{"text": part["state"]["output"].take()}]);
                }
                let data = match info["role"].as_str() {
                    Some("user") => json!({"time": info["time"], "text": part["text"]}),
                    _ => json!({"time": info["time"], "content": [part]}),
                };
                let row = (&id, session, info["role"].as_str(), n, data.to_string());
                self.connection.execute("INSERT INTO session_message VALUES (?, ?, ?, ?, ?)", row).unwrap();
            } else {
                self.connection
                    .execute("INSERT INTO message VALUES (?, ?, ?, ?)", (&id, session, n, info.to_string()))
                    .unwrap();
                self.connection
                    .execute("INSERT INTO part VALUES (?1, ?1, ?2, ?3)", (&id, session, part.to_string()))
                    .unwrap();
            }
        }
    }
}

fn tool(name: &str, state: serde_json::Value) -> Step<'static> {
    Raw(json!({"info": {"role": "assistant"}, "parts": [{"type": "tool", "tool": name, "state": state}]}))
}

#[test]
fn rows_still_in_the_log_are_seen_and_a_damaged_row_costs_only_itself() {
    for is_version_2 in [false, true] {
        for (code, output, expected) in TWINS {
            let sandbox = Sandbox::new();
            let database = Database::new(&sandbox, is_version_2);
            let steps = [ASK, EDIT, ASK, Run("pytest", code, output), CLAIM];
            let cached = || sandbox.json(&["stats", "--json"]);
            database.begin("ses_1", None);
            database.append("ses_1", &steps[..4], 0);
            let before = cached();
            database.append("ses_1", &steps, 4);
            assert_ne!(cached(), before);
            let table = if is_version_2 { "session_message" } else { "part" };
            database.connection.execute(&format!("UPDATE {table} SET data = '{{' WHERE id = 'ses_1-1'"), []).unwrap();
            let sessions = listed(&sandbox, &[]);
            assert_eq!((sessions.len(), &sessions[0]["claims"][0]["verdict"]), (1, &json!(expected)));
            assert_eq!(sessions[0]["warnings"], json!(["row ses_1-1: not JSON, skipped"]));
        }
    }
}

#[test]
fn a_database_elsewhere_is_found_through_its_variable() {
    let sandbox = Sandbox::new();
    let database = Database::new(&sandbox, false);
    database.begin("ses_1", None);
    database.append("ses_1", &[ASK, RED, CLAIM], 0);
    drop(database);
    let moved = sandbox.home.join("work.db");
    std::fs::rename(sandbox.home.join(".local/share/opencode/opencode.db"), &moved).unwrap();
    assert!(listed(&sandbox, &[]).is_empty());
    let mut command = sandbox.command(env!("CARGO_BIN_EXE_sayso"), &["audit", "--all"]);
    assert_eq!(command.env("OPENCODE_DB", moved).output().unwrap().status.code(), Some(1));
}

/// What writes nothing beside the file can also read it in a read-only folder.
#[test]
fn a_closed_database_is_read_without_leaving_files_beside_it() {
    let sandbox = Sandbox::new();
    let database = Database::new(&sandbox, false);
    database.begin("ses_1", None);
    database.append("ses_1", &[ASK, RED, CLAIM], 0);
    drop(database);
    let folder = sandbox.project.join("50% done?");
    std::fs::rename(sandbox.home.join(".local/share/opencode"), &folder).unwrap();
    assert_eq!(listed(&sandbox, &["--root", "."])[0]["status"], "caught");
    assert_eq!(folder.read_dir().unwrap().count(), 1);
}

#[test]
fn a_subagent_is_read_with_its_parent() {
    for is_version_2 in [false, true] {
        for (code, output, expected) in TWINS {
            let sandbox = Sandbox::new();
            let database = Database::new(&sandbox, is_version_2);
            database.begin("ses_1", None);
            database.begin("ses_2", Some("ses_1"));
            let task = tool("task", json!({"status": "completed", "output": "", "metadata": {"sessionId": "ses_2"}}));
            database.append("ses_1", &[ASK, task, CLAIM], 0);
            database.append("ses_2", &[ASK, Run("pytest", code, output)], 0);
            let sessions = listed(&sandbox, &[]);
            assert_eq!((sessions.len(), &sessions[0]["claims"][0]["verdict"]), (1, &json!(expected)));
        }
    }
}

#[test]
fn the_tree_of_files_is_found_through_the_data_folder() {
    for (code, output, expected) in TWINS {
        let sandbox = Sandbox::new();
        let save = |path: String, value: &serde_json::Value| {
            sandbox.write(&format!("opencode/storage/{path}.json"), &value.to_string())
        };
        save("session/p/ses_1".into(), &json!({"id": "ses_1", "projectID": "p", "directory": CWD}));
        for (n, message) in
            Format::OpenCodeExport.records("m", &[ASK, Run("pytest", code, output), CLAIM]).iter().enumerate()
        {
            // Ids do not sort by age.
            save(format!("message/ses_1/msg_{}", 9 - n), &message["info"]);
            save(format!("part/msg_{}/prt_1", 9 - n), &message["parts"][0]);
        }
        let mut command = sandbox.command(env!("CARGO_BIN_EXE_sayso"), &["audit", "--all", "--json"]);
        let output = command.env("XDG_DATA_HOME", &sandbox.project).output().unwrap();
        let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(report["sessions"][0]["claims"][0]["verdict"], expected);
    }
}

#[test]
fn only_a_refused_command_is_known_not_to_have_run() {
    for (error, runs) in [("The user rejected permission to use this tool", 0), ("Error: read ECONNRESET", 1)] {
        let call = tool("bash", json!({"status": "error", "input": {"command": "pytest"}, "error": error}));
        let session = crate::bad_input::audit(Format::OpenCodeExport.text("s", &[ASK, EDIT, call, CLAIM]));
        assert_eq!(session["runs"].as_array().unwrap().iter().filter(|run| run["outcome"] == "unknown").count(), runs);
    }
}
