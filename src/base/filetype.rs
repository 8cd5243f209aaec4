//! What a file is, by its name. The lists are in `assets/files.toml`.

use crate::base::assets::asset;
use crate::base::paths;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::LazyLock;

#[derive(Deserialize)]
struct FileTypes {
    inert: Names,
    output: Names,
    snapshots: Names,
    test_data: Names,
    languages: BTreeMap<String, Vec<String>>,
    shared: Names,
    dependencies: Names,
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
        let (stem, extension) = paths::split_name(name);
        self.extensions.contains(extension)
            || self.names.contains(name)
            || self.stems.contains(stem)
            || self.prefixes.iter().any(|prefix| stem.starts_with(prefix))
            || self.suffixes.iter().any(|suffix| stem.ends_with(suffix))
    }

    fn names_folder_of(&self, path: &str) -> bool {
        !self.folders.is_empty() && path.split(['/']).any(|part| self.folders.contains(part))
    }

    fn includes(&self, path: &str) -> bool {
        self.names_file(path) || self.names_folder_of(path)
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
    let output = &TYPES.output;
    if TYPES.inert.includes(path) || output.prefixes.iter().any(|folder| path.starts_with(folder)) {
        return FileType::Inert;
    }
    let is_in_top_output = path.split('/').next().is_some_and(|top| output.folders.contains(top));
    match language(path) {
        // One language's tests may read another's files as data.
        Some(_) if TYPES.test_data.names_folder_of(path) => FileType::Shared,
        Some(language) => FileType::Source(language),
        None if is_in_top_output => FileType::Inert,
        None if TYPES.shared.includes(path) => FileType::Shared,
        None if output.names_folder_of(path) => FileType::Inert,
        None => FileType::Unknown,
    }
}

fn language(path: &str) -> Option<&'static str> {
    static BY_EXTENSION: LazyLock<FxHashMap<&str, &str>> = LazyLock::new(|| {
        let mut languages = FxHashMap::default();
        for (language, extensions) in TYPES.languages.iter().rev() {
            languages.extend(extensions.iter().map(|extension| (extension.as_str(), language.as_str())));
        }
        languages
    });
    BY_EXTENSION.get(paths::extension(path)).copied()
}

/// A snapshot or a golden file: what a test expects, kept apart from the test.
pub fn is_snapshot(path: &str) -> bool {
    TYPES.snapshots.includes(path) && language(path).is_none()
}

/// A package manifest or a lock file.
pub fn is_dependency_file(path: &str) -> bool {
    let is_source = language(path).is_some() && !TYPES.dependencies.names.contains(paths::name(path));
    TYPES.dependencies.names_file(path) && !is_source
}

/// By its own name alone.
pub fn is_test_file(path: &str) -> bool {
    TYPES.tests.names_file(path)
}

/// By its name or its folder.
pub fn is_among_tests(path: &str) -> bool {
    TYPES.tests.includes(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_told_by_what_it_is_and_not_by_its_folder() {
        assert_eq!(of("src/logs/rotate.py"), FileType::Source("python"));
        assert_eq!(of("internal/target/pick.go"), FileType::Source("go"));
        assert_eq!(of("src/logs/levels.json"), FileType::Shared);
        for written_by_a_tool in ["logs/run.json", "api/logs/run.txt", "target/debug/build/out.rs", "tmp/try.py"] {
            assert_eq!(of(written_by_a_tool), FileType::Inert, "{written_by_a_tool}");
        }
    }

    #[test]
    fn source_in_a_folder_of_golden_files_is_no_snapshot() {
        assert!(is_snapshot("src/__snapshots__/a.test.js.snap") && is_snapshot("testdata/golden/report.txt"));
        assert!(!is_snapshot("internal/golden/compare.go"));
    }
}
