//! What a name says about the value that it is given.

use super::CATALOG;
use itertools::Itertools;
use serde::Deserialize;
use std::ops::Range;

/// Nothing longer is a name.
const LONGEST_NAME: usize = 100;

/// Each list is described in `assets/secrets.toml`.
#[derive(Deserialize)]
pub struct Names {
    certain: Vec<String>,
    qualified: Vec<String>,
    qualifiers: Vec<String>,
    possible: Vec<String>,
    harmless: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Secrecy {
    /// `password`, `DB_PASS`, `apiKey`.
    Certain,
    /// `key`, `STRIPE_KEY`, `TOKEN_FOR_CI`.
    Possible,
}

impl Names {
    /// Every secret's name holds one of these.
    pub fn hints(&self) -> impl Iterator<Item = &str> {
        let phrases = self.certain.iter().chain(&self.qualified).chain(&self.possible);
        phrases.filter_map(|phrase| phrase.split(' ').max_by_key(|word| (*word == "key", word.len()))).unique()
    }
}

/// Whether an environment variable with this name is taken to hold a secret, whatever its value.
pub fn is_secret_name(variable: &str) -> bool {
    secrecy(variable).is_some()
}

/// The whole name that `part` is in.
pub fn around(text: &str, part: Range<usize>) -> Range<usize> {
    let is_outside = |c: char| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '-' | '.');
    let mut start = text[..part.start].trim_end_matches(|c| !is_outside(c)).len();
    // In an escaped string, the `n` of `\n` belongs to the line before.
    if start < part.start && text[..start].ends_with('\\') {
        start += 1;
    }
    start..text[part.end..].find(is_outside).map_or(text.len(), |length| part.end + length)
}

pub fn secrecy(name: &str) -> Option<Secrecy> {
    if name.len() > LONGEST_NAME || name == "PWD" {
        return None;
    }
    let names = &CATALOG.names;
    let lower = words(name).map(str::to_ascii_lowercase).collect_vec();
    let phrase = lower.join(" ");
    let is_qualified = match &lower[..] {
        [.., before, last] => {
            names.qualified.contains(last) && (is_in_capitals(name) || names.qualifiers.contains(before))
        }
        _ => false,
    };
    let ends_in_words = |ending: &String| {
        phrase.strip_suffix(ending.as_str()).is_some_and(|rest| rest.is_empty() || rest.ends_with(' '))
    };
    if names.harmless.iter().any(ends_in_words) {
        None
    } else if is_qualified || names.certain.iter().any(|ending| phrase.ends_with(ending)) {
        // Not by whole words, for the sake of `PGPASSWORD`.
        Some(Secrecy::Certain)
    } else {
        let is_telling = |word: &String| names.possible.contains(word) || names.certain.contains(word);
        lower.iter().any(is_telling).then_some(Secrecy::Possible)
    }
}

/// As environment variables are written.
pub fn is_in_capitals(name: &str) -> bool {
    !name.contains(|c: char| c.is_ascii_lowercase())
}

/// `X-authToken2` is `X`, `auth`, `Token` and `2`. `APIKey` is `API` and `Key`.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric()).flat_map(|run| {
        let starts = (0..run.len()).filter(|&at| begins_word(run.as_bytes(), at));
        starts.chain([run.len()]).tuple_windows().map(|(start, end)| &run[start..end])
    })
}

fn begins_word(run: &[u8], at: usize) -> bool {
    let Some(previous) = run[..at].last() else { return true };
    let lower_follows = run.get(at + 1).is_some_and(u8::is_ascii_lowercase);
    previous.is_ascii_digit() != run[at].is_ascii_digit()
        || (run[at].is_ascii_uppercase() && (previous.is_ascii_lowercase() || lower_follows))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_variable_is_secret_by_its_words() {
        for name in ["GITHUB_TOKEN", "PGPASSWORD", "DB_PASS", "STRIPE_KEY", "NPM_AUTH", "SECRET_2", "npm_config__auth"]
        {
            assert!(is_secret_name(name), "{name}");
        }
        for name in ["PWD", "OLDPWD", "GIT_AUTHOR_NAME", "SSH_AUTH_SOCK", "MAX_TOKENS", "TOKEN_FILE", "KEYBOARD"] {
            assert!(!is_secret_name(name), "{name}");
        }
    }
}
