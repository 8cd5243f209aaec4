//! A git diff as a session of edits, so that the code checks run with no transcript.

use crate::base::paths;
use crate::host::engine;
use crate::host::files::Files;
use crate::host::review::git::{Error, Git, Span};
use crate::judge::audit::Audit;
use crate::judge::options::Options;
use crate::judge::review::history::{BlobId, FileChange};
use crate::record::ledger::Receipts;
use crate::record::timeline::{Delta, Edit, Event, EventKind, Session};
use std::collections::{HashMap, HashSet};
use std::path::Path;

/// Past this many pairs of a deleted and a new file, a renamed file must keep its name or its content.
const MAX_RENAME_PAIRS: usize = 40_000;

/// The code checks on a range, or else on the uncommitted changes.
pub fn audit(dir: &Path, range: Option<&str>, options: &Options) -> Result<Audit, Error> {
    let git = Git::open(dir)?;
    let (changes, needed_by) = match range {
        Some(range) => changes_in(&git, range)?,
        None => (git.uncommitted()?, "-1".to_owned()),
    };
    let session = Session {
        id: range.unwrap_or("uncommitted").to_owned(),
        title: Some(range.map_or_else(|| "Uncommitted changes".into(), |range| format!("Changes in {range}"))),
        ..session(&git, &changes, &needed_by)?
    };
    Ok(check(session, options))
}

/// The changes, and the range's full name.
fn changes_in(git: &Git, range: &str) -> Result<(Vec<FileChange>, String), Error> {
    if range.contains("..") {
        let span = git.span(range)?;
        return Ok((git.net_changes(&span, &[])?, span.name));
    }
    // As in `git diff A`, one name compares that very commit with the work tree.
    let (start, tip) = (git.resolve(range)?, git.resolve("HEAD")?);
    let span = Span { name: format!("{range}..HEAD"), base: start.clone(), start, tip, has_work_tree: true };
    Ok((git.net_changes(&span, &git.uncommitted()?)?, span.name))
}

pub fn check(session: Session, options: &Options) -> Audit {
    // A range need not be checked out, so today's files say nothing about it.
    let options = Options { repo: None, diff_only: true, ..options.clone() };
    engine::audit(session, &options, &mut Receipts::default(), &mut Files::default())
}

/// One edit for each change. `range` is named if the clone lacks their content.
pub fn session(git: &Git, changes: &[FileChange], range: &str) -> Result<Session, Error> {
    let (submodules, files): (Vec<_>, Vec<_>) = changes.iter().partition(|change| change.is_submodule);
    require_content(git, files.iter().copied(), range)?;
    let files: Vec<_> = files.into_iter().map(|change| File::read(git, change)).collect();
    let mut session = Session {
        agent: "git",
        path: git.top().to_owned(),
        branch: git.branch(),
        cwd: paths::join("", &git.top().to_string_lossy()),
        ..Session::default()
    };
    for submodule in submodules {
        session.warnings.push(format!("{}: a submodule, whose files were not checked", submodule.path));
    }
    for file in files.iter().filter(|file| file.is_unread() && file.change.is_code()) {
        session.warnings.push(format!("{}: too large or unreadable, so not checked", file.change.path));
    }
    let renames = renames(&files);
    let moved: HashSet<_> = renames.values().map(|old| &old.change.path).collect();
    for file in files.iter().filter(|file| !moved.contains(&file.change.path)) {
        let former = renames.get(file.change.path.as_str()).copied();
        if let Some(former) = former {
            let to = paths::join(&session.cwd, &file.change.path);
            add_edit(&mut session, &former.change.path, Delta::Move { to }, former.old.clone());
        }
        let earlier = former.unwrap_or(file);
        let delta = match &file.new {
            _ if file.change.new.is_none() => Delta::Delete,
            Some(text) if earlier.change.old.is_some() => Delta::Write(text.clone()),
            Some(text) => Delta::Create(text.clone()),
            None => Delta::Unknown,
        };
        add_edit(&mut session, &file.change.path, delta, earlier.old.clone());
    }
    Ok(session)
}

/// A file that the clone lacks must not pass for one with nothing to find.
pub fn require_content<'a>(git: &Git, files: impl Iterator<Item = &'a FileChange>, range: &str) -> Result<(), Error> {
    let code = files.filter(|file| file.is_code() && !file.is_submodule);
    let mut blobs = code.flat_map(|file| file.old.iter().chain(&file.new));
    if blobs.any(|blob| git.lacks(blob)) { Err(git.lacks_objects(range)) } else { Ok(()) }
}

fn add_edit(session: &mut Session, path: &str, delta: Delta, before: Option<String>) {
    let edit = Edit { path: paths::join(&session.cwd, path), delta, before: before.map(Into::into) };
    let record = format!("git:{path}");
    session.events.push(Event {
        at: None,
        record: record.into(),
        subagent: None,
        rewound: false,
        kind: EventKind::from(edit),
    });
}

struct File<'a> {
    change: &'a FileChange,
    old: Option<String>,
    new: Option<String>,
}

impl<'a> File<'a> {
    fn read(git: &Git, change: &'a FileChange) -> Self {
        let text = |blob: &Option<BlobId>| git.text(blob.as_ref()?);
        Self { change, old: text(&change.old), new: text(&change.new) }
    }

    fn is_unread(&self) -> bool {
        self.change.new.is_some() && self.new.is_none()
    }
}

/// For each new file that is a deleted one under another name, that deleted file.
fn renames<'a>(files: &'a [File<'a>]) -> HashMap<&'a str, &'a File<'a>> {
    let deleted: Vec<_> = files.iter().filter(|file| file.change.new.is_none()).collect();
    let created: Vec<_> = files.iter().filter(|file| file.change.old.is_none()).collect();
    let compares_all = deleted.len() * created.len() <= MAX_RENAME_PAIRS;
    let mut deleted: Vec<_> = deleted.into_iter().map(|file| (file, distinct_lines(&file.old))).collect();
    let mut renames = HashMap::new();
    for new in created {
        let new_lines = distinct_lines(&new.new);
        let likeness = |(old, old_lines): &(&File, HashSet<&str>)| {
            let has_same_name = || paths::name(&old.change.path) == paths::name(&new.change.path);
            match old.change.old == new.change.new {
                true => Some(usize::MAX),
                false if compares_all || has_same_name() => shared_lines(old_lines, &new_lines),
                false => None,
            }
        };
        let likest = deleted.iter().enumerate().filter_map(|(index, old)| Some((likeness(old)?, index))).max();
        if let Some((_, index)) = likest {
            renames.insert(new.change.path.as_str(), deleted.swap_remove(index).0);
        }
    }
    renames
}

fn distinct_lines(text: &Option<String>) -> HashSet<&str> {
    text.iter().flat_map(|text| text.lines()).map(str::trim).filter(|line| !line.is_empty()).collect()
}

/// Nothing unless they share half of their lines, which is git's own bar for a rename.
fn shared_lines(old: &HashSet<&str>, new: &HashSet<&str>) -> Option<usize> {
    let shared = old.intersection(new).count();
    (shared > 0 && 2 * shared >= old.len().max(new.len())).then_some(shared)
}
