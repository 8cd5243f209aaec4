//! What people and agents see. It decides nothing.

pub mod cli;
pub mod context;
pub mod demo;
pub mod hook;
pub mod messages;
pub mod report;
pub mod tui;
pub mod wording;
