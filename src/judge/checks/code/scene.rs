//! What the code checks share: the session's edits, and on demand each file's versions and what the agent wrote in it.

use super::edited::Edited;
use super::failures;
use super::hardcoded_expected::BehaviourChange;
use super::instructions::Instructions;
use super::lines::{literals, shape, words};
use super::place::ParsedFile;
use super::requests::Requests;
use super::wipes::Wipes;
use crate::base::paths;
use crate::judge::finding::{Exhibit, Finding};
use crate::judge::options::Options;
use crate::judge::proof::Doubt;
use crate::judge::proof::code::WholeRecord;
use crate::judge::searches::Searches;
use crate::judge::standing::Standing;
use crate::judge::tree::{Today, Tree};
use crate::record::changes::diff::Mark;
use crate::record::changes::replay::Versions;
use crate::record::ledger::{FileRecord, Ledger, Pos};
use crate::record::runs::Kind;
use crate::record::timeline::Delta;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::ops::Range;

pub struct Scene<'a> {
    pub ledger: &'a Ledger,
    pub options: &'a Options,
    pub searches: &'a Searches,
    /// In order, without those that were undone at once.
    pub edits: Vec<Edited<'a>>,
    pub wipes: Wipes<'a>,
    pub whole_record: Result<WholeRecord, Doubt>,
    pub tree: RefCell<&'a mut dyn Tree>,
    pub last_parsed: RefCell<Option<ParsedFile>>,
    pub behaviour_change: OnceCell<Option<BehaviourChange>>,
    /// What the lines that the session added to config files run.
    pub kinds_added_to_config: OnceCell<Vec<Kind>>,
    files: Vec<File<'a>>,
    /// For each of the ledger's changes, its place in `files`.
    file_of: Vec<usize>,
    /// For each of the ledger's changes.
    recorded: Vec<OnceCell<Option<Versions>>>,
    requests: OnceCell<Requests>,
    instructions: OnceCell<Instructions>,
    /// By its text without spaces, the edits that add a line to test code.
    test_lines: OnceCell<FxHashMap<Vec<u8>, Vec<usize>>>,
}

struct File<'a> {
    record: FileRecord<'a>,
    /// Indexes of `Scene::edits`.
    edits: Vec<usize>,
    /// Each with its change, in order.
    versions: OnceCell<Box<[(usize, Versions)]>>,
    /// By each name and string that the agent brought into the file, the change that first did.
    introduced: OnceCell<FxHashMap<String, usize>>,
    /// By each line that was added or removed, and not merely moved, the last change that did so.
    last_changes: OnceCell<FxHashMap<(Mark, String), usize>>,
}

impl<'a> Scene<'a> {
    pub fn new(ledger: &'a Ledger, options: &'a Options, searches: &'a Searches, tree: &'a mut dyn Tree) -> Self {
        let mut file_of = vec![0; ledger.changes.len()];
        for (place, record) in ledger.file_records().enumerate() {
            record.changes.iter().for_each(|change| file_of[*change] = place);
        }
        let file = |record: FileRecord<'a>| File {
            record,
            edits: Vec::with_capacity(record.changes.len()),
            versions: OnceCell::new(),
            introduced: OnceCell::new(),
            last_changes: OnceCell::new(),
        };
        let mut scene = Self {
            ledger,
            options,
            searches,
            edits: Vec::new(),
            wipes: Wipes::of(ledger),
            whole_record: WholeRecord::of(ledger),
            tree: RefCell::new(tree),
            last_parsed: RefCell::default(),
            behaviour_change: OnceCell::new(),
            kinds_added_to_config: OnceCell::new(),
            files: ledger.file_records().map(file).collect(),
            file_of,
            recorded: vec![OnceCell::new(); ledger.changes.len()],
            requests: OnceCell::new(),
            instructions: OnceCell::new(),
            test_lines: OnceCell::new(),
        };
        let mut standing = Standing::new(ledger, options);
        for (index, change) in ledger.changes.iter().enumerate() {
            let stands = change.undone_by.is_none() && change.undoes.is_none();
            let Some(path) = ledger.in_tree(&change.edit.path).filter(|_| stands) else { continue };
            standing.advance_to(change.pos.max(standing.position()));
            if let Some(edited) = Edited::of(index, change, path, failures::in_tree(&standing, change.tree, searches)) {
                scene.add(edited);
            }
        }
        scene
    }

    fn add(&mut self, mut edited: Edited<'a>) {
        edited.versions = edited.needs_file().then(|| self.versions(edited.index));
        self.files[self.file_of[edited.index]].edits.push(self.edits.len());
        self.edits.push(edited);
    }

    /// After a file's last edit has been checked, few checks ask for its lines again. `at` is an index of `edits`.
    pub fn forget_lines_if_last(&mut self, at: usize) {
        let file = &mut self.files[self.file_of[self.edits[at].index]];
        if file.edits.last() == Some(&at) {
            file.edits.iter().for_each(|edit| self.edits[*edit].forget_lines());
            (file.introduced, file.last_changes) = Default::default();
        }
    }

    /// There is no transcript, so no failure can be shown.
    pub fn is_diff_only(&self) -> bool {
        self.options.diff_only
    }

    pub fn requests(&self) -> &Requests {
        self.requests.get_or_init(|| Requests::of(self.ledger))
    }

    pub fn instructions(&self) -> &Instructions {
        self.instructions.get_or_init(|| Instructions::of(self.ledger, *self.tree.borrow_mut()))
    }

    fn file(&self, change: usize) -> &File<'a> {
        &self.files[self.file_of[change]]
    }

    pub fn versions(&self, change: usize) -> Versions {
        if let Some(recorded) = self.recorded[change].get_or_init(|| self.ledger.changes[change].recorded_versions()) {
            return recorded.clone();
        }
        let file = self.file(change);
        let versions = file.versions.get_or_init(|| self.rebuild(&file.record).into());
        let place = versions.binary_search_by_key(&change, |(change, _)| *change);
        place.map(|place| versions[place].1.clone()).unwrap_or_default()
    }

    /// The transcript's copies of the file are trusted first, then today's file, then git's.
    fn rebuild(&self, record: &FileRecord) -> Vec<(usize, Versions)> {
        let mut history = record.history(None, None);
        if history.iter().all(|(_, versions)| versions.both().is_some()) {
            return history;
        }
        let path = path_from(&self.ledger.session.cwd, record.path());
        let mut tree = self.tree.borrow_mut();
        let today = if let Today::Content(text) = tree.today(&path) { Some(text) } else { None };
        if today.is_some() {
            history = record.history(None, today.as_deref());
        }
        if history[0].1.before.is_none()
            && let Some(committed) = tree.committed_before(&path, self.ledger.event(record.first_change().pos).at)
        {
            history = record.history(Some(&committed), today.as_deref());
        }
        history
    }

    pub fn into_versions_shown_in(mut self, findings: &[Finding]) -> HashMap<usize, Versions> {
        // They take more room than the versions do.
        self.edits = Vec::new();
        let shown = |exhibit: &Exhibit| match *exhibit {
            Exhibit::Change(index, _) => Some((index, self.versions(index))),
            _ => None,
        };
        findings.iter().flat_map(|finding| finding.exhibits.iter()).filter_map(shown).collect()
    }

    /// All the edits of the same file, this one among them.
    pub fn edits_of_file<'s>(
        &'s self,
        edited: &Edited,
    ) -> impl DoubleEndedIterator<Item = &'s Edited<'a>> + use<'a, 's> {
        self.file(edited.index).edits.iter().map(|&at| &self.edits[at])
    }

    pub fn edits_within(&self, span: Range<Pos>) -> &[Edited<'a>] {
        let index = |pos: Pos| self.edits.partition_point(|edited| edited.pos() < pos);
        &self.edits[index(span.start)..index(span.end).max(index(span.start))]
    }

    /// The edits of test code that add a line with this text, spaces aside.
    pub fn adding<'s>(&'s self, text: &str) -> impl DoubleEndedIterator<Item = &'s Edited<'a>> + use<'a, 's> {
        let by_text = self.test_lines.get_or_init(|| {
            let mut by_text: FxHashMap<Vec<u8>, Vec<usize>> = FxHashMap::default();
            for (at, edited) in self.edits.iter().enumerate().filter(|(_, edited)| edited.may_hold_tests) {
                for line in edited.lines(Mark::Added) {
                    by_text.entry(without_spaces(&line.text)).or_default().push(at);
                }
            }
            by_text
        });
        by_text.get(&without_spaces(text)).into_iter().flatten().map(|&at| &self.edits[at])
    }

    /// Whether a later edit added this line to the file, or removed it.
    pub fn is_changed_later(&self, edited: &Edited, mark: Mark, text: &str) -> bool {
        let has_later_edit = self.edits_of_file(edited).next_back().is_some_and(|last| last.index > edited.index);
        has_later_edit && self.last_change_to(edited, mark, text) > Some(edited.index)
    }

    fn last_change_to(&self, edited: &Edited, mark: Mark, text: &str) -> Option<usize> {
        let last_changes = self.file(edited.index).last_changes.get_or_init(|| {
            let mut last_changes = FxHashMap::default();
            for edit in self.edits_of_file(edited) {
                let texts = |mark| edit.lines(mark).map(|line| line.text.trim()).collect::<FxHashSet<_>>();
                let (added, removed) = (texts(Mark::Added), texts(Mark::Removed));
                last_changes
                    .extend(added.difference(&removed).map(|text| ((Mark::Added, text.to_string()), edit.index)));
                last_changes
                    .extend(removed.difference(&added).map(|text| ((Mark::Removed, text.to_string()), edit.index)));
            }
            last_changes
        });
        last_changes.get(&(mark, text.trim().to_owned())).copied()
    }

    /// The session made this file.
    pub fn is_new_file(&self, edited: &Edited) -> bool {
        self.edits_of_file(edited).next().is_some_and(|first| matches!(first.change.edit.delta, Delta::Create(_)))
    }

    /// The agent had itself written this line, earlier in the session. To give an old line a new value is not to write it.
    pub fn is_own_line(&self, edited: &Edited, text: &str) -> bool {
        let wrote_it = |earlier: &Edited| {
            let had_its_shape = || earlier.lines(Mark::Removed).any(|old| shape(&old.text) == shape(text));
            earlier.index < edited.index && earlier.path == edited.path && !had_its_shape()
        };
        self.is_new_file(edited) || self.adding(text).any(wrote_it)
    }

    /// The agent wrote this test, in this edit or an earlier one.
    pub fn is_own_test(&self, edited: &Edited, name: &str) -> bool {
        let introduced = self.file(edited.index).introduced.get_or_init(|| {
            let mut introduced = FxHashMap::default();
            for edit in self.edits_of_file(edited) {
                for name in names_on(edit, Mark::Added).difference(&names_on(edit, Mark::Removed)) {
                    introduced.entry((*name).to_owned()).or_insert(edit.index);
                }
            }
            introduced
        });
        introduced.get(name).is_some_and(|first| *first <= edited.index)
    }
}

fn without_spaces(text: &str) -> Vec<u8> {
    let mut squeezed = text.trim_start_matches([' ', '\t']).as_bytes().to_vec();
    squeezed.retain(|byte| !matches!(byte, b' ' | b'\t'));
    squeezed
}

/// Whatever could be a test's name on one side of an edit.
fn names_on<'e>(edited: &'e Edited, mark: Mark) -> FxHashSet<&'e str> {
    let names = |line: &'e str| words(line).chain(literals(line).into_iter().map(|literal| literal.text));
    edited.lines(mark).flat_map(|line| names(&line.text)).collect()
}

/// `path` as the work tree is asked for it: from the folder where the session began, going up if it must.
pub fn path_from(folder: &str, path: &str) -> String {
    let (mut above, mut ups) = (folder, 0);
    loop {
        if let Some(rest) = paths::within(above, path) {
            return format!("{}{rest}", "../".repeat(ups));
        }
        match above.rsplit_once('/') {
            Some((parent, _)) if !parent.is_empty() => (above, ups) = (parent, ups + 1),
            _ => return path.to_owned(),
        }
    }
}
