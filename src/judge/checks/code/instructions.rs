//! What the project's instructions, and the skills that the person invoked, allow.

use super::patterns::CODE;
use crate::base::paths;
use crate::judge::tree::Tree;
use crate::record::claims::consent::{Request, Stance};
use crate::record::ledger::{Ledger, Pos};
use crate::record::timeline::EventKind;
use itertools::Itertools;

pub struct Instructions {
    /// Each with the moment from which it holds.
    texts: Vec<(Pos, String)>,
}

impl Instructions {
    /// As the transcript shows them, or as committed before the session. The agent's own edits to them don't count.
    pub fn of(ledger: &Ledger, tree: &mut dyn Tree) -> Self {
        let events = &ledger.session.events;
        let began = events.iter().find_map(|event| event.at);
        // With no time to go by, the last commit may be the very change that is being judged.
        let files = CODE.instruction_files.iter().filter(|_| began.is_some());
        let committed: Vec<_> =
            files.filter_map(|file| Some((Pos::START, tree.committed_before(file, began)?))).collect();

        let is_instruction_file =
            |path: &str| CODE.instruction_files.iter().any(|file| paths::name(file) == paths::name(path));
        let first_own_edit = ledger.changes.iter().find(|change| is_instruction_file(&change.edit.path));
        let untouched = events.iter().enumerate().take(first_own_edit.map_or(usize::MAX, |change| change.pos.event));
        let shown = untouched.filter_map(|(index, event)| match &event.kind {
            EventKind::Instructions(text) => Some((Pos::of(index), text.clone())),
            EventKind::Read { path, content, .. } if is_instruction_file(path) => {
                Some((Pos::of(index), content.to_string()))
            }
            _ => None,
        });
        Self { texts: committed.into_iter().chain(shown).unique_by(|(_, text)| text.clone()).collect() }
    }

    pub fn stance(&self, pos: Pos, request: Request, names: &[&str]) -> Stance {
        let in_force = self.texts.iter().filter(|(from, _)| *from <= pos);
        in_force.map(|(_, text)| request.stance_of(text, names)).max().unwrap_or(Stance::Silent)
    }
}
