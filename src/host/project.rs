//! Which project a folder belongs to. A project is a repository with all its work trees.
//!
//! It reads git's own small files and opens no repository, since it is asked once for each session.

use std::path::{Path, PathBuf};

/// A project, as seen from one of its work trees.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Project {
    /// The top of this work tree, with links resolved. Outside git, the folder itself.
    pub top: PathBuf,
    /// The same in every work tree: the top of the main one, or else the folder of a bare repository.
    /// Rules, registered commands and mutes are stored under it.
    pub key: String,
    /// The git folder that all the work trees share.
    common_dir: Option<PathBuf>,
}

impl Project {
    /// The project that holds `dir`, which need not exist any more.
    pub fn of(dir: &Path) -> Self {
        let top = project_root(dir);
        let common_dir = common_dir(&top);
        let home = match &common_dir {
            Some(common) if common.ends_with(".git") => common.parent().unwrap_or(common),
            Some(common) => common,
            None => &top,
        };
        Self { key: home.to_string_lossy().into_owned(), top, common_dir }
    }

    /// The repository's name: `shop` for `/src/shop`, `/src/shop.git` and `/src/shop/.bare`.
    pub fn name(&self) -> &str {
        let folder = self.key.strip_suffix(".bare").unwrap_or(&self.key);
        let name = crate::base::paths::name(folder);
        name.strip_suffix(".git").unwrap_or(name)
    }

    /// The top of this work tree, as it is stored.
    pub fn top_text(&self) -> String {
        self.top.to_string_lossy().into_owned()
    }

    /// The top of each work tree that git knows of: this one first.
    pub fn work_trees(&self) -> Vec<PathBuf> {
        let mut tops = vec![self.top.clone()];
        let Some(common_dir) = &self.common_dir else { return tops };
        let main = common_dir.parent().filter(|_| common_dir.ends_with(".git")).map(Path::to_owned);
        let records = common_dir.join("worktrees").read_dir().into_iter().flatten().flatten();
        let mut linked: Vec<_> = records.filter_map(|record| linked_top(&record.path())).collect();
        linked.sort();
        tops.extend(main.into_iter().chain(linked).filter(|top| *top != self.top));
        tops
    }
}

/// The top of the git work tree that holds a folder, or else the folder itself.
pub fn project_root(dir: &Path) -> PathBuf {
    let dir = resolved(dir);
    // A relative path is another machine's, or none: its ancestors would end in our own current folder.
    let top = dir.ancestors().filter(|folder| folder.is_absolute()).find(|folder| folder.join(".git").exists());
    top.map_or_else(|| dir.clone(), resolved)
}

fn common_dir(top: &Path) -> Option<PathBuf> {
    let dot_git = top.is_absolute().then(|| top.join(".git"))?;
    if dot_git.is_dir() {
        return Some(dot_git);
    }
    let own_dir = follow(&dot_git, "gitdir:")?;
    Some(follow(&own_dir.join("commondir"), "").unwrap_or(own_dir))
}

/// The work tree that a folder in `.git/worktrees` stands for.
fn linked_top(record: &Path) -> Option<PathBuf> {
    Some(follow(&record.join("gitdir"), "")?.parent()?.to_owned())
}

/// The path that a one-line file of git's holds after `label`.
fn follow(file: &Path, label: &str) -> Option<PathBuf> {
    // Reading a pipe would never end.
    let text = file.is_file().then(|| std::fs::read_to_string(file))?.ok()?;
    Some(resolved(&file.parent()?.join(text.strip_prefix(label)?.trim())))
}

fn resolved(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs each line in `dir`, out of reach of the developer's own settings.
    fn git(dir: &Path, lines: &[&str]) {
        for line in lines {
            let mut git = std::process::Command::new("git");
            git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(dir);
            let output = git
                .args(["-c", "user.name=A", "-c", "user.email=a@example.com"])
                .args(line.split(' '))
                .output()
                .unwrap();
            assert!(output.status.success(), "{output:?}");
        }
    }

    const BEGIN: [&str; 2] = ["init shop", "-C shop commit --allow-empty -m Begin"];

    #[test]
    fn work_trees_share_a_key_and_a_name() {
        let folder = tempfile::tempdir().unwrap();
        let root = resolved(folder.path());
        let (main, linked) = (root.join("shop"), root.join("fix"));
        git(&root, &BEGIN);
        git(&main, &["worktree add ../fix"]);
        let (from_main, from_linked) = (Project::of(&main.join("gone/too")), Project::of(&linked));
        assert_eq!((&from_main.top, &from_linked.top), (&main, &linked));
        assert_eq!((&from_linked.key, from_linked.name()), (&from_main.key, "shop"));
        assert_eq!(from_main.key, from_main.top_text());
        assert_eq!(from_main.work_trees(), [main.clone(), linked.clone()]);
        assert_eq!(from_linked.work_trees(), [linked, main]);
    }

    #[test]
    fn a_bare_repository_is_named_without_its_ending() {
        let folder = tempfile::tempdir().unwrap();
        git(folder.path(), &BEGIN);
        for (bare, linked) in [("store.git", "one"), ("store/.bare", "two")] {
            git(
                folder.path(),
                &[&format!("clone --bare shop {bare}"), &format!("--git-dir {bare} worktree add {linked}")],
            );
            assert_eq!(Project::of(&folder.path().join(linked)).name(), "store");
        }
    }

    #[test]
    fn a_folder_from_another_machine_is_its_own_project() {
        for recorded in ["C:/gone/shop", "gone/shop"] {
            let project = Project::of(Path::new(recorded));
            assert_eq!((project.key.as_str(), project.name()), (recorded, "shop"));
        }
    }
}
