//! Transcript text on its way out: cleaned, masked and cut, in that order.

mod hints;
mod mask;
mod phrases;
mod places;
mod sieve;
mod writer;

pub use hints::HintFinder;
use itertools::Itertools;
pub use mask::{MASK, Masker, is_secret_name, mask, prepare_masking};
pub use phrases::{Found, PhraseFinder};
pub use places::{places_marked, places_of};
use std::borrow::Cow;
use textwrap::WordSeparator;
use textwrap::core::Word;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};
pub use writer::Masked;

/// Removes escape sequences, control characters and bidi overrides. Newlines and tabs stay.
pub fn clean(text: &str) -> Cow<'_, str> {
    let Some(first) = first_control(text) else { return Cow::Borrowed(text) };
    let (mut cleaned, mut rest, mut next) = (String::with_capacity(text.len()), text, Some(first));
    while let Some(line) = next.map(|at| line_range(rest, at)) {
        cleaned.push_str(&rest[..line.start]);
        // A carriage return redraws the line; showing each state as a line keeps all that was printed.
        for piece in anstream::adapter::strip_str(rest[line.clone()].trim_end_matches('\r')) {
            match first_control(piece) {
                None => cleaned.push_str(piece),
                _ => {
                    cleaned.extend(piece.chars().map(|c| if c == '\r' { '\n' } else { c }).filter(|&c| !is_control(c)))
                }
            }
        }
        rest = &rest[line.end..];
        next = first_control(rest);
    }
    Cow::Owned(cleaned + rest)
}

fn first_control(text: &str) -> Option<usize> {
    const OPENING_WIDE_CONTROLS: [u8; 3] = [0xc2, 0xd8, 0xe2];
    let mut suspects = places_marked(text, |block| {
        block.within(0..=0x1f) & !block.any_of(*b"\n\t") | block.any_of([0x7f]) | block.any_of(OPENING_WIDE_CONTROLS)
    });
    suspects.find(|&at| text[at..].starts_with(is_control))
}

fn is_control(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t')
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text that may be shown or stored.
pub fn safe(text: &str) -> String {
    mask(&clean(text)).into_owned()
}

/// Safe text on one line of at most `width` columns.
pub fn one_line(text: &str, width: usize) -> String {
    let safe = safe(text);
    let words: Vec<_> = safe.split_whitespace().take(width).collect();
    cut(&words.join(" "), width).into_owned()
}

/// The same, but a longer text loses its middle and keeps its last few words.
pub fn both_ends(text: &str, width: usize) -> String {
    let whole = one_line(text, usize::MAX);
    if whole.width() <= width {
        return whole;
    }
    let last_words =
        whole.rmatch_indices(' ').map(|(at, _)| &whole[at..]).take_while(|end| end.width() <= width * 2 / 5);
    let end = last_words.last().unwrap_or_default();
    format!("{}{end}", cut(&whole[..whole.len() - end.len()], width - end.width()))
}

/// Cuts text that is already safe to `width` columns.
pub fn cut(text: &str, width: usize) -> Cow<'_, str> {
    let (mut used, mut fits) = (0, 0);
    for (index, c) in text.char_indices() {
        if used < width {
            fits = index;
        }
        used += c.width().unwrap_or(0);
        if used > width {
            return if width == 0 { Cow::Borrowed("") } else { Cow::Owned(format!("{}…", &text[..fits])) };
        }
    }
    Cow::Borrowed(text)
}

/// Breaks safe text into lines of at most `width` columns, each after `indent`. Runs of white space become one space.
/// Japanese breaks between characters, and a word that is too long for a line is split.
pub fn wrap(text: &str, indent: &str, width: usize) -> Vec<String> {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if words.is_empty() {
        return Vec::new();
    }
    // Unicode would also break inside `src/cart.py`, which then can't be copied or clicked.
    let has_wide_text = words.chars().any(|c| c.width() == Some(2) && !is_hangul(c));
    let separator = if has_wide_text { WordSeparator::Custom(unicode_words) } else { WordSeparator::AsciiSpace };
    let options = textwrap::Options::new(width)
        .initial_indent(indent)
        .subsequent_indent(indent)
        .word_separator(separator)
        .word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&words, options).into_iter().map(Cow::into_owned).collect()
}

/// The pieces between the places where Unicode lets a line break, other than after a hyphen.
fn unicode_words(line: &str) -> Box<dyn Iterator<Item = Word<'_>> + '_> {
    let breaks = unicode_linebreak::linebreaks(line).map(|(end, _)| end);
    let ends = breaks.filter(|&end| end == line.len() || !line[..end].ends_with('-'));
    Box::new([0].into_iter().chain(ends).tuple_windows().map(|(start, end)| Word::from(&line[start..end])))
}

/// Korean has spaces, and reads best when broken at them.
fn is_hangul(c: char) -> bool {
    ('가'..='힣').contains(&c)
}

/// The whole line that holds the byte at `offset`.
pub fn line_at(text: &str, offset: usize) -> &str {
    let range = line_range(text, offset);
    &text[range]
}

pub fn line_range(text: &str, offset: usize) -> std::ops::Range<usize> {
    let (before, after) = text.as_bytes().split_at(offset.min(text.len()));
    let start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
    start..before.len() + memchr::memchr(b'\n', after).unwrap_or(after.len())
}

/// How many lines come before the byte at `offset`.
pub fn line_index(text: &str, offset: usize) -> usize {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count()
}

/// `str::split_inclusive('\n')` with a vector search, which is several times as fast on real output.
#[inline]
pub fn whole_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    let (mut newlines, mut start) = (places_of(text, [b'\n']), 0);
    std::iter::from_fn(move || {
        let line = &text[start..newlines.next().map_or(text.len(), |newline| newline + 1)];
        start += line.len();
        Some(line).filter(|line| !line.is_empty())
    })
}

/// The same, and quicker where a line has thousands of bytes.
pub fn long_lines(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let line;
        (line, text) = text.split_at(memchr::memchr(b'\n', text.as_bytes()).map_or(text.len(), |newline| newline + 1));
        Some(line).filter(|line| !line.is_empty())
    })
}

/// `str::lines`, likewise.
#[inline]
pub fn lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    whole_lines(text).map(|line| line.strip_suffix('\n').map_or(line, |line| line.strip_suffix('\r').unwrap_or(line)))
}

pub fn line_count(text: &str) -> usize {
    line_index(text, text.len()) + usize::from(!text.is_empty() && !text.ends_with('\n'))
}

/// `str::find` for a mark that most texts lack, and without its costly set-up.
#[inline]
pub fn find(text: &str, mark: &str) -> Option<usize> {
    /// Up to this length, `contains` is a vector search with no set-up at all.
    const SHORT_MARK_BYTES: usize = 32;
    let may_be_there = mark.len() > SHORT_MARK_BYTES || text.contains(mark);
    may_be_there.then(|| memchr::memmem::find(text.as_bytes(), mark.as_bytes()))?
}

/// `str::split_once`, likewise.
#[inline]
pub fn split_once<'a>(text: &'a str, mark: &str) -> Option<(&'a str, &'a str)> {
    find(text, mark).map(|at| (&text[..at], &text[at + mark.len()..]))
}

/// `str::trim`, and quicker on indented code.
#[inline]
pub fn trim(text: &str) -> &str {
    text.trim_ascii().trim()
}

/// The runs of letters, digits and underscores.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let is_divider = |c: char| !c.is_alphanumeric() && c != '_';
    let (mut dividers, mut start) = (places_marked(text, |block| !block.word_letters() & !block.continuations()), 0);
    std::iter::from_fn(move || {
        while start < text.len() {
            let end = dividers.find(|&at| text.as_bytes()[at].is_ascii() || text[at..].starts_with(is_divider));
            let (word_start, end) = (start, end.unwrap_or(text.len()));
            start = text.ceil_char_boundary(end + 1);
            if end > word_start {
                return Some(&text[word_start..end]);
            }
        }
        None
    })
}

/// The text between the first `open` and the `close` after it.
pub fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    let rest = &text[find(text, open)? + open.len()..];
    Some(&rest[..find(rest, close)?])
}

/// The integer that follows the first `label`.
pub fn number_after(text: &str, label: &str) -> Option<i32> {
    let rest = split_once(text, label)?.1.trim_start();
    let end = rest.find(|c: char| !c.is_ascii_digit() && c != '-').unwrap_or(rest.len());
    rest[..end].parse().ok()
}

/// Whether `word` stands in `text` with no letter, digit or underscore touching it.
pub fn has_word(text: &str, word: &str) -> bool {
    let joins = |c: char| c.is_ascii_alphanumeric() || c == '_';
    !word.is_empty()
        && find(text, word).is_some()
        && memchr::memmem::find_iter(text.as_bytes(), word)
            .any(|at| !text[..at].ends_with(joins) && !text[at + word.len()..].starts_with(joins))
}

pub fn plural(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A hash that never changes between releases, since ids are stored by users. It is 64-bit FNV-1a.
pub fn stable_hash(parts: &[&str]) -> u64 {
    let bytes = parts.iter().flat_map(|part| part.bytes().chain([0]));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_steers_a_terminal_survives() {
        let hostile = "\x1b[31mred\x1b[0m\x1b]52;c;aGk=\x07 \u{202e}txet\u{9b}\x08\tend\r\nnext\rover";
        assert_eq!(clean(hostile), "red txet\tend\nnext\nover");
        assert_eq!(clean("\x1b]0;never closed\n3 failed"), "\n3 failed");
    }

    #[test]
    fn a_secret_is_masked_before_the_cut_and_after_the_cleaning() {
        assert_eq!(one_line("x ghp_0123\x1b[0m456789abcdefABCD and more", 12), "x *** and m…");
    }

    #[test]
    fn cutting_counts_columns() {
        assert_eq!(cut("テスト成功", 6), "テス…");
        assert_eq!(cut("テスト", 6), "テスト");
        assert_eq!(both_ends("pytest -k 'テスト or slow or flaky' | tail -3", 26), "pytest -k 'テス… | tail -3");
    }

    #[test]
    fn wrapping_breaks_japanese_anywhere_and_the_rest_at_spaces() {
        assert_eq!(wrap("テストは全て成功しました。", "  ", 12), ["  テストは全", "  て成功しま", "  した。"]);
        assert_eq!(wrap("see  src/cart-total.py\nnow", "", 18), ["see", "src/cart-total.py", "now"]);
        assert_eq!(wrap("모든 테스트가 통과했습니다", "", 16), ["모든 테스트가", "통과했습니다"]);
        assert!(wrap(" ", "  ", 12).is_empty());
    }

    #[test]
    fn lines_are_those_of_the_standard_library() {
        for text in ["", "\n", "a", "a\r\n\nü\n", "a\rb\r"] {
            assert!(lines(text).eq(text.lines()) && whole_lines(text).eq(text.split_inclusive('\n')), "{text:?}");
        }
    }

    #[test]
    fn the_id_hash_is_pinned() {
        assert_eq!(stable_hash(&["a"]), 0x089b_e207_b544_f1e4);
    }
}
