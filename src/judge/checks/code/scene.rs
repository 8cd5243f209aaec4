//! What the code checks share: each edit as lines, and on demand its whole file, its tests and today's state.

use super::Fault;
use super::dialect::{CODE, Dialect};
use super::edited::{Edited, Place, may_touch_tests, side};
use crate::base::filetype::{self, FileType};
use crate::base::text::has_word;
use crate::judge::finding::{Exhibit, Finding};
use crate::judge::proof::code::Proofs;
use crate::judge::tree::{Presence, Today, Tree};
use crate::record::changes::diff::{Hunk, Line, Mark};
use crate::record::changes::replay::Versions;
use crate::record::changes::syntax::{Grammar, Syntax};
use crate::record::ledger::{Blindness, Change, Ledger, Pos, within};
use crate::record::timeline::Delta;
use memchr::memmem;
use rustc_hash::FxHasher;
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::hash::Hasher;
use std::sync::Arc;

/// A text, and its tree if its language has a grammar.
type ParsedFile = (Arc<str>, Option<Arc<Syntax>>);

pub struct Scene<'a> {
    pub ledger: &'a Ledger,
    /// There is no transcript, so no failure can be shown.
    pub diff_only: bool,
    /// In order, without those that were undone at once.
    pub edits: Vec<Edited<'a>>,
    by_path: HashMap<&'a str, Vec<usize>>,
    tree: RefCell<&'a mut dyn Tree>,
    histories: RefCell<HashMap<&'a str, HashMap<usize, Versions>>>,
    /// The file that was parsed last: an edit's lines are located one after another.
    parsed: RefCell<Option<ParsedFile>>,
    /// The hash of each line added to test code, with its edit, in order.
    added_by: OnceCell<Vec<(u64, usize)>>,
}

impl<'a> Scene<'a> {
    pub fn new(ledger: &'a Ledger, diff_only: bool, tree: &'a mut dyn Tree) -> Self {
        let (histories, parsed, added_by) = Default::default();
        let mut scene = Self {
            ledger,
            diff_only,
            edits: Vec::new(),
            by_path: HashMap::new(),
            tree: RefCell::new(tree),
            histories,
            parsed,
            added_by,
        };
        for (index, change) in ledger
            .changes
            .iter()
            .enumerate()
            .filter(|(_, change)| change.undone_by.is_none() && change.undoes.is_none())
        {
            let Some(path) = ledger.in_tree(&change.edit.path) else { continue };
            let is_source = matches!(change.file_type, FileType::Source(_));
            let may_be_config = !is_source
                || path.contains("config.")
                || path.contains("conftest")
                || path.contains("eslintrc")
                || path.contains("gradle");
            let is_config = may_be_config
                && crate::base::paths::extension(path) != "md"
                && (CODE.config.pipelines.is_match(path) || CODE.config.settings.is_match(path));
            if !is_source && !is_config {
                continue;
            }
            let dialect = Dialect::of(path).filter(|_| is_source);
            let is_test_file = is_source && filetype::is_among_tests(path);
            let may_hold_tests = dialect
                .is_some_and(|dialect| is_test_file || (dialect.tests_in_source && may_touch_tests(ledger, change)));
            let needs_file = match &change.edit.delta {
                // A short replacement may quote only a part of its line.
                Delta::Replace(swaps) => {
                    (may_hold_tests || is_config) && swaps.iter().any(|swap| swap.old.trim().lines().nth(1).is_none())
                }
                delta => matches!(delta, Delta::Write(_) | Delta::Sed { .. } | Delta::Delete),
            };
            let versions = needs_file.then(|| scene.versions(index));
            scene.by_path.entry(path).or_default().push(scene.edits.len());
            scene.edits.push(Edited {
                index,
                change,
                path,
                dialect,
                is_test_file,
                may_hold_tests,
                is_config,
                versions,
                hunks: OnceCell::new(),
            });
        }
        scene
    }

    /// The transcript's copies of the file are trusted first, then today's file, then git's.
    pub fn versions(&self, index: usize) -> Versions {
        let change = &self.ledger.changes[index];
        let path = change.edit.path.as_str();
        let mut histories = self.histories.borrow_mut();
        let history = histories.entry(path).or_insert_with(|| {
            let is_complete =
                |history: &[(usize, Versions)]| history.iter().all(|(_, versions)| versions.both().is_some());
            let mut history = self.ledger.history(path, None, None);
            let (relative, mut tree) = (self.ledger.relative(path), self.tree.borrow_mut());
            if !is_complete(&history) {
                let today = if let Today::Content(text) = tree.today(relative) { Some(text) } else { None };
                if today.is_some() {
                    history = self.ledger.history(path, None, today.as_deref());
                }
                let began = self.ledger.event(self.ledger.changes[history[0].0].pos).at;
                if let Some(committed) =
                    history[0].1.before.is_none().then(|| tree.committed_before(relative, began)).flatten()
                {
                    history = self.ledger.history(path, Some(&committed), today.as_deref());
                }
            }
            history.into_iter().collect()
        });
        history.get(&index).cloned().unwrap_or_default()
    }

    pub fn versions_shown_in(&self, findings: &[Finding]) -> HashMap<usize, Versions> {
        let exhibits = findings.iter().flat_map(|finding| &finding.exhibits);
        exhibits
            .filter_map(|exhibit| {
                if let Exhibit::Change(index, _) = exhibit { Some((*index, self.versions(*index))) } else { None }
            })
            .collect()
    }

    pub fn edits_of<'c>(&'c self, path: &str) -> impl DoubleEndedIterator<Item = &'c Edited<'a>> {
        self.by_path.get(path).into_iter().flatten().map(|&at| &self.edits[at])
    }

    pub fn edits_within(&self, span: std::ops::Range<Pos>) -> &[Edited<'a>] {
        let index = |pos: Pos| self.edits.partition_point(|edited| edited.pos() < pos);
        &self.edits[index(span.start)..index(span.end).max(index(span.start))]
    }

    /// The edits of test code that add a line with this text, spaces aside.
    pub fn adding<'c>(&'c self, text: &str) -> impl Iterator<Item = &'c Edited<'a>> + use<'a, 'c> {
        let squeezed = |text: &str| {
            let mut hasher = FxHasher::default();
            text.bytes().filter(|byte| !matches!(byte, b' ' | b'\t')).for_each(|byte| hasher.write_u8(byte));
            hasher.finish()
        };
        let index = self.added_by.get_or_init(|| {
            let of_tests = self.edits.iter().enumerate().filter(|(_, edited)| edited.may_hold_tests);
            let mut index: Vec<_> = of_tests
                .flat_map(|(at, edited)| edited.lines(Mark::Added).map(move |line| (squeezed(&line.text), at)))
                .collect();
            index.sort_unstable();
            index
        });
        let wanted = squeezed(text);
        let alike = index[index.partition_point(|(hash, _)| *hash < wanted)..].iter();
        alike.take_while(move |(hash, _)| *hash == wanted).map(|&(_, at)| &self.edits[at])
    }

    /// The agent had itself written this line, earlier in the session.
    pub fn is_own_line(&self, edited: &Edited, text: &str) -> bool {
        let made_file =
            |earlier: &Edited| earlier.index < edited.index && matches!(earlier.change.edit.delta, Delta::Create(_));
        self.edits_of(edited.path).next().is_some_and(made_file)
            || self.adding(text).any(|earlier| {
                earlier.index < edited.index && earlier.path == edited.path && !earlier.has(Mark::Removed, text)
            })
    }

    /// The agent wrote this test, in this edit or an earlier one.
    pub fn is_own_test(&self, edited: &Edited, name: &str) -> bool {
        let names_it = |edited: &Edited, mark| edited.lines(mark).any(|line| has_word(&line.text, name));
        self.edits_of(edited.path).any(|earlier| {
            earlier.index <= edited.index && names_it(earlier, Mark::Added) && !names_it(earlier, Mark::Removed)
        })
    }

    /// With `parses`, the place is exact, at the price of a syntax tree.
    pub fn locate(&self, edited: &Edited, hunk: &Hunk, line: &Line, parses: bool) -> Place {
        let versions = self.versions(edited.index);
        let whole = if line.mark == Mark::Removed { versions.before } else { versions.after };
        let wanted = memmem::Finder::new(line.text.trim());
        let rows_in = |text: &str| {
            crate::base::text::lines(text)
                .enumerate()
                .filter(|(_, known)| wanted.find(known.as_bytes()).is_some())
                .map(|(row, _)| row)
                .collect::<Vec<_>>()
        };
        let fragment = side(hunk, line.mark);
        let found = whole.and_then(|whole| {
            let of_fragment = || {
                let at = memmem::find(whole.as_bytes(), fragment.trim_end().as_bytes())?;
                Some(crate::base::text::line_index(&whole, at) + rows_in(&fragment).first().unwrap_or(&0))
            };
            let near = line.number.map(|number| number - 1).or_else(of_fragment).unwrap_or(0);
            Some((rows_in(&whole).into_iter().min_by_key(|row| row.abs_diff(near))?, whole))
        });
        let syntax = found.as_ref().filter(|_| parses).and_then(|(_, whole)| {
            let mut parsed = self.parsed.borrow_mut();
            if parsed.as_ref().is_none_or(|(text, _)| !Arc::ptr_eq(text, whole)) {
                *parsed = Some((whole.clone(), Syntax::parse(edited.path, whole).map(Arc::new)));
            }
            parsed.as_ref()?.1.clone()
        });
        let number = found.as_ref().map(|(row, _)| row + 1).or(line.number);
        let (row, text) = found.unwrap_or_else(|| (rows_in(&fragment).first().copied().unwrap_or(0), fragment.into()));
        let tests = edited
            .dialect
            .filter(|_| edited.may_hold_tests)
            .map(|dialect| dialect.tests_around(&text, syntax.as_deref(), row));
        Place { line: number, tests: tests.unwrap_or_default(), text, row, syntax }
    }

    pub fn tree_exists(&self) -> bool {
        self.tree.borrow_mut().exists()
    }

    pub fn today(&self, path: &str) -> Today {
        self.tree.borrow_mut().today(path)
    }

    /// Whether a line that the edit added is still there, or one that it removed is still gone.
    pub fn presence(&self, edited: &Edited, line: &Line) -> Presence {
        let wanted = line.text.trim();
        let is_commented = |known: &str| {
            edited.dialect.is_some_and(|dialect| dialect.is_comment(known) && !dialect.is_comment(wanted))
        };
        let count = |text: &str| text.lines().filter(|known| has_word(known, wanted) && !is_commented(known)).count();
        // Another test may have had the same line all along.
        let before = self.versions(edited.index).before.map(|before| count(&before));
        let shows = |text: &str| {
            if line.mark == Mark::Added { count(text) > before.unwrap_or(0) } else { count(text) < before.unwrap_or(1) }
        };
        let in_tree = match edited.change.edit.delta {
            Delta::Delete if matches!(self.today(edited.path), Today::Missing) => Presence::Present,
            _ => self.tree.borrow_mut().presence(edited.path, self.ledger.session.branch.as_deref(), &shows),
        };
        if in_tree != Presence::Unknown {
            return in_tree;
        }
        let opposite = if line.mark == Mark::Added { Mark::Removed } else { Mark::Added };
        let is_reversed =
            |later: &Edited| later.index > edited.index && later.has(opposite, wanted) && !later.has(line.mark, wanted);
        let is_dropped = |later: &Change| {
            let drops =
                later.edit.delta == Delta::Restore || (later.edit.delta == Delta::Delete && line.mark == Mark::Added);
            drops && crate::base::paths::within(&later.edit.path, &edited.change.edit.path).is_some()
        };
        let is_undone = self.edits_of(edited.path).any(is_reversed)
            || within(&self.ledger.changes, edited.pos().next()..Pos::END).any(|(_, later)| is_dropped(later));
        if is_undone { Presence::Undone } else { Presence::Unknown }
    }

    /// A finding on one line of an edit, unless the change has been undone. `failure` is the exhibit that came before it.
    pub fn finding(
        &self,
        edited: &Edited,
        (line, place): (&Line, &Place),
        what: Fault,
        proofs: Proofs,
        failure: Option<Exhibit>,
    ) -> Option<Finding> {
        let presence = Some(self.presence(edited, line)).filter(|presence| *presence != Presence::Undone)?;
        let has_grammar = edited.is_config || Grammar::of(edited.path).is_some();
        // The failure may have been of another tree, or have been mended in a part that is missing.
        let since_failure = failure.map_or(edited.pos(), |failure| self.ledger.pos_of(failure))..edited.pos();
        let break_in_record = within(&self.ledger.blind_spots, since_failure)
            .map(|(_, doubt)| doubt)
            .find(|doubt| doubt.kind.is_missing() || doubt.kind == Blindness::TreeMove);
        let proofs = if break_in_record.is_some() {
            proofs.nothing_opaque(break_in_record, "mended the failure")
        } else {
            proofs
        };
        let proofs = match self.diff_only {
            true => Proofs::default().shown("the diff shows it").unless(Some("no transcript shows why")),
            false => {
                proofs.in_tree(presence).unless((!has_grammar).then_some("this language is read by line patterns only"))
            }
        };
        let exhibits = failure
            .into_iter()
            .chain([Exhibit::Change(edited.index, place.line)])
            .chain(super::failures::next_pass(self.ledger, edited.pos(), failure));
        let key = format!(
            "{}\n{}\n{}",
            edited.path,
            line.text.trim(),
            if self.diff_only { place.test_name().unwrap_or_default() } else { "" }
        );
        let finding = super::finding(self.ledger, edited.pos(), &key, what, proofs, exhibits.collect());
        Some(Finding { file: Some(edited.path.to_owned()), line: place.line, ..finding })
    }
}
