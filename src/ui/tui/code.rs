//! A hunk in colour. Syntax and change are separate layers, and the changed words lie on top.

use super::row::{Row, Spans, layer, printable};
use super::theme::{ACCENT, AMBER, BOLD, FAINT, GREEN, PLAIN, RED, TEAL, VIOLET, span};
use super::theme::{ADDED_LINE, ADDED_WORD, REMOVED_LINE, REMOVED_WORD};
use crate::base::assets::regex;
use crate::record::changes::diff::{Hunk, Line, Mark};
use crate::record::changes::syntax::Grammar;
use imara_diff::{Algorithm, Diff, InternedInput};
use ratatui::style::Style;
use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

/// A longer hunk would hold up a frame, so it goes without syntax colours.
const MAX_PARSED_BYTES: usize = 64 << 10;
/// How far ahead a removed line looks for the added line that it became.
const PAIRING_REACH: usize = 4;

type Layer = Vec<(Range<usize>, Style)>;

pub struct Code {
    pub lines: Vec<Line>,
    grammar: Option<Grammar>,
    /// For each line, its syntax and its changed words.
    layers: OnceCell<Vec<[Layer; 2]>>,
}

impl Code {
    /// The hunk's text is safe.
    pub fn new(path: &str, Hunk { mut lines }: Hunk) -> Rc<Self> {
        lines.iter_mut().for_each(|line| line.text = printable(line.text.trim_end()));
        Rc::new(Self { lines, grammar: Grammar::of(path), layers: OnceCell::new() })
    }

    pub fn row(self: &Rc<Self>, index: usize) -> Row {
        let Line { mark, number, .. } = self.lines[index];
        let number = number.map(|number| number.to_string()).unwrap_or_default();
        let sign = format!("{} ", mark.sign());
        Row::code(self, index).after(sign, sign_style(mark)).after(format!("{number:>5} "), FAINT)
    }

    pub fn text(&self, index: usize) -> &str {
        &self.lines[index].text
    }

    pub fn changed_line_number(&self, index: usize) -> Option<usize> {
        self.lines[index].number.filter(|_| self.lines[index].mark != Mark::Context)
    }

    pub fn tint(&self, index: usize) -> Style {
        match self.lines[index].mark {
            Mark::Context => PLAIN,
            Mark::Removed => REMOVED_LINE,
            Mark::Added => ADDED_LINE,
        }
    }

    pub fn spans(&self, index: usize) -> Spans {
        let layers = self.layers.get_or_init(|| {
            self.syntax().into_iter().zip(changed_words(&self.lines)).map(|(syntax, words)| [syntax, words]).collect()
        });
        let line = &self.lines[index];
        layers[index].iter().cloned().fold(vec![span(&line.text, self.tint(index))], layer)
    }

    /// Removed lines have none. A token's kind is enough for colour, and needs no query to be compiled.
    fn syntax(&self) -> Vec<Layer> {
        let mut layers = vec![Layer::new(); self.lines.len()];
        let kept: Vec<_> = (0..self.lines.len()).filter(|&line| self.lines[line].mark != Mark::Removed).collect();
        let source = kept.iter().map(|&line| self.text(line)).collect::<Vec<_>>().join("\n");
        let mut parser = tree_sitter::Parser::new();
        let grammar = self.grammar.filter(|_| source.len() <= MAX_PARSED_BYTES);
        let tree = grammar.and_then(|grammar| parser.set_language(&grammar.language()).ok());
        let Some(tree) = tree.and_then(|()| parser.parse(&source, None)) else { return layers };
        let mut cursor = tree.walk();
        loop {
            let node = cursor.node();
            let (start, end) = (node.start_position(), node.end_position());
            if let Some(style) = token_style(node.kind(), node.is_named()) {
                for (row, &line) in kept.iter().enumerate().take(end.row + 1).skip(start.row) {
                    let from = if row == start.row { start.column } else { 0 };
                    layers[line].push((from..if row == end.row { end.column } else { usize::MAX }, style));
                }
            } else if cursor.goto_first_child() {
                continue;
            }
            while !cursor.goto_next_sibling() {
                if !cursor.goto_parent() {
                    return layers;
                }
            }
        }
    }
}

fn sign_style(mark: Mark) -> Style {
    BOLD.patch(if mark == Mark::Removed { RED } else { GREEN })
}

fn token_style(kind: &str, is_named: bool) -> Option<Style> {
    match kind {
        _ if !is_named => (kind.len() > 1 && kind.bytes().all(|byte| byte.is_ascii_alphabetic())).then_some(VIOLET),
        _ if kind.ends_with("comment") => Some(FAINT),
        _ if kind.contains("string") || kind == "char_literal" => Some(TEAL),
        "number" | "integer" | "float" | "integer_literal" | "int_literal" | "float_literal" => Some(AMBER),
        "true" | "false" | "boolean_literal" | "none" | "nil" | "null" | "simple_symbol" => Some(AMBER),
        "type_identifier" | "primitive_type" | "predefined_type" | "constant" => Some(ACCENT),
        _ => None,
    }
}

/// Pairs each removed line with a like added one. Unlike lines stay unmarked.
fn changed_words(lines: &[Line]) -> Vec<Layer> {
    let mut layers = vec![Layer::new(); lines.len()];
    let mut free = 0;
    for removed in (0..lines.len()).filter(|&line| lines[line].mark == Mark::Removed) {
        free = free.max(removed);
        free += lines[free..].iter().take_while(|line| line.mark == Mark::Removed).count();
        let added = (free..lines.len()).take_while(|&line| lines[line].mark == Mark::Added).take(PAIRING_REACH);
        let pairs = added.filter_map(|added| Some((added, differences(&lines[removed].text, &lines[added].text)?)));
        let size = |sides: &[Vec<Range<usize>>; 2]| sides.iter().flatten().map(Range::len).sum::<usize>();
        if let Some((added, sides)) = pairs.min_by_key(|(_, sides)| size(sides)) {
            for ((line, style), ranges) in [(removed, REMOVED_WORD), (added, ADDED_WORD)].into_iter().zip(sides) {
                layers[line] = ranges.into_iter().map(|range| (range, style.not_dim())).collect();
            }
            free = added + 1;
        }
    }
    layers
}

/// The bytes that differ on each side, if the lines are more alike than not.
fn differences(old: &str, new: &str) -> Option<[Vec<Range<usize>>; 2]> {
    let [before, after] = [old, new].map(|line| regex!(r"[0-9A-Za-z_]+| +|.").find_iter(line).collect::<Vec<_>>());
    let mut input = InternedInput::default();
    input.update_before(before.iter().map(|word| word.as_str()));
    input.update_after(after.iter().map(|word| word.as_str()));
    let mut sides = [Vec::new(), Vec::new()];
    for hunk in Diff::compute(Algorithm::Myers, &input).hunks() {
        for (side, (words, range)) in sides.iter_mut().zip([(&before, hunk.before), (&after, hunk.after)]) {
            let changed = &words[range.start as usize..range.end as usize];
            side.extend(changed.first().zip(changed.last()).map(|(first, last)| first.start()..last.end()));
        }
    }
    let changed: usize = sides.iter().flatten().map(Range::len).sum();
    (changed * 2 <= old.trim().len() + new.trim().len()).then_some(sides)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::changes::diff::{Numbering, hunks};

    fn styled(old: &str, new: &str, has_style: fn(Style) -> bool) -> Vec<String> {
        let code = Code::new("a.ts", hunks(old, new, Numbering::WholeFile, 0).remove(0));
        let words = |line| code.spans(line).into_iter().filter(|span| has_style(span.style)).map(|span| span.content);
        (0..code.lines.len()).map(|line| words(line).collect()).collect()
    }

    #[test]
    fn only_the_words_that_changed_in_like_lines_are_marked() {
        let is_marked = |style: Style| [REMOVED_WORD.bg, ADDED_WORD.bg].contains(&style.bg);
        assert_eq!(styled("expect(t).toBe(120);", "// why\nexpect(t).toBe(125);", is_marked), ["120", "", "125"]);
        assert_eq!(styled("expect(t).toBe(120);", "return;", is_marked), ["", ""]);
    }

    #[test]
    fn a_keyword_inside_a_string_is_not_coloured_as_one() {
        assert_eq!(styled("", "const a = 'return';", |style| style.fg == VIOLET.fg), ["const"]);
    }
}
