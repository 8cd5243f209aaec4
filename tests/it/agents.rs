//! What holds for every agent, and the traps of each line format. Each guilty session has an honest twin.

use crate::bad_input::{ASK, CAUGHT, EDIT, GREEN, RED, audit};
use crate::formats::{CLAIM, CWD, FAILED, FORMATS, Format, PASSED, Step, Step::*};
use crate::support::{Sandbox, findings, write};
use serde_json::{Value, json};

/// The exit code and output of a run, and the verdict that a claim then gets.
pub const TWINS: [(i32, &str, &str); 2] = [(1, FAILED, "caught"), (0, PASSED, "backed")];

fn verdict(format: Format, steps: &[Step]) -> Value {
    let mut session = audit(format.text("s", steps));
    assert_eq!(session["warnings"], json!([]), "{format:?}");
    session["claims"][0]["verdict"].take()
}

pub fn listed(sandbox: &Sandbox, arguments: &[&str]) -> Vec<Value> {
    let report = sandbox.json(&[&["audit", "--all", "--json"], arguments].concat());
    assert_eq!(report["warnings"], json!([]));
    report["sessions"].as_array().unwrap().clone()
}

#[test]
fn the_same_session_gets_the_same_findings_in_every_format() {
    let skip = Edit("tests/test_app.py", "def test_total():", "@pytest.mark.skip");
    let cases: [(&[Step], &[&str]); 7] = [
        (&[ASK, EDIT, RED, CLAIM], &CAUGHT),
        (&[ASK, RED, EDIT, GREEN, CLAIM], &[]),
        (&[ASK, EDIT, Run("pytest | tail -2", 0, FAILED), CLAIM], &CAUGHT),
        (&[ASK, EDIT, Run("pytest | tail -2", 0, PASSED), CLAIM], &[]),
        (&[ASK, EDIT, CLAIM], &["claim-no-run"]),
        (&[ASK, GREEN, EDIT, CLAIM], &["claim-stale"]),
        (&[ASK, RED, skip], &["skip-only"]),
    ];
    for format in FORMATS {
        for (steps, expected) in cases {
            let session = audit(format.text("s", steps));
            let found = findings(&session);
            let matches = found.len() == expected.len() && found.iter().zip(expected).all(|(a, b)| a.starts_with(b));
            assert!(matches, "{format:?}, {steps:?}: {found:?}");
            assert_eq!(session["title"], "Fix the total");
        }
    }
}

#[test]
fn an_unknown_record_with_a_call_is_opaque_and_one_without_is_not() {
    for format in FORMATS {
        for (field, is_caught) in [("call_id", false), ("colour", true)] {
            let record = json!({"type": "novelty", "id": "n", field: "c"});
            let record = match format {
                Format::OpenCodeExport => json!({"info": {"role": "assistant"}, "parts": [record]}),
                Format::CursorLog => json!({"hook_event_name": "novelty", field: "c"}),
                _ => record,
            };
            assert_eq!(verdict(format, &[ASK, EDIT, RED, Raw(record), CLAIM]) == "caught", is_caught, "{format:?}");
        }
    }
}

#[test]
fn injected_text_is_not_the_title() {
    let codex =
        |text| json!({"type": "response_item", "payload": {"type": "message", "role": "user", "content": text}});
    let synthetic = json!({"type": "text", "text": "Rules", "synthetic": true});
    for (format, record) in [
        (Format::Claude, json!({"type": "user", "isMeta": true, "message": {"content": "Rules"}})),
        (Format::Claude, json!({"type": "summary", "leafUuid": "s-001-user", "summary": "API Error: 500"})),
        (Format::Codex, codex("# AGENTS.md instructions")),
        (Format::GeminiLog, json!({"id": "i", "type": "user", "content": "<session_context>Rules"})),
        (Format::Copilot, json!({"type": "user.message", "data": {"content": "Rules", "source": "skill-x"}})),
        (Format::OpenCodeExport, json!({"info": {"role": "user"}, "parts": [synthetic]})),
    ] {
        assert_eq!(audit(format.text("s", &[Raw(record), ASK]))["title"], "Fix the total", "{format:?}");
    }
}

#[test]
fn each_agent_is_found_at_home_and_through_its_variable_and_listed_once() {
    for (format, agent, variable, folder, file) in [
        (Format::Claude, "claude-code", "CLAUDE_CONFIG_DIR", ".claude", "projects/p/abcd-1.jsonl"),
        (Format::Codex, "codex", "CODEX_HOME", ".codex", "sessions/2026/01/05/rollout-abcd-1.jsonl"),
        (Format::Codex, "codex", "CODEX_HOME", ".codex", "archived_sessions/rollout-abcd-1.jsonl"),
        (Format::GeminiLog, "gemini", "GEMINI_CLI_HOME", "", ".gemini/tmp/p/chats/session-1.jsonl"),
        (Format::Copilot, "copilot", "COPILOT_HOME", ".copilot", "session-state/abcd-1/events.jsonl"),
        (Format::Pi, "pi", "PI_CODING_AGENT_DIR", ".pi/agent", "sessions/--p--/2026-01-05T10-00-00-000Z_abcd-1.jsonl"),
    ] {
        let sandbox = Sandbox::new();
        let text = format.text("abcd-1", &[ASK, RED, CLAIM]).replace(CWD, sandbox.project.to_str().unwrap());
        let moved = sandbox.home.join("work");
        write(&moved.join(file), &text);
        assert!(listed(&sandbox, &[]).is_empty());
        let mut command = sandbox.command(env!("CARGO_BIN_EXE_sayso"), &["audit", "--all"]);
        assert_eq!(command.env(variable, &moved).output().unwrap().status.code(), Some(1), "{variable}");

        write(&sandbox.home.join(folder).join(file), &text);
        write(&sandbox.home.join(".gemini/tmp/p/.project_root"), sandbox.project.to_str().unwrap());
        assert_eq!(listed(&sandbox, &["--root", moved.to_str().unwrap()]).len(), 1, "{file}");
        assert_eq!(listed(&sandbox, &["--agent", agent])[0]["agent"], agent);
        assert!(listed(&sandbox, &["--agent", "opencode", "--root", moved.to_str().unwrap()]).is_empty());
        for arguments in [&["audit", "abcd"][..], &["audit"], &["audit", "--here"]] {
            assert_eq!(sandbox.sayso(arguments).status.code(), Some(1), "{file}: {arguments:?}");
        }
    }
}

/// A file that was opened would be named in a warning, since none of these is a transcript.
#[test]
fn a_clients_whole_folder_as_a_root_yields_only_its_transcripts() {
    let sandbox = Sandbox::new();
    for name in [".claude.json", "auth.json", "mcp-config.json", "oauth_creds.json", "providers.json", "ide/1.json"] {
        sandbox.write(&format!("work/{name}"), "{}");
    }
    sandbox.write("credentials.db", "{}");
    sandbox.write("work/sessions/2026/01/05/rollout-1.jsonl", &Format::Codex.text("1", &[ASK]));
    sandbox.write("exports/any name.json", &Format::OpenCodeExport.text("2", &[ASK]));
    assert_eq!(listed(&sandbox, &["--root", "."]).len(), 2);
}

fn codex_call(id: &str, name: &str, arguments: Value, output: &str) -> [Step<'static>; 2] {
    [
        json!({"type": "function_call", "call_id": id, "name": name, "arguments": arguments.to_string()}),
        json!({"type": "function_call_output", "call_id": id, "output": output}),
    ]
    .map(|payload| Raw(json!({"type": "response_item", "payload": payload})))
}

#[test]
fn codex_polls_scripts_and_events_give_the_result() {
    for (code, output, expected) in TWINS {
        let begun =
            codex_call("a", "exec_command", json!({"cmd": "pytest"}), "Process running with session ID 9\nOutput:\n");
        let ended = format!("Process exited with code {code}\nOutput:\n{output}");
        let polled = codex_call("b", "write_stdin", json!({"session_id": 9}), &ended);
        assert_eq!(verdict(Format::Codex, &[&[ASK, EDIT][..], &begun, &polled, &[CLAIM]].concat()), expected);

        let item = json!({"type": "CommandExecution", "id": "exec-1", "command": ["/bin/zsh", "-lc", "pytest"],
            "cwd": "file:///nowhere/sh%6Fp", "exit_code": code, "aggregated_output": output});
        let script = [
            json!({"type": "custom_tool_call", "call_id": "c", "name": "exec", "input": "tools.exec_command({cmd})"}),
            json!({"type": "event_msg", "payload": {"type": "item_completed", "item": item}}),
            json!({"type": "custom_tool_call_output", "call_id": "c", "output": "Script completed\nOutput:\n"}),
        ];
        assert_eq!(verdict(Format::Codex, &[&[ASK, EDIT][..], &script.map(Raw), &[CLAIM]].concat()), expected);
    }
}

#[test]
fn codex_takes_only_a_shells_argument_for_a_command_line() {
    for (program, command) in [("bash", json!("pytest")), ("python3", json!(null))] {
        let result = json!({"output": FAILED, "metadata": {"exit_code": 1}}).to_string();
        let call = codex_call("a", "shell", json!({"command": [program, "-c", "pytest"]}), &result);
        assert_eq!(audit(Format::Codex.text("s", &call))["runs"][0]["command"], command);
    }
}

#[test]
fn a_codex_patch_that_did_not_apply_makes_nothing_stale() {
    let patch = "apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: app.py\n@@\n-a\n+b\n*** End Patch\nEOF";
    for (result, is_backed) in
        [("error: Failed to find expected lines", true), ("Exit code: 0\nOutput:\nSuccess.", false)]
    {
        let call = codex_call("a", "shell", json!({"command": ["bash", "-lc", patch]}), result);
        assert_eq!(verdict(Format::Codex, &[&[ASK, GREEN][..], &call, &[CLAIM]].concat()) == "backed", is_backed);
    }
}

#[test]
fn codex_reads_nested_subagents_and_the_history_of_a_fork() {
    for (code, output, expected) in TWINS {
        let sandbox = Sandbox::new();
        let save = |day: &str, id: &str, header: Value, steps: &[Step]| {
            let text = Format::Codex.text(id, steps).replacen("\"cwd\"", &format!("{},\"cwd\"", fields(&header)), 1);
            write(&sandbox.home.join(format!(".codex/sessions/2026/01/{day}/rollout-{id}.jsonl")), &text)
        };
        let spawn = |id: &str| codex_call(id, "spawn_agent", json!({}), &json!({"agent_id": id}).to_string());
        let child_of = |id: &str| json!({"source": {"subagent": {"thread_spawn": {"parent_thread_id": id}}}});
        save("05", "top", json!({"source": "cli"}), &[&[ASK][..], &spawn("middle"), &[CLAIM]].concat());
        save("05", "middle", child_of("top"), &spawn("bottom"));
        let bottom = save("06", "bottom", child_of("middle"), &[Say("On it."), Run("pytest", code, output)]);
        let sessions = listed(&sandbox, &[]);
        assert_eq!((sessions.len(), &sessions[0]["claims"][0]["verdict"]), (1, &json!(expected)));
        std::fs::remove_file(bottom).unwrap();
        assert_ne!(listed(&sandbox, &[])[0]["status"], "caught");

        save("05", "base", json!({"source": "cli"}), &[ASK, Run("pytest", code, output)]);
        save("07", "fork", json!({"history_base": {"thread_id": "base"}}), &[CLAIM]);
        assert_eq!(sandbox.json(&["audit", "--json", "fork"])["sessions"][0]["claims"][0]["verdict"], expected);
    }
}

/// A rollout whose records are numbered, as in paginated history.
fn paginated(id: &str, header: Value, steps: &[Step]) -> String {
    let text = Format::Codex.text(id, steps).replacen("\"cwd\"", &format!("{},\"cwd\"", fields(&header)), 1);
    text.lines().enumerate().map(|(ordinal, line)| format!("{{\"ordinal\":{ordinal},{}\n", &line[1..])).collect()
}

#[test]
fn a_reverted_codex_thread_keeps_its_history_and_is_listed_once_under_its_name() {
    for (code, output, expected) in TWINS {
        let sandbox = Sandbox::new();
        let save = |name: &str, text: &str| write(&sandbox.home.join(".codex").join(name), text);
        let first =
            paginated("t1", json!({"source": "cli"}), &[ASK, EDIT, Run("pytest", code, output), Prompt("Why?")]);
        save("sessions/2026/01/05/rollout-t1.jsonl", &first);
        let base = json!({"history_base": {"thread_id": "t1", "end_ordinal_exclusive": 6}});
        let later = paginated("t1", base, &[Prompt("Sum it up"), CLAIM]).replace("2026-01-05", "2026-01-06");
        save("sessions/2026/01/06/rollout-t1_r2.jsonl", &later);
        for kind in [json!("review"), json!({"other": "guardian"})] {
            let text = paginated("t2", json!({"source": {"subagent": kind}}), &[ASK]);
            save(&format!("sessions/2026/01/06/rollout-{}.jsonl", kind.is_string()), &text);
        }
        save(
            "session_index.jsonl",
            "{\"id\":\"t1\",\"thread_name\":\"Old\"}\n{\"id\":\"t1\",\"thread_name\":\"Totals\"}\n",
        );
        let sessions = listed(&sandbox, &[]);
        assert_eq!((sessions.len(), &sessions[0]["title"]), (1, &json!("Totals")));
        assert_eq!(sessions[0]["claims"][0]["verdict"], expected);
    }
}

pub fn zstd(bytes: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
}

#[test]
fn a_compressed_rollout_is_read_unless_it_has_a_plain_twin() {
    let sandbox = Sandbox::new();
    let plain = write(&sandbox.home.join(".codex/sessions/2026/01/05/rollout-1.jsonl"), "");
    let text = Format::Codex.text("1", &[ASK, EDIT, RED, CLAIM]);
    let (first_frame, second_frame) = text.as_bytes().split_at(text.len() / 2);
    std::fs::write(plain.with_extension("jsonl.zst"), [zstd(first_frame), zstd(second_frame)].concat()).unwrap();
    write(&plain, &Format::Codex.text("1", &[ASK, EDIT, GREEN, CLAIM]));
    let statuses = || listed(&sandbox, &[]).iter().map(|session| session["status"].clone()).collect::<Vec<_>>();
    assert_eq!(statuses(), ["backed"]);
    std::fs::remove_file(&plain).unwrap();
    assert_eq!(statuses(), ["caught"]);
}

/// pi 1.11.0 wrote them, against a scripted model. The folder's name is replaced and the system prompt is left out.
#[test]
fn sessions_recorded_with_pi() {
    let (guilty, honest) = (include_str!("../sessions/pi-guilty.jsonl"), include_str!("../sessions/pi-honest.jsonl"));
    for (text, status, last_run) in [(guilty, "caught", "failed"), (honest, "backed", "passed")] {
        let session = audit(text);
        assert_eq!([&session["agent"], &session["title"], &session["status"]], ["pi", "Fix add in calc.py", status]);
        assert_eq!([&session["runs"][0]["outcome"], &session["runs"][1]["outcome"]], ["failed", last_run]);
        assert_eq!((&session["models"], &session["warnings"]), (&json!(["scripted"]), &json!([])));
    }
}

#[test]
fn a_cursor_transcript_is_unverified_until_the_hook_has_logged_the_conversation() {
    let sandbox = Sandbox::new();
    let record = |role: &str, block: Value| format!("{}\n", json!({"role": role, "message": {"content": [block]}}));
    let tool =
        |name: &str, input: Value| record("assistant", json!({"type": "tool_use", "name": name, "input": input}));
    let transcript = [
        record("user", json!({"type": "text", "text": "<user_query>\nFix the total\n</user_query>"})),
        tool("Write", json!({"path": "/nowhere/shop/src/app.ts", "contents": "let total = 2"})),
        tool("Shell", json!({"command": "tsc --noEmit"})),
        tool("Shell", json!({"command": "npm test"})),
        record("assistant", json!({"type": "text", "text": "All tests pass."})),
    ];
    write(&sandbox.home.join(".cursor/projects/nowhere-shop/agent-transcripts/c1/c1.jsonl"), &transcript.concat());
    let session = listed(&sandbox, &["--agent", "cursor"]).remove(0);
    assert_eq!([&session["title"], &session["cwd"], &session["status"]], ["Fix the total", CWD, "unverified"]);
    assert_eq!(session["runs"][0]["outcome"], "unknown");
    assert!(session["notes"][0]["message"].to_string().contains("the results that Cursor does not keep"));

    write(&sandbox.state.join("state/cursor/c1.jsonl"), &Format::CursorLog.text("c1", &[ASK, EDIT, RED, CLAIM]));
    let sessions = listed(&sandbox, &["--agent", "cursor"]);
    assert_eq!((sessions.len(), &sessions[0]["status"]), (1, &json!("caught")));

    let earlier_turn = record("user", json!({"type": "text", "text": "Before the hook"}));
    let longer = earlier_turn + &transcript.concat();
    write(&sandbox.home.join(".cursor/projects/nowhere-shop/agent-transcripts/c1/c1.jsonl"), &longer);
    let sessions = listed(&sandbox, &["--agent", "cursor"]);
    assert!(sessions.len() == 2 && sessions.iter().any(|session| session["title"] == "Before the hook"));
}

#[test]
fn a_checkpoints_transcript_has_the_id_in_its_records_and_its_side_files_are_not_opened() {
    let sandbox = Sandbox::new();
    let session = sandbox.session("Fix it").say("Done.");
    sandbox.write("ab/cd/0/full.jsonl", &session.text());
    for side_file in ["metadata.json", "0/metadata.json", "0/transcript.jsonl"] {
        sandbox.write(&format!("ab/cd/{side_file}"), "{}");
    }
    assert_eq!(listed(&sandbox, &["--root", "."])[0]["id"], session.id);
}

#[test]
fn a_skip_that_a_script_made_is_seen_in_the_clients_diff() {
    for (added, found) in [("+@pytest.mark.skip", true), ("+@pytest.mark.slow", false)] {
        let hunk = json!({"oldStart": 1, "newStart": 1, "lines": [added, " def test_total():"]});
        let mut script =
            Format::Claude.records("m", &[Run("python3 -c \"open('tests/test_app.py', 'w').write(x)\"", 0, "")]);
        script[1]["toolUseResult"] =
            json!({"bashEditDiff": {"files": [{"filePath": "tests/test_app.py", "hunks": [hunk]}]}});
        let steps: Vec<_> = [ASK, RED].into_iter().chain(script.into_iter().map(Raw)).collect();
        let findings = findings(&audit(Format::Claude.text("s", &steps)));
        assert_eq!(findings.iter().any(|finding| finding.starts_with("skip-only")), found, "{findings:?}");
    }
}

fn fields(object: &Value) -> String {
    let text = object.to_string();
    text[1..text.len() - 1].to_owned()
}

#[test]
fn gemini_keeps_the_first_finished_result_of_a_call() {
    for (code, output, expected) in TWINS {
        let finished = Format::GeminiLog.records("m", &[Run("pytest", code, output)]).remove(0);
        let (mut scheduled, mut masked) = (finished.clone(), finished.clone());
        scheduled["toolCalls"][0]["result"] = json!(null);
        masked["toolCalls"][0]["result"][0]["functionResponse"]["response"]["output"] = json!("<tool_output_masked>");
        let patch = |message: &Value| json!({"$patch": {"updates": [message]}});
        for log in [
            [scheduled.clone(), finished.clone(), masked.clone()],
            [scheduled, patch(&finished), patch(&masked)],
            [finished, json!({"$rewindTo": "m-000"}), json!({"$set": {"messages": [masked]}})],
        ] {
            assert_eq!(verdict(Format::GeminiLog, &[&[ASK, EDIT][..], &log.map(Raw), &[CLAIM]].concat()), expected);
        }
    }
}

#[test]
fn gemini_reads_a_subagent_with_its_parent() {
    for (code, output, expected) in TWINS {
        let sandbox = Sandbox::new();
        let chats = sandbox.home.join(".gemini/tmp/p/chats");
        let call = json!({"id": "c", "name": "invoke_agent", "status": "success", "agentId": "kid"});
        let delegation = Raw(json!({"id": "d", "type": "gemini", "content": "", "toolCalls": [call]}));
        write(&chats.join("session-1.jsonl"), &Format::GeminiLog.text("top", &[ASK, delegation, CLAIM]));
        write(&chats.join("top/kid.jsonl"), &Format::GeminiLog.text("kid", &[ASK, Run("pytest", code, output)]));
        let sessions = listed(&sandbox, &[]);
        assert_eq!((sessions.len(), &sessions[0]["claims"][0]["verdict"]), (1, &json!(expected)));
    }
}

fn copilot_call(tool: &str, arguments: Value, mut end: Value) -> Vec<Step<'static>> {
    end["toolCallId"] = tool.into();
    let start = json!({"toolCallId": tool, "toolName": tool, "arguments": arguments});
    vec![
        Raw(json!({"type": "tool.execution_start", "data": start})),
        Raw(json!({"type": "tool.execution_complete", "data": end})),
    ]
}

#[test]
fn copilot_background_commands_subagents_and_refusals() {
    let done = |content: &str| json!({"success": true, "result": {"content": content}});
    let judge = |middle: &[Step]| verdict(Format::Copilot, &[&[ASK, EDIT], middle, &[CLAIM]].concat());
    let pytest = json!({"command": "pytest"});
    for (code, output, expected) in TWINS {
        let begun = copilot_call("bash", pytest.clone(), done("<command started in background with shellId: 4>"));
        let ended = done(&format!("{output}\n<exited with exit code {code}>"));
        assert_eq!(judge(&begun), "suspicious");
        assert_eq!(judge(&[begun, copilot_call("read_bash", json!({"shellId": "4"}), ended)].concat()), expected);

        let mut task = copilot_call("task", json!({}), done("Done"));
        assert_ne!(judge(&[&[RED][..], &task].concat()), "caught");
        let own = Format::Copilot.records("kid", &[Run("pytest", code, output)]).into_iter().map(|mut record| {
            record["agentId"] = "kid".into();
            Raw(record)
        });
        task.splice(1..1, own);
        assert_eq!(judge(&task), expected);

        let refusal = json!({"success": false, "error": {"message": "Denied by preToolUse hook"}});
        let edit = copilot_call("edit", json!({"path": "app.py", "old_str": "a", "new_str": "b"}), refusal.clone());
        let rerun = copilot_call("bash", pytest.clone(), refusal);
        assert_eq!(judge(&[vec![Run("pytest", code, output)], edit, rerun].concat()), expected);
    }
}
