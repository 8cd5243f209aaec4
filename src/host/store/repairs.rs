//! What the Stop hook has told the person, and sent back to the agent.

use super::{Error, Store};
use crate::base::id::id_text;
use jiff::Timestamp;
use rusqlite::OptionalExtension;

/// One time that a finding went back to the agent.
#[derive(Debug, Clone)]
pub struct Repair {
    /// Counted from 1.
    pub attempt: u32,
    pub at: Timestamp,
    /// Whether the cause was gone at the agent's next stop. Nothing until then.
    pub resolved: Option<bool>,
}

impl Repair {
    pub const BUDGET: u32 = 2;

    /// One safe line, without the time.
    pub fn summary(&self) -> String {
        let result = match self.resolved {
            Some(true) => "gone at the next stop",
            Some(false) => "still there at the next stop",
            None => "no answer yet",
        };
        format!("sent back to the agent ({} of {}): {result}", self.attempt, Self::BUDGET)
    }
}

impl Store {
    /// Oldest first.
    pub fn repairs(&self, finding: u64) -> Result<Vec<Repair>, Error> {
        let connection = self.connection();
        let mut select =
            connection.prepare("SELECT attempt, at, resolved FROM repairs WHERE finding = ? ORDER BY attempt")?;
        let rows = select.query_map([id_text(finding)], |row| {
            let at = row.get::<_, String>(1)?.parse().unwrap_or_default();
            Ok(Repair { attempt: row.get(0)?, at, resolved: row.get(2)? })
        })?;
        Ok(rows.collect::<Result<_, _>>()?)
    }

    /// Gives the attempt's number, or nothing if the budget is spent.
    pub fn begin_repair(&self, finding: u64, session: &str, sent: &str) -> Result<Option<u32>, Error> {
        let statement = "INSERT INTO repairs SELECT ?1, made + 1, ?2, ?3, ?4, NULL
            FROM (SELECT count(*) AS made FROM repairs WHERE finding = ?1) WHERE made < ?5 RETURNING attempt";
        let values = (id_text(finding), session, Timestamp::now().to_string(), sent, Repair::BUDGET);
        let mut connection = self.connection();
        // Without a transaction, a commit that fails after RETURNING would go unreported.
        let transaction = connection.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
        let attempt = transaction.query_row(statement, values, |row| row.get(0)).optional()?;
        transaction.commit()?;
        Ok(attempt)
    }

    /// The findings of a session that were sent back, those that have gone since included.
    pub fn repaired_in(&self, session: &str) -> Result<Vec<u64>, Error> {
        let connection = self.connection();
        let mut select = connection.prepare("SELECT DISTINCT finding FROM repairs WHERE session = ?")?;
        let ids: Vec<String> = select.query_map([session], |row| row.get(0))?.collect::<Result<_, _>>()?;
        Ok(ids.iter().filter_map(|id| crate::base::id::parse_id(id)).collect())
    }

    /// For an attempt that never reached the agent.
    pub fn cancel_repair(&self, finding: u64, attempt: u32) -> Result<(), Error> {
        let statement = "DELETE FROM repairs WHERE finding = ? AND attempt = ?";
        self.connection().execute(statement, (id_text(finding), attempt))?;
        Ok(())
    }

    /// Closes the session's unanswered attempts. `standing` is the findings whose cause is still there.
    pub fn close_repairs(&self, session: &str, standing: &[u64]) -> Result<(), Error> {
        let standing = serde_json::to_string(&standing.iter().copied().map(id_text).collect::<Vec<_>>())?;
        let statement = "UPDATE repairs SET resolved = finding NOT IN (SELECT value FROM json_each(?))
            WHERE session = ? AND resolved IS NULL";
        self.connection().execute(statement, (standing, session))?;
        Ok(())
    }

    pub fn was_told(&self, finding: u64) -> Result<bool, Error> {
        Ok(self.connection().prepare("SELECT 1 FROM told WHERE finding = ?")?.exists([id_text(finding)])?)
    }

    pub fn set_told(&self, findings: &[u64]) -> Result<(), Error> {
        let mut connection = self.connection();
        let transaction = connection.transaction()?;
        for &finding in findings {
            transaction.execute("INSERT OR IGNORE INTO told VALUES (?)", [id_text(finding)])?;
        }
        Ok(transaction.commit()?)
    }
}
