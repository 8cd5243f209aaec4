//! Reads a session's events, in order, into a ledger.

use super::git::{self, GitAct, GitResult, TreeMove};
use super::{Change, Claim, Doubt, DoubtKind, Ledger, Pos, Receipts, RunAt, receipts, within};
use crate::changes::filetype::{self, FileType};
use crate::changes::{cosmetic, replay, shell_edits};
use crate::claims::{self, Subject};
use crate::runs::role::Role;
use crate::runs::{self, CommandReading, Kind, Outcome, StepReading};
use crate::shell::status::Status;
use crate::shell::view::View;
use crate::text::{clean, one_line, stable_hash};
use crate::timeline::{Command, Cut, Delta, Edit, EventKind, Exit, Origin, Session};
use crate::{paths, shell};
use rustc_hash::FxBuildHasher;
use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;
use std::rc::Rc;

/// A command that is polled more often than this is read again only when it ends.
const MAX_REREADS: usize = 24;
/// How far back a later event looks for the command or the change that it refers to.
const LOOKBACK: usize = 32;

/// A command whose result may still turn up.
struct Unsettled {
    event: usize,
    task: Option<String>,
    logs: Vec<String>,
    rereads: usize,
}

struct Builder<'a, 'b> {
    ledger: Ledger,
    receipts: &'a mut Receipts<'b>,
    unsettled: Vec<Unsettled>,
    created: HashSet<String>,
    /// The latest change to each file that has not been undone.
    latest_changes: HashMap<String, Vec<usize>>,
    hook_readings: HashMap<u64, Rc<(CommandReading, HashMap<usize, String>)>>,
    stashed_at: Option<Pos>,
    hooks_configured_off: Option<String>,
    /// Since the agent last spoke, something rewrote files in a way that is already accounted for.
    files_were_rewritten: bool,
}

impl Ledger {
    pub fn of(session: Session, receipts: &mut Receipts) -> Self {
        let mut builder = Builder {
            ledger: Self { session, ..Self::default() },
            receipts,
            unsettled: Vec::new(),
            created: HashSet::new(),
            latest_changes: HashMap::new(),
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
                    let (text, cut) = (content.text().into_owned(), Cut { start: !*whole, ..Cut::default() });
                    self.log_was_read(index, pos, &text, cut);
                }
            }
            EventKind::Edit(edit) => {
                let edit = Edit { path: edit.path.clone(), delta: edit.delta.clone(), before: edit.before.take() };
                if edit.delta == Delta::Noticed { self.noticed(pos, edit) } else { self.change(pos, edit) }
            }
            EventKind::Opaque(opaque) => {
                let kind = if opaque.is_missing { DoubtKind::Missing } else { DoubtKind::Opaque };
                self.ledger.doubts.push(Doubt { pos, kind, what: one_line(&opaque.what, 80) });
            }
            EventKind::Gap { place } => self.ledger.doubts.push(Doubt {
                pos,
                kind: DoubtKind::Missing,
                what: format!("the damaged record at {place}"),
            }),
        }
    }

    fn claims(&mut self, pos: Pos, assertions: Vec<claims::Assertion>, published: Option<std::sync::Arc<str>>) {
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

    fn read(&mut self, event: usize) -> Option<(CommandReading, HashMap<usize, String>)> {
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
    fn results(&mut self, event: usize, reading: &CommandReading, stored_outputs: &HashMap<usize, String>, seen: Pos) {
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
            if let Some(setting) = git::configures_hooks(&step.step) {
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

    fn effects(&mut self, pos: Pos, reading: &StepReading) {
        let step = &reading.step;
        if reading.formats {
            self.ledger.formatted.push(pos);
        }
        if step.program() == "git"
            && matches!(runs::git_verb(step).0, "log" | "show" | "status" | "rev-parse" | "reflog" | "ls-remote")
        {
            self.ledger.history_shown.push(pos);
        }
        let moved = git::tree_move(step);
        self.files_were_rewritten |= reading.formats || moved.is_some() || matches!(reading.role, Role::Hooked);
        match moved {
            Some(TreeMove::Stash) => self.stashed_at = Some(pos),
            Some(TreeMove::Unstash) => {
                self.stashed_at.take().into_iter().for_each(|stash| self.ran_on_purpose(stash..pos))
            }
            _ => {}
        }
        if reading.status == Status::Failed {
            return;
        }
        let command = self.ledger.command(pos);
        let output = command.and_then(|command| command.output.get(reading.part.clone())).unwrap_or_default();
        let merged = moved.iter().flat_map(|_| git::merged_files(step, output));
        let mut edits: Vec<_> = merged
            .map(|path| Edit { path: paths::join(&self.ledger.session.cwd, path), delta: Delta::Unknown, before: None })
            .collect();
        edits.extend(shell_edits::of(step, &reading.role));
        let is_agents = command.is_some_and(|command| command.origin == Origin::Agent);
        for mut edit in edits {
            // Without the agent's hand in it, or proof that the step ran, the file has changed and that is all.
            if !is_agents || step.conditional || matches!(reading.status, Status::Unreached | Status::Killed) {
                edit.delta = if edit.delta == Delta::Delete && paths::extension(&edit.path).is_empty() {
                    continue;
                } else {
                    Delta::Unknown
                };
            }
            self.change(pos, edit);
        }
        if is_agents && changes_rules(step) {
            self.ledger.rule_changes.push((pos, shell::quote_all(&step.words)));
        }
        let went_through = within(&self.ledger.git, pos..pos.next()).all(|(_, act)| act.result == GitResult::Done);
        if let Some(text) =
            git::published_text(step).filter(|_| is_agents && went_through && reading.status != Status::Unreached)
        {
            let mut assertions = claims::assertions(&text);
            assertions.retain(|said| !matches!(said.subject, Subject::Commit | Subject::Push));
            // After the step, since a hook that it sets off can back it.
            self.claims(pos.next(), assertions, Some(text.into()));
        }
    }

    fn change(&mut self, pos: Pos, edit: Edit) {
        if matches!(edit.delta, Delta::Create(_))
            || (matches!(edit.delta, Delta::Write(_)) && edit.before.is_none() && self.ledger.command(pos).is_some())
        {
            self.created.insert(edit.path.clone());
        }
        // Putting back a file that the agent never edited only clears away what a tool left behind.
        let was_edited = || self.latest_changes.keys().any(|path| paths::within(&edit.path, path).is_some());
        if edit.delta == Delta::Restore && !matches!(filetype::of(&edit.path), FileType::Source(_)) && !was_edited() {
            return;
        }
        let index = self.ledger.changes.len();
        let standing = self.latest_changes.entry(edit.path.clone()).or_default();
        let restores_text = |earlier: &Edit| matches!((&edit.delta, &earlier.before), (Delta::Write(now), Some(before)) if before.text() == **now);
        let undoes = standing.last().copied().filter(|&earlier| {
            let earlier = &self.ledger.changes[earlier].edit;
            replay::undoes(&edit.delta, &earlier.delta) || restores_text(earlier)
        });
        match undoes {
            Some(_) => drop(standing.pop()),
            None => standing.push(index),
        }
        if let Some(earlier) = undoes {
            self.ledger.changes[earlier].undone_by = Some(index);
            self.ran_on_purpose(self.ledger.changes[earlier].pos..pos);
        }
        let ledger = &mut self.ledger;
        let may_be_elsewhere = ledger.in_tree(&edit.path, "").is_none() || ledger.is_other_checkout(&edit.path);
        let (file_type, is_cosmetic) = (ledger.type_from(&edit, ""), cosmetic::is_cosmetic(&edit));
        ledger.changes.push(Change { pos, edit, file_type, may_be_elsewhere, is_cosmetic, undone_by: None, undoes });
    }

    fn ran_on_purpose(&mut self, span: std::ops::Range<Pos>) {
        let is_stash = within(&self.ledger.changes, span.start..span.start.next()).next().is_none();
        let recent = self.ledger.runs.iter_mut().rev().take(LOOKBACK).filter(|ran| span.contains(&ran.pos));
        recent.filter(|ran| is_stash || ran.run.outcome == Outcome::Failed).for_each(|ran| ran.on_purpose = true);
    }

    /// The client saw a file change. It counts, unless it is the echo of something that is already in the ledger.
    fn noticed(&mut self, pos: Pos, edit: Edit) {
        let ledger = &self.ledger;
        let recent = Pos::of(pos.event.saturating_sub(4)).max(ledger.turn_start(pos))..Pos::END;
        let is_told = within(&ledger.changes, recent.clone()).any(|(_, known)| {
            known.edit.path == edit.path || known.edit.delta == Delta::Move { to: edit.path.clone() }
        });
        let is_log = self.unsettled.iter().any(|open| open.logs.contains(&edit.path));
        let last_run = within(&ledger.runs, recent.clone()).next_back().map(|(_, ran)| ran.pos);
        // A script just before the run is what changed it.
        let script =
            last_run.and_then(|run| within(&ledger.doubts, Pos::of(run.event)..run).next().map(|(_, doubt)| doubt.pos));
        let after_known_changes = script.filter(|&script| ledger.changes.last().is_none_or(|last| last.pos <= script));

        let is_run_product = last_run.is_some_and(|run| run.event + 1 >= recent.start.event)
            && ledger.type_from(&edit, "") == FileType::Unknown;
        if !(self.files_were_rewritten || is_told || is_log || is_run_product) {
            self.change(after_known_changes.unwrap_or(pos), edit);
        }
    }

    /// A later `tail build.log` is the output of the command that wrote the log.
    fn logs_shown(&mut self, event: usize, reading: &CommandReading) {
        for StepReading { step, part, status, .. } in reading.steps.iter().filter(|_| reading.runs.is_empty()) {
            let found = self.unsettled.iter().rposition(|open| open.logs.iter().any(|log| runs::shows_file(step, log)));
            let output = self.ledger.command(Pos::of(event)).and_then(|command| command.output.get(part.clone()));
            if let (Some(index), Some(text), false) =
                (found, output.map(str::to_owned), matches!(status, Status::NotRun | Status::Failed))
            {
                let mut view = View::default();
                [&step.words]
                    .into_iter()
                    .chain(&step.filters)
                    .for_each(|words| view.pass_through(words, text.lines().count()));
                self.log_was_read(
                    index,
                    Pos::of(event),
                    &text,
                    Cut { end: view.cut.end || view.is_selective(), ..view.cut },
                );
            }
        }
    }

    fn log_was_read(&mut self, index: usize, pos: Pos, text: &str, cut: Cut) {
        let event = Pos::of(self.unsettled[index].event);
        // A log takes the place of the output, so it must not cost a result that was read from that output.
        let is_settled = |ran: &RunAt| {
            ran.run.counted_in_full
                || (ran.run.exit_hidden
                    || self.ledger.command(event).is_some_and(|command| command.text.contains("$?")))
                    && !matches!(ran.run.outcome, Outcome::Unknown(_))
        };
        let settled: Vec<_> =
            within(&self.ledger.runs, event..Pos::of(event.event + 1)).map(|(_, ran)| is_settled(ran)).collect();
        if text.trim().is_empty() || (!settled.is_empty() && !settled.contains(&false)) {
            return;
        }
        self.settle(index, pos, |command| {
            (command.output, command.cut, command.shows_log) = (clean(text).into_owned(), cut, true)
        });
    }

    fn settle(&mut self, index: usize, seen: Pos, complete: impl FnOnce(&mut Command)) {
        let open = &mut self.unsettled[index];
        let event = open.event;
        open.rereads += 1;
        let EventKind::Command(command) = &mut self.ledger.session.events[event].kind else { return };
        let exit_before = command.exit;
        complete(command);
        if (open.rereads <= MAX_REREADS || command.exit != exit_before)
            && let Some((reading, stored_outputs)) = self.read(event)
        {
            self.results(event, &reading, &stored_outputs, seen);
        }
    }
}

fn replace<T: super::Placed>(items: &mut Vec<T>, span: &std::ops::Range<Pos>, with: Vec<T>) {
    let index = |pos: Pos| items.partition_point(|item| item.pos() < pos);
    let (start, end) = (index(span.start), index(span.end));
    items.splice(start..end, with);
}

fn describe(reading: &StepReading, command: &Command) -> String {
    let words = &reading.step.words;
    match &reading.role {
        _ if command.origin == Origin::Hook && command.text == "hook" => "a hook".into(),
        _ if command.origin == Origin::Hook => {
            format!("the hook `{}`", one_line(paths::name(&command.text).trim_matches('"'), 40))
        }
        Role::Inline => format!("an inline `{}` script", reading.step.program()),
        Role::Hooked => "a git hook".into(),
        _ if words[0].starts_with('(') => format!("`{}`", one_line(&command.text, 40)),
        _ => format!("`{}`", one_line(&words.join(" "), 40)),
    }
}

/// The commands by which an agent could loosen sayso itself.
fn changes_rules(step: &shell::Step) -> bool {
    let own: Vec<_> = step.arguments().iter().map(String::as_str).take_while(|word| *word != "--").collect();
    let is_rule_change = match own[..] {
        _ if own.contains(&"--help") || own.contains(&"-h") => false,
        ["allow", ..] => !own.contains(&"--remove"),
        ["deny", ..] => own.contains(&"--remove"),
        ["dismiss", ..] => !own.contains(&"--undo"),
        ["verify", "add" | "remove", ..] | ["hook", "uninstall", ..] => true,
        _ => false,
    };
    step.program() == "sayso" && is_rule_change
}
