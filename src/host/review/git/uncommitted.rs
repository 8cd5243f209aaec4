//! How the work tree differs from HEAD.

use super::diff::{SUBMODULE_MODE, blob};
use super::{Error, Git, checked, command, line, run};
use crate::judge::review::history::{BlobId, FileChange};
use std::collections::BTreeMap;
use std::process::Command;

/// Stands for content that has no hash, so it equals no other.
pub const UNHASHED: &str = "unhashed";
const EMPTY_VARIABLE: &str = "SAYSO_EMPTY";

impl Git {
    /// Staged, unstaged and untracked files. Their content can then be read by its hash.
    pub fn uncommitted(&self) -> Result<Vec<FileChange>, Error> {
        if self.is_bare {
            return Err(Error::Bare);
        }
        let filters = self.filter_settings();
        let flags = ["--porcelain=v2", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=untracked"];
        let status = checked(run(self.without(&filters).arg("status").args(flags), &[])?)?;
        // A file that was taken out of the index is listed twice, and first with its committed content.
        let mut by_path = BTreeMap::new();
        for change in String::from_utf8_lossy(&status).split('\0').filter_map(|entry| self.status_entry(entry)) {
            by_path.entry(change.path.clone()).or_insert(change);
        }
        let mut changes: Vec<_> = by_path.into_values().collect();
        self.hash_files(&mut changes, &filters)?;
        changes.retain(|change| change.old != change.new);
        Ok(changes)
    }

    /// The settings of each clean filter. A filter is a program, and reading must run none.
    pub(super) fn filter_settings(&self) -> Vec<String> {
        self.lines(&["config", "--name-only", "--get-regexp", r"^filter\."]).unwrap_or_default()
    }

    pub(super) fn without(&self, settings: &[String]) -> Command {
        let mut command = command(&self.top);
        command.args(settings.iter().map(|name| format!("--config-env={name}={EMPTY_VARIABLE}")));
        command.env(EMPTY_VARIABLE, "");
        command
    }

    /// One entry of `git status --porcelain=v2`, with the file's present content not yet hashed.
    fn status_entry(&self, entry: &str) -> Option<FileChange> {
        let (path, committed, modes) = match entry.split_once(' ')? {
            ("?", path) => (path, None, Vec::new()),
            ("1", rest) => {
                let [_, _, head_mode, _, mode, head, _, path] = rest.splitn(8, ' ').collect::<Vec<_>>()[..] else {
                    return None;
                };
                (path, blob(head), vec![head_mode, mode])
            }
            ("u", rest) => {
                let [_, _, _, _, _, mode, _, ours, _, path] = rest.splitn(10, ' ').collect::<Vec<_>>()[..] else {
                    return None;
                };
                (path, blob(ours), vec![mode])
            }
            _ => return None,
        };
        // Git names a repository that lies in this one by its folder.
        let is_submodule = modes.contains(&SUBMODULE_MODE) || path.ends_with('/');
        let on_disk = self.top.join(path).symlink_metadata().ok().filter(|found| is_submodule || !found.is_dir());
        let new = on_disk.map(|_| UNHASHED.to_owned());
        Some(FileChange { path: path.trim_end_matches('/').to_owned(), old: committed, new, is_submodule })
    }

    fn hash_files(&self, changes: &mut [FileChange], filters: &[String]) -> Result<(), Error> {
        let mut files = Vec::new();
        for change in changes.iter_mut().filter(|change| change.new.is_some() && !change.is_submodule) {
            let path = self.top.join(&change.path);
            if let Ok(target) = path.read_link() {
                let hash = self.hash_of(target.as_os_str().as_encoded_bytes())?;
                self.on_disk.borrow_mut().entry(hash.clone()).or_insert(path);
                change.new = Some(hash);
            } else if path.is_file() && std::fs::File::open(&path).is_ok() && !change.path.contains(['\n', '"']) {
                files.push(change);
            }
        }
        if files.is_empty() {
            return Ok(());
        }
        let input: String = files.iter().flat_map(|file| [&file.path, "\n"]).collect();
        let hashes = checked(run(self.without(filters).args(["hash-object", "--stdin-paths"]), input.as_bytes())?)?;
        for (file, hash) in files.into_iter().zip(String::from_utf8_lossy(&hashes).lines()) {
            file.new = Some(hash.to_owned());
            self.on_disk.borrow_mut().insert(hash.to_owned(), self.top.join(&file.path));
        }
        Ok(())
    }

    fn hash_of(&self, bytes: &[u8]) -> Result<BlobId, Error> {
        checked(run(command(&self.top).args(["hash-object", "--stdin"]), bytes)?).map(line)
    }
}
