//! Fits exhibits to a pane. Each line has a rank, and the best ranks are kept for as long as they fit.

use super::INDENT;
use crate::base::text::plural;
use crate::ui::tui::row::Row;
use crate::ui::tui::theme::{FAINT, PLAIN};

/// No pane is taller than this, so an exhibit need offer no more lines.
pub const MAX_LINES: usize = 120;
/// In a shorter pane, no line is spent on gaps and spacing.
const ROOMY_HEIGHT: usize = 16;

pub struct Offer {
    /// Its place among all of the exhibit's lines.
    pub place: usize,
    /// Rank 0 is shown even if the pane must scroll for it.
    pub rank: usize,
    pub row: Row,
}

#[derive(Default)]
pub struct Excerpt {
    /// Always shown.
    pub head: Vec<Row>,
    /// In order of place.
    pub offers: Vec<Offer>,
    /// How many lines the whole exhibit has.
    pub length: usize,
}

impl Excerpt {
    pub fn of(head: Vec<Row>) -> Self {
        Self { head, ..Self::default() }
    }

    /// The offers that are kept, and the length of each gap around them.
    fn parts<'a>(&'a self, kept: &'a [bool]) -> impl Iterator<Item = Result<usize, usize>> + 'a {
        let mut next = 0;
        let shown = (0..self.offers.len()).filter(|&index| kept[index]).map(Some).chain([None]);
        shown.flat_map(move |index| {
            let place = index.map_or(self.length, |index| self.offers[index].place);
            let gap = place.saturating_sub(std::mem::replace(&mut next, place + 1));
            (gap > 0).then_some(Err(gap)).into_iter().chain(index.map(Ok))
        })
    }
}

pub fn fit(excerpts: &[Excerpt], width: usize, height: usize) -> Vec<Row> {
    let heights: Vec<Vec<_>> =
        excerpts.iter().map(|excerpt| excerpt.offers.iter().map(|offer| offer.row.height(width)).collect()).collect();
    let mut kept: Vec<Vec<_>> =
        excerpts.iter().map(|excerpt| excerpt.offers.iter().map(|offer| offer.rank == 0).collect()).collect();
    let heads: usize = excerpts.iter().flat_map(|excerpt| &excerpt.head).map(|row| row.height(width)).sum();
    let total = |kept: &[Vec<bool>], marks_gaps: bool| {
        let of = |exhibit: usize| {
            let parts = excerpts[exhibit].parts(&kept[exhibit]);
            parts.map(|part| part.map_or(usize::from(marks_gaps), |index| heights[exhibit][index])).sum::<usize>()
        };
        heads + (0..excerpts.len()).map(of).sum::<usize>()
    };
    let marks_gaps = height >= ROOMY_HEIGHT && total(&kept, true) + 4 <= height;

    let mut order: Vec<_> =
        (0..excerpts.len()).flat_map(|exhibit| (0..kept[exhibit].len()).map(move |index| (exhibit, index))).collect();
    order.retain(|&(exhibit, index)| !kept[exhibit][index]);
    order.sort_by_key(|&(exhibit, index)| excerpts[exhibit].offers[index].rank);
    for (exhibit, index) in order.into_iter().take(2 * height) {
        kept[exhibit][index] = true;
        kept[exhibit][index] = total(&kept, marks_gaps) <= height;
    }

    let is_spaced = total(&kept, marks_gaps) + excerpts.len() <= height;
    let mut rows = Vec::new();
    for (excerpt, kept) in excerpts.iter().zip(&kept) {
        rows.extend((is_spaced && !rows.is_empty()).then(Row::blank));
        rows.extend(excerpt.head.iter().cloned());
        rows.extend(excerpt.parts(kept).filter_map(|part| match part {
            Ok(index) => Some(excerpt.offers[index].row.clone()),
            Err(gap) => marks_gaps.then(|| Row::text(format!("⋯ {}", plural(gap, "line")), FAINT).after(INDENT, PLAIN)),
        }));
    }
    rows
}
