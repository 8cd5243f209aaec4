//! The regular expressions of the data files, each list set up when it is first needed.

use super::prepared::{Prepared, RequiredText};
use super::syntax;
use regex_automata::hybrid::dfa::{self, DFA};
use regex_automata::meta::{Cache, Regex};
use regex_automata::{Anchored, Input};
use serde::Deserialize;
use std::cell::RefCell;
use std::ops::Range;
use std::sync::OnceLock;
use thread_local::ThreadLocal;

/// Each thread has its own scratch space, since sharing it costs as much as a short search.
type Compiled<Engine, Scratch> = OnceLock<Box<(Engine, ThreadLocal<RefCell<Scratch>>)>>;

/// Alternative line patterns from a data file. A leading `^` holds for the whole of its pattern.
#[derive(Debug, Default, Deserialize)]
#[serde(from = "Vec<String>")]
pub struct Patterns {
    sources: Vec<String>,
    start_lines: bool,
    required: OnceLock<Option<Box<RequiredText>>>,
    /// It tells where a match starts, and its groups.
    regex: Compiled<Regex, Cache>,
    /// It tells only where a match ends, and is compiled at build time.
    automaton: Compiled<DFA, dfa::Cache>,
}

impl From<Vec<String>> for Patterns {
    fn from(sources: Vec<String>) -> Self {
        Self { start_lines: syntax::start_lines(&sources), sources, ..Self::default() }
    }
}

impl Patterns {
    pub fn is_empty(&self) -> bool {
        self.sources.is_empty()
    }

    fn required(&self) -> Option<&RequiredText> {
        self.required.get_or_init(|| Prepared::of(&self.sources).required_text().map(Box::new)).as_deref()
    }

    fn may_match(&self, bytes: &[u8], from: usize) -> bool {
        self.required().is_none_or(|required| required.find(bytes, from).is_some())
    }

    fn search<T>(&self, search: impl FnOnce(&Regex, &mut Cache) -> T) -> T {
        let (regex, caches) = &**self.regex.get_or_init(|| {
            // A list of lines needs it only for the groups of a match that is known, and so for no search.
            let is_searched = !self.start_lines;
            let config =
                Regex::config().utf8_empty(false).onepass(false).hybrid(is_searched).auto_prefilter(is_searched);
            let parsed = syntax::parse(&self.sources).expect("patterns in assets/ are valid");
            let regex = Regex::builder().configure(config).build_from_hir(&parsed);
            Box::new((regex.expect("patterns in assets/ are valid"), ThreadLocal::new()))
        });
        search(regex, &mut caches.get_or(|| RefCell::new(regex.create_cache())).borrow_mut())
    }

    fn automaton(&self) -> &(DFA, ThreadLocal<RefCell<dfa::Cache>>) {
        self.automaton.get_or_init(|| {
            let automaton = DFA::builder().build_from_nfa(Prepared::of(&self.sources).automaton());
            Box::new((automaton.expect("patterns in assets/ are valid"), ThreadLocal::new()))
        })
    }

    fn match_end(&self, input: &Input) -> Option<usize> {
        let (automaton, caches) = self.automaton();
        let cache = &mut *caches.get_or(|| RefCell::new(automaton.create_cache())).borrow_mut();
        Some(automaton.try_search_fwd(cache, input).ok()??.offset())
    }

    fn required_on_its_line(&self) -> Option<&RequiredText> {
        self.required().filter(|required| required.stays_on_its_line)
    }

    /// The first match that begins at a line's start, `from` being one.
    fn search_lines(&self, bytes: &[u8], mut from: usize) -> Option<Range<usize>> {
        let required = self.required_on_its_line();
        if required.is_none() && !self.may_match(bytes, from) {
            return None;
        }
        while from < bytes.len() {
            if let Some(required) = required {
                from = line_start(bytes, required.find(bytes, from)?);
            }
            if let Some(length) = self.match_end(&Input::new(&bytes[from..]).anchored(Anchored::Yes)) {
                return Some(from..from + length);
            }
            from = line_after(bytes, from);
        }
        None
    }

    fn is_match_anywhere(&self, bytes: &[u8]) -> bool {
        let is_in = |span: Range<usize>| self.match_end(&Input::new(bytes).range(span).earliest(true)).is_some();
        let Some(required) = self.required_on_its_line() else {
            return self.may_match(bytes, 0) && is_in(0..bytes.len());
        };
        let mut from = 0;
        while let Some(piece) = required.find(bytes, from) {
            let line = line_start(bytes, piece)..line_after(bytes, piece);
            from = line.end;
            if is_in(line) {
                return true;
            }
        }
        false
    }

    /// The first match at or after `from`, anywhere in a line.
    fn search_anywhere(&self, bytes: &[u8], from: usize) -> Option<Range<usize>> {
        let search = || self.search(|regex, cache| regex.search_with(cache, &Input::new(bytes).range(from..)));
        // Most texts have no match at all, and to learn that takes less compiling.
        Some((from > 0 || self.is_match_anywhere(bytes)).then(search)??.range())
    }

    /// Each match, in order. An empty text has none, and costs no compilation.
    fn matches<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let bytes = if self.is_empty() { &[] } else { text.as_bytes() };
        let mut from = 0;
        std::iter::from_fn(move || {
            (from < bytes.len()).then_some(())?;
            let found = match self.start_lines {
                true => self.search_lines(bytes, from)?,
                false => self.search_anywhere(bytes, from)?,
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
            self.is_match_anywhere(text.as_bytes())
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

    /// Every group that took part in the first match.
    pub fn groups_of_first<'a>(&self, text: &'a str) -> Vec<&'a str> {
        let groups = self.matches(text).take(1).flat_map(|found| self.groups_of(text, found));
        groups.map(|group| &text[group]).collect()
    }

    fn group_of(&self, text: &str, found: Range<usize>) -> Option<Range<usize>> {
        self.groups_of(text, found).next()
    }

    fn groups_of(&self, text: &str, found: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let base = if self.start_lines { found.start } else { 0 };
        let input = Input::new(&text.as_bytes()[base..]).range(found.start - base..found.end - base);
        let captures = self.search(|regex, cache| {
            let mut captures = regex.create_captures();
            regex.search_captures_with(cache, &input.anchored(Anchored::Yes), &mut captures);
            captures
        });
        let groups = (1..captures.group_len()).filter_map(move |number| captures.get_group(number));
        groups.map(move |group| text.floor_char_boundary(base + group.start)..text.ceil_char_boundary(base + group.end))
    }
}

fn line_start(bytes: &[u8], at: usize) -> usize {
    memchr::memrchr(b'\n', &bytes[..at]).map_or(0, |newline| newline + 1)
}

fn line_after(bytes: &[u8], at: usize) -> usize {
    memchr::memchr(b'\n', &bytes[at..]).map_or(bytes.len(), |newline| at + newline + 1)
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
    use std::collections::BTreeMap;

    #[derive(Deserialize)]
    struct Example {
        matches: Vec<String>,
        misses: Vec<String>,
    }

    fn lists() -> impl Iterator<Item = Vec<String>> {
        let tables: BTreeMap<String, BTreeMap<String, Vec<String>>> = crate::base::assets::asset!("output");
        tables.into_values().flat_map(BTreeMap::into_values)
    }

    fn example_lines() -> Vec<String> {
        let examples = crate::base::assets::examples::<Example>("output.toml").remove(0).1;
        examples.into_iter().flat_map(|example| [example.matches, example.misses]).flatten().collect()
    }

    #[test]
    fn a_stored_automaton_ends_each_match_where_its_pattern_does() {
        let (lines, mut matched) = (example_lines(), 0);
        for patterns in lists().map(Patterns::from) {
            for input in lines.iter().map(Input::new) {
                let expected = patterns.search(|regex, cache| regex.search_with(cache, &input));
                assert_eq!(patterns.match_end(&input), expected.map(|found| found.end()), "{:?}", patterns.sources);
                matched += usize::from(expected.is_some());
            }
        }
        assert!(matched > 0);
    }

    #[test]
    fn the_required_text_changes_no_match() {
        let (text, mut analysed) = (example_lines().join("\n"), 0);
        for sources in lists() {
            let plain = Patterns { required: OnceLock::from(None), ..Patterns::from(sources.clone()) };
            let quick = Patterns::from(sources);
            assert!(quick.matches(&text).eq(plain.matches(&text)), "{:?}", plain.sources);
            analysed += usize::from(quick.required().is_some());
        }
        assert!(analysed > 0);
    }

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
