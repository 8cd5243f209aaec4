//! Receipts, and the log of attempts.

use super::{Attempt, Error, Store};
use crate::record::ledger::ReceiptStore;
use crate::record::receipt::{Receipt, Via};
use rusqlite::Params;
use serde::de::DeserializeOwned;

impl Store {
    fn bodies<T: DeserializeOwned>(&self, select: &str, values: impl Params) -> Result<Vec<T>, Error> {
        let connection = self.connection();
        let bodies: Vec<String> =
            connection.prepare(select)?.query_map(values, |row| row.get(0))?.collect::<Result<_, _>>()?;
        Ok(bodies.iter().map(|body| serde_json::from_str(body)).collect::<Result<_, _>>()?)
    }

    /// Changes whenever a receipt is stored.
    pub fn receipts_stamp(&self) -> Result<i64, Error> {
        // The id is in it so that another state file with as many receipts has another stamp.
        let newest: Vec<String> =
            self.bodies("SELECT json_quote(id) FROM receipts ORDER BY number DESC LIMIT 1", [])?;
        Ok(newest.first().map_or(0, |id| crate::base::text::stable_hash(&[id]).cast_signed()))
    }

    pub fn receipt(&self, id: &str) -> Result<Option<Receipt>, Error> {
        Ok(self.bodies("SELECT body FROM receipts WHERE id = ?", [id])?.pop())
    }

    /// The newest result of `sayso verify` or of the browser.
    pub fn latest_verification(&self, project: &str) -> Result<Option<Receipt>, Error> {
        let select = "SELECT body FROM receipts WHERE project = ? AND via != ? ORDER BY number DESC LIMIT 1";
        Ok(self.bodies(select, [project, Via::Run.name()])?.pop())
    }

    pub fn add_receipt(&self, receipt: &Receipt) -> Result<(), Error> {
        let values = (&receipt.id, &receipt.project, receipt.via.name(), serde_json::to_string(receipt)?);
        self.connection().execute("INSERT INTO receipts (id, project, via, body) VALUES (?, ?, ?, ?)", values)?;
        Ok(())
    }

    /// Oldest first, of one project or of all.
    pub fn attempts(&self, project: Option<&str>) -> Result<Vec<Attempt>, Error> {
        self.bodies("SELECT body FROM attempts WHERE ?1 IS NULL OR project = ?1 ORDER BY number", [project])
    }

    /// Adds a row, or rewrites the one numbered `row`. Gives its number.
    pub fn log(&self, row: Option<i64>, project: &str, attempt: &Attempt) -> Result<i64, Error> {
        let connection = self.connection();
        let values = (row, project, serde_json::to_string(attempt)?);
        connection.execute("INSERT OR REPLACE INTO attempts VALUES (?, ?, ?)", values)?;
        Ok(connection.last_insert_rowid())
    }
}

impl ReceiptStore for Store {
    fn find(&self, id: &str) -> Option<Receipt> {
        self.receipt(id).ok()?
    }
}
