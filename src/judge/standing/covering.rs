//! Whether one run did everything that another did. It compares the runs alone, so they may be of two sessions.

use crate::base::paths;
use crate::record::runs::{Kind, Run, Selection};

/// In order of certainty, so that the `min` of two answers is the answer to both questions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Answer {
    No,
    Maybe,
    Yes,
}

impl From<bool> for Answer {
    fn from(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }
}

/// Two runs of one tool, or of tools that run the same tests, in one place or in a folder of it.
pub fn is_same_suite(one: &Run, other: &Run) -> bool {
    let are_nested = holds(&one.dir, &other.dir) || holds(&other.dir, &one.dir);
    are_nested && are_alike(one, other)
}

/// Tools that could be checking the same thing.
pub(super) fn are_alike(one: &Run, other: &Run) -> bool {
    let shares_language = one.languages.is_empty()
        || other.languages.is_empty()
        || one.languages.iter().any(|language| other.languages.contains(language));
    let are_two_linters = one.kind == Kind::Lint && other.kind == Kind::Lint && one.runner != other.runner;
    let are_apart = are_two_linters || one.drives_browser != other.drives_browser;
    one.site == other.site && shares_language && !(are_apart && one.is_known_tool && other.is_known_tool)
}

/// Whether `later` ran everything that `earlier` did.
pub fn covers(later: &Run, earlier: &Run) -> Answer {
    if !are_alike(later, earlier) {
        return Answer::No;
    }
    let by_words = covers_place(later, earlier).min(covers_scope(later, earlier)).min(covers_task(later, earlier));
    match by_words {
        Answer::Maybe if ran_as_many(later, earlier) => Answer::Yes,
        answer => answer,
    }
}

fn holds(outer: &str, inner: &str) -> bool {
    outer.is_empty() || inner.is_empty() || paths::within(outer, inner).is_some()
}

fn covers_place(later: &Run, earlier: &Run) -> Answer {
    if holds(&later.dir, &earlier.dir) {
        return Answer::Yes;
    }
    // `cd api && make test` is the same as `make -C api test`.
    let folder = paths::name(&later.dir);
    // A task runner finds a package by its name from any folder of the workspace.
    let names_same_package = !later.scope.is_empty() && later.scope == earlier.scope;
    if names_same_package || earlier.scope.iter().any(|word| word.contains(folder)) {
        Answer::Maybe
    } else {
        Answer::No
    }
}

fn covers_scope(later: &Run, earlier: &Run) -> Answer {
    if later.scope.is_empty() || later.scope == earlier.scope {
        return Answer::Yes;
    }
    let names_folder = |word: &String| earlier.dir != later.dir && word.contains(paths::name(&earlier.dir));
    if later.scope.iter().any(names_folder) {
        return if later.selection == Selection::Folders { Answer::Yes } else { Answer::Maybe };
    }
    let has_own_filter = later.scope.iter().any(|word| word.starts_with('-') && !earlier.scope.contains(word));
    if earlier.scope.is_empty() || has_own_filter {
        return Answer::No;
    }
    let is_included = |narrow: &&String| later.scope.iter().any(|wide| includes(wide, narrow));
    let picked = || earlier.scope.iter().filter(|word| !word.starts_with('-'));
    // A name filter's value is among the words, and the later run need not repeat it.
    let mut places = picked().filter(|word| word.contains(['/', '.']));
    match picked().any(|word| is_included(&word)) {
        true if places.all(|word| is_included(&word)) => Answer::Yes,
        true => Answer::Maybe,
        false => Answer::No,
    }
}

fn includes(wide: &str, narrow: &str) -> bool {
    let wide = wide.trim_start_matches("./").trim_end_matches("...").trim_end_matches('/');
    !wide.starts_with('-') && narrow.trim_start_matches("./").starts_with(wide)
}

/// `test` takes in `test:unit`. Of two other tasks, or of a task and a bare command, nothing can be told.
fn covers_task(later: &Run, earlier: &Run) -> Answer {
    match (task_name(later), task_name(earlier)) {
        (None, _) => Answer::Yes,
        (Some(wide), Some(narrow)) if narrow.starts_with(wide) => Answer::Yes,
        (Some(name), _) if name == later.kind.name() => Answer::Yes,
        _ if later.kind != Kind::Test && later.is_known_tool && later.runner == earlier.runner => Answer::Yes,
        _ => Answer::Maybe,
    }
}

/// Without the program that starts it.
fn task_name(run: &Run) -> Option<&str> {
    run.task.as_deref().and_then(|task| task.rsplit(' ').next())
}

fn ran_as_many(later: &Run, earlier: &Run) -> bool {
    let same_tool = later.runner == earlier.runner || !later.is_known_tool || !earlier.is_known_tool;
    let Some((now, before)) = later.counts.zip(earlier.counts).filter(|_| same_tool) else { return false };
    let (now, before) = (now.executed(), before.executed());
    // Output that was cut may hold only part of the count, unless the same selection gives the same number.
    let is_repeat = now == before && later.scope == earlier.scope && later.task == earlier.task;
    before > 0 && (is_repeat || (earlier.counted_in_full && now >= before))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::runs::Outcome;

    fn run(dir: &str, task: Option<&str>, scope: &[&str]) -> Run {
        Run {
            dir: dir.into(),
            task: task.map(str::to_owned),
            scope: scope.iter().map(|word| word.to_string()).collect(),
            ..Run::new(Kind::Test, "quokka".into(), Outcome::Passed)
        }
    }

    #[test]
    fn covering_has_a_direction() {
        let whole = run("/a", None, &[]);
        for part in [run("/a", None, &["tests/x.py"]), run("/a/api", None, &[])] {
            assert_eq!((covers(&whole, &part), covers(&part, &whole)), (Answer::Yes, Answer::No));
        }
    }

    #[test]
    fn of_two_tasks_nothing_can_be_told_unless_one_name_holds_the_other() {
        let task = |name| run("/a", Some(name), &[]);
        assert_eq!(covers(&task("do test"), &task("do test:unit")), Answer::Yes);
        assert_eq!(covers(&task("do test:unit"), &task("do test")), Answer::Maybe);
    }
}
