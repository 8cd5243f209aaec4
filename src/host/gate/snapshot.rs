//! Names the content of a work tree, as `git add -A && git write-tree` would, and writes nothing.

use crate::base::text::{plural, stable_hash};
use crate::record::receipt::Base;
use git2::{
    FileMode, IndexEntry, IndexEntryExtendedFlag, ObjectFormat, ObjectType, Oid, Repository, Status, StatusEntry,
    StatusOptions,
};
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

/// With more files changed since the commit, a receipt keeps the content's id alone.
const MOST_CHANGED_FILES: usize = 2_000;
/// A larger file is hashed as it lies on disk, without git's line-ending rules, and so is never held in memory.
const LARGEST_FILTERED_BYTES: u64 = 4 << 20;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Snapshot {
    /// The git tree id of the tracked and unignored files. It is the commit's own tree id when nothing has changed.
    pub content: String,
    pub base: Option<Base>,
    /// For people: `1a2b3c4d5e6f, 2 changed files (mark)`. The mark differs when the content does.
    pub summary: String,
    tracked: Entries,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct Entry {
    mode: u32,
    id: Oid,
}

/// By path from the top. The order of these bytes is also git's order within each tree.
type Entries = BTreeMap<Vec<u8>, Entry>;

impl Snapshot {
    /// Nothing outside git, or if libgit2 can't read the repository or one of its files.
    pub fn of(top: &Path) -> Option<Self> {
        let repository = Repository::open(top).ok()?;
        let commit = repository.head().ok().and_then(|head| head.target()).map(|id| id.to_string());
        let Today { mut entries, changed_paths, untracked } = Today::read(&repository, top)?;
        let listed: Vec<_> = entries.iter().map(|(path, entry)| (path.as_slice(), *entry)).collect();
        let content = tree_id(&listed, repository.object_format())?.to_string();

        let since = format!("{:.12}", commit.as_deref().unwrap_or("no commit"));
        let summary = match changed_paths.len() {
            0 => format!("{since}, clean"),
            count => format!("{since}, {} ({:016x})", plural(count, "changed file"), stable_hash(&[&content])),
        };
        let with_id = |path: &Vec<u8>| {
            (String::from_utf8_lossy(path).into_owned(), entries.get(path).map(|entry| entry.id.to_string()))
        };
        let base = (changed_paths.len() <= MOST_CHANGED_FILES)
            .then(|| Base { commit, changed: changed_paths.iter().map(with_id).collect() });
        untracked.iter().for_each(|path| _ = entries.remove(path));
        Some(Self { content, base, summary, tracked: entries })
    }

    /// Whether every tracked file is as it was. Untracked ones don't count, since a run leaves logs and reports.
    pub fn still_holds(&self, top: &Path) -> bool {
        Self::of(top).is_some_and(|now| now.tracked == self.tracked)
    }
}

struct Today {
    /// The index, with the work tree's changes laid over it.
    entries: Entries,
    /// Those that may differ from HEAD.
    changed_paths: Vec<Vec<u8>>,
    untracked: Vec<Vec<u8>>,
}

impl Today {
    fn read(repository: &Repository, top: &Path) -> Option<Self> {
        let index = repository.index().ok()?;
        let entries = index.iter().map(|entry| (entry.path, Entry { mode: entry.mode, id: entry.id })).collect();
        let left_out: HashSet<_> = index.iter().filter(is_left_out).map(|entry| entry.path).collect();
        let mut options = StatusOptions::new();
        let statuses = repository.statuses(Some(options.include_untracked(true).recurse_untracked_dirs(true))).ok()?;

        // From here on, objects go to memory. Even storing one that exists would touch its file in the repository.
        let memory = git2::Odb::new_ext(repository.object_format()).ok()?;
        let blobs = memory.add_new_mempack_backend(1).ok()?;
        repository.set_odb(&memory).ok()?;

        let mut today = Self { entries, changed_paths: Vec::new(), untracked: Vec::new() };
        for status in statuses.iter() {
            let path = status.path_bytes();
            // An untracked path that ends in a slash is another repository, or another work tree of this one.
            let is_elsewhere =
                path.ends_with(b"/") || (status.status() == Status::WT_DELETED && left_out.contains(path));
            if !is_elsewhere {
                today.apply(&status, repository, top)?;
                blobs.reset().ok()?;
            }
        }
        Some(today)
    }

    fn apply(&mut self, status: &StatusEntry, repository: &Repository, top: &Path) -> Option<()> {
        let path = status.path_bytes().to_vec();
        self.changed_paths.push(path.clone());
        if status.status().is_wt_new() {
            self.untracked.push(path.clone());
        }
        let Some(delta) = status.index_to_workdir() else { return Some(()) };
        let file = top.join(delta.new_file().path()?);
        if status.status().is_wt_deleted() || file.symlink_metadata().is_err() {
            self.entries.remove(&path);
        } else {
            self.entries.insert(path, entry_of(repository, &file, delta.new_file().mode())?);
        }
        Some(())
    }
}

/// A sparse checkout has no file for it, which is no deletion.
fn is_left_out(entry: &IndexEntry) -> bool {
    IndexEntryExtendedFlag::from_bits_truncate(entry.flags_extended).is_skip_worktree()
}

fn entry_of(repository: &Repository, file: &Path, mode: FileMode) -> Option<Entry> {
    let metadata = file.symlink_metadata().ok()?;
    let id = if metadata.is_dir() {
        submodule_id(file)?
    } else if metadata.is_symlink() {
        let target = file.read_link().ok()?.into_os_string();
        Oid::hash_object_ext(ObjectType::Blob, target.as_encoded_bytes(), repository.object_format()).ok()?
    } else if metadata.len() > LARGEST_FILTERED_BYTES {
        Oid::hash_file_ext(ObjectType::Blob, file, repository.object_format()).ok()?
    } else {
        repository.blob_path(file).ok()?
    };
    // git gives no mode for a file in conflict.
    let mode = if mode == FileMode::Unreadable { FileMode::Blob } else { mode };
    Some(Entry { mode: mode.into(), id })
}

/// A clean submodule is its commit. One with changes is its content, which no commit of the parent can match.
fn submodule_id(top: &Path) -> Option<Oid> {
    let snapshot = Snapshot::of(top)?;
    let commit = snapshot.base.filter(|base| base.changed.is_empty()).and_then(|base| base.commit);
    commit.unwrap_or(snapshot.content).parse().ok()
}

/// Hashes a tree object, and those below it. `entries` are in order, with paths from this tree.
fn tree_id(entries: &[(&[u8], Entry)], format: ObjectFormat) -> Option<Oid> {
    let mut object = Vec::new();
    for group in entries.chunk_by(|(one, _), (next, _)| first_part(one) == first_part(next)) {
        let part = first_part(group[0].0);
        let (name, entry) = match part.strip_suffix(b"/") {
            None => (part, group[0].1),
            Some(folder) => {
                let below: Vec<_> = group.iter().map(|(path, entry)| (&path[part.len()..], *entry)).collect();
                (folder, Entry { mode: FileMode::Tree.into(), id: tree_id(&below, format)? })
            }
        };
        object.extend([format!("{:o} ", entry.mode).as_bytes(), name, b"\0", entry.id.as_bytes()].concat());
    }
    Oid::hash_object_ext(ObjectType::Tree, &object, format).ok()
}

/// `src/` of `src/a/b.py`, and all of `b.py`.
fn first_part(path: &[u8]) -> &[u8] {
    path.split_inclusive(|&byte| byte == b'/').next().unwrap_or_default()
}
