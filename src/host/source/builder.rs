//! Collects a session's events while an adapter walks its records.

use super::json::{self, Damage};
use crate::base::paths;
use crate::record::timeline::{
    Command, Delta, Edit, Event, EventKind, Exit, Followup, Opaque, OpaqueKind, Opening, Replacement, Session,
};
use jiff::Timestamp;
use std::path::Path;
use std::sync::Arc;

const MAX_WARNINGS: usize = 100;

/// A call takes its place in the timeline at once, and its result later fills or empties that place.
pub type Slot = usize;

#[derive(Default)]
pub struct Builder {
    pub session: Session,
    /// The time, record and subagent that the next event gets.
    pub at: Option<Timestamp>,
    pub record: String,
    pub subagent: Option<Arc<str>>,
    /// The current directory.
    pub cwd: String,
    /// The current directory as the transcript spells it.
    entered: String,
    slots: Vec<Option<Event>>,
}

impl Builder {
    pub fn new(agent: &'static str, path: &Path) -> Self {
        let id = crate::host::files::file_stem(path);
        Self { session: Session { id, agent, path: path.to_owned(), ..Session::default() }, ..Self::default() }
    }

    pub fn enter(&mut self, dir: &str) {
        if !dir.is_empty() && dir != self.entered {
            dir.clone_into(&mut self.entered);
            self.cwd = paths::join("", dir);
            if self.session.cwd.is_empty() {
                self.session.cwd.clone_from(&self.cwd);
            }
        }
    }

    pub fn push(&mut self, kind: EventKind) -> Slot {
        self.slots.push(Some(Event {
            at: self.at,
            record: self.record.clone(),
            subagent: self.subagent.clone(),
            rewound: false,
            kind,
        }));
        self.slots.len() - 1
    }

    pub fn clear(&mut self, slot: Slot) {
        self.slots[slot] = None;
    }

    pub fn kind_at(&mut self, slot: Slot) -> Option<&mut EventKind> {
        self.slots[slot].as_mut().map(|event| &mut event.kind)
    }

    pub fn command_at(&mut self, slot: Slot) -> Option<&mut Command> {
        match self.kind_at(slot) {
            Some(EventKind::Command(command)) => Some(command),
            _ => None,
        }
    }

    /// Whether this command is among those that ran since anything else happened.
    pub fn has_just_run(&self, text: &str) -> bool {
        let latest = self.slots.iter().rev().flatten().take(32).map_while(|event| match &event.kind {
            EventKind::Command(command) => Some(command),
            _ => None,
        });
        latest.into_iter().any(|command| command.text == text)
    }

    /// A subagent's prompt comes from the agent, so it is dropped.
    pub fn prompt(&mut self, text: &str) {
        if self.subagent.is_none() && !text.trim().is_empty() {
            self.push(EventKind::Prompt(text.trim().to_owned()));
        }
    }

    pub fn said(&mut self, text: &str) {
        if !text.trim().is_empty() {
            self.push(EventKind::Said(text.to_owned()));
        }
    }

    /// A command that has begun, in `dir` as seen from the current directory.
    pub fn new_command(&self, text: &str, dir: &str) -> Command {
        Command {
            text: text.to_owned(),
            cwd: if dir.is_empty() { self.cwd.clone() } else { paths::join(&self.cwd, dir) },
            ..Command::default()
        }
    }

    pub fn followup(&mut self, task: String, output: String, appends: bool, exit: Exit) {
        self.push(EventKind::Followup(Followup { task, output, appends, exit }));
    }

    pub fn edit(&mut self, path: &str, delta: Delta) -> Slot {
        self.push(EventKind::Edit(Edit { path: paths::join(&self.cwd, path), delta, before: None }))
    }

    pub fn replace(&mut self, path: &str, old: &str, new: &str, everywhere: bool) -> Slot {
        let replacement = Replacement { old: old.into(), new: new.into(), everywhere, line: None };
        self.edit(path, if old.is_empty() { Delta::Write(new.into()) } else { Delta::Replace(vec![replacement]) })
    }

    pub fn patch(&mut self, patch: &str) -> Vec<Slot> {
        crate::record::patch::edits(patch, &self.cwd).into_iter().map(|edit| self.push(EventKind::Edit(edit))).collect()
    }

    pub fn opaque(&mut self, what: impl Into<String>, output: impl Into<String>) -> Slot {
        self.push(EventKind::Opaque(Opaque { what: what.into(), output: output.into(), kind: OpaqueKind::Tool }))
    }

    pub fn missing(&mut self, what: &str, output: impl Into<String>) -> Slot {
        self.push(EventKind::Opaque(Opaque { what: what.into(), output: output.into(), kind: OpaqueKind::LostCall }))
    }

    pub fn unknown_tool(&mut self, name: &str, output: impl Into<String>) -> Slot {
        self.opaque(format!("the tool `{name}`"), output)
    }

    pub fn missing_subagent(&mut self, report: impl Into<String>) -> Slot {
        let what = "a subagent whose transcript is missing".into();
        let kind = OpaqueKind::LostSubagent { may_edit: true };
        self.push(EventKind::Opaque(Opaque { what, output: report.into(), kind }))
    }

    pub fn lost_call(&mut self, output: impl Into<String>) {
        self.missing("a call of which only the result is recorded", output);
    }

    pub fn unknown_record(&mut self, kind: &str, record: &str) {
        *self.session.unknown_records.entry(crate::base::text::one_line(kind, 40)).or_default() += 1;
        if json::holds_call(record) {
            self.opaque(format!("a record of the unknown type `{kind}`"), "");
        }
    }

    pub fn warn(&mut self, warning: String) {
        match self.session.warnings.len() {
            ..MAX_WARNINGS => self.session.warnings.push(warning),
            MAX_WARNINGS => self.session.warnings.push("more warnings are not listed".into()),
            _ => {}
        }
    }

    /// `place` is for a person: "line 12", or the name of a row.
    pub fn damaged(&mut self, place: String, damage: &Damage) {
        self.warn(format!("{place}: {damage}, skipped"));
        if !matches!(self.slots.last(), Some(Some(Event { kind: EventKind::Gap { .. }, .. }))) {
            self.push(EventKind::Gap { place });
        }
    }

    /// Hands each line to `read`. `file` names a side file in warnings.
    pub fn each_line(
        &mut self,
        text: &str,
        file: &str,
        mut read: impl FnMut(&mut Self, &str, usize) -> Result<(), Damage>,
    ) {
        let mut start = 0;
        for (index, end) in memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]).enumerate() {
            let line = text[start..end].trim_ascii();
            start = end + 1;
            if line.is_empty() {
                continue;
            }
            match json::check_shape(line).and_then(|()| read(self, line, index + 1)) {
                Ok(()) => {}
                // An unfinished last line is still being written.
                Err(Damage::NotJson) if end == text.len() => {}
                Err(damage) => self.damaged(format!("{file} line {}", index + 1).trim_start().to_owned(), &damage),
            }
        }
    }

    /// The events that `read` gives for a subagent. Its warnings become this session's.
    pub fn subagent_events(&mut self, name: &str, read: impl FnOnce(&mut Self)) -> Vec<Event> {
        let mut child = Self { subagent: Some(name.into()), cwd: self.cwd.clone(), ..Self::default() };
        child.session.id = name.to_owned();
        read(&mut child);
        let child = child.finish();
        child.warnings.into_iter().for_each(|warning| self.warn(warning));
        for (kind, count) in child.unknown_records {
            *self.session.unknown_records.entry(kind).or_default() += count;
        }
        child.events
    }

    pub fn finish(self) -> Session {
        self.finish_with(Vec::new())
    }

    /// Weaves subagents' events in by time. Each list keeps its own order, since clocks step backwards.
    pub fn finish_with(self, subagents: Vec<Vec<Event>>) -> Session {
        let mut session = self.weave(subagents);
        if let Some(first) = session.events.first() {
            session.opening = Opening { record: first.record.clone(), at: first.at };
        }
        session
    }

    fn weave(mut self, subagents: Vec<Vec<Event>>) -> Session {
        self.slots.retain(Option::is_some);
        // Unlike `flatten`, this reuses the allocation.
        let own = self.slots.into_iter().map_while(|slot| slot);
        if subagents.is_empty() {
            self.session.events = own.collect();
            return self.session;
        }
        let mut timed = Vec::new();
        for events in [own.collect()].into_iter().chain(subagents) {
            let mut clock = None;
            timed.extend(events.into_iter().map(|event: Event| {
                clock = clock.max(event.at);
                // On a tie the subagent goes first: the parent speaks after it has the result.
                ((clock, event.subagent.is_none() && matches!(event.kind, EventKind::Said(_))), event)
            }));
        }
        let mut latest = (None, false);
        for (key, _) in timed.iter_mut().filter(|(_, event)| event.subagent.is_none()) {
            latest = latest.max(*key);
            *key = latest;
        }
        timed.sort_by_cached_key(|(key, _)| *key);
        self.session.events = timed.into_iter().map(|(_, event)| event).collect();
        self.session
    }
}
