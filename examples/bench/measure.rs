//! Runs a program in a scratch home folder, and times it.

use crate::Result;
use crate::history::History;
use crate::terminal::Terminal;
use portable_pty::CommandBuilder;
use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use wait4::Wait4;

pub struct Sample {
    time: Duration,
    peak_bytes: Option<u64>,
}

impl Sample {
    pub fn of_time(time: Duration) -> Self {
        Self { time, peak_bytes: None }
    }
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

    /// Runs a command that prints JSON. A finding makes the exit status 1, so the JSON shows that the work was done.
    pub fn run(&self, arguments: &[&str]) -> Result<Ran> {
        let ran = self.run_for_text(arguments)?;
        serde_json::from_slice::<serde::de::IgnoredAny>(&ran.output)?;
        Ok(ran)
    }

    pub fn run_for_text(&self, arguments: &[&str]) -> Result<Ran> {
        let mut command = Command::new(&self.path);
        command.args(arguments).current_dir(self.home()).env_clear().envs(self.environment());
        let (start, mut output) = (Instant::now(), Vec::new());
        let mut child = command.stdin(Stdio::null()).stdout(Stdio::piped()).spawn()?;
        child.stdout.take().ok_or("no output")?.read_to_end(&mut output)?;
        let ended = child.wait4()?;
        let sample = Sample { time: start.elapsed(), peak_bytes: Some(ended.rusage.maxrss) };
        if !matches!(ended.status.code(), Some(0 | 1)) {
            return Err(format!("{} {} failed ({})", self.path.display(), arguments.join(" "), ended.status).into());
        }
        Ok(Ran { sample, output })
    }

    pub fn browse(&self) -> Result<Terminal> {
        let mut command = CommandBuilder::new(&self.path);
        command.cwd(self.home());
        command.env_clear();
        self.environment().into_iter().for_each(|(name, value)| command.env(name, value));
        Terminal::start(command)
    }
}
