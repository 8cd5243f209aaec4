//! OpenCode: a database in two schemas, a tree of JSON files, or an export. All hold messages made of parts.

mod database;
mod messages;

pub use database::{is_database, read_database, sessions_in};

use super::json::{self, Damage, Fields, Probe};
use super::{Adapter, Error, Source, with_json, with_override};
use crate::host::files::{Files, file_name, file_stem};
use crate::record::timeline::Session;
use messages::{Message, Part, Storage, Stored};
use serde_json::Value;
use std::path::{Path, PathBuf};

pub const ADAPTER: Adapter = Adapter {
    name: "opencode",
    aliases: &[],
    depth: 2,
    folders: |home| {
        let mut folders: Vec<_> = with_override(home.join(".local/share"), "XDG_DATA_HOME")
            .iter()
            .map(|data| data.join("opencode"))
            .collect();
        let named = std::env::var_os("OPENCODE_DB").filter(|name| !name.is_empty()).map(|name| folders[0].join(name));
        let trees: Vec<_> = folders.iter().map(|folder| folder.join("storage/session")).collect();
        folders.extend(trees.into_iter().chain(named));
        folders
    },
    owns: |path| {
        let name = file_name(path);
        (name.starts_with("opencode") && name.ends_with(".db"))
            || (name.starts_with("ses_") && storage_area(path) == Some("session"))
    },
    recognises: |probe| {
        (probe.has("info") && probe.has("messages")) || (probe.has("projectID") && probe.has("directory"))
    },
    read,
};

/// The folder under `storage/` that a file is in.
fn storage_area(path: &Path) -> Option<&str> {
    path.ancestors()
        .skip(1)
        .take(2)
        .find(|area| area.parent().is_some_and(|top| file_name(top) == "storage"))
        .map(file_name)
}

pub fn is_side_file(path: &Path) -> bool {
    storage_area(path).is_some_and(|area| area != "session")
}

fn read(source: &Source, text: &str, files: &mut Files) -> Result<Option<Session>, Error> {
    let document = Probe::of(text).map_err(|error| Error::Damaged(error.to_string()))?;
    if document.has("messages") {
        return Ok(Some(messages::session(&source.path, export(&document, text), &mut NoChildren)));
    }
    let info = json::value(text).map_err(|damage| Error::Damaged(damage.to_string()))?;
    if info["parentID"].is_string() && !source.named {
        return Ok(None);
    }
    let mut tree = Tree { session_file: &source.path, files };
    let stored = tree.stored(info);
    Ok(Some(messages::session(&source.path, stored, &mut tree)))
}

fn export(document: &Probe, text: &str) -> Stored {
    let mut counted = (0, 1);
    let mut part = |raw: &str| {
        // A missing field is not a slice of the text, and takes the place of the one before it.
        let offset = if raw.is_empty() { counted.0 } else { counted.0.max(raw.as_ptr().addr() - text.as_ptr().addr()) };
        counted = (offset, counted.1 + crate::base::text::line_index(&text[counted.0..], offset - counted.0));
        Part { place: format!("line {}", counted.1), data: json::value(raw) }
    };
    let unread = |part: Part, damage| Message { info: Part { data: Err(damage), ..part }, parts: Vec::new() };
    let mut messages = Vec::new();
    match json::list(document, "messages") {
        Err(damage) => messages.push(unread(part(""), damage)),
        Ok(listed) => messages.extend(listed.into_iter().map(|raw| {
            let message = Probe::of(raw).map_err(Damage::from);
            match message.and_then(|message| Ok((message.raw("info"), json::list(&message, "parts")?))) {
                Ok((info, parts)) => Message { info: part(info), parts: parts.into_iter().map(&mut part).collect() },
                Err(damage) => unread(part(raw), damage),
            }
        })),
    }
    Stored { info: json::value(document.raw("info")).unwrap_or_default(), messages }
}

struct NoChildren;

impl Storage for NoChildren {
    fn child(&mut self, _: &str) -> Option<Stored> {
        None
    }
}

/// `storage/session/<project>/<id>.json`, with its messages and their parts in folders beside `session`.
struct Tree<'a> {
    session_file: &'a Path,
    files: &'a mut Files,
}

impl Tree<'_> {
    fn parts_in(&mut self, area: &str, owner: &str) -> Vec<(PathBuf, Part)> {
        let storage = self.session_file.ancestors().nth(3).unwrap_or(Path::new(""));
        let paths = if is_plain_name(owner) { self.files.list(&storage.join(area).join(owner)) } else { Vec::new() };
        let read = |path: PathBuf| {
            let data = with_json(&path, self.files, |text, _| json::value(text));
            let place = file_name(&path).to_owned();
            (path, Part { place, data: data.unwrap_or(Err(Damage::NotJson)) })
        };
        paths.into_iter().map(read).collect()
    }

    fn stored(&mut self, info: Value) -> Stored {
        let mut infos = self.parts_in("message", info.text("id"));
        let mut clock = None;
        let mut times = std::collections::HashMap::new();
        for (path, info) in &infos {
            clock = info.data.as_ref().ok().and_then(|info| info["time"].time("created")).or(clock);
            times.insert(path.clone(), clock);
        }
        infos.sort_by_key(|(path, _)| times[path]);
        let message = |(path, info): (PathBuf, Part)| Message {
            info,
            parts: self.parts_in("part", &file_stem(&path)).into_iter().map(|(_, part)| part).collect(),
        };
        Stored { messages: infos.into_iter().map(message).collect(), info }
    }
}

impl Storage for Tree<'_> {
    fn child(&mut self, id: &str) -> Option<Stored> {
        let path = is_plain_name(id).then(|| self.session_file.with_file_name(format!("{id}.json")))?;
        let info = with_json(&path, self.files, |text, _| json::value(text)).ok()?.ok()?;
        Some(self.stored(info))
    }
}

fn is_plain_name(id: &str) -> bool {
    !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
}
