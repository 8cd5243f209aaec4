//! How much of a step's output reached the transcript.

use super::programs::{PROGRAMS, program_name};
use super::{Sink, Stderr, Step};
use crate::record::timeline::Cut;
use regex_lite::{Regex, RegexBuilder};

/// What `head` and `tail` keep when they are given no number.
const DEFAULT_LINES: usize = 10;
const MAX_COMPILED_BYTES: usize = 1 << 20;
const MAX_SHORT_FLAG_BYTES: usize = 5;

#[derive(Debug, Default, Clone)]
pub struct View {
    pub cut: Cut,
    /// How many lines a `tail` keeps.
    pub tail_lines: Option<usize>,
    /// Only the lines that these let through.
    pub greps: Vec<Grep>,
    /// Only the number of such lines.
    pub counted: bool,
    /// Through a program whose effect we don't know, or without stderr.
    pub partial: bool,
    /// Standard output went elsewhere.
    pub hidden: bool,
    /// Standard error did not go through the filters.
    pub stderr_bypasses: bool,
}

impl View {
    /// `lines` is how many came out: `tail -20` cut nothing if there are twelve.
    pub fn of(step: &Step, lines: usize, client_cut: Cut) -> Self {
        let mut view = Self { cut: client_cut, partial: step.stderr == Stderr::Lost, ..Self::default() };
        view.hidden = matches!(step.stdout, Sink::File { .. } | Sink::Discarded);
        view.partial |= step.stdout == Sink::Captured;
        view.stderr_bypasses = step.stderr == Stderr::Shown;
        step.filters.iter().for_each(|words| view.pass_through(words, lines));
        view
    }

    /// What a step such as `tail -5 x.log | grep ok` shows of its file.
    pub fn of_file(step: &Step, lines: usize) -> Self {
        let mut view = Self::default();
        for words in std::iter::once(&*step.words).chain(step.filters.iter().map(Vec::as_slice)) {
            view.pass_through(words, lines);
        }
        view
    }

    fn pass_through(&mut self, words: &[String], lines: usize) {
        let has = |flag: &str| words.iter().any(|word| word.eq_ignore_ascii_case(flag));
        let limit = || {
            words[1..]
                .iter()
                .find_map(|word| word.trim_start_matches(['-', 'n']).trim_start_matches("lines=").parse().ok())
        };
        let counts_otherwise = has("-c") || words.iter().any(|word| word.starts_with('+'));
        // Clients trim blank lines from both ends, so a count just short of the limit may still have reached it.
        let reaches_limit = || {
            let blank_lines = if words[0] == "head" { 1 } else { 3 };
            counts_otherwise || lines + blank_lines >= limit().unwrap_or(DEFAULT_LINES)
        };
        match program_name(&words[0]) {
            "tail" => {
                self.cut.start |= reaches_limit();
                self.tail_lines = (!counts_otherwise).then(|| limit().unwrap_or(DEFAULT_LINES));
            }
            "head" => self.cut.end |= reaches_limit(),
            "Select-Object" | "Get-Content" if has("-Last") || has("-Tail") => self.cut.start |= reaches_limit(),
            "Select-Object" if has("-First") => self.cut.end |= reaches_limit(),
            "grep" | "egrep" | "rg" | "Select-String" => {
                self.counted |= words.iter().any(|flag| is_short_flag(flag, 'c') || flag == "--count");
                self.partial |= words.iter().any(|flag| is_short_flag(flag, 'o') || is_short_flag(flag, 'q'));
                self.greps.push(Grep(words.to_vec()));
            }
            "wc" => self.counted = true,
            _ if PROGRAMS.lossless_filters.matches(words) => {}
            "sed" if !has("-n") && words.last().is_some_and(|script| script.starts_with('s')) => {}
            _ => self.partial = true,
        }
    }

    pub fn is_whole(&self) -> bool {
        !self.cut.any() && !self.is_selective()
    }

    pub fn is_selective(&self) -> bool {
        !self.greps.is_empty() || self.counted || self.partial || self.hidden
    }

    /// Whether its only filters drop lines that they match, and would have let each of `failures` through.
    pub fn only_drops_lines(&self, failures: &[String]) -> bool {
        let only_drops = !self.greps.is_empty() && self.greps.iter().all(Grep::is_inverted);
        let keeps = |line: &String| self.keeps_any(std::slice::from_ref(line));
        only_drops && !self.counted && !self.partial && failures.iter().all(keeps)
    }

    /// Each alternative of each `grep`, as it was written.
    pub fn sought(&self) -> impl Iterator<Item = &str> {
        self.greps.iter().flat_map(Grep::patterns).flat_map(|pattern| pattern.split('|'))
    }

    /// Whether any of these lines would have come through.
    pub fn keeps_any(&self, lines: &[String]) -> bool {
        let greps: Option<Vec<_>> = self.greps.iter().map(Grep::compile).collect();
        let keeps = |greps: Vec<(Regex, bool)>| {
            lines.iter().any(|line| greps.iter().all(|(regex, inverted)| regex.is_match(line) != *inverted))
        };
        !self.hidden && greps.is_some_and(keeps)
    }
}

fn is_short_flag(word: &str, letter: char) -> bool {
    word.len() <= MAX_SHORT_FLAG_BYTES && word.starts_with('-') && !word.starts_with("--") && word.contains(letter)
}

#[derive(Debug, Clone)]
pub struct Grep(Vec<String>);

impl Grep {
    fn is_inverted(&self) -> bool {
        self.0.iter().any(|word| is_short_flag(word, 'v') || word == "--invert-match")
    }

    fn patterns(&self) -> Vec<&str> {
        let after = |flags: &[&str], pair: &[String]| flags.contains(&pair[0].as_str());
        let pairs = || self.0.windows(2);
        let flagged: Vec<_> = pairs().filter(|pair| after(&["-e", "--"], pair)).map(|pair| pair[1].as_str()).collect();
        if !flagged.is_empty() {
            return flagged;
        }
        let operand = pairs().find(|pair| !pair[1].starts_with('-') && !after(&["-A", "-B", "-C", "-m"], pair));
        operand.map(|pair| pair[1].as_str()).into_iter().collect()
    }

    /// The pattern, and whether it drops the lines that it matches.
    fn compile(&self) -> Option<(Regex, bool)> {
        let (program, arguments) = (program_name(&self.0[0]), &self.0[1..]);
        let has = |letter| arguments.iter().any(|word| is_short_flag(word, letter));
        let patterns = Some(self.patterns()).filter(|patterns| !patterns.is_empty())?;
        let is_basic = program == "grep" && !has('E') && !has('P');
        let translate = |pattern: &&str| match pattern {
            _ if has('F') => regex_lite::escape(pattern),
            _ if is_basic => from_basic(pattern),
            _ => pattern.to_string(),
        };
        let pattern = patterns.iter().map(translate).collect::<Vec<_>>().join("|");
        let flags = if has('i') || program == "Select-String" { "(?i)" } else { "" };
        // It is tried on a line or two, so all that counts is how quickly it compiles.
        let regex = RegexBuilder::new(&format!("{flags}{pattern}")).size_limit(MAX_COMPILED_BYTES).build().ok()?;
        Some((regex, self.is_inverted()))
    }
}

/// In a basic expression these characters are operators only after a backslash.
pub fn from_basic(pattern: &str) -> String {
    let mut extended = String::new();
    let mut chars = pattern.chars();
    while let Some(c) = chars.next() {
        let (escaped, c) = if c == '\\' { (true, chars.next().unwrap_or(c)) } else { (false, c) };
        if escaped != "|(){}+?".contains(c) {
            extended.push('\\');
        }
        extended.push(c);
    }
    extended
}

#[cfg(test)]
mod tests {
    use super::*;

    fn view(line: &str, lines: usize) -> View {
        View::of(&crate::record::shell::steps(line, "/", false).unwrap()[0], lines, Cut::default())
    }

    #[test]
    fn a_limit_cuts_only_output_that_reaches_it() {
        assert!(view("x | tail -n 20", 20).cut.start);
        assert!(view("x | tail -20", 8).is_whole());
    }

    #[test]
    fn a_grep_is_tried_on_the_line_that_a_failure_would_print() {
        let failure = ["  1 failing".to_owned()];
        assert!(view(r"x | grep 'passing\|failing'", 1).keeps_any(&failure));
        assert!(!view("x | grep 'passing|failing'", 1).keeps_any(&failure));
        assert!(!view("x | grep -A 2 -iv FAIL", 1).keeps_any(&failure));
    }
}
