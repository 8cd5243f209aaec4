//! Takes a re-verification through the gate, and runs it on a thread of its own.

use super::Message;
use super::app::App;
use super::open::Open;
use super::verify::{Answer, Stage};
use crate::base::text::safe;
use crate::host::dirs::Dirs;
use crate::host::gate::{Control, DEFAULT_TIMEOUT, Gate, List, Permit, Spec, Via};
use crate::judge::finding::Exhibit;
use crate::ui::context::Error;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, sync_channel};
use std::thread::JoinHandle;

/// A command that prints faster than the screen takes it is made to wait.
const QUEUED_PIECES: usize = 64;

pub struct Runner {
    dirs: Dirs,
    messages: Sender<Message>,
    cancel: Arc<AtomicBool>,
    running: Option<(JoinHandle<()>, Receiver<String>)>,
}

impl Runner {
    pub fn new(dirs: Dirs, messages: Sender<Message>) -> Self {
        Self { dirs, messages, cancel: Arc::default(), running: None }
    }

    pub fn begin(&mut self, app: &mut App) -> Result<(), Error> {
        let Some(open) = app.loaded() else { return Ok(()) };
        let cwd = Path::new(&open.audit.ledger.session.cwd);
        if !cwd.is_absolute() || !cwd.is_dir() {
            return Err(format!("Nothing can be run: the session's folder {} is not here.", cwd.display()).into());
        }
        let gate = Gate::open(&self.dirs, cwd)?;
        let proposal = if gate.rules(List::Verify)?.is_empty() { propose(&gate, open) } else { None };
        match proposal {
            Some(spec) => match gate.permit(&spec)? {
                Some(permit) => self.start(gate, Some((spec, permit)), app),
                None => app.show_verification(gate.project, Stage::Asking { spec, is_seen: false }),
            },
            // With nothing registered either, this logs the attempt as skipped.
            None => self.start(gate, None, app),
        }
        Ok(())
    }

    pub fn answer(&mut self, project: &str, spec: Spec, answer: Answer, app: &mut App) -> Result<(), Error> {
        let gate = Gate::open(&self.dirs, Path::new(project))?;
        if answer == Answer::No {
            app.tell("Nothing was run.");
            return Ok(gate.decline(&spec, Via::Browser)?);
        }
        let permit = gate.approve(&spec, answer == Answer::Always)?;
        self.start(gate, Some((spec, permit)), app);
        Ok(())
    }

    fn start(&mut self, gate: Gate, proposal: Option<(Spec, Permit)>, app: &mut App) {
        app.show_verification(gate.project.clone(), Stage::Running);
        self.cancel = Arc::default();
        let (cancel, messages, (pieces, printed)) =
            (self.cancel.clone(), self.messages.clone(), sync_channel(QUEUED_PIECES));
        let thread = std::thread::spawn(move || {
            let mut output = |text: &str| drop(pieces.send(safe(text)).map(|()| messages.send(Message::Printed)));
            let control = &mut Control { timeout: DEFAULT_TIMEOUT, cancel: &cancel, output: &mut output };
            let report = match proposal {
                Some((spec, permit)) => gate.verify_one(&spec, permit, control),
                None => gate.verify(Via::Browser, control),
            };
            let _ = messages.send(Message::Verified(Box::new(report.map_err(|error| safe(&error.to_string())))));
        });
        self.running = Some((thread, printed));
    }

    /// One piece for each `Message::Printed`.
    pub fn printed(&self) -> Option<String> {
        self.running.as_ref()?.1.try_recv().ok()
    }

    pub fn cancel(&self) {
        self.cancel.store(true, Ordering::Relaxed);
    }
}

/// No command outlives the browser.
impl Drop for Runner {
    fn drop(&mut self) {
        self.cancel();
        if let Some((thread, printed)) = self.running.take() {
            drop(printed);
            let _ = thread.join();
        }
    }
}

/// The step behind the claim. An item with no claim rests on its last run, or else on the session's.
fn propose(gate: &Gate, open: &Open) -> Option<Spec> {
    let (audit, runs) = (&open.audit, &open.audit.ledger.runs);
    if let Some(claim) = open.item().and_then(|item| open.claim_of(item)) {
        return gate.propose(audit, claim);
    }
    let shown = open.exhibits().iter().rev().find_map(|exhibit| match exhibit {
        Exhibit::Run(run) => runs.get(*run),
        _ => None,
    });
    gate.propose_step(audit, shown.or(runs.last())?.pos)
}
