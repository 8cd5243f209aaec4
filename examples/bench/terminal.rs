//! The browser on a pseudo-terminal, with the time at which each frame arrives.

use crate::Result;
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize};
use std::io::{Read, Write};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

const SIZE: PtySize = PtySize { rows: 36, cols: 120, pixel_width: 0, pixel_height: 0 };
const DEADLINE: Duration = Duration::from_secs(120);
const FRAME_END: &[u8] = b"\x1b[?2026l";

pub struct Terminal {
    child: Box<dyn Child + Send + Sync>,
    _pty: Box<dyn MasterPty + Send>,
    keys: Box<dyn Write + Send>,
    chunks: Receiver<(Instant, Vec<u8>)>,
    screen: vt100::Parser,
    /// The start of the program, or else the last key.
    since: Instant,
}

impl Terminal {
    pub fn start(command: CommandBuilder) -> Result<Self> {
        let pty = portable_pty::native_pty_system().openpty(SIZE)?;
        let (mut reader, (sender, chunks)) = (pty.master.try_clone_reader()?, channel());
        std::thread::spawn(move || {
            let mut buffer = [0; 1 << 16];
            // Each chunk is timed as it arrives, so that our own drawing of it is not counted.
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                let _ = sender.send((Instant::now(), buffer[..count].to_vec()));
            }
        });
        let screen = vt100::Parser::new(SIZE.rows.try_into()?, SIZE.cols.try_into()?, 0);
        let (keys, since) = (pty.master.take_writer()?, Instant::now());
        Ok(Self { child: pty.slave.spawn_command(command)?, _pty: pty.master, keys, chunks, screen, since })
    }

    pub fn text(&self) -> String {
        self.screen.screen().contents()
    }

    pub fn press(&mut self, keys: &str) -> Result<()> {
        self.since = Instant::now();
        self.keys.write_all(keys.as_bytes())?;
        Ok(self.keys.flush()?)
    }

    /// From the start or the last key, until the next whole frame of which this holds.
    pub fn until(&mut self, holds: impl Fn(&str) -> bool) -> Result<Duration> {
        while let Ok((at, bytes)) = self.chunks.recv_timeout(DEADLINE.saturating_sub(self.since.elapsed())) {
            self.screen.process(&bytes);
            if bytes.ends_with(FRAME_END) && holds(&self.text()) {
                return Ok(at.saturating_duration_since(self.since));
            }
        }
        Err(format!("the browser never showed what was waited for:\n{}", self.text()).into())
    }

    pub fn see(&mut self, words: &str) -> Result<Duration> {
        self.until(|text| text.contains(words))
    }

    /// Takes in what is drawn for this long.
    pub fn rest(&mut self, time: Duration) {
        std::thread::sleep(time);
        self.chunks.try_iter().for_each(|(_, bytes)| self.screen.process(&bytes));
    }

    /// The processor time used so far, and the peak of memory in bytes. They are read from Linux's `/proc`.
    pub fn usage(&self) -> Result<(Duration, u64)> {
        const TICK: Duration = Duration::from_millis(10);
        // `utime` and `stime`, counted from the field after the program's name.
        const TIME_FIELDS: std::ops::Range<usize> = 11..13;
        let folder = format!("/proc/{}", self.child.process_id().ok_or("the browser has ended")?);
        let stat = std::fs::read_to_string(format!("{folder}/stat"))?;
        let fields: Vec<_> = stat.rsplit(')').next().unwrap_or_default().split_whitespace().collect();
        let ticks =
            fields[TIME_FIELDS].iter().map(|ticks| ticks.parse::<u32>()).sum::<std::result::Result<u32, _>>()?;
        let status = std::fs::read_to_string(format!("{folder}/status"))?;
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).ok_or("no peak of memory is known")?;
        Ok((TICK * ticks, peak.trim_end_matches("kB").trim().parse::<u64>()? * 1024))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
