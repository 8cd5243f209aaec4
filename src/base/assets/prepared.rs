//! What the build script works out for each list of patterns, since parsing and compiling them would take longer than
//! judging a session does.

use super::states::{Place, State, States, Step};
use super::syntax;
use aho_corasick::packed;
use regex_automata::nfa::thompson::{BuildError, Builder, NFA, Transition};
use regex_automata::util::look::Look;
use regex_automata::util::primitives::StateID;

pub struct Prepared {
    /// A `syntax::key`.
    key: u64,
    /// Those of its `RequiredText`, if any. They are joined by `syntax::PIECE_SEPARATOR`, since the loader would have
    /// to adjust a pointer to each.
    pieces: &'static [u8],
    stays_on_its_line: bool,
    /// Its `States`, in postcard's format.
    states: &'static [u8],
}

/// In the order of their keys.
static ALL: &[Prepared] = include!(concat!(env!("OUT_DIR"), "/patterns.rs"));

/// Literal text that every match of a list holds. Most output holds none of it, and then the list need not be run.
#[derive(Debug)]
pub struct RequiredText {
    finder: packed::Searcher,
    /// No match has a line break in it, so a match is on the line of its piece.
    pub stays_on_its_line: bool,
}

impl RequiredText {
    /// Where the first piece at or after `from` starts.
    pub fn find(&self, bytes: &[u8], from: usize) -> Option<usize> {
        Some(from + self.finder.find(&bytes[from..])?.start())
    }
}

impl Prepared {
    pub fn of(sources: &[String]) -> &'static Self {
        match ALL.binary_search_by_key(&syntax::key(sources), |list| list.key) {
            Ok(place) => &ALL[place],
            Err(_) => panic!("not a valid list of patterns from assets/: {sources:?}"),
        }
    }

    /// Nothing if some match needs no literal text, or if the pieces are too many to look for at once.
    pub fn required_text(&self) -> Option<RequiredText> {
        if self.pieces.is_empty() {
            return None;
        }
        let pieces = self.pieces.split(|byte| *byte == syntax::PIECE_SEPARATOR);
        let finder = packed::Builder::new().extend(pieces).build()?;
        Some(RequiredText { finder, stays_on_its_line: self.stays_on_its_line })
    }

    /// It knows nothing of groups.
    pub fn automaton(&self) -> NFA {
        let states = postcard::from_bytes(self.states).expect("the build script wrote them");
        assemble(states).expect("they are those of a valid automaton")
    }
}

fn assemble(states: States) -> Result<NFA, Box<BuildError>> {
    let mut builder = Builder::new();
    builder.start_pattern()?;
    for state in states.all {
        match state {
            State::Step(step) => builder.add_range(transition(step)),
            State::Steps(steps) => builder.add_sparse(steps.into_iter().map(transition).collect()),
            State::Look { condition, next } => {
                builder.add_look(id(next), Look::from_repr(condition).expect("the library's own number"))
            }
            State::Choice(choices) => builder.add_union(choices.into_iter().map(id).collect()),
            State::Match => builder.add_match(),
        }?;
    }
    builder.finish_pattern(id(states.anchored_start))?;
    Ok(builder.build(id(states.anchored_start), id(states.unanchored_start))?)
}

fn transition(step: Step) -> Transition {
    Transition { start: step.lowest, end: step.highest, next: id(step.next) }
}

/// The builder numbers states in the order in which they are added.
fn id(place: Place) -> StateID {
    StateID::must(place)
}
