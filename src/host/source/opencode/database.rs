//! OpenCode's SQLite file. It also holds credentials, so only the session tables are ever named in a query.

use super::messages::{self, Info, Message, Part, Storage, Stored};
use crate::host::files::{Files, decode};
use crate::host::source::json::Parser;
use crate::host::source::{Error, Source};
use crate::record::timeline::Session;
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::{Connection, OpenFlags, OptionalExtension, Row};
use std::collections::{BTreeMap, HashMap};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

// Each gives an id, the JSON and a type. Those for parts then give the message's id.
const MESSAGES_1: &str = "SELECT id, data, NULL FROM message WHERE session_id = ? ORDER BY time_created, id";
const PARTS_1: &str = "SELECT id, data, NULL, message_id FROM part WHERE session_id = ? ORDER BY id";
const MESSAGES_2: &str = "SELECT id, data, type FROM session_message WHERE session_id = ? ORDER BY seq";
const PARTS_2: &str = "SELECT message_id, data, type, message_id FROM session_part \
    WHERE message_id IN (SELECT id FROM session_message WHERE session_id = ?) ORDER BY ordinal";

pub fn is_database(path: &Path) -> bool {
    let mut magic = [0; 15];
    std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok() && &magic == b"SQLite format 3"
}

struct Database(Connection);

impl Database {
    /// Rows that are still in the write-ahead log must be seen. With no log, the file is opened as immutable,
    /// or SQLite would make one beside it, which fails in a read-only folder and is left behind in any other.
    fn open(path: &Path) -> rusqlite::Result<Self> {
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX | OpenFlags::SQLITE_OPEN_URI;
        let name = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
        let immutable = u8::from(!write_ahead_log(path).exists());
        let connection = Connection::open_with_flags(format!("file:{name}?immutable={immutable}"), flags)?;
        connection.busy_timeout(Duration::from_secs(2))?;
        // One snapshot for all queries, since OpenCode may be writing.
        connection.execute_batch("BEGIN")?;
        Ok(Self(connection))
    }

    fn has(&self, table: &str) -> rusqlite::Result<bool> {
        self.0.prepare("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?")?.exists([table])
    }

    /// The session tables that it has. A migrated file has both.
    fn session_tables(&self) -> rusqlite::Result<Vec<&'static str>> {
        let tables = [("session", self.has("session")?), ("session_v2", self.has("session_v2")?)];
        Ok(tables.into_iter().filter_map(|(table, exists)| exists.then_some(table)).collect())
    }

    fn info(&self, table: &str, id: &str) -> rusqlite::Result<Info> {
        // Old versions have no such column.
        let revert = self.0.query_row(&format!("SELECT revert FROM {table} WHERE id = ?"), [id], |row| row.get(0));
        let revert: String = revert.unwrap_or_default();
        self.0.query_row(&format!("SELECT directory, title, version FROM {table} WHERE id = ?"), [id], |row| {
            let text = |column| row.get::<_, String>(column).ok().filter(|text| !text.is_empty());
            Ok(Info {
                id: Some(id.to_owned()),
                directory: text(0).unwrap_or_default(),
                title: text(1),
                version: text(2),
                reverted_to: Parser::default().parse(&revert).unwrap_or_default().owned("messageID"),
            })
        })
    }

    fn stored(&self, id: &str) -> rusqlite::Result<Stored<'static>> {
        let (info, messages, parts) = match self.info("session_v2", id) {
            Ok(info) => (info, MESSAGES_2, self.has("session_part")?.then_some(PARTS_2)),
            Err(_) => (self.info("session", id)?, MESSAGES_1, Some(PARTS_1)),
        };
        let mut parts_of: HashMap<String, Vec<Part>> = HashMap::new();
        if let Some(parts) = parts {
            for found in self.0.prepare(parts)?.query_map([id], |row| Ok((row.get(3)?, part(row)?)))? {
                let (message, part) = found?;
                parts_of.entry(message).or_default().push(part);
            }
        }
        let message = |row: &Row| {
            Ok(Message { parts: parts_of.remove(&row.get::<_, String>(0)?).unwrap_or_default(), info: part(row)? })
        };
        Ok(Stored { info, messages: self.0.prepare(messages)?.query_map([id], message)?.collect::<Result<_, _>>()? })
    }
}

/// A row of id, JSON and type.
fn part(row: &Row) -> rusqlite::Result<Part<'static>> {
    let id: String = row.get(0)?;
    let json = decode(row.get_ref(1)?.as_bytes().unwrap_or_default()).into_owned();
    Ok(Part { place: format!("row {id}"), json: Ok(json.into()), id: Some(id), kind: row.get(2).ok() })
}

impl Storage for Database {
    fn child(&mut self, id: &str) -> Option<Stored<'static>> {
        self.stored(id).ok()
    }
}

/// SQLite keeps it beside the file that a link leads to.
fn write_ahead_log(database: &Path) -> PathBuf {
    let mut name = database.canonicalize().unwrap_or_else(|_| database.to_owned()).into_os_string();
    name.push("-wal");
    name.into()
}

fn source(path: &Path, id: String, updated_ms: i64, named: bool) -> Source {
    const LATEST_MS: i64 = 1 << 46;
    let modified = UNIX_EPOCH + Duration::from_millis(updated_ms.clamp(0, LATEST_MS).unsigned_abs());
    Source { path: path.to_owned(), row: Some(id), modified, named }
}

pub fn sessions_in(path: &Path, named: bool) -> Result<Vec<Source>, Error> {
    let database = Database::open(path)?;
    let tables = database.session_tables()?;
    if tables.is_empty() {
        return Err(Error::NotTranscript("a database with no OpenCode sessions"));
    }
    let mut updated = BTreeMap::new();
    for table in tables {
        let mut rows = database.0.prepare(&format!("SELECT id, time_updated FROM {table} WHERE parent_id IS NULL"))?;
        updated.extend(rows.query_map([], |row| Ok((row.get::<_, String>(0)?, row.get(1).unwrap_or(0))))?.flatten());
    }
    Ok(updated.into_iter().map(|(id, ms)| source(path, id, ms, named)).collect())
}

pub fn session_in(path: &Path, id: &str) -> Result<Option<Source>, Error> {
    let database = Database::open(path)?;
    for table in database.session_tables()? {
        let query = format!("SELECT time_updated FROM {table} WHERE id = ? AND parent_id IS NULL");
        if let Some(ms) = database.0.query_row(&query, [id], |row| Ok(row.get(0).unwrap_or(0))).optional()? {
            return Ok(Some(source(path, id.to_owned(), ms, true)));
        }
    }
    Ok(None)
}

pub fn read_database(path: &Path, id: &str, files: &mut Files) -> Result<Session, Error> {
    files.metadata(path)?;
    // A verdict rests on the log too, and on there being none.
    let _ = files.metadata(&write_ahead_log(path));
    let mut database = Database::open(path)?;
    Ok(messages::session(path, database.stored(id)?, &mut database))
}
