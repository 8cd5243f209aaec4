//! Finds the value that a secret's name is given, in a shell, a settings file, code or an address.

use super::name::{Secrecy, is_in_capitals, is_secret_name, secrecy};
use super::value;
use std::ops::Range;

/// A value is read this far to judge it, which keeps time linear. A secret is then masked to its end.
const JUDGED_BYTES: usize = 256;
/// How far before a name to look for the start of its line.
const LONGEST_LEAD: usize = 120;
const SHORTEST_LITERAL: usize = 3;
const SHORTEST_SECRET: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Link {
    /// `NAME=value`, `--name value`, `?name=value`, `Name: Bearer value`. What follows is never code.
    Literal,
    /// `name: value` or `name=value`: a setting, or a field or argument in code.
    Pair,
    /// `name = value`: code, or an INI file.
    Equals,
    /// `name value`, `| name | value |`, `("NAME", "value")`, `name == "value"`: mostly no assignment at all.
    Beside,
}

/// A value as it stands in the text.
struct Given<'a> {
    link: Link,
    /// `"`, `'` or a backtick, with the backslashes before it. Empty for a bare value.
    quote: &'a str,
    /// The text from the value's first character on.
    rest: &'a str,
}

pub fn secret_given_to(text: &str, name: Range<usize>) -> Option<Range<usize>> {
    let (before, after) = (&text[..name.start], &text[name.end..]);
    let name = &text[name];
    let given = Given::read(before, name, after)?;
    let secrecy = secrecy(name)?;
    let value = given.value_within(JUDGED_BYTES);
    let start = text.len() - given.rest.len();
    given.is_secret(value, secrecy, name, before).then(|| start..start + given.value_within(usize::MAX).len())
}

impl<'a> Given<'a> {
    fn read(before: &str, name: &str, after: &'a str) -> Option<Self> {
        let (mut link, rest) = link_after(before, name, after).or_else(|| value_beside(after))?;
        let rest = after_block_mark(rest.trim_start_matches([' ', '\t']));
        let rest = rest.strip_prefix('b').filter(|bytes| bytes.starts_with(['"', '\''])).unwrap_or(rest);
        let (quote, mut rest) = split_quote(rest);
        if let Some(credential) = value::after_scheme(rest).filter(|_| name.to_ascii_lowercase().contains("auth")) {
            (link, rest) = (Link::Literal, credential);
        }
        // After `"password: "` in code, the quote closes a string.
        let closes_string = !quote.is_empty() && rest.starts_with([' ', ',', ')', ';', '\n']);
        (!closes_string).then_some(Self { link, quote, rest })
    }

    fn value_within(&self, limit: usize) -> &'a str {
        let rest = &self.rest[..self.rest.floor_char_boundary(limit)];
        if self.quote.is_empty() { bare_value(rest) } else { quoted_value(rest, self.quote) }
    }

    fn is_secret(&self, value: &str, secrecy: Secrecy, name: &str, before: &str) -> bool {
        let is_bare = self.quote.is_empty();
        let may_be_code = is_bare && self.link != Link::Literal;
        if value::is_placeholder(value) || (may_be_code && value::is_expression(value)) {
            return false;
        }
        if self.link == Link::Beside {
            let is_telling = secrecy == Secrecy::Certain || (is_in_capitals(name) && name.ends_with("_KEY"));
            let is_other_name = value::is_path(value) || value::is_snake_case(value);
            return is_telling && !is_other_name && value::looks_generated(value) && value::is_encoded(value);
        }
        if value::looks_generated(value) && (secrecy == Secrecy::Certain || value::is_encoded(value)) {
            return true;
        }
        if value::is_path(value) {
            return false;
        }
        match (secrecy, self.link) {
            (Secrecy::Certain, Link::Literal) => value.len() >= SHORTEST_LITERAL,
            _ if value.len() < SHORTEST_SECRET => false,
            // `STRIPE_KEY=abc123` holds one. The constant `STORAGE_KEY = "settings"` doesn't.
            (Secrecy::Possible, Link::Literal) => is_in_capitals(name) && is_secret_name(name),
            (Secrecy::Possible, Link::Pair) => name.ends_with("_KEY") && (!is_bare || self.fills_line(value, before)),
            (Secrecy::Possible, Link::Equals) => false,
            _ if !is_bare => !value::is_sentence(value),
            _ if self.fills_line(value, before) => !self.is_name_in_setting(value),
            // Among other words, a plain word is prose or code.
            _ => value::is_more_than_a_word(value),
        }
    }

    /// `password = new_value` is code, and so is `token: AccessToken`. Any other pair is a setting.
    fn is_name_in_setting(&self, value: &str) -> bool {
        value::is_name_in_code(value)
            && (self.link == Link::Equals || (secrecy(value).is_some() && !value.contains('_')))
    }

    /// As a line of YAML, of an INI file or of HTTP headers does.
    fn fills_line(&self, value: &str, before: &str) -> bool {
        let after = self.rest[value.len()..].trim_start_matches([' ', '\r']);
        let ends_line = after.is_empty() || after.starts_with(['\n', '#', '"', '\'', '`']) || after.starts_with("\\n");
        let lead = &before[before.ceil_char_boundary(before.len().saturating_sub(LONGEST_LEAD))..];
        let lead = lead.rsplit('\n').next().unwrap_or_default().trim_end_matches([' ', '\t', '-', '+', '#']);
        // A line number, a file's name from grep or a log's prefix may come first.
        ends_line && (!lead.ends_with(char::is_alphabetic) || lead.ends_with("\\n"))
    }
}

/// How the name is joined to a value, and the text after that.
fn link_after<'a>(before: &str, name: &str, after: &'a str) -> Option<(Link, &'a str)> {
    let is_flag = name.starts_with('-');
    let is_parameter = before.ends_with(['?', '&', ';', '=']);
    if let Some(rest) = after.strip_prefix('=').filter(|rest| !rest.starts_with(['=', '>', '~', ' '])) {
        let is_literal = is_flag || is_parameter || is_in_capitals(name);
        return Some((if is_literal { Link::Literal } else { Link::Pair }, rest));
    }
    let takes_word = name.starts_with("--") || before.ends_with("ENV ");
    if takes_word && after.starts_with(' ') {
        return (!after[1..].starts_with([' ', '-', '='])).then_some((Link::Literal, after));
    }
    if let Some(rest) = [":**", "**:"].iter().find_map(|bold| after.strip_prefix(bold)) {
        return Some((Link::Pair, rest));
    }
    let (quote, rest) = split_quote(after);
    let rest = rest.strip_prefix(']').unwrap_or(rest).trim_start_matches([' ', '\t']);
    if let Some(rest) = ["=>", ":=", "= "].iter().find_map(|sign| rest.strip_prefix(sign)) {
        return Some((Link::Equals, rest));
    }
    let rest = rest.strip_prefix(':')?;
    // `token.rs:12`, `token::next` and `${TOKEN:0:8}` give no value.
    let is_tight = quote.is_empty() && !rest.starts_with([' ', '\t', '"', '\'']);
    let is_place = is_tight && (name.contains('.') || rest.starts_with(':') || before.ends_with([':', '/', '{']));
    (!is_place).then(|| after_type(rest).map_or((Link::Pair, rest), |rest| (Link::Equals, rest)))
}

/// The next word, if it is long enough to have been generated.
fn value_beside(after: &str) -> Option<(Link, &str)> {
    let rest = after.trim_start_matches([' ', '\t', '|', '│', ',', '=', '"', '\'', '`', '*']);
    let opening = rest.get(..value::SHORTEST_GENERATED).filter(|_| rest.len() < after.len())?;
    value::is_encoded(opening).then_some((Link::Beside, rest))
}

/// In YAML, `|` or `>` puts the value on the next line.
fn after_block_mark(text: &str) -> &str {
    let next_line = text.strip_prefix(['|', '>']).and_then(|rest| rest.trim_start_matches('-').strip_prefix("\n "));
    next_line.map_or(text, |line| line.trim_start_matches(' '))
}

/// What follows the type in `password: str = "…"`.
fn after_type(text: &str) -> Option<&str> {
    let after = text.strip_prefix(' ')?.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '&');
    after.strip_prefix(" = ")
}

/// The quote that `text` opens with, if any, and the rest.
fn split_quote(text: &str) -> (&str, &str) {
    let rest = text.trim_start_matches('\\').strip_prefix(['"', '\'', '`']).unwrap_or(text);
    text.split_at(text.len() - rest.len())
}

/// Up to the closing quote, or else the end of the line.
fn quoted_value<'a>(text: &'a str, quote: &str) -> &'a str {
    let closes = |at: usize| text[at..].starts_with(quote) && !text[..at].ends_with('\\');
    let end = text.char_indices().find(|&(at, c)| c.is_control() || closes(at));
    &text[..end.map_or(text.len(), |(at, _)| at)]
}

/// Up to white space, a quote or the next `&name=`, without the punctuation of what stands round it.
fn bare_value(text: &str) -> &str {
    let ends_at = |&(at, c): &(usize, char)| match c {
        '"' | '\'' | '`' | '、' | '。' => true,
        '\\' => text[at + 1..].starts_with(['n', 'r', '"', '\\']),
        '&' | ';' | ',' => opens_parameter(&text[at + 1..]),
        _ => c.is_whitespace() || c.is_control(),
    };
    let end = text.char_indices().find(ends_at).map_or(text.len(), |(at, _)| at);
    let value = text[..end].trim_end_matches([',', ';']);
    if value.contains(['(', '{', '[']) { value } else { value.trim_end_matches([')', '}', ']', ',', ';']) }
}

fn opens_parameter(text: &str) -> bool {
    let after_name = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_' || c == '-');
    after_name.len() < text.len() && after_name.starts_with('=')
}
