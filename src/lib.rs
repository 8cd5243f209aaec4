//! sayso shows what a coding agent said beside what really happened. `docs/architecture.md` has the code map.
//!
//! Each layer imports only those before it: `base`, `record`, `judge`, `host`, `ui`.
//! This library serves the `sayso` program alone, and promises no Rust interface.

mod base;
#[doc(hidden)]
pub mod fuzzing;
mod host;
mod judge;
mod record;
mod ui;

pub use ui::cli::main;
