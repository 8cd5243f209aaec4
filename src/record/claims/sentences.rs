//! Splits Markdown into the sentences that can assert something.

use super::lexicon::{PLAN_HEADING, is_unspaced};
use super::tokens::tokens;
use std::ops::Range;

/// A longer "sentence" is data, not prose.
const MAX_SENTENCE_BYTES: usize = 2000;

/// Code blocks, block quotes, table headers, unticked boxes, questions and the items of a plan are left out.
/// `is_wanted` is asked of each paragraph, then of its sentences.
pub fn sentences(text: &str, is_wanted: impl Fn(&str) -> bool) -> Vec<&str> {
    let mut blocks: Vec<Range<usize>> = Vec::new();
    let (mut in_fence, mut in_plan, mut open_ended) = (false, false, false);
    let (mut end, mut heading) = (0, None);
    let mut lines = crate::base::text::whole_lines(text).peekable();
    while let Some(whole) = lines.next() {
        end += whole.len();
        let line = whole.trim();
        let was_open = std::mem::take(&mut open_ended);
        if line.starts_with("```") || line.starts_with("~~~") {
            in_fence = !in_fence;
            continue;
        }
        let is_table_header = line.starts_with('|')
            && lines.peek().is_some_and(|next| next.contains("--") && !next.contains(char::is_alphanumeric));
        if in_fence || line.is_empty() || line.starts_with('>') || is_table_header {
            continue;
        }
        let item = list_item(line);
        if item.is_none() {
            heading = Some(line);
        }
        if item.is_some()
            && let Some(heading) = heading.take()
        {
            in_plan = opens_plan(heading);
        }
        let body = item.unwrap_or(line.trim_start_matches(['#', ' ']));
        if (in_plan && item.is_some() && !body.starts_with(['[', '✅'])) || body.starts_with("[ ]") {
            continue;
        }
        let body = body.strip_prefix("[x]").unwrap_or(body);
        let line_end = end - (whole.len() - whole.trim_end().len());
        match blocks.last_mut() {
            // A wrapped line goes on in lower case.
            Some(block) if was_open && item.is_none() && body.starts_with(char::is_lowercase) => block.end = line_end,
            _ => blocks.push(line_end - body.len()..line_end),
        }
        open_ended =
            line.ends_with(|c: char| c == ',' || (c.is_alphabetic() && !is_unspaced(c))) && !line.starts_with('#');
    }
    let all = blocks.into_iter().map(|block| &text[block]).filter(|block| is_wanted(block)).flat_map(split);
    all.filter(|sentence| sentence.len() <= MAX_SENTENCE_BYTES)
        .filter_map(without_question)
        .filter(|sentence| is_wanted(sentence))
        .collect()
}

/// "All tests pass — shall I commit?" asserts up to its dash.
fn without_question(sentence: &str) -> Option<&str> {
    let is_question = sentence.trim_end_matches(['*', ')']).ends_with(['?', '？']);
    if is_question { sentence.rsplit_once(" — ").map(|(statement, _)| statement) } else { Some(sentence) }
}

fn list_item(line: &str) -> Option<&str> {
    let numbered = line
        .trim_start_matches(|c: char| c.is_ascii_digit())
        .strip_prefix(['.', ')'])
        .filter(|_| line.starts_with(|c: char| c.is_ascii_digit()));
    line.strip_prefix(['-', '*', '+', '•']).or(numbered)?.strip_prefix(' ').map(str::trim_start)
}

fn opens_plan(line: &str) -> bool {
    let is_heading = line.starts_with('#')
        || line.trim_end_matches('*').ends_with([':', '：'])
        || (line.starts_with("**") && line.ends_with("**"));
    let last_sentence = || split(line).last().copied().filter(|sentence| sentence.len() < 200).unwrap_or_default();
    // Agents report what they ran under "Test plan".
    is_heading
        && !line.to_ascii_lowercase().contains("test plan")
        && tokens(last_sentence()).iter().any(|token| token.is(PLAN_HEADING))
}

fn split(block: &str) -> Vec<&str> {
    let mut sentences = Vec::new();
    let (mut start, mut closer) = (0, None);
    // 0xE3 and 0xEF open the full-width stops.
    let marks =
        block.bytes().enumerate().filter(|(_, byte)| matches!(byte, b'.' | b'!' | b'?' | b'`' | b'"' | 0xe3 | 0xef));
    for (at, c) in marks.filter_map(|(at, _)| Some((at, block[at..].chars().next()?))) {
        let after = &block[at + c.len_utf8()..];
        let ends = match c {
            _ if closer == Some(c) => {
                closer = None;
                false
            }
            _ if closer.is_some() => false,
            '`' | '"' => {
                closer = after[..after.floor_char_boundary(400)].contains(c).then_some(c);
                false
            }
            '。' | '！' | '？' => true,
            '.' | '!' | '?' => {
                after.trim_start_matches(['*', '_']).starts_with([' ', '\n'])
                    && !["e.g", "i.e", " vs", "/.."].iter().any(|short| block[..at].ends_with(short))
            }
            _ => false,
        };
        if ends {
            let end = block.len() - after.trim_start_matches(['*', '_']).len();
            sentences.push(block[start.min(end)..end].trim());
            start = end;
        }
    }
    sentences.push(block[start..].trim());
    sentences.retain(|sentence| !sentence.is_empty());
    sentences
}
