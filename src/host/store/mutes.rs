//! Checks that the user has muted, each in one project.

use super::{Error, Store};
use crate::judge::checks::Check;
use std::collections::BTreeMap;

/// By `Project::key`.
pub type Mutes = BTreeMap<String, Vec<Check>>;

impl Store {
    /// Those of every project. A check that this version doesn't know is left out, and stays stored.
    pub fn mutes(&self) -> Result<Mutes, Error> {
        let rows: Vec<(String, String)> = self.using(|connection| {
            let mut select = connection.prepare(r#"SELECT project, "check" FROM mutes ORDER BY "check""#)?;
            Ok(select.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?.collect::<Result<_, _>>()?)
        })?;
        let mut mutes = Mutes::new();
        for (project, id) in rows {
            if let Some(&check) = Check::all().iter().find(|check| check.id() == id) {
                mutes.entry(project).or_default().push(check);
            }
        }
        Ok(mutes)
    }

    /// `project` is a `Project::key`. Tells whether that changed anything.
    pub fn set_muted(&self, project: &str, check: Check, muted: bool) -> Result<bool, Error> {
        let statement = match muted {
            true => "INSERT OR IGNORE INTO mutes VALUES (?, ?, strftime('%Y-%m-%dT%H:%M:%SZ'))",
            false => r#"DELETE FROM mutes WHERE project = ? AND "check" = ?"#,
        };
        self.using(|connection| Ok(connection.execute(statement, [project, check.id()])? > 0))
    }
}
