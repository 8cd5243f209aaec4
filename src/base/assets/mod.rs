//! Access to the data files that the build script compiles in.

#[cfg(test)]
mod analysis;
mod patterns;
mod prepared;
mod states;
mod syntax;

pub use patterns::{Patterns, short_regex};

/// Decodes `assets/<name>`.
macro_rules! asset {
    ($name:literal) => {
        serde_json::from_str(include_str!(concat!(env!("OUT_DIR"), "/", $name, ".json"))).expect(concat!(
            "assets/",
            $name,
            " has the expected fields"
        ))
    };
}
pub(crate) use asset;

/// A `short_regex` that is compiled on first use.
macro_rules! regex {
    ($pattern:expr) => {{
        static REGEX: std::sync::LazyLock<::regex::Regex> =
            std::sync::LazyLock::new(|| $crate::base::assets::short_regex($pattern).expect("a valid pattern"));
        &*REGEX
    }};
}
pub(crate) use regex;

/// The `[[example]]` tables of every data file at `assets/<path>`, with the file's name.
#[cfg(test)]
pub fn examples<T: serde::de::DeserializeOwned>(path: &str) -> Vec<(String, Vec<T>)> {
    #[derive(serde::Deserialize)]
    struct File<T> {
        example: Vec<T>,
    }
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("assets").join(path);
    let files = match std::fs::read_dir(&path) {
        Ok(entries) => entries.map(|entry| entry.unwrap().path()).collect(),
        Err(_) => vec![path],
    };
    let read = |path: std::path::PathBuf| {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let file: File<T> = toml::from_str(&std::fs::read_to_string(&path).unwrap()).expect(&name);
        (name, file.example)
    };
    files.into_iter().map(read).collect()
}
