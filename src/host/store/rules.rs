//! Registered commands, allow rules and deny rules, each of one project.

use super::{Error, Store};
use crate::host::gate::{List, Spec};
use crate::record::runs::Kind;

fn without_kind(spec: &Spec) -> Result<String, Error> {
    Ok(serde_json::to_string(&Spec { kind: None, ..spec.clone() })?)
}

impl Store {
    /// In the order in which they were added.
    pub fn rules(&self, project: &str, list: List) -> Result<Vec<Spec>, Error> {
        let connection = self.connection();
        let rows: Vec<(String, Option<String>)> = connection
            .prepare("SELECT spec, kind FROM rules WHERE project = ? AND list = ? ORDER BY rowid")?
            .query_map([project, list.name()], |row| Ok((row.get(0)?, row.get(1)?)))?
            .collect::<Result<_, _>>()?;
        let read = |(spec, kind): (String, Option<String>)| {
            Ok(Spec { kind: kind.and_then(|kind| kind.parse().ok()), ..serde_json::from_str(&spec)? })
        };
        rows.into_iter().map(read).collect()
    }

    /// Tells whether that changed anything. Adding a rule again can give it another kind.
    pub fn add_rule(&self, project: &str, list: List, spec: &Spec) -> Result<bool, Error> {
        let statement = "INSERT INTO rules VALUES (?1, ?2, ?3, ?4)
            ON CONFLICT DO UPDATE SET kind = ?4 WHERE ?4 IS NOT NULL AND kind IS NOT ?4";
        let values = (project, list.name(), without_kind(spec)?, spec.kind.map(Kind::name));
        Ok(self.connection().execute(statement, values)? > 0)
    }

    pub fn remove_rule(&self, project: &str, list: List, spec: &Spec) -> Result<(), Error> {
        let statement = "DELETE FROM rules WHERE project = ? AND list = ? AND spec = ?";
        self.connection().execute(statement, (project, list.name(), without_kind(spec)?))?;
        Ok(())
    }
}
