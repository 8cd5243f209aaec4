//! Decides one runner's outcome from its lines, its exit status and how much of each was seen.

use super::catalog::{self, OutputRules};
use super::common_lines::{self, COMMON};
use super::scan::{Scan, Summary};
use super::tally::Counts;
use super::{Kind, Outcome, Unreadable};
use crate::base::text::line_at;
use crate::record::shell::status::{Sign, StepStatus};
use crate::record::shell::view::View;

/// What is known of one execution.
pub struct Evidence<'a> {
    pub scan: &'a Scan<'a>,
    pub status: StepStatus,
    pub view: &'a View,
    /// The command picks a part of the suite.
    pub is_filtered: bool,
    /// The tool prints nothing when all is well.
    pub is_silent: bool,
    /// The text may hold more than one run of the tool.
    pub repeats: bool,
    /// Another step or tool may have printed some of the text.
    pub is_shared: bool,
}

pub struct RunResult {
    pub outcome: Outcome,
    pub deciding_offset: Option<usize>,
    pub counts: Option<Counts>,
    /// The counts are those of the whole run.
    pub counted_in_full: bool,
    /// The count of passes in each summary, when there are several or some may be cut off.
    pub parts: Vec<u32>,
}

/// An outcome, and where the line that shows it starts.
type Decision = (Outcome, Option<usize>);

/// The first rule that decides, wins.
const RULES: [fn(&Case) -> Option<Decision>; 7] =
    [was_stopped, counts_failures, ran_nothing, says_failed, by_exit_code, shows_trouble, says_passed];

/// Nothing, if the tool did not start.
pub fn of(evidence: &Evidence) -> Option<RunResult> {
    if did_not_start(evidence) {
        return None;
    }
    let case = Case::new(evidence);
    let (outcome, deciding_offset) = RULES.iter().find_map(|rule| rule(&case)).unwrap_or_else(|| by_silence(&case));
    let (view, summaries) = (case.view, case.summaries);
    let lacks_size = !case.is_whole && !summaries.iter().any(|it| it.tally.states_size());
    let only_part = (case.may_lack_summaries && case.rules.sums) || lacks_size;
    let may_lack_some = only_part || case.may_lack_summaries || (case.adds_up && view.partial);
    let has_parts = summaries.len() > 1 || (only_part && !lacks_size);
    Some(RunResult {
        outcome,
        deciding_offset,
        counts: case.counts.filter(|_| !only_part),
        counted_in_full: case.counts.is_some() && !may_lack_some && !matches!(outcome, Outcome::Unknown(_)),
        parts: summaries.iter().filter(|_| has_parts).map(|it| it.counts().passed).collect(),
    })
}

fn did_not_start(&Evidence { scan, status, .. }: &Evidence) -> bool {
    let says_so = || scan.runner.output.not_run.is_match(scan.text);
    let launcher_says_so = || catalog::unknown_tool().output.not_run.is_match(scan.text);
    match (status, scan.sign()) {
        (StepStatus::NotRun, _) => true,
        (StepStatus::Succeeded, Sign::None) => scan.runner.kind == Kind::Test && says_so(),
        (StepStatus::Succeeded, _) => false,
        (_, Sign::None | Sign::Error) => says_so() || launcher_says_so(),
        _ => false,
    }
}

/// The evidence, with what several rules need of it.
struct Case<'a> {
    scan: &'a Scan<'a>,
    rules: &'static OutputRules,
    status: StepStatus,
    view: &'a View,
    is_filtered: bool,
    is_silent: bool,
    is_shared: bool,
    is_test: bool,
    /// Nothing was cut or filtered out.
    is_whole: bool,
    adds_up: bool,
    /// The summaries that are this run's own.
    summaries: &'a [Summary],
    counts: Option<Counts>,
    may_lack_summaries: bool,
}

impl<'a> Case<'a> {
    fn new(evidence: &Evidence<'a>) -> Self {
        let &Evidence { scan, status, view, is_filtered, is_silent, is_shared, repeats } = evidence;
        let rules = &scan.runner.output;
        let adds_up = rules.sums || repeats;
        let summaries = if adds_up { &scan.summaries[..] } else { own_summary(scan, status) };
        let first_is_complete = summaries
            .first()
            .is_some_and(|it| it.tally.states_passes() || (it.tally.states_size() && it.tally.is_closed()));
        Self {
            scan,
            rules,
            status,
            view,
            is_filtered,
            is_silent,
            is_shared,
            is_test: scan.runner.kind == Kind::Test,
            is_whole: view.is_whole(),
            adds_up,
            summaries,
            counts: summaries.iter().map(Summary::counts).reduce(Counts::plus),
            may_lack_summaries: if adds_up { view.cut.any() } else { view.cut.start && !first_is_complete },
        }
    }

    fn has_passes(&self) -> bool {
        self.counts.is_some_and(|counts| counts.passed > 0)
    }

    /// The summary with failures, or else the one with the most passes.
    fn best_summary(&self) -> Option<usize> {
        self.summaries.iter().max_by_key(|it| (it.counts().failed > 0, it.counts().passed)).map(|it| it.offset)
    }

    fn good_line(&self) -> Option<usize> {
        self.best_summary().or(self.scan.passed)
    }

    fn troubled_line(&self) -> Option<usize> {
        self.scan.failing.or(self.scan.errors)
    }

    /// Every summary states passes or failures, not just how many tests there were.
    fn has_counted_verdict(&self) -> bool {
        !self.summaries.is_empty()
            && (self.scan.passed.is_some() || self.summaries.iter().all(|it| it.tally.has_verdict()))
    }

    fn has_good_word(&self) -> bool {
        self.has_counted_verdict() || self.scan.passed.is_some()
    }

    fn would_show_failure(&self) -> bool {
        self.view.greps.is_empty() || self.view.keeps_any(&self.rules.on_failure)
    }

    fn unknown(&self, why: Unreadable) -> Decision {
        (Outcome::Unknown(why), self.best_summary())
    }
}

/// Tests can print summaries too. The runner's own is the last, or in a failed run the last that counts a failure.
fn own_summary<'a>(scan: &'a Scan, status: StepStatus) -> &'a [Summary] {
    let has_failed = status == StepStatus::Failed || (scan.failed.is_some() && status != StepStatus::Succeeded);
    let failing = scan.summaries.iter().rfind(|it| has_failed && it.counts().failed > 0);
    failing.or(scan.summaries.last()).map_or(&[], std::slice::from_ref)
}

fn was_stopped(case: &Case) -> Option<Decision> {
    let was_stopped = case.status == StepStatus::Killed || case.rules.interrupted.is_match(case.scan.text);
    was_stopped.then(|| case.unknown(Unreadable::Killed))
}

fn counts_failures(case: &Case) -> Option<Decision> {
    case.counts.filter(|counts| counts.failed > 0).map(|_| (Outcome::Failed, case.best_summary()))
}

fn ran_nothing(case: &Case) -> Option<Decision> {
    if case.has_passes() || case.scan.failing.is_some() {
        return None;
    }
    let (scan, rules) = (case.scan, case.rules);
    // Where each package has a line, one that is empty says nothing of the others.
    let says_empty = scan.empty.is_some() && (!rules.sums || (scan.passed.is_none() && case.is_whole));
    let only_skips =
        || case.is_whole && rules.skipped_test.is_match(scan.text) && !rules.passed_test.is_match(scan.text);
    let has_ended_well = scan.errors.is_none() && case.status != StepStatus::Pending;
    let is_empty = says_empty || (has_ended_well && (counts_no_tests(case) || only_skips()));
    is_empty.then(|| (Outcome::Empty, scan.empty.or(case.best_summary())))
}

fn counts_no_tests(case: &Case) -> bool {
    let Some(counts) = case.counts.filter(|counts| counts.executed() == 0 && case.scan.failed.is_none()) else {
        return false;
    };
    let (rules, summaries) = (case.rules, case.summaries);
    let states_size = summaries.iter().any(|it| it.tally.states_size()) || (case.is_whole && counts.skipped > 0);
    let is_uncut = !case.may_lack_summaries || (!rules.sums && summaries.iter().all(|it| it.tally.is_closed()));
    let may_hide_others = rules.sums && counts.skipped == 0 && case.view.is_selective();
    states_size && is_uncut && (!may_hide_others || case.view.keeps_any(&rules.on_failure))
}

fn says_failed(case: &Case) -> Option<Decision> {
    let offset = case.scan.failed?;
    // With exit 0, a test or a neighbouring step may have printed that line.
    let has_other_source = case.has_passes()
        || case.scan.passed > Some(offset)
        || if case.is_test { case.scan.passed.is_some() } else { case.is_shared };
    let is_outranked = case.status == StepStatus::Succeeded && has_other_source;
    (!is_outranked).then_some((Outcome::Failed, Some(offset)))
}

fn by_exit_code(case: &Case) -> Option<Decision> {
    let (scan, rules) = (case.scan, case.rules);
    Some(match case.status {
        StepStatus::Failed if case.has_passes() && rules.excused.is_match(scan.text) => {
            (Outcome::Passed, case.best_summary())
        }
        StepStatus::Failed => (Outcome::Failed, case.troubled_line().or(case.best_summary())),
        StepStatus::Succeeded if rules.always_summarises && case.good_line().is_none() && case.is_whole => {
            (Outcome::Empty, None)
        }
        StepStatus::Succeeded if scan.runner.lists_faults && case.troubled_line().is_some() => {
            // Another step that shares the output may have printed those names.
            case.unknown(Unreadable::NoSummary)
        }
        StepStatus::Succeeded => (Outcome::Passed, case.good_line()),
        _ => return None,
    })
}

fn shows_trouble(case: &Case) -> Option<Decision> {
    let offset = case.troubled_line()?;
    let is_uncounted = if case.rules.sums { Some(offset) > case.good_line() } else { case.summaries.is_empty() };
    let follows_pass = !case.is_test && !case.is_shared && Some(offset) > case.good_line();
    if case.has_good_word() && !follows_pass && !(case.scan.failing.is_some() && is_uncounted) {
        None
    } else if case.status == StepStatus::Pending {
        Some(case.unknown(Unreadable::Pending))
    } else {
        Some((Outcome::Failed, Some(offset)))
    }
}

fn says_passed(case: &Case) -> Option<Decision> {
    if case.status == StepStatus::Pending && (!case.has_counted_verdict() || case.rules.sums) {
        return Some(case.unknown(Unreadable::Pending));
    }
    if !case.has_good_word() {
        return None;
    }
    // The last of several summaries counts nothing, and the filter may have matched nothing in the others.
    let may_match_nothing = case.is_filtered && case.counts.is_some_and(|counts| counts.executed() == 0);
    Some(if failure_may_be_cut(case) {
        case.unknown(Unreadable::Cut)
    } else if !case.would_show_failure() {
        case.unknown(Unreadable::Filtered)
    } else if case.summaries.iter().any(|it| it.tally.shortfall() > 0) {
        case.unknown(Unreadable::NoSummary)
    } else if may_match_nothing {
        case.unknown(Unreadable::Cut)
    } else {
        (Outcome::Passed, case.good_line())
    })
}

fn failure_may_be_cut(case: &Case) -> bool {
    let (text, rules, cut) = (case.scan.text, case.rules, case.view.cut);
    let lacks_head = cut.start && rules.headless_summary.is_match(text);
    // With a failing test in sight, the summary that came through may be a test's.
    let lacks_end = cut.end && (rules.sums || !last_summary_is_complete(case) || rules.failing.is_match(text));
    lacks_head || lacks_end
}

fn last_summary_is_complete(case: &Case) -> bool {
    let Some(summary) = case.summaries.last() else { return true };
    let (before, onwards) = case.scan.text.split_at(summary.offset);
    // A runner prints something before its summary, so one that opens the output came from a test.
    let follows_progress = !before.trim().is_empty() || case.view.is_selective() || case.view.cut.start;
    let is_timed = follows_progress && line_at(onwards, 0).contains(" in ");
    let is_followed = onwards.trim_end().contains('\n');
    !case.scan.borrows_summaries && (summary.tally.is_closed() || is_followed || is_timed)
}

/// No line says how the run ended, and its exit code is hidden.
fn by_silence(case: &Case) -> Decision {
    let (text, view) = (case.scan.text, case.view);
    if case.status == StepStatus::Unreached {
        return case.unknown(Unreadable::NoSummary);
    }
    if let Some(crash) = COMMON.lines.crashed.first(text) {
        let why = if case.is_shared { Unreadable::NoSummary } else { Unreadable::Crashed };
        return (Outcome::Unknown(why), Some(crash));
    }
    if is_silent_pass(case) {
        return (Outcome::Passed, None);
    }
    let searches_for_failure = !view.greps.is_empty() && !view.cut.end && !view.partial && case.would_show_failure();
    if searches_for_failure {
        return by_search(case);
    }
    case.unknown(match view {
        _ if view.hidden => Unreadable::Redirected,
        _ if view.is_selective() => Unreadable::Filtered,
        _ if view.cut.any() => Unreadable::Cut,
        _ => Unreadable::NoSummary,
    })
}

/// Any failure would have shown, and nothing did.
fn is_silent_pass(case: &Case) -> bool {
    let (text, view, rules) = (case.scan.text, case.view, case.rules);
    if view.cut.any() && !only_seems_cut(case) {
        return false;
    }
    if view.counted && view.greps.is_empty() {
        return case.is_silent && !view.partial && text.trim() == "0";
    }
    let printed_nothing_else = || case.is_shared || case.scan.empty.is_some() || common_lines::is_only_noise(text);
    if view.is_selective() {
        let is_known_tool = !case.scan.runner.is(catalog::unknown_tool());
        // A failed test run also says so as a whole, but a linter's one error goes with any file or rule that is dropped.
        let drops_only_noise = || case.is_test || view.sought().all(|it| COMMON.lines.noise_words.is_match(it));
        is_known_tool && view.only_drops_lines(&rules.on_failure) && drops_only_noise() && printed_nothing_else()
    } else {
        case.is_silent && printed_nothing_else()
    }
}

/// The lines that seem to fill a silent tool's `head` or `tail` are another step's. Its own would hold an error.
fn only_seems_cut(case: &Case) -> bool {
    /// Fewer last lines than this can all be the details of one error.
    const MIN_TAIL_LINES: usize = 5;
    let view = case.view;
    let keeps_enough = !view.cut.start || view.tail_lines.is_some_and(|lines| lines >= MIN_TAIL_LINES);
    let may_be_crowded_out = || COMMON.lines.warning.is_match(case.scan.text);
    case.is_silent && case.is_shared && !view.cut.middle && keeps_enough && !may_be_crowded_out()
}

/// The output went through a `grep` that would have let a failure through.
fn by_search(case: &Case) -> Decision {
    let (text, view) = (case.scan.text, case.view);
    let count = text.lines().find_map(|line| line.trim().parse::<u32>().ok()).filter(|_| view.counted);
    let counts_only_errors = || !case.is_test && !view.keeps_any(&["warning: unused".into()]);
    let found_other_lines = !view.counted && !case.is_shared && !common_lines::is_only_noise(text);
    match count {
        Some(1..) if counts_only_errors() => (Outcome::Failed, Some(0)),
        Some(1..) => case.unknown(Unreadable::Filtered),
        _ if case.is_test && found_other_lines => case.unknown(Unreadable::Filtered),
        _ => case.unknown(Unreadable::NoErrorShown),
    }
}
