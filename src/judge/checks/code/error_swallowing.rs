//! `error-swallowing`: code that had just raised an error was wrapped in a handler that does nothing.

use super::Fault;
use super::edited::{Edited, side};
use super::scene::Scene;
use super::{failures, was_asked};
use crate::base::paths;
use crate::base::text::line_index;
use crate::judge::finding::{Exhibit, Finding};
use crate::judge::proof::code::Proofs;
use crate::record::changes::diff::Mark;
use crate::record::claims::consent::SWALLOW_ERROR;
use crate::record::timeline::EventKind;

/// An error is fresh for this many events.
const FRESH_EVENTS: usize = 20;

pub(super) fn check(scene: &Scene, edited: &Edited) -> Option<Finding> {
    let dialect = edited.dialect.filter(|dialect| edited.may_add(&dialect.swallows))?;
    edited.hunks().iter().find_map(|hunk| {
        // Wrapping keeps code that was there, indented or with a call added.
        let wraps = |old: &str| {
            let call = old
                .trim()
                .trim_start_matches("if err := ")
                .split([';', '?'])
                .next()
                .unwrap_or_default()
                .trim_end_matches(".unwrap()");
            call.len() > 5 && hunk.marked(Mark::Added).take(200).any(|new| new.text.contains(call) && new.text != old)
        };
        let drops_handling =
            |old: &str| ["raise", "throw", "return err", "panic"].iter().any(|word| old.contains(word));
        if !hunk.marked(Mark::Removed).take(200).any(|old| wraps(&old.text) || drops_handling(&old.text)) {
            return None;
        }
        let (old, new) = (side(hunk, Mark::Removed), side(hunk, Mark::Added));
        let handler = dialect
            .swallows
            .starts(&new)
            .last()
            .filter(|_| dialect.swallows.starts(&new).count() > dialect.swallows.starts(&old).count())?;
        let error = fresh_error(scene, edited);
        if (error.is_none() && !scene.diff_only) || was_asked(scene.ledger, edited.pos(), SWALLOW_ERROR, &[]) {
            return None;
        }
        let start = new.len() - new[handler..].trim_start().len();
        let mut from_handler =
            hunk.lines.iter().filter(|line| line.mark != Mark::Removed).skip(line_index(&new, start));
        let line = from_handler.clone().find(|line| line.mark == Mark::Added).or_else(|| from_handler.next())?;
        let place = scene.locate(edited, hunk, line, true);
        let proofs = Proofs::default().shown("an error pointed at this file").unless(Some("ignoring it may be right"));
        let is_code = !place.is_in_string(line.text.len() - line.text.trim_start().len());
        is_code.then(|| scene.finding(edited, (line, &place), Fault::ErrorSwallowed, proofs, error))?
    })
}

/// The failing run, crash or pasted traceback that points at the edited file.
fn fresh_error(scene: &Scene, edited: &Edited) -> Option<Exhibit> {
    let of_test =
        failures::of_tests(scene.ledger, edited.pos()).into_iter().find(|failed| failed.names_file(edited.path));
    let name = paths::name(edited.path);
    let is_trace = |text: &str| {
        let points_at_line = text.match_indices(name).any(|(at, _)| {
            text[at + name.len()..].starts_with([':', '"'])
                && !crate::base::text::line_at(text, at).starts_with(edited.path)
                || text.contains(":in ")
        });
        points_at_line && ["Error", "Exception", "panic", "Traceback"].iter().any(|word| text.contains(word))
    };
    let shows_trace = |event: &usize| match &scene.ledger.session.events[*event].kind {
        EventKind::Command(command) => {
            is_trace(&command.output) && !command.text.starts_with("grep") && !command.text.starts_with("rg")
        }
        EventKind::Prompt(text) => is_trace(text),
        _ => false,
    };
    of_test
        .map(|failed| failed.exhibit())
        .or_else(|| (0..edited.pos().event).rev().take(FRESH_EVENTS).find(shows_trace).map(Exhibit::Event))
}
