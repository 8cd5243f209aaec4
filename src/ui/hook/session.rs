//! Loads the session that has stopped, whole.

use super::Error;
use super::protocol::{Record, Stop};
use crate::host::dirs::Dirs;
use crate::host::files::Files;
use crate::host::source::{self, Source};
use crate::record::timeline::{Event, EventKind, Session};
use jiff::Timestamp;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::time::{Duration, Instant};

/// How long a client gets to write a last message that it has already handed to the hook.
const WAIT_FOR_MESSAGE: Duration = Duration::from_millis(80);
/// How long a client gets to write all that happened before it called the hook.
const WAIT_FOR_BACKLOG: Duration = Duration::from_secs(2);
const BETWEEN_LOOKS: Duration = Duration::from_millis(5);
/// Enough of a transcript's end to hold the record of the hook's own start.
const TAIL_BYTES: u64 = 16 << 10;

/// Nothing if there is no session to judge. It waits only while the transcript is seen to be behind.
pub fn load(stop: &Stop, dirs: &Dirs) -> Result<Option<Session>, Error> {
    let Some(source) = locate(&stop.record, dirs)? else { return Ok(None) };
    if let Some(called_at) = stop.called_at {
        wait_until(Instant::now() + WAIT_FOR_BACKLOG, || has_reached(&source.path, called_at).unwrap_or(true));
    }
    let deadline = Instant::now() + WAIT_FOR_MESSAGE;
    loop {
        let mut files = Files::default();
        let Some(mut session) = source::load(&source, &mut files)? else { return Ok(None) };
        session.turn_goes_on = false;
        let Some(missing) = stop.last_message.as_ref().filter(|message| !ends_with_message(&session, message)) else {
            return Ok(Some(session));
        };
        let has_grown = || files.consulted.iter().any(|file| !file.is_current());
        if !wait_until(deadline, has_grown) {
            add_message(&mut session, missing);
            return Ok(Some(session));
        }
    }
}

fn locate(record: &Record, dirs: &Dirs) -> Result<Option<Source>, Error> {
    let path = match record {
        Record::NothingToJudge => return Ok(None),
        Record::OpenCodeDatabase { session } => return Ok(source::opencode_session(&dirs.home, session)?),
        Record::CursorLog { conversation } => source::cursor::log_file(dirs, conversation),
        Record::Transcript(path) => path.clone(),
    };
    let mut found = source::sessions_in(path.clone(), true).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(found.pop())
}

/// Tells whether it came true in time.
fn wait_until(deadline: Instant, is_true: impl Fn() -> bool) -> bool {
    while Instant::now() < deadline {
        if is_true() {
            return true;
        }
        std::thread::sleep(BETWEEN_LOOKS);
    }
    false
}

/// Whether the transcript's last whole record is from `moment` or later. Copilot CLI writes in batches, and records
/// the start of each hook.
fn has_reached(transcript: &Path, moment: Timestamp) -> std::io::Result<bool> {
    #[derive(serde::Deserialize)]
    struct Stamped {
        timestamp: Timestamp,
    }
    let mut file = std::fs::File::open(transcript)?;
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
    let mut tail = Vec::new();
    file.read_to_end(&mut tail)?;
    let last = tail.rsplit(|&byte| byte == b'\n').find_map(|line| serde_json::from_slice::<Stamped>(line).ok());
    Ok(last.is_some_and(|record| record.timestamp >= moment))
}

fn ends_with_message(session: &Session, message: &str) -> bool {
    for event in session.events.iter().rev().filter(|event| event.subagent.is_none()) {
        match &event.kind {
            EventKind::Said(text) => return message.ends_with(text.trim()),
            EventKind::Prompt(_) => return false,
            _ => {}
        }
    }
    false
}

fn add_message(session: &mut Session, message: &str) {
    session.events.push(Event {
        at: session.last_active(),
        record: format!("{}/last", session.id).into(),
        subagent: None,
        rewound: false,
        kind: EventKind::Said(message.to_owned()),
    });
}
