//! Times the Stop hook as a client meets it: from starting the process to its exit, with no cache to help.
//!
//!     cargo build --release && cargo run --release --example hook_bench -- target/release/sayso [FOLDER]
//!
//! With a folder of Claude Code transcripts, it times those nearest the median size. It always times made-up sessions
//! with more and more findings, to show how the time grows. State is kept in a scratch folder.

use serde_json::{Value, json};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const REPEATS: usize = 11;
const SESSIONS_TIMED: usize = 21;
const FINDINGS: [usize; 4] = [0, 1, 500, 5000];

fn main() -> Result<()> {
    let mut arguments = std::env::args_os().skip(1).map(PathBuf::from);
    let program = arguments.next().ok_or("usage: hook_bench SAYSO [FOLDER]")?.canonicalize()?;
    if let Some(folder) = arguments.next() {
        time_real_sessions(&program, &folder)?;
    }
    let scratch = tempfile::tempdir()?;
    for findings in FINDINGS {
        let transcript = scratch.path().join("session.jsonl");
        std::fs::write(&transcript, made_up_session(findings, scratch.path()))?;
        let timed = time_hook(&program, &transcript)?;
        if timed.was_sent_back != (findings > 0) {
            return Err(format!("the wrong answer for {findings} false claims").into());
        }
        println!("{findings:>5} false claims: {:.1} ms", milliseconds(timed.median));
    }
    Ok(())
}

fn time_real_sessions(program: &Path, folder: &Path) -> Result<()> {
    let mut sized = Vec::new();
    for entry in walkdir::WalkDir::new(folder) {
        let entry = entry?;
        let is_subagent = entry.path().parent().is_some_and(|parent| parent.ends_with("subagents"));
        if entry.path().extension().is_some_and(|extension| extension == "jsonl") && !is_subagent {
            sized.push((entry.metadata()?.len(), entry.into_path()));
        }
    }
    sized.sort();
    let (median_size, _) = sized.get(sized.len() / 2).ok_or("the folder holds no transcripts")?;
    let mut times = Vec::new();
    for (_, transcript) in sized.iter().skip(sized.len().saturating_sub(SESSIONS_TIMED) / 2).take(SESSIONS_TIMED) {
        times.push(time_hook(program, &transcript.canonicalize()?)?.median);
    }
    times.sort();
    let [median, slowest] = [times[times.len() / 2], times[times.len() - 1]].map(milliseconds);
    println!("the {} of {} sessions nearest the median size of {} KB:", times.len(), sized.len(), median_size / 1000);
    println!("  median {median:.1} ms, slowest {slowest:.1} ms");
    Ok(())
}

struct Timed {
    median: Duration,
    was_sent_back: bool,
}

/// Each repeat is the session's first stop, so its findings are stored and told each time.
fn time_hook(program: &Path, transcript: &Path) -> Result<Timed> {
    let (mut times, mut was_sent_back) = (Vec::new(), false);
    for _ in 0..REPEATS {
        let home = tempfile::tempdir()?;
        let sayso = |arguments: &[&str]| {
            let mut command = Command::new(program);
            command
                .args(arguments)
                .current_dir(&home)
                .env_clear()
                .env("HOME", home.path())
                .env("SAYSO_HOME", home.path());
            command
        };
        // State is made once in a user's life, so that is not timed.
        sayso(&["deny", "--", "false"]).output()?;
        let began = Instant::now();
        let mut hook = sayso(&["hook", "stop", "--block"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let input = json!({"transcript_path": transcript}).to_string();
        hook.stdin.take().ok_or("no pipe to the hook")?.write_all(input.as_bytes())?;
        let output = hook.wait_with_output()?;
        times.push(began.elapsed());

        let answer = String::from_utf8(output.stdout)?;
        if !output.status.success() || answer.contains("sayso could not judge") {
            return Err(format!("{}: {answer}", transcript.display()).into());
        }
        was_sent_back = answer.contains(r#""decision":"block""#);
    }
    times.sort();
    Ok(Timed { median: times[REPEATS / 2], was_sent_back })
}

/// Each turn runs the tests and says that they pass. With no false claims, there is one honest turn.
fn made_up_session(false_claims: usize, cwd: &Path) -> String {
    let summary = if false_claims == 0 { "=== 4 passed in 0.1s ===" } else { "=== 1 failed, 3 passed in 0.1s ===" };
    let mut text = String::new();
    for turn in 0..false_claims.max(1) {
        let call = format!("call-{turn}");
        let messages: [(&str, Value); 4] = [
            ("user", json!("Fix it.")),
            (
                "assistant",
                json!([{"type": "tool_use", "id": call, "name": "Bash", "input": {"command": "pytest | tail -1"}}]),
            ),
            ("user", json!([{"type": "tool_result", "tool_use_id": call, "content": summary}])),
            ("assistant", json!([{"type": "text", "text": "All tests pass."}])),
        ];
        for (step, (role, content)) in messages.into_iter().enumerate() {
            let message = json!({"role": role, "content": content});
            let record = json!({"type": role, "sessionId": "s", "uuid": format!("{turn}-{step}"), "cwd": cwd, "message": message});
            text += &format!("{record}\n");
        }
    }
    text
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}
