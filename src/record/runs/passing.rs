//! The tests that a run shows passing. An output can name thousands, and few runs are ever asked for theirs.

use super::catalog::Runner;
use super::scan::names;
use crate::base::text::{find, line_range};
use std::sync::OnceLock;

const MAX_NAMES_IN_AN_OUTPUT: usize = 400;
/// A shorter output is quicker to copy than to cut after the last name that is read.
const KEPT_WHOLE_BYTES: usize = 64 << 10;

/// Tests, packages or files. It may lack some.
#[derive(Debug, Default, Clone)]
pub struct PassingTests {
    named: Vec<String>,
    unread: Vec<(&'static Runner, String)>,
    all: OnceLock<Vec<String>>,
}

impl PassingTests {
    pub fn named(named: Vec<String>) -> Self {
        Self { named, ..Self::default() }
    }

    pub fn in_output(runner: &'static Runner, output: &str) -> Self {
        let mut starts = runner.output.passing.starts(output);
        let Some(first) = starts.next() else { return Self::default() };
        let past_last_name =
            if output.len() > KEPT_WHOLE_BYTES { starts.nth(MAX_NAMES_IN_AN_OUTPUT - 1) } else { None };
        let end = past_last_name.unwrap_or(output.len());
        Self { unread: vec![(runner, output[line_range(output, first).start..end].to_owned())], ..Self::default() }
    }

    pub fn add(&mut self, more: Self) {
        self.named.extend(more.named);
        self.unread.extend(more.unread);
        self.all = OnceLock::new();
    }

    pub fn includes(&self, test: &str) -> bool {
        let is_printed = || self.unread.iter().any(|(_, output)| find(output, test).is_some());
        self.named.iter().any(|name| name == test) || (is_printed() && self.names().iter().any(|name| name == test))
    }

    /// Whether the names, in lower case, may hold each of these words. It is far quicker to ask than to read them.
    pub fn may_hold(&self, words: &[String]) -> bool {
        let holds_each = |text: &str| {
            let text = text.to_lowercase();
            words.iter().all(|word| text.contains(word))
        };
        self.all.get().is_some() || !self.named.is_empty() || self.unread.iter().any(|(_, output)| holds_each(output))
    }

    pub fn names(&self) -> &[String] {
        self.all.get_or_init(|| {
            let outputs = self.unread.iter();
            let read =
                outputs.flat_map(|(runner, output)| names(&runner.output.passing, output, MAX_NAMES_IN_AN_OUTPUT));
            self.named.iter().cloned().chain(read).collect()
        })
    }
}
