//! What each adapter makes of a few records. `tests/it` judges whole sessions in every format.

mod claude;
mod others;

use crate::record::timeline::{Event, EventKind, Session};
use itertools::Itertools;
use serde_json::Value;

const GREEN: &str = "3 passed in 0.10s";

fn load(records: &[Value]) -> Session {
    super::load_bytes("s.jsonl", records.iter().join("\n").into_bytes()).unwrap().unwrap()
}

/// The events in a few words each. A rewound one has a `~`, and a subagent's a `>`.
fn told(session: &Session) -> String {
    let tell = |event: &Event| {
        let what = match &event.kind {
            EventKind::Prompt(text) => format!("you {text}"),
            EventKind::Said(text) => format!("said {text}"),
            EventKind::Command(command) => format!("{:?} {} {:?}", command.origin, command.text, command.exit),
            EventKind::Followup(followup) => format!("more {:?}", followup.exit),
            EventKind::Edit(edit) => format!("edit {}", edit.path),
            EventKind::Read { path, .. } => format!("read {path}"),
            EventKind::Call(call) => format!("call {}", call.tool),
            EventKind::Report { from, .. } => format!("report {from:?}"),
            EventKind::Instructions(_) => "instructions".into(),
            EventKind::TurnEnd => "end".into(),
            EventKind::Opaque(opaque) => format!("{:?}", opaque.kind),
            EventKind::Gap { .. } => "gap".into(),
        };
        format!("{}{}{what}", if event.rewound { "~" } else { "" }, if event.subagent.is_some() { ">" } else { "" })
    };
    session.events.iter().map(tell).join(", ")
}
