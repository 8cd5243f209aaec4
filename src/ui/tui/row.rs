//! One logical line of a view, and how it is folded to a pane's width.
//! Its text must be clean already. It is masked once more here, so that no view can forget.

use super::code::Code;
use super::theme::{FAINT, MARKED, PLAIN, RED, span};
use crate::base::assets::regex;
use crate::base::text::{cut, mask};
use ratatui::style::Style;
use ratatui::text::{Line, Span, StyledGrapheme};
use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;
use unicode_width::UnicodeWidthStr;

/// Past this many columns, a line is cut.
const MAX_COLUMNS: usize = 20_000;
/// A tail is left out unless it leaves this many columns for the text.
const LEAST_BESIDE_TAIL: usize = 12;
const TAIL_GAP: usize = 2;
/// Japanese starts no line with these.
const CLOSING_MARKS: &str = "、。，．）」』】！？ー";

pub type Spans = Vec<Span<'static>>;

#[derive(Clone)]
enum Body {
    Styled(Spans),
    /// A command's output and a diff's lines are coloured only when they come into view.
    Output(String),
    Code(Rc<Code>, usize),
}

#[derive(Clone)]
pub struct Row {
    /// Its width is kept clear on the lines that follow.
    gutter: Spans,
    body: Body,
    /// At the right edge of the first line.
    tail: Spans,
    /// The tail is left out rather than have the text fold.
    is_tail_spare: bool,
    max_lines: usize,
    pub starts_section: bool,
}

impl Row {
    fn of(body: Body) -> Self {
        Self {
            gutter: Vec::new(),
            body,
            tail: Vec::new(),
            is_tail_spare: false,
            max_lines: usize::MAX,
            starts_section: false,
        }
    }

    pub fn new(mut spans: Spans) -> Self {
        for span in &mut spans {
            if let Cow::Owned(masked) = mask(&span.content) {
                span.content = masked.into();
            }
        }
        Self::of(Body::Styled(spans))
    }

    pub fn text(text: impl AsRef<str>, style: Style) -> Self {
        Self::new(vec![span(printable(text.as_ref().trim_end()), style)])
    }

    pub fn blank() -> Self {
        Self::new(Vec::new())
    }

    pub fn output(line: &str) -> Self {
        Self::of(Body::Output(printable(line.trim_end())))
    }

    pub fn code(code: &Rc<Code>, line: usize) -> Self {
        Self::of(Body::Code(code.clone(), line))
    }

    /// Adds to the left of the gutter.
    pub fn after(mut self, gutter: impl Into<String>, style: Style) -> Self {
        self.gutter.insert(0, span(gutter, style));
        self
    }

    pub fn tail(self, tail: Spans) -> Self {
        Self { tail, ..self }
    }

    pub fn spare_tail(self, tail: Spans) -> Self {
        Self { tail, is_tail_spare: true, ..self }
    }

    /// Adds to the tail. The row takes no more lines for it.
    pub fn noting(mut self, note: Span<'static>, width: usize) -> Self {
        self.max_lines = self.height(width);
        self.tail.extend((!self.tail.is_empty()).then(|| span(" ", PLAIN)));
        self.tail.push(note);
        self
    }

    /// Lays a style over these bytes of its text.
    pub fn styling(mut self, bytes: Range<usize>, style: Style) -> Self {
        if let Body::Styled(spans) = &mut self.body {
            *spans = layer(std::mem::take(spans), [(bytes, style)]);
        }
        self
    }

    /// For a changed line of a diff.
    pub fn line_number(&self) -> Option<usize> {
        let Body::Code(code, line) = &self.body else { return None };
        code.changed_line_number(*line)
    }

    pub fn at_most(self, max_lines: usize) -> Self {
        Self { max_lines, ..self }
    }

    pub fn section(self) -> Self {
        Self { starts_section: true, ..self }
    }

    pub fn plain(&self) -> Cow<'_, str> {
        match &self.body {
            Body::Styled(spans) => spans.iter().map(|span| &*span.content).collect(),
            Body::Output(text) => text.into(),
            Body::Code(code, line) => code.text(*line).into(),
        }
    }

    /// `sought` is marked wherever it stands.
    pub fn lines(&self, width: usize, sought: Option<&regex::Regex>) -> Vec<Line<'static>> {
        let mut spans = match &self.body {
            Body::Styled(spans) => spans.clone(),
            Body::Output(text) => vec![span(mask(text), if reports_failure(text) { RED } else { PLAIN })],
            Body::Code(code, line) => code.spans(*line),
        };
        if let Some(sought) = sought {
            spans = layer(spans, sought.find_iter(&self.plain()).map(|found| (found.range(), MARKED)));
        }
        let indent = columns(&self.gutter);
        let room = width.saturating_sub(indent).max(2);
        let needed = if self.is_tail_spare { columns(&spans) + TAIL_GAP } else { LEAST_BESIDE_TAIL + 1 };
        let tail = if columns(&self.tail) + needed <= room { &self.tail[..] } else { &[] };
        let first = room - if tail.is_empty() { 0 } else { columns(tail) + TAIL_GAP };
        let mut lines = fold(&spans, first, room, self.max_lines);
        if let Body::Code(code, line) = &self.body {
            for (index, folded) in lines.iter_mut().enumerate() {
                let rest = if index == 0 { first } else { room }.saturating_sub(columns(folded));
                folded.push(span(" ".repeat(rest), code.tint(*line)));
            }
        }
        if !tail.is_empty() {
            let gap = room.saturating_sub(columns(&lines[0]) + columns(tail));
            lines[0].extend([span(" ".repeat(gap), PLAIN)].into_iter().chain(tail.iter().cloned()));
        }
        let gutters = [self.gutter.clone()].into_iter().chain(std::iter::repeat(vec![span(" ".repeat(indent), PLAIN)]));
        gutters.zip(lines).map(|(gutter, line)| [gutter, line].concat().into()).collect()
    }

    pub fn height(&self, width: usize) -> usize {
        if self.max_lines == 1 { 1 } else { self.lines(width, None).len() }
    }
}

pub fn printable(line: &str) -> String {
    cut(line, MAX_COLUMNS).replace('\t', "    ")
}

/// Cuts or pads safe text to a column.
pub fn padded(text: &str, width: usize) -> String {
    let text = cut(text, width);
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// For colour and for choosing an excerpt only: verdicts never rest on it.
pub fn reports_failure(line: &str) -> bool {
    let fails = regex!(concat!(
        r"(?i-u:\b(fail(ed|ures?|ing|s)?|errors?|panicked|fatal|traceback|not ok)\b)|[a-z](Error|Exception)(?-u:\b)",
        r"|^ *([✗✕×✖●]|E  |(?i-u:expected|received|actual|left|right|got|want):)"
    ));
    let none = regex!(r"(?i-u)\b(0|no) (fail|error)[a-z]*|\b(fail|error)[a-z]*[:= ] *0\b");
    let passes = regex!(r"(?:^|: ) *(?:[✓✔]|\(pass\)|ok |PASS|--- PASS)|( ok|PASSED.*)$");
    fails.is_match(line) && !passes.is_match(line) && fails.is_match(&none.replace_all(line, ""))
}

pub fn columns(spans: &[Span]) -> usize {
    spans.iter().map(Span::width).sum()
}

/// Lays styles over ranges of the spans' text. The ranges are in order and apart.
pub fn layer(spans: Spans, ranges: impl IntoIterator<Item = (Range<usize>, Style)>) -> Spans {
    let (mut ranges, mut layered, mut at) = (ranges.into_iter().peekable(), Vec::new(), 0);
    for below in spans {
        let (start, end) = (at, at + below.content.len());
        while at < end {
            while ranges.next_if(|(range, _)| range.end <= at).is_some() {}
            let (to, style) = match ranges.peek() {
                Some((range, style)) if range.start <= at => (range.end.min(end), below.style.patch(*style)),
                next => (next.map_or(end, |(range, _)| range.start.min(end)), below.style),
            };
            layered.push(span(below.content.get(at - start..to - start).unwrap_or_default(), style));
            at = to;
        }
    }
    layered
}

/// The last line allowed ends in `…` if there is more.
fn fold(spans: &[Span], first: usize, later: usize, max_lines: usize) -> Vec<Spans> {
    let cells: Vec<_> = spans.iter().flat_map(|span| span.styled_graphemes(PLAIN)).collect();
    let (mut lines, mut rest) = (Vec::new(), &cells[..]);
    loop {
        let room = if lines.is_empty() { first } else { later };
        let fits = fitting(rest, room);
        if fits == rest.len() {
            lines.push(joined(rest));
            return lines;
        }
        if lines.len() + 1 >= max_lines {
            let kept = &rest[..fitting(rest, room.saturating_sub(1))];
            lines.push([joined(kept), vec![span("…", rest[kept.len()].style.patch(FAINT))]].concat());
            return lines;
        }
        let end = place_to_break(rest, fits);
        lines.push(joined(&rest[..end]));
        rest = &rest[end + usize::from(rest.get(end).is_some_and(|cell| cell.symbol == " "))..];
        if rest.is_empty() {
            return lines;
        }
    }
}

fn fitting(cells: &[StyledGrapheme], room: usize) -> usize {
    let ends = cells.iter().scan(0, |used, cell| {
        *used += cell.symbol.width();
        Some(*used)
    });
    ends.take_while(|end| *end <= room).count()
}

/// At a space, or between the characters of Japanese or Chinese, where one is near. More than `fits` cells are left.
fn place_to_break(cells: &[StyledGrapheme], fits: usize) -> usize {
    let is_unspaced =
        |symbol: &str| symbol.width() == 2 && !symbol.starts_with(|letter| ('가'..='힣').contains(&letter));
    let may_break = |at: &usize| {
        let (before, after) = (cells[at - 1].symbol, cells[*at].symbol);
        after == " " || ((is_unspaced(before) || is_unspaced(after)) && !CLOSING_MARKS.contains(after))
    };
    (fits / 2 + 1..=fits).rfind(may_break).unwrap_or(fits.max(1))
}

fn joined(cells: &[StyledGrapheme]) -> Spans {
    let runs = cells.chunk_by(|one, other| one.style == other.style);
    runs.map(|run| span(run.iter().map(|cell| cell.symbol).collect::<String>(), run[0].style)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(row: &Row, width: usize) -> Vec<String> {
        row.lines(width, None).iter().map(Line::to_string).collect()
    }

    #[test]
    fn wide_characters_fold_by_columns_under_the_gutter() {
        let row = Row::text("テストは全て成功👩‍💻", PLAIN).after("> ", PLAIN);
        assert_eq!(shown(&row, 9), ["> テスト", "  は全て", "  成功👩‍💻"]);
        assert_eq!(shown(&row.at_most(2), 8), ["> テスト", "  は全…"]);
    }

    #[test]
    fn japanese_breaks_anywhere_but_before_a_full_stop_and_korean_at_spaces() {
        assert_eq!(shown(&Row::text("a b テスト成功。", PLAIN), 14), ["a b テスト成", "功。"]);
        assert_eq!(shown(&Row::text("모든 테스트가 통과했다", PLAIN), 18), ["모든 테스트가", "통과했다"]);
    }

    #[test]
    fn half_width_kana_is_drawn_as_wide_as_it_is_measured() {
        use ratatui::buffer::CellWidth;
        let line = &shown(&Row::text("ﾊﾞｸﾞとﾃﾞｰﾀとﾊﾟｽ", PLAIN), 40)[0];
        assert_eq!(usize::from(line.cell_width()), line.width());
    }

    #[test]
    fn prose_breaks_between_words() {
        assert_eq!(shown(&Row::text("all the tests pass", PLAIN), 13), ["all the tests", "pass"]);
    }

    #[test]
    fn a_count_of_no_failures_is_not_highlighted() {
        for line in ["1 failed, 0 errors", "E   assert 1 == 2", "TypeError: x", "  Expected: 120"] {
            assert!(reports_failure(line), "{line}");
        }
        for line in ["3 passed; 0 failed", "Failures: 0, Errors: 0", "✓ shows an error", "test fails_soft ... ok"] {
            assert!(!reports_failure(line), "{line}");
        }
    }
}
