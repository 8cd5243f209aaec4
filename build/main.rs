//! Compiles the data files in `assets/` into the binary, in forms that cost little to load, and names this build for
//! the cache.

#[path = "../src/base/assets/analysis.rs"]
mod analysis;
mod automata;
mod lexicon;
mod messages;
mod patterns;
mod runners;
#[path = "../src/base/assets/states.rs"]
mod states;
#[path = "../src/base/assets/syntax.rs"]
mod syntax;
#[path = "../src/record/claims/reader/units.rs"]
mod units;

use patterns::PatternLists;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};
use toml::{Table, Value};

fn main() {
    let mut lists = PatternLists::default();
    for path in files_under(Path::new("assets")).iter().filter(|path| path.parent() == Some(Path::new("assets"))) {
        let (name, table) = (path.file_stem().unwrap().to_str().unwrap(), read_table(path));
        table.values().for_each(|value| lists.add_those_in(value));
        write(&format!("{name}.json"), json(&table));
    }

    let runners = tables_under("assets/runners");
    runners.iter().filter_map(|runner| runner.get("output")).for_each(|output| lists.add_those_in(output));
    write("patterns.rs", lists.source());
    write("runners.rs", runners::source(&runners));

    let mut languages = tables_under("assets/claims");
    write("lexicon.rs", lexicon::source(&mut languages, &runners));
    write("claims.json", json(&languages));

    write("messages.rs", messages::source());
    println!("cargo::rustc-env=SAYSO_BUILD={:016x}", build_id());
}

fn build_id() -> u64 {
    let mut id = DefaultHasher::new();
    for folder in ["src", "assets", "build"] {
        println!("cargo::rerun-if-changed={folder}");
        files_under(Path::new(folder)).iter().for_each(|path| fs::read(path).unwrap().hash(&mut id));
    }
    id.finish()
}

fn write(name: &str, text: String) {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join(name), text).unwrap();
}

/// JSON decodes much faster than TOML.
fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).unwrap()
}

fn tables_under(folder: &str) -> Vec<Table> {
    files_under(Path::new(folder)).iter().map(|path| read_table(path)).collect()
}

/// Without the examples, which are only for tests.
fn read_table(path: &Path) -> Table {
    let text = fs::read_to_string(path).unwrap();
    let mut table: Table = text.parse().unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    table.remove("example");
    table
}

/// The texts in a list, if there is one.
fn texts(list: Option<&Value>) -> Vec<&str> {
    list.and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str).collect()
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
