//! Which code a run saw: in which work tree, and as of when.

use super::build::{Builder, MAX_SEARCHED};
use super::{Pos, RunAt, Setting, TreeId, within};
use crate::base::paths;
use crate::record::runs::{Kind, Outcome, Run, StepReading, git_verb};

impl Builder<'_, '_> {
    /// Learns of work trees from a step, and from what it printed.
    pub(super) fn notice_trees(&mut self, pos: Pos, reading: &StepReading, has_runs: bool) {
        let step = &reading.step;
        let (verb, words) = if step.program() == "git" { git_verb(step) } else { ("", &[][..]) };
        if has_runs || verb == "commit" {
            self.ledger.trees.notice_work_in(&step.dir);
        }
        let output = self.ledger.command(pos).and_then(|command| command.output.get(reading.part.clone()));
        let folders: Vec<String> = match (verb, words.split_first()) {
            ("worktree", Some((action, _))) if action == "list" => listed_trees(output.unwrap_or_default()),
            ("worktree", Some((action, rest))) if action == "add" => {
                added_tree(rest).map(|folder| paths::join(&step.dir, folder)).into_iter().collect()
            }
            ("rev-parse", _) if step.has("--show-toplevel") => listed_trees(output.unwrap_or_default()),
            _ => Vec::new(),
        };
        folders.iter().for_each(|folder| self.ledger.trees.add_checkout(folder));
        for folder in self.ledger.trees.take_new_folders() {
            self.place_changes_of_this_turn(pos, &folder);
        }
    }

    fn place_changes_of_this_turn(&mut self, pos: Pos, folder: &str) {
        let this_turn = super::indexes(&self.ledger.changes, self.ledger.last_turn_end(pos)..Pos::END);
        self.changes_by_path.catch_up(&self.ledger.changes, this_turn.clone());
        for index in self.changes_by_path.inside(folder).filter(|index| this_turn.contains(index)) {
            self.ledger.place(index);
        }
    }

    /// A folder that the tool prints outranks the one that it was started in, if it is a known work tree.
    pub(super) fn tree_of(&self, run: &Run) -> TreeId {
        let trees = &self.ledger.trees;
        let printed = run.printed_dirs.iter().find_map(|folder| trees.locate(folder));
        printed.or_else(|| trees.locate(&run.dir)).map_or(TreeId::FIRST, |location| location.tree)
    }

    /// The moment of the code that a run saw. It is earlier than the run for a replay, and for an old binary.
    /// `built_here` holds the earlier runs of the same command, which are not yet in the ledger.
    pub(super) fn code_seen_by(&mut self, run: &Run, pos: Pos, built_here: &[RunAt]) -> Pos {
        let hashed = run.tasks.iter().filter(|task| !task.hash.is_empty());
        let mut first_ran = Vec::new();
        for task in hashed {
            let first = *self.task_hashes.entry(task.hash.clone()).or_insert(pos);
            first_ran.push(if task.is_replay { first } else { pos });
        }
        match first_ran.iter().max() {
            Some(&latest) if first_ran.len() == run.tasks.len() => latest,
            _ if run.uses_last_build => self.last_build(built_here, pos),
            _ => pos,
        }
    }

    /// The last run that built the code, or may have.
    fn last_build(&self, built_here: &[RunAt], pos: Pos) -> Pos {
        let ledger = &self.ledger;
        let may_have_built = |run: &Run| {
            let builds = run.kind == Kind::Build || (run.compiles && !run.uses_last_build) || !run.is_known_tool;
            builds && (run.outcome != Outcome::Failed || run.counts.is_some())
        };
        let mut latest = ledger.runs.iter().chain(built_here).rev().take(MAX_SEARCHED);
        latest.find(|ran| ran.pos < pos && may_have_built(&ran.run)).map_or(Pos::START, |ran| ran.pos)
    }

    pub(super) fn setting_of(&self, pos: Pos) -> Setting {
        let ledger = &self.ledger;
        let mut this_turn = within(&ledger.changes, ledger.turn_start(pos)..pos).rev();
        match ledger.event(pos).rewound && this_turn.any(|(_, change)| ledger.event(change.pos).rewound) {
            true => Setting::Rewound,
            false => Setting::Ordinary,
        }
    }
}

/// The folder at the start of each line of `git worktree list`.
fn listed_trees(output: &str) -> Vec<String> {
    let folders = output.lines().filter_map(|line| line.trim_start_matches("worktree ").split("  ").next());
    let folders = folders.filter_map(|line| line.split(' ').next()).filter(|folder| paths::is_absolute(folder));
    folders.map(|folder| paths::join("", folder)).collect()
}

/// The folder among the words after `git worktree add`.
fn added_tree(words: &[String]) -> Option<&str> {
    let mut words = words.iter().map(String::as_str);
    while let Some(word) = words.next() {
        match word {
            "-b" | "-B" | "--reason" => {
                words.next();
            }
            _ if word.starts_with('-') => {}
            _ => return Some(word).filter(|folder| !folder.contains(['$', '~'])),
        }
    }
    None
}
