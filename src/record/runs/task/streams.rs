//! Sorts the lines of tasks that ran side by side into one text for each task.

use crate::base::text::{line_at, line_count, whole_lines};
use crate::record::runs::common_lines::{COMMON, is_at_an_end};
use crate::record::runs::role::kind_named;
use crate::record::runs::{CachedTask, Kind, Run};
use rustc_hash::{FxHashMap, FxHashSet};
use std::borrow::Cow;

/// The lines of any further tasks are read as the task runner's own.
const MAX_STREAMS: usize = 512;
/// A longer output is read as it is, with its labels.
const MAX_LINES: usize = 500_000;
/// A label is looked for in this much of a line.
const MAX_LABEL_BYTES: usize = 160;

#[derive(Default, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Label<'a> {
    /// The task runner's own lines, and those of tasks that it doesn't label.
    #[default]
    None,
    /// `web:test`: one package's part of a task that runs in many.
    Package(&'a str),
    /// `[lint:go]`: a task of its own.
    Task(&'a str),
}

impl<'a> Label<'a> {
    pub fn name(self) -> &'a str {
        match self {
            Self::None => "",
            Self::Package(name) | Self::Task(name) => name,
        }
    }

    /// A package's own name, such as `test-utils`, says nothing of its task.
    pub fn kind(self) -> Option<Kind> {
        match self {
            Self::None => None,
            Self::Package(name) => kind_named(name.split_once([':', ' ', '#']).map_or(name, |(_, task)| task)),
            Self::Task(name) => kind_named(name),
        }
    }
}

#[derive(Default)]
pub struct Stream<'a> {
    pub label: Label<'a>,
    /// Its lines, without their labels.
    pub text: Cow<'a, str>,
    /// Where each stretch of lines starts, here and in the whole output.
    line_starts: Vec<(usize, usize)>,
}

impl<'a> Stream<'a> {
    fn new(label: Label<'a>, text: &'a str) -> Self {
        Self { label, text: Cow::Borrowed(text), line_starts: Vec::new() }
    }

    /// Adds a line that starts at `start` in the whole output.
    pub fn push(&mut self, line: &str, start: usize) {
        let continues_last =
            self.line_starts.last().is_some_and(|(own, original)| original + self.text.len() - own == start);
        if !continues_last {
            self.line_starts.push((self.text.len(), start));
        }
        self.text.to_mut().push_str(line);
    }

    /// A run that was read from this text, with its offset counted in the whole output.
    pub fn place(&self, run: Run) -> Run {
        let original_offset = |offset: usize| {
            let line = self.line_starts.partition_point(|&(start, _)| start <= offset);
            self.line_starts[..line].last().map_or(offset, |(start, original)| original + offset - start)
        };
        Run { deciding_offset: run.deciding_offset.map(original_offset), ..run }
    }

    pub fn cached_task(&self) -> Option<CachedTask> {
        let rules = &COMMON.tasks;
        let (patterns, is_replay) = match self.label {
            Label::Package(_) if rules.replayed.is_match(&self.text) => (&rules.replayed, true),
            Label::Package(_) => (&rules.executed, false),
            Label::None | Label::Task(_) => return None,
        };
        let hash = patterns.groups(&self.text).next().map_or("", |hash| &self.text[hash]);
        let is_cached = is_replay || !hash.is_empty() || rules.section.is_match(line_at(&self.text, 0));
        is_cached.then(|| CachedTask { name: self.label.name().to_owned(), hash: hash.to_owned(), is_replay })
    }
}

struct Line<'a> {
    label: Label<'a>,
    /// Where `text` starts in the output.
    start: usize,
    text: &'a str,
}

/// The first stream is the unlabelled one.
pub fn split(output: &str) -> Vec<Stream<'_>> {
    let rules = &COMMON.tasks;
    let has_labels =
        [&rules.package_label, &rules.bracket_label, &rules.section].iter().any(|it| is_at_an_end(it, output));
    if !has_labels || line_count(output) > MAX_LINES {
        return vec![Stream::new(Label::None, output)];
    }
    let lines = labelled_lines(output);
    let tasks = bracketed_tasks(&lines);
    let mut streams = vec![Stream::new(Label::None, "")];
    let mut indexes = FxHashMap::from_iter([(Label::None, 0)]);
    for line in lines {
        let is_log_label = matches!(line.label, Label::Task(name) if !tasks.contains(name));
        let label = if is_log_label { Label::None } else { line.label };
        if !indexes.contains_key(&label) && streams.len() < MAX_STREAMS {
            indexes.insert(label, streams.len());
            streams.push(Stream::new(label, ""));
        }
        streams[indexes.get(&label).copied().unwrap_or(0)].push(line.text, line.start);
    }
    streams
}

fn labelled_lines(output: &str) -> Vec<Line<'_>> {
    let rules = &COMMON.tasks;
    let mut lines = Vec::new();
    let (has_sections, mut section) = (rules.section.is_match(output), Label::None);
    // A task's lines come in bursts, so most have the prefix of the line before.
    let (mut prefix, mut label) = ("", Label::None);
    let mut start = 0;
    for line in whole_lines(output) {
        if !(matches!(label, Label::Package(_)) && prefix.ends_with(' ') && line.starts_with(prefix)) {
            (prefix, label) = prefix_of(line).unwrap_or(("", Label::None));
        }
        if has_sections && let Some((_, name)) = rules.section.opening(line) {
            section = Label::Package(name);
        } else if section != Label::None && rules.section_end.is_match(line) {
            section = Label::None;
        }
        let label = if section == Label::None { label } else { section };
        lines.push(Line { label, start: start + prefix.len(), text: &line[prefix.len()..] });
        start += line.len();
    }
    lines
}

fn prefix_of(line: &str) -> Option<(&str, Label<'_>)> {
    let rules = &COMMON.tasks;
    let head = &line[..line.floor_char_boundary(MAX_LABEL_BYTES)];
    let is_label = |_: &(usize, &str)| !rules.not_label.is_match(head);
    if let Some((end, name)) = rules.package_label.opening(head).filter(is_label) {
        // In `web test$ vitest` the dollar belongs to the announcement.
        let prefix = &line[..end];
        return Some((prefix.strip_suffix("$ ").unwrap_or(prefix), Label::Package(name)));
    }
    let (end, name) = rules.bracket_label.opening(head).filter(is_label)?;
    Some((&line[..end], Label::Task(name)))
}

/// The labels in brackets that are tasks' and stand before their output. A task runner speaks under a task's label,
/// but when it runs one task at a time, the task's own lines have none.
fn bracketed_tasks<'a>(lines: &[Line<'a>]) -> FxHashSet<&'a str> {
    let rules = &COMMON.tasks;
    let (mut tasks, mut with_output) = (FxHashSet::default(), FxHashSet::default());
    for line in lines {
        let Label::Task(name) = line.label else { continue };
        let is_runners = line.text.starts_with("$ ")
            || [&rules.task_passed, &rules.task_failed, &rules.failed].iter().any(|it| it.is_match(line.text));
        if is_runners {
            tasks.insert(name)
        } else {
            with_output.insert(name)
        };
    }
    if tasks.is_disjoint(&with_output) { FxHashSet::default() } else { tasks }
}
