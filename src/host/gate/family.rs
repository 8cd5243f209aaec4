//! Every process that one command started, those that left its process group included.

use super::mark::Mark;
use std::collections::{HashMap, HashSet};
use sysinfo::{Pid, Process, ProcessRefreshKind, ProcessesToUpdate, Signal, System, UpdateKind};

/// A process can start another between being listed and being killed, so killing is repeated, at most this often.
const MAX_ROUNDS: usize = 16;

pub struct Family {
    mark: Mark,
    members: HashSet<Pid>,
}

impl Family {
    pub fn new(command: u32, mark: Mark) -> Self {
        Self { mark, members: [Pid::from_u32(command)].into() }
    }

    /// Windows has no such signal, and ignores this.
    pub fn ask_to_end(&mut self) {
        self.signal(Signal::Term);
    }

    pub fn kill(&mut self) {
        self.signal(Signal::Kill);
        for _ in 1..MAX_ROUNDS {
            let known = self.members.len();
            self.signal(Signal::Kill);
            if self.members.len() == known {
                break;
            }
        }
    }

    fn signal(&mut self, signal: Signal) {
        // Where processes can't be listed, the caller's kill of the process group is all that can be done.
        let Ok(mut system) = System::new() else { return };
        let young = processes_since_ours(&mut system);
        let marked = young.iter().filter(|process| self.mark.is_on(process));
        self.members.extend(marked.map(|process| process.pid()));
        self.add_descendants(&young);
        for process in young.iter().filter(|process| self.members.contains(&process.pid())) {
            // It fails only for a process that has gone, or that is another user's.
            let _ = process.kill_with(signal);
        }
    }

    /// These may have lost the mark.
    fn add_descendants(&mut self, processes: &[&Process]) {
        let mut children: HashMap<Option<Pid>, Vec<Pid>> = HashMap::new();
        for process in processes {
            children.entry(process.parent()).or_default().push(process.pid());
        }
        let mut parents = Vec::from_iter(self.members.iter().copied());
        while let Some(parent) = parents.pop() {
            let found = children.remove(&Some(parent)).unwrap_or_default();
            self.members.extend(&found);
            parents.extend(found);
        }
    }
}

/// The processes that began no earlier than sayso did, with their environments.
fn processes_since_ours(system: &mut System) -> Vec<&Process> {
    let basics = ProcessRefreshKind::nothing().without_tasks();
    system.refresh_processes_specifics(ProcessesToUpdate::All, true, basics);
    let ours = Pid::from_u32(std::process::id());
    let since = system.process(ours).map_or(0, Process::start_time);
    let is_young = |process: &&Process| process.start_time() >= since && process.pid() != ours;
    let young: Vec<Pid> = system.processes().values().filter(is_young).map(Process::pid).collect();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&young), true, basics.with_environ(UpdateKind::Always));
    young.iter().filter_map(|&pid| system.process(pid)).collect()
}
