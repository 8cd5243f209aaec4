//! Turns OpenCode's messages and parts, in the shapes of version 1 or 2, into events.

use super::tools::{self, Step};
use crate::base::paths;
use crate::base::text::between;
use crate::host::source::HOOK_FEEDBACK;
use crate::host::source::builder::Builder;
use crate::host::source::json::{Damage, Json, Parser};
use crate::host::source::tools::Remit;
use crate::record::timeline::{Delta, Event, Exit, Origin, Reporter, Session};
use std::borrow::Cow;
use std::collections::HashSet;
use std::path::Path;

const BOOKKEEPING: [&str; 10] =
    ["reasoning", "step-start", "step-finish", "file", "compaction", "snapshot", "agent", "retry", "system", "skill"];
/// Version 1 puts this in the person's name, and then records their command as the agent's call.
const PERSONS_COMMAND: &str = "The following tool was executed by the user";
const MAX_SUBAGENTS: usize = 256;

/// One JSON object, with where it was found.
pub struct Part<'a> {
    pub place: String,
    pub json: Result<Cow<'a, str>, Damage>,
    /// A database keeps these two in columns of their own.
    pub id: Option<String>,
    pub kind: Option<String>,
}

impl<'a> Part<'a> {
    pub fn new(place: String, json: Result<Cow<'a, str>, Damage>) -> Self {
        Self { place, json, id: None, kind: None }
    }

    /// Damage costs this part only.
    fn read(&self, builder: &mut Builder, read: impl FnOnce(&mut Builder, Json) -> Result<(), Damage>) {
        let mut parser = Parser::default();
        let parsed = self.json.as_ref().map_err(|damage| *damage).and_then(|json| parser.parse(json));
        if let Err(damage) = parsed.and_then(|json| read(builder, json)) {
            builder.damaged(self.place.clone(), damage);
        }
    }
}

pub struct Message<'a> {
    pub info: Part<'a>,
    pub parts: Vec<Part<'a>>,
}

#[derive(Default)]
pub struct Info {
    pub id: Option<String>,
    pub directory: String,
    pub title: Option<String>,
    pub version: Option<String>,
    /// The first message that the person has undone.
    pub reverted_to: Option<String>,
}

impl Info {
    pub fn of(json: Json) -> Self {
        Self {
            id: json.owned("id"),
            directory: json.text("directory").into_owned(),
            title: json.owned("title"),
            version: json.owned("version"),
            reverted_to: json.get("revert").owned("messageID"),
        }
    }
}

pub struct Stored<'a> {
    pub info: Info,
    pub messages: Vec<Message<'a>>,
}

pub trait Storage {
    fn child(&mut self, id: &str) -> Option<Stored<'static>>;
}

pub fn session(path: &Path, stored: Stored, storage: &mut dyn Storage) -> Session {
    let mut builder = Builder::new(super::ADAPTER.name, path);
    let (info, session) = (&stored.info, &mut builder.session);
    session.id = info.id.clone().unwrap_or(std::mem::take(&mut session.id));
    session.title = info.title.clone().filter(|title| !title.starts_with("New session - "));
    session.client_version.clone_from(&info.version);
    session.resume = Some(vec!["opencode".into(), "--session".into(), session.id.clone()]);
    session.prompt_option = Some("--prompt");
    let visited = HashSet::from([session.id.clone()]);
    let mut reader = Reader { storage, visited, subagents: Vec::new(), step: Step::default() };
    reader.messages(&mut builder, stored);
    builder.finish_with(reader.subagents)
}

#[derive(Clone, Copy, PartialEq)]
enum Author {
    Person,
    Agent,
    /// The agent, writing the summary for a compaction.
    Summary,
}

struct Reader<'a> {
    storage: &'a mut dyn Storage,
    visited: HashSet<String>,
    subagents: Vec<Vec<Event>>,
    step: Step,
}

impl Reader<'_> {
    fn messages(&mut self, builder: &mut Builder, stored: Stored) {
        builder.enter(&stored.info.directory);
        let mut first_reverted = None;
        for message in stored.messages {
            self.step.edited.clear();
            message.info.read(builder, |builder, info| {
                builder.at = info.get("time").time("created").or(builder.at);
                builder.record = info.owned("id").or(message.info.id.clone()).unwrap_or_default();
                if stored.info.reverted_to.as_ref() == Some(&builder.record) {
                    first_reverted = Some(builder.next_slot());
                }
                self.message(builder, info, &message)
            });
        }
        first_reverted.into_iter().for_each(|slot| builder.rewind_to(slot));
    }

    fn message(&mut self, builder: &mut Builder, info: Json, message: &Message) -> Result<(), Damage> {
        let role = info.get("role").as_word().or(message.info.kind.as_deref());
        let author = match role.map_or_else(|| info.need_word("type"), Ok)? {
            "user" => Author::Person,
            "assistant" if info.get("summary").is_true() => Author::Summary,
            "assistant" => Author::Agent,
            kind => return clients_message(builder, kind, info),
        };
        if author == Author::Person {
            builder.prompt(&info.text("text"));
        } else {
            builder.model(info.get("modelID").as_word().unwrap_or(info.get("model").word("id")));
        }
        for part in info.list("content")? {
            if let Err(damage) = self.part(builder, part, None, author) {
                builder.damaged(message.info.place.clone(), damage);
            }
        }
        for stored in message.parts.iter().filter(|_| !info.get("content").item(0).exists()) {
            stored.read(builder, |builder, part| self.part(builder, part, Some(stored), author));
        }
        self.changed_during_step(builder, info.get("snapshot").get("files"));
        if author == Author::Agent {
            self.step.origin = Origin::Agent;
            match info.word("finish") {
                "stop" => builder.end_turn(),
                "tool-calls" => builder.turn_goes_on(),
                _ => {}
            }
        }
        Ok(())
    }

    fn part(&mut self, builder: &mut Builder, part: Json, stored: Option<&Part>, author: Author) -> Result<(), Damage> {
        if let Some(id) = part.owned("id").or_else(|| stored?.id.clone()) {
            builder.record = id;
        }
        match stored.and_then(|stored| stored.kind.as_deref()).map_or_else(|| part.need_word("type"), Ok)? {
            "text" if part.word("text") == PERSONS_COMMAND => self.step.origin = Origin::Person,
            "text" if part.get("synthetic").is_true() || part.get("ignored").is_true() => {}
            "text" => match author {
                Author::Person => builder.prompt(&part.need("text")?),
                Author::Agent => builder.said(&part.need("text")?),
                Author::Summary => builder.report(Reporter::EarlierSession, &part.text("text")),
            },
            "tool" => {
                if let Some(delegation) = tools::read(builder, part, &mut self.step)? {
                    self.subagent(builder, &delegation.session, delegation.remit, &delegation.report);
                }
            }
            "patch" => self.changed_during_step(builder, part.get("files")),
            kind if BOOKKEEPING.contains(&kind) => {}
            kind => builder.unknown_record(kind, part),
        }
        Ok(())
    }

    fn changed_during_step(&mut self, builder: &mut Builder, files: Json) {
        for path in files.items().filter_map(Json::string) {
            if self.step.edited.insert(paths::join(&builder.cwd, &path)) {
                builder.edit(&path, Delta::Noticed);
            }
        }
    }

    fn subagent(&mut self, parent: &mut Builder, id: &str, remit: Remit, report: &str) {
        let is_new = self.visited.insert(id.to_owned()) || id.is_empty();
        let may_read = is_new && self.visited.len() < MAX_SUBAGENTS;
        match may_read.then(|| self.storage.child(id)).flatten() {
            Some(child) => {
                let mut builder = parent.for_subagent(id);
                self.messages(&mut builder, child);
                self.subagents.push(parent.adopt(builder));
            }
            None if is_new => _ = parent.lost_subagent(remit, report),
            None => {}
        }
        parent.report(Reporter::Subagent, report);
    }
}

/// A message of version 2 that is neither the person's words nor the agent's.
fn clients_message(builder: &mut Builder, kind: &str, info: Json) -> Result<(), Damage> {
    let (metadata, text) = (info.get("metadata"), info.text("text"));
    match kind {
        "synthetic" if metadata.word("source") == "shell" => {
            let output = between(&text, ">\n", "</shell>").unwrap_or_default().to_owned();
            let exit = metadata.code("exit").map_or(Exit::Killed, Exit::Code);
            builder.followup(metadata.word("shellID").to_owned(), output, false, exit);
        }
        "synthetic" if text.starts_with(HOOK_FEEDBACK) => builder.end_turn(),
        "idle" => builder.end_turn(),
        "skill" => builder.instructions(&text),
        "compaction" => builder.report(Reporter::EarlierSession, &info.text("summary")),
        "shell" => {
            let output = info.get("output").string().unwrap_or(info.get("output").text("output"));
            let exit = info.code("exit").map_or(Exit::Unrecorded, Exit::Code);
            builder.persons_command(&info.need("command")?, &output, exit);
        }
        _ if kind == "synthetic" || kind.ends_with("-switched") || BOOKKEEPING.contains(&kind) => {}
        _ => builder.unknown_record(kind, info),
    }
    Ok(())
}
