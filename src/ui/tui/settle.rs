//! The actions that settle findings: jumping, dismissing, ignoring, reviewing and taking things elsewhere.

use super::app::{App, Change, Effect, Pane};
use super::open::Open;
use super::sessions::{Listed, Stop, reviewed_items};
use crate::base::text::{one_line, safe};
use crate::host::keys::Action;
use crate::ui::report::markdown;
use std::time::Duration;

/// A session that was on screen this long has been looked at, not just scrolled past.
const GLANCE: Duration = Duration::from_millis(1000);

pub const PATIENCE: Duration = Duration::from_millis(400);

impl App {
    pub fn act_on_item(&mut self, action: Action) {
        match action {
            Action::Next | Action::Previous => self.jump(action == Action::Next),
            Action::Undo => self.take_back(),
            Action::Verify if self.is_verifying() => self.toggle_page(super::app::Page::Verify),
            Action::Reviewed => self.toggle_review(),
            Action::ShowDismissed => {
                self.shows_dismissed = !self.shows_dismissed;
                let restore =
                    format!("Dismissed findings are shown; {} restores one.", self.keys.name(Action::Dismiss));
                self.tell(if self.shows_dismissed { &restore } else { "Dismissed findings are hidden." });
            }
            _ => match self.loaded().ok_or("No session is open.").and_then(|open| self.effect_of(action, open)) {
                Ok(effect) => {
                    self.effects.push(effect);
                    self.follows_top = false;
                    self.note_review(true);
                }
                Err(why) => self.tell(why),
            },
        }
    }

    fn effect_of(&self, action: Action, open: &Open) -> Result<Effect, &'static str> {
        let session = &open.audit.ledger.session;
        let change = |change| Effect::Change { change, is_undo: false };
        Ok(match action {
            Action::Dismiss => {
                let finding = open.finding().ok_or("Only a finding can be dismissed.")?.id;
                let dismissed = !self.marks.dismissed.contains(&finding);
                change(Change::Dismissal { session: open.key.clone(), finding, dismissed })
            }
            Action::Ignore => {
                let ending = open.stale_ending().ok_or("Only a stale claim's file type can be ignored.")?;
                let project = Some(session.cwd.clone()).filter(|cwd| !cwd.is_empty());
                change(Change::Ignoring {
                    project: project.ok_or("This session names no project.")?,
                    ending,
                    ignored: true,
                })
            }
            Action::Verify => Effect::Verify,
            Action::Edit => {
                let (file, line) = open.place().ok_or("This item is about no file.")?;
                Effect::Edit { root: session.cwd.clone(), file, line }
            }
            Action::CopyResume => {
                let words = session.resume.as_ref().ok_or("This session's client has no command to resume it.")?;
                let quoted = |words: Vec<&str>| {
                    shlex::try_join(words.iter().map(|word| safe(word)).collect::<Vec<_>>().iter().map(String::as_str))
                };
                let enter = (!session.cwd.is_empty()).then(|| quoted(vec!["cd", &session.cwd]));
                let steps = enter.into_iter().chain([quoted(words.iter().map(String::as_str).collect())]);
                Effect::Copy { text: steps.flatten().collect::<Vec<_>>().join(" && "), what: "the command to resume" }
            }
            _ => match (open.finding(), open.item().and_then(|item| open.claim_of(item))) {
                (Some(finding), _) => {
                    Effect::Copy { text: markdown::finding(&open.audit, finding), what: "the finding" }
                }
                (_, Some(claim)) => Effect::Copy { text: markdown::claim(&open.audit, claim), what: "the claim" },
                _ => Effect::Copy { text: markdown::session(&open.audit, &self.marks.dismissed), what: "the session" },
            },
        })
    }

    /// A change has been saved.
    pub fn on_changed(&mut self, change: Change, is_undo: bool) {
        let undo = if is_undo { String::new() } else { format!(" {} undoes that.", self.keys.name(Action::Undo)) };
        match &change {
            Change::Dismissal { session, finding, dismissed } => {
                match dismissed {
                    true => self.marks.dismissed.insert(*finding),
                    false => self.marks.dismissed.remove(finding),
                };
                let row = self.sessions.shown().position(|listed| listed.key == *session);
                if let Some(row) = row.filter(|_| is_undo) {
                    self.select_session(row);
                    self.aim_at(*finding);
                }
                self.tell(format!("{}.{undo}", if *dismissed { "Dismissed" } else { "Restored" }));
            }
            Change::Ignoring { project, ending, ignored } => {
                let (project, state) =
                    (one_line(crate::base::paths::name(project), 30), if *ignored { "no longer" } else { "again" });
                self.tell(format!(
                    "In {project}, *{ending} {state} makes a run stale (saved in the config file).{undo}"
                ));
                self.load();
            }
        }
        self.undo.extend((!is_undo).then_some(change));
        self.needs_arranging = true;
    }

    fn take_back(&mut self) {
        let Some(mut change) = self.undo.pop() else { return self.tell("There is nothing to undo.") };
        let (Change::Dismissal { dismissed: state, .. } | Change::Ignoring { ignored: state, .. }) = &mut change;
        *state = !*state;
        self.effects.push(Effect::Change { change, is_undo: true });
    }

    /// Selects an item of the selected session, now or once it is loaded.
    pub fn aim_at(&mut self, id: u64) {
        match self.open.as_mut().filter(|open| Some(&open.key) == self.sessions.selected.as_ref()) {
            Some(open) => {
                open.is_picked = open.select(id);
                self.show_anew();
            }
            None => self.target = Some(id),
        }
    }

    /// The open finding after the selection, and whether the way to it leads round the end of the list.
    fn next_stop(&self, forward: bool) -> Option<(usize, bool)> {
        let (stops, row) = (&self.sessions.stops, self.sessions.position()?);
        let findings = self.sessions.current()?.summary().map_or(&[][..], |summary| &summary.findings);
        let place_of = |id| findings.iter().position(|finding| finding.id == id).map(|place| place..place + 1);
        // The findings at the selection. A session that was only opened has all of its own ahead, either way.
        let at = match self.loaded().filter(|open| open.is_picked) {
            _ if self.target.is_some() => self.target.and_then(place_of),
            Some(open) => open.finding().and_then(|finding| place_of(finding.id)).or_else(|| {
                let before = open.items[..open.selected].iter().filter_map(|item| open.finding_of(item)).count();
                Some(before..before)
            }),
            None => None,
        };
        let found = match forward {
            true => stops.iter().position(|stop| stop.place >= (row, at.as_ref().map_or(0, |at| at.end))),
            false => stops.iter().rposition(|stop| stop.place < (row, at.as_ref().map_or(usize::MAX, |at| at.start))),
        };
        let last = stops.len().checked_sub(1)?;
        Some((found.unwrap_or(if forward { 0 } else { last }), found.is_none()))
    }

    /// While sessions are being read, a jump waits until it has somewhere to go, and briefly for newer sessions.
    pub fn can_jump(&self, forward: bool) -> bool {
        let stop = self.next_stop(forward).filter(|(_, wraps)| !wraps).map(|(index, _)| self.sessions.stops[index]);
        let is_sure = |stop| self.waiting_since.elapsed() >= PATIENCE || !self.sessions.may_hide_one_before(stop);
        !self.needs_arranging && self.sessions.is_listed && (self.sessions.pending == 0 || stop.is_some_and(is_sure))
    }

    fn jump(&mut self, forward: bool) {
        let Some((index, wraps)) = self.next_stop(forward) else { return self.tell("No finding is open.") };
        let Stop { place: (row, _), id, .. } = self.sessions.stops[index];
        self.note_review(self.loaded().is_some_and(|open| open.is_picked));
        self.select_session(row);
        self.aim_at(id);
        self.whole_session = false;
        self.focus = if self.is_zoomed { Pane::Happened } else { Pane::Said };
        if wraps {
            self.tell(if forward { "Back at the first open finding." } else { "Round to the last open finding." });
        }
    }

    /// Marks the open session as reviewed if the user has acted on it or had time to look at it.
    pub fn note_review(&mut self, has_acted: bool) {
        let has_looked = self.opened_at.is_some_and(|moment| has_acted || moment.elapsed() >= GLANCE);
        if has_looked && self.page.is_none() && self.typing.is_none() && self.loaded().is_some() {
            self.set_reviewed(true);
        }
    }

    fn toggle_review(&mut self) {
        let summary = self.sessions.current().and_then(Listed::summary);
        let is_reviewed = summary.is_some_and(|summary| self.marks.is_reviewed(summary));
        self.set_reviewed(!is_reviewed);
        self.opened_at = None;
    }

    fn set_reviewed(&mut self, reviewed: bool) {
        let Some(summary) = self.sessions.current().and_then(Listed::summary) else { return };
        if self.marks.is_reviewed(summary) != reviewed {
            let (session, items) = (summary.identity, if reviewed { reviewed_items(summary) } else { u32::MAX });
            self.marks.reviews.insert(session, items);
            self.effects.push(Effect::Review { session, items });
        }
    }
}
