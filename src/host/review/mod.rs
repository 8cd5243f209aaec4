//! Gathers what a review needs: the commits, the sessions behind them and the receipts.

mod candidates;
pub mod git;
mod history;

use super::gate::{List, Spec};
use super::index::summary::Summary;
use super::project::Project;
use super::source::Source;
use super::store::Store;
use super::{engine, git_only};
use crate::base::paths;
use crate::base::text::safe;
use crate::judge::audit::{Audit, audit};
use crate::judge::options::Options;
use crate::judge::review::{self, Contribution, Review, Target, TipTree, Trail, Work};
use crate::record::receipt::Via;
use candidates::Candidate;
use git::{Git, Span};
use history::Repository;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Git(#[from] git::Error),
    #[error(transparent)]
    Store(#[from] super::store::Error),
}

#[derive(Clone, Copy)]
struct Settings<'a> {
    options: &'a Options,
    store: Option<&'a Store>,
}

pub struct Reviewed {
    pub review: Review,
    /// What of the range could not be read. They are safe to show.
    pub warnings: Vec<String>,
    /// The project has commands for `sayso verify` to run.
    pub can_verify: bool,
    /// The work tree is at the range's tip.
    pub is_checked_out: bool,
}

/// `known` is every session that was found, with its summary.
pub fn review(
    git: &Git,
    span: &Span,
    known: &[(Source, Summary)],
    options: &Options,
    store: Option<&Store>,
) -> Result<Reviewed, Error> {
    let (history, range) = Repository::read(git, span)?;
    let project = Project::of(git.top());
    let mutes = store.map(Store::mutes).transpose()?.unwrap_or_default();
    let options = &Options { muted: mutes.get(&project.key).cloned().unwrap_or_default(), ..options.clone() };
    let work_trees: Vec<_> = project.work_trees().iter().map(|top| as_recorded(top)).collect();
    let target = Target { range: &range, history: &history, work_trees: &work_trees };

    let diff = git_only::check(git_only::session(git, &range.files, &range.name)?, options);
    let mut warnings = diff.ledger.session.warnings.clone();
    let trail = Trail::of(&range.commits, &history);
    let mut sessions = Vec::new();
    for candidate in candidates::open(git, &range, &trail, known, Settings { options, store }, &mut warnings)? {
        let id = candidate.ledger.session.id.clone();
        match engine::guarded(|| contribution(candidate, target, &project, options)) {
            Ok(session) => sessions.extend(session),
            Err(cause) => warnings.push(format!("session {id}: {cause}")),
        }
    }
    for session in sessions.iter().map(|session| &session.audit.ledger.session) {
        warnings.extend(session.warnings.first().map(|warning| format!("session {}: {warning}", session.id)));
    }

    let mut receipts = store.map(|store| store.receipts(&project)).transpose()?.unwrap_or_default();
    let registered = store.map(|store| store.rules(&project.key, List::Verify)).transpose()?.unwrap_or_default();
    // The browser runs either the registered commands, which is a `sayso verify`, or one that it proposed.
    for receipt in receipts.iter_mut().filter(|receipt| receipt.via == Via::Browser) {
        if receipt.commands.iter().map(|ran| ran.shown.clone()).eq(registered.iter().map(Spec::shown)) {
            receipt.via = Via::Verify;
        }
    }
    Ok(Reviewed {
        review: review::review(target, sessions, diff, &receipts, options),
        warnings: warnings.iter().map(|warning| safe(warning)).collect(),
        can_verify: !registered.is_empty(),
        is_checked_out: !git.is_bare() && git.head().as_ref() == Some(&span.tip),
    })
}

fn contribution(candidate: Candidate, target: Target, project: &Project, options: &Options) -> Option<Contribution> {
    let work = Work::of(&candidate.ledger, &candidate.checkpoints, target)?;
    let mut tree = TipTree::new(target, &candidate.ledger, &work);
    let audit = Audit { project: project.name().to_owned(), ..audit(candidate.ledger, options, &mut tree) };
    Some(Contribution { audit, work, is_local: candidate.is_local })
}

/// A folder as a transcript would name it.
fn as_recorded(folder: &std::path::Path) -> String {
    paths::join("", folder.to_string_lossy().trim_start_matches(r"\\?\"))
}
