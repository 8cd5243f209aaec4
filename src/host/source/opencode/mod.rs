//! OpenCode: a database in two schemas, a tree of JSON files, or an export. All hold messages made of parts.

mod database;
mod messages;
mod tools;

pub use database::{is_database, read_database, sessions_in};

use super::contents::{Contents, with_text};
use super::json::{Damage, Json, Parser};
use super::{Adapter, Error, Layout, Source, with_override};
use crate::base::order::SortInPlace;
use crate::base::text::line_index;
use crate::host::files::{Files, file_name, file_stem};
use crate::record::timeline::Session;
use messages::{Info, Message, Part, Storage, Stored};
use std::ops::Range;
use std::path::{Path, PathBuf};

pub const ADAPTER: Adapter = Adapter {
    name: "opencode",
    aliases: &[],
    layout: Layout::LinesOrDocument,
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
    recognises: |record| {
        (record.has("info") && record.has("messages")) || (record.has("projectID") && record.has("directory"))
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

/// One session in the client's databases. Nothing for a subagent's, or for an id that is in none.
pub fn session_by_id(home: &Path, id: &str) -> Result<Option<Source>, Error> {
    for place in (ADAPTER.folders)(home) {
        let databases = Files::default().list(&place).into_iter().filter(|path| (ADAPTER.owns)(path));
        for path in databases.chain([place]).filter(|path| path.is_file() && is_database(path)) {
            if let Some(source) = database::session_in(&path, id)? {
                return Ok(Some(source));
            }
        }
    }
    Ok(None)
}

fn read(source: &Source, contents: &mut Contents, files: &mut Files) -> Result<Option<Session>, Error> {
    let text = contents.whole()?;
    let mut parser = Parser::default();
    let document = parser.outline(text, 2).map_err(|damage| Error::Damaged(damage.to_string()))?;
    if document.has("messages") {
        let stored = Export { text, counted_to: 0, line: 1 }.stored(document);
        return Ok(Some(messages::session(&source.path, stored, &mut NoChildren)));
    }
    if document.get("parentID").is_string() && !source.named {
        return Ok(None);
    }
    let mut tree = Tree { session_file: &source.path, files };
    let stored = tree.stored(Info::of(document));
    Ok(Some(messages::session(&source.path, stored, &mut tree)))
}

/// What `opencode export` prints. Its parts are cut out unparsed, so that damage to one costs only that one.
struct Export<'a> {
    text: &'a str,
    /// The offset at which `line` was counted.
    counted_to: usize,
    line: usize,
}

impl<'a> Export<'a> {
    fn stored(mut self, document: Json) -> Stored<'a> {
        let listed = document.get("messages");
        let mut messages: Vec<_> = listed.items().map(|message| self.message(message.span())).collect();
        if !listed.is_list() {
            messages.push(self.unread(listed.span(), Damage::BadField("messages")));
        }
        let info = Info::of(Parser::default().parse(document.get("info").raw()).unwrap_or_default());
        Stored { info, messages }
    }

    fn message(&mut self, span: Range<usize>) -> Message<'a> {
        let mut parser = Parser::default();
        let message = match parser.outline(&self.text[span.clone()], 2) {
            Ok(message) if message.get("parts").is_list() => message,
            Ok(_) => return self.unread(span, Damage::BadField("parts")),
            Err(damage) => return self.unread(span, damage),
        };
        let mut part = |value: Json| self.part(span.start + value.span().start..span.start + value.span().end);
        Message { info: part(message.get("info")), parts: message.get("parts").items().map(part).collect() }
    }

    fn part(&mut self, span: Range<usize>) -> Part<'a> {
        self.line += line_index(&self.text[self.counted_to..], span.start.saturating_sub(self.counted_to));
        self.counted_to = self.counted_to.max(span.start);
        Part::new(format!("line {}", self.line), Ok(self.text[span].into()))
    }

    fn unread(&mut self, span: Range<usize>, damage: Damage) -> Message<'a> {
        Message { info: Part { json: Err(damage), ..self.part(span) }, parts: Vec::new() }
    }
}

struct NoChildren;

impl Storage for NoChildren {
    fn child(&mut self, _: &str) -> Option<Stored<'static>> {
        None
    }
}

/// `storage/session/<project>/<id>.json`, with its messages and their parts in folders beside `session`.
struct Tree<'a> {
    session_file: &'a Path,
    files: &'a mut Files,
}

impl Tree<'_> {
    fn parts_in(&mut self, area: &str, owner: &str) -> Vec<(PathBuf, Part<'static>)> {
        let storage = self.session_file.ancestors().nth(3).unwrap_or(Path::new(""));
        let paths = if is_plain_name(owner) { self.files.list(&storage.join(area).join(owner)) } else { Vec::new() };
        let read = |path: PathBuf| {
            let json = with_text(&path, self.files, |text| text.to_owned().into()).map_err(|_| Damage::NotJson);
            let part = Part::new(file_name(&path).to_owned(), json);
            (path, part)
        };
        paths.into_iter().map(read).collect()
    }

    fn stored(&mut self, info: Info) -> Stored<'static> {
        let (mut timed, mut clock, mut parser) = (Vec::new(), None, Parser::default());
        for (path, info) in self.parts_in("message", info.id.as_deref().unwrap_or_default()) {
            let json = info.json.as_ref().ok().and_then(|json| parser.parse(json).ok()).unwrap_or_default();
            clock = json.get("time").time("created").or(clock);
            let parts = self.parts_in("part", &file_stem(&path)).into_iter().map(|(_, part)| part).collect();
            timed.push((clock, Message { info, parts }));
        }
        // Ids do not sort by age.
        timed.order_by_key(|(clock, _)| *clock);
        Stored { messages: timed.into_iter().map(|(_, message)| message).collect(), info }
    }
}

impl Storage for Tree<'_> {
    fn child(&mut self, id: &str) -> Option<Stored<'static>> {
        let path = is_plain_name(id).then(|| self.session_file.with_file_name(format!("{id}.json")))?;
        let info = with_text(&path, self.files, |text| Parser::default().parse(text).map(Info::of)).ok()?.ok()?;
        Some(self.stored(info))
    }
}

fn is_plain_name(id: &str) -> bool {
    !id.is_empty() && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
}
