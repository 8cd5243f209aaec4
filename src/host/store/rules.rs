//! Registered commands, allow rules and deny rules. Each belongs to a project, by its key.

use super::records::names_of;
use super::{Error, Store};
use crate::host::gate::{List, Spec};
use crate::host::project::Project;
use crate::record::runs::Kind;

fn without_kind(spec: &Spec) -> serde_json::Result<String> {
    serde_json::to_string(&Spec { kind: None, ..spec.clone() })
}

impl Store {
    /// In the order in which they were added.
    pub fn rules(&self, project: &str, list: List) -> Result<Vec<Spec>, Error> {
        self.using(|connection| {
            let mut select =
                connection.prepare("SELECT spec, kind FROM rules WHERE project = ? AND list = ? ORDER BY rowid")?;
            let mut rules = Vec::new();
            for row in select.query_map([project, list.name()], |row| Ok((row.get(0)?, row.get(1)?)))? {
                let (spec, kind): (String, Option<String>) = row?;
                rules.push(Spec { kind: kind.and_then(|kind| kind.parse().ok()), ..serde_json::from_str(&spec)? });
            }
            Ok(rules)
        })
    }

    /// Tells whether that changed anything. Adding a rule again can give it another kind.
    pub fn add_rule(&self, project: &str, list: List, spec: &Spec) -> Result<bool, Error> {
        let statement = "INSERT INTO rules VALUES (?1, ?2, ?3, ?4)
            ON CONFLICT DO UPDATE SET kind = ?4 WHERE ?4 IS NOT NULL AND kind IS NOT ?4";
        self.using(|connection| {
            let values = (project, list.name(), without_kind(spec)?, spec.kind.map(Kind::name));
            Ok(connection.execute(statement, values)? > 0)
        })
    }

    pub fn remove_rule(&self, project: &str, list: List, spec: &Spec) -> Result<(), Error> {
        let statement = "DELETE FROM rules WHERE project = ? AND list = ? AND spec = ?";
        self.using(|connection| {
            connection.execute(statement, (project, list.name(), without_kind(spec)?))?;
            Ok(())
        })
    }

    /// Moves to the project's key the rules that format 1 stored under a linked work tree's own path.
    /// The migration can't: only a look at the repository tells which paths belong together.
    pub fn gather_rules(&self, project: &Project) -> Result<(), Error> {
        const SCATTERED: &str = "project != ?1 AND project IN (SELECT value FROM json_each(?2))";
        let values = [&project.key, &names_of(project)];
        self.using(|connection| {
            if connection.prepare(&format!("SELECT 1 FROM rules WHERE {SCATTERED}"))?.exists(values)? {
                // Of a rule that is under both names, one copy stays, with a kind if either has one.
                let gather = format!(
                    "INSERT INTO rules SELECT ?1, list, spec, kind FROM rules WHERE {SCATTERED} ORDER BY rowid
                    ON CONFLICT DO UPDATE SET kind = coalesce(kind, excluded.kind)"
                );
                let change = connection.transaction_with_behavior(rusqlite::TransactionBehavior::Immediate)?;
                change.execute(&gather, values)?;
                change.execute(&format!("DELETE FROM rules WHERE {SCATTERED}"), values)?;
                change.commit()?;
            }
            Ok(())
        })
    }
}
