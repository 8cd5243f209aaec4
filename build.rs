//! Compiles the data files in `assets/` into the binary, analyses their patterns, and names this build for the cache.

#[path = "src/base/assets/analysis.rs"]
mod analysis;
#[path = "src/base/assets/syntax.rs"]
mod syntax;

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let mut required = BTreeMap::new();
    for name in ["runners", "claims"] {
        let tables: Vec<_> = files_under(&Path::new("assets").join(name)).iter().map(|path| table(path)).collect();
        if name == "runners" {
            tables.iter().flat_map(toml::Table::values).for_each(|value| analyse_lists(value, &mut required));
        }
        fs::write(out.join(format!("{name}.json")), serde_json::to_vec(&tables).unwrap()).unwrap();
    }
    for path in files_under(Path::new("assets")).iter().filter(|path| path.parent() == Some(Path::new("assets"))) {
        let name = Path::new(path.file_name().unwrap()).with_extension("json");
        let table = table(path);
        table.values().for_each(|value| analyse_lists(value, &mut required));
        fs::write(out.join(name), serde_json::to_vec(&table).unwrap()).unwrap();
    }
    fs::write(out.join("required.rs"), format!("&[{}]", required.into_values().collect::<String>())).unwrap();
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

/// Adds a line of Rust for each list whose matches need some literal text. A list of plain words can't be told from
/// one of patterns, and its line is merely never looked up.
fn analyse_lists(value: &toml::Value, lines: &mut BTreeMap<u64, String>) {
    match value {
        toml::Value::Table(table) => table.values().for_each(|inner| analyse_lists(inner, lines)),
        toml::Value::Array(items) => match items.iter().map(|item| item.as_str().map(str::to_owned)).collect() {
            Some(sources) => lines.extend(analysed(sources)),
            None => items.iter().for_each(|inner| analyse_lists(inner, lines)),
        },
        _ => {}
    }
}

fn analysed(sources: Vec<String>) -> Option<(u64, String)> {
    let (key, pattern) = (syntax::key(&sources), syntax::parse(&sources).ok()?);
    let mut pieces = analysis::pieces(&pattern)?;
    pieces.sort();
    pieces.dedup();
    assert!(!pieces.concat().contains(&syntax::PIECE_SEPARATOR), "not text: {sources:?}");
    let pieces = pieces.join(&syntax::PIECE_SEPARATOR).escape_ascii().to_string();
    let stays_on_its_line = !analysis::can_hold_line_break(&pattern);
    Some((key, format!("Analysed {{ key: {key}, pieces: b\"{pieces}\", stays_on_its_line: {stays_on_its_line} }},\n")))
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
