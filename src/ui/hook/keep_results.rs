//! Takes a trailing `| tail`, `| head` or `| grep` off a test command.
//!
//! The client matches its permission rules against the new command, so the answer is only ever a prefix of the old
//! one, and holds no permission decision.

use crate::record::runs::Kind;
use crate::record::runs::role::{self, Role};
use crate::record::shell::{self, Sink};
use serde_json::{Value, json};

const FILTERS: [&str; 3] = ["tail", "head", "grep"];

pub fn answer(input: &Value) -> Option<Value> {
    let call = input.get("tool_input").filter(|_| input["tool_name"] == "Bash")?;
    // The answer replaces the whole input, so the other fields go with it.
    let mut updated = call.clone();
    updated["command"] = without_filters(call["command"].as_str()?)?.into();
    Some(json!({"hookSpecificOutput": {"hookEventName": "PreToolUse", "updatedInput": updated}}))
}

fn without_filters(line: &str) -> Option<&str> {
    let line = line.trim_end();
    let pipes = pipes_in(line)?;
    let kept = line[..*pipes.first()?].trim_end();
    let (before, after) = (shell::steps(line, "", false)?, shell::steps(kept, "", false)?);
    let (test, bare) = (before.last()?, after.last()?);
    let is_test = match role::of(test) {
        Role::Runner(tool) => tool.runner.kind == Kind::Test,
        Role::Task(task) => task.runner.is_some() && task.kinds == [Kind::Test],
        _ => false,
    };
    let only_filters = test.filters.len() == pipes.len()
        && test.filters.iter().all(|words| FILTERS.contains(&words[0].as_str()))
        && test.stdout == Sink::Shown;
    let is_same = before.len() == after.len() && test.words == bare.words && bare.filters.is_empty();
    (is_test && only_filters && is_same).then_some(kept)
}

/// Where the pipes are, in a line of plain words, quotes, `&&` and `2>&1`. Nothing for any other line.
fn pipes_in(line: &str) -> Option<Vec<usize>> {
    let (mut pipes, mut at) = (Vec::new(), 0);
    while let Some(rest) = line.as_bytes().get(at..).filter(|rest| !rest.is_empty()) {
        at += match rest {
            [b' ', b'2', b'>', b'&', b'1', ..] if pipes.is_empty() => 5,
            [b'&', b'&', ..] if pipes.is_empty() => 2,
            [b'|', b'|' | b'&', ..] => return None,
            [b'|', ..] => {
                pipes.push(at);
                1
            }
            [quote @ (b'\'' | b'"'), inside @ ..] => {
                let text = &inside[..memchr::memchr(*quote, inside)?];
                let expands = text.contains(&b'$') || text.contains(&b'`') || text.ends_with(b"\\");
                (*quote == b'\'' || !expands).then_some(text.len() + 2)?
            }
            [byte, ..] if b"&;<>(){}$`\\#!\n\r".contains(byte) => return None,
            _ => 1,
        };
    }
    Some(pipes)
}
