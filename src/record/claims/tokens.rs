//! A sentence as classified tokens. Inline code and quotations are one token each, so their words assert nothing.

use super::lexicon::*;
use crate::record::runs::Kind;
use crate::record::runs::role::{self, Role};
use std::ops::Range;

#[derive(Debug, Clone)]
pub struct Token {
    pub classes: Classes,
    pub span: Range<usize>,
    pub number: Option<u32>,
}

impl Token {
    pub fn is(&self, classes: Classes) -> bool {
        self.classes & classes != 0
    }
}

pub fn tokens(sentence: &str) -> Vec<Token> {
    let lower = sentence.to_ascii_lowercase();
    let mut tokens: Vec<Token> = Vec::with_capacity(sentence.len() / 4);
    let mut at = 0;
    while let Some(first) = lower[at..].chars().next() {
        let rest = &lower[at..];
        if first == ' ' {
            at += 1;
            continue;
        }
        let after_space = at == 0 || lower[..at].ends_with([' ', '(']);
        let (length, classes, number) = match enclosed(rest, first, after_space) {
            Some(length) if first == '`' => {
                (length, CODE | code_subject(sentence[at..at + length].trim_matches('`')), None)
            }
            Some(length) => (length, QUOTE, None),
            None => number_at(rest).unwrap_or_else(|| word_at(rest, first, after_space)),
        };
        let span = at..at + length;
        at += length;
        match tokens.last_mut() {
            _ if classes == 0 => {}
            Some(last) if classes == WORD | UNSPACED && last.classes == classes && last.span.end == span.start => {
                last.span.end = at
            }
            _ => tokens.push(Token { classes, span, number }),
        }
    }
    tokens
}

/// The length of the inline code or quotation that opens `text`.
fn enclosed(text: &str, opener: char, after_space: bool) -> Option<usize> {
    let closer = match opener {
        '`' | '"' => opener,
        '\'' if after_space => opener,
        '“' => '”',
        '「' => '」',
        '«' => '»',
        _ => return None,
    };
    let inside = &text[opener.len_utf8()..text.floor_char_boundary(400)];
    Some(opener.len_utf8() + inside.find(closer)? + closer.len_utf8())
}

/// `48`, `1,232`, `24/24` or `389+`.
fn number_at(text: &str) -> Option<(usize, Classes, Option<u32>)> {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let mut length = Some(digits(text)).filter(|&length| length > 0)?;
    while text[length..].starts_with(',') && digits(&text[length + 1..]) == 3 && length < 12 {
        length += 4;
    }
    let written = &text[..length];
    let number: u32 = written.replace(',', "").parse().ok()?;
    let mut classes = if number == 0 { NUMBER | NONE } else { NUMBER };
    if let Some(total) =
        text[length..].strip_prefix('/').map(|rest| &rest[..digits(rest)]).filter(|total| !total.is_empty())
    {
        length += 1 + total.len();
        // "5/7 pass" says that two did not.
        classes |= if total == written { GOOD } else { BAD | STILL };
    }
    match text[length..].chars().next() {
        Some('+') => Some((length + 1, classes | ROUGHLY, Some(number))),
        Some(c) if c == '%' || unit_length(&text[length - 1..]) > 1 => None,
        _ => Some((length, classes, Some(number))),
    }
}

fn word_at(text: &str, first: char, after_space: bool) -> (usize, Classes, Option<u32>) {
    let unit = unit_length(text);
    let script = if is_unspaced(first) { UNSPACED } else { 0 };
    let (length, classes) = phrase_at(text, unit).map_or((unit, 0), |(length, classes)| (length, classes | script));
    let classes = match first {
        '、' => AND | COMMA,
        _ if classes != 0 => classes,
        ',' | '，' => COMMA,
        ';' | '；' => BUT,
        ':' | '：' | '|' | '—' | '–' | '→' | '=' => DASH,
        '-' if after_space => DASH,
        '(' | '（' | '[' => OPEN,
        ')' | '）' | ']' => CLOSE,
        _ if first.is_alphanumeric() && names_a_test(&text[..unit]) => WORD | ONE_TEST,
        _ if first.is_alphanumeric() => WORD | script,
        _ => 0,
    };
    (length, classes, None)
}

fn names_a_test(word: &str) -> bool {
    word.starts_with("test_") || word.contains("_test.") || word.contains(".test.") || word.contains(".spec.")
}

/// Inline code can be a claim's subject, if it is a command that checks or the name of a test.
fn code_subject(code: &str) -> Classes {
    if !code.contains(' ')
        && (names_a_test(crate::base::paths::name(code)) || code.starts_with("Test") || code.ends_with("Tests"))
    {
        return ONE_TEST;
    }
    let (unit, lower) = (unit_length(code), code.to_ascii_lowercase());
    let by_name = (unit > 0)
        .then(|| phrase_at(&lower, unit))
        .flatten()
        .filter(|(length, _)| !code[*length..].starts_with(['/', '(', ':']));
    let is_command = code.contains(' ') && !code.contains(['(', '{', ';', '<']);
    let steps = is_command.then(|| crate::record::shell::steps(code, "", false)).flatten().unwrap_or_default();
    let kinds = steps.iter().flat_map(|step| match role::of(step) {
        Role::Runner(tool) if tool.runner.formats => vec![LAYOUT],
        Role::Runner(tool) => vec![class_of(tool.runner.kind)],
        Role::Task(task) if task.runner.is_some() && task.kinds.is_empty() => vec![CHECKS],
        Role::Task(task) if task.runner.is_some() => task.kinds.into_iter().map(class_of).collect(),
        _ => Vec::new(),
    });
    kinds.reduce(|all, kind| all | kind).unwrap_or(by_name.map_or(0, |(_, classes)| classes & SUBJECT))
}

fn class_of(kind: Kind) -> Classes {
    match kind {
        Kind::Test => TEST,
        Kind::Build => BUILD,
        Kind::Lint => LINT,
        Kind::Typecheck => TYPECHECK,
    }
}
