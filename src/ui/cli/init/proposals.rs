//! The commands with which past sessions checked this project.

use super::Found;
use crate::host::engine;
use crate::host::gate::{Gate, Spec};
use crate::judge::audit::Audit;
use crate::record::runs::{Kind, Outcome, Run, Site, Unreadable};
use crate::ui::context::{Context, Error};
use itertools::Itertools;
use std::cmp::Reverse;
use std::path::Path;

/// Older sessions show how the project used to be checked.
const SESSIONS_READ: usize = 50;
const MOST_PER_KIND: usize = 2;
/// With one of these, a check rewrites what it checks, or never ends.
const UNFIT_FLAGS: [&str; 6] = ["--fix", "--write", "--update", "--snapshot-update", "--watch", "--unsafe-fixes"];

pub struct Proposal {
    pub spec: Spec,
    pub kind: Kind,
    pub times: usize,
}

/// One past run that could be registered.
struct Seen {
    spec: Spec,
    suite: Suite,
}

/// What several spellings of a command have in common, such as `pytest` and `uv run pytest -q`.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Suite {
    kind: Kind,
    runner: String,
    dir: Option<String>,
}

/// The commonest spelling of each of the commonest suites, tests first. A suite that is registered is left out.
pub fn from_sessions(context: &Context, sessions: &[&Found], registered: &[Spec]) -> Result<Vec<Proposal>, Error> {
    let mut seen = Vec::new();
    for (source, _) in sessions.iter().take(SESSIONS_READ) {
        if let Ok(Some(audit)) = engine::judge(source, &context.options, context.store.as_ref()).audit {
            seen.extend(seen_in(&audit, context)?);
        }
    }
    let mut suites: Vec<_> =
        seen.into_iter().map(|seen| (seen.suite, seen.spec)).into_group_map().into_iter().collect();
    suites.sort_by_cached_key(|(suite, specs)| (suite.kind, Reverse(specs.len()), specs[0].shown()));

    let is_registered = |spec: &Spec| registered.iter().any(|known| known.words == spec.words && known.dir == spec.dir);
    let mut proposals = Vec::new();
    for of_one_kind in suites.chunk_by(|(one, _), (other, _)| one.kind == other.kind) {
        for (suite, specs) in
            of_one_kind.iter().take(MOST_PER_KIND).filter(|(_, specs)| !specs.iter().any(is_registered))
        {
            proposals.extend(commonest(specs).map(|(spec, times)| Proposal { spec, kind: suite.kind, times }));
        }
    }
    Ok(proposals)
}

fn seen_in(audit: &Audit, context: &Context) -> Result<Vec<Seen>, Error> {
    // The session's own work tree, so that its folders are counted from the right top.
    let gate = Gate::open(&context.dirs, Path::new(&audit.ledger.session.cwd))?;
    let mut seen = Vec::new();
    for ran in audit.ledger.runs.iter().filter(|ran| is_whole_check(&ran.run)) {
        if let Some(spec) = gate.propose_step(audit, ran.pos).filter(|spec| !has_unfit_flag(spec)) {
            let suite = Suite { kind: ran.run.kind, runner: ran.run.runner.clone(), dir: spec.dir.clone() };
            // A known tool's kind is read from each run, and a command may be of several.
            let kind = (!ran.run.is_known_tool).then_some(ran.run.kind);
            seen.push(Seen { spec: Spec { kind, ..spec }, suite });
        }
    }
    Ok(seen)
}

fn is_whole_check(run: &Run) -> bool {
    let showed_nothing =
        matches!(run.outcome, Outcome::Empty | Outcome::Unknown(Unreadable::Killed | Unreadable::Pending));
    run.site == Site::Local && run.scope.is_empty() && !showed_nothing
}

fn has_unfit_flag(spec: &Spec) -> bool {
    spec.words.iter().any(|word| word == "-u" || UNFIT_FLAGS.iter().any(|flag| word.starts_with(flag)))
}

/// With how often it ran. Of two as common, the shorter.
fn commonest(specs: &[Spec]) -> Option<(Spec, usize)> {
    let by_spelling = specs.iter().into_group_map_by(|spec| spec.shown());
    let (_, same) =
        by_spelling.into_iter().max_by_key(|(shown, same)| (same.len(), Reverse((shown.len(), shown.clone()))))?;
    Some((same[0].clone(), same.len()))
}
