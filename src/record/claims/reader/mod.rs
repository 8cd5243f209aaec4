//! Turns a message into sentences of classified words. It decides nothing about what they assert.

pub mod classes;
pub mod cues;
pub mod layout;
pub mod lexicon;
mod senses;
pub mod sentence;
mod tokens;
mod tools;
pub mod units;
