//! What happened: a session read as commands, runs, changes and claims.

pub mod changes;
pub mod claims;
pub mod ledger;
pub mod patch;
pub mod receipt;
pub mod runs;
pub mod shell;
pub mod timeline;
