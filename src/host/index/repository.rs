//! The repository that one session worked in. Its folder may be long gone, or on another machine.

use crate::base::assets::regex;
use crate::base::paths;
use crate::base::text::{between, one_line};
use crate::host::project::Project;
use crate::host::store::Mutes;
use crate::judge::checks::Check;
use crate::record::ledger::Ledger;
use crate::record::timeline::Session;
use serde::{Deserialize, Serialize};
use std::path::Path;

const MAX_NAME_WIDTH: usize = 80;
/// It follows the repository's folder in a checkpoint's key, and in the path of its session.
pub(super) const CHECKPOINT_MARK: &str = "#checkpoint/";

#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Repository {
    /// The same in all its work trees and subfolders. Mutes are stored under it.
    pub key: String,
    /// Safe to show.
    pub name: String,
    /// Git itself gave the key. Otherwise it is read from the recorded folder's name.
    pub is_on_disk: bool,
    /// `owner/name` on its host, which its clones share.
    pub remote: Option<String>,
}

impl Repository {
    /// The repository that holds a recorded folder, without its remote.
    pub fn at(folder: &str) -> Self {
        let project = Some(Project::of(Path::new(folder))).filter(|project| project.top.join(".git").exists());
        let (key, name) = match &project {
            Some(project) => (project.key.clone(), project.name()),
            None => (main_folder(folder), ""),
        };
        let name = one_line(if name.is_empty() { paths::name(&key) } else { name }, MAX_NAME_WIDTH);
        Self { key, name, is_on_disk: project.is_some(), remote: None }
    }

    pub fn of(ledger: &Ledger) -> Self {
        let repository = Self::at(work_tree(&ledger.session));
        let remote = match repository.is_on_disk {
            true => configured_remote(&repository.key),
            false => ledger.session.remote.as_deref().and_then(slug).or_else(|| pushed_to(ledger)),
        };
        Self { remote, ..repository }
    }

    pub fn muted(&self, mutes: &Mutes) -> Vec<Check> {
        // Once a work tree in a tool's own folder is removed, only its name tells whose it was.
        let is_known_by_name = !self.is_on_disk && (self.key.contains("worktrees/") || self.key.contains("conductor/"));
        let is_ours = |key: &str| key == self.key || (is_known_by_name && paths::name(key) == self.name);
        let ours = mutes.iter().filter(|(key, _)| is_ours(key));
        let mut checks: Vec<_> = ours.flat_map(|(_, checks)| checks).copied().collect();
        checks.sort();
        checks.dedup();
        checks
    }
}

/// The folder in which a session's files may be read. Whoever pushed a checkpoint wrote the folder that it names, so
/// there it is the repository that holds the checkpoint.
pub fn work_tree(session: &Session) -> &str {
    checkpoint_holder(session).unwrap_or(&session.cwd)
}

pub fn checkpoint_holder(session: &Session) -> Option<&str> {
    Some(session.path.to_str()?.split_once(CHECKPOINT_MARK)?.0)
}

/// A folder that ends in the repository's name, going by where agents and people keep linked work trees.
fn main_folder(recorded: &str) -> String {
    let folder = paths::join("", recorded);
    if !folder.contains("worktrees") && !folder.contains("workspaces") {
        return folder;
    }
    let layouts = [
        // ~/.codex/worktrees/090e/NAME
        regex!(r"^(.*/\.codex/worktrees)/[^/]+(/[^/]+)"),
        // ~/.warp/worktrees/NAME/branch, ~/.claude-worktrees/NAME/branch, ~/conductor/workspaces/NAME/city
        regex!(concat!(
            r"^((?:/root|(?:[A-Za-z]:)?/(?:home|Users)/[^/]+)",
            r"/(?:(?:\.[^/]+[/-]|\.)?worktrees|conductor/workspaces))(/[^/]+)"
        )),
        // NAME/.claude/worktrees/branch, NAME/.worktrees/branch, NAME.worktrees/branch, NAME__worktrees/branch
        regex!(r"^(.*?)(/[^/.][^/]*?)(?:/\.[^/]+/|/\.?|[._-]+)worktrees/"),
    ];
    let found = layouts.iter().find_map(|layout| layout.captures(&folder));
    found.map_or_else(|| folder.clone(), |parts| format!("{}{}", &parts[1], &parts[2]))
}

fn configured_remote(key: &str) -> Option<String> {
    let file =
        [".git/config", "config"].map(|name| Path::new(key).join(name)).into_iter().find(|file| file.is_file())?;
    let config = std::fs::read_to_string(file).ok()?;
    slug(between(config.split_once("[remote \"origin\"]")?.1, "url = ", "\n")?)
}

/// Where the session first pushed from its own folder.
fn pushed_to(ledger: &Ledger) -> Option<String> {
    let commands = ledger.git.iter().filter_map(|act| ledger.command(act.pos));
    let mut in_own_folder = commands.filter(|command| {
        let leaves = regex!(r"(?:^|[\s;&(])(?:cd|-C) +([^\s;&]+)").captures_iter(&command.text);
        let mut folders = leaves.map(|found| paths::join(&command.cwd, found[1].trim_matches(['"', '\''])));
        command.cwd == ledger.session.cwd && folders.all(|folder| folder == ledger.session.cwd)
    });
    in_own_folder.find_map(|command| slug(command.output.lines().find_map(|line| line.strip_prefix("To "))?))
}

/// `owner/name` from a remote's address, which leaves out any credentials in it.
fn slug(address: &str) -> Option<String> {
    let parts = regex!(r"(?:^|[:/])([A-Za-z0-9_.-]+/[A-Za-z0-9_.-]+?)(?:\.git)?/?$").captures(address.trim())?;
    Some(parts[1].to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_removed_work_tree_is_named_after_its_repository() {
        for folder in [
            "/Users/me/.codex/worktrees/1f2e/shop",
            "/Users/me/.codex/worktrees/1f2e/shop/web",
            "/Users/me/.warp/worktrees/shop/feat/vat",
            "/home/me/.claude-worktrees/shop/vat",
            "/Users/me/conductor/workspaces/shop/oslo",
            r"C:\Users\me\.cursor\worktrees\shop\abc",
            "/gone/src/shop/.claude/worktrees/vat",
            "/gone/src/shop/.worktrees/feat/vat",
            "/gone/src/shop.worktrees/vat",
            "/gone/src/shop__worktrees/vat/docs",
            "/gone/workspaces/shop",
        ] {
            assert_eq!(Repository::at(folder).name, "shop", "{folder}");
        }
    }

    #[test]
    fn a_remote_is_its_owner_and_name_only() {
        for address in ["git@example.com:acme/shop.git", "https://me:hunter2@example.com/acme/shop"] {
            assert_eq!(slug(address).as_deref(), Some("acme/shop"));
        }
        assert_eq!(slug("do this, run `npm ci`"), None);
    }
}
