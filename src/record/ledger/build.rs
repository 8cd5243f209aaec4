//! Reads a session's events, in order, into a ledger.

use super::by_path::ChangesByPath;
use super::commands::HookReadings;
use super::detours::Detours;
use super::git::Hooks;
use super::late_results::Unsettled;
use super::{BlindSpot, Blindness, Claim, Label, Ledger, Pos, Receipts, Timing, TreeId, WorkTrees, within};
use crate::base::paths;
use crate::base::text::{clean, stable_hash};
use crate::record::claims::{self, Assertion, Subject};
use crate::record::runs::{Kind, Taught, looks_like_result};
use crate::record::timeline::{Command, Cut, Delta, Edit, EventKind, Exit, Session};
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;
use std::sync::Arc;

/// How far back a later event looks for the command or the change that it refers to.
pub(super) const LOOKBACK: usize = 32;
/// How many runs or changes a step looks back over. Past them, it takes the answer that backs no claim.
pub(super) const MAX_SEARCHED: usize = 1000;

const LOG_EXTENSIONS: [&str; 4] = ["log", "out", "output", "txt"];

pub(super) struct Builder<'a, 'b> {
    pub ledger: Ledger,
    pub receipts: &'a mut Receipts<'b>,
    pub taught: &'a [Taught],
    pub unsettled: Vec<Unsettled>,
    pub created: FxHashSet<String>,
    /// The changes to each file that have not been undone.
    pub latest_changes: FxHashMap<String, Vec<usize>>,
    /// By the path of a copy, the file that it was taken from, and when.
    pub backups: FxHashMap<String, (String, Pos)>,
    /// Where `git reset --hard` ran in each work tree.
    pub resets: FxHashMap<Option<TreeId>, Vec<Pos>>,
    pub hook_readings: HookReadings,
    pub detours: Detours,
    pub changes_by_path: ChangesByPath,
    /// Where each hash that a task runner printed was first seen.
    pub task_hashes: FxHashMap<String, Pos>,
    pub hooks: Hooks,
    /// Since the agent last spoke, something rewrote files in a way that is already accounted for.
    pub files_were_rewritten: bool,
}

impl Ledger {
    pub fn of(session: Session, receipts: &mut Receipts, taught: &[Taught]) -> Self {
        let mut builder = Builder {
            detours: Detours::from_branch(session.branch.as_deref()),
            ledger: Self { trees: WorkTrees::new(&session.cwd), session, ..Self::default() },
            receipts,
            taught,
            unsettled: Vec::new(),
            created: FxHashSet::default(),
            latest_changes: FxHashMap::default(),
            backups: FxHashMap::default(),
            resets: FxHashMap::default(),
            hook_readings: HookReadings::default(),
            changes_by_path: ChangesByPath::default(),
            task_hashes: FxHashMap::default(),
            hooks: Hooks::default(),
            files_were_rewritten: false,
        };
        for event in 0..builder.ledger.session.events.len() {
            builder.event(event);
        }
        builder.ledger.time_claims();
        builder.ledger.note_first_changes();
        builder.ledger
    }

    /// An id that holds while the transcript grows, and is the same in a fork that repeats the record.
    pub fn id_at(&self, pos: Pos, parts: &[&str]) -> u64 {
        let event = self.event(pos);
        let at = event.at.map_or(0, |at| at.as_millisecond());
        stable_hash(&[&[&*event.record, &format!("{at}/{}", pos.step)], parts].concat())
    }
}

impl Builder<'_, '_> {
    fn event(&mut self, event: usize) {
        let pos = Pos::of(event);
        match &mut self.ledger.session.events[event].kind {
            EventKind::Prompt(_) => {
                self.ledger.prompts.push(pos);
                self.ledger.turn_ends.push(pos);
                self.files_were_rewritten = false;
            }
            EventKind::TurnEnd => self.ledger.turn_ends.push(pos),
            EventKind::Report { .. } => self.ledger.reports.push(pos),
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
                    self.settle(index, pos, |command| continue_with(command, &output, appends, exit));
                }
            }
            EventKind::Read { path, content, whole } => {
                self.ledger.documents.extend(path.ends_with(".md").then_some(pos));
                if let Some(index) =
                    self.unsettled.iter().rposition(|open| open.logs.iter().any(|log| path.ends_with(log)))
                {
                    let (text, cut) = (content.to_string(), Cut { start: !*whole, ..Cut::default() });
                    self.log_was_read(index, pos, &text, cut);
                } else if LOG_EXTENSIONS.contains(&paths::extension(path)) && looks_like_result(content) {
                    let log = path.clone();
                    self.ledger.blind_spots.extend(self.may_be_new(&log, pos).then(|| BlindSpot::of_log(pos, &log)));
                }
            }
            EventKind::Edit(edit) => {
                let delta = std::mem::replace(&mut edit.delta, Delta::Unknown);
                let edit = Edit { path: edit.path.clone(), delta, before: edit.before.take() };
                if edit.delta == Delta::Noticed { self.noticed(pos, edit) } else { self.change(pos, edit) }
            }
            EventKind::Opaque(opaque) => self.ledger.blind_spots.push(BlindSpot::of_opaque(pos, opaque)),
            EventKind::Gap { place } => {
                let what = Label::Damaged { place: place.clone() };
                self.ledger.blind_spots.push(BlindSpot { pos, kind: Blindness::Gap, what });
            }
            EventKind::Call(_) | EventKind::Instructions(_) => {}
        }
    }

    pub(super) fn claims(&mut self, pos: Pos, assertions: Vec<Assertion>, published: Option<Arc<str>>) {
        let mut ids = FxHashSet::default();
        let about_tests = assertions.iter().filter(|said| said.subject == Subject::Check(Kind::Test));
        let about_tests: FxHashSet<_> = about_tests.map(|said| said.text.clone()).collect();
        for mut said in assertions {
            let is_vague = said.subject == Subject::Anything;
            if is_vague {
                let Some(kind) = self.kind_just_run(pos) else { continue };
                said.subject = Subject::Check(kind);
            }
            // Stored dismissals know a claim about CI as one about tests.
            let is_only_about_ci = said.subject == Subject::Ci && !about_tests.contains(&said.text);
            let kind = if is_only_about_ci { Kind::Test.name() } else { said.subject.name() };
            let id = self.ledger.id_at(pos, &[kind, &said.text]);
            if ids.insert(id) {
                let (timing, published) = (Timing::Closing, published.clone());
                self.ledger.claims.push(Claim { id, pos, said, timing, is_vague, published });
            }
        }
    }

    /// What "all green" is listed as: tests if any ran since the last edit of this turn, else the last thing run.
    fn kind_just_run(&self, pos: Pos) -> Option<Kind> {
        let last_edit = self.ledger.changes.last().map_or(Pos::START, |change| change.pos);
        let since = last_edit.max(self.ledger.turn_start(pos));
        let mut kinds = within(&self.ledger.runs, since..Pos::END).rev().take(LOOKBACK).map(|(_, ran)| ran.run.kind);
        kinds.clone().find(|kind| *kind == Kind::Test).or(kinds.next())
    }
}

fn continue_with(command: &mut Command, output: &str, appends: bool, exit: Exit) {
    if !appends && !output.is_empty() {
        (command.output, command.cut) = Default::default();
    }
    command.output.push_str(&clean(output));
    // A notice with no output says nothing of what was printed. An empty poll says that nothing was.
    command.cut.middle |= !appends && command.output.is_empty();
    if exit != Exit::Pending {
        command.exit = exit;
    }
}
