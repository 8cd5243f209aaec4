//! Access to the data files that `build.rs` compiles in.

use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;
use std::sync::OnceLock;

/// Decodes `assets/<name>`.
macro_rules! asset {
    ($name:literal) => {
        serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/", $name, ".json"))).expect(concat!(
            "assets/",
            $name,
            " has the expected fields"
        ))
    };
}
pub(crate) use asset;

/// A regular expression for short texts, compiled on first use.
macro_rules! regex {
    ($pattern:expr) => {{
        static REGEX: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| regex_lite::Regex::new($pattern).expect("a valid pattern"));
        &*REGEX
    }};
}
pub(crate) use regex;

/// Alternative line patterns from a data file. Classes are ASCII, which matches far faster than Unicode.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "Vec<String>")]
pub struct Patterns {
    sources: Vec<String>,
    compiled: OnceLock<Regex>,
}

impl From<Vec<String>> for Patterns {
    fn from(sources: Vec<String>) -> Self {
        Self { sources, compiled: OnceLock::new() }
    }
}

impl Patterns {
    pub fn is_empty(&self) -> bool {
        self.sources.is_empty()
    }

    fn regex(&self) -> Option<&Regex> {
        let compile = || {
            let alternatives: Vec<_> = self.sources.iter().map(|source| format!("(?:{source})")).collect();
            let built = RegexBuilder::new(&alternatives.join("|")).unicode(false).multi_line(true).build();
            built.expect("patterns in assets/ are valid")
        };
        (!self.is_empty()).then(|| self.compiled.get_or_init(compile))
    }

    /// No pattern matches an empty text, and many texts are empty, so that costs no compilation.
    fn regex_for(&self, text: &str) -> Option<&Regex> {
        if text.is_empty() { None } else { self.regex() }
    }

    pub fn is_match(&self, text: &str) -> bool {
        self.regex_for(text).is_some_and(|regex| regex.is_match(text.as_bytes()))
    }

    /// Where each match starts.
    pub fn starts<'a>(&'a self, text: &'a str) -> impl Iterator<Item = usize> + 'a {
        let matches = self.regex_for(text).into_iter().flat_map(|regex| regex.find_iter(text.as_bytes()));
        matches.map(|found| text.floor_char_boundary(found.start()))
    }

    pub fn first(&self, text: &str) -> Option<usize> {
        self.starts(text).next()
    }

    /// The first group that took part in each match.
    pub fn groups<'a>(&'a self, text: &'a str) -> impl Iterator<Item = std::ops::Range<usize>> + 'a {
        let matches = self.regex_for(text).into_iter().flat_map(|regex| regex.captures_iter(text.as_bytes()));
        let ranges = matches.filter_map(|found| found.iter().skip(1).flatten().next().map(|group| group.range()));
        ranges.map(|range| text.floor_char_boundary(range.start)..text.ceil_char_boundary(range.end))
    }
}

/// The `[[example]]` tables of every data file at `assets/<path>`, with the file's name.
#[cfg(test)]
pub fn examples<T: serde::de::DeserializeOwned>(path: &str) -> Vec<(String, Vec<T>)> {
    #[derive(Deserialize)]
    struct File<T> {
        example: Vec<T>,
    }
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("assets").join(path);
    let files = match std::fs::read_dir(&path) {
        Ok(entries) => entries.map(|entry| entry.unwrap().path()).collect(),
        Err(_) => vec![path],
    };
    let read = |path: std::path::PathBuf| {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let file: File<T> = toml::from_str(&std::fs::read_to_string(&path).unwrap()).expect(&name);
        (name, file.example)
    };
    files.into_iter().map(read).collect()
}
