//! Takes a re-verification through the gate and runs it, on a thread of its own.

use super::Message;
use super::verify::{Approval, Stage};
use crate::base::text::safe;
use crate::host::dirs::Dirs;
use crate::host::gate::{Control, DEFAULT_TIMEOUT, Gate, List, Spec, Via};
use crate::judge::audit::Audit;
use crate::record::ledger::Pos;
use crate::ui::context::Error;
use crate::ui::messages::t;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, sync_channel};
use std::thread::JoinHandle;

/// A command that prints faster than the screen takes it is made to wait.
const QUEUED_PIECES: usize = 64;

pub struct VerifyRequest {
    pub folder: PathBuf,
    pub command: ToRun,
}

/// The project's registered commands come first. With none, a step of the session is proposed.
pub enum ToRun {
    Registered,
    BehindClaim(Arc<Audit>, usize),
    Step(Arc<Audit>, Pos),
    /// The user has answered a proposal.
    Proposed(Spec, Approval),
}

pub struct Verifier {
    dirs: Dirs,
    messages: Sender<Message>,
    cancel: Arc<AtomicBool>,
    running: Option<(JoinHandle<()>, Receiver<String>)>,
}

impl Verifier {
    pub fn new(dirs: Dirs, messages: Sender<Message>) -> Self {
        Self { dirs, messages, cancel: Arc::default(), running: None }
    }

    pub fn start(&mut self, request: VerifyRequest) {
        self.cancel = Arc::default();
        let (dirs, cancel, messages) = (self.dirs.clone(), self.cancel.clone(), self.messages.clone());
        let (pieces, printed) = sync_channel(QUEUED_PIECES);
        let thread = std::thread::spawn(move || {
            let mut output = |text: &str| drop(pieces.send(safe(text)).map(|()| messages.send(Message::Printed)));
            let control = &mut Control { timeout: DEFAULT_TIMEOUT, cancel: &cancel, output: &mut output };
            let began = || drop(messages.send(Message::Verifying(Box::new(Stage::Running))));
            let stage =
                run(request, &dirs, began, control).unwrap_or_else(|error| Stage::Refused(safe(&error.to_string())));
            let _ = messages.send(Message::Verifying(Box::new(stage)));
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
impl Drop for Verifier {
    fn drop(&mut self) {
        self.cancel();
        if let Some((thread, printed)) = self.running.take() {
            drop(printed);
            let _ = thread.join();
        }
    }
}

fn run(
    VerifyRequest { folder, command }: VerifyRequest,
    dirs: &Dirs,
    began: impl Fn(),
    control: &mut Control,
) -> Result<Stage, Error> {
    if !folder.is_absolute() || !folder.is_dir() {
        return Err(t!("tui-verify-no-folder", folder = folder.to_string_lossy()).into());
    }
    let gate = Gate::open(dirs, &folder)?;
    let approved = match command {
        ToRun::Proposed(spec, Approval::No) => {
            gate.decline(&spec, Via::Browser)?;
            return Ok(Stage::Declined);
        }
        ToRun::Proposed(spec, answer) => Some((gate.approve(&spec, answer == Approval::Always)?, spec)),
        wanted => match propose(&gate, wanted)? {
            Some(spec) => match gate.permit(&spec)? {
                Some(permit) => Some((permit, spec)),
                None => return Ok(Stage::Asking { spec, is_seen: false }),
            },
            None => None,
        },
    };
    began();
    Ok(Stage::Ended(match approved {
        Some((permit, spec)) => gate.verify_one(&spec, permit, control)?,
        // With nothing registered either, this logs the attempt as skipped.
        None => gate.verify(Via::Browser, control)?,
    }))
}

fn propose(gate: &Gate, wanted: ToRun) -> Result<Option<Spec>, Error> {
    Ok(match wanted {
        _ if !gate.rules(List::Verify)?.is_empty() => None,
        ToRun::BehindClaim(audit, claim) => gate.propose(&audit, claim),
        ToRun::Step(audit, pos) => gate.propose_step(&audit, pos),
        ToRun::Registered | ToRun::Proposed(..) => None,
    })
}
