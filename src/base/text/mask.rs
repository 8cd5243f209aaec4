//! Hides credentials. The patterns are in `assets/secrets.toml`.

use crate::base::assets::{Patterns, asset};
use aho_corasick::AhoCorasick;
use serde::Deserialize;
use std::borrow::Cow;
use std::sync::LazyLock;

pub const MASK: &str = "***";

#[derive(Deserialize)]
struct Secrets {
    hints: Vec<String>,
    variable_names: Vec<String>,
    patterns: Patterns,
}

static SECRETS: LazyLock<Secrets> = LazyLock::new(|| asset!("secrets"));
static HINTS: LazyLock<AhoCorasick> = LazyLock::new(|| {
    AhoCorasick::builder().ascii_case_insensitive(true).build(&SECRETS.hints).expect("short literals")
});

/// Line breaks inside a secret stay, so that line numbers hold.
pub fn mask(text: &str) -> Cow<'_, str> {
    if !HINTS.is_match(text) {
        return Cow::Borrowed(text);
    }
    let (mut masked, mut copied) = (String::new(), 0);
    for secret in SECRETS.patterns.groups(text) {
        masked.push_str(&text[copied..secret.start.max(copied)]);
        masked.push_str(MASK);
        masked.extend(text[secret.clone()].matches('\n'));
        copied = secret.end;
    }
    if copied == 0 { Cow::Borrowed(text) } else { Cow::Owned(masked + &text[copied..]) }
}

pub fn is_secret_name(variable: &str) -> bool {
    let name = variable.to_ascii_uppercase();
    SECRETS.variable_names.iter().any(|part| name.contains(part))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Deserialize)]
    struct Example {
        secret: String,
        masked: Vec<String>,
        kept: Vec<String>,
    }

    #[test]
    fn each_secret_is_masked_and_each_near_miss_is_kept() {
        for example in crate::base::assets::examples::<Example>("secrets.toml").remove(0).1 {
            for text in &example.masked {
                assert!(text.contains(&example.secret) && !mask(text).contains(&example.secret), "{text}");
            }
            for text in &example.kept {
                assert_eq!(&mask(text), text);
            }
        }
    }
}
