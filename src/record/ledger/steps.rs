//! A command's steps, which are parsed again when asked for, since few are.

use super::{Ledger, Pos};
use crate::record::shell::{self, Step};
use crate::record::timeline::Command;
use rustc_hash::FxHashMap;
use std::sync::{Arc, Mutex, PoisonError};

const LONG_COMMAND_BYTES: usize = 4 << 10;

/// The steps of the long commands that were asked for, by event. Many claims may rest on one.
#[derive(Debug, Default)]
pub(super) struct LongCommands(Mutex<FxHashMap<usize, Vec<Arc<Step>>>>);

impl Ledger {
    pub fn step(&self, pos: Pos) -> Option<Arc<Step>> {
        let command = self.command(pos)?;
        if command.text.len() < LONG_COMMAND_BYTES {
            return steps_of(command).nth(pos.step);
        }
        let mut kept = self.long_commands.0.lock().unwrap_or_else(PoisonError::into_inner);
        kept.entry(pos.event).or_insert_with(|| steps_of(command).collect()).get(pos.step).cloned()
    }
}

fn steps_of(command: &Command) -> impl Iterator<Item = Arc<Step>> {
    shell::steps(&command.text, "", command.powershell).into_iter().flatten().map(Arc::new)
}
