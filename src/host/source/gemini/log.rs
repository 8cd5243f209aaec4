//! Replays a session's file into a list of messages. What ran, ran: rewound and masked records lose nothing here.

use crate::base::text::line_index;
use crate::host::source::json::{Damage, Json, Parser};
use std::collections::HashMap;

pub struct Message<'a> {
    pub line: usize,
    /// Its latest copy, still to be parsed.
    pub record: Result<&'a str, Damage>,
    is_from_person: bool,
    pub is_rewound: bool,
}

#[derive(Default)]
pub struct Log<'a> {
    pub id: Option<String>,
    pub summary: Option<String>,
    pub is_subagent: bool,
    /// Each once, at its first place.
    pub messages: Vec<Message<'a>>,
    places: HashMap<String, usize>,
    /// The places of the messages that the model still sees.
    live: Vec<usize>,
    /// By `call_key`. A later copy of a call may have its output masked, so the first finished one stands.
    pub finished_calls: HashMap<String, &'a str>,
    /// By `call_key`, the result that a patch gave to a call that had none.
    pub patched_results: HashMap<String, &'a str>,
}

/// What tells a call from all others. It is also the id of its record.
pub fn call_key(message: Json, call: Json) -> String {
    format!("{}:{}", message.text("id"), call.text("id"))
}

impl<'a> Log<'a> {
    pub fn of(text: &'a str) -> Self {
        let mut log = Self::default();
        match Parser::default().outline(text, 2) {
            Ok(document) if document.has("messages") => log.read_document(text, document),
            Err(Damage::TooWide) => log.add_damage(1, Damage::TooWide),
            _ => log.read_lines(text),
        }
        log
    }

    fn read_header(&mut self, header: Json) {
        self.id = header.owned("sessionId");
        self.summary = header.owned("summary");
        self.is_subagent = header.word("kind") == "subagent";
    }

    fn read_document(&mut self, text: &'a str, document: Json) {
        self.read_header(document);
        if !document.get("messages").is_list() {
            self.add_damage(1, Damage::BadField("messages"));
        }
        let (mut line, mut counted_to, mut parser) = (1, 0, Parser::default());
        for span in document.get("messages").items().map(Json::span) {
            line += line_index(&text[counted_to..], span.start - counted_to);
            counted_to = span.start;
            let record = &text[span];
            match parser.parse(record) {
                Ok(message) => self.add(line, record, message),
                Err(damage) => self.add_damage(line, damage),
            }
        }
    }

    fn read_lines(&mut self, text: &'a str) {
        let mut parser = Parser::default();
        for (number, line) in (1..).zip(text.split_inclusive('\n')).filter(|(_, line)| !line.trim().is_empty()) {
            match parser.parse(line) {
                // An unfinished last line is still being written.
                Err(Damage::NotJson) if !line.ends_with('\n') => {}
                Err(damage) => self.add_damage(number, damage),
                Ok(record) => self.read_line(number, line, record),
            }
        }
    }

    fn read_line(&mut self, number: usize, line: &'a str, record: Json) {
        if record.has("projectHash") {
            self.read_header(record);
        } else if let Ok(set) = record.need_object("$set") {
            self.summary = set.owned("summary").or(self.summary.take());
            for message in set.get("messages").items() {
                match self.places.get(message.word("id")) {
                    Some(&place) => self.revive(place),
                    None => self.add(number, line, message),
                }
            }
        } else if record.has("$rewindTo") {
            self.rewind_to(record.word("$rewindTo"));
        } else if let Ok(patch) = record.need_object("$patch") {
            for update in patch.get("updates").items() {
                for call in update.get("toolCalls").items().filter(|call| call.get("result").is_list()) {
                    self.patched_results.entry(call_key(update, call)).or_insert(&line[call.get("result").span()]);
                }
            }
        } else {
            self.add(number, line, record);
        }
    }

    /// `message` was parsed from `source`.
    fn add(&mut self, line: usize, source: &'a str, message: Json) {
        let record = Ok(&source[message.span()]);
        for call in message.get("toolCalls").items().filter(|call| call.get("result").is_list() && call.has("id")) {
            self.finished_calls.entry(call_key(message, call)).or_insert(&source[call.span()]);
        }
        if let Some(&place) = self.places.get(message.word("id")) {
            (self.messages[place].line, self.messages[place].record) = (line, record);
            return self.revive(place);
        }
        let is_from_person = message.word("type") == "user" && !message.get("content").item(0).has("functionResponse");
        self.places.extend(message.owned("id").map(|id| (id, self.messages.len())));
        self.live.push(self.messages.len());
        self.messages.push(Message { line, record, is_from_person, is_rewound: false });
    }

    fn add_damage(&mut self, line: usize, damage: Damage) {
        self.messages.push(Message { line, record: Err(damage), is_from_person: false, is_rewound: false });
    }

    /// The client also rewinds to rewrite its history, and then writes the messages again.
    fn revive(&mut self, place: usize) {
        if std::mem::take(&mut self.messages[place].is_rewound) {
            self.live.push(place);
        }
    }

    fn rewind_to(&mut self, id: &str) {
        let Some(&first) = self.places.get(id).filter(|&&place| self.messages[place].is_from_person) else { return };
        while let Some(place) = self.live.pop_if(|place| *place >= first) {
            self.messages[place].is_rewound = true;
        }
    }
}
