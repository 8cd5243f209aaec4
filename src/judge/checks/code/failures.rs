//! What a standing failure says about one file or one test. `Standing` alone decides which failures stand.

use super::dialect::Test;
use super::patterns::CODE;
use crate::base::paths;
use crate::base::text::{find, has_word, lines};
use crate::judge::finding::Exhibit;
use crate::judge::searches::Searches;
use crate::judge::standing::{Failure, Standing};
use crate::record::ledger::{RunAt, TreeId};

/// Each edit keeps its own list, and is held against each failure in it.
const MAX_FAILURES: usize = 32;

#[derive(Clone, Copy)]
pub struct Failed<'a> {
    pub failure: Failure,
    pub ran: &'a RunAt,
    output: &'a str,
    searches: &'a Searches,
}

/// Newest first.
pub fn in_tree<'a>(standing: &Standing<'a>, tree: Option<TreeId>, searches: &'a Searches) -> Vec<Failed<'a>> {
    let ledger = standing.ledger;
    let failed = |failure: Failure| {
        let ran = &ledger.runs[failure.run()];
        Failed { failure, ran, output: ledger.output(ran), searches }
    };
    standing.failures().map(failed).filter(|failed| Some(failed.ran.tree) == tree).take(MAX_FAILURES).collect()
}

impl<'a> Failed<'a> {
    /// For one search. See `Searches::allow`.
    pub fn output(&self) -> &'a str {
        self.searches.allow(self.output)
    }

    pub fn exhibit(self) -> Exhibit {
        Exhibit::Run(self.failure.run())
    }

    pub fn names_file(&self, path: &str) -> bool {
        find(self.output(), paths::name(path)).is_some()
    }

    /// Whether it printed the value where it compared what was expected with what came.
    pub fn shows_value(&self, value: &str) -> bool {
        let is_shown_by = |line: &str| has_word(line, value) && CODE.mismatch.is_match(line);
        let output = self.output();
        find(output, value).is_some() && lines(output).any(is_shown_by)
    }

    pub fn lines_of(&self, path: &str) -> Vec<usize> {
        lines_pointed_at(self.output(), paths::name(path))
    }

    /// `test` is the innermost one around a change. Without one, the change is to the whole file.
    pub fn is_of(&self, path: &str, test: Option<&Test>) -> bool {
        let file = paths::name(path);
        self.ran.run.failing_tests.iter().any(|failing| match test {
            Some(test) => {
                is_named(failing, test, file) || (failing.contains(file) && self.is_placed_at(failing, test, file))
            }
            None => failing.contains(file),
        })
    }

    /// Some runners name a failing test by its file and line.
    fn is_placed_at(&self, failing: &str, test: &Test, file: &str) -> bool {
        let name = memchr::memmem::Finder::new(failing);
        let mut naming = lines(self.output()).filter(|line| name.find(line.as_bytes()).is_some());
        naming.any(|line| lines_pointed_at(line, file).contains(&(test.rows.start + 1)))
    }
}

fn is_named(failing: &str, test: &Test, file: &str) -> bool {
    let is_in_other_file =
        failing.split_once("::").is_some_and(|(place, _)| place.contains('.') && !place.contains(file));
    // "adds" did not fail when "adds negatives" did.
    let rest_of_title = failing.rsplit_once(&test.name).and_then(|(_, rest)| rest.strip_prefix(' '));
    let is_longer_title = rest_of_title.is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    has_word(failing, &test.name) && !is_in_other_file && !is_longer_title
}

/// The lines of `file` that an output points at: `a.py:12`, `a.ts(12,5)`, `"a.py", line 12`, or a list under its name.
fn lines_pointed_at(output: &str, file: &str) -> Vec<usize> {
    let mut numbers = Vec::new();
    for (at, _) in output.match_indices(file) {
        let after = &output[at + file.len()..];
        match after.strip_prefix('\n') {
            Some(listed) => numbers.extend(lines(listed).map_while(|line| leading_number(line.trim_start()))),
            None => numbers
                .extend([":", "(", "\", line "].iter().find_map(|mark| leading_number(after.strip_prefix(mark)?))),
        }
    }
    numbers
}

fn leading_number(text: &str) -> Option<usize> {
    text.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}
