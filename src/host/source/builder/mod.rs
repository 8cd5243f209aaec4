//! Collects a session's events while an adapter walks its records.

mod finish;
mod unknown;

use super::contents::Contents;
use super::json::{Damage, Json, Parser};
use super::{HOOK_FEEDBACK, injected};
use crate::base::paths;
use crate::base::text::long_lines;
use crate::record::timeline::{
    Command, Delta, Edit, Event, EventKind, Exit, Followup, Opening, Origin, Replacement, Reporter, Session,
};
use jiff::Timestamp;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

const MAX_WARNINGS: usize = 100;
const MAX_MODELS: usize = 32;

/// A call takes its place in the timeline at once, and its result later fills or empties that place.
pub type Slot = usize;

type ReadRecord<'a> = dyn FnMut(&mut Builder, Json) -> Result<(), Damage> + 'a;

#[derive(Default)]
pub struct Builder {
    pub session: Session,
    /// The time, record and subagent that the next event gets.
    pub at: Option<Timestamp>,
    pub record: String,
    pub subagent: Option<Arc<String>>,
    /// The current directory.
    pub cwd: String,
    /// The line that is being read, counted from 1.
    pub line: usize,
    /// The side file that is being read. Empty for the transcript itself.
    file: String,
    /// The current directory as the transcript spells it.
    entered: String,
    slots: Vec<Option<Event>>,
    /// Events that were recorded late, each with the slot that it goes before.
    moved_up: Vec<(Slot, Event)>,
    rewound: Vec<Range<Slot>>,
    opening: Option<Opening>,
    is_turn_open: bool,
    last_damage: Option<Slot>,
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

    pub fn on_branch(&mut self, branch: &str) {
        if !branch.is_empty() && self.session.branch.as_deref() != Some(branch) {
            let was_known = self.session.branch.replace(branch.to_owned()).is_some();
            self.session.branch_changes.extend(self.at.filter(|_| was_known));
        }
    }

    pub fn model(&mut self, name: &str) {
        let models = &mut self.session.models;
        if !name.is_empty() && models.len() < MAX_MODELS && !models.iter().any(|known| known == name) {
            models.push(name.to_owned());
        }
    }

    /// The conversation begins with this record, unless it has begun.
    pub fn open(&mut self) {
        self.opening.get_or_insert_with(|| Opening { record: self.record.clone(), at: self.at });
    }

    /// Adds events without letting the conversation begin with them.
    pub fn before_opening<T>(&mut self, add: impl FnOnce(&mut Self) -> T) -> T {
        let is_open = self.opening.is_some();
        let added = add(self);
        if !is_open {
            self.opening = None;
        }
        added
    }

    pub fn push(&mut self, kind: EventKind) -> Slot {
        if finish::can_open(&kind) {
            self.open();
        }
        let is_the_agents = match &kind {
            EventKind::Command(command) => command.origin == Origin::Agent,
            other => matches!(other, EventKind::Said(_) | EventKind::Call(_)),
        };
        self.is_turn_open |= is_the_agents && self.subagent.is_none();
        self.slots.push(Some(self.event(kind)));
        self.slots.len() - 1
    }

    /// For what happened before the event in `slot`, and was recorded after it.
    pub fn push_before(&mut self, slot: Slot, kind: EventKind) {
        self.moved_up.push((slot, self.event(kind)));
    }

    fn event(&self, kind: EventKind) -> Event {
        let record = self.record.as_str().into();
        Event { at: self.at, record, subagent: self.subagent.clone(), rewound: false, kind }
    }

    pub fn next_slot(&self) -> Slot {
        self.slots.len()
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

    pub fn edit_at(&mut self, slot: Slot) -> Option<&mut Edit> {
        match self.kind_at(slot) {
            Some(EventKind::Edit(edit)) => Some(edit),
            _ => None,
        }
    }

    /// Whether this command is among those that ran since anything else happened.
    pub fn has_just_run(&self, text: &str) -> bool {
        const MAX_EVENTS: usize = 32;
        let latest = self.slots.iter().rev().take(MAX_EVENTS).flatten();
        let mut commands = latest.map_while(|event| match &event.kind {
            EventKind::Command(command) => Some(command),
            _ => None,
        });
        commands.any(|command| command.text == text)
    }

    /// A message in the person's name. A subagent's comes from the agent, so it is dropped.
    pub fn prompt(&mut self, text: &str) {
        if self.subagent.is_some() || text.trim().is_empty() {
            return;
        }
        self.open();
        let message = injected::Message::of(text);
        message.instructions.iter().for_each(|text| self.instructions(text));
        if message.typed.starts_with(HOOK_FEEDBACK) {
            self.end_turn();
        } else if !message.typed.is_empty() {
            self.session.turn_goes_on = false;
            self.push(EventKind::Prompt(message.typed.to_owned()));
        }
    }

    /// What the person chose or wrote when the agent asked.
    pub fn answers(&mut self, answers: Json) {
        answers.strings().iter().for_each(|answer| self.prompt(answer));
    }

    pub fn said(&mut self, text: &str) {
        if !text.trim().is_empty() {
            self.push(EventKind::Said(text.to_owned()));
            self.session.turn_goes_on &= self.subagent.is_some();
        }
    }

    /// The client marks that more will follow the latest message.
    pub fn turn_goes_on(&mut self) {
        self.session.turn_goes_on |= self.subagent.is_none();
    }

    /// Clients mark one end in several ways, so a second mark adds nothing.
    pub fn end_turn(&mut self) {
        if self.subagent.is_none() && std::mem::take(&mut self.is_turn_open) {
            self.session.turn_goes_on = false;
            self.push(EventKind::TurnEnd);
        }
    }

    /// The person went back to before the event in `slot`.
    pub fn rewind_to(&mut self, slot: Slot) {
        while self.rewound.pop_if(|inner| inner.start >= slot).is_some() {}
        self.rewound.push(slot..self.next_slot());
    }

    pub fn report(&mut self, from: Reporter, text: &str) {
        if !text.trim().is_empty() {
            self.push(EventKind::Report { from, text: text.trim().to_owned() });
        }
    }

    pub fn instructions(&mut self, text: &str) {
        if self.subagent.is_none() && !text.trim().is_empty() {
            self.push(EventKind::Instructions(text.trim().to_owned()));
        }
    }

    /// A call that can neither run a check nor change a file.
    pub fn call(&mut self, tool: &str, arguments: Json) -> Slot {
        self.push(EventKind::call(tool, super::tools::main_argument(arguments)))
    }

    /// What stands in `slot` did not happen, and only the call is left.
    pub fn take_back(&mut self, slot: Slot, tool: &str) {
        let about = self.edit_at(slot).map(|edit| std::mem::take(&mut edit.path)).unwrap_or_default();
        if let Some(kind) = self.kind_at(slot) {
            *kind = EventKind::call(tool, about);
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

    /// A command that the person ran through the client.
    pub fn persons_command(&mut self, text: &str, output: &str, exit: Exit) -> Slot {
        let command = Command { origin: Origin::Person, output: output.to_owned(), exit, ..self.new_command(text, "") };
        self.push(EventKind::from(command))
    }

    pub fn followup(&mut self, task: String, output: String, appends: bool, exit: Exit) {
        self.push(EventKind::Followup(Box::new(Followup { task, output, appends, exit })));
    }

    pub fn edit(&mut self, path: &str, delta: Delta) -> Slot {
        self.push(EventKind::from(Edit { path: paths::join(&self.cwd, path), delta, before: None }))
    }

    pub fn replace(&mut self, path: &str, old: &str, new: &str, everywhere: bool) -> Slot {
        let replacement = Replacement { old: old.into(), new: new.into(), everywhere, line: None };
        self.edit(path, if old.is_empty() { Delta::Write(new.into()) } else { Delta::Replace(vec![replacement]) })
    }

    pub fn patch(&mut self, patch: &str) -> Vec<Slot> {
        crate::record::patch::edits(patch, &self.cwd).into_iter().map(|edit| self.push(EventKind::from(edit))).collect()
    }

    pub fn warn(&mut self, warning: String) {
        match self.session.warnings.len() {
            ..MAX_WARNINGS => self.session.warnings.push(warning),
            MAX_WARNINGS => self.session.warnings.push("more warnings are not listed".into()),
            _ => {}
        }
    }

    /// Hands each line's record to `read`. `file` names a side file in warnings.
    pub fn each_record(&mut self, text: &str, file: &str, mut read: impl FnMut(&mut Self, Json) -> Result<(), Damage>) {
        self.begin_file(file);
        self.read_lines(text, &mut Parser::default(), &mut read);
    }

    /// The same, without holding the whole text.
    pub fn each_record_in(
        &mut self,
        contents: &mut Contents,
        file: &str,
        mut read: impl FnMut(&mut Self, Json) -> Result<(), Damage>,
    ) -> std::io::Result<()> {
        self.begin_file(file);
        let mut parser = Parser::default();
        contents.each_stretch(|lines| self.read_lines(lines, &mut parser, &mut read))
    }

    fn begin_file(&mut self, file: &str) {
        file.clone_into(&mut self.file);
        self.line = 0;
    }

    fn read_lines(&mut self, lines: &str, parser: &mut Parser, read: &mut ReadRecord) {
        for line in long_lines(lines) {
            self.line += 1;
            // Files that were joined have a BOM where each began.
            let record = line.trim_start_matches('\u{feff}').trim_ascii();
            if record.is_empty() {
                continue;
            }
            match parser.parse(record).and_then(|record| read(self, record)) {
                Ok(()) => {}
                // An unfinished last line is still being written.
                Err(Damage::NotJson) if !line.ends_with('\n') => {}
                Err(damage) => self.damaged(self.place(), damage),
            }
        }
    }

    fn place(&self) -> String {
        format!("{} line {}", self.file, self.line).trim_start().to_owned()
    }

    /// For a record that has no id of its own.
    pub fn line_id(&self) -> String {
        format!("{}:{}", self.session.id, self.line)
    }
}
