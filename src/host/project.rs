//! Which project a folder belongs to.

use std::path::{Path, PathBuf};

/// The project that a folder belongs to: the top of its git work tree, or else the folder itself.
pub fn project_root(dir: &Path) -> PathBuf {
    let dir = dir.canonicalize().unwrap_or_else(|_| dir.to_owned());
    dir.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&dir).to_owned()
}
