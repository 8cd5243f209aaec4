//! The common forms of a `sed` script. Anything else leaves the file's new content unknown.

use crate::base::assets::short_regex;
use crate::record::shell::view::from_basic;
use crate::record::timeline::Replacement;
use regex::Regex;

const MAX_RESULT_BYTES: usize = 8 << 20;

enum Address {
    Line(usize),
    Last,
    Matching(Regex),
}

enum Action {
    Substitute { pattern: Regex, with: String, everywhere: bool },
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

fn pattern(source: &str, extended: bool) -> Option<Regex> {
    short_regex(&if extended { source.to_owned() } else { from_basic(source) }).ok()
}

fn address(script: &mut &str, extended: bool) -> Option<Option<Address>> {
    let digits = script.bytes().take_while(u8::is_ascii_digit).count();
    let (address, rest) = match script.chars().next()? {
        '$' => (Address::Last, &script[1..]),
        '/' => delimited(&script[1..], '/')
            .and_then(|(source, rest)| Some((Address::Matching(pattern(&source, extended)?), rest)))?,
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
    loop {
        script = script.trim_start_matches([';', ' ', '\n']);
        if script.is_empty() || instructions.len() > 64 {
            return script.is_empty().then_some(instructions);
        }
        let from = address(&mut script, extended)?;
        let to = match script.strip_prefix(',') {
            Some(rest) => {
                script = rest;
                Some(address(&mut script, extended)??)
            }
            None => None,
        };
        let mut chars = script.chars();
        let action = match chars.next()? {
            'd' => {
                script = chars.as_str();
                Action::Delete
            }
            's' => {
                let delimiter = chars.next()?;
                let (source, rest) = delimited(chars.as_str(), delimiter)?;
                let (with, rest) = delimited(rest, delimiter)?;
                script = rest.strip_prefix('g').unwrap_or(rest);
                Action::Substitute {
                    pattern: pattern(&source, extended)?,
                    with: template(&with),
                    everywhere: rest.starts_with('g'),
                }
            }
            verb @ ('i' | 'a') => {
                let text = chars.as_str().trim_start_matches(' ');
                let text = text.strip_prefix("\\\n").or(text.strip_prefix('\\')).unwrap_or(text);
                let text = text.replace("\\\n", "\n").replace("\\n", "\n").replace("\\t", "\t").replace("\\ ", " ");
                script = "";
                if verb == 'i' { Action::Insert(text) } else { Action::Append(text) }
            }
            _ => return None,
        };
        instructions.push(Instruction { from, to, action });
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
            let matches = |address: &Address| match address {
                Address::Line(wanted) => *wanted == number,
                Address::Last => number == last,
                Address::Matching(pattern) => pattern.is_match(text),
            };
            let was_in_range = *in_range;
            if !was_in_range && !instruction.from.as_ref().is_none_or(matches) {
                continue;
            }
            *in_range = instruction.to.as_ref().is_some_and(|to| match to {
                Address::Line(end) => number < *end,
                _ => !(was_in_range && matches(to)),
            });
            match &instruction.action {
                Action::Substitute { pattern, with, everywhere }
                    if text.len() * with.len().max(1) < MAX_RESULT_BYTES =>
                {
                    line = Some(pattern.replacen(text, usize::from(!everywhere), with.as_str()).into_owned());
                }
                Action::Substitute { .. } => return None,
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
        let (mut old, mut chars) = (String::new(), pattern.as_str().chars());
        while let Some(c) = chars.next() {
            old.push(match c {
                '\\' => chars.next().filter(char::is_ascii_punctuation)?,
                '*' | '+' | '?' | '[' | '(' | '|' | '^' | '$' | '{' => return None,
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
