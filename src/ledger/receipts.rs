//! A stored receipt stands for the result of the step that printed its line.

use crate::runs::CommandReading;
use crate::timeline::Command;
use std::collections::HashMap;

/// The receipts that a session may refer to.
#[derive(Default)]
pub struct Receipts<'a> {
    pub store: Option<&'a crate::store::Store>,
    /// The session names a receipt, so its verdict depends on which are stored.
    pub consulted: bool,
}

/// Replaces the runs of each step that names a stored receipt, and gives the stored output by step.
pub fn apply(
    _receipts: &mut Receipts,
    _event: usize,
    _command: &Command,
    _reading: &mut CommandReading,
) -> HashMap<usize, String> {
    HashMap::new()
}
