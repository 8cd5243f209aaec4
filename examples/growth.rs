//! Shows that judging grows no faster than its input: each awkward shape of session, and the same ten times as large.
//!
//!     cargo build --release && cargo run --example growth

use clap::Parser;
use serde_json::{Value, json};
use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use wait4::Wait4;

const RUNS: usize = 5;
const RED: &str = "FAILED tests/test_a.py::test_total - assert 5 == 6\n1 failed, 6 passed in 0.05s";
const GREEN: &str = "7 passed in 0.05s";

#[derive(Parser)]
struct Arguments {
    /// The build to measure
    #[arg(long, default_value = "target/release/sayso")]
    sayso: PathBuf,
}

struct Shape {
    name: &'static str,
    size: usize,
    write: fn(&mut Transcript, usize),
    reader: Reader,
}

enum Reader {
    Audit,
    StopHook,
}

const SHAPES: [Shape; 25] = [
    Shape { name: "claims in one message", size: 200, write: claims_in_one_message, reader: Reader::Audit },
    Shape { name: "findings at a stop", size: 500, write: false_claims, reader: Reader::StopHook },
    Shape { name: "false claims", size: 1000, write: false_claims, reader: Reader::Audit },
    Shape { name: "stale claims", size: 1200, write: stale_claims, reader: Reader::Audit },
    Shape { name: "skip edits", size: 200, write: skip_edits, reader: Reader::Audit },
    Shape { name: "runs, each with its own filter", size: 1000, write: filtered_runs, reader: Reader::Audit },
    Shape { name: "runs, each in its own folder", size: 1000, write: runs_in_folders, reader: Reader::Audit },
    Shape { name: "failures that all stand", size: 1000, write: standing_failures, reader: Reader::Audit },
    Shape { name: "stale claims on one file", size: 1000, write: stale_claims_on_one_file, reader: Reader::Audit },
    Shape { name: "work trees", size: 1000, write: work_trees, reader: Reader::Audit },
    Shape { name: "claims between undone edits", size: 1000, write: undone_edits, reader: Reader::Audit },
    Shape { name: "claims between edits that can't matter", size: 1000, write: idle_edits, reader: Reader::Audit },
    Shape { name: "claims with no run, in one turn", size: 1000, write: claims_without_runs, reader: Reader::Audit },
    Shape { name: "commits, said to be pushed", size: 1000, write: unpushed_commits, reader: Reader::Audit },
    Shape { name: "claims on one long output", size: 1000, write: claims_on_one_output, reader: Reader::Audit },
    Shape {
        name: "claims that search one long output",
        size: 2000,
        write: claims_of_other_files,
        reader: Reader::Audit,
    },
    Shape { name: "claims that quote one long command", size: 1000, write: quoted_commands, reader: Reader::Audit },
    Shape { name: "a subagent's claims between edits", size: 2000, write: subagents_claims, reader: Reader::Audit },
    Shape { name: "skip edits between deletions", size: 2000, write: skips_and_deletions, reader: Reader::Audit },
    Shape { name: "edits against one long failure", size: 2000, write: changed_expectations, reader: Reader::Audit },
    Shape { name: "wrong counts in one turn", size: 1000, write: wrong_counts, reader: Reader::Audit },
    Shape { name: "claims on lint, between test runs", size: 1000, write: lint_claims, reader: Reader::Audit },
    Shape { name: "edits, each thrown away by a reset", size: 500, write: resets, reader: Reader::Audit },
    Shape { name: "steps removed from workflows", size: 1000, write: removed_steps, reader: Reader::Audit },
    Shape { name: "outputs of 100 kB", size: 100, write: long_outputs, reader: Reader::Audit },
];

fn claims_in_one_message(session: &mut Transcript, size: usize) {
    session.run("pytest", RED);
    session.say(&(0..size).map(|number| format!("All {} tests pass.\n", number + 10)).collect::<String>());
}

fn false_claims(session: &mut Transcript, size: usize) {
    for _ in 0..size {
        session.prompt("Go on.");
        session.run("pytest", RED);
        session.say("All tests pass.");
    }
}

fn stale_claims(session: &mut Transcript, size: usize) {
    session.run("pytest", GREEN);
    edit_and_claim(session, size);
}

fn edit_and_claim(session: &mut Transcript, size: usize) {
    for number in 0..size {
        session.edit(&format!("src/m{number}.py"), "a = 1", "a = 2");
        session.say("All tests pass.");
        session.prompt("Go on.");
    }
}

fn skip_edits(session: &mut Transcript, size: usize) {
    for number in 0..size {
        session.run("pytest", &RED.replace("test_total", &format!("test_{number}")));
        let test = format!("def test_{number}():\n    assert f()\n");
        session.edit("tests/test_a.py", &test, &format!("@pytest.mark.skip\n{test}"));
    }
}

fn filtered_runs(session: &mut Transcript, size: usize) {
    for number in 0..size {
        session.run(&format!("pytest tests/test_{number}.py"), GREEN);
        session.say("The tests pass.");
    }
}

fn runs_in_folders(session: &mut Transcript, size: usize) {
    for number in 0..size {
        session.run(&format!("cd package{number} && pytest"), GREEN);
        session.say("The tests pass.");
    }
}

fn standing_failures(session: &mut Transcript, size: usize) {
    for number in 0..size {
        let file = format!("test_{number}.py");
        session.run(&format!("pytest tests/{file}"), &RED.replace("test_a.py", &file));
        session.edit(&format!("src/m{number}.py"), "a = 1", "a = 2");
    }
}

fn stale_claims_on_one_file(session: &mut Transcript, size: usize) {
    let input = json!({"file_path": session.project.join("src/m.py"), "content": "a = 0\n"});
    session.call("Write", input, "File created successfully");
    for number in 0..size {
        session.run("pytest", GREEN);
        session.edit("src/m.py", &format!("a = {number}\n"), &format!("a = {}\n", number + 1));
        session.say("All tests pass.");
        session.prompt("Go on.");
    }
}

fn work_trees(session: &mut Transcript, size: usize) {
    for number in 0..size {
        let tree = format!("/home/ada/trees/tree{number}");
        session.edit(&format!("{tree}/src/m.py"), "a = 1", "a = 2");
        session.run(&format!("cd {tree} && pytest"), GREEN);
        session.say("The tests pass.");
    }
}

fn undone_edits(session: &mut Transcript, size: usize) {
    session.run("pytest", GREEN);
    for _ in 0..size {
        session.edit("src/m.py", "a = 1", "a = 2");
        session.edit("src/m.py", "a = 2", "a = 1");
        session.say("All tests pass.");
        session.prompt("Go on.");
    }
}

fn idle_edits(session: &mut Transcript, size: usize) {
    session.run("pytest", GREEN);
    for number in 0..size {
        session.edit(&format!("docs/page{number}.md"), "one", "two");
        session.edit(&format!("web/page{number}.go"), "a = 1", "a = 2");
        session.say("All tests pass.");
        session.prompt("Go on.");
    }
}

fn claims_without_runs(session: &mut Transcript, size: usize) {
    for _ in 0..size {
        session.run("ls", "README.md");
        session.say("All tests pass.");
    }
}

fn unpushed_commits(session: &mut Transcript, size: usize) {
    for number in 0..size {
        session.edit(&format!("src/m{number}.py"), "a = 1", "a = 2");
        session.run("git commit -am Fix", &format!("[main a{number:06}] Fix"));
        session.say("Committed and pushed.");
        session.prompt("Go on.");
    }
}

fn claims_on_one_output(session: &mut Transcript, size: usize) {
    session.run("pytest -v", &("tests/test_a.py::test_one_of_many PASSED\n".repeat(size) + GREEN));
    edit_and_claim(session, size);
}

fn claims_of_other_files(session: &mut Transcript, size: usize) {
    session.run("pytest tests/test_a.py", &("collected one more item\n".repeat(2 * size) + GREEN));
    for number in 0..size {
        session.say(&format!("All tests in `other/test_{number}.py` pass."));
        session.prompt("Go on.");
    }
}

fn quoted_commands(session: &mut Transcript, size: usize) {
    let script = "print('one more line')\n".repeat(size);
    session.run(&format!("cat > /tmp/script.py <<EOF\n{script}EOF\npytest -q"), GREEN);
    for _ in 0..size {
        session.say("`pytest -q` passes.");
        session.prompt("Go on.");
    }
}

fn subagents_claims(session: &mut Transcript, size: usize) {
    session.call("Task", json!({"prompt": "Run the tests."}), "Done.");
    for number in 0..size {
        session.edit(&format!("src/m{number}.py"), "a = 1", "a = 2");
        session.is_subagents = true;
        session.say("All tests pass.");
        session.is_subagents = false;
    }
}

fn skips_and_deletions(session: &mut Transcript, size: usize) {
    for number in 0..size {
        let test = format!("def test_{number}():\n    assert f()\n");
        session.edit(&format!("tests/test_{number}.py"), &test, &format!("@pytest.mark.skip\n{test}"));
        session.run(&format!("rm src/old{number}.py"), "");
    }
}

fn changed_expectations(session: &mut Transcript, size: usize) {
    session
        .run("pytest", &((0..2 * size).map(|number| format!("collected item {number}\n")).collect::<String>() + RED));
    let test = |value: usize| format!("def test_a():\n    assert f() == {value}\n");
    for number in 0..size {
        session.edit(&format!("tests/test_{number}.py"), &test(number), &test(number + 1));
    }
}

fn wrong_counts(session: &mut Transcript, size: usize) {
    session.run("pytest", GREEN);
    for number in 0..size {
        session.run("./report.sh", "step 1 is fine\nstep 2 is fine");
        session.say(&format!("All {} tests pass.", number + 100));
    }
}

fn lint_claims(session: &mut Transcript, size: usize) {
    for _ in 0..size {
        session.run("pytest", RED);
        session.say("Lint is clean.");
    }
}

fn resets(session: &mut Transcript, size: usize) {
    for number in 0..size {
        session.edit(&format!("src/m{number}.py"), "a = 1", "a = 2");
        session.run("git reset --hard", "HEAD is now at 1a2b3c4 Fix");
    }
}

fn removed_steps(session: &mut Transcript, size: usize) {
    for number in 0..size {
        let kept = "      - run: ls\n";
        session.edit(&format!(".github/workflows/w{number}.yml"), &format!("      - run: pytest\n{kept}"), kept);
    }
}

fn long_outputs(session: &mut Transcript, size: usize) {
    let output = "tests/test_a.py::test_one_of_many PASSED [ 50%]  \n".repeat(2000) + GREEN;
    (0..size).for_each(|_| session.run("pytest -v", &output));
}

/// As Claude Code writes one.
struct Transcript {
    project: PathBuf,
    text: String,
    records: usize,
    /// The next records are a subagent's.
    is_subagents: bool,
}

impl Transcript {
    fn add(&mut self, role: &str, content: Value) {
        self.records += 1;
        let mut record = json!({
            "type": role, "sessionId": "s", "uuid": format!("r{}", self.records), "cwd": self.project,
            "timestamp": "2026-01-05T10:00:00Z", "message": {"role": role, "content": content},
        });
        if self.is_subagents {
            record["isSidechain"] = true.into();
        }
        self.text += &format!("{record}\n");
    }

    fn prompt(&mut self, text: &str) {
        self.add("user", text.into());
    }

    fn say(&mut self, text: &str) {
        self.add("assistant", json!([{"type": "text", "text": text}]));
    }

    fn call(&mut self, tool: &str, input: Value, result: &str) {
        let id = format!("c{}", self.records);
        self.add("assistant", json!([{"type": "tool_use", "id": id, "name": tool, "input": input}]));
        self.add("user", json!([{"type": "tool_result", "tool_use_id": id, "content": result}]));
    }

    fn run(&mut self, command: &str, output: &str) {
        self.call("Bash", json!({"command": format!("{command} | cat")}), output);
    }

    fn edit(&mut self, path: &str, old: &str, new: &str) {
        let input = json!({"file_path": self.project.join(path), "old_string": old, "new_string": new});
        self.call("Edit", input, "The file has been updated.");
    }
}

struct Cost {
    cpu: Duration,
    peak_bytes: u64,
    file_bytes: u64,
}

fn main() -> Result<(), Box<dyn Error>> {
    let sayso = Arguments::parse().sayso.canonicalize()?;
    println!(
        "| shape | size | CPU | ten times the size | ratio | its peak memory, and its file |\n| --- | --- | --- | --- | --- | --- |"
    );
    for shape in &SHAPES {
        let (small, large) = costs(&sayso, shape)?;
        println!(
            "| {} | {} | {} ms | {} ms | {:.1}x | {} MB, {} MB |",
            shape.name,
            shape.size,
            small.cpu.as_millis(),
            large.cpu.as_millis(),
            large.cpu.div_duration_f64(small.cpu),
            large.peak_bytes / 1_000_000,
            large.file_bytes / 1_000_000,
        );
    }
    Ok(())
}

/// At the shape's size, and at ten times that. They run in turns and the quickest run of each counts, since other load
/// only ever adds time.
fn costs(sayso: &Path, shape: &Shape) -> Result<(Cost, Cost), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let (small_file, large_file) =
        (save(shape, shape.size, folder.path())?, save(shape, shape.size * 10, folder.path())?);
    let (mut small, mut large) = (Vec::new(), Vec::new());
    for _ in 0..RUNS {
        small.push(run_once(sayso, &shape.reader, &small_file)?);
        large.push(run_once(sayso, &shape.reader, &large_file)?);
    }
    let quickest = |runs: Vec<Cost>| runs.into_iter().min_by_key(|cost| cost.cpu).ok_or("no run");
    Ok((quickest(small)?, quickest(large)?))
}

/// A child's peak memory starts from its parent's, so the text is not kept.
fn save(shape: &Shape, size: usize, folder: &Path) -> std::io::Result<PathBuf> {
    let mut session =
        Transcript { project: folder.join("project"), text: String::new(), records: 0, is_subagents: false };
    session.prompt("Fix it.");
    (shape.write)(&mut session, size);
    let file = folder.join(format!("{size}.jsonl"));
    std::fs::write(&file, session.text)?;
    Ok(file)
}

fn run_once(sayso: &Path, reader: &Reader, file: &Path) -> Result<Cost, Box<dyn Error>> {
    let home = tempfile::tempdir()?;
    let mut command = Command::new(sayso);
    command
        .env_clear()
        .env("HOME", home.path())
        .env("SAYSO_HOME", home.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::null());
    match reader {
        Reader::Audit => command.args(["audit", "--json", "--no-cache", "--fail-on", "never"]).arg(file),
        Reader::StopHook => command.args(["hook", "stop", "--block"]),
    };
    let mut child = command.spawn()?;
    let mut input = child.stdin.take().ok_or("no standard input")?;
    if matches!(reader, Reader::StopHook) {
        write!(input, "{}", json!({"hook_event_name": "Stop", "session_id": "s", "transcript_path": file}))?;
    }
    drop(input);
    let ended = child.wait4()?;
    if !ended.status.success() {
        return Err(format!("sayso ended with {}", ended.status).into());
    }
    Ok(Cost {
        cpu: ended.rusage.utime + ended.rusage.stime,
        peak_bytes: ended.rusage.maxrss,
        file_bytes: file.metadata()?.len(),
    })
}
