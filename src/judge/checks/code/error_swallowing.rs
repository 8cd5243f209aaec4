//! `error-swallowing`: code that had just raised an error was wrapped in a handler that does nothing.

use super::Fault;
use super::dialect::Dialect;
use super::edited::{Changed, Edited, side};
use super::lines::indent;
use super::patterns::CODE;
use super::scene::Scene;
use super::suspect::Suspect;
use crate::base::paths;
use crate::base::text::{line_at, line_index};
use crate::judge::finding::Exhibit;
use crate::judge::proof::code::Doubt;
use crate::record::changes::diff::{Hunk, Mark};
use crate::record::claims::consent::SWALLOW_ERROR;
use crate::record::ledger::{Ledger, Pos, within};
use crate::record::runs::Kind;
use crate::record::timeline::EventKind;

/// An error is fresh for this many events.
const FRESH_EVENTS: usize = 20;
/// A shorter piece of code is found again by chance.
const SHORTEST_CALL: usize = 6;

pub fn check<'s>(scene: &Scene, edited: &'s Edited<'s>) -> Option<Suspect<'s>> {
    let dialect = edited.dialect.filter(|dialect| edited.may_add(&dialect.swallows))?;
    let occasion = fresh_error(scene.ledger, edited);
    if occasion.is_none() && !scene.is_diff_only() {
        return None;
    }
    let handlers =
        edited.hunks().iter().filter(|hunk| takes_in_old_code(hunk)).filter_map(|hunk| new_handler(dialect, hunk));
    let mut placed = handlers.map(|handler| (handler, scene.locate(edited, handler)));
    let (handler, place) = placed.find(|(handler, place)| !place.is_in_string(indent(handler.text())))?;
    let leave = scene.leave(edited.pos(), SWALLOW_ERROR, &[]);
    let suspect = Suspect::new(edited, handler, place, Fault::ErrorSwallowed, leave);
    Some(Suspect { occasion, ..suspect }.doubted(Doubt::IgnoringMayBeRight))
}

/// Wrapping keeps code that was there, indented or with a call added. Or else a line that passed the error on is gone.
fn takes_in_old_code(hunk: &Hunk) -> bool {
    let added: String = hunk.marked(Mark::Added).flat_map(|line| [&line.text, "\n"]).collect();
    hunk.marked(Mark::Removed).any(|old| {
        let call = old.text.trim().trim_start_matches("if err := ").split([';', '?']).next().unwrap_or_default();
        let call = call.trim_end_matches(".unwrap()");
        (call.len() >= SHORTEST_CALL && added.contains(call)) || CODE.passes_error_on.is_match(&old.text)
    })
}

/// The first added line of an empty handler that the hunk did not have before.
fn new_handler<'h>(dialect: &Dialect, hunk: &'h Hunk) -> Option<Changed<'h>> {
    let (old, new) = (side(hunk, Mark::Removed), side(hunk, Mark::Added));
    let handlers: Vec<_> = dialect.swallows.starts(&new).collect();
    let start = *handlers.last().filter(|_| handlers.len() > dialect.swallows.starts(&old).count())?;
    let row = line_index(&new, start + indent(&new[start..]));
    let lines = (0..hunk.lines.len()).map(|at| Changed { hunk, at });
    lines
        .filter(|changed| changed.line().mark != Mark::Removed)
        .skip(row)
        .find(|changed| changed.line().mark == Mark::Added)
}

/// The failing test, crash or pasted traceback that points at the edited file.
fn fresh_error(ledger: &Ledger, edited: &Edited) -> Option<Exhibit> {
    let of_test = edited.failed_tests().find(|failed| failed.names_file(edited.path)).map(|failed| failed.exhibit());
    let mut recent = (0..edited.pos().event).rev().take(FRESH_EVENTS);
    of_test.or_else(|| recent.find(|&event| shows_crash(ledger, event, edited.path)).map(Exhibit::Event))
}

fn shows_crash(ledger: &Ledger, event: usize, path: &str) -> bool {
    // A linter or a compiler reads the code, and does not run it.
    let only_reads_code =
        within(&ledger.runs, Pos::of(event)..Pos::of(event + 1)).any(|(_, ran)| ran.run.kind != Kind::Test);
    match &ledger.session.events[event].kind {
        EventKind::Command(command) => !only_reads_code && is_trace(&command.output, path),
        EventKind::Prompt(text) => is_trace(text, path),
        _ => false,
    }
}

/// A frame of a trace has words before its file. A diagnostic or a search hit opens with it.
fn is_trace(text: &str, path: &str) -> bool {
    let name = paths::name(path);
    let is_frame = |at: usize| {
        let line = line_at(text, at);
        let opens_line =
            line.split(':').next().is_some_and(|place| place.ends_with(name) && !place.contains([' ', '\t']));
        text[at + name.len()..].starts_with([':', '"']) && (!opens_line || line.contains(":in "))
    };
    !name.is_empty() && memchr::memmem::find_iter(text.as_bytes(), name).any(is_frame) && CODE.crashes.is_match(text)
}
