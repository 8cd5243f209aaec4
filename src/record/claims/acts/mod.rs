//! Claims to have done something: committed, pushed, written a file, deployed.

pub mod actions;
pub mod git;
