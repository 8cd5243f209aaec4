//! A message's Markdown as rows.

use super::row::{Row, Spans, columns, printable};
use super::theme::{ACCENT, BOLD, FAINT, GREEN, PLAIN, TEAL, span};
use crate::base::text::{MASK, clean, safe};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use ratatui::style::Style;

/// Lists and quotes that are nested deeper are indented no further.
const MAX_DEPTH: usize = 8;
/// A wider cell is not padded to, so that one long cell doesn't fold every row of its table.
const MAX_CELL_WIDTH: usize = 40;
const RULE_WIDTH: usize = 24;

/// `text` is as the transcript has it. `base` is the style of plain words.
pub fn rows(text: &str, base: Style) -> Vec<Row> {
    let mut writer = Writer { styles: vec![base], ..Writer::default() };
    let text = with_masks_kept(text);
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    Parser::new_ext(&text, options).for_each(|event| writer.take(event));
    writer.end_line();
    writer.rows
}

/// Markdown would take two masks for emphasis and drop them, so they become stars that mean nothing to it.
fn with_masks_kept(text: &str) -> String {
    let masked = safe(text);
    let had_secret = masked.matches(MASK).count() > text.matches(MASK).count();
    if had_secret { masked.replace(MASK, "∗∗∗") } else { masked }
}

/// What a row is inside of.
enum Container {
    Quote,
    CodeBlock,
    /// Its marker is shown on its first row only.
    Item {
        marker: String,
        is_marked: bool,
    },
}

#[derive(Default)]
struct Writer {
    rows: Vec<Row>,
    line: Spans,
    styles: Vec<Style>,
    containers: Vec<Container>,
    /// For each open list, its next number if it is numbered.
    lists: Vec<Option<u64>>,
    links: Vec<String>,
    table: Vec<Vec<Spans>>,
}

impl Writer {
    fn take(&mut self, event: Event) {
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::Code(code) => self.write(&code, TEAL),
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.write(&text, PLAIN),
            // People and agents break a line to have it broken.
            Event::SoftBreak | Event::HardBreak => self.end_line(),
            Event::TaskListMarker(true) => self.write("[x] ", GREEN),
            Event::TaskListMarker(false) => self.write("[ ] ", PLAIN),
            Event::Rule => {
                self.start_block();
                self.write(&"─".repeat(RULE_WIDTH), FAINT);
            }
            _ => {}
        }
    }

    fn start(&mut self, tag: Tag) {
        if is_block(tag.to_end()) {
            self.start_block();
        }
        self.styles.push(self.style().patch(style_of(&tag)));
        match tag {
            Tag::BlockQuote(_) => self.containers.push(Container::Quote),
            Tag::CodeBlock(_) => self.containers.push(Container::CodeBlock),
            Tag::List(first_number) => self.lists.push(first_number),
            Tag::Item => self.start_item(),
            Tag::Link { dest_url, .. } => self.links.push(dest_url.into_string()),
            Tag::TableHead | Tag::TableRow => self.table.push(Vec::new()),
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        self.styles.pop();
        if is_block(tag) || tag == TagEnd::Item {
            self.end_line();
        }
        match tag {
            TagEnd::BlockQuote(_) | TagEnd::CodeBlock | TagEnd::Item => drop(self.containers.pop()),
            TagEnd::List(_) => drop(self.lists.pop()),
            TagEnd::Link => self.end_link(),
            TagEnd::TableCell => {
                if let Some(row) = self.table.last_mut() {
                    row.push(std::mem::take(&mut self.line));
                }
            }
            TagEnd::Table => self.end_table(),
            _ => {}
        }
    }

    fn style(&self) -> Style {
        self.styles.last().copied().unwrap_or_default()
    }

    fn write(&mut self, text: &str, style: Style) {
        // An entity such as `&#27;` has only now become a character.
        for (index, piece) in clean(text).split('\n').enumerate() {
            if index > 0 {
                self.push_line();
            }
            if !piece.is_empty() {
                self.line.push(span(printable(piece), self.style().patch(style)));
            }
        }
    }

    /// Blocks are set apart by a blank row, except in lists.
    fn start_block(&mut self) {
        self.end_line();
        if self.containers.is_empty() && !self.rows.is_empty() {
            self.rows.push(Row::blank());
        }
    }

    fn start_item(&mut self) {
        self.end_line();
        let marker = match self.lists.last_mut() {
            Some(Some(number)) => format!("{}. ", std::mem::replace(number, number.saturating_add(1))),
            _ => "• ".to_owned(),
        };
        self.containers.push(Container::Item { marker, is_marked: false });
    }

    fn end_link(&mut self) {
        let Some(address) = self.links.pop() else { return };
        if address.contains("://") && self.line.last().is_none_or(|words| words.content != address) {
            self.write(&format!(" ({address})"), FAINT);
        }
    }

    fn end_table(&mut self) {
        let (table, mut widths) = (std::mem::take(&mut self.table), Vec::new());
        for cells in &table {
            widths.resize(widths.len().max(cells.len()), 0);
            for (width, cell) in widths.iter_mut().zip(cells) {
                *width = columns(cell).min(MAX_CELL_WIDTH).max(*width);
            }
        }
        for cells in table {
            let mut gap = None;
            for (cell, width) in cells.into_iter().zip(&widths) {
                self.line.extend(
                    gap.replace(span(format!("{} │ ", " ".repeat(width.saturating_sub(columns(&cell)))), FAINT)),
                );
                self.line.extend(cell);
            }
            self.end_line();
        }
    }

    fn end_line(&mut self) {
        if !self.line.is_empty() {
            self.push_line();
        }
    }

    fn push_line(&mut self) {
        let mut row = Row::new(std::mem::take(&mut self.line));
        for container in self.containers.iter_mut().take(MAX_DEPTH).rev() {
            row = match container {
                Container::Quote => row.after("│ ", FAINT),
                Container::CodeBlock => row.after("  ", PLAIN),
                Container::Item { marker, is_marked: true } => row.after(" ".repeat(marker.chars().count()), PLAIN),
                Container::Item { marker, is_marked } => {
                    *is_marked = true;
                    row.after(marker.as_str(), FAINT)
                }
            };
        }
        self.rows.push(row);
    }
}

fn is_block(tag: TagEnd) -> bool {
    use TagEnd::{BlockQuote, CodeBlock, Heading, HtmlBlock, List, Paragraph, Table};
    matches!(tag, Paragraph | Heading(_) | BlockQuote(_) | CodeBlock | HtmlBlock | List(_) | Table)
}

fn style_of(tag: &Tag) -> Style {
    match tag {
        Tag::Heading { .. } => BOLD.underlined(),
        Tag::Strong | Tag::TableHead => BOLD,
        Tag::Emphasis => PLAIN.italic(),
        Tag::Strikethrough => PLAIN.crossed_out(),
        Tag::CodeBlock(_) => TEAL,
        Tag::Link { .. } => ACCENT,
        _ => PLAIN,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str) -> Vec<String> {
        rows(text, PLAIN).iter().flat_map(|row| row.lines(30, None)).map(|line| line.to_string()).collect()
    }

    #[test]
    fn marks_become_layout() {
        let text = "## Done\n1. **All** `9` pass\n   - a long line that must be folded\n\n```sh\nmake\n```\n> so";
        let expected =
            ["Done", "", "1. All 9 pass", "   • a long line that must be", "     folded", "", "  make", "", "│ so"];
        assert_eq!(shown(text), expected);
    }

    #[test]
    fn two_masks_are_no_emphasis() {
        let plain: String = rows("DB_PASSWORD=hunter2x,API_TOKEN=hunter3y now", PLAIN).iter().map(Row::plain).collect();
        assert!(plain.contains("∗∗∗") && !plain.contains("hunter"), "{plain}");
        assert_eq!(shown("***Done***"), ["Done"]);
    }

    #[test]
    fn a_table_lines_up_by_columns() {
        assert_eq!(shown("| a | b |\n|-|-|\n| テスト | ok |"), ["a      │ b", "テスト │ ok"]);
    }

    #[test]
    fn an_entity_cannot_bring_an_escape_back() {
        let plain: String = rows("a&#27;[31mb&#x202e;c", PLAIN).iter().map(Row::plain).collect();
        assert!(!plain.contains(['\x1b', '\u{202e}']) && plain.ends_with("bc"), "{plain:?}");
    }
}
