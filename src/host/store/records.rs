//! Receipts, and the log of attempts.

use super::{Attempt, Error, Store};
use crate::host::project::Project;
use crate::record::ledger::ReceiptStore;
use crate::record::receipt::{Receipt, Via};
use rusqlite::Params;
use serde::de::DeserializeOwned;

/// A JSON list of every name that a project's rows may be under. Format 1 stored each by its own work tree.
pub(super) fn names_of(project: &Project) -> String {
    let work_trees = project.work_trees().into_iter().map(|top| top.to_string_lossy().into_owned());
    serde_json::Value::from_iter(work_trees.chain([project.key.clone()])).to_string()
}

impl Store {
    /// Decodes the one column of JSON that `select` gives.
    pub(super) fn bodies<T: DeserializeOwned>(&self, select: &str, values: impl Params) -> Result<Vec<T>, Error> {
        self.using(|connection| {
            let mut select = connection.prepare(select)?;
            let bodies = select.query_map(values, |row| row.get::<_, String>(0))?;
            bodies.map(|body| Ok(serde_json::from_str(&body?)?)).collect()
        })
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

    /// Those of all the project's work trees, oldest first.
    pub fn receipts(&self, project: &Project) -> Result<Vec<Receipt>, Error> {
        let select = "SELECT body FROM receipts
            WHERE repository = ? OR project IN (SELECT value FROM json_each(?)) ORDER BY number";
        self.bodies(select, [&project.key, &names_of(project)])
    }

    /// The newest result of `sayso verify` or of the browser, in the work tree with this top.
    pub fn latest_verification(&self, work_tree: &str) -> Result<Option<Receipt>, Error> {
        let select = "SELECT body FROM receipts WHERE project = ? AND via != ? ORDER BY number DESC LIMIT 1";
        Ok(self.bodies(select, [work_tree, Via::Run.name()])?.pop())
    }

    pub fn add_receipt(&self, project: &Project, receipt: &Receipt) -> Result<(), Error> {
        self.using(|connection| {
            let statement = "INSERT INTO receipts (id, project, repository, via, body) VALUES (?, ?, ?, ?, ?)";
            let body = serde_json::to_string(receipt)?;
            connection.execute(statement, (&receipt.id, &receipt.project, &project.key, receipt.via.name(), body))?;
            Ok(())
        })
    }

    /// Oldest first, of one project or of all.
    pub fn attempts(&self, project: Option<&Project>) -> Result<Vec<Attempt>, Error> {
        let select = "SELECT body FROM attempts
            WHERE ?1 IS NULL OR project IN (SELECT value FROM json_each(?1)) ORDER BY number";
        self.bodies(select, [project.map(names_of)])
    }

    /// Adds a row, or rewrites the one numbered `row`. Gives its number.
    pub fn log(&self, row: Option<i64>, project: &Project, attempt: &Attempt) -> Result<i64, Error> {
        self.using(|connection| {
            let values = (row, &project.key, serde_json::to_string(attempt)?);
            connection.execute("INSERT OR REPLACE INTO attempts VALUES (?, ?, ?)", values)?;
            Ok(connection.last_insert_rowid())
        })
    }
}

impl ReceiptStore for Store {
    fn find(&self, id: &str) -> Option<Receipt> {
        self.receipt(id).ok()?
    }
}
