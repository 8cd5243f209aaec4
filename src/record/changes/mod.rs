//! What changed in the work tree, however the edit was made.

pub mod cosmetic;
pub mod diff;
pub mod replay;
mod sed;
pub mod shell_edits;
pub mod syntax;
