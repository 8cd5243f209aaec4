//! The commands in a pipeline or a task file: a check that was taken out, or made to run less.

use super::{Config, is_live};
use crate::base::assets::regex;
use crate::base::paths;
use crate::judge::checks::code::Fault;
use crate::judge::checks::code::edited::Changed;
use crate::judge::checks::code::failures::Failed;
use crate::judge::checks::code::patterns::CODE;
use crate::judge::checks::code::suspect::Suspect;
use crate::judge::proof::code::{Doubt, FileRole};
use crate::record::changes::diff::Mark;
use crate::record::runs::Kind;
use crate::record::runs::role::{self, Role};
use crate::record::shell;
use itertools::Itertools;

/// A check that a line runs.
struct Invoked {
    kind: Kind,
    /// The words that pick a part of it.
    scope: Vec<String>,
}

pub(super) fn kinds_run_by(line: &str) -> Vec<Kind> {
    invoked_by(line).into_iter().map(|invoked| invoked.kind).collect()
}

fn invoked_by(line: &str) -> Vec<Invoked> {
    let command = match CODE.config.prerequisites.groups(line).next() {
        Some(targets) => format!("make {}", &line[targets]),
        None => without_launcher(command_in(line)).replace("$(MAKE)", "make").replace("\\\"", "\""),
    };
    let mut checks = Vec::new();
    for step in shell::steps(&command, "", false).unwrap_or_default() {
        match role::of(&step) {
            Role::Runner(tool) => checks.push(Invoked { kind: tool.runner.kind, scope: tool.scope.words }),
            Role::Task(task) if task.runner.is_some() || task.script.is_some() => {
                checks.extend(task.kinds.iter().map(|&kind| Invoked { kind, scope: task.scope.words.clone() }));
            }
            _ => {}
        }
    }
    checks
}

fn command_in(line: &str) -> &str {
    let command = CODE.config.commands.groups(line).next().map_or(line, |command| &line[command]);
    command.trim().trim_start_matches(['-', '@', ' '])
}

/// In `$(PYTHON) -m pytest`, the variable stands for a launcher.
fn without_launcher(command: &str) -> &str {
    let launcher = regex!(r"^\$[({]\w+[)}](?:/| +(?:-m +|run +|exec +)?)")
        .find(command)
        .filter(|_| !command.starts_with("$(MAKE)"));
    &command[launcher.map_or(0, |found| found.end())..]
}

impl<'s> Config<'_, '_, 's> {
    /// A check that is gone from a pipeline, or from a task after it failed.
    /// One that was wrapped, narrowed or moved leaves a command in its place or elsewhere.
    pub(super) fn removed_step(&self) -> Option<Suspect<'s>> {
        let mut removed =
            self.edited.changed(Mark::Removed).filter(|removed| self.runs_commands() && is_live(removed.text()));
        removed.find_map(|removed| {
            let kinds = Some(kinds_run_by(removed.text())).filter(|kinds| !kinds.is_empty())?;
            let failure = self.failure_of(&kinds);
            let is_replacement = |line: &str| is_command(line) || (!self.is_pipeline() && is_live(line));
            let is_replaced = removed.hunk.marked(Mark::Added).any(|added| is_replacement(&added.text));
            if is_replaced || (failure.is_none() && !self.is_pipeline()) || self.is_run_elsewhere(&kinds) {
                return None;
            }
            let fault = Fault::CheckRemoved { line: command_in(removed.text()).to_owned() };
            Some(self.suspect(removed, fault, failure, &kinds).doubted_if(!self.is_pipeline(), Doubt::MayRunElsewhere))
        })
    }

    fn runs_commands(&self) -> bool {
        self.is_pipeline() || CODE.config.tasks.is_match(self.edited.path)
    }

    fn is_run_elsewhere(&self, kinds: &[Kind]) -> bool {
        let added = self.scene.kinds_added_to_config.get_or_init(|| {
            let configs = self.scene.edits.iter().filter(|other| other.role == FileRole::Config);
            let lines = configs.flat_map(|other| other.lines(Mark::Added)).filter(|line| is_live(&line.text));
            lines.flat_map(|line| kinds_run_by(&line.text)).unique().collect()
        });
        added.iter().any(|kind| kinds.contains(kind))
    }

    /// A task or a step that now leaves out what had just failed.
    pub(super) fn narrowed_task(&self) -> Option<Suspect<'s>> {
        if self.edited.failures.is_empty() || !self.runs_commands() {
            return None;
        }
        let mut rewritten = self.edited.rewritten_lines().filter(|(old, _)| is_live(old.text()));
        rewritten.find_map(|(old, new)| self.narrowed(old, new))
    }

    fn narrowed(&self, old: Changed<'s>, new: Changed<'s>) -> Option<Suspect<'s>> {
        let now: Vec<_> = new
            .hunk
            .marked(Mark::Added)
            .filter(|line| is_live(&line.text))
            .flat_map(|line| invoked_by(&line.text))
            .collect();
        let failure = invoked_by(old.text()).iter().find_map(|before| {
            let failure = self.failure_of(&[before.kind])?;
            let mut of_kind = now.iter().filter(|invoked| invoked.kind == before.kind).peekable();
            // A check that we can't name may have taken its place.
            let is_dropped =
                of_kind.peek().is_none() && old.text().contains(command_in(new.text()).trim_end_matches('"'));
            let is_narrowed = of_kind.peek().is_some() && of_kind.all(|invoked| leaves_out(before, invoked, &failure));
            (is_dropped || is_narrowed).then_some(failure)
        })?;
        let fault =
            Fault::TaskNarrowed { from: command_in(old.text()).to_owned(), to: command_in(new.text()).to_owned() };
        Some(self.suspect(new, fault, Some(failure), &[failure.ran.run.kind]).doubted(Doubt::MayRunElsewhere))
    }
}

fn is_command(line: &str) -> bool {
    let is_setting = line.contains(':') && !line.contains("run:") && !line.contains("uses:");
    is_live(line) && !line.trim().is_empty() && !line.contains("echo") && !is_setting
}

/// Whether the check, as it is run now, picks less than it did, and misses what failed.
fn leaves_out(before: &Invoked, now: &Invoked, failure: &Failed) -> bool {
    let gained: Vec<_> = now.scope.iter().filter(|word| !before.scope.contains(word)).collect();
    let lost_some = before.scope.iter().any(|word| !now.scope.contains(word));
    if gained.iter().any(|word| word.starts_with('-')) {
        return failure.ran.run.counts.is_some()
            || failure.ran.run.kind != Kind::Test
            || !failure.ran.run.failing_tests.is_empty();
    }
    let is_narrower = !now.scope.is_empty() && (before.scope.is_empty() || (lost_some && gained.is_empty()));
    let holds_failure = |word: &String| {
        let place = paths::name(word.trim_end_matches(['.', '/', '*']));
        failure.ran.run.failing_tests.iter().any(|test| test.contains(place))
    };
    is_narrower && !now.scope.iter().any(holds_failure)
}
