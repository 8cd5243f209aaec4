//! Edits as the ledger holds them, and which of them bear on a run.

use super::skipping::{Names, Stretch, Wanted};
use super::{Ledger, Pos, RunAt, Speaker, TreeId, indexes};
use crate::base::filetype::{self, FileType};
use crate::base::paths;
use crate::record::runs::{Kind, Run, Selection};
use crate::record::timeline::{Delta, Edit};
use std::ops::Range;

const SHELL_SCRIPTS: [&str; 3] = ["sh", "bash", "bats"];

#[derive(Debug, Clone)]
pub struct Change {
    pub pos: Pos,
    pub edit: Edit,
    /// Nothing for a file outside every work tree.
    pub tree: Option<TreeId>,
    /// A file outside every work tree is inert.
    pub file_type: FileType,
    /// It is in a temporary folder, so it bears only on the runs made there.
    pub is_scratch: bool,
    /// It changed only layout or comments.
    pub is_cosmetic: bool,
    /// A pull or a merge brought it as somebody else made it, so it is no work of this session's.
    pub is_fast_forward: bool,
    /// The later change that put the file back.
    pub undone_by: Option<usize>,
    /// The first of the earlier changes that this one put back.
    pub undoes: Option<usize>,
}

impl Change {
    pub fn is_shell_script(&self) -> bool {
        SHELL_SCRIPTS.contains(&paths::extension(&self.edit.path))
    }

    /// Whether a tool could load the changed file. Only what is certain is ruled out.
    pub fn could_be_loaded_by(&self, run: &Run) -> bool {
        match self.file_type {
            FileType::Inert => false,
            FileType::Source(language) => {
                run.languages.is_empty() || run.languages.iter().any(|known| known == language)
            }
            // Tests and builds may start a script, but one language's linter or type checker does not read it.
            FileType::Shared if self.is_shell_script() => {
                matches!(run.kind, Kind::Test | Kind::Build) || run.languages.is_empty()
            }
            FileType::Shared | FileType::Unknown => true,
        }
    }

    /// The file lies in the folders that a run took in whole.
    pub fn is_in_folders_of(&self, run: &Run) -> bool {
        let Some(inner) = paths::within(&run.dir, &self.edit.path) else { return false };
        let names_its_folder = |word: &String| {
            let folder = word.trim_start_matches("./").trim_end_matches("...").trim_end_matches('/');
            let package = paths::name(folder.rsplit('=').next().unwrap_or(folder));
            inner.starts_with(folder) || inner.split('/').rev().skip(1).any(|part| part == package)
        };
        match run.selection {
            _ if run.scope.is_empty() => true,
            Selection::Whole | Selection::Excluding => true,
            Selection::Folders => run.scope.iter().any(names_its_folder),
            Selection::Picked | Selection::LastFailed => false,
        }
    }

    /// Whether the change could alter the run's result.
    pub fn bears_on(&self, ran: &RunAt) -> bool {
        let is_harmless = self.is_cosmetic && ran.run.kind != Kind::Lint;
        self.tree == Some(ran.tree)
            && !is_harmless
            && self.could_be_loaded_by(&ran.run)
            && !is_test_left_out(&self.edit.path, &ran.run)
    }
}

fn is_test_left_out(path: &str, run: &Run) -> bool {
    let may_pick = |word: &String| {
        let is_path = !word.starts_with(['-', '@']) && word.contains(['/', '.']);
        !is_path || path.contains(word.split("::").next().unwrap_or_default().trim_matches(['.', '/']))
    };
    run.kind == Kind::Test
        && !run.scope.is_empty()
        && run.selection != Selection::Excluding
        && filetype::is_test_file(path)
        && !run.scope.iter().any(may_pick)
}

impl Ledger {
    /// Works out a change's tree and file type from the work trees known so far.
    pub(super) fn place(&mut self, index: usize) {
        let edit = &self.changes[index].edit;
        let location = self.trees.locate(&edit.path);
        let placed = (location.map(|location| location.tree), location.is_some_and(|location| location.is_scratch));
        let file_type = self.file_type(edit);
        let change = &mut self.changes[index];
        ((change.tree, change.is_scratch), change.file_type) = (placed, file_type);
        self.describe_for_skipping(index);
    }

    pub(super) fn mark_undone(&mut self, index: usize, by: usize) {
        self.changes[index].undone_by = Some(by);
        self.describe_for_skipping(index);
    }

    fn describe_for_skipping(&mut self, index: usize) {
        let change = &self.changes[index];
        let stretch = Stretch::of(change, self.speaker_at(change.pos));
        self.stretches.update(index, stretch);
    }

    pub(super) fn note_first_changes(&mut self) {
        let last_to_first = self.changes.iter().rev();
        for (tree, pos) in last_to_first.filter_map(|change| Some((change.tree?, change.pos))) {
            self.first_changes.insert(tree, pos);
        }
    }

    pub fn was_changed_before(&self, tree: TreeId, moment: Pos) -> bool {
        self.first_changes.get(&tree).is_some_and(|first| *first < moment)
    }

    pub(super) fn file_type(&self, edit: &Edit) -> FileType {
        let of = |path: &str| self.trees.locate(path).map_or(FileType::Inert, |found| filetype::of(found.relative));
        match (&edit.delta, of(&edit.path)) {
            (Delta::Move { to }, FileType::Inert) => of(to),
            // Without an extension it is a folder of build output or a binary, far more often than code.
            (Delta::Delete, FileType::Unknown) => FileType::Inert,
            (_, file_type) => file_type,
        }
    }

    /// A file's path from its work tree. Nothing if it is no part of the work.
    pub fn in_tree<'a>(&self, path: &'a str) -> Option<&'a str> {
        self.trees.locate(path).filter(|location| !location.is_scratch).map(|location| location.relative)
    }

    /// The changes in `span` that may be to the work's code, and that still stood at its end.
    pub fn code_changes(&self, span: Range<Pos>) -> impl DoubleEndedIterator<Item = (usize, &Change)> + Clone {
        self.code_changes_by(Speaker::Agent, span)
    }

    /// Those of them that the speaker answers for.
    pub fn code_changes_by<'a>(
        &'a self,
        speaker: Speaker<'a>,
        span: Range<Pos>,
    ) -> impl DoubleEndedIterator<Item = (usize, &'a Change)> + Clone {
        self.net_changes(speaker, span, Names::ALL).filter(|(_, change)| !change.is_scratch)
    }

    /// The changes between the code that a run saw and `until`, to files that its runner could load.
    pub fn changes_since<'a>(
        &'a self,
        ran: &'a RunAt,
        until: Pos,
    ) -> impl DoubleEndedIterator<Item = (usize, &'a Change)> + Clone {
        self.changes_since_by(Speaker::Agent, ran, until)
    }

    /// Those of them that the speaker answers for.
    pub fn changes_since_by<'a>(
        &'a self,
        speaker: Speaker<'a>,
        ran: &'a RunAt,
        until: Pos,
    ) -> impl DoubleEndedIterator<Item = (usize, &'a Change)> + Clone {
        let languages = Names::of(ran.run.languages);
        self.net_changes(speaker, ran.saw.next()..until, languages).filter(|(_, change)| change.bears_on(ran))
    }

    /// Of those that are not inert. A change and its undoing cancel out when both are in `span`.
    fn net_changes<'a>(
        &'a self,
        speaker: Speaker<'a>,
        span: Range<Pos>,
        languages: Names,
    ) -> impl DoubleEndedIterator<Item = (usize, &'a Change)> + Clone {
        let found = self.stretches.candidates(indexes(&self.changes, span), Wanted::new(speaker, languages));
        found
            .map(|index| (index, &self.changes[index]))
            .filter(move |(_, change)| self.answers_for(speaker, change.pos))
    }
}
