//! Lists the runners, for `src/record/runs/catalog.rs`, and tells what people call them.

use crate::{json, texts};
use std::collections::{BTreeMap, BTreeSet};
use toml::Table;

pub fn source(runners: &[Table]) -> String {
    format!("&[{}]", runners.iter().map(listing).collect::<String>())
}

fn listing(runner: &Table) -> String {
    let (name, json) = (text(runner, "name"), json(runner));
    let programs = list(runner, "command", "opens").into_iter().filter_map(|opening| opening.split(' ').next());
    let programs = Vec::from_iter(BTreeSet::from_iter(programs));
    let hints = list(runner, "output", "hints");
    format!("Listing {{ name: {name:?}, programs: &{programs:?}, hints: &{hints:?}, json: {json:?} }},\n")
}

/// What people call each runner, in lower case, with the word class of what it checks.
pub fn spoken_names(runners: &[Table]) -> BTreeMap<String, &str> {
    let mut names = BTreeMap::new();
    for runner in runners {
        let (kind, formats) = (text(runner, "kind"), runner.get("formats") == Some(&true.into()));
        for name in names_of(runner) {
            let class = names.entry(name.to_lowercase()).or_insert(if formats { "layout" } else { kind });
            // `tsc` both builds and checks types, and is spoken of as a type checker.
            if kind == "typecheck" {
                *class = kind;
            }
        }
    }
    names
}

/// For `cargo-clippy`: that, "cargo clippy" and "clippy".
fn names_of(runner: &Table) -> Vec<&str> {
    let name = text(runner, "name");
    let mut names = vec![name];
    // A program that runs tests only with certain flags, such as `node`, is not named for them.
    if list(runner, "command", "needs").is_empty() || text(runner, "kind") != "test" {
        names.extend(list(runner, "command", "opens").into_iter().filter(|opening| !opening.contains(" -")));
    }
    if let Some((_, tool)) = name.split_once('-') {
        names.push(tool);
    }
    names
}

fn text<'a>(runner: &'a Table, field: &str) -> &'a str {
    runner.get(field).and_then(|value| value.as_str()).unwrap_or_else(|| panic!("a runner has no {field}: {runner}"))
}

fn list<'a>(runner: &'a Table, table: &str, field: &str) -> Vec<&'a str> {
    texts(runner.get(table).and_then(|table| table.get(field)))
}
