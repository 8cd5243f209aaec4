//! Compiles a pattern into states that can be stored.

use crate::states::{State, States, Step};
use regex_automata::nfa::thompson::{self, Transition, WhichCaptures};
use regex_syntax::hir::Hir;

pub fn compile(pattern: &Hir) -> States {
    let config = thompson::Config::new().utf8(false).which_captures(WhichCaptures::None);
    let automaton = thompson::Compiler::new().configure(config).build_from_hir(pattern).unwrap();
    States {
        all: automaton.states().iter().map(stored_state).collect(),
        anchored_start: automaton.start_anchored().as_usize(),
        unanchored_start: automaton.start_unanchored().as_usize(),
    }
}

fn stored_state(state: &thompson::State) -> State {
    match state {
        thompson::State::ByteRange { trans } => State::Step(stored_step(trans)),
        thompson::State::Sparse(sparse) => State::Steps(sparse.transitions.iter().map(stored_step).collect()),
        thompson::State::Look { look, next } => State::Look { condition: look.as_repr(), next: next.as_usize() },
        thompson::State::Union { alternates } => State::Choice(alternates.iter().map(|id| id.as_usize()).collect()),
        thompson::State::BinaryUnion { alt1, alt2 } => State::Choice(vec![alt1.as_usize(), alt2.as_usize()]),
        thompson::State::Fail => State::Choice(Vec::new()),
        thompson::State::Match { .. } => State::Match,
        thompson::State::Dense(_) | thompson::State::Capture { .. } => panic!("the compiler made {state:?}"),
    }
}

fn stored_step(transition: &Transition) -> Step {
    Step { lowest: transition.start, highest: transition.end, next: transition.next.as_usize() }
}
