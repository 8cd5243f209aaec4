//! Folds a history's repositories into projects: work trees, subfolders and clones count as one.

use super::repository::Repository;
use super::summary::Summary;
use crate::base::order::Ordered;
use crate::base::paths;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// Two sessions are in one project if they have the same. It holds until the projects are folded again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ProjectId(usize);

/// What the sessions with one `Repository::key` have shown of it.
struct Folder<'a> {
    repository: &'a Repository,
    remotes: BTreeSet<&'a str>,
    /// A session there was on a branch, so what lies below it is part of it.
    is_in_git: bool,
    last_active: Option<i64>,
}

impl Folder<'_> {
    /// Git or a remote tells it from others of the same name.
    fn is_identified(&self) -> bool {
        self.repository.is_on_disk || !self.remotes.is_empty()
    }
}

#[derive(Default)]
pub struct Projects {
    by_key: FxHashMap<String, ProjectId>,
    names: Vec<String>,
}

impl Projects {
    pub fn of<'a>(summaries: impl IntoIterator<Item = &'a Summary>) -> Self {
        let folders = folders(summaries);
        let groups = Groups::of(&folders);
        let place = |(index, folder): (usize, &Folder)| (folder.repository.key.clone(), ProjectId(groups.first(index)));
        Self {
            by_key: folders.iter().enumerate().map(place).collect(),
            names: folders.iter().map(|folder| folder.repository.name.clone()).collect(),
        }
    }

    /// By `Repository::key`.
    pub fn id(&self, key: &str) -> Option<ProjectId> {
        self.by_key.get(key).copied()
    }

    /// The name under which the project was last worked on.
    pub fn name<'a>(&'a self, repository: &'a Repository) -> &'a str {
        self.id(&repository.key).map_or(&repository.name, |id| &self.names[id.0])
    }

    /// The projects whose name, in lower case, holds `text`.
    pub fn named(&self, text: &str) -> FxHashSet<ProjectId> {
        self.names.iter().positions(|name| name.to_lowercase().contains(text)).map(ProjectId).collect()
    }

    /// The `Repository::key` of every folder in the same project as `key`, and `key` itself.
    pub fn keys_with(&self, key: &str) -> Vec<String> {
        let project = self.id(key);
        let others = self.by_key.iter().filter(|(_, id)| Some(**id) == project).map(|(key, _)| key.as_str());
        others.chain([key]).sorted().dedup().map(str::to_owned).collect()
    }
}

/// Those on disk first, then the newest: the first of a group gives it its name.
fn folders<'a>(summaries: impl IntoIterator<Item = &'a Summary>) -> Vec<Folder<'a>> {
    let mut folders = FxHashMap::<&str, Folder>::default();
    for summary in summaries {
        let repository = &summary.repository;
        let unseen = || Folder { repository, remotes: BTreeSet::new(), is_in_git: false, last_active: None };
        let folder = folders.entry(&repository.key).or_insert_with(unseen);
        folder.remotes.extend(repository.remote.as_deref());
        folder.is_in_git |= summary.branch.as_deref().is_some_and(|branch| !matches!(branch, "" | "HEAD"));
        folder.last_active = folder.last_active.max(summary.last_active);
    }
    let order = |folder: &Folder<'a>| {
        (Reverse((folder.repository.is_on_disk, folder.is_identified(), folder.last_active)), &folder.repository.key)
    };
    folders.into_values().ordered_by_key(order).collect()
}

/// For each folder, an earlier one in its group, or itself.
struct Groups(Vec<usize>);

impl Groups {
    fn of(folders: &[Folder]) -> Self {
        let mut groups = Self((0..folders.len()).collect());
        let in_git: FxHashMap<&str, usize> = (folders.iter().enumerate())
            .filter(|(_, folder)| folder.is_in_git)
            .map(|(index, folder)| (folder.repository.key.as_str(), index))
            .collect();
        let (mut by_remote, mut by_name) = (FxHashMap::default(), FxHashMap::default());
        for (index, folder) in folders.iter().enumerate() {
            for remote in &folder.remotes {
                groups.join(index, *by_remote.entry(loosely(remote)).or_insert(index));
                by_name.entry(loosely(paths::name(remote))).or_insert(index);
            }
            let above = folders_above(&folder.repository.key).find_map(|above| in_git.get(above));
            match above.filter(|_| !folder.is_identified()) {
                Some(&top) => groups.hang(index, top),
                None => {
                    let namesake = *by_name.entry(loosely(&folder.repository.name)).or_insert(index);
                    if !folder.is_identified() {
                        groups.join(index, namesake);
                    }
                }
            }
        }
        groups
    }

    fn first(&self, mut index: usize) -> usize {
        while self.0[index] != index {
            index = self.0[index];
        }
        index
    }

    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.first(one), self.first(other));
        self.0[one.max(other)] = one.min(other);
    }

    /// Joins them so that the subfolder never names the group.
    fn hang(&mut self, subfolder: usize, top: usize) {
        let (subfolder, top) = (self.first(subfolder), self.first(top));
        self.0[subfolder] = top;
    }
}

fn folders_above(folder: &str) -> impl Iterator<Item = &str> {
    folder.rmatch_indices('/').map(|(slash, _)| &folder[..slash])
}

/// `Git-Sync` and `gitsync` are one name.
fn loosely(name: &str) -> String {
    name.chars().filter(|letter| !matches!(letter, '-' | '_' | '.')).flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each session is a folder and the remote that it pushed to, oldest first.
    fn names(sessions: &[(&str, Option<&str>)]) -> Vec<(String, usize)> {
        let summary = |(time, (folder, remote)): (i64, &(&str, Option<&str>))| Summary {
            repository: Repository { remote: remote.map(str::to_owned), ..Repository::at(folder) },
            branch: (*folder != "/gone").then(|| "main".to_owned()),
            last_active: Some(time),
            ..Summary::of(&Default::default())
        };
        let summaries: Vec<_> = (0..).zip(sessions).map(summary).collect();
        let projects = Projects::of(&summaries);
        let groups = summaries.iter().into_group_map_by(|summary| projects.id(&summary.repository.key));
        groups.values().map(|group| (projects.name(&group[0].repository).to_owned(), group.len())).sorted().collect()
    }

    #[test]
    fn clones_work_trees_and_subfolders_are_one_project() {
        let sessions = [
            ("/gone/old-name", Some("acme/shop")),
            ("/gone/shop", Some("acme/shop")),
            ("/gone/shop/web", None),
            ("/Users/me/conductor/workspaces/shop/oslo", None),
            ("/gone", None),
        ];
        assert_eq!(names(&sessions), [("gone".to_owned(), 1), ("shop".to_owned(), 4)]);
    }

    #[test]
    fn two_repositories_of_one_name_stay_apart() {
        assert_eq!(names(&[("/gone/a/api", Some("a/api")), ("/gone/b/api", Some("b/api"))]).len(), 2);
    }
}
