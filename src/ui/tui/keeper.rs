//! Reads and writes sayso's state on a thread of its own, so that a locked or slow disk never holds up a key.

use super::marks::{Marks, Matter, Undoable, ids_of};
use super::{Message, ignore};
use crate::host::config::Config;
use crate::host::dirs::Dirs;
use crate::host::gate::{Attempt, Receipt};
use crate::host::store::{self, Patience, Repair, Seen, Store};
use crate::ui::context::Error;
use std::collections::BTreeMap;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// How long a decision waits for another program's lock before it is taken back.
const SAVE_DEADLINE: Duration = Duration::from_secs(3);
/// How often marks that could not be read are tried again.
const RETRY: Duration = Duration::from_secs(2);

pub enum Chore {
    ReadMarks,
    ReadRecords { session: String, folder: String, with_log: bool },
    Save(Undoable),
    SetSeen { session: u64, seen: Option<Seen> },
}

pub enum Kept {
    Marks(Result<Marks, String>),
    Records(Box<Records>),
    /// The answer to each `Save` and `SetSeen`.
    Saved {
        decision: Option<Undoable>,
        result: Result<(), String>,
    },
}

/// What sayso itself has run or sent back, as far as it bears on the open session.
#[derive(Default)]
pub struct Records {
    pub session: String,
    /// The top of its work tree.
    pub project: String,
    pub verification: Option<Receipt>,
    /// By finding.
    pub repairs: BTreeMap<u64, Vec<Repair>>,
    pub log: Vec<Attempt>,
}

pub struct Keeper {
    chores: Sender<Chore>,
    thread: JoinHandle<()>,
}

impl Keeper {
    pub fn start(dirs: Dirs, messages: Sender<Message>) -> Self {
        let (chores, inbox) = channel();
        Self { chores, thread: std::thread::spawn(move || Desk { dirs, messages, store: None }.run(&inbox)) }
    }

    pub fn ask(&self, chore: Chore) {
        let _ = self.chores.send(chore);
    }

    /// Returns once every chore has been answered.
    pub fn stop(self) {
        drop(self.chores);
        let _ = self.thread.join();
    }
}

struct Desk {
    dirs: Dirs,
    messages: Sender<Message>,
    /// Nothing while it can't be opened.
    store: Option<Store>,
}

impl Desk {
    fn run(mut self, inbox: &Receiver<Chore>) {
        let mut are_marks_read = true;
        loop {
            let chore = match inbox.recv_timeout(if are_marks_read { Duration::MAX } else { RETRY }) {
                Ok(chore) => chore,
                Err(RecvTimeoutError::Timeout) => Chore::ReadMarks,
                Err(RecvTimeoutError::Disconnected) => break,
            };
            let Some(kept) = self.perform(chore) else { continue };
            if let Kept::Marks(marks) = &kept {
                are_marks_read = marks.is_ok();
            }
            let _ = self.messages.send(Message::Kept(kept));
        }
        // Without it, more sessions count as new next time, and that is all.
        let _ = self.store().and_then(|store| store.set_last_look(jiff::Timestamp::now().as_second()));
    }

    fn perform(&mut self, chore: Chore) -> Option<Kept> {
        Some(match chore {
            Chore::ReadMarks => Kept::Marks(self.store().and_then(read_marks).map_err(|error| error.to_string())),
            // What is wrong with the store is said when the marks are read.
            Chore::ReadRecords { session, folder, with_log } => {
                Kept::Records(Box::new(read_records(self.store().ok()?, session, &folder, with_log).ok()?))
            }
            Chore::Save(decision) => {
                let result = self.save(&decision).map_err(|error| error.to_string());
                Kept::Saved { decision: Some(decision), result }
            }
            Chore::SetSeen { session, seen } => {
                let result = self.store().and_then(|store| store.set_seen(session, seen));
                Kept::Saved { decision: None, result: result.map_err(|error| error.to_string()) }
            }
        })
    }

    fn store(&mut self) -> Result<&Store, store::Error> {
        match &mut self.store {
            Some(store) => Ok(store),
            unopened => Ok(unopened.insert(Store::open_with(&self.dirs, Patience::Short)?)),
        }
    }

    fn save(&mut self, Undoable { about, is_on }: &Undoable) -> Result<(), Error> {
        match about {
            Matter::Findings { findings, .. } => {
                self.write(|store| store.set_dismissed(&ids_of(findings, *is_on), *is_on))
            }
            Matter::Check { check, repositories, .. } => self
                .write(|store| repositories.iter().try_for_each(|key| store.set_muted(key, *check, *is_on).map(drop))),
            Matter::FileType { folder, ending } => {
                // A file with a mistake in it is left for the user to mend.
                Config::load(&self.dirs)?;
                ignore::save(&self.dirs.config_file, folder, ending, *is_on)?;
                let _ = self.messages.send(Message::Reconfigured(Box::new(Config::load(&self.dirs)?.options())));
                Ok(())
            }
        }
    }

    fn write(&mut self, change: impl Fn(&Store) -> Result<(), store::Error>) -> Result<(), Error> {
        let deadline = Instant::now() + SAVE_DEADLINE;
        loop {
            match self.store().and_then(&change) {
                Err(error) if error.is_busy() && Instant::now() < deadline => {}
                result => return Ok(result?),
            }
        }
    }
}

fn read_marks(store: &Store) -> Result<Marks, store::Error> {
    Ok(Marks {
        dismissed: store.dismissed()?,
        seen: store.seen()?,
        mutes: store.mutes()?,
        last_look: store.last_look()?,
    })
}

fn read_records(store: &Store, session: String, folder: &str, with_log: bool) -> Result<Records, store::Error> {
    let project = crate::host::gate::project_of(folder.as_ref());
    let repairs = store.repaired_in(&session)?.into_iter().map(|id| Ok((id, store.repairs(id)?)));
    Ok(Records {
        repairs: repairs.collect::<Result<_, store::Error>>()?,
        verification: store.latest_verification(&project)?,
        log: if with_log { store.attempts(None)? } else { Vec::new() },
        project,
        session,
    })
}
