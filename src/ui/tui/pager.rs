//! Scrolls and searches rows. Only those in view are ever folded, so length costs nothing.

use super::row::Row;
use ratatui::text::Line;
use regex::Regex;

#[derive(Default)]
pub struct Pager {
    pub rows: Vec<Row>,
    /// The first line in view: a row, and a line within it.
    top: (usize, usize),
    /// A row to bring into view at the next drawing, when the size is known.
    wanted: Option<usize>,
    /// The row of the current match.
    found: Option<usize>,
    width: usize,
    pub height: usize,
}

impl Pager {
    pub fn new(rows: Vec<Row>) -> Self {
        Self { rows, ..Self::default() }
    }

    pub fn opened_at(self, row: Option<usize>) -> Self {
        Self { wanted: row, ..self }
    }

    /// Takes newer rows and stays where it is.
    pub fn refill(&mut self, rows: Vec<Row>) {
        self.top = self.top.min((rows.len().saturating_sub(1), usize::MAX));
        self.rows = rows;
    }

    fn height_of(&self, row: usize) -> usize {
        self.rows.get(row).map_or(1, |row| row.height(self.width))
    }

    fn above(&self, (mut row, mut line): (usize, usize), mut lines: usize) -> (usize, usize) {
        while lines > line && row > 0 {
            lines -= line;
            row -= 1;
            line = self.height_of(row);
        }
        (row, line.saturating_sub(lines))
    }

    fn last_top(&self) -> (usize, usize) {
        self.above((self.rows.len(), 0), self.height)
    }

    pub fn is_at_end(&self) -> bool {
        self.top >= self.last_top()
    }

    pub fn scroll(&mut self, lines: isize) {
        self.top = match lines {
            isize::MAX => self.last_top(),
            _ if lines == isize::MIN => (0, 0),
            ..0 => self.above(self.top, lines.unsigned_abs()),
            _ => {
                let (mut row, mut line) = (self.top.0, self.top.1 + lines.unsigned_abs());
                while row < self.rows.len() && line >= self.height_of(row) {
                    line -= self.height_of(row);
                    row += 1;
                }
                (row, line).min(self.last_top())
            }
        };
    }

    pub fn jump_section(&mut self, forward: bool) {
        let mut sections = (0..self.rows.len()).filter(|&row| self.rows[row].starts_section).map(|row| (row, 0));
        let found = if forward { sections.find(|at| *at > self.top) } else { sections.rfind(|at| *at < self.top) };
        self.top = found.unwrap_or(self.top);
    }

    /// Goes to the next match, round the end if need be, and tells which of how many it is.
    /// With no `step`, the current one will do.
    pub fn seek(&mut self, sought: &Regex, step: Option<bool>) -> Option<(usize, usize)> {
        let matches: Vec<_> = (0..self.rows.len()).filter(|&row| sought.is_match(&self.rows[row].plain())).collect();
        let from = self.found.unwrap_or(self.top.0);
        let index = match step {
            None => matches.partition_point(|row| *row < from),
            Some(true) => matches.partition_point(|row| *row <= from),
            Some(false) => (matches.partition_point(|row| *row < from) + matches.len()).checked_sub(1)?,
        };
        let index = index.checked_rem(matches.len())?;
        let (row, is_marked) = (matches[index], |line: &Line| sought.is_match(&line.to_string()));
        let line = self.rows[row].lines(self.width, None).iter().position(is_marked).unwrap_or(0);
        (self.found, self.top) = (Some(row), self.above((row, line), self.height / 2));
        Some((index + 1, matches.len()))
    }

    pub fn end_search(&mut self) {
        self.found = None;
    }

    pub fn view(&mut self, width: usize, height: usize, sought: Option<&Regex>) -> Vec<Line<'static>> {
        (self.width, self.height) = (width, height);
        if let Some(row) = self.wanted.take() {
            self.top = self.above((row, 0), height * 2 / 3);
        }
        self.top = self.top.min(self.last_top());
        let lines = self.rows.iter().skip(self.top.0).flat_map(|row| row.lines(width, sought));
        lines.skip(self.top.1).take(height).collect()
    }

    /// How far down it is, if there is more than fits.
    pub fn progress(&self) -> Option<String> {
        let last = self.last_top();
        (last > (0, 0)).then(|| match self.top {
            (0, 0) => "top".into(),
            top if top >= last => "end".into(),
            top => format!("{}%", (top.0 + top.1) * 100 / (last.0 + last.1).max(top.0 + top.1 + 1)),
        })
    }
}
