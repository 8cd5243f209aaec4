//! Hides credentials. What counts as one is in `assets/secrets.toml`.
//!
//! One pass finds hints, and only the code or pattern behind a hint then looks closer. Most text has none.

mod assignment;
mod name;
mod private_key;
mod value;

use super::PhraseFinder;
use crate::base::assets::{Patterns, asset};
use crate::base::order::SortInPlace;
use private_key::PrivateKeys;
use serde::Deserialize;
use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

pub use name::is_secret_name;

pub const MASK: &str = "***";

#[derive(Deserialize)]
struct Catalog {
    names: name::Names,
    values: value::Values,
    #[serde(rename = "token")]
    tokens: Vec<Token>,
    #[serde(rename = "shape")]
    shapes: Vec<Shape>,
}

#[derive(Deserialize)]
struct Token {
    prefixes: Vec<String>,
    punctuation: String,
    shortest: usize,
}

#[derive(Deserialize)]
struct Shape {
    #[cfg(test)]
    name: String,
    hints: Vec<String>,
    patterns: Patterns,
}

/// What a piece of text may be part of.
enum Hint {
    Name,
    Token(&'static Token, &'static str),
    /// An index into `Catalog::shapes`.
    Shape(usize),
}

struct Hints {
    finder: PhraseFinder,
    /// In the order of the finder's phrases.
    meanings: Vec<Hint>,
}

static CATALOG: LazyLock<Catalog> = LazyLock::new(|| asset!("secrets"));

static HINTS: LazyLock<Hints> = LazyLock::new(|| {
    let mut hints: Vec<(&str, Hint)> = CATALOG.names.hints().map(|word| (word, Hint::Name)).collect();
    for token in &CATALOG.tokens {
        hints.extend(token.prefixes.iter().map(|prefix| (prefix.as_str(), Hint::Token(token, prefix))));
    }
    for (index, shape) in CATALOG.shapes.iter().enumerate() {
        hints.extend(shape.hints.iter().map(|hint| (hint.as_str(), Hint::Shape(index))));
    }
    let (texts, meanings): (Vec<_>, Vec<_>) = hints.into_iter().unzip();
    Hints { finder: PhraseFinder::new(texts), meanings }
});

/// Loads what the first text to be masked would otherwise wait for.
pub fn prepare_masking() {
    LazyLock::force(&HINTS);
}

/// Every line break stays, so that line numbers hold.
pub fn mask(text: &str) -> Cow<'_, str> {
    Masker::default().mask(text)
}

/// Masks text that comes some whole lines at a time. It remembers being inside a private key.
#[derive(Default)]
pub struct Masker {
    private_keys: PrivateKeys,
}

impl Masker {
    pub fn mask<'a>(&mut self, lines: &'a str) -> Cow<'a, str> {
        let mut secrets = hinted_secrets(lines);
        secrets.extend(self.private_keys.find(lines));
        if secrets.is_empty() {
            return Cow::Borrowed(lines);
        }
        secrets.order_by_key(|secret| secret.start);
        let (mut masked, mut copied) = (String::with_capacity(lines.len()), 0);
        for secret in secrets {
            // Secrets that overlap share one mask.
            if secret.start >= copied {
                masked.extend([&lines[copied..secret.start], MASK]);
            }
            copied = copied.max(secret.end);
        }
        Cow::Owned(masked + &lines[copied..])
    }
}

fn hinted_secrets(text: &str) -> Vec<Range<usize>> {
    let (mut secrets, mut shapes) = (Vec::new(), BTreeSet::new());
    // Nothing is read twice, so that time stays linear.
    let (mut names_read_to, mut tokens_read_to) = (0, 0);
    HINTS.finder.for_each(text, |found| match HINTS.meanings[found.phrase] {
        Hint::Name if found.span.start >= names_read_to => {
            let name = name::around(text, found.span);
            let secret = assignment::secret_given_to(text, name.clone());
            names_read_to = secret.as_ref().map_or(name.end, |secret| secret.end);
            secrets.extend(secret);
        }
        Hint::Token(token, prefix) if found.span.start >= tokens_read_to => {
            if let Some(secret) = token.at(text, found.span.start, prefix) {
                tokens_read_to = secret.end;
                secrets.push(secret);
            }
        }
        Hint::Shape(index) => drop(shapes.insert(index)),
        Hint::Name | Hint::Token(..) => {}
    });
    let shaped = shapes.into_iter().flat_map(|index| CATALOG.shapes[index].patterns.groups(text));
    secrets.extend(shaped.filter(|secret| !value::is_placeholder(&text[secret.clone()])));
    secrets
}

impl Token {
    fn at(&self, text: &str, start: usize, prefix: &str) -> Option<Range<usize>> {
        let before = &text[..start];
        let begins_word = !before.ends_with(|c: char| c.is_ascii_alphanumeric())
            || ["\\n", "\\t", "%20", "%3D"].iter().any(|escape| before.ends_with(escape));
        let rest = text[start..].strip_prefix(prefix).filter(|_| begins_word)?;
        let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && !self.punctuation.contains(c));
        let body = &rest[..length.unwrap_or(rest.len())];
        let ends_sentence = usize::from(body.ends_with('.'));
        (body.len() >= self.shortest).then(|| start..start + prefix.len() + body.len() - ends_sentence)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Deserialize)]
    struct Example {
        of: String,
        secret: String,
        masked: Vec<String>,
        kept: Vec<String>,
    }

    #[test]
    fn each_shape_masks_its_matches_and_keeps_its_near_misses() {
        let examples = crate::base::assets::examples::<Example>("secrets.toml").remove(0).1;
        let mut wrong = Vec::new();
        for example in &examples {
            assert!(!example.masked.is_empty() && !example.kept.is_empty(), "{}", example.of);
            let filled = |text: &String| text.replace("{}", &example.secret);
            let is_hidden = |text: &str| text.contains(&example.secret) && !mask(text).contains(&example.secret);
            wrong.extend(example.masked.iter().map(filled).filter(|text| !is_hidden(text)));
            wrong.extend(example.kept.iter().map(filled).filter(|text| mask(text) != *text));
        }
        assert!(wrong.is_empty(), "{wrong:#?}");
        for shape in &CATALOG.shapes {
            assert!(examples.iter().any(|example| example.of == shape.name), "{} has no example", shape.name);
        }
    }

    #[test]
    fn each_prefix_masks_a_token_and_keeps_a_short_one_or_the_middle_of_a_word() {
        for token in &CATALOG.tokens {
            let body: String = "x7Q".chars().cycle().take(token.shortest).collect();
            for prefix in &token.prefixes {
                assert_eq!(mask(&format!("got {prefix}{body}.")), "got ***.", "{prefix}");
                for near_miss in [format!("got {prefix}x7Q."), format!("got a{prefix}x7Q{}", &body[..12])] {
                    assert_eq!(mask(&near_miss), near_miss);
                }
            }
        }
    }

    #[test]
    fn only_the_secret_goes() {
        for (text, masked) in [
            ("/x?token=hunter2&page=2", "/x?token=***&page=2"),
            ("Uid=sa;Pwd=hunter2;Database=shop", "Uid=sa;Pwd=***;Database=shop"),
            (r#"{\"password\":\"a b!c\",\"n\":1}"#, r#"{\"password\":\"***\",\"n\":1}"#),
            ("Authorization: Bearer hunter2\n1 failed", "Authorization: Bearer ***\n1 failed"),
            ("`DB_PASS=合言葉です` を設定", "`DB_PASS=***` を設定"),
        ] {
            assert_eq!(mask(text), masked);
            assert_eq!(mask(masked), masked);
        }
    }
}
