//! Runs a program in a scratch home folder, and times it.

use crate::Result;
use crate::history::History;
use portable_pty::{CommandBuilder, PtySize};
use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use wait4::Wait4;

const FRAME_DEADLINE: Duration = Duration::from_secs(20);

pub struct Sample {
    time: Duration,
    peak_bytes: Option<u64>,
}

pub struct Ran {
    pub sample: Sample,
    pub output: Vec<u8>,
}

/// The median time and the highest peak of several samples.
pub struct Figure {
    pub time: Duration,
    peak_bytes: Option<u64>,
}

impl Figure {
    pub fn of(samples: &[Sample]) -> Self {
        let mut times: Vec<_> = samples.iter().map(|sample| sample.time).collect();
        times.sort();
        let time = (times[(times.len() - 1) / 2] + times[times.len() / 2]) / 2;
        Self { time, peak_bytes: samples.iter().filter_map(|sample| sample.peak_bytes).max() }
    }
}

impl std::fmt::Display for Figure {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{:.1} ms", self.time.as_secs_f64() * 1000.0)?;
        self.peak_bytes.map_or(Ok(()), |bytes| write!(out, ", {} MB", bytes / 1_000_000))
    }
}

pub struct Program {
    path: PathBuf,
    /// Both programs keep their caches under it. The history is linked into it.
    home: tempfile::TempDir,
}

impl Program {
    pub fn new(path: &Path, history: &History) -> Result<Self> {
        #[cfg(unix)]
        use std::os::unix::fs::symlink;
        #[cfg(windows)]
        use std::os::windows::fs::symlink_dir as symlink;

        let home = tempfile::tempdir()?;
        std::fs::create_dir(home.path().join(".claude"))?;
        symlink(&history.projects, home.path().join(".claude/projects"))?;
        Ok(Self { path: path.canonicalize().map_err(|error| format!("{}: {error}", path.display()))?, home })
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    fn sayso_home(&self) -> PathBuf {
        self.home().join("sayso")
    }

    /// Deletes sayso's cache and state.
    pub fn forget(&self) -> Result<()> {
        std::fs::create_dir_all(self.sayso_home())?;
        Ok(std::fs::remove_dir_all(self.sayso_home())?)
    }

    fn environment(&self) -> [(&str, OsString); 4] {
        let path = std::env::var_os("PATH").unwrap_or_default();
        [
            ("PATH", path),
            ("HOME", self.home().into()),
            ("SAYSO_HOME", self.sayso_home().into()),
            ("TERM", "xterm".into()),
        ]
    }

    pub fn run(&self, arguments: &[&str]) -> Result<Ran> {
        let mut command = Command::new(&self.path);
        command.args(arguments).current_dir(self.home()).env_clear().envs(self.environment());
        let (start, mut output) = (Instant::now(), Vec::new());
        let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn()?;
        child.stdout.take().ok_or("no output")?.read_to_end(&mut output)?;
        let ended = child.wait4()?;
        let sample = Sample { time: start.elapsed(), peak_bytes: Some(ended.rusage.maxrss) };
        // Both exit with 1 on a finding, so it is the JSON that shows that the work was done.
        if !matches!(ended.status.code(), Some(0 | 1))
            || serde_json::from_slice::<serde::de::IgnoredAny>(&output).is_err()
        {
            return Err(format!("{} {} failed ({})", self.path.display(), arguments.join(" "), ended.status).into());
        }
        Ok(Ran { sample, output })
    }

    /// From starting the browser in a terminal until one of `words` is on its screen.
    pub fn first_frame(&self, words: &[String]) -> Result<Sample> {
        let size = PtySize { rows: 36, cols: 120, ..PtySize::default() };
        let terminal = portable_pty::native_pty_system().openpty(size)?;
        let mut command = CommandBuilder::new(&self.path);
        command.cwd(self.home());
        command.env_clear();
        self.environment().into_iter().for_each(|(name, value)| command.env(name, value));
        let (mut reader, (sender, chunks)) = (terminal.master.try_clone_reader()?, mpsc::channel());
        std::thread::spawn(move || {
            let mut buffer = [0; 1 << 16];
            // Each chunk is timed as it arrives, so that our own drawing of it is not counted.
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                let _ = sender.send((Instant::now(), buffer[..count].to_vec()));
            }
        });
        let start = Instant::now();
        let mut child = terminal.slave.spawn_command(command)?;
        drop(terminal.slave);
        let mut screen = vt100::Parser::new(size.rows.try_into()?, size.cols.try_into()?, 0);
        let mut arrivals =
            std::iter::from_fn(|| chunks.recv_timeout(FRAME_DEADLINE.checked_sub(start.elapsed())?).ok());
        let shown = arrivals.find(|(_, bytes)| {
            screen.process(bytes);
            let contents = screen.screen().contents();
            words.iter().any(|word| contents.contains(word))
        });
        child.kill()?;
        child.wait()?;
        let (at, _) = shown.ok_or_else(|| format!("the browser showed no session: {}", screen.screen().contents()))?;
        Ok(Sample { time: at - start, peak_bytes: None })
    }
}
