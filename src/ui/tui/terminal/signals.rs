//! Turns signals into messages, so that the browser gives the terminal back in its own time.

use crate::ui::tui::Message;
use signal_hook::consts::signal::*;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;
use std::time::Instant;

/// Each would end the process and leave the terminal raw.
const ENDING: [i32; 10] = [SIGHUP, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGVTALRM, SIGXCPU, SIGXFSZ, SIGPROF, SIGIO];

#[cfg(target_os = "linux")]
fn ending_on_this_system() -> Vec<i32> {
    (libc::SIGRTMIN()..=libc::SIGRTMAX()).chain([libc::SIGPWR, libc::SIGSTKFLT]).collect()
}

#[cfg(not(target_os = "linux"))]
fn ending_on_this_system() -> Vec<i32> {
    Vec::new()
}

pub fn listen(messages: Sender<Message>, is_lent: Arc<AtomicBool>) -> io::Result<()> {
    let heeded = [&ENDING[..], &ending_on_this_system(), &[SIGINT, SIGQUIT, SIGTSTP, SIGCONT]].concat();
    let mut signals = signal_hook::iterator::Signals::new(heeded)?;
    std::thread::spawn(move || {
        for signal in &mut signals {
            let message = match signal {
                // The editor has the terminal, and the shell gets it back only once we have both stopped.
                SIGTSTP if is_lent.load(Ordering::SeqCst) => {
                    stop();
                    continue;
                }
                SIGTSTP => Message::Suspend,
                SIGCONT => Message::Continued(Instant::now()),
                SIGINT | SIGQUIT => Message::Interrupted(Instant::now()),
                _ => Message::Ended,
            };
            let _ = messages.send(message);
        }
    });
    Ok(())
}

/// As the terminal does on Ctrl-Z: for the whole job, so that a launcher such as `npx` stops too.
pub fn suspend_job() -> io::Result<()> {
    Ok(rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?)
}

/// Returns when the process is continued.
pub fn stop() {
    let _ = signal_hook::low_level::emulate_default_handler(SIGTSTP);
}
