//! Fits excerpts to a pane. Each line has a rank, and the best ranks are kept for as long as they fit.
//! Every cut is marked: by a line of its own where there is room, and else at the end of the line beside it.

use super::INDENT;
use crate::ui::messages::t;
use crate::ui::tui::row::Row;
use crate::ui::tui::theme::{FAINT, PLAIN, span};

/// No pane is taller than this, so an excerpt need offer no more lines.
pub const MAX_LINES: usize = 120;
/// In a lower pane, no line is spent on a cut or on spacing.
const ROOMY_HEIGHT: usize = 16;
/// Cuts get lines of their own only if this many are left for what is optional.
const SPARE_LINES: usize = 4;

pub struct Offer {
    /// Its place among all of the excerpt's lines.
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
    /// How many lines the whole has.
    pub length: usize,
}

enum Part {
    /// By its index among the offers.
    Kept(usize),
    /// This many lines are left out.
    Cut(usize),
}

impl Excerpt {
    pub fn of(head: Vec<Row>) -> Self {
        Self { head, ..Self::default() }
    }

    /// Ranked rows that are no quotation, and so can be left out without a mark.
    pub fn optional(rows: impl IntoIterator<Item = (usize, Row)>) -> Self {
        Self { offers: rows.into_iter().map(|(rank, row)| Offer { place: 0, rank, row }).collect(), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.head.is_empty() && self.offers.is_empty()
    }
}

/// An excerpt, with the offers that are kept so far.
struct Choice<'a> {
    excerpt: &'a Excerpt,
    head_height: usize,
    heights: Vec<usize>,
    is_kept: Vec<bool>,
}

impl<'a> Choice<'a> {
    fn least(excerpt: &'a Excerpt, width: usize) -> Self {
        Self {
            excerpt,
            head_height: excerpt.head.iter().map(|row| row.height(width)).sum(),
            heights: excerpt.offers.iter().map(|offer| offer.row.height(width)).collect(),
            is_kept: excerpt.offers.iter().map(|offer| offer.rank == 0).collect(),
        }
    }

    fn parts(&self) -> Vec<Part> {
        let (mut parts, mut next) = (Vec::new(), 0);
        for (index, offer) in self.excerpt.offers.iter().enumerate().filter(|(index, _)| self.is_kept[*index]) {
            parts.extend((offer.place > next).then(|| Part::Cut(offer.place - next)));
            parts.push(Part::Kept(index));
            next = offer.place + 1;
        }
        parts.extend((self.excerpt.length > next).then(|| Part::Cut(self.excerpt.length - next)));
        parts
    }

    fn height(&self, cut_height: usize) -> usize {
        let height = |part| if let Part::Kept(index) = part { self.heights[index] } else { cut_height };
        self.head_height + self.parts().into_iter().map(height).sum::<usize>()
    }

    fn rows(&self, cut_height: usize, width: usize) -> Vec<Row> {
        let mut rows = self.excerpt.head.clone();
        for part in self.parts() {
            match part {
                Part::Kept(index) => rows.push(self.excerpt.offers[index].row.clone()),
                Part::Cut(lines) if cut_height > 0 => {
                    rows.push(Row::text(t!("tui-lines-cut", count = lines), FAINT).after(INDENT, PLAIN));
                }
                Part::Cut(lines) => {
                    let marked = rows.pop().map(|row| row.noting(span(format!("⋯{lines}"), FAINT), width));
                    rows.extend(marked);
                }
            }
        }
        rows
    }
}

pub fn fit(excerpts: &[Excerpt], width: usize, height: usize) -> Vec<Row> {
    let mut choices: Vec<_> = excerpts.iter().map(|excerpt| Choice::least(excerpt, width)).collect();
    let total = |choices: &[Choice], cut_height| choices.iter().map(|choice| choice.height(cut_height)).sum::<usize>();
    let gaps = excerpts.len().saturating_sub(1);
    let is_roomy = height >= ROOMY_HEIGHT && total(&choices, 1) + gaps + SPARE_LINES <= height;
    let (cut_height, room) = if is_roomy { (1, height - gaps) } else { (0, height) };

    let mut optional = Vec::new();
    for (part, excerpt) in excerpts.iter().enumerate() {
        let offers = excerpt.offers.iter().enumerate().filter(|(_, offer)| offer.rank > 0);
        optional.extend(offers.map(|(index, offer)| (offer.rank, part, index)));
    }
    optional.sort_unstable();
    for (_, part, index) in optional.into_iter().take(2 * height) {
        choices[part].is_kept[index] = true;
        choices[part].is_kept[index] = total(&choices, cut_height) <= room;
    }

    let is_spaced = total(&choices, cut_height) + gaps <= height;
    let mut rows = Vec::new();
    for own in choices.iter().map(|choice| choice.rows(cut_height, width)).filter(|own| !own.is_empty()) {
        rows.extend((is_spaced && !rows.is_empty()).then(Row::blank));
        rows.extend(own);
    }
    rows
}
