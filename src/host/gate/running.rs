//! Runs approved commands, logs each attempt and stores the receipt.

use super::process::{self, End};
use super::snapshot::Snapshot;
use super::{Attempt, Control, Error, Execution, Gate, List, Outcome, Permit, Receipt, Spec, Via};
use crate::base::text::safe;
use jiff::Timestamp;
use std::fs::{File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::sync::atomic::Ordering;

/// The same for a denied command as for an unapproved one: naming the rule would be a hint for getting round it.
const NOT_APPROVED: &str = "not approved for this project";
const NOTHING_REGISTERED: &str = "no verify command is registered";
const BUSY: &str = "another verify is running in this work tree";

#[derive(Debug, Clone)]
pub enum Report {
    Skipped,
    Busy,
    /// It is stored if any of its commands ran.
    Done(Receipt),
}

impl Report {
    pub fn outcome(&self) -> Outcome {
        match self {
            Self::Skipped => Outcome::Skipped,
            Self::Busy => Outcome::Busy,
            Self::Done(receipt) => receipt.outcome(),
        }
    }

    /// The stored receipt.
    pub fn receipt(&self) -> Option<&Receipt> {
        match self {
            Self::Done(receipt) if receipt.commands.iter().any(|command| command.ran) => Some(receipt),
            _ => None,
        }
    }

    /// One safe line that sums it up.
    pub fn line(&self) -> String {
        match (self, self.receipt()) {
            (_, Some(receipt)) => receipt.line(),
            (Self::Skipped, _) => format!("skipped: {NOTHING_REGISTERED}"),
            (Self::Busy, _) => format!("busy: {BUSY}"),
            _ => format!("{}: nothing ran", self.outcome().name()),
        }
    }
}

impl Gate {
    /// Runs the registered commands, all of them even if one fails.
    pub fn verify(&self, via: Via, control: &mut Control) -> Result<Report, Error> {
        let registered = self.rules(List::Verify)?;
        if registered.is_empty() {
            self.log_not_run(String::new(), via, Outcome::Skipped, NOTHING_REGISTERED)?;
            return Ok(Report::Skipped);
        }
        let jobs: Vec<_> = registered.iter().map(|spec| (spec, Some(Permit::Registered(spec.kind)))).collect();
        self.under_lock(&jobs, via, control)
    }

    /// Runs a proposal from the browser.
    pub fn verify_one(&self, spec: &Spec, permit: Permit, control: &mut Control) -> Result<Report, Error> {
        self.under_lock(&[(spec, Some(permit))], Via::Browser, control)
    }

    /// `sayso run`, which takes no lock. Without a permit the attempt is only logged.
    pub fn run(&self, spec: &Spec, permit: Option<Permit>, control: &mut Control) -> Result<Receipt, Error> {
        self.run_all(&[(spec, permit)], Via::Run, control)
    }

    fn under_lock(&self, jobs: &[(&Spec, Option<Permit>)], via: Via, control: &mut Control) -> Result<Report, Error> {
        let failed = |error| Error::Lock(self.lock_file.clone(), error);
        // The system frees the lock when its process ends, however that happens.
        let lock = crate::host::dirs::create_private(&self.lock_file)
            .and_then(|()| File::options().write(true).open(&self.lock_file))
            .map_err(failed)?;
        match lock.try_lock() {
            Ok(()) => self.run_all(jobs, via, control).map(Report::Done),
            Err(TryLockError::Error(error)) => Err(failed(error)),
            Err(TryLockError::WouldBlock) => {
                jobs.iter().try_for_each(|(spec, _)| self.log_not_run(spec.shown(), via, Outcome::Busy, BUSY))?;
                Ok(Report::Busy)
            }
        }
    }

    fn run_all(&self, jobs: &[(&Spec, Option<Permit>)], via: Via, control: &mut Control) -> Result<Receipt, Error> {
        let (started, snapshot) = (Timestamp::now(), Snapshot::of(&self.repository.top));
        let id = crate::base::id::id_text(RandomState::new().hash_one((started, std::process::id())));
        let mut commands = Vec::new();
        for (spec, permit) in jobs {
            // A deny rule also wins over an approval that was given before the rule was.
            let permit = self.permit(spec)?.filter(|now| *now == Permit::Denied).or_else(|| permit.clone());
            if via != Via::Run {
                (control.output)(&format!("$ {}\n", spec.shown()));
            }
            let execution = self.attempt(spec, permit, via, &id, control)?;
            if via != Via::Run && (jobs.len() > 1 || !execution.ran) {
                (control.output)(&format!("{}: {}\n\n", execution.outcome.name(), execution.ending));
            }
            commands.push(execution);
        }
        let called_in = std::env::var("PWD").ok();
        let receipt = Receipt {
            id,
            project: self.project.clone(),
            called_in,
            via,
            started,
            ended: Timestamp::now(),
            tree: snapshot.as_ref().map(|snapshot| snapshot.summary.clone()),
            content: snapshot.as_ref().map(|snapshot| snapshot.content.clone()),
            base: snapshot.and_then(|snapshot| snapshot.base),
            commands,
        };
        if receipt.commands.iter().any(|command| command.ran) {
            self.store.add_receipt(&self.repository, &receipt)?;
        }
        Ok(receipt)
    }

    fn attempt(
        &self,
        spec: &Spec,
        permit: Option<Permit>,
        via: Via,
        receipt: &str,
        control: &mut Control,
    ) -> Result<Execution, Error> {
        let dir = Path::new(&self.project).join(spec.dir.as_deref().unwrap_or_default());
        let mut execution = Execution {
            command: spec.command_line(),
            shown: spec.shown(),
            dir: crate::base::paths::join("", &dir.to_string_lossy()),
            kind: permit.as_ref().and_then(Permit::kind),
            outcome: Outcome::Refused,
            ran: false,
            exit: None,
            ending: NOT_APPROVED.into(),
            output: String::new(),
            output_cut: false,
            status: 2,
        };
        let reason = permit.as_ref().map_or_else(|| "no rule allows it".into(), Permit::reason);
        let mut attempt = Attempt::new(&self.project, spec.shown(), via, Outcome::Refused, &reason);
        let mut row = None;
        if permit.is_none_or(|permit| permit == Permit::Denied) {
            execution.kind = None;
        } else if self.inside(&dir).is_none() {
            execution.ending = "its folder is gone, or no longer inside the project".into();
            attempt.reason.clone_from(&execution.ending);
        } else if control.cancel.load(Ordering::Relaxed) {
            (execution.outcome, execution.ending) = (Outcome::Unknown, "cancelled before it began".into());
            attempt.reason.clone_from(&execution.ending);
        } else {
            // Logged first, so that nothing runs without a record, even if sayso is killed.
            let begun = Attempt { ran: true, outcome: Outcome::Unknown, ..attempt.clone() };
            row = Some(self.store.log(None, &self.repository, &begun)?);
            match process::run(spec, &dir, control) {
                Ok(finished) => {
                    execution.take_result(finished, control.timeout.as_secs());
                    attempt.receipt = Some(receipt.to_owned());
                }
                Err(error) => {
                    (execution.outcome, execution.ending) =
                        (Outcome::Unknown, safe(&format!("could not start: {error}")));
                }
            }
            attempt.ending = Some(execution.ending.clone());
        }
        (attempt.ran, attempt.outcome, attempt.exit) = (execution.ran, execution.outcome, execution.exit);
        self.store.log(row, &self.repository, &attempt)?;
        Ok(execution)
    }
}

impl Execution {
    fn take_result(&mut self, finished: process::Finished, limit: u64) {
        (self.exit, self.status, self.ending) = match finished.end {
            End::Exited(code) => (Some(code), code, format!("exit {code}")),
            End::Signalled(signal) => (None, 128 + signal, format!("ended by signal {signal}")),
            End::TimedOut => (None, 124, format!("timed out after {limit} s")),
            End::Cancelled => (None, 130, "cancelled".into()),
        };
        (self.ran, self.output, self.output_cut) = (true, finished.tail, finished.is_cut);
        self.outcome = self.judge(&self.runs().0);
    }
}
