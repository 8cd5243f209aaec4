//! What a value looks like: a placeholder, code, or something that a machine made.

use super::CATALOG;
use super::name::{is_in_capitals, secrecy, words};
use serde::Deserialize;

/// A shorter value has too few characters to tell chance from an abbreviation.
pub const SHORTEST_GENERATED: usize = 16;
const LONGEST_WORD: usize = 14;
const MOST_CONSONANTS_IN_A_ROW: usize = 4;

/// Each list is described in `assets/secrets.toml`.
#[derive(Deserialize)]
pub struct Values {
    schemes: Vec<String>,
    ordinary: Vec<String>,
}

/// What follows `Bearer ` or the like, if `value` opens with that.
pub fn after_scheme(value: &str) -> Option<&str> {
    CATALOG.values.schemes.iter().find_map(|scheme| {
        let (opening, rest) = value.split_at_checked(scheme.len())?;
        rest.strip_prefix(' ').filter(|_| opening.eq_ignore_ascii_case(scheme))
    })
}

/// It stands where a secret would: `$TOKEN`, `<your key>`, `***`, `null`.
pub fn is_placeholder(value: &str) -> bool {
    let is_variable = value.strip_prefix('$').is_some_and(|name| is_identifier(name) && !looks_generated(name));
    let is_bracketed = [('<', '>'), ('{', '}'), ('[', ']'), ('%', '%')]
        .iter()
        .any(|&(open, close)| value.starts_with(open) && value.ends_with(close));
    let is_elided = ["...", "…", "***", "xxx", "XXX"].iter().any(|mark| value.ends_with(mark));
    let names_variable =
        is_in_capitals(value) && value.contains('_') && !looks_generated(value) && secrecy(value).is_some();
    let word = value.trim_end_matches(['.', '!', '?']);
    is_variable
        || is_bracketed
        || names_variable
        || (is_elided && !looks_generated(value))
        || ["${", "$(", "{{", "#{", "<your", "\\$"].iter().any(|opening| value.starts_with(opening))
        || !value.contains(char::is_alphanumeric)
        || is_ordinary(word)
}

/// Most of it is not made of words.
pub fn looks_generated(value: &str) -> bool {
    let all: usize = words(value).map(str::len).sum();
    let in_words: usize = words(value).filter(|piece| is_word(piece)).map(str::len).sum();
    let is_number = !value.contains(|c: char| c.is_ascii_alphabetic());
    all >= SHORTEST_GENERATED && in_words * 3 < all * 2 && !is_number && !value.contains(' ')
}

/// It has only the characters of hex or base64.
pub fn is_encoded(value: &str) -> bool {
    value.chars().all(|c| c.is_ascii_alphanumeric() || "+/=_-.".contains(c))
}

/// Letters with a digit or a sign, as passwords have.
pub fn is_more_than_a_word(value: &str) -> bool {
    let has_sign = value.trim_matches('!').contains(|c: char| c.is_ascii_digit() || "!@#$%^".contains(c));
    has_sign && value.contains(char::is_alphabetic) && !is_ordinary(value.trim_end_matches([')', ':']))
}

fn is_ordinary(word: &str) -> bool {
    CATALOG.values.ordinary.iter().any(|ordinary| word.eq_ignore_ascii_case(ordinary))
}

/// It could be pronounced.
fn is_word(piece: &str) -> bool {
    let is_vowel = |c: char| "aeiouy".contains(c.to_ascii_lowercase());
    (3..=LONGEST_WORD).contains(&piece.len())
        && piece.contains(is_vowel)
        && piece.split(is_vowel).all(|consonants| consonants.len() <= MOST_CONSONANTS_IN_A_ROW)
}

fn is_identifier(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// A call, an index, a generic type or a path of fields: `next()`, `Option<String>`, `args.password`.
pub fn is_expression(value: &str) -> bool {
    if value.starts_with("&[") {
        return true;
    }
    let value = value.trim_start_matches(['&', '*', '!', '(', '[', '{', '@', '$', ':']);
    let head = value.split(['(', '[', '<', '{']).next().unwrap_or_default();
    let parts = || head.split(['.', ':', '?', '!', '-', '>']).filter(|part| !part.is_empty());
    let has_fields = [".", "::", "->"].iter().any(|mark| head.trim_end_matches('.').contains(mark));
    (has_fields || head.len() < value.len()) && parts().all(|part| is_identifier(part) && !looks_generated(part))
}

/// A variable or a type, rather than a word that someone chose: `new_value`, `&str`, `AccessToken`.
pub fn is_name_in_code(value: &str) -> bool {
    let name = value.trim_start_matches(['&', '*', '!']).trim_end_matches(['?', '!', '.', ':']);
    let has_digit = name.contains(|c: char| c.is_ascii_digit());
    is_identifier(name) && !has_digit && (name.len() < value.len() || words(name).count() > 1 || is_secret_word(name))
}

/// The value only says `password` or the like again.
fn is_secret_word(value: &str) -> bool {
    // `mysecretpassword` ends in such a word too.
    const LONGEST: usize = "credentials".len();
    value.len() <= LONGEST && secrecy(value).is_some()
}

pub fn is_snake_case(value: &str) -> bool {
    value.contains('_') && !value.contains(char::is_uppercase)
}

pub fn is_path(value: &str) -> bool {
    ["/", "./", "../", "~/", "http://", "https://"].iter().any(|opening| value.starts_with(opening))
}

/// A label or a message, such as "Password is required".
pub fn is_sentence(value: &str) -> bool {
    let opens_like_one = value.starts_with(|c: char| c.is_uppercase() || !c.is_ascii());
    is_secret_word(value) || (value.contains(' ') && (opens_like_one || value.split(' ').any(is_secret_word)))
}
