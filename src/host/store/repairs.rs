//! What the Stop hook has told the person, and sent back to the agent.

use super::{Error, Store, Trouble};
use crate::base::id::{id_text, parse_id};
use jiff::Timestamp;
use rusqlite::{Transaction, TransactionBehavior};
use std::collections::HashSet;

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
    /// How often one finding, and one turn, may be sent back.
    pub const BUDGET: u32 = 2;
}

/// One stop of an agent. Two hooks that fire at the same stop give the same key.
#[derive(Debug, Clone)]
pub struct StopKey {
    pub session: String,
    pub turn: u64,
    pub stop: u64,
    /// The client says that a hook sent this turn back, so it is the same turn, whatever the transcript shows.
    pub is_continuation: bool,
}

/// Something for the agent to put right.
#[derive(Debug, Clone)]
pub struct Demand {
    pub id: u64,
    pub text: String,
}

impl Store {
    /// Oldest first.
    pub fn repairs(&self, finding: u64) -> Result<Vec<Repair>, Error> {
        self.using(|connection| {
            let mut select =
                connection.prepare("SELECT attempt, at, resolved FROM repairs WHERE finding = ? ORDER BY attempt")?;
            let rows = select.query_map([id_text(finding)], |row| {
                let at = row.get::<_, String>(1)?.parse().unwrap_or_default();
                Ok(Repair { attempt: row.get(0)?, at, resolved: row.get(2)? })
            })?;
            Ok(rows.collect::<Result<_, _>>()?)
        })
    }

    /// The findings of a session that were sent back, those that have gone since included.
    pub fn repaired_in(&self, session: &str) -> Result<Vec<u64>, Error> {
        self.using(|connection| {
            let mut select = connection.prepare("SELECT DISTINCT finding FROM repairs WHERE session = ?")?;
            let ids: Vec<String> = select.query_map([session], |row| row.get(0))?.collect::<Result<_, _>>()?;
            Ok(ids.iter().filter_map(|id| parse_id(id)).collect())
        })
    }

    /// Settles the attempts that were waiting for this stop, and gives the demands that may go to the agent now.
    /// `standing` is every cause that is still there. It is one transaction, since hooks run side by side.
    pub fn begin_repairs(&self, key: &StopKey, standing: &[u64], demands: Vec<Demand>) -> Result<Vec<Demand>, Error> {
        self.using(|connection| {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let this_stop = (&key.session, id_text(key.stop));
            if transaction.prepare("SELECT 1 FROM send_backs WHERE session = ? AND stop = ?")?.exists(this_stop)? {
                return Ok(Vec::new());
            }
            close_repairs(&transaction, &key.session, standing)?;
            let mut begun = Vec::new();
            if times_sent_back(&transaction, key)? < Repair::BUDGET {
                for demand in demands {
                    if begin_repair(&transaction, &key.session, &demand)? {
                        begun.push(demand);
                    }
                }
            }
            if !begun.is_empty() {
                let row = (&key.session, id_text(key.turn), id_text(key.stop));
                transaction.execute("INSERT INTO send_backs VALUES (?, ?, ?)", row)?;
            }
            transaction.commit()?;
            Ok(begun)
        })
    }

    /// For attempts that never reached the agent.
    pub fn cancel_repairs(&self, key: &StopKey) -> Result<(), Error> {
        self.using(|connection| {
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            transaction.execute("DELETE FROM repairs WHERE session = ? AND resolved IS NULL", [&key.session])?;
            transaction
                .execute("DELETE FROM send_backs WHERE session = ? AND stop = ?", (&key.session, id_text(key.stop)))?;
            Ok(transaction.commit()?)
        })
    }

    /// Marks these as told, and gives those that were not. Of two hooks that run side by side, one gets them all.
    pub fn take_untold(&self, keys: &[u64]) -> Result<HashSet<u64>, Error> {
        let statement = "INSERT OR IGNORE INTO told SELECT value FROM json_each(?) RETURNING finding";
        self.using(|connection| {
            // Without a transaction, a commit that fails after RETURNING would go unreported.
            let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let taken: Vec<String> = transaction
                .prepare(statement)?
                .query_map([id_list(keys)?], |row| row.get(0))?
                .collect::<Result<_, _>>()?;
            transaction.commit()?;
            Ok(taken.iter().filter_map(|id| parse_id(id)).collect())
        })
    }

    /// For news that never reached the person.
    pub fn forget_told(&self, keys: &[u64]) -> Result<(), Error> {
        let statement = "DELETE FROM told WHERE finding IN (SELECT value FROM json_each(?))";
        self.using(|connection| Ok(connection.execute(statement, [id_list(keys)?]).map(drop)?))
    }
}

fn id_list(ids: &[u64]) -> serde_json::Result<String> {
    serde_json::to_string(&ids.iter().copied().map(id_text).collect::<Vec<_>>())
}

fn close_repairs(transaction: &Transaction, session: &str, standing: &[u64]) -> Result<(), Trouble> {
    let statement = "UPDATE repairs SET resolved = finding NOT IN (SELECT value FROM json_each(?))
        WHERE session = ? AND resolved IS NULL";
    transaction.execute(statement, (id_list(standing)?, session))?;
    Ok(())
}

/// In this turn. The rows of earlier turns are dropped.
fn times_sent_back(transaction: &Transaction, key: &StopKey) -> Result<u32, Trouble> {
    if !key.is_continuation {
        transaction
            .execute("DELETE FROM send_backs WHERE session = ? AND turn != ?", (&key.session, id_text(key.turn)))?;
    }
    Ok(transaction.query_row("SELECT count(*) FROM send_backs WHERE session = ?", [&key.session], |row| row.get(0))?)
}

/// Tells whether the demand had an attempt left.
fn begin_repair(transaction: &Transaction, session: &str, demand: &Demand) -> Result<bool, Trouble> {
    let statement = "INSERT INTO repairs SELECT ?1, made + 1, ?2, ?3, ?4, NULL
        FROM (SELECT count(*) AS made FROM repairs WHERE finding = ?1) WHERE made < ?5";
    let values = (id_text(demand.id), session, Timestamp::now().to_string(), &demand.text, Repair::BUDGET);
    Ok(transaction.execute(statement, values)? > 0)
}
