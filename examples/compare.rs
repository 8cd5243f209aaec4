//! Shows what a change to sayso does to real sessions: which claims, verdicts and findings moved, by check.
//!
//!     cargo run --example compare -- OLD NEW FOLDER
//!
//! OLD and NEW are each a build of sayso, or a `.json` file that `sayso audit --all --json` wrote.

use clap::Parser;
use serde_json::Value;
use std::collections::BTreeMap;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;

const TEXT_SHOWN: usize = 200;

#[derive(Parser)]
struct Arguments {
    old: PathBuf,
    new: PathBuf,
    /// The sessions. Those of a saved report that are not under it are left out.
    folder: PathBuf,
}

/// A session's status, a claim or a finding, as one build saw it.
struct Item {
    /// The check, the kind of claim, or "status".
    group: String,
    state: String,
    text: String,
}

/// By the session's path and the item's id.
type Items = BTreeMap<(String, String), Item>;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments = Arguments::parse();
    let folder = arguments.folder.canonicalize()?;
    let old = items(&report(&arguments.old, &folder)?, &folder);
    let new = items(&report(&arguments.new, &folder)?, &folder);

    let mut moves: BTreeMap<String, Vec<String>> = BTreeMap::new();
    let mut every: BTreeMap<_, _> = old.iter().collect();
    every.extend(&new);
    for (key @ (session, id), item) in every {
        let (before, after) = (state(old.get(key)), state(new.get(key)));
        if before != after {
            let heading = format!("{}: {before} -> {after}", item.group);
            moves.entry(heading).or_default().push(format!("{session} {id} {}", item.text));
        }
    }
    for (heading, lines) in &moves {
        println!("{heading} ({})", lines.len());
        lines.iter().for_each(|line| println!("  {line}"));
    }
    println!("{} moved", moves.values().map(Vec::len).sum::<usize>());
    Ok(())
}

fn state(item: Option<&Item>) -> &str {
    item.map_or("absent", |item| &item.state)
}

fn report(build: &Path, folder: &Path) -> Result<Value, Box<dyn Error>> {
    if build.extension().is_some_and(|extension| extension == "json") {
        return Ok(serde_json::from_slice(&std::fs::read(build)?)?);
    }
    let scratch = tempfile::tempdir()?;
    let output = Command::new(build)
        .args(["audit", "--all", "--json", "--fail-on", "never", "--root"])
        .arg(folder)
        .env_clear()
        .env("HOME", scratch.path())
        .env("SAYSO_HOME", scratch.path())
        .output()?;
    if !output.status.success() {
        return Err(format!("{}: {}", build.display(), String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn items(report: &Value, folder: &Path) -> Items {
    let mut items = Items::new();
    for session in list(report, "sessions") {
        let Ok(path) = Path::new(text(session, "path")).strip_prefix(folder) else { continue };
        let mut add = |id: &str, group: String, state: String, text: String| {
            let text = text.replace('\n', " ").chars().take(TEXT_SHOWN).collect();
            items.insert((path.display().to_string(), id.to_owned()), Item { group, state, text });
        };
        add("", "status".into(), text(session, "status").into(), String::new());
        for claim in list(session, "claims") {
            let quote = format!("{} {}", text(claim, "at"), text(claim, "text"));
            add(text(claim, "id"), format!("{} claim", text(claim, "kind")), text(claim, "verdict").into(), quote);
        }
        for finding in list(session, "findings").chain(list(session, "notes")) {
            let state = match text(finding, "aside") {
                "" => text(finding, "tier").to_owned(),
                aside => format!("{aside} note"),
            };
            add(text(finding, "id"), text(finding, "check").into(), state, text(finding, "message").into());
        }
    }
    items
}

fn list<'a>(value: &'a Value, field: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    value[field].as_array().into_iter().flatten()
}

fn text<'a>(value: &'a Value, field: &str) -> &'a str {
    value[field].as_str().unwrap_or_default()
}
