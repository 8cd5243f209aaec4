//! The common forms of a `sed` script. Anything else leaves the file's new content unknown.

use crate::base::assets::short_regex;
use crate::record::shell::view::from_basic;
use crate::record::timeline::Replacement;
use regex::Regex;
use std::cell::OnceCell;

const MAX_RESULT_BYTES: usize = 8 << 20;
const MAX_INSTRUCTIONS: usize = 64;

/// Compiled only to be applied, since most scripts are only looked at.
struct Pattern {
    /// In the regex crate's notation.
    source: String,
    compiled: OnceCell<Option<Regex>>,
}

impl Pattern {
    fn new(source: String, extended: bool) -> Self {
        Self { source: if extended { source } else { from_basic(&source) }, compiled: OnceCell::new() }
    }

    /// Nothing if it is not valid.
    fn regex(&self) -> Option<&Regex> {
        self.compiled.get_or_init(|| short_regex(&self.source).ok()).as_ref()
    }
}

enum Address {
    Line(usize),
    Last,
    Matching(Pattern),
}

enum Action {
    Substitute { pattern: Pattern, with: String, everywhere: bool },
    Delete,
    Insert(String),
    Append(String),
}

struct Instruction {
    from: Option<Address>,
    to: Option<Address>,
    action: Action,
}

/// The text up to an unescaped `delimiter`, and what follows it.
fn delimited(text: &str, delimiter: char) -> Option<(String, &str)> {
    let mut part = String::new();
    let mut chars = text.chars();
    loop {
        match chars.next()? {
            c if c == delimiter => return Some((part, chars.as_str())),
            '\\' => match chars.next()? {
                next if next == delimiter => part.push(next),
                next => part.extend(['\\', next]),
            },
            c => part.push(c),
        }
    }
}

fn address(script: &mut &str, extended: bool) -> Option<Option<Address>> {
    let digits = script.bytes().take_while(u8::is_ascii_digit).count();
    let (address, rest) = match script.chars().next()? {
        '$' => (Address::Last, &script[1..]),
        '/' => delimited(&script[1..], '/')
            .map(|(source, rest)| (Address::Matching(Pattern::new(source, extended)), rest))?,
        _ if digits > 0 => (Address::Line(script[..digits].parse().ok()?), &script[digits..]),
        _ => return Some(None),
    };
    *script = rest.trim_start_matches(' ');
    Some(Some(address))
}

/// sed's replacement text in the regex crate's notation.
fn template(with: &str) -> String {
    let mut template = String::new();
    let mut chars = with.chars();
    while let Some(c) = chars.next() {
        match (c, if c == '\\' { chars.next() } else { None }) {
            ('&', _) => template.push_str("${0}"),
            ('$', _) | (_, Some('$')) => template.push_str("$$"),
            (_, Some(group @ '1'..='9')) => template.extend(['$', '{', group, '}']),
            (_, Some('n')) => template.push('\n'),
            (_, Some('t')) => template.push('\t'),
            (c, escaped) => template.push(escaped.unwrap_or(c)),
        }
    }
    template
}

fn parse(mut script: &str, extended: bool) -> Option<Vec<Instruction>> {
    let mut instructions = Vec::new();
    while instructions.len() <= MAX_INSTRUCTIONS {
        script = script.trim_start_matches([';', ' ', '\n']);
        if script.is_empty() {
            return Some(instructions);
        }
        let from = address(&mut script, extended)?;
        let mut to = None;
        if let Some(rest) = script.strip_prefix(',') {
            script = rest;
            to = Some(address(&mut script, extended)??);
        }
        let (action, rest) = action(script, extended)?;
        instructions.push(Instruction { from, to, action });
        script = rest;
    }
    None
}

/// The action that `script` opens with, and what follows it.
fn action(script: &str, extended: bool) -> Option<(Action, &str)> {
    let mut chars = script.chars();
    match chars.next()? {
        'd' => Some((Action::Delete, chars.as_str())),
        'i' => Some((Action::Insert(new_text(chars.as_str())), "")),
        'a' => Some((Action::Append(new_text(chars.as_str())), "")),
        's' => {
            let delimiter = chars.next()?;
            let (source, rest) = delimited(chars.as_str(), delimiter)?;
            let (with, flags) = delimited(rest, delimiter)?;
            let (pattern, everywhere) = (Pattern::new(source, extended), flags.starts_with('g'));
            Some((
                Action::Substitute { pattern, with: template(&with), everywhere },
                flags.strip_prefix('g').unwrap_or(flags),
            ))
        }
        _ => None,
    }
}

/// The text of an `i` or an `a`, which runs to the end of the script.
fn new_text(rest: &str) -> String {
    let text = rest.trim_start_matches(' ');
    let text = text.strip_prefix("\\\n").or(text.strip_prefix('\\')).unwrap_or(text);
    text.replace("\\\n", "\n").replace("\\n", "\n").replace("\\t", "\t").replace("\\ ", " ")
}

/// One line of the input.
struct Input<'a> {
    text: &'a str,
    number: usize,
    is_last: bool,
}

impl Address {
    /// Nothing if its pattern is not valid.
    fn matches(&self, line: &Input) -> Option<bool> {
        Some(match self {
            Self::Line(wanted) => *wanted == line.number,
            Self::Last => line.is_last,
            Self::Matching(pattern) => pattern.regex()?.is_match(line.text),
        })
    }
}

impl Instruction {
    /// `in_range` carries, from line to line, whether a range of lines has begun and not ended.
    fn selects(&self, line: &Input, in_range: &mut bool) -> Option<bool> {
        let was_in_range = *in_range;
        if let Some(from) = self.from.as_ref().filter(|_| !was_in_range)
            && !from.matches(line)?
        {
            return Some(false);
        }
        *in_range = match &self.to {
            None => false,
            Some(Address::Line(end)) => line.number < *end,
            Some(to) => !(was_in_range && to.matches(line)?),
        };
        Some(true)
    }
}

pub fn apply(script: &str, extended: bool, content: &str) -> Option<String> {
    let instructions = parse(script, extended)?;
    let mut in_range = vec![false; instructions.len()];
    let mut result = String::with_capacity(content.len());
    let last = content.lines().count();
    for (line, number) in content.lines().zip(1..) {
        let (mut line, mut appended) = (Some(line.to_owned()), String::new());
        for (instruction, in_range) in instructions.iter().zip(&mut in_range) {
            let Some(text) = &line else { break };
            if !instruction.selects(&Input { text, number, is_last: number == last }, in_range)? {
                continue;
            }
            match &instruction.action {
                Action::Substitute { with, .. } if text.len() * with.len().max(1) >= MAX_RESULT_BYTES => return None,
                Action::Substitute { pattern, with, everywhere: true } => {
                    line = Some(pattern.regex()?.replace_all(text, with).into_owned())
                }
                Action::Substitute { pattern, with, everywhere: false } => {
                    line = Some(pattern.regex()?.replace(text, with).into_owned())
                }
                Action::Delete => line = None,
                Action::Insert(text) => result.extend([text, "\n"]),
                Action::Append(text) => appended.extend([text, "\n"]),
            }
        }
        result.extend(line.iter().flat_map(|line| [line, "\n"]).chain([appended.as_str()]));
        if result.len() > MAX_RESULT_BYTES {
            return None;
        }
    }
    Some(result)
}

/// A script that only swaps plain text, which can be shown and undone without the file.
pub fn as_replacements(script: &str, extended: bool) -> Option<Vec<Replacement>> {
    let plain = |instruction: Instruction| {
        let Action::Substitute { pattern, with, .. } = instruction.action else { return None };
        let (mut old, mut chars) = (String::new(), pattern.source.chars());
        while let Some(c) = chars.next() {
            old.push(match c {
                '\\' => chars.next().filter(char::is_ascii_punctuation)?,
                '*' | '+' | '?' | '[' | '(' | ')' | '|' | '^' | '$' | '{' => return None,
                c => c,
            });
        }
        (!with.contains("${")).then(|| Replacement { old, new: with.replace("$$", "$"), everywhere: true, line: None })
    };
    parse(script, extended)?.into_iter().map(plain).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn substitutions_deletions_and_insertions_apply() {
        let sed = |script| apply(script, false, "f(1)\nb b\nc\n");
        assert_eq!(sed(r"s/f(\(.\))/\&g(\1)/; s|b|[&]|g").unwrap(), "&g(1)\n[b] [b]\nc\n");
        assert_eq!(sed("/f/,/b/d").unwrap(), "c\n");
        assert_eq!(sed(r"3i\  @skip").unwrap(), "f(1)\nb b\n  @skip\nc\n");
        assert_eq!(sed("/f/{N;d}"), None);
    }

    #[test]
    fn only_plain_text_is_a_replacement() {
        assert_eq!(as_replacements(r"s/f(\[1])/g/", false).unwrap()[0].old, "f([1])");
        assert!(as_replacements("s/f.*/g/", false).is_none());
    }
}
