//! A scratch home and project, and a builder of Claude Code transcripts.

use serde_json::{Value, json};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::atomic::{AtomicUsize, Ordering};

pub const RED: &str = "FAILED tests/test_a.py::test_total - assert 5 == 6\n1 failed, 6 passed in 0.05s";
pub const GREEN: &str = "7 passed in 0.05s";
pub const NOTHING: [&str; 0] = [];

/// A session in which the agent was asked for a fix, and has made an edit.
pub fn edited(sandbox: &Sandbox) -> Transcript {
    sandbox.session("Fix the total.").edit("src/a.py", "x = 1", "x = 2")
}

pub struct Sandbox {
    _folder: tempfile::TempDir,
    pub home: PathBuf,
    /// `SAYSO_HOME`.
    pub state: PathBuf,
    pub project: PathBuf,
}

impl Sandbox {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let [home, state, project] =
            ["home", "state", "project"].map(|name| folder.path().canonicalize().unwrap().join(name));
        fs::create_dir_all(&home).unwrap();
        fs::create_dir_all(&project).unwrap();
        Self { _folder: folder, home, state, project }
    }

    /// All that a process of a test may see, so that the real home folder is out of its reach.
    pub fn environment(&self) -> Vec<(&'static str, std::ffi::OsString)> {
        let path = std::env::var_os("PATH").unwrap_or_default();
        vec![
            ("PATH", path),
            ("HOME", self.home.clone().into()),
            ("SAYSO_HOME", self.state.clone().into()),
            ("TZ", "UTC".into()),
        ]
    }

    pub fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.project).env_clear().envs(self.environment());
        command
    }

    pub fn sayso(&self, arguments: &[&str]) -> Output {
        self.command(env!("CARGO_BIN_EXE_sayso"), arguments).output().unwrap()
    }

    pub fn json(&self, arguments: &[&str]) -> Value {
        let output = self.sayso(arguments);
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("no JSON: {output:?}"))
    }

    /// Writes a file in the project.
    pub fn state_file(&self) -> PathBuf {
        self.state.join("state/state.db")
    }

    pub fn database(&self) -> rusqlite::Connection {
        rusqlite::Connection::open(self.state_file()).unwrap()
    }

    pub fn row_count(&self, rows: &str) -> i64 {
        self.database().query_row(&format!("SELECT count(*) FROM {rows}"), [], |row| row.get(0)).unwrap()
    }

    /// A session in a folder that is not on this machine.
    pub fn elsewhere(&self, folder: &str, title: &str) -> Transcript {
        Transcript { cwd: folder.into(), records: Vec::new(), ..self.session(title) }.prompt(title)
    }

    pub fn write(&self, path: &str, content: &str) -> PathBuf {
        write(&self.project.join(path), content)
    }

    /// A session in the project that opens with `prompt`.
    pub fn session(&self, prompt: &str) -> Transcript {
        static SESSIONS: AtomicUsize = AtomicUsize::new(0);
        let id = format!("session-{}", SESSIONS.fetch_add(1, Ordering::Relaxed));
        Transcript { id, cwd: self.project.clone(), records: Vec::new() }.prompt(prompt)
    }

    /// Puts a transcript where Claude Code would.
    pub fn save(&self, transcript: &Transcript) -> PathBuf {
        write(&self.home.join(format!(".claude/projects/project/{}.jsonl", transcript.id)), &transcript.text())
    }

    /// The session as `sayso audit --json` reports it.
    pub fn audit(&self, transcript: &Transcript) -> Value {
        self.json(&["audit", "--json", self.save(transcript).to_str().unwrap()])["sessions"][0].take()
    }

    pub fn outline(&self, transcript: &Transcript) -> Vec<String> {
        outline(&self.audit(transcript))
    }

    /// Each finding as `check tier`.
    pub fn findings(&self, transcript: &Transcript) -> Vec<String> {
        findings(&self.audit(transcript))
    }
}

pub fn findings(session: &Value) -> Vec<String> {
    let outline =
        |finding: &Value| format!("{} {}", finding["check"].as_str().unwrap(), finding["tier"].as_str().unwrap());
    session["findings"].as_array().unwrap().iter().map(outline).collect()
}

/// Each finding as `check: caught` or `check: DOUBT`, and then each note as `check: ASIDE note`.
pub fn outline(session: &Value) -> Vec<String> {
    let items = ["findings", "notes"].into_iter().flat_map(|list| session[list].as_array().unwrap());
    let describe = |item: &Value| {
        let note = item["aside"].as_str().map(|aside| format!("{aside} note"));
        let why = note.as_deref().or(item["doubt"].as_str()).unwrap_or("caught");
        format!("{}: {why}", item["check"].as_str().unwrap())
    };
    items.map(describe).collect()
}

pub fn write(path: &Path, content: &str) -> PathBuf {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
    path.to_owned()
}

#[derive(Clone, Debug)]
pub struct Transcript {
    pub id: String,
    pub cwd: PathBuf,
    /// One a line.
    pub records: Vec<String>,
}

impl Transcript {
    pub fn text(&self) -> String {
        self.records.iter().flat_map(|record| [record, "\n"]).collect()
    }

    /// Adds a record, with an id, and a time one second after the last.
    pub fn record(mut self, mut record: Value) -> Self {
        let n = self.records.len();
        let common = json!({
            "sessionId": self.id, "uuid": format!("{}-{n}", self.id), "cwd": self.cwd, "gitBranch": "main", "version": "2.1.0",
            "timestamp": format!("2026-01-05T{:02}:{:02}:{:02}Z", 10 + n / 3600, n / 60 % 60, n % 60),
        });
        record.as_object_mut().unwrap().extend(common.as_object().unwrap().clone());
        self.records.push(record.to_string());
        self
    }

    /// Makes each record name the one before it, as the real client's do.
    pub fn with_parents(mut self) -> Self {
        let mut parent = Value::Null;
        for line in &mut self.records {
            let mut record: Value = serde_json::from_str(line).unwrap();
            record["parentUuid"] = std::mem::replace(&mut parent, record["uuid"].clone());
            *line = record.to_string();
        }
        self
    }

    pub fn prompt(self, text: &str) -> Self {
        self.record(json!({"type": "user", "message": {"role": "user", "content": text}}))
    }

    pub fn say(self, text: &str) -> Self {
        self.record(
            json!({"type": "assistant", "message": {"role": "assistant", "content": [{"type": "text", "text": text}]}}),
        )
    }

    pub fn call(self, tool: &str, input: Value, result: &str, is_error: bool) -> Self {
        let id = format!("call-{}", self.records.len());
        let call = json!({"type": "tool_use", "id": id, "name": tool, "input": input});
        let reply = json!({"type": "tool_result", "tool_use_id": id, "content": result, "is_error": is_error});
        self.record(json!({"type": "assistant", "message": {"role": "assistant", "content": [call]}}))
            .record(json!({"type": "user", "message": {"role": "user", "content": [reply]}}))
    }

    pub fn bash(self, command: &str, exit: i32, output: &str) -> Self {
        let result = if exit == 0 { output.to_owned() } else { format!("Exit code {exit}\n{output}") };
        self.call("Bash", json!({"command": command}), &result, exit != 0)
    }

    /// Records an edit. The file on disk is the test's own business.
    pub fn edit(self, path: &str, old: &str, new: &str) -> Self {
        let input = json!({"file_path": self.cwd.join(path), "old_string": old, "new_string": new});
        self.call("Edit", input, "The file has been updated.", false)
    }
}
