//! Owns the terminal, and gives it back however the browser ends.

use super::Message;
use crossterm::event::{self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture};
use crossterm::terminal::{self, BeginSynchronizedUpdate, EndSynchronizedUpdate};
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, queue};
use ratatui::backend::CrosstermBackend;
use ratatui::buffer::Buffer;
use ratatui::style::Color;
use std::io::{self, BufWriter, Stdout, stdout};
use std::sync::mpsc::{Sender, channel};
use std::time::Duration;

pub struct Terminal {
    screen: ratatui::Terminal<CrosstermBackend<BufWriter<Stdout>>>,
    has_colour: bool,
    /// The reader waits for this after each batch, so that it never takes keys meant for the editor.
    read_on: Sender<()>,
    pub is_reader_held: bool,
}

fn enter() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    execute!(stdout(), EnterAlternateScreen, EnableMouseCapture, EnableBracketedPaste, cursor::Hide)
}

fn leave() {
    let _ = execute!(stdout(), EndSynchronizedUpdate, DisableBracketedPaste, DisableMouseCapture);
    let _ = execute!(stdout(), LeaveAlternateScreen, cursor::Show);
    let _ = terminal::disable_raw_mode();
}

impl Terminal {
    pub fn open(messages: &Sender<Message>) -> io::Result<Self> {
        let (report, own_thread, panics) = (std::panic::take_hook(), std::thread::current().id(), messages.clone());
        std::panic::set_hook(Box::new(move |panic| {
            if std::thread::current().id() == own_thread {
                leave();
                report(panic);
            } else {
                let place = panic.location().map(ToString::to_string).unwrap_or_default();
                let _ = panics.send(Message::Trouble(format!("A background task failed at {place}, a bug in sayso.")));
            }
        }));
        #[cfg(unix)]
        {
            use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
            let (mut signals, messages) =
                (signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGTERM])?, messages.clone());
            let message = |signal| {
                if signal == SIGINT { Message::Interrupted(std::time::Instant::now()) } else { Message::Ended }
            };
            std::thread::spawn(move || signals.forever().try_for_each(|signal| messages.send(message(signal)).ok()));
        }
        let (read_on, may_read) = channel();
        let terminal = Self {
            screen: ratatui::Terminal::new(CrosstermBackend::new(BufWriter::with_capacity(1 << 16, stdout())))?,
            has_colour: std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
            read_on,
            is_reader_held: false,
        };
        enter()?;
        let messages = messages.clone();
        std::thread::spawn(move || {
            while messages.send(read_batch().map_or(Message::Ended, Message::Input)).is_ok() && may_read.recv().is_ok()
            {
            }
        });
        Ok(terminal)
    }

    pub fn read_on(&mut self) {
        if std::mem::take(&mut self.is_reader_held) {
            let _ = self.read_on.send(());
        }
    }

    pub fn draw(&mut self, draw: impl FnOnce(&mut Buffer)) -> io::Result<()> {
        queue!(self.screen.backend_mut(), BeginSynchronizedUpdate)?;
        self.screen.draw(|frame| {
            draw(frame.buffer_mut());
            // Left to crossterm, NO_COLOR would take bold and reverse along with the colours.
            if !self.has_colour {
                frame.buffer_mut().content.iter_mut().for_each(|cell| cell.fg = Color::Reset);
            }
        })?;
        execute!(self.screen.backend_mut(), EndSynchronizedUpdate)
    }

    /// Lends the terminal to another program.
    pub fn lend<T>(&mut self, work: impl FnOnce() -> T) -> io::Result<T> {
        leave();
        let result = work();
        enter()?;
        let size = self.screen.size()?;
        self.screen.resize(size.into())?;
        Ok(result)
    }

    /// By OSC 52, so that it works over SSH.
    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        execute!(self.screen.backend_mut(), crossterm::clipboard::CopyToClipboard::to_clipboard_from(text))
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

fn read_batch() -> io::Result<Vec<event::Event>> {
    let mut events = vec![event::read()?];
    while events.len() < 256 && event::poll(Duration::ZERO)? {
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
            let _terminal = Terminal::open(&messages).unwrap();
            let _ = std::thread::spawn(|| panic!("in a worker")).join();
            assert!(inbox.try_iter().any(|message| matches!(message, Message::Trouble(_))));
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
