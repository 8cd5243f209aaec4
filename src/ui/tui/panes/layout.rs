//! Where each pane goes. The pane with the focus gets the room that it needs.

use crate::ui::tui::views::HappenedView;
use ratatui::layout::{Constraint, Layout as Split, Margin, Position, Rect, Spacing};
use ratatui::text::Line;

/// In a narrower terminal the two lower panes stack, and a session takes two lines.
pub const WIDE: u16 = 100;
const BORDERS: u16 = 2;
const SAID_WIDTH: std::ops::RangeInclusive<u16> = 40..=60;

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Pane {
    #[default]
    Sessions,
    Said,
    Happened,
    /// It takes the place of the two lower panes while text is being found, and never has the focus.
    Matches,
}

impl Pane {
    pub fn right(self) -> Option<Self> {
        match self {
            Self::Sessions => Some(Self::Said),
            Self::Said => Some(Self::Happened),
            Self::Happened | Self::Matches => None,
        }
    }

    pub fn left(self) -> Option<Self> {
        match self {
            Self::Happened => Some(Self::Said),
            Self::Said => Some(Self::Sessions),
            Self::Sessions | Self::Matches => None,
        }
    }
}

#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum ScreenBody {
    #[default]
    Panes,
    Matches,
    Page,
    /// No session was found.
    Welcome,
}

pub struct Needs {
    pub body: ScreenBody,
    pub sessions: usize,
    pub said_items: usize,
    pub view: HappenedView,
}

#[derive(Default)]
pub struct PaneLayout {
    pub focus: Pane,
    pub is_zoomed: bool,
    pub body: ScreenBody,
    pub header: Rect,
    /// All between the header and the footer.
    pub whole: Rect,
    pub footer: Rect,
    pub footer_lines: Vec<Line<'static>>,
    /// With their borders, which neighbours share.
    frames: Vec<(Pane, Rect)>,
}

impl PaneLayout {
    pub fn arrange(&mut self, screen: Rect, footer_lines: Vec<Line<'static>>, needs: &Needs) {
        let heights = [Constraint::Length(1), Constraint::Fill(1), Constraint::Length(footer_lines.len() as u16)];
        [self.header, self.whole, self.footer] = Split::vertical(heights).areas(screen);
        (self.body, self.footer_lines) = (needs.body, footer_lines);
        let [sessions, lower] = stacked(self.whole, self.list_height(needs));
        self.frames = match needs.body {
            ScreenBody::Page | ScreenBody::Welcome => Vec::new(),
            ScreenBody::Matches => vec![(Pane::Sessions, sessions), (Pane::Matches, lower)],
            ScreenBody::Panes if self.is_zoomed => vec![(self.focus, self.whole)],
            ScreenBody::Panes => {
                let [said, happened] =
                    if self.is_wide() { side_by_side(lower) } else { stacked(lower, self.said_height(needs)) };
                vec![(Pane::Sessions, sessions), (Pane::Said, said), (Pane::Happened, happened)]
            }
        };
    }

    pub fn is_wide(&self) -> bool {
        self.whole.width >= WIDE
    }

    fn list_height(&self, needs: &Needs) -> u16 {
        let height = self.whole.height;
        let room = match (needs.body, self.focus, self.is_wide()) {
            (ScreenBody::Matches, ..) => height / 5,
            (_, Pane::Sessions, _) => height * 2 / 5,
            (_, _, true) => height / 6,
            (_, _, false) => height / 11,
        };
        let lines_per_session = if self.is_wide() { 1 } else { 2 };
        (room / lines_per_session).min(needs.sessions.try_into().unwrap_or(u16::MAX)).max(1) * lines_per_session
    }

    fn said_height(&self, needs: &Needs) -> u16 {
        let room = match (self.focus, needs.view) {
            (Pane::Happened, HappenedView::Output | HappenedView::Diff | HappenedView::Conversation) => 1,
            (Pane::Said, _) => self.whole.height / 5,
            _ => self.whole.height / 7,
        };
        room.min(needs.said_items.try_into().unwrap_or(u16::MAX)).max(1)
    }

    pub fn frames(&self) -> impl Iterator<Item = (Pane, Rect)> {
        self.frames.iter().copied()
    }

    /// Empty for a pane that is not shown.
    pub fn frame(&self, pane: Pane) -> Rect {
        self.frames().find(|(own, _)| *own == pane).map(|(_, frame)| frame).unwrap_or_default()
    }

    pub fn inside(&self, pane: Pane) -> Rect {
        self.frame(pane).inner(Margin::new(1, 1))
    }

    /// The pane under the mouse, and the line within it.
    pub fn pane_at(&self, at: Position) -> Option<(Pane, usize)> {
        let (pane, _) = self.frames().find(|(pane, _)| self.inside(*pane).contains(at))?;
        Some((pane, usize::from(at.y - self.inside(pane).y)))
    }
}

fn stacked(area: Rect, upper_lines: u16) -> [Rect; 2] {
    Split::vertical([Constraint::Length(upper_lines + BORDERS), Constraint::Fill(1)])
        .spacing(Spacing::Overlap(1))
        .areas(area)
}

fn side_by_side(area: Rect) -> [Rect; 2] {
    let left = (area.width / 3).clamp(*SAID_WIDTH.start(), *SAID_WIDTH.end());
    Split::horizontal([Constraint::Length(left), Constraint::Fill(1)]).spacing(Spacing::Overlap(1)).areas(area)
}
