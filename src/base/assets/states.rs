//! A compiled pattern as it is stored in the binary. The build script shares this file.
//!
//! These are the states of regex-automata's NFA, which the library can't store by itself. It can store a full DFA,
//! but for our longest lists that takes over 8 MB each.

use serde::{Deserialize, Serialize};

/// A place in `States::all`.
pub type Place = usize;

#[derive(Serialize, Deserialize)]
pub struct States {
    pub all: Vec<State>,
    pub anchored_start: Place,
    pub unanchored_start: Place,
}

#[derive(Serialize, Deserialize)]
pub enum State {
    Step(Step),
    Steps(Vec<Step>),
    /// An assertion such as `^` or `\b`, by the library's number for it.
    Look {
        condition: u32,
        next: Place,
    },
    /// The preferred one first.
    Choice(Vec<Place>),
    Match,
}

/// Takes one byte of a range.
#[derive(Serialize, Deserialize)]
pub struct Step {
    pub lowest: u8,
    pub highest: u8,
    pub next: Place,
}
