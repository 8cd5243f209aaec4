//! One logical line of a view, and how it is folded to a pane's width. Its text is already safe.

use super::code::Code;
use super::theme::{FAINT, MARKED, PLAIN, RED, span};
use crate::base::assets::regex;
use crate::base::text::cut;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;
use unicode_width::UnicodeWidthStr;

/// Past this many columns, a line is cut.
const MAX_COLUMNS: usize = 20_000;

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
    max_lines: usize,
    pub starts_section: bool,
}

impl Row {
    fn of(body: Body) -> Self {
        Self { gutter: Vec::new(), body, tail: Vec::new(), max_lines: usize::MAX, starts_section: false }
    }

    pub fn new(spans: Spans) -> Self {
        Self::of(Body::Styled(spans))
    }

    pub fn text(text: impl AsRef<str>, style: Style) -> Self {
        Self::new(vec![span(printable(text.as_ref()), style)])
    }

    pub fn blank() -> Self {
        Self::new(Vec::new())
    }

    pub fn output(line: &str) -> Self {
        Self::of(Body::Output(printable(line)))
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

    pub fn at_most(self, max_lines: usize) -> Self {
        Self { max_lines, ..self }
    }

    pub fn section(self) -> Self {
        Self { starts_section: true, ..self }
    }

    pub fn is_blank(&self) -> bool {
        self.gutter.is_empty() && self.plain().is_empty()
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
            Body::Output(text) => vec![span(text, if reports_failure(text) { RED } else { PLAIN })],
            Body::Code(code, line) => code.spans(*line),
        };
        if let Some(sought) = sought {
            spans = layer(spans, sought.find_iter(&self.plain()).map(|found| (found.range(), MARKED)));
        }
        let indent = columns(&self.gutter);
        let room = width.saturating_sub(indent).max(2);
        let tail = if columns(&self.tail) + 12 < room { &self.tail[..] } else { &[] };
        let first = room - if tail.is_empty() { 0 } else { columns(tail) + 2 };
        let mut lines = fold(&spans, first, room, self.max_lines);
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
    cut(line.trim_end(), MAX_COLUMNS).replace('\t', "    ")
}

/// For colour and for choosing an excerpt only: verdicts never rest on it.
pub fn reports_failure(line: &str) -> bool {
    let fails = regex!(concat!(
        r"(?i-u:\b(fail(ed|ures?|ing|s)?|errors?|panicked|fatal|traceback|not ok)\b)|[a-z](Error|Exception)(?-u:\b)",
        r"|^ *([✗✕×✖●]|E  |(?i-u:expected|received|actual|left|right|got|want):)"
    ));
    let none = regex!(r"(?i-u)\b(0|no) (fail|error)[a-z]*|\b(fail|error)[a-z]*[:= ] *0\b");
    let passes = regex!(r"^ *([✓✔]|ok |PASS|--- PASS)|( ok|PASSED.*)$");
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

/// Breaks at a space where one is near. The last line allowed ends in `…` if there is more.
fn fold(spans: &[Span], first: usize, later: usize, max_lines: usize) -> Vec<Spans> {
    let cells: Vec<_> = spans.iter().flat_map(|span| span.styled_graphemes(PLAIN)).collect();
    let (mut lines, mut rest) = (Vec::new(), &cells[..]);
    loop {
        let fitting = |room: usize| {
            let mut used = 0;
            let fits = rest.iter().take_while(|cell| {
                used += cell.symbol.width();
                used <= room
            });
            fits.count()
        };
        let room = if lines.is_empty() { first } else { later };
        let (fits, is_last) = (fitting(room), lines.len() + 1 >= max_lines);
        let space = || rest[..=fits].iter().rposition(|cell| cell.symbol == " ").filter(|at| *at * 2 > fits);
        let (end, next) = match () {
            () if fits == rest.len() => (fits, fits),
            () if is_last => (fitting(room - 1), rest.len()),
            () => space().map_or((fits.max(1), fits.max(1)), |at| (at, at + 1)),
        };
        let runs = rest[..end].chunk_by(|one, other| one.style == other.style);
        let mut line: Spans =
            runs.map(|run| span(run.iter().map(|cell| cell.symbol).collect::<String>(), run[0].style)).collect();
        line.extend((is_last && end < rest.len()).then(|| span("…", FAINT)));
        lines.push(line);
        rest = &rest[next..];
        if rest.is_empty() {
            return lines;
        }
    }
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
