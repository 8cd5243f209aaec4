//! The regular expressions of the data files, each list compiled when it is first needed.

use regex_automata::hybrid::dfa::{self, DFA};
use regex_automata::meta::{Cache, Regex};
use regex_automata::nfa::thompson;
use regex_automata::util::syntax;
use regex_automata::{Anchored, Input};
use serde::Deserialize;
use std::cell::RefCell;
use std::ops::Range;
use std::sync::OnceLock;
use thread_local::ThreadLocal;

/// Each thread has its own scratch space, since sharing it costs as much as a short search.
type Compiled<Engine, Scratch> = OnceLock<Box<(Engine, ThreadLocal<RefCell<Scratch>>)>>;

/// Alternative line patterns from a data file. Classes are ASCII, which matches far faster than Unicode.
/// A leading `^` holds for the whole of its pattern.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "Vec<String>")]
pub struct Patterns {
    sources: Vec<String>,
    /// All begin with `^`, so only the first few bytes of each line need be looked at.
    start_lines: bool,
    regex: Compiled<Regex, Cache>,
    line_automaton: Compiled<DFA, dfa::Cache>,
}

impl From<Vec<String>> for Patterns {
    fn from(sources: Vec<String>) -> Self {
        Self { start_lines: sources.iter().all(|source| source.starts_with('^')), sources, ..Self::default() }
    }
}

impl Patterns {
    pub fn is_empty(&self) -> bool {
        self.sources.is_empty()
    }

    fn pattern(&self) -> String {
        let alternatives: Vec<_> = self.sources.iter().map(|source| format!("(?:{source})")).collect();
        format!("{}(?:{})", if self.start_lines { r"\A" } else { "" }, alternatives.join("|"))
    }

    fn search<T>(&self, search: impl FnOnce(&Regex, &mut Cache) -> T) -> T {
        let (regex, caches) = &**self.regex.get_or_init(|| {
            let config = Regex::config().utf8_empty(false).onepass(false);
            let regex = Regex::builder().syntax(syntax()).configure(config).build(&self.pattern());
            Box::new((regex.expect("patterns in assets/ are valid"), ThreadLocal::new()))
        });
        search(regex, &mut caches.get_or(|| RefCell::new(regex.create_cache())).borrow_mut())
    }

    /// The first match that begins at a line's start, `from` being one.
    fn search_lines(&self, bytes: &[u8], mut from: usize) -> Option<Range<usize>> {
        let (automaton, caches) = &**self.line_automaton.get_or_init(|| {
            let config = thompson::Config::new().utf8(false);
            let automaton = DFA::builder().syntax(syntax()).thompson(config).build(&self.pattern());
            Box::new((automaton.expect("patterns in assets/ are valid"), ThreadLocal::new()))
        });
        let cache = &mut *caches.get_or(|| RefCell::new(automaton.create_cache())).borrow_mut();
        while from < bytes.len() {
            let line_onwards = Input::new(&bytes[from..]).anchored(Anchored::Yes);
            if let Ok(Some(end)) = automaton.try_search_fwd(cache, &line_onwards) {
                return Some(from..from + end.offset());
            }
            from = line_after(bytes, from);
        }
        None
    }

    /// Each match, in order. An empty text has none, and costs no compilation.
    fn matches<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let bytes = if self.is_empty() { &[] } else { text.as_bytes() };
        let mut from = 0;
        std::iter::from_fn(move || {
            (from < bytes.len()).then_some(())?;
            let found = match self.start_lines {
                true => self.search_lines(bytes, from)?,
                false => {
                    self.search(|regex, cache| regex.search_with(cache, &Input::new(bytes).range(from..)))?.range()
                }
            };
            let end = found.end.max(found.start + 1);
            from = if self.start_lines { line_after(bytes, end - 1) } else { end };
            Some(found)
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

    /// The match at the very start of `line`: where it ends, and its first group.
    pub fn opening<'a>(&self, line: &'a str) -> Option<(usize, &'a str)> {
        let found = self.matches(line).next().filter(|found| found.start == 0)?;
        let end = line.ceil_char_boundary(found.end);
        Some((end, self.group_of(line, found).map_or("", |group| &line[group])))
    }

    /// The first group that took part in each match.
    pub fn groups<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        self.matches(text).filter_map(|found| self.group_of(text, found))
    }

    fn group_of(&self, text: &str, found: Range<usize>) -> Option<Range<usize>> {
        let base = if self.start_lines { found.start } else { 0 };
        let input = Input::new(&text.as_bytes()[base..]).range(found.start - base..found.end - base);
        let group = self.search(|regex, cache| {
            let mut captures = regex.create_captures();
            regex.search_captures_with(cache, &input.anchored(Anchored::Yes), &mut captures);
            captures.iter().skip(1).flatten().next()
        })?;
        Some(text.floor_char_boundary(base + group.start)..text.ceil_char_boundary(base + group.end))
    }
}

fn line_after(bytes: &[u8], at: usize) -> usize {
    memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |newline| at + newline + 1)
}

fn syntax() -> syntax::Config {
    syntax::Config::new().unicode(false).utf8(false).multi_line(true)
}

/// A regular expression whose `\w`, `\d`, `\s` and `\b` are ASCII, which compiles and matches far faster than
/// Unicode. One that would be large is refused, so a pattern may come from a transcript.
pub fn short_regex(pattern: &str) -> Result<regex::Regex, regex::Error> {
    const MAX_COMPILED_BYTES: usize = 1 << 20;
    let mut ascii = String::with_capacity(pattern.len());
    let mut chars = pattern.chars();
    while let Some(c) = chars.next() {
        if c != '\\' {
            ascii.push(c);
            continue;
        }
        match chars.next() {
            Some('w') => ascii.push_str("[[:word:]]"),
            Some('W') => ascii.push_str("[[:^word:]]"),
            Some('d') => ascii.push_str("[[:digit:]]"),
            Some('D') => ascii.push_str("[[:^digit:]]"),
            Some('s') => ascii.push_str("[[:space:]]"),
            Some('S') => ascii.push_str("[[:^space:]]"),
            Some(edge @ ('b' | 'B' | '<' | '>')) => ascii.push_str(&format!(r"(?-u:\{edge})")),
            escaped => ascii.extend(std::iter::once(c).chain(escaped)),
        }
    }
    regex::RegexBuilder::new(&ascii).size_limit(MAX_COMPILED_BYTES).build()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_ends_where_another_script_begins() {
        let word = short_regex(r"\b[\w-]+\b").unwrap();
        assert_eq!(word.find("テストall-okです").unwrap().as_str(), "all-ok");
        assert!(short_regex(r"^\S\\w$").unwrap().is_match(r"✓\w"));
    }

    #[test]
    fn a_pattern_that_would_be_large_is_refused() {
        assert!(short_regex("((.{999}){999}){999}").is_err());
    }
}
