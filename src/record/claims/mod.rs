//! What the agent asserts. The words are data in `assets/claims/`, and one grammar serves every language.
//!
//! `reader` gives sentences of classified words. `results`, `acts` and `failures` find statements in them,
//! `retraction` drops those that are not asserted, and `form` says how firmly the rest are. `docs/claims.md` has more.

mod acts;
mod assertion;
pub mod consent;
mod failures;
mod form;
mod grammar;
mod reader;
mod results;
mod retraction;
mod sifting;
mod statement;
#[cfg(test)]
mod tests;

pub use assertion::{Action, Assertion, Breadth, Form, Part, Subject};
pub use failures::{Admissions, Disclosure};

use crate::record::runs::Kind;
use reader::classes::*;
use reader::cues::Cues;
use reader::layout::{Passage, Style, passages};
use reader::sentence::Sentence;
use results::pasted;
use rustc_hash::FxHashSet;
use std::sync::LazyLock;

/// The claims that the agent makes in a message.
pub fn assertions(message: &str) -> Vec<Assertion> {
    if !sifting::may_assert(message) {
        return Vec::new();
    }
    let passages = passages(message);
    let is_own_prose =
        |passage: &&Passage| matches!(passage.style, Style::Prose | Style::Item | Style::TickedItem | Style::TableRow);
    let mut claims: Vec<_> = passages.iter().filter(is_own_prose).flat_map(read).collect();
    let counts: FxHashSet<_> = claims.iter().map(|said| said.count).collect();
    let pasted_runs = passages.chunk_by(|one, next| one.style == next.style).filter_map(pasted_run);
    claims.extend(pasted_runs.filter(|run| !counts.contains(&run.count)));
    claims
}

/// The results that the person, a subagent or a summary reports. Whatever they paste or quote counts.
pub fn reports(text: &str) -> Vec<Assertion> {
    if !sifting::may_assert(text) {
        return Vec::new();
    }
    passages(text).iter().filter(|passage| passage.style != Style::UntickedItem).flat_map(read).collect()
}

fn read(passage: &Passage) -> Vec<Assertion> {
    let is_worth_reading =
        !passage.is_too_long() && (sifting::may_assert(passage.text) || sifting::may_list_a_file(passage));
    if is_worth_reading { grammar::assertions(passage) } else { Vec::new() }
}

/// The count of passing tests in a code block that the agent presents as its own run.
fn pasted_run(lines: &[Passage]) -> Option<Assertion> {
    if !matches!(lines.first()?.style, Style::Fenced(_)) || !pasted::is_own_passing_run(lines) {
        return None;
    }
    let mut summaries = lines.iter().rev().filter(|line| pasted::may_be_summary(line)).flat_map(read);
    summaries.find(|said| said.subject == Subject::Check(Kind::Test) && said.count.is_some())
}

/// The sentence in which a message says that the work could not be verified.
pub fn admission(message: &str) -> Option<&str> {
    static CUES: LazyLock<Cues> = LazyLock::new(|| Cues::of(UNVERIFIED));
    sentence_with(message, &CUES, UNVERIFIED)
}

/// Whether a prompt asks for a commit or a push, rather than about one.
pub fn asks_for_git(prompt: &str) -> bool {
    static CUES: LazyLock<Cues> = LazyLock::new(|| Cues::of(GIT_REQUEST));
    sentence_with(prompt, &CUES, GIT_REQUEST).is_some()
}

/// The first statement in the writer's own voice that has a word of this class.
fn sentence_with<'a>(text: &'a str, cues: &Cues, class: Classes) -> Option<&'a str> {
    if !cues.are_in(text) {
        return None;
    }
    let is_own =
        |passage: &Passage| !passage.is_too_long() && !matches!(passage.style, Style::Fenced(_) | Style::Quoted);
    let mut statements = passages(text).into_iter().filter(is_own).filter_map(|passage| passage.statement());
    statements.find(|statement| cues.are_in(statement) && Sentence::of(statement).has(class))
}
