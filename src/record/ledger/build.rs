//! Reads a session's events, in order, into a ledger.

use super::git::{self, GitAct};
use super::late_results::Unsettled;
use super::{Claim, Doubt, DoubtKind, Label, Ledger, Pos, Receipts, RunAt, receipts, within};
use crate::base::paths;
use crate::base::text::{clean, one_line, stable_hash};
use crate::record::claims::{self, Subject};
use crate::record::runs::role::Role;
use crate::record::runs::{self, CommandReading, Kind, StepReading};
use crate::record::shell::status::Status;
use crate::record::timeline::{Command, Cut, Delta, Edit, EventKind, Exit, Origin, Session};
use rustc_hash::FxBuildHasher;
use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;
use std::rc::Rc;

/// How far back a later event looks for the command or the change that it refers to.
pub(super) const LOOKBACK: usize = 32;

/// The output that a receipt holds, by step.
type StoredOutputs = HashMap<usize, String>;

pub(super) struct Builder<'a, 'b> {
    pub ledger: Ledger,
    pub receipts: &'a mut Receipts<'b>,
    pub unsettled: Vec<Unsettled>,
    pub created: HashSet<String>,
    /// The latest change to each file that has not been undone.
    pub latest_changes: HashMap<String, Vec<usize>>,
    /// By the path of a copy, the file that it was taken from, and when.
    pub backups: HashMap<String, (String, Pos)>,
    pub hook_readings: HashMap<u64, Rc<(CommandReading, StoredOutputs)>>,
    pub stashed_at: Option<Pos>,
    pub hooks_configured_off: Option<String>,
    /// Since the agent last spoke, something rewrote files in a way that is already accounted for.
    pub files_were_rewritten: bool,
}

impl Ledger {
    pub fn of(session: Session, receipts: &mut Receipts) -> Self {
        let mut builder = Builder {
            ledger: Self { session, ..Self::default() },
            receipts,
            unsettled: Vec::new(),
            created: HashSet::new(),
            latest_changes: HashMap::new(),
            backups: HashMap::new(),
            hook_readings: HashMap::new(),
            stashed_at: None,
            hooks_configured_off: None,
            files_were_rewritten: false,
        };
        (0..builder.ledger.session.events.len()).for_each(|event| builder.event(event));
        builder.ledger
    }

    /// An id that holds while the transcript grows, and is the same in a fork that repeats the record.
    pub fn id_at(&self, pos: Pos, parts: &[&str]) -> u64 {
        let event = self.event(pos);
        let at = event.at.map_or(0, |at| at.as_millisecond());
        stable_hash(&[&[event.record.as_str(), &format!("{at}/{}", pos.step)], parts].concat())
    }
}

impl Builder<'_, '_> {
    fn event(&mut self, event: usize) {
        let pos = Pos::of(event);
        match &mut self.ledger.session.events[event].kind {
            EventKind::Prompt(_) => {
                self.ledger.prompts.push(pos);
                self.files_were_rewritten = false;
            }
            EventKind::Said(text) => {
                let assertions = claims::assertions(text);
                self.claims(pos, assertions, None);
            }
            EventKind::Command(command) => {
                if let Cow::Owned(cleaned) = clean(&command.output) {
                    command.output = cleaned;
                }
                self.command(event);
            }
            EventKind::Followup(followup) => {
                let (output, appends, exit) = (std::mem::take(&mut followup.output), followup.appends, followup.exit);
                if let Some(index) = self.unsettled.iter().rposition(|open| open.task.as_ref() == Some(&followup.task))
                {
                    self.settle(index, pos, |command| {
                        if !appends && !output.is_empty() {
                            (command.output, command.cut) = Default::default();
                        }
                        command.output.push_str(&clean(&output));
                        // An exit code with no output says nothing of what was printed.
                        command.cut.middle |= command.output.is_empty();
                        command.exit = if exit == Exit::Pending { command.exit } else { exit };
                    });
                }
            }
            EventKind::Read { path, content, whole } => {
                if let Some(index) =
                    self.unsettled.iter().rposition(|open| open.logs.iter().any(|log| path.ends_with(log)))
                {
                    let (text, cut) = (content.clone(), Cut { start: !*whole, ..Cut::default() });
                    self.log_was_read(index, pos, &text, cut);
                }
            }
            EventKind::Edit(edit) => {
                let delta = std::mem::replace(&mut edit.delta, Delta::Unknown);
                let edit = Edit { path: edit.path.clone(), delta, before: edit.before.take() };
                if edit.delta == Delta::Noticed { self.noticed(pos, edit) } else { self.change(pos, edit) }
            }
            EventKind::Report { .. } | EventKind::Instructions(_) | EventKind::TurnEnd | EventKind::Call { .. } => {}
            EventKind::Opaque(opaque) => {
                let kind = if opaque.kind.is_missing() { DoubtKind::Missing } else { DoubtKind::Opaque };
                self.ledger.doubts.push(Doubt { pos, kind, what: Label::Prose(opaque.what.as_str().into()) });
            }
            EventKind::Gap { place } => self.ledger.doubts.push(Doubt {
                pos,
                kind: DoubtKind::Missing,
                what: Label::Prose(format!("the damaged record at {place}").into()),
            }),
        }
    }

    pub(super) fn claims(
        &mut self,
        pos: Pos,
        assertions: Vec<claims::Assertion>,
        published: Option<std::sync::Arc<str>>,
    ) {
        let mut ids = HashSet::new();
        for mut said in assertions {
            if said.subject == Subject::Anything {
                let since =
                    self.ledger.changes.last().map_or(Pos::START, |change| change.pos).max(self.ledger.turn_start(pos));
                let just_run =
                    within(&self.ledger.runs, since..Pos::END).rev().take(LOOKBACK).map(|(_, ran)| ran.run.kind);
                let Some(kind) = just_run.clone().find(|kind| *kind == Kind::Test).or(just_run.clone().next()) else {
                    continue;
                };
                said.subject = Subject::Check(kind);
            }
            let id = self.ledger.id_at(pos, &[said.subject.name(), &said.text]);
            if ids.insert(id) {
                self.ledger.claims.push(Claim { id, pos, said, published: published.clone() });
            }
        }
    }

    pub(super) fn read(&mut self, event: usize) -> Option<(CommandReading, StoredOutputs)> {
        let command = self.ledger.command(Pos::of(event))?;
        let is_own = |script: &str| {
            self.created.contains(script) || (paths::is_temporary(script) && self.ledger.in_tree(script, "").is_none())
        };
        let mut reading = runs::read(command, &is_own);
        let at = self.ledger.session.events[event].at;
        let stored_outputs = receipts::apply(self.receipts, (event, at), command, &mut reading);
        Some((reading, stored_outputs))
    }

    fn command(&mut self, event: usize) {
        let Some(command) = self.ledger.command(Pos::of(event)) else { return };
        // A hook fires at every step, with the same words and mostly the same output.
        let hook = (command.origin == Origin::Hook)
            .then(|| FxBuildHasher.hash_one((&command.text, &command.cwd, &command.output, command.exit)));
        let Some(read) =
            hook.and_then(|hook| self.hook_readings.get(&hook).cloned()).or_else(|| self.read(event).map(Rc::new))
        else {
            return;
        };
        self.hook_readings.extend(hook.map(|hook| (hook, read.clone())));
        let (reading, stored_outputs) = &*read;
        self.results(event, reading, stored_outputs, Pos::of(event));
        let happened = reading.steps.iter().enumerate().filter(|(_, step)| step.status != Status::NotRun);
        let was_rewritten = std::mem::take(&mut self.files_were_rewritten);
        for (index, step) in happened {
            self.effects(Pos { event, step: index }, step);
        }
        let Some(command) = self.ledger.command(Pos::of(event)) else { return };
        self.files_were_rewritten |= was_rewritten && (command.origin == Origin::Hook || reading.runs.is_empty());
        let checks = reading.steps.iter().filter(|step| !matches!(step.role, Role::Inert));
        let logs: Vec<_> =
            command.log.iter().cloned().chain(checks.clone().filter_map(|step| step.step.log())).collect();
        let is_unsettled =
            checks.count() > 0 && (command.task.is_some() && command.exit == Exit::Pending || !logs.is_empty());
        let open = is_unsettled.then(|| Unsettled { event, task: command.task.clone(), logs, rereads: 0 });
        self.logs_shown(event, reading);
        self.unsettled.extend(open);
        self.unsettled.drain(..self.unsettled.len().saturating_sub(LOOKBACK));
    }

    /// Records a command's runs, git acts and doubts, in place of any that an earlier reading gave.
    pub(super) fn results(
        &mut self,
        event: usize,
        reading: &CommandReading,
        stored_outputs: &StoredOutputs,
        seen: Pos,
    ) {
        let ledger = &self.ledger;
        let Some(command) = ledger.command(Pos::of(event)) else { return };
        let earlier: Vec<_> = within(&ledger.runs, Pos::of(event)..Pos::of(event + 1)).map(|(_, ran)| ran).collect();
        let mut runs: Vec<RunAt> = Vec::new();
        for run in &reading.runs {
            let pos = Pos { event, step: run.step };
            let twins = runs.iter().filter(|other| other.pos == pos && other.run.kind == run.kind).count();
            let id = ledger.id_at(pos, &[run.kind.name(), &twins.to_string(), &command.text]);
            let known = earlier.iter().find(|ran| ran.id == id && ran.run.outcome == run.outcome);
            let (seen, on_purpose) = known.map_or((seen.max(pos), false), |ran| (ran.seen, ran.on_purpose));
            runs.push(RunAt {
                id,
                pos,
                seen,
                on_purpose,
                receipt_output: stored_outputs.get(&run.step).cloned(),
                run: run.clone(),
            });
        }
        let (mut acts, mut doubts) = (Vec::<GitAct>::new(), Vec::new());
        for (index, step) in reading.steps.iter().enumerate().filter(|(_, step)| step.status != Status::NotRun) {
            let pos = Pos { event, step: index };
            let was_rejected = acts.last().or(ledger.git.last()).is_some_and(|act| act.rejected_by_hook);
            if let Some(setting) =
                git::configures_hooks(&step.step).or_else(|| git::moves_hook(&step.step, was_rejected))
            {
                self.hooks_configured_off = setting;
            }
            let output = command.output.get(step.part.clone()).unwrap_or_default();
            acts.extend(git::act(step, output, pos, self.hooks_configured_off.as_deref()));
            let kind = match git::tree_move(&step.step) {
                Some(_) => DoubtKind::TreeMove,
                // A commit whose output is missing may have run any hook.
                None if matches!(step.role, Role::Hooked)
                    && matches!(step.status, Status::Pending | Status::Killed) =>
                {
                    DoubtKind::Opaque
                }
                None if !step.opaque => continue,
                None if command.origin == Origin::Hook => DoubtKind::Hook,
                None => DoubtKind::Opaque,
            };
            doubts.push(Doubt { pos, kind, what: describe(step, command) });
        }
        let span = Pos::of(event)..Pos::of(event + 1);
        replace(&mut self.ledger.runs, &span, runs);
        replace(&mut self.ledger.git, &span, acts);
        replace(&mut self.ledger.doubts, &span, doubts);
    }
}

fn replace<T: super::Placed>(items: &mut Vec<T>, span: &std::ops::Range<Pos>, with: Vec<T>) {
    items.splice(super::indexes(items, span.clone()), with);
}

fn describe(reading: &StepReading, command: &Command) -> Label {
    let words = &reading.step.words;
    let prose = match &reading.role {
        _ if command.origin == Origin::Hook && command.text == "hook" => "a hook".into(),
        _ if command.origin == Origin::Hook => {
            format!("the hook `{}`", one_line(paths::name(&command.text).trim_matches('"'), 40))
        }
        Role::Inline => format!("an inline `{}` script", reading.step.program()),
        Role::Hooked => "a git hook".into(),
        _ if words[0].starts_with('(') => return Label::Command(command.text.as_str().into()),
        _ => return Label::Command(words.join(" ").into()),
    };
    Label::Prose(prose.into())
}
