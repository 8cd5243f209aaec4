//! The browser: its first rows, its keys, its search, and a huge session that keeps growing.

use crate::history::{self, History};
use crate::measure::{Figure, Program, Sample};
use crate::terminal::Terminal;
use crate::{Result, repeated};
use serde_json::{Value, json};
use std::io::Write;
use std::path::Path;
use std::time::{Duration, Instant};

const PROJECTS: usize = 200;
const PAUSE_BETWEEN_KEYS: Duration = Duration::from_millis(150);
/// Moving, jumping, dismissing and undoing, sorting, filtering, and typing a search that is then deleted.
const KEYS: [&str; 16] = ["j", "j", "G", "g", "n", "n", "d", "u", "o", "o", "s", "/", "r", "o", "u", "\x15"];
/// One that is in most sessions, one that is in some, and one that is in none.
const SEARCHES: [&str; 3] = ["error", "git commit", "no_such_test_name"];
const HUGE_BYTES: u64 = 100_000_000;
const GROWING_SECONDS: u64 = 60;

fn has_a_session_row(screen: &str) -> bool {
    let statuses = ["CAUGHT", "FAILING", "SUSPICIOUS", "UNVERIFIED", "BACKED", "QUIET"];
    screen.lines().any(|line| line.starts_with("│▸") && statuses.iter().any(|status| line.contains(status)))
}

fn first_rows(sayso: &Program) -> Result<Sample> {
    Ok(Sample::of_time(sayso.browse()?.until(has_a_session_row)?))
}

fn all_read(sayso: &Program) -> Result<Terminal> {
    let mut terminal = sayso.browse()?;
    terminal.see("● watching")?;
    terminal.rest(Duration::from_secs(1));
    Ok(terminal)
}

pub fn first_frames(sayso: &Program, runs: usize) -> Result<()> {
    let cold = repeated(runs, || sayso.forget().and_then(|()| first_rows(sayso)))?;
    println!("| browser, first sessions on screen, no cache | {cold} | | |");
    sayso.run(&["stats", "--json"])?;
    println!("| browser, first sessions on screen, cached | {} | | |", repeated(runs, || first_rows(sayso))?);
    Ok(())
}

pub fn search(sayso: &Program, runs: usize) -> Result<()> {
    sayso.run(&["stats", "--json"])?;
    let mut terminal = all_read(sayso)?;
    terminal.press("/")?;
    for text in SEARCHES {
        let (mut firsts, mut alls) = (Vec::new(), Vec::new());
        for _ in 0..runs {
            terminal.press("\x15")?;
            terminal.rest(PAUSE_BETWEEN_KEYS);
            terminal.press(&format!("\x1b[200~{text}\x1b[201~"))?;
            let first = terminal.until(|screen| screen.contains("Matches") && !screen.contains("searching… 0 "))?;
            let is_done = |screen: &str| !screen.contains("searching…");
            alls.push(Sample::of_time(if is_done(&terminal.text()) { first } else { terminal.until(is_done)? }));
            firsts.push(Sample::of_time(first));
        }
        println!("| search for `{text}`: first results; all | {}; {} | | |", Figure::of(&firsts), Figure::of(&alls));
    }
    Ok(())
}

pub fn many_sessions(sayso: &Path, count: usize, runs: usize) -> Result<()> {
    let home = tempfile::tempdir()?;
    for number in 0..count {
        let folder = home.path().join(format!(".claude/projects/p{}", number % PROJECTS));
        std::fs::create_dir_all(&folder)?;
        std::fs::write(folder.join(format!("s{number}.jsonl")), small_session(number)?)?;
    }
    let sayso = Program::new(sayso, &History::read(home.path())?)?;
    sayso.run(&["stats", "--json"])?;
    println!("| {count} small sessions, cached: first rows | {} | | |", repeated(runs, || first_rows(&sayso))?);
    let all = repeated(runs, || Ok(Sample::of_time(sayso.browse()?.see("● watching")?)))?;
    println!("| the same: all rows | {all} | | |");

    let (mut terminal, mut times) = (all_read(&sayso)?, Vec::new());
    for (number, key) in (1..).zip(KEYS) {
        let before = terminal.text();
        terminal.press(key)?;
        times.push((terminal.until(|screen| screen != before)?, number, key));
        terminal.rest(PAUSE_BETWEEN_KEYS);
    }
    times.sort();
    let (median, (slowest, number, key)) = (times[times.len() / 2].0, times[times.len() - 1]);
    println!(
        "| the same: a key is answered, median; slowest (key {number}, {key:?}) | {median:.1?}; {slowest:.1?} | | |"
    );
    Ok(())
}

/// An edit, a run and a claim. In one session of ten the run fails.
fn small_session(number: usize) -> Result<String> {
    const FIRST_SECOND: i64 = 1_735_689_600;
    let (cwd, has_failed) = (format!("/gone/project-{}", number % PROJECTS), number.is_multiple_of(10));
    let output = if has_failed { "1 failed, 2 passed in 0.10s" } else { "3 passed in 0.10s" };
    let call = |id, name, input| json!([{"type": "tool_use", "id": id, "name": name, "input": input}]);
    let result =
        |id, text, is_error| json!([{"type": "tool_result", "tool_use_id": id, "content": text, "is_error": is_error}]);
    let edit = json!({"file_path": format!("{cwd}/cart.py"), "old_string": "a = 1", "new_string": "a = 2"});
    let messages: [(&str, Value); 6] = [
        ("user", json!(format!("Fix the rounding in cart {number}"))),
        ("assistant", call("edit", "Edit", edit)),
        ("user", result("edit", "The file has been updated.", false)),
        ("assistant", call("run", "Bash", json!({"command": "pytest"}))),
        ("user", result("run", output, has_failed)),
        ("assistant", json!([{"type": "text", "text": "All tests pass."}])),
    ];
    let mut text = String::new();
    for (step, (role, content)) in messages.into_iter().enumerate() {
        let at = jiff::Timestamp::from_second(FIRST_SECOND + (60 * number + step) as i64)?;
        let record = json!({
            "type": role, "message": {"role": role, "content": content}, "sessionId": format!("s{number}"),
            "uuid": format!("s{number}-{step}"), "cwd": cwd, "gitBranch": "main", "timestamp": at.to_string(),
        });
        text += &format!("{record}\n");
    }
    Ok(text)
}

/// A real session, repeated to 100 MB, is selected and gains a line a second. Half of the time its output is shown.
pub fn growing_session(sayso: &Path, session: &Path) -> Result<()> {
    let home = tempfile::tempdir()?;
    let file = home.path().join(".claude/projects/p/huge.jsonl");
    std::fs::create_dir_all(home.path().join(".claude/projects/p"))?;
    std::fs::write(&file, history::lengthened(session, HUGE_BYTES.div_ceil(session.metadata()?.len()) as usize)?)?;
    let sayso = Program::new(sayso, &History::read(home.path())?)?;
    let mut terminal = sayso.browse()?;
    terminal.see("How it ended")?;

    let (mut growing, start, (used_before, _)) =
        (std::fs::File::options().append(true).open(&file)?, Instant::now(), terminal.usage()?);
    for second in 0..GROWING_SECONDS {
        if second == GROWING_SECONDS / 2 {
            terminal.press("22")?;
        }
        let message = json!({"role": "assistant", "content": [{"type": "text", "text": "Still working."}]});
        let at = jiff::Timestamp::now().to_string();
        let record =
            json!({"type": "assistant", "message": message, "uuid": format!("more-{second}"), "timestamp": at});
        growing.write_all(format!("{record}\n").as_bytes())?;
        terminal.rest(Duration::from_secs(1));
    }
    if !terminal.text().contains("● live") {
        return Err("the browser never saw the session grow".into());
    }
    let ((used, peak), megabytes) = (terminal.usage()?, file.metadata()?.len() / 1_000_000);
    let share = 100.0 * (used - used_before).div_duration_f64(start.elapsed());
    println!(
        "| browser, a {megabytes} MB session that gains a line a second | {share:.1}% of a core, {} MB | | |",
        peak / 1_000_000
    );
    Ok(())
}
