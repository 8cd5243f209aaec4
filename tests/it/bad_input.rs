//! Transcripts as crashes, editors and other programs leave them, in every agent's format.

use crate::agents::zstd;
use crate::formats::{CLAIM, FAILED, FORMATS, Format, PASSED, Step, Step::*};
use crate::support::{Sandbox, findings, write};
use serde_json::Value;

pub const CAUGHT: [&str; 1] = ["claim-vs-fail caught"];
pub const ASK: Step = Prompt("Fix the total");
pub const EDIT: Step = Edit("src/app.py", "total = 1", "total = 2");
pub const RED: Step = Run("pytest", 1, FAILED);
pub const GREEN: Step = Run("pytest", 0, PASSED);

pub fn audit(bytes: impl AsRef<[u8]>) -> Value {
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.project.join("session.log"), bytes).unwrap();
    sandbox.json(&["audit", "--json", "session.log"])["sessions"][0].take()
}

fn refusal(sandbox: &Sandbox, file: &str) -> String {
    let output = sandbox.sayso(&["audit", file]);
    assert_eq!((output.status.code(), &output.stdout[..]), (Some(2), &b""[..]), "{file}");
    String::from_utf8(output.stderr).unwrap()
}

fn utf32(text: &str) -> Vec<u8> {
    text.chars().flat_map(|c| u32::from(c).to_le_bytes()).collect()
}

fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

/// Puts `json` in place of the string that holds the word DAMAGE, and gives the line.
fn damage(text: &str, json: &str) -> (String, usize) {
    let word = text.find("DAMAGE").unwrap();
    let quotes = || text.match_indices('"').map(|(at, _)| at).filter(|&at| !text[..at].ends_with('\\'));
    let (start, end) = (quotes().rfind(|&at| at < word).unwrap(), quotes().find(|&at| at > word).unwrap());
    ([&text[..start], json, &text[end + 1..]].concat(), text[..word].lines().count())
}

#[test]
fn how_a_file_was_saved_does_not_change_the_verdict() {
    for format in FORMATS {
        for (code, output, verdict) in [(1, FAILED, "caught"), (0, PASSED, "backed")] {
            let text = format.text("s", &[ASK, EDIT, Run("pytest", code, &format!("ODD\n{output}")), CLAIM]);
            let (before, after) = text.split_once("ODD").unwrap();
            let mut variants = vec![
                ("clean", text.clone().into_bytes()),
                ("BOM", format!("\u{feff}{text}").into()),
                ("CRLF", text.replace('\n', "\r\n").into()),
                ("blank lines", ("\n".repeat(600) + &text.replace('\n', "\n \n\n")).into()),
                ("UTF-16", utf16(&format!("\u{feff}{text}"))),
                ("no last newline", text.trim_end().into()),
                ("lone surrogate", text.replace("ODD", r"\ud83d").into()),
                ("invalid UTF-8", [before.as_bytes(), b"\xff\xc3", after.as_bytes()].concat()),
            ];
            if !format.is_document() {
                variants.push(("cut last line", [text.as_bytes(), b"{\"type\":\"user\",\"x\":\"\xe3\x81"].concat()));
            }
            for (name, bytes) in variants {
                let session = audit(bytes);
                assert_eq!(session["claims"][0]["verdict"], verdict, "{format:?}, {name}");
                assert_eq!(session["warnings"], serde_json::json!([]), "{format:?}, {name}");
            }
        }
    }
}

#[test]
fn a_line_of_50_megabytes_is_read() {
    for format in FORMATS {
        let text = format.text("s", &[ASK, Run("cat data.txt", 0, "LONG"), EDIT, RED, CLAIM]);
        let session = audit(text.replace("LONG", &"0123456789".repeat(5_000_000)));
        assert_eq!(findings(&session), CAUGHT, "{format:?}");
        assert_eq!(session["warnings"], serde_json::json!([]), "{format:?}");
    }
}

#[test]
fn damage_costs_one_record_and_never_accuses() {
    const LOST: Step = Run("pytest", 0, "DAMAGE");
    let deep = "[".repeat(100_000) + &"]".repeat(100_000);
    for format in FORMATS {
        let broken = (!format.is_document()).then_some("}{");
        for json in ["null", "7", &deep].into_iter().chain(broken) {
            let judge = |steps: &[Step]| {
                let (text, line) = damage(&format.text("s", steps), json);
                let (session, case) = (audit(text), format!("{format:?}, {json:.9}"));
                let warnings = session["warnings"].as_array().unwrap();
                assert_eq!(warnings.len(), 1, "{case}");
                assert!(warnings[0].as_str().unwrap().starts_with(&format!("line {line}: ")), "{case}: {warnings:?}");
                (session["status"] == "caught", case)
            };
            for (steps, is_caught) in [
                (&[ASK, EDIT, RED, LOST, CLAIM][..], false),
                (&[ASK, EDIT, LOST, CLAIM], false),
                (&[ASK, EDIT, LOST, ASK, RED, CLAIM], true),
                (&[ASK, EDIT, RED, CLAIM, ASK, LOST], true),
            ] {
                let (caught, case) = judge(steps);
                assert_eq!(caught, is_caught, "{case}: {steps:?}");
            }
        }
    }
}

#[test]
fn a_record_with_too_many_values_is_skipped() {
    let wide = format!("[{}0]", "0,".repeat(1_100_000));
    for format in FORMATS {
        let session = audit(damage(&format.text("s", &[ASK, Run("ls", 0, "DAMAGE"), ASK, RED, CLAIM]), &wide).0);
        assert!(session["warnings"][0].as_str().unwrap().contains("limit of 1000000 values"), "{format:?}");
        assert_eq!(findings(&session), CAUGHT, "{format:?}");
    }
}

#[test]
fn a_record_past_the_size_limit_is_skipped() {
    for format in [Format::Claude, Format::GeminiDocument] {
        let text = format.text("s", &[ASK, Run("cat data.txt", 0, "LONG"), ASK, EDIT, RED, CLAIM]);
        let session = audit(text.replace("LONG", &"0".repeat(101 << 20)));
        assert!(session["warnings"][0].as_str().unwrap().contains("limit of 100 MiB"), "{format:?}");
        assert_eq!(findings(&session), CAUGHT, "{format:?}");
    }
}

#[test]
fn what_is_no_transcript_is_refused_when_named_and_a_warning_in_a_scan() {
    let sandbox = Sandbox::new();
    let [gemini, opencode] =
        [Format::GeminiDocument, Format::OpenCodeExport].map(|it| it.text("s", &[ASK, RED, CLAIM]));
    let cases = [
        ("empty.jsonl", "", "the file is empty"),
        ("prose.jsonl", "All tests pass.\n", "no JSON records"),
        ("other.json", r#"{"name": "shop"}"#, "JSON of no known agent"),
        ("other.jsonl", "{\"a\":1}\n{\"a\":2}\n", "records of no known agent"),
        ("other.db", "This is not SQLite, whatever its name says.", "not a database"),
        ("half-gemini.json", &gemini[..gemini.len() - 40], "cut short at line 4"),
        ("half-opencode.json", &opencode[..opencode.len() - 40], "cut short at line 4"),
        ("damaged.json", &gemini.replacen("},\n", "}}\n", 1), "damaged: expected `,` or `]` at line 2"),
        ("lines.jsonl", &"x\n".repeat(4_100_000), "limit of 4000000 lines"),
    ];
    for (name, content, cause) in cases {
        sandbox.write(name, content);
        let message = refusal(&sandbox, name);
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
    std::fs::File::create(sandbox.project.join("huge.jsonl")).unwrap().set_len(513 << 20).unwrap();
    assert!(refusal(&sandbox, "huge.jsonl").contains("limit of 512 MiB"));
    let scan = sandbox.json(&["audit", "--all", "--json", "--root", "."]);
    assert_eq!(scan["sessions"], serde_json::json!([]));
    assert_eq!(scan["warnings"].as_array().unwrap().len(), cases.len() + 1);
}

#[test]
fn a_log_in_another_form_is_refused_with_the_cause() {
    let sandbox = Sandbox::new();
    for format in FORMATS.into_iter().filter(|format| !format.is_document()) {
        let text = format.text("s", &[ASK, RED, CLAIM]);
        let records: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        let pretty: String = records.iter().map(|record| format!("{record:#}\n")).collect();
        for (bytes, cause) in [
            (serde_json::to_vec(&records).unwrap(), "one JSON array"),
            (format!("[\n{}\n]", text.trim().replace('\n', ",\n")).into(), "one JSON array"),
            (pretty.into(), "pretty-printed"),
            (text.replace('\n', "\r").into(), "carriage return"),
            (utf16(&text), "UTF-16"),
            (utf32(&text), "UTF-32"),
            (utf32(&format!("\u{feff}{text}")), "UTF-32"),
            (b"\x1f\x8b\x08\0".to_vec(), "gzip"),
            (zstd(text.as_bytes())[..40].to_vec(), "zstd data is damaged"),
        ] {
            std::fs::write(sandbox.project.join("s.jsonl"), bytes).unwrap();
            let message = refusal(&sandbox, "s.jsonl");
            assert!(message.contains(cause), "{format:?}, {cause}: {message}");
        }
    }
}

#[test]
fn a_session_of_only_unknown_records_is_refused_and_a_stub_is_not() {
    let sandbox = Sandbox::new();
    let in_new_format = |steps: &[Step]| Format::Pi.text("s", steps).replace(r#""type":"message""#, r#""type":"turn""#);
    sandbox.write("s.jsonl", &in_new_format(&[ASK, EDIT, RED, CLAIM]));
    assert!(refusal(&sandbox, "s.jsonl").contains("types that sayso doesn't know, such as `turn`"));
    assert_eq!(audit(in_new_format(&[ASK]))["status"], "quiet");
}

#[test]
fn a_projects_unreadable_session_is_never_missing_and_another_projects_is_no_obstacle() {
    let sandbox = Sandbox::new();
    let day = sandbox.home.join(".codex/sessions/2026/01/06");
    let save_unreadable = |folder: &str| {
        let text = Format::Codex.text("c0de", &[ASK, RED, CLAIM]).replace(crate::formats::CWD, folder);
        write(&day.join("rollout-c0de.jsonl"), &text.replace('\n', "\r"));
    };
    let complaint = |arguments: &[&str]| String::from_utf8(sandbox.sayso(arguments).stderr).unwrap();
    save_unreadable(&sandbox.project.to_string_lossy().replace('\\', "/"));
    assert!(complaint(&["audit"]).contains("carriage return"));
    assert!(complaint(&["audit", "c0de"]).contains("carriage return"));
    assert!(sandbox.sayso(&["audit", "--all"]).stdout.starts_with(b"No session could be read"));

    let older = std::fs::File::options().write(true).open(sandbox.save(&sandbox.session("Hello."))).unwrap();
    older.set_modified(std::time::UNIX_EPOCH).unwrap();
    assert!(complaint(&["audit"]).contains("the newest session can't be read"));
    save_unreadable("/elsewhere");
    assert_eq!(sandbox.sayso(&["audit"]).status.code(), Some(0));
}

#[test]
fn the_size_limit_holds_for_the_unpacked_bytes() {
    /// A frame with a 128 KiB window, then blocks that each repeat a space 131,072 times.
    const HEADER: [u8; 6] = [0x28, 0xb5, 0x2f, 0xfd, 0, 0x38];
    const BLOCK: [u8; 4] = [0x02, 0, 0x10, b' '];
    let sandbox = Sandbox::new();
    std::fs::write(sandbox.project.join("s.jsonl.zst"), [&HEADER[..], &BLOCK.repeat(100_000)].concat()).unwrap();
    assert!(refusal(&sandbox, "s.jsonl.zst").contains("limit of 512 MiB"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_too_large_for_the_memory_at_hand_is_refused_with_the_cause() {
    let sandbox = Sandbox::new();
    std::fs::File::create(sandbox.project.join("s.jsonl")).unwrap().set_len(400 << 20).unwrap();
    // The first is too little for the text, and the second for judging it.
    for kibibytes in [400 << 10, 1000 << 10] {
        let script = format!("ulimit -v {kibibytes}; exec \"$0\" audit s.jsonl");
        let output = sandbox.command("sh", &["-c", &script, env!("CARGO_BIN_EXE_sayso")]).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{output:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("too large for the memory at hand"), "{output:?}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_name_that_is_not_utf8_is_a_warning_in_a_scan() {
    use std::os::unix::ffi::OsStrExt;
    let sandbox = Sandbox::new();
    let path = sandbox.home.join(".claude/projects/p").join(std::ffi::OsStr::from_bytes(b"caf\xe9.jsonl"));
    write(&path, &Format::Claude.text("s", &[ASK]));
    let scan = sandbox.json(&["audit", "--all", "--json"]);
    assert!(scan["warnings"][0].as_str().unwrap().contains("not valid UTF-8"), "{scan}");
}

#[cfg(unix)]
#[test]
fn pipes_loops_and_dead_links_do_not_stop_a_scan() {
    use std::os::unix::fs::symlink;
    let sandbox = Sandbox::new();
    let good =
        write(&sandbox.home.join(".claude/projects/p/good.jsonl"), &Format::Claude.text("s", &[ASK, RED, CLAIM]));
    let beside = |name: &str| good.with_file_name(name).to_str().unwrap().to_owned();
    write(&good.with_file_name("good/subagents/note.txt"), "");
    let pipes = [beside("pipe.jsonl"), beside("good/subagents/agent-a1.jsonl")];
    assert!(sandbox.command("mkfifo", &[&pipes[0], &pipes[1]]).status().unwrap().success());
    for (target, name) in
        [("..", "up"), ("loop.jsonl", "loop.jsonl"), ("gone", "dead.jsonl"), ("good.jsonl", "twin.jsonl")]
    {
        symlink(target, beside(name)).unwrap();
    }
    let scan = sandbox.json(&["audit", "--all", "--json"]);
    assert_eq!(scan["sessions"].as_array().unwrap().len(), 1);
    assert_eq!(scan["warnings"].as_array().unwrap().len(), 3, "{scan}");
    assert!(refusal(&sandbox, &pipes[0]).contains("not a regular file"));
}

/// Permissions don't stop root, but no one can read the start of a process's memory file.
#[cfg(target_os = "linux")]
#[test]
fn an_unreadable_file_is_a_warning_in_a_scan() {
    let sandbox = Sandbox::new();
    let good =
        write(&sandbox.home.join(".claude/projects/p/good.jsonl"), &Format::Claude.text("s", &[ASK, RED, CLAIM]));
    std::os::unix::fs::symlink("/proc/self/mem", good.with_file_name("unreadable.jsonl")).unwrap();
    let scan = sandbox.json(&["audit", "--all", "--json"]);
    assert_eq!(findings(&scan["sessions"][0]), CAUGHT);
    assert!(scan["warnings"][0].as_str().unwrap().contains("Input/output error"), "{scan}");
}

#[cfg(unix)]
#[test]
fn saved_output_is_read_only_from_the_sessions_own_folder() {
    let sandbox = Sandbox::new();
    let outside = write(&sandbox.home.join("out.txt"), FAILED);
    let note = format!("<persisted-output>\nOutput too large. Full output saved to: {}\n", outside.display());
    let session = sandbox.session("Fix it").bash("pytest | cat", 0, &note).say("All tests pass.");
    let saved = sandbox.save(&session).with_extension("").join("tool-results/out.txt");
    let outcome = || sandbox.audit(&session)["runs"][0]["outcome"].take();
    assert_eq!(outcome(), "unknown");
    write(&saved, FAILED);
    assert_eq!(outcome(), "failed");
    std::fs::remove_file(&saved).unwrap();
    std::os::unix::fs::symlink(&outside, &saved).unwrap();
    assert_eq!(outcome(), "unknown");
}

#[test]
fn secrets_and_terminal_controls_reach_no_report_and_no_cache() {
    let secrets = ["ghp_0123456789abcdefABCD0123456789abcdef", "hunter2pass", "tok3nvalue99", "urlpassw0rd"];
    let [token, password, variable, in_url] = secrets;
    let noise = format!("{token} --password {password} API_TOKEN={variable} https://me:{in_url}@example.com/x");
    let noise = format!("{noise} \x1b[2J\x1b]0;title\x07\u{202e}\u{2066}\u{9b}\x08");
    let (command, output) = (format!("API_TOKEN={variable} pytest # {noise}"), format!("{noise}\n{FAILED}"));
    let claim = format!("All tests pass. {noise}\n\nAll tests pass with {token}\u{202e}.");
    let sandbox = Sandbox::new();
    for format in FORMATS {
        let steps = [Prompt(&noise), Edit("src/app.py", "a", &noise), Run(&command, 1, &output), Say(&claim)];
        sandbox.write(&format!("{format:?}.jsonl"), &format.text(&format!("{format:?}\x1b[2J"), &steps));
    }
    let mut shown = Vec::new();
    for form in [&[][..], &["--json"], &["--since", "2020-01-01"]] {
        let output = sandbox.sayso(&[&["audit", "--all", "--root", ".", "--fail-on", "suspicious"], form].concat());
        assert_eq!(output.status.code(), Some(1));
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(!text.contains(['\x1b', '\x07', '\x08', '\u{202e}', '\u{2066}', '\u{9b}']) && !text.contains("\\u00"));
        shown.push(text);
    }
    let cache = sandbox.state.join("cache/cache.db");
    shown.push(String::from_utf8_lossy(&std::fs::read(&cache).unwrap()).into_owned());
    for text in shown {
        assert!(text.contains("***"));
        secrets.iter().for_each(|secret| assert!(!text.contains(secret), "{secret} in {text}"));
    }
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&cache.metadata().unwrap()) & 0o077, 0);
}
