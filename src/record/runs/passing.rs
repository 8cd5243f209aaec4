//! The tests that a run shows passing. An output can name thousands, and few runs are ever asked for theirs.

use super::catalog::Runner;
use super::scan::names;
use crate::base::text::{find, line_range};
use std::sync::OnceLock;

const MAX_NAMES_IN_AN_OUTPUT: usize = 400;
/// A shorter output is quicker to copy than to cut after the last name that is read.
const KEPT_WHOLE_BYTES: usize = 64 << 10;

/// Tests, packages or files. It may lack some. Most runs show none, and then it takes no more room than a pointer.
#[derive(Debug, Default, Clone)]
pub struct PassingTests(Option<Box<Shown>>);

#[derive(Debug, Default, Clone)]
struct Shown {
    named: Vec<String>,
    unread: Vec<(&'static Runner, String)>,
    all: OnceLock<Vec<String>>,
}

impl PassingTests {
    pub fn named(named: Vec<String>) -> Self {
        Self(Some(Box::new(Shown { named, ..Shown::default() })))
    }

    pub fn in_output(runner: &'static Runner, output: &str) -> Self {
        let mut starts = runner.output.passing.starts(output);
        let Some(first) = starts.next() else { return Self::default() };
        let past_last_name =
            if output.len() > KEPT_WHOLE_BYTES { starts.nth(MAX_NAMES_IN_AN_OUTPUT - 1) } else { None };
        let end = past_last_name.unwrap_or(output.len());
        let unread = vec![(runner, output[line_range(output, first).start..end].to_owned())];
        Self(Some(Box::new(Shown { unread, ..Shown::default() })))
    }

    pub fn add(&mut self, more: Self) {
        let Some(more) = more.0 else { return };
        let shown = self.0.get_or_insert_default();
        shown.named.extend(more.named);
        shown.unread.extend(more.unread);
        shown.all = OnceLock::new();
    }

    pub fn includes(&self, test: &str) -> bool {
        let Some(shown) = &self.0 else { return false };
        let is_printed = || shown.unread.iter().any(|(_, output)| find(output, test).is_some());
        shown.named.iter().any(|name| name == test) || (is_printed() && self.names().iter().any(|name| name == test))
    }

    /// Whether the names, in lower case, may hold each of these words. It is far quicker to ask than to read them.
    pub fn may_hold(&self, words: &[String]) -> bool {
        let Some(shown) = &self.0 else { return false };
        let holds_each = |text: &str| {
            let text = text.to_lowercase();
            words.iter().all(|word| text.contains(word))
        };
        shown.all.get().is_some()
            || !shown.named.is_empty()
            || shown.unread.iter().any(|(_, output)| holds_each(output))
    }

    pub fn names(&self) -> &[String] {
        let Some(shown) = &self.0 else { return &[] };
        shown.all.get_or_init(|| {
            let outputs = shown.unread.iter();
            let read =
                outputs.flat_map(|(runner, output)| names(&runner.output.passing, output, MAX_NAMES_IN_AN_OUTPUT));
            shown.named.iter().cloned().chain(read).collect()
        })
    }
}
