//! All input and output: transcripts, work trees, state, the cache and the commands that sayso runs.

pub mod checkpoints;
pub mod config;
pub mod dirs;
pub mod engine;
pub mod files;
pub mod gate;
pub mod git_only;
pub mod index;
pub mod keys;
pub mod language;
pub mod project;
pub mod review;
pub mod source;
pub mod store;
pub mod worktree;
