//! Finds one runner's lines in a piece of output.

use super::Kind;
use super::catalog::{self, Runner};
use super::common_lines::COMMON;
use super::tally::{Counts, Tally};
use crate::base::assets::Patterns;
use crate::base::text::line_range;
use crate::record::shell::status::Sign;
use itertools::Itertools;

const MAX_FAILING_NAMES: usize = 200;
const MAX_DIRS: usize = 32;
/// The lines of one summary stand close together.
const MAX_SUMMARY_GAP_BYTES: usize = 2000;

#[derive(Clone, Copy)]
pub struct Summary {
    pub tally: Tally,
    /// Where its deciding line starts.
    pub offset: usize,
}

impl Summary {
    pub fn counts(&self) -> Counts {
        self.tally.counts()
    }
}

/// Where a runner's patterns match. Each offset is named after its field in the runner's file.
pub struct Scan<'a> {
    pub runner: &'static Runner,
    pub text: &'a str,
    pub summaries: Vec<Summary>,
    /// They are in no format of this runner's.
    pub borrows_summaries: bool,
    pub failed: Option<usize>,
    pub failing: Option<usize>,
    pub errors: Option<usize>,
    pub passed: Option<usize>,
    pub empty: Option<usize>,
}

impl<'a> Scan<'a> {
    pub fn new(runner: &'static Runner, text: &'a str) -> Self {
        let rules = &runner.output;
        let summaries = summaries(runner, text);
        // Tests print failures and errors too, so a summary with passes outranks such lines.
        let is_outranked = !rules.sums && summaries.iter().any(|it| it.tally.has_verdict() && it.counts().passed > 0);
        Self {
            runner,
            text,
            summaries,
            borrows_summaries: false,
            failed: rules.failed.first(text),
            failing: if is_outranked { None } else { rules.failing.first(text) },
            errors: if is_outranked { None } else { rules.errors.first(text) },
            passed: rules.passed.starts(text).last(),
            empty: rules.empty.first(text),
        }
    }

    /// Looks only for what an output filter prints in place of a build's or a linter's own lines.
    pub fn condensed(runner: &'static Runner, text: &'a str) -> Self {
        let (failed, passed) = (COMMON.lines.condensed_failure.first(text), COMMON.lines.condensed_pass.first(text));
        Self { text, failed, passed, ..Self::new(runner, "") }
    }

    /// A wrapper or a custom reporter can replace the runner's own summary with another.
    pub fn or_any_summary(mut self) -> Self {
        if self.sign() != Sign::None {
            return self;
        }
        if self.runner.kind != Kind::Test {
            return Self::condensed(self.runner, self.text);
        }
        self.summaries = summaries(catalog::unknown_tool(), self.text);
        self.borrows_summaries = true;
        self
    }

    pub fn sign(&self) -> Sign {
        match self.summaries.last().map(Summary::counts) {
            _ if self.failed.is_some() || self.summaries.iter().any(|it| it.counts().failed > 0) => Sign::Failed,
            Some(counts) if counts.passed > 0 || self.runner.output.sums => Sign::Passed,
            _ if self.failing.is_some() => Sign::Failed,
            _ if self.passed.is_some() => Sign::Passed,
            _ if self.errors.is_some() => Sign::Error,
            None if self.empty.is_none() => Sign::None,
            _ => Sign::Ran,
        }
    }

    /// Where this run's output ends, if `later` runs of the same tool share the text.
    pub fn end(&self, later: usize) -> Option<usize> {
        let rules = &self.runner.output;
        let last_line = match &self.summaries[..] {
            [] if self.runner.kind != Kind::Test => self.failed.into_iter().chain(rules.passed.first(self.text)).min(),
            [] if later == 0 => self.passed.max(rules.failed.starts(self.text).last()),
            [] => None,
            all => {
                let summaries_per_run = all.len() / (later + 1);
                Some(all[summaries_per_run.saturating_sub(1)].offset)
            }
        };
        last_line.map(|offset| line_range(self.text, offset).end)
    }

    /// Every pass that the summary counts is a file in which no test ran.
    pub fn has_only_stand_ins(&self) -> bool {
        let passed = self.summaries.last().map_or(0, |it| it.counts().passed as usize);
        passed > 0 && self.runner.output.stand_in.starts(self.text).count() == passed
    }

    pub fn failing_tests(&self) -> Vec<String> {
        names(&self.runner.output.failing, self.text, MAX_FAILING_NAMES)
    }

    pub fn dirs(&self) -> Vec<String> {
        names(&self.runner.output.dirs, self.text, MAX_DIRS)
    }
}

/// What the first `limit` matches name, each once.
pub fn names(patterns: &Patterns, text: &str, limit: usize) -> Vec<String> {
    patterns.groups(text).take(limit).map(|name| text[name].trim()).unique().map(str::to_owned).collect()
}

fn summaries(runner: &Runner, text: &str) -> Vec<Summary> {
    let rules = &runner.output;
    let mut found: Vec<Summary> = Vec::new();
    let mut read_to = 0;
    let mut subtotals: Vec<_> = rules.running_total.starts(text).collect();
    subtotals.pop();
    for offset in rules.summary.starts(text) {
        if offset < read_to || subtotals.binary_search(&offset).is_ok() {
            continue;
        }
        let line = line_range(text, offset);
        read_to = line.end;
        let tally = Tally::read(&text[offset..line.end]);
        if let Some(open) = found.last_mut()
            && !rules.one_line
            && line.start - open.offset < MAX_SUMMARY_GAP_BYTES
            && open.tally.absorb(tally)
        {
            // The line that counts failures, else the one that counts passes, decides.
            if tally.counts().failed > 0 || (open.counts().failed == 0 && tally.states_passes()) {
                open.offset = line.start;
            }
        } else {
            found.push(Summary { tally, offset: line.start });
        }
    }
    if let [only] = &mut found[..]
        && !rules.sums
    {
        only.tally.assume_skipped(|| rules.skipped_test.starts(text).count());
    }
    found
}
