//! Results of CI, as a command such as `gh pr checks` shows them. The formats are in `assets/ci.toml`.

use super::passing::PassingTests;
use super::piece::Piece;
use super::role::{Task, kind_named};
use super::shares::Neighbours;
use super::task::{self, Author, Stream};
use super::{Kind, Outcome, Run, Site, Unreadable};
use crate::base::assets::{Patterns, asset, short_regex};
use crate::base::text::whole_lines;
use crate::record::shell::Step;
use crate::record::shell::programs::{Commands, Flags};
use crate::record::shell::status::StepStatus;
use itertools::Itertools;
use regex::Regex;
use rustc_hash::FxHashMap;
use serde::Deserialize;
use serde_json::Value;
use std::sync::{LazyLock, OnceLock};

const RUNNER_NAME: &str = "ci";
const MAX_JOBS: usize = 400;
/// A longer line is no row of a table of jobs.
const MAX_ROW_BYTES: usize = 600;
/// How many lines that open like JSON and are not are put up with.
const MAX_BROKEN_JSON: usize = 8;

static CI: LazyLock<Formats> = LazyLock::new(|| asset!("ci"));

#[derive(Deserialize)]
struct Formats {
    viewers: Vec<Viewer>,
    log: LogFormat,
    states: FxHashMap<State, Vec<String>>,
    keys: Keys,
    text: TextFormats,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Viewer {
    commands: Commands,
    needs: Vec<String>,
    exit_tells: bool,
    exit_tells_unless: Flags,
    watches: Flags,
    /// It lists the runs of many commits.
    newest_first: bool,
}

#[derive(Deserialize)]
struct LogFormat {
    failed_only: Flags,
    prefix: Format,
    failed: Patterns,
}

#[derive(Deserialize)]
struct Keys {
    name: Vec<String>,
    state: Vec<String>,
    commit: Vec<String>,
}

#[derive(Deserialize)]
struct TextFormats {
    overall: Vec<Format>,
    jobs: Vec<Format>,
    step: Format,
}

/// A pattern with groups, compiled on first use.
#[derive(Deserialize)]
#[serde(from = "String")]
struct Format(String, OnceLock<Regex>);

impl From<String> for Format {
    fn from(source: String) -> Self {
        Self(source, OnceLock::new())
    }
}

impl Format {
    fn regex(&self) -> &Regex {
        self.1.get_or_init(|| short_regex(&self.0).expect("patterns in assets/ are valid"))
    }
}

/// From the lightest to the gravest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
enum State {
    Skipped,
    Passed,
    Cancelled,
    Pending,
    Failed,
}

impl State {
    fn named(word: &str) -> Option<Self> {
        let word = word.to_lowercase();
        CI.states.iter().find(|(_, words)| words.contains(&word)).map(|(state, _)| *state)
    }
}

struct Job {
    /// Empty for the workflow as a whole.
    name: String,
    state: State,
    commit: String,
    offset: usize,
}

impl Job {
    fn kind(&self) -> Kind {
        kind_named(&self.name).unwrap_or(Kind::Test)
    }
}

pub fn viewer(step: &Step) -> Option<&'static Viewer> {
    let mentions = |needed: &String| step.words.iter().any(|word| word.contains(needed));
    CI.viewers.iter().find(|viewer| {
        viewer.commands.matches(&step.words) && (viewer.needs.is_empty() || viewer.needs.iter().any(mentions))
    })
}

/// One run for each kind of job.
pub fn read(viewer: &Viewer, piece: Piece) -> Vec<Run> {
    let mut runs = runs_in_log(piece);
    if runs.is_empty() {
        runs = runs_of_jobs(viewer, piece);
    }
    for run in &mut runs {
        run.site = Site::Ci;
        run.dir.clone_from(&piece.step.dir);
        run.printed_dirs.clear();
    }
    runs
}

fn runs_of_jobs(viewer: &Viewer, piece: Piece) -> Vec<Run> {
    let arguments = piece.step.arguments();
    let mut shown = jobs_in(piece.text);
    let last_table = last_table_start(&shown, piece.text).filter(|_| viewer.watches.any_in(arguments));
    shown.retain(|job| Some(job.offset) >= last_table);
    let mut jobs = latest(shown, viewer);
    let overall = jobs.iter().position(|job| job.name.is_empty()).map(|at| jobs.remove(at));
    let exit_tells = viewer.exit_tells && !viewer.exit_tells_unless.any_in(arguments);
    let is_told_green = (exit_tells && piece.status == StepStatus::Succeeded)
        || overall.as_ref().is_some_and(|overall| overall.state == State::Passed);
    // While a workflow is watched, its jobs are shown before they end.
    for job in jobs.iter_mut().filter(|job| is_told_green && job.state == State::Pending) {
        job.state = State::Passed;
    }
    jobs.retain(|job| job.state != State::Skipped);
    let gravest = jobs.iter().map(|job| job.state).max();
    jobs.extend(overall.filter(|overall| Some(overall.state) > gravest && overall.state != State::Skipped));

    let doubt = if is_told_green { None } else { why_jobs_may_be_missing(viewer, piece, last_table.is_some()) };
    let kinds = jobs.iter().map(Job::kind).unique();
    kinds.filter_map(|kind| run_of(kind, &jobs.iter().filter(|job| job.kind() == kind).collect_vec(), doubt)).collect()
}

/// Where the last of several tables starts. A blank line stands before each.
fn last_table_start(jobs: &[Job], text: &str) -> Option<usize> {
    text[..jobs.last()?.offset].rfind("\n\n")
}

fn why_jobs_may_be_missing(viewer: &Viewer, piece: Piece, shows_table_start: bool) -> Option<Unreadable> {
    let (view, cut) = (piece.view, piece.view.cut);
    let failed_rows = ["test\tfail\t1m".to_owned(), "completed\tfailure\ttest".to_owned()];
    if ((cut.start || cut.middle) && !shows_table_start) || (cut.end && !viewer.newest_first) {
        Some(Unreadable::Cut)
    } else if !view.greps.is_empty() && !view.keeps_any(&failed_rows) {
        Some(Unreadable::Filtered)
    } else {
        None
    }
}

fn run_of(kind: Kind, jobs: &[&Job], doubt: Option<Unreadable>) -> Option<Run> {
    let gravest = jobs.iter().max_by_key(|job| job.state)?;
    let outcome = match gravest.state {
        State::Failed => Outcome::Failed,
        State::Pending => Outcome::Unknown(Unreadable::Pending),
        State::Cancelled => Outcome::Unknown(Unreadable::Killed),
        State::Passed | State::Skipped => doubt.map_or(Outcome::Passed, Outcome::Unknown),
    };
    let names = |state: State| {
        jobs.iter().filter(|job| job.state == state && !job.name.is_empty()).map(|job| job.name.clone()).collect()
    };
    Some(Run {
        failing_tests: names(State::Failed),
        passing_tests: PassingTests::named(names(State::Passed)),
        deciding_offset: Some(gravest.offset),
        is_known_tool: true,
        ..Run::new(kind, RUNNER_NAME.to_owned(), outcome)
    })
}

/// Each job once, as it was last seen. A failure stays, since a later job of that name may be another branch's.
fn latest(shown: Vec<Job>, viewer: &Viewer) -> Vec<Job> {
    let newest_commit = shown.first().map(|job| job.commit.clone());
    let mut jobs: Vec<Job> = Vec::new();
    for job in shown {
        if viewer.newest_first && Some(&job.commit) != newest_commit.as_ref() {
            continue;
        }
        let has_room = jobs.len() < MAX_JOBS;
        match jobs.iter_mut().find(|known| known.name == job.name) {
            Some(known) if viewer.newest_first && known.state != State::Skipped => {}
            Some(known) if known.state == State::Failed => {}
            Some(known) => *known = job,
            None if has_room => jobs.push(job),
            // Past the limit only the state is kept, so that no failure is lost.
            None => jobs.last_mut().into_iter().for_each(|last| last.state = last.state.max(job.state)),
        }
    }
    jobs
}

fn jobs_in(text: &str) -> Vec<Job> {
    let mut jobs = Vec::new();
    let (mut offset, mut broken_json) = (0, 0);
    while let Some(line) = whole_lines(&text[offset..]).next() {
        let mut length = line.len();
        if line.starts_with(['{', '[']) && broken_json < MAX_BROKEN_JSON {
            let mut values = serde_json::Deserializer::from_str(&text[offset..]).into_iter::<Value>();
            match values.next() {
                Some(Ok(value)) => {
                    add_json_jobs(&value, offset, &mut jobs);
                    length = values.byte_offset();
                }
                _ => broken_json += 1,
            }
        } else if line.len() <= MAX_ROW_BYTES {
            jobs.extend(job_in_row(line.trim_end_matches('\n'), offset));
        }
        offset += length;
    }
    jobs
}

fn job_in_row(line: &str, offset: usize) -> Option<Job> {
    let read = |format: &Format| {
        let row = format.regex().captures(line)?;
        let text_of = |group: &str| row.name(group).map_or("", |found| found.as_str()).trim().to_owned();
        Some(Job { name: text_of("name"), state: State::named(&row["state"])?, commit: text_of("commit"), offset })
    };
    let named_step = || read(&CI.text.step).filter(|step| kind_named(&step.name).is_some());
    CI.text.overall.iter().chain(&CI.text.jobs).find_map(read).or_else(named_step)
}

/// An object with a state is a job. If it holds jobs itself, it is their workflow. A job's steps are left alone.
fn add_json_jobs(value: &Value, offset: usize, jobs: &mut Vec<Job>) {
    let Value::Object(fields) = value else {
        return value.as_array().into_iter().flatten().for_each(|item| add_json_jobs(item, offset, jobs));
    };
    let first_of = |keys: &[String]| keys.iter().find_map(|key| fields.get(key)?.as_str().filter(|it| !it.is_empty()));
    let count_before = jobs.len();
    for (_, list) in fields.iter().filter(|(key, list)| *key != "steps" && list.is_array()) {
        add_json_jobs(list, offset, jobs);
    }
    if let Some(state) = first_of(&CI.keys.state).and_then(State::named) {
        let name = first_of(&CI.keys.name).filter(|_| jobs.len() == count_before).unwrap_or_default();
        let commit = first_of(&CI.keys.commit).unwrap_or_default();
        jobs.push(Job { name: name.to_owned(), state, commit: commit.to_owned(), offset });
    }
}

/// A job's log shows its tools' own lines, behind a prefix.
fn runs_in_log(piece: Piece) -> Vec<Run> {
    let (log, job_names) = without_log_prefixes(piece.text);
    let Some(log) = log else { return Vec::new() };
    let task = Task { label: RUNNER_NAME.to_owned(), ..Task::default() };
    let tools = Piece { text: &log.text, status: StepStatus::Hidden, is_shared: true, ..piece };
    let mut runs = task::read(&task, tools, Author::Project, &Neighbours::default()).runs;
    let failure = CI.log.failed.first(&log.text);
    let has_failed = failure.is_some() || CI.log.failed_only.any_in(piece.step.arguments());
    // A log is seldom shown whole, so only what failed in it is certain.
    runs.retain(|run| run.outcome == Outcome::Failed || (run.outcome == Outcome::Passed && piece.view.is_whole()));
    if has_failed && !runs.iter().any(|run| run.outcome == Outcome::Failed) {
        let kind = job_names.first().and_then(|name| kind_named(name)).unwrap_or(Kind::Test);
        runs.push(Run {
            failing_tests: job_names.iter().map(|&name| name.to_owned()).collect(),
            deciding_offset: failure,
            is_known_tool: true,
            ..Run::new(kind, RUNNER_NAME.to_owned(), Outcome::Failed)
        });
    }
    runs.into_iter().map(|run| log.place(run)).collect()
}

/// The log, if any line has a prefix, and the jobs that it names.
fn without_log_prefixes(text: &str) -> (Option<Stream<'_>>, Vec<&str>) {
    let mut log = Stream::default();
    let (mut job_names, mut has_prefix, mut start) = (Vec::new(), false, 0);
    for line in whole_lines(text) {
        let prefix = CI.log.prefix.regex().captures(line);
        let length = prefix.as_ref().map_or(0, |prefix| prefix[0].len());
        job_names.extend(prefix.and_then(|prefix| prefix.get(1)).map(|name| name.as_str()));
        has_prefix |= length > 0;
        log.push(&line[length..], start + length);
        start += line.len();
    }
    (has_prefix.then_some(log), job_names.into_iter().unique().take(MAX_JOBS).collect())
}
