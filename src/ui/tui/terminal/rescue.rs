//! Gives the terminal back from inside a signal handler, for the signals after which no other code of ours runs.
//!
//! A handler may interrupt anything, so it only reads values that are already set, and makes plain system calls.

use libc::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSTOP, SIGSYS, SIGTRAP, SIGTTIN, SIGTTOU, c_int};
use rustix::stdio::stdout;
use rustix::termios::{OptionalActions, Termios, tcgetattr, tcgetpgrp, tcsetattr};
use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

const CRASHES: [c_int; 7] = [SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP];
/// The system repeats these until the process has stopped, so they can't wait for the browser's turn.
const STOPS: [c_int; 2] = [SIGTTIN, SIGTTOU];

struct Restoration {
    modes: Termios,
    /// The escape sequences that leave the browser's screen.
    leaving: Vec<u8>,
}

static RESTORATION: OnceLock<Restoration> = OnceLock::new();
static IS_HELD: AtomicBool = AtomicBool::new(false);

/// Call it while the terminal is as the user left it.
pub fn prepare(leaving: Vec<u8>) -> io::Result<()> {
    let modes = tcgetattr(stdout())?;
    RESTORATION.get_or_init(|| Restoration { modes, leaving });
    // After a stack overflow, only the thread's spare stack has room for a handler.
    CRASHES.into_iter().try_for_each(|signal| handle(signal, libc::SA_ONSTACK | libc::SA_RESETHAND))?;
    STOPS.into_iter().try_for_each(|signal| handle(signal, libc::SA_RESTART))
}

/// Whether the terminal is now in the browser's modes.
pub fn set_held(is_held: bool) {
    IS_HELD.store(is_held, Ordering::SeqCst);
}

fn handle(signal: c_int, flags: c_int) -> io::Result<()> {
    // SAFETY: all zeroes are a valid `sigaction`, and `on_signal` keeps to what a handler may do.
    let outcome = unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = on_signal as extern "C" fn(c_int) as libc::sighandler_t;
        action.sa_flags = flags;
        libc::sigaction(signal, &action, std::ptr::null_mut())
    };
    if outcome == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

extern "C" fn on_signal(signal: c_int) {
    // In the background, the terminal is another job's.
    let is_ours = tcgetpgrp(stdout()) == Ok(rustix::process::getpgrp());
    if let Some(restoration) = RESTORATION.get().filter(|_| is_ours && IS_HELD.swap(false, Ordering::SeqCst)) {
        let _ = rustix::io::write(stdout(), &restoration.leaving);
        let _ = tcsetattr(stdout(), OptionalActions::Now, &restoration.modes);
    }
    // A crash's handler is gone by now, so the same signal ends the process as it would have.
    let _ = signal_hook::low_level::raise(if STOPS.contains(&signal) { SIGSTOP } else { signal });
}
