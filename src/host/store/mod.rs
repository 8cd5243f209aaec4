//! What the user has decided and what sayso has run. Unlike the cache, none of it can be rebuilt.

mod attempt;
mod error;
mod health;
mod marks;
mod mutes;
mod records;
mod repairs;
mod rules;

pub use attempt::Attempt;
pub use error::{Error, Trouble};
pub use marks::Seen;
pub use mutes::Mutes;
pub use repairs::{Demand, Repair, StopKey};

use crate::host::dirs::{Dirs, create_private_folder_of};
use rusqlite::{Connection, TransactionBehavior};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

/// Each brings the state from one format version to the next. A released one is never edited.
const MIGRATIONS: [&str; 2] = [include_str!("v1.sql"), include_str!("v2.sql")];

/// How long to wait while another process writes.
#[derive(Debug, Clone, Copy)]
pub enum Patience {
    /// For a command, whose write must not be lost.
    Long,
    /// For the browser, whose keys must not freeze.
    Short,
}

impl Patience {
    fn limit(self) -> Duration {
        match self {
            Self::Long => Duration::from_secs(10),
            Self::Short => Duration::from_millis(200),
        }
    }
}

pub struct Store {
    file: PathBuf,
    patience: Patience,
    open: Mutex<OpenFile>,
}

struct OpenFile {
    connection: Connection,
    id: Option<FileId>,
}

impl Store {
    pub fn file(dirs: &Dirs) -> PathBuf {
        dirs.state.join("state.db")
    }

    /// For readers, which leave no state behind when there is none. A folder that can't be read is an error.
    pub fn open_existing(dirs: &Dirs) -> Result<Option<Self>, Error> {
        let file = Self::file(dirs);
        match file.try_exists() {
            Ok(exists) => exists.then(|| Self::open(dirs)).transpose(),
            Err(error) => Err(Error { file, cause: error.into() }),
        }
    }

    pub fn open(dirs: &Dirs) -> Result<Self, Error> {
        Self::open_with(dirs, Patience::Long)
    }

    pub fn open_with(dirs: &Dirs, patience: Patience) -> Result<Self, Error> {
        let file = Self::file(dirs);
        let open = connect(&file, patience).map_err(|cause| Error { file: file.clone(), cause })?;
        Ok(Self { file, patience, open: Mutex::new(open) })
    }

    /// The one way to the database. It follows a file that was replaced, and gives each error the path.
    fn using<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T, Trouble>) -> Result<T, Error> {
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        let result = self.catch_up(&mut open).and_then(|()| work(&mut open.connection));
        result.map_err(|cause| Error { file: self.file.clone(), cause })
    }

    /// Since the last use, a backup or a sync tool may have put another file in its place, or copied one over it.
    fn catch_up(&self, open: &mut OpenFile) -> Result<(), Trouble> {
        if open.id != FileId::of(&self.file) {
            *open = connect(&self.file, self.patience)?;
        }
        migrate(&mut open.connection)
    }
}

/// Tells a file from another that has taken its name. On Windows, an open file can't be replaced.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
struct FileId(u64);

impl FileId {
    #[cfg(unix)]
    fn of(file: &Path) -> Option<Self> {
        file.metadata().ok().map(|metadata| Self(std::os::unix::fs::MetadataExt::ino(&metadata)))
    }

    #[cfg(not(unix))]
    fn of(file: &Path) -> Option<Self> {
        file.exists().then_some(Self(0))
    }
}

fn connect(file: &Path, patience: Patience) -> Result<OpenFile, Trouble> {
    if !file.try_exists()? {
        create(file)?;
    }
    // The default rollback journal suits rare, small writes, and leaves the state in one file.
    let mut connection = Connection::open(file)?;
    connection.busy_timeout(patience.limit())?;
    migrate(&mut connection)?;
    Ok(OpenFile { connection, id: FileId::of(file) })
}

/// The file appears whole or not at all, so an empty one is known to have lost what it held.
fn create(file: &Path) -> Result<(), Trouble> {
    let draft = tempfile::NamedTempFile::new_in(create_private_folder_of(file)?)?.into_temp_path();
    upgrade(&mut Connection::open(&draft)?)?;
    match draft.persist_noclobber(file) {
        Err(refusal) if refusal.error.kind() != ErrorKind::AlreadyExists => Err(refusal.error.into()),
        _ => Ok(()),
    }
}

fn migrate(connection: &mut Connection) -> Result<(), Trouble> {
    match version(connection)? {
        0 => Err(Trouble::Damaged("it is empty".into())),
        older if older < MIGRATIONS.len() => upgrade(connection),
        _ => Ok(()),
    }
}

fn upgrade(connection: &mut Connection) -> Result<(), Trouble> {
    let upgrade = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    // Read again under the lock, since another process may have been first.
    for migration in &MIGRATIONS[version(&upgrade)?..] {
        upgrade.execute_batch(migration)?;
    }
    upgrade.pragma_update(None, "user_version", MIGRATIONS.len() as i64)?;
    Ok(upgrade.commit()?)
}

fn version(connection: &Connection) -> Result<usize, Trouble> {
    let version: i64 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
    usize::try_from(version).ok().filter(|&known| known <= MIGRATIONS.len()).ok_or(Trouble::Newer(version))
}

#[cfg(test)]
mod tests;
