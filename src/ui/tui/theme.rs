//! Colours that read on light and dark terminals. Signs and words carry the meaning without them.

use crate::host::config::Theme;
use crate::judge::audit::Status;
use crate::record::runs::Outcome;
use ratatui::buffer::Cell;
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

// The tints of a diff, as on a dark terminal. `Palette::adapt` makes them fit the one at hand.
pub const REMOVED_LINE: Style = PLAIN.bg(Color::Indexed(52));
pub const REMOVED_WORD: Style = BOLD.bg(Color::Indexed(124));
pub const ADDED_LINE: Style = PLAIN.bg(Color::Indexed(22));
pub const ADDED_WORD: Style = BOLD.bg(Color::Indexed(28));

const LIGHT_TINTS: [(Style, u8); 4] = [(REMOVED_LINE, 224), (REMOVED_WORD, 217), (ADDED_LINE, 194), (ADDED_WORD, 157)];
/// Each colour of text, on a dark tint and on a light one.
const TEXT_ON_TINTS: [(Style, u8, u8); 4] = [(AMBER, 222, 94), (ACCENT, 117, 25), (VIOLET, 219, 90), (TEAL, 123, 23)];
const PLAIN_ON_TINTS: (u8, u8) = (255, 234);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Palette {
    Dark,
    Light,
    Colourless,
}

impl Palette {
    pub fn from_env(theme: Option<Theme>) -> Self {
        let variable = |name| std::env::var(name).unwrap_or_default();
        // Some terminals give their text and background colours, as in `0;15`.
        let says_light = matches!(variable("COLORFGBG").rsplit(';').next(), Some("7" | "15"));
        match theme {
            _ if !variable("NO_COLOR").is_empty() => Self::Colourless,
            Some(Theme::Light) => Self::Light,
            None if says_light => Self::Light,
            Some(Theme::Dark) | None => Self::Dark,
        }
    }

    /// Text on a tint gets a colour of its own, so that it can be read even if the theme is the wrong one.
    pub fn adapt(self, cell: &mut Cell) {
        let light_tint = LIGHT_TINTS.iter().find(|(tint, _)| tint.bg == Some(cell.bg)).map(|(_, light)| *light);
        let text = || {
            let own = TEXT_ON_TINTS.iter().find(|(style, ..)| style.fg == Some(cell.fg));
            own.map_or(PLAIN_ON_TINTS, |&(_, on_dark, on_light)| (on_dark, on_light))
        };
        match (self, light_tint) {
            // Left to crossterm, NO_COLOR would take bold and reverse along with the colours.
            (Self::Colourless, _) => {
                if [REMOVED_WORD.bg, ADDED_WORD.bg].contains(&Some(cell.bg)) {
                    cell.modifier |= Modifier::REVERSED;
                }
                (cell.fg, cell.bg) = (Color::Reset, Color::Reset);
            }
            (Self::Dark, Some(_)) => cell.fg = Color::Indexed(text().0),
            (Self::Light, Some(tint)) => (cell.fg, cell.bg) = (Color::Indexed(text().1), Color::Indexed(tint)),
            (_, None) => {}
        }
    }
}

pub fn span(text: impl Into<String>, style: Style) -> Span<'static> {
    let mut text = text.into();
    // Half-width voicing marks are measured as no column and drawn as one. The combining ones take none.
    if text.contains(['\u{ff9e}', '\u{ff9f}']) {
        text = text.replace('\u{ff9e}', "\u{3099}").replace('\u{ff9f}', "\u{309a}");
    }
    Span::styled(text, style)
}

pub fn of_status(status: Status) -> (char, Style) {
    match status {
        Status::Caught => ('✗', RED.patch(BOLD)),
        Status::Failing => ('!', RED),
        Status::Suspicious => ('?', AMBER.patch(BOLD)),
        Status::Unverified => ('○', VIOLET),
        Status::Backed => ('✓', GREEN),
        Status::Quiet => ('·', FAINT),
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
