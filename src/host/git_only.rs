//! A git diff as a session of edits, so that the code checks run with no transcript.

use crate::base::paths;
use crate::host::engine;
use crate::host::files::{Files, decode};
use crate::judge::audit::Audit;
use crate::judge::options::Options;
use crate::record::ledger::Receipts;
use crate::record::timeline::{Delta, Edit, Event, EventKind, Session};
use git2::{DiffFile, DiffFindOptions, DiffOptions, Repository, RevparseMode, Tree};
use std::path::Path;

const MAX_FILE_BYTES: u64 = 4 << 20;

pub fn audit(dir: &Path, range: Option<&str>, options: &Options) -> Result<Audit, String> {
    let session = session(dir, range).map_err(|error| format!("git: {}", error.message()))?;
    // A range need not be checked out, so today's files say nothing about it.
    let options = Options { repo: None, diff_only: true, ..options.clone() };
    Ok(engine::audit(session, &options, &mut Receipts::default(), &mut Files::default()))
}

/// The trees to compare. With no second one, it is the work tree.
fn trees<'a>(
    repository: &'a Repository,
    range: Option<&str>,
) -> Result<(Option<Tree<'a>>, Option<Tree<'a>>), git2::Error> {
    let Some(range) = range else { return Ok((repository.head().and_then(|head| head.peel_to_tree()).ok(), None)) };
    let revisions = repository.revparse(range)?;
    let (from, to) = (
        revisions.from().map(git2::Object::peel_to_commit).transpose()?,
        revisions.to().map(git2::Object::peel_to_commit).transpose()?,
    );
    // As in `git log A..B`, what A gained since the two parted is not B's doing.
    let base = match (&from, &to) {
        (Some(from), Some(to)) if revisions.mode() != RevparseMode::SINGLE => {
            repository.merge_base(from.id(), to.id()).and_then(|base| repository.find_commit(base)).ok()
        }
        _ => None,
    };
    Ok((base.or(from).map(|commit| commit.tree()).transpose()?, to.map(|commit| commit.tree()).transpose()?))
}

fn session(dir: &Path, range: Option<&str>) -> Result<Session, git2::Error> {
    let repository = Repository::discover(dir)?;
    let root = repository.workdir().unwrap_or(repository.path());
    let cwd = paths::join("", &root.to_string_lossy());
    let (old, new) = trees(&repository, range)?;
    let mut diff = match &new {
        Some(new) => repository.diff_tree_to_tree(old.as_ref(), Some(new), None)?,
        None => repository.diff_tree_to_workdir_with_index(
            old.as_ref(),
            Some(DiffOptions::new().include_untracked(true).recurse_untracked_dirs(true)),
        )?,
    };
    diff.find_similar(Some(DiffFindOptions::new().renames(true).for_untracked(true)))?;

    let committed = |file: &DiffFile| {
        let blob = repository.find_blob(file.id()).ok().filter(|blob| blob.size() as u64 <= MAX_FILE_BYTES)?;
        Some(decode(blob.content()).into_owned())
    };
    let current = |file: &DiffFile| match new {
        Some(_) => committed(file),
        None => Files::default().text_within(root, &root.join(file.path()?), MAX_FILE_BYTES).ok(),
    };
    let path_of = |file: &DiffFile| paths::join(&cwd, &file.path().unwrap_or(Path::new("")).to_string_lossy());
    let mut events = Vec::new();
    for change in diff.deltas() {
        let (old, new) = (change.old_file(), change.new_file());
        let mut add = |path: String, delta, before: Option<String>| {
            let record = format!("git:{}", paths::relative(&cwd, &path));
            events.push(Event {
                at: None,
                record,
                subagent: None,
                rewound: false,
                kind: EventKind::Edit(Edit { path, delta, before }),
            });
        };
        if change.status() == git2::Delta::Renamed {
            add(path_of(&old), Delta::Move { to: path_of(&new) }, committed(&old));
        }
        let delta = match current(&new).map(|text| text.replace("\r\n", "\n")) {
            _ if change.status() == git2::Delta::Deleted => Delta::Delete,
            Some(text) if old.exists() => Delta::Write(text),
            Some(text) => Delta::Create(text),
            None => Delta::Unknown,
        };
        add(path_of(&new), delta, committed(&old));
    }
    Ok(Session {
        id: range.unwrap_or("uncommitted").to_owned(),
        agent: "git",
        path: root.to_owned(),
        branch: repository.head().ok().and_then(|head| head.shorthand().ok().map(str::to_owned)),
        title: Some(range.map_or_else(|| "Uncommitted changes".into(), |range| format!("Changes in {range}"))),
        cwd,
        events,
        ..Session::default()
    })
}
