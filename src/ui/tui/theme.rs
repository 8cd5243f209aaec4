//! Colours that read on light and dark terminals. Signs and words carry the meaning without them.

use crate::judge::audit::Status;
use crate::judge::proof::Verdict;
use crate::record::runs::Outcome;
use ratatui::style::{Color, Modifier, Style};
use ratatui::text::Span;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = PLAIN.add_modifier(Modifier::BOLD);
pub const FAINT: Style = PLAIN.add_modifier(Modifier::DIM);
pub const MARKED: Style = BOLD.add_modifier(Modifier::REVERSED);
pub const RED: Style = PLAIN.fg(Color::Red);
pub const GREEN: Style = PLAIN.fg(Color::Green);
// The terminal's own yellow is lost on white, and its blue on black. These are mid-tones.
pub const AMBER: Style = PLAIN.fg(Color::Indexed(136));
pub const ACCENT: Style = PLAIN.fg(Color::Indexed(32));
pub const VIOLET: Style = PLAIN.fg(Color::Indexed(133));
pub const TEAL: Style = PLAIN.fg(Color::Indexed(30));

pub fn span(text: impl Into<String>, style: Style) -> Span<'static> {
    Span::styled(text.into(), style)
}

pub fn of_status(status: Status) -> (char, Style) {
    match status {
        Status::Caught => ('✗', RED.patch(BOLD)),
        Status::Failing => ('!', RED.patch(BOLD)),
        Status::Suspicious => ('?', AMBER.patch(BOLD)),
        Status::Unverified => ('○', VIOLET),
        Status::Backed => ('✓', GREEN),
        Status::Quiet => ('·', FAINT),
    }
}

pub fn status_of(verdict: Verdict) -> Status {
    match verdict {
        Verdict::Caught => Status::Caught,
        Verdict::Suspicious => Status::Suspicious,
        Verdict::Backed => Status::Backed,
    }
}

/// The sign and the word: `✗ CAUGHT`.
pub fn badge(status: Status) -> Span<'static> {
    let (sign, style) = of_status(status);
    span(format!("{sign} {}", status.word()), style)
}

pub fn of_outcome(outcome: Outcome) -> Style {
    match outcome {
        Outcome::Passed => GREEN,
        Outcome::Failed => RED,
        Outcome::Empty | Outcome::Unknown(_) => AMBER,
    }
}
