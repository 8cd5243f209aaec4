//! Dismissed findings and reviewed sessions.

use super::{Error, Store};
use crate::base::id::{id_text, parse_id};
use crate::judge::audit::Dismissed;
use std::collections::HashMap;

impl Store {
    pub fn dismissed(&self) -> Result<Dismissed, Error> {
        let connection = self.connection();
        let ids: Vec<String> = connection
            .prepare("SELECT finding FROM dismissals")?
            .query_map([], |row| row.get(0))?
            .collect::<Result<_, _>>()?;
        Ok(ids.iter().filter_map(|id| parse_id(id)).collect())
    }

    /// Tells whether that changed anything.
    pub fn set_dismissed(&self, finding: u64, dismissed: bool) -> Result<bool, Error> {
        let statement = match dismissed {
            true => "INSERT OR IGNORE INTO dismissals VALUES (?, strftime('%Y-%m-%dT%H:%M:%SZ'))",
            false => "DELETE FROM dismissals WHERE finding = ?",
        };
        Ok(self.connection().execute(statement, [id_text(finding)])? > 0)
    }

    /// By `Summary::identity`.
    pub fn reviews(&self) -> Result<HashMap<u64, u32>, Error> {
        let connection = self.connection();
        let mut select = connection.prepare("SELECT session, items FROM reviews")?;
        let rows: Vec<(String, u32)> =
            select.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?.collect::<Result<_, _>>()?;
        Ok(rows.iter().filter_map(|(session, items)| Some((parse_id(session)?, *items))).collect())
    }

    pub fn set_reviewed(&self, session: u64, items: u32) -> Result<(), Error> {
        self.connection().execute("INSERT OR REPLACE INTO reviews VALUES (?, ?)", (id_text(session), items))?;
        Ok(())
    }
}
