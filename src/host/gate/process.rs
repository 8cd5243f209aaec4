//! Runs one command in a process group of its own, for a bounded time.

use super::Spec;
use super::output::Collector;
use std::io::{self, Read};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);
const POLL: Duration = Duration::from_millis(10);
/// How long a command has to clean up after it is asked to end.
const GRACE: Duration = Duration::from_millis(500);
const CHUNK_BYTES: usize = 64 << 10;
const QUEUED_CHUNKS: usize = 16;

pub struct Control<'a> {
    /// For each command.
    pub timeout: Duration,
    /// Set it, from any thread, to end the command and skip the rest.
    pub cancel: &'a AtomicBool,
    /// Gets whole lines of safe text, each with its newline, as they are printed.
    pub output: &'a mut dyn FnMut(&str),
}

#[derive(Debug, Clone, Copy)]
pub enum End {
    Exited(i32),
    Signalled(i32),
    TimedOut,
    Cancelled,
}

pub struct Finished {
    pub end: End,
    pub tail: String,
    pub is_cut: bool,
}

pub fn run(spec: &Spec, dir: &Path, control: &mut Control) -> io::Result<Finished> {
    let (mut reader, writer) = io::pipe()?;
    let mut child = spawn(spec, dir, writer)?;
    let (sender, chunks) = mpsc::sync_channel(QUEUED_CHUNKS);
    // Never joined: a daemon that left the group can hold the pipe open for ever.
    std::thread::spawn(move || {
        let mut buffer = vec![0; CHUNK_BYTES];
        while let Ok(length @ 1..) = reader.read(&mut buffer)
            && sender.send(buffer[..length].to_vec()).is_ok()
        {}
    });
    let (timeout, cancel) = (control.timeout, control.cancel);
    let mut collector = Collector::new(spec, control.output);
    let end = std::thread::scope(|scope| {
        // On its own thread, so that the limit holds even while our own reader is stuck.
        let watcher = scope.spawn(|| watch(&mut child, timeout, cancel));
        let mut late_chunks = 0;
        while late_chunks < 4 * QUEUED_CHUNKS {
            let has_ended = watcher.is_finished();
            match chunks.recv_timeout(if has_ended { GRACE } else { 10 * POLL }) {
                Ok(chunk) => collector.push(&chunk),
                Err(RecvTimeoutError::Timeout) if !has_ended => {}
                Err(_) => break,
            }
            late_chunks += usize::from(has_ended);
        }
        watcher.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })?;
    let (tail, is_cut) = collector.finish();
    Ok(Finished { end, tail, is_cut })
}

fn spawn(spec: &Spec, dir: &Path, output: io::PipeWriter) -> io::Result<Child> {
    let (program, arguments) = spec.words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    // Systems differ on whether a relative program is found from our folder or the child's.
    let mut command = Command::new(if program.contains(['/', '\\']) { dir.join(program) } else { program.into() });
    command.args(arguments).current_dir(dir).env("PWD", dir).envs(&spec.env);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output).spawn()
}

fn watch(child: &mut Child, timeout: Duration, cancel: &AtomicBool) -> io::Result<End> {
    let started = Instant::now();
    let end = loop {
        match child.try_wait()? {
            Some(status) => break end_of(status),
            None if cancel.load(Ordering::Relaxed) => break End::Cancelled,
            None if started.elapsed() >= timeout => break End::TimedOut,
            None => std::thread::sleep(POLL),
        }
    };
    // Also after a normal exit, so that nothing it started outlives the limit.
    end_group(child, false);
    let asked = Instant::now();
    while child.try_wait()?.is_none() && asked.elapsed() < GRACE {
        std::thread::sleep(POLL);
    }
    end_group(child, true);
    child.wait().map(|_| end)
}

fn end_of(status: ExitStatus) -> End {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return End::Signalled(signal);
    }
    End::Exited(status.code().unwrap_or(1))
}

/// It fails only when the group is already gone.
#[cfg(unix)]
fn end_group(child: &Child, by_force: bool) {
    use rustix::process::{Pid, Signal, kill_process_group};
    let _ = kill_process_group(Pid::from_child(child), if by_force { Signal::KILL } else { Signal::TERM });
}

#[cfg(not(unix))]
fn end_group(child: &mut Child, by_force: bool) {
    if by_force {
        let _ = child.kill();
    } else if matches!(child.try_wait(), Ok(None)) {
        let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &child.id().to_string()]).output();
    }
}
