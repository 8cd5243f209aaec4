//! Compiles the data files in `assets/` into the binary, and names this build for the cache.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    for name in ["runners", "claims"] {
        let tables: Vec<_> = files_under(&Path::new("assets").join(name)).iter().map(|path| table(path)).collect();
        fs::write(out.join(format!("{name}.json")), serde_json::to_vec(&tables).unwrap()).unwrap();
    }
    for path in files_under(Path::new("assets")).iter().filter(|path| path.parent() == Some(Path::new("assets"))) {
        let name = Path::new(path.file_name().unwrap()).with_extension("json");
        fs::write(out.join(name), serde_json::to_vec(&table(path)).unwrap()).unwrap();
    }
    for lang in ["en", "ja", "ko"] {
        let files = files_under(&Path::new("assets/messages").join(lang));
        let texts: Vec<_> = files.iter().map(|path| fs::read_to_string(path).unwrap()).collect();
        fs::write(out.join(format!("{lang}.ftl")), texts.join("\n")).unwrap();
    }

    let mut build = DefaultHasher::new();
    for folder in ["src", "assets"] {
        println!("cargo::rerun-if-changed={folder}");
        files_under(Path::new(folder)).iter().for_each(|path| fs::read(path).unwrap().hash(&mut build));
    }
    println!("cargo::rustc-env=SAYSO_BUILD={:016x}", build.finish());
}

/// JSON decodes much faster than TOML at start-up, and the examples are only for tests.
fn table(path: &Path) -> toml::Table {
    let text = fs::read_to_string(path).unwrap();
    let mut table: toml::Table = text.parse().unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    table.remove("example");
    table
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() { files.extend(files_under(&path)) } else { files.push(path) }
    }
    files.sort();
    files
}
