//! Whether the whole state can be read.

use super::{Attempt, Error, Store, Trouble};
use crate::host::dirs::Dirs;
use crate::host::gate::Spec;
use crate::record::receipt::Receipt;
use rusqlite::Connection;

/// What a sound state holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Health {
    pub dismissals: usize,
    /// Registered commands included.
    pub rules: usize,
    pub receipts: usize,
}

impl Store {
    /// Reads every page and every record. Nothing if there is no state yet.
    pub fn health(dirs: &Dirs) -> Result<Option<Health>, Error> {
        let Some(store) = Self::open_existing(dirs)? else { return Ok(None) };
        store.using(|connection| check_pages(connection))?;
        store.bodies::<Attempt>("SELECT body FROM attempts", [])?;
        Ok(Some(Health {
            dismissals: store.bodies::<String>("SELECT json_quote(finding) FROM dismissals", [])?.len(),
            rules: store.bodies::<Spec>("SELECT spec FROM rules", [])?.len(),
            receipts: store.bodies::<Receipt>("SELECT body FROM receipts", [])?.len(),
        }))
    }
}

fn check_pages(connection: &Connection) -> Result<(), Trouble> {
    let verdict: String = connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get(0))?;
    match verdict.lines().last() {
        Some("ok") => Ok(()),
        fault => Err(Trouble::Damaged(fault.unwrap_or_default().to_owned())),
    }
}
