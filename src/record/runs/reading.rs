//! Reads one runner's outcome from its output, its exit status and how much of each was seen.

use super::catalog::{self, Runner};
use super::tally::{Counts, Tally};
use super::{Kind, Outcome, Unreadable};
use crate::base::text::{line_at, line_range};
use crate::record::shell::status::{Sign, Status};
use crate::record::shell::view::View;

const MAX_NAMED_FAILURES: usize = 200;

/// Where a runner's patterns match in a piece of output.
pub struct Scan<'a> {
    runner: &'static Runner,
    text: &'a str,
    /// Each summary with the offset of its deciding line.
    summaries: Vec<(Tally, usize)>,
    /// They are in no format of this runner's.
    borrows_summaries: bool,
    failed: Option<usize>,
    failing: Option<usize>,
    errors: Option<usize>,
    passed: Option<usize>,
    empty: Option<usize>,
}

pub struct Reading {
    pub outcome: Outcome,
    pub counts: Option<Counts>,
    /// The counts are those of the whole run.
    pub counted_in_full: bool,
    /// The count of passes in each summary, when there are several.
    pub parts: Vec<u32>,
    pub deciding_offset: Option<usize>,
}

impl<'a> Scan<'a> {
    pub fn new(runner: &'static Runner, text: &'a str) -> Self {
        let rules = &runner.output;
        let mut scan = Self {
            runner,
            text,
            summaries: summaries(runner, text),
            borrows_summaries: false,
            failed: rules.failed.first(text),
            failing: None,
            errors: None,
            passed: rules.passed.starts(text).last(),
            empty: rules.empty.first(text),
        };
        if !scan.summaries.iter().any(|(tally, _)| tally.has_verdict() && tally.counts().passed > 0) || rules.sums {
            (scan.failing, scan.errors) = (rules.failing.first(text), rules.errors.first(text));
        }
        scan
    }

    /// A wrapper or a custom reporter can replace the runner's own summary with another.
    pub fn or_any_summary(mut self) -> Self {
        if self.runner.kind == Kind::Test && self.sign() == Sign::None {
            self.summaries = summaries(catalog::unknown_tool(), self.text);
            self.borrows_summaries = true;
        }
        self
    }

    pub fn sign(&self) -> Sign {
        match self.summaries.last().map(|(tally, _)| tally.counts()) {
            _ if self.failed.is_some() || self.summaries.iter().any(|(tally, _)| tally.counts().failed > 0) => {
                Sign::Failed
            }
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
        let last_line = match &self.summaries[..] {
            [] if self.runner.kind == Kind::Test && later == 0 => {
                self.passed.max(self.runner.output.failed.starts(self.text).last())
            }
            [] if self.runner.kind == Kind::Test => None,
            [] => self.failed.into_iter().chain(self.runner.output.passed.first(self.text)).min(),
            all => Some(all[(all.len() / (later + 1)).saturating_sub(1)].1),
        };
        last_line.map(|offset| line_range(self.text, offset).end)
    }

    /// Every pass that the summary counts is a file in which no test ran.
    pub fn has_only_stand_ins(&self) -> bool {
        let passed = self.summaries.last().map_or(0, |(tally, _)| tally.counts().passed as usize);
        passed > 0 && self.runner.output.stand_in.starts(self.text).count() == passed
    }

    pub fn failing_tests(&self) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        for name in
            self.runner.output.failing.groups(self.text).take(MAX_NAMED_FAILURES).map(|range| self.text[range].trim())
        {
            if !names.iter().any(|known| known == name) {
                names.push(name.to_owned());
            }
        }
        names
    }

    /// Nothing, if the tool did not start. With `several`, the text may hold more than one run of it.
    pub fn read(&self, status: Status, view: &View, filtered: bool, several: bool) -> Option<Reading> {
        let rules = &self.runner.output;
        let did_not_start =
            || rules.not_run.is_match(self.text) || catalog::unknown_tool().output.not_run.is_match(self.text);
        let only_explains =
            self.runner.kind == Kind::Test && self.sign() == Sign::None && rules.not_run.is_match(self.text);
        if status == Status::NotRun
            || only_explains
            || (status != Status::Succeeded && matches!(self.sign(), Sign::None | Sign::Error) && did_not_start())
        {
            return None;
        }
        let adds_up = rules.sums || several;
        let summaries = if adds_up { &self.summaries[..] } else { self.own_summary(status) };
        let counts = summaries.iter().map(|(tally, _)| tally.counts()).reduce(Counts::plus);
        let first_states_passes = summaries
            .first()
            .is_some_and(|(tally, _)| tally.states_passes() || (tally.states_size() && tally.is_closed()));
        let may_be_cut = if adds_up { view.cut.any() } else { view.cut.start && !first_states_passes };
        let (outcome, deciding_offset) = self.decide(status, view, filtered, summaries, may_be_cut);
        let lacks_size = !view.is_whole() && !summaries.iter().any(|(tally, _)| tally.states_size());
        let only_part = (may_be_cut && rules.sums) || lacks_size;
        let may_lack_some = only_part || may_be_cut || (adds_up && view.partial);
        Some(Reading {
            outcome,
            counts: counts.filter(|_| !only_part),
            counted_in_full: counts.is_some() && !may_lack_some && !matches!(outcome, Outcome::Unknown(_)),
            parts: summaries.iter().filter(|_| summaries.len() > 1).map(|(tally, _)| tally.counts().passed).collect(),
            deciding_offset,
        })
    }

    /// Tests can print summaries too. The runner's own is the last, or in a failed run the last that counts a failure.
    fn own_summary(&self, status: Status) -> &[(Tally, usize)] {
        let has_failed = status == Status::Failed || (self.failed.is_some() && status != Status::Succeeded);
        let failing = self.summaries.iter().rfind(|(tally, _)| has_failed && tally.counts().failed > 0);
        failing.or(self.summaries.last()).map_or(&[], std::slice::from_ref)
    }

    fn decide(
        &self,
        status: Status,
        view: &View,
        filtered: bool,
        summaries: &[(Tally, usize)],
        may_be_cut: bool,
    ) -> (Outcome, Option<usize>) {
        let rules = &self.runner.output;
        let counts = summaries.iter().map(|(tally, _)| tally.counts()).reduce(Counts::plus);
        let best = summaries
            .iter()
            .max_by_key(|(tally, _)| (tally.counts().failed > 0, tally.counts().passed))
            .map(|(_, offset)| *offset);
        let unknown = |why| (Outcome::Unknown(why), best);
        if status == Status::Killed || rules.interrupted.is_match(self.text) {
            return unknown(Unreadable::Killed);
        }
        if counts.is_some_and(|counts| counts.failed > 0) {
            return (Outcome::Failed, best);
        }
        let has_passes = counts.is_some_and(|counts| counts.passed > 0);
        let only_skips = !has_passes
            && rules.skipped_test.is_match(self.text)
            && !rules.passed_test.is_match(self.text)
            && view.is_whole();
        let says_empty = self.empty.is_some()
            && !has_passes
            && (self.passed.is_none() || !rules.sums)
            && (view.is_whole() || !rules.sums);
        let counts_none = counts.is_some_and(|counts| counts.executed() == 0)
            && summaries
                .iter()
                .any(|(tally, _)| tally.states_size() || (view.is_whole() && tally.counts().skipped > 0))
            && (!may_be_cut || (!rules.sums && summaries.iter().all(|(tally, _)| tally.is_closed())))
            && self.failed.is_none()
            && (counts.is_some_and(|counts| counts.skipped > 0)
                || !view.is_selective()
                || !rules.sums
                || view.keeps_any(&rules.on_failure));
        let shows_trouble = self.failing.or(self.errors);
        if (says_empty && self.failing.is_none())
            || ((counts_none || only_skips) && shows_trouble.is_none() && status != Status::Pending)
        {
            return (Outcome::Empty, self.empty.or(best));
        }
        if let Some(offset) = self.failed.filter(|_| {
            !(status == Status::Succeeded && (has_passes || self.passed.is_some() || self.runner.kind != Kind::Test))
        }) {
            return (Outcome::Failed, Some(offset));
        }
        let good_line = best.or(self.passed);
        match status {
            Status::Failed if has_passes && rules.excused.is_match(self.text) => return (Outcome::Passed, best),
            Status::Failed => return (Outcome::Failed, shows_trouble.or(best)),
            Status::Succeeded if rules.always_summarises && good_line.is_none() && view.is_whole() => {
                return (Outcome::Empty, None);
            }
            Status::Succeeded if self.runner.lists_faults && shows_trouble.is_some() => {
                // Another step that shares the output may have printed those names.
                return unknown(Unreadable::NoSummary);
            }
            Status::Succeeded => return (Outcome::Passed, good_line),
            _ => {}
        }
        let has_verdict =
            !summaries.is_empty() && summaries.iter().all(|(tally, _)| tally.has_verdict() || self.passed.is_some());
        let says_passed = has_verdict || self.passed.is_some();
        if let Some(offset) = shows_trouble.filter(|&offset| {
            !says_passed
                || (summaries.is_empty() && !rules.sums && self.failing.is_some())
                || (rules.sums && Some(offset) > good_line && self.failing.is_some())
        }) {
            return if status == Status::Pending {
                unknown(Unreadable::Pending)
            } else {
                (Outcome::Failed, Some(offset))
            };
        }
        let is_closed = summaries.last().is_some_and(|(tally, offset)| {
            // A runner prints something before its summary, so one that opens the output came from a test.
            let follows_progress = !self.text[..*offset].trim().is_empty() || view.is_selective() || view.cut.start;
            let is_timed = follows_progress && line_at(self.text, *offset).contains(" in ");
            !self.borrows_summaries && (tally.is_closed() || self.text[*offset..].trim_end().contains('\n') || is_timed)
        });
        let would_show_failure = || view.greps.is_empty() || view.keeps_any(&rules.on_failure);
        match status {
            Status::Pending if !has_verdict || rules.sums => unknown(Unreadable::Pending),
            _ if says_passed && view.cut.end && (rules.sums || !(is_closed || summaries.is_empty())) => {
                unknown(Unreadable::Cut)
            }
            // The summary that came through may be a test's, with the runner's own cut off.
            _ if says_passed && view.cut.end && rules.failing.is_match(self.text) => unknown(Unreadable::Cut),
            _ if says_passed && !would_show_failure() => unknown(Unreadable::Filtered),
            _ if says_passed && summaries.iter().any(|(tally, _)| tally.shortfall() > 0) => {
                unknown(Unreadable::NoSummary)
            }
            // The last of several summaries counts nothing, and the filter may have matched nothing in the others.
            _ if says_passed && filtered && counts.is_some_and(|counts| counts.executed() == 0) => {
                unknown(Unreadable::Cut)
            }
            _ if says_passed => (Outcome::Passed, good_line),
            Status::Unreached => unknown(Unreadable::NoSummary),
            _ if rules.silent && view.is_whole() => (Outcome::Passed, None),
            _ if self.runner.kind != Kind::Test
                && !view.greps.is_empty()
                && !view.cut.end
                && !view.partial
                && would_show_failure() =>
            {
                match self.text.lines().find_map(|line| line.trim().parse::<u32>().ok()).filter(|_| view.counted) {
                    Some(1..) if !view.keeps_any(&["warning: unused".into()]) => (Outcome::Failed, Some(0)),
                    Some(1..) => unknown(Unreadable::Filtered),
                    _ => unknown(Unreadable::NoErrorShown),
                }
            }
            _ if view.hidden => unknown(Unreadable::Redirected),
            _ if view.is_selective() => unknown(Unreadable::Filtered),
            _ if view.cut.any() => unknown(Unreadable::Cut),
            _ => unknown(Unreadable::NoSummary),
        }
    }
}

fn summaries(runner: &Runner, text: &str) -> Vec<(Tally, usize)> {
    /// Lines of one summary stand close together.
    const MAX_GAP_BYTES: usize = 2000;
    let mut found: Vec<(Tally, usize)> = Vec::new();
    let mut read_to = 0;
    let mut subtotals: Vec<_> = runner.output.running_total.starts(text).collect();
    subtotals.pop();
    for offset in runner.output.summary.starts(text) {
        if offset < read_to || subtotals.binary_search(&offset).is_ok() {
            continue;
        }
        let line = line_range(text, offset);
        read_to = line.end;
        let tally = Tally::read(&text[offset..line.end]);
        if let Some((open, deciding)) = found.last_mut()
            && !runner.output.one_line
            && line.start - *deciding < MAX_GAP_BYTES
            && open.absorb(tally)
        {
            // The line that counts failures, else the one that counts passes, decides.
            if tally.counts().failed > 0 || (open.counts().failed == 0 && tally.states_passes()) {
                *deciding = line.start;
            }
        } else {
            found.push((tally, line.start));
        }
    }
    if let [(only, _)] = &mut found[..]
        && !runner.output.sums
    {
        only.assume_skipped(|| runner.output.skipped_test.starts(text).count());
    }
    found
}
