//! Going through the open findings, the worst first.

use crate::ui::messages::t;
use crate::ui::tui::app::{Aim, App};
use crate::ui::tui::marks::MarksState;
use crate::ui::tui::pager::Direction;
use crate::ui::tui::panes::Pane;
use crate::ui::tui::sessions::Stop;
use rustc_hash::FxHashMap;

impl App {
    /// While sessions are being read, a jump waits until it has somewhere to go, and a while for a worse finding.
    pub(super) fn can_jump(&self) -> bool {
        let sessions = &self.list.sessions;
        let is_all_known = sessions.is_all_read() && self.decided.state != MarksState::NotReadYet;
        let is_under_way = self.current_stop().is_some() || self.waiting.time_left().is_none();
        is_all_known || (is_under_way && sessions.stops.iter().any(|stop| stop.is_open))
    }

    /// The place in the queue of the finding that the user has gone to.
    pub fn current_stop(&self) -> Option<usize> {
        let id = match self.said.aim {
            Some(Aim::Finding(id)) => id,
            _ => self.loaded().filter(|open| open.is_picked)?.finding_or_note()?.id,
        };
        self.list.sessions.stops.iter().position(|stop| stop.id == id)
    }

    /// The next open finding, and whether the way to it leads round the end of the queue.
    fn next_stop(&self, direction: Direction) -> Option<(Stop, bool)> {
        let stops = &self.list.sessions.stops;
        let is_open = |stop: &&Stop| stop.is_open;
        let from_the_end = match direction {
            Direction::Forward => stops.iter().find(is_open)?,
            Direction::Backward => stops.iter().rfind(is_open)?,
        };
        let Some(current) = self.current_stop() else {
            // In a session that the user has gone to, its own findings come first.
            let row = self.list.sessions.position().filter(|_| self.list.is_picked);
            let own = stops.iter().filter(is_open).find(|stop| Some(stop.row) == row);
            return Some((*self.stop_beyond_muted(direction).or(own).unwrap_or(from_the_end), false));
        };
        let next = match direction {
            Direction::Forward => stops[current + 1..].iter().find(is_open),
            Direction::Backward => stops[..current].iter().rfind(is_open),
        };
        Some((*next.unwrap_or(from_the_end), next.is_none()))
    }

    /// A finding that was just muted has left the queue, and the way goes on from where it stood.
    fn stop_beyond_muted(&self, direction: Direction) -> Option<&Stop> {
        let (muted, queue) = (self.loaded()?.finding_or_note()?.id, &self.list.queue_before_muting);
        let place = queue.iter().position(|id| *id == muted)?;
        let open = self.list.sessions.stops.iter().filter(|stop| stop.is_open);
        let open: FxHashMap<_, _> = open.map(|stop| (stop.id, stop)).collect();
        match direction {
            Direction::Forward => queue[place..].iter().find_map(|id| open.get(id).copied()),
            Direction::Backward => queue[..place].iter().rev().find_map(|id| open.get(id).copied()),
        }
    }

    pub(super) fn jump(&mut self, direction: Direction) {
        let Some((stop, wraps)) = self.next_stop(direction) else { return self.status.tell(t!("tui-no-open-finding")) };
        if self.loaded().is_some_and(|open| open.is_picked) {
            self.note_acted();
        }
        self.select_session(stop.row);
        self.aim_at(Aim::Finding(stop.id));
        self.happened.keep_to_item();
        self.layout.focus = if self.layout.is_zoomed { Pane::Happened } else { Pane::Said };
        if wraps {
            self.status.tell(t!(if direction == Direction::Forward {
                "tui-round-to-first"
            } else {
                "tui-round-to-last"
            }));
        }
    }
}
