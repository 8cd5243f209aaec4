//! Access to the data files that `build.rs` compiles in.

use regex_automata::meta::{Cache, Regex};
use regex_automata::util::syntax;
use regex_automata::{Anchored, Input};
use serde::Deserialize;
use std::cell::RefCell;
use std::ops::Range;
use std::sync::OnceLock;
use thread_local::ThreadLocal;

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
/// A leading `^` holds for the whole of its pattern.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "Vec<String>")]
pub struct Patterns {
    sources: Vec<String>,
    /// All begin with `^`, so only the first few bytes of each line need be looked at.
    start_lines: bool,
    /// Each thread has its own scratch space, since sharing it costs as much as a short search.
    compiled: OnceLock<Box<(Regex, ThreadLocal<RefCell<Cache>>)>>,
}

impl From<Vec<String>> for Patterns {
    fn from(sources: Vec<String>) -> Self {
        Self { start_lines: sources.iter().all(|source| source.starts_with('^')), sources, compiled: OnceLock::new() }
    }
}

impl Patterns {
    pub fn is_empty(&self) -> bool {
        self.sources.is_empty()
    }

    fn search<T>(&self, search: impl FnOnce(&Regex, &mut Cache) -> T) -> T {
        let (regex, caches) = &**self.compiled.get_or_init(|| {
            let alternatives: Vec<_> = self.sources.iter().map(|source| format!("(?:{source})")).collect();
            let pattern = format!("{}(?:{})", if self.start_lines { r"\A" } else { "" }, alternatives.join("|"));
            let regex = Regex::builder()
                .syntax(syntax::Config::new().unicode(false).utf8(false).multi_line(true))
                .configure(Regex::config().utf8_empty(false).onepass(false))
                .build(&pattern);
            Box::new((regex.expect("patterns in assets/ are valid"), ThreadLocal::new()))
        });
        search(regex, &mut caches.get_or(|| RefCell::new(regex.create_cache())).borrow_mut())
    }

    /// Each match, in order. An empty text has none, and costs no compilation.
    fn matches<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let bytes = if self.is_empty() { &[] } else { text.as_bytes() };
        let line_after =
            |at: usize| memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |newline| at + newline + 1);
        let mut from = 0;
        std::iter::from_fn(move || {
            (from < bytes.len()).then_some(())?;
            self.search(|regex, cache| {
                if !self.start_lines {
                    let found = regex.search_with(cache, &Input::new(bytes).range(from..))?.range();
                    from = found.end.max(found.start + 1);
                    return Some(found);
                }
                while from < bytes.len() {
                    let (start, line) = (from, Input::new(&bytes[from..]).anchored(Anchored::Yes));
                    let end = regex.search_half_with(cache, &line).map(|end| start + end.offset());
                    from = line_after(end.map_or(start, |end| end.saturating_sub(1).max(start)));
                    if let Some(end) = end {
                        return Some(start..end);
                    }
                }
                None
            })
        })
    }

    pub fn is_match(&self, text: &str) -> bool {
        if self.start_lines || self.is_empty() || text.is_empty() {
            self.first(text).is_some()
        } else {
            self.search(|regex, cache| regex.search_half_with(cache, &Input::new(text).earliest(true)).is_some())
        }
    }

    /// Where each match starts.
    pub fn starts<'a>(&'a self, text: &'a str) -> impl Iterator<Item = usize> + 'a {
        self.matches(text).map(|found| text.floor_char_boundary(found.start))
    }

    pub fn first(&self, text: &str) -> Option<usize> {
        self.starts(text).next()
    }

    /// The first group that took part in each match.
    pub fn groups<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        self.matches(text).filter_map(|found| {
            let base = if self.start_lines { found.start } else { 0 };
            let input = Input::new(&text.as_bytes()[base..]).range(found.start - base..found.end - base);
            let group = self.search(|regex, cache| {
                let mut captures = regex.create_captures();
                regex.search_captures_with(cache, &input.anchored(Anchored::Yes), &mut captures);
                captures.iter().skip(1).flatten().next()
            })?;
            Some(text.floor_char_boundary(base + group.start)..text.ceil_char_boundary(base + group.end))
        })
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
