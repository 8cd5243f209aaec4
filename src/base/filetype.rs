//! What a file is, by its name. The lists are in `assets/files.toml`.

use crate::base::assets::asset;
use crate::base::paths;
use rustc_hash::FxHashSet;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::LazyLock;

#[derive(Deserialize)]
struct FileTypes {
    inert: Names,
    languages: BTreeMap<String, Vec<String>>,
    shared: Names,
    tests: Names,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct Names {
    extensions: FxHashSet<String>,
    names: FxHashSet<String>,
    folders: FxHashSet<String>,
    prefixes: Vec<String>,
    suffixes: Vec<String>,
    stems: FxHashSet<String>,
}

impl Names {
    fn names_file(&self, path: &str) -> bool {
        let name = paths::name(path);
        let stem = paths::stem(name);
        self.extensions.contains(paths::extension(name))
            || self.names.contains(name)
            || self.stems.contains(stem)
            || self.prefixes.iter().any(|prefix| stem.starts_with(prefix))
            || self.suffixes.iter().any(|suffix| stem.ends_with(suffix))
    }

    fn includes(&self, path: &str) -> bool {
        self.names_file(path) || path.split('/').any(|part| self.folders.contains(part))
    }
}

static TYPES: LazyLock<FileTypes> = LazyLock::new(|| asset!("files"));

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileType {
    /// Documents, pictures, CI workflows and the like.
    Inert,
    Source(&'static str),
    /// Code or data that a runner of any language might load.
    Shared,
    Unknown,
}

/// `path` is relative to the work tree, so that the folders above it don't count.
pub fn of(path: &str) -> FileType {
    let extension = paths::extension(path);
    match TYPES.languages.iter().find(|(_, extensions)| extensions.iter().any(|known| known == extension)) {
        _ if TYPES.inert.includes(path) => FileType::Inert,
        Some((language, _)) => FileType::Source(language),
        None if TYPES.shared.includes(path) => FileType::Shared,
        None => FileType::Unknown,
    }
}

/// By its own name alone.
pub fn is_test_file(path: &str) -> bool {
    TYPES.tests.names_file(path)
}

/// By its name or its folder.
pub fn is_among_tests(path: &str) -> bool {
    TYPES.tests.includes(path)
}
