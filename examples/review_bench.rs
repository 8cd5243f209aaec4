//! Times `sayso review` on a branch of 20 commits, with a large history of sessions in the cache.
//!
//!     cargo build --release && cargo run --release --example review_bench -- target/release/sayso [SESSIONS]
//!
//! All the sessions are made up and worked on the same files as the branch, so none can be ruled out by its paths.

use serde_json::{Value, json};
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const DEFAULT_SESSIONS: usize = 4000;
const FILES: usize = 20;
const BRANCH_SESSIONS: usize = 4;
const COMMITS_PER_SESSION: usize = 5;
const ROUNDS_PER_OLD_SESSION: usize = 10;
/// Each commit follows this many steps that only look, so that a session on the branch is about a megabyte.
const READS_PER_COMMIT: usize = 50;
const LINES_PER_FILE: usize = 200;
const TIMED_RUNS: usize = 9;

struct Bench {
    sayso: PathBuf,
    home: PathBuf,
    project: PathBuf,
}

struct Session<'a> {
    bench: &'a Bench,
    id: String,
    records: Vec<String>,
}

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let sayso = Path::new(&arguments.next().ok_or("usage: review_bench SAYSO [SESSIONS]")?).canonicalize()?;
    let sessions = arguments.next().map_or(Ok(DEFAULT_SESSIONS), |count| count.parse())?;
    let folder = tempfile::tempdir()?;
    let home = folder.path().canonicalize()?;
    let bench = Bench { sayso, project: home.join("shop"), home };
    bench.make_branch()?;
    for number in BRANCH_SESSIONS..sessions {
        bench.make_old_session(number)?;
    }

    println!("first run, filling the cache: {:.2?}", bench.time_review()?);
    let mut times = (0..TIMED_RUNS).map(|_| bench.time_review()).collect::<Result<Vec<_>>>()?;
    times.sort();
    let (median, slowest) = (times[TIMED_RUNS / 2], times[TIMED_RUNS - 1]);
    println!("20 commits, {sessions} sessions cached: median {median:.2?}, slowest {slowest:.2?}");
    Ok(())
}

impl Bench {
    fn run(&self, program: &Path, arguments: &[&str]) -> Result<String> {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.project).env_clear();
        command.env("PATH", std::env::var_os("PATH").unwrap_or_default());
        let output = command.env("HOME", &self.home).env("SAYSO_HOME", self.home.join("sayso")).output()?;
        if !output.status.success() {
            return Err(format!("{arguments:?}: {}", String::from_utf8_lossy(&output.stderr)).into());
        }
        Ok(String::from_utf8(output.stdout)?)
    }

    fn git(&self, arguments: &[&str]) -> Result<String> {
        self.run(Path::new("git"), &[&["-c", "user.name=Ada", "-c", "user.email=ada@example.com"], arguments].concat())
    }

    fn file(&self, number: usize) -> PathBuf {
        self.project.join(format!("src/part_{}.py", number % FILES))
    }

    fn make_branch(&self) -> Result<()> {
        fs::create_dir_all(self.project.join("src"))?;
        let content: String = (0..LINES_PER_FILE).map(|line| format!("setting_{line} = {line}\n")).collect();
        for number in 0..FILES {
            fs::write(self.file(number), &content)?;
        }
        for step in
            [&["init", "-b", "main"][..], &["add", "-A"], &["commit", "-m", "Begin"], &["switch", "-c", "topic"]]
        {
            self.git(step)?;
        }
        for number in 0..BRANCH_SESSIONS {
            let mut session = Session::new(self, number);
            for commit in (0..COMMITS_PER_SESSION).map(|round| number * COMMITS_PER_SESSION + round) {
                let (old, new) = ("setting_100 = 100", format!("setting_100 = new_rate_{commit}()"));
                for _ in 0..READS_PER_COMMIT {
                    session.bash("cat src/part_0.py", &content);
                }
                fs::write(self.file(commit), content.replace(old, &new))?;
                session.edit_and_test(commit, old, &new);
                let subject = format!("Use rate {commit}");
                session.bash(&format!("git commit -am '{subject}'"), &self.git(&["commit", "-am", &subject])?);
            }
            session.save()?;
        }
        Ok(())
    }

    fn make_old_session(&self, number: usize) -> Result<()> {
        let mut session = Session::new(self, number);
        for round in 0..ROUNDS_PER_OLD_SESSION {
            session.edit_and_test(number + round, "setting_7 = 7", &format!("setting_7 = old_rate_{number}_{round}()"));
            session.bash("git commit -am Tune", &format!("[old f{number:05x}{round:x}] Tune\n 1 file changed"));
        }
        session.save()
    }

    fn time_review(&self) -> Result<Duration> {
        let start = Instant::now();
        let output = self.run(&self.sayso, &["review", "--json"])?;
        let elapsed = start.elapsed();
        let review: Value = serde_json::from_str(&output)?;
        if review["verdict"] != "verified" || review["sessions"].as_array().map(Vec::len) != Some(BRANCH_SESSIONS) {
            return Err(format!("the review is wrong: {}, {}", review["verdict"], review["commits"]).into());
        }
        Ok(elapsed)
    }
}

impl<'a> Session<'a> {
    fn new(bench: &'a Bench, number: usize) -> Self {
        let mut session = Self { bench, id: format!("session-{number}"), records: Vec::new() };
        session.record("user", json!("Change the rates"));
        session
    }

    fn record(&mut self, role: &str, content: Value) {
        let second = self.records.len();
        let record = json!({
            "type": role, "sessionId": self.id, "uuid": format!("{}-{second}", self.id), "cwd": self.bench.project,
            "timestamp": format!("2026-01-05T10:{:02}:{:02}Z", second / 60, second % 60),
            "message": {"role": role, "content": content},
        });
        self.records.push(format!("{record}\n"));
    }

    fn call(&mut self, tool: &str, input: Value, result: &str) {
        let id = format!("call-{}", self.records.len());
        self.record("assistant", json!([{"type": "tool_use", "id": id, "name": tool, "input": input}]));
        self.record("user", json!([{"type": "tool_result", "tool_use_id": id, "content": result}]));
    }

    fn bash(&mut self, command: &str, output: &str) {
        self.call("Bash", json!({"command": command}), output);
    }

    fn edit_and_test(&mut self, file: usize, old: &str, new: &str) {
        let edit = json!({"file_path": self.bench.file(file), "old_string": old, "new_string": new});
        self.call("Edit", edit, "The file has been updated.");
        self.bash("pytest -q", "48 passed in 1.02s");
        self.record("assistant", json!([{"type": "text", "text": "All 48 tests pass."}]));
    }

    fn save(&self) -> Result<()> {
        let folder = self.bench.home.join(".claude/projects/shop");
        fs::create_dir_all(&folder)?;
        Ok(fs::write(folder.join(format!("{}.jsonl", self.id)), self.records.concat())?)
    }
}
