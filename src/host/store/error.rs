//! What can be wrong with the state. Each message has the file's path and a remedy.

use rusqlite::ErrorCode;
use std::fmt;
use std::io::ErrorKind;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub struct Error {
    pub file: PathBuf,
    pub cause: Trouble,
}

#[derive(Debug, thiserror::Error)]
pub enum Trouble {
    #[error("it was written by a newer sayso (format {0})")]
    Newer(i64),
    #[error("it is damaged ({0})")]
    Damaged(String),
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Database(#[from] rusqlite::Error),
    #[error("a record can't be read ({0})")]
    Record(#[from] serde_json::Error),
}

const RESTORE: &str = "Restore it from a backup, or move it aside to begin again without its dismissals and rules.";
const PERMIT: &str = "Check who may read and write it and its folder, or set SAYSO_HOME to another folder.";
const MAKE_ROOM: &str = "Check that its disk works and has room, and try again.";

impl Error {
    /// Another process is writing, so trying again may work.
    pub fn is_busy(&self) -> bool {
        matches!(&self.cause, Trouble::Database(error) if is_busy(error))
    }

    fn remedy(&self) -> &'static str {
        match &self.cause {
            Trouble::Newer(_) => "Upgrade sayso to use it.",
            Trouble::Damaged(_) | Trouble::Record(_) => RESTORE,
            Trouble::Io(error) if error.kind() == ErrorKind::StorageFull => MAKE_ROOM,
            Trouble::Io(_) => PERMIT,
            Trouble::Database(error) if is_busy(error) => "Another program holds it: close that one, or try again.",
            Trouble::Database(error) => match error.sqlite_error_code() {
                Some(ErrorCode::CannotOpen | ErrorCode::PermissionDenied | ErrorCode::ReadOnly) => PERMIT,
                Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => MAKE_ROOM,
                _ => RESTORE,
            },
        }
    }
}

fn is_busy(error: &rusqlite::Error) -> bool {
    matches!(error.sqlite_error_code(), Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked))
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "could not use sayso's state, {}: {}. {}", self.file.display(), self.cause, self.remedy())
    }
}
