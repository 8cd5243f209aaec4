//! What the user has decided and what sayso has run. Unlike the cache, none of it can be rebuilt.

mod attempt;
mod marks;
mod records;
mod repairs;
mod rules;

pub use attempt::Attempt;
pub use repairs::Repair;

use crate::host::dirs::{Dirs, create_private};
use rusqlite::{Connection, TransactionBehavior};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// Each brings the state from one format version to the next. A released one is never edited.
const MIGRATIONS: [&str; 1] = [include_str!("v1.sql")];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0} was written by a newer sayso (format {1}); upgrade sayso to use it")]
    Newer(PathBuf, i64),
    #[error("could not use {0}: {1}")]
    Io(PathBuf, std::io::Error),
    #[error("could not use sayso's state: {0}")]
    Database(#[from] rusqlite::Error),
    #[error("could not read a record in sayso's state: {0}")]
    Record(#[from] serde_json::Error),
}

pub struct Store(Mutex<Connection>);

impl Store {
    pub fn file(dirs: &Dirs) -> PathBuf {
        dirs.state.join("state.db")
    }

    /// For readers, which leave no state behind when there is none.
    pub fn open_existing(dirs: &Dirs) -> Result<Option<Self>, Error> {
        Self::file(dirs).exists().then(|| Self::open(dirs)).transpose()
    }

    pub fn open(dirs: &Dirs) -> Result<Self, Error> {
        let file = Self::file(dirs);
        create_private(&file).map_err(|error| Error::Io(file.clone(), error))?;
        // The default rollback journal suits rare, small writes, and leaves the state in one file.
        let mut connection = Connection::open(&file)?;
        connection.busy_timeout(Duration::from_secs(10))?;
        if version(&connection, &file)? < MIGRATIONS.len() {
            let upgrade = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            for migration in &MIGRATIONS[version(&upgrade, &file)?..] {
                upgrade.execute_batch(migration)?;
            }
            upgrade.pragma_update(None, "user_version", MIGRATIONS.len() as i64)?;
            upgrade.commit()?;
        }
        Ok(Self(Mutex::new(connection)))
    }

    fn connection(&self) -> MutexGuard<'_, Connection> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn version(connection: &Connection, file: &Path) -> Result<usize, Error> {
    let version: i64 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    usize::try_from(version)
        .ok()
        .filter(|&known| known <= MIGRATIONS.len())
        .ok_or_else(|| Error::Newer(file.to_owned(), version))
}
