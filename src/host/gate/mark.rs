//! What a command is given and its processes inherit, so that one is known even when its parent has gone.

use std::hash::{BuildHasher, RandomState};
use std::process::Command;
use sysinfo::Process;

#[derive(Clone, Copy)]
pub struct Mark(u32);

impl Mark {
    pub fn unique() -> Self {
        /// Large enough for any limit, and small enough for a limit of 32 bits.
        const LEAST: u32 = 1 << 30;
        Self(LEAST + RandomState::new().hash_one(std::process::id()) as u32 % LEAST)
    }

    pub fn put_on(self, command: &mut Command) {
        command.env(self.variable(), "1");
        #[cfg(target_os = "linux")]
        file_lock_limit::set(command, self.0.into());
    }

    pub fn is_on(self, process: &Process) -> bool {
        #[cfg(target_os = "linux")]
        if file_lock_limit::of(process.pid()) == Some(self.0.into()) {
            return true;
        }
        process.environ().contains(&format!("{}=1", self.variable()).into())
    }

    /// The name is unique, so that a sayso inside the command adds its own and leaves this one.
    fn variable(self) -> String {
        format!("SAYSO_RUN_{:08X}", self.0)
    }
}

/// Linux hands this limit down and never enforces it, so it can mark a process that clears its variables.
#[cfg(target_os = "linux")]
mod file_lock_limit {
    use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    pub fn set(command: &mut Command, value: u64) {
        let limit = Rlimit { current: Some(value), ..getrlimit(Resource::Locks) };
        // Under a lower hard limit, the variable is the only mark.
        let set_if_allowed = move || setrlimit(Resource::Locks, limit).or(Ok(()));
        // SAFETY: it makes one system call, and neither allocates nor locks.
        unsafe { command.pre_exec(set_if_allowed) };
    }

    pub fn of(process: sysinfo::Pid) -> Option<u64> {
        let limits = std::fs::read_to_string(format!("/proc/{process}/limits")).ok()?;
        limits.split_once("Max file locks")?.1.split_whitespace().next()?.parse().ok()
    }
}
