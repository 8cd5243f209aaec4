//! Owns the terminal, and gives it back however the browser ends or is suspended.

#[cfg(unix)]
mod rescue;
#[cfg(unix)]
pub mod signals;

use super::Message;
use super::theme::Palette;
use crate::base::text::safe;
use crossterm::event::{self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture};
use crossterm::terminal::{self, BeginSynchronizedUpdate, EndSynchronizedUpdate};
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, queue};
use ratatui::backend::CrosstermBackend;
use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use std::io::{self, BufWriter, Stdout, stdout};
use std::mem::ManuallyDrop;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

/// A held key or a paste is taken in batches of at most this many events.
const MAX_BATCH: usize = 256;
const FRAME_BYTES: usize = 64 << 10;

pub struct Terminal {
    /// Its own `drop` prints if the terminal is gone, and that panics.
    screen: ManuallyDrop<ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>>,
    palette: Palette,
    /// The reader waits for this after each batch, so that it never takes keys meant for the editor.
    read_on: Sender<()>,
    is_reader_held: bool,
    is_lent: Arc<AtomicBool>,
}

fn enter() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    #[cfg(unix)]
    rescue::set_held(true);
    execute!(stdout(), EnterAlternateScreen, EnableMouseCapture, EnableBracketedPaste, cursor::Hide)
}

fn leave() {
    leave_screen(&mut stdout());
    let _ = terminal::disable_raw_mode();
    #[cfg(unix)]
    rescue::set_held(false);
}

fn leave_screen(out: &mut impl io::Write) {
    let _ = execute!(out, EndSynchronizedUpdate, DisableBracketedPaste, DisableMouseCapture);
    let _ = execute!(out, LeaveAlternateScreen, cursor::Show);
}

impl Terminal {
    pub fn open(palette: Palette, messages: &Sender<Message>) -> io::Result<Self> {
        catch_panics(messages.clone());
        let is_lent = Arc::new(AtomicBool::new(false));
        #[cfg(unix)]
        {
            let mut leaving = Vec::new();
            leave_screen(&mut leaving);
            rescue::prepare(leaving)?;
            signals::listen(messages.clone(), is_lent.clone())?;
        }
        let (read_on, may_read) = channel();
        let screen = ratatui::Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(FRAME_BYTES, stdout())))?;
        let terminal = Self { screen: ManuallyDrop::new(screen), palette, read_on, is_reader_held: false, is_lent };
        enter()?;
        let messages = messages.clone();
        std::thread::spawn(move || {
            while messages.send(read_batch().map_or(Message::Ended, Message::Input)).is_ok() && may_read.recv().is_ok()
            {
            }
        });
        Ok(terminal)
    }

    /// The reader has sent a batch, and now waits for `read_on`.
    pub fn note_batch(&mut self) {
        self.is_reader_held = true;
    }

    pub fn read_on(&mut self) {
        if std::mem::take(&mut self.is_reader_held) {
            let _ = self.read_on.send(());
        }
    }

    pub fn area(&mut self) -> io::Result<Rect> {
        self.screen.autoresize()?;
        Ok(self.screen.get_frame().area())
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        queue!(self.screen.backend_mut(), BeginSynchronizedUpdate)?;
        let palette = self.palette;
        self.screen.draw(|frame| {
            draw(frame.buffer_mut());
            frame.buffer_mut().content.iter_mut().for_each(|cell| palette.adapt(cell));
        })?;
        execute!(self.screen.backend_mut(), EndSynchronizedUpdate)
    }

    /// Lends the terminal to another program, and takes it back whatever that did to it.
    pub fn lend<T>(&mut self, work: impl FnOnce() -> T) -> io::Result<T> {
        self.is_lent.store(true, Ordering::SeqCst);
        leave();
        let result = work();
        enter()?;
        self.is_lent.store(false, Ordering::SeqCst);
        let size = self.screen.size()?;
        self.screen.resize(size.into())?;
        Ok(result)
    }

    /// By OSC 52, so that it works over SSH.
    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        execute!(self.screen.backend_mut(), crossterm::clipboard::CopyToClipboard::to_clipboard_from(safe(text)))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        // After a panic the hook has done it, and leaving twice would move the cursor over the message.
        if !std::thread::panicking() {
            leave();
        }
    }
}

/// The browser's own panic gives the terminal back first. A worker's is told, and prints nothing.
fn catch_panics(messages: Sender<Message>) {
    let (report, own_thread) = (std::panic::take_hook(), std::thread::current().id());
    std::panic::set_hook(Box::new(move |panic| {
        if std::thread::current().id() == own_thread {
            leave();
            report(panic);
        } else {
            let _ = messages.send(Message::Panicked(panic.location().map(ToString::to_string).unwrap_or_default()));
        }
    }));
}

fn read_batch() -> io::Result<Vec<event::Event>> {
    let mut events = vec![event::read()?];
    while events.len() < MAX_BATCH && event::poll(Duration::ZERO)? {
        events.push(event::read()?);
    }
    Ok(events)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;
    use std::io::Read;

    const IS_CHILD: &str = "SAYSO_TEST_PANICS";

    /// It runs itself again on a terminal of its own, and panics there.
    #[test]
    fn a_panic_restores_the_terminal_and_a_worker_s_panic_prints_nothing() {
        if std::env::var_os(IS_CHILD).is_some() {
            let (messages, inbox) = channel();
            let _terminal = Terminal::open(Palette::Dark, &messages).unwrap();
            let _ = std::thread::spawn(|| panic!("in a worker")).join();
            assert!(inbox.try_iter().any(|message| matches!(message, Message::Panicked(_))));
            panic!("in the browser");
        }
        let pty = portable_pty::native_pty_system().openpty(portable_pty::PtySize::default()).unwrap();
        let modes = pty.master.get_termios();
        let mut command = portable_pty::CommandBuilder::new(std::env::current_exe().unwrap());
        command.args(["--nocapture", "a_panic_restores_the_terminal"]);
        command.env(IS_CHILD, "1");
        command.env("RUST_BACKTRACE", "0");
        let mut child = pty.slave.spawn_command(command).unwrap();
        drop(pty.slave);
        let mut printed = Vec::new();
        let _ = pty.master.try_clone_reader().unwrap().read_to_end(&mut printed);
        child.wait().unwrap();

        let printed = String::from_utf8_lossy(&printed);
        let (before, after) = printed.split_once("\x1b[?1049l").unwrap();
        assert!(before.contains("\x1b[?1049h") && after.contains("in the browser"), "{printed:?}");
        assert!(!printed.contains("in a worker"), "{printed:?}");
        assert_eq!(pty.master.get_termios(), modes);
    }
}
