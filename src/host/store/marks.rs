//! Dismissed findings, and the sessions that the user has read.

use super::{Error, Store};
use crate::base::id::{id_text, parse_id};
use crate::judge::audit::Dismissed;
use rusqlite::{OptionalExtension, TransactionBehavior};
use rustc_hash::FxHashMap;

/// How far a session had come when the user read it. Times are in seconds since 1970.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Seen {
    pub last_record: Option<i64>,
    pub at: i64,
}

impl Seen {
    /// Whether the session has not gone on since. Without the time of a record, that of its file decides.
    pub fn still_holds(self, last_record: Option<i64>, file_changed: i64) -> bool {
        if self.last_record.is_some() { self.last_record >= last_record } else { file_changed <= self.at }
    }
}

impl Store {
    pub fn dismissed(&self) -> Result<Dismissed, Error> {
        let ids: Vec<String> = self.using(|connection| {
            let mut select = connection.prepare("SELECT finding FROM dismissals")?;
            Ok(select.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?)
        })?;
        Ok(ids.iter().filter_map(|id| parse_id(id)).collect())
    }

    /// All of them or none.
    pub fn set_dismissed(&self, findings: &[u64], dismissed: bool) -> Result<(), Error> {
        let statement = match dismissed {
            true => "INSERT OR IGNORE INTO dismissals VALUES (?, strftime('%Y-%m-%dT%H:%M:%SZ'))",
            false => "DELETE FROM dismissals WHERE finding = ?",
        };
        self.using(|connection| {
            let batch = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            for &finding in findings {
                batch.execute(statement, [id_text(finding)])?;
            }
            Ok(batch.commit()?)
        })
    }

    /// By `Summary::identity`.
    pub fn seen(&self) -> Result<FxHashMap<u64, Seen>, Error> {
        let rows: Vec<(String, Seen)> = self.using(|connection| {
            let mut select = connection.prepare("SELECT session, last_record, at FROM seen")?;
            let rows =
                select.query_map([], |row| Ok((row.get(0)?, Seen { last_record: row.get(1)?, at: row.get(2)? })));
            Ok(rows?.collect::<Result<_, _>>()?)
        })?;
        Ok(rows.into_iter().filter_map(|(session, seen)| Some((parse_id(&session)?, seen))).collect())
    }

    /// With nothing, the session is unread again.
    pub fn set_seen(&self, session: u64, seen: Option<Seen>) -> Result<(), Error> {
        let session = id_text(session);
        self.using(|connection| {
            match seen {
                Some(Seen { last_record, at }) => {
                    connection.execute("INSERT OR REPLACE INTO seen VALUES (?, ?, ?)", (session, last_record, at))?
                }
                None => connection.execute("DELETE FROM seen WHERE session = ?", [session])?,
            };
            Ok(())
        })
    }

    /// When the browser was last closed, in seconds since 1970.
    pub fn last_look(&self) -> Result<Option<i64>, Error> {
        self.using(|connection| {
            Ok(connection.query_row("SELECT at FROM last_look", [], |row| row.get(0)).optional()?)
        })
    }

    pub fn set_last_look(&self, at: i64) -> Result<(), Error> {
        self.using(|connection| {
            Ok(connection.execute("INSERT OR REPLACE INTO last_look VALUES (1, ?)", [at]).map(drop)?)
        })
    }
}
