//! Which files differ between commits.

use super::{Error, Git, checked, command, run};
use crate::judge::review::history::{BlobId, FileChange};
use std::collections::{BTreeMap, HashMap};

pub(super) const SUBMODULE_MODE: &str = "160000";
const RAW_DIFF: [&str; 5] = ["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none"];

impl Git {
    pub fn diff(&self, old: &str, new: &str) -> Result<Vec<FileChange>, Error> {
        let output = self.output(&[&RAW_DIFF[..], &[old, new]].concat())?;
        Ok(parse(&output).into_values().flatten().collect())
    }

    /// What each commit changed, by its hash. A merge is left out.
    pub(super) fn own_changes(&self, commits: &[&str]) -> Result<HashMap<String, Vec<FileChange>>, Error> {
        let input: String = commits.iter().flat_map(|commit| [commit, "\n"]).collect();
        let output = run(command(&self.top).args(RAW_DIFF).args(["--root", "--stdin"]), input.as_bytes())?;
        Ok(parse(&checked(output)?))
    }
}

/// The fields are a commit's hash, or `:MODE MODE HASH HASH STATUS` and then a path.
fn parse(output: &[u8]) -> HashMap<String, Vec<FileChange>> {
    let output = String::from_utf8_lossy(output);
    let mut fields = output.split('\0');
    let (mut commit, mut changes) = ("", HashMap::<String, Vec<FileChange>>::new());
    while let Some(field) = fields.next() {
        let [old_mode, new_mode, old, new, _] = field.trim_start_matches(':').split(' ').collect::<Vec<_>>()[..] else {
            commit = field;
            continue;
        };
        let path = fields.next().unwrap_or_default().to_owned();
        if old != new {
            let is_submodule = [old_mode, new_mode].contains(&SUBMODULE_MODE);
            let change = FileChange { path, old: blob(old), new: blob(new), is_submodule };
            changes.entry(commit.to_owned()).or_default().push(change);
        }
    }
    changes
}

/// Git writes zeros for a file that is not there.
pub(super) fn blob(hash: &str) -> Option<BlobId> {
    hash.bytes().any(|digit| digit != b'0').then(|| hash.to_owned())
}

/// One diff that does what `earlier` and then `later` do.
pub fn combine(earlier: Vec<FileChange>, later: &[FileChange]) -> Vec<FileChange> {
    let mut by_path: BTreeMap<_, _> = earlier.into_iter().map(|change| (change.path.clone(), change)).collect();
    for change in later {
        let combined = by_path.entry(change.path.clone()).or_insert_with(|| change.clone());
        combined.new.clone_from(&change.new);
        combined.is_submodule |= change.is_submodule;
    }
    by_path.into_values().filter(|change| change.old != change.new).collect()
}
