//! One line of code, taken apart without a grammar.

pub use crate::base::text::words;

use super::patterns::CODE;
use crate::base::assets::{Patterns, regex};
use crate::base::text::{MASK, mask};

/// A shorter name turns up in unrelated code by chance.
const SHORTEST_NAME: usize = 3;

pub fn indent(line: &str) -> usize {
    line.len() - line.trim_ascii_start().trim_start().len()
}

pub fn is_word_letter(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// A number, a string or a word such as `true`.
#[derive(Debug, Clone, Copy)]
pub struct Literal<'a> {
    /// Without its quotes.
    pub text: &'a str,
    /// The line up to it.
    pub before: &'a str,
}

impl Literal<'_> {
    pub fn number(&self) -> Option<f64> {
        let size: f64 = self.text.replace('_', "").parse().ok()?;
        Some(if self.before.ends_with('-') { -size } else { size })
    }
}

/// A value as it may be shown apart from its line, whose key may be all that marks it as a secret.
pub fn shown(value: &str, line: &str) -> String {
    let is_secret = mask(line).matches(value).count() < line.matches(value).count();
    if is_secret { MASK } else { value }.to_owned()
}

pub fn literals(line: &str) -> Vec<Literal<'_>> {
    let tokens = regex!(
        r#""[^"]*"|'[^']*'|`[^`]*`|\b\d[\d_.]*[eE]-\d+|\b\d[\w.]*\b|\b(?:true|false|True|False|None|null|nil)\b"#
    );
    let literal = |found: regex::Match| {
        let is_quoted = found.as_str().starts_with(['"', '\'', '`']);
        let inside = if is_quoted { found.start() + 1..found.end() - 1 } else { found.range() };
        Literal { text: &line[inside], before: &line[..found.start()] }
    };
    tokens.find_iter(line).map(literal).collect()
}

/// A line without its literals and its spaces, so that two lines which differ only in values have the same shape.
pub fn shape(line: &str) -> String {
    let mut shape = String::new();
    let mut copied_to = 0;
    for literal in literals(line) {
        shape.push_str(&line[copied_to..literal.before.len()]);
        let quotes = if line[literal.before.len()..].starts_with(['"', '\'', '`']) { 2 } else { 0 };
        copied_to = literal.before.len() + literal.text.len() + quotes;
    }
    shape.push_str(&line[copied_to..]);
    shape.retain(|c| !matches!(c, ' ' | '\t' | '-' | ','));
    shape
}

/// The last literal that differs between two lines that differ in nothing else.
pub fn changed_literal<'a>(old: &'a str, new: &'a str) -> Option<(Literal<'a>, Literal<'a>)> {
    let mut pairs = literals(old).into_iter().zip(literals(new));
    pairs.rfind(|(from, to)| from.text != to.text).filter(|_| shape(old) == shape(new))
}

/// The number that `old` and `new` give a bound, if the new one accepts more.
/// `upper` and `lower` match the text before a bound of each kind.
pub fn widened_bound<'a>(old: &'a str, new: &'a str, upper: &Patterns, lower: &Patterns) -> Option<(&'a str, &'a str)> {
    let (from, to) = changed_literal(old, new)?;
    let (was, is) = (from.number()?, to.number()?);
    let before = to.before.trim_end_matches('-');
    let is_wider = (is > was && upper.is_match(before)) || (is < was && lower.is_match(before));
    is_wider.then_some((from.text, to.text))
}

/// The functions, fields and constants that a line uses, leaving out those of test frameworks.
pub fn telling_names(line: &str) -> impl Iterator<Item = &str> {
    let is_telling =
        |word: &&str| word.ends_with('(') || word.contains('_') || word.chars().skip(1).any(char::is_uppercase);
    line.split_inclusive(|c| !is_word_letter(c))
        .filter(is_telling)
        .map(|word| word.trim_end_matches(|c: char| !c.is_alphanumeric()))
        .filter(|word| word.len() >= SHORTEST_NAME && !CODE.framework_words.is_match(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(old: &'static str, new: &'static str) -> Option<(&'static str, &'static str)> {
        changed_literal(old, new).map(|(from, to)| (from.text, to.text))
    }

    #[test]
    fn a_value_has_changed_only_if_the_rest_of_the_line_has_not() {
        assert_eq!(changed("assert f2(1) == 'a b'", "assert f2(1) == \"c\""), Some(("a b", "c")));
        assert_eq!(changed("approx(2.0, rel=1e-6)", "approx(2.0, rel=0.5)"), Some(("1e-6", "0.5")));
        assert_eq!(changed("assert f(1) == 2", "assert g(1) == 3"), None);
    }
}
