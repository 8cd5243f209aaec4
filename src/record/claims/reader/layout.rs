//! Splits Markdown into sentences, each with what stands round it.
//!
//! A claim's id hashes its text, so where a sentence begins and ends must not change.

use super::lexicon::ends_with_abbreviation;
use super::tokens::MAX_QUOTATION_BYTES;
use super::units::is_unspaced;
use crate::base::text::{places_of, whole_lines};
use std::ops::Range;

/// A longer "sentence" is data, not prose.
pub const MAX_SENTENCE_BYTES: usize = 2000;
/// A longer line introduces nothing.
const MAX_HEADING_BYTES: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Style {
    #[default]
    Prose,
    Item,
    /// A list item that opens with a tick or a link.
    TickedItem,
    UntickedItem,
    TableHeader,
    TableRow,
    Quoted,
    /// A line of the code block that opens at this offset.
    Fenced(usize),
}

/// What introduces a line.
#[derive(Debug, Clone, Copy, Default)]
pub struct Headings<'a> {
    /// The last sentence of the heading or lead-in line over its list, table, code block or paragraph.
    pub nearest: Option<&'a str>,
    /// The `#` heading that it is under.
    pub section: Option<&'a str>,
    /// The header row of its table.
    pub columns: Option<&'a str>,
}

/// A sentence in its place.
#[derive(Debug, Clone, Copy)]
pub struct Passage<'a> {
    pub text: &'a str,
    pub style: Style,
    pub headings: Headings<'a>,
    pub previous: Option<&'a str>,
    pub next: Option<&'a str>,
}

impl<'a> Passage<'a> {
    /// What it states. "All tests pass — shall I commit?" states something up to its dash.
    pub fn statement(&self) -> Option<&'a str> {
        let is_question = self.text.trim_end_matches(['*', ')']).ends_with(['?', '？']);
        if is_question { self.text.rsplit_once(" — ").map(|(statement, _)| statement) } else { Some(self.text) }
    }

    pub fn is_too_long(&self) -> bool {
        self.text.len() > MAX_SENTENCE_BYTES
    }
}

pub fn passages(message: &str) -> Vec<Passage<'_>> {
    let mut passages: Vec<Passage> = Vec::new();
    for Block { span, style, headings } in blocks(message) {
        for_each_sentence(&message[span], |text| {
            let mut passage = Passage { text, style, headings, previous: None, next: None };
            if let Some(previous) = passages.last_mut() {
                previous.next = Some(text).filter(|_| !passage.is_too_long());
                passage.previous = Some(previous.text).filter(|_| !previous.is_too_long());
            }
            passages.push(passage);
        });
    }
    passages
}

/// A paragraph, a list item, or one line of anything else, without its bullet.
struct Block<'a> {
    span: Range<usize>,
    style: Style,
    headings: Headings<'a>,
}

fn blocks(message: &str) -> Vec<Block<'_>> {
    let mut reader = BlockReader::default();
    let mut start = 0;
    let mut lines = whole_lines(message).peekable();
    while let Some(whole) = lines.next() {
        let (unindented, text) = (whole.trim_start(), whole.trim());
        let indent = whole.len() - unindented.len();
        let line = Line {
            text,
            end: start + indent + text.len(),
            indent,
            is_table_header: text.starts_with('|') && lines.peek().is_some_and(|next| is_table_rule(next)),
        };
        reader.read(&line);
        start += whole.len();
    }
    reader.blocks
}

struct Line<'a> {
    text: &'a str,
    /// Where `text` ends in the message.
    end: usize,
    indent: usize,
    is_table_header: bool,
}

#[derive(Default)]
struct BlockReader<'a> {
    blocks: Vec<Block<'a>>,
    headings: Headings<'a>,
    /// The item that introduces those indented under it, with its own indent.
    parent_item: Option<(&'a str, usize)>,
    /// Where the code block that we are in opens.
    fence: Option<usize>,
    /// The last line stopped in mid-sentence.
    is_unfinished: bool,
}

impl<'a> BlockReader<'a> {
    fn read(&mut self, line: &Line<'a>) {
        let was_unfinished = std::mem::take(&mut self.is_unfinished);
        let text = line.text;
        if text.starts_with("```") || text.starts_with("~~~") {
            self.fence = if self.fence.is_some() { None } else { Some(line.end) };
        } else if let Some(fence) = self.fence {
            self.add(line, text, Style::Fenced(fence));
        } else if text.starts_with('>') {
            self.add(line, text.trim_start_matches(['>', ' ']), Style::Quoted);
        } else if line.is_table_header {
            self.add(line, text, Style::TableHeader);
            self.headings.columns = Some(text).filter(|text| text.len() <= MAX_SENTENCE_BYTES);
        } else if text.starts_with('|') {
            self.add(line, text, Style::TableRow);
        } else if let Some(body) = list_item(text) {
            self.read_item(line, body);
        } else if !text.is_empty() {
            self.read_prose(line, was_unfinished);
        }
    }

    fn read_item(&mut self, line: &Line<'a>, body: &'a str) {
        let style = match body {
            _ if body.starts_with("[ ]") => Style::UntickedItem,
            _ if body.starts_with(['[', '✅']) => Style::TickedItem,
            _ => Style::Item,
        };
        self.headings.columns = None;
        self.parent_item = self.parent_item.filter(|(_, indent)| line.indent > *indent);
        let of_list = self.headings.nearest;
        self.headings.nearest = self.parent_item.map(|(parent, _)| parent).or(of_list);
        self.add(line, body.strip_prefix("[x]").unwrap_or(body), style);
        self.headings.nearest = of_list;
        if let Some(heading) = as_heading(body).filter(|_| ends_with_colon(body)) {
            self.parent_item = Some((heading, line.indent));
        }
        self.is_unfinished = style != Style::UntickedItem && stops_in_mid_sentence(line.text);
    }

    fn read_prose(&mut self, line: &Line<'a>, was_unfinished: bool) {
        let body = line.text.trim_start_matches(['#', ' ']);
        let is_section = line.text.starts_with('#');
        self.is_unfinished = !is_section && stops_in_mid_sentence(line.text);
        self.headings.columns = None;
        // A wrapped line goes on in lower case.
        if let Some(block) = self.blocks.last_mut().filter(|_| was_unfinished && body.starts_with(char::is_lowercase)) {
            block.span.end = line.end;
            if block.style != Style::Prose {
                return;
            }
        } else {
            if is_section {
                self.headings = Headings::default();
            }
            // A lead-in governs its list, and not the paragraph after that.
            if self.blocks.last().is_some_and(|block| block.style != Style::Prose) {
                self.headings.nearest = None;
            }
            let style = if body.starts_with("[ ]") { Style::UntickedItem } else { Style::Prose };
            self.add(line, body.strip_prefix("[x]").unwrap_or(body), style);
        }
        self.parent_item = None;
        self.headings.nearest = as_heading(line.text);
        if is_section {
            self.headings.section = self.headings.nearest;
        }
    }

    /// `body` is the end of `line`.
    fn add(&mut self, line: &Line, body: &str, style: Style) {
        if !body.is_empty() && !is_table_rule(body) {
            self.blocks.push(Block { span: line.end - body.len()..line.end, style, headings: self.headings });
        }
    }
}

fn is_table_rule(line: &str) -> bool {
    !line.contains(char::is_alphanumeric) && line.contains("--")
}

fn stops_in_mid_sentence(line: &str) -> bool {
    line.ends_with(|c: char| c == ',' || (c.is_alphabetic() && !is_unspaced(c)))
}

fn list_item(line: &str) -> Option<&str> {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let bullets: &[char] = if after_number.len() < line.len() { &['.', ')'] } else { &['-', '*', '+', '•'] };
    after_number.strip_prefix(bullets)?.strip_prefix(' ').map(str::trim_start)
}

fn ends_with_colon(line: &str) -> bool {
    line.trim_end_matches('*').ends_with([':', '：'])
}

/// The last sentence of a line that introduces what follows.
fn as_heading(line: &str) -> Option<&str> {
    let is_bold = line.starts_with("**") && line.ends_with("**");
    if !(line.starts_with('#') || is_bold || ends_with_colon(line)) {
        return None;
    }
    let mut last = None;
    for_each_sentence(line, |sentence| last = Some(sentence));
    last.filter(|sentence| sentence.len() < MAX_HEADING_BYTES)
}

/// Each with its place. Looking at bytes first saves decoding every character.
fn stops_and_quotes(block: &str) -> impl Iterator<Item = (usize, &str)> {
    // 0xE3 and 0xEF are the bytes that open the wide stops.
    places_of(block, *b".!?`\"\xe3\xef").filter_map(|at| {
        let sign = block[at..].chars().next().filter(|sign| sign.is_ascii() || matches!(sign, '。' | '！' | '？'))?;
        Some((at, &block[at..at + sign.len_utf8()]))
    })
}

fn for_each_sentence<'a>(block: &'a str, mut visit: impl FnMut(&'a str)) {
    let mut visit_unless_blank = |text: &'a str| Some(text.trim()).filter(|text| !text.is_empty()).map(&mut visit);
    let mut start = 0;
    let mut open_quotation = None;
    for (at, sign) in stops_and_quotes(block) {
        let (before, after) = (&block[..at], &block[at + sign.len()..]);
        if open_quotation.is_some() {
            open_quotation = open_quotation.filter(|opener| *opener != sign);
        } else if matches!(sign, "`" | "\"") {
            let near = &after[..after.floor_char_boundary(MAX_QUOTATION_BYTES)];
            open_quotation = near.as_bytes().contains(&sign.as_bytes()[0]).then_some(sign);
        } else {
            let after_emphasis = after.trim_start_matches(['*', '_']);
            let is_full_width = !sign.is_ascii();
            if is_full_width || (after_emphasis.starts_with([' ', '\n']) && !ends_with_abbreviation(before)) {
                let end = block.len() - after_emphasis.len();
                visit_unless_blank(&block[start..end]);
                start = end;
            }
        }
    }
    visit_unless_blank(&block[start..]);
}
