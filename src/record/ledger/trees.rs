//! The work trees that a session touched. A run in one says nothing of the edits in another.

use crate::base::paths;
use std::collections::BTreeMap;

/// Agents keep extra work trees in folders with these names.
const NESTS: [&str; 2] = ["/worktrees/", "/.worktrees/"];
/// A folder with fewer parts than this, such as `/home/ada`, holds many projects.
const MIN_DEPTH: usize = 3;

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TreeId(usize);

impl TreeId {
    /// The tree in which the session began.
    pub const FIRST: Self = Self(0);
}

#[derive(Debug, Clone)]
struct Root {
    folder: String,
    tree: TreeId,
    is_scratch: bool,
}

#[derive(Debug, Default)]
pub struct WorkTrees {
    /// Empty when the transcript names none.
    first_folder: String,
    /// By the `paths::comparable` of their folders.
    roots: BTreeMap<String, Root>,
    /// Those that were added since `take_new_folders`.
    new_folders: Vec<String>,
}

/// Where a path is.
#[derive(Debug, Clone, Copy)]
pub struct Location<'a> {
    pub tree: TreeId,
    /// From the tree's top, or from the folder where the session began if it is below that.
    pub relative: &'a str,
    /// The tree is a temporary folder, and no part of the work.
    pub is_scratch: bool,
}

impl WorkTrees {
    pub fn new(first_folder: &str) -> Self {
        let mut trees = Self { first_folder: first_folder.to_owned(), ..Self::default() };
        trees.add(first_folder, TreeId::FIRST, false);
        if let Some((main, linked)) = split_at_nest(first_folder) {
            trees.add(linked, TreeId::FIRST, false);
            trees.add_checkout(main);
        }
        trees
    }

    pub fn locate<'a>(&self, path: &'a str) -> Option<Location<'a>> {
        match paths::ancestors(&paths::comparable(path)).find_map(|folder| self.roots.get(folder)) {
            Some(Root { folder, tree, is_scratch }) => {
                Some(Location { tree: *tree, relative: paths::relative(folder, path), is_scratch: *is_scratch })
            }
            None if self.first_folder.is_empty() && !paths::is_temporary(path) => {
                Some(Location { tree: TreeId::FIRST, relative: path, is_scratch: false })
            }
            None => None,
        }
    }

    /// The folders that have become known since this was last asked.
    pub fn take_new_folders(&mut self) -> Vec<String> {
        std::mem::take(&mut self.new_folders)
    }

    /// git says that this folder is a work tree.
    pub fn add_checkout(&mut self, folder: &str) {
        let holds_first = paths::within(folder, &self.first_folder).is_some_and(|inner| !is_in_nest(inner));
        let tree = if holds_first { TreeId::FIRST } else { self.unused_id() };
        self.add(folder, tree, false);
    }

    /// A path may show by its name that it is in a linked work tree.
    pub fn notice_path(&mut self, path: &str) {
        if let Some((_, linked)) = split_at_nest(path) {
            self.add_checkout(linked);
        }
    }

    /// A check or a commit was made in this folder, so it belongs to a project.
    pub fn notice_work_in(&mut self, folder: &str) {
        self.notice_path(folder);
        if !paths::is_absolute(folder) || folder.contains(['$', '~']) || self.locate(folder).is_some() {
            return;
        }
        let is_above_first = paths::within(folder, &self.first_folder).is_some();
        let is_deep = folder.matches('/').count() >= MIN_DEPTH;
        match (paths::is_temporary(&format!("{folder}/")), is_above_first) {
            (_, true) if !is_deep => {}
            (true, false) => self.add(folder, self.unused_id(), true),
            _ => self.add_checkout(folder),
        }
    }

    fn unused_id(&self) -> TreeId {
        TreeId(self.roots.len() + 1)
    }

    fn add(&mut self, folder: &str, tree: TreeId, is_scratch: bool) {
        let key = paths::comparable(folder);
        if folder.is_empty() || self.roots.contains_key(&*key) {
            return;
        }
        let may_adopt = tree != TreeId::FIRST && !is_scratch;
        let tree = may_adopt.then(|| self.earliest_part_of(folder)).flatten().unwrap_or(tree);
        self.new_folders.push(key.to_string());
        self.roots.insert(key.into_owned(), Root { folder: folder.to_owned(), tree, is_scratch });
    }

    /// A folder that was taken for a tree of its own may turn out to be a part of this one.
    fn earliest_part_of(&self, folder: &str) -> Option<TreeId> {
        let inside = self.roots.range(paths::range_inside(&paths::comparable(folder))).map(|(_, root)| root);
        let parts = inside.filter(|root| !is_in_nest(paths::relative(folder, &root.folder)));
        parts.map(|root| root.tree).filter(|tree| *tree != TreeId::FIRST).min()
    }
}

fn is_in_nest(relative: &str) -> bool {
    split_at_nest(&format!("/{relative}")).is_some()
}

/// For `/a/.claude/worktrees/x/b`, the main tree `/a` and the linked one `/a/.claude/worktrees/x`.
fn split_at_nest(path: &str) -> Option<(&str, &str)> {
    let (start, nest) =
        NESTS.iter().filter(|nest| path.contains(*nest)).find_map(|nest| Some((path.rfind(nest)?, nest)))?;
    let name = path[start + nest.len()..].split('/').next().filter(|name| !name.is_empty())?;
    let parent = &path[..start];
    let hidden_folder = parent.rsplit_once('/').filter(|(_, folder)| folder.starts_with('.') && *folder != ".git");
    // A bare `worktrees` folder may hold source code.
    let main = if nest.starts_with("/.") { parent } else { hidden_folder?.0 };
    let is_project = main.matches('/').count() >= MIN_DEPTH;
    Some((if is_project { main } else { "" }, &path[..start + nest.len() + name.len()]))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tree_of(trees: &WorkTrees, path: &str) -> Option<TreeId> {
        trees.locate(path).map(|location| location.tree)
    }

    #[test]
    fn a_linked_tree_inside_the_project_is_another_tree() {
        let mut trees = WorkTrees::new("/home/ada/shop");
        for path in ["/home/ada/shop/.claude/worktrees/vat/a.py", "/home/ada/shop/src/worktrees/list/b.py"] {
            trees.notice_path(path);
        }
        let linked = trees.locate("/home/ada/shop/.claude/worktrees/vat/a.py").unwrap();
        assert_eq!((linked.tree == TreeId::FIRST, linked.relative), (false, "a.py"));
        assert_eq!(tree_of(&trees, "/home/ada/shop/src/worktrees/list/b.py"), Some(TreeId::FIRST));
    }

    #[test]
    fn a_folder_joins_the_tree_inside_it_but_not_one_that_only_begins_alike() {
        let mut trees = WorkTrees::new("/home/ada/shop");
        ["/home/ada/lib-old/web", "/home/ada/lib/web"].into_iter().for_each(|folder| trees.notice_work_in(folder));
        trees.add_checkout("/home/ada/lib");
        let [top, inside, alike] =
            ["lib/a.py", "lib/web/a.py", "lib-old/web/a.py"].map(|path| tree_of(&trees, &format!("/home/ada/{path}")));
        assert!(top.is_some() && top == inside && top != alike && top != Some(TreeId::FIRST));
    }

    #[test]
    fn case_is_ignored_on_a_drive_only() {
        assert_eq!(WorkTrees::new("C:/Shop").locate("C:/shop/src/A.py").unwrap().relative, "src/A.py");
        assert_eq!(tree_of(&WorkTrees::new("/home/ada/Shop"), "/home/ada/shop/a.py"), None);
    }

    #[test]
    fn work_above_the_first_folder_is_the_sessions_own_but_a_home_folder_is_no_tree() {
        let mut trees = WorkTrees::new("/home/ada/shop/web");
        trees.notice_work_in("/home/ada");
        assert_eq!(tree_of(&trees, "/home/ada/shop/api/a.py"), None);
        trees.notice_work_in("/home/ada/shop");
        assert_eq!(tree_of(&trees, "/home/ada/shop/api/a.py"), Some(TreeId::FIRST));
    }
}
