//! Runs one command in a process group of its own, for a bounded time.

use super::Spec;
use super::family::Family;
use super::mark::Mark;
use std::io::{self, PipeReader, PipeWriter, Read};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);
const POLL: Duration = Duration::from_millis(10);
/// How long a command has to clean up after it is asked to end.
const GRACE: Duration = Duration::from_millis(500);
const CHUNK_BYTES: usize = 64 << 10;
const QUEUED_CHUNKS: usize = 16;
/// More than the queue and the pipe can hold. After the command's end, any more is a daemon's.
const MOST_LATE_CHUNKS: usize = 4 * QUEUED_CHUNKS;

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

/// `take` gets stdout and stderr together, as they come.
pub fn run(
    spec: &Spec,
    dir: &Path,
    timeout: Duration,
    cancel: &AtomicBool,
    mut take: impl FnMut(&[u8]),
) -> io::Result<End> {
    let (reader, writer) = io::pipe()?;
    let mark = Mark::unique();
    let mut child = spawn(spec, dir, mark, writer)?;
    let chunks = read_aside(reader);
    std::thread::scope(|scope| {
        // On its own thread, so that the limit holds even while `take` is stuck.
        let watcher = scope.spawn(|| watch(&mut child, mark, timeout, cancel));
        while !watcher.is_finished() {
            match chunks.recv_timeout(10 * POLL) {
                Ok(chunk) => take(&chunk),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        std::iter::from_fn(|| chunks.recv_timeout(GRACE).ok()).take(MOST_LATE_CHUNKS).for_each(|chunk| take(&chunk));
        watcher.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn spawn(spec: &Spec, dir: &Path, mark: Mark, output: PipeWriter) -> io::Result<Child> {
    let (program, arguments) = spec.words.split_first().ok_or(io::ErrorKind::InvalidInput)?;
    // Systems differ on whether a relative program is found from our folder or the child's.
    let mut command = Command::new(if program.contains(['/', '\\']) { dir.join(program) } else { program.into() });
    command.args(arguments).current_dir(dir).env("PWD", dir).envs(&spec.env);
    mark.put_on(&mut command);
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output).spawn()
}

/// The thread is never joined: a daemon that the command left can hold the pipe open for ever.
fn read_aside(mut pipe: PipeReader) -> Receiver<Vec<u8>> {
    let (sender, chunks) = mpsc::sync_channel(QUEUED_CHUNKS);
    std::thread::spawn(move || {
        let mut buffer = vec![0; CHUNK_BYTES];
        while let Ok(length @ 1..) = pipe.read(&mut buffer)
            && sender.send(buffer[..length].to_vec()).is_ok()
        {}
    });
    chunks
}

fn watch(child: &mut Child, mark: Mark, timeout: Duration, cancel: &AtomicBool) -> io::Result<End> {
    let started = Instant::now();
    let end = loop {
        match child.try_wait()? {
            Some(status) => break end_of(status),
            None if cancel.load(Ordering::Relaxed) => break End::Cancelled,
            None if started.elapsed() >= timeout => break End::TimedOut,
            None => std::thread::sleep(POLL),
        }
    };
    // A command that ends by itself may mean to leave a daemon, such as a build server, outside its group.
    if matches!(end, End::Cancelled | End::TimedOut) {
        stop_family(child, mark)?;
    }
    kill_group(child);
    child.wait().map(|_| end)
}

/// Asks, waits a moment, and then forces.
fn stop_family(child: &mut Child, mark: Mark) -> io::Result<()> {
    let mut family = Family::new(child.id(), mark);
    family.ask_to_end();
    let asked = Instant::now();
    while child.try_wait()?.is_none() && asked.elapsed() < GRACE {
        std::thread::sleep(POLL);
    }
    family.kill();
    Ok(())
}

fn end_of(status: ExitStatus) -> End {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return End::Signalled(signal);
    }
    End::Exited(status.code().unwrap_or(1))
}

/// It fails only when the group is already gone.
fn kill_group(child: &mut Child) {
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(rustix::process::Pid::from_child(child), rustix::process::Signal::KILL);
    let _ = child.kill();
}
