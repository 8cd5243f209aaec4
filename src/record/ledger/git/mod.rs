//! What git steps did and showed: commits, pushes, hooks, moves of the whole tree, and the state of the branch.

mod acts;
mod arguments;
mod hooks;
mod tree;
mod views;

pub use acts::{GitAct, GitResult, Maker};
pub use arguments::published_text;
pub use hooks::Hooks;
pub use tree::{TreeMove, drops_commit, merged_files, tree_move};
pub use views::GitView;

use super::{Ledger, Pos};
use crate::base::assets::asset;
use crate::base::order::SortInPlace;
use crate::base::paths;
use crate::record::runs::CommandReading;
use crate::record::shell::status::StepStatus;
use crate::record::timeline::Command;
use serde::Deserialize;
use std::sync::LazyLock;

static WORDS: LazyLock<Words> = LazyLock::new(|| asset!("git"));

/// `assets/git.toml`.
#[derive(Deserialize)]
struct Words {
    own_errors: Vec<String>,
    pushes_other_things: Vec<String>,
    hooks: hooks::HookWords,
}

/// The commits and pushes of one command, and what it showed of the repository, each in order.
pub fn read(
    command: &Command,
    reading: &CommandReading,
    event: usize,
    hooks: &mut Hooks,
) -> (Vec<GitAct>, Vec<GitView>) {
    let (mut acts, mut indirect, mut views) = (Vec::new(), Vec::new(), Vec::new());
    for (index, step) in reading.steps.iter().enumerate().filter(|(_, step)| step.status != StepStatus::NotRun) {
        let pos = Pos { event, step: index };
        let output = command.output.get(step.part.clone()).unwrap_or_default();
        hooks.follow(&step.step);
        views.extend(views::of(step, output, pos));
        match acts::direct(step, output, pos, &acts) {
            Some(mut act) => {
                hooks.mark(&mut act, &step.step, output);
                acts.push(act);
            }
            None => indirect.extend(acts::indirect(step, output, pos)),
        }
    }
    // Steps share their output, so a line that git's own step accounts for is not also a script's.
    for act in indirect {
        if !acts.iter().any(|known| known.act == act.act && (known.hash == act.hash || act.hash.is_none())) {
            acts.push(act);
        }
    }
    acts.order_by_key(|act| act.pos);
    for act in acts.iter_mut().filter(|act| act.hash.is_none() && act.result != GitResult::Failed) {
        act.hash = views.iter().find_map(|view| view.commit_of(act)).map(|commit| commit.hash.clone());
    }
    (acts, views)
}

impl Ledger {
    /// A temporary folder outside the work, where a repository is made only to try something out.
    pub fn is_scratch(&self, dir: &str) -> bool {
        self.in_tree(dir).is_none() && (paths::is_temporary(&format!("{dir}/")) || dir.contains('$'))
    }

    pub fn is_same_tree(&self, one: &str, other: &str) -> bool {
        let tree = |dir| self.trees.locate(dir).map(|location| location.tree);
        tree(one) == tree(other)
    }
}
