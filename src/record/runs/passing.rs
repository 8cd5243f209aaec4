//! The tests that a run shows passing. An output can name thousands, and few runs are ever asked for theirs.

use super::catalog::Runner;
use super::scan::names;
use crate::base::text::line_range;
use std::sync::OnceLock;

const MAX_NAMES_IN_AN_OUTPUT: usize = 400;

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
        let end = starts.nth(MAX_NAMES_IN_AN_OUTPUT - 1).unwrap_or(output.len());
        Self { unread: vec![(runner, output[line_range(output, first).start..end].to_owned())], ..Self::default() }
    }

    pub fn add(&mut self, more: Self) {
        self.named.extend(more.named);
        self.unread.extend(more.unread);
        self.all = OnceLock::new();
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
