//! Output that went to a file and was shown by a later step.

use super::role::Role;
use crate::base::paths;
use crate::record::shell::view::View;
use crate::record::shell::{self, Sink, Step};
use std::ops::Range;

/// Hands a step the output of a later step that shows its log. Tells which steps share output with an old file's text.
pub fn follow_logs(
    steps: &[Step],
    roles: &[Role],
    output: &str,
    parts: &mut [Range<usize>],
    views: &mut [View],
) -> Vec<bool> {
    let mut shows_log = vec![false; steps.len()];
    for (at, step) in
        steps.iter().enumerate().filter(|(at, step)| !matches!(roles[*at], Role::Inert) && step.stdout != Sink::Shown)
    {
        let Some(log) = step.log() else { continue };
        let readers: Vec<_> = (at + 1..steps.len()).filter(|&later| shows_file(&steps[later], &log)).collect();
        if let (Some(&first), Some(&last)) = (readers.first(), readers.last()) {
            parts[at] = parts[first].start..parts[last].end.max(parts[first].start);
            views[at] = view_through(&steps[last], &output[parts[at].clone()]);
            readers.into_iter().for_each(|reader| shows_log[reader] = true);
        }
    }
    let is_old_text = |at: usize| {
        let shows_any_file = matches!(steps[at].program(), "cat" | "tail" | "head")
            && steps[at].stdout == Sink::Shown
            && steps[at].operands().any(|word| matches!(paths::extension(word), "log" | "txt" | "out" | "md"));
        shows_any_file && !shows_log[at]
    };
    let old: Vec<_> = (0..steps.len()).filter(|&at| is_old_text(at)).collect();
    (0..steps.len()).map(|at| old.iter().any(|&other| parts[other] == parts[at])).collect()
}

/// Whether a step prints the file at `path`, or some of it.
pub fn shows_file(step: &Step, path: &str) -> bool {
    let names_it =
        |word: &str| paths::join(&step.dir, word) == path || (!paths::is_absolute(path) && word.ends_with(path));
    shell::programs::PROGRAMS.filters.matches(&step.words)
        && step.stdout == Sink::Shown
        && step.operands().any(names_it)
}

/// The view of a file that a step such as `tail -5 x.log | grep ok` gives.
fn view_through(step: &Step, text: &str) -> View {
    let lines = text.lines().count();
    let mut view = View::default();
    [&step.words].into_iter().chain(&step.filters).for_each(|words| view.pass_through(words, lines));
    view
}
