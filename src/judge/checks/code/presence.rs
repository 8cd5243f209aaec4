//! The second proof: whether a change that the transcript shows is still there.

use super::edited::Edited;
use super::scene::{Scene, path_from};
use crate::base::text::{has_word, lines};
use crate::judge::tree::{Presence, Today};
use crate::record::changes::diff::{Line, Mark};
use crate::record::ledger::TreeId;
use crate::record::timeline::Delta;

impl Scene<'_> {
    pub fn today(&self, edited: &Edited) -> Today {
        self.tree.borrow_mut().today(&path_from(&self.ledger.session.cwd, &edited.change.edit.path))
    }

    /// Whether a line that the edit added is still there, or one that it removed is still gone.
    pub fn presence(&self, edited: &Edited, line: &Line) -> Presence {
        match self.presence_in_tree(edited, line) {
            Presence::Unknown if self.is_taken_back(edited, line) => Presence::Undone,
            presence => presence,
        }
    }

    fn presence_in_tree(&self, edited: &Edited, line: &Line) -> Presence {
        // Another test may have had the same line all along.
        let before = self.versions(edited.index).before.map(|before| Count::of(edited, line, &before));
        let shows = |text: &str| {
            let (now, before) = (Count::of(edited, line, text), before.unwrap_or(Count::assumed_before(line)));
            match line.mark {
                Mark::Added => now.within > before.within || (now.within == before.within && now.whole > before.whole),
                _ => now.within < before.within,
            }
        };
        let session = &self.ledger.session;
        let at = |path: &str| self.tree.borrow_mut().presence(path, session.branch.as_deref(), &shows);
        let is_first_tree = edited.change.tree == Some(TreeId::FIRST);
        match self.today(edited) {
            Today::Missing if edited.change.edit.delta == Delta::Delete && is_first_tree => Presence::Present,
            // A linked work tree is removed when its work is done. The work may have been merged, or be on a branch.
            Today::Missing if !is_first_tree => match at(edited.path) {
                Presence::Undone => Presence::Unknown,
                presence => presence,
            },
            _ => at(&path_from(&session.cwd, &edited.change.edit.path)),
        }
    }

    /// With no work tree to ask, the session itself may show that the change is gone.
    fn is_taken_back(&self, edited: &Edited, line: &Line) -> bool {
        let opposite = if line.mark == Mark::Added { Mark::Removed } else { Mark::Added };
        self.is_dropped(edited, line.mark) || self.is_changed_later(edited, opposite, &line.text)
    }

    /// The file was put back as git has it, or a file that gained the line was deleted.
    pub fn is_dropped(&self, edited: &Edited, mark: Mark) -> bool {
        self.wipes.is_restored_after(edited.change)
            || (mark == Mark::Added && self.wipes.is_deleted_after(edited.change))
    }
}

/// How often a line stands in a file, other than in comments.
#[derive(Clone, Copy)]
struct Count {
    /// As a line or a part of one, since a later edit may have added to it.
    within: usize,
    /// As a whole line, since it may be what is left of a longer one.
    whole: usize,
}

impl Count {
    fn of(edited: &Edited, line: &Line, text: &str) -> Self {
        let wanted = line.text.trim();
        let is_comment = |line: &str| edited.dialect.is_some_and(|dialect| dialect.is_comment(line));
        let holds_it = |known: &&str| has_word(known, wanted) && (is_comment(wanted) || !is_comment(known));
        let holders: Vec<_> = lines(text).filter(holds_it).collect();
        Self { within: holders.len(), whole: holders.iter().filter(|known| known.trim() == wanted).count() }
    }

    /// For a file whose earlier text is unknown.
    fn assumed_before(line: &Line) -> Self {
        let count = usize::from(line.mark == Mark::Removed);
        Self { within: count, whole: count }
    }
}
