//! The net change to each file: of one item, or of the whole session. It comes from the transcript, not from the tree.

use super::{INDENT, TEXT_WIDTH, line_counts};
use crate::base::order::Ordered;
use crate::base::text::one_line;
use crate::judge::audit::Audit;
use crate::record::changes::diff::{self, Hunk, Mark, Numbering};
use crate::record::changes::replay::Versions;
use crate::record::timeline::{Delta, Replacement};
use crate::ui::messages::t;
use crate::ui::report::evidence::{describe, make_safe};
use crate::ui::tui::code::Code;
use crate::ui::tui::open::OpenSession;
use crate::ui::tui::pager::{Blocks, Pager, RowAt};
use crate::ui::tui::row::{Row, Spans};
use crate::ui::tui::theme::{ACCENT, BOLD, FAINT, PLAIN};
use itertools::Itertools;
use std::sync::Arc;

const CONTEXT_LINES: usize = 3;
/// How many earlier fragments an edit is tried against.
const MAX_FRAGMENTS_BACK: usize = 32;

/// Edits to a file that follow on from each other, as one diff.
struct Piece {
    /// The first of them, which is described if there are no hunks.
    change: usize,
    hunks: Vec<Hunk>,
}

struct FileDiff {
    path: String,
    pieces: Vec<Piece>,
}

/// The list of files, if it is the whole session's, and then one block for each.
struct Diffs {
    audit: Arc<Audit>,
    index: Vec<Row>,
    files: Vec<FileDiff>,
}

pub fn counts<'a>(hunks: impl IntoIterator<Item = &'a Hunk> + Clone) -> Spans {
    let count = |mark| hunks.clone().into_iter().flat_map(|hunk| hunk.marked(mark)).count();
    line_counts(count(Mark::Added), count(Mark::Removed))
}

/// It opens at the line that matters most.
pub fn of_item(open: &OpenSession) -> Pager {
    let (audit, changes) = (&open.audit, open.changes());
    let path_of = |change: usize| audit.ledger.changes[change].edit.path.as_str();
    let is_own = |change| changes.iter().any(|(own, _)| *own == change);
    let file = |path: &str| FileDiff::of(audit, path, audit.ledger.history(path, None, None), is_own);
    let files: Vec<_> = changes.iter().map(|(change, _)| path_of(*change)).unique().map(file).collect();
    let focus = changes.iter().find_map(|&(change, line)| {
        let place = files.iter().position(|file| file.path == path_of(change))?;
        let row = files[place].rows(audit).iter().position(|row| line.is_some() && row.line_number() == line)?;
        Some(RowAt { block: place + 1, row })
    });
    Pager::new(Diffs { audit: audit.clone(), index: Vec::new(), files }).opened_at(focus)
}

pub fn of_session(audit: &Arc<Audit>) -> Pager {
    let ledger = &audit.ledger;
    let records = ledger.file_records().ordered_by_key(|record| ledger.in_tree(record.path()).is_none());
    let files: Vec<_> =
        records.map(|record| FileDiff::of(audit, record.path(), record.history(None, None), |_| true)).collect();
    let mut index = vec![Row::text(t!("tui-files-changed", count = files.len()), BOLD)];
    index.extend(
        files.iter().map(|file| Row::text(file.name(audit), PLAIN).after("  ", PLAIN).tail(file.counts()).at_most(1)),
    );
    index.push(Row::blank());
    Pager::new(Diffs { audit: audit.clone(), index, files })
}

/// One edit by itself.
pub(super) fn of_change(audit: &Audit, change: usize) -> Vec<Row> {
    Piece { change, hunks: audit.hunks(change, CONTEXT_LINES).unwrap_or_default() }.rows(audit)
}

impl Blocks for Diffs {
    fn blocks(&self) -> usize {
        1 + self.files.len()
    }

    fn rows(&self, block: usize) -> Vec<Row> {
        let Some(place) = block.checked_sub(1) else { return self.index.clone() };
        let mut rows = self.files[place].rows(&self.audit);
        rows.extend((place + 1 < self.files.len()).then(Row::blank));
        rows
    }
}

impl FileDiff {
    /// Where other work came between two edits, they stay apart, so that it is left out.
    fn of(audit: &Audit, path: &str, mut history: Vec<(usize, Versions)>, is_wanted: impl Fn(usize) -> bool) -> Self {
        history.retain(|(change, _)| is_wanted(*change));
        for (change, versions) in &mut history {
            audit.rebuilt.get(change).into_iter().for_each(|rebuilt| versions.clone_from(rebuilt));
        }
        let is_fragment = |(change, versions): &(usize, Versions)| {
            versions.both().is_none() && matches!(audit.ledger.changes[*change].edit.delta, Delta::Replace(_))
        };
        let follows = |one: &(usize, Versions), next: &(usize, Versions)| match one.1.both().zip(next.1.both()) {
            Some(((_, after), (before, _))) => after == before,
            None => is_fragment(one) && is_fragment(next),
        };
        Self {
            path: path.to_owned(),
            pieces: history.chunk_by(follows).filter_map(|edits| Piece::of(audit, edits)).collect(),
        }
    }

    fn name(&self, audit: &Audit) -> String {
        one_line(audit.ledger.relative(&self.path), TEXT_WIDTH)
    }

    fn counts(&self) -> Spans {
        counts(self.pieces.iter().flat_map(|piece| &piece.hunks))
    }

    fn rows(&self, audit: &Audit) -> Vec<Row> {
        let aside = |message| Row::text(t!(message), FAINT).after(INDENT, PLAIN);
        let mut rows =
            vec![Row::text(self.name(audit), ACCENT.patch(BOLD)).after("▌ ", ACCENT).tail(self.counts()).section()];
        rows.extend(self.pieces.is_empty().then(|| aside("tui-put-back")));
        for (place, piece) in self.pieces.iter().enumerate() {
            rows.extend((place > 0).then(|| aside("tui-diff-then")));
            rows.extend(piece.rows(audit));
        }
        rows
    }
}

impl Piece {
    /// Nothing if the edits cancel out.
    fn of(audit: &Audit, edits: &[(usize, Versions)]) -> Option<Self> {
        let ((change, first), (_, last)) = (edits.first()?, edits.last()?);
        let hunks = match first.before.as_deref().zip(last.after.as_deref()) {
            Some((before, after)) => diff::hunks(before, after, Numbering::WholeFile, CONTEXT_LINES),
            None if edits.len() == 1 => audit.ledger.changes[*change].hunks(None, CONTEXT_LINES).unwrap_or_default(),
            None => {
                let swaps = edits.iter().flat_map(|(change, _)| match &audit.ledger.changes[*change].edit.delta {
                    Delta::Replace(swaps) => &swaps[..],
                    _ => &[],
                });
                let hunks = |swap: &Replacement| {
                    diff::hunks(&swap.old, &swap.new, Numbering::Fragment(swap.line), CONTEXT_LINES)
                };
                netted(swaps).iter().flat_map(hunks).collect()
            }
        };
        (edits.len() == 1 || !hunks.is_empty()).then_some(Self { change: *change, hunks })
    }

    fn rows(&self, audit: &Audit) -> Vec<Row> {
        let mut rows = Vec::new();
        rows.extend(self.hunks.is_empty().then(|| Row::text(describe(audit, self.change), FAINT).after(INDENT, PLAIN)));
        for (place, mut hunk) in self.hunks.iter().cloned().enumerate() {
            rows.extend((place > 0).then(|| Row::text("⋯", FAINT).after(INDENT, PLAIN)));
            make_safe(&mut hunk);
            let code = Code::new(&audit.ledger.changes[self.change].edit.path, hunk);
            rows.extend((0..code.lines.len()).map(|line| code.row(line)));
        }
        rows
    }
}

/// Where only fragments of a file are known, an edit that rewrites an earlier one's text is merged into it.
fn netted<'a>(swaps: impl Iterator<Item = &'a Replacement>) -> Vec<Replacement> {
    let mut net: Vec<Replacement> = Vec::new();
    for swap in swaps {
        let overlaps = |earlier: &&mut Replacement| {
            let is_exact = !swap.everywhere && !earlier.everywhere && !swap.old.is_empty() && !earlier.new.is_empty();
            is_exact && (earlier.new.contains(&swap.old) || swap.old.contains(&earlier.new))
        };
        match net.iter_mut().rev().take(MAX_FRAGMENTS_BACK).find(overlaps) {
            Some(earlier) if earlier.new.contains(&swap.old) => {
                earlier.new = earlier.new.replacen(&swap.old, &swap.new, 1)
            }
            Some(earlier) => {
                *earlier = Replacement { old: swap.old.replacen(&earlier.new, &earlier.old, 1), ..swap.clone() }
            }
            None => net.push(swap.clone()),
        }
    }
    net
}
