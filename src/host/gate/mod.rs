//! Runs what the user approved, and nothing else, and leaves a record. It knows nothing of the screen.
//!
//! [`Gate::open`] gives the gate of the project that holds a folder. It is `Send`, so a worker can own it.
//!
//! | to | call |
//! | --- | --- |
//! | list the registered commands | [`Gate::rules`] with [`List::Verify`]; show each with [`Spec::shown`] |
//! | offer the step behind a claim | [`Gate::propose`] |
//! | know whether to ask | [`Gate::permit`]: `None` means ask; [`Permit::Denied`] never runs |
//! | take "once" or "always" | [`Gate::approve`]; [`Spec::shown`] is also the rule that "always" saves |
//! | take "no" | [`Gate::decline`], which logs it |
//! | run the registered commands | [`Gate::verify`] |
//! | run a proposal | [`Gate::verify_one`] |
//! | show "now" | [`Store::latest_verification`] with [`project_of`]; [`Receipt::outcome`] and `ended` |
//! | show the log | [`Store::attempts`]; every field of an [`Attempt`] is safe; [`Attempt::summary`] |
//! | show repair attempts | [`Store::repairs`] with a finding's id |
//!
//! Running blocks until the command ends. [`Control`] carries the time limit, the cancel flag and the callback for
//! live output. Both `verify` calls hold the work tree's lock.

mod family;
mod intake;
mod mark;
mod output;
mod process;
mod proposal;
mod rule;
mod running;
mod secrets;
mod snapshot;
mod spec;

pub use crate::host::store::Attempt;
pub use crate::record::receipt::{Conclusion, Execution, Receipt, Via};
pub use intake::is_variable_name;
pub use process::{Control, DEFAULT_TIMEOUT};
pub use running::Report;
pub use spec::{List, Permit, Spec};

use crate::host::dirs::Dirs;
use crate::host::project::Project;
use crate::host::store::{self, Store};
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// It would not run as written. The text says how to write it.
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Store(#[from] store::Error),
    #[error("could not lock {0}: {1}")]
    Lock(PathBuf, std::io::Error),
}

pub struct Gate {
    store: Store,
    lock_file: PathBuf,
    /// Rules are the whole repository's. The lock and the receipts are this work tree's.
    repository: Project,
    /// The top of the work tree, with links resolved.
    pub project: String,
}

/// The top of the work tree that holds `dir`, as receipts name it.
pub fn project_of(dir: &Path) -> String {
    crate::host::project::project_root(dir).to_string_lossy().into_owned()
}

impl Gate {
    pub fn open(dirs: &Dirs, dir: &Path) -> Result<Self, Error> {
        let repository = Project::of(dir);
        let project = repository.top_text();
        let lock_file = dirs.state.join(format!("locks/{:016x}", crate::base::text::stable_hash(&[&project])));
        let store = Store::open(dirs)?;
        store.gather_rules(&repository)?;
        Ok(Self { store, lock_file, repository, project })
    }

    pub fn rules(&self, list: List) -> Result<Vec<Spec>, Error> {
        Ok(self.store.rules(&self.repository.key, list)?)
    }

    /// Tells whether that changed anything.
    pub fn add(&self, list: List, spec: &Spec) -> Result<bool, Error> {
        Ok(self.store.add_rule(&self.repository.key, list, spec)?)
    }

    /// Removes the rules with these words, and gives them. A folder or variables in `like` narrow the choice.
    pub fn remove(&self, list: List, like: &Spec) -> Result<Vec<Spec>, Error> {
        let mut found = self.rules(list)?;
        found.retain(|rule| {
            rule.words == like.words
                && (like.dir.is_none() || rule.dir == like.dir)
                && (like.env.is_empty() || rule.env == like.env)
        });
        found.iter().try_for_each(|rule| self.store.remove_rule(&self.repository.key, list, rule))?;
        Ok(found)
    }

    /// What the user has already decided about a command. Deny wins.
    pub fn permit(&self, spec: &Spec) -> Result<Option<Permit>, Error> {
        let top = &self.repository.top;
        if self.rules(List::Deny)?.iter().any(|rule| rule.denies(spec, top)) {
            return Ok(Some(Permit::Denied));
        }
        if let Some(registered) = self.rules(List::Verify)?.into_iter().find(|known| known.is_same_command(spec)) {
            return Ok(Some(Permit::Registered(registered.kind)));
        }
        let allowing = self.rules(List::Allow)?.into_iter().filter(|rule| rule.allows(spec, top));
        let closest = allowing.max_by_key(|rule| (rule.kind.is_some(), rule.words.len()));
        Ok(closest.map(|rule| Permit::Rule(Spec { kind: rule.kind_for(spec), ..rule })))
    }

    /// The person said yes. `always` saves the command as an allow rule.
    pub fn approve(&self, spec: &Spec, always: bool) -> Result<Permit, Error> {
        if always {
            self.add(List::Allow, spec)?;
        }
        Ok(if always { Permit::Always } else { Permit::Once })
    }

    /// The person said no.
    pub fn decline(&self, spec: &Spec, via: Via) -> Result<(), Error> {
        self.log_not_run(spec.shown(), via, Conclusion::Refused, "the user said no")
    }

    pub fn log_not_run(&self, command: String, via: Via, outcome: Conclusion, why: &str) -> Result<(), Error> {
        self.store.log(None, &self.repository, &Attempt::new(&self.project, command, via, outcome, why))?;
        Ok(())
    }
}
