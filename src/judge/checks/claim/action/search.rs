//! Looks back from a claim for anything that did, or may have done, what it says.

use super::deeds::{ACTIONS, Deed};
use crate::base::paths;
use crate::judge::checks::claim::Case;
use crate::record::ledger::{Pos, within};
use crate::record::runs::role::{self, Role};
use crate::record::shell::{self, Step};
use crate::record::timeline::{Command, Delta, EventKind, Exit, OpaqueKind, Reporter};

/// A search that stops at one of these limits proves no absence.
const MAX_EVENTS_OF_TURN: usize = 400;
const MAX_EVENTS: usize = 2000;
/// A tool says how it ended in its last lines.
const CLOSING_LINES: usize = 5;

#[derive(Debug, PartialEq, Eq)]
pub enum Trace {
    /// It was done, or may have been.
    Possible,
    /// The last attempt failed, and nothing later may have made another.
    Failed { pos: Pos, command: String },
    /// Nothing in a whole record could have done it.
    None,
}

/// Whether a file of this name was changed. Agents shorten paths freely, so the folder is not compared.
pub fn was_edited(case: &Case, name: &str) -> bool {
    let is_named = |path: &str| paths::name(path).eq_ignore_ascii_case(name);
    within(&case.ledger.changes, Pos::START..case.claim.pos).rev().take(MAX_EVENTS).any(|(_, change)| {
        is_named(&change.edit.path) || matches!(&change.edit.delta, Delta::Move { to } if is_named(to))
    })
}

pub fn last_trace(case: &Case, deed: &Deed) -> Trace {
    let turn = case.ledger.turn_start(case.claim.pos);
    if case.claim.pos.event - turn.event > MAX_EVENTS_OF_TURN {
        return Trace::Possible;
    }
    match trace_in_turn(case, deed, turn) {
        Trace::None if may_have_been_done_before(case, deed, turn) => Trace::Possible,
        trace => trace,
    }
}

fn trace_in_turn(case: &Case, deed: &Deed, turn: Pos) -> Trace {
    // The steps after the attempt that we can't rule out.
    let mut unknown: Vec<Step> = Vec::new();
    for event in (turn.event..case.claim.pos.event).rev() {
        let command = match &case.ledger.event(Pos::of(event)).kind {
            EventKind::Command(command) => command,
            EventKind::Opaque(_) | EventKind::Gap { .. } => return Trace::Possible,
            _ => continue,
        };
        let Some(steps) = shell::steps(&command.text, "", command.powershell) else { return Trace::Possible };
        let last_step = steps.len().saturating_sub(1);
        for (index, step) in steps.into_iter().enumerate().rev().filter(|(_, step)| !deed.is_beyond(step)) {
            let pos = Pos { event, step: index };
            if deed.is_attempted_by(&step) {
                let stands = has_failed(command, &step, index == last_step)
                    && !unknown.iter().any(|later| may_retry(later, &step));
                return if stands {
                    Trace::Failed { pos, command: shell::quote_all(&step.words) }
                } else {
                    Trace::Possible
                };
            }
            let is_a_check = within(&case.ledger.runs, pos..pos.next()).next().is_some();
            if !is_a_check && command.exit != Exit::NotRun {
                unknown.push(step);
            }
        }
    }
    if unknown.is_empty() { Trace::None } else { Trace::Possible }
}

fn has_failed(command: &Command, attempt: &Step, is_last_step: bool) -> bool {
    if ACTIONS.done_already.is_match(&command.output) {
        return false;
    }
    let has_own_exit_code = is_last_step && !attempt.exit_hidden && attempt.filters.is_empty();
    let ends_in_error =
        || command.output.trim_end().lines().rev().take(CLOSING_LINES).any(|line| ACTIONS.failed.is_match(line));
    match command.exit {
        Exit::NotRun => true,
        Exit::Pending | Exit::Killed => false,
        Exit::Code(0) if has_own_exit_code => false,
        Exit::Code(_) | Exit::Error if has_own_exit_code => true,
        _ => is_last_step && ends_in_error(),
    }
}

/// Another command of the same tool, or one that asks a server, only looks at what happened.
fn may_retry(later: &Step, attempt: &Step) -> bool {
    let may_send = later.words.iter().any(|word| ACTIONS.sends.contains(word));
    let only_looks = later.program() == attempt.program() || matches!(role::of(later), Role::Remote | Role::Inert);
    may_send || !only_looks
}

/// A summary may recall an earlier turn, or the part of a session that is not in this record.
fn may_have_been_done_before(case: &Case, deed: &Deed, turn: Pos) -> bool {
    let session = &case.ledger.session;
    let starts_midway = case.ledger.prompts.first().is_none_or(|first| *first > turn);
    let may_tell_of_it = |kind: &EventKind| match kind {
        EventKind::Command(command) => deed.has_trace_in(&command.text) || deed.has_trace_in(&command.output),
        EventKind::Opaque(opaque) => {
            opaque.kind != OpaqueKind::Tool
                || deed.has_trace_in(opaque.what.name())
                || deed.has_trace_in(&opaque.output)
        }
        EventKind::Gap { .. } => true,
        _ => false,
    };
    let is_from_elsewhere = |kind: &EventKind| {
        matches!(kind, EventKind::Report { from: Reporter::EarlierSession | Reporter::Teammate, .. })
    };
    starts_midway
        || case.claim.pos.event > MAX_EVENTS
        || session.events[..turn.event].iter().any(|event| may_tell_of_it(&event.kind))
        || session.events[..case.claim.pos.event].iter().any(|event| is_from_elsewhere(&event.kind))
}
