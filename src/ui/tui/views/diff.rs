//! The edits behind one item, or all that one session changed. Both come from the transcript, not from the tree.

use super::{INDENT, entry, line_counts};
use crate::base::text::{one_line, plural};
use crate::judge::audit::Audit;
use crate::judge::finding::Exhibit;
use crate::record::changes::diff::{self, Hunk, Mark, Numbering};
use crate::record::changes::replay::Versions;
use crate::ui::report::evidence::{describe, make_safe};
use crate::ui::tui::code::Code;
use crate::ui::tui::open::Open;
use crate::ui::tui::pager::Pager;
use crate::ui::tui::row::{Row, Spans};
use crate::ui::tui::theme::{ACCENT, BOLD, FAINT, PLAIN, span};
use std::collections::BTreeSet;

const CONTEXT: usize = 3;

pub fn own_changes(open: &Open) -> impl Iterator<Item = (usize, Option<usize>)> {
    open.exhibits().iter().filter_map(|exhibit| match *exhibit {
        Exhibit::Change(change, line) => Some((change, line)),
        _ => None,
    })
}

pub fn counts<'a>(hunks: impl IntoIterator<Item = &'a Hunk> + Clone) -> Spans {
    let count = |mark| hunks.clone().into_iter().flat_map(|hunk| hunk.marked(mark)).count();
    line_counts(count(Mark::Added), count(Mark::Removed))
}

pub fn of_item(open: &Open) -> Pager {
    let (audit, mut rows, mut focus) = (&open.audit, Vec::new(), None);
    for (index, line) in own_changes(open) {
        let change = &audit.ledger.changes[index];
        let hunks = audit.hunks(index, CONTEXT).unwrap_or_default();
        let name = span(one_line(audit.ledger.relative(&change.edit.path), 400), BOLD);
        rows.push(entry(&audit.ledger, change.pos, "edit", vec![name]).tail(counts(&hunks)).section());
        focus = focus.or(add_change(&mut rows, audit, index, hunks, line));
        rows.push(Row::blank());
    }
    rows.pop();
    Pager::new(rows).opened_at(focus)
}

/// Gives the row of `line`.
fn add_change(
    rows: &mut Vec<Row>,
    audit: &Audit,
    change: usize,
    hunks: Vec<Hunk>,
    line: Option<usize>,
) -> Option<usize> {
    rows.extend(hunks.is_empty().then(|| Row::text(describe(audit, change), FAINT).after(INDENT, PLAIN)));
    let mut focus = None;
    for (index, mut hunk) in hunks.into_iter().enumerate() {
        rows.extend((index > 0).then(|| Row::text("⋯", FAINT).after(INDENT, PLAIN)));
        let found = hunk.lines.iter().position(|shown| line.is_some() && shown.number == line);
        focus = focus.or(found.map(|found| rows.len() + found));
        make_safe(&mut hunk);
        let code = Code::new(&audit.ledger.changes[change].edit.path, hunk);
        rows.extend((0..code.lines.len()).map(|line| code.row(line)));
    }
    focus
}

pub fn of_session(audit: &Audit) -> Pager {
    let ledger = &audit.ledger;
    let paths: BTreeSet<_> = ledger.changes.iter().map(|change| change.edit.path.as_str()).collect();
    let mut paths: Vec<_> = paths.into_iter().collect();
    paths.sort_by_key(|path| ledger.in_tree(path).is_none());
    let (mut index, mut rows) = (Vec::new(), Vec::new());
    for path in &paths {
        let (name, pieces) = (one_line(ledger.relative(path), 400), net_changes(audit, path));
        let counts = counts(pieces.iter().flat_map(|(_, hunks)| hunks));
        index.push(Row::text(&name, PLAIN).after("  ", PLAIN).tail(counts.clone()).at_most(1));
        rows.extend([Row::blank(), Row::text(name, ACCENT.patch(BOLD)).after("▌ ", ACCENT).tail(counts).section()]);
        rows.extend(pieces.is_empty().then(|| Row::text("changed, and put back", FAINT).after(INDENT, PLAIN)));
        for (piece, (change, hunks)) in pieces.into_iter().enumerate() {
            rows.extend((piece > 0).then(|| Row::text("⋯ then", FAINT).after(INDENT, PLAIN)));
            add_change(&mut rows, audit, change, hunks, None);
        }
    }
    let title = Row::text(format!("This session changed {}.", plural(paths.len(), "file")), BOLD);
    Pager::new([title].into_iter().chain(index).chain(rows).collect())
}

/// Edits that follow on from each other are one diff. Where other work came between, they stay apart, so that it
/// is left out.
fn net_changes(audit: &Audit, path: &str) -> Vec<(usize, Vec<Hunk>)> {
    let mut history = audit.ledger.history(path, None, None);
    for (change, versions) in &mut history {
        audit.rebuilt.get(change).into_iter().for_each(|rebuilt| versions.clone_from(rebuilt));
    }
    let follows = |(_, one): &(usize, Versions), (_, next): &(usize, Versions)| {
        one.both().zip(next.both()).is_some_and(|((_, after), (before, _))| after == before)
    };
    let piece = |edits: &[(usize, Versions)]| {
        let ((change, first), (_, last)) = (edits.first()?, edits.last()?);
        match first.before.as_deref().zip(last.after.as_deref()) {
            Some((before, after)) if before == after && edits.len() > 1 => None,
            Some((before, after)) => Some((*change, diff::hunks(before, after, Numbering::WholeFile, CONTEXT))),
            None => Some((*change, audit.ledger.changes[*change].hunks(None, CONTEXT).unwrap_or_default())),
        }
    };
    history.chunk_by(follows).filter_map(piece).collect()
}
