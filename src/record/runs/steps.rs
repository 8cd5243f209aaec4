//! Reads each step of a line by its role.

use super::common_lines::{self, looks_like_result};
use super::complaints::is_missing;
use super::piece::Piece;
use super::role::{self, Invocation, Role, Task};
use super::scan::Scan;
use super::shares::{Neighbours, Share};
use super::task::{self, Author};
use super::{Kind, MayCheck, Run, Selection, catalog, ci};
use crate::base::paths;
use crate::record::shell::programs::PROGRAMS;
use crate::record::shell::status::{Sign, StepStatus};
use crate::record::shell::{Step, inline};

/// What a step did besides its runs.
pub struct Effects {
    pub checks: MayCheck,
    pub formats: bool,
    pub rewrites: Vec<String>,
    pub shown_log: Option<String>,
}

impl Effects {
    fn of(checks: MayCheck) -> Self {
        Self { checks, formats: false, rewrites: Vec::new(), shown_log: None }
    }
}

pub struct Line<'a> {
    shares: &'a [Share<'a>],
    output: &'a str,
    is_own_script: &'a dyn Fn(&str) -> bool,
    runs: Vec<Run>,
}

impl<'a> Line<'a> {
    pub fn new(shares: &'a [Share<'a>], output: &'a str, is_own_script: &'a dyn Fn(&str) -> bool) -> Self {
        Self { shares, output, is_own_script, runs: Vec::new() }
    }

    pub fn into_runs(self) -> Vec<Run> {
        self.runs
    }

    pub fn read_step(&mut self, at: usize, status: StepStatus) -> Effects {
        let share = &self.shares[at];
        let text = &self.output[share.part.clone()];
        if status == StepStatus::NotRun || (share.sign == Sign::Failed && is_missing(share.step, text)) {
            return Effects::of(MayCheck::No);
        }
        if matches!(share.role, Role::Inert) {
            return self.read_inert(at, text);
        }
        let is_shared = self.sharers(at).any(Share::may_print);
        let piece = Piece { step: share.step, text, status, view: &share.view, repeats: share.step.repeats, is_shared };
        match &share.role {
            Role::Runner(tool) => self.read_runner(at, tool, piece),
            Role::Task(task) => self.read_task(at, task, piece),
            Role::Hooked => self.read_hooks(at, piece),
            Role::Inline => self.read_inline(at, piece),
            Role::Remote => self.read_remote(at, piece),
            Role::Formatter => Effects { formats: true, ..Effects::of(MayCheck::No) },
            Role::Inert => Effects::of(MayCheck::No),
        }
    }

    fn sharers(&self, at: usize) -> impl Iterator<Item = &'a Share<'a>> + use<'a> {
        let shares = self.shares;
        shares.iter().filter(move |other| other.overlaps(&shares[at]))
    }

    fn shares_with_log(&self, at: usize) -> bool {
        self.sharers(at).any(|other| other.other_log.is_some())
    }

    fn read_inert(&self, at: usize, text: &str) -> Effects {
        let share = &self.shares[at];
        if let Some(log) = &share.other_log {
            let is_result = paths::extension(log) != "md" && looks_like_result(text);
            return Effects { shown_log: is_result.then(|| log.clone()), ..Effects::of(MayCheck::No) };
        }
        // A listing of tests is no result, and a neighbour's output is that neighbour's to answer for.
        let is_exempt = |share: &Share| {
            share.taught.is_some()
                || !matches!(share.role, Role::Inert)
                || role::only_shows(share.step)
                || catalog::by_command(&share.step.words).is_some()
        };
        let is_revoked = !text.is_empty()
            && share.may_print()
            && !is_exempt(share)
            && !self.sharers(at).any(is_exempt)
            && looks_like_result(text);
        Effects::of(if is_revoked { MayCheck::ShowsResult } else { MayCheck::No })
    }

    fn read_runner(&mut self, at: usize, tool: &Invocation, piece: Piece) -> Effects {
        let own = self.shares[at].scan.as_ref().and_then(|scan| piece.run(tool, scan));
        let tests = self.tests_on_the_way(tool, piece);
        // A quiet or cut build does not show whether it ran the tests.
        let hides_tests = tool.runner.also_runs.is_some() && tests.is_none();
        for run in own.into_iter().chain(tests) {
            self.runs.push(Run { step: at, ..run.shifted(self.shares[at].part.start) });
        }
        let arguments = piece.step.arguments();
        let is_unsafe = tool.runner.command.unsafe_fixes.any_in(arguments);
        Effects {
            formats: !is_unsafe && PROGRAMS.arguments.fixes.any_in(arguments),
            rewrites: if is_unsafe { fixed_files(tool, piece.text) } else { Vec::new() },
            ..Effects::of(if hides_tests { MayCheck::Maybe } else { MayCheck::No })
        }
    }

    /// The tests that a build ran, if its output shows them and no other step can have.
    fn tests_on_the_way(&self, build: &Invocation, piece: Piece) -> Option<Run> {
        let runner = catalog::by_name(build.runner.also_runs.as_ref()?)?;
        let has_own_step = self.shares.iter().filter_map(Share::tool).any(|tool| tool.runner.is(runner));
        if has_own_step || !runner.output.signature.is_match(piece.text) {
            return None;
        }
        piece.without_blame().run(&Invocation { runner, ..build.clone() }, &Scan::new(runner, piece.text))
    }

    fn read_task(&mut self, at: usize, task: &Task, mut piece: Piece) -> Effects {
        let share = &self.shares[at];
        let author = match &task.script {
            Some(script) if (self.is_own_script)(script) => Author::Agent,
            _ => Author::Project,
        };
        let shown = piece.text;
        if self.shares_with_log(at) {
            piece.text = "";
        }
        let mut reading = task::read(task, piece, author, &Neighbours::of(self.shares, at));
        if let Some(taught) = share.taught {
            task::apply_lesson(taught, task, piece, &mut reading);
        }
        if reading.runs.iter().all(|run| run.kind != Kind::Build) {
            reading.runs.extend(build_before_start(piece, self.is_own_script));
        }
        self.add_unclaimed(at, reading.runs);
        let checks = match (reading.may_hide_more, author) {
            (false, _) => MayCheck::No,
            (true, Author::Agent) => self.unread(at, shown, MayCheck::Throwaway),
            (true, Author::Project) => self.unread(at, shown, MayCheck::Maybe),
        };
        let formats = reading.formats;
        Effects {
            formats,
            rewrites: if formats { Vec::new() } else { self.rewrites(at, piece) },
            ..Effects::of(checks)
        }
    }

    fn read_hooks(&mut self, at: usize, piece: Piece) -> Effects {
        if self.shares_with_log(at) {
            return Effects::of(MayCheck::No);
        }
        let reading = task::read_hooks(piece);
        self.add_unclaimed(at, reading.runs);
        let checks = if reading.may_hide_more { MayCheck::Maybe } else { MayCheck::No };
        Effects { formats: reading.formats, ..Effects::of(checks) }
    }

    fn read_inline(&self, at: usize, piece: Piece) -> Effects {
        let checks = if inline::only_edits(piece.step) {
            MayCheck::No
        } else if inline::starts_programs(piece.step) {
            self.unread(at, piece.text, MayCheck::Maybe)
        } else {
            self.unread(at, piece.text, MayCheck::Throwaway)
        };
        Effects { rewrites: self.rewrites(at, piece), ..Effects::of(checks) }
    }

    fn read_remote(&mut self, at: usize, piece: Piece) -> Effects {
        let Some(viewer) = ci::viewer(piece.step) else {
            return Effects::of(self.unread(at, piece.text, MayCheck::Maybe));
        };
        let runs = ci::read(viewer, piece);
        let is_read = !runs.is_empty();
        self.add_unclaimed(at, runs);
        Effects::of(if is_read { MayCheck::No } else { self.unread(at, piece.text, MayCheck::Maybe) })
    }

    /// What a step that was not read in full may have done. A result that some run accounts for is no news.
    fn unread(&self, at: usize, text: &str, otherwise: MayCheck) -> MayCheck {
        let mut runs = self.runs.iter().filter(|run| run.deciding_offset.is_some());
        let has_run = runs.any(|run| run.step == at || self.shares[run.step].overlaps(&self.shares[at]));
        let is_accounted_for = has_run || self.sharers(at).any(|other| other.tool().is_some());
        if !is_accounted_for && looks_like_result(text) { MayCheck::ShowsResult } else { otherwise }
    }

    /// `git status` and a file's text can read like a list of rewritten files.
    fn rewrites(&self, at: usize, piece: Piece) -> Vec<String> {
        let shows_text = |step: &Step| role::only_shows(step) && step.printed().is_none();
        if self.sharers(at).any(|other| shows_text(other.step)) || self.runs.iter().any(|run| run.step == at) {
            return Vec::new();
        }
        common_lines::rewritten_files(piece.text)
    }

    /// Steps that share output must not each take credit for the same lines.
    fn add_unclaimed(&mut self, at: usize, found: Vec<Run>) {
        let start = self.shares[at].part.start;
        let found = found.into_iter().map(|run| Run { step: at, ..run.shifted(start) });
        let unclaimed: Vec<_> = found.filter(|run| !self.is_taken(run) && !self.is_a_later_steps(run)).collect();
        self.runs.extend(unclaimed);
    }

    fn is_taken(&self, run: &Run) -> bool {
        let share = &self.shares[run.step];
        let was_asked_for = share.task().is_some_and(|task| task.kinds.contains(&run.kind));
        self.runs.iter().any(|known| match run.deciding_offset {
            Some(_) => known.deciding_offset == run.deciding_offset,
            None => !was_asked_for && known.runner == run.runner && self.shares[known.step].overlaps(share),
        })
    }

    fn is_a_later_steps(&self, run: &Run) -> bool {
        let share = &self.shares[run.step];
        let is_unnamed_summary = !run.is_known_tool && run.counts.is_some();
        let was_asked_for = share.task().is_some_and(|task| task.kinds.contains(&run.kind));
        let mut later = self.shares[run.step + 1..].iter().filter(|other| other.part.end == share.part.end);
        later.any(|other| match &other.role {
            Role::Runner(tool) => {
                tool.runner.name == run.runner || (is_unnamed_summary && tool.runner.kind == run.kind)
            }
            Role::Task(task) => !was_asked_for && task.runner.is_some() && task.kinds.contains(&run.kind),
            _ => false,
        })
    }
}

/// The build that a command made of the project's own program before it started it and ended well.
fn build_before_start(piece: Piece, is_own_script: &dyn Fn(&str) -> bool) -> Option<Run> {
    let step = piece.step;
    let starter = PROGRAMS.starters.iter().find(|starter| starter.commands.matches(&step.words))?;
    let is_throwaway = |path: &str| paths::is_temporary(path) && is_own_script(path);
    let is_foreign = |word: &str| word.contains('@') || is_throwaway(&paths::join(&step.dir, word));
    let program = step.operands().nth(1).unwrap_or(".");
    if piece.status != StepStatus::Succeeded || starter.unless.any_in(step.arguments()) || is_foreign(program) {
        return None;
    }
    let mut build = Invocation::of(catalog::by_name(&starter.runner)?);
    // It builds one program, with what that needs.
    build.scope.add(program, Selection::Folders);
    piece.run(&build, &Scan::new(build.runner, ""))
}

/// The files that a fixer changed: those that it or its command names, or else any of its language.
fn fixed_files(tool: &Invocation, text: &str) -> Vec<String> {
    if !tool.runner.output.fixed.is_match(text) {
        return Vec::new();
    }
    let named = common_lines::rewritten_files(text);
    if !named.is_empty() {
        named
    } else if tool.scope.selection == Selection::Picked {
        tool.scope.words.clone()
    } else {
        tool.runner.command.fixes_files.iter().cloned().collect()
    }
}
