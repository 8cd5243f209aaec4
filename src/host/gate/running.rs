//! Runs approved commands, logs each attempt and stores the receipt.

use super::output::{Collector, Printed};
use super::process::{self, End};
use super::secrets::Secrets;
use super::snapshot::Snapshot;
use super::{Attempt, Conclusion, Control, Error, Execution, Gate, List, Permit, Receipt, Spec, Via};
use crate::base::text::safe;
use crate::record::runs::Kind;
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
    Done(Box<Receipt>),
}

impl Report {
    pub fn outcome(&self) -> Conclusion {
        match self {
            Self::Skipped => Conclusion::Skipped,
            Self::Busy => Conclusion::Busy,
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

/// A command, and who said that it may run.
struct Job<'a> {
    spec: &'a Spec,
    permit: Option<Permit>,
}

impl Gate {
    /// Runs the registered commands, all of them even if one fails.
    pub fn verify(&self, via: Via, control: &mut Control) -> Result<Report, Error> {
        let registered = self.rules(List::Verify)?;
        if registered.is_empty() {
            self.log_not_run(String::new(), via, Conclusion::Skipped, NOTHING_REGISTERED)?;
            return Ok(Report::Skipped);
        }
        let jobs: Vec<_> =
            registered.iter().map(|spec| Job { spec, permit: Some(Permit::Registered(spec.kind)) }).collect();
        self.under_lock(&jobs, via, control)
    }

    /// Runs a proposal from the browser.
    pub fn verify_one(&self, spec: &Spec, permit: Permit, control: &mut Control) -> Result<Report, Error> {
        self.under_lock(&[Job { spec, permit: Some(permit) }], Via::Browser, control)
    }

    /// `sayso run`, which takes no lock. Without a permit the attempt is only logged.
    pub fn run(&self, spec: &Spec, permit: Option<Permit>, control: &mut Control) -> Result<Receipt, Error> {
        self.run_all(&[Job { spec, permit }], Via::Run, control)
    }

    fn under_lock(&self, jobs: &[Job], via: Via, control: &mut Control) -> Result<Report, Error> {
        let failed = |error| Error::Lock(self.lock_file.clone(), error);
        // The system frees the lock when its process ends, however that happens.
        let lock = crate::host::dirs::create_private(&self.lock_file)
            .and_then(|()| File::options().write(true).open(&self.lock_file))
            .map_err(failed)?;
        match lock.try_lock() {
            Ok(()) => self.run_all(jobs, via, control).map(Box::new).map(Report::Done),
            Err(TryLockError::Error(error)) => Err(failed(error)),
            Err(TryLockError::WouldBlock) => {
                jobs.iter().try_for_each(|job| self.log_not_run(job.spec.shown(), via, Conclusion::Busy, BUSY))?;
                Ok(Report::Busy)
            }
        }
    }

    fn run_all(&self, jobs: &[Job], via: Via, control: &mut Control) -> Result<Receipt, Error> {
        let (started, before) = (Timestamp::now(), Snapshot::of(&self.repository.top));
        let id = crate::base::id::id_text(RandomState::new().hash_one((started, std::process::id())));
        let mut commands = Vec::new();
        for job in jobs {
            if via != Via::Run {
                (control.output)(&format!("$ {}\n", job.spec.shown()));
            }
            let execution = self.attempt(job, via, &id, control)?;
            if via != Via::Run && (jobs.len() > 1 || !execution.ran) {
                (control.output)(&format!("{}: {}\n\n", execution.outcome.name(), execution.ending));
            }
            commands.push(execution);
        }
        let receipt = Receipt {
            id,
            project: self.project.clone(),
            called_in: std::env::var("PWD").ok(),
            via,
            started,
            ended: Timestamp::now(),
            tree: before.as_ref().map(Snapshot::summary),
            content: before.as_ref().and_then(|before| before.content.clone()),
            base: before.as_ref().and_then(Snapshot::base_if_unchanged),
            commands,
        };
        if receipt.commands.iter().any(|command| command.ran) {
            self.store.add_receipt(&self.repository, &receipt)?;
        }
        Ok(receipt)
    }

    /// Runs one command if it may run, and logs what became of it either way.
    fn attempt(&self, job: &Job, via: Via, receipt: &str, control: &mut Control) -> Result<Execution, Error> {
        let spec = job.spec;
        // A deny rule also wins over an approval that was given before the rule was.
        let permit = self.permit(spec)?.filter(|now| *now == Permit::Denied).or_else(|| job.permit.clone());
        let dir = spec.folder(&self.repository.top);
        let mut execution = not_run(spec, &dir, permit.as_ref().and_then(Permit::kind));
        let reason = permit.as_ref().map_or_else(|| "no rule allows it".into(), Permit::reason);
        let mut attempt = Attempt::new(&self.project, spec.shown(), via, Conclusion::Refused, &reason);
        let mut row = None;
        if permit.is_none_or(|permit| permit == Permit::Denied) {
            execution.ending = NOT_APPROVED.into();
        } else if self.inside(&dir).is_none() {
            execution.ending = "its folder is gone, or no longer inside the project".into();
            attempt.reason.clone_from(&execution.ending);
        } else if control.cancel.load(Ordering::Relaxed) {
            (execution.outcome, execution.ending) = (Conclusion::Unknown, "cancelled before it began".into());
            attempt.reason.clone_from(&execution.ending);
        } else {
            // Logged first, so that nothing runs without a record, even if sayso is killed.
            let begun = Attempt { ran: true, outcome: Conclusion::Unknown, ..attempt.clone() };
            row = Some(self.store.log(None, &self.repository, &begun)?);
            if let Err(error) = execute(spec, &dir, &mut execution, control) {
                (execution.outcome, execution.ending) =
                    (Conclusion::Unknown, safe(&format!("could not start: {error}")));
            }
            attempt.receipt = execution.ran.then(|| receipt.to_owned());
            attempt.ending = Some(execution.ending.clone());
        }
        (attempt.ran, attempt.outcome, attempt.exit) = (execution.ran, execution.outcome, execution.exit);
        self.store.log(row, &self.repository, &attempt)?;
        Ok(execution)
    }
}

fn not_run(spec: &Spec, dir: &Path, kind: Option<Kind>) -> Execution {
    Execution {
        command: spec.command_line(),
        shown: spec.shown(),
        dir: crate::base::paths::join("", &dir.to_string_lossy()),
        kind,
        outcome: Conclusion::Refused,
        ran: false,
        exit: None,
        ending: String::new(),
        output: String::new(),
        output_cut: false,
        status: 2,
    }
}

/// Runs the command, and puts its result in `execution`.
fn execute(spec: &Spec, dir: &Path, execution: &mut Execution, control: &mut Control) -> std::io::Result<()> {
    // Until it ends, assume the best: its output matters most when the exit status hides a failure.
    let unfinished = Execution { exit: Some(0), ..execution.clone() };
    let read = |printed: &Printed| unfinished.runs_in(&printed.raw, printed.is_cut);
    let mut collector = Collector::new(Secrets::of(spec), control.output, &read);
    let end = process::run(spec, dir, control.timeout, control.cancel, |bytes| collector.push(bytes));
    let mut printed = collector.finish();

    // The statuses are those that a shell and `timeout` give.
    (execution.exit, execution.status, execution.ending) = match end? {
        End::Exited(code) => (Some(code), code, format!("exit {code}")),
        End::Signalled(signal) => (None, 128 + signal, format!("ended by signal {signal}")),
        End::TimedOut => (None, 124, format!("timed out after {} s", control.timeout.as_secs())),
        End::Cancelled => (None, 130, "cancelled".into()),
    };
    let runs = execution.runs_in(&printed.raw, printed.is_cut);
    execution.outcome = execution.conclude(&runs);
    printed.reduce(&runs);
    (execution.ran, execution.output, execution.output_cut) = (true, printed.safe, printed.is_cut);
    Ok(())
}
