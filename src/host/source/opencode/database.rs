//! OpenCode's SQLite file. It also holds credentials, so only the session tables are ever named in a query.

use super::messages::{self, Message, Part, Storage, Stored};
use crate::host::files::{Files, decode};
use crate::host::source::json::{self, replace_lone_surrogates};
use crate::host::source::{Error, Source};
use crate::record::timeline::Session;
use rusqlite::{Connection, OpenFlags, Row};
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashMap};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

pub fn is_database(path: &Path) -> bool {
    let mut magic = [0; 15];
    std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok() && &magic == b"SQLite format 3"
}

struct Database(Connection);

impl Database {
    /// Read-only but not immutable, so that rows still in the write-ahead log are seen.
    fn open(path: &Path) -> rusqlite::Result<Self> {
        let connection =
            Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
        connection.busy_timeout(Duration::from_secs(2))?;
        // One snapshot for all queries, since OpenCode may be writing.
        connection.execute_batch("BEGIN")?;
        Ok(Self(connection))
    }

    fn has(&self, table: &str) -> rusqlite::Result<bool> {
        self.0.prepare("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?")?.exists([table])
    }

    fn stored(&self, id: &str) -> rusqlite::Result<Stored> {
        let info = |table: &str| {
            self.0.query_row(&format!("SELECT directory, title, version FROM {table} WHERE id = ?"), [id], |row| {
                let text = |column| row.get::<_, String>(column).ok();
                Ok(json!({"id": id, "directory": text(0), "title": text(1), "version": text(2)}))
            })
        };
        let (info, messages, parts) = match info("session_v2") {
            Ok(info) => (
                info,
                "SELECT id, data, type FROM session_message WHERE session_id = ? ORDER BY seq",
                "SELECT message_id, data, type, message_id FROM session_part WHERE message_id IN \
                 (SELECT id FROM session_message WHERE session_id = ?) ORDER BY ordinal",
            ),
            Err(_) => (
                info("session")?,
                "SELECT id, data, NULL FROM message WHERE session_id = ? ORDER BY time_created, id",
                "SELECT id, data, NULL, message_id FROM part WHERE session_id = ? ORDER BY id",
            ),
        };
        let mut parts_of: HashMap<String, Vec<Part>> = HashMap::new();
        if !parts.contains("session_part") || self.has("session_part")? {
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

/// A row of id, JSON and type, as one object.
fn part(row: &Row) -> rusqlite::Result<Part> {
    let id: String = row.get(0)?;
    let mut bytes = row.get_ref(1)?.as_bytes().unwrap_or_default().to_vec();
    replace_lone_surrogates(&mut bytes);
    let mut data = json::value(&decode(&bytes));
    if let Ok(Value::Object(fields)) = &mut data {
        fields.entry("id").or_insert(id.as_str().into());
        fields.extend(row.get::<_, String>(2).ok().map(|kind| ("type".to_owned(), kind.into())));
    }
    Ok(Part { place: format!("row {id}"), data })
}

impl Storage for Database {
    fn child(&mut self, id: &str) -> Option<Stored> {
        self.stored(id).ok()
    }
}

pub fn sessions_in(path: &Path, named: bool) -> Result<Vec<Source>, Error> {
    let database = Database::open(path)?;
    if !database.has("session")? && !database.has("session_v2")? {
        return Err(Error::NotTranscript("a database with no OpenCode sessions".into()));
    }
    let mut updated = BTreeMap::new();
    for table in ["session", "session_v2"] {
        if database.has(table)? {
            let mut rows =
                database.0.prepare(&format!("SELECT id, time_updated FROM {table} WHERE parent_id IS NULL"))?;
            updated.extend(
                rows.query_map([], |row| Ok((row.get::<_, String>(0)?, row.get::<_, i64>(1).unwrap_or(0))))?.flatten(),
            );
        }
    }
    let source = |(id, ms): (String, i64)| {
        let modified = UNIX_EPOCH + Duration::from_millis(ms.clamp(0, 1 << 46).unsigned_abs());
        Source { path: path.to_owned(), row: Some(id), modified, named }
    };
    Ok(updated.into_iter().map(source).collect())
}

pub fn read_database(path: &Path, id: &str, files: &mut Files) -> Result<Session, Error> {
    files.metadata(path)?;
    let _ = files.metadata(&PathBuf::from(format!("{}-wal", path.display())));
    let mut database = Database::open(path)?;
    Ok(messages::session(path, database.stored(id)?, &mut database))
}
