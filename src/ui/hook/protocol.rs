//! What each client sends to a Stop hook, and what it takes as an answer. Nothing else knows their field names.
//!
//! Copilot CLI and Cursor also run Claude Code's hooks, so the caller is told from its input, never from a flag.

use super::Error;
use super::agent::Agent;
use jiff::Timestamp;
use serde_json::{Map, Value, json};
use std::io::Read;
use std::path::PathBuf;

const MAX_INPUT_BYTES: u64 = 64 << 20;

/// An agent has ended its turn.
#[derive(Debug)]
pub struct Stop {
    pub caller: Agent,
    pub record: Record,
    /// It may not be in the transcript yet.
    pub last_message: Option<String>,
    /// When the hook was called, from a client that writes its transcript some time after the events.
    pub called_at: Option<Timestamp>,
    /// How often, by the client's word, hooks have sent this turn back. Most only tell none from some.
    pub continuations: u64,
    pub cwd: Option<PathBuf>,
}

/// Where the session is.
#[derive(Debug, PartialEq, Eq)]
pub enum Record {
    Transcript(PathBuf),
    CursorLog {
        conversation: String,
    },
    OpenCodeDatabase {
        session: String,
    },
    /// The client keeps no transcript of it, or the turn was cut short.
    NothingToJudge,
}

#[derive(Debug, Default)]
pub struct Answer {
    pub for_person: Option<String>,
    /// Sends the agent back to work.
    pub for_agent: Option<String>,
}

pub fn read_input(from: impl Read) -> Result<Value, Error> {
    let mut bytes = Vec::new();
    from.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_INPUT_BYTES {
        return Err(format!("the hook's input is larger than the limit of {} MiB", MAX_INPUT_BYTES >> 20).into());
    }
    // A client that cuts a message in the middle of an emoji leaves half of one.
    crate::host::source::replace_lone_surrogates(&mut bytes);
    let text = crate::host::files::decode(&bytes);
    serde_json::from_str(&text).map_err(|error| format!("the hook's input is not JSON ({error})").into())
}

pub fn caller(input: &Value) -> Agent {
    let has = |key: &str| input.get(key).is_some();
    match input["hook_event_name"].as_str() {
        _ if has("cursor_version") || has("conversation_id") => Agent::Cursor,
        Some("session.idle") => Agent::OpenCode,
        Some("AfterAgent") => Agent::GeminiCli,
        _ if has("turn_id") => Agent::Codex,
        _ if has("transcriptPath") || (has("stop_reason") && !has("permission_mode")) => Agent::CopilotCli,
        _ => Agent::ClaudeCode,
    }
}

impl Stop {
    pub fn from_input(input: &Value) -> Result<Self, Error> {
        let caller = caller(input);
        let last_message = input["last_assistant_message"].as_str().map(str::trim).filter(|text| !text.is_empty());
        Ok(Self {
            caller,
            record: record(caller, input)?,
            last_message: last_message.map(str::to_owned),
            called_at: moment(&input["timestamp"]).filter(|_| caller == Agent::CopilotCli),
            continuations: input["loop_count"].as_u64().unwrap_or(u64::from(input["stop_hook_active"] == true)),
            cwd: input["cwd"].as_str().or(input["workspace_roots"][0].as_str()).map(PathBuf::from),
        })
    }
}

fn record(caller: Agent, input: &Value) -> Result<Record, Error> {
    let text = |key: &str| input[key].as_str().filter(|text| !text.is_empty()).map(str::to_owned);
    let required = |key: &str| text(key).ok_or_else(|| format!("the hook's input has no `{key}`"));
    Ok(match caller {
        Agent::Cursor if text("status").is_some_and(|status| status != "completed") => Record::NothingToJudge,
        Agent::Cursor => Record::CursorLog { conversation: required("conversation_id")? },
        Agent::OpenCode => Record::OpenCodeDatabase { session: required("session_id")? },
        Agent::Codex if text("transcript_path").is_none() => Record::NothingToJudge,
        _ => Record::Transcript(text("transcriptPath").map_or_else(|| required("transcript_path"), Ok)?.into()),
    })
}

/// Copilot CLI gives milliseconds to its own hooks, and RFC 3339 to Claude Code's.
fn moment(value: &Value) -> Option<Timestamp> {
    match value.as_i64() {
        Some(milliseconds) => Timestamp::from_millisecond(milliseconds).ok(),
        None => value.as_str()?.parse().ok(),
    }
}

impl Answer {
    /// The one JSON object to print, if this client has a use for any of it.
    pub fn encode(self, caller: Agent) -> Option<Value> {
        match (caller, self.for_agent, self.for_person) {
            (_, None, None) => None,
            // These two show the person what they send to the agent. Cursor can show nothing else.
            (Agent::Cursor, reason, _) => reason.map(|reason| json!({"followup_message": reason})),
            (Agent::CopilotCli, Some(reason), _) => Some(json!({"decision": "block", "reason": reason})),
            (Agent::CopilotCli, None, Some(message)) => Some(json!({"type": "progress", "message": message})),
            (_, reason, message) => {
                let mut fields = Map::new();
                if let Some(reason) = reason {
                    fields.insert("decision".into(), "block".into());
                    fields.insert("reason".into(), reason.into());
                }
                fields.extend(message.map(|message| ("systemMessage".into(), message.into())));
                Some(fields.into())
            }
        }
    }
}
