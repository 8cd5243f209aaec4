//! Scrolls and searches a document. Only the blocks near the view are ever made, so length costs nothing.

use super::row::Row;
use ratatui::text::Line;
use regex::Regex;
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Blocks that were made are kept until they add up to this many rows.
const MAX_KEPT_ROWS: usize = 20_000;
/// Matches are counted up to this.
pub const MAX_COUNTED: usize = 999;

/// Rows in blocks, each of which can be made alone. A block may be empty.
pub trait Blocks {
    fn blocks(&self) -> usize;

    fn rows(&self, block: usize) -> Vec<Row>;

    /// A quick test that spares making the block.
    fn may_hold(&self, _block: usize, _sought: &Regex) -> bool {
        true
    }

    /// A line that stays on top while this block is the first in view.
    fn heading(&self, _block: usize) -> Option<Row> {
        None
    }
}

impl Blocks for Vec<Row> {
    fn blocks(&self) -> usize {
        1
    }

    fn rows(&self, _: usize) -> Vec<Row> {
        self.clone()
    }
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RowAt {
    pub block: usize,
    pub row: usize,
}

/// A line on screen: a row, and a line within it once it is folded.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct LineAt {
    row: RowAt,
    line: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Motion {
    Lines(isize),
    Pages(isize),
    Top,
    Bottom,
}

impl Motion {
    /// Where it leads in a list of `length` entries, of which `page` are in view.
    pub fn applied(self, from: usize, page: usize, length: usize) -> usize {
        let to = match self {
            Self::Lines(lines) => from.saturating_add_signed(lines),
            Self::Pages(pages) => from.saturating_add_signed(pages * page.max(1) as isize),
            Self::Top => 0,
            Self::Bottom => usize::MAX,
        };
        to.min(length.saturating_sub(1))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scrolled {
    Top,
    Percent(usize),
    End,
}

/// Which match is in view.
pub enum MatchCount {
    Of { place: usize, all: usize },
    TooMany,
}

pub struct Pager {
    document: Box<dyn Blocks>,
    made: FxHashMap<usize, Rc<[Row]>>,
    kept_rows: usize,
    top: LineAt,
    /// A row to bring into view once the size is known.
    wanted: Option<RowAt>,
    /// The row of the current match.
    found: Option<RowAt>,
    width: usize,
    height: usize,
    /// What is in view, as of the last `lay_out`.
    pub lines: Vec<Line<'static>>,
    /// Nothing if all of it fits.
    pub progress: Option<Scrolled>,
}

impl Pager {
    pub fn new(document: impl Blocks + 'static) -> Self {
        Self {
            document: Box::new(document),
            made: FxHashMap::default(),
            kept_rows: 0,
            top: LineAt::default(),
            wanted: None,
            found: None,
            width: 0,
            height: 0,
            lines: Vec::new(),
            progress: None,
        }
    }

    /// A row past the end of its block stands for the block's last.
    pub fn opened_at(self, wanted: Option<RowAt>) -> Self {
        Self { wanted, ..self }
    }

    /// Opens in `block`, at the first row that one of the patterns matches. The earlier pattern is preferred.
    pub fn open_at_match<'a>(&mut self, block: usize, mut patterns: impl Iterator<Item = &'a Regex>) {
        self.found = patterns.find_map(|pattern| self.matches_in(block, pattern).first().copied());
        self.wanted = self.found.or(Some(RowAt { block, row: 0 }));
    }

    /// Takes a newer pager's document and stays where it is. A view that was at its end follows what is added.
    pub fn refill(&mut self, newer: Self) {
        (self.document, self.made, self.kept_rows) = (newer.document, newer.made, newer.kept_rows);
        if self.progress == Some(Scrolled::End) {
            self.top = self.last_top();
        }
    }

    pub fn lay_out(&mut self, width: usize, height: usize, sought: Option<&Regex>) {
        (self.width, self.height) = (width, height);
        if let Some(wanted) = self.wanted.take() {
            self.bring_into_view(wanted, sought, height * 2 / 3);
        }
        let (first, last) = (self.first_line(), self.last_top());
        self.top = self.existing(self.top).min(last);
        self.lines = self.lines_in_view(sought);
        self.progress = (last > first).then(|| match self.top {
            top if top <= first => Scrolled::Top,
            top if top >= last => Scrolled::End,
            top => Scrolled::Percent(self.percent(top)),
        });
    }

    pub fn scroll(&mut self, motion: Motion) {
        // The line that a heading covers is seen on the page before.
        let page = self.height.saturating_sub(1).max(1) as isize;
        let top = match motion {
            Motion::Top => self.first_line(),
            Motion::Bottom => self.last_top(),
            Motion::Lines(lines) => self.moved(lines),
            Motion::Pages(pages) => self.moved(pages * page),
        };
        self.top = top.min(self.last_top());
    }

    /// Scrolls as little as shows the row's first line.
    pub fn reveal(&mut self, row: RowAt) {
        let line = LineAt { row, line: 0 };
        let lowest_top = self.above(line, self.height.saturating_sub(2));
        self.top = self.top.clamp(lowest_top, line);
    }

    pub fn jump_section(&mut self, direction: Direction) {
        let mut at = self.top.row;
        while let Some(next) = self.step(at, direction) {
            at = next;
            if self.block(at.block)[at.row].starts_section {
                self.top = LineAt { row: at, line: 0 };
                return;
            }
        }
    }

    /// Goes to the next match, round the end if need be. With no `direction`, the current one will do.
    pub fn seek(&mut self, sought: &Regex, direction: Option<Direction>) -> Option<MatchCount> {
        let current = self.found.unwrap_or(self.top.row);
        let from = match direction {
            None => current,
            Some(Direction::Forward) => RowAt { row: current.row + 1, ..current },
            Some(Direction::Backward) => self.step(current, Direction::Backward).unwrap_or_else(|| self.end().row),
        };
        let found = self.first_match(sought, from, direction.unwrap_or(Direction::Forward))?;
        self.found = Some(found);
        self.bring_into_view(found, Some(sought), self.height / 2);
        Some(self.count(sought, found))
    }

    pub fn end_search(&mut self) {
        self.found = None;
    }

    fn block(&mut self, block: usize) -> Rc<[Row]> {
        if let Some(rows) = self.made.get(&block) {
            return rows.clone();
        }
        let rows: Rc<[Row]> = if block < self.document.blocks() { self.document.rows(block).into() } else { [].into() };
        // A block that is over the limit alone is kept, since it would be made again for each line.
        if self.kept_rows > MAX_KEPT_ROWS {
            self.made.retain(|kept, _| kept.abs_diff(block) <= 1 || *kept == self.top.row.block);
            self.kept_rows = 0;
        }
        self.kept_rows += rows.len().clamp(1, MAX_KEPT_ROWS / 4);
        self.made.insert(block, rows.clone());
        rows
    }

    /// The nearest row that way.
    fn step(&mut self, RowAt { block, row }: RowAt, direction: Direction) -> Option<RowAt> {
        match direction {
            Direction::Forward => self.at_or_after(RowAt { block, row: row.saturating_add(1) }),
            Direction::Backward => match row.min(self.block(block).len()).checked_sub(1) {
                Some(row) => Some(RowAt { block, row }),
                None => (0..block.min(self.document.blocks()))
                    .rev()
                    .find_map(|block| Some(RowAt { block, row: self.block(block).len().checked_sub(1)? })),
            },
        }
    }

    fn at_or_after(&mut self, at: RowAt) -> Option<RowAt> {
        if at.row < self.block(at.block).len() {
            return Some(at);
        }
        let block = (at.block + 1..self.document.blocks()).find(|&block| !self.block(block).is_empty())?;
        Some(RowAt { block, row: 0 })
    }

    fn height_of(&mut self, at: RowAt) -> usize {
        self.block(at.block).get(at.row).map_or(1, |row| row.height(self.width))
    }

    fn first_line(&mut self) -> LineAt {
        self.existing(LineAt::default())
    }

    /// Just past the last line.
    fn end(&self) -> LineAt {
        LineAt { row: RowAt { block: self.document.blocks(), row: 0 }, line: 0 }
    }

    fn last_top(&mut self) -> LineAt {
        self.above(self.end(), self.height)
    }

    /// After a refill or a resize, a line may be there no more.
    fn existing(&mut self, at: LineAt) -> LineAt {
        match self.at_or_after(at.row) {
            Some(row) if row == at.row => LineAt { row, line: at.line.min(self.height_of(row) - 1) },
            Some(row) => LineAt { row, line: 0 },
            None => self.end(),
        }
    }

    fn moved(&mut self, lines: isize) -> LineAt {
        if lines < 0 { self.above(self.top, lines.unsigned_abs()) } else { self.below(self.top, lines.unsigned_abs()) }
    }

    fn above(&mut self, mut at: LineAt, mut lines: usize) -> LineAt {
        while lines > at.line {
            let Some(row) = self.step(at.row, Direction::Backward) else { break };
            lines -= at.line;
            at = LineAt { row, line: self.height_of(row) };
        }
        LineAt { line: at.line.saturating_sub(lines), ..at }
    }

    fn below(&mut self, mut at: LineAt, lines: usize) -> LineAt {
        at.line += lines;
        while at.line >= self.height_of(at.row) {
            let Some(row) = self.step(at.row, Direction::Forward) else { return self.end() };
            at = LineAt { line: at.line - self.height_of(at.row), row };
        }
        at
    }

    fn bring_into_view(&mut self, at: RowAt, sought: Option<&Regex>, lines_above: usize) {
        let rows = self.block(at.block);
        let row = at.row.min(rows.len().saturating_sub(1));
        let line_of_match = || {
            let (lines, sought) = (rows.get(row)?.lines(self.width, None), sought?);
            lines.iter().position(|line| sought.is_match(&line.to_string()))
        };
        let line = LineAt { row: RowAt { row, ..at }, line: line_of_match().unwrap_or(0) };
        self.top = self.above(line, lines_above);
    }

    fn lines_in_view(&mut self, sought: Option<&Regex>) -> Vec<Line<'static>> {
        let (mut lines, mut next) = (Vec::new(), self.at_or_after(self.top.row));
        while let Some(at) = next.filter(|_| lines.len() < self.top.line + self.height) {
            lines.extend(self.block(at.block)[at.row].lines(self.width, sought));
            next = self.step(at, Direction::Forward);
        }
        let mut lines: Vec<_> = lines.into_iter().skip(self.top.line).take(self.height).collect();
        let heading = self.document.heading(self.top.row.block).filter(|_| self.height > 2);
        if let (Some(first), Some(heading)) = (lines.first_mut(), heading) {
            *first = heading.at_most(1).lines(self.width, None).swap_remove(0);
        }
        lines
    }

    fn percent(&mut self, at: LineAt) -> usize {
        let within_block = at.row.row * 100 / self.block(at.row.block).len().max(1);
        (at.row.block * 100 + within_block) / self.document.blocks().max(1)
    }

    fn matches_in(&mut self, block: usize, sought: &Regex) -> Vec<RowAt> {
        if !self.document.may_hold(block, sought) {
            return Vec::new();
        }
        let rows = self.block(block);
        (0..rows.len()).filter(|&row| sought.is_match(&rows[row].plain())).map(|row| RowAt { block, row }).collect()
    }

    /// The match at `from`, or the nearest that way, going round the end.
    fn first_match(&mut self, sought: &Regex, from: RowAt, direction: Direction) -> Option<RowAt> {
        let blocks = self.document.blocks();
        let start = from.block.min(blocks.checked_sub(1)?);
        // The block of `from` comes first and last: for the rows on each side of it.
        (0..=blocks).find_map(|distance| {
            let is_anywhere = distance > 0;
            match direction {
                Direction::Forward => {
                    let matches = self.matches_in((start + distance) % blocks, sought);
                    matches.into_iter().find(|at| is_anywhere || *at >= from)
                }
                Direction::Backward => {
                    let matches = self.matches_in((start + blocks - distance) % blocks, sought);
                    matches.into_iter().rfind(|at| is_anywhere || *at <= from)
                }
            }
        })
    }

    fn count(&mut self, sought: &Regex, current: RowAt) -> MatchCount {
        let all = (0..self.document.blocks()).flat_map(|block| self.matches_in(block, sought));
        let all: Vec<_> = all.take(MAX_COUNTED + 1).collect();
        match all.len() {
            ..=MAX_COUNTED => MatchCount::Of { place: all.partition_point(|at| *at <= current), all: all.len() },
            _ => MatchCount::TooMany,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::tui::theme::PLAIN;
    use std::cell::Cell;

    /// Every third block has two rows, and the others none.
    struct Numbers(Rc<Cell<usize>>);

    impl Blocks for Numbers {
        fn blocks(&self) -> usize {
            3000
        }

        fn rows(&self, block: usize) -> Vec<Row> {
            self.0.set(self.0.get() + 1);
            let rows = ["a", "b"].map(|half| Row::text(format!("{block}{half}"), PLAIN));
            if block % 3 == 1 { rows.into() } else { Vec::new() }
        }
    }

    fn shown(pager: &mut Pager) -> Vec<String> {
        pager.lay_out(20, 3, None);
        pager.lines.iter().map(Line::to_string).collect()
    }

    #[test]
    fn it_scrolls_across_empty_blocks_and_makes_only_those_near() {
        let made = Rc::new(Cell::new(0));
        let mut pager = Pager::new(Numbers(made.clone()));
        assert_eq!(shown(&mut pager), ["1a", "1b", "4a"]);
        pager.scroll(Motion::Lines(3));
        assert_eq!(shown(&mut pager), ["4b", "7a", "7b"]);
        pager.scroll(Motion::Bottom);
        pager.scroll(Motion::Lines(-1));
        assert_eq!(shown(&mut pager), ["2995a", "2995b", "2998a"]);
        assert!(made.get() < 30);
    }

    #[test]
    fn a_search_goes_round_both_ends() {
        let (mut pager, sought) = (Pager::new(Numbers(Rc::default())), Regex::new("^(4|2998)a").unwrap());
        shown(&mut pager);
        let mut place = |direction| match pager.seek(&sought, direction) {
            Some(MatchCount::Of { place, all: 2 }) => place,
            _ => 0,
        };
        let (forward, backward) = (Some(Direction::Forward), Some(Direction::Backward));
        assert_eq!([None, forward, forward, backward, backward].map(&mut place), [1, 2, 1, 2, 1]);
    }
}
