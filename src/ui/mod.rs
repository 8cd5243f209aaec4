//! What people and agents see. It decides nothing.

pub mod cli;
pub mod context;
pub mod demo;
#[cfg(test)]
mod fuzz;
pub mod hook;
pub mod messages;
pub mod report;
pub mod tui;
pub mod wording;
