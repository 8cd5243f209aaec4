//! The real binary on a terminal that a test can type on and read.

use crate::support::Sandbox;
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};
use std::io::{Read, Write};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

/// Shorter than the browser's slow rescan, so that only a watch can meet it.
const DEADLINE: Duration = Duration::from_secs(40);
const FRAME_END: &[u8] = b"\x1b[?2026l";
pub const ESC: &str = "\x1b";

pub struct Screen {
    child: Box<dyn Child + Send + Sync>,
    pub pty: Box<dyn MasterPty + Send>,
    keys: Box<dyn Write + Send>,
    chunks: Receiver<Vec<u8>>,
    pub parser: vt100::Parser,
    /// All that the program wrote.
    pub raw: Vec<u8>,
}

fn size((cols, rows): (u16, u16)) -> PtySize {
    PtySize { rows, cols, ..PtySize::default() }
}

fn parser((cols, rows): (u16, u16)) -> vt100::Parser {
    vt100::Parser::new(rows.try_into().unwrap(), cols.try_into().unwrap(), 0)
}

impl Screen {
    /// At 120x36, once every session is read.
    pub fn open(sandbox: &Sandbox) -> Self {
        let mut screen = Self::start(sandbox, (120, 36), &[], &[]);
        screen.see("● watching");
        screen
    }

    pub fn start(sandbox: &Sandbox, (cols, rows): (u16, u16), arguments: &[&str], variables: &[(&str, &str)]) -> Self {
        let pty = native_pty_system().openpty(size((cols, rows))).unwrap();
        let mut command = CommandBuilder::new(env!("CARGO_BIN_EXE_sayso"));
        command.args(arguments);
        command.cwd(&sandbox.project);
        command.env_clear();
        sandbox.environment().into_iter().for_each(|(name, value)| command.env(name, value));
        variables.iter().for_each(|(name, value)| command.env(name, value));
        let child = pty.slave.spawn_command(command).unwrap();
        let (mut reader, (sender, chunks)) = (pty.master.try_clone_reader().unwrap(), channel());
        std::thread::spawn(move || {
            let mut buffer = [0; 1 << 14];
            while let Ok(length @ 1..) = reader.read(&mut buffer)
                && sender.send(buffer[..length].to_vec()).is_ok()
            {}
        });
        let (keys, parser) = (pty.master.take_writer().unwrap(), parser((cols, rows)));
        let mut screen = Self { child, pty: pty.master, keys, chunks, parser, raw: Vec::new() };
        screen.until("a first frame", |screen| screen.text().contains("sayso"));
        screen
    }

    pub fn text(&self) -> String {
        let screen = self.parser.screen();
        screen.rows(0, screen.size().1.get()).map(|row| format!("{}\n", row.trim_end())).collect()
    }

    pub fn printed(&self) -> String {
        String::from_utf8_lossy(&self.raw).into_owned()
    }

    /// Gives false once the program has closed the terminal.
    fn read(&mut self, deadline: Instant) -> bool {
        let chunk = self.chunks.recv_timeout(deadline.saturating_duration_since(Instant::now()));
        chunk.inspect(|chunk| self.parser.process(chunk)).map(|chunk| self.raw.extend(chunk)).is_ok()
    }

    /// Only whole frames are looked at, and none in which the panes are still the last session's.
    pub fn until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) -> &mut Self {
        let deadline = Instant::now() + DEADLINE;
        while !(self.raw.ends_with(FRAME_END) && !self.text().contains("reading…") && holds(self)) {
            assert!(self.read(deadline), "waited in vain for {what}:\n{}", self.text());
        }
        self
    }

    pub fn see(&mut self, text: &str) -> &mut Self {
        self.until(text, |screen| screen.text().contains(text))
    }

    pub fn lose(&mut self, text: &str) -> &mut Self {
        self.until(&format!("the end of {text}"), |screen| !screen.text().contains(text))
    }

    /// The row of the selected session.
    pub fn selected(&self) -> String {
        self.text().lines().find(|line| line.starts_with("│▸")).unwrap_or_default().to_owned()
    }

    pub fn select(&mut self, text: &str) -> &mut Self {
        self.until(&format!("{text} to be selected"), |screen| screen.selected().contains(text))
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keys.write_all(keys.as_bytes()).and_then(|()| self.keys.flush()).unwrap();
        self
    }

    pub fn click(&mut self, text: &str) -> &mut Self {
        let shown = self.text();
        let (row, (before, _)) =
            shown.lines().enumerate().find_map(|(row, line)| Some((row, line.split_once(text)?))).unwrap();
        self.press(&format!("\x1b[<0;{};{}M", before.chars().count() + 1, row + 1))
    }

    /// The text of the last OSC 52.
    pub fn copied(&self) -> String {
        let digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        let printed = self.printed();
        let encoded = printed.rsplit_once("\x1b]52;c;").unwrap().1.chars().map_while(|digit| digits.find(digit));
        let bits: Vec<_> = encoded.flat_map(|value| (0..6).rev().map(move |bit| (value >> bit) as u8 & 1)).collect();
        let bytes = bits.chunks_exact(8).map(|byte| byte.iter().fold(0, |sum, bit| sum << 1 | bit));
        String::from_utf8(bytes.collect()).unwrap()
    }

    /// Whether the terminal is as a shell would want it.
    pub fn is_restored(&self) -> bool {
        let shown = self.parser.screen();
        let is_cooked = format!("{:?}", self.pty.get_termios().unwrap().local_flags).contains("ICANON");
        let takes_mouse = shown.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
        is_cooked && !takes_mouse && !shown.alternate_screen() && !shown.hide_cursor() && !shown.bracketed_paste()
    }

    /// For what does not show in a frame. `poke` is done before each look.
    pub fn poll(&mut self, what: &str, poke: impl Fn(&Self), holds: impl Fn(&Self) -> bool) -> &mut Self {
        let deadline = Instant::now() + DEADLINE;
        while !holds(self) {
            assert!(Instant::now() < deadline, "waited in vain for {what}");
            poke(self);
            while self.read(Instant::now() + Duration::from_millis(100)) {}
        }
        self
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.process_id().unwrap());
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub fn resize(&mut self, (cols, rows): (u16, u16)) -> &mut Self {
        self.parser = parser((cols, rows));
        self.pty.resize(size((cols, rows))).unwrap();
        self
    }

    /// Waits for the program to end, and gives its exit status.
    pub fn end(&mut self) -> u32 {
        let deadline = Instant::now() + DEADLINE;
        while self.read(deadline) {}
        assert!(Instant::now() < deadline, "it did not end:\n{}", self.text());
        self.child.wait().unwrap().exit_code()
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        if matches!(self.child.try_wait(), Ok(None)) {
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}
