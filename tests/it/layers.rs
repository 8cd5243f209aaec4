//! The direction of the five layers.

use std::path::Path;

const LAYERS: [&str; 5] = ["base", "record", "judge", "host", "ui"];
const PURE_LAYERS: usize = 3;
const OUTSIDE_WORLD: [&str; 10] = [
    "std::fs",
    "std::env",
    "std::process",
    "::now(",
    "TimeZone::system",
    "clap::",
    "crossterm",
    "ratatui",
    "rusqlite",
    "git2",
];

/// What a source file of the layer at `depth` uses and must not.
fn trespasses(source: &str, depth: usize) -> Vec<String> {
    let product = source.split("#[cfg(test)]").next().unwrap_or_default();
    let imported = product.split("crate::").skip(1).map(|path| path.split("::").next().unwrap_or_default());
    let mut found: Vec<_> = imported.filter(|layer| !LAYERS[..=depth].contains(layer)).collect();
    if depth < PURE_LAYERS {
        found.extend(OUTSIDE_WORLD.into_iter().filter(|name| product.contains(name)));
    }
    found.into_iter().map(str::to_owned).collect()
}

#[test]
fn each_layer_uses_only_those_before_it() {
    for (depth, layer) in LAYERS.into_iter().enumerate() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(layer);
        for entry in walkdir::WalkDir::new(folder) {
            let path = entry.unwrap().into_path();
            if path.extension().is_some_and(|extension| extension == "rs") && !path.ends_with("tests.rs") {
                let found = trespasses(&std::fs::read_to_string(&path).unwrap(), depth);
                assert!(found.is_empty(), "{} uses {found:?}", path.display());
            }
        }
    }
}

#[test]
fn a_path_in_a_function_body_counts() {
    assert_eq!(trespasses("fn f() { crate::host::files::read(); crate::base::text::safe() }", 1), ["host"]);
    assert_eq!(trespasses("use std::fs;", 2), ["std::fs"]);
}
